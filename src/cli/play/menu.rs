//! The numbered list of moves.

use crate::{
    cli::console::{fill, show},
    error::Result,
    game::{Game, GameExt, Position},
};

/// With more legal moves than this, the list has one for each choice that matters.
const FULL_LIST: usize = 12;

pub(super) fn usual_list<G: Game>(position: &Position<'_, G>) -> Vec<G::Move> {
    let mut moves = in_hand_order(position);
    let listed = position.short_list();
    if moves.len() > FULL_LIST {
        moves.retain(|mv| listed.contains(mv));
    }
    moves
}

pub(super) fn in_hand_order<G: Game>(position: &Position<'_, G>) -> Vec<G::Move> {
    let hand: Vec<String> = G::in_order(position.hand()).iter().map(ToString::to_string).collect();
    let mut moves = position.legal_moves();
    if G::moves_are_cards() {
        moves.sort_by_key(|mv| hand.iter().position(|card| *card == mv.to_string()));
    }
    moves
}

/// Shows moves under their headings, and returns them in the order of their numbers.
pub(super) fn offer<G: Game>(moves: Vec<G::Move>) -> Result<Vec<G::Move>> {
    let mut groups: Vec<(String, Vec<G::Move>)> = Vec::new();
    for mv in moves {
        let heading = G::PRESENT.heading(mv);
        match groups.iter_mut().find(|(other, _)| *other == heading) {
            Some((_, group)) => group.push(mv),
            None => groups.push((heading, vec![mv])),
        }
    }
    let mut menu = Vec::new();
    for (heading, group) in groups {
        let items =
            group.iter().zip(menu.len() + 1..).map(|(mv, number)| format!("[{number}] {mv}"));
        show(&fill([format!("  {heading}:")].into_iter().chain(items), "  ", "      "))?;
        menu.extend(group);
    }
    Ok(menu)
}
