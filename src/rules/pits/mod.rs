//! Pits: five players climb to be rid of their cards.

mod actions;
mod candidates;
mod encoding;
mod exchange;
mod family;
mod legal;
mod measures;
mod meld;
mod notation;
mod observe;
mod sampling;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use exchange::Step;
pub(crate) use family::{Family, run_families};
pub(crate) use legal::{WIDEST_RUN, random_answer, random_lead, random_move, random_over_single};
pub(crate) use measures::PLACE_NAMES;
pub use meld::Meld;
pub(crate) use meld::{JOKERS, TWOS, WILD, Wilds, readings};
pub(crate) use table::{Shortcuts, State, Table};

use crate::{
    cards::{Card, CardSet},
    error::Result,
    rng::Rng,
    rules::{Engine, Event, Measure, Points, Position, Start, Unit, View, target_option},
    settings::{Setting, Settings, Value},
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

impl Move {
    #[inline(always)]
    pub(crate) fn meld(self) -> Option<Meld> {
        if let Self::Play(meld) = self { Some(meld) } else { None }
    }

    /// The cards that leave the mover's hand.
    pub(crate) fn cards_spent(self) -> CardSet {
        match self {
            Self::Play(meld) => meld.cards,
            Self::Give(card) => CardSet::of(card),
            Self::Pass | Self::Take(_) => CardSet::EMPTY,
        }
    }
}

/// The rule options of Pits, but for the target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// Whether a pass bars later plays in the trick.
    pub pass_locks: bool,
    /// Whether `wilds` is `any`: a two or joker may stand for any rank, and no card need stand for itself.
    pub any_wilds: bool,
}

impl Rules {
    #[inline(always)]
    pub(crate) fn wilds(self) -> Wilds {
        if self.any_wilds { Wilds::Any } else { Wilds::Lower }
    }

    /// Whether just the cards of a higher rank beat `meld`, each in one way. Most turns have such a meld
    /// to beat, and take a shortcut.
    #[inline(always)]
    pub(crate) fn is_plain_single(self, meld: Meld) -> bool {
        meld.is_single() && !self.any_wilds
    }
}

impl Engine for Pits {
    const NAME: &'static str = "pits";
    const SEATS: usize = SEATS;
    const CARDS: usize = 54;
    const FIRST_DEALER: usize = 0;
    const USUAL_UNIT: Unit = Unit::Hand;

    type Rules = Rules;
    type Move = Move;
    /// The exchange, and 53 melds that each meet four passes.
    type History = [Move; 6 + 53 * SEATS];
    const BLANK_HISTORY: Self::History = [Move::Pass; _];
    type Table = Table;
    type State = State;
    type Sampler = sampling::Sampler;

    fn options() -> Vec<Setting> {
        vec![
            target_option(11),
            Setting::switch("pass_locks", false, "whether a pass bars later plays in the trick"),
            Setting::choice("wilds", &["lower", "any"], "which ranks a two or joker may stand for"),
        ]
    }

    fn rules(options: &Settings) -> Rules {
        Rules { pass_locks: options.switch("pass_locks"), any_wilds: options.choice("wilds") == "any" }
    }

    fn options_of(rules: Rules) -> Settings {
        Settings::default()
            .with("pass_locks", Value::Switch(rules.pass_locks))
            .with("wilds", Value::Text(if rules.any_wilds { "any" } else { "lower" }.into()))
    }

    fn rules_at(table: &Table) -> Rules {
        table.rules
    }

    #[inline(always)]
    fn deal(rules: Rules, deck: &[Card], start: Start) -> State {
        State::deal(rules, deck, start)
    }

    fn undeal(state: &State, start: Start, moves: &[Move]) -> Vec<Card> {
        state.undeal(start, moves)
    }

    #[inline(always)]
    fn turn(table: &Table) -> Option<usize> {
        (!table.is_over()).then(|| table.mover())
    }

    #[inline(always)]
    fn to_move(state: &State) -> Option<usize> {
        Self::turn(&state.table)
    }

