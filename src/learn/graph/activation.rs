//! Functions of one unit. They are plain arithmetic, which gives the same bits everywhere and,
//! unlike `libm`, becomes vector code. Each is right to about 10⁻⁷ of its argument, or of 1.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

use serde::Deserialize;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Activation {
    Relu,
    LeakyRelu(f32),
    Elu(f32),
    Sigmoid,
    Tanh,
    Silu,
    Gelu,
    GeluTanh,
}

impl Activation {
    #[inline(always)]
    pub(super) fn apply(self, values: &[f32], out: &mut [f32]) {
        // A closure might not be inlined, and would then lack its caller's instructions.
        macro_rules! each {
            ($x:ident => $value:expr) => {
                for (unit, &$x) in out.iter_mut().zip(values) {
                    *unit = $value;
                }
            };
        }
        match self {
            Self::Relu => each!(x => if x < 0.0 { 0.0 } else { x }),
            Self::LeakyRelu(slope) => each!(x => if x < 0.0 { slope * x } else { x }),
            Self::Elu(alpha) => each!(x => if x < 0.0 { alpha * (exp(x) - 1.0) } else { x }),
            Self::Sigmoid => each!(x => sigmoid(x)),
            Self::Tanh => each!(x => 2.0 * sigmoid(2.0 * x) - 1.0),
            Self::Silu => each!(x => x * sigmoid(x)),
            Self::Gelu => each!(x => x * normal_below(x)),
            Self::GeluTanh => each!(x => x * sigmoid(1.595_769 * (x + 0.044_715 * x * x * x))),
        }
    }
}

#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

/// By formula 7.1.26 of Abramowitz and Stegun.
#[inline(always)]
fn normal_below(x: f32) -> f32 {
    let size = x.abs() * FRAC_1_SQRT_2;
    let t = 1.0 / size.mul_add(0.327_591_1, 1.0);
    let series = polynomial(t, [1.061_405_4, -1.453_152, 1.421_413_8, -0.284_496_72, 0.254_829_6]);
    let tail = 0.5 * t * series * exp(-size * size);
    if x < 0.0 { tail } else { 1.0 - tail }
}

#[inline(always)]
fn exp(x: f32) -> f32 {
    /// Adding this rounds a float to a whole number, and leaves that in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    /// The logarithm of 2, in two parts.
    const LN_2: [f32; 2] = [0.693_359_4, -2.121_944_4e-4];
    const TAYLOR: [f32; 8] =
        [1.0 / 5040.0, 1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    // Smaller results would lead to subnormal products, which are slow.
    let x = x.clamp(-40.0, 40.0);
    let rounded = x.mul_add(LOG2_E, ROUNDER);
    let twos = rounded - ROUNDER;
    let rest = twos.mul_add(-LN_2[1], twos.mul_add(-LN_2[0], x));
    polynomial(rest, TAYLOR) * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// The highest power comes first.
#[inline(always)]
fn polynomial<const TERMS: usize>(x: f32, coefficients: [f32; TERMS]) -> f32 {
    let mut sum = 0.0f32;
    for coefficient in coefficients {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}
