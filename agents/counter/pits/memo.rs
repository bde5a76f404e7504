//! `counter` for a search, which meets much the same hands in rollout after rollout.

use super::{Ideas, Offer, cheapest};
use crate::{
    cards::CardSet,
    cpu::{apply, multiversioned},
    rules::{
        View,
        pits::{Move, Pits},
    },
};

const SLOT_BITS: u32 = 11;
/// It forgets everything once it holds this many, which is about 400 kB.
const MOST_OFFERS: usize = 1 << 14;

/// For recent hands, each with the meld that it had to beat, the moves that could be the cheapest.
#[derive(Default)]
pub(crate) struct Memo {
    slots: Vec<Slot>,
    offers: Vec<Offer>,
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
        if view.is_plainly_stuck() {
            return Move::Pass;
        }
        if view.table.exchange.step().is_some() {
            return cheapest(Ideas::ALL, view);
        }
        let beat = view.table.beat.map_or([0; 3], |beat| [beat.width(), beat.length(), beat.strength()]);
        let trick = u32::from_le_bytes([beat[0], beat[1], beat[2], view.table.rules.any_wilds.into()]);
        let hash = (view.hand.0 ^ u64::from(trick) << 35).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let place = (hash >> (64 - SLOT_BITS)) as usize;
        let slot = match self.slots.get(place) {
            Some(&slot) if (slot.hand, slot.trick) == (view.hand, trick) => slot,
            _ => fill(self, place, view, trick),
        };
        let mut best = (i32::MAX, Move::Pass);
        match &self.offers[slot.first.into()..slot.end.into()] {
            [only] => return only.mv,
            offers => {
                for offer in offers {
                    let cost = Ideas::ALL.cost_at_table(view, *offer);
                    if cost < best.0 {
                        best = (cost, offer.mv);
                    }
                }
            }
        }
        best.1
    }
}

#[apply(multiversioned)]
fn fill(memo: &mut Memo, place: usize, view: View<'_, Pits>, trick: u32) -> Slot {
    if memo.slots.is_empty() || memo.offers.len() > MOST_OFFERS {
        (memo.slots, memo.offers) = (vec![Slot::default(); 1 << SLOT_BITS], Vec::new());
    }
    let (first, is_reply, mut sure) = (memo.offers.len(), view.table.beat.is_some(), i32::MAX);
    view.for_each_candidate(
        #[inline(always)]
        |mv| {
            let offer = Ideas::ALL.offer(view, mv);
            sure = sure.min(offer.range(is_reply)[1]);
            memo.offers.push(offer);
        },
    );
    memo.offers.extract_if(first.., |offer| offer.range(is_reply)[0] > sure).for_each(drop);
    memo.slots[place] = Slot { hand: view.hand, trick, first: first as u16, end: memo.offers.len() as u16 };
    memo.slots[place]
}
