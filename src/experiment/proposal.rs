//! An experiment as it was typed. Flags and files both fill one in, so both get the same checks.

use std::collections::BTreeMap;

use super::{
    AGENT_LIMIT, DEFAULT_TIMEOUT, Experiment, OnFault, SIZE_LIMIT, SPRT_LIMIT, Size, TIMEOUT_RANGE,
    add_agents,
    vary::{self, Variable, Variant},
};
use crate::{
    agent::{AgentSpec, Registry},
    error::{Result, refuse},
    game::{GameKind, Unit},
    settings::{parse_switch, split_pair},
    text::{choose, grouped, parse_count, parse_real, quoted},
};

const DEFAULT_SIZE: u64 = 1000;

/// A value as typed, and its line if it came from a file.
#[derive(Debug, Clone, Default)]
pub(crate) struct Typed {
    pub(super) text: String,
    pub(super) line: Option<usize>,
}

impl<T: ToString> From<&T> for Typed {
    fn from(value: &T) -> Self {
        Self { text: value.to_string(), line: None }
    }
}

impl Typed {
    pub(super) fn read<'a, T>(&'a self, parse: impl FnOnce(&'a str) -> Result<T>) -> Result<T> {
        parse(&self.text).map_err(|error| match self.line {
            Some(line) => error.at(format_args!("line {line}")),
            None => error,
        })
    }
}

