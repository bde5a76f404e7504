//! The list of a run's agents.

use super::{AGENT_LIMIT, sweep};
use crate::{
    agent::{AgentSpec, Registry, split_label},
    error::{Result, refuse},
    game::GameKind,
    text::{printable, quoted},
};

/// The most characters in one agent as typed.
const TEXT_LIMIT: usize = 2000;

/// Adds the agents that `text` expands to, numbering repeats.
pub(crate) fn add_agents(
    list: &mut Vec<AgentSpec>,
    text: &str,
    game: GameKind,
    registry: &Registry,
) -> Result<()> {
    if text.chars().nth(TEXT_LIMIT).is_some() {
        refuse!("an agent is at most {TEXT_LIMIT} characters, and {} is longer", quoted(text));
    }
    // Braces in a command line are the program's own.
    let named = split_label(text).1.split_once(':');
    let is_outside = named.is_some_and(|(name, _)| name.trim().eq_ignore_ascii_case("exec"));
    let texts = if is_outside {
        vec![text.to_owned()]
    } else {
        sweep::expand(text, AGENT_LIMIT.saturating_sub(list.len()))?
    };
    for text in texts {
        let mut spec =
            AgentSpec::parse(&text, game, registry).map_err(|error| match list.last() {
                Some(AgentSpec { name, command: Some(command), .. }) if name == "exec" => error
                    .hint(format!(
                        "If that belongs to the command before it, put the whole agent in quotes: \
                         'exec:{} {}'",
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

/// A file never runs a program unasked.
pub(crate) fn check_exec_allowed<'a>(
    agents: impl Iterator<Item = &'a AgentSpec>,
    allowed: bool,
) -> Result<()> {
    let commands = agents.filter_map(|agent| agent.command.as_deref());
    let commands: Vec<_> = commands.map(|command| printable(command).replace('\n', " ")).collect();
    if !allowed && !commands.is_empty() {
        let commands = commands.join("\n    ");
        refuse!("it would run:\n    {commands}\nIf you trust that, add --allow-exec");
    }
    Ok(())
}
