//! `cardlab agents`.

use std::fmt::Write;

use crate::{output::columns, registry::Registry, rules::GameKind};

pub(super) fn listing(registry: &Registry) -> String {
    let mut text = String::new();
    for game in GameKind::ALL {
        let _ = writeln!(text, "Agents for {}", game.name());
        for about in registry.agents(game) {
            let _ = writeln!(text, "\n  {} (revision {}): {}", about.name, about.revision, about.summary);
            let rows = about.parameters.iter().map(|parameter| {
                vec![
                    format!("      {}={}", parameter.name, parameter.default),
                    format!("{} ({})", parameter.help, parameter.allowed()),
                ]
            });
            if !about.parameters.is_empty() {
                let _ = writeln!(text, "{}", columns(&[], 2, rows));
            }
        }
        text.push('\n');
    }
    text + "Write an agent as [LABEL=]NAME[:KEY=VALUE,...], or '[LABEL=]exec:COMMAND' for your own program."
}
