//! Sums over the singles and sets of a hand.

/// A byte for each sum, so that tallies add up as numbers do.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally(pub(super) u32);

impl Tally {
    #[inline(always)]
    pub(super) fn of_set(cards: u8, wins: bool, is_sure: bool, burden: u8) -> Self {
        Self(u32::from_le_bytes([cards, wins.into(), is_sure.into(), burden]))
    }

    #[inline(always)]
    pub(super) fn cards(self) -> u8 {
        self.0.to_le_bytes()[0]
    }

    /// The sets that will probably take their trick.
    #[inline(always)]
    pub(super) fn winners(self) -> u8 {
        self.0.to_le_bytes()[1]
    }

    /// Those that must.
    #[inline(always)]
    pub(super) fn sure(self) -> u8 {
        self.0.to_le_bytes()[2]
    }

    /// How hard they are to get rid of.
    #[inline(always)]
    pub(super) fn burden(self) -> u8 {
        self.0.to_le_bytes()[3]
    }
}
