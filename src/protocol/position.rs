//! A position as one line of JSON.

use serde::{Deserialize, Serialize};

use super::fields::{
    CardList, RuleMap, check_game, check_seat, check_version, read_rules, read_scores, read_unit,
};
use crate::{
    cards::CardBag,
    error::{Error, Result, refuse},
    game::{Claim, Game, GameExt, GameKind, Observed, Position, Stakes, Start, Unit, View},
    rng::Key,
    settings::Settings,
    text::{Texts, parse_json, write_json_line},
};

/// Rule options that came after the protocol. Bots that refuse a rule they do not know are not told
/// of these at their defaults.
const LATER_RULES: [&str; 1] = ["wilds"];
const PROTOCOL: u64 = 1;
/// The most bytes in a position or an answer.
pub(crate) const POSITION_LIMIT: u64 = 1 << 20;

impl<G: Game> Position<'_, G> {
    /// The position as one line of the bot protocol, without the line break. `seed` is for the
    /// bot's random choices, and is cut to 53 bits.
    ///
    /// ```
    /// use cardlab::{Match, Pishti, PositionBuf};
    ///
    /// let game = Match::<Pishti>::hand(1, 0);
    /// let line = game.position().unwrap().to_json(0);
    /// assert!(line.starts_with(r#"{"protocol":1,"game":"pishti""#));
    /// assert_eq!(
    ///     line.parse::<PositionBuf<Pishti>>()?.position().key(),
    ///     game.position_of(0).key()
    /// );
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn to_json(&self, seed: u64) -> String {
        String::from_utf8_lossy(position_line(self, seed << 11).trim_ascii_end()).into_owned()
    }
}

/// The `word` of a position that is taken from a log.
pub(crate) fn moment_word(hand: usize, turn: usize) -> u64 {
    Key::new("replay", hand as u64).with(turn as u64).stream().word()
}

/// The line that a bot is sent. `word` is random, and gives its seed.
pub(crate) fn position_line<G: Game>(position: &Position<'_, G>, word: u64) -> Vec<u8> {
    #[derive(Serialize)]
    struct Line<'a, Hand, Moves, Legal, Facts> {
        protocol: u64,
        game: &'a str,
        rules: &'a Settings,
        unit: Unit,
        scores: Vec<i32>,
        seat: usize,
        dealer: usize,
        hand: Hand,
        moves: Moves,
        #[serde(flatten)]
        facts: Facts,
        counts: Vec<usize>,
        legal: Legal,
        short_list: Legal,
        seed: u64,
    }
    let defaults = Settings::defaults(&G::known_options());
    let line = Line {
        protocol: PROTOCOL,
        game: G::NAME,
        rules: &position.options().without_defaults(&defaults, |name| LATER_RULES.contains(&name)),
        unit: position.stakes.unit,
        scores: position.signed_scores(),
        seat: position.seat,
        dealer: position.dealer(),
        hand: Texts(G::in_order(position.view.hand)),
        moves: Texts(position.moves),
        facts: G::facts(position),
        counts: position.counts(),
        legal: Texts(position.legal_moves()),
        short_list: Texts(position.short_list()),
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
    pub(crate) game: String,
    seat: Option<usize>,
    dealer: usize,
    hand: CardList,
    moves: Option<Vec<String>>,
    table: Option<CardList>,
    #[serde(alias = "carried")]
    places: Option<Vec<usize>>,
    rules: Option<RuleMap>,
    unit: Option<String>,
    scores: Option<Vec<i32>>,
    counts: Option<Vec<usize>>,
    seed: Option<u64>,
}

/// It owns what a [`Position`] borrows. It is made from one, or read from [a line of
/// JSON](Position::to_json) that could come about.
#[derive(Debug, Clone)]
pub struct PositionBuf<G: Game> {
    observed: Observed<G>,
    hand: G::Hand,
    rules: G::Rules,
    start: Start,
    stakes: Stakes,
}

