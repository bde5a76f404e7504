//! One agent of a run: `[LABEL=]NAME[:KEY=VALUE,...]` or `[LABEL=]PROGRAM:COMMAND`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    About, Definition, Factory, Player, Registry, Setup, Surroundings,
    identity::{HASH, file_hash},
};
use crate::{
    error::{Error, Result, refuse},
    game::{Game, GameKind},
    halt::Halt,
    settings::{Domain, Settings, split_pair},
    text::{is_formula, normalised, printable, quoted},
};

const NO_REVISION: &str = "no revision";
/// The key of [`AgentSpec::uses`] for the revision of a game that is not built in.
const GAME: &str = "(game)";
const PYTHON_HINT: &str = "`py:` agents need the cardlab command that the Python package installs.";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct AgentSpec {
    pub(crate) label: String,
    pub(crate) name: String,
    /// An outside agent has one only if it declares one.
    pub(crate) revision: Option<u32>,
    pub(crate) parameters: Settings,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) command: Option<String>,
    /// For each parameter that names a file or another agent, its hash or revision.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) uses: BTreeMap<String, String>,
    /// The hash of each file of its [`Identity`](super::Identity).
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) files: BTreeMap<String, String>,
    /// Whether no command can build it again.
    #[serde(default, rename = "transient", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_transient: bool,
    /// Where a parameter's file is now, if not where it says.
    #[serde(skip)]
    moved: BTreeMap<String, PathBuf>,
}

pub(crate) fn split_label(text: &str) -> (Option<&str>, &str) {
    match text.split_once('=') {
        Some((label, agent)) if !label.contains(':') => (Some(label.trim()), agent.trim()),
        _ => (None, text),
    }
}

/// A label must stay text in a spreadsheet and on a terminal.
pub(crate) fn check_label(label: &str) -> Result<()> {
    if label.trim().is_empty() || is_formula(label) {
        refuse!(
            "the label {} is empty or starts with =, +, - or @, which a spreadsheet would run as \
             a formula",
            quoted(label)
        );
    }
    if label.chars().any(char::is_control) {
        refuse!("the label {} holds a control character", quoted(label));
    }
    Ok(())
}

impl AgentSpec {
    /// Reads one agent, with no sweep. No file is opened until it is [`Self::pinned`].
    pub(crate) fn parse(text: &str, game: GameKind, registry: &Registry) -> Result<Self> {
        let (label, agent) = split_label(text.trim());
        let label = label.unwrap_or(agent).to_owned();
        let (name, given) = agent.split_once(':').unwrap_or((agent, ""));
        let program = registry.programs(game).find(|about| about.name == normalised(name));
        let spec = if let Some(about) = program {
            Self::program(label, &about.name, given.trim())?
        } else {
            // An unknown name is the more useful error, so it comes before any in the parameters.
            registry.find(game, name).map_err(|error| match split_label(text).0 {
                Some(label) if registry.find(game, label).is_ok() => {
                    error.hint(format!("A parameter is written `{label}:KEY=VALUE`."))
                }
                _ if normalised(name) == "py" => error.hint(PYTHON_HINT),
                _ => error,
            })?;
            let pairs = given.split(',').filter(|pair| !pair.trim().is_empty()).map(split_pair);
            Self::named(label, name, pairs.collect::<Result<Vec<_>>>()?, game, registry)?
        };
        check_label(&spec.label)?;
        Ok(spec)
    }

    fn program(label: String, name: &str, command: &str) -> Result<Self> {
        if shlex::split(command).is_none_or(|words| words.is_empty()) || command.contains('\0') {
            refuse!("`{name}:` needs a command whose quotes pair up, not {}", quoted(command));
        }
        let command = Some(command.to_owned());
        Ok(Self { label, name: name.to_owned(), command, ..Self::default() })
    }

