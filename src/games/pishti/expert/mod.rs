//! `expert` for Pishti.
//!
//! It keeps a [`belief`] about the opponent's hand and [`style`] of play, and [`search`]es to the
//! end of the round for the best response to it. The stronger the opponent seems, the more the
//! [`reasoner`] leans on the balanced play of `learned`.

mod belief;
mod holdings;
mod memo;
mod per_style;
mod reasoner;
mod search;
mod style;
#[cfg(test)]
mod tests;

use self::{belief::Inference, reasoner::Reasoner};
use super::{
    learned::{networks::Networks, value::Payoff},
    rules::Pishti,
};
use crate::{
    agent::{Agent, Assessment, Definition, Rated},
    cards::Card,
    error::Result,
    game::Position,
    learn::Learn,
    rng::Rng,
    settings::Setting,
};

const DEFAULT_EFFORT: u64 = 400;

pub(crate) fn definition() -> Definition<Pishti> {
    let summary = "infers the opponent's hand and style, and searches the round with the networks \
         of `learned`";
    Definition::new("expert", 2, summary, |given| {
        let evidence = Inference {
            this_round: given.switch("inference"),
            earlier_rounds: given.switch("adapt"),
        };
        let networks = Networks::load(given.file("weights").as_deref())?;
        Ok(Reasoner::new(networks, given.count("effort") as f32, evidence, given.switch("outlook")))
    })
    .parameters([
        Setting::count(
            "effort",
            DEFAULT_EFFORT,
            1_000_000,
            "follow up lines of play down to a chance of one in this many",
        ),
        Setting::switch(
            "inference",
            true,
            "read the opponent's hand from their play in this round",
        ),
        Setting::switch(
            "adapt",
            true,
            "learn the opponent's style from the earlier rounds of the hand",
        ),
        Setting::switch("outlook", true, "value the pile and the majority at the end of a round"),
        Setting::file(
            "weights",
            "a file from `train` or `exploit`, in place of the built-in weights",
        ),
    ])
}

impl Agent<Pishti> for Reasoner {
    fn choose(&mut self, position: &Position<'_, Pishti>, rng: &mut Rng) -> Card {
        Pishti::forced(position).unwrap_or_else(|| {
            let opinion = self.consider(position, Payoff::new(position.stakes, position.seat));
            opinion.choice.cards[opinion.choice.pick(opinion.temperature, rng.fraction() as f32)]
        })
    }

    fn rate(
        &mut self,
        position: &Position<'_, Pishti>,
        _: &mut Rng,
    ) -> Result<Option<Assessment<Card>>> {
        let mut payoff = Payoff::new(position.stakes, position.seat);
        let mut opinion = self.consider(position, payoff);
        let mut order: Vec<usize> = (0..opinion.choice.count).collect();
        order.sort_by(|&a, &b| opinion.choice.scores[b].total_cmp(&opinion.choice.scores[a]));
        let mut values = opinion.choice.scores;
        if let Some(for_report) = payoff.for_report() {
            // The search alone gives the chance, so that a certain win is not blurred by the
            // policy's guess.
            payoff = for_report;
            opinion = self.consider(position, for_report);
            values = opinion.searched;
        }
        let rated = |index: usize| {
            Rated::new(opinion.choice.cards[index], payoff.goal.on_scale(values[index].into()))
        };
        Ok(Some(Assessment::new(payoff.goal.scale(), order.into_iter().map(rated).collect())))
    }
}
