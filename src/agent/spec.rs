//! One agent of a run: `[LABEL=]NAME[:KEY=VALUE,...]` or `[LABEL=]PROGRAM:COMMAND`.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{About, Factory, Player, Registry, Setup, Surroundings, definition::in_folder};
use crate::{
    error::{Error, Result, refuse},
    rules::{Game, GameKind},
    settings::{Domain, Settings, split_pair},
    text::{hex, is_formula, normalised, quoted},
};

const HASH: &str = "sha256:";
const PYTHON_HINT: &str = "`py:` agents need the cardlab command that the Python package installs.";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct AgentSpec {
    pub(crate) label: String,
    pub(crate) name: String,
    /// An outside program has none.
    pub(crate) revision: Option<u32>,
    pub(crate) parameters: Settings,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) command: Option<String>,
    /// For each parameter that names a file or another agent, its hash or revision.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) uses: BTreeMap<String, String>,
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
            "the label {} is empty or starts with =, +, - or @, which a spreadsheet would run as a formula",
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
        let spec = if let Some(about) = registry.programs(game).find(|about| about.name == normalised(name)) {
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
        let (name, command) = (name.to_owned(), Some(command.to_owned()));
        Ok(Self { label, name, revision: None, parameters: Settings::default(), command, uses: BTreeMap::new() })
    }

    fn named<V: AsRef<str>>(
        label: String,
        name: &str,
        given: Vec<(&str, V)>,
        game: GameKind,
        registry: &Registry,
    ) -> Result<Self> {
        let about = registry.find(game, name)?;
        let parameters = Settings::resolve(&format!("{} parameter", about.name), &about.parameters, given)?;
        let mut uses = BTreeMap::new();
        add_revisions(about, &parameters, &mut Vec::new(), game, registry, &mut uses)?;
        Ok(Self { label, name: about.name.clone(), revision: about.revision, parameters, command: None, uses })
    }

    /// A stored agent as this build would play it. Its files are taken to be what they were.
    pub(crate) fn renewed(&self, game: GameKind, registry: &Registry) -> Result<Self> {
        let label = self.label.clone();
        let mut renewed = match &self.command {
            Some(command) => Self::program(label, &self.name, command)?,
            None => Self::named(label, &self.name, self.parameters.pairs().collect(), game, registry)?,
        };
        renewed.uses.extend(self.uses.clone().into_iter().filter(|(_, version)| version.starts_with(HASH)));
        Ok(renewed)
    }

    /// The agent with the hash of each file that it reads from `folder`.
    pub(crate) fn pinned(mut self, game: GameKind, registry: &Registry, folder: &Path) -> Result<Self> {
        let known =
            registry.agents(game).find(|about| about.name == self.name).map_or(&[][..], |about| &about.parameters);
        for parameter in known.iter().filter(|parameter| parameter.domain == Domain::File) {
            let typed = self.parameters.choice(parameter.name);
            if !typed.is_empty() {
                self.uses.insert(parameter.name.to_owned(), file_hash(&in_folder(folder, typed))?);
            }
        }
        Ok(self)
    }

    pub(crate) fn reads_files(&self) -> bool {
        self.uses.values().any(|version| version.starts_with(HASH))
    }

    /// How the agent differs from a stored one of the same name and parameters, in words.
    pub(crate) fn change_from(&self, stored: &Self) -> Option<String> {
        let label = quoted(&self.label);
        if self.revision != stored.revision {
            let (here, there) = (self.revision.unwrap_or(0), stored.revision.unwrap_or(0));
            return Some(format!("the agent {label} is at revision {there} there and {here} here"));
        }
        let (key, here, there) = self.uses.iter().find_map(|(key, here)| {
            stored.uses.get(key).filter(|there| *there != here).map(|there| (key, here, there))
        })?;
        Some(format!("the `{key}` of the agent {label} is {} there and {} here", quoted(there), quoted(here)))
    }

    pub(crate) fn cheats(&self) -> bool {
        self.name == "cheat"
    }

    /// Whether it was handed over from Python as an object. The package names those `python_1` and so on.
    pub(crate) fn is_python_object(&self) -> bool {
        self.name.strip_prefix("python_").is_some_and(|number| number.parse::<u32>().is_ok())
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
        if self.label == self.definition() {
            self.label.clone()
        } else {
            format!("{}={}", self.label, self.definition())
        }
    }

    /// Short text that gives this agent again, with a label only if it was given one.
    pub(crate) fn as_typed(&self, game: GameKind, registry: &Registry) -> String {
        let defaults = registry.find(game, &self.name).map(|about| Settings::defaults(&about.parameters));
        let agent = match defaults.map(|defaults| self.parameters.changed_from(&defaults)) {
            Ok(changed) if changed.is_empty() => self.name.clone(),
            Ok(changed) => format!("{}:{}", self.name, changed.join(",")),
            Err(_) => self.definition(),
        };
        // A label that was given has no colon.
        if self.label.contains(':') || self.label == agent { agent } else { format!("{}={agent}", self.label) }
    }
}

