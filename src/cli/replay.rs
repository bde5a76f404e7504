//! `cardlab replay`.

use std::path::PathBuf;

use serde_json::json;

use super::{
    console::{paint, print, say},
    flags::parse_game_number,
};
use crate::{
    agent::Registry,
    error::{Error, Result},
    game::{Game, GameExt, Unit},
    protocol::{LogLine, LogReader, Replayed, moment_word, position_line},
    text::{counted, parse_count, quoted},
    words::{consequence, points_in_words, result_note, victory},
};

const EXAMPLES: &str = "\
Examples:
  cardlab replay log.jsonl --game 3
  cardlab replay log.jsonl --check
  cardlab replay log.jsonl --game 3 --position 2:17 | cardlab advise
  cardlab replay log.jsonl --positions > turns.jsonl

Games, hands and moves are shown counted from 1. --position counts from 0, like the log's lists.";

/// Show logged games move by move, or check them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(super) struct Args {
    /// A log, which may be gzipped; a run's folder; or - for standard input
    log: PathBuf,
    /// Only verify the moves and scores, and stop with status 1 at the first that is wrong
    #[arg(long, conflicts_with = "position")]
    check: bool,
    /// Only the Nth game of the log
    #[arg(long, value_name = "N")]
    game: Option<String>,
    /// Print the position before this move, as `advise` reads it (both from 0; of the first game
    /// and hand unless given)
    #[arg(long, value_name = "[HAND:]MOVE")]
    position: Option<String>,
    /// Print the position before every move, each with `played`, `agent` and the hand's `points`
    #[arg(long, conflicts_with_all = ["position", "check"])]
    positions: bool,
}

/// A hand, and a move in it.
type Moment = (usize, usize);

/// The command, for one game.
pub(super) struct ForGame(fn(&Args, &LogLine, u64, Option<Moment>) -> Result<()>);

impl ForGame {
    pub(super) fn of<G: Game>() -> Self {
        Self(Args::replay::<G>)
    }
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        let moment = self.position.as_deref().map(parse_moment).transpose()?;
        let only = parse_game_number(self.game.as_deref())?.or(moment.and(Some(1)));
        let mut log = LogReader::open(&self.log)?.only(only);
        let mut checked = 0u64;
        while let Some((number, line)) = log.next_game()? {
            let replay = |game| (registry.part::<ForGame>(game).0)(&self, &line, number, moment);
            let replayed = registry.find_game(line.game()).and_then(replay);
            replayed.map_err(|why| why.at(line.place()))?;
            checked += 1;
        }
        if self.check {
            let games = counted(checked, "game");
            say(format_args!("{games}: every move is legal and every score is right."))?;
        }
        Ok(())
    }

    fn replay<G: Game>(&self, line: &LogLine, number: u64, moment: Option<Moment>) -> Result<()> {
        match moment {
            Some(moment) => position_at::<G>(line, moment).and_then(|position| print(&position)),
            None if self.check => line.replay::<G>(&mut |_| ()).map(drop),
            None if self.positions => stream_positions::<G>(line),
            None => narrate::<G>(line, number),
        }
    }
}

fn parse_moment(text: &str) -> Result<Moment> {
    let (hand, mv) = text.split_once(':').unwrap_or(("0", text));
    let number = |what, text| parse_count(what, text, 0..=1_000_000).map(|number| number as usize);
    Ok((number("the hand of --position", hand)?, number("the move of --position", mv)?))
}

fn position_at<G: Game>(line: &LogLine, moment: Moment) -> Result<String> {
    let mut found = None;
    let mut lengths = Vec::new();
    let replayed = line.replay::<G>(&mut |Replayed { hand_number, hand, mv }| {
        if (hand_number, hand.moves().len()) == moment {
            let word = moment_word(moment.0, moment.1);
            found = hand.position().map(|position| position_line(&position, word));
        }
        lengths.extend(mv.is_none().then_some(hand.moves().len()));
    });
    // The position before an illegal move is the one most worth a look.
    let found = found.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    found.ok_or_else(|| replayed.err().unwrap_or_else(|| no_such_moment(moment, &lengths)))
}

