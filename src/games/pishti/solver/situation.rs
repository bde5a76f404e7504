//! A real position, as the solver sees it.

use super::{
    kinds::{KINDS, Kinds},
    table::{ROUND, Table, Variant},
    tree::Tree,
    value::Value,
};
use crate::{
    cards::{Card, CardSet},
    error::{Result, refuse},
    game::{Position, Scale, Stakes},
    games::pishti::{
        learned::value::Payoff,
        rules::{FaceDown, Pishti, kind},
    },
};

pub(super) fn kind_index(card: Card) -> usize {
    kind(card).into()
}

pub(super) fn by_kind(by_card: impl Iterator<Item = (Card, f32)>) -> [f32; KINDS] {
    let mut by_kind = [0.0; KINDS];
    by_card.for_each(|(card, number)| by_kind[kind_index(card)] += number);
    by_kind
}

/// Turns a question about a round's moves and some hands, in kinds, into one with the lowest cards
/// of those kinds that were unplayed at `start`.
pub(super) fn with_cards<T>(
    start: &Position<'_, Pishti>,
    mut ask: impl FnMut(&[Card], &[CardSet]) -> T,
) -> impl FnMut(&[usize], &[Kinds]) -> T {
    let mut unseen = [CardSet::EMPTY; KINDS];
    for card in start.unseen() | start.hand() {
        unseen[kind_index(card)] |= CardSet::of(card);
    }
    let draw = |unseen: &mut [CardSet; KINDS], kind: usize| {
        let card = unseen[kind].lowest();
        unseen[kind] = unseen[kind].without_lowest();
        card
    };
    move |moves, hands| {
        let mut unseen = unseen;
        let cards: Vec<Card> = moves.iter().map(|&kind| draw(&mut unseen, kind)).collect();
        let dealt = |hand: &Kinds| {
            let mut unseen = unseen;
            hand.cards().map(|kind| draw(&mut unseen, kind)).collect()
        };
        ask(&cards, &Vec::from_iter(hands.iter().map(dealt)))
    }
}

pub(super) fn kinds(cards: CardSet) -> Kinds {
    cards.into_iter().map(kind_index).collect()
}

pub(super) struct Situation {
    /// As it was when this round began.
    pub(super) table: Table,
    /// This round's.
    pub(super) moves: Vec<usize>,
    pub(super) hand: Kinds,
    /// What is played for, if it is the game and not points.
    pub(super) race: Option<Race>,
}

impl Situation {
    pub(super) fn of(position: &Position<'_, Pishti>) -> Result<Self> {
        position.check_turn()?;
        let rules = position.rules();
        if rules.face_down == FaceDown::Taker {
            refuse!(
                "`solver` cannot play with face_down=taker: one seat then knows more than the \
                 other between rounds, so a round cannot be solved alone"
            );
        }
        let variant = Variant {
            jack_on_single: rules.jack_on_single,
            last_card_pishti: rules.last_card_pishti,
            open: rules.face_down == FaceDown::Open,
        };
        let face_up = kind_index(position.opening_card());
        let opening = Table::new(variant, face_up, kinds(position.view.peeked));
        let (earlier, moves) = position.moves.split_at(position.moves.len() / ROUND * ROUND);
        let race = Race { stakes: position.stakes, first_seat: 1 - position.dealer() };
        Ok(Self {
            table: earlier.iter().map(|&card| kind_index(card)).fold(opening, Table::after),
            moves: moves.iter().map(|&card| kind_index(card)).collect(),
            hand: kinds(position.hand()),
            race: (position.scale() == Scale::Win).then_some(race),
        })
    }

    /// Shares each kind's probability evenly among its cards, so that a suit gives nothing away.
    pub(super) fn by_card(&self, cards: CardSet, by_kind: [f32; KINDS]) -> Vec<(Card, f64)> {
        let share = |kind: usize| f64::from(by_kind[kind]) / f64::from(self.hand.count(kind));
        let total: f64 = cards.into_iter().map(|card| share(kind_index(card))).sum();
        cards.into_iter().map(|card| (card, share(kind_index(card)) / total)).collect()
    }
}

/// A game whose end is near.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Race {
    stakes: Stakes,
    first_seat: usize,
}

impl Race {
    pub(super) fn payoff(&self) -> Payoff {
        Payoff::new(self.stakes, self.first_seat)
    }
}

/// Half the reward for a certain win. Less this, the two seats' rewards add up to zero.
pub(super) fn half_prize(payoff: &Payoff) -> f32 {
    payoff.goal.reward(0.5, 0.0)
}

/// The first seat's utility at the end of a round, where it expects to end the hand `margin` ahead.
pub(super) fn utility(payoff: &Payoff, table: &Table, margin: f32) -> f32 {
    let reward = if table.is_over() {
        let mut points = table.final_points().map(u32::from);
        points.rotate_right(payoff.seat);
        payoff.of_points(points)
    } else {
        payoff.of_margin(margin, table.turn, table.bonuses())
    };
    reward - half_prize(payoff)
}

/// The tree of a round that is played for `payoff`, or else for the margin.
pub(super) fn tree(value: &Value, table: &Table, payoff: Option<Payoff>) -> Tree {
    match payoff {
        Some(payoff) => Tree::new(table, value, Some(&|end, margin| utility(&payoff, end, margin))),
        None => Tree::new(table, value, None),
    }
}
