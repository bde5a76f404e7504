//! Named, typed values with defaults: a game's rule options and an agent's parameters.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use crate::{
    error::{Result, refuse},
    text::{choose, grouped, listed, parse_count, parse_real, printable, quoted},
};

/// The description of one option or parameter.
#[derive(Debug, Clone)]
pub struct Setting {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) default: Value,
    domain: Domain,
}

#[derive(Debug, Clone)]
enum Domain {
    Switch,
    Count { most: u64 },
    Real { most: f64 },
    Choice(Vec<&'static str>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Switch(bool),
    Count(u64),
    Real(f64),
    Choice(String),
}

impl Setting {
    pub(crate) fn switch(name: &'static str, default: bool, help: &'static str) -> Self {
        Self { name, help, default: Value::Switch(default), domain: Domain::Switch }
    }

    /// A whole number from 1 to `most`.
    pub(crate) fn count(name: &'static str, default: u64, most: u64, help: &'static str) -> Self {
        Self { name, help, default: Value::Count(default), domain: Domain::Count { most } }
    }

    /// A number from 0 to `most`.
    pub(crate) fn real(name: &'static str, default: f64, most: f64, help: &'static str) -> Self {
        Self { name, help, default: Value::Real(default), domain: Domain::Real { most } }
    }

    /// One of `choices`, of which the first is the default.
    pub(crate) fn choice(name: &'static str, choices: &[&'static str], help: &'static str) -> Self {
        let default = Value::Choice(choices[0].to_owned());
        Self { name, help, default, domain: Domain::Choice(choices.to_vec()) }
    }

    /// The allowed values, in words.
    pub(crate) fn allowed(&self) -> String {
        match &self.domain {
            Domain::Switch => "true or false".to_owned(),
            Domain::Count { most } => format!("1 to {}", grouped(*most)),
            Domain::Real { most } => format!("0 to {most}"),
            Domain::Choice(choices) => listed(choices, "or"),
        }
    }

    fn parse(&self, text: &str) -> Result<Value> {
        let what = format!("`{}`", self.name);
        Ok(match &self.domain {
            Domain::Switch => Value::Switch(parse_switch(&what, text)?),
            Domain::Count { most } => Value::Count(parse_count(&what, text, 1..=*most)?),
            Domain::Real { most } => Value::Real(parse_real(&what, text, 0.0..=*most)?),
            Domain::Choice(choices) => {
                Value::Choice(choices[choose(&format!("{what} value"), text, choices)?].to_owned())
            }
        })
    }
}

pub(crate) fn parse_switch(what: &str, text: &str) -> Result<bool> {
    match text.trim().to_lowercase().as_str() {
        "yes" | "on" => Ok(true),
        "no" | "off" => Ok(false),
        _ => Ok(choose(&format!("{what} value"), text, &["true", "false"])? == 0),
    }
}

/// Splits `key=value`.
pub(crate) fn split_pair(text: &str) -> Result<(&str, &str)> {
    match text.split_once('=') {
        Some(pair) => Ok(pair),
        None => refuse!("expected KEY=VALUE, not {}", quoted(text)),
    }
}

/// A value for every [`Setting`] of a list.
///
/// The getters panic on a name or type that is not in that list, which is a slip in the code and
/// never in the input.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Settings(BTreeMap<String, Value>);

impl Settings {
    pub(crate) fn defaults(known: &[Setting]) -> Self {
        Self(known.iter().map(|setting| (setting.name.to_owned(), setting.default.clone())).collect())
    }

    /// Checks `given` against `known` and fills in the defaults. `what` names a key in messages.
    pub(crate) fn resolve<K: AsRef<str>, V: AsRef<str>>(
        what: &str,
        known: &[Setting],
        given: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Self> {
        let names: Vec<&str> = known.iter().map(|setting| setting.name).collect();
        let mut values = BTreeMap::new();
        for (key, text) in given {
            let setting = &known[choose(what, key.as_ref(), &names)?];
            if values.insert(setting.name.to_owned(), setting.parse(text.as_ref())?).is_some() {
                refuse!("{what} `{}` is given twice", setting.name);
            }
        }
        let mut all = Self::defaults(known);
        all.0.extend(values);
        Ok(all)
    }

    /// Each name with its value as it would be typed. Stored settings go through
    /// [`Self::resolve`] again in this form, since a file may have been edited.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.to_string()))
    }

    /// These values, and those of `defaults` for the names that are missing.
    pub(crate) fn or(&self, defaults: &Self) -> Self {
        Self(defaults.0.clone().into_iter().chain(self.0.clone()).collect())
    }

    /// Leaves out each setting that is at its default, if `may_go` allows its name.
    pub(crate) fn without_defaults(&self, defaults: &Self, may_go: impl Fn(&str) -> bool) -> Self {
        let mut kept = self.clone();
        kept.0.retain(|name, value| !may_go(name) || defaults.0.get(name) != Some(value));
        kept
    }

    /// Each setting that `defaults` has otherwise, as `key=value`.
    pub(crate) fn changed_from(&self, defaults: &Self) -> Vec<String> {
        let changed = self.0.iter().filter(|&(name, value)| defaults.0.get(name) != Some(value));
        changed.map(|(name, value)| printable(&format!("{name}={value}"))).collect()
    }

    pub(crate) fn switch(&self, name: &str) -> bool {
        let Value::Switch(on) = self.0[name] else { panic!("`{name}` is not a switch") };
        on
    }

    pub(crate) fn count(&self, name: &str) -> u64 {
        let Value::Count(count) = self.0[name] else { panic!("`{name}` is not a count") };
        count
    }

    pub(crate) fn real(&self, name: &str) -> f64 {
        let Value::Real(real) = self.0[name] else { panic!("`{name}` is not a real number") };
        real
    }

    pub(crate) fn choice(&self, name: &str) -> &str {
        let Value::Choice(choice) = &self.0[name] else { panic!("`{name}` is not a choice") };
        choice
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(on) => on.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Real(real) => real.fmt(f),
            Self::Choice(choice) => choice.fmt(f),
        }
    }
}

/// As on the command line: `key=value,key=value`.
impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<String> = self.pairs().map(|(name, value)| format!("{name}={value}")).collect();
        f.write_str(&pairs.join(","))
    }
}
