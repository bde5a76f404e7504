//! What the harness needs from a game.

use std::{
    fmt::{Debug, Display},
    hash::Hash,
};

use serde::{Deserialize, Serialize};

use super::Event;
use crate::{
    cards::{Card, CardSet},
    error::Result,
    rng::Rng,
    settings::{Setting, Settings},
};

/// The most seats that any game has. Seats that a game lacks hold zeros.
pub(crate) const MAX_SEATS: usize = 5;

/// By seat. Partners have the same, so the first places are also by side.
pub(crate) type Points = [u32; MAX_SEATS];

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
    type Move: Copy + Eq + Hash + Debug + Display + Send + Sync;
    /// Room for the moves of the longest hand.
    type History: Copy + AsRef<[Self::Move]> + AsMut<[Self::Move]> + Send + Sync;
    const BLANK_HISTORY: Self::History;
    /// What every seat knows.
    type Table: Copy + PartialEq + Hash + Debug + Send + Sync;
    type State: Copy + Debug + Send + Sync;
    /// A view made ready for drawing many states.
    type Sampler: Clone;

    fn options() -> Vec<Setting>;
    fn rules(options: &Settings) -> Self::Rules;
    /// The options that give `rules`, but for `target`.
    fn options_of(rules: Self::Rules) -> Settings;
    fn rules_at(table: &Self::Table) -> Self::Rules;

    /// Refuses a deck that these rules never deal.
    fn check_deck(_rules: Self::Rules, _deck: &[Card]) -> Result<()> {
        Ok(())
    }

    fn deal(rules: Self::Rules, deck: &[Card], start: Start) -> Self::State;
    /// A deck whose deal leads to `state` by `moves`.
    fn undeal(state: &Self::State, start: Start, moves: &[Self::Move]) -> Vec<Card>;
    /// The seat to move, or `None` once the hand is over.
    fn turn(table: &Self::Table) -> Option<usize>;
    /// What the seat to move knows.
    fn view(state: &Self::State) -> View<'_, Self>;
    /// What any seat knows.
    fn view_of(state: &Self::State, seat: usize) -> View<'_, Self>;
    /// The cards that the seat has not seen, and that are still in play.
    fn unseen(view: View<'_, Self>) -> CardSet;
    /// How many cards each seat holds.
    fn counts(table: &Self::Table) -> Vec<usize>;

    #[inline(always)]
    fn to_move(state: &Self::State) -> Option<usize> {
        Self::turn(Self::view(state).table)
    }

    /// Replaces `moves` with every legal move.
    fn legal_moves(view: View<'_, Self>, moves: &mut Vec<Self::Move>);
    /// Says why a move is illegal, if it is.
    fn check(view: View<'_, Self>, mv: Self::Move) -> Result<()>;
    /// Reads a move as a person might type it. The table settles what the text leaves open.
    fn parse_move(table: &Self::Table, text: &str) -> Result<Self::Move>;
    /// Plays a legal move.
    fn play(state: &mut Self::State, mv: Self::Move);
    /// What everyone sees a legal move lead to, short of the end of the hand.
    fn events(table: &Self::Table, mv: Self::Move) -> Vec<Event>;
    /// The points of a finished hand.
    fn points(state: &Self::State) -> Points;
    /// How the hand after this finished one starts.
    fn next_start(state: &Self::State) -> Start;

    fn sampler(view: View<'_, Self>, seat: usize) -> Self::Sampler;
    /// Draws uniformly from the states that fit the view.
    fn sample(sampler: &mut Self::Sampler, rng: &mut Rng) -> Self::State;
    /// The state with these hands, by seat, and the other unseen cards in the order of the deck. The
    /// cards are the unseen ones and the hands have the right sizes; the rest is unchecked.
    fn arrange(view: View<'_, Self>, hands: &[CardSet], undealt: &[Card]) -> Result<Self::State>;

    /// How many counters [`Engine::count`] keeps for a side.
    fn counters(unit: Unit) -> usize;
    /// Adds a finished hand to the counters, which are side after side.
    fn count(state: &Self::State, counters: &mut [u32]);
    /// The statistics that the game adds to the results.
    fn measures(unit: Unit) -> Vec<Measure>;
}

/// All that a seat knows of the cards.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View<'a, G: Engine> {
    pub(crate) table: &'a G::Table,
    pub(crate) hand: CardSet,
    /// Cards outside its hand that it has seen, and other seats may not have.
    pub(crate) peeked: CardSet,
}

/// What one hand of a game passes on to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// Hand after hand, until one side is alone in the lead with at least the target.
    Game,
    /// One first hand.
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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
    pub(crate) fn is_decided<G: Engine>(&self) -> bool {
        self.unit == Unit::Hand || self.winner::<G>().is_some()
    }

    /// The side that is alone in the lead with at least the target, which ends a game.
    #[inline(always)]
    pub(crate) fn winner<G: Engine>(&self) -> Option<usize> {
        let best = self.scores.into_iter().max().filter(|&best| best >= self.target)?;
        let mut leaders = (0..G::SIDES).filter(|&side| self.scores[side] == best);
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
    pub(crate) detail: Option<Detail>,
}

/// What follows a place in the hand before: the chance of a `place`, or with none, the points.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Detail {
    pub(crate) after: &'static str,
    pub(crate) place: Option<&'static str>,
}

impl Detail {
    pub(crate) fn outcome(self) -> &'static str {
        self.place.unwrap_or("points")
    }

    pub(crate) fn name(self) -> String {
        format!("{}_after_{}", self.outcome(), self.after)
    }
}

impl Measure {
    pub(crate) fn column(name: impl Into<String>, counter: usize, per: Option<usize>) -> Self {
        Self { name: name.into(), counter, per, detail: None }
    }

    pub(crate) fn detail(detail: Detail, counter: usize, per: usize) -> Self {
        Self { name: detail.name(), counter, per: Some(per), detail: Some(detail) }
    }
}
