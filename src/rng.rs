//! Seeded random streams.
//!
//! Only raw words come from `rand_pcg`. The bounded draw and the shuffle are ours, since `rand` may
//! change its own between releases, and a seed's decks must never change.

use std::{
    cell::Cell,
    hash::{Hash, Hasher},
};

use rand::Rng as _;
use rand_pcg::Pcg64Mcg;

/// A random stream that gives the same draws on every processor and in every release.
///
/// ```
/// let mut rng = cardlab::Rng::new(1);
/// assert_eq!(rng.below(1000), 550);
/// assert_eq!(rng.weighted([0.0, 2.5, 0.0]), Some(1));
/// ```
#[derive(Debug, Clone)]
pub struct Rng {
    words: Pcg64Mcg,
    /// What small draws have left of a word, and how many more it serves.
    spare: u64,
    spare_draws: u8,
}

/// Twelve draws use 24 bits of a word at most, so no outcome is off by more than 2⁻⁴⁰ of its
/// chance.
const SMALL_DRAWS: u8 = 12;

/// The SplitMix64 step: a bijection that spreads every bit over the whole word.
#[inline(always)]
const fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

/// The name of a stream: a hash of a path such as seed, deal, seat.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Key(u64);

impl Key {
    pub(crate) fn new(purpose: &str, seed: u64) -> Self {
        purpose.bytes().fold(Self(0), |key, byte| key.with(byte.into())).with(seed)
    }

    pub(crate) fn drawn(rng: &mut Rng) -> Self {
        Self(rng.word())
    }

    #[inline(always)]
    pub(crate) fn with(self, part: u64) -> Self {
        Self(mix(self.0 ^ part))
    }

    #[inline(always)]
    pub(crate) fn stream(self) -> Rng {
        Rng {
            words: Pcg64Mcg::new(u128::from(self.0) << 64 | u128::from(mix(self.0))),
            spare: 0,
            spare_draws: 0,
        }
    }
}

/// A hash of `value` in two keys that differ from the start.
pub(crate) fn wide_hash(value: &impl Hash) -> u128 {
    let mut hasher = KeyPair([Key(0), Key(1)]);
    value.hash(&mut hasher);
    u128::from(hasher.0[1].0) << 64 | u128::from(hasher.finish())
}

struct KeyPair([Key; 2]);

impl Hasher for KeyPair {
    fn finish(&self) -> u64 {
        self.0[0].0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline(always)]
    fn write_u8(&mut self, part: u8) {
        self.write_u64(part.into());
    }

    fn write_u32(&mut self, part: u32) {
        self.write_u64(part.into());
    }

    #[inline(always)]
    fn write_usize(&mut self, part: usize) {
        self.write_u64(part as u64);
    }

    #[inline(always)]
    fn write_u64(&mut self, part: u64) {
        self.0 = self.0.map(|key| key.with(part));
    }
}

impl Rng {
    /// All that it holds, for [`Self::from_words`].
    pub(crate) fn to_words(&self) -> [u64; 4] {
        let state = self.words.state();
        [(state >> 64) as u64, state as u64, self.spare, self.spare_draws.into()]
    }

    pub(crate) fn from_words([high, low, spare, spare_draws]: [u64; 4]) -> Self {
        let words = Pcg64Mcg::new(u128::from(high) << 64 | u128::from(low));
        Self { words, spare, spare_draws: spare_draws as u8 }
    }

    /// The stream for `seed`.
    pub fn new(seed: u64) -> Self {
        Key(0).with(seed).stream()
    }

    /// 64 random bits.
    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        self.words.next_u64()
    }

    /// A uniform draw from `0..bound`, or 0 if `bound` is 0.
    ///
    /// ```
    /// use cardlab::Rng;
    ///
    /// assert!(Rng::new(1).below(6) < 6);
    /// assert_eq!(Rng::new(1).below(1000), Rng::new(1).below(1000));
    /// ```
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        self.dice([bound])[0]
    }

    /// A uniform draw from 0 up to, but not including, 1.
    #[inline(always)]
    pub fn fraction(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// The place of one of `weights`, drawn in proportion to them, or `None` if none is above zero.
    ///
    /// ```
    /// use cardlab::Rng;
    ///
    /// assert_eq!(Rng::new(1).weighted([0.0, 2.5, 0.0]), Some(1));
    /// ```
    pub fn weighted(
        &mut self,
        weights: impl IntoIterator<Item = f64, IntoIter: Clone>,
    ) -> Option<usize> {
        let weights = weights.into_iter().enumerate().filter(|&(_, weight)| weight > 0.0);
        let mut point = self.fraction() * weights.clone().map(|(_, weight)| weight).sum::<f64>();
        let mut drawn = None;
        for (place, weight) in weights {
            drawn = Some(place);
            point -= weight;
            if point < 0.0 {
                break;
            }
        }
        drawn
    }

    /// A draw from `0..bound`, for a `bound` up to 4, that takes only a part of a word.
    #[inline(always)]
    pub(crate) fn small(&mut self, bound: usize) -> usize {
        self.small_draws(1, bound)
    }

    /// The next `draws` small draws as the digits of one number, if `outcomes` is the product of
    /// their bounds. That holds while a stream is always read in groups of one size.
    #[inline(always)]
    pub(crate) fn small_draws(&mut self, draws: u8, outcomes: usize) -> usize {
        debug_assert!(outcomes <= 1 << (2 * draws) && SMALL_DRAWS.is_multiple_of(draws));
        if self.spare_draws < draws {
            self.spare = self.word();
            self.spare_draws = SMALL_DRAWS;
        }
        let wide = u128::from(self.spare) * outcomes as u128;
        self.spare = wide as u64;
        self.spare_draws -= draws;
        (wide >> 64) as usize
    }

    /// Several exactly uniform draws from one word, by repeated multiplication with rare rejection.
    /// There may be six, with bounds up to 256, or one with any bound.
    #[inline(always)]
    pub(crate) fn dice<const N: usize>(&mut self, bounds: [usize; N]) -> [usize; N] {
        debug_assert!(N == 1 || (N <= 6 && bounds.iter().all(|&bound| bound <= 256)));
        loop {
            let mut rest = self.word();
            let mut draws = [0; N];
            for (draw, bound) in draws.iter_mut().zip(bounds) {
                let wide = u128::from(rest) * bound as u128;
                *draw = (wide >> 64) as usize;
                rest = wide as u64;
            }
            // Several dice have at most 2⁴⁸ outcomes, so their product is seldom needed.
            if rest >= if N == 1 { bounds[0] as u64 } else { 1 << 48 } || is_unbiased(rest, bounds)
            {
                return draws;
            }
        }
    }

    /// A Fisher–Yates shuffle of a deck or less, six swaps to a word.
    #[inline(always)]
    pub(crate) fn shuffle<T: Copy>(&mut self, items: &mut [T]) {
        debug_assert!(items.len() <= 256);
        let mut left = items.len();
        while left >= 6 {
            left -= 6;
            let draws = self.dice([left + 6, left + 5, left + 4, left + 3, left + 2, left + 1]);
            let items = Cell::from_mut(items).as_slice_of_cells();
            for (last, draw) in items[left..][..6].iter().rev().zip(draws) {
                last.set(items[draw].replace(last.get()));
            }
        }
        while left > 1 {
            items.swap(left - 1, self.below(left));
            left -= 1;
        }
    }
}

