//! Checking that a position could come about.

use super::{Move, Pits, Rules, SEATS, Table};
use crate::{
    cards::{CardSet, rank},
    error::{Result, refuse},
    rules::{Claim, Engine, Observed, Start, View},
    text::{counted, quoted},
};

pub(super) fn observe(rules: Rules, claim: &Claim) -> Result<Observed<Pits>> {
    if claim.table.as_ref().is_some_and(|cards| !cards.is_empty()) {
        refuse!("`table` belongs to Pishti; in Pits, the cards that were played go in `moves`");
    }
    let start = Start {
        dealer: claim.dealer,
        places: claim.places.as_deref().map(|places| check_places(places, claim.dealer)).transpose()?,
    };
    let mut table = Table::new(rules, start);
    let mut moves = Vec::new();
    for (number, text) in claim.moves.iter().enumerate() {
        let mv = check_move(&table, text)
            .map_err(|why| why.at(format_args!("move {number}, {} by seat {}", quoted(text), table.mover())))?;
        table.play(mv);
        moves.push(mv);
        if table.is_over() {
            refuse!("the hand is over after move {number}");
        }
        check_room(&table)?;
    }
    let seat = claim.check_turn(table.mover())?;
    check_hand(&table, claim.hand)?;
    Ok(Observed { seat, table, peeked: CardSet::EMPTY, start, moves })
}

fn check_places(places: &[usize], dealer: usize) -> Result<[u8; SEATS]> {
    if places.len() != SEATS || (0..SEATS).any(|seat| !places.contains(&seat)) {
        refuse!("`places` must name each of the seats 0 to 4 once");
    }
    if places[2] != dealer {
        refuse!("the third of the last hand deals, and that is seat {}, not seat {dealer}", places[2]);
    }
    Ok(std::array::from_fn(|place| places[place] as u8))
}

/// The cards that a seat is known to hold from the exchange.
fn known(table: &Table, seat: usize) -> CardSet {
    table.exchange.received[seat] - table.played
}

/// Checks that the seat to move could hold `cards`, as far as everyone knows.
fn check_could_hold(table: &Table, cards: CardSet) -> Result<()> {
    let seat = table.mover();
    let gone = cards & (table.played | table.exchange.offered);
    if !gone.is_empty() {
        refuse!("{} appears twice", gone.lowest());
    }
    if let Some(holder) = (0..SEATS).find(|&other| other != seat && !(cards & known(table, other)).is_empty()) {
        refuse!("seat {holder} got {} in the exchange", cards & known(table, holder));
    }
    let ceiling = table.exchange.ceilings[seat];
    let too_high = cards - known(table, seat) - CardSet::below_rank(ceiling + 1);
    if !too_high.is_empty() {
        refuse!(
            "not the best card: seat {seat} gave a {} from the pit, so was not dealt {too_high}",
            rank::letter(ceiling)
        );
    }
    Ok(())
}

fn check_move(table: &Table, text: &str) -> Result<Move> {
    let mv = Pits::parse_move(table, text)?;
    let cards = match mv {
        Move::Play(meld) => meld.cards,
        Move::Give(card) => CardSet::of(card),
        Move::Pass | Move::Take(_) => CardSet::EMPTY,
    };
    check_could_hold(table, cards)?;
    let count = table.counts[table.mover()];
    if cards.len() > count.into() {
        refuse!("the seat has only {}", counted(count, "card"));
    }
    Pits::check(View { table, hand: cards, peeked: CardSet::EMPTY }, mv).and(Ok(mv))
}

fn check_room(table: &Table) -> Result<()> {
    match (0..SEATS).find(|&seat| known(table, seat).len() > table.counts[seat].into()) {
        Some(seat) => refuse!(
            "seat {seat} has played too many other cards to still hold {} from the exchange",
            known(table, seat)
        ),
        None => Ok(()),
    }
}

fn check_hand(table: &Table, hand: CardSet) -> Result<()> {
    let seat = table.mover();
    if hand.len() != usize::from(table.counts[seat]) {
        refuse!("after these moves the seat holds {}, not {}", counted(table.counts[seat], "card"), hand.len());
    }
    check_could_hold(table, hand)?;
    if !(known(table, seat) - hand).is_empty() {
        refuse!("the hand lacks {}, which the seat got in the exchange", known(table, seat) - hand);
    }
    let others = || (0..SEATS).filter(move |&other| other != seat);
    let unseen = View::<Pits> { table, hand, peeked: CardSet::EMPTY }.unseen();
    let unplaced = others().fold(unseen, |rest, other| rest - known(table, other));
    for ceiling in table.exchange.ceilings {
        let limited = others().filter(|&other| table.exchange.ceilings[other] <= ceiling);
        let needed: usize = limited.map(|other| usize::from(table.counts[other]) - known(table, other).len()).sum();
        if needed > (unplaced & CardSet::below_rank(ceiling + 1)).len() {
            refuse!(
                "too few low cards are left for a {} to have been the best card of a player in the pit",
                rank::letter(ceiling)
            );
        }
    }
    Ok(())
}
