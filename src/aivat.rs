//! Margins with the luck taken out, for a game that has an estimator.

use crate::{
    agent::{Player, Registry},
    error::{Result, refuse},
    game::{Game, GameKind, Match, World},
};

/// Rises when any estimate changes, as it would with new networks.
pub(crate) const REVISION: u32 = 1;

/// AIVAT (Burch et al., 2018) for a game of two.
pub(crate) trait Aivat<G: Game>: Send {
    /// Seat 0's margin without its luck, in a finished hand where `known` sat in `seat`.
    ///
    /// Hands with the same `seed` and `deal` sample the same cards, so that much of the sampling's
    /// error cancels between the two sides of a deal, and between candidates.
    fn margin(
        &self,
        hand: &World<G>,
        known: (&mut Player<G>, usize),
        origin: (u64, u64),
    ) -> Result<f64>;
}

/// The part of a game that makes its estimator.
pub(crate) type MakeAivat<G> = fn() -> Result<Box<dyn Aivat<G>>>;

pub(crate) fn has_estimator<G: Game>(registry: &Registry) -> bool {
    registry.optional_part::<MakeAivat<G>>(GameKind::of::<G>()).is_some()
}

pub(crate) fn estimator<G: Game>(registry: &Registry) -> Result<Box<dyn Aivat<G>>> {
    match registry.optional_part::<MakeAivat<G>>(GameKind::of::<G>()) {
        Some(make) => make(),
        None if G::SEATS > 2 => {
            refuse!(
                "`aivat` is for a two-player game: in {} more than one other hand is hidden",
                G::NAME
            )
        }
        None => refuse!("`aivat` needs an estimator, which {} lacks", G::NAME),
    }
}

/// Whether `player` can be the known player.
pub(crate) fn is_known<G: Game>(player: &mut Player<G>) -> Result<bool> {
    let opening = Match::<G>::hand(0, 0);
    // One that remembers could not be asked about hands that it never held.
    Ok(player.factory().is_memoryless()
        && player.chances(&opening.position().expect("the hand has just been dealt"))?.is_some())
}
