//! `random`: a fixed baseline.

use crate::{
    agent::{Definition, Uniform},
    game::Game,
};

pub(crate) const SUMMARY: &str = "any legal move, uniformly";

pub(super) fn definition<G: Game>() -> Definition<G> {
    Definition::quick("random", 1, SUMMARY, |_| Uniform)
}
