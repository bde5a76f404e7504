//! Pishti in partnerships: seats 0 and 2 against seats 1 and 3.

mod sampling;
mod state;

use serde::Serialize;
pub(crate) use state::{State, Table};

use super::pishti::{self, Facts, Fishing, Haul, Pishti, Rules, Sequence, TURNS};
use crate::{
    cards::{Card, CardSet},
    error::Result,
    rng::Rng,
    rules::{
        Candidate, Claim, Engine, Event, Measure, Observable, Observed, Pace, Paced, Points, Position, Searchable,
        Start, Unit, View,
    },
    settings::{Setting, Settings},
};

const SEATS: usize = 4;
/// The turns in a round.
pub(crate) const ROUND: u8 = 16;

/// The game of Pishti for four, in two partnerships. Its positions offer all that those of
/// [`Pishti`] do.
///
/// ```
/// use cardlab::{Match, PishtiTeams};
///
/// let mut game = Match::<PishtiTeams>::hand(1, 0);
/// while let Some(&card) = game.legal_moves().first() {
///     game.play(card)?;
/// }
/// let scores = game.scores();
/// assert_eq!(scores[..2], scores[2..]);
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PishtiTeams;

impl<'a> View<'a, PishtiTeams> {
    /// The pile and the seat's cards as a player of two sees them, for whatever does not count seats.
    #[inline(always)]
    pub(crate) fn for_two(self) -> View<'a, Pishti> {
        View { table: &self.table.sides, hand: self.hand, peeked: self.peeked }
    }
}

impl Engine for PishtiTeams {
    const NAME: &'static str = "pishti-teams";
    const ALIASES: &'static [&'static str] = &["pişti-teams", "pisti-teams", "pishti_teams"];
    const SEATS: usize = SEATS;
    const SIDES: usize = 2;
    const CARDS: usize = Pishti::CARDS;
    const FIRST_DEALER: usize = 3;
    const USUAL_UNIT: Unit = Unit::Game;

    type Rules = Rules;
    type Move = Card;
    type History = Sequence;
    const BLANK_HISTORY: Sequence = Pishti::BLANK_HISTORY;
    type Table = Table;
    type State = State;
    type Sampler = sampling::Sampler;

    fn options() -> Vec<Setting> {
        Rules::options(151)
    }

    fn rules(options: &Settings) -> Rules {
        Rules::new(options)
    }

    fn options_of(rules: Rules) -> Settings {
        rules.settings()
    }

    fn rules_at(table: &Table) -> Rules {
        table.sides.rules
    }

    #[inline(always)]
    fn check_deck(rules: Rules, deck: &[Card]) -> Result<()> {
        Pishti::check_deck(rules, deck)
    }

    #[inline(always)]
    fn deal(rules: Rules, deck: &[Card], start: Start) -> State {
        State::deal(rules, deck, start.dealer)
    }

    fn undeal(state: &State, start: Start, moves: &[Card]) -> Vec<Card> {
        pishti::undeal::<Self>(state, start.dealer, moves)
    }

    #[inline(always)]
    fn turn(table: &Table) -> Option<usize> {
        (table.sides.turn < TURNS).then(|| table.mover())
    }

    #[inline(always)]
    fn view(state: &State) -> View<'_, Self> {
        state.view_of(state.table.mover())
    }

    #[inline(always)]
    fn view_of(state: &State, seat: usize) -> View<'_, Self> {
        state.view_of(seat)
    }

    #[inline(always)]
    fn unseen(view: View<'_, Self>) -> CardSet {
        view.for_two().unseen()
    }

    fn counts(table: &Table) -> Vec<usize> {
        (0..SEATS).map(|seat| table.hand_size((seat + SEATS - table.mover()) % SEATS)).collect()
    }

    fn legal_moves(view: View<'_, Self>, moves: &mut Vec<Card>) {
        Pishti::legal_moves(view.for_two(), moves);
    }

    fn check(view: View<'_, Self>, card: Card) -> Result<()> {
        Pishti::check(view.for_two(), card)
    }

    fn parse_move(table: &Table, text: &str) -> Result<Card> {
        Pishti::parse_move(&table.sides, text)
    }

    #[inline(always)]
    fn play(state: &mut State, card: Card) {
        state.play(card);
    }

    fn events(table: &Table, card: Card) -> Vec<Event> {
        table.sides.events(table.mover(), card)
    }

    #[inline(always)]
    fn points(state: &State) -> Points {
        let [even, odd] = state.table.sides.final_hauls(state.face_down).map(Haul::score);
        [even, odd, even, odd, 0]
    }

    #[inline(always)]
    fn next_start(state: &State) -> Start {
        Start { dealer: usize::from(state.table.sides.dealer + 1) % SEATS, places: None }
    }

    fn sampler(view: View<'_, Self>, seat: usize) -> Self::Sampler {
        sampling::Sampler::new(view, seat)
    }

    #[inline(always)]
    fn sample(sampler: &mut Self::Sampler, rng: &mut Rng) -> State {
        sampler.sample(rng)
    }

    fn arrange(view: View<'_, Self>, hands: &[CardSet], undealt: &[Card]) -> Result<State> {
        let (face_down, deck) = pishti::lay_undealt(view.peeked, undealt);
        Ok(State { table: *view.table, hands: std::array::from_fn(|seat| hands[seat]), face_down, deck })
    }

    #[inline(always)]
    fn counters(unit: Unit) -> usize {
        Pishti::counters(unit)
    }

    #[inline(always)]
    fn count(state: &State, counters: &mut [u32]) {
        pishti::count(state.table.sides.final_hauls(state.face_down), counters);
    }

    fn measures(unit: Unit) -> Vec<Measure> {
        Pishti::measures(unit)
    }
}

