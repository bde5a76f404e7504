//! One hand of actor-critic training: playing it, and going back over it for the gradients.

use std::{ops::Range, sync::Arc};

use super::{
    ActionFeatures, CriticActivations, CriticNetwork, Learn, Policy, Recipe, banked, draw,
    network::{Activations, Network, Row},
    par,
    policy::highest,
    softmax,
};
use crate::{
    agent::Quick,
    cpu::{apply, multiversioned},
    game::{Game, Goal, MAX_SEATS, World},
    rng::Rng,
};

/// A move with less chance has too little gradient to pay for a backward pass.
const LEAST_CHANCE: f32 = 0.002;

/// Who plays the sides that do not learn.
pub(super) enum Rival<G: Game, const FIRST: usize, const SECOND: usize> {
    /// With its temperature.
    Model(Network<FIRST, SECOND>, f32),
    Policy(Arc<dyn Quick<G>>),
}

/// The two networks, and their gradients.
pub(super) struct ActorAndCritic<'a, const FIRST: usize, const SECOND: usize> {
    pub(super) actor: &'a Network<FIRST, SECOND>,
    pub(super) critic: &'a CriticNetwork,
    pub(super) by_actor: &'a mut Network<FIRST, SECOND>,
    pub(super) by_critic: &'a mut CriticNetwork,
}

/// The actor's pass over one move.
struct Pass<const FIRST: usize, const SECOND: usize> {
    features: Range<usize>,
    activations: Activations<FIRST, SECOND>,
    score: f32,
}

struct Transition {
    side: usize,
    /// Ranges of [`Episode::features`].
    position: Range<usize>,
    shared: Range<usize>,
    hidden: Range<usize>,
    appraisal: CriticActivations,
    /// The critic's guess for each side.
    values: [f32; MAX_SEATS],
    /// A range of [`Episode::passes`] and [`Episode::chances`].
    passes: Range<usize>,
    chosen: usize,
}

/// The record of the hand in play.
pub(super) struct Episode<'a, G: Game, const FIRST: usize, const SECOND: usize> {
    networks: ActorAndCritic<'a, FIRST, SECOND>,
    recipe: Recipe,
    /// The weight of entropy at this update.
    entropy: f32,
    action_features: ActionFeatures<G::Move>,
    features: Vec<u16>,
    passes: Vec<Pass<FIRST, SECOND>>,
    chances: Vec<f32>,
    decisions: Vec<Transition>,
}

impl<'a, G: Learn, const FIRST: usize, const SECOND: usize> Episode<'a, G, FIRST, SECOND> {
    pub(super) fn new(
        networks: ActorAndCritic<'a, FIRST, SECOND>,
        recipe: Recipe,
        entropy: f32,
    ) -> Self {
        let features = Vec::with_capacity(8192);
        let passes = Vec::with_capacity(256);
        Self {
            networks,
            recipe,
            entropy,
            action_features: ActionFeatures::default(),
            features,
            passes,
            chances: Vec::new(),
            decisions: Vec::new(),
        }
    }

    /// Plays a hand until it is settled, and adds its gradients. A `rival` comes with the one side
    /// that learns.
    pub(super) fn learn_from(
        &mut self,
        world: &mut World<G>,
        rival: Option<(&Rival<G, FIRST, SECOND>, usize)>,
        rng: &mut Rng,
    ) {
        let goal = Goal::new::<G>(world.stakes);
        while !G::is_settled(&world.state, &goal) {
            let mv = self.choose(world, rival, rng);
            world.step(mv);
        }
        let rewards = goal.rewards::<G>(&world.state);
        let par = par::<G>(&goal);
        review(
            self,
            std::array::from_fn(|side| (rewards[side] - par[side]) / self.recipe.reward_scale),
        );
    }

    #[inline(always)]
    fn choose(
        &mut self,
        world: &World<G>,
        rival: Option<(&Rival<G, FIRST, SECOND>, usize)>,
        rng: &mut Rng,
    ) -> G::Move {
        let position = world.position().expect("a hand that is not settled is not over");
        if let Some(mv) = G::forced(&position) {
            return mv;
        }
        let rival = rival
            .and_then(|(rival, learner)| (position.seat % G::SIDES != learner).then_some(rival));
        if let Some(Rival::Policy(policy)) = rival {
            return policy.follow(position.view, rng);
        }
        self.action_features.clear();
        G::features(&position, &mut self.action_features);
        let index = match rival {
            _ if self.action_features.moves.len() == 1 => 0,
            Some(Rival::Model(model, temperature)) => {
                model.score(&mut self.action_features);
                softmax(&mut self.action_features.scores, *temperature);
                draw(&self.action_features.scores, rng)
            }
            _ => decide(self, world, position.seat, rng),
        };
        self.action_features.moves[index]
    }
}

