//! The rules of Pits: five players climb to be rid of their cards.

pub(crate) mod actions;
mod candidates;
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

pub(crate) use exchange::ExchangeStep;
pub(crate) use family::{Family, run_families};
pub(crate) use legal::{WIDEST_RUN, random_answer, random_lead, random_over_single};
pub(crate) use measures::PLACE_NAMES;
pub use meld::Meld;
pub(crate) use meld::{JOKERS, TWOS, WILD, Wilds, readings};
pub(crate) use sampling::Dealer;
use serde::Serialize;
pub(crate) use table::{Shortcuts, State, Table};

use crate::{
    cards::{Card, CardSet},
    error::Result,
    game::{
        Candidate, Claim, Encoder, Event, Game, Goal, MAX_SEATS, MatchEquity, Measure, Observed,
        Options, Pace, Position, Present, Rollout, Start, Unit, View,
    },
    rng::Rng,
};

pub(crate) const SEATS: usize = 5;
pub(crate) const DECK: CardSet = CardSet::deck(54);

/// What each place is worth in later hands, in points, against the average place: what it adds to
/// the next three hands among five `counter`s, which is most of what it ever adds.
const PLACE_WORTHS: [f32; SEATS] = [0.98, 0.55, -0.04, -0.68, -0.81];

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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// Whether a pass bars later plays in the trick.
    pub pass_locks: bool,
    /// Whether `wilds` is `any`: a two or joker may stand for any rank, and no card need stand for
    /// itself.
    pub any_wilds: bool,
}

impl Rules {
    #[inline(always)]
    pub(crate) fn wilds(self) -> Wilds {
        if self.any_wilds { Wilds::Any } else { Wilds::Lower }
    }

    /// Whether just the cards of a higher rank beat `meld`, each in one way. Most turns have such a
    /// meld to beat, and take a shortcut.
    #[inline(always)]
    pub(crate) fn is_plain_single(self, meld: Meld) -> bool {
        meld.is_single() && !self.any_wilds
    }
}

impl Game for Pits {
    const NAME: &'static str = "pits";
    const SEATS: usize = SEATS;
    const FIRST_DEALER: usize = 0;
    const TARGET: u32 = 11;
    const CARRIED: &'static str = "places";
    const MATCH_EQUITY: Option<MatchEquity> = Some(MatchEquity {
        for_play: Pace { gain: 1.2, spread: 1.45 },
        // Fitted to the winners of games among five `counter`s.
        for_report: Pace { gain: 8.0, spread: 2.6 },
        reach: 11,
    });
    const PRESENT: &'static dyn Present<Self> = &Self;
    const ROLLOUT: &'static dyn Rollout<Self> = &Self;
    const ENCODER: Option<Encoder<Self>> = Some(Encoder::NEW);

    type Rules = Rules;
    type Move = Move;
    type Hand = CardSet;
    type Table = Table;
    type State = State;
    /// The exchange, and 53 melds that each meet four passes.
    type History = [Move; 6 + 53 * SEATS];

    fn options(rules: &mut Rules, options: &mut Options<'_>) {
        options.switch(
            "pass_locks",
            &mut rules.pass_locks,
            "whether a pass bars later plays in the trick",
        );
        let ranks = [("lower", false), ("any", true)];
        options.choice(
            "wilds",
            &mut rules.any_wilds,
            &ranks,
            "which ranks a two or joker may stand for",
        );
    }

    fn deck(_: Rules) -> Vec<Card> {
        DECK.into_iter().collect()
    }

    #[inline(always)]
    fn deal(rules: Rules, deck: &[Card], start: Start) -> State {
        State::deal(rules, deck, start)
    }

    #[inline(always)]
    fn to_move(table: &Table) -> Option<usize> {
        (!table.is_over()).then(|| table.mover())
    }

