//! An agent of any kind, ready to play on one thread.

use std::sync::Arc;

use crate::{
    agent::{Agent, Cheater, Position, Thinker},
    agents::{
        Strategy,
        exec::{Bot, BotSetup},
    },
    error::{Error, Result},
    experiment::AgentSpec,
    halt::Halt,
    registry::Registry,
    rng::Rng,
    rules::MAX_SEATS,
};

pub(crate) type Factory<G> = Arc<dyn Fn() -> Box<dyn Agent<G>> + Send + Sync>;

pub(crate) enum Player<G: Strategy> {
    /// A rule that is cheap enough for a virtual call to matter.
    Policy(G::Policy),
    Thinker(Box<dyn Thinker<G>>),
    Cheater(Box<dyn Cheater<G>>),
    /// An outside program.
    Bot(Box<Bot>),
    /// A user's Rust agent, with an instance for each seat that it fills in the present game.
    Custom {
        make: Factory<G>,
        seated: [Option<Box<dyn Agent<G>>>; MAX_SEATS],
    },
}

impl<G: Strategy> Player<G> {
    pub(crate) fn new(agent: &AgentSpec, registry: &Registry, setup: &BotSetup, halt: &Halt) -> Self {
        match &agent.command {
            Some(command) => Self::Bot(Box::new(Bot::new(command, setup, halt))),
            None => registry.build(&agent.name, &agent.parameters, halt),
        }
    }

    pub(crate) fn thinker(thinker: impl Thinker<G> + 'static) -> Self {
        Self::Thinker(Box::new(thinker))
    }

    /// Forgets the last game.
    pub(crate) fn begin_game(&mut self) {
        if let Self::Custom { seated, .. } = self {
            *seated = Default::default();
        }
    }

    /// A legal move, or the fault of an agent from outside the project. `truth` is for a cheater
    /// alone, and is `None` where the hidden cards are not known.
    pub(crate) fn choose(
        &mut self,
        position: &Position<'_, G>,
        truth: Option<&G::State>,
        rng: &mut Rng,
    ) -> Result<G::Move> {
        match self {
            Self::Policy(policy) => Ok(G::follow(*policy, position.view, rng)),
            Self::Thinker(thinker) => Ok(thinker.choose(position, rng)),
            Self::Cheater(cheater) => match truth {
                Some(truth) => Ok(cheater.choose(truth, position.stakes, rng)),
                None => Err(Error::bad_input("an agent that cheats needs the hidden cards, which a position lacks")),
            },
            Self::Bot(bot) => bot.choose(position, rng),
            Self::Custom { make, seated } => {
                let mv = seated[position.seat].get_or_insert_with(|| make()).choose(position, rng);
                G::check(position.view, mv).map_err(|why| Error::failed(format!("it played {mv}: {why}")))?;
                Ok(mv)
            }
        }
    }
}
