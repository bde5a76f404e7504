//! `counter` for a search, which meets much the same hands in rollout after rollout.

use super::{Ideas, Offer, Rivals, cheapest};
use crate::{
    cards::CardSet,
    cpu::{apply, multiversioned},
    rules::{
        View,
        pits::{Move, Pits},
    },
};

const SLOT_BITS: u32 = 13;
const WEIGHT_BITS: u32 = 11;
/// It forgets everything once it holds this many, which is about 400 kB.
const MOST_OFFERS: usize = 1 << 14;

/// For recent hands, each with the meld that it had to beat, the moves that could be the cheapest.
#[derive(Default)]
pub(crate) struct Memo {
    slots: Vec<Slot>,
    offers: Vec<Offer>,
    /// What recent hands weighed, each with its count of each rank.
    weights: Vec<(u64, (i32, u8))>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// Empty in a free slot.
    hand: CardSet,
    trick: u32,
    /// A range of the offers.
    first: u16,
    end: u16,
}

impl Memo {
    /// The move of [`super::choose`] with all five ideas.
    #[inline(always)]
    pub(in crate::agents) fn choose(&mut self, view: View<'_, Pits>) -> Move {
        if view.table.exchange.step().is_some() {
            return cheapest(Ideas::ALL, view);
        }
        let beat = view.table.beat.map_or([0; 3], |beat| [beat.width(), beat.length(), beat.strength()]);
        let trick = u32::from_le_bytes([beat[0], beat[1], beat[2], view.table.rules.any_wilds.into()]);
        let place = place_of(view.hand.0 ^ u64::from(trick) << 35, SLOT_BITS);
        let slot = match self.slots.get(place) {
            Some(&slot) if (slot.hand, slot.trick) == (view.hand, trick) => slot,
            _ => fill(self, place, view, trick),
        };
        let offers = &self.offers[slot.first.into()..slot.end.into()];
        if let [only] = offers {
            return only.mv;
        }
        let (rivals, mut best) = (Rivals::new(Ideas::ALL, view), i64::MAX);
        for (place, &offer) in (0..).zip(offers) {
            best = best.min(i64::from(rivals.cost(offer)) << 16 | place);
        }
        offers[best as u16 as usize].mv
    }
}

#[inline(always)]
fn place_of(key: u64, bits: u32) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize
}

#[apply(multiversioned)]
fn fill(memo: &mut Memo, place: usize, view: View<'_, Pits>, trick: u32) -> Slot {
    if memo.slots.is_empty() || memo.offers.len() > MOST_OFFERS {
        (memo.slots, memo.offers) = (vec![Slot::default(); 1 << SLOT_BITS], Vec::new());
        memo.weights.resize(1 << WEIGHT_BITS, (u64::MAX, (0, 0)));
    }
    let (first, is_reply, mut sure) = (memo.offers.len(), view.table.beat.is_some(), i32::MAX);
    view.for_each_candidate(
        #[inline(always)]
        |mv| {
            let offer = Ideas::ALL.offer_by(
                view,
                mv,
                #[inline(always)]
                |hand| {
                    let known = &mut memo.weights[place_of(hand.rank_counts(), WEIGHT_BITS)];
                    if known.0 != hand.rank_counts() {
                        *known = (hand.rank_counts(), Ideas::ALL.weigh(hand));
                    }
                    known.1
                },
            );
            sure = sure.min(offer.range(is_reply)[1]);
            memo.offers.push(offer);
        },
    );
    let mut end = first;
    for place in first..memo.offers.len() {
        memo.offers[end] = memo.offers[place];
        end += usize::from(memo.offers[end].range(is_reply)[0] <= sure);
    }
    memo.offers.truncate(end);
    memo.slots[place] = Slot { hand: view.hand, trick, first: first as u16, end: end as u16 };
    memo.slots[place]
}
