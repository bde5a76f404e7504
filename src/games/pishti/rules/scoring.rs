//! The plain rules of taking and scoring. Every fast path is built from these, or tested against
//! them.

use super::Rules;
use crate::cards::{Card, CardSet, rank};

pub(crate) const TURNS: u8 = 48;
pub(crate) const JACKS: CardSet = CardSet::of_rank(rank::JACK);
pub(crate) const TWO_OF_CLUBS: Card = Card::new(rank::TWO, 0);
pub(crate) const TEN_OF_DIAMONDS: Card = Card::new(rank::TEN, 1);
pub(crate) const PISHTI_POINTS: u32 = 10;

/// The points that `cards` are worth in themselves.
#[inline(always)]
pub(crate) const fn card_points(cards: CardSet) -> u32 {
    (cards.0 & (JACKS.0 | CardSet::of_rank(rank::ACE).0)).count_ones()
        + 2 * cards.contains(TWO_OF_CLUBS) as u32
        + 3 * cards.contains(TEN_OF_DIAMONDS) as u32
}

/// The points for having taken this many cards.
#[inline(always)]
pub(crate) const fn majority_points(cards: u32) -> u32 {
    3 * (cards > 26) as u32
}

/// Whether a card of the rank `played` takes a pile with the rank `top` on it.
pub(crate) const fn takes(top: u8, played: u8) -> bool {
    played == top || played == rank::JACK
}

/// What a card of the rank `played` earns on a lone card of the rank `top`.
pub(super) const fn pishti_points(top: u8, played: u8, jack_on_single: bool) -> u32 {
    match (played == top, played == rank::JACK) {
        (true, true) => 2 * PISHTI_POINTS,
        (true, false) => PISHTI_POINTS,
        (false, true) if jack_on_single => PISHTI_POINTS,
        _ => 0,
    }
}

/// What one side has taken in a hand of Pishti so far, as far as the one who looks can tell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Taken {
    /// The cards that have been seen.
    pub cards: CardSet,
    /// How many there are, with any face-down ones.
    pub count: usize,
    /// The points of `cards`, and of the pishtis. The majority counts only at the end of the hand.
    pub points: u32,
    /// How many pishtis it has made.
    pub pishtis: u32,
}

/// Where the cards of a hand have gone.
#[derive(Debug, Clone)]
pub(crate) struct Captures {
    /// By the side that moves first, then the dealer's.
    pub(crate) taken: [Taken; 2],
    /// The seen cards of the pile, the top one last.
    pub(crate) pile: Vec<Card>,
    /// The turn on which the pile was last taken.
    pub(crate) last_take: Option<usize>,
}

impl Captures {
    /// Plays `moves` on the opening pile, of which `face_down` are the lower cards that are known.
    /// After the last turn the table is swept.
    pub(crate) fn new(rules: Rules, face_down: CardSet, face_up: Card, moves: &[Card]) -> Self {
        let pile = face_down.into_iter().chain([face_up]).collect();
        let mut captures = Self { taken: Default::default(), pile, last_take: None };
        let mut size = 4;
        for (turn, &card) in moves.iter().enumerate() {
            let top = captures.pile.last().map(|top| top.rank_index());
            captures.pile.push(card);
            size += 1;
            if let Some(top) = top.filter(|&top| takes(top, card.rank_index())) {
                let may_earn =
                    size == 2 && (rules.last_card_pishti || turn + 1 < usize::from(TURNS));
                let bonus = if may_earn {
                    pishti_points(top, card.rank_index(), rules.jack_on_single)
                } else {
                    0
                };
                captures.take(turn % 2, std::mem::take(&mut size), bonus);
                captures.last_take = Some(turn);
            }
        }
        if moves.len() == usize::from(TURNS) {
            captures.take(captures.last_take.map_or(1, |turn| turn % 2), size, 0);
            captures
                .taken
                .iter_mut()
                .for_each(|taken| taken.points += majority_points(taken.count as u32));
        }
        captures
    }

    fn take(&mut self, side: usize, size: usize, bonus: u32) {
        let cards: CardSet = self.pile.drain(..).collect();
        let taken = &mut self.taken[side];
        taken.cards |= cards;
        taken.count += size;
        taken.points += card_points(cards) + bonus;
        taken.pishtis += u32::from(bonus > 0);
    }
}
