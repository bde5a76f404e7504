//! How often the intervals hold the truth, in real runs. `CALIBRATION_RUNS` sets the number of
//! seeds, and `--nocapture` shows the shares.

use std::ops::Range;

use super::{
    Caveat, Finding, Metric, Results,
    testing::{play, seeded},
};
use crate::{stats::Estimate, testing::calibration_runs};

const FIGURES: [&str; 4] = ["win rate", "margin", "rating", "paired difference"];

/// The first agent's estimate of each of [`FIGURES`].
fn figures(results: &Results) -> [Option<Estimate>; 4] {
    let score = &results.summary[0].score;
    [
        score.win_rate,
        score.margin,
        results.ratings[0],
        results.comparisons.first().and_then(|row| row.difference),
    ]
}

/// For each figure, how many intervals held the truth, and how many there were.
fn coverage(command: &str, seeds: u64, truth: impl Fn(&Results) -> [f64; 4]) -> [[u64; 2]; 4] {
    let mut counts = [[0; 2]; 4];
    for results in seeded(command, seeds) {
        for ((figure, truth), [held, all]) in
            figures(&results).into_iter().zip(truth(&results)).zip(&mut counts)
        {
            if let Some([low, high]) = figure.and_then(|figure| figure.interval) {
                assert!(high - low > 1e-6, "{command} gives an interval of no width");
                *held += u64::from(low <= truth && truth <= high);
                *all += 1;
            }
        }
    }
    let shares = counts.map(|[held, all]| {
        if all > 0 { format!("{:.1}%", 100.0 * held as f64 / all as f64) } else { String::new() }
    });
    println!("| `{command}` | {} |", shares.join(" | "));
    counts
}

fn between_equals(results: &Results) -> [f64; 4] {
    [Metric::WinRate.par(&results.experiment), 0.0, 0.0, 0.0]
}

/// Each figure is pooled over the designs, which makes the test tight at little cost.
#[test]
fn intervals_hold_the_truth_for_equal_agents() {
    let designs = [
        "pishti a=greedy b=greedy --hands 200",
        "pishti a=random b=random c=random --hands 120",
        "pits a=random b=random --mixed --hands 200",
        "pits a=random b=random c=random --mixed --hands 210",
    ];
    let counts = designs.map(|command| coverage(command, calibration_runs(500), between_equals));
    for (at, name) in FIGURES.into_iter().enumerate() {
        let [held, all] =
            [0, 1].map(|part| counts.iter().map(|design| design[at][part]).sum::<u64>() as f64);
        assert!(all >= 1000.0 && (0.93..=0.97).contains(&(held / all)), "{name}: {held} of {all}");
    }
}

/// Small samples of agents that are alike, or that nearly always win, against the figures of a long
/// run.
#[test]
fn intervals_hold_the_truth_in_small_samples() {
    let mut pooled = [[0; 2]; 4];
    for (design, unit, long) in [
        ("pishti counter safest", "games", 10_000),
        ("pishti counter counter:last_take=false", "games", 10_000),
        ("pishti counter counter:last_take=false", "hands", 100_000),
        ("pishti counter safest --against random", "games", 10_000),
        ("pishti counter counter:last_take=false --against safest", "hands", 100_000),
        ("pits greedy random", "hands", 60_000),
    ] {
        let truth = figures(&play(&format!("{design} --{unit} {long} --seed 1M")));
        let truth = truth.map(|figure| figure.map_or(0.0, |figure| figure.value));
        for size in [10, 50] {
            let seeds = calibration_runs(200);
            let counts = coverage(&format!("{design} --{unit} {size}"), seeds, |_| truth);
            for ((name, [held, all]), pool) in FIGURES.into_iter().zip(counts).zip(&mut pooled) {
                let least = 0.95 * all as f64 - 3.0 * (0.95 * 0.05 * all as f64).sqrt();
                assert!(held as f64 >= least, "{design}, {size} {unit}, {name}: {held} of {all}");
                *pool = [pool[0] + held, pool[1] + all];
            }
        }
    }
    assert!(pooled.iter().all(|&[held, all]| all >= 800 && 100 * held >= 95 * all), "{pooled:?}");
}

/// Whether the verdict claims any difference.
fn claims_something(results: &Results) -> bool {
    let claims = |finding: Finding| match finding {
        Finding::Lone(duels) | Finding::RoundRobin(duels) | Finding::Candidates(duels) => {
            duels.iter().any(|duel| duel.order.is_ne())
        }
        Finding::Seat { best, .. } => best.shows.is_ne(),
        other => panic!("{other:?}"),
    };
    let has_cycle = results.caveats().iter().any(|caveat| matches!(caveat, Caveat::Cycle(_)));
    has_cycle || results.findings().into_iter().any(claims)
}

#[test]
fn verdicts_between_equals_hold_back_in_every_design() {
    let equals = |salts: Range<u32>| {
        salts.map(|salt| format!("dice:salt={salt}")).collect::<Vec<_>>().join(" ")
    };
    let seeds = calibration_runs(60);
    for (game, agents, against, size) in [
        ("pishti", 1, 12, "--hands 100"),
        ("pishti", 1, 12, "--games 20"),
        ("pishti", 5, 0, "--hands 100"),
        ("pishti", 4, 3, "--hands 100"),
        ("pits", 2, 0, "--hands 100"),
        ("pits", 1, 6, "--hands 100"),
        ("pits", 4, 0, "--hands 100 --mixed"),
    ] {
        let opponents = if against > 0 {
            format!(" --against {}", equals(100..100 + against))
        } else {
            String::new()
        };
        let command = format!("{game} {}{opponents} {size}", equals(1..1 + agents));
        let false_verdicts = seeded(&command, seeds).filter(claims_something).count() as f64;
        let seeds = seeds as f64;
        println!(
            "| {game} | {agents} | {against} | `{size}` | {:.1}% |",
            100.0 * false_verdicts / seeds
        );
        assert!(
            false_verdicts <= 0.05 * seeds + 2.0 * (0.95 * 0.05 * seeds).sqrt(),
            "{command}: {false_verdicts}"
        );
    }
}

#[test]
fn luck_free_intervals_hold_the_mean_of_a_long_plain_run() {
    let design = "pishti counter --against learned";
    let seeds = calibration_runs(16);
    let truth = play(&format!("{design} --hands {} --seed 1M", 2000 * seeds)).summary[0]
        .score
        .margin
        .unwrap();
    let command = format!("{design} --hands 20 --aivat");
    let margins: Vec<Estimate> =
        seeded(&command, seeds).map(|run| run.summary[0].score.aivat_margin.unwrap()).collect();
    let held = margins.iter().filter(|margin| margin.side_of(truth.value).is_eq()).count() as f64;
    let seeds = seeds as f64;
    let sum = margins.iter().map(|margin| margin.value).sum::<f64>();
    println!("{held} of {seeds} hold {truth:.3?}, and their mean is {:.3}", sum / seeds);
    assert!((held - 0.95 * seeds).abs() <= 3.0 * (0.95 * 0.05 * seeds).sqrt(), "{held} of {seeds}");
}
