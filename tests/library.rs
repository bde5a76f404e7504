//! The public Rust API.

#[path = "stored/0.1.0/program.rs"]
mod release_0_1_0;

use cardlab::{Agent, Card, Pishti, Position, Registry, Rng, Tournament};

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
    assert!(Tournament::new("pishti", ["mine", "random"]).run(&registry).unwrap_err().to_string().contains("panicked"));
}

#[test]
fn an_illegal_move_is_an_error_that_names_the_agent() {
    let registry = Registry::new().add("mine", 1, "", || Illegal).unwrap();
    let error = Tournament::new("pishti", ["mine", "random"]).run(&registry).unwrap_err();
    assert!(error.to_string().contains("`mine`") && error.to_string().contains("not held") && error.exit_status() == 1);
}

#[test]
fn names_are_checked() {
    let add = |registry: Registry, name| registry.add(name, 1, "", || Illegal);
    assert!(["", "exec", "My Agent", "a:b"].into_iter().all(|name| add(Registry::new(), name).is_err()));
    assert!(add(add(Registry::new(), "greedy").unwrap(), "greedy").is_err());
}
