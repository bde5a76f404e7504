//! A round with a strategy for both seats, and what it says of the cards that are really played.

use std::sync::Arc;

use super::{
    cfr::{self, Fixed, Strategy},
    kinds::{KINDS, Kinds},
    shape::{BLOCK, CHOICES},
    tree::{Node, PARTS, Tree},
    walk::{Block, Pass, Walk},
};
use crate::halt::Halt;

/// Raising every payoff by this raises a value by as much times its weight.
const BONUS: f32 = 16.0;

pub(super) struct Round {
    tree: Tree,
    strategy: Arc<Strategy>,
}

/// A node, with the kind that the tree has for each real one.
struct Place {
    node: Node,
    names: [usize; KINDS],
}

impl Place {
    fn root(tree: &Tree) -> Self {
        Self { node: tree.nodes[0], names: std::array::from_fn(|kind| kind) }
    }

    fn after(tree: &Tree, moves: &[usize]) -> Self {
        let mut place = Self::root(tree);
        for &kind in moves {
            place.play(tree, kind);
        }
        place
    }

    fn name(&self, hand: Kinds) -> Kinds {
        hand.cards().map(|kind| self.names[kind]).collect()
    }

    /// Plays a real kind, which takes the name of its lowest twin. Returns the edge. The node
    /// stays that of the last choice.
    fn play(&mut self, tree: &Tree, kind: usize) -> usize {
        let shape = tree.shape(self.node);
        let edge = shape.edge(self.names[kind]);
        let lowest = usize::from(shape.edges[edge].kind);
        let twin = self.names.iter().position(|&name| name == lowest).unwrap_or(kind);
        self.names.swap(kind, twin);
        if shape.turn + 1 < CHOICES {
            self.node = tree.child(self.node, edge);
        }
        edge
    }
}

impl Round {
    pub(super) fn solve(tree: Tree, iterations: u32, halt: &Halt) -> Self {
        Self { strategy: Arc::new(cfr::solve(&tree, iterations, halt)), tree }
    }

    pub(super) fn of(tree: Tree, strategy: Strategy) -> Self {
        Self { tree, strategy: Arc::new(strategy) }
    }

    /// Each seat's best response to this strategy, which also plays what loses less than `slack`.
    pub(super) fn response(&self, slack: f32) -> Strategy {
        let mut response = self.best_values();
        for &node in &self.tree.nodes {
            let shape = self.tree.shape(node);
            let slots = &mut response[node.slots as usize..][..shape.entries.len()];
            for cards in slots.as_chunks_mut::<BLOCK>().0.chunks_mut(shape.size()) {
                let higher = |a: Block, b: &Block| std::array::from_fn(|hand| a[hand].max(b[hand]));
                let best = cards.iter().fold(cards[0], higher);
                for values in cards {
                    for (value, best) in values.iter_mut().zip(best) {
                        let near = (1.0 + (*value - best) / slack).max(0.0);
                        *value = (near * near) * (near * near);
                    }
                }
            }
        }
        response
    }

    /// This strategy in a tree of the same table with other payoffs.
    pub(super) fn with_tree(&self, tree: Tree) -> Self {
        Self { tree, strategy: Arc::clone(&self.strategy) }
    }

    /// The first seat's payoff, before the round's cards are seen.
    pub(super) fn value(&self) -> f64 {
        cfr::value(&self.tree, &self.strategy)
    }

    pub(super) fn exploitability(&self) -> f64 {
        cfr::exploitability(&self.tree, &self.strategy)
    }

    /// The probability of each kind for the seat that holds `hand` after this round's `moves`.
    pub(super) fn probabilities(&self, moves: &[usize], hand: Kinds) -> [f32; KINDS] {
        let mut probabilities = [0.0; KINDS];
        if moves.len() >= CHOICES {
            hand.distinct().for_each(|kind| probabilities[kind] = 1.0);
            return probabilities;
        }
        let place = Place::after(&self.tree, moves);
        let shape = self.tree.shape(place.node);
        let named = place.name(hand);
        let weights = &self.strategy[place.node.slots as usize..];
        let slots = shape.slots(shape.place(named));
        let total: f32 = slots.clone().map(|slot| weights[slot]).sum();
        for kind in hand.distinct() {
            let entry = shape.entry(&self.tree.shapes, named, place.names[kind]);
            let own = slots.clone().filter(|&slot| usize::from(shape.entries[slot]) == entry);
            probabilities[kind] = own.map(|slot| weights[slot] * shape.shares[slot] / total).sum();
        }
        probabilities
    }

