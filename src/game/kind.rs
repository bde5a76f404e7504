//! A game that is chosen at run time.

use std::{cell::RefCell, fmt};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Game, GameExt, Measure, Start, Unit};
use crate::{
    error::Result,
    settings::{Setting, Settings},
    text::unknown,
};

/// What can be known of a game without its type. A [`Registry`](crate::Registry) finds one by name.
#[derive(Clone, Copy)]
pub(crate) struct GameKind(&'static Description);

struct Description {
    name: &'static str,
    aliases: &'static [&'static str],
    seats: usize,
    sides: usize,
    usual_unit: Unit,
    options: fn() -> Vec<Setting>,
    measures: fn(Unit) -> Vec<Measure>,
    start: fn(Option<usize>, &[usize]) -> Result<Start>,
}

impl GameKind {
    pub(crate) fn of<G: Game>() -> Self {
        Self(
            &const {
                Description {
                    name: G::NAME,
                    aliases: G::ALIASES,
                    seats: G::SEATS,
                    sides: G::SIDES,
                    usual_unit: G::USUAL_UNIT,
                    options: G::known_options,
                    measures: G::measures,
                    start: start::<G>,
                }
            },
        )
    }

    /// Whether a user who typed `text` meant this game.
    pub(crate) fn is_named(self, text: &str) -> bool {
        // A Turkish capital İ and a decomposed ş both leave a combining mark behind.
        let word = text.trim().to_lowercase().replace(['\u{307}', '\u{327}'], "");
        self.0.name == word || self.0.aliases.contains(&word.as_str())
    }

    /// Has `read` find the games that it meets among `games`. A derived `Deserialize` cannot be
    /// handed them, so they wait on this thread.
    pub(crate) fn among<T>(games: Vec<Self>, read: impl FnOnce() -> T) -> T {
        KNOWN.set(games);
        read()
    }

    pub(crate) fn find(games: &[Self], text: &str) -> Result<Self> {
        let names: Vec<&str> = games.iter().map(|game| game.name()).collect();
        games
            .iter()
            .copied()
            .find(|game| game.is_named(text))
            .ok_or_else(|| unknown("game", text, &names))
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.name
    }

    pub(crate) fn seats(self) -> usize {
        self.0.seats
    }

    pub(crate) fn sides(self) -> usize {
        self.0.sides
    }

    pub(crate) fn usual_unit(self) -> Unit {
        self.0.usual_unit
    }

    pub(crate) fn measures(self, unit: Unit) -> Vec<Measure> {
        (self.0.measures)(unit)
    }

    /// How a hand starts, from what a file or a flag says of it.
    pub(crate) fn start(self, dealer: Option<usize>, carried: &[usize]) -> Result<Start> {
        (self.0.start)(dealer, carried)
    }

    pub(crate) fn default_options(self) -> Settings {
        Settings::defaults(&(self.0.options)())
    }

    /// Checks rule options as typed, and fills in the defaults.
    pub(crate) fn options<K: AsRef<str>, V: AsRef<str>>(
        self,
        given: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Settings> {
        Settings::resolve(&format!("{} rule", self.name()), &(self.0.options)(), given)
    }
}

fn start<G: Game>(dealer: Option<usize>, carried: &[usize]) -> Result<Start> {
    match carried {
        [] => Ok(Start::new(dealer.unwrap_or(G::FIRST_DEALER))),
        _ => G::start_with(dealer, carried),
    }
}

thread_local! {
    static KNOWN: RefCell<Vec<GameKind>> = const { RefCell::new(Vec::new()) };
}

impl<'de> Deserialize<'de> for GameKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        KNOWN.with_borrow(|games| Self::find(games, &name)).map_err(de::Error::custom)
    }
}

impl PartialEq for GameKind {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl fmt::Debug for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for GameKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
