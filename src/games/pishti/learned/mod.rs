//! The networks of two-player Pishti, which `learned`, `expert` and their training share.

pub(crate) mod features;
mod lookahead;
pub(crate) mod networks;
pub(crate) mod policy;
pub(crate) mod scene;
pub(crate) mod styles;
#[cfg(test)]
mod tests;
pub(crate) mod value;

use self::{
    features::{INPUTS, Knowledge, VERSION},
    networks::Networks,
    policy::Choice,
    scene::Scene,
    value::{Payoff, margin_so_far, margin_to_come},
};
use super::rules::{Pishti, Shuffler, TURNS, one_of_each_kind};
use crate::{
    cards::Card,
    cpu::{apply, multiversioned},
    error::Result,
    game::{Game, Position},
    learn::{ActionFeatures, Learn, Policy, ValueFunction, network::Weights},
    rng::Rng,
};

/// The deals of the other hand on which a position is valued.
const RATING_DEALS: usize = 100;

impl Learn for Pishti {
    const VERSION: u32 = VERSION;
    const INPUTS: usize = INPUTS;
    const WEIGHTS: &'static [u8] = include_bytes!("weights.safetensors");
    const REVISION: u32 = 2;

    /// Q-learning has no critic.
    fn hidden_features(_: &Self::State, _: usize, _: impl FnMut(usize)) {}

    fn features(position: &Position<'_, Self>, action_features: &mut ActionFeatures<Card>) {
        match Self::forced(position) {
            Some(card) => action_features.offer(card),
            None => encode(position, action_features),
        }
    }

    #[inline(always)]
    fn forced(position: &Position<'_, Self>) -> Option<Card> {
        let kinds = one_of_each_kind(position.hand());
        kinds.without_lowest().is_empty().then(|| kinds.lowest())
    }
}

#[apply(multiversioned)]
fn encode(position: &Position<'_, Pishti>, action_features: &mut ActionFeatures<Card>) {
    let scene = Scene::replay(position.view.table, position.moves);
    let view = position.view;
    let needs = Payoff::new(position.stakes, position.seat).needs;
    let choice =
        Choice::unscored(&Knowledge { scene: &scene, hand: view.hand, peeked: view.peeked, needs });
    action_features.features.extend_from_slice(&choice.position);
    for (&card, features) in choice.cards.iter().zip(&choice.moves).take(choice.count) {
        action_features.offer(card);
        action_features.features.extend_from_slice(features);
    }
}

impl ValueFunction<Pishti> for Networks {
    fn read(weights: &Weights) -> Result<Option<Self>> {
        weights.has_network("value").then(|| Self::read(weights)).transpose()
    }

    /// Scores give the differences between moves. Their level is the best move's mean result, with
    /// the round played out by the policy on uniform deals of the other hand.
    fn rewards(
        &self,
        position: &Position<'_, Pishti>,
        action_features: &ActionFeatures<Card>,
        rng: &mut Rng,
    ) -> Vec<f32> {
        let table = position.view.table;
        // Only the scores of self-play are in points.
        let mut action_features = action_features.clone();
        action_features.scores.clear();
        self.own.policy.score(&mut action_features);
        let best = action_features.ranking()[0];
        let start = Scene::replay(table, position.moves);
        let payoff = Payoff::new(position.stakes, position.seat);
        let payoff = payoff.for_report().unwrap_or(payoff);
        let responder = self.opponent.as_ref().map(|_| position.seat);
        let mut sampler = Shuffler::new(position.view, position.seat);
        let mut total = 0.0;
        for _ in 0..RATING_DEALS {
            let mut state = sampler.sample(rng);
            let mut card = action_features.moves[best];
            let mut scene = start.after(card);
            while !scene.is_between_rounds() {
                Pishti::play(&mut state, card);
                let view = Pishti::mover_view(&state);
                let knowledge = Knowledge {
                    scene: &scene,
                    hand: view.hand,
                    peeked: view.peeked,
                    needs: payoff.needs,
                };
                let mover = self.opponent.as_ref().filter(|_| scene.table.mover() != position.seat);
                card = mover.unwrap_or(&self.own).draw(&knowledge, 1.0, rng);
                scene = scene.after(card);
            }
            let end = &scene.table;
            total += if end.turn == TURNS {
                payoff.at_end(end)
            } else {
                let to_come = margin_to_come(&self.value, &features::of_table(end, responder));
                payoff.expecting(end, margin_so_far(end, position.view.peeked) + to_come)
            };
        }
        let reward = total / RATING_DEALS as f32;
        action_features
            .scores
            .iter()
            .map(|score| payoff.shifted(table, reward, score - action_features.scores[best]))
            .collect()
    }
}