    #[inline(always)]
    fn view(state: &State, seat: usize) -> View<'_, Self> {
        View::new(&state.table, state.hands[seat])
    }

    #[inline(always)]
    fn mover_view(state: &State) -> View<'_, Self> {
        Self::view(state, state.table.mover())
    }

    fn legal_moves(view: View<'_, Self>) -> impl IntoIterator<Item = Move> {
        legal::list(view)
    }

    #[inline(always)]
    fn random_move(view: View<'_, Self>, rng: &mut Rng) -> Move {
        legal::random_move(view, rng)
    }

    fn check(view: View<'_, Self>, mv: Move) -> Result<()> {
        legal::check(view, mv)
    }

    fn read_move(view: View<'_, Self>, text: &str) -> Result<Move> {
        let mv = view.table.parse_move(text)?;
        Self::check(view, mv).and(Ok(mv))
    }

    fn cards_of(mv: Move) -> CardSet {
        mv.cards_spent()
    }

    #[inline(always)]
    fn short_list(view: View<'_, Self>, list: &mut Vec<Candidate<Move>>) {
        candidates::short_list(view, list);
    }

    fn representative(view: View<'_, Self>, mv: Move) -> Option<Move> {
        candidates::representative(view, mv)
    }

    #[inline(always)]
    fn play(state: &mut State, mv: Move) {
        state.play(mv);
    }

    fn events(table: &Table, mv: Move) -> Vec<Event> {
        table.events(mv)
    }

    #[inline(always)]
    fn is_settled(state: &State, goal: &Goal) -> bool {
        state.table.out >= Self::places_that_count(goal)
    }

    #[inline(always)]
    fn points(state: &State, seat: usize) -> i32 {
        let has_place = |place: usize| i32::from(usize::from(state.table.places[place]) == seat);
        2 * has_place(0) + has_place(1)
    }

    fn next_start(state: &State, _: Start) -> Start {
        let places = state.table.places;
        Start::new(places[2].into()).carrying(&places)
    }

    fn start_with(dealer: Option<usize>, places: &[usize]) -> Result<Start> {
        observe::start_after(dealer, places)
    }

    #[inline(always)]
    fn carried_worth(state: &State) -> [f32; MAX_SEATS] {
        let mut worths = [0.0; MAX_SEATS];
        for (seat, worth) in state.table.places.into_iter().zip(PLACE_WORTHS) {
            worths[usize::from(seat)] = worth;
        }
        worths
    }

    fn counts(view: View<'_, Self>, _: usize) -> Vec<usize> {
        view.table.counts.map(usize::from).to_vec()
    }

    #[inline(always)]
    fn unseen(position: &Position<'_, Self>) -> CardSet {
        position.view.unseen()
    }

    fn sample(view: View<'_, Self>, seat: usize, rng: &mut Rng) -> State {
        Dealer::new(view, seat).sample(rng)
    }

    fn arrange(view: View<'_, Self>, hands: &[CardSet], _: &[Card]) -> Result<State> {
        sampling::arrange(view, hands)
    }

    fn undeal(state: &State, start: Start, moves: &[Move]) -> Option<Vec<Card>> {
        Some(state.undeal(start, moves))
    }

    fn facts(position: &Position<'_, Self>) -> impl Serialize {
        observe::facts(position)
    }

    fn observe(rules: Rules, claim: &Claim<Self>) -> Result<Observed<Self>> {
        observe::observe(rules, claim)
    }

    fn measures(unit: Unit) -> Vec<Measure> {
        measures::list(unit)
    }

    #[inline(always)]
    fn count(state: &State, counters: &mut [u32]) {
        let each = counters.len() / SEATS;
        for seat in 0..SEATS {
            measures::count(&state.table, seat, &mut counters[seat * each..][..each]);
        }
    }
}

impl Pits {
    /// Only the first two places score, so a single hand need not be played out.
    #[inline(always)]
    pub(crate) fn places_that_count(goal: &Goal) -> u8 {
        if goal.is_whole_game() { 4 } else { 2 }
    }
}

impl Table {
    /// Reads a move as a person might type it. The table settles what the text leaves open.
    pub(crate) fn parse_move(&self, text: &str) -> Result<Move> {
        notation::parse(self.beat, self.rules.wilds(), text)
    }
}

impl View<'_, Pits> {
    /// The cards in the other seats' hands.
    #[inline(always)]
    pub(crate) fn unseen(&self) -> CardSet {
        DECK - (self.table.played | self.hand | self.table.exchange.offered)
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
/// assert_eq!(
///     (position.beat_by(), position.passed(), position.movers()),
///     (Some(0), vec![1], vec![0, 1])
/// );
/// # Ok::<(), cardlab::Error>(())
/// ```
impl Position<'_, Pits> {
    /// The meld to beat, or `None` on a lead and in the exchange.
    ///
    /// ```
    /// use cardlab::{Match, Pits, PitsMove};
    ///
    /// let mut game = Match::<Pits>::hand(1, 0);
    /// let lead = game.legal_moves()[0];
    /// game.play(lead)?;
    /// assert_eq!(game.position_of(1).beat().map(PitsMove::Play), Some(lead));
    /// # Ok::<(), cardlab::Error>(())
    /// ```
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
        self.view.table.exchange.places.map(|places| places.map(usize::from))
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
