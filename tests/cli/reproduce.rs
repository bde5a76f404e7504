use crate::{growth::rewrite, harness::Lab};

fn finished_run() -> Lab {
    let lab = Lab::new();
    lab.run(
        "tournament pishti greedy safest --against random --hands 1200 --per-game --log --out run",
    )
    .ok();
    lab
}

#[test]
fn an_untouched_run_is_identical_and_stays_untouched() {
    let lab = finished_run();
    let changed = || lab.path("run").metadata().unwrap().modified().unwrap();
    let before = changed();
    assert!(lab.run("reproduce run --threads 3").ok().contains("identical"));
    assert!(lab.run("reproduce run --sample 3").ok().contains("identical in 3 of 256 blocks"));
    assert_eq!(changed(), before);
}

#[test]
fn the_first_file_and_row_that_differ_are_named() {
    for (file, from, to, place) in [
        (
            "summary.csv",
            "1,safest,random,hand,1200",
            "1,safest,random,hand,1201",
            "summary.csv differs at row 3",
        ),
        ("games.csv", "0,1,0,0,greedy", "0,1,0,0,safest", "games.csv differs at row 9"),
        ("log.jsonl", "\"deal\":1,", "\"deal\":7,", "log.jsonl differs at row 5"),
    ] {
        let lab = finished_run();
        lab.edit(&format!("run/{file}"), from, to);
        lab.run("reproduce run").fails(1, &[place]);
        lab.run("reproduce run --sample 1").fails(1, &[file]);
    }
}

#[test]
fn a_file_that_was_only_saved_again_is_told_apart() {
    let lab = finished_run();
    lab.write(
        "run/summary.csv",
        format!("\u{feff}{}", lab.read("run/summary.csv").replace('\n', "\r\n")),
    );
    lab.run("reproduce run").fails(1, &["summary.csv", "Its rows are right", "line endings"]);
}

#[test]
fn an_agent_of_another_revision_is_named_as_the_cause() {
    let lab = finished_run();
    lab.edit("run/manifest.json", "\"revision\": 1", "\"revision\": 99");
    let greedy = |revision| format!(r#""name":"greedy","revision":{revision}"#);
    rewrite(&lab, "run", "log.jsonl", |log| log.replace(&greedy(1), &greedy(99)));
    lab.run("reproduce run").ok();
    lab.edit("run/manifest.json", "\"seed\":1", "\"seed\":2");
    lab.run("reproduce run").fails(1, &["summary.csv", "`greedy` is at revision 99"]);
    lab.run("reproduce run --sample 1").fails(1, &["block", "`greedy` is at revision 99"]);
}

#[test]
fn a_damaged_or_newer_manifest_is_refused() {
    for (from, to, reason) in [
        ("\"format\": 1", "\"format\": 2", "format 2"),
        ("\"hands\": 1200", "\"hands\": 0", "damaged"),
        ("\"target\": 101", "\"target\": \"x\"", "`target`"),
        ("\"summary.csv\"", "\"../summary.csv\"", "no file of a run"),
        ("\"blocks\"", "blocks", "damaged"),
    ] {
        let lab = finished_run();
        lab.edit("run/manifest.json", from, to);
        lab.run("reproduce run").fails(2, &[reason]);
    }
}

#[test]
fn the_manifest_alone_is_enough_but_a_gutted_file_is_not() {
    let lab = finished_run();
    lab.write("bare/manifest.json", lab.read("run/manifest.json"));
    lab.run("reproduce bare").ok();
    lab.write("run/log.jsonl", "{}\n".repeat(2400));
    lab.run("reproduce run").fails(1, &["log.jsonl"]);
}
