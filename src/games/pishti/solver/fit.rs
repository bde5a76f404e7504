//! Fits the value of a table to solved rounds, last round first. Each table has a random stream
//! of its own, so the number of threads changes no bit.

use std::ops::Range;

use rayon::prelude::*;

use super::{
    features::{INPUTS, features},
    network::{Example, Network, train},
    round::Round,
    sampling,
    table::{ROUND, ROUNDS, Table, Variant},
    tree::Tree,
    value::{Memo, Value},
};
use crate::{
    error::{Result, refuse},
    halt::Halt,
    learn::{Trainer, network::Weights},
    rng::{Key, Rng},
};

/// The work for one round's network, at 100 percent.
struct Recipe {
    tables: u64,
    iterations: u32,
    /// Of Adam. Each network but the last round's starts from the next round's.
    steps: u64,
    rate: f32,
    decay: f32,
    /// The fresh tables on which its error is measured.
    tests: u64,
}

/// Last round first.
const RECIPES: [Recipe; ROUNDS - 1] = [
    Recipe { tables: 40_000, iterations: 10, steps: 400_000, rate: 0.01, decay: 0.02, tests: 1000 },
    Recipe { tables: 2250, iterations: 10, steps: 25_000, rate: 0.005, decay: 0.0, tests: 100 },
    Recipe { tables: 150, iterations: 8, steps: 1000, rate: 0.002, decay: 0.0, tests: 40 },
    Recipe { tables: 80, iterations: 8, steps: 1000, rate: 0.001, decay: 0.0, tests: 20 },
    Recipe { tables: 200, iterations: 8, steps: 3000, rate: 0.001, decay: 0.0, tests: 20 },
];
const TEST_ITERATIONS: u32 = 20;
/// The rounds that are played to tell a table from its neighbours.
const PLAYOUTS: usize = 1500;
const NEIGHBOURS: usize = 7;

enum Step {
    Solve(Range<u64>),
    Train(u32),
    Test(Range<u64>),
}

pub(super) struct Fit {
    /// Each with the place of its recipe.
    steps: Vec<(usize, Step)>,
    value: Value,
    /// For the network that is next.
    examples: Vec<Example>,
    /// For each network, the sum of its squared errors, and how many they are.
    errors: [[f32; 2]; ROUNDS - 1],
}

impl Fit {
    pub(super) fn new(percent: u64) -> Self {
        let scaled = |count: u64| (count * percent).div_ceil(100);
        let mut steps = Vec::new();
        for (place, recipe) in RECIPES.iter().enumerate() {
            let batch = if place == 0 { 256 } else { 8 };
            let batches = |count: u64| {
                (0..count).step_by(batch).map(move |first| first..count.min(first + batch as u64))
            };
            steps.extend(batches(scaled(recipe.tables)).map(|batch| (place, Step::Solve(batch))));
            steps.push((place, Step::Train(scaled(recipe.steps) as u32)));
            steps.extend(batches(scaled(recipe.tests)).map(|batch| (place, Step::Test(batch))));
        }
        Self { steps, value: Value::default(), examples: Vec::new(), errors: Default::default() }
    }
}

impl Trainer for Fit {
    fn updates(&self) -> u64 {
        self.steps.len() as u64
    }

    fn update(&mut self, index: u64) {
        let (place, step) = &self.steps[index as usize];
        let recipe = &RECIPES[*place];
        let round = ROUNDS - 1 - place;
        let key = |purpose| Key::new(purpose, round as u64);
        match step {
            Step::Solve(batch) => {
                let solve = |index| {
                    let mut rng = key("solver tables").with(index).stream();
                    examples(&self.value, round, recipe.iterations, &mut rng)
                };
                let solved: Vec<_> = batch.clone().into_par_iter().flat_map_iter(solve).collect();
                self.examples.extend(solved);
            }
            Step::Train(steps) => {
                let mut rng = key("solver network").stream();
                let next = self.value.networks.last().cloned();
                let mut network = next.unwrap_or_else(|| Network::random(&mut rng));
                let examples = std::mem::take(&mut self.examples);
                train(&mut network, &examples, *steps, recipe.rate, recipe.decay, &mut rng);
                self.value.networks.push(network);
            }
            Step::Test(batch) => {
                let error = |index| {
                    let mut rng = key("solver tests").with(index).stream();
                    let table = sampling::table(Variant::DEFAULT, round, &mut rng);
                    let solved = solve(&table, &self.value, TEST_ITERATIONS);
                    self.value.margin(&table) - solved.value() as f32
                };
                for error in batch.clone().into_par_iter().map(error).collect::<Vec<_>>() {
                    self.errors[*place][0] += error * error;
                    self.errors[*place][1] += 1.0;
                }
            }
        }
    }

    fn save(&self, checkpoint: &mut Weights) {
        self.finish(checkpoint);
        let rows =
            self.examples.iter().flat_map(|(features, target)| features.iter().chain([target]));
        checkpoint.insert_numbers("examples", &rows.copied().collect::<Vec<_>>());
        let counts = [self.value.networks.len(), self.examples.len()];
        checkpoint.insert_numbers("counts", &counts.map(|count| count as f32));
        checkpoint.insert_numbers("errors", self.errors.as_flattened());
    }

    fn restore(&mut self, checkpoint: &Weights) -> Result<()> {
        let counts = checkpoint.numbers("counts", &[2])?;
        if counts[0] >= ROUNDS as f32 || counts[1] > 1e7 {
            refuse!("the checkpoint's `counts` are too large");
        }
        self.value = Value::read(checkpoint, counts[0] as usize)?;
        let rows = checkpoint.numbers("examples", &[counts[1] as usize * (INPUTS + 1)])?;
        let example = |&[features @ .., target]: &[f32; INPUTS + 1]| (features, target);
        self.examples = rows.as_chunks().0.iter().map(example).collect();
        let errors = self.errors.as_flattened_mut();
        errors.copy_from_slice(checkpoint.numbers("errors", &[errors.len()])?);
        Ok(())
    }

