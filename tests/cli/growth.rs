//! Stored runs survive new rules, new parameters and better statistics.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::harness::Lab;

fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Changes a file of a finished run and its hash, as if the run had written it so.
pub fn rewrite(lab: &Lab, folder: &str, name: &str, change: impl Fn(&str) -> String) {
    let path = format!("{folder}/{name}");
    let manifest_path = format!("{folder}/manifest.json");
    let text = change(&lab.read(&path));
    assert_ne!(text, lab.read(&path));
    let mut manifest: Value = serde_json::from_str(&lab.read(&manifest_path)).unwrap();
    manifest["files"][name] = json!({"bytes": text.len(), "sha256": sha256(&text)});
    lab.write(&path, text);
    lab.write(&manifest_path, manifest.to_string());
}

/// Puts `value` in the first row of a column.
fn with_cell(text: &str, column: &str, value: &str) -> String {
    let mut rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let place = rows[0].iter().position(|name| *name == column).unwrap();
    rows[1][place] = value;
    rows.iter().map(|row| row.join(",") + "\n").collect()
}

#[test]
fn a_run_from_before_a_rule_and_a_parameter_is_still_the_same_run() {
    let lab = Lab::new();
    let command = "tournament pishti counter greedy --log --hands";
    lab.run(&format!("{command} 10 --out run")).ok();
    rewrite(&lab, "run", "log.jsonl", |log| {
        log.replace(r#""jack_on_single":false,"#, "").replace(r#""count":true,"#, "")
    });
    rewrite(&lab, "run", "agents.csv", |agents| agents.replace("count=true,", ""));
    lab.edit("run/manifest.json", r#""jack_on_single":false,"#, "");
    lab.edit("run/manifest.json", r#""count":true,"#, "");

    assert!(lab.run("reproduce run").ok().contains("is identical"));
    lab.write("bare/manifest.json", lab.read("run/manifest.json"));
    assert!(lab.run("reproduce bare").ok().contains("is identical"));
    lab.run(&format!("{command} 10 --out run")).fails(0, &["already finished"]);
    lab.run(&format!("{command} 10 --out run --rule jack_on_single=true"))
        .fails(2, &["different run"]);
    lab.run("tournament pishti counter=counter:count=false greedy --log --hands 10 --out run")
        .fails(2, &["different run"]);
    lab.run(&format!("{command} 20 --out run --extend")).ok();
    lab.run(&format!("{command} 20 --out whole")).ok();
    lab.assert_same("whole", "run");
}

#[test]
fn the_logs_of_0_1_0_reproduce_merge_go_on_and_extend() {
    let lab = Lab::new();
    lab.import("tests/stored/0.1.0-pits-log", ".");
    for name in ["finished", "stopped", "parts/shard-0-of-2"] {
        lab.import(&format!("tests/stored/0.1.0-pits-log/{name}"), name);
    }
    let command = "run experiment.toml --log --out";
    lab.run("reproduce finished").ok();
    lab.run(&format!("{command} finished")).fails(0, &["already finished"]);
    lab.run(&format!("{command} whole")).ok();
    lab.run(&format!("{command} stopped")).fails(0, &["going on from the checkpoint"]);
    lab.assert_same("whole", "stopped");
    lab.run(&format!("{command} parts --shard 1/2")).ok();
    lab.run("merge parts").ok();
    lab.assert_same("whole", "parts");
    lab.run("merge parts").fails(0, &["already finished"]);

    lab.edit("experiment.toml", "hands = 20", "hands = 25");
    lab.run(&format!("{command} finished --extend")).fails(0, &["played again first"]);
    lab.run(&format!("{command} whole --force")).ok();
    lab.assert_same("whole", "finished");
}

#[test]
fn default_folders_keep_the_names_that_0_1_0_gave_them() {
    let lab = Lab::new();
    let searchers =
        "mc:rollouts=2 ismcts:iterations=2 --against pimc:worlds=1,iterations=1 cheat:iterations=1";
    for (command, name) in [
        (
            format!("pishti random counter {searchers} expert:effort=1 --hands 2"),
            "pishti-random-counter-mc-ismcts-ac74aecc",
        ),
        (
            format!("pits a=counter {searchers} expert:search=false --hands 5 --log"),
            "pits-counter-mc-ismcts-pimc-18f54716",
        ),
    ] {
        let out = lab.run(&format!("tournament {command}")).ok();
        assert!(lab.path(&format!("results/local/{name}")).exists(), "{out}");
    }
}

#[test]
fn a_figure_that_is_worked_out_otherwise_is_named_but_other_changes_fail() {
    let finished = || {
        let lab = Lab::new();
        lab.run("tournament pishti greedy random --hands 40 --out run").ok();
        lab
    };
    let lab = finished();
    rewrite(&lab, "run", "summary.csv", |text| with_cell(text, "margin_low", "-7.25"));
    rewrite(&lab, "run", "ratings.csv", |text| with_cell(text, "elo_high", "999"));
    let out = lab.run("reproduce run").ok();
    for part in [
        "the games are identical",
        "summary.csv: margin_low",
        "`-7.25` there",
        "ratings.csv: elo_high",
    ] {
        assert!(out.contains(part), "{out}");
    }
    // The stored figures need not be today's, but they must be the ones that were stored.
    lab.edit("run/ratings.csv", "999", "998");
    lab.run("reproduce run").fails(1, &["ratings.csv does not match"]);

    for column in ["wins", "margin", "win_rate"] {
        let lab = finished();
        rewrite(&lab, "run", "summary.csv", |text| with_cell(text, column, "77"));
        lab.run("reproduce run").fails(1, &["summary.csv differs at row 1", column]);
    }
    let lab = finished();
    lab.write("run/summary.csv", with_cell(&lab.read("run/summary.csv"), "margin_low", "9"));
    lab.run("reproduce run").fails(1, &["summary.csv differs at row 1", "margin_low"]);
    lab.write(
        "bare/manifest.json",
        lab.read("run/manifest.json").replace("\"seed\": 1", "\"seed\": 2"),
    );
    lab.run("reproduce bare").fails(1, &["has other results"]);
}

#[test]
fn a_large_seed_survives_a_tool_that_reads_every_number_as_a_float() {
    fn through_floats(value: &mut Value) {
        match value {
            Value::Number(number) if number.is_u64() => {
                *value = json!(number.as_f64().unwrap() as u64)
            }
            Value::Array(items) => items.iter_mut().for_each(through_floats),
            Value::Object(fields) => fields.values_mut().for_each(through_floats),
            _ => {}
        }
    }
    let lab = Lab::new();
    let command = "tournament pishti greedy random --hands 10 --seed 1766661234123456789 --out run";
    lab.run(command).ok();
    let mut manifest: Value = serde_json::from_str(&lab.read("run/manifest.json")).unwrap();
    through_floats(&mut manifest);
    manifest.sort_all_objects();
    lab.write("run/manifest.json", manifest.to_string());
    lab.run("reproduce run").ok();
    lab.run(command).fails(0, &["already finished"]);
}
