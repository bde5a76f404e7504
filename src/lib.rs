//! Fast, reproducible tournaments between agents for card games with hidden information: [`Pishti`],
//! also in partnerships as [`PishtiTeams`], and [`Pits`].
//!
//! Most work needs only the `cardlab` command. The library is for stepping a [`Match`], or many in a
//! [`VectorEnv`], for writing an [`Agent`], and for running a [`Tournament`] from code:
//!
//! ```
//! use cardlab::{Agent, Card, Pishti, Position, Registry, Rng, Tournament};
//!
//! /// Matches the top card when it can.
//! struct Matcher;
//!
//! impl Agent<Pishti> for Matcher {
//!     fn choose(&mut self, position: &Position<Pishti>, rng: &mut Rng) -> Card {
//!         let top = position.pile().last().map(|card| card.rank_letter());
//!         let cards = position.legal_moves();
//!         let matching = cards.iter().find(|card| Some(card.rank_letter()) == top);
//!         matching.copied().unwrap_or_else(|| cards[rng.below(cards.len())])
//!     }
//! }
//!
//! let registry = Registry::new().add("matcher", 1, "matches when it can", || Matcher)?;
//! let results = Tournament::new("pishti", ["matcher", "random"]).hands(2000).run(&registry)?;
//! println!("{results}");
//! assert!(results.figure("matcher", "random", "margin_low") > Some(0.0));
//! # Ok::<(), cardlab::Error>(())
//! ```
//!
//! Pass the registry to [`main`] instead, and your program has the whole command line.

mod agent;
#[path = "../agents/mod.rs"]
mod agents;
mod aivat;
mod arena;
mod cards;
mod cli;
mod cpu;
mod disk;
mod error;
mod experiment;
mod halt;
mod output;
mod protocol;
mod results;
mod review;
mod rng;
mod rules;
mod run;
mod settings;
mod stats;
#[cfg(test)]
mod testing;
mod text;
mod tournament;
mod training;
mod vector_env;
mod words;

pub use agent::{Agent, Assessment, Chances, Definition, Identity, Player, Rated, Registry, Setup, Turn};
pub use cards::{Card, CardSet, Cards, Rank};
pub use cli::{main, run_command};
pub use error::{Error, ErrorKind};
pub use halt::Halt;
pub use protocol::{LogLine, LogReader, PositionBuf};
pub use results::Results;
pub use rng::Rng;
pub use rules::{
    Encoding, Event, Game, Match, MatchBuilder, Position, Scale, Unit, World, game_name,
    pishti::{FaceDown, Pishti, Rules as PishtiRules, Taken},
    pishti_teams::PishtiTeams,
    pits::{Meld, Move as PitsMove, Pits, Rules as PitsRules},
};
pub use run::{Ending, Notice, Run};
pub use settings::{Setting, Settings};
pub use tournament::Tournament;
pub use vector_env::{Step, TRAINING_DEALS, VectorEnv};
