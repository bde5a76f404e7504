//! Fields that positions and logs share, read as people write them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::{
    cards::{Card, parse_cards},
    error::{Result, refuse},
    game::{GameKind, Points, Unit},
    settings::Settings,
    text::{choose, printable},
};

/// A list of cards, or one string of them.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a list of cards, such as [\"7h\", \"Td\"]")]
pub(super) enum CardList {
    Each(Vec<String>),
    Joined(String),
}

impl CardList {
    pub(super) fn cards(&self) -> Result<Vec<Card>> {
        match self {
            Self::Each(cards) => cards.iter().map(|card| card.parse()).collect(),
            Self::Joined(cards) => parse_cards(cards),
        }
    }
}

pub(super) type RuleMap = BTreeMap<String, Value>;

pub(super) fn read_rules(game: GameKind, rules: Option<&RuleMap>) -> Result<Settings> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    game.options(rules.into_iter().flatten().map(|(key, value)| (key, text(value))))
}

pub(super) fn read_unit(text: Option<&str>) -> Result<Option<Unit>> {
    const UNITS: [Unit; 2] = [Unit::Game, Unit::Hand];
    text.map(|text| Ok(UNITS[choose("unit", text, &UNITS.map(Unit::name))?])).transpose()
}

pub(super) fn check_seat(field: &str, seat: usize, seats: usize) -> Result<usize> {
    if seat >= seats {
        refuse!("`{field}` is a seat from 0 to {}, not {seat}", seats - 1);
    }
    Ok(seat)
}

pub(super) fn check_version(field: &str, given: Option<u64>, known: u64) -> Result<()> {
    match given {
        Some(version) if version != known => {
            refuse!("this cardlab reads `{field}` {known}, not {version}")
        }
        _ => Ok(()),
    }
}

pub(super) fn check_game(given: &str, wanted: GameKind) -> Result<()> {
    if !wanted.is_named(given) {
        refuse!("`game` is {}, not {}", printable(given), wanted.name());
    }
    Ok(())
}

pub(super) fn read_scores(game: GameKind, scores: &[i32]) -> Result<Points> {
    const LIMIT: i32 = 1_000_000;
    let seats = game.seats();
    if scores.len() != seats || scores.iter().any(|score| !(-LIMIT..=LIMIT).contains(score)) {
        refuse!("`scores` needs {seats} numbers from -{LIMIT} to {LIMIT}, one for each seat");
    }
    if (0..seats).any(|seat| scores[seat] != scores[seat % game.sides()]) {
        refuse!("partners have the same `scores`, and these are {scores:?}");
    }
    Ok(std::array::from_fn(|seat| scores.get(seat).copied().unwrap_or(0)))
}
