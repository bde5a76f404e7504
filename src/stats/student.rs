//! Student's t distribution. Crates for it use the platform's `exp` and `ln`, which differ in the last bit.

use std::f64::consts::{FRAC_PI_2, SQRT_2};

/// The 97.5th percentile of the normal distribution.
pub(super) const Z: f64 = 1.959_963_984_540_054;
/// Above this many degrees of freedom, an expansion about the normal is exact to eight digits.
const MANY: u64 = 100;

/// The chance of a statistic further from zero than `t`. It takes `freedom / 2` steps.
pub(super) fn two_sided_p(t: f64, freedom: u64) -> f64 {
    let angle = libm::atan(t.abs() / (freedom as f64).sqrt());
    let (sin, cos) = libm::sincos(angle);
    // For whole degrees of freedom, the distribution is a finite series in powers of the cosine.
    let is_odd = freedom % 2 == 1;
    let (mut term, mut series) = (if is_odd { cos } else { 1.0 }, 0.0);
    for power in (freedom % 2..freedom - 1).step_by(2) {
        series += term;
        term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
    }
    let inside = if is_odd { (angle + sin * series) / FRAC_PI_2 } else { sin * series };
    (1.0 - inside).clamp(libm::erfc(t.abs() / SQRT_2), 1.0)
}

/// How many standard errors a 95% interval reaches on each side.
pub(super) fn critical_value(freedom: u64) -> f64 {
    if freedom > MANY {
        let (z2, n) = (Z * Z, freedom as f64);
        let first = (z2 + 1.0) / 4.0;
        let second = ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0;
        let third = (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0;
        return Z * (1.0 + (first + (second + third / n) / n) / n);
    }
    let (mut low, mut high) = (Z, 13.0);
    for _ in 0..40 {
        let middle = f64::midpoint(low, high);
        if two_sided_p(middle, freedom) > 0.05 { low = middle } else { high = middle }
    }
    high
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_match_the_tables() {
        for (freedom, expected) in [(1, 12.706_205), (2, 4.302_653), (5, 2.570_582), (100, 1.983_972), (255, 1.969_311)]
        {
            assert!((critical_value(freedom) - expected).abs() < 1e-6, "{freedom}");
            assert!((two_sided_p(-expected, freedom) - 0.05).abs() < 1e-6, "{freedom}");
        }
    }
}
