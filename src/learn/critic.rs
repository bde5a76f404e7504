//! The value function of actor-critic training, which sees every hand.

use std::marker::PhantomData;

use super::{
    ActionFeatures, Learn, ValueFunction,
    network::{Activations, Network, Row, Weights},
    softmax,
};
use crate::{
    cpu::{apply, multiversioned},
    error::Result,
    game::{Goal, MAX_SEATS, Position, World},
    rng::Rng,
};

/// A rating takes the mean over this many guesses at the hidden cards.
const WORLDS: usize = 64;

pub(crate) type CriticNetwork = Network<64, 32>;
pub(crate) type CriticActivations = Activations<64, 32>;

/// A network with an output for each side, the mover's first: the reward to expect, above [`par`]
/// and what is [`banked`].
pub(crate) struct Critic<G> {
    pub(crate) network: CriticNetwork,
    /// The reward that an output of 1 stands for.
    pub(crate) reward_scale: f32,
    /// The reward that a unit of the policy's score is worth.
    pub(crate) reward_per_score: f32,
    game: PhantomData<G>,
}

/// The rewards if nobody scored, which in a whole game tell only how the sides stood before the
/// hand.
pub(crate) fn par<G: Learn>(goal: &Goal) -> [f32; MAX_SEATS] {
    goal.rewards_for::<G>([0; MAX_SEATS], [0.0; MAX_SEATS])
}

/// How far the points that are sure already put each side above [`par`].
#[inline(always)]
pub(crate) fn banked<G: Learn>(goal: &Goal, state: &G::State) -> [f32; MAX_SEATS] {
    let mut points = [0; MAX_SEATS];
    for (side, points) in points[..G::SIDES].iter_mut().enumerate() {
        let Some(sure) = G::points_so_far(state, side) else { return [0.0; MAX_SEATS] };
        *points = sure;
    }
    let rewards = goal.rewards_for::<G>(points, [0.0; MAX_SEATS]);
    let par = par::<G>(goal);
    std::array::from_fn(|side| rewards[side] - par[side])
}

impl<G: Learn> ValueFunction<G> for Critic<G> {
    fn read(weights: &Weights) -> Result<Option<Self>> {
        if !weights.has_network("critic") {
            return Ok(None);
        }
        Ok(Some(Self {
            network: weights.network("critic", G::CRITIC_INPUTS, G::SIDES)?,
            reward_scale: weights.positive("reward_scale")?,
            reward_per_score: weights.positive("reward_per_score")?,
            game: PhantomData,
        }))
    }

    /// The position is worth the critic's mean over some worlds, and a move as much more as its
    /// score says.
    fn rewards(
        &self,
        position: &Position<'_, G>,
        action_features: &ActionFeatures<G::Move>,
        rng: &mut Rng,
    ) -> Vec<f32> {
        let goal = Goal::new::<G>(position.stakes);
        let goal = goal.for_report::<G>().unwrap_or(goal);
        let mut scratch = ActionFeatures::default();
        let worlds: Vec<World<G>> = (0..WORLDS).map(|_| position.sample(rng)).collect();
        let total: f32 = worlds
            .iter()
            .map(|&world| self.reward(world, position.seat, &goal, &mut scratch))
            .sum();
        let mut chances = action_features.scores.clone();
        softmax(&mut chances, 1.0);
        let mean_score: f32 =
            chances.iter().zip(&action_features.scores).map(|(chance, score)| chance * score).sum();
        let per_score = if worlds[0].is_settled() { 0.0 } else { self.reward_per_score };
        action_features
            .scores
            .iter()
            .map(|score| total / WORLDS as f32 + per_score * (score - mean_score))
            .collect()
    }
}

impl<G: Learn> Critic<G> {
    /// The critic knows only positions with a choice, so this plays on to the next one.
    pub(crate) fn reward(
        &self,
        mut world: World<G>,
        seat: usize,
        goal: &Goal,
        action_features: &mut ActionFeatures<G::Move>,
    ) -> f32 {
        while let Some(position) = world.position().filter(|_| !world.is_settled()) {
            action_features.clear();
            G::features(&position, action_features);
            if action_features.moves.len() > 1 {
                return par::<G>(goal)[seat]
                    + banked::<G>(goal, &world.state)[seat]
                    + self.value(
                        &world.state,
                        position.seat,
                        &action_features.features[action_features.position()],
                        seat,
                    );
            }
            world.step(action_features.moves[0]);
        }
        goal.rewards::<G>(&world.state)[seat]
    }

    /// What `seat` can expect above [`par`] in `state`. `shared` has the features of the mover's
    /// position.
    #[inline(always)]
    pub(crate) fn value(&self, state: &G::State, mover: usize, shared: &[u16], seat: usize) -> f32 {
        self.reward_scale
            * output::<G>(&self.network, state, mover, shared, (seat + G::SEATS - mover) % G::SIDES)
    }
}

#[apply(multiversioned)]
fn output<G: Learn>(
    network: &CriticNetwork,
    state: &G::State,
    mover: usize,
    shared: &[u16],
    output: usize,
) -> f32 {
    let mut sum = network.sum(Row::ZERO, shared);
    G::hidden_features(
        state,
        mover,
        #[inline(always)]
        |feature| sum = network.sum(sum, &[feature as u16]),
    );
    network.output(&network.forward(sum), output)
}
