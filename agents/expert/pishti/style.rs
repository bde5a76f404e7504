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
    rules::pishti::{Haul, JACKS, ROUND, TURNS, Table},
};

/// Each style's name, and its chance before the opponent has played a card.
pub(super) const PRIOR: [(&str, f32); STYLES] = [
    ("random", 0.05),
    ("greedy", 0.08),
    ("safest", 0.12),
    ("counter", 0.08),
    ("search", 0.22),
    ("informed", 0.13),
    ("blend", 0.10),
    ("expert", 0.22),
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
pub(super) const TABLES: [(&str, usize); 9] = [
    ("pile_action_points", PILES * ACTIONS * 4),
    ("pile_risk", PILES * RISKS),
    ("round_lead_risk", ROUNDS * 2 * RISKS),
    ("lead_risk_held_tell", 2 * RISKS * 3 * 3),
    ("turn_lead_action_tell", CHOICES * 2 * ACTIONS * 3),
    ("rank", 13),
    ("jack_last_turn_risk", 2 * 2 * CHOICES * RISKS),
    ("jack_turn_action_points", 2 * CHOICES * ACTIONS * 4),
    ("jack_lead_jacks_risk", 2 * 2 * 4 * RISKS),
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

/// All that a style looks at in the hand that a card comes from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Company {
    /// The cards of its rank, itself included.
    pub(super) held: usize,
    pub(super) has_jack: bool,
}

impl Company {
    #[inline(always)]
    pub(super) fn of(card: Card, hand: CardSet) -> Self {
        Self { held: hand.count_of(card.rank_index()), has_jack: !(hand & JACKS).is_empty() }
    }

    /// Whether a hand of `size` cards can give `card` this company.
    #[inline(always)]
    pub(super) fn is_possible(self, card: Card, size: usize) -> bool {
        if JACKS.contains(card) { self.has_jack } else { self.held + usize::from(self.has_jack) <= size }
    }
}

/// What the traits of all cards share, at a turn with a choice.
pub(super) struct Situation<'a> {
    scene: &'a Scene,
    pile: usize,
    /// Within the round.
    turn: usize,
    round: usize,
    jacks_left: usize,
}

impl<'a> Situation<'a> {
    #[inline(always)]
    pub(super) fn new(scene: &'a Scene) -> Self {
        let table = &scene.table;
        let (turn, round) = (usize::from(table.turn % ROUND), usize::from(table.turn / ROUND));
        Self { scene, pile: pile_class(table.pile), turn, round, jacks_left: (JACKS - table.shown).len() }
    }

    #[inline(always)]
    pub(super) fn traits(&self, card: Card, company: Company) -> Traits {
        let &Self { scene, pile, turn, round, jacks_left } = self;
        let (held, jack) = (company.held, usize::from(company.has_jack));
        let (lead, last) = (usize::from(pile == 0), usize::from(round == ROUNDS - 1));
        let action = action(&scene.table, card);
        let risk = action * 4 + 4usize.saturating_sub(scene.table.shown.count_of(card.rank_index()) + held);
        let points = Haul::of(card).points() as usize;
        let tell = scene.tell(card.rank_index()) as usize;
        let other_jacks = jacks_left.saturating_sub(jack).min(3);
        [
            index(0, (pile * ACTIONS + action) * 4 + points),
            index(1, pile * RISKS + risk),
            index(2, (round * 2 + lead) * RISKS + risk),
            index(3, ((lead * RISKS + risk) * 3 + held.min(3) - 1) * 3 + tell),
            index(4, ((turn * 2 + lead) * ACTIONS + action) * 3 + tell),
            index(5, card.rank_index().into()),
            index(6, ((jack * 2 + last) * CHOICES + turn) * RISKS + risk),
            index(7, ((jack * CHOICES + turn) * ACTIONS + action) * 4 + points),
            index(8, ((jack * 2 + lead) * 4 + other_jacks) * RISKS + risk),
        ]
    }
}

#[inline(always)]
fn index(table: usize, place: usize) -> u16 {
    (STARTS[table] + place) as u16
}

#[inline(always)]
fn action(table: &Table, card: Card) -> usize {
    let jack = card.rank_index() == rank::JACK;
    let jack_earns_pishti = table.rules.jack_on_single && table.pile.cards() == 1;
    if card.rank_index() == table.top || (jack && jack_earns_pishti) { 2 } else { usize::from(jack) }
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
    pub(super) fn odds(&self, situation: &Situation<'_>, card: Card, company: Company) -> PerStyle {
        let mut odds = PerStyle::ONE;
        for index in situation.traits(card, company) {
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
            total += self.odds(&situation, other, Company::of(other, hand));
        }
        self.odds(&situation, card, Company::of(card, hand)) / total
    }
}
