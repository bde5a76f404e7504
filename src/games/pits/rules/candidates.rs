//! The short list of moves that search tries.

use super::{
    Family, Meld, Move, Pits,
    legal::for_each_lead,
    meld::{JOKERS, TWOS, WILD, readings},
    run_families,
};
use crate::{
    cards::{CardSet, rank},
    cpu::{apply, multiversioned},
    game::{Candidate, View},
};

pub(super) fn representative(view: View<'_, Pits>, mv: Move) -> Option<Move> {
    let mut list = Vec::new();
    short_list(view, &mut list);
    let mut listed = list.iter().map(|candidate| candidate.mv);
    listed
        .clone()
        .find(|&other| other == mv)
        .or_else(|| listed.find(|&other| key(other) == key(mv)))
}

/// Equal for moves that differ only in suits that do not make a run suited.
#[inline(always)]
fn key(mv: Move) -> u32 {
    let fields = match mv {
        Move::Pass => [0; 4],
        Move::Give(card) | Move::Take(card) => [card.rank_index(), 0, 0, 0],
        Move::Play(meld) => {
            let wilds = meld.cards.count_of(rank::TWO) << 2 | (meld.cards & JOKERS).len();
            [meld.strength(), meld.width() << 4 | meld.length(), wilds as u8, 0]
        }
    };
    u32::from_le_bytes(fields)
}

/// The cards of `hand` in a suited run of three, or in one that a joker in it would complete.
#[inline(always)]
fn in_suited_runs(hand: CardSet) -> CardSet {
    let plain = (hand - WILD).0;
    let starts = plain & plain >> 4 & plain >> 8;
    let near = plain & (plain >> 4 | plain >> 8 | plain << 4 | plain << 8);
    CardSet(if (hand & JOKERS).is_empty() { starts | starts << 4 | starts << 8 } else { near })
}

/// `count` of `cards`, or all if there are fewer, sparing `precious` ones where it can.
#[inline(always)]
fn cheapest(cards: CardSet, count: usize, precious: CardSet) -> CardSet {
    let spare = (cards - precious).lowest_few(count);
    spare | (cards & precious).lowest_few(count - spare.len())
}

impl Family {
    /// The member with the fewest wild cards, twos before jokers, that spares `precious` cards.
    #[inline(always)]
    fn thriftiest(&self, precious: CardSet) -> Option<Meld> {
        let mut cards = CardSet::EMPTY;
        for rank in self.ranks() {
            cards |= cheapest(self.naturals & CardSet::of_rank(rank), self.width.into(), precious);
        }
        let has_natural =
            !cards.is_empty() || !(self.wilds & TWOS & CardSet::of_rank(self.top)).is_empty();
        cards |= self.wilds.lowest_few(usize::from(self.width * self.length) - cards.len());
        has_natural.then(|| match self.length {
            1 => Meld::set(cards),
            length => Meld::run(cards, self.width, length, self.top),
        })
    }

    /// Where wild cards are free, a set of them alone might as well be of jokers. It spares the
    /// real ones, or is natural.
    #[cold]
    fn for_each_wild_set(self, beat: Option<Meld>, visit: &mut impl FnMut(Move)) {
        let width = usize::from(self.width);
        let sparing = (self.naturals | self.wilds).lowest_few(width);
        let natural = self.naturals.lowest_few(width);
        let choices = [
            Some(sparing),
            Some(natural).filter(|&cards| cards.len() == width && cards != sparing),
        ];
        let melds = choices.into_iter().flatten().map(|cards| Meld::set_of(cards, self.top));
        melds
            .filter(|meld| self.top == rank::JOKER && beat.is_none_or(|beat| meld.beats(beat)))
            .map(Move::Play)
            .for_each(visit);
    }

    /// Visits the thriftiest member, and that of each suit, if they beat `beat`.
    #[inline(always)]
    fn for_each_thrifty(self, precious: CardSet, beat: Option<Meld>, visit: &mut impl FnMut(Move)) {
        if !self.needs_natural && self.length == 1 && self.top >= rank::TWO {
            return self.for_each_wild_set(beat, visit);
        }
        let mut parts = [self.naturals; 5];
        let mut count = 1;
        if self.width == 1 && self.length > 1 {
            for suit in 0..4 {
                if let Some(suited) = self.suited(suit) {
                    parts[count] = suited.naturals;
                    count += 1;
                }
            }
        }
        for &naturals in &parts[..count] {
            if let Some(meld) = (Self { naturals, ..self }).thriftiest(precious)
                && beat.is_none_or(|beat| meld.beats(beat))
            {
                (*visit)(Move::Play(meld));
            }
        }
    }
}

