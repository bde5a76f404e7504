//! Twins: plain ranks with equally many cards unseen, and not on top, are interchangeable until
//! one of them is played. The tree plays the lowest for all, and keeps one hand of each set that
//! differs only by twins. So a strategy is exactly symmetric, as it must be to converge.

use super::{
    kinds::{KINDS, Kinds, bits},
    table::Table,
};

/// The unseen cards at some point of a round, and which of their kinds are still twins.
#[derive(Debug, Clone, Copy)]
pub(super) struct Twins {
    pub(super) unseen: Kinds,
    /// For each kind, a bit for itself and for each of its twins.
    classes: [u16; KINDS],
}

impl Twins {
    pub(super) fn new(table: &Table) -> Self {
        let unseen = table.unseen;
        let may_pair = |kind: usize| unseen.is_plain(kind) && table.top != Some(kind as u8);
        let classes = std::array::from_fn(|kind| {
            let is_twin = |&other: &usize| {
                may_pair(kind) && may_pair(other) && unseen.count(kind) == unseen.count(other)
            };
            (0..KINDS).filter(is_twin).fold(1 << kind, |class, other| class | 1 << other)
        });
        Self { unseen, classes }
    }

    pub(super) fn after(&self, kind: usize) -> Self {
        let mut classes = self.classes.map(|class| class & !(1 << kind));
        classes[kind] = 1 << kind;
        Self { unseen: self.unseen.without(kind), classes }
    }

    /// The kind that stands for `kind` and all its twins.
    pub(super) fn lowest(&self, kind: usize) -> usize {
        self.classes[kind].trailing_zeros() as usize
    }

    /// The kinds that the tree plays.
    pub(super) fn playable(&self) -> impl Iterator<Item = usize> {
        self.unseen.distinct().filter(|&kind| self.lowest(kind) == kind)
    }

    /// The unseen cards of `kind` and its twins.
    pub(super) fn cards(&self, kind: usize) -> u8 {
        self.unseen.count(kind) * self.classes[kind].count_ones() as u8
    }

    pub(super) fn next(&self, kind: usize) -> Option<usize> {
        bits(u64::from(self.classes[kind]) >> (kind + 1) << (kind + 1)).next()
    }

    fn previous(&self, kind: usize) -> Option<usize> {
        (self.classes[kind] & ((1 << kind) - 1)).checked_ilog2().map(|kind| kind as usize)
    }

    /// The hand that stands for `hand`: it has no fewer cards of a lower twin than of a higher.
    pub(super) fn canonical(&self, mut hand: Kinds) -> Kinds {
        for mut kind in hand.distinct() {
            while let Some(lower) = self.previous(kind)
                && hand.count(lower) < hand.count(kind)
            {
                hand = hand.swapped(lower, kind);
                kind = lower;
            }
        }
        hand
    }

    /// How many kinds in `hand` make the same move as `kind`, itself included.
    pub(super) fn alike(&self, hand: Kinds, kind: usize) -> usize {
        bits(self.classes[kind].into()).filter(|&twin| hand.count(twin) == hand.count(kind)).count()
    }

    /// Every canonical hand of `size` cards, in rising order.
    pub(super) fn hands(&self, size: usize) -> Vec<Kinds> {
        let mut hands = Vec::new();
        self.extend(Kinds::default(), size, KINDS - 1, &mut hands);
        hands
    }

    /// Adds cards from the highest kind down, which keeps the hands in order.
    fn extend(&self, hand: Kinds, missing: usize, highest: usize, hands: &mut Vec<Kinds>) {
        for kind in self.unseen.distinct().take_while(|&kind| kind <= highest) {
            if hand.count(kind) == self.unseen.count(kind) {
                continue;
            }
            let hand = hand.with(kind);
            if missing > 1 {
                self.extend(hand, missing - 1, kind, hands);
            } else if self.is_canonical(hand) {
                hands.push(hand);
            }
        }
    }

    fn is_canonical(&self, hand: Kinds) -> bool {
        let is_in_order =
            |kind| self.previous(kind).is_none_or(|lower| hand.count(lower) >= hand.count(kind));
        hand.distinct().all(is_in_order)
    }
}
