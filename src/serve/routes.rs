//! What the page can ask for.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    club::{Club, LONGEST_GAME, RuleTexts},
    live::{self, RealTable},
    play::{self, Action},
    reviews,
    shelf::{ReadSpine, Spine},
};
use crate::{
    agent::Parts,
    error::Result,
    game::{Game, GameExt},
    review::document,
    settings::{Domain, Setting},
    sitting::SavedGame,
};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Ask {
    /// The list of saved games.
    Games {},
    Start {
        game: String,
        agents: Vec<String>,
        rules: RuleTexts,
    },
    Table {
        id: String,
    },
    /// `at` is the state of the game that the page shows. In any other, nothing is done.
    Act {
        id: String,
        at: String,
        action: Action,
    },
    Review {
        id: String,
        reveal: bool,
    },
    /// The verdict on a move that was not made.
    Try {
        id: String,
        hand: usize,
        turn: usize,
        text: String,
    },
    Record {
        game: String,
    },
    Follow(RealTable),
}

/// The server's part of one game.
struct Serving {
    describe: fn(&Club) -> Value,
    answer: fn(&Club, &Ask, Option<SavedGame>) -> Result<Value>,
}

pub(crate) fn equip<G: Game>(parts: &mut Parts) {
    parts.add(Serving { describe: describe::<G>, answer: answer_for::<G> });
    parts.add::<ReadSpine>(Spine::of::<G>);
}

pub(super) fn page(club: &Club) -> String {
    let parts = club.rosters.iter().map(|roster| club.registry.part::<Serving>(roster.game));
    let games: Value = parts.map(|part| (part.describe)(club)).collect();
    let modules = [
        include_str!("page/server.js"),
        include_str!("page/play.js"),
        include_str!("page/live.js"),
        include_str!("page/lobby.js"),
    ];
    document("cardlab", &games.to_string(), &modules, &club.registry)
}

pub(super) fn answer(club: &Club, ask: &Ask) -> Result<Value> {
    let part = |game| club.registry.part::<Serving>(game).answer;
    match ask {
        Ask::Games {} => {
            let (games, problems) = club.shelf.list()?;
            Ok(json!({ "games": games, "problems": problems }))
        }
        Ask::Start { game, .. } | Ask::Record { game } | Ask::Follow(RealTable { game, .. }) => {
            part(club.registry.find_game(game)?)(club, ask, None)
        }
        Ask::Table { id } | Ask::Act { id, .. } | Ask::Review { id, .. } | Ask::Try { id, .. } => {
            let saved = club.shelf.take(id)?;
            part(saved.kind)(club, ask, Some(saved))
        }
    }
}

fn answer_for<G: Game>(club: &Club, ask: &Ask, saved: Option<SavedGame>) -> Result<Value> {
    match (ask, &saved) {
        (Ask::Start { agents, rules, .. }, _) => play::start::<G>(club, agents, rules),
        (Ask::Record { .. }, _) => reviews::record::<G>(club),
        (Ask::Follow(table), _) => live::follow::<G>(club, table),
        (Ask::Table { id }, Some(saved)) => play::show::<G>(club, id, saved),
        (Ask::Act { id, at, action }, Some(saved)) => play::act::<G>(club, id, saved, at, action),
        (Ask::Review { reveal, .. }, Some(saved)) => reviews::review::<G>(club, saved, *reveal),
        (Ask::Try { hand, turn, text, .. }, Some(saved)) => {
            reviews::try_move::<G>(club, saved, *hand, *turn, text)
        }
        _ => unreachable!("`answer` has found the saved game"),
    }
}

/// What the page offers for a game.
fn describe<G: Game>(club: &Club) -> Value {
    let option = |Setting { name, help, default, domain }| {
        let choices = match domain {
            Domain::Switch => vec!["true", "false"],
            Domain::Choice(choices) => choices,
            _ => Vec::new(),
        };
        json!({ "name": name, "help": help, "default": default.to_string(), "choices": choices })
    };
    let roster = club.roster::<G>();
    let offered = |label: &&str| roster.opponents.iter().any(|agent| agent.label == *label);
    json!({
        "name": G::NAME,
        "seats": G::SEATS,
        "sides": G::SIDES,
        "rules": G::PRESENT.rules_in_brief(),
        "options": G::known_options().into_iter().map(option).collect::<Value>(),
        "highest_target": G::TARGET.saturating_mul(LONGEST_GAME),
        "agents": roster.opponents.iter().map(|agent| agent.label.as_str()).collect::<Value>(),
        "strongest": roster.advisers.iter().map(|agent| agent.label.as_str()).find(offered),
        "can_follow": G::PRESENT.stand_in_deck(&[], &[]).is_some(),
    })
}
