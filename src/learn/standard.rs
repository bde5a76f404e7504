//! The method that suits any game.

use std::marker::PhantomData;

use super::{
    Critic, Examples, Imitation, Learn, Method, Task, Trainer, actor_critic::ActorCritic,
    network::Network,
};
use crate::error::Result;

/// Actor-critic training, of a policy with layers of these widths.
pub(crate) struct Standard<G, const FIRST: usize = 64, const SECOND: usize = 32>(PhantomData<G>);

impl<G: Learn, const FIRST: usize, const SECOND: usize> Method for Standard<G, FIRST, SECOND> {
    type Game = G;
    type Network = Network<FIRST, SECOND>;
    type Value = Critic<G>;

    fn trainer(task: Task<G>) -> Result<Box<dyn Trainer>> {
        ActorCritic::<G, FIRST, SECOND>::boxed(task, G::recipe())
    }

    fn imitator(task: Task<G>, examples: Examples) -> Result<Box<dyn Trainer>> {
        Imitation::<FIRST, SECOND>::boxed(task, examples)
    }
}
