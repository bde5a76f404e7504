//! What `experiments/slurm.sh` asks of a stand-in for Slurm. `.ci/slurm` runs it on a real one.

use crate::{
    harness::{CARDLAB, Lab, Ran},
    reuse::BOT,
};

/// Notes its arguments, and answers with a job's number on the cluster `east`.
const SBATCH: &str = r#"echo "$*" >> submitted; echo "$(($(wc -l < submitted) + 100));east""#;
const SCONTROL: &str =
    r#"case $1 in *west) echo "MaxArraySize  = 400" ;; *) echo "MaxArraySize  = 1001" ;; esac"#;

fn submit(arguments: &str) -> (Ran, Vec<String>) {
    let lab = Lab::new();
    lab.write("a.toml", "game = 'pishti'\nagents = ['greedy', 'random']");
    submit_in(&lab, arguments)
}

fn submit_in(lab: &Lab, arguments: &str) -> (Ran, Vec<String>) {
    lab.write_program("bin/sbatch", &format!("#!/bin/sh\n{SBATCH}\n"));
    lab.write_program("bin/scontrol", &format!("#!/bin/sh\n{SCONTROL}\n"));
    lab.write("submitted", "");
    let path = format!("{}:{}", lab.path("bin").display(), std::env::var("PATH").unwrap());
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/experiments/slurm.sh");
    let ran = Ran::of(lab.start(
        "env",
        &format!("'PATH={path}' 'CARDLAB={CARDLAB}' bash '{script}' a.toml {arguments}"),
    ));
    (ran, lab.read("submitted").lines().map(String::from).collect())
}

#[test]
fn arrays_fit_every_cluster_and_all_jobs_go_to_the_first_that_is_chosen() {
    let (ran, jobs) = submit("900 run --at-once=7 -- -M east,west --time=5");
    assert_eq!(ran.ok(), "101,102,103 104\n");
    let expected = [
        "--time=5 --clusters=east,west --array=0-399%7 /dev/stdin 0 900 ",
        "--time=5 --clusters=east --array=0-399%7 --dependency=afterany:101 /dev/stdin 400 900 ",
        "--time=5 --clusters=east --array=0-99%7 --dependency=afterany:102 /dev/stdin 800 900 ",
        "--time=5 --clusters=east --dependency=afterany:101:102:103 /dev/stdin /",
    ];
    assert!(
        jobs.len() == 4 && jobs.iter().zip(expected).all(|(job, part)| job.contains(part)),
        "{jobs:#?}"
    );
}

#[test]
fn a_users_array_is_not_given_to_the_merge() {
    for option in ["--array=0-3%2", "--array 0-3%2", "-a0-3%2"] {
        let (_, jobs) = submit(&format!("4 run -- {option}"));
        assert!(
            jobs.len() == 2 && jobs[0].contains("--array=0-3%2 ") && !jobs[1].contains("0-3%2"),
            "{jobs:#?}"
        );
    }
}

#[test]
fn flags_that_would_fail_every_task_are_refused_first() {
    for (flags, reason) in [
        ("--out x", "--out"),
        ("--threads 0", "--threads"),
        ("--time=5", "after --"),
        ("--at-once", "--at-once"),
    ] {
        let (ran, jobs) = submit(&format!("4 run {flags}"));
        ran.fails(2, &[reason]);
        assert_eq!(jobs, [""; 0]);
    }
}

#[test]
fn nothing_is_submitted_that_a_task_or_the_merge_would_refuse() {
    let lab = Lab::new();
    let refused = |arguments: &str, reason: &str| {
        let (ran, jobs) = submit_in(&lab, arguments);
        ran.fails(2, &[reason]);
        assert_eq!(jobs, [""; 0]);
    };
    let experiment =
        |rest: &str| lab.write("a.toml", format!("game = 'pishti'\nhands = 4\n{rest}"));
    for (rest, reason) in [
        ("agents = ['greedy', 'gready']", "gready"),
        ("agents = ['greedy', 'learned:weights=absent']", "cannot read"),
        ("agents = ['greedy', 'exec:./absent']", "cannot start"),
        ("agents = ['greedy', 'random']\nsprt = [0, 5]", "cannot be split"),
    ] {
        experiment(rest);
        refused("2 run --allow-exec", reason);
    }
    lab.write("bot.sh", BOT);
    experiment("agents = ['greedy', 'exec:sh bot.sh']");
    refused("2 run", "add --allow-exec");
    let (_, jobs) = submit_in(&lab, "2 run --allow-exec");
    assert!(
        jobs.len() == 2 && !jobs[0].contains("--unchanged") && jobs[1].ends_with("--unchanged"),
        "{jobs:#?}"
    );

    lab.run("run a.toml --allow-exec --out run --shard 1/2").ok();
    refused("2 run --allow-exec", "add --unchanged");
    refused("3 run --allow-exec --unchanged", "SHARDS must be 2");
    refused("2 run --allow-exec --unchanged --log", "different run");
    submit_in(&lab, "2 run --allow-exec --unchanged").0.ok();
    lab.write("run/summary.csv", "mine");
    refused("2 run --allow-exec --unchanged", "summary.csv is in the way");
    assert!(
        !lab.path("run/shard-0-of-2").exists() && !lab.path("run/shard-1-of-2/replaced").exists()
    );
}
