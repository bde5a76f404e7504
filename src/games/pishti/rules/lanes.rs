//! 32 hands at a time, each in one byte lane.
//!
//! The code is plain loops over arrays, which the compiler turns into vector instructions. It is
//! built once for AVX2 and once for any processor, and the choice is made at run time; since both
//! come from one source of integer arithmetic, they give the same results.

use wide::u8x16;

use super::{
    FaceDown, Haul, ROUND, State, TURNS, Table,
    scoring::{PISHTI_POINTS, TEN_OF_DIAMONDS, TWO_OF_CLUBS},
    state::FIRST_ROUND,
    table::NO_TOP,
};
use crate::cards::{Card, CardSet, rank};

pub(crate) const LANES: usize = 32;
pub(crate) type Lanes = [u8; LANES];
/// A card is its index. This stands for none, and sorts after them all.
pub(crate) const GONE: u8 = 127;

/// All ones if `condition` holds, else zero. Subtracting a mask adds one.
#[inline(always)]
pub(super) fn mask(condition: bool) -> u8 {
    0u8.wrapping_sub(condition.into())
}

#[inline(always)]
pub(crate) fn rank_of(card: u8) -> u8 {
    card / 4
}

#[inline(always)]
pub(crate) fn ranks_of(cards: &Lanes) -> Lanes {
    let mut ranks = *cards;
    for rank in &mut ranks {
        *rank = rank_of(*rank);
    }
    ranks
}

#[inline(always)]
pub(crate) fn points_of(cards: &Lanes) -> Lanes {
    let mut points = [0; LANES];
    for (points, &card) in points.iter_mut().zip(cards) {
        let two = mask(card == TWO_OF_CLUBS.index() as u8);
        let ten = mask(card == TEN_OF_DIAMONDS.index() as u8);
        *points = (mask((rank_of(card) == rank::ACE) | (rank_of(card) == rank::JACK)) & 1)
            | (two & 2)
            | (ten & 3);
    }
    points
}

/// The cards that `keeps`, which is given the lane too.
#[inline(always)]
pub(crate) fn only(cards: &[Lanes; 4], keeps: impl Fn(usize, u8) -> bool) -> [Lanes; 4] {
    let mut kept = *cards;
    for cards in &mut kept {
        for (lane, card) in cards.iter_mut().enumerate() {
            *card |= GONE & !mask(keeps(lane, *card));
        }
    }
    kept
}

/// `cards`, or `others` in the lanes where there are none.
#[inline(always)]
pub(crate) fn or(cards: &[Lanes; 4], others: &[Lanes; 4]) -> [Lanes; 4] {
    let lowest = lowest(cards);
    let mut either = *cards;
    for (cards, others) in either.iter_mut().zip(others) {
        for lane in 0..LANES {
            cards[lane] &= others[lane] | mask(lowest[lane] != GONE);
        }
    }
    either
}

#[inline(always)]
pub(crate) fn lowest([first, second, third, fourth]: &[Lanes; 4]) -> Lanes {
    let mut lowest = *first;
    for lane in 0..LANES {
        lowest[lane] = first[lane].min(second[lane]).min(third[lane].min(fourth[lane]));
    }
    lowest
}

/// The card that [`CardSet::any_of_four`] picks in each lane. `draw` gives a number below each
/// lane's bound.
#[inline(always)]
pub(crate) fn any(cards: &[Lanes; 4], draw: impl FnOnce(&Lanes) -> Lanes) -> Lanes {
    let draws = draw(&count_below(cards, &[GONE; LANES]));
    let mut drawn = [0; LANES];
    for each in cards {
        let places = count_below(cards, each);
        for lane in 0..LANES {
            drawn[lane] |= each[lane] & mask(places[lane] == draws[lane]);
        }
    }
    drawn
}

#[inline(always)]
fn count_below(cards: &[Lanes; 4], bounds: &Lanes) -> Lanes {
    let mut counts = [0; LANES];
    add_count(&mut counts, cards, bounds, |card, bound| (card as i8) < bound as i8);
    counts
}

