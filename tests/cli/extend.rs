//! `--extend`.

use std::fs;

use crate::harness::Lab;

#[test]
fn an_extended_run_is_the_bytes_of_one_run() {
    for kind in [
        "pishti random greedy --against safest --games",
        "pits random greedy counter --mixed --hands",
        "pishti-teams greedy random --fresh-deals --hands",
    ] {
        let lab = Lab::new();
        let run = |rest: &str| lab.run(&format!("tournament --per-game --log {kind} {rest}"));
        run("90 --out whole --description 'for the thesis'").ok();
        run("30 --out run --description 'for the thesis'").ok();
        run("60 --out run").fails(2, &["different run", "--extend"]);
        assert!(
            !run("60 --out run --extend")
                .fails(0, &["extending the run of 30"])
                .err
                .contains("played again")
        );
        fs::remove_file(lab.path("run/log.jsonl")).unwrap();
        run("90 --out run --extend").fails(0, &["played again first"]);
        lab.assert_same("whole", "run");
        assert!(lab.read("run/manifest.json").contains("for the thesis"));
        run("90 --out run --extend").fails(0, &["already finished"]);
        lab.run("reproduce run").ok();

        for shard in 0..2 {
            run(&format!("30 --out parts --shard {shard}/2 --description 'for the thesis'")).ok();
        }
        lab.run("merge parts").ok();
        run("90 --out parts --extend").ok();
        lab.assert_same("whole", "parts");
    }
}

#[test]
fn only_the_start_of_the_same_run_is_extended_and_a_refusal_loses_nothing() {
    let lab = Lab::new();
    let run = |rest: &str| lab.run(&format!("tournament pishti greedy random --out run {rest}"));
    run("--hands 20").ok();
    lab.run("tournament pishti greedy random --out copy --hands 20").ok();
    for (rest, reason) in [
        ("--hands 10", "`size`"),
        ("--games 40", "`size`"),
        ("--hands 40 --seed 2", "`seed`"),
        ("--hands 40 --log", "--log is off there"),
        ("--hands 40 --force", "only one"),
        ("--hands 40 --shard 0/2", "whole run"),
    ] {
        run(&format!("{rest} --extend")).fails(2, &[reason]);
    }
    lab.edit("run/manifest.json", "\"revision\": 1", "\"revision\": 9");
    run("--hands 40 --extend").fails(2, &["revision 9"]);
    lab.edit("run/manifest.json", "\"revision\": 9", "\"revision\": 1");
    lab.assert_same("copy", "run");

    fs::remove_file(lab.path("run/tally.json")).unwrap();
    lab.edit("run/manifest.json", "\"seed\": 1", "\"seed\": 2");
    run("--hands 40 --seed 2 --extend").fails(1, &["other results when played again"]);
    assert_eq!(lab.read("run/summary.csv"), lab.read("copy/summary.csv"));
}

#[test]
fn an_undecided_test_says_how_to_go_on() {
    for place in ["", "--out 'my run'"] {
        let lab = Lab::new();
        let command = "tournament pishti safest greedy --sprt 0,10 --per-game --hands";
        let out = lab.run(&format!("{command} 200 {place}")).ok();
        let advice = out.lines().last().unwrap();
        let ran = lab
            .run(&advice[advice.find(" tournament ").unwrap()..])
            .fails(0, &["extending the run of 200"]);
        assert!(ran.out.contains("H1") && !ran.out.contains("--extend"), "{ran:?}");
        lab.run(&format!("{command} 2000 --out whole")).ok();
        lab.assert_same("whole", ran.out.trim_end().rsplit_once(" are in ").unwrap().1);
    }
}
