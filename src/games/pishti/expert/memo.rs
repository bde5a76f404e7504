//! Remembers what a network said about a list of inputs.

const BITS: u32 = 12;

/// A direct-mapped cache of a pure function, so what it holds changes no result.
pub(super) struct Cache<T> {
    keys: Vec<u128>,
    values: Vec<T>,
}

impl<T: Copy> Cache<T> {
    pub(super) fn new(filler: T) -> Self {
        Self { keys: vec![u128::MAX; 1 << BITS], values: vec![filler; 1 << BITS] }
    }

    /// `inputs` must all be below `BOUND`, and lists must be of one length.
    #[inline(always)]
    pub(super) fn get<const N: usize, const BOUND: usize>(
        &mut self,
        inputs: [u16; N],
        compute: impl FnOnce() -> T,
    ) -> T {
        let bits = const {
            let bits = BOUND.next_power_of_two().ilog2();
            assert!(N.div_ceil(2) * bits as usize <= 63);
            bits
        };
        let pack =
            |half: &[u16]| half.iter().fold(0, |word, &input| word << bits | u64::from(input));
        let low = pack(&inputs[..N / 2]);
        let high = pack(&inputs[N / 2..]);
        let hash = low
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .wrapping_add(high.wrapping_mul(0xbf58_476d_1ce4_e5b9));
        let key = u128::from(high) << 64 | u128::from(low);
        let place = (hash >> (64 - BITS)) as usize;
        if self.keys[place] != key {
            self.keys[place] = key;
            self.values[place] = compute();
        }
        self.values[place]
    }
}
