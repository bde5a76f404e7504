//! Means whose intervals treat a deal as one sample.

use serde::{Deserialize, Serialize};

use super::{Estimate, Floor, student};

/// Exact sums over deals, each of which adds an amount and the number of chances that it had. They
/// merge in any order to the same result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ratio {
    deals: u64,
    amount: i64,
    chances: u64,
    amount_squares: u128,
    chance_squares: u64,
    products: i64,
}

impl Ratio {
    #[inline(always)]
    pub(crate) fn add(&mut self, amount: i64, chances: u64) {
        self.deals += 1;
        self.amount += amount;
        self.chances += chances;
        self.amount_squares += u128::from((amount * amount) as u64);
        self.chance_squares += chances * chances;
        self.products += amount * chances as i64;
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.deals += other.deals;
        self.amount += other.amount;
        self.chances += other.chances;
        self.amount_squares += other.amount_squares;
        self.chance_squares += other.chance_squares;
        self.products += other.products;
    }

    pub(crate) fn deals(&self) -> u64 {
        self.deals
    }

    pub(crate) fn chances(&self) -> u64 {
        self.chances
    }

    fn mean(&self) -> Option<f64> {
        (self.chances > 0).then(|| self.amount as f64 / self.chances as f64)
    }

    /// The variance of the mean, from how far each deal's amount is from its chances times the
    /// mean.
    pub(crate) fn variance(&self) -> Option<f64> {
        let mean = self.mean().filter(|_| self.deals > 1)?;
        let squares = self.amount_squares as f64;
        let residuals =
            squares - 2.0 * mean * self.products as f64 + mean * mean * self.chance_squares as f64;
        // What is left when every deal is alike is rounding error.
        let residuals = if residuals > squares * 1e-14 { residuals } else { 0.0 };
        let deals = self.deals as f64;
        let chances = self.chances as f64;
        Some(residuals * deals / (deals - 1.0) / (chances * chances))
    }

    /// The variance of the whole amount, or zero if it cannot be told.
    pub(crate) fn total_variance(&self) -> f64 {
        self.variance().unwrap_or(0.0) * self.chances as f64 * self.chances as f64
    }

    pub(crate) fn estimate(&self, floor: Floor) -> Option<Estimate> {
        let error = floor.raise(self.total_variance().sqrt(), self.deals) / self.chances as f64;
        Some(Estimate::new(self.mean()?, error, self.deals))
    }

    /// The mean as a share of `full`, with a Wilson interval, which stays within 0 to 1 and never
    /// has zero width. Its sample size is what the spread between deals implies or, with no spread,
    /// the number of deals.
    pub(crate) fn rate(&self, full: f64) -> Option<Estimate> {
        let rate = self.mean()? / full;
        let games = self.chances as f64;
        let (samples, z) = if self.total_variance() > 0.0 {
            let independent = games * rate * (1.0 - rate);
            let error =
                Floor::of_wins(independent).raise(self.total_variance().sqrt() / full, self.deals);
            (games * independent / (error * error), student::critical_value(self.deals - 1))
        } else {
            (self.deals as f64, student::Z)
        };
        let pull = z * z / samples;
        let centre = (rate + pull / 2.0) / (1.0 + pull);
        let reach = (pull * (rate * (1.0 - rate) + pull / 4.0)).sqrt() / (1.0 + pull);
        Some(Estimate {
            value: rate,
            interval: Some([(centre - reach).clamp(0.0, rate), (centre + reach).clamp(rate, 1.0)]),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratio(deals: &[(i64, u64)]) -> Ratio {
        let mut ratio = Ratio::default();
        deals.iter().for_each(|&(amount, chances)| ratio.add(amount, chances));
        ratio
    }

    #[test]
    fn equal_chances_give_the_t_interval_of_the_deals() {
        // The deals' means are 1, 2 and 6: mean 3, standard error √(7/3), t = 4.3027.
        let [low, high] =
            ratio(&[(2, 2), (4, 2), (12, 2)]).estimate(Floor::default()).unwrap().interval.unwrap();
        assert!((low + 3.572_411).abs() < 1e-5 && (high - 9.572_411).abs() < 1e-5, "{low} {high}");
    }

    #[test]
    fn deals_that_are_all_alike_give_the_floor_or_no_interval() {
        let ties = ratio(&[(0, 2); 50]);
        assert_eq!(ties.estimate(Floor::default()).unwrap().interval, None);
        // Six of 100 games, each with a variance of 25.
        let [_, high] = ties.estimate(Floor::of_points(2500.0, 100.0)).unwrap().interval.unwrap();
        assert!((high - 1.959_964 * 150f64.sqrt() / 100.0).abs() < 1e-6, "{high}");
    }

    #[test]
    fn ten_deals_all_won_give_the_wilson_interval_of_ten() {
        let [low, high] = ratio(&[(4, 2); 10]).rate(2.0).unwrap().interval.unwrap();
        assert!((low - 0.722_467).abs() < 1e-6 && high == 1.0, "{low} {high}");
    }
}
