//! The networks of two-player Pishti, which `learned`, `expert` and their training share.

pub(crate) mod features;
pub(crate) mod networks;
pub(crate) mod policy;
mod prospects;
pub(crate) mod scene;
pub(crate) mod styles;
#[cfg(test)]
mod tests;
pub(crate) mod value;

use self::{
    features::{INPUTS, Knowledge, VERSION},
    networks::Networks,
    policy::{Choice, Policy},
    scene::Scene,
    value::{Payoff, margin_so_far, margin_to_come},
};
use super::{
    game::{Learnable, Rater},
    menu::Menu,
};
use crate::{
    agents::network::Weights,
    cards::Card,
    cpu::{apply, multiversioned_in_release},
    error::Result,
    rng::Rng,
    rules::{
        Engine, Position,
        pishti::{Pishti, TURNS, one_of_each_kind},
    },
};

/// The deals of the other hand on which a position is valued.
const RATING_DEALS: usize = 100;

impl Learnable for Pishti {
    const VERSION: u32 = VERSION;
    const INPUTS: usize = INPUTS;
    type Network = Policy;
    type Rater = Networks;
    const BUILT_IN: &'static [u8] = include_bytes!("weights.safetensors");

    fn encode(position: &Position<'_, Self>, menu: &mut Menu<Card>) {
        match Self::forced(position) {
            Some(card) => menu.offer(card),
            None => encode(position, menu),
        }
    }

    #[inline(always)]
    fn forced(position: &Position<'_, Self>) -> Option<Card> {
        let kinds = one_of_each_kind(position.hand());
        kinds.without_lowest().is_empty().then(|| kinds.lowest())
    }
}

#[apply(multiversioned_in_release)]
fn encode(position: &Position<'_, Pishti>, menu: &mut Menu<Card>) {
    let (scene, view) = (Scene::replay(position.view.table, position.moves), position.view);
    let needs = Payoff::new(position.stakes, position.seat).needs;
    let choice = Choice::unscored(&Knowledge { scene: &scene, hand: view.hand, peeked: view.peeked, needs });
    menu.features.extend_from_slice(&choice.position);
    for (&card, features) in choice.cards.iter().zip(&choice.moves).take(choice.count) {
        menu.offer(card);
        menu.features.extend_from_slice(features);
    }
}

impl Rater<Pishti> for Networks {
    fn read(weights: &Weights) -> Result<Option<Self>> {
        weights.has_network("value").then(|| Self::read(weights)).transpose()
    }

    /// Scores give the differences between moves. Their level is the best move's mean result, with the
    /// round played out by the policy on uniform deals of the other hand.
    fn rewards(&self, position: &Position<'_, Pishti>, menu: &Menu<Card>, rng: &mut Rng) -> Vec<f32> {
        let (table, best) = (position.view.table, menu.ranking()[0]);
        let (start, payoff) = (Scene::replay(table, position.moves), Payoff::new(position.stakes, position.seat));
        let payoff = payoff.for_report().unwrap_or(payoff);
        let replier = self.opponent.as_ref().map(|_| position.seat);
        let (mut sampler, mut total) = (Pishti::sampler(position.view, position.seat), 0.0);
        for _ in 0..RATING_DEALS {
            let (mut state, mut card) = (Pishti::sample(&mut sampler, rng), menu.moves[best]);
            let mut scene = start.after(card);
            while !scene.is_between_rounds() {
                Pishti::play(&mut state, card);
                let view = Pishti::view(&state);
                let knowledge = Knowledge { scene: &scene, hand: view.hand, peeked: view.peeked, needs: payoff.needs };
                let mover = self.opponent.as_ref().filter(|_| scene.table.mover() != position.seat);
                card = mover.unwrap_or(&self.own).draw(&knowledge, 1.0, rng);
                scene = scene.after(card);
            }
            let end = &scene.table;
            total += if end.turn == TURNS {
                payoff.at_end(end)
            } else {
                let to_come = margin_to_come(&self.value, &features::of_table(end, replier));
                payoff.expecting(end, margin_so_far(end, position.view.peeked) + to_come)
            };
        }
        let reward = total / RATING_DEALS as f32;
        menu.scores.iter().map(|score| payoff.shifted(table, reward, score - menu.scores[best])).collect()
    }
}
