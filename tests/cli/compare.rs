//! `compare`, and the report of a log.

use serde_json::{Value, json};

use crate::harness::{Lab, Row, number};

const FIGURES: [&str; 3] = ["difference", "low", "high"];

fn compared(lab: &Lab, runs: &str) -> (String, Vec<Row>) {
    let text = lab.run(&format!("compare {runs} --out compared")).ok();
    (text, lab.rows("compared/comparisons.csv"))
}

#[test]
fn two_runs_differ_as_two_candidates_of_one_run_do() {
    for (game, size) in
        [("pishti", "--hands 600"), ("pishti", "--games 40"), ("pits", "--hands 100")]
    {
        let lab = Lab::new();
        let play = |agents: &str, out: &str| {
            lab.run(&format!("tournament {game} {agents} --against greedy {size} --out {out}")).ok()
        };
        play("mine=random", "old");
        play("mine=greedy", "new");
        play("a=greedy b=random", "both");
        let (text, rows) = compared(&lab, "old new");
        let within = &lab.rows("both/comparisons.csv")[0];
        assert!(
            text.contains("Stronger in new: mine against greedy.") && !text.contains("unpaired")
        );
        assert!(rows.len() == 1 && rows[0]["paired"] == "1", "{rows:?}");
        for column in FIGURES.into_iter().chain(["p_holm", "metric", "opponent", "cheating"]) {
            assert_eq!(rows[0][column], within[column], "{game} {size}: {column}");
        }
        assert!(compared(&lab, "new old").0.contains("Weaker in old"));
    }
}

#[test]
fn other_deals_opponents_or_rules_give_the_unpaired_difference_and_say_so() {
    let lab = Lab::new();
    let play =
        |rest: &str| lab.run(&format!("tournament pishti mine=safest --hands 400 {rest}")).ok();
    play("--against greedy --out first");
    for (name, flags, reason) in [
        ("seed", "--against greedy --seed 2", "the deals differ"),
        ("opponent", "--against random", "the opponents or partners differ"),
        ("rules", "--against greedy --rule jack_on_single=true", "the rules differ"),
    ] {
        play(&format!("{flags} --out {name}"));
        let (text, rows) = compared(&lab, &format!("first {name}"));
        assert!(text.contains(&format!("unpaired where {reason}")), "{text}");
        let [before, after] =
            ["first", name].map(|run| lab.rows(&format!("{run}/summary.csv")).remove(0));
        let arm = |row: &Row| number(row, "margin_high") - number(row, "margin");
        let difference = number(&after, "margin") - number(&before, "margin");
        let high = difference + arm(&before).hypot(arm(&after));
        assert!(rows.len() == 1 && rows[0]["paired"] == "0", "{rows:?}");
        assert!((number(&rows[0], "high") - high).abs() < 1e-5, "{rows:?}");
    }
    assert_eq!(compared(&lab, "first seed rules").1.len(), 2);
    lab.run("tournament pishti safest greedy --games 4 --out games").ok();
    lab.run("compare first games").fails(2, &["hands of pishti", "games of pishti"]);
    lab.run("compare first").fails(2, &["no earlier run"]);
    lab.run("compare first seed --out seed").fails(2, &["holds a run"]);
}

#[test]
fn a_round_robin_shows_only_the_agent_that_changed_even_under_a_new_label() {
    let lab = Lab::new();
    for (agent, out) in [("v1=random", "old"), ("v2=counter", "new")] {
        lab.run(&format!("tournament pishti greedy {agent} safest --hands 100 --out {out}")).ok();
    }
    let rows = compared(&lab, "old new").1;
    let names = rows.iter().map(|row| ["agent", "other", "opponent"].map(|it| row[it].as_str()));
    assert_eq!(Vec::from_iter(names), [["v2", "v1", "greedy"], ["v2", "v1", "safest"]]);
}

#[cfg(unix)]
#[test]
fn one_folder_is_compared_with_the_run_that_it_replaced() {
    let lab = Lab::new();
    for agent in ["safest", "random", "safest"] {
        lab.write("bot.sh", format!("exec '{}' bot {agent}", crate::harness::CARDLAB));
        lab.run("tournament pishti greedy 'mine=exec:sh bot.sh' --hands 30 --out run").ok();
    }
    let (text, rows) = compared(&lab, "run");
    assert!(text.contains("Stronger in run: mine against greedy."), "{text}");
    assert_eq!([&rows[0]["other_run"], &rows[0]["paired"]], ["run/replaced/run-2", "1"]);
}

