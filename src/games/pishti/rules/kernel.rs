//! Random rollouts, a hand in each lane.

use std::array::from_fn;

use wide::{bytemuck::cast, u8x16, u16x8, u64x2};

use super::{
    Haul, KINDS, Pishti, ROUND, TURNS, Table, card_points, kind,
    lanes::{Gains, LANES, LaneCards, Lanes, Tables, mask},
    scoring::{TEN_OF_DIAMONDS, TWO_OF_CLUBS},
};
use crate::{
    cards::{Card, CardSet, rank},
    cpu::{apply, multiversioned},
    game::{Candidate, Goal, MAX_SEATS, Scale, ValueSum, View},
    rng::Rng,
};

const TWO_KIND: u8 = kind(TWO_OF_CLUBS);
const TEN_KIND: u8 = kind(TEN_OF_DIAMONDS);

impl LaneCards {
    #[inline(always)]
    fn all(card: Card) -> Self {
        Self { ranks: [card.rank_index(); LANES], points: [Haul::of(card).points() as u8; LANES] }
    }

    #[inline(always)]
    fn of_kinds(kinds: &Lanes) -> Self {
        let mut cards = Self { ranks: [0; LANES], points: [0; LANES] };
        for (lane, &kind) in kinds.iter().enumerate() {
            let two = mask(kind == TWO_KIND);
            let ten = mask(kind == TEN_KIND);
            cards.ranks[lane] = (kind & !(two | ten)) | (two & rank::TWO) | (ten & rank::TEN);
            cards.points[lane] =
                (mask((kind == rank::ACE) | (kind == rank::JACK)) & 1) | (two & 2) | (ten & 3);
        }
        cards
    }
}

/// Cards to draw without replacement, as each lane's running totals over the kinds.
#[derive(Clone)]
struct Urn {
    /// The total over all kinds is `left`, the same in every lane, so it is not stored.
    totals: [[i8; LANES]; KINDS - 1],
    left: u16,
}

impl Urn {
    #[inline(always)]
    fn new(cards: CardSet) -> Self {
        let mut counts = [0; KINDS];
        for card in cards {
            counts[usize::from(kind(card))] += 1;
        }
        let mut total = 0;
        let totals = from_fn(|kind| {
            total += counts[kind];
            [total; LANES]
        });
        Self { totals, left: cards.len() as u16 }
    }

    #[inline(always)]
    fn draw(&mut self, rng: &mut Rng) -> LaneCards {
        let places = if self.left > 1 { draws_below(self.left, rng) } else { [0; LANES] };
        self.left -= 1;
        let mut kinds = [KINDS as u8 - 1; LANES];
        for totals in &mut self.totals {
            for lane in 0..LANES {
                let drawn_here_or_earlier = -i8::from(places[lane] < totals[lane]);
                totals[lane] = totals[lane].wrapping_add(drawn_here_or_earlier);
                kinds[lane] = kinds[lane].wrapping_add(drawn_here_or_earlier as u8);
            }
        }
        LaneCards::of_kinds(&kinds)
    }
}

/// An exactly uniform draw in each lane from 16 bits. If one lane must reject, all draw again.
#[inline(always)]
fn draws_below(bound: u16, rng: &mut Rng) -> [i8; LANES] {
    let bounds = u16x8::splat(bound);
    loop {
        let bits = [quarters(rng), quarters(rng), quarters(rng), quarters(rng)];
        let mut draws = [u8x16::ZERO; 2];
        let mut least = u16x8::splat(u16::MAX);
        for (draws, &[low, high]) in draws.iter_mut().zip(bits.as_chunks().0) {
            *draws = u8x16::narrow_i16x8(
                cast(low.mul_keep_high(bounds)),
                cast(high.mul_keep_high(bounds)),
            );
            least = least.min(low * bounds).min(high * bounds);
        }
        let least = least.to_array().into_iter().fold(u16::MAX, u16::min);
        // The first test nearly always spares the division.
        if least >= bound || least >= bound.wrapping_neg() % bound {
            return cast(draws);
        }
    }
}

/// Two words, 16 bits at a time from the lowest.
#[inline(always)]
fn quarters(rng: &mut Rng) -> u16x8 {
    let mut quarters: [u16; 8] = cast(u64x2::new([rng.word(), rng.word()]));
    if cfg!(target_endian = "big") {
        quarters.chunks_mut(4).for_each(<[u16]>::reverse);
    }
    quarters.into()
}

impl Tables {
    /// The searching seat is the first side. `face_down` holds the points of the face-down cards in
    /// each lane.
    #[inline(always)]
    fn new(table: &Table, face_down: &Lanes) -> Self {
        let hidden = |haul: Haul| from_fn(|lane| face_down[lane] & mask(haul.has_opening()));
        let gains = |haul: Haul| Gains {
            cards: [haul.cards() as u8; LANES],
            points: hidden(haul),
            tens: [0; LANES],
        };
        let hidden_in_pile: Lanes = hidden(table.pile);
        Self {
            top: [table.top; LANES],
            pile_cards: [table.pile.cards() as u8; LANES],
            pile_points: from_fn(|lane| hidden_in_pile[lane] + table.pile.points() as u8),
            first_took_last: [mask(table.mover_took_last()); LANES],
            gains: [gains(table.taken[0]), gains(table.taken[1])],
        }
    }

