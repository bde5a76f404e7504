//! Worlds drawn in proportion to how well they explain the others' play, by a Metropolis chain that
//! swaps cards between two hands.

use super::styles::{Fit, SeenMoves, Style, draw_styles, fit, likelihood};
use crate::{
    cards::CardSet,
    game::Position,
    games::pits::rules::{Dealer, Pits, SEATS, State},
    rng::Rng,
};

/// The steps before the first world, and between two.
const FIRST_STEPS: usize = 120;
const STEPS: usize = 10;
const MOST_SWAPS: usize = 3;

/// What is read from the others' play.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reading {
    pub(super) cards: bool,
    pub(super) styles: bool,
}

/// A guess at the hidden cards and at how each seat plays.
#[derive(Debug, Clone, Copy)]
pub(super) struct Guess {
    pub(super) state: State,
    pub(super) styles: [Style; SEATS],
    /// Seeds the rollouts, so that every move meets common random numbers.
    pub(super) common_seed: u64,
}

pub(super) struct Beliefs {
    seat: usize,
    reading: Reading,
    sampler: Dealer,
    evidence: SeenMoves,
    state: State,
    fits: [Fit; SEATS],
    /// The seats that hold cards not known to be theirs.
    unsure: Vec<usize>,
}

impl Beliefs {
    pub(super) fn new(position: &Position<'_, Pits>, reading: Reading, rng: &mut Rng) -> Self {
        let sampler = Dealer::new(position.view, position.seat);
        let state = sampler.sample(rng);
        let mut evidence = SeenMoves::new(position);
        let fits = std::array::from_fn(|seat| fit(&mut evidence, seat, state.hands[seat]));
        let unsure = (0..SEATS)
            .filter(|&seat| seat != position.seat && !guessed(&state, seat).is_empty())
            .collect();
        let mut beliefs =
            Self { seat: position.seat, reading, sampler, evidence, state, fits, unsure };
        metropolis(&mut beliefs, FIRST_STEPS, rng);
        beliefs
    }

    pub(super) fn draw(&mut self, rng: &mut Rng) -> Guess {
        metropolis(self, STEPS, rng);
        let state = if self.reading.cards { self.state } else { self.sampler.sample(rng) };
        let mut styles =
            if self.reading.styles { draw_styles(&self.fits, rng) } else { [Style::Sound; SEATS] };
        styles[self.seat] = Style::Sound;
        Guess { state, styles, common_seed: rng.word() }
    }
}

/// The cards of a seat that it was not seen to receive.
#[inline(always)]
fn guessed(state: &State, seat: usize) -> CardSet {
    state.hands[seat] - state.table.exchange.received[seat]
}

fn metropolis(beliefs: &mut Beliefs, steps: usize, rng: &mut Rng) {
    let Beliefs { evidence, state, fits, unsure, .. } = beliefs;
    if unsure.len() < 2 {
        return;
    }
    for _ in 0..steps {
        let [first, gap, swaps] = rng.dice([unsure.len(), unsure.len() - 1, MOST_SWAPS]);
        let seats = [unsure[first], unsure[(first + 1 + gap) % unsure.len()]];
        // A swap within the lower of the two ceilings can be undone as easily as it is made.
        let ceilings = state.table.exchange.ceilings;
        let allowed = CardSet::below_rank(ceilings[seats[0]].min(ceilings[seats[1]]) + 1);
        let mut free = seats.map(|seat| guessed(state, seat) & allowed);
        if free.iter().any(|cards| cards.is_empty()) {
            continue;
        }
        let mut moved = 0;
        for _ in 0..=swaps {
            let [one, other] = free.map(|cards| CardSet::of(cards.nth(rng.below(cards.len()))));
            free = [(free[0] - one) | other, (free[1] - other) | one];
            moved ^= (one | other).0;
        }
        let mut hands = state.hands;
        let mut proposed = *fits;
        for seat in seats {
            hands[seat].0 ^= moved;
            proposed[seat] = fit(evidence, seat, hands[seat]);
        }
        if likelihood(&proposed) >= likelihood(fits) * rng.fraction() {
            state.hands = hands;
            *fits = proposed;
        }
    }
}
