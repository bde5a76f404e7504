//! The log: one line of JSON for each game or single hand.

use serde::{Deserialize, Serialize};

use super::fields::{CardList, RuleMap, check_seat, check_version, read_rules, read_unit};
use crate::{
    cards::{Card, CardSet},
    error::{Error, Result, refuse},
    rules::{Deck, Game, GameKind, Hand, Presented, Stakes, Start, Unit},
    settings::Settings,
    text::{Texts, counted, parse_json, printable, quoted, spaced, write_json_line},
};

const FORMAT: u64 = 1;
/// The most bytes in a line. A game of Pits to 10,000 points takes about 20 MB.
pub(crate) const LOG_LINE_LIMIT: u64 = 32 << 20;

/// Where in a run a game was played.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(crate) struct Origin {
    pub(crate) table: usize,
    pub(crate) deal: u64,
    pub(crate) rotation: usize,
}

/// Collects the hands of one game.
pub(crate) struct LogWriter<G: Game>(Vec<(Deck, Hand<G>)>);

impl<G: Game> Default for LogWriter<G> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<G: Game> LogWriter<G> {
    /// Adds a hand, of which only the last may be unfinished.
    pub(crate) fn push(&mut self, deck: Deck, hand: Hand<G>) {
        self.0.push((deck, hand));
    }

    pub(crate) fn write(&self, rules: &Settings, unit: Unit, origin: Origin, agents: &[&str], out: &mut Vec<u8>) {
        #[derive(Serialize)]
        struct Line<'a, H> {
            format: u64,
            game: &'a str,
            rules: &'a Settings,
            unit: Unit,
            #[serde(flatten)]
            origin: Origin,
            agents: &'a [&'a str],
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            unfinished: bool,
            hands: Vec<H>,
        }
        #[derive(Serialize)]
        struct Played<'a, Moves> {
            dealer: usize,
            deck: Texts<&'a [Card]>,
            moves: Moves,
            #[serde(skip_serializing_if = "Option::is_none")]
            points: Option<Vec<u32>>,
        }
        let hands = self.0.iter().map(|(deck, hand)| Played {
            dealer: hand.start.dealer,
            deck: Texts(deck.cards()),
            moves: Texts(&hand.moves[..]),
            points: hand.is_over().then(|| hand.points()[..G::SEATS].to_vec()),
        });
        let unfinished = !self.0.last().is_some_and(|(_, hand)| hand.is_over() && hand.stakes_after().is_decided());
        write_json_line(
            &Line { format: FORMAT, game: G::NAME, rules, unit, origin, agents, unfinished, hands: hands.collect() },
            out,
        );
    }
}

/// A line of a log as it was read, not yet checked.
#[derive(Debug, Deserialize)]
pub(crate) struct LogLine {
    format: Option<u64>,
    pub(crate) game: GameKind,
    rules: Option<RuleMap>,
    unit: Option<String>,
    agents: Option<Vec<String>>,
    unfinished: Option<bool>,
    hands: Vec<LoggedHand>,
}

#[derive(Debug, Deserialize)]
struct LoggedHand {
    dealer: Option<usize>,
    deck: CardList,
    moves: Vec<String>,
    points: Option<Vec<f64>>,
}

/// A moment of a replay: before a legal move, or with no move at the end of a hand's record.
pub(crate) struct Step<'a, G: Game> {
    pub(crate) hand_number: usize,
    pub(crate) hand: &'a Hand<G>,
    pub(crate) mv: Option<G::Move>,
}

