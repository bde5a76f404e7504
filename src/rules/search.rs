//! What generic search needs from a game, beyond its rules.

use super::{Goal, Paced, View};
use crate::rng::Rng;

/// A move worth searching.
#[derive(Debug, Clone, Copy)]
pub struct Candidate<M> {
    /// Shared by the moves that a tree treats as one from world to world; distinct within one list.
    pub(crate) key: u32,
    pub(crate) mv: M,
}

/// A mean and its standard error, built up one reward at a time.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ValueSum {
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

pub trait Searchable: Paced {
    /// Replaces `list` with one move for each choice that makes a difference.
    fn candidates(view: View<'_, Self>, list: &mut Vec<Candidate<Self::Move>>);

    /// The move of the `candidates` list that stands for a legal move.
    fn representative(view: View<'_, Self>, mv: Self::Move) -> Option<Self::Move>;

    /// Whether further play can no longer change the rewards.
    #[inline(always)]
    fn is_settled(state: &Self::State, _goal: &Goal) -> bool {
        Self::to_move(state).is_none()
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
