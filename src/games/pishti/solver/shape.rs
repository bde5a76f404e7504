//! What all nodes share that follow the same cards, in any order: the hands that each seat may
//! hold, and where each move leads them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{kinds::Kinds, twins::Twins};

/// The turns of a round that offer a choice. The last two are forced.
pub(super) const CHOICES: usize = 6;
/// Hands are stored in blocks of this many, to fill a vector register.
pub(super) const BLOCK: usize = 8;
/// A vector over hands of one card has a lane for each kind.
pub(super) const LANES: usize = 16;

/// A kind that may be played.
#[derive(Debug)]
pub(super) struct Edge {
    pub(super) kind: u8,
    /// The unseen cards that the move stands for. The chance of a deal is the product of these
    /// along its path, times the orders of each hand.
    pub(super) cards: f32,
    /// The same for each kind that may be played next, and a bit for each of those kinds.
    pub(super) next_cards: [u8; LANES],
    pub(super) next_kinds: u16,
    /// The shape that follows, but for the last choice.
    pub(super) shape: u32,
    /// The mover's hands after this move, among the entries of all moves.
    entries: Range<u32>,
    /// For each hand of the waiting seat after this move, its place before.
    pub(super) waiting: Box<[u16]>,
}

impl Edge {
    #[inline(always)]
    pub(super) fn entries(&self) -> Range<usize> {
        self.entries.start as usize..self.entries.end as usize
    }

    /// The length of a vector over the waiting seat's hands after this move.
    #[inline(always)]
    pub(super) fn waiting_width(&self) -> usize {
        self.waiting.len().next_multiple_of(BLOCK)
    }

    /// Takes the waiting seat's reach across this move.
    #[inline(always)]
    pub(super) fn carry(&self, before: &[f32], after: &mut [f32]) {
        if let Some(padding) = after.last_chunk_mut::<BLOCK>() {
            *padding = [0.0; BLOCK];
        }
        let after = &mut after[..self.waiting.len()];
        for hand in 0..after.len() {
            after[hand] = before[usize::from(self.waiting[hand])] * self.cards;
        }
    }
}

/// A *slot* is one card of one hand of the mover, and has a regret and a probability. An *entry*
/// is a move with the hand that it leaves. Equal cards and twins share an entry.
#[derive(Debug)]
pub(super) struct Shape {
    /// The turn of the round.
    pub(super) turn: usize,
    pub(super) twins: Twins,
    pub(super) edges: Vec<Edge>,
    /// The mover's.
    pub(super) hands: Vec<Kinds>,
    /// The waiting seat's, if they have two cards or more.
    waiting_hands: Vec<Kinds>,
    /// The entry of each slot.
    pub(super) entries: Vec<u16>,
    /// For each slot, one over the number of twins that make its move.
    pub(super) shares: Vec<f32>,
}

impl Shape {
    /// The cards in the mover's hand.
    #[inline(always)]
    pub(super) fn size(&self) -> usize {
        4 - self.turn / 2
    }

    /// The length of a vector over the mover's hands.
    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        self.hands.len().next_multiple_of(BLOCK)
    }

    #[inline(always)]
    pub(super) fn entry_count(&self) -> usize {
        self.edges.last().map_or(0, |edge| edge.entries.end as usize)
    }

    /// The slots of the hand at this place, in the order of its cards.
    #[inline(always)]
    pub(super) fn slots(&self, hand: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        let first = hand / BLOCK * BLOCK * self.size() + hand % BLOCK;
        (0..self.size()).map(move |card| first + card * BLOCK)
    }

    pub(super) fn place(&self, hand: Kinds) -> usize {
        place(&self.hands, self.twins.canonical(hand))
    }

    /// The place among the edges of the one that plays `kind` or its twin.
    pub(super) fn edge(&self, kind: usize) -> usize {
        let lowest = self.twins.lowest(kind);
        self.edges.partition_point(|edge| usize::from(edge.kind) < lowest)
    }

    /// The entry for playing `kind` from `hand`.
    pub(super) fn entry(&self, shapes: &[Shape], hand: Kinds, kind: usize) -> usize {
        let edge = &self.edges[self.edge(kind)];
        let played = usize::from(edge.kind);
        let rest = hand.swapped(kind, played).without(played);
        let place = if self.size() > 2 {
            let next = &shapes[edge.shape as usize];
            place(&next.waiting_hands, next.twins.canonical(rest))
        } else {
            let last = rest.0.trailing_zeros() as usize / 4;
            match self.twins.lowest(last) {
                lowest if lowest == played && last != played => {
                    self.twins.next(played).unwrap_or(last)
                }
                lowest => lowest,
            }
        };
        edge.entries.start as usize + place
    }
}

fn place(hands: &[Kinds], hand: Kinds) -> usize {
    hands.partition_point(|&other| other < hand)
}

/// Every shape of a round that starts with `twins`. The first turn's is last.
pub(super) fn shapes(twins: Twins) -> Vec<Shape> {
    let mut shapes = Vec::new();
    add(twins, 0, &mut shapes, &mut FxHashMap::default());
    shapes
}

fn add(
    twins: Twins,
    turn: usize,
    shapes: &mut Vec<Shape>,
    known: &mut FxHashMap<Kinds, u32>,
) -> u32 {
    if let Some(&index) = known.get(&twins.unseen) {
        return index;
    }
    let is_last = turn + 1 == CHOICES;
    let mut shape = Shape {
        turn,
        twins,
        edges: Vec::new(),
        hands: twins.hands(4 - turn / 2),
        waiting_hands: if is_last { Vec::new() } else { twins.hands(4 - turn.div_ceil(2)) },
        entries: Vec::new(),
        shares: Vec::new(),
    };
    for kind in twins.playable() {
        let next = twins.after(kind);
        let start = shape.entry_count() as u32;
        let mut edge = Edge {
            kind: kind as u8,
            cards: twins.cards(kind).into(),
            next_cards: [0; LANES],
            next_kinds: 0,
            shape: 0,
            entries: start..start + LANES as u32,
            waiting: Box::default(),
        };
        for kind in next.playable() {
            edge.next_cards[kind] = next.cards(kind);
            edge.next_kinds |= 1 << kind;
        }
        if !is_last {
            edge.shape = add(next, turn + 1, shapes, known);
            let next = &shapes[edge.shape as usize];
            let before = |&hand| place(&shape.waiting_hands, twins.canonical(hand)) as u16;
            edge.waiting = next.hands.iter().map(before).collect();
            if shape.size() > 2 {
                edge.entries.end = start + next.waiting_hands.len() as u32;
            }
        }
        shape.edges.push(edge);
    }
    shape.entries = vec![0; shape.width() * shape.size()];
    shape.shares = vec![0.0; shape.entries.len()];
    for (place, &hand) in shape.hands.iter().enumerate() {
        for (slot, kind) in shape.slots(place).zip(hand.cards()) {
            shape.entries[slot] = shape.entry(shapes, hand, kind) as u16;
            shape.shares[slot] = 1.0 / twins.alike(hand, kind) as f32;
        }
    }
    known.insert(twins.unseen, shapes.len() as u32);
    shapes.push(shape);
    shapes.len() as u32 - 1
}
