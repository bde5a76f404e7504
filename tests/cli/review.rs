//! `review`.

use std::io::Write;

use serde_json::Value;

use crate::harness::{Lab, json_lines, number};

const GAMES: [&str; 3] = ["pishti", "pishti-teams", "pits"];
const ADVISER: &str = "--agent mc:rollouts=40";

const GREEDY: &str = r#""name":"greedy","revision":1,"parameters":{}"#;

#[test]
fn every_choice_of_a_log_of_all_games_gets_a_row_on_any_thread_count() {
    let lab = Lab::new();
    let mut log = String::new();
    for game in GAMES {
        lab.run(&format!(
            "tournament {game} random --against counter --hands 2 --log --out {game}"
        ))
        .ok();
        log += lab.read(&format!("{game}/log.jsonl")).lines().next().unwrap();
        log += "\r\n";
    }
    lab.write("log.jsonl", &log);
    let out = lab.run(&format!("review log.jsonl {ADVISER} --out one --threads 1")).ok();
    for part in ["opinion", "matches left", "wild cards", "The worst moves"] {
        assert!(out.contains(part), "{out}");
    }
    lab.feed(&format!("review - {ADVISER} --out three --threads 3"), &log).ok();
    for name in ["review.csv", "review.html"] {
        assert!(lab.read(&format!("one/{name}")) == lab.read(&format!("three/{name}")), "{name}");
    }

    let rows = lab.rows("one/review.csv");
    let turns = json_lines(&lab.run("replay log.jsonl --positions").ok());
    let choices: Vec<&Value> =
        turns.iter().filter(|turn| turn["legal"].as_array().unwrap().len() > 1).collect();
    assert_eq!(rows.len(), choices.len());
    for (row, turn) in rows.iter().zip(choices) {
        assert_eq!(number(row, "move") as usize, turn["moves"].as_array().unwrap().len());
        assert!(
            turn["played"] == row["played"]
                && turn["agent"] == row["agent"]
                && turn["seat"] == number(row, "seat")
        );
        assert!(turn["legal"].as_array().unwrap().contains(&row["best"].as_str().into()));
        assert!(
            number(row, "loss") == 0.0
                || (number(row, "loss") > 0.0 && row["best"] != row["played"])
        );
        if row["basis"] == "adviser" {
            let lead = number(row, "best_value") - number(row, "played_value");
            assert!(lead >= 0.0 && (row["grade"].is_empty() || lead > 0.009), "{row:?}");
            assert!(row["grade"].is_empty() || (lead - number(row, "cost")).abs() < 2e-4);
        }
        assert_eq!(row["grade"].is_empty(), row["reason"].is_empty());
    }

    lab.run(&format!("review log.jsonl {ADVISER} --out part --game 3 --label random")).ok();
    let part: Vec<_> =
        rows.into_iter().filter(|row| row["game"] == "3" && row["agent"] == "random").collect();
    assert!(!part.is_empty() && lab.rows("part/review.csv") == part);
}

#[test]
fn a_verdict_does_not_depend_on_cards_that_the_seat_has_not_seen() {
    let lab = Lab::new();
    lab.run("tournament pishti random counter --hands 2 --log --out run").ok();
    let mut line = lab.log("run/log.jsonl").remove(0);
    line["unfinished"] = true.into();
    line["hands"][0]["moves"].as_array_mut().unwrap().truncate(8);
    let mut other = line.clone();
    other["hands"][0]["deck"].as_array_mut().unwrap()[12..].reverse();
    other["hands"][0]["deck"].as_array_mut().unwrap().swap(0, 51);
    for (name, line) in [("first", line), ("second", other)] {
        lab.feed(&format!("review - {ADVISER} --out {name}"), &line.to_string()).ok();
    }
    assert_eq!(lab.rows("first/review.csv").len(), 6);
    assert_eq!(lab.read("first/review.csv"), lab.read("second/review.csv"));
}

