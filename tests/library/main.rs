//! The public Rust API.

mod baselines;
mod brisca;
mod layers;
mod own_games;
#[rustfmt::skip] // As a user of that release saved it.
#[path = "../stored/0.1.0/program.rs"]
mod release_0_1_0;
#[rustfmt::skip] // As a user of that release saved it.
#[path = "../stored/0.2.0/program.rs"]
mod release_0_2_0;
mod research;

use cardlab::{
    Agent, Card, Definition, Ending, Halt, Notice, Pishti, Position, Registry, Rng, Tournament,
};

/// Checks that it serves one seat of one hand.
#[derive(Default)]
struct Forgetful {
    turns: usize,
}

impl Agent<Pishti> for Forgetful {
    fn choose(&mut self, position: &Position<Pishti>, _: &mut Rng) -> Card {
        assert_eq!(self.turns, position.moves().len() / 2);
        self.turns += 1;
        position.legal_moves()[0]
    }
}

struct Illegal;

impl Agent<Pishti> for Illegal {
    fn choose(&mut self, position: &Position<Pishti>, _: &mut Rng) -> Card {
        position.unseen().into_iter().next().unwrap()
    }
}

#[test]
fn an_agent_is_made_anew_for_each_seat_and_game() {
    let registry = Registry::new().add("mine", 1, "", Forgetful::default).unwrap();
    let results = Tournament::new("pishti", ["mine", "mine"]).hands(50).run(&registry).unwrap();
    assert_eq!(results.figure("mine", "mine#2", "margin"), Some(0.0));
    // In a whole game its assertion fails, which ends the run with an error and no hang.
    assert!(
        Tournament::new("pishti", ["mine", "random"])
            .run(&registry)
            .unwrap_err()
            .to_string()
            .contains("panicked")
    );
}

#[test]
fn an_illegal_move_is_an_error_that_names_the_agent() {
    let registry = Registry::new().add("mine", 1, "", || Illegal).unwrap();
    let error = Tournament::new("pishti", ["mine", "random"]).run(&registry).unwrap_err();
    assert!(
        error.to_string().contains("`mine`")
            && error.to_string().contains("not held")
            && error.exit_status() == 1
    );
}

#[test]
fn names_are_checked() {
    let add = |registry: Registry, name| registry.add(name, 1, "", || Illegal);
    assert!(
        ["", "exec", "My Agent", "a:b"].into_iter().all(|name| add(Registry::new(), name).is_err())
    );
    assert!(add(add(Registry::new(), "greedy").unwrap(), "greedy").is_err());
}

#[test]
fn a_halted_tournament_goes_on_from_its_folder() {
    let registry = Registry::new();
    let folder = tempfile::tempdir().unwrap();
    let halt = Halt::new();
    let tournament = Tournament::new("pishti", ["mc:rollouts=100", "greedy"]).threads(1);
    let mut counts = Vec::new();
    let endless =
        tournament.clone().hands(1_000_000_000).out(folder.path().join("endless")).halt(&halt);
    let watch = |notice: Notice| {
        if let Notice::Progress { played, .. } = notice {
            counts.push(played);
            if played > 0 {
                halt.raise();
            }
        }
    };
    let run = endless.run_with(&registry, watch).unwrap();
    assert!(
        matches!(&run.ending, Ending::Stopped { error, .. } if error.exit_status() == 130),
        "{run:?}"
    );
    assert!(counts[0] == 0 && counts.is_sorted() && run.results.is_some());
    let stopped_at = counts.pop();
    endless
        .run_with(&registry, |notice| {
            if let Notice::Progress { played, .. } = notice {
                assert_eq!(Some(played), stopped_at)
            }
        })
        .unwrap();

    let small = tournament.hands(10);
    let on_disk = small.clone().out(folder.path().join("small"));
    assert_eq!(
        on_disk.run(&registry).unwrap().csv("summary.csv"),
        small.run(&registry).unwrap().csv("summary.csv")
    );
    assert_eq!(on_disk.run_with(&registry, |_| {}).unwrap().ending, Ending::AlreadyFinished);
    assert!(small.log().run(&registry).unwrap_err().to_string().contains("needs a folder"));
}

#[test]
fn a_file_is_the_tournament_that_its_keys_describe() {
    let registry = Registry::new();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("study.toml");
    let out = folder.path().join("run");
    let keys = "hands = 20\nsprt = [-1, 4.5]\nmove_timeout = 0.5\non_fault = 'random'";
    std::fs::write(&file, format!("game = 'pishti'\nagents = ['greedy', 'random']\n{keys}"))
        .unwrap();
    Tournament::from_file(&file).unwrap().out(&out).run(&registry).unwrap();
    let built = Tournament::new("pishti", ["greedy", "random"])
        .hands(20)
        .sprt(-1.0, 4.5)
        .move_timeout(0.5)
        .on_fault("random");
    assert_eq!(
        built.out(&out).run_with(&registry, |_| {}).unwrap().ending,
        Ending::AlreadyFinished
    );

    std::fs::write(&file, "game = 'pishti'\nagents = ['exec:true', 'random']").unwrap();
    assert!(
        Tournament::from_file(&file)
            .unwrap()
            .run(&registry)
            .unwrap_err()
            .to_string()
            .contains("it would run")
    );
}

#[test]
fn a_panic_in_building_an_agent_or_in_a_callback_does_not_hang_the_run() {
    let unbuildable =
        Definition::new("mine", 1, "", |_| -> Result<Illegal, _> { panic!("no weights") });
    for definition in [unbuildable.clone(), unbuildable.shared()] {
        let registry = Registry::new().define(definition).unwrap();
        let error = Tournament::new("pishti", ["mine", "random"]).run(&registry).unwrap_err();
        assert!(error.to_string().contains("panicked: no weights"), "{error}");
    }
    let endless = Tournament::new("pishti", ["greedy", "random"]).games(1_000_000_000_000);
    let watch = |notice: Notice| assert!(matches!(notice, Notice::Progress { played: 0, .. }));
    assert!(std::panic::catch_unwind(|| endless.run_with(&Registry::new(), watch)).is_err());
}
