//! Who sits where, on which decks: partners and fresh deals.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::{Lab, number};

#[test]
fn a_candidate_has_its_partner_in_each_seat_and_the_sides_share_their_points() {
    let lab = Lab::new();
    let out = lab
        .run(
            "tournament pishti-teams a=counter --partner p=greedy --against o=safest \
         --hands 4 --log --per-game --out run",
        )
        .ok();
    assert!(out.contains("with the partner p"), "{out}");
    let games = lab.log("run/log.jsonl");
    let seatings: Value = games.iter().map(|game| game["agents"].clone()).collect();
    assert_eq!(
        seatings,
        json!([
            ["a", "o", "p", "o"],
            ["o", "a", "o", "p"],
            ["p", "o", "a", "o"],
            ["o", "p", "o", "a"]
        ])
    );
    let points =
        |game: usize, seat: usize| games[game]["hands"][0]["points"][seat].as_f64().unwrap();
    assert!(
        (0..4).all(|game| points(game, 0) == points(game, 2) && points(game, 1) == points(game, 3))
    );
    let margin: f64 = (0..4).map(|game| points(game, game % 2) - points(game, 1 - game % 2)).sum();
    assert_eq!(number(&lab.rows("run/summary.csv")[0], "margin"), margin / 4.0);
    let agents: Vec<String> =
        lab.rows("run/games.csv").iter().map(|row| row["agent"].clone()).collect();
    assert_eq!(agents.concat(), "aooaaooa");

    lab.run("reproduce run").ok();
    lab.run(
        "tournament pishti-teams a=counter --partner p=random --against o=safest --hands 4 --log \
         --per-game --out run",
    )
    .fails(2, &["`partner`"]);
    lab.run("tournament pishti counter random --partner greedy").fails(2, &["partnerships"]);
    lab.run("tournament pishti-teams counter random --partner cheat").fails(2, &["honest"]);
}

#[test]
fn fresh_deals_are_each_played_once_at_a_table() {
    let lab = Lab::new();
    let command = "tournament pits counter --hands 50 --log";
    lab.run(&format!("{command} --against greedy --out repeated")).ok();
    lab.run(&format!("{command} --against greedy --fresh-deals --out fresh")).ok();
    assert!(
        lab.run(&format!("{command} --self-play --out alone"))
            .ok()
            .contains("50 hands a table on 50 deals")
    );
    let decks = |run| {
        lab.log(&format!("{run}/log.jsonl"))
            .iter()
            .map(|game| game["hands"][0]["deck"].to_string())
            .collect::<BTreeSet<_>>()
    };
    assert_eq!([decks("repeated").len(), decks("fresh").len()], [10, 50]);
    assert!(decks("repeated").is_subset(&decks("fresh")) && decks("alone") == decks("fresh"));
    assert_eq!(lab.rows("alone/summary.csv")[0]["deals"], "50");
    lab.run("reproduce fresh --sample 3").ok();
}

#[test]
fn calibrate_prints_a_command_that_runs() {
    let lab = Lab::new();
    let out = lab.run("calibrate pishti mc:rollout=greedy it=ismcts counter --time 200us").ok();
    assert!(
        out.contains("mc:rollout=greedy,rollouts=")
            && out.contains("it=ismcts:iterations=")
            && out.contains("no budget"),
        "{out}"
    );
    lab.run(&format!(
        "{} --hands 2",
        out.lines().last().unwrap().trim().trim_start_matches("cardlab")
    ))
    .ok();
    lab.run("calibrate pishti mc --time 1").fails(2, &["unit", "1ms"]);
}
