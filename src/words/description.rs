//! A position in words, for a reader who has never met the game.

use super::{consequence, score_line};
use crate::{
    game::{Game, GameExt, Position},
    rng::Rng,
    settings::Settings,
    text::{counted, spaced},
};

/// The version of [`Position::describe`]. It is raised whenever that text changes for a built-in
/// game, since a model's play may change with it.
pub const DESCRIPTION_VERSION: u32 = 1;

const NOTATION: &str = "A card is written as its rank and suit: 7h is the seven of hearts, Td the \
     ten of diamonds, Js the jack of spades and Ac the ace of clubs.";

impl<G: Game> Position<'_, G> {
    /// The rules, what the seat knows and its legal moves, as text for a language model. It is made
    /// from the game's [`Present`](crate::Present).
    ///
    /// ```
    /// use cardlab::{Match, Pishti};
    ///
    /// let text = Match::<Pishti>::hand(1, 0).position_of(0).describe();
    /// assert!(text.ends_with("Legal moves: 6h, Kd, Ac, 2c"));
    /// ```
    pub fn describe(&self) -> String {
        let name = |seat: usize| match seat {
            _ if seat == self.seat => "you".to_owned(),
            _ if seat % G::SIDES == self.seat % G::SIDES => format!("your partner (seat {seat})"),
            _ => format!("seat {seat}"),
        };
        let names: Vec<String> = (0..G::SEATS).map(name).collect();
        let task = match self.to_move() {
            None => "The hand is over.".to_owned(),
            Some(seat) if seat != self.seat => format!("It is the turn of {}.", names[seat]),
            Some(_) => {
                let moves = self.legal_moves().into_iter().map(|mv| mv.to_string());
                format!("Legal moves: {}", Vec::from_iter(moves).join(", "))
            }
        };
        [self.rules_in_words().join("\n"), self.knowledge(&names).join("\n"), task].join("\n\n")
    }

    fn rules_in_words(&self) -> Vec<String> {
        let mut lines = vec![
            format!("The card game {} (description version {DESCRIPTION_VERSION})", G::NAME),
            G::PRESENT.rules_in_brief(),
            NOTATION.to_owned(),
        ];
        let known = G::known_options();
        let changed = self.options().changed_from(&Settings::defaults(&known));
        // The scores come with the target.
        for rule in changed.iter().filter(|rule| !rule.starts_with("target=")) {
            let option = known.iter().find(|it| rule.starts_with(&format!("{}=", it.name)));
            let help = option.map_or("", |option| option.help);
            lines.push(format!("A rule that differs here: {rule} ({help})."));
        }
        lines
    }

    fn knowledge(&self, names: &[String]) -> Vec<String> {
        let single = "Only this hand is played: score as far above the others as you can.";
        let mut lines = vec![
            format!("You are seat {} of {}, counted from 0.", self.seat, counted(G::SEATS, "seat")),
            score_line(self, names).unwrap_or_else(|| single.to_owned()),
        ];
        if !self.moves.is_empty() {
            lines.push(format!("Moves so far: {}", self.history(names).join("; ")));
        }
        lines.push(format!("Cards that you have not seen: {}", spaced(G::in_order(self.unseen()))));
        for seat in (0..G::SEATS).filter(|&seat| seat != self.seat) {
            let cards = G::PRESENT.exposed(self, seat);
            lines.extend((!cards.is_empty()).then(|| format!("Held by {}: {cards}", names[seat])));
        }
        if self.is_own_turn() {
            lines.extend(G::PRESENT.situation(self, names));
        }
        lines.push(format!("Your cards: {}", spaced(G::in_order(self.view.hand))));
        lines
    }

    /// Who made each move is public, so any guess at the hidden cards replays it.
    fn history(&self, names: &[String]) -> Vec<String> {
        let guess = self.sample(&mut Rng::new(0));
        let Some(deck) = G::undeal(&guess.state, self.start, self.moves) else {
            return self.moves.iter().map(ToString::to_string).collect();
        };
        let mut world = guess.rewound(&deck);
        let mut told = Vec::new();
        for &mv in self.moves {
            let Some(before) = world.position() else { break };
            told.push(match consequence(&before, mv, names) {
                nothing if nothing.is_empty() => format!("{}: {mv}", names[before.seat]),
                effect => format!("{}: {mv} ({effect})", names[before.seat]),
            });
            world.step(mv);
        }
        told
    }
}
