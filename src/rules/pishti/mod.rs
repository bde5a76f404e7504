//! Pishti: two players fish for the pile. A move is a [`Card`].

mod kernel;
mod presented;
mod rules;
mod sampling;
mod search;
mod sequence;
mod state;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use rules::Rules;
pub(crate) use search::{SPECIAL, one_of_each_kind};
pub(crate) use sequence::Sequence;
pub(crate) use state::State;
pub(crate) use table::{Haul, JACKS, ROUND, TURNS, Table};

use crate::{
    agent::Position,
    cards::{Card, CardSet},
    error::{Result, refuse},
    rng::Rng,
    rules::{Engine, Game, Measure, Points, Start, Unit, View},
    settings::{Setting, Settings},
};

/// The game of Pishti.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pishti;

/// The counters of a seat, in order, which are also the columns that Pishti adds.
const COUNTERS: [&str; 4] = ["pishtis", "pishtis_given", "cards", "hands"];

impl Game for Pishti {}

impl Engine for Pishti {
    const NAME: &'static str = "pishti";
    const ALIASES: &'static [&'static str] = &["pişti", "pisti"];
    const SEATS: usize = 2;
    const CARDS: usize = 52;
    const FIRST_DEALER: usize = 1;
    const USUAL_UNIT: Unit = Unit::Game;

    type Rules = Rules;
    type Move = Card;
    type Table = Table;
    type State = State;
    type Sampler = sampling::Sampler;

    fn options() -> Vec<Setting> {
        Rules::options()
    }

    fn rules(options: &Settings) -> Rules {
        Rules::new(options)
    }

    #[inline(always)]
    fn check_deck(rules: Rules, deck: &[Card]) -> Result<()> {
        if rules.redeal_opening_jack && JACKS.contains(deck[3]) {
            refuse!("the face-up card is {}, which opening_jack=redeal never deals", deck[3]);
        }
        Ok(())
    }

    #[inline(always)]
    fn deal(rules: Rules, deck: &[Card], start: Start) -> State {
        State::deal(rules, deck, start.dealer)
    }

    #[inline(always)]
    fn to_move(state: &State) -> Option<usize> {
        (state.table.turn < TURNS).then(|| state.table.mover())
    }

    #[inline(always)]
    fn view(state: &State) -> View<'_, Self> {
        state.view()
    }

    fn legal_moves(view: View<'_, Self>, moves: &mut Vec<Card>) {
        moves.clear();
        moves.extend(view.hand);
    }

    fn check(view: View<'_, Self>, card: Card) -> Result<()> {
        if !view.hand.contains(card) {
            refuse!("not held: {card} is not in the hand {}", view.hand);
        }
        Ok(())
    }

    fn parse_move(_table: &Table, text: &str) -> Result<Card> {
        text.parse()
    }

    #[inline(always)]
    fn play(state: &mut State, card: Card) {
        state.play(card);
    }

    #[inline(always)]
    fn points(state: &State) -> Points {
        let [first, second] = state.final_hauls().map(Haul::score);
        [first, second, 0, 0, 0]
    }

    #[inline(always)]
    fn next_start(state: &State) -> Start {
        Start { dealer: 1 - usize::from(state.table.dealer), places: None }
    }

    fn sampler(view: View<'_, Self>) -> Self::Sampler {
        sampling::Sampler::new(view)
    }

    #[inline(always)]
    fn sample(sampler: &mut Self::Sampler, rng: &mut Rng) -> State {
        sampler.sample(rng)
    }

    #[inline(always)]
    fn counters(_unit: Unit) -> usize {
        COUNTERS.len()
    }

    #[inline(always)]
    fn count(state: &State, seat: usize, counters: &mut [u32]) {
        let hauls = state.final_hauls();
        let (own, other) = (hauls[seat], hauls[1 - seat]);
        for (counter, gained) in counters.iter_mut().zip([own.pishtis(), other.pishtis(), own.cards(), 1]) {
            *counter += gained;
        }
    }

    fn measures(_unit: Unit) -> Vec<Measure> {
        COUNTERS.into_iter().enumerate().map(|(counter, name)| Measure::column(name, counter, None)).collect()
    }
}

impl View<'_, Pishti> {
    /// The cards that this seat has neither seen nor holds.
    #[inline(always)]
    pub(crate) fn unseen(&self) -> CardSet {
        CardSet::deck(Pishti::CARDS) - (self.table.shown | self.hand | self.peeked)
    }
}

impl Position<'_, Pishti> {
    /// The cards of the pile that this seat can see, the top one last.
    pub fn pile(&self) -> Vec<Card> {
        let table = self.view.table;
        let mut pile = Vec::new();
        let mut played = table.pile.cards() as usize;
        if table.pile.has_opening() {
            pile.extend(self.view.peeked);
            pile.push(table.face_up);
            played -= 4;
        }
        pile.extend(&self.moves[self.moves.len() - played..]);
        pile
    }

    /// The cards that this seat has neither seen nor holds.
    pub fn unseen(&self) -> CardSet {
        self.view.unseen()
    }
}