    fn named<V: AsRef<str>>(
        label: String,
        name: &str,
        given: Vec<(&str, V)>,
        game: GameKind,
        registry: &Registry,
    ) -> Result<Self> {
        let about = registry.find(game, name)?;
        let parameters =
            Settings::resolve(&format!("{} parameter", about.name), &about.parameters, given)?;
        check_other_agents(about, &parameters, &mut Vec::new(), game, registry)?;
        let name = about.name.clone();
        Ok(Self { label, name, revision: about.revision, parameters, ..Self::default() })
    }

    /// An agent of the run in the folder `run` as this build would play it, before it is pinned.
    /// A parameter's file that lies in that folder is found there, wherever the folder has moved.
    pub(crate) fn renewed(&self, game: GameKind, registry: &Registry, run: &Path) -> Result<Self> {
        let label = self.label.clone();
        let mut renewed = match &self.command {
            Some(command) => Self::program(label, &self.name, command)?,
            None => {
                Self::named(label, &self.name, self.parameters.pairs().collect(), game, registry)?
            }
        };
        for (key, typed) in self.parameters.pairs() {
            let path = run.join(Path::new(&typed).file_name().unwrap_or_default());
            if self.uses.get(key).is_some_and(|hash| file_hash(&path).as_ref() == Ok(hash)) {
                renewed.moved.insert(key.to_owned(), path);
            }
        }
        Ok(renewed)
    }

    /// The agent as it is now in `folder`: with its declared revision, and the hash of each file.
    pub(crate) fn pinned(
        mut self,
        game: GameKind,
        registry: &Registry,
        folder: &Path,
    ) -> Result<Self> {
        let surroundings = Surroundings { folder: folder.to_owned(), ..Surroundings::default() };
        self.pin_for(game, registry, &surroundings).and(Ok(self))
    }

    /// As [`Self::pinned`], in place.
    pub(crate) fn pin_for(
        &mut self,
        game: GameKind,
        registry: &Registry,
        surroundings: &Surroundings,
    ) -> Result<()> {
        (registry.part::<Pinning>(game).0)(self, registry, surroundings)
    }

    fn blame(&self, error: Error) -> Error {
        error.at(format_args!("the agent {}", quoted(&self.label)))
    }

    fn pin<G: Game>(&mut self, registry: &Registry, surroundings: &Surroundings) -> Result<()> {
        let (definition, setup) = registry.setup::<G>(self, surroundings)?;
        self.is_transient = definition.about.is_transient;
        let parameters = definition.about.parameters.iter();
        for parameter in parameters.filter(|parameter| parameter.domain == Domain::File) {
            if let Some(path) = setup.file(parameter.name) {
                self.uses.insert(parameter.name.to_owned(), file_hash(&path)?);
            }
        }
        if let Some(identify) = &definition.identify {
            let identity = identify(&setup).map_err(|why| self.blame(why))?;
            self.revision = identity.revision;
            self.files.extend(identity.sources);
            for (name, path) in identity.files {
                self.files.insert(name, file_hash(&path)?);
            }
        }
        for (key, name) in other_agents(&definition.about, &setup.parameters) {
            let mut other = Self::parse(name, GameKind::of::<G>(), registry)?;
            other.pin::<G>(registry, surroundings)?;
            self.uses.insert(key.to_owned(), in_words(other.revision));
            self.uses.extend(
                other.uses.into_iter().map(|(inner, version)| (format!("{key}.{inner}"), version)),
            );
            self.files.extend(
                other.files.into_iter().map(|(name, hash)| (format!("{key}: {name}"), hash)),
            );
            self.is_transient |= other.is_transient;
        }
        Ok(())
    }

    pub(crate) fn reads_files(&self) -> bool {
        self.uses.values().any(|version| version.starts_with(HASH))
    }

    /// How its revision or a parameter's differs from that of a stored namesake, in words.
    pub(crate) fn change_from(&self, stored: &Self) -> Option<String> {
        let label = quoted(&self.label);
        let revisions = self.revision.zip(stored.revision);
        if let Some((here, there)) = revisions.filter(|(here, there)| here != there) {
            return Some(format!("the agent {label} is at revision {there} there and {here} here"));
        }
        self.uses.iter().find_map(|(key, here)| {
            let there = stored.uses.get(key)?;
            let differs = here != there && here != NO_REVISION && there != NO_REVISION;
            let subject = subject(key, &label);
            differs
                .then(|| format!("{subject} is {} there and {} here", quoted(there), quoted(here)))
        })
    }

