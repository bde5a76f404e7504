//! One agent of a run: `[LABEL=]NAME[:KEY=VALUE,...]` or `[LABEL=]exec:COMMAND`.

use serde::{Deserialize, Serialize};

use super::{AGENT_LIMIT, sweep};
use crate::{
    error::{Result, refuse},
    registry::Registry,
    rules::GameKind,
    settings::{Settings, split_pair},
    text::{printable, quoted},
};

/// The most characters in one agent as typed.
const TEXT_LIMIT: usize = 2000;
const EXEC: &str = "exec";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct AgentSpec {
    pub(crate) label: String,
    pub(crate) name: String,
    /// An outside program has none.
    pub(crate) revision: Option<u32>,
    pub(crate) parameters: Settings,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) command: Option<String>,
}

fn split_label(text: &str) -> (Option<&str>, &str) {
    match text.split_once('=') {
        Some((label, agent)) if !label.contains(':') => (Some(label.trim()), agent.trim()),
        _ => (None, text),
    }
}

fn command_of(agent: &str) -> Option<&str> {
    agent.split_once(':').filter(|(name, _)| name.trim().eq_ignore_ascii_case(EXEC)).map(|(_, command)| command.trim())
}

/// A label must stay text in a spreadsheet and on a terminal.
pub(super) fn check_label(label: &str) -> Result<()> {
    if label.trim().is_empty() || label.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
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
    /// Reads one agent, with no sweep.
    pub(crate) fn parse(text: &str, game: GameKind, registry: &Registry) -> Result<Self> {
        let (label, agent) = split_label(text.trim());
        let label = label.unwrap_or(agent).to_owned();
        let spec = if let Some(command) = command_of(agent) {
            Self::outside(label, command)?
        } else {
            let (name, given) = agent.split_once(':').unwrap_or((agent, ""));
            // An unknown name is the more useful error, so it comes before any in the parameters.
            registry.find(game, name).map_err(|error| match split_label(text).0 {
                Some(label) if registry.find(game, label).is_ok() => {
                    error.hint(format!("A parameter is written `{label}:KEY=VALUE`."))
                }
                _ => error,
            })?;
            let pairs = given.split(',').filter(|pair| !pair.trim().is_empty()).map(split_pair);
            Self::inside(label, name, pairs.collect::<Result<Vec<_>>>()?, game, registry)?
        };
        check_label(&spec.label)?;
        Ok(spec)
    }

    fn outside(label: String, command: &str) -> Result<Self> {
        if shlex::split(command).is_none_or(|words| words.is_empty()) || command.contains('\0') {
            refuse!("`exec:` needs a command whose quotes pair up, not {}", quoted(command));
        }
        let command = Some(command.to_owned());
        Ok(Self { label, name: EXEC.to_owned(), revision: None, parameters: Settings::default(), command })
    }

    fn inside<V: AsRef<str>>(
        label: String,
        name: &str,
        given: Vec<(&str, V)>,
        game: GameKind,
        registry: &Registry,
    ) -> Result<Self> {
        let about = registry.find(game, name)?;
        let parameters = Settings::resolve(&format!("{} parameter", about.name), &about.parameters, given)?;
        Ok(Self { label, name: about.name.to_owned(), revision: Some(about.revision), parameters, command: None })
    }

    pub(super) fn renewed(&self, game: GameKind, registry: &Registry) -> Result<Self> {
        match &self.command {
            Some(command) => Self::outside(self.label.clone(), command),
            None => Self::inside(self.label.clone(), &self.name, self.parameters.pairs().collect(), game, registry),
        }
    }

    /// Adds the agents that `text` expands to, numbering repeats.
    pub(crate) fn extend(list: &mut Vec<Self>, text: &str, game: GameKind, registry: &Registry) -> Result<()> {
        if text.chars().nth(TEXT_LIMIT).is_some() {
            refuse!("an agent is at most {TEXT_LIMIT} characters, and {} is longer", quoted(text));
        }
        let is_outside = command_of(split_label(text).1).is_some();
        let texts = if is_outside {
            vec![text.to_owned()]
        } else {
            sweep::expand(text, AGENT_LIMIT.saturating_sub(list.len()))?
        };
        for text in texts {
            let mut spec = Self::parse(&text, game, registry).map_err(|error| match list.last() {
                Some(Self { command: Some(command), .. }) => error.hint(format!(
                    "If that belongs to the command before it, put the whole agent in quotes: 'exec:{} {}'",
                    printable(command),
                    printable(&text)
                )),
                _ => error,
            })?;
            let typed_label = spec.label.clone();
            for repeat in 2.. {
                let Some(namesake) = list.iter().find(|other| other.label == spec.label) else { break };
                if namesake.definition() != spec.definition() {
                    refuse!("the label {} is on two different agents", quoted(&spec.label));
                }
                spec.label = format!("{typed_label}#{repeat}");
            }
            list.push(spec);
        }
        Ok(())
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

    fn definition(&self) -> String {
        let arguments = self.arguments();
        if arguments.is_empty() { self.name.clone() } else { format!("{}:{arguments}", self.name) }
    }

    pub(super) fn in_full(&self) -> String {
        if self.label == self.definition() {
            self.label.clone()
        } else {
            format!("{}={}", self.label, self.definition())
        }
    }

    /// Short text that gives this agent again, with a label only if it was given one.
    pub(super) fn as_typed(&self, game: GameKind, registry: &Registry) -> String {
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

/// A file never runs a program unasked.
pub(crate) fn check_exec_allowed<'a>(agents: impl Iterator<Item = &'a AgentSpec>, allowed: bool) -> Result<()> {
    let commands: Vec<String> = agents
        .filter_map(|agent| agent.command.as_deref())
        .map(|command| printable(command).replace('\n', " "))
        .collect();
    if !allowed && !commands.is_empty() {
        refuse!("it would run:\n    {}\nIf you trust that, add --allow-exec", commands.join("\n    "));
    }
    Ok(())
}
