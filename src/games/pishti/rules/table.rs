//! The public side of a hand, and the rule of a turn.

use std::hash::{Hash, Hasher};

use std::{hint::select_unpredictable as select, ops::Add};

use super::{
    FaceDown, Pishti, Rules,
    scoring::{TURNS, card_points, majority_points, pishti_points, takes},
};
use crate::{
    cards::{Card, CardSet},
    game::{Event, View},
};

/// The turns in a round of two seats.
pub(crate) const ROUND: u8 = 8;
/// The rank of the top card of an empty pile, which no card has.
pub(super) const NO_TOP: u8 = 15;

/// Some cards as scoring sees them, packed so that one addition moves a whole pile.
///
/// From the low end: 8 bits count cards, 12 points, 8 pishtis, and one marks the opening pile. The
/// points leave out the face-down cards, so that a haul gives nothing away.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Haul(u32);

impl Haul {
    const NONE: Self = Self(0);
    const POINT: u32 = 1 << 8;
    const PISHTI: u32 = 1 << 20;
    const OPENING: u32 = 1 << 28;

    #[inline(always)]
    pub(super) const fn new(cards: u32, points: u32, pishtis: u32) -> Self {
        Self(cards + points * Self::POINT + pishtis * Self::PISHTI)
    }

    #[inline(always)]
    pub(super) fn with_opening(self, has_opening: bool) -> Self {
        Self(self.0 + u32::from(has_opening) * Self::OPENING)
    }

    #[inline(always)]
    pub(super) fn only_if(self, holds: bool) -> Self {
        select(holds, self, Self::NONE)
    }

    /// One card. The table has room for any six bits, which spares a bounds check.
    #[inline(always)]
    pub(crate) fn of(card: Card) -> Self {
        const HAULS: [Haul; 64] = {
            let mut hauls = [Haul(1); 64];
            let mut index = 0;
            while index < 52 {
                hauls[index].0 += card_points(CardSet::of(Card::from_index(index))) * Haul::POINT;
                index += 1;
            }
            hauls
        };
        HAULS[card.index() % 64]
    }

    #[inline(always)]
    pub(crate) const fn cards(self) -> u32 {
        self.0 % Self::POINT
    }

    /// Points for cards and pishtis, without the majority.
    #[inline(always)]
    pub(crate) const fn points(self) -> u32 {
        self.0 % Self::PISHTI / Self::POINT
    }

    #[inline(always)]
    pub(crate) const fn pishtis(self) -> u32 {
        self.0 % Self::OPENING / Self::PISHTI
    }

    /// Whether the three face-down cards are among these.
    #[inline(always)]
    pub(crate) const fn has_opening(self) -> bool {
        self.0 >= Self::OPENING
    }

    /// The haul with the points of the face-down cards, if it has them.
    #[inline(always)]
    pub(crate) fn revealed(self, face_down: CardSet) -> Self {
        Self(self.0 + u32::from(self.has_opening()) * card_points(face_down) * Self::POINT)
    }

    /// The points with the majority, at the end of the hand.
    #[inline(always)]
    pub(crate) const fn score(self) -> u32 {
        self.points() + majority_points(self.cards())
    }
}

impl Add for Haul {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// What one rank does when it is played after another.
#[derive(Clone, Copy)]
struct Effect {
    /// It takes a pile that is greater than this: any but the empty one, or none.
    takes_above: u32,
    /// What it earns on a lone card.
    bonus: Haul,
}

/// By `jack_on_single`, the rank before and the rank played.
static EFFECTS: [[[Effect; 16]; 16]; 2] = {
    let mut effects = [[[Effect { takes_above: u32::MAX, bonus: Haul::NONE }; 16]; 16]; 2];
    let mut index = 0;
    while index < 2 * 16 * 16 {
        let jack_on_single = index / 256;
        let before = index / 16 % 16;
        let played = index % 16;
        let effect = &mut effects[jack_on_single][before][played];
        if takes(before as u8, played as u8) {
            effect.takes_above = 0;
        }
        let bonus = pishti_points(before as u8, played as u8, jack_on_single == 1);
        effect.bonus = Haul::new(0, bonus, (bonus > 0) as u32);
        index += 1;
    }
    effects
};

/// What every seat knows. Unless a method counts the seats, it speaks of two: the sides of a game
/// of four.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Table {
    /// The face-up card and every card played.
    pub(crate) shown: CardSet,
    pub(crate) pile: Haul,
    /// What the seat to move has taken, then the other. Swapping the two each turn keeps them in
    /// registers, where indexing by seat would not.
    pub(crate) taken: [Haul; 2],
    /// The rank of the top card.
    pub(crate) top: u8,
    /// The rank of the last card shown, taken or not. Unlike `top` it does not wait on the last
    /// turn's outcome, so the processor can work on several turns at once.
    pub(super) last_rank: u8,
    /// The number of cards played.
    pub(crate) turn: u8,
    /// The turn of the last take. It starts odd, since the dealer sweeps if nobody takes.
    pub(super) last_take: u8,
    pub(crate) dealer: u8,
    /// With four seats and `face_down=taker`, the turn that took the face-down cards.
    opening_take: u8,
    pub(crate) face_up: Card,
    pub(crate) rules: Rules,
}

// A review's seeds come from hashes, which a field for partnerships alone must not change.
impl Hash for Table {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.shown, self.pile, self.taken, self.top, self.last_rank, self.turn).hash(hasher);
        (self.last_take, self.dealer, self.face_up, self.rules).hash(hasher);
    }
}

