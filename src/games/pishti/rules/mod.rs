//! The rules of Pishti. Two sides take turns, whether a side is one seat or two. A move is a
//! [`Card`].

mod fishing;
pub(crate) mod kernel;
mod kinds;
pub(crate) mod lanes;
mod observe;
mod options;
mod sampling;
pub(crate) mod scoring;
mod sequence;
mod state;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use kinds::{KINDS, SPECIAL, kind, kind_of, one_of_each_kind};
pub use options::{FaceDown, Rules};
pub(crate) use sampling::Shuffler;
pub use scoring::Taken;
pub(crate) use scoring::{Captures, JACKS, TURNS, card_points};
pub(crate) use sequence::Sequence;
use serde::Serialize;
pub(crate) use state::State;
pub(crate) use table::{Haul, ROUND, Table};

use crate::{
    cards::{Card, CardSet},
    error::{Result, refuse},
    game::{
        Candidate, Claim, Encoder, Event, Game, MatchEquity, Measure, Observed, Options, Pace,
        Position, Present, Rollout, Start, Unit, View,
    },
    rng::Rng,
};

/// Pishti for two.
///
/// ```
/// use cardlab::{Match, Pishti};
///
/// let game = Match::<Pishti>::hand(1, 0);
/// let position = game.position().unwrap();
/// assert_eq!((position.hand().len(), position.pile()), (4, vec![position.opening_card()]));
/// ```
pub type Pishti = PishtiFor<2>;

/// Pishti for four, in two partnerships: seats 0 and 2 against seats 1 and 3.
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
pub type PishtiTeams = PishtiFor<4>;

/// The game behind [`Pishti`] and [`PishtiTeams`], for two seats or four.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PishtiFor<const SEATS: usize>;

impl<const SEATS: usize> PishtiFor<SEATS> {
    /// The turns in a round.
    pub(crate) const ROUND: u8 = 4 * SEATS as u8;
}

