//! `play`.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{CARDLAB, Lab, Ran};

#[test]
fn a_person_is_told_of_rule_options_at_the_start_and_with_the_rules() {
    for (game, rule) in [("pishti", "jack_on_single=true"), ("pits", "pass_locks=true")] {
        let out =
            Lab::new().feed(&format!("play {game} greedy --seed 3 --rule {rule}"), "rules\n").ok();
        assert_eq!(
            [out.matches(rule).count(), out.matches("In this game").count()],
            [2, 2],
            "{out}"
        );
    }
}

#[test]
fn a_person_can_play_a_whole_game_of_each_kind() {
    for game in ["pishti", "pishti-teams", "pits"] {
        let lab = Lab::new();
        let input = format!("help\nrules\nhint\nall\n0\nzz\nXb Xb\n{}", "1\n".repeat(3000));
        let out = lab
            .feed(&format!("play {game} greedy --seed 3 --rule target=7 --log game.jsonl"), &input)
            .ok();
        assert!(
            out.contains(" the game") && out.contains("Try again") && out.contains("move  "),
            "{out}"
        );
        // A printed command is never wrapped, and is as long as the program's path makes it.
        let mut lines = out.lines().filter(|line| !line.contains(CARDLAB));
        assert!(lines.all(|line| line.chars().count() <= 80) && !out.contains('\x1b'), "{out}");
        assert!(!lab.read("game.jsonl").contains("unfinished"));
        assert_eq!(lab.log("game.jsonl")[0]["hints"][0]["hand"], 0);
        lab.write("game.jsonl", lab.read("game.jsonl").trim_end());
        for leaving in ["1\nquit\n", "1\n"] {
            assert!(
                lab.feed(&format!("play {game} greedy --seed 3 --log game.jsonl"), leaving)
                    .ok()
                    .contains("You left")
            );
        }
        assert!(lab.run("replay game.jsonl --check").ok().starts_with("3 games"));
    }
}

#[test]
fn a_game_that_was_left_or_taken_back_goes_on_as_it_would_have() {
    for (game, target) in [("pishti", 30), ("pits", 3)] {
        let lab = Lab::new();
        let start = format!("play {game} me=random --seed 3 --rule target={target}");
        let to_end = "1\n".repeat(900);
        lab.feed(&format!("{start} --log whole.jsonl"), &to_end).ok();
        let whole = lab.log("whole.jsonl").remove(0);

        let out =
            lab.feed(&format!("{start} --log parts.jsonl"), "undo\n1\n#2\nundo\n1\nquit\n").ok();
        assert!(out.contains("no choice yet") && out.contains("--resume parts.jsonl"), "{out}");
        lab.write("parts.jsonl", lab.read("parts.jsonl") + &lab.read("whole.jsonl"));
        lab.feed("play --resume parts.jsonl", &format!("undo\n{to_end}")).ok();
        let parts = lab.log("parts.jsonl");
        assert!(parts.len() == 2 && parts[1] == whole && parts[0]["hands"] == whole["hands"]);
        assert_eq!(
            (parts[0]["undos"].as_array().unwrap().len(), &whole["undos"]),
            (2, &Value::Null)
        );
        assert_eq!(lab.run("replay parts.jsonl").ok().matches("taken back").count(), 2);
        lab.run("play --resume parts.jsonl").fails(2, &["no game that you left unfinished"]);
    }
}

/// A game that starts with a 3 on the pile, and `Ad 3c 4h Qc` in hand.
fn awkward_game(lab: &Lab, opponent: &str) {
    let first = ["5c", "5d", "5h", "3d", "Ad", "3c", "4h", "Qc"].map(String::from);
    let all = "A23456789TJQK"
        .chars()
        .flat_map(|rank| "cdhs".chars().map(move |suit| format!("{rank}{suit}")));
    let deck: Vec<String> =
        first.iter().cloned().chain(all.filter(|card| !first.contains(card))).collect();
    let hands = json!([{ "deck": deck, "moves": [] }]);
    let line = json!({ "game": "pishti", "unit": "game", "unfinished": true, "agents":
        ["you", opponent], "hands": hands });
    lab.write("game.jsonl", line.to_string());
}

#[test]
fn an_ambiguous_answer_is_never_guessed() {
    let lab = Lab::new();
    for (answer, played) in [
        ("3", None),
        ("4", None),
        ("q", None),
        ("#3", Some("4h")),
        ("2", Some("3c")),
        ("three", Some("3c")),
        ("a", Some("Ad")),
        ("♥4", Some("4h")),
        ("Queen of Clubs", Some("Qc")),
    ] {
        awkward_game(&lab, "greedy");
        let out = lab.feed("play --resume game.jsonl", &format!("{answer}\n")).ok();
        assert_eq!(lab.log("game.jsonl")[0]["hands"][0]["moves"][0].as_str(), played, "{out}");
        assert_eq!(out.contains("ambiguous"), played.is_none(), "{out}");
    }
}

#[test]
fn a_log_starts_no_program_and_keeps_its_labels() {
    let lab = Lab::new();
    awkward_game(&lab, "exec:touch ran");
    lab.feed("play --resume game.jsonl", "1\n")
        .fails(2, &["is a program", "Name the other players again"]);
    assert!(!lab.path("ran").exists());
    awkward_game(&lab, "mine");
    lab.run("play pishti greedy --resume game.jsonl").fails(2, &["`you` and `mine`"]);
    assert!(
        lab.feed("play pishti mine=greedy --resume game.jsonl", "1\nseen\n")
            .ok()
            .contains("Seen: Ad As 3d")
    );
}