impl LogLine {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let line: Self = parse_json(text)?;
        check_version("format", line.format, FORMAT).and(Ok(line))
    }

    pub(crate) fn options(&self) -> Result<Settings> {
        read_rules(self.game, self.rules.as_ref())
    }

    /// What to call each seat.
    pub(crate) fn names(&self) -> Vec<String> {
        let name = |seat: usize| match self.agents.as_ref().and_then(|agents| agents.get(seat)) {
            Some(agent) => format!("seat {seat} ({})", printable(agent).replace('\n', " ")),
            None => format!("seat {seat}"),
        };
        (0..self.game.seats()).map(name).collect()
    }

    /// Plays the line through. Breaking a rule of the game is a failure; an unknown option is bad input.
    pub(crate) fn replay<G: Presented>(&self, visit: &mut dyn FnMut(Step<'_, G>)) -> Result<()> {
        let options = self.options()?;
        let unit = read_unit(self.unit.as_deref())?;
        let implied = if self.hands.len() > 1 { Unit::Game } else { Unit::Hand };
        let (mut stakes, mut start) = (Stakes::new(unit.unwrap_or(implied), &options), None);
        if self.hands.is_empty() {
            refuse!("`hands` is empty");
        }
        let unfinished = self.unfinished == Some(true);
        for (number, logged) in self.hands.iter().enumerate() {
            let in_hand = |why: Error| why.at(format_args!("hand {number}")).into_failure();
            if number > 0 && stakes.is_decided() {
                return Err(in_hand(Error::failed(format!("the {} was over before this hand", stakes.unit.name()))));
            }
            let mut hand = logged.deal::<G>(G::rules(&options), start, stakes).map_err(in_hand)?;
            for (move_number, text) in logged.moves.iter().enumerate() {
                let read = hand
                    .position()
                    .map_or_else(|| refuse!("the hand is already over"), |at| G::read_move(at.view, text));
                let mv = read.map_err(|why| {
                    why.at(format_args!("hand {number}, move {move_number}, {}", quoted(text))).into_failure()
                })?;
                visit(Step { hand_number: number, hand: &hand, mv: Some(mv) });
                hand.play(mv);
            }
            visit(Step { hand_number: number, hand: &hand, mv: None });
            if unfinished && number + 1 == self.hands.len() && !hand.is_over() {
                return Ok(());
            }
            logged.check_end(&hand).map_err(in_hand)?;
            (stakes, start) = (hand.stakes_after(), Some(G::next_start(&hand.state)));
        }
        if unit == Some(Unit::Game) && !unfinished && !stakes.is_decided() {
            let scores = &stakes.scores[..G::SEATS];
            return Err(Error::failed(format!(
                "the game to {} stops at {scores:?}, before anyone has won",
                stakes.target
            )));
        }
        Ok(())
    }
}

impl LoggedHand {
    /// `due` is how the last hand says that this one starts. Any seat may deal a first hand.
    fn deal<G: Game>(&self, rules: G::Rules, due: Option<Start>, stakes: Stakes) -> Result<Hand<G>> {
        let dealer = self.dealer.map(|dealer| check_seat("dealer", dealer, G::SEATS)).transpose()?;
        let start = due.unwrap_or(Start { dealer: dealer.unwrap_or(G::FIRST_DEALER), places: None });
        if let Some(dealer) = dealer.filter(|&dealer| dealer != start.dealer) {
            refuse!("seat {} should deal, not seat {dealer}", start.dealer);
        }
        let deck = self.deck.cards()?;
        if CardSet::distinct(&deck).map_err(|why| why.at("the deck"))? != CardSet::deck(G::CARDS) {
            refuse!("the deck must be the {} cards of {}, and this one of {} is not", G::CARDS, G::NAME, deck.len());
        }
        G::check_deck(rules, &deck)?;
        Ok(Hand::deal(rules, &deck, start, stakes))
    }

    fn check_end<G: Game>(&self, hand: &Hand<G>) -> Result<()> {
        if !hand.is_over() {
            refuse!("the record stops after {}, before the hand is over", counted(hand.moves.len(), "move"));
        }
        let points = &hand.points().map(f64::from)[..G::SEATS];
        match &self.points {
            Some(logged) if logged != points => {
                let [given, logged] = [points, logged].map(|points| spaced(points.iter().take(9)));
                refuse!("wrong score: the moves give the seats {given}, but the log has {logged}")
            }
            _ => Ok(()),
        }
    }
}