/// Adds for how many of `rows` a comparison with `to` holds. Given any number of rows, the compiler
/// would vectorise across them, which is many times slower.
#[inline(always)]
fn add_count(counts: &mut Lanes, rows: &[Lanes; 4], to: &Lanes, holds: impl Fn(u8, u8) -> bool) {
    for lane in 0..LANES {
        let in_row = |row: usize| mask(holds(rows[row][lane], to[lane]));
        let masks =
            in_row(0).wrapping_add(in_row(1)).wrapping_add(in_row(2).wrapping_add(in_row(3)));
        counts[lane] = counts[lane].wrapping_sub(masks);
    }
}

#[inline(always)]
fn indices(cards: &[Card; 16]) -> [u8; 16] {
    let mut indices = [0; 16];
    for place in 0..16 {
        indices[place] = cards[place].index() as u8;
    }
    indices
}

/// Swaps the rows and columns of a square, by four perfect shuffles.
#[inline(always)]
fn transposed(mut rows: [u8x16; 16]) -> [u8x16; 16] {
    for _ in 0..4 {
        let before = rows;
        for row in 0..8 {
            rows[2 * row] = u8x16::unpack_low(before[row], before[row + 8]);
            rows[2 * row + 1] = u8x16::unpack_high(before[row], before[row + 8]);
        }
    }
    rows
}

/// One card in each lane, as scoring sees it.
#[derive(Clone, Copy)]
pub(super) struct LaneCards {
    pub(super) ranks: Lanes,
    pub(super) points: Lanes,
}

/// What one side has taken. A hand can pass 255 points, so bonuses count in tens.
#[derive(Clone, Copy, Default)]
pub(super) struct Gains {
    pub(super) cards: Lanes,
    pub(super) points: Lanes,
    pub(super) tens: Lanes,
}

/// A table in each lane.
pub(crate) struct Tables {
    pub(crate) top: Lanes,
    pub(crate) pile_cards: Lanes,
    pub(crate) pile_points: Lanes,
    /// A mask of the lanes where side 0 took last.
    pub(super) first_took_last: Lanes,
    pub(super) gains: [Gains; 2],
}

impl Tables {
    /// The rule of [`Table::play`]. Returns masks of the lanes with a take, and with a pishti.
    #[inline(always)]
    pub(super) fn play(
        &mut self,
        side: usize,
        cards: &LaneCards,
        bonus: bool,
        jack_on_single: bool,
    ) -> [Lanes; 2] {
        let gains = &mut self.gains[side];
        let mut all_takes = [0; LANES];
        let mut pishtis = [0; LANES];
        for lane in 0..LANES {
            let rank = cards.ranks[lane];
            let top = self.top[lane];
            let matches = mask(rank == top);
            let jack = mask(rank == rank::JACK);
            let takes = matches | (jack & mask(top != NO_TOP));
            let single = mask(self.pile_cards[lane] == 1) & mask(bonus);
            let pishti = single & (matches | (jack & mask(jack_on_single)));
            let pile_cards = self.pile_cards[lane].wrapping_add(1);
            let pile_points = self.pile_points[lane].wrapping_add(cards.points[lane]);
            gains.tens[lane] =
                gains.tens[lane].wrapping_sub(pishti).wrapping_sub(single & matches & jack);
            gains.cards[lane] = gains.cards[lane].wrapping_add(pile_cards & takes);
            gains.points[lane] = gains.points[lane].wrapping_add(pile_points & takes);
            self.pile_cards[lane] = pile_cards & !takes;
            self.pile_points[lane] = pile_points & !takes;
            self.top[lane] = rank | (takes & NO_TOP);
            let before = self.first_took_last[lane];
            self.first_took_last[lane] = if side == 0 { before | takes } else { before & !takes };
            all_takes[lane] = takes;
            pishtis[lane] = pishti;
        }
        [all_takes, pishtis]
    }
}

