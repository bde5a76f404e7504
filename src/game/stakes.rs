//! What a hand is played for.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::Game;
use crate::settings::Settings;

/// The most seats that a game may have.
pub const MAX_SEATS: usize = 8;

/// By seat, with zeros for seats that the game lacks. Partners have the same, so the first places
/// are also by side.
pub(crate) type Points = [i32; MAX_SEATS];

/// What is played for a result.
///
/// ```
/// use cardlab::{Match, Pits, Unit};
///
/// let game = Match::<Pits>::builder().unit(Unit::Hand).start()?;
/// assert_eq!(game.position_of(0).target(), None);
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// Hand after hand, until one side is alone in the lead with at least the target.
    Game,
    /// One first hand.
    Hand,
}

impl Unit {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Hand => "hand",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stakes {
    pub(crate) unit: Unit,
    pub(crate) target: u32,
    /// The totals before this hand, counted from `floor`.
    pub(crate) scores: [u32; MAX_SEATS],
    /// The lowest total if that is negative, and else zero.
    floor: i32,
}

// A review's seeds come from hashes, which the room for more seats and a floor must not change.
impl Hash for Stakes {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let (usual, more) = self.scores.split_at(5);
        (self.unit, self.target, usual).hash(hasher);
        if self.floor != 0 || more.iter().any(|&score| score != 0) {
            (more, self.floor).hash(hasher);
        }
    }
}

impl Stakes {
    pub(crate) fn new(unit: Unit, options: &Settings) -> Self {
        Self::level(unit, options.count("target") as u32)
    }

    pub(crate) const fn level(unit: Unit, target: u32) -> Self {
        Self { unit, target, scores: [0; MAX_SEATS], floor: 0 }
    }

    /// The totals, negative ones too.
    #[inline(always)]
    pub(crate) fn totals<G: Game>(&self) -> Points {
        let mut totals = [0; MAX_SEATS];
        for (total, score) in totals[..G::SEATS].iter_mut().zip(self.scores) {
            *total = score as i32 + self.floor;
        }
        totals
    }

    #[inline(always)]
    pub(crate) fn add<G: Game>(&mut self, points: Points) {
        let mut totals = self.totals::<G>();
        self.floor = 0;
        for (total, gained) in totals[..G::SEATS].iter_mut().zip(points) {
            *total += gained;
            self.floor = self.floor.min(*total);
        }
        for (score, total) in self.scores[..G::SEATS].iter_mut().zip(totals) {
            *score = (total - self.floor) as u32;
        }
    }

    /// How far from zero the farthest total is.
    #[inline(always)]
    pub(crate) fn progress<G: Game>(&self) -> u32 {
        (self.best::<G>() as i32 + self.floor).max(-self.floor) as u32
    }

    #[inline(always)]
    fn best<G: Game>(&self) -> u32 {
        self.scores[..G::SIDES].iter().fold(0, |best, &score| best.max(score))
    }

    /// Whether, after a hand, no other follows.
    #[inline(always)]
    pub(crate) fn is_decided<G: Game>(&self) -> bool {
        self.unit == Unit::Hand || self.winner::<G>().is_some()
    }

    /// The side that is alone in the lead once the target is reached, which ends a game.
    #[inline(always)]
    pub(crate) fn winner<G: Game>(&self) -> Option<usize> {
        if self.progress::<G>() >= self.target { self.leader::<G>() } else { None }
    }

    /// The side that is alone in the lead.
    #[inline(always)]
    pub(crate) fn leader<G: Game>(&self) -> Option<usize> {
        let best = self.best::<G>();
        let mut leaders = (0..G::SIDES).filter(|&side| self.scores[side] == best);
        leaders.next().filter(|_| leaders.next().is_none())
    }
}
