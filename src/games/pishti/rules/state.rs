//! A hand in play: the table and the hidden cards.

use super::{Haul, PishtiFor, Rules, Sequence, TURNS, Table};
use crate::{
    cards::{Card, CardSet},
    game::View,
};

/// Where the first round starts in the deck.
pub(super) const FIRST_ROUND: usize = 4;

#[derive(Debug, Clone, Copy)]
pub struct State<const SEATS: usize = 2> {
    pub(crate) table: Table,
    /// The hand of the seat to move, and then the others in the order of play.
    pub(crate) hands: [CardSet; SEATS],
    pub(crate) face_down: CardSet,
    /// Only the part that is still to be dealt means anything.
    pub(super) deck: [Card; 52],
}

impl<const SEATS: usize> State<SEATS> {
    const ROUND: u8 = PishtiFor::<SEATS>::ROUND;

    #[inline(always)]
    pub(super) fn deal(rules: Rules, deck: &[Card], dealer: usize) -> Self {
        let deck: &[Card; 52] = deck.try_into().expect("a Pishti deck has 52 cards");
        Self {
            table: Table::new(rules, dealer, deck[3]),
            hands: Self::hands_at(deck, 0),
            face_down: deck[..3].iter().collect(),
            deck: *deck,
        }
    }

    /// The hands that a deck gives for the round that starts at `turn`.
    #[inline(always)]
    fn hands_at(deck: &[Card; 52], turn: u8) -> [CardSet; SEATS] {
        let round = &deck[FIRST_ROUND + usize::from(turn)..][..4 * SEATS];
        let mut hands = [CardSet::EMPTY; SEATS];
        for (hand, cards) in hands.iter_mut().zip(round.as_chunks::<4>().0) {
            *hand = cards.iter().collect();
        }
        hands
    }

    #[inline(always)]
    pub(super) fn play(&mut self, card: Card) {
        let hands = self.hands;
        self.hands[..SEATS - 1].copy_from_slice(&hands[1..]);
        self.hands[SEATS - 1] = hands[0].without(card);
        self.table.play_among::<SEATS>(card);
        if self.table.turn.is_multiple_of(Self::ROUND) && self.table.turn < TURNS {
            self.hands = Self::hands_at(&self.deck, self.table.turn);
        }
    }

    /// Ends the hand at once, from the start of a round. Which of four saw the face-down cards is
    /// not kept.
    #[inline(always)]
    pub(crate) fn play_out(&mut self, cards: &Sequence) {
        self.table.play_out(cards, self.face_down);
        self.hands = [CardSet::EMPTY; SEATS];
    }

    /// What the seat knows that is `after` places after the mover.
    #[inline(always)]
    pub(crate) fn view(&self, after: usize) -> View<'_, PishtiFor<SEATS>> {
        let peeked =
            if self.table.sees_face_down::<SEATS>(after) { self.face_down } else { CardSet::EMPTY };
        View::new(&self.table, self.hands[after]).peeking(peeked)
    }

    /// The cards of every round of a hand that was just dealt: four at a time, the dealer's last.
    #[inline(always)]
    pub(crate) fn dealt(&self) -> &[Card] {
        &self.deck[FIRST_ROUND..]
    }

    /// What each side has at the end of the hand, face-down points included.
    #[inline(always)]
    pub(crate) fn final_hauls(&self) -> [Haul; 2] {
        self.table.final_hauls(self.face_down)
    }

    /// Where the next round starts in the deck.
    #[inline(always)]
    pub(super) fn stock_start(&self) -> usize {
        FIRST_ROUND
            + usize::from((self.table.turn / Self::ROUND * Self::ROUND + Self::ROUND).min(TURNS))
    }

    /// The cards of the rounds still to be dealt.
    pub(crate) fn stock(&self) -> &[Card] {
        &self.deck[self.stock_start()..]
    }

    /// A deck whose deal leads here by `moves`.
    pub(super) fn undeal(&self, moves: &[Card]) -> Vec<Card> {
        let mut deck: Vec<Card> = self.face_down.into_iter().collect();
        deck.push(self.table.face_up);
        let round_turns = usize::from(Self::ROUND);
        for start in (0..=moves.len().min(usize::from(TURNS) - 1)).step_by(round_turns) {
            let round = &moves[start..moves.len().min(start + round_turns)];
            for place in 0..SEATS {
                deck.extend(round.iter().skip(place).step_by(SEATS));
                if round.len() < round_turns {
                    deck.extend(self.hands[(place + round_turns - round.len()) % SEATS]);
                }
            }
        }
        deck.extend(self.stock());
        deck
    }
}
