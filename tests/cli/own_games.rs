//! The whole command line on the games in `examples/`, which `cargo test` builds.

use std::path::Path;

use crate::harness::{CARDLAB, Lab, Ran, number};

pub(crate) fn program(example: &str) -> String {
    let path = Path::new(CARDLAB).with_file_name("examples").join(example);
    let path = path.with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "run `cargo build --examples` first");
    path.display().to_string()
}

fn feed(lab: &Lab, example: &str, arguments: &str, input: &str) -> Ran {
    lab.feed_to(&program(example), arguments, input)
}

#[test]
fn exploit_finds_the_known_best_response_to_random_in_kuhn_poker() {
    let lab = Lab::new();
    feed(&lab, "kuhn", "exploit kuhn random --out attack", "").ok();
    let attacker = &lab.rows("attack/summary.csv")[0];
    let interval = number(attacker, "points_low")..number(attacker, "points_high");
    assert!(
        interval.contains(&(11.0 / 24.0)) && interval.end - interval.start < 0.06,
        "{attacker:?}"
    );
    feed(&lab, "kuhn", "reproduce attack", "").ok();
}

#[test]
fn a_game_with_only_rules_has_every_command_that_needs_only_rules() {
    for game in ["kuhn", "hearts"] {
        let lab = Lab::new();
        let run = |arguments: &str, input: &str| feed(&lab, game, arguments, input).ok();
        let bot = format!("'bot=exec:\"{}\" bot random'", program(game));
        let search =
            "mc:rollouts=20 pimc:worlds=2,iterations=10 ismcts:iterations=20 cheat:iterations=20";
        run(
            &format!("tournament {game} {search} {bot} --against random --hands 8 --log --out run"),
            "",
        );
        run("reproduce run --allow-exec", "");
        run("replay run/log.jsonl --check", "");
        run("review run/log.jsonl --game 1 --agent mc:rollouts=20 --out review", "");
        assert!(lab.path("run/report.html").exists() && lab.path("review/review.html").exists());

        let position = run("replay run/log.jsonl --game 2 --position 1", "");
        let advice: serde_json::Value =
            serde_json::from_str(&run("advise --json", &position)).unwrap();
        let position: serde_json::Value = serde_json::from_str(&position).unwrap();
        assert!(position["legal"].as_array().unwrap().contains(&advice["moves"][0]["move"]));

        lab.write(
            "study.toml",
            format!("game = '{game}'\nagents = ['random', 'mc:rollouts=9']\ngames = 4"),
        );
        run("run study.toml --out study", "");
        assert_eq!(lab.rows("study/summary.csv").len(), 2);

        run(&format!("play {game} random --rule target=1 --log mine.jsonl"), &"1\n".repeat(200));
        assert!(run("replay mine.jsonl", "").contains("the game"));
    }
}

#[test]
fn a_program_without_the_game_says_so() {
    let lab = Lab::new();
    feed(&lab, "hearts", "tournament hearts random mc:rollouts=4 --hands 8 --log --out run", "")
        .ok();
    lab.run("reproduce run").fails(2, &["unknown game `hearts`"]);
    lab.run("replay run/log.jsonl").fails(2, &["unknown game `hearts`"]);
    feed(&lab, "hearts", "exploit hearts random", "").fails(2, &["cannot be learned"]);
}

#[test]
fn an_impossible_position_is_told_what_does_not_fit() {
    let lab = Lab::new();
    let hand = "3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc Ac";
    for (flags, reason) in [
        (format!("--moves 2c --hand {hand}"), "holds 13 cards, not 12"),
        (format!("--moves 2c --hand {hand} 2c"), "the 2c. Was it played"),
        (format!("--moves 2c --hand {hand} 2d --table 7d"), "`table` (--table) has 1"),
        (format!("--moves 3d --hand {hand} 2d"), "move 0, `3d`"),
    ] {
        feed(&lab, "hearts", &format!("advise --game hearts {flags}"), "").fails(2, &[reason]);
    }
    let listing = feed(&lab, "hearts", "agents hearts", "").ok();
    assert!(listing.starts_with("Agents for hearts") && !listing.contains("pishti"), "{listing}");
}

#[test]
fn a_late_position_is_read_even_if_three_seats_must_trade_cards_for_it() {
    let moves = "2c 3c Qc 7c 3s Ts 7s Qs Kd 5d Td Jd 8d 9d 7d 2h 6h Ah 4h Qh Th 7h 9c Jh \
                 3d 2d Js 6d As Ks 8s 6s 5s 9s 4s 8h 6c 3h Kc Ac Ad 4c 9h 5c 4d Tc 5h 8c";
    let moves: Vec<&str> = moves.split(' ').collect();
    let position = serde_json::json!({
        "game": "hearts", "seat": 0, "dealer": 3, "hand": ["Qd"], "moves": moves,
    });
    assert!(
        feed(&Lab::new(), "hearts", "bot random", &format!("{position}\n")).ok().contains("Qd")
    );
}
