//! Asking the person at the terminal for a move. An answer that may mean two things is never
//! guessed.

use super::menu::offer;
use crate::{
    agent::Player,
    cli::{adviser::Advice, console::show, prompt::Prompt},
    error::Result,
    game::{Game, GameExt, Position, View},
    settings::{Setting, Settings},
    text::{listed, quoted, spaced},
    words::{cards_seen, in_hand_order, meanings, score_line, usual_list},
};

pub(super) const HELP: &str = "Type a number from the list (2 or #2), or cards: 7h, 10d, k, 5 5.
You can also type hint, seen, undo, all (every move), rules, help or quit.";
const HINTS: usize = 4;

pub(super) enum Answer<M> {
    Move(M),
    Undo,
    /// Also when the input ends, or a signal comes.
    Quit,
}

pub(super) struct Person<'a, G: Game> {
    prompt: &'a Prompt,
    adviser: Player<G>,
    /// A line for each rule option that is not as the rules have it.
    pub(super) variants: String,
    /// Whether a hint was shown, which the log has yet to record.
    pub(super) had_hint: bool,
}

fn variants(known: &[Setting], options: &Settings) -> String {
    let line = |option: &Setting| {
        let (name, value) = options.pairs().find(|&(name, _)| name == option.name)?;
        (value != option.default.to_string())
            .then(|| format!("\nIn this game {name}={value}: {}.", option.help))
    };
    known.iter().filter(|option| option.name != "target").filter_map(line).collect()
}

impl<'a, G: Game> Person<'a, G> {
    pub(super) fn new(adviser: Player<G>, options: &Settings, prompt: &'a Prompt) -> Self {
        Self { prompt, adviser, had_hint: false, variants: variants(&G::known_options(), options) }
    }

    pub(super) fn choose(
        &mut self,
        position: &Position<'_, G>,
        names: &[String],
        can_undo: bool,
    ) -> Result<Answer<G::Move>> {
        let mut lines = Vec::from_iter(score_line(position, names));
        lines.extend(G::PRESENT.situation(position, names));
        lines.push(format!("Your hand: {}", spaced(G::in_order(position.view.hand))));
        show(&format!("\n{}", lines.join("\n")))?;
        let mut menu = offer::<G>(usual_list(position))?;
        while let Some(line) = self.prompt.ask("> ")? {
            let word = line.to_lowercase();
            let cards = meanings(position.view, &line);
            match (word.as_str(), cards) {
                ("q", Ok(queens)) => {
                    show(&format!("That is ambiguous. Type quit, or else {}.", either(&queens)))?
                }
                ("quit" | "q" | "exit", _) => break,
                ("undo" | "u", _) if can_undo => return Ok(Answer::Undo),
                ("undo" | "u", _) => show("You have made no choice yet.")?,
                ("" | "help" | "?", _) => show(HELP)?,
                ("rules", _) => show(&format!("{}{}", G::PRESENT.rules_in_brief(), self.variants))?,
                ("seen", _) => show(&cards_seen(position, names))?,
                ("all", _) => menu = offer::<G>(in_hand_order(position))?,
                ("hint" | "h", _) => {
                    self.had_hint = true;
                    show(&Advice::new(&mut self.adviser, position, 0)?.table(HINTS))?
                }
                (word, cards) => match understand(position.view, word, &menu, cards) {
                    Understood::Move(mv) => return Ok(Answer::Move(mv)),
                    Understood::Several(moves) => {
                        show("That has several readings. Which one?")?;
                        menu = offer::<G>(moves)?;
                    }
                    Understood::Not(why) => show(&why)?,
                },
            }
        }
        Ok(Answer::Quit)
    }
}

enum Understood<M> {
    Move(M),
    Several(Vec<M>),
    Not(String),
}

/// `cards` is what the answer means if it is not a number from the menu.
fn understand<G: Game>(
    view: View<'_, G>,
    answer: &str,
    menu: &[G::Move],
    cards: Result<Vec<G::Move>>,
) -> Understood<G::Move> {
    let digits = answer.trim_start_matches(['#', '[']).trim_end_matches([']', '.']);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let number = digits.parse::<usize>().ok().filter(|_| is_number);
    let numbered = number.and_then(|number| menu.get(number.checked_sub(1)?));
    let all_like = |moves: &[G::Move], first: G::Move| {
        moves.iter().all(|&mv| G::PRESENT.are_alike(view, first, mv))
    };
    match (numbered, cards) {
        (Some(&mv), Ok(moves)) if !all_like(&moves, mv) => Understood::Not(format!(
            "That is ambiguous. Type #{digits} for {mv} from the list, or else {}.",
            either(&moves)
        )),
        (Some(&mv), _) => Understood::Move(mv),
        (None, Ok(moves)) if all_like(&moves, moves[0]) => Understood::Move(moves[0]),
        (None, Ok(moves)) => Understood::Several(moves),
        (None, Err(_)) if is_number => Understood::Not(format!(
            "There is no move {}: pick 1 to {}, or type cards.",
            quoted(answer),
            menu.len()
        )),
        (None, Err(why)) => Understood::Not(format!("Try again: {why}")),
    }
}

fn either<M: ToString>(moves: &[M]) -> String {
    listed(moves.iter().take(4).map(ToString::to_string), "or")
}
