//! A position as one line of JSON.

use serde::{Deserialize, Serialize};

use super::fields::{CardList, RuleMap, check_seat, check_version, read_rules, read_unit};
use crate::{
    agent::Position,
    cards::CardSet,
    error::{Result, refuse},
    rules::{Claim, Game, GameKind, Observed, Presented, Stakes, Unit, View},
    settings::Settings,
    text::{Texts, parse_json, write_json_line},
};

const PROTOCOL: u64 = 1;
/// The most bytes in a position or an answer.
pub(crate) const POSITION_LIMIT: u64 = 1 << 20;
const SCORE_LIMIT: u32 = 1_000_000;

/// The line that a bot is sent. `word` is random, and gives its seed.
pub(crate) fn position_line<G: Presented>(position: &Position<'_, G>, options: &Settings, word: u64) -> Vec<u8> {
    #[derive(Serialize)]
    struct Line<'a, Hand, Moves, Legal, Facts> {
        protocol: u64,
        game: &'a str,
        rules: &'a Settings,
        unit: Unit,
        scores: &'a [u32],
        seat: usize,
        dealer: usize,
        hand: Hand,
        moves: Moves,
        #[serde(flatten)]
        facts: Facts,
        counts: Vec<usize>,
        legal: Legal,
        seed: u64,
    }
    let line = Line {
        protocol: PROTOCOL,
        game: G::NAME,
        rules: options,
        unit: position.stakes.unit,
        scores: position.scores(),
        seat: position.seat,
        dealer: position.dealer(),
        hand: Texts(G::sorted(position.hand())),
        moves: Texts(position.moves),
        facts: G::facts(position),
        counts: G::counts(position.view.table),
        legal: Texts(position.legal_moves()),
        // 53 bits fit a JavaScript number.
        seed: word >> 11,
    };
    let mut bytes = Vec::with_capacity(1024);
    write_json_line(&line, &mut bytes);
    bytes
}

/// A position as it was read, not yet checked.
#[derive(Debug, Deserialize)]
pub(crate) struct PositionLine {
    protocol: Option<u64>,
    pub(crate) game: GameKind,
    seat: Option<usize>,
    dealer: usize,
    hand: CardList,
    moves: Option<Vec<String>>,
    table: Option<CardList>,
    places: Option<Vec<usize>>,
    rules: Option<RuleMap>,
    unit: Option<String>,
    scores: Option<Vec<u32>>,
    counts: Option<Vec<usize>>,
    seed: Option<u64>,
}

/// A possible position, which owns what a [`Position`] borrows.
pub(crate) struct CheckedPosition<G: Game> {
    observed: Observed<G>,
    hand: CardSet,
    stakes: Stakes,
}

impl<G: Game> CheckedPosition<G> {
    pub(crate) fn position(&self) -> Position<'_, G> {
        let Observed { seat, table, peeked, start, moves } = &self.observed;
        let view = View { table, hand: self.hand, peeked: *peeked };
        Position { view, seat: *seat, start: *start, stakes: self.stakes, moves }
    }
}

impl PositionLine {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let line = Self::parse_for_mover(text)?;
        if line.seat.is_none() {
            refuse!("missing field `seat`");
        }
        Ok(line)
    }

    /// Reads a position that may leave the seat to follow from the moves.
    pub(crate) fn parse_for_mover(text: &str) -> Result<Self> {
        let line: Self = parse_json(text)?;
        check_version("protocol", line.protocol, PROTOCOL).and(Ok(line))
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    pub(crate) fn check<G: Presented>(&self) -> Result<CheckedPosition<G>> {
        let options = read_rules(self.game, self.rules.as_ref())?;
        let claim = Claim {
            seat: self.seat.map(|seat| check_seat("seat", seat, G::SEATS)).transpose()?,
            dealer: check_seat("dealer", self.dealer, G::SEATS)?,
            hand: self.hand.cards().and_then(|cards| CardSet::distinct(&cards)).map_err(|why| why.at("`hand`"))?,
            moves: self.moves.clone().unwrap_or_default(),
            table: self.table.as_ref().map(CardList::cards).transpose().map_err(|why| why.at("`table`"))?,
            places: self.places.clone().filter(|places| !places.is_empty()),
        };
        let observed = G::observe(G::rules(&options), &claim).map_err(|why| why.at("impossible position"))?;
        let counts = G::counts(&observed.table);
        if let Some(given) = self.counts.as_ref().filter(|given| **given != counts) {
            refuse!(
                "impossible position: the moves leave the seats with {counts:?} cards, but `counts` has {:?}",
                &given[..given.len().min(9)]
            );
        }
        Ok(CheckedPosition { observed, hand: claim.hand, stakes: self.stakes(&options, G::SEATS)? })
    }

    fn stakes(&self, options: &Settings, seats: usize) -> Result<Stakes> {
        let mut stakes = Stakes::new(read_unit(self.unit.as_deref())?.unwrap_or(Unit::Hand), options);
        if let Some(scores) = &self.scores {
            if scores.len() != seats || scores.iter().any(|&score| score > SCORE_LIMIT) {
                refuse!("`scores` needs {seats} numbers from 0 to {SCORE_LIMIT}, one for each seat");
            }
            stakes.scores[..seats].copy_from_slice(scores);
        }
        match stakes.winner().filter(|_| stakes.unit == Unit::Game) {
            Some(seat) => refuse!(
                "impossible position: with these scores, seat {seat} has already won the game to {}",
                stakes.target
            ),
            None => Ok(stakes),
        }
    }
}
