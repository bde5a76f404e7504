//! Fitting a policy to examples, by cross-entropy.

use super::{
    Example, Examples, Learn, Policy, Task, Trainer,
    network::{Activations, Learner, Network, Row, Weights},
    softmax,
};
use crate::{
    cpu::{apply, multiversioned},
    error::Result,
    rng::{Key, Rng},
    text::grouped,
};

const CHUNKS: usize = 4;
const EXAMPLES_PER_CHUNK: usize = 128;
/// How often each example is drawn, on average, at 100 percent.
const EPOCHS: u64 = 10;
/// Even the shortest log, at the least percent, gets this many.
const LEAST_UPDATES: u64 = 100;
const LEARNING_RATE: f32 = 0.004;
const WEIGHT_DECAY: f32 = 0.05;
/// A smaller gradient does not pay for a backward pass.
const LEAST_GRADIENT: f32 = 0.001;

pub(crate) struct Imitation<const FIRST: usize, const SECOND: usize> {
    learner: Learner<FIRST, SECOND>,
    examples: Examples,
    key: Key,
    updates: u64,
}

impl<const FIRST: usize, const SECOND: usize> Imitation<FIRST, SECOND> {
    pub(crate) fn boxed<G>(task: Task<G>, examples: Examples) -> Result<Box<dyn Trainer>>
    where
        G: Learn,
    {
        let key = Key::new("imitation", task.seed);
        let mut learner = Learner::new(match &task.start {
            Some(start) => Network::read(start, G::INPUTS)?,
            None => Network::random(G::INPUTS, 1, &mut key.stream()),
        });
        learner.weight_decay = WEIGHT_DECAY;
        let draws = examples.training.len() as u64 * EPOCHS * task.percent / 100;
        let updates = LEAST_UPDATES.max(draws / (CHUNKS * EXAMPLES_PER_CHUNK) as u64);
        Ok(Box::new(Self { learner, examples, key, updates }))
    }
}

impl<const FIRST: usize, const SECOND: usize> Trainer for Imitation<FIRST, SECOND> {
    fn updates(&self) -> u64 {
        self.updates
    }

    fn update(&mut self, index: u64) {
        let learning_rate = LEARNING_RATE * (1.0 - index as f32 / self.updates as f32);
        self.learner.update(CHUNKS, learning_rate, |chunk, network, gradient| {
            descend(
                network,
                gradient,
                &self.examples,
                &mut self.key.with(index).with(chunk as u64).stream(),
            );
        });
    }

    fn save(&self, checkpoint: &mut Weights) {
        self.learner.save("policy", checkpoint);
    }

    fn restore(&mut self, checkpoint: &Weights) -> Result<()> {
        self.learner.restore("policy", checkpoint)
    }

    fn finish(&self, weights: &mut Weights) {
        weights.insert("policy", &self.learner.network);
        weights.insert_numbers("temperature", &[1.0]);
    }

    fn remark(&self) -> Option<String> {
        let test = &self.examples.test;
        let mut passes = Vec::new();
        let mut scores = Vec::new();
        let agreement = |example| {
            forward(&self.learner.network, &self.examples, example, &mut passes, &mut scores);
            let best = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
            best.map_or(0.0, |best| f64::from(self.examples.moves(example)[best].1))
        };
        let percent = 100.0 * test.iter().map(agreement).sum::<f64>() / test.len() as f64;
        let count = test.len() as u64;
        (count > 0).then(|| {
            format!(
                "the model names {percent:.1}% of {} choices in deals that it has not seen",
                grouped(count)
            )
        })
    }
}

#[inline(always)]
fn forward<const FIRST: usize, const SECOND: usize>(
    network: &Network<FIRST, SECOND>,
    examples: &Examples,
    example: &Example,
    passes: &mut Vec<Activations<FIRST, SECOND>>,
    scores: &mut Vec<f32>,
) {
    passes.clear();
    scores.clear();
    let shared = network.sum(Row::ZERO, examples.features(&example.shared));
    for (own, _) in examples.moves(example) {
        let pass = network.forward(network.signed_sum(shared, examples.features(own)));
        scores.push(network.output(&pass, 0));
        passes.push(pass);
    }
}

/// Adds the gradient of one chunk.
#[apply(multiversioned)]
fn descend<const FIRST: usize, const SECOND: usize>(
    network: &Network<FIRST, SECOND>,
    gradient: &mut Network<FIRST, SECOND>,
    examples: &Examples,
    rng: &mut Rng,
) {
    let mut passes = Vec::new();
    let mut derivatives = Vec::new();
    for _ in 0..EXAMPLES_PER_CHUNK {
        let example = &examples.training[rng.below(examples.training.len())];
        let moves = examples.moves(example);
        forward(network, examples, example, &mut passes, &mut derivatives);
        softmax(&mut derivatives, 1.0);
        let mut total = 0.0;
        let mut steepest = (0, 0.0);
        for (index, (derivative, (_, wanted))) in derivatives.iter_mut().zip(moves).enumerate() {
            *derivative = if (*derivative - wanted).abs() < LEAST_GRADIENT {
                0.0
            } else {
                *derivative - wanted
            };
            total += *derivative;
            if derivative.abs() > steepest.1 {
                steepest = (index, derivative.abs());
            }
        }
        // The gradients must cancel exactly, or all scores drift off together.
        derivatives[steepest.0] -= total;
        let mut by_shared = Row::ZERO;
        for (((own, _), pass), &derivative) in moves.iter().zip(&passes).zip(&derivatives) {
            if derivative != 0.0 {
                let by_sum = network.backward(pass, &[(0, derivative)], gradient);
                gradient.add_to_inputs(examples.features(own), &by_sum);
                by_shared.add(&by_sum);
            }
        }
        gradient.add_to_inputs(examples.features(&example.shared), &by_shared);
    }
}
