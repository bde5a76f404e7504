use std::cmp::Ordering;

use super::{
    testing::{experiment, play, seeded, watch},
    *,
};

#[test]
fn standings_count_only_the_deals_that_every_table_has_played() {
    let experiment = experiment("pishti a=greedy b=greedy c=greedy --against random --hands 6");
    let mut unfinished_deals = 0;
    watch(&experiment, |progress| {
        let results = Results::new(&experiment, progress);
        assert!(results.summary.iter().all(|row| row.score.deals == progress.games / 6));
        let margins = [0, 1, 2].map(|agent| results.row(agent, Some(3)).unwrap().score.margin);
        assert_eq!(margins, [margins[0]; 3]);
        unfinished_deals += usize::from(progress.games % 6 > 1);
    });
    assert!(unfinished_deals >= 4, "no table was ever ahead of another");
}

#[test]
fn one_deal_gives_no_verdict() {
    for command in [
        "pits greedy --self-play --hands 5",
        "pits greedy random --hands 20",
        "pishti safest random --games 2",
    ] {
        assert!(matches!(play(command).findings()[..], [Finding::TooFewDeals]), "{command}");
    }
}

#[test]
fn the_best_of_several_seats_is_held_to_a_higher_standard() {
    let mut results = play("pits random --self-play --hands 500");
    let mut edge_at = |value: f64| {
        for row in &mut results.seats {
            let value = if row.side == 3 { value } else { -value / 4.0 };
            row.score.margin = Some(Estimate { value, interval: Some([value - 1.0, value + 1.0]) });
        }
        let [Finding::Seat { best, among: 5 }] = results.findings()[..] else {
            panic!("not about five seats")
        };
        assert!(matches!(best.basis, Basis::Side(3)));
        best.shows
    };
    // With 99 degrees of freedom, a 99% interval is 1.324 times as wide as one of 95%.
    assert_eq!([edge_at(1.31), edge_at(1.34)], [Ordering::Equal, Ordering::Greater]);
}

#[test]
fn an_agent_that_cheats_leads_nothing() {
    for design in ["", " --against random"] {
        let results =
            play(&format!("pishti cheat:iterations=50 greedy counter{design} --hands 40"));
        assert_eq!(results.contenders(), [2, 1]);
        assert_eq!(results.ranking().last(), Some(&0));
        assert!(
            results
                .caveats()
                .iter()
                .any(|caveat| matches!(caveat, Caveat::Cheats(agents) if agents == &[0]))
        );
    }
}

#[test]
fn a_cycle_is_named_and_the_ratings_are_said_to_fit_badly() {
    let mut results = play("pishti a=greedy b=greedy c=greedy d=greedy --games 20");
    assert!(results.caveats().is_empty());
    // Rock, paper and scissors, whose ratings are all equal.
    results.ratings.fill(Some(Estimate { value: 0.0, interval: None }));
    for row in &mut results.summary {
        let value = match (row.meeting.agent, row.meeting.opponent.unwrap()) {
            (1, 2) | (2, 3) | (3, 1) => 0.7,
            (2, 1) | (3, 2) | (1, 3) => 0.3,
            _ => 0.5,
        };
        row.score.win_rate = Some(Estimate { value, interval: Some([value - 0.05, value + 0.05]) });
    }
    let [Caveat::Cycle(duels), Caveat::PoorFit { misses: 3, tables: 6, worst }] =
        &results.caveats()[..]
    else {
        panic!("{:?}", results.caveats())
    };
    assert_eq!(
        duels.iter().map(|duel| (duel.agent, duel.other)).collect::<Vec<_>>(),
        [(1, 2), (2, 3), (3, 1)]
    );
    assert!((worst.foretold - 0.5).abs() < 1e-9);
}

#[test]
fn a_misfit_counts_only_if_it_is_large_enough_to_matter() {
    let mut results = play("pishti a=greedy b=greedy c=greedy --games 200");
    results.ratings.fill(Some(Estimate { value: 0.0, interval: None }));
    let mut is_remarked = |value: f64| {
        for row in results.summary.iter_mut().filter(|row| row.meeting.table == 0) {
            row.score.win_rate =
                Some(Estimate { value, interval: Some([value - 0.001, value + 0.001]) });
        }
        results.caveats().iter().any(|caveat| matches!(caveat, Caveat::PoorFit { .. }))
    };
    assert_eq!([is_remarked(0.515), is_remarked(0.525), is_remarked(0.475)], [false, true, true]);
}

#[test]
fn equal_agents_are_seldom_said_to_fit_badly() {
    let runs = seeded("pishti a=random b=random c=random d=random --hands 60", 200);
    let remarked = runs.filter(|results| !results.caveats().is_empty()).count();
    assert!(remarked <= 10, "{remarked} of 200");
}

#[test]
fn faults_are_laid_to_the_agent_that_made_them() {
    for (command, expected) in [
        ("pishti greedy random --hands 2", [(0, 3)].as_slice()),
        ("pits greedy --against random --hands 5", &[(0, 3), (1, 4)]),
    ] {
        let mut results = play(command);
        assert!(results.faults().is_none());
        results.summary[0].score.faults = 3;
        match results.summary.get_mut(1) {
            Some(mirror) => mirror.opponent_faults = 3,
            None => results.summary[0].opponent_faults = 4,
        }
        assert!(
            matches!(&results.caveats()[..], [Caveat::Faults(agents)] if agents == expected),
            "{command}"
        );
    }
}
