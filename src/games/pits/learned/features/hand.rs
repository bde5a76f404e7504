//! The features of the hand that a move leaves, by its split into the fewest melds.

use super::{GRADES, PLAIN_RANKS, above, grade, in_runs, position, sets_above};
use crate::{
    cards::{CardSet, rank},
    games::pits::{
        counter::Split,
        rules::{JOKERS, TWOS, WILD, Wilds, readings},
    },
    learn::Block,
};

// The whole hand.
const CARDS_BY_ONE_MELD: Block<2> = Block::after(position::END, [12, 2]);
const MELDS_BY_WILDS: Block<2> = CARDS_BY_ONE_MELD.then([8, 4]);
const BEST_CARD_BY_MELDS: Block<2> = MELDS_BY_WILDS.then([6, 4]);
const MELDS_BY_SHORTEST: Block<2> = BEST_CARD_BY_MELDS.then([6, 8]);
const MELDS_BY_THREATS: Block<2> = MELDS_BY_SHORTEST.then([5, GRADES]);
// Its singles and sets.
const SET_BY_RANK: Block<2> = MELDS_BY_THREATS.then([3, PLAIN_RANKS]);
const SET_BY_HIGHER_UNSEEN: Block<2> = SET_BY_RANK.then([3, GRADES]);
const SET_BY_TENTHS_HIGHER: Block<2> = SET_BY_HIGHER_UNSEEN.then([2, 10]);
const SET_BY_HIGHER_SETS: Block<2> = SET_BY_TENTHS_HIGHER.then([2, 8]);
const BEST_SET_BY_WILDS_BY_HIGHER_SETS: Block<3> = SET_BY_HIGHER_SETS.then([2, 3, 6]);
const SINGLES_BY_SETS: Block<2> = BEST_SET_BY_WILDS_BY_HIGHER_SETS.then([7, 4]);
const SECOND_SINGLE: Block<1> = SINGLES_BY_SETS.then([GRADES]);
const LOSERS_BY_WINNERS: Block<2> = SECOND_SINGLE.then([7, 6]);
const UNSURE_BY_SURE_BY_THREATS: Block<3> = LOSERS_BY_WINNERS.then([4, 3, 6]);
const HURRY_BY_BURDEN: Block<2> = UNSURE_BY_SURE_BY_THREATS.then([2, 24]);
// Its runs.
const RUN_CARDS_BY_TOP: Block<2> = HURRY_BY_BURDEN.then([5, 4]);
const RUN_ENDS_BY_RANK: Block<2> = RUN_CARDS_BY_TOP.then([2, PLAIN_RANKS]);
const RUN_COPIES_BY_RANK: Block<2> = RUN_ENDS_BY_RANK.then([2, PLAIN_RANKS]);
const RUNS_BY_SETS: Block<2> = RUN_COPIES_BY_RANK.then([2, 5]);
const SUITED_RUN: Block<1> = RUNS_BY_SETS.then([1]);
// Its wild cards.
const TWOS_BY_JOKERS: Block<2> = SUITED_RUN.then([4, 3]);
const PAIRS_IN_A_ROW: Block<1> = TWOS_BY_JOKERS.then([1]);
const GAPS_FOR_A_JOKER: Block<1> = PAIRS_IN_A_ROW.then([3]);
const SAVED_BY_A_JOKER_BY_MELDS: Block<2> = GAPS_FOR_A_JOKER.then([3, 5]);

pub(super) const END: usize = SAVED_BY_A_JOKER_BY_MELDS.end();

/// The hand that a move leaves, and what it is up against.
#[derive(Clone, Copy)]
pub(super) struct Left {
    pub(super) hand: CardSet,
    pub(super) split: Split,
    pub(super) unseen: CardSet,
    /// The cards of the rival who is nearest to going out.
    pub(super) shortest: usize,
    /// The grade of the threats to the meld that was just played, if one was.
    pub(super) threats: Option<usize>,
}

impl Left {
    #[inline(always)]
    pub(super) fn describe(self, add: &mut impl FnMut(usize)) {
        let Self { hand, split, unseen, .. } = self;
        let melds = split.melds();
        let wilds = (hand & WILD).len();
        let mut one_meld = melds <= 1 && wilds == 0;
        if wilds > 0 {
            // Free wild cards give more readings, but to the same hands.
            readings(hand, Wilds::Lower, |_| one_meld = true);
        }
        add(CARDS_BY_ONE_MELD.at([hand.len(), one_meld.into()]));
        if hand.is_empty() {
            return;
        }
        add(MELDS_BY_WILDS.at([melds, wilds]));
        add(BEST_CARD_BY_MELDS
            .at([grade(above(hand.highest().rank_index(), unseen)), melds.saturating_sub(1)]));
        add(MELDS_BY_SHORTEST.at([melds, self.shortest - 1]));
        if let Some(threats) = self.threats {
            add(MELDS_BY_THREATS.at([melds, threats]));
        }
        let in_sets = self.describe_sets(add);
        if split.runs() > 0 {
            self.describe_runs(hand.len() - wilds - in_sets, add);
        }
        if wilds > 0 {
            self.describe_wilds(add);
        }
    }

