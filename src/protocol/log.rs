//! The log: one line of JSON for each game or single hand.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, value::RawValue};

use super::{
    fields::{
        CardList, RuleMap, check_game, check_seat, check_version, read_rules, read_scores,
        read_unit,
    },
    notes::{Notes, bounded},
};
use crate::{
    cards::Card,
    error::{Error, Result, refuse},
    game::{Game, GameExt, GameKind, Match, Stakes, Start, Unit, World, check_deck},
    settings::Settings,
    text::{Texts, counted, parse_json, printable, quoted, spaced, write_json_line},
};

const FORMAT: u64 = 1;
/// The most bytes in a line. A game to 10,000 points takes up to about 20 MB.
pub(crate) const LOG_LINE_LIMIT: u64 = 32 << 20;

/// Where in a run a game was played.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(crate) struct Origin {
    pub(crate) table: usize,
    pub(crate) deal: u64,
    pub(crate) rotation: usize,
}

/// Who made the moves of a match.
#[derive(Default)]
pub(crate) struct Credits<'a> {
    /// By seat.
    pub(crate) labels: &'a [&'a str],
    /// By seat, which agent the label is.
    pub(crate) definitions: &'a [&'a RawValue],
    /// The hand and turn of each random move that made up for an agent's fault.
    pub(crate) faults: &'a [(usize, usize)],
    pub(crate) notes: Option<&'a Notes>,
}

/// Appends a match as one line. With `resumable`, it also holds the decks that are yet to be dealt.
pub(crate) fn write_log<G: Game>(
    game: &Match<G>,
    origin: Origin,
    credits: &Credits,
    resumable: bool,
    out: &mut Vec<u8>,
) {
    #[derive(Serialize)]
    struct Line<'a, H> {
        format: u64,
        game: &'a str,
        rules: Settings,
        unit: Unit,
        #[serde(flatten)]
        origin: Origin,
        agents: &'a [&'a str],
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        unfinished: bool,
        /// As text, since many JSON tools round a large number.
        seed: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        scores: Option<Vec<i32>>,
        #[serde(flatten)]
        carried: BTreeMap<&'a str, &'a [u8]>,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        definitions: &'a [&'a RawValue],
        hands: Vec<H>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        later_decks: Vec<Texts<&'a [Card]>>,
    }
    #[derive(Serialize)]
    struct Played<'a, Moves> {
        dealer: usize,
        deck: Texts<&'a [Card]>,
        moves: Moves,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        faults: Vec<usize>,
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        notes: BTreeMap<usize, &'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        points: Option<Vec<i32>>,
    }
    let faults_in = |hand| credits.faults.iter().filter(move |fault| fault.0 == hand);
    let hands = game.hands().enumerate().map(|(number, (hand, deck))| Played {
        dealer: hand.start.dealer,
        deck: Texts(deck),
        moves: Texts(hand.moves()),
        faults: faults_in(number).map(|fault| fault.1).collect(),
        notes: credits.notes.map(|notes| notes.of_hand(number)).unwrap_or_default(),
        points: hand.signed_points(),
    });
    let first = game.hands().next().map_or(game.world(), |(hand, _)| hand);
    let scores = first.position_of(0).signed_scores();
    let carried = [(G::CARRIED, first.start.carried())];
    let line = Line {
        format: FORMAT,
        game: G::NAME,
        rules: first.position_of(0).options(),
        unit: first.stakes.unit,
        origin,
        agents: credits.labels,
        unfinished: !game.is_over(),
        seed: game.origin().0.to_string(),
        scores: scores.iter().any(|&score| score != 0).then_some(scores),
        carried: carried.into_iter().filter(|(_, numbers)| !numbers.is_empty()).collect(),
        definitions: credits.definitions,
        hands: hands.collect(),
        later_decks: game.decks_to_come().filter(|_| resumable).map(Texts).collect(),
    };
    write_json_line(&line, out);
}

impl<G: Game> Match<G> {
    /// The match as one line of a log, without the line break, for `cardlab replay` or
    /// [`Self::from_log`]. `agents` names the seats, and may be empty.
    ///
    /// ```
    /// use cardlab::{Match, Pits};
    ///
    /// let mut game = Match::<Pits>::game(1, 0);
    /// game.play(game.legal_moves()[0])?;
    /// let copy = Match::<Pits>::from_log(&game.to_log(&[]))?;
    /// assert_eq!((copy.legal_moves(), copy.origin()), (game.legal_moves(), (1, 0)));
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn to_log(&self, agents: &[&str]) -> String {
        let origin = Origin { deal: self.origin().1, ..Origin::default() };
        let mut line = Vec::new();
        write_log(self, origin, &Credits { labels: agents, ..Credits::default() }, true, &mut line);
        String::from_utf8_lossy(line.trim_ascii_end()).into_owned()
    }

