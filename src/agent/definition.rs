//! How an agent is described and built.

use std::{
    collections::BTreeMap,
    ops::Deref,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use super::{
    Agent, Factory, Identity, Player, Policies, Quick,
    player::BATCH_LIMIT,
    quick::{Follower, Following},
    supervisor::Supervisor,
};
use crate::{
    error::Result,
    game::Game,
    halt::Halt,
    settings::{Setting, Settings},
};

/// What users are told about an agent, in one game.
#[derive(Debug, Clone)]
pub(crate) struct About {
    pub(crate) name: String,
    /// Raised whenever the agent's play changes. A program has none, as its command says what
    /// plays.
    pub(crate) revision: Option<u32>,
    pub(crate) summary: String,
    pub(crate) parameters: Vec<Setting>,
    pub(crate) is_built_in: bool,
    /// Whether it exists only in this process, so that no command can build it again.
    pub(crate) is_transient: bool,
}

type Build<G> = dyn Fn(&Setup<G>) -> Result<Box<dyn Agent<G>>> + Send + Sync;
type MakeQuick<G> = dyn Fn(&Settings) -> Arc<dyn Quick<G>> + Send + Sync;
type Identify<G> = dyn Fn(&Setup<G>) -> Result<Identity> + Send + Sync;

/// An agent's name, parameters and builder, for [`Registry::define`](crate::Registry::define). The
/// built-in agents are described in the same way.
///
/// ```
/// use cardlab::{Agent, Card, Definition, Match, Pishti, Position, Registry, Rng, Setting};
///
/// /// Plays its cards in a fixed order.
/// struct Nth(i64);
///
/// impl Agent<Pishti> for Nth {
///     fn choose(&mut self, position: &Position<Pishti>, _: &mut Rng) -> Card {
///         let cards = position.legal_moves();
///         cards[self.0.rem_euclid(cards.len() as i64) as usize]
///     }
/// }
///
/// let nth = Definition::new("nth", 1, "plays by place", |setup| Ok(Nth(setup.integer("place"))))
///     .parameters([Setting::integer("place", 0, -4..=3, "which card; -1 is the highest")])
///     .shared();
/// let mut highest = Registry::new().define(nth)?.player::<Pishti>("nth:place=-1")?;
/// let game = Match::<Pishti>::hand(1, 0);
/// assert_eq!(highest.choose(&game.position().unwrap(), &mut Rng::new(1))?, game.legal_moves()[3]);
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Definition<G: Game> {
    pub(super) about: About,
    build: Arc<Build<G>>,
    pub(super) identify: Option<Arc<Identify<G>>>,
    quick: Option<Arc<MakeQuick<G>>>,
    is_shared: bool,
    is_per_seat: bool,
    batch: usize,
    cheats: bool,
}

impl<G: Game> Definition<G> {
    /// `build` is called for each seat of each game, unless the agent is [`Self::shared`]. Raise
    /// `revision` whenever the agent's play changes, so that no run blends two versions of it.
    pub fn new<A: Agent<G> + 'static>(
        name: &str,
        revision: u32,
        summary: &str,
        build: impl Fn(&Setup<G>) -> Result<A> + Send + Sync + 'static,
    ) -> Self {
        let about = About {
            name: name.to_owned(),
            revision: Some(revision),
            summary: summary.to_owned(),
            parameters: Vec::new(),
            is_built_in: false,
            is_transient: false,
        };
        let build: Arc<Build<G>> = Arc::new(move |setup| Ok(Box::new(build(setup)?)));
        Self {
            about,
            build,
            identify: None,
            quick: None,
            is_shared: false,
            is_per_seat: false,
            batch: 1,
            cheats: false,
        }
    }

    /// An agent that follows one of its game's [`Policies`], which `policy` picks by its
    /// parameters.
    pub fn following(
        name: &str,
        revision: u32,
        summary: &str,
        policy: impl Fn(&Settings) -> G::Policy + Send + Sync + 'static,
    ) -> Self
    where
        G: Policies,
    {
        Self::quick(name, revision, summary, move |given| Following::<G>(policy(given)))
    }

    pub(crate) fn quick<Q: Quick<G>>(
        name: &str,
        revision: u32,
        summary: &str,
        make: impl Fn(&Settings) -> Q + Send + Sync + 'static,
    ) -> Self {
        Self::of_quick(name, revision, summary, Arc::new(move |given| Arc::new(make(given))))
    }

    fn of_quick(name: &str, revision: u32, summary: &str, make: Arc<MakeQuick<G>>) -> Self {
        let quick = Some(Arc::clone(&make));
        let definition = Self::new(name, revision, summary, move |setup| Ok(Follower(make(setup))));
        Self { quick, ..definition.shared() }
    }

    /// An agent that runs whatever follows its name and a colon, as `exec:` does. `build` finds
    /// that text in [`Setup::command`]. A file or manifest that names it needs `--allow-exec`. It
    /// has no revision, unless it is [`Self::identified_by`] one.
    pub fn program<A: Agent<G> + 'static>(
        name: &str,
        summary: &str,
        build: impl Fn(&Setup<G>) -> Result<A> + Send + Sync + 'static,
    ) -> Self {
        let mut definition = Self::new(name, 0, summary, build);
        definition.about.revision = None;
        definition
    }

    /// Declares parameters, which users can then set and sweep as in `NAME:KEY={1,2}`.
    pub fn parameters(mut self, parameters: impl IntoIterator<Item = Setting>) -> Self {
        self.about.parameters.extend(parameters);
        self
    }

    /// Has one instance on each thread serve every seat and game, which spares building it again.
    /// Its moves must then depend on nothing that it has kept: it meets the same deal from other
    /// seats.
    pub fn shared(self) -> Self {
        Self { is_shared: true, ..self }
    }

    /// Has each thread keep `games` in flight, from 1 to 65,536, so that [`Agent::choose_batch`] is
    /// asked about that many positions at once. It makes the agent [`Self::shared`].
    pub fn batched(self, games: usize) -> Self {
        Self { batch: games.clamp(1, BATCH_LIMIT), ..self.shared() }
    }

    /// Gives each seat at each table an instance of its own on each thread, which is kept from game
    /// to game. It suits an agent that is slow to build and remembers what it has seen in a game.
    pub fn per_seat(self) -> Self {
        Self { is_per_seat: true, ..self.shared() }
    }

    /// For an agent whose code lies outside this program. `identify` is called as a run starts, and
    /// its [`Identity`] takes the place of the definition's revision.
    pub fn identified_by(
        self,
        identify: impl Fn(&Setup<G>) -> Result<Identity> + Send + Sync + 'static,
    ) -> Self {
        Self { identify: Some(Arc::new(identify)), ..self }
    }

    /// Marks an agent that exists only in this process, such as an interpreter's object.
    /// A report of its games offers no command, and `cardlab reproduce` says why it cannot.
    pub fn transient(mut self) -> Self {
        self.about.is_transient = true;
        self
    }

    /// Opens the door of [`Agent::cheat`].
    pub(crate) fn cheating(self) -> Self {
        Self { cheats: true, ..self }
    }

    pub(super) fn factory(&self, setup: Setup<G>) -> Factory<G> {
        let Self { is_shared, is_per_seat, batch, cheats, .. } = *self;
        let build = Arc::clone(&self.build);
        let is_built_in = self.about.is_built_in;
        let quick = self.quick.as_ref().map(|make| make(&setup));
        let make = Arc::new(move || build(&setup));
        Factory { quick, make, is_shared, is_per_seat, batch, cheats, is_built_in }
    }
}

