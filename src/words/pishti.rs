//! Pishti in words.

use super::Words;
use crate::{
    cards::Card,
    rules::{
        Observable, Position,
        pishti::{Haul, Pishti, ROUND, State, TURNS},
    },
    text::{counted, spaced},
};

impl Words for Pishti {
    const RULES: &'static str = "\
Put one card on the pile. You take the pile if your card has the rank of the top card, or is a jack.
Taking a lone card with one of its rank is a pishti: 10 points, or 20 for a jack on a jack.
Each player gets four cards at a time, six times; whoever took last gets what is left.
Each ace and jack scores 1, the 2c 2, the Td 3, and having most cards 3.
The game goes to whoever leads alone with at least the target.";

    fn dealt(state: &State, moves_made: usize, names: &[String]) -> Vec<String> {
        let mut lines = Vec::new();
        if moves_made == 0 {
            lines.push(format!("Face down: {}. Face up: {}.", state.face_down, state.table.face_up));
        }
        if state.table.turn.is_multiple_of(ROUND) {
            let holds = |side: usize| {
                format!("{} holds {}", names[state.table.mover() ^ side], spaced(Self::sorted(state.hands[side])))
            };
            lines.push(format!("Round {}: {}; {}.", state.table.turn / ROUND + 1, holds(0), holds(1)));
        }
        lines
    }

    fn situation(position: &Position<'_, Self>, names: &[String]) -> Vec<String> {
        let table = position.view.table;
        let taken = |side: usize| {
            let haul = table.taken[side];
            format!(
                "{}: {}, {}",
                names[position.seat ^ side],
                counted(haul.cards(), "card"),
                counted(haul.points(), "point")
            )
        };
        let pile = position.pile();
        let pile = match (pile.last(), table.pile.cards() as usize - pile.len()) {
            (None, _) => "Pile: empty".to_owned(),
            (Some(top), 0) => format!("Pile: {} ({top} on top)", spaced(&pile)),
            (Some(top), hidden) => format!("Pile: {hidden} face down, {} ({top} on top)", spaced(&pile)),
        };
        vec![
            format!("Round {} of {}. Taken by {}; by {}", table.turn / ROUND + 1, TURNS / ROUND, taken(0), taken(1)),
            pile,
        ]
    }

    fn aftermath(position: &Position<'_, Self>) -> String {
        // The cards that one seat has peeked at are not on show.
        let shown: Vec<Card> =
            position.pile().into_iter().filter(|&card| !position.view.peeked.contains(card)).collect();
        if shown.is_empty() { String::new() } else { format!("pile {}", spaced(shown)) }
    }

    fn result(state: &State, seat: usize) -> String {
        let haul: Haul = state.final_hauls()[seat];
        let mut parts = vec![counted(haul.cards(), "card"), counted(haul.pishtis(), "pishti")];
        if haul.has_opening() {
            parts.push(format!("the face-down {}", state.face_down));
        }
        let left = state.table.pile.cards();
        if left > 0 && state.table.mover_took_last() == (state.table.mover() == seat) {
            parts.push(format!("swept the last {left}"));
        }
        parts.join(", ")
    }

    fn heading(_card: Card) -> String {
        "play".to_owned()
    }
}
