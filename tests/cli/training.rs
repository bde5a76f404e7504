//! `train` and `exploit`. Imitation is the one training that is quick enough to finish here; the others
//! are tested beside their code.

use std::fs;

use crate::harness::{CARDLAB, Lab, Ran, number};

const IMITATE: &str = "train pits --imitate run/log.jsonl --label teacher";

fn with_log() -> Lab {
    let lab = Lab::new();
    lab.run("tournament pits teacher=greedy --against random --hands 250 --log --out run").ok();
    lab
}

#[test]
fn an_imitation_plays_like_its_teacher_and_has_the_same_bytes_on_any_threads() {
    let lab = with_log();
    lab.run(&format!("{IMITATE} --out copy.safetensors --threads 1")).ok();
    let piped = lab.start(CARDLAB, &format!("{IMITATE} --threads 3")).wait_with_output().unwrap();
    assert!(piped.stdout == fs::read(lab.path("copy.safetensors")).unwrap());
    assert!(!lab.path("copy.safetensors.training").exists());

    // The teacher makes 1.6 against `random`, and the other seats of the log would teach 0.6.
    lab.run("tournament pits learned:weights=copy.safetensors --against random --hands 500 --out test").ok();
    assert!(number(&lab.rows("test/summary.csv")[0], "points") > 1.4);
    assert!(lab.read("test/manifest.json").contains("\"weights\": \"sha256:"));
}

#[test]
fn bad_requests_are_refused_before_any_work_and_no_file_is_lost() {
    let lab = with_log();
    lab.write("notes.txt", "mine");
    lab.write("taken.training/notes.txt", "mine");
    for (arguments, parts) in [
        ("train pits --out notes.txt", &["notes.txt", "left as it is"][..]),
        ("train pits --out run", &["not a plain file"]),
        ("train pits --out taken", &["taken.training is in the way"]),
        ("train pits --start notes.txt", &["notes.txt", "safetensors"]),
        ("train pits --imitate run/log.jsonl --label nobody", &["nobody", "teacher"]),
        ("train pits --imitate notes.txt", &["notes.txt"]),
        ("train pits --against cheat", &["hidden cards"]),
        ("train pits --percent 0", &["--percent"]),
        ("exploit pits greedy --out run", &["holds a different run"]),
        ("exploit pishti mc --aivat", &["`mc`", "chances"]),
        ("exploit pits greedy --hands 0", &["hands"]),
        ("exploit pits greedy --rule colour=red", &["colour"]),
        ("exploit pits greedy --out a,b", &["comma"]),
        ("tournament pits learned:weights=notes.txt greedy", &["notes.txt", "safetensors"]),
    ] {
        lab.run(arguments).fails(2, parts);
    }
    assert_eq!([lab.read("notes.txt"), lab.read("taken.training/notes.txt")], ["mine"; 2]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_training_goes_on_to_the_same_bytes() {
    use std::io::{BufRead, BufReader};

    use rustix::process::{Pid, Signal, kill_process};

    let lab = with_log();
    let mut child = lab.start(CARDLAB, &format!("{IMITATE} --out stopped.safetensors"));
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(notes.next().unwrap().unwrap().contains("imitating"));
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert!(notes.any(|line| line.unwrap().contains("To resume")));
    assert_eq!(Ran::of(child).status, Some(130));

    lab.run(&format!("{IMITATE} --seed 2 --out stopped.safetensors")).fails(2, &["another unfinished training"]);
    assert!(lab.run(&format!("{IMITATE} --out stopped.safetensors")).err.contains("going on from the checkpoint"));
    lab.run(&format!("{IMITATE} --out whole.safetensors")).ok();
    assert!(fs::read(lab.path("stopped.safetensors")).unwrap() == fs::read(lab.path("whole.safetensors")).unwrap());
}