impl<const SEATS: usize> Game for PishtiFor<SEATS> {
    const NAME: &'static str = match SEATS {
        2 => "pishti",
        4 => "pishti-teams",
        _ => panic!("Pishti is for two or four"),
    };
    const ALIASES: &'static [&'static str] = if SEATS == 2 {
        &["pişti", "pisti"]
    } else {
        &["pişti-teams", "pisti-teams", "pishti_teams"]
    };
    const SEATS: usize = SEATS;
    const SIDES: usize = 2;
    const USUAL_UNIT: Unit = Unit::Game;
    const TARGET: u32 = if SEATS == 2 { 101 } else { 151 };
    const MATCH_EQUITY: Option<MatchEquity> = Some(MatchEquity {
        for_play: Pace { gain: 11.0, spread: if SEATS == 2 { 7.0 } else { 8.0 } },
        // The most likely, given the winners of games between two `counter`s.
        for_report: Pace { gain: 8.0, spread: 10.0 },
        reach: 40,
    });
    const PRESENT: &'static dyn Present<Self> = &Self;
    const ROLLOUT: &'static dyn Rollout<Self> = &Self;
    const ENCODER: Option<Encoder<Self>> = Some(Encoder::NEW);

    type Rules = Rules;
    type Move = Card;
    type Hand = CardSet;
    type Table = Table;
    type State = State<SEATS>;
    type History = Sequence;

    fn options(rules: &mut Rules, options: &mut Options<'_>) {
        rules.name_in(options);
    }

    fn deck(_: Rules) -> Vec<Card> {
        CardSet::STANDARD.into_iter().collect()
    }

    #[inline(always)]
    fn check_deck(rules: Rules, deck: &[Card]) -> Result<()> {
        if rules.redeal_opening_jack && JACKS.contains(deck[3]) {
            refuse!("the face-up card is {}, which opening_jack=redeal never deals", deck[3]);
        }
        Ok(())
    }

    #[inline(always)]
    fn deal(rules: Rules, deck: &[Card], start: Start) -> Self::State {
        State::deal(rules, deck, start.dealer)
    }

    #[inline(always)]
    fn to_move(table: &Table) -> Option<usize> {
        (table.turn < TURNS).then(|| table.seat_to_move::<SEATS>())
    }

    #[inline(always)]
    fn view(state: &Self::State, seat: usize) -> View<'_, Self> {
        state.view((seat + SEATS - state.table.seat_to_move::<SEATS>()) % SEATS)
    }

    #[inline(always)]
    fn mover_view(state: &Self::State) -> View<'_, Self> {
        state.view(0)
    }

    #[inline(always)]
    fn legal_moves(view: View<'_, Self>) -> impl IntoIterator<Item = Card> {
        view.hand
    }

    #[inline(always)]
    fn random_move(view: View<'_, Self>, rng: &mut Rng) -> Card {
        if view.hand.without_lowest().is_empty() {
            view.hand.lowest()
        } else {
            view.hand.any_of_four(rng)
        }
    }

    fn check(view: View<'_, Self>, card: Card) -> Result<()> {
        if !view.hand.contains(card) {
            refuse!("not held: {card} is not in the hand {}", view.hand);
        }
        Ok(())
    }

    fn read_move(view: View<'_, Self>, text: &str) -> Result<Card> {
        let card = text.parse()?;
        Self::check(view, card).and(Ok(card))
    }

    fn cards_of(card: Card) -> CardSet {
        CardSet::of(card)
    }

    #[inline(always)]
    fn short_list(view: View<'_, Self>, list: &mut Vec<Candidate<Card>>) {
        list.clear();
        for card in one_of_each_kind(view.hand) {
            list.push(Candidate { key: kind(card).into(), mv: card });
        }
    }

    fn representative(view: View<'_, Self>, mv: Card) -> Option<Card> {
        one_of_each_kind(view.hand).into_iter().find(|&card| kind(card) == kind(mv))
    }

    #[inline(always)]
    fn play(state: &mut Self::State, card: Card) {
        state.play(card);
    }

    fn events(table: &Table, card: Card) -> Vec<Event> {
        table.events(table.seat_to_move::<SEATS>(), card)
    }

    #[inline(always)]
    fn points(state: &Self::State, seat: usize) -> i32 {
        state.final_hauls()[seat % 2].score() as i32
    }

    fn counts(view: View<'_, Self>, _: usize) -> Vec<usize> {
        view.table.counts::<SEATS>().to_vec()
    }

    #[inline(always)]
    fn unseen(position: &Position<'_, Self>) -> CardSet {
        position.view.unseen()
    }

    fn sample(view: View<'_, Self>, seat: usize, rng: &mut Rng) -> Self::State {
        Shuffler::new(view, seat).sample(rng)
    }

    fn arrange(view: View<'_, Self>, hands: &[CardSet], undealt: &[Card]) -> Result<Self::State> {
        Ok(sampling::arrange(view, hands, undealt))
    }

    fn undeal(state: &Self::State, _: Start, moves: &[Card]) -> Option<Vec<Card>> {
        Some(state.undeal(moves))
    }

    fn facts(position: &Position<'_, Self>) -> impl Serialize {
        observe::Facts::of(position)
    }

    fn observe(rules: Rules, claim: &Claim<Self>) -> Result<Observed<Self>> {
        observe::observe(rules, claim)
    }

    fn measures(_: Unit) -> Vec<Measure> {
        let names = ["pishtis", "pishtis_given", "cards", "hands"];
        names
            .into_iter()
            .enumerate()
            .map(|(counter, name)| Measure::column(name, counter, None))
            .collect()
    }

    #[inline(always)]
    fn count(state: &Self::State, counters: &mut [u32]) {
        let [first, second] = state.final_hauls();
        let gains = |own: Haul, other: Haul| [own.pishtis(), other.pishtis(), own.cards(), 1];
        let gains = [gains(first, second), gains(second, first)];
        for (counter, gained) in counters[..8].iter_mut().zip(gains.as_flattened()) {
            *counter += gained;
        }
    }
}

impl<'a, const SEATS: usize> View<'a, PishtiFor<SEATS>> {
    /// The cards that this seat has neither seen nor holds.
    #[inline(always)]
    pub(crate) fn unseen(&self) -> CardSet {
        CardSet::STANDARD - (self.table.shown | self.hand | self.peeked)
    }

    /// The same cards as a player of two sees them, for whatever does not count seats.
    #[inline(always)]
    pub(crate) fn for_two(self) -> View<'a, Pishti> {
        View::new(self.table, self.hand).peeking(self.peeked)
    }
}