#[test]
fn the_log_of_a_run_gives_the_sheets_of_that_run() {
    for design in [
        "pishti greedy random safest --hands 600",
        "pishti greedy safest --against random --games 10",
        "pishti-teams greedy random --hands 20",
        "pits greedy random --games 10 --rule target=3",
        "pits greedy a=random b=greedy c=random d=greedy --mixed --hands 50",
    ] {
        let lab = Lab::new();
        lab.run(&format!("tournament {design} --log --out run")).ok();
        lab.run("report run/log.jsonl --out again").ok();
        for sheet in ["summary.csv", "seats.csv", "margins.csv", "agents.csv"] {
            let [mut first, mut second] =
                ["run", "again"].map(|folder| lab.rows(&format!("{folder}/{sheet}")));
            first.sort();
            second.sort();
            assert_eq!(first, second, "{design}: {sheet}");
        }
        assert!(lab.read("again/report.html").contains("of a log"));
    }
}

/// The lines of a run's log with no more than another engine would write, and `agents` as labels.
fn foreign_lines(lab: &Lab, design: &str, agents: impl Fn(usize) -> Value) -> String {
    lab.run(&format!("tournament {design} --fresh-deals --log --out run --force")).ok();
    let log = lab.read("run/log.jsonl");
    let strip = |(number, line): (usize, &str)| {
        let line: Value = line.parse().unwrap();
        json!({"game": line["game"], "hands": line["hands"], "agents": agents(number)}).to_string()
    };
    log.lines().enumerate().map(strip).map(|line| line + "\n").collect()
}

#[test]
fn any_log_gets_a_report_and_no_file_is_lost() {
    let lab = Lab::new();
    let pairs = |number: usize| json!([["=me", "a"], ["b", "=me"], ["=me", "=me"]][number % 3]);
    let pishti = foreign_lines(&lab, "pishti greedy random --hands 30", pairs);
    let tables =
        |number: usize| json!(Vec::from_iter((0..5).map(|it| format!("p{}", (number + it) % 12))));
    let pits = foreign_lines(&lab, "pits greedy --against random --hands 30", tables);
    let left = pishti.lines().next().unwrap().replacen(
        '{',
        r#"{"undos":[{"hand":0,"move":0,"played":"2c"}],"#,
        1,
    );
    let hinted = left.replace("undos", "hints");
    lab.write("log", format!("{pishti}{left}\n{hinted}\n"));
    lab.write("out/summary.csv", "mine");
    let ran = lab.run("report log --out out");
    assert!(
        ran.err.contains("10 games of self-play") && ran.err.contains("help: 2 games"),
        "{ran:?}"
    );
    assert!(ran.ok().contains("20 hands of a log"));
    assert_eq!(lab.read("out/replaced/summary.csv"), "mine");
    let rows = lab.rows("out/summary.csv");
    let own = rows.iter().filter(|row| row["agent"] == "'=me").map(|row| row["played"].as_str());
    assert_eq!(Vec::from_iter(own), ["10", "10"]);

    lab.write("log", &pits);
    assert!(!lab.run("report log --out out").err.contains("kept as"));
    assert_eq!(lab.rows("out/summary.csv").len(), 12);
    assert!(!lab.path("out/plots/ratings.svg").exists());

    lab.feed("report - --out both", &(pishti + &pits)).ok();
    assert!(
        lab.path("both/pishti-hands/report.html").exists() && lab.path("both/pits-hands").exists()
    );
    lab.run("report log").fails(2, &["--out"]);
    lab.run("report log --out run").fails(2, &["holds a run"]);
    lab.write("log", pits.replacen("pass", "Xb Xb", 1));
    lab.run("report log --out out").fails(1, &["line 1"]);
}

#[test]
fn the_first_mover_is_seat_0_whoever_dealt() {
    let lab = Lab::new();
    let plain =
        foreign_lines(&lab, "pishti greedy random --hands 6", |_| json!(["first", "second"]));
    let turn = |line: &str| {
        let mut line: Value = line.parse().unwrap();
        line["agents"] = json!(["second", "first"]);
        line["hands"][0]["dealer"] = 0.into();
        line["hands"][0]["points"].as_array_mut().unwrap().reverse();
        line.to_string() + "\n"
    };
    lab.feed("report - --out plain", &plain).ok();
    lab.feed("report - --out turned", &plain.lines().map(turn).collect::<String>()).ok();
    assert_eq!(lab.read("plain/seats.csv"), lab.read("turned/seats.csv"));
}
