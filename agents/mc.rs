//! `mc`: flat Monte Carlo, which tries every move in the same sampled worlds.

use super::search::{
    BUDGET_LIMIT, MoveStatistics, Rollouts, Search, Searcher, Worlds, inference_parameter,
};
use crate::{
    agent::Definition,
    cpu::{apply, multiversioned},
    error::Result,
    game::{Candidate, Game, Goal, Position, ValueSum},
    halt::Halt,
    rng::Rng,
    settings::Setting,
};

pub(super) fn definition<G: Game>() -> Definition<G> {
    let budget = Setting::count(
        "rollouts",
        1000,
        BUDGET_LIMIT,
        "rollouts for a decision, over all moves together",
    );
    Definition::new(
        "mc",
        1,
        "flat Monte Carlo: tries every move in the same sampled worlds",
        |setup| {
            Ok(Searcher::new(MonteCarlo {
                budget: setup.count("rollouts") as usize,
                rollouts: Rollouts::new(setup)?,
                is_random: setup.choice("rollout") == "random",
                inference: setup.switch("inference"),
                halt: setup.halt().clone(),
            }))
        },
    )
    .parameters([budget, Rollouts::<G>::parameter(), inference_parameter()])
}

struct MonteCarlo<G: Game> {
    budget: usize,
    rollouts: Rollouts<G>,
    is_random: bool,
    inference: bool,
    halt: Halt,
}

impl<G: Game> Search<G> for MonteCarlo<G> {
    fn search(
        &mut self,
        position: &Position<'_, G>,
        candidates: &[Candidate<G::Move>],
        goal: &Goal,
        rng: &mut Rng,
    ) -> Result<Vec<MoveStatistics>> {
        let worlds = (self.budget / candidates.len()).max(1);
        let is_plain = self.is_random && !self.inference;
        let quick = if is_plain {
            G::ROLLOUT.random_values(position.view, candidates, worlds, goal, rng)
        } else {
            None
        };
        quick
            .map_or_else(|| move_by_move(self, position, candidates, worlds, goal, rng), Ok)
            .map(MoveStatistics::by_visits)
    }
}

#[apply(multiversioned)]
fn move_by_move<G: Game>(
    agent: &mut MonteCarlo<G>,
    position: &Position<'_, G>,
    candidates: &[Candidate<G::Move>],
    count: usize,
    goal: &Goal,
    rng: &mut Rng,
) -> Result<Vec<ValueSum>> {
    let mut worlds = Worlds::new(position, agent.inference, rng);
    let mut values = vec![ValueSum::default(); candidates.len()];
    for _ in (0..count).take_while(|_| !agent.halt.is_raised()) {
        let world = worlds.draw(rng);
        // Common random numbers in the rollouts too sharpen the differences between moves.
        let common_numbers = Rng::new(rng.word());
        for (candidate, value) in candidates.iter().zip(&mut values) {
            let mut state = world;
            G::play(&mut state, candidate.mv);
            agent.rollouts.play(
                position,
                std::iter::once(candidate.mv),
                &mut state,
                goal,
                &mut common_numbers.clone(),
            )?;
            value.add(goal.rewards::<G>(&state)[position.seat]);
        }
    }
    Ok(values)
}
