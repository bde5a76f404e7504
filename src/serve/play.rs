//! A game against agents. The page asks for each of their moves, and so sets the pace.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    club::{Club, PATIENCE, RuleTexts, options, secret, written},
    thinkers::Desk,
};
use crate::{
    agent::Player,
    error::{Error, Result, refuse},
    game::{Game, GameKind, Match, Unit},
    review::{Sight, draw_game, draw_hand},
    sitting::{SavedGame, Sitting, seated},
    text::quoted,
    words::{meanings, usual_list},
};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Action {
    /// The person's move, as it was tapped or typed.
    Play(String),
    /// Has the agent move whose turn it is.
    Step,
    Undo,
    Hint,
}

pub(super) fn start<G: Game>(club: &Club, labels: &[String], rules: &RuleTexts) -> Result<Value> {
    let options = options::<G>(rules)?;
    if !(1..G::SEATS).contains(&labels.len()) {
        refuse!("{} takes from 1 to {} other players", G::NAME, G::SEATS - 1);
    }
    let mut agents = Vec::new();
    for label in labels {
        let mut offered = club.roster::<G>().opponents.iter();
        let Some(agent) = offered.find(|agent| agent.label == *label) else {
            refuse!("{} is not on offer; add it with `cardlab serve --agent`", quoted(label))
        };
        if agent.command.is_none() && !agents.contains(agent) {
            club.check::<G>(agent, &options).map_err(|why| why.at(quoted(label)))?;
        }
        agents.push(agent.clone());
    }
    let seed = club.seed.map_or_else(secret, Ok)?;
    let seats = seated(agents, 0, GameKind::of::<G>());
    let id = club.shelf.add(|number| {
        let game = Match::<G>::new(&options, Unit::Game, seed, number - 1);
        Sitting::new(game, seats).to_log(&club.registry)
    })?;
    Ok(json!({ "id": id }))
}

/// Changes with each move and each undo.
fn state<G: Game>(game: &Match<G>, saved: &SavedGame) -> String {
    let undos = saved.line.undos().len();
    format!("{}.{}.{undos}", game.hand_number(), game.world().moves().len())
}

/// The table as the person sees it, with the hand before, whose end the page may have yet to show.
pub(super) fn show<G: Game>(club: &Club, id: &str, saved: &SavedGame) -> Result<Value> {
    let game = saved.game::<G>()?;
    let sight = Sight::of(saved.seat);
    let number = game.hand_number();
    let position = game.position_of(saved.seat);
    let legal = position.legal_moves();
    if legal.len() > 1 {
        // The adviser thinks while the person does. Any error will be told if a hint is wanted.
        let _ = club.verdict(id, number, &position, None, Duration::ZERO);
    }
    let hands = (number.saturating_sub(1)..=number).map(|hand| draw_hand(&game, hand, sight, &[]));
    let labels = saved.line.seat_labels(G::SEATS);
    Ok(json!({
        "at": state(&game, saved),
        "table": draw_game::<G>(position.rules, &labels, sight, hands.collect()),
        "listed": written(&usual_list(&position)),
        "legal": written(&legal),
        "is_aided": saved.line.aids().any(),
    }))
}

pub(super) fn act<G: Game>(
    club: &Club,
    id: &str,
    saved: &SavedGame,
    at: &str,
    action: &Action,
) -> Result<Value> {
    let seats = saved.seats(&club.roster::<G>().opponents, &club.registry);
    let seats = seats.map_err(|why| why.hint("Name it again, with `cardlab serve --agent`."))?;
    let mut sitting = Sitting::<G>::resumed(saved, seats)?;
    if state(&sitting.game, saved) != at {
        return show::<G>(club, id, saved);
    }
    let Some(mover) = sitting.game.to_move() else { refuse!("the game is over") };
    let keep = |sitting: &Sitting<G>| {
        let kept = club.shelf.put_back(id, saved, &sitting.to_log(&club.registry));
        let now = club.shelf.take(id)?;
        // If another tab was quicker, its move stands.
        kept.or_else(|why| if now.text == saved.text { Err(why) } else { Ok(()) }).and(Ok(now))
    };
    let hand = sitting.game.hand_number();
    let world = *sitting.game.world();
    let position = world.position_of(sitting.own);
    match action {
        Action::Undo if sitting.take_back()?.is_none() => refuse!("you have made no choice yet"),
        Action::Undo => {}
        Action::Step if mover == sitting.own => return show::<G>(club, id, saved),
        Action::Step => match agents_move(club, id, &sitting, at)? {
            Some(mv) => sitting.game.advance(mv)?,
            None => return Ok(json!({ "thinking": true })),
        },
        _ if mover != sitting.own => refuse!("it is not your turn"),
        Action::Hint => {
            let Some(hint) = club.verdict(id, hand, &position, None, PATIENCE)? else {
                return Ok(json!({ "thinking": true }));
            };
            if sitting.note_hint() {
                club.shelf.put_back(id, saved, &sitting.to_log(&club.registry))?;
            }
            return Ok(json!({ "hint": hint }));
        }
        Action::Play(text) => {
            let moves = meanings(position.view, text)?;
            if !moves.iter().all(|&mv| G::PRESENT.are_alike(position.view, moves[0], mv)) {
                return Ok(json!({ "readings": written(&moves) }));
            }
            sitting.game.advance(moves[0])?;
            if position.legal_moves().len() > 1 {
                // Judged now, while the adviser has the position in mind, for the review.
                let _ = club.verdict(id, hand, &position, Some(moves[0]), Duration::ZERO);
            }
        }
    }
    show::<G>(club, id, &keep(&sitting)?)
}

/// An agent at its seat, and how many undos it knows of.
struct Seated<G: Game> {
    player: Player<G>,
    undos: usize,
}

/// Each move has a random stream of its own, so that neither an undo nor a restart changes it.
fn agents_move<G: Game>(
    club: &Club,
    id: &str,
    sitting: &Sitting<G>,
    at: &str,
) -> Result<Option<G::Move>> {
    let world = *sitting.game.world();
    let position = world.position().ok_or_else(|| Error::bad_input("the game is over"))?;
    let seat = position.seat;
    let Some(agent) = sitting.seats[seat].clone() else { refuse!("seat {seat} has no agent") };
    let mut stream = sitting.game.stream(seat, sitting.moves().len());
    let undos = sitting.undos();
    let question = ("move", id, at, sitting.game.origin(), position.key());
    let thread = format!("{id} {}", agent.name);
    club.thinkers.ask(&thread, &question, PATIENCE, move |desk: &mut Desk| {
        let seated =
            desk.kept(format!("seat {seat} {}", agent.in_full()), |registry, around| {
                Ok(Seated::<G> { player: registry.factory(&agent, around)?.player()?, undos })
            })?;
        if std::mem::replace(&mut seated.undos, undos) != undos {
            seated.player.forget();
        }
        seated.player.choose_in(&world, &mut stream).map_err(|why| why.at(quoted(&agent.label)))
    })
}
