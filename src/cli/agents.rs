//! `cardlab agents`.

use crate::{
    agent::{About, Registry},
    error::Result,
    output::columns,
};

pub(super) fn listing(only: Option<&str>, registry: &Registry) -> Result<String> {
    let only = only.map(|name| registry.find_game(name)).transpose()?;
    let mut text = String::new();
    for game in only.map_or_else(|| registry.games(), |game| vec![game]) {
        text += &format!("Agents for {}\n", game.name());
        for about in registry.agents(game) {
            let revision = about.revision.unwrap_or(0);
            text += &format!("\n  {} (revision {revision}): {}\n", about.name, about.summary);
            let rows = about.parameters.iter().map(|parameter| {
                let help = format!("{} ({})", parameter.help, parameter.allowed());
                vec![format!("      {}={}", parameter.name, parameter.default), help]
            });
            if !about.parameters.is_empty() {
                text += &format!("{}\n", columns(&[], 2, rows.collect()));
            }
        }
        text.push('\n');
    }
    text.push_str("Write an agent as [LABEL=]NAME[:KEY=VALUE,...]");
    for About { name, summary, .. } in registry.programs(registry.games()[0]) {
        text += &format!(",\nor '[LABEL=]{name}:COMMAND' for {summary}");
    }
    Ok(text + ".")
}
