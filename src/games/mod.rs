//! The built-in games, each in a folder with all that only it has.

pub(crate) mod pishti;
pub(crate) mod pits;
#[cfg(test)]
mod tests;