/// The [`Rng::small`] draws of `N` streams at once, for vector code. The streams are out of date
/// until [`Self::put_back`].
pub(crate) struct SmallDraws<const N: usize> {
    /// The spare words in three parts, the lowest first, so that each product fits in 32 bits.
    parts: [[u32; N]; 3],
    spare_draws: [u8; N],
}

impl<const N: usize> SmallDraws<N> {
    #[inline(always)]
    fn set(&mut self, lane: usize, spare: u64, spare_draws: u8) {
        self.parts[0][lane] = u32::from(spare as u16);
        self.parts[1][lane] = (spare >> 16) as u32 & 0xff_ffff;
        self.parts[2][lane] = (spare >> 40) as u32;
        self.spare_draws[lane] = spare_draws;
    }

    #[inline(always)]
    pub(crate) fn of<'a>(streams: impl Iterator<Item = &'a mut Rng>) -> Self {
        let mut draws = Self { parts: [[0; N]; 3], spare_draws: [u8::MAX; N] };
        for (lane, rng) in (0..N).zip(streams) {
            draws.set(lane, rng.spare, rng.spare_draws);
        }
        draws
    }

    #[inline(always)]
    pub(crate) fn below<'a>(
        &mut self,
        bounds: &[u8; N],
        streams: impl Iterator<Item = &'a mut Rng>,
    ) -> [u8; N] {
        if self.spare_draws.iter().fold(false, |any, &draws| any | (draws == 0)) {
            for (lane, rng) in (0..N).zip(streams) {
                if self.spare_draws[lane] == 0 {
                    self.set(lane, rng.word(), SMALL_DRAWS);
                }
            }
        }
        let mut draws = [0; N];
        for lane in 0..N {
            let mut carry = 0;
            for (part, bits) in [(0, 16), (1, 24), (2, 24)] {
                let product = self.parts[part][lane] * u32::from(bounds[lane]) + carry;
                self.parts[part][lane] = product & ((1 << bits) - 1);
                carry = product >> bits;
            }
            draws[lane] = carry as u8;
        }
        self.spare_draws.iter_mut().for_each(|draws| *draws = draws.wrapping_sub(1));
        draws
    }

    #[inline(always)]
    pub(crate) fn put_back<'a>(&self, streams: impl Iterator<Item = &'a mut Rng>) {
        for (lane, rng) in (0..N).zip(streams) {
            let part = |part: usize| u64::from(self.parts[part][lane]);
            rng.spare = part(2) << 40 | part(1) << 16 | part(0);
            rng.spare_draws = self.spare_draws[lane];
        }
    }
}

/// Whether dice with these `bounds` may keep a word, by the `rest` that they left of it.
#[cold]
fn is_unbiased<const N: usize>(rest: u64, bounds: [usize; N]) -> bool {
    let outcomes: u64 = bounds.iter().map(|&bound| bound as u64).product();
    rest >= outcomes.wrapping_neg() % outcomes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_uniform;

    #[test]
    fn every_order_of_seven_items_is_equally_likely() {
        let mut rng = Rng::new(1);
        assert_uniform(5040, || {
            let mut items = [0, 1, 2, 3, 4, 5, 6];
            rng.shuffle(&mut items);
            items
        });
    }

    #[test]
    fn a_card_is_equally_likely_at_each_place_of_a_deck() {
        let mut rng = Rng::new(2);
        assert_uniform(54 * 54, || {
            let mut deck: [usize; 54] = std::array::from_fn(|card| card);
            rng.shuffle(&mut deck);
            let place = rng.below(54);
            (place, deck[place])
        });
    }

    #[test]
    fn small_draws_are_independent_within_a_word_and_across_two() {
        let mut rng = Rng::new(4);
        assert_uniform(4 * 3 * 2 * 3 * 4, || [4, 3, 2, 3, 4].map(|bound| rng.small(bound)));
    }

    #[test]
    fn a_huge_bound_is_unbiased() {
        // Without rejection, a multiple of three would come up half the time.
        let mut rng = Rng::new(3);
        assert_uniform(3, || rng.below(3 << (usize::BITS - 2)) % 3);
    }
}
