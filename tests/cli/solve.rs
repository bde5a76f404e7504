//! `solve`, the exact `exploit`, and `train --solver`.

use serde_json::Value;

use crate::harness::{Lab, number};

fn vector() -> Value {
    let vectors = include_str!("../vectors/pishti-last-rounds.jsonl");
    serde_json::from_str(vectors.lines().next().unwrap()).unwrap()
}

#[test]
fn solve_gives_the_exact_value_of_a_last_round() {
    let lab = Lab::new();
    let vector = vector();
    let position = vector["position"].to_string();
    let solution: Value = serde_json::from_str(&lab.feed("solve --json", &position).ok()).unwrap();
    let real = |value: &Value| value.as_f64().unwrap();
    assert!((real(&solution["value"]) - real(&vector["value"])).abs() < 0.003);
    assert!(real(&solution["exploitability"]) < 0.005);
    let moves = solution["moves"].as_array().unwrap();
    assert_eq!(moves.len(), 4);
    assert!((moves.iter().map(|mv| real(&mv["probability"])).sum::<f64>() - 1.0).abs() < 1e-9);
    assert!(lab.feed("solve", &position).ok().contains("+5.20"));
    let advice: Value =
        serde_json::from_str(&lab.feed("advise --agent solver --json", &position).ok()).unwrap();
    assert_eq!(advice["moves"][0]["value"], moves[0]["value"]);
}

#[test]
fn what_cannot_be_solved_is_refused() {
    let lab = Lab::new();
    lab.feed("solve --iterations 0", "").fails(2, &["--iterations"]);
    lab.feed("solve", "").fails(2, &["no position"]);
    let mut position = vector()["position"].clone();
    position["game"] = "pishti-teams".into();
    lab.feed("solve", &position.to_string()).fails(2, &["pishti-teams has no solver"]);
    lab.run("train pits --solver --out value").fails(2, &["pits has no solver"]);
    lab.run("train pits --distil --out weights").fails(2, &["pits has no solver"]);
    lab.run("train pishti --distil --percent 151 --out weights").fails(2, &["150 at most"]);
    lab.run("train pishti --solver --seed 2 --out value").fails(2, &["--seed"]);
    let taker = lab.run("tournament pishti solver random --hands 2 --rule face_down=taker");
    assert!(taker.status != Some(0) && taker.err.contains("face_down=taker"), "{}", taker.err);
}

#[test]
fn exploit_computes_a_best_response_in_each_round() {
    let lab = Lab::new();
    lab.run("exploit pishti greedy --hands 1 --out exact").ok();
    let rows = lab.rows("exact/exploitability.csv");
    let rounds: Vec<&str> = rows.iter().map(|row| row["round"].as_str()).collect();
    assert_eq!(rounds, ["1", "2", "3", "4", "5", "6", "all"]);
    let sum: f64 = rows[..6].iter().map(|row| number(row, "exploitability")).sum();
    assert!((sum - number(&rows[6], "exploitability")).abs() < 1e-4);
    // A trained attacker wins about seven points.
    assert!((4.0..12.0).contains(&sum), "{sum}");
}
