use serde_json::{Value, json};

use super::*;
use crate::{
    cards::{Card, CardSet},
    error::Result,
    game::Game,
    games::{
        pishti::rules::{Pishti, PishtiTeams},
        pits::rules::Pits,
    },
    rng::Rng,
    testing::{for_each_corruption, for_each_json_corruption, random_game},
    text::Lines,
};

const PISHTI_LOGS: &str = include_str!("../../tests/vectors/pishti-logs.jsonl");
const TEAM_LOGS: &str = include_str!("../../tests/vectors/pishti-teams-logs.jsonl");
const PITS_ANY_LOGS: &str = include_str!("../../tests/vectors/pits-any-logs.jsonl");
const PITS_LOGS: &str = include_str!("../../tests/vectors/pits-logs.jsonl");

fn check_log(text: &str) -> Result<()> {
    let line = LogLine::parse(text)?;
    match crate::game_name(line.game())? {
        Pishti::NAME => line.replay::<Pishti>(&mut |_| ()).map(drop),
        PishtiTeams::NAME => line.replay::<PishtiTeams>(&mut |_| ()).map(drop),
        _ => line.replay::<Pits>(&mut |_| ()).map(drop),
    }
}

/// Reads a position, and uses it as an agent would.
fn check_position(text: &str) -> Result<()> {
    fn check<G: Game>(line: &PositionLine) -> Result<()> {
        let checked = line.check::<G>()?;
        let position = checked.position();
        let mut rng = Rng::new(0);
        let mut world = position.sample(&mut rng);
        while world.to_move().is_some() {
            world.play(world.legal_moves()[0])?;
        }
        Ok(())
    }
    let line = PositionLine::parse(text)?;
    match crate::game_name(&line.game)? {
        Pishti::NAME => check::<Pishti>(&line),
        PishtiTeams::NAME => check::<PishtiTeams>(&line),
        _ => check::<Pits>(&line),
    }
}

#[test]
fn the_logged_vectors_replay_to_their_points() {
    for line in [PISHTI_LOGS, TEAM_LOGS, PITS_LOGS, PITS_ANY_LOGS].into_iter().flat_map(str::lines)
    {
        assert_eq!(check_log(line), Ok(()));
        let mut wrong: Value = serde_json::from_str(line).unwrap();
        wrong["hands"][0]["points"][0] = json!(999);
        assert!(
            check_log(&wrong.to_string()).unwrap_err().to_string().contains("hand 0: wrong score")
        );
    }
}

#[test]
fn the_illegal_vectors_stop_at_their_move() {
    for line in include_str!("../../tests/vectors/pits-illegal.jsonl").lines() {
        let illegal = &serde_json::from_str::<Value>(line).unwrap()["illegal"];
        let error = check_log(line).unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with(&format!("hand {}, move {},", illegal["hand"], illegal["move"])),
            "{error}"
        );
        assert_eq!(error.exit_status(), 1);
    }
}

#[test]
fn a_log_needs_only_its_game_and_hands() {
    let full: Value = serde_json::from_str(PITS_LOGS.lines().next().unwrap()).unwrap();
    let bare = |hand: &Value| json!({"deck": hand["deck"], "moves": hand["moves"]});
    let hands: Vec<Value> = full["hands"].as_array().unwrap()[..2].iter().map(bare).collect();
    assert_eq!(check_log(&json!({"game": "pits", "hands": hands}).to_string()), Ok(()));
    let cut_short = check_log(&json!({"game": "pits", "unit": "game", "hands": hands}).to_string());
    assert!(cut_short.unwrap_err().to_string().contains("before anyone has won"));
}

