//! Asking the person at the terminal for a move.

use std::{
    io::{self, BufRead, IsTerminal, Read},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::Duration,
};

use super::show;
use crate::{
    agent::Player,
    cli::{
        adviser::advice_table,
        console::{fill, print, say},
    },
    error::Result,
    halt::Halt,
    rng::Rng,
    rules::Position,
    settings::{Setting, Settings},
    text::{printable, quoted, spaced},
    words::Words,
};

pub(super) const HELP: &str = "Type a number from the list, or cards such as 7h or 10d.\nYou can also type hint, all (every legal move), rules, help or quit.";
/// With more legal moves than this, the list has one for each choice that matters.
const FULL_LIST: usize = 12;
const HINTS: usize = 4;
const LINE_LIMIT: u64 = 1000;

pub(super) struct Person<G: Words> {
    lines: Receiver<String>,
    adviser: Player<G>,
    halt: Halt,
    /// A line for each rule option that is not as the rules have it.
    pub(super) variants: String,
}

fn variants<G: Words>(options: &Settings) -> String {
    let line = |option: &Setting| {
        let (name, value) = options.pairs().find(|&(name, _)| name == option.name)?;
        (value != option.default.to_string()).then(|| format!("\nIn this game {name}={value}: {}.", option.help))
    };
    G::options().iter().filter(|option| option.name != "target").filter_map(line).collect()
}

/// Reads on a thread of its own, so that Ctrl-C at a prompt can still save the log.
fn read_lines() -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(0);
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        let mut bytes = Vec::new();
        while input.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut bytes).is_ok_and(|read| read > 0) {
            let is_cut = bytes.len() as u64 == LINE_LIMIT && !bytes.ends_with(b"\n");
            let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
            if (is_cut && input.skip_until(b'\n').is_err()) || sender.send(line).is_err() {
                return;
            }
            bytes.clear();
        }
    });
    receiver
}

impl<G: Words> Person<G> {
    pub(super) fn new(adviser: Player<G>, options: &Settings, halt: &Halt) -> Self {
        Self { lines: read_lines(), adviser, halt: halt.clone(), variants: variants::<G>(options) }
    }

    /// `None` if the person quits, the input ends or a signal comes.
    pub(super) fn choose(&mut self, position: &Position<'_, G>, names: &[String]) -> Result<Option<G::Move>> {
        let legal = position.legal_moves();
        if let [only] = legal[..] {
            return Ok(Some(only));
        }
        let scores = names.iter().zip(position.scores()).map(|(name, score)| format!("{name} {score}"));
        show(&format!("\nScore: {} (to {})", scores.collect::<Vec<_>>().join(", "), position.stakes.target))?;
        show(&G::situation(position, names).join("\n"))?;
        show(&format!("Your hand: {}", spaced(G::sorted(position.hand()))))?;
        let mut menu =
            offer::<G>(if legal.len() > FULL_LIST { short_list(position) } else { in_hand_order(position) })?;
        while let Some(line) = self.ask()? {
            match line.to_lowercase().as_str() {
                "quit" | "q" | "exit" => break,
                "" | "help" | "?" => show(HELP)?,
                "rules" => show(&format!("{}{}", G::rules_in_brief(), self.variants))?,
                "all" => menu = offer::<G>(in_hand_order(position))?,
                "hint" | "h" => show(&advice_table(&self.adviser.rate(position, &mut Rng::new(0))?, HINTS))?,
                word if word.bytes().all(|byte| byte.is_ascii_digit()) => {
                    match word.parse::<usize>().ok().and_then(|number| menu.get(number.checked_sub(1)?)) {
                        Some(&mv) => return Ok(Some(mv)),
                        None => show(&format!(
                            "There is no move {}: pick 1 to {}, or type cards with their suits.",
                            quoted(word),
                            menu.len()
                        ))?,
                    }
                }
                _ => match crate::words::meanings(position.view, &line) {
                    Ok(moves) if moves.len() == 1 => return Ok(Some(moves[0])),
                    Ok(moves) => {
                        show("Those cards have several readings. Which one?")?;
                        menu = offer::<G>(moves)?;
                    }
                    Err(why) => show(&format!("Try again: {why}"))?,
                },
            }
        }
        Ok(None)
    }

    fn ask(&self) -> Result<Option<String>> {
        print("> ")?;
        loop {
            if self.halt.is_raised() {
                return Ok(None);
            }
            match self.lines.recv_timeout(Duration::from_millis(50)) {
                Ok(line) if io::stdin().is_terminal() => return Ok(Some(line)),
                // A terminal has echoed the line already; a pipe has not.
                Ok(line) => return say(printable(&line)).and(Ok(Some(line))),
                Err(RecvTimeoutError::Disconnected) => return say("").and(Ok(None)),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

fn short_list<G: Words>(position: &Position<'_, G>) -> Vec<G::Move> {
    let listed = position.short_list();
    in_hand_order(position).into_iter().filter(|mv| listed.contains(mv)).collect()
}

fn in_hand_order<G: Words>(position: &Position<'_, G>) -> Vec<G::Move> {
    let hand: Vec<String> = G::sorted(position.hand()).iter().map(ToString::to_string).collect();
    let mut moves = position.legal_moves();
    if G::MOVES_ARE_CARDS {
        moves.sort_by_key(|mv| hand.iter().position(|card| *card == mv.to_string()));
    }
    moves
}

/// Shows moves under their headings, and returns them in the order of their numbers.
fn offer<G: Words>(moves: Vec<G::Move>) -> Result<Vec<G::Move>> {
    let mut groups: Vec<(String, Vec<G::Move>)> = Vec::new();
    for mv in moves {
        let heading = G::heading(mv);
        match groups.iter_mut().find(|(other, _)| *other == heading) {
            Some((_, group)) => group.push(mv),
            None => groups.push((heading, vec![mv])),
        }
    }
    let mut menu = Vec::new();
    for (heading, group) in groups {
        let items = group.iter().zip(menu.len() + 1..).map(|(mv, number)| format!("[{number}] {mv}"));
        show(&fill([format!("  {heading}:")].into_iter().chain(items), "  ", "      "))?;
        menu.extend(group);
    }
    Ok(menu)
}
