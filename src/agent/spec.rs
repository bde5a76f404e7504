//! One agent of a run: `[LABEL=]NAME[:KEY=VALUE,...]` or `[LABEL=]PROGRAM:COMMAND`.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::{About, Definition, Factory, Player, Registry, Setup, Surroundings};
use crate::{
    error::{Result, refuse},
    game::{Game, GameKind},
    halt::Halt,
    settings::{Domain, Settings, split_pair},
    text::{is_formula, normalised, quoted},
};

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
    pub(super) moved: BTreeMap<String, PathBuf>,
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

    pub(super) fn program(label: String, name: &str, command: &str) -> Result<Self> {
        if shlex::split(command).is_none_or(|words| words.is_empty()) || command.contains('\0') {
            refuse!("`{name}:` needs a command whose quotes pair up, not {}", quoted(command));
        }
        let command = Some(command.to_owned());
        Ok(Self { label, name: name.to_owned(), command, ..Self::default() })
    }

    pub(super) fn named<V: AsRef<str>>(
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

    pub(crate) fn is_outside(&self, game: GameKind, registry: &Registry) -> bool {
        self.command.is_some() || !registry.find(game, &self.name).is_ok_and(|it| it.is_built_in)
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

/// The parameters that name another agent, each with that name.
pub(super) fn other_agents<'a>(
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
    for (key, agent) in other_agents(about, given) {
        let (name, parameter) = agent.split_once(':').unwrap_or((agent, ""));
        let other = registry.find(game, name).map_err(|why| why.at(format_args!("`{key}`")))?;
        if other.name == "cheat" {
            refuse!("`{key}` cannot be `cheat`, which is for whole runs alone");
        }
        if chain.contains(&other.name.as_str()) {
            refuse!("`{}` needs itself as its `{key}`, without end", other.name);
        }
        chain.push(&other.name);
        let pair = Some(parameter).filter(|pair| !pair.is_empty()).map(split_pair).transpose()?;
        let given =
            Settings::resolve(&format!("{} parameter", other.name), &other.parameters, pair)?;
        check_other_agents(other, &given, chain, game, registry)?;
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

    pub(super) fn setup<G: Game>(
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
