use std::collections::BTreeMap;

use serde_json::Value;

use crate::harness::{CARDLAB, Lab, Ran, number};

const KINDS: [&str; 6] = [
    "pishti-teams random counter --partner mc:rollouts=8 --against safest --games 20 --rule \
     face_down=taker",
    "pishti-teams random greedy --self-play --fresh-deals --hands 3000",
    "pishti random greedy mc:rollouts=40 --games 60",
    "pishti counter safest --against random --hands 6000 --rule face_down=taker --rule \
     opening_jack=redeal",
    "pits random greedy counter --mixed --games 30 --rule pass_locks=true --rule target=4",
    "pits greedy ismcts:iterations=5 --hands 50",
];

#[test]
fn files_are_the_same_on_any_number_of_threads_and_every_log_checks() {
    for kind in KINDS {
        let lab = Lab::new();
        for threads in [1, 2, 7] {
            lab.run(&format!(
                "tournament {kind} --per-game --log --threads {threads} --out {threads}"
            ))
            .ok();
            lab.assert_same("1", &threads.to_string());
        }
        lab.run("replay 1/log.jsonl --check").ok();
        // Without a log, quick agents take a shorter path.
        lab.run(&format!("tournament {kind} --per-game --out quick")).ok();
        std::fs::remove_file(lab.path("1/log.jsonl")).unwrap();
        lab.assert_same("1", "quick");
    }
}

#[test]
fn the_summary_adds_up_the_games() {
    let lab = Lab::new();
    lab.run("tournament pishti greedy random --hands 500 --per-game --out run").ok();
    let games = lab.rows("run/games.csv");
    let mut margins: BTreeMap<&str, f64> = BTreeMap::new();
    for game in &games {
        *margins.entry(&game["deal"]).or_default() +=
            number(game, "points") * if game["agent"] == "greedy" { 0.5 } else { -0.5 };
    }
    let mean = margins.values().sum::<f64>() / 250.0;
    let error =
        (margins.values().map(|margin| (margin - mean).powi(2)).sum::<f64>() / 249.0 / 250.0)
            .sqrt();
    let summary = &lab.rows("run/summary.csv")[0];
    assert!((number(summary, "margin") - mean).abs() < 1e-6);
    assert!((number(summary, "margin_high") - mean - 1.969_537 * error).abs() < 1e-5);
    for (total, column) in [("wins", "won"), ("draws", "drawn")] {
        assert_eq!(
            number(summary, total),
            games
                .iter()
                .filter(|game| game["agent"] == "greedy")
                .map(|game| number(game, column))
                .sum::<f64>()
        );
    }
    assert_eq!(
        (summary["played"].as_str(), summary["deals"].as_str(), games.len()),
        ("500", "250", 1000)
    );
}

#[test]
fn agents_and_rules_change_no_deck_and_no_other_table() {
    let lab = Lab::new();
    lab.run("tournament pishti random greedy --hands 20 --log --out two").ok();
    lab.run("tournament pishti random greedy safest --hands 20 --log --out three").ok();
    lab.run("tournament pishti counter mc --hands 20 --rule jack_on_single=true --log --out other")
        .ok();
    let decks = |run: &str| -> Vec<Value> {
        let games = lab.log(&format!("{run}/log.jsonl"));
        games.iter().map(|game| game["hands"][0]["deck"].clone()).collect()
    };
    assert_eq!(decks("two"), decks("other"));
    assert_eq!(lab.rows("two/summary.csv"), lab.rows("three/summary.csv")[..2]);
}

#[test]
fn every_agent_sits_equally_often_in_each_seat() {
    let lab = Lab::new();
    for (agents, each) in [
        ("random greedy", "12"),
        ("random greedy --mixed", "30"),
        ("random random random random --mixed", "15"),
    ] {
        lab.run(&format!("tournament pits {agents} --hands 60 --out run --force")).ok();
        assert!(lab.rows("run/seats.csv").iter().all(|row| row["played"] == each), "{agents}");
    }
}