/// Draws one of the listed moves from the actor and, if the decision is to be learned from, records
/// how, with the critic's guess.
#[apply(multiversioned)]
fn decide<G: Learn, const FIRST: usize, const SECOND: usize>(
    episode: &mut Episode<'_, G, FIRST, SECOND>,
    world: &World<G>,
    seat: usize,
    rng: &mut Rng,
) -> usize {
    let Episode { networks, recipe, action_features, features, passes, chances, .. } = episode;
    let ActorAndCritic { actor, critic, .. } = networks;
    let start = features.len();
    let moved = |range: Range<usize>| start + range.start..start + range.end;
    let sum = actor.sum(Row::ZERO, &action_features.features[action_features.shared()]);
    let first = passes.len();
    for index in 0..action_features.moves.len() {
        let activations = actor
            .forward(actor.signed_sum(sum, &action_features.features[action_features.own(index)]));
        let score = actor.output(&activations, 0);
        chances.push(score);
        passes.push(Pass { features: moved(action_features.own(index)), activations, score });
    }
    softmax(&mut chances[first..], 1.0);
    if let Some(best) = plain_best(&mut chances[first..], recipe.exploration, rng) {
        passes.truncate(first);
        chances.truncate(first);
        return best;
    }
    let index = draw(&chances[first..], rng);

    features.extend_from_slice(&action_features.features);
    G::hidden_features(
        &world.state,
        seat,
        #[inline(always)]
        |feature| features.push(feature as u16),
    );
    let position = moved(action_features.position());
    let shared = moved(action_features.shared());
    let hidden = start + action_features.features.len()..features.len();
    let appraisal = critic.forward(
        critic.sum(critic.sum(Row::ZERO, &features[position.clone()]), &features[hidden.clone()]),
    );
    let banked = banked::<G>(&Goal::new::<G>(world.stakes), &world.state);
    let mut values = banked.map(|reward| reward / recipe.reward_scale);
    for output in 0..G::SIDES {
        values[(seat + output) % G::SIDES] += critic.output(&appraisal, output);
    }
    let side = seat % G::SIDES;
    let passes = first..passes.len();
    episode.decisions.push(Transition {
        side,
        position,
        shared,
        hidden,
        appraisal,
        values,
        passes,
        chosen: first + index,
    });
    index
}

/// Where the other moves have less chance than `exploration`, it is mostly the best move, to be
/// played with no lesson. Otherwise their chances are raised to make up for those times.
#[inline(always)]
fn plain_best(chances: &mut [f32], exploration: f32, rng: &mut Rng) -> Option<usize> {
    let best = highest(chances);
    let doubt = 1.0 - chances[best];
    if doubt < exploration {
        if rng.fraction() as f32 * exploration >= doubt {
            return Some(best);
        }
        chances.iter_mut().for_each(|chance| *chance *= exploration / doubt);
        chances[best] = 1.0 - exploration;
    }
    None
}

/// Goes back over the hand, judging each choice by its advantage, and then forgets it.
#[apply(multiversioned)]
fn review<G: Learn, const FIRST: usize, const SECOND: usize>(
    episode: &mut Episode<'_, G, FIRST, SECOND>,
    mut returns: [f32; MAX_SEATS],
) {
    let Episode { networks, recipe, entropy, features, passes, chances, decisions, .. } = episode;
    let ActorAndCritic { actor, critic, by_actor, by_critic } = networks;
    for decision in decisions.iter().rev() {
        let advantage = returns[decision.side] - decision.values[decision.side];
        let mut errors = [(0, 0.0); MAX_SEATS];
        for (output, error) in errors[..G::SIDES].iter_mut().enumerate() {
            let side = (decision.side + output) % G::SIDES;
            *error = (output, decision.values[side] - returns[side]);
            returns[side] = decision.values[side] - recipe.lambda * error.1;
        }
        let delta = critic.backward(&decision.appraisal, &errors[..G::SIDES], by_critic);
        by_critic.add_to_inputs(&features[decision.position.clone()], &delta);
        by_critic.add_to_inputs(&features[decision.hidden.clone()], &delta);

        let mean_score: f32 =
            decision.passes.clone().map(|index| chances[index] * passes[index].score).sum();
        let mut by_shared = Row::ZERO;
        let mut total = 0.0;
        let others = decision
            .passes
            .clone()
            .filter(|&index| index != decision.chosen && chances[index] > LEAST_CHANCE);
        for index in others.chain([decision.chosen]) {
            let pass = &passes[index];
            // The gradients must cancel exactly, or all scores drift off together.
            let by_score = match index == decision.chosen {
                true => -total,
                false => chances[index] * (advantage + *entropy * (pass.score - mean_score)),
            };
            if by_score != 0.0 {
                total += by_score;
                let delta = actor.backward(&pass.activations, &[(0, by_score)], by_actor);
                by_actor.add_to_inputs(&features[pass.features.clone()], &delta);
                by_shared.add(&delta);
            }
        }
        by_actor.add_to_inputs(&features[decision.shared.clone()], &by_shared);
    }
    features.clear();
    passes.clear();
    chances.clear();
    decisions.clear();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipping_sure_decisions_leaves_each_move_its_chance() {
        let wanted = [0.01, 0.95, 0.04];
        let mut rng = Rng::new(1);
        let mut drawn = [0.0; 3];
        let mut lessons = 0;
        for _ in 0..100_000 {
            let mut chances = wanted;
            let best = plain_best(&mut chances, 0.25, &mut rng);
            lessons += usize::from(best.is_none());
            drawn[best.unwrap_or_else(|| draw(&chances, &mut rng))] += 1e-5;
        }
        assert!(drawn.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.003), "{drawn:?}");
        assert!((19_000..21_000).contains(&lessons), "{lessons}");
    }
}
