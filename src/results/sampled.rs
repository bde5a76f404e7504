//! An entrant's results block by block, for a difference from another's on the same deals.

use super::Metric;
use crate::{
    arena::{Cell, Moments, PARTS, Tally, Totals},
    stats::{Estimate, Floor, Ratio, Share, paired_difference},
};

/// The variance that a figure's total would have if no luck cancelled between the sides.
pub(super) fn independent_variance(sides: &[Cell], figure: fn(&Moments) -> &Ratio) -> f64 {
    sides.iter().map(|side| figure(&side.means).total_variance()).sum()
}

pub(super) struct Sampled<'a> {
    metric: Metric,
    sides: &'a [Cell],
    shares: Vec<Share>,
}

impl<'a> Sampled<'a> {
    /// `samples` are the tally's.
    pub(super) fn new(
        tally: &'a Tally,
        samples: &[Vec<Totals>],
        entrant: usize,
        metric: Metric,
    ) -> Self {
        let sides = &tally.entrants[entrant].seats;
        if let Some(aivat) = tally.aivat.as_ref().filter(|_| metric == Metric::AivatMargin) {
            let blocks = tally.blocks.iter().zip(&aivat.blocks[entrant]);
            let share = |(row, &parts): (&Vec<Totals>, &i64)| Share {
                amount: parts as f64 / PARTS,
                chances: row[entrant].played as f64,
            };
            let shares = blocks.filter(|(row, _)| !row.is_empty()).map(share).collect();
            return Self { metric, sides, shares };
        }
        let share = |totals: Totals| Share {
            amount: match metric {
                Metric::WinRate => totals.half_wins as f64 / 2.0,
                _ => totals.lead as f64 / (sides.len() - 1) as f64,
            },
            chances: totals.played as f64,
        };
        Self { metric, sides, shares: samples.iter().map(|it| share(it[entrant])).collect() }
    }

    /// The difference, and the p-value of there being none.
    pub(super) fn less(&self, other: &Self) -> (Option<Estimate>, Option<f64>) {
        let floor = self.floor_of_difference(other);
        let (difference, p) = paired_difference(&self.shares, &other.shares, floor).unzip();
        (difference, p.flatten())
    }

    fn floor_of_difference(&self, other: &Self) -> Floor {
        let pair = [self.sides, other.sides];
        let games = self.sides.iter().map(|side| side.means.points.chances() as f64).sum();
        match self.metric {
            Metric::WinRate => {
                let wins = |side: &Cell| side.wins as f64 + side.draws as f64 / 2.0;
                Floor::of_win_difference(pair.map(|sides| sides.iter().map(wins).sum()), games)
            }
            Metric::AivatMargin => Floor::default(),
            Metric::Margin => {
                let leads = pair.map(|sides| independent_variance(sides, |means| &means.lead));
                let others = (self.sides.len() - 1) as f64;
                Floor::of_points((leads[0] + leads[1]) / (others * others), games)
            }
        }
    }
}
