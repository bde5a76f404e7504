//! Scoring the rest of a hand at once, when the order of its cards is known. A word has a bit for
//! each turn.

use wide::u8x16;

use super::{
    Haul, TURNS, Table,
    scoring::{PISHTI_POINTS, TEN_OF_DIAMONDS, TWO_OF_CLUBS},
    table::NO_TOP,
};
use crate::cards::{Card, CardSet, rank};

/// The card of each turn.
pub(crate) type Sequence = [Card; TURNS as usize];

const EVEN: u64 = 0x5555_5555_5555_5555;

/// The turns at which each sort of card is played.
struct Turns {
    /// The card has the rank of the one before it.
    repeats: u64,
    jacks: u64,
    /// The two binary digits of the card's points.
    points: [u64; 2],
}

impl Turns {
    #[inline(always)]
    fn new(cards: &Sequence) -> Self {
        let all = |card: Card| u8x16::splat(card.index() as u8);
        let ranks = |cards: u8x16| cards & u8x16::splat(!3);
        let mut indices = [0; TURNS as usize];
        for (index, card) in indices.iter_mut().zip(cards) {
            *index = card.index() as u8;
        }
        let load =
            |start: usize| u8x16::new(*indices[start..].first_chunk().expect("16 turns are left"));

        let mut turns = Self { repeats: 0, jacks: 0, points: [0; 2] };
        for start in [0, 16, 32] {
            let bits = |lanes: u8x16| u64::from(lanes.to_bitmask()) << start;
            let cards = load(start);
            let jacks = ranks(cards).simd_eq(all(Card::new(rank::JACK, 0)));
            let aces = ranks(cards).simd_eq(all(Card::new(rank::ACE, 0)));
            let ten = cards.simd_eq(all(TEN_OF_DIAMONDS));
            turns.jacks |= bits(jacks);
            turns.points[0] |= bits(jacks | aces | ten);
            turns.points[1] |= bits(cards.simd_eq(all(TWO_OF_CLUBS)) | ten);
        }
        for start in [1, 16, 32] {
            turns.repeats |=
                u64::from(ranks(load(start)).simd_eq(ranks(load(start - 1))).to_bitmask()) << start;
        }
        turns
    }

    #[inline(always)]
    fn haul(&self, turns: u64) -> Haul {
        let [ones, twos] = self.points;
        Haul::new(
            turns.count_ones(),
            (turns & ones).count_ones() + 2 * (turns & twos).count_ones(),
            0,
        )
    }
}

/// The first, third, fifth and so on of each run of ones. A carry runs through those that start
/// even.
#[inline(always)]
fn every_other(runs: u64) -> u64 {
    let starts = runs & !(runs << 1);
    let from_even = runs & !(runs + (starts & EVEN));
    from_even & EVEN | runs & !from_even & !EVEN
}

/// Spreads `marked` down through the turns that are `open`.
#[inline(always)]
fn spread_down(mut marked: u64, mut open: u64) -> u64 {
    for step in [1, 2, 4, 8, 16, 32] {
        marked |= open & marked >> step;
        open &= open >> step;
    }
    marked
}

impl Table {
    /// Ends the hand as [`Table::play`] would, from the start of a round. Earlier turns of `cards`
    /// are not read.
    #[inline(always)]
    pub(crate) fn play_out(&mut self, cards: &Sequence, face_down: CardSet) {
        let Table { pile, rules, turn, top, .. } = *self;
        debug_assert!(turn < TURNS && turn.is_multiple_of(2));
        let turns = Turns::new(cards);
        let first = 1u64 << turn;
        let end = 1u64 << TURNS;
        let first_if = |holds: bool| u64::from(holds) << turn;
        let left = end - first;
        let after_empty = first_if(pile.cards() == 0);

        let matches =
            turns.repeats & !first | first_if(cards[usize::from(turn)].rank_index() == top);
        // A take empties the pile, so the card after it cannot take.
        let takes = every_other((matches | turns.jacks) & left & !after_empty);
        let on_single = takes & (takes << 2 | after_empty << 1 | first_if(pile.cards() == 1));
        let bonuses = if rules.last_card_pishti { on_single } else { on_single & !(end >> 1) };
        let pishtis = bonuses & if rules.jack_on_single { !0 } else { matches };
        let doubles = bonuses & matches & turns.jacks;

        let after_last_take = u64::BITS - takes.leading_zeros();
        let stays = left >> after_last_take << after_last_take;
        let to_mover = spread_down(takes & EVEN, !takes) & left;
        // The pile that lies there now goes where the first card goes.
        let with_pile = |share: u64| turns.haul(share) + pile.only_if(share & first != 0);
        let gain = |share: u64| {
            let count = (pishtis & share).count_ones();
            with_pile(share)
                + Haul::new(0, PISHTI_POINTS * (count + (doubles & share).count_ones()), count)
        };

        let table = self;
        table.taken =
            [table.taken[0] + gain(to_mover), table.taken[1] + gain(left & !to_mover & !stays)];
        table.pile = with_pile(stays);
        if takes != 0 {
            table.last_take = after_last_take as u8 - 1;
        }
        table.last_rank = cards[cards.len() - 1].rank_index();
        table.top = if stays == 0 { NO_TOP } else { table.last_rank };
        table.shown = CardSet::deck(52) - face_down;
        table.turn = TURNS;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Game, GameExt, Start},
        games::pishti::rules::{Pishti, ROUND},
        rng::Rng,
        testing::options,
    };

    #[test]
    fn a_sequence_ends_at_the_table_that_single_turns_do() {
        let rule_sets =
            ["", "last_card_pishti=false", "jack_on_single=true"].map(options::<Pishti>);
        let mut rng = Rng::new(1);
        for (options, case) in rule_sets.iter().cycle().zip(0..6000) {
            // A sorted deck with few swaps is rich in pishtis, and one dealt by suit in long piles.
            let by_suit = |index: usize| Card::new((index % 13) as u8, (index / 13) as u8);
            let mut deck: [Card; 52] =
                std::array::from_fn(if case % 2 == 0 { Card::from_index } else { by_suit });
            deck.rotate_left(rng.below(52));
            for _ in 0..rng.below(60) {
                deck.swap(rng.below(52), rng.below(52));
            }
            let cards: &Sequence = deck.last_chunk().unwrap();
            let mut state = Pishti::deal(Pishti::rules(options), &deck, Start::new(case / 2 % 2));
            let mut ends = Vec::new();
            for &card in cards {
                if state.table.turn.is_multiple_of(ROUND) {
                    let mut at_once = state.table;
                    at_once.play_out(cards, state.face_down);
                    ends.push(at_once);
                }
                state.table.play(card);
            }
            assert_eq!(ends, [state.table; 6], "{deck:?}");
        }
    }
}
