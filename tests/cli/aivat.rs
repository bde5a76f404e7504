//! Margins with the luck taken out.

use crate::harness::{Lab, number};

const RUN: &str = "tournament pishti counter random --against learned --aivat --seed 4";

#[test]
fn the_verdict_and_the_comparisons_go_by_the_luck_free_margin() {
    let lab = Lab::new();
    let out = lab.run(&format!("{RUN} --hands 40 --out run")).ok();
    assert!(out.contains("luck-free margin") && out.contains("luck-free points a hand"), "{out}");
    let rows = lab.rows("run/summary.csv");
    let width = |column: &str| {
        number(&rows[0], &format!("{column}_high")) - number(&rows[0], &format!("{column}_low"))
    };
    assert!(width("margin") > 2.0 * width("aivat_margin"));
    assert_eq!(number(&rows[0], "aivat_margin"), -number(&rows[1], "aivat_margin"));
    let comparison = &lab.rows("run/comparisons.csv")[0];
    let difference = number(&rows[0], "aivat_margin") - number(&rows[2], "aivat_margin");
    assert!(
        comparison["metric"] == "aivat_margin"
            && (number(comparison, "difference") - difference).abs() < 1e-5
    );

    lab.run("tournament pishti counter random --against learned --seed 4 --hands 40 --out plain")
        .ok();
    let plain = &lab.rows("plain/summary.csv")[0];
    assert!(plain["margin"] == rows[0]["margin"] && !plain.contains_key("aivat_margin"));
    lab.run("report run").ok();
    assert!(lab.read("run/report.html").contains("luck-free margin"));
}

#[test]
fn files_threads_shards_and_extension_give_the_same_bytes() {
    let lab = Lab::new();
    lab.run(&format!("{RUN} --hands 12 --threads 1 --out whole")).ok();
    lab.write(
        "run.toml",
        "game = 'pishti'\nagents = ['counter', 'random']\nagainst = ['learned']\nhands = 12\nseed \
         = 4\naivat = true",
    );
    lab.run("run run.toml --threads 3 --out file").ok();
    lab.run(&format!("{RUN} --hands 12 --shard 0/2 --out first")).ok();
    lab.run(&format!("{RUN} --hands 12 --shard 1/2 --out second")).ok();
    lab.run("merge first second --out merged").ok();
    lab.run(&format!("{RUN} --hands 4 --out extended")).ok();
    lab.run(&format!("{RUN} --hands 12 --extend --out extended")).ok();
    for run in ["file", "merged", "extended"] {
        lab.assert_same("whole", run);
    }
    lab.run("reproduce whole").ok();
}

#[test]
fn where_it_cannot_apply_it_says_why() {
    let lab = Lab::new();
    for (design, reason) in [
        ("pits counter --against learned --hands 5", "two-player game"),
        ("pishti-teams counter --against learned --hands 2", "two-player game"),
        ("pishti counter --against learned --games 2", "--hands"),
        ("pishti counter learned --hands 2 --sprt 0,5", "sprt"),
        ("pishti cheat --against learned --hands 2", "`cheat`"),
        ("pishti mc ismcts learned --hands 2", "`mc` and `ismcts`"),
    ] {
        lab.run(&format!("tournament {design} --aivat --out run")).fails(2, &[reason]);
        assert!(!lab.path("run").exists());
    }
}

#[test]
fn a_run_never_blends_the_figures_of_two_baselines() {
    let lab = Lab::new();
    let run = "tournament pishti safest --against counter --aivat --out run --hands";
    lab.run(&format!("{run} 4")).ok();
    let manifest = lab.read("run/manifest.json");
    lab.write(
        "run/manifest.json",
        manifest.replace(r#""aivat_revision": 1"#, r#""aivat_revision": 99"#),
    );
    lab.run(&format!("{run} 8 --extend")).fails(2, &["`aivat` is at", "revision 99"]);
}