fn read_optional<T>(
    value: &Option<Typed>,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<Option<T>> {
    value.as_ref().map(|typed| typed.read(parse)).transpose()
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Proposal {
    pub(crate) description: String,
    pub(crate) game: Typed,
    pub(crate) agents: Vec<Typed>,
    pub(crate) against: Vec<Typed>,
    /// Each is `key=value`.
    pub(crate) rules: Vec<Typed>,
    pub(crate) games: Option<Typed>,
    pub(crate) hands: Option<Typed>,
    pub(crate) seed: Option<Typed>,
    pub(crate) mixed: Option<Typed>,
    pub(crate) self_play: Option<Typed>,
    pub(crate) sprt: Option<Typed>,
    pub(crate) move_timeout: Option<Typed>,
    pub(crate) on_fault: Option<Typed>,
    pub(crate) fresh_deals: Option<Typed>,
    pub(crate) aivat: Option<Typed>,
    pub(crate) partner: Option<Typed>,
    /// Each is `name=a,b,c`.
    pub(crate) vary: Vec<Typed>,
}

impl Proposal {
    /// The experiment, and a note if its size was rounded up.
    pub(crate) fn resolve(&self, registry: &Registry) -> Result<(Experiment, Option<String>)> {
        let game = self.game.read(|text| registry.find_game(text))?;
        let mut varied = BTreeMap::new();
        let ([agents, against], partner) = self.resolve_agents(game, registry, &mut varied)?;
        let (unit, asked) = self.resolve_size(game)?;
        // Each rule is tried alone first, so that an error has its line.
        let check_rule =
            |text| split_pair(text).and_then(|pair| game.options([pair]).and(Ok(pair)));
        let rules =
            self.rules.iter().map(|rule| rule.read(check_rule)).collect::<Result<Vec<_>>>()?;
        let on_fault = read_optional(&self.on_fault, |text| {
            choose("`on_fault` value", text, &["stop", "random"])
        })?;
        let switch = |what, value| {
            read_optional(value, |text| parse_switch(what, text)).map(|on| on == Some(true))
        };
        let aivat = switch("`aivat`", &self.aivat)?;
        let self_play = switch("`self_play`", &self.self_play)?;
        let fresh_deals = switch("`fresh_deals`", &self.fresh_deals)?;
        let seed = |text: &str| parse_count("`seed`", text, 0..=u64::MAX);
        let timeout = |text: &str| parse_real("`move_timeout`", text, TIMEOUT_RANGE);
        let mut experiment = Experiment {
            description: self.description.clone(),
            game,
            rules: game.options(rules)?,
            agents,
            against,
            size: Size::new(unit, asked),
            seed: read_optional(&self.seed, seed)?.unwrap_or(1),
            mixed: switch("`mixed`", &self.mixed)?,
            self_play,
            aivat,
            aivat_revision: aivat.then_some(crate::aivat::REVISION),
            fresh_deals,
            fresh_self_play: self_play && !fresh_deals,
            partner,
            varied,
            sprt: read_optional(&self.sprt, parse_bounds)?,
            move_timeout: read_optional(&self.move_timeout, timeout)?.unwrap_or(DEFAULT_TIMEOUT),
            on_fault: if on_fault == Some(1) { OnFault::Random } else { OnFault::Stop },
        };
        let count = asked.next_multiple_of(experiment.size_step().max(1));
        experiment.size = Size::new(unit, count);
        experiment.check()?;
        let note = (count != asked).then(|| {
            let [count, asked] = [count, asked].map(grouped);
            let unit = unit.name();
            format!("playing {count} {unit}s a table, not {asked}, so that the seats come out even")
        });
        Ok((experiment, note))
    }

    fn resolve_agents(
        &self,
        game: GameKind,
        registry: &Registry,
        varied: &mut BTreeMap<String, Variant>,
    ) -> Result<([Vec<AgentSpec>; 2], Option<AgentSpec>)> {
        let listed = self.agents.len() + self.against.len();
        if listed > AGENT_LIMIT {
            refuse!("{listed} agents are listed, and the limit is {AGENT_LIMIT}");
        }
        let variables = self.resolve_variables()?;
        let mut everyone = Vec::new();
        let mut add = |list: &[Typed]| -> Result<usize> {
            let mut add_one = |text| {
                for (text, variant) in vary::expand(text, &variables)? {
                    add_agents(&mut everyone, &text, game, registry)?;
                    let bot = everyone.last().filter(|agent| agent.name == "exec");
                    let bot = bot.filter(|_| !variant.values.is_empty());
                    varied.extend(bot.map(|bot| (bot.label.clone(), variant)));
                }
                Ok(())
            };
            list.iter().try_for_each(|typed| typed.read(&mut add_one))?;
            Ok(everyone.len())
        };
        let candidates = add(&self.agents)?;
        let entrants = add(&self.against)?;
        if add(self.partner.as_slice())? > entrants + 1 {
            refuse!("`partner` is one agent, and cannot be a sweep");
        }
        let partner = everyone.split_off(entrants).pop();
        let against = everyone.split_off(candidates);
        Ok(([everyone, against], partner))
    }

    fn resolve_variables(&self) -> Result<Vec<Variable>> {
        let mut variables: Vec<Variable> = Vec::new();
        for typed in &self.vary {
            let variable = typed.read(Variable::parse)?;
            let name = quoted(&variable.placeholder);
            if variables.iter().any(|other| other.placeholder == variable.placeholder) {
                return typed.read(|_| refuse!("{name} is varied twice"));
            }
            let mut agents = self.agents.iter().chain(&self.against);
            if !agents.any(|agent| agent.text.contains(&variable.placeholder)) {
                return typed.read(|_| refuse!("{name} is varied, but stands in no agent"));
            }
            variables.push(variable);
        }
        Ok(variables)
    }

    fn resolve_size(&self, game: GameKind) -> Result<(Unit, u64)> {
        let count =
            |what, typed: &Typed| typed.read(|text| parse_count(what, text, 1..=SIZE_LIMIT));
        match (&self.games, &self.hands) {
            (Some(_), Some(hands)) => hands.read(|_| refuse!("give `games` or `hands`, not both")),
            (Some(games), None) => Ok((Unit::Game, count("`games`", games)?)),
            (None, Some(hands)) => Ok((Unit::Hand, count("`hands`", hands)?)),
            (None, None) => Ok((game.usual_unit(), DEFAULT_SIZE)),
        }
    }
}

fn parse_bounds(text: &str) -> Result<[f64; 2]> {
    let Some((elo0, elo1)) = text.split_once(',') else {
        refuse!("`sprt` takes two bounds, as in 0,5, not {}", quoted(text));
    };
    let bound = |text| parse_real("a bound of `sprt`", text, -SPRT_LIMIT..=SPRT_LIMIT);
    let bounds = [bound(elo0)?, bound(elo1)?];
    if bounds[0] >= bounds[1] {
        refuse!("`sprt` needs ELO0 below ELO1, not {}", quoted(text));
    }
    Ok(bounds)
}