/// Hands in play from their deal, with the same rules and dealer. Side 0 moves first. Spare lanes
/// hold nonsense, which nobody reads.
pub(crate) struct Hands {
    clock: Table,
    deck: [Lanes; 52],
    /// The ranks of the face-down cards, of the face-up one, and of each turn's so far.
    ranks: [Lanes; 52],
    /// The cards of each side.
    held: [[Lanes; 4]; 2],
    tables: Tables,
    pishtis: [Lanes; 2],
    /// Masks of the lanes where each side took the opening pile.
    has_opening: [Lanes; 2],
    last_take: Lanes,
}

impl Hands {
    /// For hands that start at this table. They are then dealt in place, since they are large.
    #[inline(always)]
    pub(crate) fn new(clock: Table) -> Self {
        let tables = Tables {
            top: [0; LANES],
            pile_cards: [4; LANES],
            pile_points: [0; LANES],
            first_took_last: [0; LANES],
            gains: Default::default(),
        };
        Self {
            clock,
            deck: [[0; LANES]; 52],
            ranks: [[GONE; LANES]; 52],
            held: [[[0; LANES]; 4]; 2],
            tables,
            pishtis: [[0; LANES]; 2],
            has_opening: [[0; LANES]; 2],
            last_take: [clock.last_take; LANES],
        }
    }