#[test]
fn tiny_and_one_sided_runs_give_finite_figures() {
    let lab = Lab::new();
    for kind in [
        "pishti safest random --games 1",
        "pishti safest random --games 20 --rule target=999",
        "pits greedy --against random --hands 1",
    ] {
        lab.run(&format!("tournament {kind} --out run --force")).ok();
        for file in ["summary.csv", "seats.csv", "ratings.csv", "report.html"] {
            let text = lab.read(&format!("run/{file}"));
            assert!(!text.contains("NaN") && !text.contains("inf"), "{file} of {kind}");
        }
        assert!(
            lab.rows("run/summary.csv")
                .iter()
                .all(|row| number(row, "win_rate_high") - number(row, "win_rate_low") > 0.1)
        );
        assert!(
            lab.rows("run/ratings.csv").iter().map(|row| number(row, "elo")).sum::<f64>().abs()
                < 1e-5
        );
    }
}

#[test]
fn the_verdict_says_who_is_stronger_or_that_it_cannot_tell() {
    let lab = Lab::new();
    for (kind, verdict) in [
        ("pishti random greedy --hands 400", "greedy is stronger than random"),
        ("pishti safest safest --hands 400", "cannot tell"),
        ("pits random greedy --hands 200", "greedy is stronger than random"),
        ("pishti random safest greedy --games 400", "safest is the strongest"),
        (
            "pishti greedy --against random safest --games 400",
            "stronger than random; it is weaker than safest",
        ),
        (
            "pishti random safest --against greedy --hands 400",
            "pishti safest random --against greedy --hands 400 --seed 2",
        ),
        (
            "pishti cheat:iterations=100 random --hands 20",
            "cheat:iterations=100 (cheating) is stronger",
        ),
    ] {
        let out = lab.run(&format!("tournament {kind}")).ok();
        assert!(out.contains(verdict), "{out}");
    }
}

#[test]
fn bad_input_is_refused_before_any_work() {
    let lab = Lab::new();
    for (arguments, parts) in [
        ("pishty random greedy", ["`pishty`", "`pishti`"]),
        ("pits random safest", ["`safest`", "greedy"]),
        ("pishti random mc:rolouts=5", ["`rolouts`", "`rollouts`"]),
        ("pishti random mc:rollouts=0", ["`0`", "1 to 1,000,000"]),
        ("pishti random ismcts:exploration=nan", ["`nan`", "0 to 1000"]),
        ("pishti random greedy --rule face_down=opne", ["`opne`", "`open`"]),
        ("pishti random greedy --games -3", ["`-3`", "from 1 to"]),
        ("pishti random greedy --games 1 --hands 1", ["`games`", "not both"]),
        ("pishti random greedy --threads 0", ["`0`", "1 to 1,024"]),
        ("pishti random greedy --shard 2/2", ["`2`", "0 to 1"]),
        ("pishti random greedy --mixed", ["`mixed`", "two"]),
        ("pishti random greedy --sprt 0,5 --shard 0/2", ["`sprt`", "--shard"]),
        ("pits random greedy --sprt 0,5", ["`sprt`", "two seats"]),
        ("pishti random", ["two agents", "against"]),
    ] {
        lab.run(&format!("tournament {arguments}")).fails(2, &parts);
        assert!(!lab.path("results").exists());
    }
}