/// The parameters that name another agent, each with that name.
fn other_agents<'a>(about: &'a About, given: &'a Settings) -> impl Iterator<Item = (&'static str, &'a str)> {
    about.parameters.iter().filter_map(|parameter| match &parameter.domain {
        Domain::Agent { built_in, .. } => {
            Some((parameter.name, given.choice(parameter.name))).filter(|(_, name)| !built_in.contains(name))
        }
        _ => None,
    })
}

/// Notes the revision of every agent that `about` plays with, however far down. `chain` has the
/// parameters that led here, each with the agent that it named.
fn add_revisions<'a>(
    about: &About,
    given: &Settings,
    chain: &mut Vec<(&'static str, &'a str)>,
    game: GameKind,
    registry: &'a Registry,
    uses: &mut BTreeMap<String, String>,
) -> Result<()> {
    for (key, name) in other_agents(about, given) {
        let other = registry.find(game, name).map_err(|why| why.at(format_args!("`{key}`")))?;
        if other.name == "cheat" {
            refuse!("`{key}` cannot be `cheat`, which is for whole runs alone");
        }
        if chain.iter().any(|&(_, earlier)| earlier == other.name) {
            refuse!("`{}` needs itself as its `{key}`, without end", other.name);
        }
        chain.push((key, &other.name));
        let path: Vec<&str> = chain.iter().map(|&(key, _)| key).collect();
        uses.insert(path.join("."), format!("revision {}", other.revision.unwrap_or(0)));
        add_revisions(other, &Settings::defaults(&other.parameters), chain, game, registry, uses)?;
        chain.pop();
    }
    Ok(())
}

fn file_hash(path: &Path) -> Result<String> {
    use std::io::BufRead;
    let hash = || {
        if !path.metadata()?.is_file() {
            return Err(std::io::Error::other("it is not a plain file"));
        }
        let (mut file, mut hasher) = (std::io::BufReader::new(std::fs::File::open(path)?), Sha256::new());
        while let bytes @ [_, ..] = file.fill_buf()? {
            hasher.update(bytes);
            let read = bytes.len();
            file.consume(read);
        }
        Ok(format!("{HASH}{}", hex(&hasher.finalize())))
    };
    hash().map_err(|cause| Error::unreadable(path, &cause))
}

impl Registry {
    /// Builds an agent that is written as on the command line, such as `counter:count=false`.
    ///
    /// # Errors
    ///
    /// If the name or a parameter is not allowed, or the agent cannot be built.
    pub fn player<G: Game>(&self, agent: &str) -> Result<Player<G>> {
        self.factory(&AgentSpec::parse(agent, G::KIND, self)?, &Surroundings::default())?.player()
    }

    pub(crate) fn factory<G: Game>(&self, spec: &AgentSpec, surroundings: &Surroundings) -> Result<Factory<G>> {
        let definition = self
            .definition::<G>(&spec.name)
            .map_err(|why| if spec.name == "py" { why.hint(PYTHON_HINT) } else { why })?;
        let other = |(key, name)| Ok((key, self.factory(&AgentSpec::parse(name, G::KIND, self)?, surroundings)?));
        Ok(definition.factory(Setup {
            parameters: spec.parameters.clone(),
            command: spec.command.clone().unwrap_or_default(),
            agents: other_agents(&definition.about, &spec.parameters).map(other).collect::<Result<_>>()?,
            surroundings: surroundings.clone(),
        }))
    }
}