#[test]
fn forced_passes_are_marked_and_share_a_line() {
    let lab = Lab::new();
    let out = lab
        .feed("play pits greedy --seed 3 --rule target=1 --log game.jsonl", &"1\n".repeat(99))
        .ok();
    let turns = lab.run("replay game.jsonl --positions").ok();
    let is_forced =
        |turn: &&str| turn.contains(r#""legal":["pass"]"#) && turn.contains(r#""agent":"you""#);
    let forced = turns.lines().filter(is_forced).count();
    assert!(forced > 0 && out.matches("pass (forced)").count() == forced, "{out}");
    assert!(
        out.lines().filter(|line| line.ends_with(": pass") && !line.contains("you")).count() == 0,
        "{out}"
    );
}

#[test]
fn a_review_is_offered_at_the_end_and_a_save_on_leaving() {
    let lab = Lab::new();
    let start = "play pishti greedy --seed 3 --rule target=1";
    assert!(
        !lab.feed(start, "1\nquit\n").ok().contains("is saved")
            && !lab.path("cardlab-games.jsonl").exists()
    );
    lab.feed(start, "1\nquit\ny\n").ok();
    assert_eq!(lab.log("cardlab-games.jsonl")[0]["unfinished"], true);

    let out = lab.feed(start, &format!("{}y\n", "1\n".repeat(18))).ok();
    assert!(
        out.contains("18 choices in 1 game") && lab.log("cardlab-games.jsonl").len() == 2,
        "{out}"
    );
    let worst = out.lines().skip_while(|line| !line.contains("--position")).nth(1).unwrap();
    assert_eq!(worst.split_whitespace().nth_back(3), Some("2"), "{out}");
}

const START: &str = "play pishti greedy --seed 3";

#[test]
fn a_game_is_added_only_to_a_log_of_ones_own_games() {
    let lab = Lab::new();
    lab.run("tournament pishti you=greedy random --hands 2 --log --out run").ok();
    lab.write("weights", b"\x08\0\0\0\0\0\0\0{\xff");
    lab.write("experiment.toml", "game = 'pishti'\n");
    lab.write("cardlab-games.jsonl", "{\"loss\": 1}\n");
    for name in
        ["run/log.jsonl", "run/manifest.json", "weights", "experiment.toml", "cardlab-games.jsonl"]
    {
        let before = lab.bytes(name);
        let ran =
            lab.feed(&format!("{START} --log {name}"), "1\n").fails(2, &[name, "left as it is"]);
        assert!(ran.out.is_empty() && lab.bytes(name) == before);
    }
    lab.feed(&format!("{START} --log run"), "1\n").fails(2, &["not a plain file"]);
    lab.feed(&format!("{START} --log absent/games.jsonl"), "1\n")
        .fails(2, &["cannot write absent/games.jsonl"]);
    assert!(lab.feed(START, "1\nquit\ny\n").ok().contains("--resume cardlab-games-2.jsonl"));
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_log_as_it_was() {
    let lab = Lab::new();
    (0..6).for_each(|_| drop(lab.feed(&format!("{START} --log games.jsonl"), "1\n").ok()));
    let before = lab.read("games.jsonl");
    for (count, arguments) in [(1, format!("{START} --log")), (2, "play --resume".to_owned())] {
        let script =
            format!("ulimit -f 4; printf '1\\n1\\n' | '{CARDLAB}' {arguments} games.jsonl");
        let ran = Ran::of(lab.start("sh", &format!("-c \"{script}\"")))
            .fails(1, &["cannot write", "games.jsonl"]);
        assert!(
            lab.read("games.jsonl") == before && ran.out.contains("saved in cardlab-games.jsonl"),
            "{ran:?}"
        );
        assert_eq!(lab.log("cardlab-games.jsonl").len(), count);
    }
    assert_eq!(fs::read_dir(lab.path(".")).unwrap().count(), 2);
}

/// Starts `play`, makes one choice, and waits until it asks for the next.
#[cfg(unix)]
fn at_second_choice(lab: &Lab, arguments: &str) -> std::process::Child {
    use std::io::{Read, Write};

    let mut child = lab.start(CARDLAB, arguments);
    child.stdin.as_mut().unwrap().write_all(b"#1\n").unwrap();
    let mut shown = Vec::new();
    while String::from_utf8_lossy(&shown).matches("\n> ").count() < 2 {
        let mut byte = [0];
        child.stdout.as_mut().unwrap().read_exact(&mut byte).unwrap();
        shown.extend(byte);
    }
    child
}

#[cfg(unix)]
#[test]
fn an_interrupted_game_is_kept_without_a_log_and_never_saved_twice() {
    use rustix::process::{Pid, Signal, kill_process};

    let lab = Lab::new();
    let mut child = at_second_choice(&lab, START);
    let _open = child.stdin.take();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(Ran::of(child).fails(130, &[]).out.contains("--resume cardlab-games.jsonl"));

    let slower = at_second_choice(&lab, "play --resume cardlab-games.jsonl");
    lab.feed("play --resume cardlab-games.jsonl", "#2\n").ok();
    let saved = lab.read("cardlab-games.jsonl");
    Ran::of(slower).fails(1, &["was changed"]);
    assert!(lab.read("cardlab-games.jsonl") == saved && saved.lines().count() == 1);
    assert_eq!(lab.log("cardlab-games-2.jsonl").len(), 1);
}