    /// That seat's payoff for each kind, if it plays its best from there on and the other seat
    /// keeps to the strategy. There must be fewer than six `moves`.
    pub(super) fn move_values(&self, moves: &[usize], hand: Kinds) -> [f32; KINDS] {
        let seat = moves.len() % 2;
        let mut walk = self.walk(seat);
        let (place, reach) = self.follow(moves, seat);
        let plain = walk.entry_values(place.node, &reach);
        walk.bonus = if seat == 0 { BONUS * PARTS } else { -BONUS * PARTS };
        let raised = walk.entry_values(place.node, &reach);
        let shape = self.tree.shape(place.node);
        let mut values = [0.0; KINDS];
        for kind in hand.distinct() {
            let entry = shape.entry(&self.tree.shapes, place.name(hand), place.names[kind]);
            values[kind] = BONUS * plain[entry] / (raised[entry] - plain[entry]);
        }
        values
    }

    /// What [`Self::move_values`] gives, for every slot at once. It is zero where the other seat's
    /// play never leads.
    pub(super) fn best_values(&self) -> Vec<f32> {
        self.slot_values(&self.strategy, true)
    }

    /// The same if the seat keeps to this strategy, and the other plays by `other`.
    pub(super) fn values_against(&self, other: &[f32]) -> Vec<f32> {
        self.slot_values(other, false)
    }

    fn slot_values(&self, other: &[f32], responds: bool) -> Vec<f32> {
        let orders = cfr::orders(&self.tree);
        let mut values = vec![0.0; self.tree.slots];
        for (seat, bonus) in [(0, BONUS), (1, -BONUS)] {
            for is_raised in [false, true] {
                let fixed = Fixed { strategy: &self.strategy, responds };
                let pass = Record { other, fixed, values: &mut values, is_raised };
                let mut walk = Walk::new(&self.tree, seat, pass);
                walk.bonus = if is_raised { bonus * PARTS } else { 0.0 };
                walk.root_values(&orders);
            }
        }
        values
    }

    /// The number in `by_slot` for each kind of `hand` after `moves`, which are fewer than six.
    pub(super) fn look_up(&self, by_slot: &[f32], moves: &[usize], hand: Kinds) -> [f32; KINDS] {
        let place = Place::after(&self.tree, moves);
        let shape = self.tree.shape(place.node);
        let named = place.name(hand);
        let mut by_kind = [0.0; KINDS];
        for kind in hand.distinct() {
            let entry = shape.entry(&self.tree.shapes, named, place.names[kind]);
            let mut slots = shape.slots(shape.place(named));
            let slot = slots.find(|&slot| usize::from(shape.entries[slot]) == entry);
            by_kind[kind] = slot.map_or(0.0, |slot| by_slot[place.node.slots as usize + slot]);
        }
        by_kind
    }

    /// How readily the dealer makes these six `moves` with each kind as its last card.
    pub(super) fn last_reach(&self, moves: &[usize]) -> [f32; KINDS] {
        let (place, reach) = self.follow(moves, 0);
        let twins = self.tree.shape(place.node).twins.after(place.names[moves[CHOICES - 1]]);
        place.names.map(|name| reach[twins.lowest(name)])
    }

    fn walk(&self, seat: usize) -> Walk<'_, Fixed<'_>> {
        Walk::new(&self.tree, seat, Fixed { strategy: &self.strategy, responds: true })
    }

    /// Where `moves` lead, and the reach there of the seat that is not `seat`.
    fn follow(&self, moves: &[usize], seat: usize) -> (Place, Vec<f32>) {
        /// With this, a move that the strategy never makes says nothing of the hand.
        const TREMBLE: f32 = 1e-9;
        let mut place = Place::root(&self.tree);
        let mut reach = cfr::orders(&self.tree);
        for (turn, &kind) in moves.iter().enumerate() {
            let node = place.node;
            let edge = &self.tree.shape(node).edges[place.play(&self.tree, kind)];
            reach = if turn % 2 == seat {
                let mut next = vec![0.0; edge.waiting_width()];
                edge.carry(&reach, &mut next);
                next
            } else {
                let by_entry = self.walk(seat).entry_reach(node, &reach);
                by_entry[edge.entries()].iter().map(|reach| reach + TREMBLE).collect()
            };
        }
        (place, reach)
    }
}

/// Keeps the weighted value of each slot. A second pass, with raised payoffs, divides the weight
/// out.
struct Record<'a> {
    other: &'a [f32],
    fixed: Fixed<'a>,
    values: &'a mut [f32],
    is_raised: bool,
}

impl Pass for Record<'_> {
    #[inline(always)]
    fn weights(&self) -> &[f32] {
        self.other
    }

    #[inline(always)]
    fn choose<const SIZE: usize>(&mut self, slot: usize, values: &[Block; SIZE]) -> Block {
        let stored = &mut self.values[slot..][..SIZE * BLOCK];
        for (stored, &value) in stored.iter_mut().zip(values.as_flattened()) {
            let weight = value - *stored;
            let mean = if weight > 0.0 { BONUS * *stored / weight } else { 0.0 };
            *stored = if self.is_raised { mean } else { value };
        }
        self.fixed.choose(slot, values)
    }
}
