//! A round with a strategy for both seats, and what it says of the cards that are really played.

use std::rc::Rc;

use super::{
    cfr::{self, Fixed, Strategy},
    kinds::{KINDS, Kinds},
    shape::CHOICES,
    tree::{Node, PARTS, Tree},
    walk::Walk,
};
use crate::halt::Halt;

pub(super) struct Round {
    tree: Tree,
    strategy: Rc<Strategy>,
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
        Self { strategy: Rc::new(cfr::solve(&tree, iterations, halt)), tree }
    }

    /// This strategy in a tree of the same table with other payoffs.
    pub(super) fn with_tree(&self, tree: Tree) -> Self {
        Self { tree, strategy: Rc::clone(&self.strategy) }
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
        let mut place = Place::root(&self.tree);
        for &kind in moves {
            place.play(&self.tree, kind);
        }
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
        /// Raising every payoff by this raises a value by as much times its weight.
        const BONUS: f32 = 16.0;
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
