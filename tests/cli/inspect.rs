//! `replay` and `advise`.

use serde_json::Value;

use crate::harness::{Lab, json_lines};

#[test]
fn a_replayed_position_gets_advice_on_every_legal_move() {
    let lab = Lab::new();
    for (game, moment) in [("pishti", "1:9"), ("pits", "0"), ("pits", "1:3")] {
        lab.run(&format!("tournament {game} random greedy --games 5 --log --out {game}")).ok();
        assert!(
            lab.run(&format!("replay {game}/log.jsonl --game 2")).ok().contains("wins the game")
        );
        let position =
            lab.run(&format!("replay {game}/log.jsonl --game 2 --position {moment}")).ok();
        let mut legal: Vec<String> = serde_json::from_value(
            serde_json::from_str::<Value>(&position).unwrap()["legal"].take(),
        )
        .unwrap();
        legal.sort();
        for (agent, has_values) in
            [("expert", true), ("ismcts", true), ("mc", true), ("greedy", false)]
        {
            let advice: Value = serde_json::from_str(
                &lab.feed(&format!("advise --json --agent {agent}"), &position).ok(),
            )
            .unwrap();
            let mut moves: Vec<&str> = advice["moves"]
                .as_array()
                .unwrap()
                .iter()
                .map(|rated| rated["move"].as_str().unwrap())
                .collect();
            moves.sort_unstable();
            assert_eq!(moves, legal);
            // Only a mean of independent samples has a standard error.
            let has_errors = agent == "mc" || (agent, game) == ("expert", "pits");
            assert_eq!(
                ["value", "error"].map(|field| advice["moves"][0][field].is_number()),
                [has_values, has_errors]
            );
        }
    }
}