    /// Returns the number of cards in them. A winner will probably take its trick, and a sure one
    /// must.
    #[inline(always)]
    fn describe_sets(self, add: &mut impl FnMut(usize)) -> usize {
        let Self { hand, split, unseen, .. } = self;
        let wilds = (hand & WILD).len();
        let wilds_unseen = (unseen & WILD).len();
        let mut cards = 0;
        let mut singles = 0;
        let mut winners = 0;
        let mut sure = 0;
        let mut burden = 0;
        let mut best_set = None;
        for (rank, width) in split.sets() {
            let higher = above(rank, unseen);
            let higher_sets = sets_above(rank, width, unseen);
            let tenths = 10 * higher / unseen.len().max(1);
            add(SET_BY_RANK.at([width - 1, rank.into()]));
            if grade(higher) < GRADES - 1 {
                add(SET_BY_HIGHER_UNSEEN.at([width - 1, grade(higher)]));
            }
            if width <= 2 {
                add(SET_BY_TENTHS_HIGHER.at([width - 1, tenths]));
            }
            if width > 1 {
                add(SET_BY_HIGHER_SETS.at([width - 2, higher_sets]));
                best_set = Some([width - 2, wilds_unseen.div_ceil(2), higher_sets]);
            } else {
                singles += 1;
                // The lowest single can go last, so the next one is the first that needs help.
                if singles == 2 {
                    add(SECOND_SINGLE.at([grade(higher)]));
                }
            }
            cards += width;
            winners += usize::from(higher_sets <= usize::from(width > 1));
            sure += usize::from(
                wilds_unseen < width && sets_above(rank, width - wilds_unseen, unseen) == 0,
            );
            burden += 2 * tenths / (width + 1);
        }
        if let Some(place) = best_set {
            add(BEST_SET_BY_WILDS_BY_HIGHER_SETS.at(place));
        }
        let sets = split.melds() - split.runs();
        let sure_wilds = (hand & if (unseen & JOKERS).is_empty() { WILD } else { JOKERS }).len();
        let unsure = (split.melds() - sure).saturating_sub(1);
        let threats = self.threats.map_or(5, |grade| grade.min(4));
        add(SINGLES_BY_SETS.at([singles, sets - singles]));
        add(LOSERS_BY_WINNERS.at([sets - winners, winners + wilds]));
        add(UNSURE_BY_SURE_BY_THREATS.at([unsure, sure + sure_wilds, threats]));
        // A wild card makes up for about one low single.
        add(HURRY_BY_BURDEN
            .at([usize::from(self.shortest <= 3), (burden + 20).saturating_sub(7 * wilds) / 3]));
        cards
    }

    #[inline(always)]
    fn describe_runs(self, cards: usize, add: &mut impl FnMut(usize)) {
        let plain = self.hand - WILD;
        let split = self.split;
        let in_runs = in_runs(self.hand, self.split);
        let top = usize::from(in_runs.highest().rank_index());
        add(RUN_ENDS_BY_RANK.at([0, in_runs.lowest().rank_index().into()]));
        add(RUN_ENDS_BY_RANK.at([1, top]));
        add(RUNS_BY_SETS.at([split.runs() - 1, split.melds() - split.runs()]));
        add(RUN_CARDS_BY_TOP.at([cards - 3, top / 3]));
        for card in in_runs.one_of_each_rank() {
            add(RUN_COPIES_BY_RANK
                .at([plain.count_of(card.rank_index()) - 1, card.rank_index().into()]));
        }
        if plain.0 & plain.0 >> 4 & plain.0 >> 8 != 0 {
            add(SUITED_RUN.at([0]));
        }
    }

    #[inline(always)]
    fn describe_wilds(self, add: &mut impl FnMut(usize)) {
        let hand = self.hand;
        let plain = self.hand - WILD;
        let melds = self.split.melds();
        add(TWOS_BY_JOKERS.at([(hand & TWOS).len(), (hand & JOKERS).len()]));
        let pairs = plain.ranks_with(2).0;
        if pairs & (pairs >> 4 | pairs >> 8) != 0 {
            add(PAIRS_IN_A_ROW.at([0]));
        }
        if (hand & JOKERS).is_empty() {
            return;
        }
        let singles = (plain.ranks_with(1) - plain.ranks_with(2)).0 & self.split.set_counts();
        add(GAPS_FOR_A_JOKER.at([CardSet(singles & (singles >> 4 | singles >> 8)).len()]));
        let held = plain.ranks_with(1).0;
        let make_a_run = CardSet(held << 4 & (held >> 4 | held << 8) | held >> 4 & held >> 8);
        let mut fewest = melds;
        for card in ((make_a_run - plain) & CardSet::below_rank(rank::TWO)).one_of_each_rank() {
            fewest = fewest.min(Split::fewest(plain | CardSet::of(card)).melds());
        }
        add(SAVED_BY_A_JOKER_BY_MELDS.at([melds - fewest, fewest.saturating_sub(1)]));
    }
}
