//! `counter` for Pits. Each move costs the burden of the hand that it leaves, less what its five ideas
//! see in it, and the cheapest is played.

mod memo;
mod split;
#[cfg(test)]
mod tests;
mod threats;

pub(crate) use memo::Memo;
pub(in crate::agents) use split::Split;
pub(in crate::agents) use threats::threats;

use crate::{
    cards::CardSet,
    cpu::{apply, multiversioned},
    rules::{
        Engine, View,
        pits::{JOKERS, Meld, Move, Pits, SEATS, TWOS, Table},
    },
    settings::{Setting, Settings},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ideas {
    split: bool,
    count: bool,
    save_wilds: bool,
    block: bool,
    exchange: bool,
}

impl Ideas {
    pub(crate) const ALL: Self = Self { split: true, count: true, save_wilds: true, block: true, exchange: true };

    pub(in crate::agents) fn new(given: &Settings) -> Self {
        Self {
            split: given.switch("split"),
            count: given.switch("count"),
            save_wilds: given.switch("save_wilds"),
            block: given.switch("block"),
            exchange: given.switch("exchange"),
        }
    }
}

pub(in crate::agents) const SUMMARY: &str = "counts cards and plays by five ideas";

pub(in crate::agents) fn parameters() -> Vec<Setting> {
    vec![
        Setting::switch("split", true, "split the hand into the fewest melds, and keep its runs whole"),
        Setting::switch("count", true, "count the unseen cards, to know which melds cannot be beaten"),
        Setting::switch("save_wilds", true, "keep twos and jokers for when they win the lead"),
        Setting::switch("block", true, "stand in the way of a player who is about to go out"),
        Setting::switch("exchange", true, "give and take the cards that leave the best hand"),
    ]
}

// Costs are in hundredths of the burden of a middling single.
const RUN: i32 = 200;
/// A single, a pair and a wider set of threes.
const SET: [i32; 3] = [175, 210, 230];
/// What each of them sheds with the square of its rank, in sixteenths.
const HEIGHT: [i32; 3] = [12, 20, 16];
const TWO_KEPT: i32 = 170;
const JOKER_KEPT: i32 = 235;
/// Winning the lead, by the plain melds left to play: none, one, and so on.
const LEAD_WON: [u16; 5] = [480, 480, 250, 130, 60];
/// Keeping the lead, which is worth a sure meld only just before the last one.
const LEAD_KEPT: [u16; 5] = [650, 650, 25, 0, 0];
/// Being left with nothing but wild cards, or with one meld beside them.
const NEARLY_OUT: [i32; 5] = [160, 70, 0, 0, 0];
/// Each way to beat a meld of just the size that another seat has left.
const OPEN_DOOR: i32 = 8;
const MOST_DOORS: usize = 8;
/// Raising a trick on which another seat could go out.
const RAISE_EXIT: i32 = 120;
/// Beating a seat that has a card or two left.
const DENY_LEAD: i32 = 75;

const fn set_burden(rank: usize, width: usize) -> i32 {
    let kind = match width {
        0 => return 0,
        1 | 2 => width - 1,
        _ => 2,
    };
    SET[kind] - HEIGHT[kind] * (rank * rank) as i32 / 16
}

/// For each two plain ranks, the burden of their sets by the byte that holds both widths.
static SET_BURDENS: [[i16; 256]; 6] = {
    let mut burdens = [[0; 256]; 6];
    let mut index = 0;
    while index < 6 * 256 {
        let (pair, widths) = (index / 256, index % 256);
        burdens[pair][widths] = (set_burden(2 * pair, widths % 16) + set_burden(2 * pair + 1, widths / 16)) as i16;
        index += 1;
    }
    burdens
};

#[inline(always)]
pub(in crate::agents) fn choose(ideas: Ideas, view: View<'_, Pits>) -> Move {
    if view.is_plainly_stuck() { Move::Pass } else { cheapest(ideas, view) }
}

#[apply(multiversioned)]
fn cheapest(ideas: Ideas, view: View<'_, Pits>) -> Move {
    let mut best = (i32::MAX, Move::Pass);
    view.for_each_candidate(
        #[inline(always)]
        |mv| {
            let cost = ideas.cost(view, mv);
            if cost < best.0 {
                best = (cost, mv);
            }
        },
    );
    best.1
}

/// Visits each move of the short list with its cost by all five ideas.
#[inline(always)]
pub(in crate::agents) fn for_each_cost(view: View<'_, Pits>, mut visit: impl FnMut(Move, i32)) {
    view.for_each_candidate(
        #[inline(always)]
        |mv| visit(mv, Ideas::ALL.cost(view, mv)),
    );
}

/// A move, with the part of its cost that the seat's own hand decides.
#[derive(Clone, Copy)]
struct Offer {
    mv: Move,
    cost: i32,
    /// What the lead is worth, if the move is a meld that leaves cards to play.
    lead: Option<u16>,
}

impl Offer {
    /// The least and the most that it can cost at any table.
    #[inline(always)]
    fn range(self, is_reply: bool) -> [i32; 2] {
        let Some(lead) = self.lead else { return [self.cost; 2] };
        let blocking = if is_reply { RAISE_EXIT + DENY_LEAD } else { 0 };
        [self.cost - i32::from(lead) - blocking, self.cost + OPEN_DOOR * MOST_DOORS as i32]
    }
}

impl Ideas {
    #[inline(always)]
    fn cost(self, view: View<'_, Pits>, mv: Move) -> i32 {
        self.cost_at_table(view, self.offer(view, mv))
    }

    #[inline(always)]
    fn offer(self, view: View<'_, Pits>, mv: Move) -> Offer {
        let fixed = |cost| Offer { mv, cost, lead: None };
        let after = match mv {
            Move::Play(meld) if meld.cards == view.hand => {
                return fixed(i32::MIN + i32::from(u8::MAX - meld.strength()));
            }
            Move::Give(card) if !self.exchange => return fixed(card.rank_index().into()),
            Move::Take(card) if !self.exchange => return fixed(-i32::from(card.rank_index())),
            Move::Play(meld) => view.hand - meld.cards,
            Move::Give(card) => view.hand.without(card),
            Move::Take(card) => view.hand | CardSet::of(card),
            Move::Pass => view.hand,
        };
        let split = self.split(after);
        let (burden, melds) = (self.burden(after, split), split.melds().min(LEAD_WON.len() - 1));
        let Move::Play(_) = mv else { return fixed(burden) };
        let lead = if view.table.beat.is_some() { LEAD_WON[melds] } else { LEAD_KEPT[melds] };
        Offer { mv, cost: burden - NEARLY_OUT[melds], lead: Some(lead) }
    }

    #[inline(always)]
    fn cost_at_table(self, view: View<'_, Pits>, offer: Offer) -> i32 {
        let Offer { mv: Move::Play(meld), mut cost, lead: Some(lead) } = offer else { return offer.cost };
        let unseen = if self.count { view.unseen() } else { CardSet::deck(Pits::CARDS) - view.hand };
        let threats = threats(meld, unseen, view.table.rules);
        if threats == 0 {
            cost -= i32::from(lead);
        }
        if self.block {
            cost += cost_of_exits(view.table, meld, threats);
        }
        cost
    }

    #[inline(always)]
    fn split(self, hand: CardSet) -> Split {
        if self.split { Split::fewest(hand) } else { Split::without_runs(hand) }
    }

    /// How hard a hand is to be rid of.
    #[inline(always)]
    fn burden(self, hand: CardSet, split: Split) -> i32 {
        let sets = SET_BURDENS.iter().zip(split.set_counts().to_le_bytes());
        let mut burden = RUN * split.runs() as i32;
        burden += sets.map(|(burdens, widths)| i32::from(burdens[usize::from(widths)])).sum::<i32>();
        if self.save_wilds {
            burden -= TWO_KEPT * (hand & TWOS).len() as i32 + JOKER_KEPT * (hand & JOKERS).len() as i32;
        }
        burden
    }
}

/// What `meld` does for the seats that are about to go out.
#[inline(always)]
fn cost_of_exits(table: &Table, meld: Meld, threats: usize) -> i32 {
    let is_reply = table.beat.is_some();
    let could_go_out = |seat: usize| seat != table.mover() && table.counts[seat] == meld.width() * meld.length();
    let mut cost = 0;
    if (0..SEATS).any(could_go_out) {
        cost += OPEN_DOOR * threats.min(MOST_DOORS) as i32 - if is_reply { RAISE_EXIT } else { 0 };
    }
    if is_reply && (1..=2).contains(&table.counts[usize::from(table.owner)]) {
        cost -= DENY_LEAD;
    }
    cost
}
