//! The players of agents that remember, such as bots, which are too slow to start for each game.
//!
//! A player stays in one seat at one table, plays one game at a time, and meets each deal at most
//! once. Whatever it remembers, it has never seen a card that is hidden from it now.

use std::time::{Duration, Instant};

use crate::{
    agent::{Factory, Player},
    error::Result,
    game::{Game, World},
    rng::Rng,
};

/// The most that one thread keeps at once.
pub(super) const MOST_KEPT: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) agent: usize,
    pub(super) table: usize,
    pub(super) seat: usize,
}

/// The player of one seat of one game.
pub(super) struct Seated<G: Game> {
    pub(super) player: Player<G>,
    is_new: bool,
    place: Place,
    /// The last deal that it met. It meets deals in rising order.
    deal: u64,
}

pub(super) struct Seats<G: Game> {
    /// Those between games, the last to have played last.
    idle: Vec<Seated<G>>,
    playing: usize,
    /// Whether a deal needs more players than are kept, so that some are made again and again.
    is_crowded: bool,
    /// How many were made, and how long their first moves took.
    starts: u32,
    starting: Duration,
}

impl<G: Game> Seats<G> {
    pub(super) fn new() -> Self {
        Self {
            idle: Vec::new(),
            playing: 0,
            is_crowded: false,
            starts: 0,
            starting: Duration::ZERO,
        }
    }

    /// The mean time that a start takes, if players have to be started again and again.
    pub(super) fn restart_time(&self) -> Option<Duration> {
        self.starting.checked_div(self.starts).filter(|_| self.is_crowded)
    }

    pub(super) fn ask(
        &mut self,
        seated: &mut Seated<G>,
        world: &World<G>,
        rng: &mut Rng,
    ) -> Result<G::Move> {
        let began = std::mem::take(&mut seated.is_new).then(Instant::now);
        let chosen = seated.player.choose_in(world, rng);
        if let Some(began) = began {
            self.starts += 1;
            self.starting += began.elapsed();
        }
        chosen
    }

    /// The player for a seat of a new game, unless the agent's one instance serves it.
    pub(super) fn fill(
        &mut self,
        place: Place,
        deal: u64,
        factory: &Factory<G>,
    ) -> Option<Box<Seated<G>>> {
        if factory.is_memoryless() {
            return None;
        }
        let kept = if factory.is_per_seat { self.take(place, deal) } else { None };
        let is_new = factory.is_per_seat && kept.is_none();
        let player = kept.unwrap_or_else(|| factory.lazy_player());
        Some(Box::new(Seated { player, is_new, place, deal }))
    }

    /// A player that has yet to meet `deal`. If there is none, it makes room for a new one.
    fn take(&mut self, place: Place, deal: u64) -> Option<Player<G>> {
        self.playing += 1;
        let idle = self.idle.iter().enumerate();
        let fitting = idle.filter(|(_, seated)| seated.place == place && seated.deal < deal);
        if let Some((at, _)) = fitting.max_by_key(|(_, seated)| seated.deal) {
            return Some(self.idle.remove(at).player);
        }
        if self.idle.len() + self.playing > MOST_KEPT {
            // Tables take turns, so the last to have played would be the last to be needed again.
            self.idle.pop();
            self.is_crowded = true;
        }
        None
    }

    /// Takes a player back after its game.
    pub(super) fn vacate(&mut self, seated: Seated<G>) {
        if seated.player.factory().is_per_seat {
            self.playing -= 1;
            self.idle.push(seated);
        }
    }
}
