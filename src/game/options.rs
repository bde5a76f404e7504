//! Rule options, each named once for reading, writing and listing.

use std::ops::RangeInclusive;

use super::Game;
use crate::settings::{Setting, Settings, Value};

/// What [`Game::options`] shows each field of the rules to. The defaults are those of `Rules`.
///
/// ```
/// #[derive(Debug, Clone, Copy, Default)]
/// struct Rules {
///     shoot_the_moon: bool,
///     bonus: i32,
/// }
///
/// fn options(rules: &mut Rules, options: &mut cardlab::Options) {
///     options.switch("shoot_the_moon", &mut rules.shoot_the_moon, "whether taking all wins");
///     options.integer("bonus", &mut rules.bonus, 0..=10, "the points for the last trick");
/// }
/// ```
#[derive(Debug)]
pub struct Options<'a> {
    /// What to set the fields to.
    given: Option<&'a Settings>,
    /// Each option, with the field's value as its default.
    listed: Vec<Setting>,
}

impl Options<'_> {
    pub(super) fn list<G: Game>(mut rules: G::Rules) -> Vec<Setting> {
        let mut options = Options { given: None, listed: Vec::new() };
        G::options(&mut rules, &mut options);
        options.listed
    }

    pub(super) fn read<G: Game>(given: &Settings) -> G::Rules {
        let mut rules = G::Rules::default();
        G::options(&mut rules, &mut Options { given: Some(given), listed: Vec::new() });
        rules
    }

    /// An option that is `true` or `false`.
    pub fn switch(&mut self, name: &'static str, field: &mut bool, help: &'static str) {
        match self.given {
            Some(given) => *field = given.switch(name),
            None => self.listed.push(Setting::switch(name, *field, help)),
        }
    }

    /// An option that is a whole number.
    pub fn integer(
        &mut self,
        name: &'static str,
        field: &mut i32,
        range: RangeInclusive<i32>,
        help: &'static str,
    ) {
        let range = i64::from(*range.start())..=i64::from(*range.end());
        match self.given {
            Some(given) => *field = given.integer(name) as i32,
            None => self.listed.push(Setting::integer(name, (*field).into(), range, help)),
        }
    }

    /// An option that is one of some named values.
    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        name: &'static str,
        field: &mut T,
        choices: &[(&'static str, T)],
        help: &'static str,
    ) {
        if let Some(given) = self.given {
            let chosen = choices.iter().find(|(word, _)| *word == given.choice(name));
            *field = chosen.map_or(*field, |&(_, value)| value);
            return;
        }
        let words: Vec<&str> = choices.iter().map(|&(word, _)| word).collect();
        let mut setting = Setting::choice(name, &words, help);
        if let Some(&(word, _)) = choices.iter().find(|(_, value)| value == field) {
            setting.default = Value::Text(word.to_owned());
        }
        self.listed.push(setting);
    }
}
