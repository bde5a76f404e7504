//! Fast, reproducible tournaments between agents for card games with hidden information:
//! [`Pishti`], also in partnerships as [`PishtiTeams`], [`Pits`], and any [`Game`] of your own.
//!
//! Most work needs only the `cardlab` command. The library is for stepping a [`Match`], or many in
//! a [`VectorEnv`], for writing an [`Agent`], and for running a [`Tournament`] from code:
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
mod conformance;
mod cpu;
mod disk;
mod error;
mod experiment;
mod game;
mod games;
mod halt;
mod learn;
mod output;
mod protocol;
mod registry;
mod results;
mod review;
mod rng;
mod run;
mod serve;
mod settings;
mod sitting;
mod solving;
mod stats;
#[cfg(test)]
mod testing;
mod text;
mod tournament;
mod training;
mod vector_env;
mod words;

pub use agent::{
    Agent, Assessment, Chances, Dealt, Definition, Identity, Player, Policies, Rated, Registry,
    Remarks, Setup, Turn,
};
pub use cards::{Card, CardBag, CardSet, Cards, Rank, Suit};
pub use cli::{Attack, main, run_command};
pub use conformance::check_game;
pub use error::{Error, ErrorKind};
pub use game::{
    Candidate, Claim, Encode, Encoder, Encoding, Event, Fields, Game, Goal, History, Likelihood,
    MAX_SEATS, Match, MatchBuilder, MatchEquity, Measure, Observed, Options, Pace, Picture,
    Playout, Position, Present, Recall, Rollout, Sampler, Scale, Start, Unit, ValueSum, View,
    World, deal_unseen,
};
pub use games::{
    pishti::{FaceDown, Pishti, PishtiFor, PishtiTeams, Rules as PishtiRules, Taken, solve},
    pits::{Meld, Move as PitsMove, Pits, Rules as PitsRules},
};
pub use halt::Halt;
pub use learn::{ActionFeatures, Learn, Recipe};
pub use protocol::{LogLine, LogReader, PositionBuf};
pub use registry::game_name;
pub use results::{Comparison, Results};
pub use rng::Rng;
pub use run::{Context, Ending, Notice, Run};
pub use settings::{Setting, Settings};
pub use solving::{Solution, SolvedMove};
pub use tournament::Tournament;
pub use vector_env::{NextGame, Reward, Step, StepBuffers, TRAINING_DEALS, VectorEnv};
pub use words::DESCRIPTION_VERSION;
