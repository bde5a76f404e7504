//! One hand of actor-critic training: playing it, and going back over it for the gradients.

use std::{ops::Range, sync::Arc};

use super::{
    ActionFeatures, CriticActivations, CriticNetwork, Learn, Policy, banked, draw,
    network::{Activations, Network, Row},
    par, softmax,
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

/// The numbers of the recipe at one update.
#[derive(Clone, Copy)]
pub(super) struct UpdateSettings {
    pub(super) entropy: f32,
    pub(super) lambda: f32,
    pub(super) reward_scale: f32,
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
    step: UpdateSettings,
    action_features: ActionFeatures<G::Move>,
    features: Vec<u16>,
    passes: Vec<Pass<FIRST, SECOND>>,
    chances: Vec<f32>,
    decisions: Vec<Transition>,
}

impl<'a, G: Learn, const FIRST: usize, const SECOND: usize> Episode<'a, G, FIRST, SECOND> {
    pub(super) fn new(networks: ActorAndCritic<'a, FIRST, SECOND>, step: UpdateSettings) -> Self {
        let features = Vec::with_capacity(8192);
        let passes = Vec::with_capacity(256);
        Self {
            networks,
            step,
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
            std::array::from_fn(|side| (rewards[side] - par[side]) / self.step.reward_scale),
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
            _ => {
                let banked = banked::<G>(&Goal::new::<G>(world.stakes), &world.state);
                decide(
                    self,
                    &world.state,
                    position.seat,
                    banked.map(|reward| reward / self.step.reward_scale),
                    rng,
                )
            }
        };
        self.action_features.moves[index]
    }
}

/// Draws one of the listed moves from the actor, and records how. The critic's guess is added to
/// `values`.
#[apply(multiversioned)]
fn decide<G: Learn, const FIRST: usize, const SECOND: usize>(
    episode: &mut Episode<'_, G, FIRST, SECOND>,
    state: &G::State,
    seat: usize,
    mut values: [f32; MAX_SEATS],
    rng: &mut Rng,
) -> usize {
    let Episode {
        networks: ActorAndCritic { actor, critic, .. },
        action_features,
        features,
        passes,
        chances,
        ..
    } = episode;
    let start = features.len();
    let moved = |range: Range<usize>| start + range.start..start + range.end;
    features.extend_from_slice(&action_features.features);
    G::hidden_features(
        state,
        seat,
        #[inline(always)]
        |feature| features.push(feature as u16),
    );
    let shared = moved(action_features.shared());
    let hidden = start + action_features.features.len()..features.len();

    let appraisal = critic.forward(
        critic.sum(critic.sum(Row::ZERO, &features[shared.clone()]), &features[hidden.clone()]),
    );
    for output in 0..G::SIDES {
        values[(seat + output) % G::SIDES] += critic.output(&appraisal, output);
    }

    let sum = actor.sum(Row::ZERO, &features[shared.clone()]);
    let first = passes.len();
    for index in 0..action_features.moves.len() {
        let activations =
            actor.forward(actor.sum(sum, &action_features.features[action_features.own(index)]));
        let score = actor.output(&activations, 0);
        chances.push(score);
        passes.push(Pass { features: moved(action_features.own(index)), activations, score });
    }
    softmax(&mut chances[first..], 1.0);
    let index = draw(&chances[first..], rng);
    let side = seat % G::SIDES;
    let passes = first..passes.len();
    episode.decisions.push(Transition {
        side,
        shared,
        hidden,
        appraisal,
        values,
        passes,
        chosen: first + index,
    });
    index
}

/// Goes back over the hand, judging each choice by its advantage, and then forgets it.
#[apply(multiversioned)]
fn review<G: Learn, const FIRST: usize, const SECOND: usize>(
    episode: &mut Episode<'_, G, FIRST, SECOND>,
    mut returns: [f32; MAX_SEATS],
) {
    let Episode { networks, step, features, passes, chances, decisions, .. } = episode;
    let ActorAndCritic { actor, critic, by_actor, by_critic } = networks;
    for decision in decisions.iter().rev() {
        let advantage = returns[decision.side] - decision.values[decision.side];
        let mut errors = [(0, 0.0); MAX_SEATS];
        for (output, error) in errors[..G::SIDES].iter_mut().enumerate() {
            let side = (decision.side + output) % G::SIDES;
            *error = (output, decision.values[side] - returns[side]);
            returns[side] = decision.values[side] - step.lambda * error.1;
        }
        let delta = critic.backward(&decision.appraisal, &errors[..G::SIDES], by_critic);
        by_critic.add_to_inputs(&features[decision.shared.clone()], &delta);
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
                false => chances[index] * (advantage + step.entropy * (pass.score - mean_score)),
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
