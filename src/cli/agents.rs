//! `cardlab agents`.

use crate::{
    agent::{About, Registry},
    output::columns,
};

pub(super) fn listing(registry: &Registry) -> String {
    let mut text = String::new();
    for game in registry.games() {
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
    text + "."
}
