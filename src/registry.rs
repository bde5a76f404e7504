//! Agents by name.

use std::{any::Any, sync::Arc};

use crate::{
    agent::Agent,
    agents::{self, Strategy},
    error::{Result, refuse},
    halt::Halt,
    player::{Factory, Player},
    rules::{Game, GameKind},
    settings::{Setting, Settings},
    text::{choose, quoted},
};

/// What users are told about an agent, in one game.
#[derive(Debug, Clone)]
pub(crate) struct About {
    pub(crate) name: &'static str,
    /// Raised whenever the agent's play changes.
    pub(crate) revision: u32,
    pub(crate) summary: &'static str,
    pub(crate) parameters: Vec<Setting>,
}

type Build<G> = fn(&Settings, &Halt) -> Player<G>;

/// A built-in agent.
pub(crate) struct Definition<G: Strategy> {
    pub(crate) about: About,
    pub(crate) build: Build<G>,
}

#[derive(Clone)]
struct Entry {
    game: &'static str,
    about: About,
    /// A [`Build`] or a [`Factory`] for that game.
    maker: Arc<dyn Any + Send + Sync>,
}

/// The agents that can be named in a run: the built-in ones, and any that you add.
#[derive(Clone)]
pub struct Registry {
    entries: Vec<Entry>,
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Registry {
    /// The built-in agents.
    pub fn new() -> Self {
        let mut registry = Self { entries: Vec::new() };
        agents::register(&mut registry);
        registry
    }

    /// Adds your agent for the game `G`. To play both games, add it once for each.
    ///
    /// `make` is called for each seat of each game. Raise `revision` whenever the agent's play
    /// changes, so that no run blends two versions of it.
    ///
    /// # Errors
    ///
    /// If the name is not made of `a`–`z`, digits and `_`, or you have already added it for this game.
    /// Your agent takes the place of a built-in one of the same name, so that new built-in agents
    /// cannot break your program.
    pub fn add<G: Game, A: Agent<G> + 'static>(
        mut self,
        name: &'static str,
        revision: u32,
        summary: &'static str,
        make: impl Fn() -> A + Send + Sync + 'static,
    ) -> Result<Self> {
        let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_';
        if name.is_empty() || name == "exec" || !name.bytes().all(is_plain) {
            refuse!("{} cannot name an agent: use a to z, digits and _, and not `exec`", quoted(name));
        }
        let is_namesake = |entry: &Entry| entry.game == G::NAME && entry.about.name == name;
        if self.entries.iter().any(|entry| is_namesake(entry) && entry.maker.is::<Factory<G>>()) {
            refuse!("`{name}` is added twice for {}", G::NAME);
        }
        self.entries.retain(|entry| !is_namesake(entry));
        let factory: Factory<G> = Arc::new(move || Box::new(make()));
        let about = About { name, revision, summary, parameters: Vec::new() };
        self.entries.push(Entry { game: G::NAME, about, maker: Arc::new(factory) });
        Ok(self)
    }

    pub(crate) fn define<G: Strategy>(&mut self, definitions: impl IntoIterator<Item = Definition<G>>) {
        let entry = |Definition { about, build }| Entry { game: G::NAME, about, maker: Arc::<Build<G>>::new(build) };
        self.entries.extend(definitions.into_iter().map(entry));
    }

    pub(crate) fn agents(&self, game: GameKind) -> impl Iterator<Item = &About> {
        self.entries.iter().filter(move |entry| entry.game == game.name()).map(|entry| &entry.about)
    }

    pub(crate) fn find(&self, game: GameKind, name: &str) -> Result<&About> {
        let agents: Vec<&About> = self.agents(game).collect();
        let names: Vec<&str> = agents.iter().map(|about| about.name).collect();
        Ok(agents[choose(&format!("{} agent", game.name()), name, &names)?])
    }

    /// Builds an agent that [`Self::find`] knows, from its resolved parameters.
    pub(crate) fn build<G: Strategy>(&self, name: &str, parameters: &Settings, halt: &Halt) -> Player<G> {
        let entry = self.entries.iter().find(|entry| entry.game == G::NAME && entry.about.name == name);
        let maker = &entry.expect("names are checked before a run").maker;
        match maker.downcast_ref::<Factory<G>>() {
            Some(make) => Player::Custom { make: Arc::clone(make), seated: Default::default() },
            None => maker.downcast_ref::<Build<G>>().expect("an entry is made for its game")(parameters, halt),
        }
    }
}
