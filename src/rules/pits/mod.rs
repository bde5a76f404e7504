//! Pits: five players climb to be rid of their cards.

mod candidates;
mod exchange;
mod family;
mod legal;
mod measures;
mod meld;
mod notation;
mod observe;
mod presented;
mod sampling;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use exchange::Step;
pub(crate) use family::{Family, Wilds, run_families};
pub(crate) use legal::{WIDEST_RUN, random_move, random_over_single};
pub use meld::Meld;
pub(crate) use meld::{JOKERS, TWOS, WILD, readings};
pub(crate) use table::{State, Table};

use crate::{
    agent::Position,
    cards::{Card, CardSet},
    error::Result,
    rng::Rng,
    rules::{Engine, Game, Measure, Points, Start, Unit, View, target_option},
    settings::{Setting, Settings},
};

pub(crate) const SEATS: usize = 5;

/// The game of Pits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pits;

/// A move of Pits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// Play nothing.
    Pass,
    /// Lead a meld, or beat the last one.
    Play(Meld),
    /// Offer a card in the exchange.
    Give(Card),
    /// Take one of the two cards on offer.
    Take(Card),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rules {
    pub(crate) pass_locks: bool,
}

impl Game for Pits {}

impl Engine for Pits {
    const NAME: &'static str = "pits";
    const SEATS: usize = SEATS;
    const CARDS: usize = 54;
    const FIRST_DEALER: usize = 0;
    const USUAL_UNIT: Unit = Unit::Hand;

    type Rules = Rules;
    type Move = Move;
    type Table = Table;
    type State = State;
    type Sampler = sampling::Sampler;

    fn options() -> Vec<Setting> {
        vec![target_option(11), Setting::switch("pass_locks", false, "whether a pass bars later plays in the trick")]
    }

    fn rules(options: &Settings) -> Rules {
        Rules { pass_locks: options.switch("pass_locks") }
    }

    #[inline(always)]
    fn deal(rules: Rules, deck: &[Card], start: Start) -> State {
        State::deal(rules, deck, start)
    }

    #[inline(always)]
    fn to_move(state: &State) -> Option<usize> {
        (!state.table.is_over()).then(|| state.table.mover())
    }

    #[inline(always)]
    fn view(state: &State) -> View<'_, Self> {
        View { table: &state.table, hand: state.hands[state.table.mover()], peeked: CardSet::EMPTY }
    }

    fn legal_moves(view: View<'_, Self>, moves: &mut Vec<Move>) {
        legal::list(view, moves);
    }

    fn check(view: View<'_, Self>, mv: Move) -> Result<()> {
        legal::check(view, mv)
    }

    fn parse_move(table: &Table, text: &str) -> Result<Move> {
        notation::parse(table.beat, text)
    }

    #[inline(always)]
    fn play(state: &mut State, mv: Move) {
        state.play(mv);
    }

    #[inline(always)]
    fn points(state: &State) -> Points {
        let mut points = [0; SEATS];
        points[usize::from(state.table.places[0])] = 2;
        points[usize::from(state.table.places[1])] = 1;
        points
    }

    fn next_start(state: &State) -> Start {
        let places = state.table.places;
        Start { dealer: places[2].into(), places: Some(places) }
    }

    fn sampler(view: View<'_, Self>) -> Self::Sampler {
        sampling::Sampler::new(view)
    }

    #[inline(always)]
    fn sample(sampler: &mut Self::Sampler, rng: &mut Rng) -> State {
        sampler.sample(rng)
    }

    #[inline(always)]
    fn counters(unit: Unit) -> usize {
        measures::counters(unit)
    }

    #[inline(always)]
    fn count(state: &State, seat: usize, counters: &mut [u32]) {
        measures::count(&state.table, seat, counters);
    }

    fn measures(unit: Unit) -> Vec<Measure> {
        measures::list(unit)
    }
}

impl View<'_, Pits> {
    /// The cards in the other seats' hands.
    #[inline(always)]
    pub(crate) fn unseen(&self) -> CardSet {
        CardSet::deck(Pits::CARDS) - (self.table.played | self.hand | self.table.exchange.offered)
    }
}

impl Position<'_, Pits> {
    /// The meld to beat, or `None` on a lead and in the exchange.
    pub fn beat(&self) -> Option<Meld> {
        self.view.table.beat
    }

    /// How many cards each seat holds.
    pub fn counts(&self) -> Vec<usize> {
        self.view.table.counts.map(usize::from).to_vec()
    }

    /// The cards in the other seats' hands.
    pub fn unseen(&self) -> CardSet {
        self.view.unseen()
    }
}
