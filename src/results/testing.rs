//! Small runs for the tests of this layer and the next.

use super::Results;
use crate::{
    agent::{Agent, Definition, Registry},
    arena::{self, Plan, Progress},
    experiment::{Experiment, Proposal, Typed},
    game::{Game, Position},
    games::{pishti::rules::Pishti, pits::rules::Pits},
    halt::Halt,
    rng::Rng,
    settings::Setting,
};

/// Plays at random. Two with different salts are equals, but unlike copies of `random` they differ
/// in luck.
struct Dice(u64);

impl<G: Game> Agent<G> for Dice {
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        let moves = position.short_list();
        moves[Rng::new(rng.word() ^ self.0).below(moves.len())]
    }
}

fn registry() -> Registry {
    fn dice<G: Game>() -> Definition<G> {
        let dice = Definition::new("dice", 1, "", |setup| Ok(Dice(setup.count("salt"))));
        dice.parameters([Setting::count("salt", 1, 1000, "")]).shared()
    }
    Registry::new().define(dice::<Pishti>()).unwrap().define(dice::<Pits>()).unwrap()
}

/// From words as on the command line: `pits a=random b=random --mixed --hands 50`.
pub(crate) fn experiment(command: &str) -> Experiment {
    let mut parts = command.split(" --").map(|part| part.split_once(' ').unwrap_or((part, "true")));
    let typed = |words: &str| words.split(' ').map(|word| Typed::from(&word)).collect();
    let (game, agents) = parts.next().unwrap();
    let mut draft =
        Proposal { game: Typed::from(&game), agents: typed(agents), ..Proposal::default() };
    for (flag, words) in parts {
        let value = Some(Typed::from(&words));
        match flag {
            "against" => draft.against = typed(words),
            "games" => draft.games = value,
            "hands" => draft.hands = value,
            "seed" => draft.seed = value,
            "mixed" => draft.mixed = value,
            "self-play" => draft.self_play = value,
            "partner" => draft.partner = value,
            "fresh-deals" => draft.fresh_deals = value,
            "aivat" => draft.aivat = value,
            "sprt" => draft.sprt = value,
            _ => panic!("there is no --{flag}"),
        }
    }
    draft.resolve(&registry()).unwrap().0
}

/// Plays the experiment, and shows `visit` each step of its progress.
pub(crate) fn watch(experiment: &Experiment, mut visit: impl FnMut(&Progress)) -> Results {
    let registry = registry();
    let plan = Plan::new(experiment, &registry, 1);
    let mut progress = Progress::new(experiment, &plan.schedule);
    arena::play(&plan, &mut progress, &Halt::default(), &mut |progress, _| {
        visit(progress);
        Ok(())
    })
    .unwrap();
    Results::new(experiment, &progress)
}

pub(crate) fn play(command: &str) -> Results {
    watch(&experiment(command), |_| {})
}

/// One run for each seed from 0.
pub(crate) fn seeded(command: &str, seeds: u64) -> impl Iterator<Item = Results> {
    let experiment = experiment(command);
    (0..seeds).map(move |seed| watch(&Experiment { seed, ..experiment.clone() }, |_| {}))
}
