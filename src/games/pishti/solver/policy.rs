//! Any policy as a strategy of the tree, so that a best response to it is exact.

use super::{
    cfr::Strategy,
    kinds::{KINDS, Kinds},
    shape::CHOICES,
    tree::{Node, Tree},
};

/// `policy(moves, hands)` gives each hand's probability of each kind. It is asked about one of each
/// set of twins, and taken to treat the others alike. Where its own play leads less often than
/// `rare`, it is not asked, and plays at random.
pub(super) fn strategy_of<E>(
    tree: &Tree,
    rare: f32,
    policy: impl FnMut(&[usize], &[Kinds]) -> Result<Vec<[f32; KINDS]>, E>,
) -> Result<Strategy, E> {
    let root = tree.nodes[0];
    let certain = vec![1.0; tree.shape(root).hands.len()];
    let strategy = vec![1.0; tree.slots];
    let mut survey = Survey { tree, rare, policy, moves: Vec::new(), strategy };
    survey.visit(root, &certain, &certain)?;
    Ok(survey.strategy)
}

struct Survey<'a, P> {
    tree: &'a Tree,
    rare: f32,
    policy: P,
    moves: Vec<usize>,
    strategy: Strategy,
}

impl<E, P: FnMut(&[usize], &[Kinds]) -> Result<Vec<[f32; KINDS]>, E>> Survey<'_, P> {
    /// `reach` is the mover's for each hand, and `waiting` the other seat's.
    fn visit(&mut self, node: Node, reach: &[f32], waiting: &[f32]) -> Result<(), E> {
        let shape = self.tree.shape(node);
        let mut by_entry = vec![0.0; shape.entry_count()];
        let mut places = Vec::new();
        for place in (0..shape.hands.len()).filter(|&place| reach[place] >= self.rare) {
            let entry = shape.entries[shape.slots(place).next().unwrap_or_default()];
            if shape.slots(place).all(|slot| shape.entries[slot] == entry) {
                by_entry[usize::from(entry)] = reach[place];
            } else {
                places.push(place);
            }
        }
        let hands: Vec<Kinds> = places.iter().map(|&place| shape.hands[place]).collect();
        let answers =
            if hands.is_empty() { Vec::new() } else { (self.policy)(&self.moves, &hands)? };
        for ((place, hand), probabilities) in places.into_iter().zip(hands).zip(answers) {
            for (slot, kind) in shape.slots(place).zip(hand.cards()) {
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