impl Fishing for PishtiTeams {
    fn new_table(rules: Rules, dealer: usize, face_up: Card) -> Table {
        Table::new(rules, dealer, face_up)
    }

    fn play_at(table: &mut Table, card: Card) {
        table.play(card);
    }

    fn sees_face_down(table: &Table, seat: usize) -> bool {
        table.sees_face_down(seat)
    }

    #[inline(always)]
    fn pile_table(table: &Table) -> &pishti::Table {
        &table.sides
    }

    fn face_down(state: &State) -> CardSet {
        state.face_down
    }

    fn stock(state: &State) -> &[Card] {
        &state.deck[state.table.stock_start()..]
    }

    #[inline(always)]
    fn dealt(state: &State) -> &[Card] {
        &state.deck[4..]
    }

    #[inline(always)]
    fn play_out(state: &mut State, cards: &Sequence) {
        state.table.sides.play_out(cards, state.face_down);
        state.hands = [CardSet::EMPTY; SEATS];
    }
}

impl Paced for PishtiTeams {
    const PACE: Pace = Pace { gain: 11.0, spread: 8.0 };
    const FITTED_PACE: Pace = Pishti::FITTED_PACE;
    const REACH: u32 = Pishti::REACH;
}

impl Searchable for PishtiTeams {
    #[inline(always)]
    fn candidates(view: View<'_, Self>, list: &mut Vec<Candidate<Card>>) {
        Pishti::candidates(view.for_two(), list);
    }

    fn representative(view: View<'_, Self>, card: Card) -> Option<Card> {
        Pishti::representative(view.for_two(), card)
    }
}

impl Observable for PishtiTeams {
    const MOVES_ARE_CARDS: bool = true;

    fn facts(position: &Position<'_, Self>) -> impl Serialize {
        Facts::of(position)
    }

    fn observe(rules: Rules, claim: &Claim) -> Result<Observed<Self>> {
        pishti::observe(rules, claim)
    }

    fn sorted(cards: CardSet) -> Vec<Card> {
        Pishti::sorted(cards)
    }
}
