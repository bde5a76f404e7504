//! Pits for a network. Whatever is by seat starts with the seat that looks, and goes on in the
//! order of play.

use super::rules::{DECK, ExchangeStep, Move, Pits, SEATS, Table, actions};
use crate::{
    cards::{CardSet, rank},
    game::{
        Encode, Fields, Position, Recall, View, count_ranks, describe_stakes, flag_bits, spread,
    },
};

const RANKS: usize = 14;
/// Passes are remembered for singles, pairs and triples.
const WIDTHS: usize = 3;

// The words of a `Recall`. The first are the cards that each seat has played.
/// The cards of the latest trick, by all seats.
const TRICK: usize = SEATS;
/// Four bits for each seat and width: how far below the top the lowest set lies that the seat
/// passed on, which is 1 for jokers.
const PASSED_ON: usize = SEATS + 1;

#[inline(always)]
fn first_bit(seat: usize, width: usize) -> usize {
    4 * (WIDTHS * seat + width - 1)
}

impl Encode for Pits {
    const OBSERVATION_SIZE: usize = 536;
    const ACTIONS: usize = actions::ACTIONS;

    #[inline(always)]
    fn recall(position: &Position<'_, Self>) -> Recall {
        let mut recall = Recall::default();
        let mut table = Table::new(position.rules(), position.start);
        for &mv in position.moves {
            Self::remember(&mut recall, &table, mv);
            table.play(mv);
        }
        recall
    }

    #[inline(always)]
    fn remember(recall: &mut Recall, table: &Table, mv: Move) {
        match (mv, table.beat) {
            (Move::Play(meld), beat) => {
                recall[table.mover()] |= meld.cards.0;
                recall[TRICK] =
                    if beat.is_some() { recall[TRICK] | meld.cards.0 } else { meld.cards.0 };
            }
            (Move::Pass, Some(beat))
                if beat.length() == 1 && usize::from(beat.width()) <= WIDTHS =>
            {
                let bit = first_bit(table.mover(), beat.width().into());
                let depth = RANKS as u64 - u64::from(beat.top());
                recall[PASSED_ON] += depth.saturating_sub(recall[PASSED_ON] >> bit & 0xf) << bit;
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn describe(position: &Position<'_, Self>, recall: &Recall, out: &mut impl Fields) {
        let view = position.view;
        let table = position.view.table;
        let seats: [usize; SEATS] = std::array::from_fn(|later| (position.seat + later) % SEATS);
        let from_here = |bits: u8| (u64::from(bits) << SEATS | u64::from(bits)) >> position.seat;

        count_ranks(out.next("hand", RANKS), view.hand);
        count_ranks(out.next("unseen", RANKS), view.unseen());
        for (entries, seat) in out.next("counts", 3 * SEATS).chunks_mut(3).zip(seats) {
            spread(entries, table.counts[seat]);
        }
        let places = out.next("places", SEATS);
        for (place, &seat) in table.places[..table.out.into()].iter().enumerate() {
            places[(usize::from(seat) + SEATS - position.seat) % SEATS] = 4 - place as i8;
        }

        let beat = table.beat;
        spread(out.next("beat_width", 3), beat.map_or(0, |beat| beat.width()));
        spread(out.next("beat_length", 3), beat.map_or(0, |beat| beat.length()));
        flag_bits(out.next("beat_top", RANKS), beat.map_or(0, |beat| 1 << beat.top()));
        out.next("beat_suited", 1)[0] = beat.is_some_and(|beat| beat.is_suited()).into();
        out.next("beat_natural", 1)[0] = beat.is_some_and(|beat| beat.is_natural()).into();
        flag_bits(out.next("beat_by", SEATS), from_here(u8::from(beat.is_some()) << table.owner));
        flag_bits(out.next("passed", SEATS), from_here(table.passed));

        flag_bits(out.next("hand_cards", DECK.len()), view.hand.0);
        flag_bits(out.next("unseen_cards", DECK.len()), view.unseen().0);

        let trick = beat.map_or(CardSet::EMPTY, |_| CardSet(recall[TRICK]));
        for (entries, seat) in out.next("trick", RANKS * SEATS).chunks_mut(RANKS).zip(seats) {
            count_ranks(entries, CardSet(recall[seat]) & trick);
        }
        for (entries, seat) in out.next("played", RANKS * SEATS).chunks_mut(RANKS).zip(seats) {
            count_ranks(entries, CardSet(recall[seat]));
        }
        for (entries, seat) in
            out.next("passed_on", 4 * WIDTHS * SEATS).chunks_mut(4 * WIDTHS).zip(seats)
        {
            for (entries, width) in entries.chunks_mut(4).zip(1..=WIDTHS) {
                spread(entries, (recall[PASSED_ON] >> first_bit(seat, width) & 0xf) as u8);
            }
        }
        describe_exchange(table, seats, out);
        describe_stakes(position, 3, out);
    }

    #[inline(always)]
    fn for_each_action(view: View<'_, Self>, mut visit: impl FnMut(usize, Move)) {
        if view.is_plainly_stuck() {
            return visit(actions::PASS, Move::Pass);
        }
        view.for_each_candidate(
            #[inline(always)]
            |mv| visit(actions::action(mv), mv),
        );
    }

    fn action(mv: Move) -> usize {
        actions::action(mv)
    }

    fn actions_for(mv: Move) -> Vec<usize> {
        actions::closest(mv)
    }

    fn action_name(action: usize) -> String {
        actions::name(action)
    }

    fn describe_action(action: usize, out: &mut impl Fields) {
        actions::describe(action, out);
    }

    #[inline(always)]
    fn move_of(view: View<'_, Self>, action: usize) -> Option<Move> {
        // Most moves are passes, which need no look at the hand.
        if action == actions::PASS {
            return view.table.beat.map(|_| Move::Pass);
        }
        let mut found = None;
        view.for_each_candidate(
            #[inline(always)]
            |mv| {
                if actions::action(mv) == action && found.is_none() {
                    found = Some(mv);
                }
            },
        );
        found
    }
}

/// All zeros in a first hand.
#[inline(always)]
fn describe_exchange(table: &Table, seats: [usize; SEATS], out: &mut impl Fields) {
    let exchange = &table.exchange;
    let seats = seats.into_iter().take(if exchange.places.is_some() { SEATS } else { 0 });
    let steps = [ExchangeStep::GiveBest, ExchangeStep::GiveAny, ExchangeStep::Take];
    out.next("exchange", 3)
        .copy_from_slice(&steps.map(|step| (exchange.step() == Some(step)).into()));
    count_ranks(out.next("offered", RANKS), exchange.offered);
    for (entries, seat) in out.next("known", RANKS * SEATS).chunks_mut(RANKS).zip(seats.clone()) {
        count_ranks(entries, table.known(seat));
    }
    for (entries, seat) in out.next("lacks", 4 * SEATS).chunks_mut(4).zip(seats.clone()) {
        spread(entries, rank::JOKER - exchange.ceilings[seat]);
    }
    for (entry, seat) in out.next("last_places", SEATS).iter_mut().zip(seats) {
        *entry = 4 - exchange
            .places
            .iter()
            .flatten()
            .take_while(|&&other| usize::from(other) != seat)
            .count() as i8;
    }
}