    /// Which of the files that a stored namesake rested on is no longer the same, in words.
    pub(crate) fn edit_since(&self, stored: &Self) -> Option<String> {
        let (name, _) =
            stored.files.iter().find(|&(name, hash)| self.files.get(name) != Some(hash))?;
        let state = if self.files.contains_key(name) { "has changed" } else { "is missing" };
        Some(format!("the file `{}` of the agent {} {state}", printable(name), quoted(&self.label)))
    }

    /// Why it may differ from a stored namesake even if no change shows, in words.
    pub(crate) fn doubt_about(&self, stored: &Self) -> Option<String> {
        let label = quoted(&self.label);
        if self.revision.is_none() || stored.revision.is_none() {
            return Some(format!("the agent {label} declares no revision"));
        }
        let mut uses = self.uses.iter().chain(&stored.uses);
        if let Some((key, _)) = uses.find(|(_, version)| *version == NO_REVISION) {
            return Some(format!("{} declares no revision", subject(key, &label)));
        }
        // Up to version 0.2.0 no file was recorded, and the revision alone was the user's word.
        let is_new = |name: &&String| !stored.files.is_empty() && !stored.files.contains_key(*name);
        let name = printable(self.files.keys().find(is_new)?);
        Some(format!("no hash was recorded for the file `{name}` of the agent {label}"))
    }

    pub(crate) fn cheats(&self) -> bool {
        self.name == "cheat"
    }

    /// The label for people to read, which marks an agent that cheats.
    pub(crate) fn shown(&self) -> String {
        if self.cheats() { format!("{} (cheating)", self.label) } else { self.label.clone() }
    }

    /// What follows the name: every parameter, or the command.
    pub(crate) fn arguments(&self) -> String {
        self.command.clone().unwrap_or_else(|| self.parameters.to_string())
    }

    pub(crate) fn definition(&self) -> String {
        let arguments = self.arguments();
        if arguments.is_empty() { self.name.clone() } else { format!("{}:{arguments}", self.name) }
    }

    pub(crate) fn in_full(&self) -> String {
        let agent = self.definition();
        if self.label == agent { agent } else { format!("{}={agent}", self.label) }
    }

    /// Short text that gives this agent again, with a label only if it was given one.
    pub(crate) fn as_typed(&self, game: GameKind, registry: &Registry) -> String {
        let defaults =
            registry.find(game, &self.name).map(|about| Settings::defaults(&about.parameters));
        let agent = match defaults.map(|defaults| self.parameters.changed_from(&defaults)) {
            Ok(changed) if changed.is_empty() => self.name.clone(),
            Ok(changed) => format!("{}:{}", self.name, changed.join(",")),
            Err(_) => self.definition(),
        };
        // A label that was given has no colon.
        if self.label.contains(':') || self.label == agent {
            agent
        } else {
            format!("{}={agent}", self.label)
        }
    }
}

fn in_words(revision: Option<u32>) -> String {
    revision.map_or(NO_REVISION.to_owned(), |number| format!("revision {number}"))
}

/// What a key of [`AgentSpec::uses`] stands for.
fn subject(key: &str, label: &str) -> String {
    if key == GAME { "the game".to_owned() } else { format!("the `{key}` of the agent {label}") }
}

/// [`AgentSpec::pin_for`], for one game.
pub(crate) struct Pinning(fn(&mut AgentSpec, &Registry, &Surroundings) -> Result<()>);

impl Pinning {
    pub(crate) fn of<G: Game>() -> Self {
        Self(|agent, registry, surroundings| {
            agent.pin::<G>(registry, surroundings)?;
            if !registry.is_built_in(GameKind::of::<G>()) {
                agent.uses.insert(GAME.to_owned(), in_words(G::REVISION));
            }
            // A file that the agent cannot use is better refused now than once the run has begun.
            if agent.reads_files() {
                let built = registry.factory::<G>(agent, surroundings)?.check();
                built.map_err(|why| agent.blame(why))?;
            }
            Ok(())
        })
    }
}

