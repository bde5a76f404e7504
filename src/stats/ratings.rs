//! Bradley–Terry ratings, in Luce's form for any number of seats: a seat wins in proportion to its
//! agent's strength.

use std::f64::consts::LN_10;

use super::{
    Estimate, Floor,
    matrix::{Cholesky, Matrix, dot},
};

const ELO_PER_NAT: f64 = 400.0 / LN_10;

/// The chance that a side wins, if it is rated `lead` above each of `others` other sides.
pub(crate) fn win_chance(lead: f64, others: usize) -> f64 {
    1.0 / (1.0 + others as f64 * libm::exp(-lead / ELO_PER_NAT))
}

/// One table's wins, block by block.
#[derive(Debug, Clone)]
pub(crate) struct Contest {
    /// Each agent at the table, with the share of the seats that it filled.
    pub(crate) agents: Vec<(usize, f64)>,
    /// For each block, each of those agents' wins.
    pub(crate) wins: Vec<Vec<f64>>,
}

/// A table's wins over all blocks.
struct TableWins<'a> {
    contest: &'a Contest,
    wins: Vec<f64>,
    /// Where an agent never won, one imagined game, shared by seats, keeps its rating finite.
    imagined: bool,
}

impl<'a> TableWins<'a> {
    fn new(contest: &'a Contest) -> Self {
        let mut wins: Vec<f64> = (0..contest.agents.len())
            .map(|at| contest.wins.iter().map(|block| block[at]).sum())
            .collect();
        let imagined = wins.contains(&0.0);
        if imagined {
            wins.iter_mut().zip(&contest.agents).for_each(|(wins, (_, share))| *wins += share);
        }
        Self { contest, wins, imagined }
    }
}

impl Contest {
    /// Each agent's chance of a win here.
    fn chances(&self, strengths: &[f64]) -> Vec<f64> {
        let odds: Vec<f64> =
            self.agents.iter().map(|&(agent, share)| share * libm::exp(strengths[agent])).collect();
        let total: f64 = odds.iter().sum();
        odds.into_iter().map(|odds| odds / total).collect()
    }

    /// Adds each agent's wins less those expected: the gradient of the log-likelihood.
    fn add_gradient(&self, wins: &[f64], chances: &[f64], gradient: &mut [f64]) {
        let games: f64 = wins.iter().sum();
        for ((&(agent, _), wins), chance) in self.agents.iter().zip(wins).zip(chances) {
            gradient[agent] += wins - games * chance;
        }
    }

    /// Adds the covariance of the wins in `games` independent games.
    fn add_covariance(&self, games: f64, chances: &[f64], matrix: &mut Matrix) {
        for (&(row, _), row_chance) in self.agents.iter().zip(chances) {
            matrix[row][row] += games * row_chance;
            for (&(column, _), column_chance) in self.agents.iter().zip(chances) {
                matrix[row][column] -= games * row_chance * column_chance;
            }
        }
    }
}

/// Ratings on the Elo scale with mean 0, for agents that the contests connect.
///
/// The intervals come from a jackknife over blocks of deals, linearised about the fit. A block
/// holds the same deals at every table, so shared luck is allowed for.
pub(crate) fn ratings(agents: usize, contests: &[Contest]) -> Option<Vec<Estimate>> {
    let tables: Vec<TableWins> = contests.iter().map(TableWins::new).collect();
    let strengths = fit(agents, &tables)?;
    let information = Cholesky::new(&derivatives(&tables, &strengths).1)?;
    let chances: Vec<Vec<f64>> =
        contests.iter().map(|contest| contest.chances(&strengths)).collect();
    let blocks = contests.first()?.wins.len();
    let mut variances = vec![0.0; agents];
    let mut add_pull = |gradient: &[f64], weight: f64| {
        for (variance, pull) in variances.iter_mut().zip(information.solve(gradient)) {
            *variance += weight * pull * pull;
        }
    };
    for block in 0..blocks {
        let mut gradient = vec![0.0; agents];
        for (contest, chances) in contests.iter().zip(&chances) {
            contest.add_gradient(&contest.wins[block], chances, &mut gradient);
        }
        add_pull(&gradient, blocks as f64 / (blocks.max(2) - 1) as f64);
    }
    // An imagined game could have gone to any seat, which is all the doubt that a clean sweep
    // shows.
    for TableWins { contest, .. } in tables.iter().filter(|table| table.imagined) {
        let shares: Vec<f64> = contest.agents.iter().map(|&(_, share)| share).collect();
        for (winner, share) in shares.iter().enumerate() {
            let wins: Vec<f64> = (0..shares.len()).map(|at| f64::from(at == winner)).collect();
            let mut gradient = vec![0.0; agents];
            contest.add_gradient(&wins, &shares, &mut gradient);
            add_pull(&gradient, *share);
        }
    }
    let mut independent = vec![vec![0.0; agents]; agents];
    for (table, chances) in tables.iter().zip(&chances) {
        table.contest.add_covariance(table.wins.iter().sum(), chances, &mut independent);
    }
    let estimate = |agent: usize| {
        // On independent games, the rating's variance is the inverse information's, about the mean.
        let contrast: Vec<f64> =
            (0..agents).map(|other| f64::from(other == agent) - 1.0 / agents as f64).collect();
        let inverse = dot(&information.solve(&contrast), &contrast);
        let wins_variance = independent[agent][agent];
        let per_win = (inverse / wins_variance).sqrt();
        let error = per_win
            * Floor::of_wins(wins_variance).raise(variances[agent].sqrt() / per_win, blocks as u64);
        Estimate::new(strengths[agent], error, blocks as u64).scaled(ELO_PER_NAT)
    };
    Some((0..agents).map(estimate).collect())
}

