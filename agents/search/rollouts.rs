//! Who plays a hand out from a leaf of the search.

use crate::{
    agent::{Player, Setup},
    error::Result,
    game::{Game, Goal, Playout, Position},
    rng::Rng,
    settings::Setting,
};

pub(crate) enum Rollouts<G: Game> {
    Policy(Playout<G>),
    /// Any other agent. It is slower, since it is shown each position with its history.
    Agent(Box<Player<G>>),
}

impl<G: Game> Rollouts<G> {
    pub(crate) fn parameter() -> Setting {
        Setting::choice_or_agent(
            "rollout",
            G::ROLLOUT.policies(),
            "how the seats play in a rollout",
        )
    }

    pub(crate) fn new(setup: &Setup<G>) -> Result<Self> {
        let name = setup.choice("rollout");
        if G::ROLLOUT.policies().contains(&name) {
            return Ok(Self::Policy(G::ROLLOUT.playout(name)));
        }
        Ok(Self::Agent(Box::new(setup.player("rollout")?)))
    }

    /// Settles `state`, which the moves of `line` have led to from `root`.
    #[inline(always)]
    pub(crate) fn play(
        &mut self,
        root: &Position<'_, G>,
        line: impl Iterator<Item = G::Move>,
        state: &mut G::State,
        goal: &Goal,
        rng: &mut Rng,
    ) -> Result<()> {
        match self {
            Self::Policy(playout) => playout(root.seat, state, goal, rng),
            Self::Agent(player) => *state = by_agent(player, root, line, *state, rng.clone())?,
        }
        Ok(())
    }
}

/// Takes copies, so that the hot loop around it can keep its own in registers.
#[inline(never)]
fn by_agent<G: Game>(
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
