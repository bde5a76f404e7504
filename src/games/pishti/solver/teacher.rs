//! A round that says, for any choice in it, what is played there and what each card loses.
//! `learned` is trained on these.

use std::convert::Infallible;

use super::{
    cfr::Strategy,
    kinds::KINDS,
    policy::strategy_of,
    round::Round,
    situation::{Situation, by_kind, kind_index, kinds, with_cards},
    tree::Tree,
    value::Value,
};
use crate::{
    cards::{Card, CardSet},
    game::Position,
    games::pishti::{
        learned::{features::Knowledge, networks::Tempered, scene::Scene},
        rules::{Pishti, one_of_each_kind},
    },
    halt::Halt,
};

/// Training does not ask a policy about lines that it plays less often than this.
const RARE: f32 = 3e-3;
/// An attacker also plays cards that lose up to this many points, and the more seldom the more
/// they lose. A strict one would jump from one extreme to another as the policy learns.
const SLACK: f32 = 0.12;

/// Its answers have a place for each kind of a hand, in the order of their lowest cards.
pub(crate) struct Teacher {
    round: Round,
    /// The strategy that the round's own plays against, if it is another.
    attack: Option<Strategy>,
    /// For each slot.
    values: Vec<f32>,
}

fn tree(start: &Position<'_, Pishti>) -> Tree {
    let situation = Situation::of(start).expect("training has no rule that cannot be solved");
    Tree::new(&situation.table, &Value::load(None).expect("the built-in value is sound"), None)
}

fn by_place(hand: CardSet, by_kind: [f32; KINDS], spare: f32) -> [f32; 4] {
    let mut held = one_of_each_kind(hand).into_iter();
    std::array::from_fn(|_| held.next().map_or(spare, |card| by_kind[kind_index(card)]))
}

fn kinds_of(moves: &[Card]) -> Vec<usize> {
    moves.iter().copied().map(kind_index).collect()
}

impl Teacher {
    /// Solves the round that begins at `start`, for the margin.
    pub(crate) fn solving(start: &Position<'_, Pishti>, iterations: u32) -> Self {
        let round = Round::solve(tree(start), iterations, &Halt::new());
        Self { values: round.best_values(), attack: None, round }
    }

    /// Finds the best response to `policy`.
    pub(crate) fn attacking(start: &Position<'_, Pishti>, policy: &Tempered) -> Self {
        let tree = tree(start);
        let ask = with_cards(start, |moves, hands| {
            let scene = &moves.iter().copied().fold(Scene::new(*start.view.table), Scene::after);
            let probabilities = |&hand| {
                let choice = policy.choice(&Knowledge::plain(scene, hand));
                by_kind(choice.cards.into_iter().zip(choice.chances(policy.temperature)))
            };
            Ok::<_, Infallible>(hands.iter().map(probabilities).collect())
        });
        let Ok(strategy) = strategy_of(&tree, RARE, ask);
        let round = Round::of(tree, strategy);
        let attack = round.response(SLACK);
        Self { values: round.values_against(&attack), attack: Some(attack), round }
    }

    /// The probability of each kind in `hand` after this round's `moves`.
    pub(crate) fn probabilities(&self, moves: &[Card], hand: CardSet) -> [f32; 4] {
        by_place(hand, self.round.probabilities(&kinds_of(moves), kinds(hand)), 0.0)
    }

    /// How readily the attacker plays each, where 1 is the most.
    pub(crate) fn attack(&self, moves: &[Card], hand: CardSet) -> Option<[f32; 4]> {
        let by_kind = self.round.look_up(self.attack.as_ref()?, &kinds_of(moves), kinds(hand));
        Some(by_place(hand, by_kind, 0.0))
    }

    /// The points that each loses against the best.
    pub(crate) fn regrets(&self, moves: &[Card], hand: CardSet) -> [f32; 4] {
        let by_kind = self.round.look_up(&self.values, &kinds_of(moves), kinds(hand));
        let best = by_place(hand, by_kind, f32::MIN).into_iter().fold(f32::MIN, f32::max);
        by_place(hand, by_kind, best).map(|value| best - value)
    }
}
