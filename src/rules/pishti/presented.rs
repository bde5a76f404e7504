//! Pishti in words, and in positions.

use serde::Serialize;

use super::{Haul, Pishti, ROUND, Rules, State, TURNS, Table};
use crate::{
    agent::Position,
    cards::{Card, CardSet, rank},
    error::{Result, refuse},
    rules::{Claim, Engine, Observed, Presented, Start},
    text::{Texts, counted, spaced},
};

#[derive(Serialize)]
struct Facts {
    table: Texts<Vec<Card>>,
    pile: Texts<Vec<Card>>,
}

impl Presented for Pishti {
    const RULES: &'static str = "\
Put one card on the pile. You take the pile if your card has the rank of the top card, or is a jack.
Taking a lone card with one of its rank is a pishti: 10 points, or 20 for a jack on a jack.
Each player gets four cards at a time, six times; whoever took last gets what is left.
Each ace and jack scores 1, the 2c 2, the Td 3, and having most cards 3.
The game goes to whoever leads alone with at least the target.";

    const MOVES_ARE_CARDS: bool = true;

    fn facts(position: &Position<'_, Self>) -> impl Serialize {
        let opening = position.view.peeked.into_iter().chain([position.view.table.face_up]);
        Facts { table: Texts(opening.collect()), pile: Texts(position.pile()) }
    }

    fn counts(table: &Table) -> Vec<usize> {
        (0..2).map(|seat| table.hand_sizes()[seat ^ table.mover()]).collect()
    }

    fn observe(rules: Rules, claim: &Claim) -> Result<Observed<Self>> {
        if claim.places.is_some() {
            refuse!("`places` belongs to Pits, and not to Pishti");
        }
        let opening = claim.table.as_deref().unwrap_or_default();
        let (face_down, face_up) = match opening {
            [] => {
                refuse!("`table` is missing: it holds the opening cards that the seat has seen, the face-up one last")
            }
            [face_down @ .., face_up] => (face_down, *face_up),
        };
        Self::check_deck(rules, &[face_up; 4])?;
        if claim.moves.len() >= TURNS.into() {
            refuse!("a hand is over after {TURNS} moves, and there are {}", claim.moves.len());
        }
        let parse = |(number, text): (usize, &String)| {
            text.parse::<Card>().map_err(|why| why.at(format_args!("move {number}")))
        };
        let moves: Vec<Card> = claim.moves.iter().enumerate().map(parse).collect::<Result<_>>()?;
        let held: Vec<Card> = claim.hand.into_iter().collect();
        let jokers = CardSet::distinct(&[opening, &moves, &held].concat())? - CardSet::deck(Self::CARDS);
        if !jokers.is_empty() {
            refuse!("Pishti has no jokers, so no {jokers}");
        }

        let mut table = Table::new(rules, claim.dealer, face_up);
        moves.iter().for_each(|&card| table.play(card));
        let after = counted(moves.len(), "move");
        let seat = claim.check_turn(table.mover())?;
        if held.len() != table.hand_sizes()[0] {
            refuse!("after {after} the seat holds {}, not {}", counted(table.hand_sizes()[0], "card"), held.len());
        }
        let seen = if table.mover_sees_face_down() { 4 } else { 1 };
        if opening.len() != seen {
            refuse!(
                "under this `face_down` rule the seat has seen {seen} of the opening cards, but `table` has {}",
                opening.len()
            );
        }
        Ok(Observed {
            seat,
            table,
            peeked: face_down.iter().collect(),
            start: Start { dealer: claim.dealer, places: None },
            moves,
        })
    }

    fn sorted(cards: CardSet) -> Vec<Card> {
        let from_three = cards & CardSet::below_rank(rank::ACE);
        (cards - from_three).into_iter().chain(from_three).collect()
    }

    fn dealt(state: &State, moves_made: usize, names: &[String]) -> Vec<String> {
        let mut lines = Vec::new();
        if moves_made == 0 {
            lines.push(format!("Face down: {}. Face up: {}.", state.face_down, state.table.face_up));
        }
        if state.table.turn.is_multiple_of(ROUND) {
            let holds = |side: usize| {
                format!("{} holds {}", names[state.table.mover() ^ side], spaced(Self::sorted(state.hands[side])))
            };
            lines.push(format!("Round {}: {}; {}.", state.table.turn / ROUND + 1, holds(0), holds(1)));
        }
        lines
    }

    fn situation(position: &Position<'_, Self>, names: &[String]) -> Vec<String> {
        let table = position.view.table;
        let taken = |side: usize| {
            let haul = table.taken[side];
            format!(
                "{}: {}, {}",
                names[position.seat ^ side],
                counted(haul.cards(), "card"),
                counted(haul.points(), "point")
            )
        };
        let pile = position.pile();
        let pile = match (pile.last(), table.pile.cards() as usize - pile.len()) {
            (None, _) => "Pile: empty".to_owned(),
            (Some(top), 0) => format!("Pile: {} ({top} on top)", spaced(&pile)),
            (Some(top), hidden) => format!("Pile: {hidden} face down, {} ({top} on top)", spaced(&pile)),
        };
        vec![
            format!("Round {} of {}. Taken by {}; by {}", table.turn / ROUND + 1, TURNS / ROUND, taken(0), taken(1)),
            pile,
        ]
    }

    fn consequence(before: &Table, card: Card, _names: &[String]) -> String {
        let mut after = *before;
        after.play(card);
        let (old, new) = (before.taken[0], after.taken[1]);
        let points = counted(new.points() - old.points(), "point");
        match (new.cards() - old.cards(), new.pishtis() > old.pishtis()) {
            (0, _) => String::new(),
            (_, true) => format!("PISHTI! {points}"),
            (cards, false) => format!("takes {cards} cards, {points}"),
        }
    }

    fn aftermath(position: &Position<'_, Self>) -> String {
        // The cards that one seat has peeked at are not on show.
        let shown: Vec<Card> =
            position.pile().into_iter().filter(|&card| !position.view.peeked.contains(card)).collect();
        if shown.is_empty() { String::new() } else { format!("pile {}", spaced(shown)) }
    }

    fn result(state: &State, seat: usize) -> String {
        let haul: Haul = state.final_hauls()[seat];
        let mut parts = vec![counted(haul.cards(), "card"), counted(haul.pishtis(), "pishti")];
        if haul.has_opening() {
            parts.push(format!("the face-down {}", state.face_down));
        }
        let left = state.table.pile.cards();
        if left > 0 && state.table.mover_took_last() == (state.table.mover() == seat) {
            parts.push(format!("swept the last {left}"));
        }
        parts.join(", ")
    }

    fn heading(_card: Card) -> String {
        "play".to_owned()
    }
}
