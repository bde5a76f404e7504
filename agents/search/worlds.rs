//! The worlds that a search plays in.

use super::Inference;
use crate::{rng::Rng, rules::Position};

/// How many uniform worlds are proposed for each one that inference hands out.
const PROPOSALS: usize = 4;

pub(in crate::agents) enum Worlds<G: Inference> {
    /// The same one every time.
    Fixed(G::State),
    Uniform(G::Sampler),
    /// A Metropolis chain with uniform proposals, which visits each world in proportion to its
    /// likelihood. A search can so treat every draw alike.
    Inferred {
        sampler: G::Sampler,
        evidence: G::Evidence,
        world: G::State,
        likelihood: f32,
    },
}

impl<G: Inference> Worlds<G> {
    pub(in crate::agents) fn new(position: &Position<'_, G>, inference: bool, rng: &mut Rng) -> Self {
        let mut sampler = G::sampler(position.view, position.seat);
        if !inference {
            return Self::Uniform(sampler);
        }
        let world = G::sample(&mut sampler, rng);
        Self::Inferred { sampler, evidence: G::evidence(position), world, likelihood: 0.0 }
    }

    #[inline(always)]
    pub(in crate::agents) fn draw(&mut self, rng: &mut Rng) -> G::State {
        match self {
            Self::Fixed(world) => *world,
            Self::Uniform(sampler) => G::sample(sampler, rng),
            Self::Inferred { sampler, evidence, world, likelihood } => {
                for _ in 0..PROPOSALS {
                    let proposal = G::sample(sampler, rng);
                    let proposed = G::likelihood(evidence, &proposal);
                    if proposed >= *likelihood * rng.fraction() as f32 {
                        (*world, *likelihood) = (proposal, proposed);
                    }
                }
                *world
            }
        }
    }
}
