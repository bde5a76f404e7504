//! Outside bots, as shell scripts.

use std::collections::HashSet;

use serde_json::Value;

use crate::{
    harness::{CARDLAB, Lab, Ran, number},
    interruption::{signal, wait_until},
};

/// Plays the first legal move, after running `$1` if there is one.
pub const FIRST_MOVE: &str = r#"while read -r line; do
  eval "$1"
  rest=${line##*\"legal\":[\"}
  echo "{\"move\": \"${rest%%\"*}\"}"
done"#;

fn is_running(lab: &Lab, pid: &str) -> bool {
    // A zombie is dead, and waits only for an init process that some containers lack.
    let state = Ran::of(lab.start("ps", &format!("-o stat= -p {pid}"))).out;
    !state.trim().is_empty() && !state.trim().starts_with('Z')
}

fn assert_all_ended(lab: &Lab) {
    lab.read("pids").lines().for_each(|pid| wait_until("a child to end", || !is_running(lab, pid)));
}

/// Notes each question with the process that got it.
const WITNESS: &str = r#"set -- 'echo "$$ $line" >> asked.$$'"#;

/// For each process, the seat and the cards of each hand's first question.
fn first_questions(lab: &Lab) -> Vec<Vec<(u64, String)>> {
    let of_process = |pid: &str| {
        let mut firsts = Vec::new();
        for line in lab.read(&format!("asked.{pid}")).lines() {
            let position: Value = serde_json::from_str(line.split_once(' ').unwrap().1).unwrap();
            if position["moves"].as_array().unwrap().len()
                < position["scores"].as_array().unwrap().len()
            {
                firsts.push((position["seat"].as_u64().unwrap(), position["hand"].to_string()));
            }
        }
        firsts
    };
    lab.read("pids").lines().map(of_process).collect()
}

#[test]
fn a_process_keeps_one_seat_and_never_meets_a_deal_again() {
    for (design, seats_filled, most_processes) in [
        ("pishti BOT --against random greedy --hands 12", 24, 4),
        ("pishti BOT --self-play --hands 12", 24, 2),
        ("pishti-teams BOT random --hands 12", 24, 4),
        ("pits greedy --against BOT --hands 15", 60, 20),
    ] {
        let lab = Lab::new();
        lab.write("my bot.sh", format!("echo $$ >> pids\n{WITNESS}\n{FIRST_MOVE}"));
        let design = design.replace("BOT", "'mine=exec:sh \"my bot.sh\"'");
        lab.run(&format!("tournament {design} --threads 1 --log --out run")).ok();
        let processes = first_questions(&lab);
        assert!(processes.len() <= most_processes, "{design}: {}", processes.len());
        assert_eq!(processes.concat().len(), seats_filled, "{design}");
        for firsts in processes {
            assert!(firsts.iter().all(|(seat, _)| *seat == firsts[0].0), "{design}: {firsts:?}");
            assert_eq!(
                firsts.iter().collect::<HashSet<_>>().len(),
                firsts.len(),
                "{design}: {firsts:?}"
            );
        }
        assert_all_ended(&lab);
        lab.run("replay run/log.jsonl --check").ok();
    }
}

#[test]
fn many_tables_keep_few_bots_alive_and_each_on_deals_of_its_own() {
    let lab = Lab::new();
    let count = "touch alive.$$; set -- alive.*; echo $# >> counts; echo $$ >> pids";
    lab.write("bot.sh", format!("{count}\n{WITNESS}\n{FIRST_MOVE}\nrm alive.$$"));
    let opponents: Vec<String> = (0..20).map(|number| format!("r{number}=random")).collect();
    lab.run(&format!(
        "tournament pishti 'exec:sh bot.sh' --against {} --hands 16 --threads 1",
        opponents.join(" ")
    ))
    .ok();
    assert_eq!(
        lab.read("counts").lines().map(|count| count.parse::<u32>().unwrap()).max(),
        Some(32)
    );
    let processes = first_questions(&lab);
    assert_eq!(processes.concat().len(), 20 * 16);
    assert!(
        processes.iter().all(|firsts| firsts.iter().collect::<HashSet<_>>().len() == firsts.len())
    );
}

#[test]
fn a_served_agent_plays_as_it_does_inside() {
    let lab = Lab::new();
    let hands =
        [("inside", "counter".to_owned()), ("served", format!("exec:\"{CARDLAB}\" bot counter"))]
            .map(|(out, agent)| {
                let flags = "--games 6 --rule face_down=taker --log --out";
                lab.run(&format!("tournament pishti 'it={agent}' greedy {flags} {out}")).ok();
                let games = lab.log(&format!("{out}/log.jsonl"));
                games.iter().map(|game| game["hands"].clone()).collect::<Vec<_>>()
            });
    assert!(hands[0].len() == 6 && hands[0] == hands[1]);
    lab.run(&format!(
        "tournament pits 'exec:\"{CARDLAB}\" bot mc:rollouts=9' random --games 5 --rule target=3"
    ))
    .ok();
}

#[test]
fn each_misbehaviour_stops_the_run_with_its_reason() {
    let cases = [
        ("read line; echo oh no >&2; exit 3", "exit status: 3"),
        ("echo oh no >&2; sleep 600 & echo $! >> pids; wait", "timeout"),
        ("echo oh no >&2; read line; exec >&-; sleep 600", "closed its output"),
        (
            "echo oh no >&2; read line; exec <&-; rest=${line#*legal????}; echo \"{\\\"move\\\": \
             \\\"${rest%%,*}}\"; sleep 600",
            "stopped reading",
        ),
        ("echo oh no >&2; tr '\\0' x < /dev/zero", "longer than the limit"),
        ("echo oh no >&2; yes", "more than one line"),
        ("echo oh no >&2; yes ''", "timeout"),
        ("yes oh no >&2", "timeout"),
        ("echo oh no >&2; read line; printf '\\377junk\\n'; read line", "junk"),
        (
            "echo oh no >&2; read line; echo '{\"move\": \"Xb\"}'; read line",
            "illegal move: not held",
        ),
    ];
    let check = |(script, reason)| {
        let lab = Lab::new();
        lab.write("bot.sh", format!("echo $$ >> pids\n{script}"));
        let seconds = if reason == "timeout" { 0.5 } else { 20.0 };
        let flags = format!("--hands 2 --move-timeout {seconds} --threads 1 --out run");
        let ran = lab.run(&format!("tournament pishti 'bad=exec:sh bot.sh' random {flags}"));
        ran.fails(1, &["`bad`", reason, "position: {\"protocol\":1", "answer: ", "oh no"]);
        assert!(!lab.path("run/summary.csv").exists());
        assert_all_ended(&lab);
    };
    // Most of a case is spent waiting.
    std::thread::scope(|scope| {
        cases.into_iter().for_each(|case| drop(scope.spawn(move || check(case))))
    });
    Lab::new().run("tournament pishti exec:./absent random").fails(1, &["cannot start `./absent`"]);
}

#[test]
fn a_bots_standard_error_is_kept_up_to_a_limit() {
    let lab = Lab::new();
    lab.write("bot.sh", format!("echo hello >&2\n{FIRST_MOVE}\necho goodbye >&2"));
    let bots = "'a/b=exec:sh bot.sh' 'loud=exec:sh bot.sh \"head -c 200000 /dev/zero >&2\"' \
         'own=exec:sh bot.sh 2>err.txt'";
    for flag in ["", "--force"] {
        let command = format!(
            "tournament pishti {bots} --against random --hands 2 --threads 1 --out run {flag}"
        );
        lab.run(&command).fails(0, &["run/stderr"]);
        assert_eq!(lab.read("run/stderr/0-a_b.txt"), "hello\nhello\ngoodbye\ngoodbye\n");
    }
    let loud = lab.read("run/stderr/1-loud.txt");
    assert!(loud.len() == 1 << 20 && loud.starts_with("hello") && loud.ends_with("to keep all]\n"));
    assert_eq!(lab.read("err.txt"), "hello\nhello\ngoodbye\ngoodbye\n".repeat(2));
}

#[test]
fn a_run_goes_on_after_a_fault_and_the_manifest_records_it() {
    let lab = Lab::new();
    let command = "tournament pishti 'exec:sh bot.sh' greedy --hands 20 --log --threads 1 --out";
    lab.write(
        "bot.sh",
        format!("set -- 'n=$((n+1)); [ $n -lt 130 ] || [ -e calm ] || exit 1'\n{FIRST_MOVE}"),
    );
    lab.run(&format!("{command} run")).fails(1, &["mended"]);
    lab.write("calm", "");
    let again = lab.run(&format!("{command} run --move-timeout 20 --unchanged"));
    assert!(again.err.contains("going on from the checkpoint"));
    lab.run(&format!("{command} whole")).ok();
    lab.assert_same("whole", "run");
    assert!(lab.read("run/manifest.json").contains("ended without an answer"));
}

#[test]
fn random_moves_can_make_up_for_faults() {
    let lab = Lab::new();
    lab.write("bot.sh", format!("set -- 'n=$((n+1)); [ $n -lt 4 ] || exit 1'\n{FIRST_MOVE}"));
    lab.run(
        "tournament pishti 'exec:sh bot.sh' greedy --hands 4 --on-fault random --threads 1 --log \
         --out run",
    )
    .ok();
    let faults: Vec<f64> =
        lab.rows("run/summary.csv").iter().map(|row| number(row, "faults")).collect();
    assert_eq!(faults, [4.0 * 24.0 / 4.0, 0.0]);
    lab.run("replay run/log.jsonl --check").ok();
    assert_eq!(lab.run("replay run").ok().matches("a random move was made").count(), 24);
    let positions = lab.run("replay run --positions").ok();
    assert_eq!(positions.matches(r#""agent":null,"fault":true"#).count(), 24);
    // This one fails on the second of a round's three choices, and on its last card.
    lab.write("bot.sh", format!("set -- 'n=$((n+1)); [ $n -lt 2 ] || exit 1'\n{FIRST_MOVE}"));
    lab.run(
        "tournament pishti 'it=exec:sh bot.sh' greedy --hands 2 --on-fault random --log --out half",
    )
    .ok();
    let out = lab.run("review half --label it --agent mc:rollouts=9 --out review").ok();
    assert!(out.starts_with("24 choices") && out.contains("Not judged: 24 random moves"), "{out}");
    // The four opponents of a lone agent have no row of their own.
    let command = "tournament pits greedy --against 'exec:sh bot.sh' --hands 5 --on-fault random";
    let out = lab.run(&format!("{command} --out pits")).ok();
    assert!(
        out.contains("Random moves made up for")
            && number(&lab.rows("pits/summary.csv")[0], "opponent_faults") > 25.0
    );
}

#[test]
fn no_child_outlives_a_run_that_is_killed() {
    for name in ["INT", "KILL"] {
        let lab = Lab::new();
        lab.write(
            "bot.sh",
            "trap '' INT TERM HUP; sleep 600 & printf '%s\\n%s\\n' $$ $! > new; mv new pids; wait",
        );
        let child = lab.start(
            CARDLAB,
            "tournament pishti 'exec:sh bot.sh' random --threads 1 --move-timeout 600",
        );
        wait_until("the bot to start", || lab.path("pids").exists());
        assert!(lab.read("pids").lines().all(|pid| is_running(&lab, pid)));
        signal(&lab, child, name);
        assert_all_ended(&lab);
    }
}

#[test]
fn a_file_runs_a_program_only_when_allowed_and_from_its_own_folder() {
    let lab = Lab::new();
    lab.write("study/bot.sh", format!("touch ran\n{FIRST_MOVE}"));
    lab.write(
        "study/mine.toml",
        "game = 'pishti'\nagents = ['exec:sh bot.sh', 'random']\nhands = 2",
    );
    lab.run("run study/mine.toml").fails(2, &["sh bot.sh", "--allow-exec"]);
    assert!(!lab.path("study/ran").exists());
    lab.run("run study/mine.toml --allow-exec").ok();
    lab.write("other/mine.toml", lab.read("study/mine.toml"));
    lab.run("run other/mine.toml --allow-exec").fails(2, &["different run", "study"]);
    std::fs::remove_file(lab.path("study/ran")).unwrap();
    lab.run("reproduce results/local/mine").fails(2, &["sh bot.sh", "--allow-exec"]);
    lab.run("report results/local/mine").ok();
    assert!(!lab.path("study/ran").exists());
    lab.run("reproduce results/local/mine --allow-exec").ok();
    std::fs::rename(lab.path("study"), lab.path("moved")).unwrap();
    lab.run("reproduce results/local/mine --allow-exec").fails(1, &["study, which is not there"]);
}

#[test]
fn a_printed_command_says_where_its_bots_must_run() {
    let lab = Lab::new();
    lab.write("study/bot.sh", FIRST_MOVE);
    lab.write(
        "study/mine.toml",
        "game = 'pishti'\nagents = ['exec:sh bot.sh', 'greedy']\nagainst = ['random']\nhands = 4",
    );
    let words = "on a fresh seed, in the folder that the bots ran from";
    assert!(lab.run("run study/mine.toml --allow-exec --out run").ok().contains(words));
    assert!(lab.read("run/report.html").contains(words));
}

#[test]
fn shards_that_were_played_again_by_another_bot_are_not_taken_for_the_old_merge() {
    for records in ["", "--log"] {
        let lab = Lab::new();
        let command = format!(
            "tournament pishti 'exec:sh bot.sh' random --hands 8 {records} --out run --force"
        );
        let play = |shard: u64| lab.run(&format!("{command} --shard {shard}/2")).ok();
        lab.write("bot.sh", ". ./inner.sh");
        lab.write("inner.sh", FIRST_MOVE);
        play(0);
        play(1);
        let first = lab.run("merge run --unchanged").ok();
        play(1);
        lab.run("merge run --unchanged").fails(0, &["already finished"]);
        lab.write("inner.sh", format!("exec '{CARDLAB}' bot greedy"));
        play(1);
        lab.run("merge run --unchanged").fails(2, &["other results than these shards", "--force"]);
        assert_ne!(lab.run("merge run --unchanged --force").ok(), first);
    }
}

/// The same with a note, which differs from move to move.
fn noting_bot() -> String {
    FIRST_MOVE.replace(r#"\"}""#, r#"\", \"note\": \"<i>${#line}\"}""#)
}

#[test]
fn a_note_is_logged_with_its_move() {
    let lab = Lab::new();
    lab.write("bot.sh", noting_bot());
    lab.run("tournament pishti 'mine=exec:sh bot.sh' greedy --hands 2 --log --out run").ok();
    let lines = cardlab::LogReader::open(lab.path("run")).unwrap().map(Result::unwrap);
    for (line, seat) in lines.zip([0, 1]) {
        let noted = (0..48).filter(|&turn| line.note(0, turn).is_some_and(|it| it.contains("<i>")));
        assert!(noted.eq((seat..48).step_by(2)), "{}", line.text());
    }
    lab.run("reproduce run --allow-exec").ok();
}

#[test]
fn calls_wait_side_by_side_and_change_no_byte() {
    let lab = Lab::new();
    // No process answers until six have been asked.
    let gate = "touch at.$$; until [ $(ls at.* | wc -l) -ge 6 ]; do sleep 0.05; done";
    lab.write("bot.sh", format!("{gate}\n{}", noting_bot()));
    let command = "tournament pishti 'mine=exec:sh bot.sh' greedy --hands 6 --log --per-game";
    lab.run(&format!("{command} --threads 1 --concurrency 6 --out many")).ok();
    lab.run(&format!("{command} --concurrency 1 --out one")).ok();
    lab.assert_same("many", "one");
    lab.run(&format!("{command} --concurrency 0")).fails(2, &["--concurrency", "1,024"]);
}

#[test]
fn a_stop_keeps_the_hands_that_ended_out_of_turn() {
    let lab = Lab::new();
    // Seat 0 of the first deal holds these cards, and waits.
    let hold = r#"case $line in *'"hand":["Ac","2c","6h","Kd"]'*)
      while [ -e hold ]; do sleep 0.05; done;; esac; echo >> asked"#;
    lab.write("hook", hold);
    lab.write("bot.sh", format!("set -- '. ./hook'\n{FIRST_MOVE}"));
    let command = "tournament pishti 'mine=exec:sh bot.sh' greedy --hands 8 --log --per-game \
         --concurrency 3 --unchanged --out";
    let asked = || std::fs::read(lab.path("asked")).map_or(0, |marks| marks.len());
    lab.write("hold", "");
    let child = lab.start(CARDLAB, &format!("{command} broken"));
    wait_until("the other seven hands", || asked() == 7 * 24);
    signal(&lab, child, "INT").fails(130, &["Interrupted"]);
    std::fs::remove_file(lab.path("hold")).unwrap();
    lab.run(&format!("{command} broken")).ok();
    // The last hand of each of the other two threads may have been on its way in.
    assert!(asked() <= (8 + 2) * 24, "{}", asked());
    lab.run(&format!("{command} whole")).ok();
    lab.assert_same("whole", "broken");
}

#[test]
fn a_varied_bot_gets_a_plot_along_each_number() {
    let lab = Lab::new();
    lab.write("bot.sh", FIRST_MOVE);
    lab.run(
        "tournament pishti 'mine=exec:sh bot.sh : {rate} {style}' --vary rate=1e-5,0.001,0.1 \
         --vary style=bold,shy --against random --hands 2 --out run",
    )
    .ok();
    let plot = lab.read("run/plots/sweep-rate.svg");
    assert!(plot.matches("<polyline").count() == 2 && plot.contains(">mine style=shy<"), "{plot}");
    assert!(plot.contains(">1e-5<") && plot.contains(">rate (log scale)<"), "{plot}");
    lab.run("report run").ok();
    assert_eq!(lab.read("run/plots/sweep-rate.svg"), plot);
}
