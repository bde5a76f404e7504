//! Agents by name.

use std::collections::BTreeSet;

use super::{About, Agent, Definition};
use crate::{
    error::{Result, refuse},
    rules::{Family, Game, GameKind, PerGame, with_game},
    text::{choose, quoted},
};

struct Definitions;

impl Family for Definitions {
    type Of<G: Game> = Vec<Definition<G>>;
}

/// The agents that can be named: the built-in ones, and any that you add.
///
/// ```
/// use cardlab::{Pits, Registry};
///
/// let registry = Registry::new();
/// assert!(registry.player::<Pits>("ismcts").is_ok());
/// assert!(registry.player::<Pits>("ismcts:iterations=0").is_err());
/// ```
pub struct Registry(PerGame<Definitions>);

impl Clone for Registry {
    fn clone(&self) -> Self {
        let mut copy = Self::empty();
        for game in GameKind::ALL {
            with_game!(game, G => copy.list_mut::<G>().extend_from_slice(self.list::<G>()));
        }
        copy
    }
}

fn is_plain(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_')
}

fn check(About { name, parameters, .. }: &About) -> Result<()> {
    if !is_plain(name) || name == "exec" {
        refuse!("{} cannot name an agent: use a to z, digits and _, and not `exec`", quoted(name));
    }
    let mut keys = BTreeSet::new();
    for parameter in parameters {
        if !is_plain(parameter.name) || !keys.insert(parameter.name) {
            refuse!(
                "{} cannot name a parameter of `{name}`: use a to z, digits and _, and each name once",
                quoted(parameter.name)
            );
        }
        parameter.parse(&parameter.default.to_string()).map_err(|why| why.at(format_args!("a default of `{name}`")))?;
    }
    Ok(())
}

impl Registry {
    pub(crate) fn empty() -> Self {
        Self(PerGame::default())
    }

    fn list<G: Game>(&self) -> &[Definition<G>] {
        G::of(&self.0)
    }

    fn list_mut<G: Game>(&mut self) -> &mut Vec<Definition<G>> {
        G::of_mut(&mut self.0)
    }

    /// Adds an agent that has no parameters, for the game `G`. `make` is called for each seat of each
    /// game. It is short for [`Self::define`] with a [`Definition::new`].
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
    /// place of a built-in one of the same name, so that new built-in agents cannot break your program.
    ///
    /// # Errors
    ///
    /// If its name or a parameter's is not made of `a`–`z`, digits and `_`, or is used twice, or a
    /// default is not among the values allowed.
    pub fn define<G: Game>(mut self, definition: Definition<G>) -> Result<Self> {
        check(&definition.about)?;
        let name = &definition.about.name;
        let list = self.list_mut::<G>();
        if list.iter().any(|other| other.about.name == *name && !other.about.is_built_in) {
            refuse!("`{name}` is added twice for {}", G::NAME);
        }
        list.retain(|other| other.about.name != *name);
        list.push(definition);
        Ok(self)
    }

    pub(crate) fn define_built_in<G: Game>(&mut self, definitions: impl IntoIterator<Item = Definition<G>>) {
        for mut definition in definitions {
            definition.about.is_built_in = true;
            self.list_mut().push(definition.shared());
        }
    }

    fn abouts(&self, game: GameKind) -> Vec<&About> {
        with_game!(game, G => self.list::<G>().iter().map(|definition| &definition.about).collect())
    }

    pub(crate) fn agents(&self, game: GameKind) -> impl Iterator<Item = &About> {
        self.abouts(game).into_iter().filter(|about| about.revision.is_some())
    }

    /// The agents that run a command.
    pub(crate) fn programs(&self, game: GameKind) -> impl Iterator<Item = &About> {
        self.abouts(game).into_iter().filter(|about| about.revision.is_none())
    }

    pub(crate) fn find(&self, game: GameKind, name: &str) -> Result<&About> {
        let agents: Vec<&About> = self.agents(game).collect();
        let names: Vec<&str> = agents.iter().map(|about| about.name.as_str()).collect();
        Ok(agents[choose(&format!("{} agent", game.name()), name, &names)?])
    }

    pub(super) fn definition<G: Game>(&self, name: &str) -> Result<&Definition<G>> {
        match self.list().iter().find(|definition| definition.about.name == name) {
            Some(definition) => Ok(definition),
            None => refuse!("this program has no {} agent {}", G::NAME, quoted(name)),
        }
    }
}
