//! Kinds of plot, which know nothing of runs. All have one width, at which text can be read on a
//! phone.

mod axis;
pub(super) mod grid;
pub(super) mod histograms;
pub(super) mod intervals;
mod labels;
pub(super) mod lines;
mod names;
mod svg;
