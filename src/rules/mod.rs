//! The games and their rules. Nothing here knows of a file, a thread, a terminal or an agent.

#[cfg(test)]
mod conformance;
mod deck;
mod encoding;
#[cfg(test)]
mod encoding_tests;
mod engine;
mod event;
mod goal;
mod kind;
mod matches;
mod observe;
pub mod pishti;
pub mod pishti_teams;
pub mod pits;
mod position;
mod search;
mod world;

pub(crate) use deck::{Deck, Streams};
pub use encoding::Encoding;
pub(crate) use encoding::{Encodable, encode};
pub use engine::Unit;
pub(crate) use engine::{Detail, Engine, MAX_SEATS, Measure, Points, Stakes, Start, View, target_option};
pub use event::Event;
pub use goal::Scale;
pub(crate) use goal::{Goal, Pace, Paced, worth_of_game};
pub use kind::game_name;
pub(crate) use kind::{Family, GameKind, Listed, PerGame, with_game};
pub use matches::{Match, MatchBuilder};
pub(crate) use observe::{Claim, Observable, Observed};
pub use position::Position;
pub(crate) use search::{Candidate, Searchable, ValueSum};
pub use world::World;

/// A game that cardlab plays, such as [`Pishti`](crate::Pishti) or [`Pits`](crate::Pits).
///
/// | Item | Meaning |
/// |---|---|
/// | `G::Move` | its type of move, which is `Copy`, `Eq`, `Hash` and `Display` |
/// | `G::Rules` | its rule options, as [`Position::rules`] gives them |
/// | `G::NAME`, `G::SEATS` | its name, and its number of seats |
/// | `G::SIDES` | how many parties score; seat `s` plays for the side `s % G::SIDES` |
///
/// The trait is sealed, and nothing else in it is for outside use.
///
/// ```
/// use cardlab::{Game, Match, Pits};
///
/// fn first_choices<G: Game>() -> (usize, Vec<G::Move>) {
///     (G::SEATS, Match::<G>::hand(1, 0).legal_moves())
/// }
/// assert_eq!(first_choices::<Pits>().0, 5);
/// ```
pub trait Game: Searchable + Observable + Encodable + Listed {}
