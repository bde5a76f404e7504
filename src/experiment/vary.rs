//! `vary`: one agent for each value of a name in braces, in any agent's text.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::AGENT_LIMIT;
use crate::{
    agent::split_label,
    error::{Result, refuse},
    settings::split_pair,
    text::quoted,
};

/// What `vary` made an agent from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Variant {
    /// The agent as it was typed, braces and all.
    pub(crate) template: String,
    pub(crate) values: BTreeMap<String, String>,
}

pub(super) struct Variable {
    /// The name in its braces.
    pub(super) placeholder: String,
    values: Vec<String>,
}

impl Variable {
    /// Reads `NAME=A,B,C`.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let (name, values) =
            split_pair(text).map_err(|why| why.hint("`vary` is written as in depth=1,2,3."))?;
        let values: Vec<String> = values.split(',').map(|value| value.trim().to_owned()).collect();
        let name = name.trim();
        if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        {
            refuse!("{} cannot be varied: a name is made of letters, digits and _", quoted(name));
        }
        if values.iter().any(String::is_empty) {
            refuse!("a value of {} is empty", quoted(name));
        }
        Ok(Self { placeholder: format!("{{{name}}}"), values })
    }

    /// A label that lacks the name gets the value added, so that the agents can be told apart.
    fn fill(&self, agent: &str, variant: &Variant) -> Vec<(String, Variant)> {
        if !agent.contains(&self.placeholder) {
            return vec![(agent.to_owned(), variant.clone())];
        }
        let agent = match split_label(agent) {
            (Some(label), rest) if !label.contains(&self.placeholder) => {
                format!("{label}_{}={rest}", self.placeholder)
            }
            _ => agent.to_owned(),
        };
        let with = |value: &String| match split_label(&agent) {
            // These two would end a label.
            (Some(label), rest) => format!(
                "{}={}",
                label.replace(&self.placeholder, &value.replace([':', '='], "_")),
                rest.replace(&self.placeholder, value)
            ),
            (None, _) => agent.replace(&self.placeholder, value),
        };
        let filled = |value: &String| {
            let mut variant = variant.clone();
            let name = self.placeholder.trim_matches(['{', '}']);
            variant.values.insert(name.to_owned(), value.clone());
            (with(value), variant)
        };
        self.values.iter().map(filled).collect()
    }
}

/// The agents that `agent` stands for, with the last variable changing fastest.
pub(super) fn expand(agent: &str, variables: &[Variable]) -> Result<Vec<(String, Variant)>> {
    let variant = Variant { template: agent.to_owned(), values: BTreeMap::new() };
    let mut agents = vec![(agent.to_owned(), variant)];
    for variable in variables {
        if agents.iter().any(|(agent, _)| agent.contains(&variable.placeholder))
            && agents.len() * variable.values.len() > AGENT_LIMIT
        {
            let agent = quoted(agent);
            refuse!("with `vary`, {agent} makes more than the limit of {AGENT_LIMIT} agents");
        }
        agents = agents.iter().flat_map(|(agent, variant)| variable.fill(agent, variant)).collect();
    }
    Ok(agents)
}