impl Table {
    #[inline(always)]
    pub(crate) fn new(rules: Rules, dealer: usize, face_up: Card) -> Self {
        Self {
            shown: CardSet::of(face_up),
            pile: Haul(Haul::OPENING + 3) + Haul::of(face_up),
            taken: [Haul::NONE; 2],
            top: face_up.rank_index(),
            last_rank: face_up.rank_index(),
            turn: 0,
            last_take: 1,
            dealer: dealer as u8,
            opening_take: 0,
            face_up,
            rules,
        }
    }

    #[inline(always)]
    pub(crate) fn mover(&self) -> usize {
        usize::from((self.dealer + 1 + self.turn) % 2)
    }

    #[inline(always)]
    pub(crate) fn seat_to_move<const SEATS: usize>(&self) -> usize {
        usize::from(self.dealer + 1 + self.turn) % SEATS
    }

    /// How many cards the seat holds that is `after` places after the mover.
    #[inline(always)]
    pub(crate) fn hand_size<const SEATS: usize>(&self, after: usize) -> usize {
        let left =
            if self.turn < TURNS { 4 * SEATS - usize::from(self.turn) % (4 * SEATS) } else { 0 };
        (left + SEATS - 1 - after) / SEATS
    }

    /// How many cards each seat holds.
    pub(crate) fn counts<const SEATS: usize>(&self) -> [usize; SEATS] {
        std::array::from_fn(|seat| {
            self.hand_size::<SEATS>((seat + SEATS - self.seat_to_move::<SEATS>()) % SEATS)
        })
    }

    /// Whether the seat that is `after` places after the mover has seen the face-down cards.
    #[inline(always)]
    pub(crate) fn sees_face_down<const SEATS: usize>(&self, after: usize) -> bool {
        let is_taker = SEATS == 2
            || (usize::from(self.turn - self.opening_take) + after).is_multiple_of(SEATS);
        match self.rules.face_down {
            FaceDown::Hidden => false,
            FaceDown::Taker => self.taken[after % 2].has_opening() && is_taker,
            FaceDown::Open => true,
        }
    }

    /// What the seat to move knows in a game of two, if it holds `hand`.
    #[inline(always)]
    pub(crate) fn view(&self, hand: CardSet, face_down: CardSet) -> View<'_, Pishti> {
        View::new(self, hand).peeking(if self.sees_face_down::<2>(0) {
            face_down
        } else {
            CardSet::EMPTY
        })
    }

    /// [`Self::play`], noting which partner sees the face-down cards.
    #[inline(always)]
    pub(crate) fn play_among<const SEATS: usize>(&mut self, card: Card) {
        if SEATS > 2 && self.rules.face_down == FaceDown::Taker && self.pile.has_opening() {
            self.opening_take = self.turn;
        }
        self.play(card);
    }

    /// Whether the seat to move would sweep the table if nobody took again.
    #[inline(always)]
    pub(crate) fn mover_took_last(&self) -> bool {
        (self.turn ^ self.last_take).is_multiple_of(2)
    }

    /// How many cards the seat to move holds, then the other.
    #[inline(always)]
    pub(crate) fn hand_sizes(&self) -> [usize; 2] {
        let left = usize::from(ROUND - self.turn % ROUND);
        [left.div_ceil(2), left / 2]
    }

    /// The cards that match the top one; none if the pile is empty.
    #[inline(always)]
    pub(crate) fn matching(&self) -> CardSet {
        CardSet::of_rank(self.top)
    }

    /// Plays a card, without a branch that depends on it.
    #[inline(always)]
    pub(crate) fn play(&mut self, card: Card) {
        let effects = &EFFECTS[usize::from(self.rules.jack_on_single)];
        let effect = effects[usize::from(self.last_rank) % 16][usize::from(card.rank_index()) % 16];
        let takes = self.pile.0 > effect.takes_above;
        let haul = self.pile + Haul::of(card);
        let mut bonus = effect.bonus.only_if(self.pile.cards() == 1);
        if self.turn == TURNS - 1 && !self.rules.last_card_pishti {
            bonus = Haul::NONE;
        }

        self.taken = [self.taken[1], self.taken[0] + bonus + haul.only_if(takes)];
        self.last_rank = card.rank_index();
        self.pile = haul.only_if(!takes);
        self.top = select(takes, NO_TOP, card.rank_index());
        self.last_take = select(takes, self.turn, self.last_take);
        self.shown |= CardSet::of(card);
        self.turn += 1;
    }

    /// What everyone sees happen when `seat` plays `card`.
    pub(crate) fn events(&self, seat: usize, card: Card) -> Vec<Event> {
        let mut after = *self;
        after.play(card);
        let gain = Haul(after.taken[1].0 - self.taken[0].0);
        let capture = Event::Captured {
            seat,
            cards: gain.cards() as usize,
            points: gain.points(),
            pishti: gain.pishtis() > 0,
        };
        (gain != Haul::NONE).then_some(capture).into_iter().collect()
    }

    /// What each side has at the end of the hand, face-down points included.
    #[inline(always)]
    pub(crate) fn final_hauls(&self, face_down: CardSet) -> [Haul; 2] {
        let [first, second] = self.swept();
        [first.revealed(face_down), second.revealed(face_down)]
    }

    /// What each seat has at the end of the hand, by seat, with the table swept.
    #[inline(always)]
    pub(crate) fn swept(&self) -> [Haul; 2] {
        let [mover, other] = self.taken;
        let [mover, other] =
            select(self.mover_took_last(), [mover + self.pile, other], [mover, other + self.pile]);
        if self.mover() == 0 { [mover, other] } else { [other, mover] }
    }
}