/// The likeliest strengths, by Newton's method. Long steps are cut short, since they can overshoot.
fn fit(agents: usize, tables: &[TableWins]) -> Option<Vec<f64>> {
    let mut strengths = vec![0.0; agents];
    for _ in 0..200 {
        let (gradient, information) = derivatives(tables, &strengths);
        let step = Cholesky::new(&information)?.solve(&gradient);
        let longest = step.iter().fold(0.0, |longest, part| part.abs().max(longest));
        for (strength, part) in strengths.iter_mut().zip(step) {
            *strength += part / longest.max(1.0);
        }
        if longest < 1e-10 {
            break;
        }
    }
    Some(strengths)
}

/// The gradient and the information matrix. Only differences of strength matter, so a constant is
/// added to the matrix, which makes it invertible and keeps the mean where it is.
fn derivatives(tables: &[TableWins], strengths: &[f64]) -> (Vec<f64>, Matrix) {
    let agents = strengths.len();
    let mut gradient = vec![0.0; agents];
    let mut information = vec![vec![0.0; agents]; agents];
    for TableWins { contest, wins, .. } in tables {
        let chances = contest.chances(strengths);
        contest.add_gradient(wins, &chances, &mut gradient);
        contest.add_covariance(wins.iter().sum(), &chances, &mut information);
    }
    let constant =
        (0..agents).map(|agent| information[agent][agent]).sum::<f64>() / (agents * agents) as f64;
    information.iter_mut().flatten().for_each(|entry| *entry += constant);
    (gradient, information)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(agents: [usize; 2], wins: impl IntoIterator<Item = [f64; 2]>) -> Contest {
        Contest {
            agents: agents.map(|agent| (agent, 0.5)).into(),
            wins: wins.into_iter().map(Vec::from).collect(),
        }
    }

    #[test]
    fn two_agents_match_the_pentanomial_elo() {
        let deals = [34, 54, 63, 64, 75].into_iter().zip(0..).flat_map(|(count, half_wins)| {
            std::iter::repeat_n(
                [f64::from(half_wins) / 2.0, 2.0 - f64::from(half_wins) / 2.0],
                count,
            )
        });
        let gap = ratings(2, &[pair([0, 1], deals)]).unwrap()[0].scaled(2.0);
        assert!(
            (gap.value - 55.58).abs() < 0.005
                && (gap.interval.unwrap()[1] - gap.value - 27.65).abs() < 0.2,
            "{gap:?}"
        );
    }

    #[test]
    fn a_chain_of_tables_gives_back_its_strengths() {
        // Strengths 100, 10 and 1, the last pair as one seat against four.
        let lone = Contest { agents: vec![(1, 0.2), (2, 0.8)], wins: vec![vec![10.0, 4.0]; 3] };
        let fitted = ratings(3, &[pair([0, 1], [[10.0, 1.0]; 3]), lone]).unwrap();
        assert!(
            fitted
                .iter()
                .zip([400.0, 0.0, -400.0])
                .all(|(fit, elo)| (fit.value - elo).abs() < 1e-6),
            "{fitted:?}"
        );
    }

    #[test]
    fn ten_games_split_deal_by_deal_are_as_uncertain_as_any_ten() {
        // The gap's standard error is 1/√(10 × ½ × ½) nats.
        let gap = ratings(2, &[pair([0, 1], [[1.0, 1.0]; 5])]).unwrap()[0].scaled(2.0);
        assert!(
            (gap.interval.unwrap()[1] - 1.959_964 * ELO_PER_NAT / 2.5f64.sqrt()).abs() < 1e-3,
            "{gap:?}"
        );
    }

    #[test]
    fn a_clean_sweep_is_finite_and_uncertain() {
        let winner = ratings(2, &[pair([0, 1], [[1e9, 0.0]; 256])]).unwrap()[0];
        let [low, high] = winner.interval.unwrap();
        assert!(winner.value > 2000.0 && high.is_finite() && high - low > 200.0, "{winner:?}");
    }
}
