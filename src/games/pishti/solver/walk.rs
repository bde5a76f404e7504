//! One pass over the tree, which gives one seat's counterfactual value for each of its hands.
//!
//! The other seat's *reach*, the probability that it plays to a node with each hand, goes down the
//! tree, and values come up. A good strategy plays few of a hand's 24 orders, so most of the reach
//! is zero and is skipped. Sums have a fixed order and no product is fused with a sum, so every
//! processor gives the same bits.

use wide::f32x8;

use super::{
    kinds::{KINDS, bits},
    shape::{BLOCK, CHOICES, Edge, LANES},
    tree::{Leaf, Node, Tree},
};
use crate::cpu::{apply, multiversioned};

/// Enough floats for the vectors of all nodes on a path.
const SCRATCH: usize = 1 << 16;
/// No node has more hands of two cards.
const MOST_PAIRS: usize = 128;

/// A number for each of some hands.
pub(super) type Block = [f32; BLOCK];

/// What a pass does at each seat's nodes.
pub(super) trait Pass {
    /// A weight for each slot, by which the other seat plays. See [`probabilities`].
    fn weights(&self) -> &[f32];

    /// Hears that the other seat plays a block of slots with this reach.
    #[inline(always)]
    fn reached(&mut self, _slot: usize, _reach: Block) {}

    /// The values of a block of the seat's own hands, from those of their cards.
    fn choose<const SIZE: usize>(&mut self, slot: usize, values: &[Block; SIZE]) -> Block;
}

/// The probabilities of the cards of a block of hands: in proportion to the weights above zero, or
/// else equal.
#[inline(always)]
pub(super) fn probabilities<const SIZE: usize>(weights: &[f32]) -> [Block; SIZE] {
    let mut positive = weights.as_chunks::<BLOCK>().0.as_chunks::<SIZE>().0[0];
    let mut totals = [0.0; BLOCK];
    for weights in &mut positive {
        for hand in 0..BLOCK {
            weights[hand] = if weights[hand] > 0.0 { weights[hand] } else { 0.0 };
            totals[hand] += weights[hand];
        }
    }
    for hand in 0..BLOCK {
        let spare = if totals[hand] > 0.0 { 0.0 } else { 1.0 };
        let scale = 1.0 / (totals[hand] + spare * SIZE as f32);
        for weights in &mut positive {
            weights[hand] = (weights[hand] + spare) * scale;
        }
    }
    // Without this barrier the compiler splits the blocks into single floats.
    *std::hint::black_box(&positive)
}

#[inline(always)]
fn times(mut block: Block, factors: Block) -> Block {
    for hand in 0..BLOCK {
        block[hand] *= factors[hand];
    }
    block
}

/// The entries that the dealer reaches at the last choice, each with its reach.
type Reached = [(u16, f32); 2 * MOST_PAIRS];

pub(super) struct Walk<'a, P> {
    tree: &'a Tree,
    /// The seat whose values these are.
    seat: usize,
    pass: P,
    /// Is added to every payoff.
    pub(super) bonus: f32,
    reached: Reached,
}

impl<'a, P: Pass> Walk<'a, P> {
    pub(super) fn new(tree: &'a Tree, seat: usize, pass: P) -> Self {
        Self { tree, seat, pass, bonus: 0.0, reached: [(0, 0.0); _] }
    }

    /// The seat's value for each hand at the root, given the other's reach there.
    pub(super) fn root_values(&mut self, reach: &[f32]) -> Vec<f32> {
        let root = self.tree.nodes[0];
        let mut values = vec![0.0; self.tree.shape(root).width()];
        visit(self, root, reach, &mut values, &mut vec![0.0; SCRATCH]);
        values
    }

    /// The seat's value for each entry of one of its own nodes.
    pub(super) fn entry_values(&mut self, node: Node, reach: &[f32]) -> Vec<f32> {
        let mut values = vec![0.0; self.tree.shape(node).entry_count()];
        self.try_each_move(node, reach, &mut values, &mut vec![0.0; SCRATCH]);
        values
    }

    /// The other seat's reach for each entry of one of its nodes.
    pub(super) fn entry_reach(&mut self, node: Node, reach: &[f32]) -> Vec<f32> {
        let mut entries = vec![0.0; self.tree.shape(node).entry_count()];
        self.spread(node, reach, &mut entries);
        entries
    }

