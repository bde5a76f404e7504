//! Brisca for two: 40 cards, three each, a turned-up trump under the stock, no need to follow suit.
//! A seat that has won a trick may `swap` the seven of trumps for the turned-up card.

use std::fmt;

use cardlab::{Card, CardSet, Game, Options, Rank, Rng, Start, View};

/// From weak to strong, with points.
const RANKS: [(Rank, i32); 10] = [
    (Rank::Two, 0),
    (Rank::Four, 0),
    (Rank::Five, 0),
    (Rank::Six, 0),
    (Rank::Seven, 0),
    (Rank::Jack, 2),
    (Rank::Queen, 3),
    (Rank::King, 4),
    (Rank::Three, 10),
    (Rank::Ace, 11),
];

#[derive(Debug, Clone, Copy, PartialEq)]
struct Brisca;

#[derive(Debug, Clone, Copy, Default, PartialEq, Hash)]
struct Rules {
    last_trick: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Move {
    Play(Card),
    Swap,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Play(card) => write!(f, "{card}"),
            Move::Swap => f.write_str("swap"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Hash)]
struct Table {
    rules: Rules,
    mover: usize,
    /// The card first turned up, and the one that lies there now.
    turned: Card,
    face_up: Card,
    /// Cards left to draw, with the face-up one.
    left: usize,
    lead: Option<Card>,
    played: CardSet,
    /// Cards that a seat was seen to pick up and still holds.
    known: [CardSet; 2],
    has_trick: [bool; 2],
    points: [i32; 2],
}

#[derive(Debug, Clone, Copy)]
struct State {
    table: Table,
    hands: [CardSet; 2],
    /// Drawn from `left - 2` down.
    stock: [Card; 33],
}

fn pack() -> CardSet {
    RANKS.iter().fold(CardSet::EMPTY, |all, &(rank, _)| all | CardSet::STANDARD.with_rank(rank))
}

fn height(card: Card) -> usize {
    RANKS.iter().position(|&(rank, _)| rank == card.rank()).unwrap()
}

fn seven(table: &Table) -> Card {
    Card::of(Rank::Seven, table.turned.suit().unwrap())
}

impl Game for Brisca {
    const NAME: &str = "brisca";
    const SEATS: usize = 2;
    const REVISION: Option<u32> = Some(1);
    type Rules = Rules;
    type Move = Move;
    type Hand = CardSet;
    type Table = Table;
    type State = State;
    type History = [Move; 41];

    fn deck(_: Rules) -> Vec<Card> {
        pack().into_iter().collect()
    }

    fn deal(rules: Rules, deck: &[Card], start: Start) -> State {
        let table = Table {
            rules,
            mover: 1 - start.dealer,
            turned: deck[6],
            face_up: deck[6],
            left: 34,
            lead: None,
            played: CardSet::EMPTY,
            known: [CardSet::EMPTY; 2],
            has_trick: [false; 2],
            points: [0; 2],
        };
        let hands = [deck[..3].iter().collect(), deck[3..6].iter().collect()];
        State { table, hands, stock: std::array::from_fn(|place| deck[39 - place]) }
    }

    fn to_move(table: &Table) -> Option<usize> {
        (table.played.len() < 40).then_some(table.mover)
    }

    fn view(state: &State, seat: usize) -> View<'_, Self> {
        View::new(&state.table, state.hands[seat]).peeking(CardSet::of(state.table.turned))
    }

    fn legal_moves(View { table, hand, .. }: View<'_, Self>) -> impl IntoIterator<Item = Move> {
        let may_swap = table.left > 0
            && table.has_trick[table.mover]
            && hand.contains(seven(table))
            && height(table.face_up) > height(seven(table));
        hand.into_iter().map(Move::Play).chain(may_swap.then_some(Move::Swap))
    }

    fn play(State { table, hands, stock }: &mut State, mv: Move) {
        let seat = table.mover;
        let Move::Play(card) = mv else {
            hands[seat] = hands[seat].without(seven(table)) | CardSet::of(table.face_up);
            table.known[seat] |= CardSet::of(table.face_up);
            table.face_up = seven(table);
            return;
        };
        hands[seat] = hands[seat].without(card);
        table.known[seat] = table.known[seat].without(card);
        table.played |= CardSet::of(card);
        let Some(lead) = table.lead.take() else {
            table.lead = Some(card);
            table.mover = 1 - seat;
            return;
        };
        let wins = if card.suit() == lead.suit() {
            height(card) > height(lead)
        } else {
            card.suit() == table.turned.suit()
        };
        let winner = if wins { seat } else { 1 - seat };
        table.points[winner] += RANKS[height(card)].1 + RANKS[height(lead)].1;
        if table.played.len() == 40 {
            table.points[winner] += table.rules.last_trick;
        }
        table.has_trick[winner] = true;
        table.mover = winner;
        for drawer in [winner, 1 - winner] {
            match table.left {
                0 => break,
                1 => {
                    hands[drawer] |= CardSet::of(table.face_up);
                    table.known[drawer] |= CardSet::of(table.face_up);
                }
                left => hands[drawer] |= CardSet::of(stock[left - 2]),
            }
            table.left -= 1;
        }
    }

    fn points(state: &State, seat: usize) -> i32 {
        state.table.points[seat]
    }

    fn sample(View { table, hand, .. }: View<'_, Self>, seat: usize, rng: &mut Rng) -> State {
        let unseen = pack() - table.played - hand - table.known[1 - seat];
        let mut cards: Vec<Card> = unseen.without(table.face_up).into_iter().collect();
        for last in (1..cards.len()).rev() {
            cards.swap(last, rng.below(last + 1));
        }
        let hidden = table.left.saturating_sub(1);
        let mut stock = [table.turned; 33];
        stock[..hidden].copy_from_slice(&cards[..hidden]);
        let mut hands = [hand; 2];
        hands[1 - seat] = table.known[1 - seat] | cards[hidden..].iter().collect();
        State { table: *table, hands, stock }
    }

    fn options(rules: &mut Rules, options: &mut Options<'_>) {
        options.integer(
            "last_trick",
            &mut rules.last_trick,
            0..=20,
            "the points for the last trick",
        );
    }
}

#[test]
fn a_game_with_a_stock_conforms() {
    cardlab::check_game::<Brisca>(&[("last_trick", "10")]).unwrap();
}
