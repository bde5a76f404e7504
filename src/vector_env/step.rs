//! What a step gives: in new lists, or in the caller's own.

use crate::{
    error::{Result, refuse},
    game::{Encoding, Game},
};

/// What a [`VectorEnv`](crate::VectorEnv) gives back. Each list has a row for each game, one after
/// the other.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// What the seat to move knows. After the end of a game, that is in the next one.
    pub observations: Vec<i8>,
    /// Whether each action is legal.
    pub masks: Vec<bool>,
    /// The seat to move.
    pub seats: Vec<usize>,
    /// For each seat, its side's [`Reward`](crate::Reward) for the hands that this step finished.
    pub rewards: Vec<f32>,
    /// Whether the game ended, and another began.
    pub done: Vec<bool>,
    /// The side that won, if the game ended and was not drawn.
    pub winners: Vec<Option<u8>>,
    /// The deal that is now in play, counted from [`TRAINING_DEALS`](crate::TRAINING_DEALS).
    pub deals: Vec<u64>,
    /// The [state](crate::World::encode) for the seat to move, with every hand. It is empty without
    /// [`states`](crate::VectorEnv::states).
    pub states: Vec<i8>,
}

/// The caller's own room for a [`Step`], in the types that array libraries have.
/// [`step_into`](crate::VectorEnv::step_into) has an example.
#[derive(Debug)]
pub struct StepBuffers<'a> {
    /// As [`Step::observations`].
    pub observations: &'a mut [i8],
    /// As [`Step::masks`].
    pub masks: &'a mut [bool],
    /// As [`Step::seats`].
    pub seats: &'a mut [i64],
    /// As [`Step::rewards`].
    pub rewards: &'a mut [f32],
    /// As [`Step::done`].
    pub done: &'a mut [bool],
    /// As [`Step::winners`], with −1 for none.
    pub winners: &'a mut [i64],
    /// As [`Step::deals`].
    pub deals: &'a mut [u64],
    /// As [`Step::states`]. They are written unless this is empty.
    pub states: &'a mut [i8],
}

impl Step {
    pub(super) fn filled_by<G: Game>(
        games: usize,
        has_states: bool,
        fill: impl FnOnce(StepBuffers<'_>) -> Result<()>,
    ) -> Result<Self> {
        let [size, actions] = Encoding::sizes::<G>();
        let mut step = Self {
            observations: vec![0; games * size],
            masks: vec![false; games * actions],
            seats: Vec::with_capacity(games),
            rewards: vec![0.0; games * G::SEATS],
            done: vec![false; games],
            winners: Vec::with_capacity(games),
            deals: vec![0; games],
            states: vec![0; usize::from(has_states) * games * Encoding::state_size::<G>()],
        };
        let seats = &mut vec![0; games];
        let winners = &mut vec![0; games];
        let Self { observations, masks, rewards, done, deals, states, .. } = &mut step;
        fill(StepBuffers { observations, masks, seats, rewards, done, winners, deals, states })?;
        step.seats.extend(seats.iter().map(|&seat| seat as usize));
        step.winners.extend(winners.iter().map(|&side| u8::try_from(side).ok()));
        Ok(step)
    }
}

impl StepBuffers<'_> {
    pub(super) fn check<G: Game>(&self, games: usize) -> Result<()> {
        let [size, actions] = Encoding::sizes::<G>();
        let lengths = [
            ("observations", self.observations.len(), size),
            ("masks", self.masks.len(), actions),
            ("seats", self.seats.len(), 1),
            ("rewards", self.rewards.len(), G::SEATS),
            ("done", self.done.len(), 1),
            ("winners", self.winners.len(), 1),
            ("deals", self.deals.len(), 1),
            ("states", self.states.len(), self.state_size::<G>()),
        ];
        match lengths.into_iter().find(|&(_, length, each)| length != games * each) {
            Some((name, length, each)) => {
                refuse!("`{name}` must have {games} × {each} entries, not {length}")
            }
            None => Ok(()),
        }
    }

    #[inline(always)]
    pub(super) fn state_size<G: Game>(&self) -> usize {
        if self.states.is_empty() { 0 } else { Encoding::state_size::<G>() }
    }

    /// Splits off the first rows.
    pub(super) fn take<G: Game>(&mut self, rows: usize) -> Self {
        fn front<'a, T>(all: &mut &'a mut [T], length: usize) -> &'a mut [T] {
            all.split_off_mut(..length).expect("there is a row for each game")
        }
        let [size, actions] = Encoding::sizes::<G>();
        let state_size = self.state_size::<G>();
        Self {
            observations: front(&mut self.observations, rows * size),
            masks: front(&mut self.masks, rows * actions),
            seats: front(&mut self.seats, rows),
            rewards: front(&mut self.rewards, rows * G::SEATS),
            done: front(&mut self.done, rows),
            winners: front(&mut self.winners, rows),
            deals: front(&mut self.deals, rows),
            states: front(&mut self.states, rows * state_size),
        }
    }
}
