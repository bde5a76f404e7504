//! No bot is blamed for the machine, or rated for moves that it never made.

use std::{thread::sleep, time::Duration};

use crate::{
    bots::FIRST_MOVE,
    harness::{CARDLAB, Lab, Ran, number},
    interruption::wait_until,
};

#[test]
fn a_lack_of_descriptors_is_mended_or_is_the_runs_error() {
    let lab = Lab::new();
    lab.write("bot.sh", FIRST_MOVE);
    let bots = "'exec:sh bot.sh' ".repeat(16);
    let command = format!(
        "tournament pishti {bots} --against random --hands 2 --on-fault random --threads 1 --out \
         run"
    );
    lab.run_after("ulimit -n 48", &command)
        .fails(1, &["file descriptors", "ulimit -n", "--threads"]);
    lab.run_after("ulimit -Sn 48", &format!("{command} --unchanged")).ok();
    assert!(lab.rows("run/summary.csv").iter().all(|row| number(row, "faults") == 0.0));
}

#[test]
fn a_bot_that_dies_for_want_of_memory_stops_the_run() {
    let lab = Lab::new();
    lab.write(
        "bot.sh",
        format!(
            "set -- 'n=$((n+1)); [ $n -lt 4 ] || {{ echo MemoryError >&2; exit 1; }}'\n{FIRST_MOVE}"
        ),
    );
    lab.run("tournament pishti 'exec:sh bot.sh' random --hands 2 --on-fault random")
        .fails(1, &["ran out of memory"]);
}

#[test]
fn a_bot_that_never_moves_gets_no_rating() {
    let lab = Lab::new();
    for (game, bot, reason) in [
        ("pishti", "./nosuch", "cannot start"),
        ("pishti", "sh nosuch.sh", "never made a move"),
        ("pits", "cat", "never made a move"),
    ] {
        let command = format!(
            "tournament {game} 'x=exec:{bot}' --against greedy --hands 1 --on-fault random \
             --threads 5"
        );
        lab.run(&format!("{command} --out run --force")).fails(1, &["`x`", reason]);
        assert!(!lab.path("run/ratings.csv").exists());
    }
}

#[test]
fn a_job_that_is_suspended_with_its_bot_wakes_to_no_timeout() {
    let lab = Lab::new();
    // On its second move the bot stops cardlab, and answers only once cardlab is running again.
    let pause = "kill -s STOP $PPID; touch stopped; until [ -e woken ]; do sleep 0.05; done";
    lab.write(
        "bot.sh",
        format!(
            "set -- 'n=$((n+1)); [ $n -ne 2 ] || [ -e woken ] || {{ {pause}; }}'\n{FIRST_MOVE}"
        ),
    );
    let child = lab.start(
        CARDLAB,
        "tournament pishti 'exec:sh bot.sh' random --hands 2 --threads 1 --move-timeout 2",
    );
    wait_until("the job to be stopped", || lab.path("stopped").exists());
    sleep(Duration::from_millis(2200));
    Ran::of(lab.start("sh", &format!("-c 'kill -s CONT {}; sleep 0.1; touch woken'", child.id())))
        .ok();
    Ran::of(child).ok();
}

#[test]
fn a_bot_that_ends_is_not_waited_for_though_its_child_holds_the_pipe() {
    let lab = Lab::new();
    let command =
        "tournament pishti 'exec:sh bot.sh' random --hands 2 --move-timeout 86400 --out run";
    for (script, status) in
        [("exec 3<&0; sleep 600 <&3 & read line; exit 3", 3), ("sleep 600 & read line", 0)]
    {
        lab.write("bot.sh", script);
        lab.run(command).fails(1, &[&format!("ended without an answer (exit status: {status})")]);
    }
    // A launcher may end, and leave the work to its child.
    lab.write("bot.sh", format!("exec 3<&0; (sleep 0.2; {FIRST_MOVE}) <&3 &"));
    lab.run(command).ok();
}

#[test]
fn every_bot_is_told_to_end_before_any_is_waited_for() {
    let lab = Lab::new();
    // Each ends only once all have seen their input close, so one that is waited for sooner is
    // killed.
    let end =
        "echo >> closed; until [ $(wc -l < closed) -eq 12 ]; do sleep 0.01; done; echo >> ended";
    lab.write("bot.sh", format!("{FIRST_MOVE}\n{end}"));
    lab.run(&format!("tournament pishti {} --hands 2 --threads 1", "'exec:sh bot.sh' ".repeat(3)))
        .ok();
    // Three tables have two seats, and each is played both ways round.
    assert_eq!(lab.read("ended").len(), 12);
}

#[test]
fn a_command_typed_as_in_a_shell_works_or_says_what_to_type() {
    let lab = Lab::new();
    lab.write_program("mybot", &format!("#!/bin/sh\n[ \"$DEPTH\" = 2 ] || exit 9\n{FIRST_MOVE}"));
    lab.write_program("windows", "#!/bin/sh\r\n");
    lab.write("plain.py", "");
    let run = |bot| {
        lab.run_after(
            "export HOME=\"$PWD\"",
            &format!("tournament pishti 'exec:{bot}' random --hands 2 --out run"),
        )
    };
    run("mybot").fails(1, &["type exec:./mybot"]);
    run("./plain.py").fails(1, &["chmod +x ./plain.py"]);
    run("./windows").fails(1, &["Windows line end"]);
    run("$HOME/mybot").fails(1, &["exec:sh -c"]);
    run("./mybot | tee out").fails(2, &["exec:sh -c"]);
    run("DEPTH=2 ~/mybot").ok();
}

#[test]
fn far_more_threads_than_cores_play_the_same_games() {
    let lab = Lab::new();
    for threads in [1, 1024] {
        lab.run(&format!(
            "tournament pishti greedy random --hands 4000 --threads {threads} --out {threads}"
        ))
        .ok();
    }
    lab.assert_same("1", "1024");
}

/// `script` gives the command a terminal, and types its own input there.
#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_at_a_terminal_ends_a_shells_loop() {
    use std::io::Write;
    let lab = Lab::new();
    let run = format!("'{CARDLAB}' tournament pishti greedy random --games $games --out run$games");
    lab.write("loop.sh", format!("for games in 1e11 2; do {run}; done"));
    let mut child = lab.start("script", "-qec 'bash loop.sh' /dev/null");
    wait_until("the run to start", || lab.path("run1e11/checkpoint.json").exists());
    let mut keyboard = child.stdin.take().unwrap();
    keyboard.write_all(b"\x03").unwrap();
    let ran = Ran::of(child);
    assert!(ran.out.contains("To resume") && !lab.path("run2").exists(), "{ran:?}");
}