    /// The final points of the searching seat, then the other, after both play `sequence` in turn.
    #[inline(always)]
    fn finish(mut self, table: &Table, sequence: &[LaneCards]) -> [[i16; LANES]; 2] {
        let rules = table.rules;
        let bonus_turns = sequence.len() - usize::from(!rules.last_card_pishti);
        let (pairs, odd) = sequence.as_chunks();
        for (pair, [ours, theirs]) in pairs.iter().enumerate() {
            self.play(0, ours, true, rules.jack_on_single);
            self.play(1, theirs, 2 * pair + 1 < bonus_turns, rules.jack_on_single);
        }
        if let [last] = odd {
            self.play(0, last, rules.last_card_pishti, rules.jack_on_single);
        }
        let mut scores = [[0; LANES]; 2];
        for (side, (scores, gains)) in scores.iter_mut().zip(&self.gains).enumerate() {
            let banked = table.taken[side].points() as i16;
            for (lane, score) in scores.iter_mut().enumerate() {
                let sweeps = self.first_took_last[lane] ^ mask(side == 1);
                let cards = gains.cards[lane] + (self.pile_cards[lane] & sweeps);
                let points =
                    gains.points[lane] + (self.pile_points[lane] & sweeps) + (mask(cards > 26) & 3);
                *score = banked + i16::from(points) + 10 * i16::from(gains.tens[lane]);
            }
        }
        scores
    }
}

/// Values each candidate by random play, in the same worlds.
#[apply(multiversioned)]
pub(crate) fn rollouts(
    view: View<'_, Pishti>,
    candidates: &[Candidate<Card>],
    worlds: usize,
    goal: &Goal,
    rng: &mut Rng,
) -> Vec<ValueSum> {
    portable_rollouts(view, candidates, worlds, goal, rng)
}

/// Random play from random hands is a random order of the unseen cards, so no hand is ever dealt:
/// only the searching seat's own cards need an urn of their own.
#[inline(always)]
fn portable_rollouts(
    view: View<'_, Pishti>,
    candidates: &[Candidate<Card>],
    worlds: usize,
    goal: &Goal,
    rng: &mut Rng,
) -> Vec<ValueSum> {
    let table = view.table;
    let turns = usize::from(TURNS - table.turn);
    let round_turns = usize::from(ROUND - table.turn % ROUND);
    let is_ours = |turn: usize| turn < round_turns && turn.is_multiple_of(2);
    let unseen = Urn::new(view.unseen());
    let mut sequence = [LaneCards::all(table.face_up); TURNS as usize];
    let mut values = vec![ValueSum::default(); candidates.len()];

    for done in (0..worlds).step_by(LANES) {
        let mut urn = unseen.clone();
        for (turn, cards) in sequence[..turns].iter_mut().enumerate() {
            if !is_ours(turn) {
                *cards = urn.draw(rng);
            }
        }
        let mut face_down = [card_points(view.peeked) as u8; LANES];
        while urn.left > 0 {
            let cards = urn.draw(rng);
            face_down = from_fn(|lane| face_down[lane] + cards.points[lane]);
        }
        for (candidate, value) in candidates.iter().zip(&mut values) {
            sequence[0] = LaneCards::all(candidate.mv);
            let mut own = Urn::new(view.hand - CardSet::of(candidate.mv));
            for turn in (2..round_turns).step_by(2) {
                sequence[turn] = own.draw(rng);
            }
            let scores = Tables::new(table, &face_down).finish(table, &sequence[..turns]);
            value.merge(sum_rewards(&scores, LANES.min(worlds - done), table.mover(), goal));
        }
    }
    values
}

#[inline(always)]
fn sum_rewards(
    [ours, theirs]: &[[i16; LANES]; 2],
    lanes: usize,
    seat: usize,
    goal: &Goal,
) -> ValueSum {
    let scores = ours[..lanes].iter().zip(theirs);
    if goal.scale() == Scale::Margin {
        let margins = scores.map(|(ours, theirs)| i32::from(ours - theirs));
        let (sum, squares) = margins
            .fold((0, 0), |(sum, squares), margin| (sum + margin, squares + margin * margin));
        return ValueSum { count: lanes as f64, sum: sum.into(), squares: squares.into() };
    }
    let mut value = ValueSum::default();
    for (&ours, &theirs) in scores {
        let mut points = [0; MAX_SEATS];
        points[seat] = ours.into();
        points[1 - seat] = theirs.into();
        value.add(goal.rewards_for::<Pishti>(points, [0.0; MAX_SEATS])[seat]);
    }
    value
}

#[cfg(test)]
#[path = "kernel_tests.rs"]
mod tests;
