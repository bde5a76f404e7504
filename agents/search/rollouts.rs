//! Who plays a hand out from a leaf of the search.

use crate::{
    agent::{Player, Setup},
    agents::Policies,
    error::Result,
    rng::Rng,
    rules::{Goal, Position},
    settings::Setting,
};

pub(in crate::agents) enum Rollouts<G: Policies> {
    Policy(G::Policy, G::Memo),
    /// Any other agent. It is slower, since it is shown each position with its history.
    Agent(Box<Player<G>>),
}

impl<G: Policies> Rollouts<G> {
    pub(in crate::agents) fn parameter() -> Setting {
        let names: Vec<&str> = G::ROLLOUTS.iter().map(|&(name, _)| name).collect();
        Setting::choice_or_agent("rollout", &names, "how the seats play in a rollout")
    }

    pub(in crate::agents) fn new(setup: &Setup<G>) -> Result<Self> {
        Ok(match G::ROLLOUTS.iter().find(|(name, _)| *name == setup.choice("rollout")) {
            Some(&(_, policy)) => Self::Policy(policy, G::Memo::default()),
            None => Self::Agent(Box::new(setup.player("rollout")?)),
        })
    }

    /// Settles `state`, which the moves of `line` have led to from `root`.
    #[inline(always)]
    pub(in crate::agents) fn play(
        &mut self,
        root: &Position<'_, G>,
        line: impl Iterator<Item = G::Move>,
        state: &mut G::State,
        goal: &Goal,
        rng: &mut Rng,
    ) -> Result<()> {
        match self {
            Self::Policy(policy, memo) => G::roll_out(*policy, (root.seat, memo), state, goal, rng),
            Self::Agent(player) => *state = by_agent(player, root, line, *state, rng.clone())?,
        }
        Ok(())
    }
}

/// Takes copies, so that the hot loop around it can keep its own in registers.
#[inline(never)]
fn by_agent<G: Policies>(
    player: &mut Player<G>,
    root: &Position<'_, G>,
    line: impl Iterator<Item = G::Move>,
    state: G::State,
    mut rng: Rng,
) -> Result<G::State> {
    let mut world = root.with_state(state);
    line.for_each(|mv| world.record(&[mv]));
    player.play_out(&mut world, &mut rng).map_err(|why| why.at("in a rollout"))?;
    Ok(world.state)
}
