//! Games and agents by name.

use std::{any::Any, collections::BTreeSet, sync::Arc};

use super::{About, Agent, Definition};
use crate::{
    error::{Result, refuse},
    game::{Game, GameKind},
    text::{choose, quoted},
};

type Erased = Arc<dyn Any + Send + Sync>;

/// One row of the table of games.
#[derive(Clone)]
struct GameEntry {
    game: GameKind,
    is_built_in: bool,
    /// Each holds a `Definition` for this game.
    agents: Vec<(About, Erased)>,
    parts: Parts,
}

/// What the layers above do with one game, as functions that were compiled for it. Each layer adds
/// its own under a type of its own, and so needs no list of the games.
#[derive(Clone, Default)]
pub(crate) struct Parts(Vec<Erased>);

impl Parts {
    pub(crate) fn add<T: Any + Send + Sync>(&mut self, part: T) {
        self.0.push(Arc::new(part));
    }
}

/// The games and agents that can be named: the built-in ones, and any that you add.
///
/// ```
/// use cardlab::{Pits, Registry};
///
/// let registry = Registry::new();
/// assert!(registry.player::<Pits>("ismcts").is_ok());
/// assert!(registry.player::<Pits>("ismcts:iterations=0").is_err());
/// ```
#[derive(Clone)]
pub struct Registry(Vec<GameEntry>);

fn is_plain(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

fn check(About { name, parameters, .. }: &About) -> Result<()> {
    if !is_plain(name) || name == "exec" {
        refuse!("{} cannot name an agent: use a to z, digits and _, and not `exec`", quoted(name));
    }
    let mut keys = BTreeSet::new();
    for parameter in parameters {
        if !is_plain(parameter.name) || !keys.insert(parameter.name) {
            refuse!(
                "{} cannot name a parameter of `{name}`: use a to z, digits and _, and each name \
                 once",
                quoted(parameter.name)
            );
        }
        parameter
            .parse(&parameter.default.to_string())
            .map_err(|why| why.at(format_args!("a default of `{name}`")))?;
    }
    Ok(())
}

impl Registry {
    pub(crate) fn empty() -> Self {
        Self(Vec::new())
    }

    /// Adds a game with the agents that come with it. Of two with one name, the first stays.
    pub(crate) fn enter<G: Game>(
        &mut self,
        definitions: Vec<Definition<G>>,
        parts: Parts,
        is_built_in: bool,
    ) {
        let mut agents: Vec<(About, Erased)> = Vec::new();
        for mut definition in definitions {
            definition.about.is_built_in = true;
            if agents.iter().all(|(about, _)| about.name != definition.about.name) {
                agents.push((definition.about.clone(), Arc::new(definition.shared())));
            }
        }
        self.0.push(GameEntry { game: GameKind::of::<G>(), is_built_in, agents, parts });
    }

    fn entry(&self, game: GameKind) -> Option<&GameEntry> {
        self.0.iter().find(|entry| entry.game == game)
    }

    pub(crate) fn games(&self) -> Vec<GameKind> {
        self.0.iter().map(|entry| entry.game).collect()
    }

    /// The game that a user typed.
    pub(crate) fn find_game(&self, text: &str) -> Result<GameKind> {
        GameKind::find(&self.games(), text)
    }

    pub(super) fn is_built_in(&self, game: GameKind) -> bool {
        self.entry(game).is_some_and(|entry| entry.is_built_in)
    }

    /// One of the [`Parts`] that only some games have.
    pub(crate) fn optional_part<T: Any>(&self, game: GameKind) -> Option<&T> {
        self.entry(game)?.parts.0.iter().find_map(|part| part.downcast_ref())
    }

    /// One of the [`Parts`] that every game has.
    pub(crate) fn part<T: Any>(&self, game: GameKind) -> &T {
        self.optional_part(game).expect("the game came from this registry")
    }

    /// Adds an agent that has no parameters, for the game `G`. `make` is called for each seat of
    /// each game. It is short for [`Self::define`] with a [`Definition::new`].
    ///
    /// # Errors
    ///
    /// As for [`Self::define`].
    pub fn add<G: Game, A: Agent<G> + 'static>(
        self,
        name: &'static str,
        revision: u32,
        summary: &'static str,
        make: impl Fn() -> A + Send + Sync + 'static,
    ) -> Result<Self> {
        self.define(Definition::new(name, revision, summary, move |_| Ok(make())))
    }

    /// Adds your agent for the game `G`. To play several games, add it once for each. It takes the
    /// place of a built-in one of the same name, so that new built-in agents cannot break your
    /// program.
    ///
    /// # Errors
    ///
    /// If its name or a parameter's is not made of `a`–`z`, digits and `_`, or is used twice, or a
    /// default is not among the values allowed, or the game has not been added.
    pub fn define<G: Game>(mut self, definition: Definition<G>) -> Result<Self> {
        check(&definition.about)?;
        let name = &definition.about.name;
        let entry = self.0.iter_mut().find(|entry| entry.game.name() == G::NAME);
        let Some(GameEntry { agents, .. }) = entry else {
            refuse!("add the game {} before its agent `{name}`", G::NAME);
        };
        if agents.iter().any(|(other, _)| other.name == *name && !other.is_built_in) {
            refuse!("`{name}` is added twice for {}", G::NAME);
        }
        agents.retain(|(other, _)| other.name != *name);
        agents.push((definition.about.clone(), Arc::new(definition)));
        Ok(self)
    }

    fn entered(&self, game: GameKind) -> impl Iterator<Item = &(About, Erased)> {
        self.entry(game).into_iter().flat_map(|entry| &entry.agents)
    }

    /// `wanted` if the game has that agent, and else `fallback`, which every game has.
    pub(crate) fn agent_or<'a>(
        &self,
        game: GameKind,
        wanted: &'a str,
        fallback: &'a str,
    ) -> &'a str {
        if self.agents(game).any(|about| about.name == wanted) { wanted } else { fallback }
    }

    pub(crate) fn agents(&self, game: GameKind) -> impl Iterator<Item = &About> {
        self.entered(game).map(|(about, _)| about).filter(|about| about.revision.is_some())
    }

    /// The agents that run a command.
    pub(crate) fn programs(&self, game: GameKind) -> impl Iterator<Item = &About> {
        self.entered(game).map(|(about, _)| about).filter(|about| about.revision.is_none())
    }

    pub(crate) fn find(&self, game: GameKind, name: &str) -> Result<&About> {
        let agents: Vec<&About> = self.agents(game).collect();
        let names: Vec<&str> = agents.iter().map(|about| about.name.as_str()).collect();
        Ok(agents[choose(&format!("{} agent", game.name()), name, &names)?])
    }

    pub(super) fn definition<G: Game>(&self, name: &str) -> Result<&Definition<G>> {
        let found = self.entered(GameKind::of::<G>()).find(|(about, _)| about.name == name);
        match found.and_then(|(_, definition)| definition.downcast_ref()) {
            Some(definition) => Ok(definition),
            None => refuse!("this program has no {} agent {}", G::NAME, quoted(name)),
        }
    }
}
