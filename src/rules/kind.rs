//! The games, and the one list of them.

use serde::{Deserialize, Serialize};

use super::{Game, pishti::Pishti, pishti_teams::PishtiTeams, pits::Pits};
use crate::{
    error::{Error, Result},
    rules::{Engine, Unit},
    settings::Settings,
    text::unknown,
};

/// A game chosen at run time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum GameKind {
    Pishti,
    PishtiTeams,
    Pits,
}

/// A type that has a form for each game.
pub trait Family {
    type Of<G: Game>: Default;
}

/// One value for each game, each of that game's own type.
pub struct PerGame<F: Family> {
    pishti: F::Of<Pishti>,
    pishti_teams: F::Of<PishtiTeams>,
    pits: F::Of<Pits>,
}

impl<F: Family> Default for PerGame<F> {
    fn default() -> Self {
        Self { pishti: Default::default(), pishti_teams: Default::default(), pits: Default::default() }
    }
}

/// A game's place in the list.
pub trait Listed: Sized {
    const KIND: GameKind;

    fn of<F: Family>(all: &PerGame<F>) -> &F::Of<Self>
    where
        Self: Game;
    fn of_mut<F: Family>(all: &mut PerGame<F>) -> &mut F::Of<Self>
    where
        Self: Game;
}

macro_rules! list {
    ($($game:ident in $field:ident),*) => {$(
        impl Game for $game {}

        impl Listed for $game {
            const KIND: GameKind = GameKind::$game;

            fn of<F: Family>(all: &PerGame<F>) -> &F::Of<Self> {
                &all.$field
            }

            fn of_mut<F: Family>(all: &mut PerGame<F>) -> &mut F::Of<Self> {
                &mut all.$field
            }
        }
    )*};
}
list!(Pishti in pishti, PishtiTeams in pishti_teams, Pits in pits);

/// Evaluates `$body` with `$G` as the type of the game `$kind`.
macro_rules! with_game {
    ($kind:expr, $G:ident => $body:expr) => {
        match $kind {
            $crate::rules::GameKind::Pishti => {
                type $G = $crate::rules::pishti::Pishti;
                $body
            }
            $crate::rules::GameKind::PishtiTeams => {
                type $G = $crate::rules::pishti_teams::PishtiTeams;
                $body
            }
            $crate::rules::GameKind::Pits => {
                type $G = $crate::rules::pits::Pits;
                $body
            }
        }
    };
}
pub(crate) use with_game;

impl GameKind {
    pub(crate) const ALL: [Self; 3] = [Self::Pishti, Self::PishtiTeams, Self::Pits];

    pub(crate) fn parse(text: &str) -> Result<Self> {
        // A Turkish capital İ and a decomposed ş both leave a combining mark behind.
        let word = text.trim().to_lowercase().replace(['\u{307}', '\u{327}'], "");
        let is_named = |kind: &Self| with_game!(kind, G => G::NAME == word || G::ALIASES.contains(&word.as_str()));
        Self::ALL.into_iter().find(is_named).ok_or_else(|| unknown("game", text, &Self::ALL.map(Self::name)))
    }

    pub(crate) fn name(self) -> &'static str {
        with_game!(self, G => G::NAME)
    }

    pub(crate) fn seats(self) -> usize {
        with_game!(self, G => G::SEATS)
    }

    pub(crate) fn sides(self) -> usize {
        with_game!(self, G => G::SIDES)
    }

    pub(crate) fn usual_unit(self) -> Unit {
        with_game!(self, G => G::USUAL_UNIT)
    }

    pub(crate) fn default_options(self) -> Settings {
        Settings::defaults(&with_game!(self, G => G::options()))
    }

    /// Checks rule options as typed, and fills in the defaults.
    pub(crate) fn options<K: AsRef<str>, V: AsRef<str>>(
        self,
        given: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Settings> {
        Settings::resolve(&format!("{} rule", self.name()), &with_game!(self, G => G::options()), given)
    }
}

/// The `G::NAME` of the game that a user typed.
///
/// ```
/// assert_eq!(cardlab::game_name("Pişti"), Ok("pishti"));
/// ```
///
/// # Errors
///
/// If it names no game. The message lists those there are.
pub fn game_name(text: &str) -> Result<&'static str> {
    GameKind::parse(text).map(GameKind::name)
}

impl From<GameKind> for &str {
    fn from(kind: GameKind) -> Self {
        kind.name()
    }
}

impl TryFrom<String> for GameKind {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::parse(&text)
    }
}
