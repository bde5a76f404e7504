//! Users' files are kept, and changed ones are noticed.

use std::fs;

use crate::harness::Lab;

const RUN: &str = "tournament pishti greedy random --hands 40 --per-game --out run";

fn finished() -> Lab {
    let lab = Lab::new();
    lab.run(RUN).ok();
    lab
}

#[test]
fn a_file_that_does_not_say_it_is_ours_is_never_replaced() {
    let others: [&[u8]; 5] = [
        br#"{"loss": NaN}"#,
        b"",
        b"\x80\x04pickle",
        br#"{"tool": {"program": "cardlab"}}"#,
        b"[1]",
    ];
    for (name, content) in ["checkpoint.json", "manifest.json"]
        .into_iter()
        .flat_map(|name| others.map(|text| (name, text)))
    {
        let lab = Lab::new();
        lab.write(&format!("run/{name}"), content);
        lab.write("run/summary.csv", "mine");
        for flag in ["", "--force", "--extend"] {
            let ran = lab.run(&format!("{RUN} {flag}")).fails(2, &[name, "in the way"]);
            assert!(!ran.err.contains("--force"), "{ran:?}");
        }
        assert_eq!(
            (lab.bytes(&format!("run/{name}")), lab.read("run/summary.csv")),
            (content.into(), "mine".into())
        );
    }
}

#[test]
fn an_attack_does_not_train_for_a_folder_that_it_cannot_use() {
    let lab = Lab::new();
    lab.write("run/checkpoint.json", r#"{"loss": NaN}"#);
    lab.run("exploit pishti greedy --attacker --out run --force")
        .fails(2, &["checkpoint.json is in the way"]);
    assert_eq!(fs::read_dir(lab.path("run")).unwrap().count(), 1);
}

#[test]
fn a_damaged_record_of_ours_gives_no_right_to_the_files_beside_it() {
    let lab = Lab::new();
    lab.write("run/checkpoint.json", r#"{"program":"cardlab","format":1,"sha"#);
    lab.write("run/summary.csv", "mine");
    lab.run(&format!("{RUN} --force")).fails(2, &["summary.csv is in the way"]);

    let lab = finished();
    lab.write("run/manifest.json", &lab.read("run/manifest.json")[..300]);
    lab.write("run/summary.csv", "mine");
    lab.run(RUN).fails(2, &["manifest.json is damaged", "--force"]);
    lab.run(&format!("{RUN} --force")).fails(0, &["replaced/summary.csv"]);
    assert_eq!(lab.read("run/replaced/summary.csv"), "mine");
}

#[test]
fn force_keeps_a_file_that_was_edited_and_no_other() {
    let lab = finished();
    for (text, kept) in
        [("first", "run/replaced/summary.csv"), ("second", "run/replaced/2/summary.csv")]
    {
        lab.write("run/summary.csv", text);
        lab.run(&format!("{RUN} --force")).fails(0, &[kept]);
        assert_eq!(lab.read(kept), text);
    }
    assert_eq!(fs::read_dir(lab.path("run/replaced")).unwrap().count(), 2);
    lab.write("run/report.html", "annotated");
    lab.run("report run").fails(0, &["replaced/report.html"]);
    assert_eq!(lab.read("run/replaced/report.html"), "annotated");
}

#[test]
fn a_changed_or_missing_file_is_named() {
    let lab = finished();
    for name in ["summary.csv", "ratings.csv", "seats.csv", "timing.csv", "games.csv"] {
        let path = format!("run/{name}");
        let text = lab.read(&path);
        // A report needs no record of single games, and a run is whole without its timing.
        let commands = if name == "games.csv" { &[RUN][..] } else { &[RUN, "report run"] };
        for changed in [text.replace(',', ";"), String::new()] {
            lab.write(&path, changed);
            commands.iter().for_each(|command| {
                assert_eq!(lab.run(command).fails(1, &[name, "was changed"]).out, "")
            });
        }
        fs::remove_file(lab.path(&path)).unwrap();
        for command in commands {
            if name == "timing.csv" {
                lab.run(command).fails(0, &[])
            } else {
                lab.run(command).fails(1, &[name, "is missing"])
            };
        }
        lab.write(&path, text);
    }
    let printed = lab.run(RUN).ok();
    lab.write(
        "run/summary.csv",
        format!("\u{feff}{}", lab.read("run/summary.csv").replace('\n', "\r\n")),
    );
    assert_eq!(lab.run(RUN).ok(), printed);
}

#[test]
fn a_finished_run_prints_where_nothing_can_be_written_and_announces_only_what_is_there() {
    let lab = finished();
    // Permissions do not bind root, but nobody can open a folder as the lock file.
    fs::create_dir(lab.path("run/.cardlab-lock")).unwrap();
    assert!(lab.run(RUN).ok().contains("report.html are in run"));
    lab.run(&format!("{RUN} --force")).fails(2, &["cannot use the folder run"]);
    fs::remove_file(lab.path("run/report.html")).unwrap();
    let out = lab.run(RUN).ok();
    assert!(
        out.contains("greedy") && out.contains(" report run") && !out.contains("report.html"),
        "{out}"
    );
}
