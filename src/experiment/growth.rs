//! Keeping stored experiments and folder names valid as agents gain parameters, and games gain rules.

use super::{AgentSpec, Experiment};
use crate::{agent::Registry, rules::GameKind, settings::Settings};

/// What version 0.1.0 put in the name of a run's folder, even at its default. Never add to these.
const FIRST_KEYS: &str = "game rules agents against size seed mixed self_play sprt on_fault move_timeout";
const FIRST_SETTINGS: [(&str, &str); 10] = [
    ("pishti", "target face_down opening_jack last_card_pishti jack_on_single"),
    ("pits", "target pass_locks"),
    ("pishti counter", "count safe_lead save_jacks guard_pile last_take"),
    ("pits counter", "split count save_wilds block exchange"),
    ("pishti expert", "effort inference adapt outlook"),
    ("pits expert", "effort search inference styles"),
    ("mc", "rollouts rollout inference"),
    ("ismcts", "iterations exploration rollout inference"),
    ("pimc", "worlds iterations exploration rollout inference"),
    ("cheat", "iterations exploration rollout"),
];

fn has_word(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// Leaves out each setting that came after 0.1.0 and is at its default.
fn without_later_defaults(settings: &Settings, defaults: &Settings, owners: &[&str]) -> Settings {
    let first = FIRST_SETTINGS.iter().find(|(owner, _)| owners.contains(owner)).map_or("", |(_, names)| names);
    settings.without_defaults(defaults, |name| !has_word(first, name))
}

/// An agent's defaults in this build, unless it is another revision, which they may not describe.
fn defaults_of(agent: &AgentSpec, game: GameKind, registry: &Registry) -> Settings {
    let about = registry
        .find(game, &agent.name)
        .ok()
        .filter(|about| about.revision == agent.revision || agent.revision.is_none());
    about.map(|about| Settings::defaults(&about.parameters)).unwrap_or_default()
}

impl Experiment {
    fn with_settings(&self, rules: Settings, parameters: impl Fn(&AgentSpec) -> Settings) -> Self {
        let mut changed = Self { rules, ..self.clone() };
        for agent in changed.everyone_mut() {
            agent.parameters = parameters(agent);
        }
        changed
    }

    /// A stored experiment with the defaults of the rules and parameters that were added since.
    pub(crate) fn with_new_defaults(&self, registry: &Registry) -> Self {
        self.with_settings(self.rules.or(&self.game.default_options()), |agent| {
            agent.parameters.or(&defaults_of(agent, self.game, registry))
        })
    }

    /// Equal for two experiments that differ at most in description and revisions, in every version.
    pub(crate) fn identity(&self, registry: &Registry) -> String {
        let game = self.game.name();
        let rules = without_later_defaults(&self.rules, &self.game.default_options(), &[game]);
        let plain = self.with_settings(rules, |agent| {
            let defaults = defaults_of(agent, self.game, registry);
            without_later_defaults(&agent.parameters, &defaults, &[&agent.name, &format!("{game} {}", agent.name)])
        });
        let counts =
            |(key, value): &(&str, String)| has_word(FIRST_KEYS, key) || !["", "false", "off"].contains(&&**value);
        plain.outline().into_iter().filter(counts).map(|(key, value)| format!("{key}: {value}\n")).collect()
    }
}
