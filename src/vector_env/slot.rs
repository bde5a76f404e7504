//! One of an environment's games, and those that follow it.

use serde::{Deserialize, Serialize};

use super::step::StepBuffers;
use crate::{
    game::{Encoder, Encoding, Game, Match, Points, Recall, write_state},
    rng::{Key, Rng},
};

/// The deals from this one on are for training, and no tournament is long enough to reach them.
/// Deal `d` of a [`VectorEnv`](crate::VectorEnv) is the deal `TRAINING_DEALS + d` of a [`Match`].
pub const TRAINING_DEALS: u64 = 1 << 52;

/// What a side is paid by a [`VectorEnv`](crate::VectorEnv).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reward {
    /// For each hand, its points less the mean of the other sides'.
    #[default]
    Margin,
    /// For each hand, its points.
    Points,
    /// At the end, 1 if it won, and −1 shared among the others.
    Win,
}

/// What one row of a [`VectorEnv`](crate::VectorEnv) plays once its game ends, or is reset.
/// [`next_games`](crate::VectorEnv::next_games) has an example.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NextGame {
    /// The seed of its decks, and of its agents' streams.
    pub seed: u64,
    /// Its deal, counted from [`TRAINING_DEALS`].
    pub deal: u64,
    /// What each game adds to the deal.
    pub stride: u64,
    /// The caller's seat, counted round the table, or `None` to draw one for each game.
    pub seat: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Slot<G: Game> {
    pub(super) game: Match<G>,
    pub(super) recall: Recall,
    pub(super) next: NextGame,
    /// The caller's seat, where others play too.
    pub(super) seat: usize,
    /// By seat, and empty in self-play.
    pub(super) rngs: Vec<Rng>,
    /// The points that have been paid for.
    pub(super) paid: Points,
    /// Whether a hand has ended since then.
    pub(super) owes: bool,
    /// Whether the caller has yet to be shown this game.
    pub(super) is_new: bool,
    /// Whether the caller was shown its end, so that the next step starts another.
    pub(super) is_paused: bool,
}

impl<G: Game> Slot<G> {
    pub(super) fn new(game: Match<G>, next: NextGame) -> Self {
        Self {
            game,
            recall: Recall::default(),
            next,
            seat: 0,
            rngs: Vec::new(),
            paid: Points::default(),
            owes: false,
            is_new: true,
            is_paused: false,
        }
    }

    #[inline(always)]
    pub(super) fn restart(&mut self, has_agents: bool) {
        let NextGame { seed, deal, stride, seat } = self.next;
        self.game.reseed(seed);
        self.game.restart(deal | TRAINING_DEALS);
        self.next.deal = deal.wrapping_add(stride);
        self.seat = seat.unwrap_or_else(|| self.stream("seat", 0).below(G::SEATS)) % G::SEATS;
        self.recall = Recall::default();
        self.paid = Points::default();
        self.owes = false;
        self.is_new = true;
        self.is_paused = false;
        if has_agents {
            self.rngs.clear();
            self.rngs.extend((0..G::SEATS).map(|seat| self.game.stream(seat, 0)));
        }
    }

    /// A stream for this hand that nothing else draws from.
    #[inline(always)]
    pub(super) fn stream(&self, purpose: &str, number: usize) -> Rng {
        let (seed, deal) = self.game.origin();
        let hand = self.game.hand_number() as u64;
        Key::new(purpose, seed).with(deal).with(hand).with(number as u64).stream()
    }

    #[inline(always)]
    pub(super) fn is_own_side(&self, seat: usize) -> bool {
        seat % G::SIDES == self.seat % G::SIDES
    }

    /// Which of a pool plays another side's seat in this hand.
    #[inline(always)]
    pub(super) fn opponent(&self, seat: usize, pool: usize) -> Option<usize> {
        match pool {
            _ if self.is_own_side(seat) => None,
            0 => None,
            1 => Some(0),
            _ => Some(self.stream("pool", seat).below(pool)),
        }
    }

    #[inline(always)]
    pub(super) fn play(&mut self, mv: G::Move) {
        let table = G::mover_view(&self.game.world().state).table;
        (Encoder::<G>::OF_GAME.remember)(&mut self.recall, table, mv);
        self.game.world_mut().step(mv);
        if self.game.is_over() {
            self.owes = true;
            if self.game.next_hand() {
                self.recall = Recall::default();
            }
        }
    }

    /// Writes what has been gained since the last time and, if the game has ended, who won.
    #[inline(always)]
    pub(super) fn pay(
        &mut self,
        reward: Reward,
        has_ended: bool,
        out: &mut StepBuffers<'_>,
        row: usize,
    ) {
        let world = self.game.world();
        let stakes = if has_ended { world.stakes_after() } else { world.stakes };
        let winner = stakes.leader::<G>().filter(|_| has_ended);
        let totals = stakes.totals::<G>();
        let paid = std::mem::replace(&mut self.paid, totals);
        let gain = |seat: usize| f64::from(totals[seat] - paid[seat]);
        let all: f64 = (0..G::SIDES).map(gain).sum();
        let others = (G::SIDES - 1) as f64;
        for (seat, entry) in out.rewards[row * G::SEATS..][..G::SEATS].iter_mut().enumerate() {
            *entry = match (reward, winner) {
                (Reward::Margin, _) => gain(seat) - (all - gain(seat)) / others,
                (Reward::Points, _) => gain(seat),
                (Reward::Win, None) => 0.0,
                (Reward::Win, Some(side)) if side == seat % G::SIDES => 1.0,
                (Reward::Win, Some(_)) => -1.0 / others,
            } as f32;
        }
        out.done[row] = has_ended;
        out.winners[row] = winner.map_or(-1, |side| side as i64);
        self.owes = false;
    }

    /// Writes the position of the seat to move or, at the end of a game, of the caller's.
    #[inline(always)]
    pub(super) fn show(&mut self, out: &mut StepBuffers<'_>, row: usize) {
        let world = self.game.world();
        let position = world.position_of(world.to_move().unwrap_or(self.seat));
        let [size, actions] = Encoding::sizes::<G>();
        let state_size = out.state_size::<G>();
        let observation = &mut out.observations[row * size..][..size];
        let mask = &mut out.masks[row * actions..][..actions];
        observation.fill(0);
        mask.fill(false);
        (Encoder::<G>::OF_GAME.encode)(&position, &self.recall, observation, mask);
        if self.is_paused && world.is_over() {
            // A softmax over no action would fail.
            mask[0] = true;
        }
        if state_size > 0 {
            let state = &mut out.states[row * state_size..][..state_size];
            write_state(world, position.seat, observation, state);
        }
        out.seats[row] = position.seat as i64;
        out.deals[row] = self.game.origin().1 & !TRAINING_DEALS;
        self.is_new = false;
    }
}
