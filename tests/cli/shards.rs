use crate::harness::Lab;

#[test]
fn merged_shards_are_the_bytes_of_one_run() {
    // The last has more shards than deals.
    for kind in [
        "pishti random greedy --against safest --games 1400",
        "pits random greedy counter --mixed --games 30",
        "pits random greedy --hands 10",
    ] {
        let lab = Lab::new();
        let command = format!("tournament {kind} --per-game --log");
        lab.run(&format!("{command} --out whole")).ok();
        for shard in [2, 0, 1] {
            lab.run(&format!("{command} --shard {shard}/3 --out parts")).ok();
        }
        assert!(!lab.path("parts/shard-0-of-3/summary.csv").exists());
        lab.run("merge parts").ok();
        lab.assert_same("whole", "parts");
        lab.run("merge parts/shard-1-of-3 parts/shard-2-of-3 parts/shard-0-of-3 --out named").ok();
        lab.assert_same("whole", "named");
        lab.run("reproduce named --sample 2").ok();
    }
}

#[test]
fn missing_repeated_foreign_and_damaged_shards_are_refused_by_name() {
    let lab = Lab::new();
    let shard = |rest: &str| lab.run(&format!("tournament pishti random greedy --log {rest}")).ok();
    shard("--shard 0/2 --out a");
    shard("--shard 1/2 --out b");
    shard("--shard 1/2 --out seeded --seed 2");
    shard("--shard 1/3 --out thirds");
    lab.run("merge a").fails(2, &["missing", "shard-1-of-2"]);
    lab.run("merge a b a --out run").fails(2, &["shard-0-of-2 is repeated"]);
    lab.run("merge a seeded --out run").fails(2, &["seeded/shard-1-of-2", "`seed`"]);
    lab.run("merge a thirds --out run").fails(2, &["thirds/shard-1-of-3"]);
    lab.run("merge a b --out a/shard-0-of-2 --force").fails(2, &["one of the shards"]);
    lab.edit("b/shard-1-of-2/manifest.json", "\"revision\": 1", "\"revision\": 2");
    lab.run("merge a b --out run").fails(2, &["`random` is at revision 2"]);
    lab.edit("b/shard-1-of-2/manifest.json", "\"revision\": 2", "\"revision\": 1");
    lab.run("merge a b --out good").ok();
    lab.edit("b/shard-1-of-2/log.jsonl", "greedy", "GREEDY");
    lab.run("merge a b --out run").fails(2, &["b/shard-1-of-2/log.jsonl is damaged"]);
    lab.run("merge a b --out good --force").fails(2, &["damaged"]);
    assert!(!lab.path("run/summary.csv").exists() && lab.path("good/summary.csv").exists());
}
