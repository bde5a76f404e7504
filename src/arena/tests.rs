use super::*;
use crate::{
    Tournament,
    experiment::{Draft, Typed},
    testing::calibration_runs,
};

#[test]
fn a_mixed_table_evens_out_seats_and_neighbours() {
    for agents in 2..=5 {
        let draft = Draft {
            game: Typed::from(&"pits"),
            agents: vec![Typed::from(&"random"); agents],
            mixed: Some(Typed::from(&true)),
            ..Draft::default()
        };
        let table = &Schedule::new(&draft.resolve(&Registry::new()).unwrap().0).tables[0];
        let (mut seated, mut follows) = (vec![[0; 5]; agents], vec![vec![0; agents]; agents]);
        for deal in 0..500 {
            for seating in (0..5).map(|rotation| table.seating(deal, rotation, 5).map(usize::from)) {
                (0..5).for_each(|seat| seated[seating[seat]][seat] += 1);
                follows[seating[0]][seating[1]] += 1;
            }
            if agents == 5 || (deal + 1).is_multiple_of(agents as u64) {
                assert!(seated.iter().flatten().all(|&count| count == seated[0][0]), "{seated:?}");
                let pairs = || {
                    (0..agents)
                        .flat_map(|a| (0..agents).filter(move |&b| a != b).map(move |b| (a, b)))
                        .map(|(a, b)| follows[a][b])
                };
                assert!(
                    pairs().max().unwrap() - pairs().min().unwrap() <= 1,
                    "{agents} agents, deal {deal}: {follows:?}"
                );
            }
        }
    }
}

/// The share of seeds on which the interval of each of win rate, margin, rating and paired
/// difference holds the truth, for the first of equal agents.
fn coverage(tournament: &Tournament, opponent: &str, par: f64, seeds: u64) -> Vec<f64> {
    let mut held: Vec<u64> = Vec::new();
    for seed in 0..seeds {
        let results = tournament.clone().seed(seed).threads(1).run(&Registry::new()).unwrap();
        let in_summary =
            |name: &str| ["low", "high"].map(|end| results.figure("a", opponent, &format!("{name}_{end}")).unwrap());
        let in_first_row = |file, low: usize| {
            let text = results.csv(file)?;
            let cells: Vec<&str> = text.lines().nth(1)?.split(',').collect();
            // Where equal agents only trade places, they play the very same games and tie exactly.
            let interval = [low, low + 1].map(|column| cells[column].parse().unwrap());
            (interval != [0.0; 2]).then_some((interval, 0.0))
        };
        let intervals = [
            Some((in_summary("win_rate"), par)),
            Some((in_summary("margin"), 0.0)),
            in_first_row("ratings.csv", 2),
            in_first_row("comparisons.csv", 5),
        ];
        held.resize(intervals.iter().flatten().count(), 0);
        for (count, ([low, high], truth)) in held.iter_mut().zip(intervals.into_iter().flatten()) {
            *count += u64::from(low <= truth && truth <= high);
        }
    }
    held.into_iter().map(|count| count as f64 / seeds as f64).collect()
}

/// `CALIBRATION_RUNS` sets the number of seeds, and `--nocapture` shows the shares.
#[test]
fn intervals_hold_the_truth_for_equal_agents() {
    let seeds = calibration_runs(120);
    let equals = |game, count| Tournament::new(game, ["a=greedy", "b=greedy", "c=greedy"].into_iter().take(count));
    for (name, tournament, opponent, par) in [
        ("Pishti hands", equals("pishti", 2).hands(600), "b", 0.5),
        ("Pishti games, round robin", equals("pishti", 3).games(200), "b", 0.5),
        ("Pits hands, round robin", Tournament::new("pits", ["a=random", "b=random"]).hands(500), "b", 0.2),
        ("Pits hands, two mixed", Tournament::new("pits", ["a=random", "b=random"]).mixed().hands(600), "field", 0.2),
        (
            "Pits hands, three mixed",
            Tournament::new("pits", ["a=random", "b=random", "c=random"]).mixed().hands(600),
            "field",
            0.2,
        ),
    ] {
        let shares = coverage(&tournament, opponent, par, seeds);
        println!("{name}: {shares:?}");
        let tolerance = 3.5 * (0.95 * 0.05 / seeds as f64).sqrt();
        assert!(shares.iter().all(|share| (share - 0.95).abs() < tolerance), "{name}: {shares:?}");
        assert!(shares.iter().any(|&share| share < 0.99), "{name}: the intervals are too wide");
    }
}