impl View<'_, Pits> {
    /// A quick test that finds most of the forced passes.
    #[inline(always)]
    pub(crate) fn is_plainly_stuck(self) -> bool {
        let hand = self.hand;
        let rules = self.table.rules;
        let Some(beat) = self.table.beat else {
            return false;
        };
        if beat.length() > 1 {
            return run_families(hand, beat.width(), rules.wilds())
                .of_length(beat.length(), 0)
                .next()
                .is_none();
        }
        let highest = hand.highest().rank_index();
        let is_too_low =
            highest < beat.least_top_to_beat() && !(rules.any_wilds && highest == rank::TWO);
        hand.len() < beat.cards.len() || is_too_low
    }

    /// The greatest legal meld that empties the hand, if there is one.
    #[inline(always)]
    pub(crate) fn way_out(self) -> Option<Meld> {
        let beat = self.table.beat;
        let mut best = None::<Meld>;
        if self.table.exchange.step().is_none()
            && beat.is_none_or(|beat| beat.cards.len() == self.hand.len())
        {
            readings(self.hand, self.table.rules.wilds(), |meld| {
                if beat.is_none_or(|beat| meld.beats(beat))
                    && best.is_none_or(|best| meld.strength() > best.strength())
                {
                    best = Some(meld);
                }
            });
        }
        best
    }

    /// Visits the moves of the short list. A suited run may come up twice.
    #[inline(always)]
    pub(crate) fn for_each_candidate(self, mut visit: impl FnMut(Move)) {
        let table = self.table;
        let hand = self.hand;
        let precious = in_suited_runs(hand);

        if let Some(step) = table.exchange.step() {
            let choices = table.exchange.choices(hand);
            // The suit of a card taken may complete a run, so both cards are always tried.
            let distinct = if choices == table.exchange.offered {
                choices
            } else {
                one_of_each_rank_sparing(choices, precious)
            };
            for card in distinct {
                visit(step.with(card));
            }
            return;
        }
        if table.beat.is_some() {
            visit(Move::Pass);
        }
        if let Some(beat) = table.plain_single() {
            for card in one_of_each_rank_sparing(beat.outranked_by(hand), precious) {
                visit(Move::Play(Meld::single(card)));
            }
            return;
        }

        match table.beat {
            None => for_each_lead(
                hand,
                table.rules.wilds(),
                #[inline(always)]
                |family| family.for_each_thrifty(precious, None, &mut visit),
            ),
            Some(beat) => beat.for_each_reply(
                hand,
                table.rules.wilds(),
                #[inline(always)]
                |family| family.for_each_thrifty(precious, Some(beat), &mut visit),
            ),
        }
    }
}

#[apply(multiversioned)]
pub(super) fn short_list(view: View<'_, Pits>, list: &mut Vec<Candidate<Move>>) {
    list.clear();
    view.for_each_candidate(
        #[inline(always)]
        |mv| {
            let new = Candidate { key: key(mv), mv };
            match mv {
                Move::Take(_) => push_distinct(list, new),
                Move::Play(meld) if meld.is_suited() => push_distinct(list, new),
                _ => list.push(new),
            }
        },
    );
}

/// One card of each rank in `cards`, a `precious` one only where there is no other.
#[inline(always)]
fn one_of_each_rank_sparing(cards: CardSet, precious: CardSet) -> CardSet {
    let spare = (cards - precious).one_of_each_rank();
    spare | (cards - spare.ranks_with(1)).one_of_each_rank()
}

/// Adds a move that may be listed already, or may share its key with one in another suit.
fn push_distinct(list: &mut Vec<Candidate<Move>>, mut new: Candidate<Move>) {
    const NEXT_VARIANT: u32 = 1 << 24;
    if list.iter().all(|old| old.mv != new.mv) {
        new.key += NEXT_VARIANT
            * list.iter().filter(|old| old.key % NEXT_VARIANT == new.key).count() as u32;
        list.push(new);
    }
}
