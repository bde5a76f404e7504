//! Styles of play: soft models of how an opponent picks a card.
//!
//! A card has one trait from each of a few tables, and each style gives each trait a weight. The odds
//! of playing a card are the exponential of the sum of its weights.

use super::{
    per_style::{PerStyle, STYLES},
    scene::Scene,
};
use crate::{
    cards::{Card, CardSet, rank},
    games::pishti::{Haul, ROUND, TURNS, Table},
};

/// Each style's name, and its chance before the opponent has played a card.
pub(super) const PRIOR: [(&str, f32); STYLES] = [
    ("random", 0.06),
    ("greedy", 0.12),
    ("safest", 0.18),
    ("counter", 0.12),
    ("search", 0.14),
    ("informed", 0.10),
    ("blend", 0.12),
    ("expert", 0.16),
];

const PILES: usize = 9;
/// To lay a card down, take with a jack, or match.
const ACTIONS: usize = 3;
/// An action, with the copies of the card's rank that the player has not seen.
const RISKS: usize = ACTIONS * 4;
/// The turns of a round at which there is a choice.
const CHOICES: usize = ROUND as usize - 2;
const ROUNDS: usize = (TURNS / ROUND) as usize;

/// The name and size of each table of traits, in the order of [`Situation::traits`].
pub(super) const TABLES: [(&str, usize); 6] = [
    ("pile_action_points", PILES * ACTIONS * 4),
    ("pile_risk", PILES * RISKS),
    ("last_turn_risk", 2 * CHOICES * RISKS),
    ("round_lead_risk", ROUNDS * 2 * RISKS),
    ("lead_action_held_tell", 2 * ACTIONS * 3 * 3),
    ("rank", 13),
];

/// Where each table starts among all the traits, and where the last ends.
const STARTS: [usize; TABLES.len() + 1] = {
    let mut starts = [0; TABLES.len() + 1];
    let mut table = 0;
    while table < TABLES.len() {
        starts[table + 1] = starts[table] + TABLES[table].1;
        table += 1;
    }
    starts
};
pub(super) const TRAITS: usize = STARTS[TABLES.len()];

pub(super) type Traits = [u16; TABLES.len()];

/// What the traits of all cards share, at a turn with a choice.
pub(super) struct Situation<'a> {
    scene: &'a Scene,
    pile: usize,
    turn: usize,
    round: usize,
}

impl<'a> Situation<'a> {
    #[inline(always)]
    pub(super) fn new(scene: &'a Scene) -> Self {
        let (turn, round) = (usize::from(scene.table.turn % ROUND), usize::from(scene.table.turn / ROUND));
        Self {
            scene,
            pile: pile_class(scene.table.pile),
            turn: usize::from(round == ROUNDS - 1) * CHOICES + turn,
            round,
        }
    }

    /// The traits of `card`, for a player who has `held` cards of its rank.
    #[inline(always)]
    pub(super) fn traits(&self, card: Card, held: usize) -> Traits {
        let table = &self.scene.table;
        let action = action(table, card);
        let risk = action * 4 + 4usize.saturating_sub(table.shown.count_of(card.rank()) + held);
        let lead = usize::from(self.pile == 0);
        let tell = self.scene.tell(card.rank()) as usize;
        [
            index(0, (self.pile * ACTIONS + action) * 4 + Haul::of(card).points() as usize),
            index(1, self.pile * RISKS + risk),
            index(2, self.turn * RISKS + risk),
            index(3, (self.round * 2 + lead) * RISKS + risk),
            index(4, ((lead * ACTIONS + action) * 3 + held.min(3) - 1) * 3 + tell),
            index(5, card.rank().into()),
        ]
    }
}

#[inline(always)]
fn index(table: usize, place: usize) -> u16 {
    (STARTS[table] + place) as u16
}

#[inline(always)]
fn action(table: &Table, card: Card) -> usize {
    let jack = card.rank() == rank::JACK;
    let jack_earns_pishti = table.rules.jack_on_single && table.pile.cards() == 1;
    if card.rank() == table.top || (jack && jack_earns_pishti) { 2 } else { usize::from(jack) }
}

#[inline(always)]
fn pile_class(pile: Haul) -> usize {
    match (pile.cards(), pile.points()) {
        (0, _) => 0,
        (1, 0) => 1,
        (1, _) => 2,
        (2, 0) => 3,
        (3..=4, 0) => 4,
        (_, 0) => 5,
        (2..=4, 1) => 6,
        (_, 1) | (2..=4, 2) => 7,
        _ => 8,
    }
}

#[derive(Debug)]
pub(super) struct Styles {
    /// The exponential of each trait's weights.
    factors: Box<[PerStyle; TRAITS]>,
}

impl Styles {
    pub(super) fn new(weights: &[PerStyle; TRAITS]) -> Self {
        Self { factors: Box::new(weights.map(|weights| PerStyle(weights.0.map(libm::expf)))) }
    }

    #[inline(always)]
    pub(super) fn odds(&self, situation: &Situation<'_>, card: Card, held: usize) -> PerStyle {
        let mut odds = PerStyle::ONE;
        for index in situation.traits(card, held) {
            odds *= self.factors[usize::from(index)];
        }
        odds
    }

    /// The chance that each style plays `card` from `hand`.
    #[inline(always)]
    pub(super) fn chance(&self, scene: &Scene, hand: CardSet, card: Card) -> PerStyle {
        if hand.len() == 1 {
            return PerStyle::ONE;
        }
        let situation = Situation::new(scene);
        let mut total = PerStyle::ZERO;
        for other in hand {
            total += self.odds(&situation, other, hand.count_of(other.rank()));
        }
        self.odds(&situation, card, hand.count_of(card.rank())) / total
    }
}
