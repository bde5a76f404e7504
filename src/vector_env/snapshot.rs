//! An environment's games as text, from which a copy goes on.

use serde::{Deserialize, Serialize};

use super::slot::{NextGame, Slot};
use crate::{
    error::{Result, refuse},
    game::{Game, Points, Start},
    rng::Rng,
    text::parse_json,
};

const FORMAT: u32 = 1;
/// No game has so many hands, or points.
const MOST: u32 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Snapshot {
    format: u32,
    game: String,
    is_running: bool,
    slots: Vec<SavedSlot>,
}

#[derive(Serialize, Deserialize)]
struct SavedSlot {
    origin: (u64, u64),
    /// The hand in play: its number, how it began, and its moves.
    hand: u32,
    dealer: usize,
    carried: Vec<usize>,
    totals: Points,
    moves: Vec<String>,
    next: NextGame,
    seat: usize,
    rngs: Vec<[u64; 4]>,
    paid: Points,
    owes: bool,
    is_paused: bool,
}

pub(super) fn save<G: Game>(slots: &[Slot<G>], is_running: bool) -> String {
    let slots = slots.iter().map(SavedSlot::of).collect();
    let snapshot = Snapshot { format: FORMAT, game: G::NAME.into(), is_running, slots };
    serde_json::to_string(&snapshot).expect("it is plain data")
}

/// Says whether the games were running.
pub(super) fn restore<G: Game>(slots: &mut [Slot<G>], has_seats: bool, text: &str) -> Result<bool> {
    let Snapshot { format, game, is_running, slots: saved } = parse_json(text)?;
    if format != FORMAT {
        refuse!("this snapshot has format {format}, and this cardlab reads format {FORMAT}");
    }
    if game != G::NAME || saved.len() != slots.len() {
        refuse!("this snapshot is not of {} games of {}", slots.len(), G::NAME);
    }
    if is_running && has_seats && saved.iter().any(|slot| slot.rngs.len() != G::SEATS) {
        refuse!("this snapshot is of games without agents");
    }
    saved.into_iter().zip(slots).try_for_each(|(saved, slot)| saved.replay(slot))?;
    Ok(is_running)
}

impl SavedSlot {
    fn of<G: Game>(slot: &Slot<G>) -> Self {
        let world = slot.game.world();
        Self {
            origin: slot.game.origin(),
            hand: slot.game.hand_number() as u32,
            dealer: world.start.dealer,
            carried: world.start.carried().iter().map(|&number| number.into()).collect(),
            totals: world.stakes.totals::<G>(),
            moves: world.moves().iter().map(ToString::to_string).collect(),
            next: slot.next,
            seat: slot.seat,
            rngs: slot.rngs.iter().map(Rng::to_words).collect(),
            paid: slot.paid,
            owes: slot.owes,
            is_paused: slot.is_paused,
        }
    }

    fn replay<G: Game>(self, slot: &mut Slot<G>) -> Result<()> {
        let sizes = self.totals.iter().chain(&self.paid).map(|points| points.unsigned_abs());
        if self.dealer.max(self.seat) >= G::SEATS || sizes.fold(self.hand, u32::max) > MOST {
            refuse!("this snapshot is damaged");
        }
        let start = match self.carried[..] {
            [] => Start::new(self.dealer),
            _ => G::start_with(Some(self.dealer), &self.carried)?,
        };
        slot.game.resume(self.origin, self.hand as usize, start, self.totals);
        slot.recall = Default::default();
        for text in &self.moves {
            let Some(position) = slot.game.position() else { refuse!("this snapshot is damaged") };
            slot.play(position.parse_move(text)?);
        }
        slot.next = self.next;
        slot.seat = self.seat;
        slot.rngs = self.rngs.into_iter().map(Rng::from_words).collect();
        slot.paid = self.paid;
        slot.owes = self.owes;
        slot.is_new = false;
        slot.is_paused = self.is_paused;
        Ok(())
    }
}
