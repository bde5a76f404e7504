//! Melds: cards with the ranks that they are declared to stand for.

use std::num::NonZeroU32;

use crate::cards::{Card, CardSet, rank};

pub(crate) const JOKERS: CardSet = CardSet(0b11 << (4 * rank::JOKER));
pub(crate) const TWOS: CardSet = CardSet::of_rank(rank::TWO);
/// The cards that may stand for another rank.
pub(crate) const WILD: CardSet = CardSet(JOKERS.0 | TWOS.0);

/// What wild cards may stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wilds {
    /// Only themselves.
    Unused,
    /// Themselves or a lower rank, in a meld with a card that stands for itself.
    Lower,
    Any,
}

/// Leaves zero for `None`.
const NEVER_ZERO: NonZeroU32 = NonZeroU32::new(1 << 24).unwrap();

/// `length` consecutive ranks, `width` cards of each.
///
/// ```
/// use cardlab::{Match, Pits, PitsMove};
///
/// let game = Match::<Pits>::hand(1, 0);
/// for mv in game.legal_moves() {
///     if let PitsMove::Play(meld) = mv {
///         assert_eq!(meld.cards().len(), usize::from(meld.width() * meld.length()));
///     }
/// }
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Meld {
    pub(crate) cards: CardSet,
    /// A byte each for the width, the length and the strength. A pair of numbers travels in
    /// registers, where separate fields would be stored one by one and stall the load that copies
    /// them.
    reading: NonZeroU32,
}

impl Meld {
    #[inline(always)]
    fn new(cards: CardSet, width: u8, length: u8, top: u8, natural: bool, suited: bool) -> Self {
        let strength = u8::from(suited) << 5 | top << 1 | u8::from(natural);
        Self { cards, reading: NEVER_ZERO | u32::from_le_bytes([width, length, strength, 0]) }
    }

    #[inline(always)]
    pub(crate) fn single(card: Card) -> Self {
        Self::new(CardSet::of(card), 1, 1, card.rank_index(), true, false)
    }

    #[inline(always)]
    pub(crate) fn is_single(self) -> bool {
        self.cards.without_lowest().is_empty()
    }

    /// A single or a set, of the rank of its lowest card.
    #[inline(always)]
    pub(crate) fn set(cards: CardSet) -> Self {
        Self::set_of(cards, cards.lowest().rank_index())
    }

    /// A single or a set, from cards that may stand for the rank `top`.
    #[inline(always)]
    pub(crate) fn set_of(cards: CardSet, top: u8) -> Self {
        let natural = (cards - CardSet::of_rank(top)).is_empty();
        Self::new(cards, cards.len() as u8, 1, top, natural, false)
    }

    /// A run, from cards that fill it.
    #[inline(always)]
    pub(crate) fn run(cards: CardSet, width: u8, length: u8, top: u8) -> Self {
        let twos_needed = if top == rank::TWO { width } else { 0 };
        let natural =
            (cards & JOKERS).is_empty() && cards.count_of(rank::TWO) == usize::from(twos_needed);
        let suited = width == 1
            && (cards - JOKERS - CardSet::of_suit(cards.lowest().suit_index())).is_empty();
        Self::new(cards, width, length, top, natural, suited)
    }

    /// A stand-in of the same shape, which every meld beats that can beat any.
    #[inline(always)]
    pub(crate) fn weakest(self) -> Self {
        Self::new(self.cards, self.width(), self.length(), 0, false, false)
    }

    /// The cards played.
    pub fn cards(self) -> CardSet {
        self.cards
    }

    /// The number of cards of each rank.
    #[inline(always)]
    pub fn width(self) -> u8 {
        self.reading.get() as u8
    }

    /// The number of ranks.
    #[inline(always)]
    pub fn length(self) -> u8 {
        (self.reading.get() >> 8) as u8
    }

    /// The highest declared rank.
    #[inline(always)]
    pub(crate) fn top(self) -> u8 {
        self.strength() >> 1 & 15
    }

    /// Whether every card stands for itself.
    #[inline(always)]
    pub fn is_natural(self) -> bool {
        self.strength() & 1 != 0
    }

    /// Whether it is a run of singles whose cards, jokers aside, share a suit.
    #[inline(always)]
    pub fn is_suited(self) -> bool {
        self.strength() >> 5 != 0
    }

    /// Whether it may be played on `other`.
    #[inline(always)]
    pub fn beats(self, other: Self) -> bool {
        self.has_shape_of(other) && self.strength() > other.strength()
    }

    #[inline(always)]
    pub(crate) fn has_shape_of(self, other: Self) -> bool {
        (self.width(), self.length()) == (other.width(), other.length())
    }

    /// The order within a shape: suited, then the top rank, then natural.
    #[inline(always)]
    pub(crate) fn strength(self) -> u8 {
        (self.reading.get() >> 16) as u8
    }

    /// The lowest top rank at which a natural meld, no more suited than this one, beats it.
    #[inline(always)]
    pub(crate) fn least_top_to_beat(self) -> u8 {
        self.top() + u8::from(self.is_natural())
    }

    /// Those of `cards` that outrank its top, and so beat it if it is a single under `wilds=lower`.
    #[inline(always)]
    pub(crate) fn outranked_by(self, cards: CardSet) -> CardSet {
        cards - CardSet::below_rank(self.top() + 1)
    }

    /// The lowest declared rank.
    #[inline(always)]
    pub(crate) fn bottom(self) -> u8 {
        self.top() + 1 - self.length()
    }
}

/// Visits every meld that uses exactly `cards`.
#[inline(always)]
pub(crate) fn readings(cards: CardSet, wilds: Wilds, mut visit: impl FnMut(Meld)) {
    let size = cards.len() as u8;
    let plain = cards - WILD;
    if size == 0 {
        return;
    }
    let lowest = cards.lowest().rank_index();
    let highest = plain.or(cards).highest().rank_index();
    // Few hands are one meld, and one test turns away the rest.
    let span = highest - lowest + 1;
    let may_be_run = ((span <= size) & plain.ranks_with(2).is_empty()) | (2 * span.max(3) <= size);
    if !plain.is_empty() & (span > 1) & !may_be_run {
        return;
    }
    let is_free = plain.is_empty() && wilds == Wilds::Any;
    if is_free {
        (0..=rank::JOKER).for_each(|top| visit(Meld::set_of(cards, top)));
    } else if plain.is_empty() || lowest == highest {
        visit(Meld::set(cards));
    }
    let has_two = !(cards & TWOS).is_empty();
    for width in 1..=size / 3 {
        let length = size / width;
        let crowded = !plain.ranks_with(width.min(4) + 1).is_empty();
        if length * width != size || crowded || (width == 1 && has_two) {
            continue;
        }
        let ceiling = if width == 1 { rank::ACE } else { rank::TWO };
        // With only wild cards, a two must stand for itself unless they are free.
        let least = if is_free { 0 } else { rank::TWO };
        let tops = if plain.is_empty() {
            least..=ceiling
        } else {
            highest..=ceiling.min(lowest + length - 1)
        };
        for top in tops.filter(|top| top + 1 >= length) {
            visit(Meld::run(cards, width, length, top));
        }
    }
}
