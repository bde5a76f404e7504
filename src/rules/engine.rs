//! What the harness needs from a game.

use std::fmt::{Debug, Display};

use serde::{Deserialize, Serialize};

use crate::{
    cards::{Card, CardSet},
    error::Result,
    rng::{Key, Rng},
    settings::{Setting, Settings},
};

/// The most seats that any game has. Seats that a game lacks hold zeros.
pub(crate) const MAX_SEATS: usize = 5;
const MAX_CARDS: usize = 54;

pub(crate) type Points = [u32; MAX_SEATS];

/// A game that cardlab plays: [`Pishti`](crate::Pishti) or [`Pits`](crate::Pits).
///
/// `G::Move` is its type of move, which is `Copy`, `Eq` and `Display`; `G::NAME` and `G::SEATS` are
/// its name and number of seats. The trait is sealed, and nothing else in it is for outside use.
pub trait Game: Engine {}

/// The rules of a game.
///
/// A `State` is a public `Table` and the hidden cards. Agents get only a [`View`], and the one way
/// from there back to a state is [`Engine::sample`].
pub trait Engine: Sized + Copy + Debug + PartialEq + Send + Sync + 'static {
    const NAME: &'static str;
    /// Other spellings of the name, in lower case.
    const ALIASES: &'static [&'static str] = &[];
    const SEATS: usize;
    /// How many parties score. Seat `s` plays for the side `s % SIDES`.
    const SIDES: usize = Self::SEATS;
    const CARDS: usize;
    const FIRST_DEALER: usize;
    /// What a run plays unless told.
    const USUAL_UNIT: Unit;

    /// The options, but for `target`, which every game has and [`Stakes`] carries.
    type Rules: Copy + Debug + Send + Sync;
    type Move: Copy + Eq + Debug + Display + Send + Sync;
    /// What every seat knows.
    type Table: Copy + PartialEq + Debug;
    type State: Copy + Debug + Send;
    /// A view made ready for drawing many states.
    type Sampler: Clone;

    fn options() -> Vec<Setting>;
    fn rules(options: &Settings) -> Self::Rules;

    /// Refuses a deck that these rules never deal.
    fn check_deck(_rules: Self::Rules, _deck: &[Card]) -> Result<()> {
        Ok(())
    }

    fn deal(rules: Self::Rules, deck: &[Card], start: Start) -> Self::State;
    /// The seat to move, or `None` once the hand is over.
    fn to_move(state: &Self::State) -> Option<usize>;
    /// What the seat to move knows.
    fn view(state: &Self::State) -> View<'_, Self>;
    /// Replaces `moves` with every legal move.
    fn legal_moves(view: View<'_, Self>, moves: &mut Vec<Self::Move>);
    /// Says why a move is illegal, if it is.
    fn check(view: View<'_, Self>, mv: Self::Move) -> Result<()>;
    /// Reads a move as a person might type it. The table settles what the text leaves open.
    fn parse_move(table: &Self::Table, text: &str) -> Result<Self::Move>;
    /// Plays a legal move.
    fn play(state: &mut Self::State, mv: Self::Move);
    /// The points of a finished hand.
    fn points(state: &Self::State) -> Points;
    /// How the hand after this finished one starts.
    fn next_start(state: &Self::State) -> Start;

    fn sampler(view: View<'_, Self>) -> Self::Sampler;
    /// Draws uniformly from the states that fit the view.
    fn sample(sampler: &mut Self::Sampler, rng: &mut Rng) -> Self::State;

    /// How many counters [`Engine::count`] keeps for a seat.
    fn counters(unit: Unit) -> usize;
    /// Adds a finished hand to one seat's counters.
    fn count(state: &Self::State, seat: usize, counters: &mut [u32]);
    /// The statistics that the game adds to the results.
    fn measures(unit: Unit) -> Vec<Measure>;
}

/// All that the seat to move knows of the cards.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View<'a, G: Engine> {
    pub(crate) table: &'a G::Table,
    pub(crate) hand: CardSet,
    /// Cards outside its hand that it has seen, and other seats may not have.
    pub(crate) peeked: CardSet,
}

/// What one hand of a game passes on to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Start {
    pub(crate) dealer: usize,
    /// The seats in the order that they finished, in a game where that matters.
    pub(crate) places: Option<[u8; MAX_SEATS]>,
}

