//! Numbering features.

/// A block of one-hot features, one for each cell of a small table.
#[derive(Clone, Copy)]
pub(crate) struct Block<const N: usize> {
    start: usize,
    sizes: [usize; N],
}

impl<const N: usize> Block<N> {
    pub(crate) const fn first(sizes: [usize; N]) -> Self {
        Self::after(0, sizes)
    }

    /// The block that follows `start` other features.
    pub(crate) const fn after(start: usize, sizes: [usize; N]) -> Self {
        Self { start, sizes }
    }

    /// The block that follows this one.
    pub(crate) const fn then<const M: usize>(self, sizes: [usize; M]) -> Block<M> {
        Block { start: self.end(), sizes }
    }

    /// The number of features up to the end of this block.
    pub(crate) const fn end(self) -> usize {
        let mut cells = 1;
        let mut axis = 0;
        while axis < N {
            cells *= self.sizes[axis];
            axis += 1;
        }
        self.start + cells
    }

    /// The feature of a cell. The last cell along an axis also stands for all beyond it.
    #[inline(always)]
    pub(crate) fn at(self, place: [usize; N]) -> usize {
        self.start
            + (0..N).fold(0, |cell, axis| {
                cell * self.sizes[axis] + place[axis].min(self.sizes[axis] - 1)
            })
    }
}
