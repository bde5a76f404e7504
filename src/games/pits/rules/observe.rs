//! Pits in positions: what they say, and whether they could come about.

use serde::Serialize;

use super::{Move, Pits, Rules, SEATS, Table};
use crate::{
    cards::{Card, CardSet, rank},
    error::{Result, refuse},
    game::{Claim, Game, Observed, Position, Start, View},
    text::{Texts, counted, quoted},
};

#[derive(Serialize)]
struct Facts {
    places: Option<[u8; SEATS]>,
    beat: Option<String>,
    beat_by: Option<usize>,
    passed: Vec<usize>,
    out: Vec<usize>,
    known: Vec<Texts<Vec<Card>>>,
    movers: Vec<usize>,
}

pub(super) fn facts(position: &Position<'_, Pits>) -> impl Serialize {
    Facts {
        places: position.view.table.exchange.places,
        beat: position.beat().map(|meld| meld.to_string()),
        beat_by: position.beat_by(),
        passed: position.passed(),
        out: position.out(),
        known: position
            .known()
            .into_iter()
            .map(|cards| Texts(cards.into_iter().collect()))
            .collect(),
        movers: position.movers(),
    }
}

pub(super) fn observe(rules: Rules, claim: &Claim<Pits>) -> Result<Observed<Pits>> {
    if !claim.table.is_empty() {
        refuse!("Pits has no `table`: the cards that were played go in `moves`");
    }
    let start = claim.start;
    let mut table = Table::new(rules, start);
    let mut moves = Vec::new();
    for (number, text) in claim.moves.iter().enumerate() {
        let mv = check_move(&table, text).map_err(|why| {
            why.at(format_args!("move {number}, {} by seat {}", quoted(text), table.mover()))
        })?;
        table.play(mv);
        moves.push(mv);
        if table.is_over() {
            refuse!("the hand is over after move {number}");
        }
        check_room(&table)?;
    }
    let seat = claim.check_turn(table.mover())?;
    check_hand(&table, claim.hand)?;
    Ok(Observed { seat, table, peeked: CardSet::EMPTY, moves })
}

/// How a hand starts if the seats finished the last one in the order of `places`.
pub(super) fn start_after(dealer: Option<usize>, places: &[usize]) -> Result<Start> {
    if places.len() != SEATS || (0..SEATS).any(|seat| !places.contains(&seat)) {
        refuse!("`places` must name each of the seats 0 to 4 once");
    }
    if let Some(dealer) = dealer.filter(|&dealer| dealer != places[2]) {
        refuse!(
            "the third of the last hand deals, and that is seat {}, not seat {dealer}",
            places[2]
        );
    }
    Ok(Start::new(places[2])
        .carrying(&std::array::from_fn::<_, SEATS, _>(|place| places[place] as u8)))
}

/// Checks that the seat to move could hold `cards`, as far as everyone knows.
fn check_could_hold(table: &Table, cards: CardSet) -> Result<()> {
    let seat = table.mover();
    let gone = cards & (table.played | table.exchange.offered);
    if !gone.is_empty() {
        refuse!("{} appears twice", gone.lowest());
    }
    if let Some(holder) =
        (0..SEATS).find(|&other| other != seat && !(cards & table.known(other)).is_empty())
    {
        refuse!("seat {holder} got {} in the exchange", cards & table.known(holder));
    }
    let ceiling = table.exchange.ceilings[seat];
    let too_high = cards - table.known(seat) - CardSet::below_rank(ceiling + 1);
    if !too_high.is_empty() {
        refuse!(
            "not the best card: seat {seat} gave a {} from the pit, so was not dealt {too_high}",
            rank::letter(ceiling)
        );
    }
    Ok(())
}

fn check_move(table: &Table, text: &str) -> Result<Move> {
    let mv = table.parse_move(text)?;
    let cards = mv.cards_spent();
    check_could_hold(table, cards)?;
    let count = table.counts[table.mover()];
    if cards.len() > count.into() {
        refuse!("the seat has only {}", counted(count, "card"));
    }
    Pits::check(View { table, hand: cards, peeked: CardSet::EMPTY }, mv).and(Ok(mv))
}

fn check_room(table: &Table) -> Result<()> {
    match (0..SEATS).find(|&seat| table.known(seat).len() > table.counts[seat].into()) {
        Some(seat) => {
            refuse!(
                "seat {seat} has played too many other cards to still hold {} from the exchange",
                table.known(seat)
            )
        }
        None => Ok(()),
    }
}

fn check_hand(table: &Table, hand: CardSet) -> Result<()> {
    let seat = table.mover();
    if hand.len() != usize::from(table.counts[seat]) {
        refuse!(
            "after these moves the seat holds {}, not {}",
            counted(table.counts[seat], "card"),
            hand.len()
        );
    }
    check_could_hold(table, hand)?;
    if !(table.known(seat) - hand).is_empty() {
        refuse!("the hand lacks {}, which the seat got in the exchange", table.known(seat) - hand);
    }
    let others = || (0..SEATS).filter(move |&other| other != seat);
    let unseen = View::<Pits> { table, hand, peeked: CardSet::EMPTY }.unseen();
    let unplaced = others().fold(unseen, |rest, other| rest - table.known(other));
    for ceiling in table.exchange.ceilings {
        let limited = others().filter(|&other| table.exchange.ceilings[other] <= ceiling);
        let needed: usize =
            limited.map(|other| usize::from(table.counts[other]) - table.known(other).len()).sum();
        if needed > (unplaced & CardSet::below_rank(ceiling + 1)).len() {
            refuse!(
                "too few low cards are left for a {} to have been the best card of a player in \
                 the pit",
                rank::letter(ceiling)
            );
        }
    }
    Ok(())
}