    fn finish(&self, weights: &mut Weights) {
        self.value.write(weights);
    }

    fn remark(&self) -> Option<String> {
        let error = |[squares, count]: &[f32; 2]| format!("{:.3}", (squares / count).sqrt());
        let errors: Vec<String> = self.errors.iter().rev().map(error).collect();
        Some(format!(
            "against freshly solved rounds 2 to 6, the value errs by {} points (root mean square)",
            errors.join(", ")
        ))
    }
}

fn solve(table: &Table, value: &Value, iterations: u32) -> Round {
    Round::solve(Tree::new(table, value, None), iterations, &Halt::new())
}

/// Most tables have the default rules, and the rest any mix of options.
fn variant(rng: &mut Rng) -> Variant {
    let options = if rng.below(4) == 0 { rng.below(8) } else { 0 };
    Variant {
        jack_on_single: options & 1 != 0,
        last_card_pishti: options & 2 == 0,
        open: options & 4 != 0,
    }
}

/// Solves a random table. A solved round is dear, so it also serves for some neighbours: tables
/// so like it that its strategy is nearly right for them, and playing it shows the difference.
fn examples(value: &Value, round: usize, iterations: u32, rng: &mut Rng) -> Vec<Example> {
    let variant = variant(rng);
    // One round seldom leads to an odd table, and a network that has seen none errs wildly there.
    let tries = if round == 1 { [1, 4, 20, 100][rng.below(4)] } else { 1 };
    let table = oddest((0..tries).map(|_| sampling::table(variant, round, rng)).collect());
    let solved = solve(&table, value, iterations);
    let margin = solved.value() as f32;
    let example = |table: Table, margin: f32| (features(&table), margin - table.margin_so_far());
    let mut examples = vec![example(table, margin)];
    if round + 1 < ROUNDS {
        let playouts: Vec<_> = (0..PLAYOUTS).map(|_| playout(&table, &solved, rng)).collect();
        let mean = |table: &Table| {
            let mut memo = Memo::new(value);
            let ends =
                playouts.iter().map(|moves| moves.iter().copied().fold(*table, Table::after));
            ends.map(|end| memo.margin(&end)).sum::<f32>() / PLAYOUTS as f32
        };
        let luck = mean(&table) - margin;
        for _ in 0..NEIGHBOURS {
            let neighbour = neighbour(table, rng);
            examples.push(example(neighbour, mean(&neighbour) - luck));
        }
    }
    examples
}

/// The table whose features are least like those of the others.
fn oddest(tables: Vec<Table>) -> Table {
    let rows: Vec<_> = tables.iter().map(features).collect();
    let mut distances = vec![0.0; tables.len()];
    for input in 0..INPUTS {
        let mean = rows.iter().map(|row| row[input]).sum::<f32>() / rows.len() as f32;
        let squares: Vec<f32> =
            rows.iter().map(|row| (row[input] - mean) * (row[input] - mean)).collect();
        let total = squares.iter().sum::<f32>() + 1e-3;
        distances
            .iter_mut()
            .zip(squares)
            .for_each(|(distance, square)| *distance += square / total);
    }
    let farthest = tables.into_iter().zip(distances).max_by(|a, b| a.1.total_cmp(&b.1));
    farthest.expect("there is a table").0
}

/// The moves of one round, dealt at random and played by its solution.
fn playout(table: &Table, solved: &Round, rng: &mut Rng) -> [usize; ROUND] {
    let mut cards: Vec<usize> = table.unseen.cards().collect();
    rng.shuffle(&mut cards);
    let mut hands = sampling::hands(&cards);
    let mut moves = [0; ROUND];
    for turn in 0..ROUND {
        let probabilities = solved.probabilities(&moves[..turn], hands[turn % 2]);
        moves[turn] = rng.weighted(probabilities.map(f64::from)).unwrap_or_default();
        hands[turn % 2] = hands[turn % 2].without(moves[turn]);
    }
    moves
}

/// The table with a few cards or a point moved, and perhaps another last taker.
fn neighbour(mut table: Table, rng: &mut Rng) -> Table {
    table.variant.last_card_pishti ^= rng.below(6) == 0;
    if table.first_taker.is_none() {
        return table;
    }
    table.last_taker = rng.below(2) as u8;
    let giver = rng.below(2);
    let given = (rng.below(4) as u8).min(table.cards[giver]);
    table.cards[giver] -= given;
    table.cards[1 - giver] += given;
    if table.pile_cards > 2 {
        let change = rng.below(3) as i8 - 1;
        if let Some(cards) = table.cards[1 - giver].checked_add_signed(-change) {
            table.cards[1 - giver] = cards;
            table.pile_cards = table.pile_cards.saturating_add_signed(change);
        }
        table.pile_points = table.pile_points.saturating_add_signed(rng.below(3) as i8 - 1);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::trained_in_pieces;

    #[test]
    fn a_last_round_is_fitted_alike_on_any_threads_and_through_checkpoints() {
        let updates = Fit::new(1).steps.iter().filter(|(place, _)| *place == 0).count() as u64;
        let [whole, pieces] = trained_in_pieces(|| Box::new(Fit::new(1)), updates);
        assert!(whole == pieces);
        // A value of zero would err by over two points.
        let errors = whole.numbers("errors", &[2 * (ROUNDS - 1)]).unwrap();
        assert!((errors[0] / errors[1]).sqrt() < 1.0, "{errors:?}");
    }
}