#[test]
fn a_run_overwrites_nothing_unasked() {
    let lab = Lab::new();
    let first = lab.run("tournament pishti random greedy --games 10 --log --out run").ok();
    lab.write("run/notes.txt", "mine");
    lab.write("run/games.csv", "mine");
    assert_eq!(lab.run("tournament pishti random greedy --games 10 --log --out run").ok(), first);
    let described =
        lab.run("tournament pishti random greedy --games 10 --log --out run --description new");
    assert!(described.err.contains("keeps the description"), "{}", described.err);
    lab.run("tournament pishti random greedy --games 10 --seed 2 --out run")
        .fails(2, &["`seed` is 1 there and 2 here", "--force"]);
    lab.run("tournament pishti random greedy --per-game --out run --force")
        .fails(2, &["games.csv is in the way"]);
    assert!(lab.path("run/log.jsonl").exists());
    lab.run("tournament pishti random greedy --games 10 --seed 2 --out run --force").ok();
    assert!(!lab.path("run/log.jsonl").exists());
    assert_eq!([lab.read("run/notes.txt"), lab.read("run/games.csv")], ["mine", "mine"]);

    lab.write("site/manifest.json", r#"{"experiment": "my thesis"}"#);
    lab.run("tournament pishti random greedy --out site --force")
        .fails(2, &["manifest.json is in the way"]);
}

#[test]
fn a_file_gives_the_same_run_as_flags_in_any_encoding() {
    let lab = Lab::new();
    lab.run(
        "tournament pishti 'İş, \"a\"=greedy' mc:rollouts={4,8} --against random --hands 40 \
         --rule target=9 --per-game --out flags",
    )
    .ok();
    let text = "\u{feff}game = 'Pişti'\r\nagents = ['İş, \"a\"=greedy', \
         'mc:rollouts={4,8}']\r\nagainst = ['random']\r\nhands = 4e1\r\n[rules]\r\ntarget = 9\r\n";
    lab.write("experiments/utf8.toml", text);
    lab.write(
        "experiments/utf16.toml",
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    );
    for name in ["utf8", "utf16"] {
        lab.run(&format!("run experiments/{name}.toml --per-game")).ok();
        lab.assert_same("flags", &format!("results/local/{name}"));
    }
    assert_eq!(
        [&lab.rows("flags/summary.csv")[0]["agent"], &lab.rows("flags/games.csv")[0]["agent"]],
        ["İş, \"a\""; 2]
    );
    assert_eq!(lab.rows("flags/comparisons.csv").len(), 3);
}

#[test]
fn the_report_escapes_labels_and_can_be_written_again() {
    let lab = Lab::new();
    lab.run(
        "tournament pishti '<script>&=greedy' mc:rollouts={4,40} --hands 20 --description '<img>' \
         --out run",
    )
    .ok();
    let report = lab.read("run/report.html");
    for text in [&report, &lab.read("run/plots/ratings.svg")] {
        assert!(
            text.contains("&lt;script&gt;&amp;")
                && !text.contains("<script")
                && !text.contains("<img")
        );
    }
    assert!(lab.path("run/plots/sweep-rollouts.svg").exists());
    std::fs::remove_file(lab.path("run/report.html")).unwrap();
    lab.run("report run").ok();
    assert_eq!(lab.read("run/report.html"), report);
}

#[test]
fn a_sequential_test_stops_at_the_same_deal_on_any_number_of_threads() {
    let lab = Lab::new();
    for threads in [1, 7] {
        let out = lab
            .run(&format!(
                "tournament pishti safest greedy --hands 1M --sprt -1,4 --per-game --threads \
                 {threads} --out {threads}"
            ))
            .ok();
        assert!(out.contains("accepts H1") && out.contains("biases"));
    }
    lab.assert_same("1", "7");
    let test = &lab.rows("1/sprt.csv")[0];
    assert!((2.944..3.0).contains(&number(test, "llr")));
    assert_eq!(lab.rows("1/games.csv").len() as f64, 4.0 * number(test, "deals"));
    lab.run("reproduce 1").ok();
    lab.run("reproduce 1 --sample 9").ok();
    for (agents, verdict) in
        [("greedy safest --hands 1M", "h0"), ("safest greedy --hands 10", "undecided")]
    {
        lab.run(&format!("tournament pishti {agents} --sprt 0,5 --out {verdict}")).ok();
        assert_eq!(lab.rows(&format!("{verdict}/sprt.csv"))[0]["verdict"], verdict);
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let lab = Lab::new();
    lab.run("tournament pits random greedy --games 10 --log --out run").ok();
    for arguments in [
        "tournament pishti random greedy --quiet",
        "replay run/log.jsonl",
        "agents",
        "completions bash",
    ] {
        let mut child = lab.start(CARDLAB, arguments);
        drop(child.stdout.take());
        assert_eq!(Ran::of(child).fails(0, &[]).err, "");
    }
}

#[test]
fn intervals_at_a_mixed_table_shrink_with_its_size() {
    let lab = Lab::new();
    for agents in
        ["greedy random", "greedy greedy random greedy", "greedy random greedy random greedy"]
    {
        let widths = |hands| {
            lab.run(&format!("tournament pits {agents} --mixed --hands {hands} --out run --force"))
                .ok();
            let rating = &lab.rows("run/ratings.csv")[0];
            let comparison = &lab.rows("run/comparisons.csv")[0];
            [
                number(rating, "elo_high") - number(rating, "elo_low"),
                number(comparison, "high") - number(comparison, "low"),
            ]
        };
        let small = widths(2560);
        let large = widths(40_960);
        assert!(
            (0..2).all(|at| (2.5..6.5).contains(&(small[at] / large[at]))),
            "{agents}: {small:?} {large:?}"
        );
    }
}
