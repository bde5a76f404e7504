//! Discounted counterfactual regret minimisation (Brown and Sandholm, 2019), and best responses.

use super::{
    kinds::Kinds,
    shape::BLOCK,
    tree::{PARTS, Tree},
    walk::{Block, Pass, Walk, probabilities},
};
use crate::halt::Halt;

/// Less than this is dropped from a regret. Left to fade, it would become a slow subnormal number.
const NEGLIGIBLE: f32 = 1e-12;

/// What is kept of a negative regret from one iteration to the next.
const NEGATIVE_KEPT: f32 = 0.25;

/// A weight for each slot of a tree. A hand plays its cards in proportion to them.
pub(super) type Strategy = Vec<f32>;

/// The average strategy of both seats after some iterations, or as many as came before a halt.
pub(super) fn solve(tree: &Tree, iterations: u32, halt: &Halt) -> Strategy {
    let mut regrets = vec![0.0; tree.slots];
    let mut average = vec![0.0; tree.slots];
    let orders = orders(tree);
    for iteration in (1..=iterations).take_while(|_| !halt.is_raised()) {
        let before = (iteration - 1) as f32;
        let power = before * before.sqrt();
        // The first sixth of the iterations is left out of the average.
        let late = iteration.saturating_sub(iterations / 6) as f32;
        for seat in [1, 0] {
            let pass = Learn {
                regrets: &mut regrets,
                average: &mut average,
                kept: power / (power + 1.0),
                weight: late * late,
            };
            Walk::new(tree, seat, pass).root_values(&orders);
        }
    }
    for &node in &tree.nodes {
        let shape = tree.shape(node);
        for hand in 0..shape.hands.len() {
            let slots = shape.slots(hand).map(|slot| node.slots as usize + slot);
            if slots.clone().all(|slot| average[slot] == 0.0) {
                // Only somebody else's play leads here, and the regrets still know what is best.
                slots.for_each(|slot| average[slot] = regrets[slot].max(NEGLIGIBLE));
            }
        }
    }
    average
}

struct Learn<'a> {
    regrets: &'a mut [f32],
    average: &'a mut [f32],
    /// What is kept of a positive regret.
    kept: f32,
    /// This iteration's, in the average.
    weight: f32,
}

impl Pass for Learn<'_> {
    #[inline(always)]
    fn weights(&self) -> &[f32] {
        self.regrets
    }

    #[inline(always)]
    fn reached(&mut self, slot: usize, reach: Block) {
        let stored = &mut self.average[slot..].as_chunks_mut::<BLOCK>().0[0];
        let mut sums = *stored;
        for hand in 0..BLOCK {
            sums[hand] += self.weight * reach[hand];
        }
        *stored = sums;
    }

    #[inline(always)]
    fn choose<const SIZE: usize>(&mut self, slot: usize, values: &[Block; SIZE]) -> Block {
        let stored = &mut self.regrets[slot..][..SIZE * BLOCK];
        let before = means(stored, values);
        let stored = stored.as_chunks_mut::<BLOCK>().0;
        for card in 0..SIZE {
            let mut regrets = stored[card];
            for hand in 0..BLOCK {
                let kept = if regrets[hand] > 0.0 { self.kept } else { NEGATIVE_KEPT };
                let regret = regrets[hand] * kept + (values[card][hand] - before[hand]);
                regrets[hand] = if regret.abs() < NEGLIGIBLE { 0.0 } else { regret };
            }
            stored[card] = regrets;
        }
        // Earlier choices hear half of this one's improvement at once. That leaves a fifth less
        // exploitability than none of it.
        let mut after = means(stored.as_flattened(), values);
        for hand in 0..BLOCK {
            after[hand] = 0.5 * (before[hand] + after[hand]);
        }
        after
    }
}

/// The value of each hand of a block, if it plays by `weights`.
#[inline(always)]
fn means<const SIZE: usize>(weights: &[f32], values: &[Block; SIZE]) -> Block {
    let probabilities = probabilities::<SIZE>(weights);
    let mut means = [0.0; BLOCK];
    for card in 0..SIZE {
        for hand in 0..BLOCK {
            means[hand] += probabilities[card][hand] * values[card][hand];
        }
    }
    means
}

/// The other seat plays by a strategy. This one does too, or makes a best response.
pub(super) struct Fixed<'a> {
    pub(super) strategy: &'a [f32],
    pub(super) responds: bool,
}

impl Pass for Fixed<'_> {
    #[inline(always)]
    fn weights(&self) -> &[f32] {
        self.strategy
    }

    #[inline(always)]
    fn choose<const SIZE: usize>(&mut self, slot: usize, values: &[Block; SIZE]) -> Block {
        if !self.responds {
            return means(&self.strategy[slot..], values);
        }
        let mut best = values[0];
        for values in &values[1..] {
            for hand in 0..BLOCK {
                best[hand] = if values[hand] > best[hand] { values[hand] } else { best[hand] };
            }
        }
        best
    }
}

/// The first seat's payoff, if both seats play by `strategy`.
pub(super) fn value(tree: &Tree, strategy: &[f32]) -> f64 {
    payoff(tree, 0, Fixed { strategy, responds: false })
}

/// What a best response gains against `strategy`, as the mean of the two seats.
pub(super) fn exploitability(tree: &Tree, strategy: &[f32]) -> f64 {
    let [first, dealer] = [0, 1].map(|seat| payoff(tree, seat, Fixed { strategy, responds: true }));
    ((first + dealer) / 2.0).max(0.0)
}

fn payoff(tree: &Tree, seat: usize, pass: Fixed<'_>) -> f64 {
    let orders = orders(tree);
    let values = Walk::new(tree, seat, pass).root_values(&orders);
    let terms = orders.iter().zip(values).map(|(&orders, value)| f64::from(orders * value));
    let unseen = tree.shape(tree.nodes[0]).twins.unseen.len();
    let deals: f64 = (unseen - 7..=unseen).map(f64::from).product();
    terms.sum::<f64>() / deals / f64::from(PARTS)
}

/// In how many orders each hand can be dealt, which is either seat's reach at the root.
pub(super) fn orders(tree: &Tree) -> Vec<f32> {
    const FACTORIALS: [f32; 5] = [1.0, 1.0, 2.0, 6.0, 24.0];
    let orders = |hand: &Kinds| {
        let repeats = hand.distinct().map(|kind| FACTORIALS[usize::from(hand.count(kind))]);
        FACTORIALS[4] / repeats.product::<f32>()
    };
    let root = tree.shape(tree.nodes[0]);
    let mut orders: Vec<f32> = root.hands.iter().map(orders).collect();
    orders.resize(root.width(), 0.0);
    orders
}
