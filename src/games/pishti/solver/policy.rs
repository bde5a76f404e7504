//! Any policy as a strategy of the tree, so that a best response to it is exact.

use super::{
    cfr::Strategy,
    kinds::{KINDS, Kinds},
    shape::CHOICES,
    tree::{Node, Tree},
};

/// A policy is not asked where its own play leads less often than this. It plays at random there.
const RARE: f32 = 1e-4;

/// `policy(moves, hand)` gives the probability of each kind. It is asked about one of each set of
/// twins, and taken to treat the others alike.
pub(super) fn strategy_of<E>(
    tree: &Tree,
    policy: impl FnMut(&[usize], Kinds) -> Result<[f32; KINDS], E>,
) -> Result<Strategy, E> {
    let root = tree.nodes[0];
    let certain = vec![1.0; tree.shape(root).hands.len()];
    let mut survey = Survey { tree, policy, moves: Vec::new(), strategy: vec![1.0; tree.slots] };
    survey.visit(root, &certain, &certain)?;
    Ok(survey.strategy)
}

struct Survey<'a, P> {
    tree: &'a Tree,
    policy: P,
    moves: Vec<usize>,
    strategy: Strategy,
}

impl<E, P: FnMut(&[usize], Kinds) -> Result<[f32; KINDS], E>> Survey<'_, P> {
    /// `reach` is the mover's for each hand, and `waiting` the other seat's.
    fn visit(&mut self, node: Node, reach: &[f32], waiting: &[f32]) -> Result<(), E> {
        let shape = self.tree.shape(node);
        let mut by_entry = vec![0.0; shape.entry_count()];
        for (place, &hand) in shape.hands.iter().enumerate() {
            if reach[place] < RARE {
                continue;
            }
            let slots = shape.slots(place);
            let entry = shape.entries[shape.slots(place).next().unwrap_or_default()];
            if slots.clone().all(|slot| shape.entries[slot] == entry) {
                by_entry[usize::from(entry)] = reach[place];
                continue;
            }
            let probabilities = (self.policy)(&self.moves, hand)?;
            for (slot, kind) in slots.zip(hand.cards()) {
                let probability = probabilities[kind] / f32::from(hand.count(kind));
                self.strategy[node.slots as usize + slot] = probability;
                by_entry[usize::from(shape.entries[slot])] += reach[place] * probability;
            }
        }
        if shape.turn + 1 == CHOICES {
            return Ok(());
        }
        for (index, edge) in shape.edges.iter().enumerate() {
            let next: Vec<f32> =
                edge.waiting.iter().map(|&hand| waiting[usize::from(hand)]).collect();
            let moved = &by_entry[edge.entries()];
            self.moves.push(edge.kind.into());
            self.visit(self.tree.child(node, index), &next, moved)?;
            self.moves.pop();
        }
        Ok(())
    }
}
