//! Hands a second through the whole arena, on one thread: `cargo bench`.

use cardlab::{Registry, Tournament};
use criterion::{Criterion, Throughput};

/// Each agent plays `random`, on enough hands to dwarf the start of a run.
const CASES: [(&str, &str, u64); 13] = [
    ("pishti", "random", 100_000),
    ("pishti", "greedy", 100_000),
    ("pishti", "safest", 50_000),
    ("pishti", "counter", 50_000),
    ("pishti", "mc", 200),
    ("pishti", "ismcts", 20),
    ("pishti", "expert", 4),
    ("pits", "random", 10_000),
    ("pits", "greedy", 10_000),
    ("pits", "counter", 5_000),
    ("pits", "mc", 5),
    ("pits", "ismcts", 5),
    ("pits", "expert", 5),
];

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let registry = Registry::new();
    for (game, agent, hands) in CASES {
        let tournament = Tournament::new(game, [agent]).against(["random"]).hands(hands).threads(1);
        let mut group = criterion.benchmark_group(game);
        group.throughput(Throughput::Elements(hands));
        group.bench_function(agent, |bencher| {
            bencher.iter(|| tournament.run(&registry).expect("the agents are built in"))
        });
    }
    criterion.final_summary();
}