/// `secret` gives the cards that the seat to move has not seen.
fn positions_round_trip<G: Game>(rules: &str, secret: impl Fn(&G::State) -> CardSet) {
    for seed in 0..6 {
        random_game::<G>(rules, 2, seed, |hand| {
            let Some(position) = hand.position() else { return };
            let text = String::from_utf8(position_line(&position, u64::MAX)).unwrap();
            let checked = PositionLine::parse(&text).unwrap().check::<G>().unwrap();
            let read = checked.position();
            assert_eq!(
                (read.view, read.start, read.stakes, read.moves),
                (position.view, position.start, position.stakes, position.moves)
            );

            let words = text.split(['"', ' ']).filter(|word| *word != "as");
            let named: CardSet = words.filter_map(|word| word.parse::<Card>().ok()).collect();
            assert_eq!(named & secret(&hand.state), CardSet::EMPTY, "{text}");
            let value: Value = serde_json::from_str(&text).unwrap();
            assert_eq!(value["legal"].as_array().unwrap().len(), position.legal_moves().len());
            assert!(value["seed"].as_u64().unwrap() < 1 << 53);
        });
    }
}

#[test]
fn a_position_reads_back_the_same_and_holds_no_unseen_card() {
    for rule in ["hidden", "taker", "open"] {
        positions_round_trip::<Pishti>(&format!("face_down={rule},target=300"), |state| {
            let sees = rule == "open" || (rule == "taker" && state.table.taken[0].has_opening());
            state.hands[1]
                | state.stock().iter().collect()
                | if sees { CardSet::EMPTY } else { state.face_down }
        });
    }
    positions_round_trip::<PishtiTeams>("face_down=taker,target=300", |state| {
        PishtiTeams::mover_view(state).unseen()
    });
    positions_round_trip::<Pits>("pass_locks=true,wilds=any", |state| {
        let others = (0..5).filter(|&seat| seat != state.table.mover());
        others.fold(CardSet::EMPTY, |all, seat| {
            all | (state.hands[seat] - state.table.exchange.received[seat])
        })
    });
}

#[test]
fn an_impossible_position_is_refused_with_the_reason() {
    let pishti =
        json!({"game": "pishti", "seat": 0, "dealer": 1, "hand": "10♦ js 2C 7h", "table": ["7d"]});
    let pits = json!({"game": "pits", "seat": 0, "dealer": 2, "places": [0, 1, 2, 3, 4], "moves":
        ["give Kc", "give Ac"],
        "hand": "Xb 3c 3d 3h 3s 4c 4d 4h 4s 5c 5d"});
    for (base, field, value, reason) in [
        (&pishti, "hand", json!("7d 2c 3c 4c"), "7d appears twice"),
        (&pishti, "hand", json!("2c 3c 4c"), "holds 4 cards, not 3"),
        (&pishti, "hand", json!("2c 3c 4c Xb"), "pishti has no Xb"),
        (&pishti, "seat", json!(1), "seat 0 is to move"),
        (&pishti, "table", json!(null), "`table` is missing"),
        (&pishti, "rules", json!({"face_down": "open"}), "has seen 4"),
        (&pishti, "counts", json!([4, 3]), "`counts`"),
        (&pishti, "protocol", json!(2), "`protocol` 1"),
        (&pits, "dealer", json!(0), "the third of the last hand deals"),
        (&pits, "moves", json!(["give Kc", "give Kc"]), "Kc appears twice"),
        (&pits, "moves", json!(["give Kc", "give 6c"]), "too few low cards"),
        (&pits, "moves", json!(["give Kc", "pass"]), "asks to give"),
    ] {
        assert_eq!(check_position(&base.to_string()), Ok(()));
        let mut broken = base.clone();
        broken[field] = value;
        let error = check_position(&broken.to_string()).unwrap_err();
        assert!(error.to_string().contains(reason) && error.exit_status() == 2, "{error}");
    }
}

