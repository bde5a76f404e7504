//! Stored games stand only for an agent that is known to be the same.

use std::fs;

use crate::harness::{CARDLAB, Lab, Ran};

/// Plays the first legal move, or the last if there is a file `last`, which its command does not
/// name. While there is a file `tired`, it ends at its 60th turn.
pub const BOT: &str = r#"while read -r line; do
  turn=$((turn + 1))
  [ -e tired ] && [ $turn -eq 60 ] && exit
  legal=${line#*\"legal\":\[\"}
  legal=${legal%%\"]*}
  [ -e last ] && legal=${legal##*\"}
  echo "{\"move\": \"${legal%%\"*}\"}"
done
"#;
const PLAIN: &str = "tournament pishti 'mine=exec:sh bot.sh' greedy --log --threads 1";
const REVISED: &str =
    "tournament pishti 'mine=exec:CARDLAB_REVISION=3 sh bot.sh 2>err' greedy --log --threads 1";

fn with_bot() -> Lab {
    let lab = Lab::new();
    lab.write("bot.sh", BOT);
    lab
}

fn edit(lab: &Lab) {
    lab.edit("bot.sh", "[ -e last ]", "true");
}

/// Leaves an unfinished run, and returns the command that was printed to go on with it.
fn stop(lab: &Lab, variables: &str, command: &str) -> String {
    lab.write("tired", "");
    let stopped = Ran::of(lab.start("env", &format!("{variables} '{CARDLAB}' {command}")))
        .fails(1, &["checkpoint"]);
    fs::remove_file(lab.path("tired")).unwrap();
    stopped.err.rsplit_once(" tournament ").map(|(_, rest)| format!("tournament {rest}")).unwrap()
}

#[test]
fn a_finished_run_is_played_again_and_the_old_one_is_kept_whole() {
    let lab = with_bot();
    let command = format!("{PLAIN} --hands 10 --out run");
    lab.run(&command).ok();
    lab.run(&format!("{PLAIN} --hands 10 --out first")).ok();
    lab.write("run/notes.txt", "mine");
    assert!(lab.run(&format!("{command} --unchanged")).err.contains("already finished"));

    lab.write("last", "");
    assert!(lab.run(&command).err.contains("run/replaced/run-1"));
    assert_ne!(lab.read("run/summary.csv"), lab.read("first/summary.csv"));
    lab.assert_same("run/replaced/run-1", "first");
    assert!(lab.run(&command).err.contains("run/replaced/run-2"));
    assert_eq!(lab.read("run/notes.txt"), "mine");

    fs::remove_file(lab.path("last")).unwrap();
    let reproduced = lab.run("reproduce run/replaced/run-1 --allow-exec");
    assert!(reproduced.err.lines().all(|line| line.contains("expected duration")));
    assert!(reproduced.ok().contains("identical"));
}

#[test]
fn a_move_aside_that_was_cut_short_is_completed() {
    let lab = with_bot();
    let command = format!("{PLAIN} --hands 4 --out run");
    lab.run(&command).ok();
    fs::create_dir_all(lab.path("run/replaced/run-1")).unwrap();
    fs::rename(lab.path("run/summary.csv"), lab.path("run/replaced/run-1/summary.csv")).unwrap();
    lab.run(&command).ok();
    lab.assert_same("run/replaced/run-1", "run");
}

#[test]
fn a_revision_lets_a_run_be_reused_until_a_named_file_changes() {
    let lab = with_bot();
    let command = format!("{REVISED} --out run --hands");
    lab.run(&stop(&lab, "", &format!("{command} 10"))).ok();
    lab.write("err", "what it wrote");
    lab.run(&format!("{command} 12 --extend")).ok();
    assert!(lab.run(&format!("{command} 12")).err.contains("already finished"));
    assert_eq!(lab.rows("run/agents.csv")[0]["revision"], "3");
    lab.run(&format!("{command} 12").replace("=3", "=4"))
        .fails(2, &["revision 3 there and 4 here"]);
    lab.run(&format!("{command} 12").replace("=3", "=x")).fails(2, &["CARDLAB_REVISION"]);

    let old = lab.read("run/summary.csv");
    edit(&lab);
    lab.run("reproduce run --allow-exec").fails(1, &["`bot.sh` of the agent `mine` has changed"]);
    for flags in ["12 --unchanged", "14 --extend", "14 --extend --unchanged"] {
        lab.run(&format!("{command} {flags}"))
            .fails(2, &["`bot.sh` of the agent `mine` has changed"]);
    }
    lab.run(&format!("{command} 12")).ok();
    assert!(
        lab.read("run/summary.csv") != old && lab.read("run/replaced/run-1/summary.csv") == old
    );
}

#[test]
fn going_on_and_extending_need_the_users_word_and_the_same_files() {
    let lab = with_bot();
    let command = format!("{PLAIN} --hands 10");
    let printed = stop(&lab, "", &command);
    lab.run(&command).fails(2, &["`mine` declares no revision", "--unchanged"]);
    edit(&lab);
    lab.run(&printed).fails(2, &["`bot.sh`", "has changed", "--force"]);
    lab.write("bot.sh", BOT);
    assert!(lab.run(&printed).err.contains("going on from the checkpoint"));

    lab.run(&format!("{PLAIN} --hands 12 --extend")).fails(2, &["--unchanged"]);
    assert!(lab.run(&format!("{PLAIN} --hands 12 --extend --unchanged")).err.contains("extending"));
    edit(&lab);
    assert!(
        lab.run(&format!("{PLAIN} --hands 14 --extend --unchanged")).err.contains("starts afresh")
    );
}

#[test]
fn only_the_slurm_job_that_began_a_run_restarts_it_unasked() {
    let lab = with_bot();
    let command = format!("{PLAIN} --hands 10 --out run");
    stop(&lab, "SLURM_JOB_ID=7", &command);
    let job = |number, restarts| {
        Ran::of(lab.start(
            "env",
            &format!("SLURM_JOB_ID={number} SLURM_RESTART_COUNT={restarts} '{CARDLAB}' {command}"),
        ))
    };
    job(7, 0).fails(2, &["--unchanged"]);
    job(8, 1).fails(2, &["--unchanged"]);
    assert!(job(7, 1).err.contains("going on from the checkpoint"));
    assert!(job(7, 2).err.contains("already finished"));
    edit(&lab);
    job(7, 3).fails(2, &["has changed"]);
}

#[test]
fn shards_of_two_programs_are_never_merged() {
    let lab = with_bot();
    let shard = |index| lab.run(&format!("{PLAIN} --hands 8 --out run --shard {index}/2")).ok();
    shard(0);
    shard(1);
    lab.run("merge run").fails(2, &["--unchanged"]);
    lab.run("merge run --unchanged").ok();
    let old = lab.read("run/log.jsonl");

    edit(&lab);
    shard(1);
    lab.run("merge run --unchanged --force").fails(2, &["different agents", "`bot.sh`"]);
    shard(0);
    lab.run("merge run --unchanged").ok();
    assert!(lab.read("run/log.jsonl") != old && lab.read("run/replaced/run-1/log.jsonl") == old);
    lab.run("reproduce run --allow-exec").ok();
}