    #[inline(always)]
    fn own_turn(&mut self, node: Node, reach: &[f32], values: &mut [f32], scratch: &mut [f32]) {
        let shape = self.tree.shape(node);
        let (by_entry, scratch) = scratch.split_at_mut(shape.entry_count());
        self.try_each_move(node, reach, by_entry, scratch);
        let by_slot = &mut scratch[..shape.entries.len()];
        let shares = &shape.shares[..by_slot.len()];
        for slot in 0..by_slot.len() {
            by_slot[slot] = by_entry[usize::from(shape.entries[slot])] * shares[slot];
        }
        match shape.size() {
            2 => self.choose::<2>(node, by_slot, values),
            3 => self.choose::<3>(node, by_slot, values),
            _ => self.choose::<4>(node, by_slot, values),
        }
    }

    #[inline(always)]
    fn choose<const SIZE: usize>(&mut self, node: Node, by_slot: &[f32], values: &mut [f32]) {
        let blocks = by_slot.as_chunks::<BLOCK>().0.as_chunks::<SIZE>().0;
        let values = &mut values.as_chunks_mut::<BLOCK>().0[..blocks.len()];
        for block in 0..blocks.len() {
            let slot = node.slots as usize + block * SIZE * BLOCK;
            values[block] = self.pass.choose(slot, &blocks[block]);
        }
    }

    #[inline(always)]
    fn try_each_move(
        &mut self,
        node: Node,
        reach: &[f32],
        values: &mut [f32],
        scratch: &mut [f32],
    ) {
        let shape = self.tree.shape(node);
        if shape.turn + 1 == CHOICES {
            return self.try_each_last_move(node, reach, values);
        }
        for (index, edge) in shape.edges.iter().enumerate() {
            let (next_reach, scratch) = scratch.split_at_mut(edge.waiting_width());
            edge.carry(reach, next_reach);
            let values = &mut values[edge.entries()];
            visit(self, self.tree.child(node, index), next_reach, values, scratch);
        }
    }

    #[inline(always)]
    fn try_each_last_move(&self, node: Node, reach: &[f32], values: &mut [f32]) {
        let shape = self.tree.shape(node);
        let mut by_kind = [0.0; LANES];
        let mut held = 0;
        for kind in 0..KINDS {
            by_kind[kind] = reach[shape.twins.lowest(kind)];
            held |= u16::from(by_kind[kind] > 0.0) << kind;
        }
        let leaves = &self.tree.leaves[node.children as usize..][..shape.edges.len()];
        let values = &mut values.as_chunks_mut::<LANES>().0[..leaves.len()];
        values.fill([0.0; LANES]);
        for kind in bits(held.into()) {
            for (index, edge) in shape.edges.iter().enumerate() {
                if edge.next_kinds >> kind & 1 == 1 {
                    self.add_payoffs(edge, leaves[index], kind, -by_kind[kind], &mut values[index]);
                }
            }
        }
    }

    /// Adds the first seat's payoff for each last card of this seat, when the other ends with
    /// `kind`.
    #[inline(always)]
    fn add_payoffs(
        &self,
        edge: &Edge,
        leaf: Leaf,
        kind: usize,
        reach: f32,
        sums: &mut [f32; LANES],
    ) {
        const TAKEN: [[f32; LANES]; LANES] = {
            let mut taken = [[0.0; LANES]; LANES];
            let mut kind = 0;
            while kind < LANES {
                taken[kind][kind] = 1.0;
                kind += 1;
            }
            taken
        };
        let line = leaf.matrix + (edge.next_kinds & ((1 << kind) - 1)).count_ones();
        let payoffs = &self.tree.matrices[self.seat][line as usize].0;
        let weight = reach * edge.cards * f32::from(edge.next_cards[kind]);
        let lead = leaf.lead + self.bonus;
        let taken = &TAKEN[kind];
        let mut totals = *sums;
        for lane in 0..LANES {
            let cards = f32::from(edge.next_cards[lane]) - taken[lane];
            totals[lane] += (f32::from(payoffs[lane]) + lead) * (cards * weight);
        }
        *sums = totals;
    }

