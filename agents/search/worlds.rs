//! The worlds that a search plays in.

use crate::{
    game::{Game, Likelihood, Position, Sampler},
    rng::Rng,
};

/// How many uniform worlds are proposed for each one that inference hands out.
const PROPOSALS: usize = 4;

pub(crate) enum Worlds<'a, G: Game> {
    /// The same one every time.
    Fixed(G::State),
    Uniform(Sampler<'a, G>),
    /// A Metropolis chain with uniform proposals, which visits each world in proportion to its
    /// likelihood. A search can so treat every draw alike.
    Inferred {
        sampler: Sampler<'a, G>,
        weigh: Likelihood<G>,
        world: G::State,
        likelihood: f32,
    },
}

impl<'a, G: Game> Worlds<'a, G> {
    pub(crate) fn new(position: &Position<'a, G>, inference: bool, rng: &mut Rng) -> Self {
        let mut sampler = G::ROLLOUT.sampler(position.view, position.seat);
        if !inference {
            return Self::Uniform(sampler);
        }
        let world = sampler(rng);
        Self::Inferred { sampler, weigh: G::ROLLOUT.likelihood(position), world, likelihood: 0.0 }
    }

    #[inline(always)]
    pub(crate) fn draw(&mut self, rng: &mut Rng) -> G::State {
        match self {
            Self::Fixed(world) => *world,
            Self::Uniform(sampler) => sampler(rng),
            Self::Inferred { sampler, weigh, world, likelihood } => {
                for _ in 0..PROPOSALS {
                    let proposal = sampler(rng);
                    let proposed = weigh(&proposal);
                    if proposed >= *likelihood * rng.fraction() as f32 {
                        *world = proposal;
                        *likelihood = proposed;
                    }
                }
                *world
            }
        }
    }
}
