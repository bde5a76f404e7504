//! What the rest of a hand is worth, from the table at the start of a round.

use crate::{
    cards::rank,
    rules::pishti::{ROUND, TURNS, Table},
};

/// The rounds that follow another.
pub(super) const LATER_ROUNDS: usize = (TURNS / ROUND) as usize - 1;
pub(super) const TERMS: usize = 16;

pub(super) type Terms = [f32; TERMS];
/// The weights of the terms for each later round. Their sum is the margin still to come for the seat
/// to move, majority included.
pub(super) type Outlook = [Terms; LATER_ROUNDS];

/// The variance of the lead in cards that each card still to be taken adds.
const CARD_VARIANCE: f32 = 5.0;

/// Describes `table` for the seat to move. `copies` of the top rank are still to come.
#[inline(always)]
pub(super) fn terms(table: &Table, copies: f32) -> Terms {
    let flag = |on: bool| f32::from(u8::from(on));
    let sign = |on: bool| 2.0 * flag(on) - 1.0;

    let [own, other] = table.taken.map(|haul| haul.cards() as f32);
    let (lead, variance) = (own - other, CARD_VARIANCE * (52.0 - own - other));
    let scale = 1.0 / (lead * lead + variance).sqrt();
    let majority = lead * scale;
    let card_worth = 3.0 * variance * scale * scale * scale;

    let jacks = (4 - table.shown.count_of(rank::JACK)) as f32;
    let (empty, single) = (flag(table.pile.cards() == 0), flag(table.pile.cards() == 1));
    let pishti_chances = copies * (1.0 + flag(table.top == rank::JACK)) + jacks * flag(table.rules.jack_on_single);
    let (points, cards) = (table.pile.points() as f32, table.pile.cards() as f32 * card_worth);
    // A search also asks in the middle of a round, when the dealer may be the one to move.
    let first = sign(table.turn.is_multiple_of(2));
    [
        first,
        first * jacks,
        majority,
        majority * majority * majority,
        sign(table.mover_took_last()),
        empty,
        single,
        single * jacks,
        single * pishti_chances,
        copies,
        points,
        points * copies,
        points * jacks,
        cards,
        cards * copies,
        cards * jacks,
    ]
}

/// The copies of the top rank that have not shown; none if the pile is empty.
#[inline(always)]
pub(super) fn copies_of_top(table: &Table) -> f32 {
    if table.top < rank::JOKER { (table.matching() - table.shown).len() as f32 } else { 0.0 }
}

/// Adds in pairs, so that the additions need not wait for each other.
#[inline(always)]
pub(super) fn weigh(weights: &Terms, terms: &Terms) -> f32 {
    let product = |term: usize| weights[term] * terms[term];
    let four = |term: usize| (product(term) + product(term + 8)) + (product(term + 4) + product(term + 12));
    (four(0) + four(2)) + (four(1) + four(3))
}