    #[inline(always)]
    fn view(state: &State) -> View<'_, Self> {
        Self::view_of(state, state.table.mover())
    }

    #[inline(always)]
    fn view_of(state: &State, seat: usize) -> View<'_, Self> {
        View { table: &state.table, hand: state.hands[seat], peeked: CardSet::EMPTY }
    }

    #[inline(always)]
    fn unseen(view: View<'_, Self>) -> CardSet {
        view.unseen()
    }

    fn counts(table: &Table) -> Vec<usize> {
        table.counts.map(usize::from).to_vec()
    }

    fn legal_moves(view: View<'_, Self>, moves: &mut Vec<Move>) {
        legal::list(view, moves);
    }

    fn check(view: View<'_, Self>, mv: Move) -> Result<()> {
        legal::check(view, mv)
    }

    fn parse_move(table: &Table, text: &str) -> Result<Move> {
        notation::parse(table.beat, table.rules.wilds(), text)
    }

    #[inline(always)]
    fn play(state: &mut State, mv: Move) {
        state.play(mv);
    }

    fn events(table: &Table, mv: Move) -> Vec<Event> {
        table.events(mv)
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

    fn sampler(view: View<'_, Self>, seat: usize) -> Self::Sampler {
        sampling::Sampler::new(view, seat)
    }

    #[inline(always)]
    fn sample(sampler: &mut Self::Sampler, rng: &mut Rng) -> State {
        sampler.sample(rng)
    }

    fn arrange(view: View<'_, Self>, hands: &[CardSet], _undealt: &[Card]) -> Result<State> {
        sampling::arrange(view, hands)
    }

    #[inline(always)]
    fn counters(unit: Unit) -> usize {
        measures::counters(unit)
    }

    #[inline(always)]
    fn count(state: &State, counters: &mut [u32]) {
        let each = counters.len() / SEATS;
        for seat in 0..SEATS {
            measures::count(&state.table, seat, &mut counters[seat * each..][..each]);
        }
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

/// What a position of Pits shows of the trick, the exchange and who is out.
///
/// ```
/// use cardlab::{Match, Pits, PitsMove};
///
/// let mut game = Match::<Pits>::hand(1, 0);
/// game.play(game.legal_moves()[0])?;
/// game.play(PitsMove::Pass)?;
/// let position = game.position().unwrap();
/// assert_eq!(position.beat().map(|meld| meld.width()), Some(1));
/// assert_eq!((position.beat_by(), position.passed(), position.movers()), (Some(0), vec![1], vec![0, 1]));
/// # Ok::<(), cardlab::Error>(())
/// ```
impl Position<'_, Pits> {
    /// The meld to beat, or `None` on a lead and in the exchange.
    pub fn beat(&self) -> Option<Meld> {
        self.view.table.beat
    }

    /// The seat that played the meld to beat.
    pub fn beat_by(&self) -> Option<usize> {
        self.beat().map(|_| self.view.table.owner.into())
    }

    /// The seats that have passed on that meld or, under `pass_locks`, in this trick.
    pub fn passed(&self) -> Vec<usize> {
        (0..SEATS).filter(|seat| self.view.table.passed >> seat & 1 == 1).collect()
    }

    /// The seats that are out of cards, the first one first.
    pub fn out(&self) -> Vec<usize> {
        let table = self.view.table;
        table.places[..table.out.into()].iter().map(|&seat| seat.into()).collect()
    }

    /// The seats in the order that they finished the last hand, or `None` in a first hand.
    pub fn last_places(&self) -> Option<[usize; SEATS]> {
        self.start.places.map(|places| places.map(usize::from))
    }

    /// The cards that each seat got in the exchange and still holds.
    pub fn known(&self) -> [CardSet; SEATS] {
        std::array::from_fn(|seat| self.view.table.known(seat))
    }

    /// The seat that made each of [`Self::moves`].
    pub fn movers(&self) -> Vec<usize> {
        let mut table = Table::new(self.rules(), self.start);
        let mover = |&mv: &Move| {
            let seat = table.mover();
            table.play(mv);
            seat
        };
        self.moves.iter().map(mover).collect()
    }
}
