//! The luck-free margins of Pishti hands against `learned`.

use crate::{
    agent::Registry,
    aivat::Aivat,
    error::Result,
    rng::wide_hash,
    rules::{Match, pishti::Pishti},
};

/// A log has only labels, so a seat is taken to be the built-in network if it has this one.
pub(super) const KNOWN: &str = "learned";

/// One seat's margins, added up over the finished hands of a game.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Margins {
    pub(super) hands: usize,
    pub(super) plain: f64,
    pub(super) luck_free: f64,
}

/// Whether a seat met the known player, and saw only its own cards.
pub(super) fn applies(labels: &[String], seat: usize) -> bool {
    labels[1 - seat] == KNOWN && !labels[seat].starts_with("cheat")
}

/// Fails if the other seat made a move that [`KNOWN`] never would.
pub(super) fn margins(game: &Match<Pishti>, seat: usize, registry: &Registry) -> Result<Margins> {
    let (aivat, mut known, mut sums) = (Aivat::new()?, registry.player::<Pishti>(KNOWN)?, Margins::default());
    for (hand, deck) in game.hands() {
        let Some(points) = hand.points() else { break };
        // Both sides of a deal then sample the same cards, as they do in a tournament.
        let margin = aivat.margin(hand, (&mut known, 1 - seat), (0, wide_hash(&deck) as u64))?;
        sums.hands += 1;
        sums.plain += f64::from(points[seat]) - f64::from(points[1 - seat]);
        sums.luck_free += if seat == 0 { margin } else { -margin };
    }
    Ok(sums)
}
