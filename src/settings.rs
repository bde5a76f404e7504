//! Named, typed values with defaults: a game's rule options and an agent's parameters.

use std::{collections::BTreeMap, fmt, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::{
    error::{Result, refuse},
    text::{
        choose, grouped, listed, normalised, parse_count, parse_integer, parse_real, printable,
        quoted, real_range,
    },
};

/// The description of one rule option, or of one parameter of an agent.
///
/// ```
/// use cardlab::Setting;
///
/// let parameters = [
///     Setting::real("bias", -0.5, -10.0..=10.0, "added to the value of a pass"),
///     Setting::file("model", "the weights to load"),
///     Setting::agent("rollout", &["counter"], "who plays the rollouts"),
/// ];
/// ```
#[derive(Debug, Clone)]
pub struct Setting {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) default: Value,
    pub(crate) domain: Domain,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Domain {
    Switch,
    Count {
        most: u64,
    },
    Integer(RangeInclusive<i64>),
    Real(RangeInclusive<f64>),
    Choice(Vec<&'static str>),
    File,
    /// Any agent's name. `built_in` are names that the agent which has the parameter plays out by
    /// itself, whatever else goes by them.
    Agent {
        built_in: Vec<&'static str>,
        examples: Vec<&'static str>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Switch(bool),
    Count(u64),
    Integer(i64),
    Real(f64),
    Text(String),
}

impl Setting {
    /// `true` or `false`.
    pub fn switch(name: &'static str, default: bool, help: &'static str) -> Self {
        Self { name, help, default: Value::Switch(default), domain: Domain::Switch }
    }

    /// A whole number from 1 to `most`, which may be typed as `1e6` or `10k`.
    pub fn count(name: &'static str, default: u64, most: u64, help: &'static str) -> Self {
        Self { name, help, default: Value::Count(default), domain: Domain::Count { most } }
    }

    /// A whole number, which may be zero or negative.
    pub fn integer(
        name: &'static str,
        default: i64,
        range: RangeInclusive<i64>,
        help: &'static str,
    ) -> Self {
        Self { name, help, default: Value::Integer(default), domain: Domain::Integer(range) }
    }

    /// Any finite number in `range`.
    pub fn real(
        name: &'static str,
        default: f64,
        range: RangeInclusive<f64>,
        help: &'static str,
    ) -> Self {
        let finite = range.start().max(f64::MIN)..=range.end().min(f64::MAX);
        Self { name, help, default: Value::Real(default), domain: Domain::Real(finite) }
    }

    /// One of `choices`, of which the first is the default.
    pub fn choice(name: &'static str, choices: &[&'static str], help: &'static str) -> Self {
        let domain = Domain::Choice(choices.to_vec());
        Self { name, help, default: Value::first_of(choices), domain }
    }

    /// A file, or by default none. A run records its hash, and never blends two versions of it.
    pub fn file(name: &'static str, help: &'static str) -> Self {
        Self { name, help, default: Value::first_of(&[]), domain: Domain::File }
    }

    /// Any agent, as `NAME` or with one parameter as `NAME:KEY=VALUE`. The first of `examples` is
    /// the default. A run records that agent's revision and files too.
    pub fn agent(name: &'static str, examples: &[&'static str], help: &'static str) -> Self {
        let domain = Domain::Agent { built_in: Vec::new(), examples: examples.to_vec() };
        Self { name, help, default: Value::first_of(examples), domain }
    }

    /// One of `built_in`, of which the first is the default, or else the name of any agent.
    pub(crate) fn choice_or_agent(
        name: &'static str,
        built_in: &[&'static str],
        help: &'static str,
    ) -> Self {
        let domain = Domain::Agent { built_in: built_in.to_vec(), examples: built_in.to_vec() };
        Self { name, help, default: Value::first_of(built_in), domain }
    }

    /// The allowed values, in words.
    pub(crate) fn allowed(&self) -> String {
        match &self.domain {
            Domain::Switch => "true or false".to_owned(),
            Domain::Count { most } => format!("1 to {}", grouped(*most)),
            Domain::Integer(range) => format!("{} to {}", range.start(), range.end()),
            Domain::Real(range) => real_range(range),
            Domain::Choice(choices) => listed(choices, "or"),
            Domain::File => "a file".to_owned(),
            Domain::Agent { examples, .. } => {
                listed(examples.iter().chain(&["any other agent"]), "or")
            }
        }
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Value> {
        let what = format!("`{}`", self.name);
        Ok(match &self.domain {
            Domain::Switch => Value::Switch(parse_switch(&what, text)?),
            Domain::Count { most } => Value::Count(parse_count(&what, text, 1..=*most)?),
            Domain::Integer(range) => Value::Integer(parse_integer(&what, text, range.clone())?),
            Domain::Real(range) => Value::Real(parse_real(&what, text, range.clone())?),
            Domain::Choice(choices) => {
                Value::Text(choices[choose(&format!("{what} value"), text, choices)?].to_owned())
            }
            Domain::File => Value::Text(text.trim().to_owned()),
            Domain::Agent { .. } => Value::Text(match text.split_once(':') {
                Some((name, parameter)) => format!("{}:{}", normalised(name), parameter.trim()),
                None => normalised(text),
            }),
        })
    }
}

impl Value {
    fn first_of(texts: &[&str]) -> Self {
        Self::Text(texts.first().copied().unwrap_or_default().to_owned())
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
        Self(known.iter().map(|it| (it.name.to_owned(), it.default.clone())).collect())
    }

    /// Sets a value that is known to be allowed.
    pub(crate) fn with(mut self, name: &str, value: Value) -> Self {
        self.0.insert(name.to_owned(), value);
        self
    }

    /// Checks `given` against `known` and fills in the defaults. `what` names a key in messages.
    pub(crate) fn resolve<K: AsRef<str>, V: AsRef<str>>(
        what: &str,
        known: &[Setting],
        given: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Self> {
        let mut set = Self::default();
        for (key, text) in given {
            set.add_typed(what, known, key.as_ref(), text.as_ref())?;
        }
        Ok(set.or(&Self::defaults(known)))
    }

    fn add_typed(&mut self, what: &str, known: &[Setting], key: &str, text: &str) -> Result<()> {
        let names: Vec<&str> = known.iter().map(|setting| setting.name).collect();
        let setting = &known[choose(what, key, &names)?];
        if self.0.insert(setting.name.to_owned(), setting.parse(text)?).is_some() {
            refuse!("{what} `{}` is given twice", setting.name);
        }
        Ok(())
    }

    /// Each name with its value as it would be typed.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.to_string()))
    }

    /// These values, and those of `defaults` for the names that are missing.
    pub(crate) fn or(&self, defaults: &Self) -> Self {
        self.0.iter().fold(defaults.clone(), |all, (name, value)| all.with(name, value.clone()))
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

    /// The value of a [`Setting::switch`].
    #[track_caller]
    pub fn switch(&self, name: &str) -> bool {
        let Some(Value::Switch(value)) = self.0.get(name) else {
            panic!("no switch is named `{name}`")
        };
        *value
    }

    /// The value of a [`Setting::count`].
    #[track_caller]
    pub fn count(&self, name: &str) -> u64 {
        let Some(Value::Count(value)) = self.0.get(name) else {
            panic!("no count is named `{name}`")
        };
        *value
    }

    /// The value of a [`Setting::integer`].
    #[track_caller]
    pub fn integer(&self, name: &str) -> i64 {
        let Some(Value::Integer(value)) = self.0.get(name) else {
            panic!("no integer is named `{name}`")
        };
        *value
    }

    /// The value of a [`Setting::real`].
    #[track_caller]
    pub fn real(&self, name: &str) -> f64 {
        let Some(Value::Real(value)) = self.0.get(name) else {
            panic!("no real number is named `{name}`")
        };
        *value
    }

    /// The value of a [`Setting::choice`], or a file or agent as it was typed.
    #[track_caller]
    pub fn choice(&self, name: &str) -> &str {
        let Some(Value::Text(value)) = self.0.get(name) else {
            panic!("no choice is named `{name}`")
        };
        value
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(on) => on.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Real(real) => real.fmt(f),
            Self::Integer(integer) => integer.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// As on the command line: `key=value,key=value`.
impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<String> =
            self.pairs().map(|(name, value)| format!("{name}={value}")).collect();
        f.write_str(&pairs.join(","))
    }
}
