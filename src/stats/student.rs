//! Student's t distribution. Crates for it use the platform's `exp` and `ln`, which differ in the
//! last bit.

use std::f64::consts::FRAC_PI_2;

/// The 97.5th percentile of the normal distribution.
pub(super) const Z: f64 = 1.959_963_984_540_054;
/// Above this many degrees of freedom, an expansion about the normal is exact to eight digits.
const MANY: u64 = 100;
/// Smaller chances are given as this, which every reader of numbers can still tell from zero.
const SMALLEST_P: f64 = 1e-300;

/// The chance of a statistic further from zero than `t`. It takes some multiple of `freedom` steps.
pub(super) fn two_sided_p(t: f64, freedom: u64) -> f64 {
    let angle = libm::atan(t.abs() / (freedom as f64).sqrt());
    let (sin, cos) = libm::sincos(angle);
    // For whole degrees of freedom, the chance of being inside is the first terms of a series in
    // powers of the cosine, and the chance of being outside is all the rest.
    let is_odd = freedom % 2 == 1;
    let mut terms =
        (freedom % 2..).step_by(2).scan(if is_odd { cos } else { 1.0 }, |next, power| {
            let term = *next;
            *next *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
            Some(term)
        });
    let head: f64 = terms.by_ref().take((freedom / 2) as usize).sum();
    let outside = 1.0 - if is_odd { (angle + sin * head) / FRAC_PI_2 } else { sin * head };
    if outside > 1e-6 {
        return outside.min(1.0);
    }
    // That subtraction has lost most of the digits, but this far out the rest of the series is
    // short.
    let first = terms.next().unwrap_or(0.0);
    let tail =
        first + terms.take_while(|&term| term > first * 1e-15 + f64::MIN_POSITIVE).sum::<f64>();
    (sin * tail / if is_odd { FRAC_PI_2 } else { 1.0 }).max(SMALLEST_P)
}

/// How many standard errors a 95% interval reaches on each side.
pub(super) fn critical_value(freedom: u64) -> f64 {
    if freedom > MANY {
        let z2 = Z * Z;
        let n = freedom as f64;
        let first = (z2 + 1.0) / 4.0;
        let second = ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0;
        let third = (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0;
        return Z * (1.0 + (first + (second + third / n) / n) / n);
    }
    let mut low = Z;
    let mut high = 13.0;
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
    fn the_far_tail_agrees_with_scipy() {
        for (t, freedom, expected) in [
            (10.0, 255, 4.455_622e-20),
            (40.0, 255, 7.081_271e-112),
            (50.0, 5, 6.047_758e-8),
            (4.5, 30, 9.519_359e-5),
            (1e5, 2, 1e-10),
        ] {
            assert!((two_sided_p(t, freedom) / expected - 1.0).abs() < 1e-6, "{t} {freedom}");
        }
        assert_eq!([1e4, f64::INFINITY].map(|t| two_sided_p(t, 255)), [SMALLEST_P; 2]);
    }

    #[test]
    fn values_match_the_tables() {
        for (freedom, expected) in
            [(1, 12.706_205), (2, 4.302_653), (5, 2.570_582), (100, 1.983_972), (255, 1.969_311)]
        {
            assert!((critical_value(freedom) - expected).abs() < 1e-6, "{freedom}");
            assert!((two_sided_p(-expected, freedom) - 0.05).abs() < 1e-6, "{freedom}");
        }
    }
}
