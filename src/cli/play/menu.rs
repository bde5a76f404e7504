//! The numbered list of moves.

use crate::{
    cli::console::{fill, show},
    error::Result,
    game::Game,
};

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
