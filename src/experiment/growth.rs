//! Keeping stored experiments and folder names valid as agents gain parameters, and games gain
//! rules.

use super::{AgentSpec, Experiment};
use crate::{agent::Registry, game::GameKind, settings::Settings};

/// What version 0.1.0 put in the name of a run's folder, even at its default. Never add to these.
const FIRST_KEYS: &str =
    "game rules agents against size seed mixed self_play sprt on_fault move_timeout";
const FIRST_PARAMETERS: [(&str, &str); 4] = [
    ("mc", "rollouts rollout inference"),
    ("ismcts", "iterations exploration rollout inference"),
    ("pimc", "worlds iterations exploration rollout inference"),
    ("cheat", "iterations exploration rollout"),
];

/// The same for one game: its rule options under its own name, and its own agents' parameters.
pub(crate) struct FirstSettings(pub(crate) &'static [(&'static str, &'static str)]);

fn has_word(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// An agent's defaults in this build, unless it is another revision, which they may not describe.
fn defaults_of(agent: &AgentSpec, game: GameKind, registry: &Registry) -> Settings {
    let about = registry.find(game, &agent.name).ok();
    let about = about.filter(|about| about.revision == agent.revision || agent.revision.is_none());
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

    /// Equal for two experiments that differ at most in description and revisions, in every
    /// version.
    pub(crate) fn identity(&self, registry: &Registry) -> String {
        let own = registry.optional_part(self.game).map_or(&[][..], |FirstSettings(own)| own);
        let without_later_defaults = |settings: &Settings, defaults: &Settings, owner: &str| {
            let first = own.iter().chain(&FIRST_PARAMETERS).find(|(name, _)| *name == owner);
            let first = first.map_or("", |(_, names)| names);
            settings.without_defaults(defaults, |name| !has_word(first, name))
        };
        let rules =
            without_later_defaults(&self.rules, &self.game.default_options(), self.game.name());
        let plain = self.with_settings(rules, |agent| {
            let defaults = defaults_of(agent, self.game, registry);
            without_later_defaults(&agent.parameters, &defaults, &agent.name)
        });
        let counts = |(key, value): &(&str, String)| {
            has_word(FIRST_KEYS, key) || !["", "false", "off"].contains(&&**value)
        };
        let counted = plain.outline().into_iter().filter(counts);
        counted.map(|(key, value)| format!("{key}: {value}\n")).collect()
    }
}