#[test]
fn broken_text_is_an_error_and_never_a_panic() {
    fn position_after<G: Game>(moves: usize) -> String {
        let mut line = Vec::new();
        random_game::<G>("", 2, 1, |hand| {
            if hand.moves().len() == moves {
                line = position_line(&hand.position().unwrap(), 0);
            }
        });
        // Without the fields that a reader ignores, more of the damage lands where it matters.
        let mut value: Value = serde_json::from_slice(&line).unwrap();
        value
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["legal", "counts", "pile", "beat"].contains(&key.as_str()));
        value.to_string()
    }
    let logs = [PISHTI_LOGS.lines().next(), PITS_LOGS.lines().nth(1)]
        .map(|line| (line.unwrap().to_owned(), check_log as fn(&str) -> Result<()>));
    let positions =
        [position_after::<Pishti>(13), position_after::<Pits>(4), position_after::<Pits>(30)];
    for (text, check) in logs
        .into_iter()
        .chain(positions.map(|text| (text, check_position as fn(&str) -> Result<()>)))
    {
        let mut refused = 0;
        for_each_corruption(&text, 3000, |text| refused += usize::from(check(text).is_err()));
        assert!((1500..3000).contains(&refused), "{refused}");
        refused = 0;
        for_each_json_corruption(&text, 1000, |text| refused += usize::from(check(text).is_err()));
        assert!((300..1000).contains(&refused), "{refused}");
    }
}

#[test]
fn a_broken_move_is_refused_or_is_a_legal_move() {
    fn check<G: Game>(rules: &str) {
        let mut accepted = 0;
        let mut refused = 0;
        random_game::<G>(rules, 2, 3, |hand| {
            let Some(position) = hand.position() else { return };
            let legal = position.legal_moves();
            // The padding gives the corruptions room, and moves them about from turn to turn.
            let text = format!("{}{:pad$}", legal[legal.len() / 2], "", pad = 6 + accepted % 3);
            for_each_corruption(&text, 60, |text| match G::read_move(position.view, text) {
                Ok(mv) => {
                    accepted += 1;
                    assert!(
                        legal.contains(&mv)
                            && G::read_move(position.view, &mv.to_string()) == Ok(mv),
                        "{text:?}"
                    );
                }
                Err(_) => refused += 1,
            });
        });
        assert!(accepted > 500 && refused > 500, "{accepted} and {refused}");
    }
    check::<Pishti>("");
    check::<Pits>("");
}

#[test]
fn lines_read_the_same_however_they_were_saved() {
    let windows = "\u{feff}a ♦\r\n\r\n  \r\nb\r\n";
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in ["a ♦\n\n\nb".into(), windows.into(), windows.replace('\n', "").into(), utf16] {
        let mut lines = Lines::new(std::io::Cursor::new(bytes), "file", 100);
        assert_eq!(
            [lines.next_line(), lines.next_line()],
            [Ok(Some("a ♦".to_owned())), Ok(Some("b".to_owned()))]
        );
        assert_eq!((lines.place().as_str(), lines.next_line()), ("file, line 4", Ok(None)));
    }
}

#[test]
fn a_line_of_exactly_the_limit_is_read_and_a_longer_one_is_not() {
    for (start, end) in [("", ""), ("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        for length in [(1 << 16) - 1, 1 << 16, 10] {
            let text = format!("{start}{}{end}", "x".repeat(length));
            let read = |limit: usize| {
                Lines::new(std::io::Cursor::new(text.clone()), "file", limit as u64).next_line()
            };
            assert_eq!(read(length).unwrap().map(|line| line.len()), Some(length));
            assert!(read(length - 1).is_err());
        }
    }
}

#[test]
fn an_endless_line_is_refused() {
    let error = Lines::new(std::io::repeat(b'x'), "file", 1000).next_line().unwrap_err();
    assert!(error.to_string().contains("line 1: the line is longer than the limit of 1,000 bytes"));
}

#[test]
fn a_bot_hears_of_a_later_rule_only_when_it_is_changed() {
    let rules = |wilds| {
        let game = crate::Match::<Pits>::builder().rule("wilds", wilds).start().unwrap();
        serde_json::from_str::<Value>(&game.position().unwrap().to_json(1)).unwrap()["rules"]
            .clone()
    };
    assert_eq!(rules("lower"), json!({"pass_locks": false, "target": 11}));
    assert_eq!(rules("any")["wilds"], "any");
}