#[test]
fn advice_takes_flags_or_a_file_and_sees_a_pishti() {
    let lab = Lab::new();
    let flags =
        lab.run("advise --json --game pishti --table 7d --moves '7c 10♦' --hand 'tc 3h 9s'").ok();
    assert!(flags.starts_with(r#"{"scale":"margin","moves":[{"move":"Tc""#), "{flags}");
    lab.write(
        "position.json",
        "\u{feff}{\r\n \"game\": \"Pishti\", \"seat\": 0, \"dealer\": 1,\r\n\r\n \"table\": \
         [\"7D\"], \"moves\": [\"7c\", \"Td\"], \"hand\": [\"9s\", \"10c\", \"3h\"]\r\n}",
    );
    assert_eq!(lab.run("advise --json position.json").ok(), flags);
    assert!(
        lab.run("advise --game pishti --table 7d --hand 7h Js 2c Kd --scores 95,99")
            .ok()
            .contains("chance to win")
    );
    lab.run("advise --game pishti --table 7d --hand 7d Js 2c Kd").fails(2, &["7d appears twice"]);
    lab.run("advise --game pishti --table 7d --hand 7h Js 2c Kd --places 0,1")
        .fails(2, &["passes nothing on"]);
    lab.run("advise --game pits --table 7d --hand 3c 4d 7h 7s 9c Td Jd Qd Ah 2s")
        .fails(2, &["`table`"]);
    lab.run("advise --agent cheat position.json").fails(2, &["hidden cards"]);
}

#[test]
fn a_check_names_the_line_hand_and_move() {
    let lab = Lab::new();
    let [good, bad] =
        [include_str!("../vectors/pits-logs.jsonl"), include_str!("../vectors/pits-illegal.jsonl")]
            .map(|log| log.lines().nth(1).unwrap());
    lab.feed("replay - --check", &format!("{good}\r\n\r\n{bad}\r\n"))
        .fails(1, &["line 3", "hand 1, move 0"]);
    lab.feed("replay - --check", "{\"game\": \"pits\"}").fails(2, &["line 1", "`hands`"]);
}

/// A game of two hands or more, as its line of the log and its positions.
fn logged_game(lab: &Lab, game: &str, rule: &str) -> (Value, Vec<Value>) {
    lab.run(&format!("tournament {game} random greedy --games 2 {rule} --log --out {game}")).ok();
    let turns = lab.run(&format!("replay {game}/log.jsonl --game 1 --positions")).ok();
    (lab.log(&format!("{game}/log.jsonl")).remove(0), json_lines(&turns))
}

fn words(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect()
}

#[test]
fn every_turn_of_a_log_streams_as_a_position() {
    let lab = Lab::new();
    let (line, mut turns) = logged_game(&lab, "pits", "--rule target=3");
    let hands = line["hands"].as_array().unwrap();
    let played: Vec<&Value> =
        hands.iter().flat_map(|hand| hand["moves"].as_array().unwrap()).collect();
    assert!(turns.iter().map(|turn| &turn["played"]).eq(played));
    let turn = &mut turns[words(&hands[0]["moves"]).len() + 3];
    assert!(
        lab.feed("advise --agent greedy", &turn.to_string()).ok().contains("only picks a move")
    );
    assert_eq!(turn["agent"], line["agents"][turn["seat"].as_u64().unwrap() as usize]);
    assert_eq!(turn["points"], hands[1]["points"]);
    turn.as_object_mut()
        .unwrap()
        .retain(|field, _| !["played", "agent", "points"].contains(&field.as_str()));
    assert_eq!(format!("{turn}\n"), lab.run("replay pits/log.jsonl --position 1:3").ok());
}

#[test]
fn advice_says_whose_score_is_whose_and_why_a_move_has_no_value() {
    let lab = Lab::new();
    let out = lab
        .run(
            "advise --agent mc --game pishti --table ♦7 --moves 9c --hand 'Jack of Spades, 2c 4s \
             Kd' --scores 88,95",
        )
        .ok();
    assert!(out.contains("seat 0: 88, seat 1 (you): 95"), "{out}");
    let out =
        lab.run("advise --agent mc --all --game pits --hand 3c 3d 7h 7s 9c Td Jd Qd 2s Xb").ok();
    assert!(out.contains("* No value: search leaves out"), "{out}");
}

#[test]
fn live_advice_follows_a_whole_game_and_agrees_with_its_positions() {
    let lab = Lab::new();
    for (game, rule, scores) in [
        ("pishti", "--rule target=25 --rule face_down=taker", "0,0"),
        ("pishti-teams", "--rule target=25", "0,0,0,0"),
        ("pits", "--rule target=3", "0,0,0,0,0"),
    ] {
        let (line, turns) = logged_game(&lab, game, rule);
        let seats = scores.split(',').count();
        let mut turns = turns.iter();
        let mut input = String::new();
        let mut own = String::new();
        for hand in line["hands"].as_array().unwrap() {
            let deck = words(&hand["deck"]);
            let dealer = hand["dealer"].as_u64().unwrap() as usize;
            let place = (seats - dealer) % seats;
            let mut has_peeked = false;
            for (number, mv) in words(&hand["moves"]).into_iter().enumerate() {
                let mut turn = turns.next().unwrap().clone();
                if game == "pits" && number == 0 {
                    input += &format!(
                        "{}\n",
                        deck.iter().skip(place).step_by(5).copied().collect::<Vec<_>>().join(" ")
                    );
                } else if game != "pits" {
                    input += &if number == 0 { format!("{}\n", deck[3]) } else { String::new() };
                    let took = turn["last_taker"] == 1 && turn["taken"][0]["count"] == 0;
                    if game == "pishti" && took && !std::mem::replace(&mut has_peeked, true) {
                        input += &format!("{}\n", deck[..3].join(" "));
                    }
                    if number % (4 * seats) == 0 {
                        input += &format!("{}\n", deck[4 + number + 4 * place..][..4].join(" "));
                    }
                }
                // A slip, and a move that is taken back, change nothing.
                input += &if turn["seat"] != 1 && number == 7 {
                    format!("zz\n{mv}\nundo\n{mv}\n")
                } else {
                    format!("{mv}\n")
                };
                if turn["seat"] == 1 {
                    turn["seed"] = 0.into();
                    own += &format!("{turn}\n");
                }
            }
        }
        let agent = "--agent mc:rollouts=8 --all";
        let live = lab
            .feed(
                &format!("advise {agent} --live --game {game} --seat 1 {rule} --scores {scores}"),
                &input,
            )
            .ok();
        assert!(live.trim_end().ends_with(" the game."), "{live}");
        let mut rest = live.as_str();
        for advice in lab.feed(&format!("advise {agent}"), &own).ok().split("\n\n") {
            rest = rest
                .split_once(advice.trim_end())
                .unwrap_or_else(|| panic!("{advice} is not in {live}"))
                .1;
        }
        let points = &line["hands"][0]["points"][0];
        assert!(live.contains(&format!(": +{points}, total {points} (")), "{live}");
    }
}

#[test]
fn a_better_score_never_has_a_worse_chance_and_a_certain_win_is_certain() {
    let lab = Lab::new();
    for agent in ["expert", "learned", "mc", "ismcts"] {
        let chance = |scores: &str| {
            let position = "--game pishti --table 7d --moves 9c --hand '4s Js 2c 5d'";
            let advice = lab
                .run(&format!("advise --json --agent {agent} {position} --scores {scores}"))
                .ok();
            serde_json::from_str::<Value>(&advice).unwrap()["moves"][0]["value"].as_f64().unwrap()
        };
        let chances = ["100,0", "95,20", "90,90", "20,95"].map(chance);
        assert!(
            chances.is_sorted() && chances[0] < 0.005 && chances[3] > 0.97,
            "{agent}: {chances:?}"
        );
        assert!(chance("0,9000 --rule target=9001") > 0.9999, "{agent}");
    }
}
