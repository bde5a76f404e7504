//! Fits a style to an agent's choices, by stochastic gradient descent on the log loss.

use crate::{
    agents::expert::pishti::{
        scene::Scene,
        style::{Company, Situation, TRAITS, Traits},
    },
    cards::{Card, CardSet},
    rng::Rng,
};

/// Steps for each choice to learn from.
const PASSES: usize = 6;
/// The size of the first step. It falls evenly to nothing.
const FIRST_STEP: f32 = 0.04;
/// Keeps a product of odds well within the range of `f32`, however rigid the teacher.
const WEIGHT_LIMIT: f32 = 6.0;

/// The traits of each card of a hand, those of the card that was played first.
#[derive(Debug, Clone, Copy)]
pub(super) struct Choice {
    cards: [Traits; 4],
    len: usize,
}

impl Choice {
    /// `None` if the hand has only the one card.
    pub(super) fn new(scene: &Scene, hand: CardSet, played: Card) -> Option<Self> {
        (hand.len() > 1).then(|| {
            let situation = Situation::new(scene);
            let mut cards = [Traits::default(); 4];
            for (traits, card) in cards.iter_mut().zip([played].into_iter().chain(hand.without(played))) {
                *traits = situation.traits(card, Company::of(card, hand));
            }
            Self { cards, len: hand.len() }
        })
    }

    /// The chance of each card.
    fn chances(&self, weights: &[f32; TRAITS]) -> [f32; 4] {
        let mut odds = [0.0; 4];
        for (odds, traits) in odds.iter_mut().zip(&self.cards[..self.len]) {
            *odds = libm::expf(traits.iter().map(|&index| weights[usize::from(index)]).sum());
        }
        let total: f32 = odds.iter().sum();
        odds.map(|odds| odds / total)
    }
}

/// The weight of each trait, and the mean log loss that they leave.
pub(super) fn fit(choices: &[Choice], rng: &mut Rng) -> ([f32; TRAITS], f64) {
    let mut weights = [0.0; TRAITS];
    let steps = PASSES * choices.len();
    for steps_left in (1..=steps).rev() {
        let step = FIRST_STEP * steps_left as f32 / steps as f32;
        let choice = &choices[rng.below(choices.len())];
        let mut errors = choice.chances(&weights);
        errors[0] -= 1.0;
        for (traits, error) in choice.cards[..choice.len].iter().zip(errors) {
            for &index in traits {
                let weight = &mut weights[usize::from(index)];
                *weight = (*weight - step * error).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
            }
        }
    }
    let loss: f64 = choices.iter().map(|choice| -libm::log(choice.chances(&weights)[0].into())).sum();
    (weights, loss / choices.len() as f64)
}