#[test]
fn a_review_replaces_only_what_a_review_left() {
    let lab = Lab::new();
    lab.run("tournament pishti random greedy --hands 2 --log --out run").ok();
    let review = |more: &str| lab.run(&format!("review run/log.jsonl {ADVISER} {more}"));
    for name in ["review.csv", "review.html"] {
        lab.write(&format!("mine-{name}/{name}"), "my notes");
        review(&format!("--out mine-{name}")).fails(2, &[name, "in the way"]);
        assert_eq!(lab.read(&format!("mine-{name}/{name}")), "my notes");
        assert_eq!(lab.path(&format!("mine-{name}")).read_dir().unwrap().count(), 1);

        review("--out run").ok();
        review("--out run --game 1").ok();
        let path = format!("run/{name}");
        let written = lab.read(&format!("run/{name}"));
        lab.write(&path, format!("{written}my notes"));
        review("--out run").fails(2, &[name, "in the way"]);
        assert!(lab.read(&path).ends_with("my notes"));
        lab.write(&path, written);
    }
}

#[test]
fn bad_input_is_refused_before_any_work_and_labels_stay_text() {
    let lab = Lab::new();
    lab.run("tournament pishti a=random b=greedy --hands 2 --log --out run").ok();
    let log = lab.read("run/log.jsonl");
    lab.run("review run/log.jsonl --out out --label c").fails(2, &["`c`", "`a` and `b`"]);
    lab.run("review run/log.jsonl --out out --game 99").fails(2, &["no game 99"]);
    lab.run("review run/log.jsonl --out out --agent greedy").fails(2, &["`greedy`", "no values"]);
    lab.run("review run/log.jsonl --out out --agent cheat").fails(2, &["hidden cards"]);
    lab.feed("review - --out out", "").fails(2, &["holds no game"]);
    lab.feed("review - --out out", &format!("{log}{{\"game\""))
        .fails(2, &[&format!("line {}", log.lines().count() + 1)]);
    assert!(!lab.path("out").exists());

    let log = log.replace(r#""a""#, r#""=1+1,\u001b""#).replace(r#""b""#, r#""</script><b>""#);
    assert!(!lab.feed(&format!("review - {ADVISER} --out out"), &log).ok().contains('\x1b'));
    assert!(
        lab.rows("out/review.csv")
            .iter()
            .all(|row| ["'=1+1, ", "</script><b>"].contains(&row["agent"].as_str()))
    );
    let page = lab.read("out/review.html");
    assert!(!page.contains("<b>") && page.matches("</script>").count() == 2);
}

fn drawn_games(lab: &Lab, folder: &str) -> Vec<Value> {
    let page = lab.read(&format!("{folder}/review.html"));
    let data = page.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    serde_json::from_str::<Value>(data).unwrap()["content"]["games"].as_array().unwrap().clone()
}

#[test]
fn a_game_that_can_go_on_keeps_its_hidden_cards_and_a_finished_one_shows_its_notes() {
    let lab = Lab::new();
    lab.feed("play pishti greedy --seed 3 --log left.jsonl", "#1\n#1\n").ok();
    let mut line = lab.log("left.jsonl").remove(0);
    let hand = line["hands"][0].clone();
    line["hands"][0]["notes"] = serde_json::json!({ "1": format!("I hold {}", hand["deck"]) });
    lab.write("left.jsonl", line.to_string());
    let out = lab.run(&format!("review left.jsonl {ADVISER} --out left")).ok();
    let shown = out + &lab.read("left/review.csv") + &drawn_games(&lab, "left")[0].to_string();
    let words: Vec<&str> = shown.split(|letter: char| !letter.is_alphanumeric()).collect();
    for (place, card) in hand["deck"].as_array().unwrap().iter().enumerate() {
        let is_known = (3..8).contains(&place) || hand["moves"].as_array().unwrap().contains(card);
        assert_eq!(words.contains(&card.as_str().unwrap()), is_known, "{card}");
    }
    lab.run("review left.jsonl --label greedy --out left").fails(2, &["only your own moves"]);

    lab.run("tournament pishti random greedy --hands 2 --log --out run").ok();
    let mut line = lab.log("run/log.jsonl").remove(0);
    line["hands"][0]["notes"] = serde_json::json!({ "1": "<b>one\ntwo" });
    lab.write("noted.jsonl", line.to_string());
    assert!(lab.run("replay noted.jsonl").ok().contains("> <b>one\n       > two\n    3  "));
    lab.run(&format!("review noted.jsonl {ADVISER} --out noted")).ok();
    assert_eq!(drawn_games(&lab, "noted")[0]["hands"][0]["frames"][1]["note"], "<b>one\ntwo");
}

#[test]
fn the_page_holds_the_most_costly_games_in_order() {
    let lab = Lab::new();
    lab.run("tournament pishti random greedy --hands 30 --log --out run").ok();
    lab.run("review run/log.jsonl --agent mc:rollouts=16 --label random --out out").ok();
    let mut losses = vec![0.0; lab.read("run/log.jsonl").lines().count()];
    lab.rows("out/review.csv")
        .iter()
        .for_each(|row| losses[number(row, "game") as usize - 1] += number(row, "loss"));
    losses.sort_by(|a, b| b.total_cmp(a));
    let games = drawn_games(&lab, "out");
    assert!(games.len() >= 25 && games.len() < 30 && losses[0] > losses[24]);
    assert!(
        games
            .iter()
            .take(25)
            .zip(losses)
            .all(|(game, loss)| (game["loss"].as_f64().unwrap() - loss).abs() < 1e-6)
    );
}

/// The figures of an agent's row of luck-free margins.
fn margins(out: &str, agent: &str) -> Option<Vec<f64>> {
    let table = out.split("luck-free margin (").nth(1)?.split("\n\n").next()?;
    let row = table.lines().find(|row| row.starts_with(&format!("{agent} ")))?;
    Some(row.split([' ', '(', ')']).filter_map(|word| word.parse().ok()).collect())
}

#[test]
fn the_luck_free_margin_is_that_of_the_tournament_in_any_order_of_the_log() {
    for agents in
        ["a=counter --against b=learned", "a=learned learned=safest", "a=greedy mc:rollouts=9"]
    {
        let lab = Lab::new();
        lab.run(&format!("tournament pishti {agents} --hands 12 --seed 5 --aivat --log --out run"))
            .ok();
        let log = lab.read("run/log.jsonl");
        let by_rotation: Vec<&str> =
            log.lines().step_by(2).chain(log.lines().skip(1).step_by(2)).collect();
        lab.write("sorted.jsonl", by_rotation.join("\n"));
        let [out, sorted] = ["run", "sorted.jsonl"].map(|log| {
            let out = lab.run(&format!("review {log} {ADVISER} --label a --out review")).ok();
            out.split("The worst moves").next().unwrap().to_owned()
        });
        assert_eq!(out, sorted);
        let run = &lab.rows("run/summary.csv")[0];
        let expected = ["aivat_margin", "aivat_margin_low", "aivat_margin_high", "margin"]
            .map(|name| number(run, name));
        let figures = margins(&out, "a").unwrap();
        assert!(
            expected.iter().zip(figures).all(|(own, figure)| (own - figure).abs() < 0.005_001),
            "{out}"
        );
    }
}

#[test]
fn no_agent_is_known_by_its_label() {
    let lab = Lab::new();
    let review = |name: &str| lab.run(&format!("review {name} {ADVISER} --out review")).ok();
    lab.run("tournament pishti honest=cheat:iterations=20 learned --hands 2 --log --out cheat")
        .ok();
    let out = review("cheat");
    assert!(margins(&out, "honest").is_none() && out.contains("honest (cheating)"), "{out}");

    lab.run("tournament pishti cheater=mc:rollouts=9 learned --hands 2 --log --out run").ok();
    assert!(margins(&review("run"), "cheater").is_some());
    let log = lab.read("run/log.jsonl");
    for (from, to, words) in [
        ("definitions", "unknown", "does not say which agents"),
        (r#""name":"learned","revision":2"#, r#""name":"learned","revision":0"#, "choices"),
        (
            r#""name":"learned","revision":2,"parameters":{"weights":""}"#,
            GREEDY,
            "some moves are not those",
        ),
    ] {
        lab.write("edited.jsonl", log.replace(from, to));
        let out = review("edited.jsonl");
        assert!(
            margins(&out, "cheater").is_none() && out.replace("\n ", "").contains(words),
            "{out}"
        );
    }
}

#[test]
fn a_log_may_be_gzipped_and_joined() {
    let lab = Lab::new();
    lab.run("tournament pishti greedy random --hands 4 --log --out run").ok();
    let mut zipper = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipper.write_all(format!("\u{feff}{}", lab.read("run/log.jsonl")).as_bytes()).unwrap();
    let zipped = zipper.finish().unwrap();
    lab.write("log.gz", zipped.repeat(2));
    assert!(lab.run("replay log.gz --check").ok().starts_with("8 games"));
    lab.write("cut.gz", &zipped[..zipped.len() / 2]);
    lab.run("replay cut.gz --check").fails(2, &["cannot read cut.gz"]);
}
