//! `expert` for Pishti.

use crate::{games::pishti::Pishti, registry::Definition};

pub(in crate::agents) fn definition() -> Definition<Pishti> {
    let mut definition = crate::agents::greedy::definition();
    definition.about.name = "expert";
    definition
}
