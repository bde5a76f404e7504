use std::{
    process::Child,
    thread::sleep,
    time::{Duration, Instant},
};

use crate::harness::{CARDLAB, Lab, Ran};

const SWEEP: &str =
    "tournament pishti greedy ismcts:iterations={10,40} --hands 400 --per-game --log";

pub fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_so() {
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        sleep(Duration::from_millis(2));
    }
}

pub fn signal(lab: &Lab, child: Child, name: &str) -> Ran {
    Ran::of(lab.start("sh", &format!("-c 'kill -s {name} {}'", child.id()))).ok();
    Ran::of(child)
}

/// Starts a run, and waits until its log is past `bytes`.
fn started(lab: &Lab, command: &str, folder: &str, bytes: u64) -> Child {
    let child = lab.start(CARDLAB, command);
    let is_past = |name| {
        lab.path(&format!("{folder}/{name}")).metadata().is_ok_and(|file| file.len() > bytes)
    };
    wait_until("the log to grow", || is_past("log.jsonl.partial") || is_past("log.jsonl"));
    child
}

#[test]
fn a_run_that_is_stopped_again_and_again_ends_with_the_same_bytes() {
    let lab = Lab::new();
    lab.run(&format!("{SWEEP} --out whole")).ok();
    let size = lab.read("whole/log.jsonl").len() as u64;
    for (step, name) in (1..).zip(["KILL", "INT", "KILL", "TERM", "KILL"]) {
        let child = started(
            &lab,
            &format!("{SWEEP} --out broken --threads {step}"),
            "broken",
            size * step / 8,
        );
        signal(&lab, child, name);
    }
    lab.run(&format!("{SWEEP} --out broken")).ok();
    lab.assert_same("whole", "broken");
}

#[test]
fn an_unfinished_run_is_guarded() {
    let lab = Lab::new();
    let command = "tournament pishti greedy mc --games 1e9 --log --shard 0/1 --out run";
    let child = started(&lab, command, "run/shard-0-of-1", 20_000);
    lab.run(&format!("{command} --force")).fails(2, &["another cardlab process"]);
    let stopped = signal(&lab, child, "INT").fails(130, &[command]);
    assert!(stopped.out.contains("UNFINISHED") && stopped.out.contains("greedy"), "{stopped:?}");

    lab.write("run/shard-0-of-1/tally.json", "mine");
    lab.run(command).fails(2, &["tally.json is in the way"]);
    std::fs::remove_file(lab.path("run/shard-0-of-1/tally.json")).unwrap();
    lab.run("merge run").fails(2, &["shard-0-of-1 is unfinished"]);
    lab.run("report run/shard-0-of-1").fails(2, &["unfinished"]);
    lab.run(&command.replace("mc", "mc=mc:rollouts=9")).fails(2, &["different run", "rollouts=9"]);
    lab.edit("run/shard-0-of-1/log.jsonl.partial", "greedy", "GREEDY");
    lab.run(command).fails(2, &["log.jsonl.partial is missing or damaged"]);
    lab.edit("run/shard-0-of-1/checkpoint.json", "\"wins\":", "\"wins\":1");
    lab.run(command).fails(2, &["checkpoint.json is damaged", "--force"]);
    lab.run("tournament pishti greedy mc --games 2 --log --shard 0/1 --out run --force").ok();
}

#[test]
fn a_long_decision_does_not_hold_up_a_stop() {
    let lab = Lab::new();
    let child =
        lab.start(CARDLAB, "tournament pits pimc:worlds=10000,iterations=1M greedy --out run");
    wait_until("the checkpoint", || lab.path("run/checkpoint.json").exists());
    signal(&lab, child, "TERM").fails(130, &["Interrupted"]);
    assert!(!lab.path("run/summary.csv").exists());
}

#[test]
fn a_run_goes_on_after_a_write_fails() {
    let lab = Lab::new();
    lab.run(&format!("{SWEEP} --out whole")).ok();
    // A limit on the size of files stands in for a full disk.
    lab.run_after("ulimit -f 400", &format!("{SWEEP} --out broken"))
        .fails(1, &["cannot write", "log.jsonl", "same command"]);
    assert!(!lab.path("broken/summary.csv").exists());
    lab.run(&format!("{SWEEP} --out broken")).ok();
    lab.assert_same("whole", "broken");
}
