//! A real table. The page keeps all that was tapped in, and sends it with each question.

use serde::Deserialize;
use serde_json::{Value, json};

use super::club::{Club, PATIENCE, RuleTexts, options, written};
use crate::{
    error::{Result, refuse},
    game::Game,
    protocol::PositionLine,
    review::{Sight, around_frames, draw_frame, draw_game},
    sitting::{Need, PERSON, Tracker},
    words::usual_list,
};

const MOST_ENTRIES: usize = 5000;

/// The person has seat 0.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RealTable {
    pub(super) game: String,
    rules: RuleTexts,
    dealer: usize,
    /// By seat, before the first hand that is followed.
    scores: Vec<i32>,
    /// As `advise --live` reads them, with any one more between two hands.
    entries: Vec<String>,
}

pub(super) fn follow<G: Game>(club: &Club, table: &RealTable) -> Result<Value> {
    let RealTable { rules, dealer, scores, entries, .. } = table;
    if entries.len() > MOST_ENTRIES {
        refuse!(
            "a table is followed for at most {MOST_ENTRIES} entries; start again from the score"
        );
    }
    let rules = options::<G>(rules)?;
    let line = json!({
        "game": G::NAME, "rules": rules, "unit": "game", "scores": scores,
        "seat": 0, "dealer": dealer, "hand": "",
    });
    let line = PositionLine::parse_for_mover(&line.to_string())?;
    let mut tracker = Tracker::<G>::new(&line, &[], &[], &[])?;
    let mut hand = 0;
    let mut turns = Vec::new();
    for entry in entries {
        if tracker.need() == Need::Nothing {
            let Some(next) = tracker.next_hand() else { refuse!("the game is over") };
            tracker = next;
            hand += 1;
            turns.clear();
            continue;
        }
        let before = tracker.clone();
        match tracker.enter(entry) {
            Ok(played) => turns.extend(played.map(|mv| (before, mv))),
            Err(why) => {
                let readings = before.readings(entry).ok().filter(|moves| moves.len() > 1);
                return Ok(json!({ "readings": written(&readings.ok_or(why)?) }));
            }
        }
    }

    let sight = Sight::of(0);
    let draw = |at: &Tracker<G>, mv| draw_frame(at.stand_in(), &at.position(), sight, mv);
    let mut frames: Vec<Value> = turns.iter().map(|(at, mv)| draw(at, Some(*mv))).collect();
    let mut now = draw(&tracker, None);
    let need = tracker.need();
    if need == Need::FaceUp {
        // The stand-in's card is not the table's.
        now["centre"] = "".into();
        now["seen"] = "".into();
    }
    frames.push(now);
    let position = tracker.position();
    let labels: Vec<String> =
        (0..G::SEATS).map(|seat| if seat == 0 { PERSON } else { "player" }.to_owned()).collect();
    let hands = vec![around_frames(tracker.stand_in(), hand, frames)];
    let mut reply = json!({ "table": draw_game::<G>(position.rules, &labels, sight, hands) });
    reply["need"] = match need {
        Need::FaceUp => json!({ "what": "face up", "cards": 1 }),
        Need::FaceDown => json!({ "what": "face down", "cards": 3 }),
        Need::Hand(count) => json!({ "what": "hand", "cards": count }),
        Need::Move(_) => json!({ "what": "move" }),
        Need::Nothing => Value::Null,
    };
    if need == Need::Move(0) {
        if let Err(why) = tracker.check() {
            reply["doubt"] = why.to_string().into();
            return Ok(reply);
        }
        reply["legal"] = written(&position.legal_moves());
        reply["listed"] = written(&usual_list(&position));
        reply["hint"] = json!(club.verdict("real table", hand, &position, None, PATIENCE)?);
        reply["thinking"] = reply["hint"].is_null().into();
    }
    Ok(reply)
}
