//! `cardlab replay`.

use std::path::PathBuf;

use super::console::{paint, print, say};
use crate::{
    error::{Error, Result, refuse},
    protocol::{LOG_LINE_LIMIT, LogLine, Step, position_line},
    rng::Key,
    rules::{Unit, with_game},
    text::{Lines, counted, parse_count},
    words::{Words, consequence},
};

const EXAMPLES: &str = "\
Examples:
  cardlab replay log.jsonl --game 3
  cardlab replay log.jsonl --check
  cardlab replay log.jsonl --game 3 --position 2:17 | cardlab advise

Games count from 1, like the lines of the log. Hands and moves count from 0, like its lists.";

/// Show logged games move by move, or check them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(super) struct Args {
    /// A log.jsonl, or - for standard input
    log: PathBuf,
    /// Only verify the moves and scores, and stop with status 1 at the first that is wrong
    #[arg(long, conflicts_with = "position")]
    check: bool,
    /// Only the Nth game of the log
    #[arg(long, value_name = "N")]
    game: Option<String>,
    /// Print the position before this move, as `advise` reads it (of game 1 and hand 0 unless given)
    #[arg(long, value_name = "[HAND:]MOVE")]
    position: Option<String>,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let moment = self.position.as_deref().map(parse_moment).transpose()?;
        let only = self
            .game
            .as_deref()
            .map(|text| parse_count("--game", text, 1..=u64::MAX))
            .transpose()?
            .or(moment.and(Some(1)));
        let mut lines = Lines::open(&self.log, LOG_LINE_LIMIT)?;
        let (mut games, mut checked) = (0, 0u64);
        while only != Some(games) {
            let Some(text) = lines.next_line()? else {
                match only {
                    Some(wanted) => {
                        refuse!("there is no game {wanted}: {} holds {}", self.log.display(), counted(games, "game"))
                    }
                    None if games == 0 => refuse!("{} holds no game", self.log.display()),
                    None => break,
                }
            };
            games += 1;
            if only.is_some_and(|wanted| wanted != games) {
                continue;
            }
            let mut shown = String::new();
            let replayed = LogLine::parse(&text).and_then(|line| {
                with_game!(line.game, G => match moment {
                    Some(moment) => position_at::<G>(&line, moment).map(|position| shown = position),
                    None if self.check => line.replay::<G>(&mut |_| ()).map(drop),
                    None => narrate::<G>(&line, games, &mut shown),
                })
            });
            if !shown.is_empty() {
                print(&if moment.is_some() { shown } else { paint(&shown) })?;
            }
            replayed.map_err(|why| why.at(lines.place()))?;
            checked += 1;
        }
        if self.check {
            say(format_args!("{}: every move is legal and every score is right.", counted(checked, "game")))
        } else {
            Ok(())
        }
    }
}

fn parse_moment(text: &str) -> Result<(usize, usize)> {
    let (hand, mv) = text.split_once(':').unwrap_or(("0", text));
    let number = |what, text| parse_count(what, text, 0..=1_000_000).map(|number| number as usize);
    Ok((number("the hand of --position", hand)?, number("the move of --position", mv)?))
}

fn position_at<G: Words>(line: &LogLine, moment: (usize, usize)) -> Result<String> {
    let (mut found, mut lengths) = (None, Vec::new());
    let replayed = line.replay::<G>(&mut |Step { hand_number, hand, mv }| {
        if (hand_number, hand.moves().len()) == moment {
            let word = Key::new("replay", moment.0 as u64).with(moment.1 as u64).stream().word();
            found = hand.position().map(|position| position_line(&position, word));
        }
        lengths.extend(mv.is_none().then_some(hand.moves().len()));
    });
    // The position before an illegal move is the one most worth a look.
    let found = found.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    found.ok_or_else(|| {
        replayed.err().unwrap_or_else(|| {
            Error::bad_input(match lengths.get(moment.0) {
                Some(&moves) => format!(
                    "there is no move {}: hand {} has {}, counted from 0",
                    moment.1,
                    moment.0,
                    counted(moves, "move")
                ),
                None => format!(
                    "there is no hand {}: the game has {}, counted from 0",
                    moment.0,
                    counted(lengths.len(), "hand")
                ),
            })
        })
    })
}

fn narrate<G: Words>(line: &LogLine, game: u64, text: &mut String) -> Result<()> {
    let names = line.names();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let move_width = if G::MOVES_ARE_CARDS { 2 } else { 20 };
    let mut add = |line: String| text.extend([line.trim_end(), "\n"]);
    line.replay::<G>(&mut |Step { hand_number, hand, mv }| {
        let number = hand.moves().len();
        if number == 0 {
            add(format!("Game {game}, hand {hand_number} of {}: {} deals", G::NAME, names[hand.start.dealer]));
        }
        if let Some((position, mv)) = hand.position().zip(mv) {
            G::dealt(hand, &names).into_iter().for_each(|line| add(format!("  {line}")));
            let consequence = consequence(&position, mv, &names);
            let mut after = *hand;
            after.step(mv);
            let seen = after.position().map_or(String::new(), |position| G::aftermath(&position));
            add(format!(
                "  {number:>3}  {:width$}  {:move_width$}  {consequence}{seen}",
                names[position.seat],
                mv.to_string()
            ));
        } else if let Some(points) = hand.points() {
            let after = hand.stakes_after();
            for (seat, name) in names.iter().enumerate() {
                let total =
                    if after.unit == Unit::Game { format!(", total {}", after.scores[seat]) } else { String::new() };
                add(format!("  {name:width$}  {}{total} ({})", counted(points[seat], "point"), G::result(hand, seat)));
            }
            if let Some(winner) = after.winner::<G>().filter(|_| after.unit == Unit::Game) {
                add(format!("  {} wins the game.", names[winner]));
            }
            add(String::new());
        }
    })
    .map(drop)
}
