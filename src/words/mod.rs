//! The games in words, for people.

mod pishti;
mod pits;

use crate::{
    error::Result,
    rules::{Event, Game, Position, View, pits::PLACE_NAMES},
    text::counted,
};

/// `names` has what to call each seat.
pub(crate) trait Words: Game {
    /// The default rules in brief, for a player at the terminal. Long lines are broken when shown.
    const RULES: &'static str;

    /// What a replay shows before this move, if cards were just dealt.
    fn dealt(state: &Self::State, moves_made: usize, names: &[String]) -> Vec<String>;
    /// What the seat to move sees on the table.
    fn situation(position: &Position<'_, Self>, names: &[String]) -> Vec<String>;

    /// What is worth saying of a move, beside its events.
    fn remark(_before: &Position<'_, Self>, _mv: Self::Move) -> Option<String> {
        None
    }

    /// What a replay adds after a move, from the position that follows it.
    fn aftermath(_position: &Position<'_, Self>) -> String {
        String::new()
    }

    /// How one seat fared in a finished hand.
    fn result(state: &Self::State, seat: usize) -> String;
    /// The heading that a move stands under in a list.
    fn heading(mv: Self::Move) -> String;

    /// The legal moves that a player's words may mean, or why there is none.
    fn meanings(view: View<'_, Self>, text: &str) -> Result<Vec<Self::Move>> {
        Ok(vec![Self::read_move(view, text)?])
    }
}

/// What a move leads to, from public facts alone; empty if nothing much.
pub(crate) fn consequence<G: Words>(before: &Position<'_, G>, mv: G::Move, names: &[String]) -> String {
    let describe = |event: Event| match event {
        Event::Captured { points, pishti: true, .. } => Some(format!("PISHTI! {}", counted(points, "point"))),
        Event::Captured { cards, points, .. } => Some(format!("takes {cards} cards, {}", counted(points, "point"))),
        // The move itself names the mover's card.
        Event::Received { seat, card } => (seat != before.seat).then(|| format!("{card} goes to {}", names[seat])),
        Event::WentOut { place, .. } => Some(format!("out {}", PLACE_NAMES[place])),
        Event::Leads { seat } => Some(format!("lead to {}", names[seat])),
        Event::HandOver { .. } | Event::GameOver { .. } => None,
    };
    let events = G::events(before.view.table, mv).into_iter().filter_map(describe);
    G::remark(before, mv).into_iter().chain(events).collect::<Vec<_>>().join("; ")
}
