//! Files that each release wrote must keep opening. The fixtures are never written again.
//!
//! The checkpoint in `0.1.0/stopped` is the first shard's tally, which has the same format,
//! relabelled as a whole run that stopped half way.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::harness::{Lab, number};

const COMMAND: &str = "run experiment.toml --per-game --log";

fn with_fixtures(names: &[&str]) -> Lab {
    let lab = Lab::new();
    lab.import("tests/stored/0.1.0", ".");
    names.iter().for_each(|name| lab.import(&format!("tests/stored/0.1.0/{name}"), name));
    lab
}

#[test]
fn a_finished_run_reproduces_reports_and_replays() {
    let lab = with_fixtures(&["finished"]);
    for command in [
        "reproduce finished",
        "reproduce finished --sample 2",
        "report finished",
        "replay finished/log.jsonl --check",
    ] {
        lab.run(command).ok();
    }
}

#[test]
fn a_checkpoint_goes_on_and_a_shard_merges() {
    let lab = with_fixtures(&["finished", "stopped", "parts/shard-0-of-2"]);
    assert!(
        lab.run(&format!("{COMMAND} --out stopped")).err.contains("going on from the checkpoint")
    );
    lab.run(&format!("{COMMAND} --out parts --shard 1/2")).ok();
    lab.run("merge parts").ok();
    lab.assert_same("stopped", "parts");
    assert_eq!(lab.read("stopped/games.csv"), lab.read("finished/games.csv"));
}

/// Runs of every agent, each finished and also stopped by Ctrl-C in the middle of a deal.
fn with_agents(name: &str) -> Lab {
    let lab = Lab::new();
    lab.import("tests/stored/0.1.0/agents", ".");
    lab.import(&format!("tests/stored/0.1.0/agents/{name}"), "finished");
    lab.import(&format!("tests/stored/0.1.0/agents/{name}-stopped"), "stopped");
    lab
}

#[test]
fn every_agent_plays_its_stored_games_and_goes_on_in_the_middle_of_a_deal() {
    for name in ["pishti", "pits"] {
        let lab = with_agents(name);
        lab.run("reproduce finished").ok();
        lab.run("report finished").ok();
        let again = format!("run {name}.toml --per-game --out");
        assert!(lab.run(&format!("{again} finished")).err.contains("already finished"));
        assert!(lab.run(&format!("{again} stopped")).err.contains("going on from the checkpoint"));
        assert_eq!(lab.read("stopped/games.csv"), lab.read("finished/games.csv"));
    }
}

#[test]
fn runs_of_an_earlier_expert_open_but_never_blend_with_this_one() {
    for name in ["pishti-expert", "pits-expert"] {
        let lab = with_agents(name);
        lab.run("report finished").ok();
        let stopped = lab.run(&format!("run {name}.toml --per-game --out stopped"));
        stopped.fails(2, &["expert", "revision"]);
        assert!(!lab.path("stopped/summary.csv").exists());
    }
}

#[test]
fn the_files_of_0_2_0_reproduce_go_on_merge_and_extend() {
    let lab = with_0_2_0(&["teams", "aivat", "wilds", "model", "stopped", "parts/shard-0-of-2"]);
    for name in ["teams", "aivat", "wilds"] {
        lab.run(&format!("reproduce {name}")).ok();
        lab.run(&format!("report {name}")).ok();
        lab.run(&format!("replay {name}/log.jsonl --check")).ok();
    }
    assert!(lab.run("run model.toml --out stopped").err.contains("going on from the checkpoint"));
    assert_eq!(lab.read("stopped/margins.csv"), lab.read("model/margins.csv"));

    lab.run("run wilds.toml --log --per-game --shard 1/2 --out parts").ok();
    lab.run("merge parts").ok();
    assert_eq!(lab.read("parts/games.csv"), lab.read("wilds/games.csv"));

    let games = lab.read("aivat/games.csv");
    lab.write("aivat.toml", lab.read("aivat.toml").replace("hands = 4", "hands = 6"));
    lab.run("run aivat.toml --log --per-game --extend --out aivat").ok();
    assert!(lab.read("aivat/games.csv").strip_prefix(&games).is_some_and(|more| !more.is_empty()));
}

/// The loose files of 0.2.0, and the named folders.
fn with_0_2_0(folders: &[&str]) -> Lab {
    let lab = Lab::new();
    lab.import("tests/stored/0.2.0", ".");
    folders.iter().for_each(|name| lab.import(&format!("tests/stored/0.2.0/{name}"), name));
    lab
}

