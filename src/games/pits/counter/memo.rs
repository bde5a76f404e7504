//! `counter` for a search, which meets the same few hundred hands in rollout after rollout.

use std::hint::select_unpredictable as select;

use super::{Ideas, Offer, Rivals};
use crate::{
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    game::View,
    games::pits::rules::{Meld, Pits},
};

const SLOT_BITS: u32 = 13;
const WEIGHT_BITS: u32 = 11;
/// It forgets everything once it holds this many, which is about 400 kB.
const MOST_OFFERS: usize = 1 << 14;
/// The cost of going out, for each step of the meld's strength. It outweighs all else.
const GOING_OUT: i32 = -100_000;

/// For recent hands, each with the kind of trick that it met, the melds that could be the cheapest.
/// It plays as [`super::choose`] does with all five ideas, once the exchange is over.
#[derive(Default)]
pub(crate) struct Memo {
    slots: Vec<MemoEntry>,
    offers: Vec<Offer>,
    /// What recent hands weighed, each with its count of each rank.
    weights: Vec<(u64, (i32, u8))>,
}

#[derive(Clone, Copy, Default)]
struct MemoEntry {
    /// Empty in a free slot.
    hand: CardSet,
    trick: u32,
    /// A range of the offers, which run from the end of the short list to its start. A pass would
    /// cost 0.
    first: u16,
    end: u16,
}

impl Memo {
    #[inline(always)]
    pub(crate) fn lead(&mut self, view: View<'_, Pits>) -> Option<Meld> {
        match self.recall(view, None) {
            [only] => Some(only.meld),
            offers => cheapest(offers.iter().copied(), view, None),
        }
    }

    #[inline(always)]
    pub(crate) fn answer(&mut self, view: View<'_, Pits>, beat: Meld) -> Option<Meld> {
        if beat.length() > 1 && view.is_plainly_stuck() {
            return None;
        }
        // Sets are listed by strength, so one list serves for all of a width.
        let offers =
            self.recall(view, Some(if beat.length() == 1 { beat.weakest() } else { beat }));
        if offers.first()?.meld.beats(beat) {
            cheapest(offers.iter().copied(), view, Some(beat))
        } else {
            None
        }
    }

    /// [`Self::answer`] to a plain single, where the compiler is told the shape.
    #[inline(always)]
    pub(crate) fn over_single(&mut self, view: View<'_, Pits>, beat: Meld) -> Option<Card> {
        let offers = self.recall(view, Some(beat.weakest()));
        let singles = offers
            .iter()
            .map(|offer| Offer { meld: Meld::single(offer.meld.cards.lowest()), ..*offer });
        cheapest(singles, view, Some(beat)).map(|meld| meld.cards.lowest())
    }

    #[inline(always)]
    fn recall(&mut self, view: View<'_, Pits>, beat: Option<Meld>) -> &[Offer] {
        let shape = beat.map_or([0; 3], |beat| [beat.width(), beat.length(), beat.strength()]);
        let trick =
            u32::from_le_bytes([shape[0], shape[1], shape[2], view.table.rules.any_wilds.into()]);
        let place = place_of(view.hand.0 ^ u64::from(trick) << 35, SLOT_BITS);
        if self.slots.get(place).is_none_or(|slot| (slot.hand, slot.trick) != (view.hand, trick)) {
            let mut table = *view.table;
            table.beat = beat;
            let (first, end) = list(self, View { table: &table, ..view });
            self.slots[place] = MemoEntry { hand: view.hand, trick, first, end };
        }
        let slot = self.slots[place];
        &self.offers[slot.first.into()..slot.end.into()]
    }
}

/// Ties go to a pass, and then to the last of the `offers`.
#[inline(always)]
fn cheapest(
    offers: impl Iterator<Item = Offer>,
    view: View<'_, Pits>,
    beat: Option<Meld>,
) -> Option<Meld> {
    let rivals = Rivals::new(Ideas::ALL, view);
    let mut least = if beat.is_some() { -1 } else { i32::MAX };
    let mut best = None;
    for offer in offers {
        if beat.is_some_and(|beat| offer.meld.strength() <= beat.strength()) {
            break;
        }
        let cost = rivals.cost(offer);
        best = select(cost <= least, Some(offer.meld), best);
        least = least.min(cost);
    }
    best
}

#[inline(always)]
fn place_of(key: u64, bits: u32) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize
}

/// Adds the offers of a position, and returns their range.
#[apply(multiversioned)]
fn list(memo: &mut Memo, view: View<'_, Pits>) -> (u16, u16) {
    let Memo { slots, offers, weights } = memo;
    if slots.is_empty() || offers.len() > MOST_OFFERS {
        *slots = vec![MemoEntry::default(); 1 << SLOT_BITS];
        *offers = Vec::new();
        weights.resize(1 << WEIGHT_BITS, (u64::MAX, (0, 0)));
    }
    let first = offers.len();
    let mut pass = 0;
    view.for_each_candidate(
        #[inline(always)]
        |mv| {
            let left = view.hand - mv.cards_spent();
            let known = &mut weights[place_of(left.rank_counts(), WEIGHT_BITS)];
            if known.0 != left.rank_counts() {
                *known = (left.rank_counts(), Ideas::ALL.weigh(left));
            }
            let (burden, melds) = known.1;
            match mv.meld() {
                Some(meld) if left.is_empty() => {
                    offers.push(Offer {
                        meld,
                        cost: GOING_OUT * (1 + i32::from(meld.strength())),
                        lead: 0,
                    });
                }
                Some(meld) => offers.push(Offer::new(view, meld, (burden - pass, melds))),
                // A pass is listed first.
                None => pass = burden,
            }
        },
    );
    offers[first..].reverse();
    let end = first + keep_contenders(&mut offers[first..], view.table.beat.is_some());
    offers.truncate(end);
    (first as u16, end as u16)
}

/// Moves to the front the offers that could be the cheapest at some table, and counts them. A
/// higher `beat` may rule out the later replies, so only a pass or an earlier one can displace a
/// reply.
#[inline(always)]
fn keep_contenders(offers: &mut [Offer], is_reply: bool) -> usize {
    let most = |offer: &Offer| offer.range(is_reply)[1];
    let mut sure = if is_reply { 0 } else { offers.iter().map(most).fold(i32::MAX, i32::min) };
    let mut kept = 0;
    for place in 0..offers.len() {
        let offer = offers[place];
        offers[kept] = offer;
        kept += usize::from(offer.range(is_reply)[0] <= sure);
        sure = sure.min(most(&offer));
    }
    kept
}
