//! Pishti: two players fish for the pile. A move is a [`Card`].

mod encoding;
mod fishing;
mod kernel;
mod kinds;
pub(crate) mod lanes;
mod observe;
mod options;
mod sampling;
mod scoring;
mod search;
mod sequence;
mod state;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use fishing::{Fishing, undeal};
pub(crate) use kinds::{KINDS, SPECIAL, kind, kind_of, one_of_each_kind};
pub(crate) use observe::{Facts, observe};
pub use options::{FaceDown, Rules};
pub(crate) use sampling::lay_undealt;
pub use scoring::Taken;
pub(crate) use scoring::{Captures, JACKS, TURNS, card_points};
pub(crate) use sequence::Sequence;
pub(crate) use state::State;
pub(crate) use table::{Haul, ROUND, Table};

use crate::{
    cards::{Card, CardSet},
    error::{Result, refuse},
    rng::Rng,
    rules::{Engine, Event, Measure, Points, Start, Unit, View},
    settings::{Setting, Settings},
};

/// The game of Pishti.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pishti;

/// The counters of a side, in order, which are also the columns that Pishti adds.
const COUNTERS: [&str; 4] = ["pishtis", "pishtis_given", "cards", "hands"];

impl Fishing for Pishti {
    fn new_table(rules: Rules, dealer: usize, face_up: Card) -> Table {
        Table::new(rules, dealer, face_up)
    }

    fn play_at(table: &mut Table, card: Card) {
        table.play(card);
    }

    fn sees_face_down(table: &Table, seat: usize) -> bool {
        table.side_sees_face_down(seat ^ table.mover())
    }

    #[inline(always)]
    fn pile_table(table: &Table) -> &Table {
        table
    }

    fn face_down(state: &State) -> CardSet {
        state.face_down
    }

    fn stock(state: &State) -> &[Card] {
        state.stock()
    }

    #[inline(always)]
    fn dealt(state: &State) -> &[Card] {
        state.rounds().as_flattened()
    }

    #[inline(always)]
    fn play_out(state: &mut State, cards: &Sequence) {
        state.table.play_out(cards, state.face_down);
        state.hands = [CardSet::EMPTY; 2];
    }
}

impl Engine for Pishti {
    const NAME: &'static str = "pishti";
    const ALIASES: &'static [&'static str] = &["pişti", "pisti"];
    const SEATS: usize = 2;
    const CARDS: usize = 52;
    const FIRST_DEALER: usize = 1;
    const USUAL_UNIT: Unit = Unit::Game;

    type Rules = Rules;
    type Move = Card;
    type History = [Card; TURNS as usize];
    const BLANK_HISTORY: Self::History = [Card::from_index(0); _];
    type Table = Table;
    type State = State;
    type Sampler = sampling::Sampler;

    fn options() -> Vec<Setting> {
        Rules::options(101)
    }

    fn rules(options: &Settings) -> Rules {
        Rules::new(options)
    }

    fn options_of(rules: Rules) -> Settings {
        rules.settings()
    }

    fn rules_at(table: &Table) -> Rules {
        table.rules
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

    fn undeal(state: &State, start: Start, moves: &[Card]) -> Vec<Card> {
        undeal::<Self>(state, start.dealer, moves)
    }

    #[inline(always)]
    fn turn(table: &Table) -> Option<usize> {
        (table.turn < TURNS).then(|| table.mover())
    }

    #[inline(always)]
    fn view(state: &State) -> View<'_, Self> {
        state.view()
    }

    #[inline(always)]
    fn view_of(state: &State, seat: usize) -> View<'_, Self> {
        state.view_of(seat)
    }

    #[inline(always)]
    fn unseen(view: View<'_, Self>) -> CardSet {
        view.unseen()
    }

    fn counts(table: &Table) -> Vec<usize> {
        let sizes = if table.turn < TURNS { table.hand_sizes() } else { [0; 2] };
        (0..2).map(|seat| sizes[seat ^ table.mover()]).collect()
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

    fn events(table: &Table, card: Card) -> Vec<Event> {
        table.events(table.mover(), card)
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

    fn sampler(view: View<'_, Self>, seat: usize) -> Self::Sampler {
        sampling::Sampler::new(view, seat)
    }

    #[inline(always)]
    fn sample(sampler: &mut Self::Sampler, rng: &mut Rng) -> State {
        sampler.sample(rng)
    }

    fn arrange(view: View<'_, Self>, hands: &[CardSet], undealt: &[Card]) -> Result<State> {
        Ok(sampling::arrange(view, hands, undealt))
    }

    #[inline(always)]
    fn counters(_unit: Unit) -> usize {
        COUNTERS.len()
    }

    #[inline(always)]
    fn count(state: &State, counters: &mut [u32]) {
        count(state.final_hauls(), counters);
    }

    fn measures(_unit: Unit) -> Vec<Measure> {
        COUNTERS.into_iter().enumerate().map(|(counter, name)| Measure::column(name, counter, None)).collect()
    }
}

/// Adds a finished hand to the counters of both sides.
#[inline(always)]
pub(crate) fn count([first, second]: [Haul; 2], counters: &mut [u32]) {
    let gains = |own: Haul, other: Haul| [own.pishtis(), other.pishtis(), own.cards(), 1];
    for (counter, gained) in counters.iter_mut().zip([gains(first, second), gains(second, first)].as_flattened()) {
        *counter += gained;
    }
}

impl View<'_, Pishti> {
    /// The cards that this seat has neither seen nor holds.
    #[inline(always)]
    pub(crate) fn unseen(&self) -> CardSet {
        CardSet::deck(Pishti::CARDS) - (self.table.shown | self.hand | self.peeked)
    }
}