/// Where and how agents run. None of it changes how they play.
#[derive(Debug, Clone)]
pub(crate) struct Surroundings {
    /// Where programs run, and relative paths start.
    pub(crate) folder: PathBuf,
    /// In seconds, for one answer of a program.
    pub(crate) timeout: f64,
    /// How many threads may be playing at once.
    pub(crate) threads: usize,
    /// Whether the user has let that many calls to each outside agent wait at once.
    pub(crate) is_concurrent: bool,
    pub(crate) halt: Halt,
    pub(crate) supervisor: Arc<Supervisor>,
}

impl Surroundings {
    pub(crate) const DEFAULT_TIMEOUT: f64 = 10.0;
}

impl Default for Surroundings {
    fn default() -> Self {
        Self {
            folder: ".".into(),
            timeout: Self::DEFAULT_TIMEOUT,
            threads: 1,
            is_concurrent: false,
            halt: Halt::default(),
            supervisor: Arc::default(),
        }
    }
}

/// What an agent is built from. It derefs to the [`Settings`] of its parameters, as in
/// `setup.real("c")`.
pub struct Setup<G: Game> {
    pub(super) parameters: Settings,
    pub(super) moved: BTreeMap<String, PathBuf>,
    pub(super) command: String,
    /// For each parameter that names another agent.
    pub(super) agents: Vec<(&'static str, Factory<G>)>,
    pub(crate) surroundings: Surroundings,
}

impl<G: Game> Setup<G> {
    /// The path of a [`Setting::file`], or `None` if none was given.
    #[track_caller]
    pub fn file(&self, name: &str) -> Option<PathBuf> {
        let typed = Some(self.choice(name)).filter(|path| !path.is_empty())?;
        Some(self.moved.get(name).cloned().unwrap_or_else(|| in_folder(self.folder(), typed)))
    }

    /// A player of the agent that a [`Setting::agent`] names.
    ///
    /// # Errors
    ///
    /// If that agent cannot be made.
    #[track_caller]
    pub fn player(&self, name: &str) -> Result<Player<G>> {
        let Some((_, factory)) = self.agents.iter().find(|(key, _)| *key == name) else {
            panic!("no parameter that takes an agent is named `{name}`")
        };
        factory.player()
    }

    /// What follows the name of a [`Definition::program`].
    pub fn command(&self) -> &str {
        &self.command
    }

    /// The folder of the experiment file that named the agent, or else the current one.
    pub fn folder(&self) -> &Path {
        &self.surroundings.folder
    }

    /// How long the run allows an outside agent for one move. The agent has to enforce it.
    pub fn move_timeout(&self) -> Duration {
        Duration::from_secs_f64(self.surroundings.timeout)
    }

    /// Whether the run was given a [`concurrency`](crate::Tournament::concurrency), so that
    /// instances need not take turns with what they share.
    pub fn is_concurrent(&self) -> bool {
        self.surroundings.is_concurrent
    }

    /// A flag that is raised when the run stops. A long search should look at it now and then, and
    /// return any move once it is up.
    pub fn halt(&self) -> &Halt {
        &self.surroundings.halt
    }
}

/// Leaves a path as it was typed where it can, since messages repeat it.
fn in_folder(folder: &Path, path: &str) -> PathBuf {
    if folder == Path::new(".") { path.into() } else { folder.join(path) }
}

impl<G: Game> Deref for Setup<G> {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.parameters
    }
}