impl<G: Game> PositionBuf<G> {
    /// The position itself.
    pub fn position(&self) -> Position<'_, G> {
        let Self { ref observed, hand, rules, start, stakes } = *self;
        let view = View { table: &observed.table, hand, peeked: observed.peeked };
        Position { view, seat: observed.seat, rules, start, stakes, moves: &observed.moves }
    }
}

impl<G: Game> From<Position<'_, G>> for PositionBuf<G> {
    fn from(Position { view, seat, rules, start, stakes, moves }: Position<'_, G>) -> Self {
        let observed =
            Observed { seat, table: *view.table, peeked: view.peeked, moves: moves.to_vec() };
        Self { observed, hand: view.hand, rules, start, stakes }
    }
}

impl<G: Game> std::str::FromStr for PositionBuf<G> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        PositionLine::parse(text)?.check()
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

    /// What the hand is played by, and the seat if it is given.
    pub(crate) fn setting<G: Game>(&self) -> Result<(Settings, Start, Stakes, Option<usize>)> {
        let game = GameKind::of::<G>();
        check_game(&self.game, game)?;
        let options = read_rules(game, self.rules.as_ref())?;
        let dealer = check_seat("dealer", self.dealer, G::SEATS)?;
        let seat = self.seat.map(|seat| check_seat("seat", seat, G::SEATS)).transpose()?;
        let start = game.start(Some(dealer), self.places.as_deref().unwrap_or_default());
        let start = start.map_err(|why| why.at("impossible position"))?;
        let stakes = self.stakes::<G>(&options)?;
        Ok((options, start, stakes, seat))
    }

    fn claim<G: Game>(
        &self,
        rules: G::Rules,
        seat: Option<usize>,
        start: Start,
    ) -> Result<Claim<G>> {
        let hand = self.hand.cards().map_err(|why| why.at("`hand`"))?;
        let mut deck: CardBag = G::deck(rules).into_iter().collect();
        match hand.iter().find(|&&card| !deck.remove(card)) {
            Some(card) if G::deck(rules).contains(card) => refuse!("`hand`: {card} appears twice"),
            Some(card) => refuse!("`hand`: {} has no {card}", G::NAME),
            None => {}
        }
        let table = self.table.as_ref().map_or(Ok(Vec::new()), CardList::cards);
        let table = table.map_err(|why| why.at("`table`"))?;
        let moves = self.moves.clone().unwrap_or_default();
        Ok(Claim { seat, start, hand: hand.into_iter().collect(), moves, table })
    }

    pub(crate) fn check<G: Game>(&self) -> Result<PositionBuf<G>> {
        let (options, start, stakes, seat) = self.setting::<G>()?;
        let rules = G::rules(&options);
        let claim = self.claim::<G>(rules, seat, start)?;
        let observed = G::observe(rules, &claim).map_err(|why| why.at("impossible position"))?;
        let view = View::new(&observed.table, claim.hand).peeking(observed.peeked);
        let counts = G::counts(view, observed.seat);
        if let Some(given) = self.counts.as_ref().filter(|given| **given != counts) {
            refuse!(
                "impossible position: the moves leave the seats with {counts:?} cards, but \
                 `counts` has {:?}",
                &given[..given.len().min(9)]
            );
        }
        Ok(PositionBuf { observed, hand: claim.hand, rules, start, stakes })
    }

    fn stakes<G: Game>(&self, options: &Settings) -> Result<Stakes> {
        let mut stakes =
            Stakes::new(read_unit(self.unit.as_deref())?.unwrap_or(Unit::Hand), options);
        if let Some(scores) = &self.scores {
            stakes.add::<G>(read_scores(GameKind::of::<G>(), scores)?);
        }
        match stakes.winner::<G>().filter(|_| stakes.unit == Unit::Game) {
            Some(seat) => refuse!(
                "impossible position: with these scores, seat {seat} has already won the game to \
                 {}",
                stakes.target
            ),
            None => Ok(stakes),
        }
    }
}