/// The parameters that name another agent, each with that name.
fn other_agents<'a>(
    about: &'a About,
    given: &'a Settings,
) -> impl Iterator<Item = (&'static str, &'a str)> {
    about.parameters.iter().filter_map(|parameter| match &parameter.domain {
        Domain::Agent { built_in, .. } => Some((parameter.name, given.choice(parameter.name)))
            .filter(|(_, name)| !built_in.contains(name)),
        _ => None,
    })
}

/// Checks every agent that `about` plays with, however far down. `chain` has those that led here.
fn check_other_agents<'a>(
    about: &About,
    given: &Settings,
    chain: &mut Vec<&'a str>,
    game: GameKind,
    registry: &'a Registry,
) -> Result<()> {
    for (key, name) in other_agents(about, given) {
        let other = registry.find(game, name).map_err(|why| why.at(format_args!("`{key}`")))?;
        if other.name == "cheat" {
            refuse!("`{key}` cannot be `cheat`, which is for whole runs alone");
        }
        if chain.contains(&other.name.as_str()) {
            refuse!("`{}` needs itself as its `{key}`, without end", other.name);
        }
        chain.push(&other.name);
        check_other_agents(other, &Settings::defaults(&other.parameters), chain, game, registry)?;
        chain.pop();
    }
    Ok(())
}

impl Registry {
    /// Builds an agent that is written as on the command line, such as `counter:count=false`.
    ///
    /// ```
    /// use cardlab::{Pishti, Pits, Registry};
    ///
    /// let registry = Registry::new();
    /// assert!(registry.player::<Pishti>("safest").is_ok());
    /// assert!(registry.player::<Pits>("safest").is_err());
    /// ```
    ///
    /// # Errors
    ///
    /// If the name or a parameter is not allowed, or the agent cannot be built.
    pub fn player<G: Game>(&self, agent: &str) -> Result<Player<G>> {
        self.factory_of(agent, &Surroundings::default())?.player()
    }

    /// As [`Self::player`], but it answers soon after `halt` is raised, with any move or an error.
    ///
    /// # Errors
    ///
    /// As for [`Self::player`].
    pub fn player_with_halt<G: Game>(&self, agent: &str, halt: &Halt) -> Result<Player<G>> {
        let surroundings = Surroundings { halt: halt.clone(), ..Surroundings::default() };
        self.factory_of(agent, &surroundings)?.player()
    }

    fn factory_of<G: Game>(&self, agent: &str, surroundings: &Surroundings) -> Result<Factory<G>> {
        self.factory(&AgentSpec::parse(agent, GameKind::of::<G>(), self)?, surroundings)
    }

    pub(crate) fn factory<G: Game>(
        &self,
        spec: &AgentSpec,
        surroundings: &Surroundings,
    ) -> Result<Factory<G>> {
        let (definition, setup) = self.setup(spec, surroundings)?;
        Ok(definition.factory(setup))
    }

    fn setup<G: Game>(
        &self,
        spec: &AgentSpec,
        surroundings: &Surroundings,
    ) -> Result<(&Definition<G>, Setup<G>)> {
        let definition = self
            .definition::<G>(&spec.name)
            .map_err(|why| if spec.name == "py" { why.hint(PYTHON_HINT) } else { why })?;
        let others = other_agents(&definition.about, &spec.parameters);
        let agents = others.map(|(key, name)| Ok((key, self.factory_of(name, surroundings)?)));
        let setup = Setup {
            parameters: spec.parameters.clone(),
            moved: spec.moved.clone(),
            command: spec.command.clone().unwrap_or_default(),
            agents: agents.collect::<Result<_>>()?,
            surroundings: surroundings.clone(),
        };
        Ok((definition, setup))
    }
}
