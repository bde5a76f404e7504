//! The fixed baselines against figures from independent implementations of the rules.

use cardlab::{Registry, Results, Tournament};

fn run(tournament: Tournament) -> Results {
    tournament.run(&Registry::new()).unwrap()
}

/// The first agent's mean points in each seat.
fn points_by_seat(results: &Results, seats: usize) -> Vec<f64> {
    let text = results.csv("seats.csv").unwrap();
    let rows =
        csv::Reader::from_reader(text.as_bytes()).into_deserialize::<std::collections::BTreeMap<String, String>>();
    rows.take(seats).map(|row| row.unwrap()["points"].parse().unwrap()).collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert!(
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < tolerance),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn pishti_baselines_match() {
    let random = run(Tournament::new("pishti", ["random", "random"]).hands(1_000_000));
    assert_near(&points_by_seat(&random, 2), &[9.695, 9.718], 0.04);
    let safest = run(Tournament::new("pishti", ["safest"]).against(["random", "greedy"]).hands(100_000));
    assert_near(
        &["random", "greedy"].map(|opponent| safest.figure("safest", opponent, "margin").unwrap()),
        &[12.5, 4.8],
        0.2,
    );
}

#[test]
fn pits_baselines_match() {
    for (agent, points, moves) in
        [("random", [0.657, 0.574, 0.576, 0.595, 0.599], 111.8), ("greedy", [0.939, 0.539, 0.504, 0.497, 0.521], 78.2)]
    {
        let results = run(Tournament::new("pits", [agent]).against([agent]).hands(100_000));
        assert_near(&points_by_seat(&results, 5), &points, 0.03);
        let timing = results.csv("timing.csv").unwrap();
        let all_moves: f64 = timing.lines().nth(1).unwrap().split(',').nth(6).unwrap().parse().unwrap();
        assert_near(&[all_moves / 100_000.0], &[moves], 0.35);
    }
    let greedy = run(Tournament::new("pits", ["greedy"]).against(["random"]).hands(30_000));
    assert_near(&[greedy.figure("greedy", "random", "points").unwrap()], &[1.604], 0.02);
}
