//! `cardlab agents`.

use std::fmt::Write;

use crate::{
    agent::{About, Registry},
    output::columns,
};

pub(super) fn listing(registry: &Registry) -> String {
    let mut text = String::new();
    for game in registry.games() {
        let _ = writeln!(text, "Agents for {}", game.name());
        for about in registry.agents(game) {
            let _ = writeln!(
                text,
                "\n  {} (revision {}): {}",
                about.name,
                about.revision.unwrap_or(0),
                about.summary
            );
            let rows = about.parameters.iter().map(|parameter| {
                vec![
                    format!("      {}={}", parameter.name, parameter.default),
                    format!("{} ({})", parameter.help, parameter.allowed()),
                ]
            });
            if !about.parameters.is_empty() {
                let _ = writeln!(text, "{}", columns(&[], 2, rows.collect()));
            }
        }
        text.push('\n');
    }
    text.push_str("Write an agent as [LABEL=]NAME[:KEY=VALUE,...]");
    for About { name, summary, .. } in registry.programs(registry.games()[0]) {
        let _ = write!(text, ",\nor '[LABEL=]{name}:COMMAND' for {summary}");
    }
    text + "."
}
