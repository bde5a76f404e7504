//! `replay`, `advise` and `play`.

use serde_json::Value;

use crate::harness::Lab;

#[test]
fn a_replayed_position_gets_advice_on_every_legal_move() {
    let lab = Lab::new();
    for (game, moment) in [("pishti", "1:9"), ("pits", "0"), ("pits", "1:3")] {
        lab.run(&format!("tournament {game} random greedy --games 5 --log --out {game}")).ok();
        assert!(lab.run(&format!("replay {game}/log.jsonl --game 2")).ok().contains("wins the game"));
        let position = lab.run(&format!("replay {game}/log.jsonl --game 2 --position {moment}")).ok();
        let mut legal: Vec<String> =
            serde_json::from_value(serde_json::from_str::<Value>(&position).unwrap()["legal"].take()).unwrap();
        legal.sort();
        for (agent, has_values) in [("expert", true), ("mc", true), ("greedy", false)] {
            let advice: Value =
                serde_json::from_str(&lab.feed(&format!("advise --json --agent {agent}"), &position).ok()).unwrap();
            let mut moves: Vec<&str> =
                advice["moves"].as_array().unwrap().iter().map(|rated| rated["move"].as_str().unwrap()).collect();
            moves.sort_unstable();
            assert_eq!(moves, legal);
            assert_eq!(["value", "error"].map(|field| advice["moves"][0][field].is_number()), [has_values; 2]);
        }
    }
}

#[test]
fn advice_takes_flags_or_a_file_and_sees_a_pishti() {
    let lab = Lab::new();
    let flags = lab.run("advise --json --game pishti --table 7d --moves '7c 10♦' --hand 'tc 3h 9s'").ok();
    assert!(flags.starts_with(r#"{"scale":"margin","moves":[{"move":"Tc""#), "{flags}");
    lab.write("position.json", "\u{feff}{\r\n \"game\": \"Pishti\", \"seat\": 0, \"dealer\": 1,\r\n\r\n \"table\": [\"7D\"], \"moves\": [\"7c\", \"Td\"], \"hand\": [\"9s\", \"10c\", \"3h\"]\r\n}");
    assert_eq!(lab.run("advise --json position.json").ok(), flags);
    assert!(
        lab.run("advise --game pishti --table 7d --hand 7h Js 2c Kd --scores 95,99").ok().contains("chance to win")
    );
    lab.run("advise --game pishti --table 7d --hand 7d Js 2c Kd").fails(2, &["7d appears twice"]);
    lab.run("advise --game pishti --table 7d --hand 7h Js 2c Kd --places 0,1").fails(2, &["belongs to Pits"]);
    lab.run("advise --game pits --table 7d --hand 3c 4d 7h 7s 9c Td Jd Qd Ah 2s").fails(2, &["belongs to Pishti"]);
    lab.run("advise --agent cheat position.json").fails(2, &["hidden cards"]);
}

#[test]
fn a_check_names_the_line_hand_and_move() {
    let lab = Lab::new();
    let [good, bad] = [include_str!("../vectors/pits-logs.jsonl"), include_str!("../vectors/pits-illegal.jsonl")]
        .map(|log| log.lines().nth(1).unwrap());
    lab.feed("replay - --check", &format!("{good}\r\n\r\n{bad}\r\n")).fails(1, &["line 3", "hand 1, move 0"]);
    lab.feed("replay - --check", "{\"game\": \"pits\"}").fails(2, &["line 1", "`hands`"]);
}

#[test]
fn a_person_is_told_of_rule_options_at_the_start_and_with_the_rules() {
    for (game, rule) in [("pishti", "jack_on_single=true"), ("pits", "pass_locks=true")] {
        let out = Lab::new().feed(&format!("play {game} greedy --seed 3 --rule {rule}"), "rules\n").ok();
        assert_eq!([out.matches(rule).count(), out.matches("In this game").count()], [2, 2], "{out}");
    }
}

#[test]
fn a_person_can_play_a_whole_game_of_each_kind() {
    for game in ["pishti", "pits"] {
        let lab = Lab::new();
        let input = format!("help\nrules\nhint\nall\n0\nzz\nXb Xb\n{}", "1\n".repeat(3000));
        let out = lab.feed(&format!("play {game} greedy --seed 3 --rule target=7 --log game.jsonl"), &input).ok();
        assert!(out.contains(" the game") && out.contains("Try again") && out.contains("standard error"), "{out}");
        assert!(out.lines().all(|line| line.chars().count() <= 80) && !out.contains('\x1b'), "{out}");
        assert!(!lab.read("game.jsonl").contains("unfinished"));
        lab.write("game.jsonl", lab.read("game.jsonl").trim_end());
        for leaving in ["1\nquit\n", "1\n"] {
            assert!(
                lab.feed(&format!("play {game} greedy --seed 3 --log game.jsonl"), leaving).ok().contains("You left")
            );
        }
        assert!(lab.run("replay game.jsonl --check").ok().starts_with("3 games"));
    }
}

#[test]
fn a_better_score_never_has_a_worse_chance_and_a_certain_win_is_certain() {
    let lab = Lab::new();
    for agent in ["expert", "learned", "mc", "ismcts"] {
        let chance = |scores: &str| {
            let position = "--game pishti --table 7d --moves 9c --hand '4s Js 2c 5d'";
            let advice = lab.run(&format!("advise --json --agent {agent} {position} --scores {scores}")).ok();
            serde_json::from_str::<Value>(&advice).unwrap()["moves"][0]["value"].as_f64().unwrap()
        };
        let chances = ["100,0", "95,20", "90,90", "20,95"].map(chance);
        assert!(chances.is_sorted() && chances[0] < 0.005 && chances[3] > 0.97, "{agent}: {chances:?}");
        assert!(chance("0,9000 --rule target=9001") > 0.9999, "{agent}");
    }
}
