//! Pishti in positions: what they say, and whether they could come about.

use serde::Serialize;

use super::{PishtiFor, Rules, TURNS, Table, Taken};
use crate::{
    cards::{Card, CardSet},
    error::{Result, refuse},
    game::{Claim, Game, Observed, Position},
    text::{Texts, counted},
};

#[derive(Serialize)]
pub(crate) struct Facts {
    table: Texts<Vec<Card>>,
    pile: Texts<Vec<Card>>,
    /// By seat.
    taken: Vec<TakenFacts>,
    last_taker: Option<usize>,
}

#[derive(Serialize)]
struct TakenFacts {
    cards: Texts<Vec<Card>>,
    count: usize,
    points: u32,
    pishtis: u32,
}

impl Facts {
    pub(crate) fn of<const SEATS: usize>(position: &Position<'_, PishtiFor<SEATS>>) -> Self {
        let opening = position.view.peeked.into_iter().chain([position.opening_card()]);
        let describe = |Taken { cards, count, points, pishtis }| TakenFacts {
            cards: Texts(cards.into_iter().collect()),
            count,
            points,
            pishtis,
        };
        Self {
            table: Texts(opening.collect()),
            pile: Texts(position.pile()),
            taken: position.taken().into_iter().cycle().take(SEATS).map(describe).collect(),
            last_taker: position.last_taker(),
        }
    }
}

pub(crate) fn observe<const SEATS: usize>(
    rules: Rules,
    claim: &Claim<PishtiFor<SEATS>>,
) -> Result<Observed<PishtiFor<SEATS>>> {
    let opening = &claim.table[..];
    let (face_down, face_up) = match opening {
        [] => {
            refuse!(
                "`table` is missing: it holds the opening cards that the seat has seen, the \
                 face-up one last"
            )
        }
        [face_down @ .., face_up] => (face_down, *face_up),
    };
    PishtiFor::<SEATS>::check_deck(rules, &[face_up; 4])?;
    if claim.moves.len() >= TURNS.into() {
        refuse!("a hand is over after {TURNS} moves, and there are {}", claim.moves.len());
    }
    let parse = |(number, text): (usize, &String)| {
        text.parse::<Card>().map_err(|why| why.at(format_args!("move {number}")))
    };
    let moves: Vec<Card> = claim.moves.iter().enumerate().map(parse).collect::<Result<_>>()?;
    let held: Vec<Card> = claim.hand.into_iter().collect();
    let jokers = CardSet::distinct(&[opening, &moves, &held].concat())? - CardSet::deck(52);
    if !jokers.is_empty() {
        refuse!("Pishti has no jokers, so no {jokers}");
    }

    let mut table = Table::new(rules, claim.start.dealer, face_up);
    moves.iter().for_each(|&card| table.play_among::<SEATS>(card));
    let after = counted(moves.len(), "move");
    let seat = claim.check_turn((claim.start.dealer + 1 + moves.len()) % SEATS)?;
    let size = table.hand_size::<SEATS>(0);
    if held.len() != size {
        refuse!("after {after} the seat holds {}, not {}", counted(size, "card"), held.len());
    }
    let seen = if table.sees_face_down::<SEATS>(0) { 4 } else { 1 };
    if opening.len() != seen {
        refuse!(
            "under this `face_down` rule the seat has seen {seen} of the opening cards, but \
             `table` has {}",
            opening.len()
        );
    }
    Ok(Observed { seat, table, peeked: face_down.iter().collect(), moves })
}