    /// Plays one line of a log through. An unfinished match can then go on.
    ///
    /// ```
    /// use cardlab::{Match, Pits};
    ///
    /// let mut game = Match::<Pits>::hand(1, 0);
    /// game.play(game.legal_moves()[0])?;
    /// let read = Match::<Pits>::from_log(&game.to_log(&[]))?;
    /// assert_eq!(read.world().moves(), game.world().moves());
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the line cannot be read, is of another game, or breaks a rule.
    pub fn from_log(line: &str) -> Result<Self> {
        LogLine::parse(line)?.replay(&mut |_| ())
    }
}

/// One game or single hand from a [`LogReader`](crate::LogReader). Its moves are not yet checked.
#[derive(Debug, Deserialize)]
pub struct LogLine {
    #[serde(skip)]
    pub(super) text: String,
    #[serde(skip)]
    pub(super) number: u64,
    #[serde(skip)]
    pub(super) place: String,
    format: Option<u64>,
    game: String,
    rules: Option<RuleMap>,
    unit: Option<String>,
    agents: Option<Vec<String>>,
    pub(crate) unfinished: Option<bool>,
    hands: Vec<LoggedHand>,
    // Another engine's log may have anything under these names, so they count only where they fit.
    #[serde(default)]
    deal: Value,
    #[serde(default)]
    seed: Value,
    #[serde(default)]
    scores: Value,
    #[serde(default)]
    places: Value,
    #[serde(default)]
    carried: Value,
    #[serde(default)]
    definitions: Value,
    #[serde(default)]
    pub(super) players: Value,
    #[serde(default)]
    pub(super) undos: Value,
    #[serde(default)]
    pub(super) hints: Value,
    later_decks: Option<Vec<CardList>>,
}

#[derive(Debug, Deserialize)]
struct LoggedHand {
    dealer: Option<usize>,
    deck: CardList,
    moves: Vec<String>,
    #[serde(default)]
    faults: Value,
    #[serde(default)]
    notes: Value,
    points: Option<Vec<f64>>,
}

/// A moment of a replay: before a legal move, or with no move at the end of a hand's record.
pub(crate) struct Replayed<'a, G: Game> {
    pub(crate) hand_number: usize,
    pub(crate) hand: &'a World<G>,
    pub(crate) mv: Option<G::Move>,
}

