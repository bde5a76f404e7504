//! The generalised sequential probability ratio test on pairs of games, in normalized Elo.

use std::f64::consts::{LN_10, SQRT_2};

use serde::{Deserialize, Serialize};

use super::{matrix::dot, student::Z};

/// ln 19: the bound on the log-likelihood ratio for α = β = 0.05.
const BOUND: f64 = 2.944_438_979_166_440_3;
/// A deal's result as a share of its two games.
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Stands in for a count of zero, so that every result stays possible.
const NEVER_SEEN: f64 = 1e-3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Decision {
    H0,
    H1,
}

/// The pentanomial counts: how many deals scored 0, ½, 1, 1½ and 2 wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pentanomial(pub(crate) [u64; 5]);

fn mean_and_deviation(chances: &[f64; 5]) -> (f64, f64) {
    let mean = dot(chances, &SCORES);
    let term = |(chance, score): (&f64, f64)| chance * (score - mean) * (score - mean);
    (mean, chances.iter().zip(SCORES).map(term).sum::<f64>().sqrt())
}

impl Pentanomial {
    pub(crate) fn decision(&self, bounds: [f64; 2]) -> Option<Decision> {
        let ratio = self.log_likelihood_ratio(bounds);
        (ratio.abs() >= BOUND).then_some(if ratio > 0.0 { Decision::H1 } else { Decision::H0 })
    }

    pub(crate) fn log_likelihood_ratio(&self, bounds: [f64; 2]) -> f64 {
        let counts = self.0.map(|count| (count as f64).max(NEVER_SEEN));
        let deals: f64 = counts.iter().sum();
        let seen = counts.map(|count| count / deals);
        let [h0, h1] = bounds.map(|elo| likeliest(&seen, elo * LN_10 / 800.0 * SQRT_2));
        (0..5).map(|result| counts[result] * libm::log(h1[result] / h0[result])).sum()
    }

    /// The logistic Elo difference and half the width of its 95% interval, where both are finite.
    pub(crate) fn elo(&self) -> Option<(f64, f64)> {
        let deals = self.0.iter().sum::<u64>() as f64;
        let (mean, deviation) = mean_and_deviation(&self.0.map(|count| count as f64 / deals));
        let elo = |score: f64| 400.0 * libm::log10(score / (1.0 - score));
        let reach = Z * deviation / deals.sqrt();
        Some((elo(mean), (elo(mean + reach) - elo(mean - reach)) / 2.0))
            .filter(|(elo, error)| (elo + error).is_finite())
    }
}

/// The distribution most likely to give `seen`, among those whose mean is `t` deviations above ½.
///
/// That constraint is linearised about the last answer until it settles. Under a linear constraint
/// `Σ p·g = 0`, the answer is `seen / (1 + λg)` for one multiplier λ.
fn likeliest(seen: &[f64; 5], t: f64) -> [f64; 5] {
    let mut chances = [0.2; 5];
    let mut multiplier = 0.0;
    for _ in 0..20 {
        let (mean, deviation) = mean_and_deviation(&chances);
        let slopes = SCORES.map(|score| {
            score - 0.5 - t * (deviation + (score - mean) * (score - mean) / deviation) / 2.0
        });
        let Some(found) = solve_multiplier(seen, &slopes, multiplier) else { break };
        multiplier = found;
        let next: [f64; 5] =
            std::array::from_fn(|result| seen[result] / (1.0 + multiplier * slopes[result]));
        let settled = next.iter().zip(chances).all(|(new, old)| (new - old).abs() < 1e-12);
        chances = next;
        if settled {
            break;
        }
    }
    chances
}

/// The root of `Σ seen·g / (1 + λg)`, which falls from +∞ to −∞ between two poles: Newton's method,
/// with bisection where a step would leave the bracket.
fn solve_multiplier(seen: &[f64; 5], slopes: &[f64; 5], guess: f64) -> Option<f64> {
    let (least, most) =
        slopes.iter().fold((0.0, 0.0), |(least, most), &slope| (slope.min(least), slope.max(most)));
    let (mut low, mut high) = (least < 0.0 && most > 0.0).then(|| (-1.0 / most, -1.0 / least))?;
    let mut multiplier = if low < guess && guess < high { guess } else { 0.0 };
    for _ in 0..100 {
        let terms = slopes.map(|slope| slope / (1.0 + multiplier * slope));
        let value = dot(seen, &terms);
        let steepness: f64 = seen.iter().zip(terms).map(|(seen, term)| seen * term * term).sum();
        if value.abs() < 1e-14 {
            break;
        }
        if value > 0.0 {
            low = multiplier
        } else {
            high = multiplier
        }
        let newton = multiplier + value / steepness;
        multiplier = if low < newton && newton < high { newton } else { f64::midpoint(low, high) };
    }
    Some(multiplier)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn it_agrees_with_fishtest_and_fastchess() {
        for (counts, bounds, expected) in [
            ([365, 16618, 36229, 16974, 390], [0.0, 2.0], 2.2504),
            ([127, 4883, 10712, 5150, 104], [-1.75, 0.25], 3.0102),
        ] {
            let ratio = Pentanomial(counts).log_likelihood_ratio(bounds);
            assert!((ratio - expected).abs() < 1e-3, "{ratio}");
        }
        let (elo, error) = Pentanomial([34, 54, 63, 64, 75]).elo().unwrap();
        assert!((elo - 55.58).abs() < 0.005 && (error - 27.65).abs() < 0.005, "{elo} ± {error}");
    }

    #[test]
    fn lopsided_counts_point_the_right_way() {
        for bounds in [[0.0, 2.0], [0.0, 200.0], [-200.0, -150.0], [150.0, 200.0], [-200.0, 200.0]]
        {
            for deals in [1, 10, 1_000_000] {
                assert!(
                    Pentanomial([0, 0, 0, 0, deals]).log_likelihood_ratio(bounds) > 0.0,
                    "{bounds:?} {deals}"
                );
                assert!(
                    Pentanomial([deals, 0, 0, 0, 0]).log_likelihood_ratio(bounds) < 0.0,
                    "{bounds:?} {deals}"
                );
                assert!(Pentanomial([0, 0, deals, 0, 0]).log_likelihood_ratio(bounds).is_finite());
            }
            assert_eq!(Pentanomial([0, 0, 0, 0, 1]).decision(bounds), None);
        }
    }

    /// `CALIBRATION_RUNS` sets the number of simulated tests, and `--nocapture` shows the rates.
    #[test]
    fn error_rates_hold_in_simulation() {
        let runs = crate::testing::calibration_runs(300);
        let bounds = [0.0, 40.0];
        for (elo, wrong) in [(bounds[0], Decision::H1), (bounds[1], Decision::H0)] {
            // Two independent games, each won with this chance, have that normalized Elo.
            let t = elo * LN_10 / 800.0;
            let chance = 0.5 + t / (2.0 * (1.0 + t * t).sqrt());
            let run = |seed| {
                let mut rng = Rng::new(seed);
                let mut counts = Pentanomial::default();
                loop {
                    counts.0[2 * (0..2).filter(|_| rng.fraction() < chance).count()] += 1;
                    if let Some(decision) = counts.decision(bounds) {
                        return decision;
                    }
                }
            };
            let rate = (0..runs).filter(|&seed| run(seed) == wrong).count() as f64 / runs as f64;
            println!("true Elo {elo}: wrong in {rate} of {runs}");
            assert!((0.01..0.085).contains(&rate), "{rate}");
        }
    }
}