impl Start {
    pub(crate) fn first<G: Engine>() -> Self {
        Self { dealer: G::FIRST_DEALER, places: None }
    }
}

/// What is played for a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Game,
    Hand,
}

impl Unit {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Hand => "hand",
        }
    }
}

/// What a hand is played for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stakes {
    pub(crate) unit: Unit,
    pub(crate) target: u32,
    /// The totals before this hand.
    pub(crate) scores: Points,
}

impl Stakes {
    pub(crate) fn new(unit: Unit, options: &Settings) -> Self {
        Self { unit, target: options.count("target") as u32, scores: [0; MAX_SEATS] }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, points: Points) {
        for (score, gained) in self.scores.iter_mut().zip(points) {
            *score += gained;
        }
    }

    /// Whether, after a hand, no other follows.
    #[inline(always)]
    pub(crate) fn is_decided(&self) -> bool {
        self.unit == Unit::Hand || self.winner().is_some()
    }

    /// The seat that is alone in the lead with at least the target, which ends a game.
    #[inline(always)]
    pub(crate) fn winner(&self) -> Option<usize> {
        let best = self.scores.into_iter().max().filter(|&best| best >= self.target)?;
        let mut leaders = (0..MAX_SEATS).filter(|&seat| self.scores[seat] == best);
        leaders.next().filter(|_| leaders.next().is_none())
    }
}

/// The `target` option.
pub(crate) fn target_option(default: u64) -> Setting {
    Setting::count("target", default, 10_000, "the points that end a game")
}

/// A statistic of a game's own: one counter over another, or over the units played.
#[derive(Debug, Clone)]
pub struct Measure {
    pub(crate) name: String,
    pub(crate) counter: usize,
    pub(crate) per: Option<usize>,
    /// A detail is a row of `details.csv`, with an interval; the rest are columns of the summary.
    pub(crate) detail: bool,
}

impl Measure {
    pub(crate) fn column(name: impl Into<String>, counter: usize, per: Option<usize>) -> Self {
        Self { name: name.into(), counter, per, detail: false }
    }

    pub(crate) fn detail(name: impl Into<String>, counter: usize, per: usize) -> Self {
        Self { name: name.into(), counter, per: Some(per), detail: true }
    }
}

/// The cards of one hand, in the order that they are dealt.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Deck {
    cards: [Card; MAX_CARDS],
    len: u8,
}

impl Deck {
    #[inline(always)]
    pub(crate) fn shuffled<G: Engine>(rules: G::Rules, rng: &mut Rng) -> Self {
        let mut cards = std::array::from_fn(Card::from_index);
        loop {
            rng.shuffle(&mut cards[..G::CARDS]);
            if G::check_deck(rules, &cards[..G::CARDS]).is_ok() {
                return Self { cards, len: G::CARDS as u8 };
            }
        }
    }

    #[inline(always)]
    pub(crate) fn cards(&self) -> &[Card] {
        &self.cards[..usize::from(self.len)]
    }
}

/// All the randomness of a run.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Streams {
    decks: Key,
    agents: Key,
}

impl Streams {
    pub(crate) fn new<G: Engine>(seed: u64) -> Self {
        Self { decks: Key::new(G::NAME, seed), agents: Key::new("agents", seed) }
    }

    #[inline(always)]
    pub(crate) fn deck<G: Engine>(&self, rules: G::Rules, deal: u64, hand: usize) -> Deck {
        Deck::shuffled::<G>(rules, &mut self.decks.with(deal).with(hand as u64).stream())
    }

    #[inline(always)]
    pub(crate) fn agent(&self, deal: u64, rotation: usize, seat: usize) -> Rng {
        self.agents.with(deal).with((rotation << 8 | seat) as u64).stream()
    }
}
