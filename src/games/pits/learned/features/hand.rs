//! The features of the hand that a move leaves, by its split into the fewest melds.

use super::{GRADES, List, PLAIN_RANKS, above, grade, in_runs, position, sets_above, tally::Tally};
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
pub(super) const SET_BY_RANK: Block<2> = MELDS_BY_THREATS.then([3, PLAIN_RANKS]);
pub(super) const SET_BY_HIGHER_UNSEEN: Block<2> = SET_BY_RANK.then([3, GRADES]);
pub(super) const SET_BY_TENTHS_HIGHER: Block<2> = SET_BY_HIGHER_UNSEEN.then([2, 10]);
pub(super) const SET_BY_HIGHER_SETS: Block<2> = SET_BY_TENTHS_HIGHER.then([2, 8]);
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
    pub(super) tally: Tally,
    pub(super) unseen: CardSet,
    /// The cards of the rival who is nearest to going out.
    pub(super) shortest: usize,
    /// The grade of the threats to the meld that was just played, if one was.
    pub(super) threats: Option<usize>,
}

impl Left {
    #[inline(always)]
    pub(super) fn describe(self, list: &mut List) {
        let Self { hand, split, unseen, .. } = self;
        let melds = split.melds();
        let wilds = (hand & WILD).len();
        let mut one_meld = melds <= 1 && wilds == 0;
        if wilds > 0 {
            // Free wild cards give more readings, but to the same hands.
            readings(hand, Wilds::Lower, |_| one_meld = true);
        }
        list.add(CARDS_BY_ONE_MELD.at([hand.len(), one_meld.into()]));
        list.add(MELDS_BY_WILDS.at([melds, wilds]));
        list.add(
            BEST_CARD_BY_MELDS
                .at([grade(above(hand.highest().rank_index(), unseen)), melds.saturating_sub(1)]),
        );
        list.add(MELDS_BY_SHORTEST.at([melds, self.shortest - 1]));
        if let Some(threats) = self.threats {
            list.add(MELDS_BY_THREATS.at([melds, threats]));
        }
        self.describe_sets(list);
        if split.runs() > 0 {
            self.describe_runs(hand.len() - wilds - usize::from(self.tally.cards()), list);
        }
        if wilds > 0 {
            self.describe_wilds(list);
        }
    }

    #[inline(always)]
    fn describe_sets(self, list: &mut List) {
        let Self { hand, split, tally, unseen, .. } = self;
        let wilds = (hand & WILD).len();
        let [winners, sure, burden] =
            [tally.winners(), tally.sure(), tally.burden()].map(usize::from);
        let singles = split.ranks_of_width(1);
        // The lowest single can go last, so the next one is the first that needs help.
        let second = (singles.without_lowest() | JOKERS).lowest().rank_index();
        let singles = singles.len();
        list.add_if(singles > 1, SECOND_SINGLE.at([grade(above(second, unseen))]));
        let wide = split.ranks_from_width(2);
        let best = CardSet(wide.0 | 1).highest().rank_index();
        let width = split.width_at(best).max(2);
        let place = [width - 2, (unseen & WILD).len().div_ceil(2), sets_above(best, width, unseen)];
        list.add_if(!wide.is_empty(), BEST_SET_BY_WILDS_BY_HIGHER_SETS.at(place));
        let sets = split.melds() - split.runs();
        let sure_wilds = (hand & if (unseen & JOKERS).is_empty() { WILD } else { JOKERS }).len();
        let unsure = (split.melds() - sure).saturating_sub(1);
        let threats = self.threats.map_or(5, |grade| grade.min(4));
        list.add(SINGLES_BY_SETS.at([singles, sets - singles]));
        list.add(LOSERS_BY_WINNERS.at([sets - winners, winners + wilds]));
        list.add(UNSURE_BY_SURE_BY_THREATS.at([unsure, sure + sure_wilds, threats]));
        // A wild card makes up for about one low single.
        list.add(
            HURRY_BY_BURDEN
                .at([usize::from(self.shortest <= 3), (burden + 20).saturating_sub(7 * wilds) / 3]),
        );
    }

    #[inline(always)]
    fn describe_runs(self, cards: usize, list: &mut List) {
        let plain = self.hand - WILD;
        let split = self.split;
        let in_runs = in_runs(self.hand, self.split);
        let top = usize::from(in_runs.highest().rank_index());
        list.add(RUN_ENDS_BY_RANK.at([0, in_runs.lowest().rank_index().into()]));
        list.add(RUN_ENDS_BY_RANK.at([1, top]));
        list.add(RUNS_BY_SETS.at([split.runs() - 1, split.melds() - split.runs()]));
        list.add(RUN_CARDS_BY_TOP.at([cards - 3, top / 3]));
        for card in in_runs.one_of_each_rank() {
            list.add(
                RUN_COPIES_BY_RANK
                    .at([plain.count_of(card.rank_index()) - 1, card.rank_index().into()]),
            );
        }
        list.add_if(plain.0 & plain.0 >> 4 & plain.0 >> 8 != 0, SUITED_RUN.at([0]));
    }

    #[inline(always)]
    fn describe_wilds(self, list: &mut List) {
        let hand = self.hand;
        let plain = self.hand - WILD;
        let melds = self.split.melds();
        list.add(TWOS_BY_JOKERS.at([(hand & TWOS).len(), (hand & JOKERS).len()]));
        let pairs = plain.ranks_with(2).0;
        list.add_if(pairs & (pairs >> 4 | pairs >> 8) != 0, PAIRS_IN_A_ROW.at([0]));
        if (hand & JOKERS).is_empty() {
            return;
        }
        let singles = (plain.ranks_with(1) - plain.ranks_with(2)).0 & self.split.set_counts();
        list.add(GAPS_FOR_A_JOKER.at([CardSet(singles & (singles >> 4 | singles >> 8)).len()]));
        let held = plain.ranks_with(1).0;
        let make_a_run = CardSet(held << 4 & (held >> 4 | held << 8) | held >> 4 & held >> 8);
        let mut fewest = melds;
        for card in ((make_a_run - plain) & CardSet::below_rank(rank::TWO)).one_of_each_rank() {
            fewest = fewest.min(Split::fewest(plain | CardSet::of(card)).melds());
        }
        list.add(SAVED_BY_A_JOKER_BY_MELDS.at([melds - fewest, fewest.saturating_sub(1)]));
    }
}