impl LogLine {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let line: Self = parse_json(text)?;
        check_version("format", line.format, FORMAT).and(Ok(line))
    }

    /// The name of its game.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// Its JSON.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its number among the lines of its file, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Its file and number, for a message.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// Plays it through.
    ///
    /// # Errors
    ///
    /// If it is of another game, or breaks a rule.
    pub fn to_match<G: Game>(&self) -> Result<Match<G>> {
        self.replay(&mut |_| ()).map_err(|why| why.at(&self.place))
    }

    /// The label of each seat's agent, if the line has them. A label says nothing of how it plays.
    pub fn labels(&self) -> &[String] {
        self.agents.as_deref().unwrap_or_default()
    }

    /// Whether a move is a random one that made up for a fault, and so is not its seat's choice.
    /// Hands and moves count from 0.
    pub fn is_fault(&self, hand: usize, turn: usize) -> bool {
        let faults = self.hands.get(hand).and_then(|hand| hand.faults.as_array());
        faults.is_some_and(|faults| faults.contains(&turn.into()))
    }

    /// What the mover said beside a move, as plain text of at most 4,096 bytes that may have line
    /// breaks. Hands and moves count from 0.
    pub fn note(&self, hand: usize, turn: usize) -> Option<String> {
        let note = self.hands.get(hand)?.notes.get(turn.to_string())?.as_str()?;
        Some(bounded(note)).filter(|note| !note.is_empty())
    }

    /// Which agent a seat's label is, if the line says.
    pub(crate) fn definition(&self, seat: usize) -> Option<&Value> {
        self.definitions.get(seat).filter(|_| self.format.is_some())
    }

    /// Each seat's label, fit to be shown, or `seat N` where it has none.
    pub(crate) fn seat_labels(&self, seats: usize) -> Vec<String> {
        let label =
            |seat: usize| match self.labels().get(seat).filter(|label| !label.trim().is_empty()) {
                Some(label) => printable(label).replace('\n', " "),
                None => format!("seat {seat}"),
            };
        (0..seats).map(label).collect()
    }

    /// What to call each seat.
    pub(crate) fn names(&self, seats: usize) -> Vec<String> {
        let name = |seat: usize| match self.labels().get(seat) {
            Some(agent) => format!("seat {seat} ({})", printable(agent).replace('\n', " ")),
            None => format!("seat {seat}"),
        };
        (0..seats).map(name).collect()
    }

    /// Plays the line through. Breaking a rule of the game is a failure; an unknown option is bad
    /// input.
    pub(crate) fn replay<G: Game>(
        &self,
        visit: &mut dyn FnMut(Replayed<'_, G>),
    ) -> Result<Match<G>> {
        let unit = read_unit(self.unit.as_deref())?;
        check_game(&self.game, GameKind::of::<G>())?;
        let options = read_rules(GameKind::of::<G>(), self.rules.as_ref())?;
        let rules = G::rules(&options);
        let opening = self.opening::<G>(unit, &options)?;
        let decks = self.hands[0].deck.cards().map_err(in_hand(0))?;
        check_deck::<G>(rules, &decks).map_err(in_hand(0))?;
        let seed = self.seed().unwrap_or(1);
        let deal = self.deal.as_u64().unwrap_or(0);
        let mut game = Match::<G>::with_decks(rules, opening, seed, deal, decks);
        let unfinished = self.unfinished == Some(true);
        for (number, logged) in self.hands.iter().enumerate() {
            if number > 0 {
                logged.follow(&mut game).map_err(in_hand(number))?;
            }
            for (move_number, text) in logged.moves.iter().enumerate() {
                let read = game.position().map_or_else(
                    || refuse!("the hand is already over"),
                    |at| G::read_move(at.view, text),
                );
                let mv = read.map_err(|why| {
                    why.at(format_args!("hand {number}, move {move_number}, {}", quoted(text)))
                        .into_failure()
                })?;
                visit(Replayed { hand_number: number, hand: game.world(), mv: Some(mv) });
                game.world_mut().step(mv);
            }
            let hand = game.world();
            visit(Replayed { hand_number: number, hand, mv: None });
            if !unfinished || number + 1 < self.hands.len() || hand.is_over() {
                let ended = logged.check_end(hand.signed_points(), hand.moves().len());
                ended.map_err(in_hand(number))?;
            }
        }
        for deck in self.later_decks.iter().flatten() {
            game.add_deck(&deck.cards()?).map_err(|why| why.at("`later_decks`"))?;
        }
        if game.world().is_over() && game.next_hand() && unit == Some(Unit::Game) && !unfinished {
            let target = game.world().stakes.target;
            let scores = game.signed_scores();
            return Err(Error::failed(format!(
                "the game to {target} stops at {scores:?}, before anyone has won"
            )));
        }
        Ok(game)
    }

    /// Only a line of ours has one.
    fn seed(&self) -> Option<u64> {
        self.seed.as_str().and_then(|seed| seed.parse().ok()).filter(|_| self.format.is_some())
    }

    /// Any seat may deal a first hand. A line of ours may also start in the middle of a game.
    fn opening<G: Game>(&self, unit: Option<Unit>, options: &Settings) -> Result<(Start, Stakes)> {
        let Some(first) = self.hands.first() else { refuse!("`hands` is empty") };
        let implied = if self.hands.len() > 1 { Unit::Game } else { Unit::Hand };
        let mut stakes = Stakes::new(unit.unwrap_or(implied), options);
        let dealer = first.dealer.unwrap_or(G::FIRST_DEALER);
        let dealer = check_seat("dealer", dealer, G::SEATS).map_err(in_hand(0))?;
        let mut start = Start::new(dealer);
        if self.seed().is_some() {
            if !self.scores.is_null() {
                let scores = numbers("scores", &self.scores)?;
                stakes.add::<G>(read_scores(GameKind::of::<G>(), &scores)?);
            }
            let carried = if self.places.is_null() { &self.carried } else { &self.places };
            if !carried.is_null() {
                start = G::start_with(Some(dealer), &numbers(G::CARRIED, carried)?)?;
            }
        }
        Ok((start, stakes))
    }
}

fn numbers<T: DeserializeOwned>(name: &str, value: &Value) -> Result<Vec<T>> {
    Vec::deserialize(value).map_err(|why| Error::bad_input(format!("`{name}`: {why}")))
}

fn in_hand(number: usize) -> impl Fn(Error) -> Error {
    move |why| why.at(format_args!("hand {number}")).into_failure()
}

impl LoggedHand {
    /// Deals this hand after the one that has just ended.
    fn follow<G: Game>(&self, game: &mut Match<G>) -> Result<()> {
        game.add_deck(&self.deck.cards()?)?;
        if !game.next_hand() {
            refuse!("the {} was over before this hand", game.world().stakes.unit.name());
        }
        let due = game.world().start.dealer;
        match self.dealer.map(|dealer| check_seat("dealer", dealer, G::SEATS)).transpose()? {
            Some(dealer) if dealer != due => refuse!("seat {due} should deal, not seat {dealer}"),
            _ => Ok(()),
        }
    }

    fn check_end(&self, points: Option<Vec<i32>>, moves: usize) -> Result<()> {
        let Some(points) = points else {
            refuse!("the record stops after {}, before the hand is over", counted(moves, "move"));
        };
        let points: Vec<f64> = points.into_iter().map(f64::from).collect();
        match &self.points {
            Some(logged) if *logged != points => {
                let [given, logged] = [&points, logged].map(|points| spaced(points.iter().take(9)));
                refuse!("wrong score: the moves give the seats {given}, but the log has {logged}")
            }
            _ => Ok(()),
        }
    }
}
