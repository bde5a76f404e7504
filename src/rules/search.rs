//! What generic search needs from a game, beyond its rules.

use super::{Game, Goal, MAX_SEATS, Pace, View};
use crate::rng::Rng;

/// A move worth searching.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Candidate<M> {
    /// Shared by the moves that a tree treats as one from world to world; distinct within one list.
    pub(crate) key: u32,
    pub(crate) mv: M,
}

/// A mean and its standard error, built up one reward at a time.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct ValueSum {
    pub(crate) count: f64,
    pub(crate) sum: f64,
    pub(crate) squares: f64,
}

impl ValueSum {
    #[inline(always)]
    pub(crate) fn add(&mut self, reward: f32) {
        let reward = f64::from(reward);
        self.count += 1.0;
        self.sum += reward;
        self.squares += reward * reward;
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
    }

    pub(crate) fn mean(&self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }

    pub(crate) fn error(&self) -> Option<f64> {
        let spread = (self.squares - self.sum * self.mean()?).max(0.0);
        (self.count > 1.0).then(|| (spread / (self.count * (self.count - 1.0))).sqrt())
    }
}

pub(crate) trait Searchable: Game {
    const PACE: Pace;

    /// Replaces `list` with one move for each choice that makes a difference.
    fn candidates(view: View<'_, Self>, list: &mut Vec<Candidate<Self::Move>>);

    /// The move of the `candidates` list that stands for a legal move.
    fn representative(view: View<'_, Self>, mv: Self::Move) -> Option<Self::Move>;

    /// Whether further play can no longer change the rewards.
    #[inline(always)]
    fn is_settled(state: &Self::State, _goal: &Goal) -> bool {
        Self::to_move(state).is_none()
    }

    /// What the way that a settled hand ended is worth to each seat in later hands, in points.
    #[inline(always)]
    fn carry(_state: &Self::State) -> [f32; MAX_SEATS] {
        [0.0; MAX_SEATS]
    }

    /// Values each candidate by random play in the same `worlds` sampled worlds, if the game has a
    /// faster way to do so than move by move.
    fn random_rollouts(
        _view: View<'_, Self>,
        _candidates: &[Candidate<Self::Move>],
        _worlds: usize,
        _goal: &Goal,
        _rng: &mut Rng,
    ) -> Option<Vec<ValueSum>> {
        None
    }
}
