//! `train` and `exploit`.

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
    assert!(piped.stdout == lab.bytes("copy.safetensors"));
    assert!(!lab.path("copy.safetensors.training").exists());

    // The teacher makes 1.6 against `random`, and the other seats of the log would teach 0.6.
    lab.run(
        "tournament pits learned:weights=copy.safetensors --against random --hands 500 --out test",
    )
    .ok();
    assert!(number(&lab.rows("test/summary.csv")[0], "points") > 1.4);
    assert!(lab.read("test/manifest.json").contains("\"weights\": \"sha256:"));
}

#[test]
fn bad_requests_are_refused_before_any_work_and_no_file_is_lost() {
    let lab = with_log();
    lab.write("notes.txt", "mine");
    lab.write("mine/summary.csv", "mine");
    lab.write("taken.training/notes.txt", "mine");
    for (arguments, parts) in [
        ("train pits --out notes.txt", &["notes.txt", "left as it is"][..]),
        ("train pits --out run", &["not a plain file"]),
        ("train pits --out taken", &["taken.training is in the way"]),
        ("train pits --out notes.txt --force", &["notes.txt", "left as it is"]),
        ("train pits --out p=1,seed=2.safetensors", &["p=1,seed=2", "comma"]),
        ("train pits --out '{a}'", &["brace"]),
        ("exploit pits greedy --out mine", &["summary.csv is in the way"]),
        ("exploit pits greedy --out mine --force", &["summary.csv is in the way"]),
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
    assert_eq!(
        [names(&lab, "mine"), names(&lab, "taken.training")],
        [["summary.csv"], ["notes.txt"]]
    );
}

fn names(lab: &Lab, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(lab.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Stops a command once it has made a note, and returns the arguments with which it says to go on.
#[cfg(unix)]
fn interrupt(lab: &Lab, arguments: &str, note: &str) -> String {
    use std::io::{BufRead, BufReader};

    use rustix::process::{Pid, Signal, kill_process};

    let mut child = lab.start(CARDLAB, arguments);
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(notes.any(|line| line.contains(note)));
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert!(notes.any(|line| line.contains("To resume")));
    let command = notes.next().unwrap();
    assert_eq!(Ran::of(child).status, Some(130));
    let verb = arguments.split_once(' ').unwrap().0;
    command[command.rfind(&format!(" {verb} ")).unwrap()..].trim().to_owned()
}

#[cfg(unix)]
#[test]
fn weights_are_replaced_only_by_force_and_an_interrupted_training_goes_on_to_the_same_bytes() {
    let lab = with_log();
    let first = format!("{IMITATE} --percent 1 --out w");
    lab.run(&first).ok();
    let old = lab.bytes("w");
    assert!(lab.run(&first).ok().contains("already trained"));
    for other in [IMITATE, "train pishti"] {
        let ran = lab
            .run(&format!("{other} --out w"))
            .fails(2, &["holds other weights", "--percent 1", "--force"]);
        assert!(!ran.err.contains("note:") && !lab.path("w.training").exists());
    }

    let again = interrupt(&lab, &format!("{IMITATE} --out w --force"), "imitating");
    assert!(lab.bytes("w") == old);
    lab.run(&format!("{again} --seed 2")).fails(2, &["another unfinished training"]);
    lab.run(&again).fails(0, &["going on from the checkpoint"]);
    lab.run(&format!("{IMITATE} --out whole")).ok();
    assert!(lab.bytes("w") == lab.bytes("whole"));
    assert_eq!(names(&lab, "."), ["run", "w", "whole"]);
}

#[test]
fn what_a_killed_write_left_blocks_nothing_and_is_cleared() {
    let lab = with_log();
    let left = [
        ".cardlab-w.partial",
        "w.training/.cardlab-lock",
        "w.training/.cardlab-plan.safetensors.partial",
        "review/.cardlab-lock",
        "review/.cardlab-review.csv.partial",
        "review/.cardlab-review.html.partial",
    ];
    left.iter().for_each(|name| lab.write(name, "half"));
    lab.run(&format!("{IMITATE} --percent 1 --out w")).ok();
    lab.run("review run/log.jsonl --game 1 --agent mc:rollouts=4 --out review").ok();
    assert_eq!(names(&lab, "review"), ["review.csv", "review.html"]);
    assert_eq!(names(&lab, "."), ["review", "run", "w"]);

    lab.write("w.training/.cardlab-lock", "");
    lab.run(&format!("{IMITATE} --percent 1 --out w")).ok();
    assert!(!lab.path("w.training").exists());
}

#[test]
fn a_model_cannot_name_a_random_players_moves_in_deals_that_it_has_not_seen() {
    let lab = Lab::new();
    lab.run(
        "tournament pishti random --against a=greedy b=greedy c=greedy d=greedy --hands 202 --log \
         --out run",
    )
    .ok();
    let notes = lab.run("train pishti --imitate run/log.jsonl --label random --out w").err;
    let percent: f64 =
        notes.split_once("names ").unwrap().1.split_once('%').unwrap().0.parse().unwrap();
    // Chance gives about 38.
    assert!((25.0..50.0).contains(&percent), "{notes}");
}

#[cfg(unix)]
#[test]
fn moves_that_made_up_for_faults_are_not_imitated() {
    let lab = Lab::new();
    // It answers once, and so fails at every other move.
    lab.write("bot.sh", format!("head -n 1 | '{CARDLAB}' bot greedy"));
    lab.run(
        "tournament pishti 'bot=exec:sh bot.sh' greedy --hands 2 --on-fault random --log --out run",
    )
    .ok();
    lab.write("unmarked.jsonl", lab.read("run/log.jsonl").replace("\"faults\"", "\"other\""));
    let [own, all] = ["run/log.jsonl", "unmarked.jsonl"].map(|log| {
        let notes =
            lab.run(&format!("train pishti --imitate {log} --label bot --out w --force")).err;
        notes.split_once("imitating ").unwrap().1.split_once(' ').unwrap().0.parse::<u32>().unwrap()
    });
    assert!(own > 0 && own < all, "{own} of {all}");
}

#[test]
fn self_play_and_a_reply_are_trained_to_their_end() {
    let lab = Lab::new();
    lab.run("train pishti-teams --percent 1 --out own").ok();
    lab.run("train pishti-teams --against random --start own --percent 1 --out reply").ok();
    lab.run(
        "tournament pishti-teams learned:weights={own,reply} --against random --hands 1000 --out \
         test",
    )
    .ok();
    let rows = lab.rows("test/summary.csv");
    assert!([0, 2].iter().all(|&row| number(&rows[row], "margin_low") > 3.0), "{rows:?}");
    assert!(lab.bytes("own") != lab.bytes("reply"));
}

const ATTACK: &str = "exploit pishti-teams --percent 1 --hands 100";

#[test]
fn the_shards_of_an_attack_share_an_attacker_and_its_folder_may_move() {
    let lab = Lab::new();
    let shards = [0, 1].map(|index| {
        lab.start(CARDLAB, &format!("{ATTACK} random --out attack --shard {index}/2"))
    });
    let trained =
        shards.map(|shard| Ran::of(shard).fails(0, &[]).err.contains("learning the best response"));
    assert!(trained[0] != trained[1]);
    lab.run("merge attack").ok();
    assert!(number(&lab.rows("attack/summary.csv")[0], "margin_low") > 3.0);

    fs::create_dir(lab.path("kept")).unwrap();
    fs::rename(lab.path("attack"), lab.path("kept/first")).unwrap();
    lab.write("attack/attacker.safetensors", "another");
    assert!(lab.run("reproduce kept/first").ok().contains("identical"));
}

#[cfg(unix)]
#[test]
fn an_attack_never_gives_the_figure_of_an_earlier_bot() {
    let lab = Lab::new();
    // The command does not name the file that says how the bot plays.
    lab.write("bot.sh", format!("exec '{CARDLAB}' bot $(cat style)"));
    lab.write("style", "random");
    let attack = format!("{ATTACK} 'bot=exec:sh bot.sh' --out attack");
    let margin = |folder: &str| number(&lab.rows(&format!("{folder}/summary.csv"))[0], "margin");
    lab.run(&attack).ok();
    let over_random = margin("attack");
    lab.run(&format!("{attack} --unchanged")).fails(0, &["already trained", "already finished"]);

    lab.write("style", "counter");
    let again = interrupt(&lab, &format!("{attack} --force"), "learning the best response");
    assert!(
        !lab.path("attack/summary.csv").exists() && margin("attack/replaced/run-1") == over_random
    );
    lab.run(&attack).fails(2, &["--unchanged"]);
    lab.edit("bot.sh", "exec", " exec");
    lab.run(&again).fails(2, &["`bot.sh`", "has changed"]);
    lab.edit("bot.sh", " exec", "exec");
    lab.run(&again).fails(0, &["going on from the checkpoint"]);
    let over_counter = margin("attack");
    assert!(over_counter < over_random - 5.0, "{over_counter} and {over_random}");

    interrupt(&lab, &attack, "learning the best response");
    assert!(margin("attack/replaced/run-2") == over_counter);
    assert!(lab.path("attack/replaced/run-2/attacker.safetensors").exists());
}
