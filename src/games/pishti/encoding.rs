//! Pishti for a network, with any number of seats. An action is a kind of card.

use super::rules::{
    Haul, KINDS, PishtiFor, SPECIAL, TURNS, kind, one_of_each_kind,
    scoring::{TEN_OF_DIAMONDS, TWO_OF_CLUBS, card_points, takes},
};
use crate::{
    cards::{Card, CardSet, rank},
    game::{
        Encode, Fields, Position, Recall, View, count_ranks, describe_stakes, flag_bits, spread,
    },
};

const RANKS: usize = 13;
/// A move in the history has its rank, and whether it took the pile.
const MOVE: usize = RANKS + 1;

impl<const SEATS: usize> Encode for PishtiFor<SEATS> {
    const OBSERVATION_SIZE: usize = 148 + SEATS + MOVE * (4 * SEATS - 1) + RANKS * (SEATS - 1);
    const ACTIONS: usize = KINDS;

    #[inline(always)]
    fn describe(position: &Position<'_, PishtiFor<SEATS>>, _: &Recall, out: &mut impl Fields) {
        let view = position.view;
        let table = position.view.table;
        let turn = position.moves.len();
        let place = (position.seat + SEATS - 1 - position.dealer()) % SEATS;
        let own_side = (place + turn) % 2;
        let hauls = [table.taken[own_side], table.taken[1 - own_side]];
        let face_down_points = card_points(view.peeked);
        let points = |haul: Haul| haul.points() + u32::from(haul.has_opening()) * face_down_points;

        count_kinds(out.next("hand", KINDS), view.hand);
        count_kinds(out.next("unseen", KINDS), view.unseen());
        flag_bits(out.next("top", RANKS), 1 << table.top);
        out.next("lone", 1)[0] = (table.pile.cards() == 1).into();
        spread(out.next("pile_cards", 7), table.pile.cards());
        spread(out.next("pile_points", 4), points(table.pile));
        for (entries, haul) in out.next("taken_cards", 2 * 7).chunks_mut(7).zip(hauls) {
            spread(entries, haul.cards());
        }
        for (entries, haul) in out.next("taken_points", 2 * 16).chunks_mut(16).zip(hauls) {
            spread(entries, points(haul));
        }
        let holders = [table.pile.has_opening(), hauls[0].has_opening(), hauls[1].has_opening()];
        out.next("face_down", 3).copy_from_slice(&holders.map(i8::from));
        out.next("sweeps", 1)[0] = (table.mover_took_last() == (own_side == 0)).into();
        let round_turns = 4 * SEATS;
        let round = turn.min(usize::from(TURNS) - 1) / round_turns;
        flag_bits(out.next("rounds_left", 6), 1 << (usize::from(TURNS) / round_turns - 1 - round));
        flag_bits(out.next("held", 4), 1 << view.hand.len() >> 1);
        flag_bits(out.next("place", SEATS), 1 << place);
        describe_round::<SEATS>(position.moves, table.face_up, round * round_turns, place, out);
        describe_stakes(position, 12, out);
    }

    #[inline(always)]
    fn for_each_action(view: View<'_, PishtiFor<SEATS>>, mut visit: impl FnMut(usize, Card)) {
        for card in one_of_each_kind(view.hand) {
            visit(kind(card).into(), card);
        }
    }

    #[inline(always)]
    fn move_of(view: View<'_, PishtiFor<SEATS>>, action: usize) -> Option<Card> {
        const CARDS: [CardSet; KINDS] = {
            let mut cards = [CardSet::EMPTY; KINDS];
            let mut index = 0;
            while index < 52 {
                cards[kind(Card::from_index(index)) as usize].0 |= 1 << index;
                index += 1;
            }
            cards
        };
        (view.hand & *CARDS.get(action)?).into_iter().next()
    }

    fn action(card: Card) -> usize {
        kind(card).into()
    }

    fn action_name(action: usize) -> String {
        special_card(action)
            .map_or_else(|| rank::letter(action as u8).to_string(), |card| card.to_string())
    }

    fn describe_action(action: usize, out: &mut impl Fields) {
        let card = special_card(action).unwrap_or(Card::new((action % RANKS) as u8, 3));
        out.next("ranks", RANKS)[usize::from(card.rank_index())] = 1;
        out.next("top", 1)[0] = card.rank_index() as i8;
        out.next("points", 1)[0] = card_points(CardSet::of(card)) as i8;
    }
}

fn special_card(action: usize) -> Option<Card> {
    SPECIAL.into_iter().find(|&card| usize::from(kind(card)) == action)
}

#[inline(always)]
fn count_kinds(entries: &mut [i8], cards: CardSet) {
    count_ranks(&mut entries[..RANKS], cards - SPECIAL);
    for card in [TWO_OF_CLUBS, TEN_OF_DIAMONDS] {
        entries[usize::from(kind(card))] = cards.contains(card).into();
    }
}

/// The moves from number `first` on, and the ranks that each other seat did not match in them.
#[inline(always)]
fn describe_round<const SEATS: usize>(
    moves: &[Card],
    face_up: Card,
    first: usize,
    place: usize,
    out: &mut impl Fields,
) {
    let before = |turn: usize| turn.checked_sub(1).map_or(face_up, |turn| moves[turn]).rank_index();
    let could_take = |turn: usize| takes(before(turn), moves[turn].rank_index());
    // In a row of cards that could each take, every other one finds the table empty.
    let mut has_pile = (0..first).rev().take_while(|&turn| could_take(turn)).count() % 2 == 0;

    // Sixteen bits for each seat, from this one on.
    let mut unmatched = 0u64;
    let history = out.next("history", MOVE * (4 * SEATS - 1));
    for (turn, card) in moves.iter().enumerate().skip(first) {
        let top = before(turn);
        let rank = card.rank_index();
        let took = has_pile & takes(top, rank);
        let later = (turn + SEATS - place) % SEATS;
        unmatched |= u64::from(has_pile & (top != rank)) << (16 * later + usize::from(top));
        // Once the hand is over, the first move of its last round has no room.
        if let Some(entries) = history.chunks_exact_mut(MOVE).nth(moves.len() - 1 - turn) {
            entries[usize::from(rank)] = 1;
            entries[RANKS] = took.into();
        }
        has_pile = !took;
    }
    for (other, entries) in out.next("unmatched", RANKS * (SEATS - 1)).chunks_mut(RANKS).enumerate()
    {
        flag_bits(entries, unmatched >> (16 * (other + 1)));
    }
}