/// Checks the finished, the stopped and the sharded run of `NAME.toml`. `flags` go to each command
/// that plays.
fn assert_opens_whole(name: &str, flags: &str, assurance: &str) {
    let lab =
        with_0_2_0(&[name, &format!("{name}-stopped"), &format!("{name}-parts/shard-0-of-2")]);
    lab.run(&format!("reproduce {name} {flags}")).ok();
    lab.run(&format!("report {name}")).ok();
    lab.run(&format!("replay {name}/log.jsonl --check")).ok();
    lab.run(&format!("review {name}/log.jsonl --agent mc:rollouts=4 --out review")).ok();

    let again = format!("run {name}.toml --log --per-game {flags} {assurance}");
    assert!(lab.run(&format!("{again} --out {name}")).err.contains("already finished"));
    assert!(
        lab.run(&format!("{again} --out {name}-stopped"))
            .err
            .contains("going on from the checkpoint")
    );
    lab.run(&format!("{again} --out {name}-parts --shard 1/2")).ok();
    lab.run(&format!("merge {name}-parts {assurance}")).ok();
    lab.assert_same(&format!("{name}-stopped"), &format!("{name}-parts"));
    let games = lab.read(&format!("{name}/games.csv"));
    assert_eq!(lab.read(&format!("{name}-stopped/games.csv")), games);

    let experiment = lab.read(&format!("{name}.toml"));
    lab.write(
        &format!("{name}.toml"),
        format!("{}hands = 16", experiment.split_once("hands =").unwrap().0),
    );
    lab.run(&format!("{again} --out {name} --extend")).ok();
    lab.run(&format!("reproduce {name} {flags}")).ok();
    assert!(
        lab.read(&format!("{name}/games.csv"))
            .strip_prefix(&games)
            .is_some_and(|more| !more.is_empty())
    );
}

#[cfg(unix)]
#[test]
fn a_run_of_an_outside_bot_opens_whole() {
    assert_opens_whole("bot", "--allow-exec", "--unchanged");
}

#[test]
fn a_run_in_self_play_opens_whole() {
    assert_opens_whole("self-play", "", "");
}

#[test]
fn a_run_of_python_functions_says_why_it_cannot_be_reproduced() {
    let lab = with_0_2_0(&["function"]);
    lab.run("reproduce function").fails(2, &["cannot be reproduced", "Python"]);
    lab.run("report function").ok();
    assert!(!lab.read("function/report.html").contains("cardlab tournament"));
}

/// `played-on.jsonl` is what 0.2.0 made of `played.jsonl` with the same answers.
#[test]
fn a_persons_log_replays_goes_on_and_takes_another_game() {
    let lab = with_0_2_0(&[]);
    let games =
        |name| -> Vec<Value> { lab.read(name).lines().map(|line| line.parse().unwrap()).collect() };
    assert!(lab.run("replay played.jsonl").ok().contains("taken back"));
    lab.feed("play --resume played.jsonl", &"#1\n".repeat(900)).ok();
    lab.feed("play pishti greedy --log played.jsonl", "#1\nquit\n").ok();
    assert!(lab.run("replay played.jsonl --check").ok().starts_with("3 games"));
    for (found, wanted) in games("played.jsonl").iter().zip(games("played-on.jsonl")) {
        for field in ["agents", "hands", "undos", "unfinished"] {
            assert_eq!(found[field], wanted[field], "{field}");
        }
    }
}

#[test]
fn a_review_is_known_as_one_and_is_made_again_with_the_same_rows() {
    let lab = with_0_2_0(&["review"]);
    let stored = lab.rows("review/review.csv");
    lab.run("review played.jsonl --label you --agent mc:rollouts=50 --out review").ok();
    let rows = lab.rows("review/review.csv");
    assert_eq!(rows.len(), stored.len());
    for (row, stored) in rows.iter().zip(&stored) {
        // A move that measured no worse than the adviser's pick is now the best itself.
        let is_now_best = number(stored, "gap") <= 0.0 && row["best"] == row["played"];
        let is_kept = |column: &str| !(is_now_best && column.starts_with("best"));
        assert!(
            stored.iter().all(|(column, cell)| row[column] == *cell || !is_kept(column)),
            "{row:?} is not {stored:?}"
        );
    }
}

#[test]
fn an_attack_reproduces_and_extends_with_its_attacker() {
    let lab = with_0_2_0(&["exploit", "exploit/plots"]);
    let attacker = || fs::read(lab.path("exploit/attacker.safetensors")).unwrap();
    let stored = attacker();
    lab.run("reproduce exploit").ok();
    let again = "exploit pishti-teams greedy --percent 1 --out exploit";
    let repeated = lab.run(&format!("{again} --hands 10"));
    assert!(repeated.err.contains("already finished") && repeated.ok().contains("+6.600"));
    assert!(lab.run(&format!("{again} --hands 20 --extend")).err.contains("already trained"));
    assert_eq!(lab.rows("exploit/summary.csv")[0]["played"], "20");
    assert!(attacker() == stored);
}

#[test]
fn a_training_goes_on_to_the_bytes_of_an_unbroken_one() {
    let lab = with_0_2_0(&["copy.safetensors.training"]);
    let ran = lab
        .run("train pishti-teams --imitate imitated.jsonl --label greedy --out copy.safetensors");
    assert!(ran.err.contains("going on from the checkpoint"), "{ran:?}");
    let hash = Sha256::digest(fs::read(lab.path("copy.safetensors")).unwrap());
    assert_eq!(hash[..8], 0xd12e_656f_78b6_8a0b_u64.to_be_bytes());
    lab.run("tournament pishti-teams learned:weights=copy.safetensors random --hands 2").ok();
}

#[test]
fn positions_get_the_same_advice() {
    let lab = with_0_2_0(&[]);
    let values = |lines: String| -> Vec<Value> {
        let answers = lines.lines().map(|line| line.parse::<Value>().unwrap());
        let moves = answers.flat_map(|answer| answer["moves"].as_array().unwrap().clone());
        moves.map(|rated| json!([rated["move"], rated["value"]])).collect()
    };
    let advice = lab.run("advise positions.jsonl --agent mc:rollouts=50 --json").ok();
    assert_eq!(values(advice), values(lab.read("advice.jsonl")));
}
