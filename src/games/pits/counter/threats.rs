//! How much of what is unseen could beat a meld.

use crate::{
    cards::{CardSet, EACH_RANK, rank},
    games::pits::rules::{JOKERS, Meld, Rules, TWOS, WILD},
};

/// A rough count of the ways in which `unseen` cards beat `meld`. It is 0 only if there is none.
#[inline(always)]
pub(crate) fn threats(meld: Meld, unseen: CardSet, rules: Rules) -> usize {
    let mut count = by_lower_wilds(meld, unseen);
    // Only against natural twos does it matter that a two can stand for a joker.
    if rules.any_wilds && meld.length() == 1 && meld.top() == rank::TWO && meld.is_natural() {
        count += ((unseen & TWOS).len()).min((unseen & WILD).len() / usize::from(meld.width()));
    }
    count
}

#[inline(always)]
fn by_lower_wilds(meld: Meld, unseen: CardSet) -> usize {
    let higher = |cards: CardSet| cards - CardSet::below_rank(meld.least_top_to_beat());
    match (meld.width(), meld.length()) {
        (1, 1) => higher(unseen).len(),
        (width, 1) => {
            let wilds = (unseen & WILD).len() as u8;
            let ranks_with = |count: u8| {
                (higher(unseen).ranks_with(count.min(5)).0 & EACH_RANK).count_ones() as usize
            };
            let with_one_wild = if wilds > 0 { ranks_with(width - 1) } else { 0 };
            ranks_with(width)
                + with_one_wild
                + ranks_with(width.saturating_sub(wilds).max(1)).min(1)
        }
        (1, length) => {
            let plain = unseen - WILD;
            let suited = run_tops(plain, length);
            let jokers = (unseen & JOKERS).len();
            if meld.is_suited() {
                higher(suited).len() + jokers
            } else {
                higher(run_tops(plain.ranks_with(1), length)).len() / 4 + suited.len() + jokers
            }
        }
        (width, length) => {
            let natural = higher(run_tops((unseen - JOKERS).ranks_with(width), length)).len() / 4;
            natural + usize::from(!(unseen & WILD).is_empty())
        }
    }
}

/// The cards that top `length` cards of one suit in a row.
#[inline(always)]
fn run_tops(cards: CardSet, length: u8) -> CardSet {
    (1..length).fold(cards, |tops, _| CardSet(tops.0 << 4) & cards)
}
