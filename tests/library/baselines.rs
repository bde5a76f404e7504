//! The fixed baselines against figures from independent implementations of the rules.

use std::collections::BTreeMap;

use cardlab::{Registry, Results, Tournament};

fn run(tournament: Tournament) -> Results {
    tournament.run(&Registry::new()).unwrap()
}

/// A column of a CSV file.
fn column(results: &Results, file: &str, name: &str) -> Vec<f64> {
    let text = results.csv(file).unwrap();
    let rows =
        csv::Reader::from_reader(text.as_bytes()).into_deserialize::<BTreeMap<String, String>>();
    rows.map(|row| row.unwrap()[name].parse().unwrap()).collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert!(
        found.len() == expected.len()
            && found
                .iter()
                .zip(expected)
                .all(|(found, expected)| (found - expected).abs() < tolerance),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn pishti_baselines_match() {
    let random = run(Tournament::new("pishti", ["random", "random"]).hands(1_000_000));
    assert_near(&column(&random, "seats.csv", "points"), &[9.695, 9.718, 9.695, 9.718], 0.04);
    let safest =
        run(Tournament::new("pishti", ["safest"]).against(["random", "greedy"]).hands(100_000));
    assert_near(
        &["random", "greedy"].map(|opponent| safest.figure("safest", opponent, "margin").unwrap()),
        &[12.5, 4.8],
        0.2,
    );
}

#[test]
fn pits_baselines_match() {
    for (agent, points, moves) in [
        ("random", [0.657, 0.574, 0.576, 0.595, 0.599], 111.8),
        ("greedy", [0.939, 0.539, 0.504, 0.497, 0.521], 78.2),
    ] {
        let results = run(Tournament::new("pits", [agent]).against([agent]).hands(100_000));
        assert_near(&column(&results, "seats.csv", "points"), &points, 0.03);
        assert_near(&[column(&results, "timing.csv", "run_moves")[0] / 100_000.0], &[moves], 0.35);
    }
    let greedy = run(Tournament::new("pits", ["greedy"]).against(["random"]).hands(30_000));
    assert_near(&[greedy.figure("greedy", "random", "points").unwrap()], &[1.604], 0.02);
}
