//! The difference between two means that were measured on the same deals.

use super::{Estimate, Floor, student};

/// What one block of deals adds to a mean.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Share {
    pub(crate) amount: f64,
    pub(crate) chances: f64,
}

/// The mean, and how much each block pulls on it.
fn influences(blocks: &[Share]) -> Option<(f64, impl Iterator<Item = f64>)> {
    let chances: f64 = blocks.iter().map(|block| block.chances).sum();
    let mean = blocks.iter().map(|block| block.amount).sum::<f64>() / chances;
    (chances > 0.0).then(|| {
        (mean, blocks.iter().map(move |block| (block.amount - mean * block.chances) / chances))
    })
}

/// The first mean less the second, and the p-value of no difference, by a jackknife over the
/// blocks.
pub(crate) fn paired_difference(
    first: &[Share],
    second: &[Share],
    floor: Floor,
) -> Option<(Estimate, Option<f64>)> {
    /// A difference or error below this is left over from rounding.
    const NOTHING: f64 = 1e-12;
    let (first_mean, first_pulls) = influences(first)?;
    let (second_mean, second_pulls) = influences(second)?;
    let difference = first_mean - second_mean;
    // In a log, either may have been absent from some.
    let played = |blocks: &[Share]| blocks.iter().filter(|block| block.chances > 0.0).count();
    let blocks = played(first).min(played(second)) as u64;
    let squares: f64 = first_pulls.zip(second_pulls).map(|(a, b)| (a - b) * (a - b)).sum();
    let seen = Some((squares * blocks as f64 / (blocks.max(2) - 1) as f64).sqrt())
        .filter(|&error| error > NOTHING);
    let chances: f64 = first.iter().map(|block| block.chances).sum();
    let error = floor.raise(seen.unwrap_or(0.0) * chances, blocks) / chances;
    let p = (blocks > 1).then(|| {
        let by_size =
            if error > 0.0 { student::two_sided_p(difference / error, blocks - 1) } else { 0.0 };
        match seen {
            Some(_) => by_size,
            // Every block gave the same difference, so it can be no surer than its sign is.
            None if difference.abs() > NOTHING => by_size.max(libm::exp2(1.0 - blocks as f64)),
            None => 1.0,
        }
    });
    Some((Estimate::new(difference, error, blocks), p))
}

/// Holm's correction of p-values for the number of comparisons.
pub(crate) fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut order: Vec<(f64, usize)> =
        p_values.iter().zip(0..).filter_map(|(p, index)| Some(((*p)?, index))).collect();
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut corrected = vec![None; p_values.len()];
    let mut floor = 0.0;
    for (rank, &(p, index)) in order.iter().enumerate() {
        floor = (p * (order.len() - rank) as f64).clamp(floor, 1.0);
        corrected[index] = Some(floor);
    }
    corrected
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_luck_cancels() {
        let shares = |amounts: [f64; 3]| amounts.map(|amount| Share { amount, chances: 1.0 });
        let (estimate, p) = paired_difference(
            &shares([101.0, -48.0, 6.0]),
            &shares([100.0, -50.0, 0.0]),
            Floor::default(),
        )
        .unwrap();
        assert!(
            (estimate.interval.unwrap()[1] - 9.572_411).abs() < 1e-5
                && (p.unwrap() - 0.188_497).abs() < 1e-5
        );
    }

    #[test]
    fn two_clean_sweeps_may_still_differ() {
        let sweep = [Share { amount: 2.0, chances: 2.0 }; 50];
        let (estimate, p) =
            paired_difference(&sweep, &sweep, Floor::of_win_difference([100.0; 2], 100.0)).unwrap();
        // An agent that loses 3.6% of its games wins 100 in a row one time in 40.
        let [low, high] = estimate.interval.unwrap();
        assert!((0.036..0.04).contains(&high) && low == -high && p == Some(1.0), "{estimate:?}");
    }

    #[test]
    fn holm_steps_down_and_never_reorders() {
        let p_values = [Some(0.25), None, Some(0.0625), Some(0.3125), Some(0.875)];
        assert_eq!(holm(&p_values), [Some(0.75), None, Some(0.25), Some(0.75), Some(0.875)]);
    }
}
