//! Files that each release wrote must keep opening. The fixtures are never written again.
//!
//! The checkpoint in `0.1.0/stopped` is the first shard's tally, which has the same format, relabelled as a
//! whole run that stopped half way.

use crate::harness::Lab;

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
    for command in
        ["reproduce finished", "reproduce finished --sample 2", "report finished", "replay finished/log.jsonl --check"]
    {
        lab.run(command).ok();
    }
}

#[test]
fn a_checkpoint_goes_on_and_a_shard_merges() {
    let lab = with_fixtures(&["finished", "stopped", "parts/shard-0-of-2"]);
    assert!(lab.run(&format!("{COMMAND} --out stopped")).err.contains("going on from the checkpoint"));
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
    let lab = Lab::new();
    lab.import("tests/stored/0.2.0", ".");
    for name in ["teams", "aivat", "wilds", "model", "stopped", "parts/shard-0-of-2"] {
        lab.import(&format!("tests/stored/0.2.0/{name}"), name);
    }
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