    #[inline(always)]
    fn other_turn(&mut self, node: Node, reach: &[f32], values: &mut [f32], scratch: &mut [f32]) {
        let shape = self.tree.shape(node);
        let (by_entry, scratch) = scratch.split_at_mut(shape.entry_count());
        by_entry.fill(0.0);
        self.spread(node, reach, by_entry);
        values.fill(0.0);
        for (index, edge) in shape.edges.iter().enumerate() {
            let next_reach = &by_entry[edge.entries()];
            if next_reach.iter().fold(0, |any, reach| any | reach.to_bits()) == 0 {
                continue;
            }
            let (next, scratch) = scratch.split_at_mut(edge.waiting_width());
            visit(self, self.tree.child(node, index), next_reach, next, scratch);
            let next = &next[..edge.waiting.len()];
            for hand in 0..next.len() {
                values[usize::from(edge.waiting[hand])] += next[hand] * edge.cards;
            }
        }
    }

    #[inline(always)]
    fn spread(&mut self, node: Node, reach: &[f32], by_entry: &mut [f32]) {
        let add = |_: &mut Reached, entry: u16, reach: f32| by_entry[usize::from(entry)] += reach;
        match self.tree.shape(node).size() {
            2 => self.play::<2>(node, reach, add),
            3 => self.play::<3>(node, reach, add),
            _ => self.play::<4>(node, reach, add),
        }
    }

    /// Splits the reach of each hand among its cards, and gives each part with its entry to `add`.
    #[inline(always)]
    fn play<const SIZE: usize>(
        &mut self,
        node: Node,
        reach: &[f32],
        mut add: impl FnMut(&mut Reached, u16, f32),
    ) {
        let shape = self.tree.shape(node);
        let entries = shape.entries.as_chunks::<BLOCK>().0.as_chunks::<SIZE>().0;
        let shares = &shape.shares.as_chunks::<BLOCK>().0.as_chunks::<SIZE>().0[..entries.len()];
        let reach = &reach.as_chunks::<BLOCK>().0[..entries.len()];
        for block in 0..entries.len() {
            let held = f32x8::from(reach[block]).simd_gt(f32x8::ZERO).to_bitmask();
            if held == 0 {
                continue;
            }
            let slot = node.slots as usize + block * SIZE * BLOCK;
            let mut parts = probabilities::<SIZE>(&self.pass.weights()[slot..]);
            for card in 0..SIZE {
                parts[card] = times(parts[card], reach[block]);
                self.pass.reached(slot + card * BLOCK, parts[card]);
                parts[card] = times(parts[card], shares[block][card]);
            }
            for hand in bits(held.into()) {
                for card in 0..SIZE {
                    add(
                        &mut self.reached,
                        entries[block][card][hand % BLOCK],
                        parts[card][hand % BLOCK],
                    );
                }
            }
        }
    }

    /// Lists come first and have no branch, so that the processor can fetch many payoffs at once.
    #[inline(always)]
    fn other_last_turn(&mut self, node: Node, reach: &[f32], values: &mut [f32]) {
        let shape = self.tree.shape(node);
        let mut count = 0;
        self.play::<2>(node, reach, |reached, entry, reach| {
            reached[count % (2 * MOST_PAIRS)] = (entry, reach);
            count += usize::from(reach > 0.0);
        });
        let leaves = &self.tree.leaves[node.children as usize..][..shape.edges.len()];
        let mut sums = [0.0; LANES];
        for &(entry, reach) in &self.reached[..count] {
            let edge = usize::from(entry) / LANES;
            let kind = usize::from(entry) % LANES;
            self.add_payoffs(&shape.edges[edge], leaves[edge], kind, reach, &mut sums);
        }
        // Without this barrier the compiler splits the sums into single floats.
        let sums = std::hint::black_box(&sums);
        values.fill(0.0);
        for kind in 0..KINDS {
            values[shape.twins.lowest(kind)] += sums[kind];
        }
    }
}

#[apply(multiversioned)]
fn visit<P: Pass>(
    walk: &mut Walk<'_, P>,
    node: Node,
    reach: &[f32],
    values: &mut [f32],
    scratch: &mut [f32],
) {
    let turn = walk.tree.shape(node).turn;
    if turn % 2 == walk.seat {
        walk.own_turn(node, reach, values, scratch);
    } else if turn + 1 == CHOICES {
        walk.other_last_turn(node, reach, values);
    } else {
        walk.other_turn(node, reach, values, scratch);
    }
}
