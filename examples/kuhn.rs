//! Kuhn poker, with an encoding, so that it has `train` and `exploit` too:
//!
//!     cargo run --release --example kuhn -- exploit kuhn random
//!
//! Each seat antes a chip and gets one of three cards. Seat 0 passes or bets a chip, and a seat
//! that faces a bet calls it (`bet`) or folds (`pass`).

use std::{fmt, process::ExitCode};

use cardlab::{
    Card, CardSet, Encode, Encoder, Error, Fields, Game, Learn, Position, Rank, Recall, Registry,
    Rng, Start, Suit, View,
};

const RANKS: [Rank; 3] = [Rank::Jack, Rank::Queen, Rank::King];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Kuhn;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Move {
    Pass,
    Bet,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Move::Bet { "bet" } else { "pass" })
    }
}

impl Game for Kuhn {
    const NAME: &str = "kuhn";
    const SEATS: usize = 2;
    const ENCODER: Option<Encoder<Self>> = Some(Encoder::NEW);
    type Rules = ();
    type Move = Move;
    type Hand = CardSet;
    /// The moves so far.
    type Table = [Option<Move>; 3];
    type State = (Self::Table, [Card; 2]);
    type History = [Move; 3];

    fn deck(_: ()) -> Vec<Card> {
        RANKS.map(|rank| Card::of(rank, Suit::Spades)).to_vec()
    }

    fn deal(_: (), deck: &[Card], _: Start) -> Self::State {
        ([None; 3], [deck[0], deck[1]])
    }

    fn to_move(table: &Self::Table) -> Option<usize> {
        match table {
            [None, ..] | [Some(Move::Pass), Some(Move::Bet), None] => Some(0),
            [_, None, _] => Some(1),
            _ => None,
        }
    }

    fn view((table, cards): &Self::State, seat: usize) -> View<'_, Self> {
        View::new(table, CardSet::of(cards[seat]))
    }

    fn legal_moves(_: View<'_, Self>) -> impl IntoIterator<Item = Move> {
        [Move::Pass, Move::Bet]
    }

    fn play((table, _): &mut Self::State, mv: Move) {
        table[table.iter().flatten().count()] = Some(mv);
    }

    fn points((table, cards): &Self::State, seat: usize) -> i32 {
        let has_bet = |seat| table.iter().skip(seat).step_by(2).any(|&mv| mv == Some(Move::Bet));
        let showdown = if cards[seat] > cards[1 - seat] { 1 } else { -1 };
        match (has_bet(seat), has_bet(1 - seat)) {
            (true, true) => 2 * showdown,
            (false, false) => showdown,
            (true, false) => 1,
            (false, true) => -1,
        }
    }

    fn sample(view: View<'_, Self>, seat: usize, rng: &mut Rng) -> Self::State {
        let mut deck = Self::deck(());
        deck.sort_by_key(|&card| view.hand.contains(card));
        let mut cards = [deck[rng.below(2)]; 2];
        cards[seat] = deck[2];
        (*view.table, cards)
    }
}

impl Encode for Kuhn {
    const OBSERVATION_SIZE: usize = 7;
    const ACTIONS: usize = 2;

    fn describe(position: &Position<'_, Self>, _: &Recall, out: &mut impl Fields) {
        let holds = RANKS.map(|rank| position.hand().with_rank(rank).len() as i8);
        out.next("card", 3).copy_from_slice(&holds);
        for (entries, &mv) in out.next("moves", 4).chunks_mut(2).zip(position.moves()) {
            entries[Self::action(mv)] = 1;
        }
    }

    fn action(mv: Move) -> usize {
        mv as usize
    }
}

impl Learn for Kuhn {}

fn main() -> Result<ExitCode, Error> {
    Ok(cardlab::main(&Registry::new().learnable_game::<Kuhn>()?))
}
