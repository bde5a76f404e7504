//! `counter` for Pits. Each move costs the burden of the hand that it leaves, less what its five
//! ideas see in it, and the cheapest is played.

mod memo;
mod split;
#[cfg(test)]
mod tests;
mod threats;

use std::hint::select_unpredictable as select;

pub(crate) use memo::Memo;
pub(crate) use split::Split;
pub(crate) use threats::threats;

use super::rules::{DECK, JOKERS, Meld, Move, Pits, Rules, TWOS};
use crate::{
    cards::CardSet,
    cpu::{apply, multiversioned},
    game::View,
    settings::{Setting, Settings},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ideas {
    split: bool,
    count: bool,
    save_wilds: bool,
    block: bool,
    exchange: bool,
}

impl Ideas {
    pub(crate) const ALL: Self =
        Self { split: true, count: true, save_wilds: true, block: true, exchange: true };

    pub(crate) fn new(given: &Settings) -> Self {
        Self {
            split: given.switch("split"),
            count: given.switch("count"),
            save_wilds: given.switch("save_wilds"),
            block: given.switch("block"),
            exchange: given.switch("exchange"),
        }
    }
}

pub(crate) const SUMMARY: &str = "counts cards and plays by five ideas";

pub(crate) fn parameters() -> Vec<Setting> {
    vec![
        Setting::switch(
            "split",
            true,
            "split the hand into the fewest melds, and keep its runs whole",
        ),
        Setting::switch(
            "count",
            true,
            "count the unseen cards, to know which melds cannot be beaten",
        ),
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
const LEAD_WON: [i32; 5] = [480, 480, 250, 130, 60];
/// Keeping the lead, which is worth a sure meld only just before the last one.
const LEAD_KEPT: [i32; 5] = [650, 650, 25, 0, 0];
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
        let pair = index / 256;
        let widths = index % 256;
        burdens[pair][widths] =
            (set_burden(2 * pair, widths % 16) + set_burden(2 * pair + 1, widths / 16)) as i16;
        index += 1;
    }
    burdens
};

#[inline(always)]
pub(crate) fn choose(ideas: Ideas, view: View<'_, Pits>) -> Move {
    if view.is_plainly_stuck() { Move::Pass } else { cheapest(ideas, view) }
}

#[apply(multiversioned)]
fn cheapest(ideas: Ideas, view: View<'_, Pits>) -> Move {
    let rivals = Rivals::new(ideas, view);
    let mut best = (i32::MAX, Move::Pass);
    view.for_each_candidate(
        #[inline(always)]
        |mv| {
            let cost = ideas.cost(view, rivals, mv);
            if cost < best.0 {
                best = (cost, mv);
            }
        },
    );
    best.1
}

/// Visits each move of the short list with its cost by all five ideas.
#[inline(always)]
pub(crate) fn for_each_cost(view: View<'_, Pits>, mut visit: impl FnMut(Move, i32)) {
    let rivals = Rivals::new(Ideas::ALL, view);
    view.for_each_candidate(
        #[inline(always)]
        |mv| visit(mv, Ideas::ALL.cost(view, rivals, mv)),
    );
}

/// A meld, with the part of its cost that the seat's own hand decides.
#[derive(Clone, Copy)]
struct Offer {
    meld: Meld,
    cost: i32,
    /// What the lead is worth after it.
    lead: i32,
}

impl Offer {
    /// `burden` and `melds` are those of the hand that it leaves.
    #[inline(always)]
    fn new(view: View<'_, Pits>, meld: Meld, (burden, melds): (i32, u8)) -> Self {
        let melds = usize::from(melds).min(LEAD_WON.len() - 1);
        let lead = if view.table.beat.is_some() { LEAD_WON[melds] } else { LEAD_KEPT[melds] };
        Self { meld, cost: burden - NEARLY_OUT[melds], lead }
    }

    /// The least and the most that it can cost at any table.
    #[inline(always)]
    fn range(self, is_reply: bool) -> [i32; 2] {
        let blocking = if is_reply { RAISE_EXIT + DENY_LEAD } else { 0 };
        [self.cost - self.lead - blocking, self.cost + OPEN_DOOR * MOST_DOORS as i32]
    }
}

impl Ideas {
    #[inline(always)]
    fn cost(self, view: View<'_, Pits>, rivals: Rivals, mv: Move) -> i32 {
        let left = match mv {
            Move::Play(meld) if meld.cards == view.hand => {
                return i32::MIN + i32::from(u8::MAX - meld.strength());
            }
            Move::Give(card) if !self.exchange => return card.rank_index().into(),
            Move::Take(card) if !self.exchange => return -i32::from(card.rank_index()),
            Move::Take(card) => view.hand | CardSet::of(card),
            _ => view.hand - mv.cards_spent(),
        };
        let weight = self.weigh(left);
        if let Move::Play(meld) = mv {
            rivals.cost(Offer::new(view, meld, weight))
        } else {
            weight.0
        }
    }

    /// How hard a hand is to be rid of, and how many plain melds it has. Suits do not matter.
    #[inline(always)]
    fn weigh(self, hand: CardSet) -> (i32, u8) {
        let split = if self.split { Split::fewest(hand) } else { Split::without_runs(hand) };
        let sets = SET_BURDENS.iter().zip(split.set_counts().to_le_bytes());
        let mut burden = RUN * split.runs() as i32;
        burden +=
            sets.map(|(burdens, widths)| i32::from(burdens[usize::from(widths)])).sum::<i32>();
        if self.save_wilds {
            burden -=
                TWO_KEPT * (hand & TWOS).len() as i32 + JOKER_KEPT * (hand & JOKERS).len() as i32;
        }
        (burden, split.melds() as u8)
    }
}

/// What the rest of a move's cost depends on.
#[derive(Clone, Copy)]
struct Rivals {
    unseen: CardSet,
    rules: Rules,
    /// A bit for each seat's count of cards, if it blocks. Its own does no harm, since a meld of
    /// that size leaves no cards.
    exits: u32,
    /// What a reply gains if another seat could go out on the trick, and what it gains anyway.
    raising: i32,
    denying: i32,
}

impl Rivals {
    #[inline(always)]
    fn new(ideas: Ideas, view: View<'_, Pits>) -> Self {
        let table = view.table;
        let is_reply = view.table.beat.is_some();
        let owner_is_nearly_out = (1..=2).contains(&table.counts[usize::from(table.owner)]);
        Self {
            unseen: if ideas.count { view.unseen() } else { DECK - view.hand },
            rules: table.rules,
            exits: if ideas.block {
                table.counts.iter().fold(0, |sizes, &count| sizes | 1 << count)
            } else {
                0
            },
            raising: RAISE_EXIT * i32::from(is_reply),
            denying: DENY_LEAD * i32::from(ideas.block & is_reply & owner_is_nearly_out),
        }
    }

    #[inline(always)]
    fn cost(self, Offer { meld, cost, lead }: Offer) -> i32 {
        let threats = threats(meld, self.unseen, self.rules);
        let is_exit = self.exits >> meld.cards.len() & 1 == 1;
        let exit = select(is_exit, OPEN_DOOR * threats.min(MOST_DOORS) as i32 - self.raising, 0);
        cost - select(threats == 0, lead, 0) + exit - self.denying
    }
}