/// `lengths` has the number of moves in each hand.
fn no_such_moment((hand, turn): Moment, lengths: &[usize]) -> Error {
    let lack = match lengths.get(hand) {
        Some(&moves) => format!("move {turn}: hand {hand} has {}", counted(moves, "move")),
        None => format!("hand {hand}: the game has {}", counted(lengths.len(), "hand")),
    };
    Error::bad_input(format!("there is no {lack}, counted from 0"))
}

/// Prints a hand at a time, so that memory does not grow with the game.
fn stream_positions<G: Game>(line: &LogLine) -> Result<()> {
    let game = line.replay::<G>(&mut |_| ())?;
    for (number, (end, deck)) in game.hands().enumerate() {
        let mut world = end.rewound(deck);
        let mut text = String::new();
        let points = json!(end.signed_points());
        for (turn, &mv) in end.moves().iter().enumerate() {
            let Some(position) = world.position() else { break };
            let fields = position_line(&position, moment_word(number, turn));
            let fields = String::from_utf8_lossy(&fields);
            let fields = fields.strip_suffix("}\n").unwrap_or(&fields);
            let is_fault = line.is_fault(number, turn);
            let agent = json!(line.labels().get(position.seat).filter(|_| !is_fault));
            let fault = if is_fault { ",\"fault\":true" } else { "" };
            text += &format!(
                "{fields},\"played\":\"{mv}\",\"agent\":{agent}{fault},\"points\":{points}}}\n"
            );
            world.step(mv);
        }
        print(&text)?;
    }
    Ok(())
}

/// Prints the game up to any move that breaks a rule.
fn narrate<G: Game>(line: &LogLine, game: u64) -> Result<()> {
    let names = line.names(G::SEATS);
    let undos = line.undos();
    let mut text = String::new();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let move_width = if G::moves_are_cards() { 2 } else { 20 };
    let mut add = |line: String| text.extend([line.trim_end(), "\n"]);
    let replayed = line.replay::<G>(&mut |Replayed { hand_number, hand, mv }| {
        let number = hand.moves().len();
        if number == 0 {
            let dealer = &names[hand.start.dealer];
            add(format!("Game {game}, hand {} of {}: {dealer} deals", hand_number + 1, G::NAME));
        }
        if let Some((position, mv)) = hand.position().zip(mv) {
            G::PRESENT.dealt(hand, &names).into_iter().for_each(|line| add(format!("  {line}")));
            for undo in undos.iter().filter(|undo| (undo.hand, undo.turn) == (hand_number, number))
            {
                add(format!("       ({} was played here, and taken back)", quoted(&undo.played)));
            }
            let name = &names[position.seat];
            if line.is_fault(hand_number, number) {
                add(format!("       ({name} failed here, and a random move was made for it)"));
            }
            let consequence = consequence(&position, mv, &names);
            let mut after = *hand;
            after.step(mv);
            let seen =
                after.position().map_or(String::new(), |position| G::PRESENT.aftermath(&position));
            let mv = mv.to_string();
            let shown = number + 1;
            add(format!("  {shown:>3}  {name:width$}  {mv:move_width$}  {consequence}{seen}"));
            let note = line.note(hand_number, number).unwrap_or_default();
            note.lines().for_each(|line| add(format!("       > {line}")));
        } else if let Some(points) = hand.signed_points() {
            let after = hand.stakes_after();
            for (seat, name) in names.iter().enumerate() {
                let total = if after.unit == Unit::Game {
                    format!(", total {}", after.totals::<G>()[seat])
                } else {
                    String::new()
                };
                let points = points_in_words(points[seat]);
                add(format!("  {name:width$}  {points}{total}{}", result_note(hand, seat)));
            }
            if let Some(winner) = after.winner::<G>().filter(|_| after.unit == Unit::Game) {
                add(format!("  {}", victory::<G>(winner, &names)));
            }
            add(String::new());
        }
    });
    print(&paint(&text)).and(replayed.map(drop))
}