    /// Takes one to [`LANES`] hands.
    #[inline(always)]
    pub(crate) fn deal<'a, const SEATS: usize>(
        &mut self,
        states: impl Iterator<Item = &'a State<SEATS>>,
    ) {
        let Self { clock, deck, ranks, tables, .. } = self;
        let mut squares = [[[u8x16::ZERO; 16]; 3]; LANES / 16];
        for (lane, state) in (0..LANES).zip(states) {
            debug_assert_eq!((state.table.turn, state.table.dealer), (0, clock.dealer));
            for (cards, card) in deck[..FIRST_ROUND].iter_mut().zip(&state.deck) {
                cards[lane] = card.index() as u8;
            }
            for (square, cards) in squares[lane / 16].iter_mut().zip(state.dealt().as_chunks().0) {
                square[lane % 16] = u8x16::new(indices(cards));
            }
        }
        for (half, squares) in squares.iter().enumerate() {
            for (rows, &square) in deck[FIRST_ROUND..].chunks_exact_mut(16).zip(squares) {
                for (row, cards) in rows.iter_mut().zip(&transposed(square)) {
                    row[16 * half..][..16].copy_from_slice(&cards.to_array());
                }
            }
        }
        for (ranks, cards) in ranks.iter_mut().zip(&deck[..FIRST_ROUND]) {
            *ranks = ranks_of(cards);
        }
        tables.top = ranks[3];
        tables.pile_points = points_of(&deck[3]);
        self.deal_round();
    }

    #[inline(always)]
    fn deal_round(&mut self) {
        let first = FIRST_ROUND + usize::from(self.clock.turn);
        self.held.as_flattened_mut().copy_from_slice(&self.deck[first..][..ROUND.into()]);
    }

    /// A table that has the turn, the dealer and the rules of every lane, and nothing else of use.
    #[inline(always)]
    pub(crate) fn clock(&self) -> &Table {
        &self.clock
    }

    #[inline(always)]
    fn side(&self) -> usize {
        usize::from(self.clock.turn % 2)
    }

    #[inline(always)]
    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }

    /// The cards of the seat to move, and then [`GONE`] in the places that are left.
    #[inline(always)]
    pub(crate) fn held(&self) -> &[Lanes; 4] {
        &self.held[self.side()]
    }

    /// A mask of the lanes where the seat to move sees the face-down cards.
    #[inline(always)]
    pub(crate) fn peeks(&self) -> Lanes {
        match self.clock.rules.face_down {
            FaceDown::Hidden => [0; LANES],
            FaceDown::Taker => self.has_opening[self.side()],
            FaceDown::Open => [u8::MAX; LANES],
        }
    }

    /// How many cards of each lane's rank the seat to move holds.
    #[inline(always)]
    pub(crate) fn copies_held(&self, ranks: &Lanes) -> Lanes {
        let mut copies = [0; LANES];
        add_count(&mut copies, self.held(), ranks, |card, rank| rank_of(card) == rank);
        copies
    }

    /// How many cards of each lane's rank the seat to move does not hold and, if it `remembers`,
    /// has not seen.
    #[inline(always)]
    pub(crate) fn unseen(&self, ranks: &Lanes, remembers: bool) -> Lanes {
        let mut seen = [0; LANES];
        if remembers {
            let (fours, _) = self.ranks.as_chunks::<4>();
            for lane in 0..LANES {
                seen[lane] = (fours[0][3][lane] == ranks[lane]).into();
            }
            if self.clock.rules.face_down != FaceDown::Hidden {
                let mut opening = [0; LANES];
                add_count(&mut opening, &fours[0], ranks, |seen, rank| seen == rank);
                let peeks = self.peeks();
                for lane in 0..LANES {
                    seen[lane] = seen[lane].max(opening[lane] & peeks[lane]);
                }
            }
            for turns in &fours[1..][..usize::from(self.clock.turn).div_ceil(4)] {
                add_count(&mut seen, turns, ranks, |seen, rank| seen == rank);
            }
        }
        let mut copies = self.copies_held(ranks);
        for lane in 0..LANES {
            copies[lane] = 4u8.saturating_sub(copies[lane].wrapping_add(seen[lane]));
        }
        copies
    }

    /// Plays a card of the seat to move in each lane.
    #[inline(always)]
    pub(crate) fn play(&mut self, cards: &Lanes) {
        let side = self.side();
        let Table { turn, rules, .. } = self.clock;
        // The last card of the hand takes the place of the one played.
        let last =
            std::mem::replace(&mut self.held[side][self.clock.hand_sizes()[0] - 1], [GONE; LANES]);
        for held in &mut self.held[side] {
            let mut left = *held;
            for lane in 0..LANES {
                left[lane] ^= (left[lane] ^ last[lane]) & mask(left[lane] == cards[lane]);
            }
            *held = left;
        }
        let cards = LaneCards { ranks: ranks_of(cards), points: points_of(cards) };
        self.ranks[FIRST_ROUND + usize::from(turn)] = cards.ranks;
        let bonus = turn < TURNS - 1 || rules.last_card_pishti;
        let [takes, pishtis] = self.tables.play(side, &cards, bonus, rules.jack_on_single);
        let others_opening = self.has_opening[1 - side];
        for lane in 0..LANES {
            self.pishtis[side][lane] = self.pishtis[side][lane].wrapping_sub(pishtis[lane]);
            self.has_opening[side][lane] |= takes[lane] & !others_opening[lane];
            self.last_take[lane] = (turn & takes[lane]) | (self.last_take[lane] & !takes[lane]);
        }
        self.clock.turn += 1;
        if self.clock.turn.is_multiple_of(ROUND) && self.clock.turn < TURNS {
            self.deal_round();
        }
    }

    /// Ends each hand as its lane ended.
    #[inline(always)]
    pub(crate) fn finish<'a, const SEATS: usize>(
        &self,
        states: impl Iterator<Item = &'a mut State<SEATS>>,
    ) {
        let Tables { top, pile_cards, pile_points, gains, .. } = &self.tables;
        for (lane, State { table, face_down, .. }) in (0..LANES).zip(states) {
            let has_opening = [self.has_opening[0][lane] != 0, self.has_opening[1][lane] != 0];
            for (side, Gains { cards, points, tens }) in gains.iter().enumerate() {
                let points = u32::from(points[lane]) + PISHTI_POINTS * u32::from(tens[lane]);
                let haul = Haul::new(cards[lane].into(), points, self.pishtis[side][lane].into());
                table.taken[side] = haul.with_opening(has_opening[side]);
            }
            let pile = Haul::new(pile_cards[lane].into(), pile_points[lane].into(), 0);
            table.pile = pile.with_opening(has_opening == [false; 2]);
            table.top = top[lane];
            table.last_rank = self.ranks[51][lane];
            table.last_take = self.last_take[lane];
            table.shown = CardSet::deck(52) - *face_down;
            table.turn = TURNS;
        }
    }
}
