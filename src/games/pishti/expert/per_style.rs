//! One number for each style of play, so that a vector instruction serves them all.

use std::ops::{Add, AddAssign, Div, Mul, MulAssign};

use crate::games::pishti::learned::styles::STYLES;

#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(32))]
pub(super) struct PerStyle(pub(super) [f32; STYLES]);

impl PerStyle {
    pub(super) const ZERO: Self = Self::all(0.0);
    pub(super) const ONE: Self = Self::all(1.0);

    #[inline(always)]
    pub(super) const fn all(value: f32) -> Self {
        Self([value; STYLES])
    }

    /// Adds in order: adding in pairs makes the compiler split the vectors of the loops around it.
    #[inline(always)]
    pub(super) fn sum(self) -> f32 {
        let [a, b, c, d, e, f, g, h] = self.0;
        a + b + c + d + e + f + g + h
    }
}

/// Written out lane by lane, since `array::from_fn` is not always inlined.
macro_rules! lane_by_lane {
    ($trait:ident, $method:ident, $op:tt) => {
        impl $trait for PerStyle {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
let a = self.0;
let b = other.0;
                Self([
                    a[0] $op b[0], a[1] $op b[1], a[2] $op b[2], a[3] $op b[3],
                    a[4] $op b[4], a[5] $op b[5], a[6] $op b[6], a[7] $op b[7],
                ])
            }
        }
    };
}

lane_by_lane!(Add, add, +);
lane_by_lane!(Mul, mul, *);
lane_by_lane!(Div, div, /);

impl AddAssign for PerStyle {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl MulAssign for PerStyle {
    #[inline(always)]
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}
