//! Solves a small two-player zero-sum game by counterfactual regret minimisation (CFR+; Tammelin,
//! 2014).

use std::{collections::BTreeMap, ops::Range};

/// A game in sequence form. A sequence is a player's action at an information set, and stands for
/// all their choices that lead to it. Sequence 0 is the empty one.
pub(super) struct Game<K> {
    /// For each player: the sequence before each information set, and its actions. Parents come
    /// first.
    sets: [Vec<(usize, Range<usize>)>; 2],
    known: [BTreeMap<K, usize>; 2],
    /// Each way to end: both players' sequences, and the first player's payoff times the chance of
    /// the deal.
    endings: Vec<([u32; 2], f64)>,
}

/// The chance of each action at its information set, by sequence.
pub(super) type Strategy = Vec<f64>;

impl<K: Ord> Game<K> {
    pub(super) fn new() -> Self {
        Self { sets: Default::default(), known: Default::default(), endings: Vec::new() }
    }

    pub(super) fn sequences(&self, player: usize) -> usize {
        self.sets[player].last().map_or(1, |(_, actions)| actions.end)
    }

    /// The sequences of the information set `key`, which is added if it is new.
    pub(super) fn actions(
        &mut self,
        player: usize,
        key: K,
        parent: usize,
        count: usize,
    ) -> Range<usize> {
        let next = self.sequences(player);
        let first = *self.known[player].entry(key).or_insert(next);
        if first == next {
            self.sets[player].push((parent, first..first + count));
        }
        first..first + count
    }

    pub(super) fn end(&mut self, sequences: [usize; 2], weighted_payoff: f64) {
        self.endings.push((sequences.map(|sequence| sequence as u32), weighted_payoff));
    }

    /// The chance that `player` makes all the choices of each sequence.
    fn reach(&self, player: usize, strategy: &Strategy) -> Vec<f64> {
        let mut reach = strategy.clone();
        reach[0] = 1.0;
        for (parent, actions) in &self.sets[player] {
            actions.clone().for_each(|action| reach[action] *= reach[*parent]);
        }
        reach
    }

    /// The value to `player` against `other`, where `choose` gives the value of an information set
    /// from the counterfactual values of its actions.
    fn value(
        &self,
        player: usize,
        other: &Strategy,
        mut choose: impl FnMut(Range<usize>, &[f64]) -> f64,
    ) -> f64 {
        let reach = self.reach(1 - player, other);
        let sign = [1.0, -1.0][player];
        let mut values = vec![0.0; self.sequences(player)];
        for (sequences, payoff) in &self.endings {
            values[sequences[player] as usize] +=
                sign * payoff * reach[sequences[1 - player] as usize];
        }
        for (parent, actions) in self.sets[player].iter().rev() {
            values[*parent] += choose(actions.clone(), &values[actions.clone()]);
        }
        values[0]
    }

    /// What the best response to `other` wins for `player`.
    pub(super) fn best_response(&self, player: usize, other: &Strategy) -> f64 {
        self.value(player, other, |_, values| values.iter().copied().fold(f64::MIN, f64::max))
    }

    /// What the best response wins, as a mean over the two seats. It is zero only at an
    /// equilibrium.
    pub(super) fn exploitability(&self, [first, second]: &[Strategy; 2]) -> f64 {
        (self.best_response(0, second) + self.best_response(1, first)) / 2.0
    }

    /// Plays each action in proportion to its weight.
    fn proportional(&self, player: usize, mut weights: Vec<f64>) -> Strategy {
        for (_, actions) in &self.sets[player] {
            let total: f64 = weights[actions.clone()].iter().sum();
            for weight in &mut weights[actions.clone()] {
                *weight = if total > 0.0 { *weight / total } else { 1.0 / actions.len() as f64 };
            }
        }
        weights
    }

    /// Both players' average strategies, which tend to an equilibrium.
    pub(super) fn solve(&self, iterations: u32) -> [Strategy; 2] {
        let zeros = |player| vec![0.0; self.sequences(player)];
        let mut regrets = [0, 1].map(zeros);
        let mut totals = [0, 1].map(zeros);
        let mut strategies = [0, 1].map(|player| self.proportional(player, zeros(player)));
        for iteration in 1..=iterations {
            for player in 0..2 {
                self.value(player, &strategies[1 - player], |actions, values| {
                    let chances = &strategies[player][actions.clone()];
                    let mean: f64 =
                        chances.iter().zip(values).map(|(chance, value)| chance * value).sum();
                    for (regret, value) in regrets[player][actions].iter_mut().zip(values) {
                        *regret = (*regret + value - mean).max(0.0);
                    }
                    mean
                });
                strategies[player] = self.proportional(player, regrets[player].clone());
                for (total, reach) in
                    totals[player].iter_mut().zip(self.reach(player, &strategies[player]))
                {
                    *total += f64::from(iteration * iteration) * reach;
                }
            }
        }
        [0, 1].map(|player| self.proportional(player, totals[player].clone()))
    }
}

/// Each antes 1 and may bet 1. An action is to pass (check or fold) or to bet (or call).
fn kuhn(game: &mut Game<(u8, String)>, cards: [u8; 2], history: &str, sequences: [usize; 2]) {
    let showdown = if cards[0] > cards[1] { 1.0 } else { -1.0 };
    let payoff = match history {
        "pp" => showdown,
        "bb" | "pbb" => 2.0 * showdown,
        "bp" => 1.0,
        "pbp" => -1.0,
        _ => {
            let player = history.len() % 2;
            let actions =
                game.actions(player, (cards[player], history.into()), sequences[player], 2);
            for (sequence, action) in actions.zip(["p", "b"]) {
                let mut next = sequences;
                next[player] = sequence;
                kuhn(game, cards, &format!("{history}{action}"), next);
            }
            return;
        }
    };
    game.end(sequences, payoff / 6.0);
}

#[test]
fn kuhn_poker_is_worth_minus_one_eighteenth() {
    let mut game = Game::new();
    for cards in [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]] {
        kuhn(&mut game, cards, "", [0, 0]);
    }
    let solution = game.solve(3000);
    assert!((game.best_response(0, &solution[1]) + 1.0 / 18.0).abs() < 1e-4);
    assert!((game.best_response(1, &solution[0]) - 1.0 / 18.0).abs() < 1e-4);
    // The second player's equilibrium is unique: with the middle card, call a bet a third of the
    // time.
    assert!(
        (solution[1][game.actions(1, (1, "b".into()), 0, 2).start + 1] - 1.0 / 3.0).abs() < 0.01
    );
    assert!((game.exploitability(&[vec![0.5; 13], vec![0.5; 13]]) - 11.0 / 24.0).abs() < 1e-12);
}
