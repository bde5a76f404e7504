//! `expert` for Pits.

use crate::{games::pits::Pits, registry::Definition};

pub(in crate::agents) fn definition() -> Definition<Pits> {
    let mut definition = crate::agents::greedy::definition();
    definition.about.name = "expert";
    definition
}
