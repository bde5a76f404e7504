//! `VectorEnv` against the plain way of playing: a `Match` for each game.

use crate::{
    Encoding, Game, Match, Pishti, PishtiTeams, Pits, Registry, Rng, Step, TRAINING_DEALS, Unit,
    VectorEnv,
};

const GAMES: usize = 7;

fn first<G: Game>(target: u32) -> Match<G> {
    Match::builder().unit(Unit::Game).rule("target", target).seed(5).start().unwrap()
}

fn any_actions(step: &Step, rng: &mut Rng) -> Vec<usize> {
    let masks = step.masks.chunks(step.masks.len() / GAMES);
    masks
        .map(|mask| rng.weighted(mask.iter().map(|&is_legal| f64::from(is_legal))).unwrap())
        .collect()
}

fn steps_as_matches_do<G: Game>(target: u32) {
    let mut env = VectorEnv::new(first::<G>(target), GAMES).unwrap();
    let size = Encoding::of::<G>().size;
    let mut games = vec![first::<G>(target); GAMES];
    games.iter_mut().zip(TRAINING_DEALS..).for_each(|(game, deal)| game.restart(deal));
    let mut step = env.reset().unwrap();
    let mut rng = Rng::new(1);
    let mut finished = 0;
    while finished < 2 * GAMES {
        let actions = any_actions(&step, &mut rng);
        step = env.step(&actions).unwrap();
        for (row, game) in games.iter_mut().enumerate() {
            let before = game.margins();
            game.play(game.position().unwrap().move_of(actions[row]).unwrap()).unwrap();
            let gains: Vec<f32> =
                game.margins().iter().zip(before).map(|(now, then)| (now - then) as f32).collect();
            assert_eq!(step.rewards[row * G::SEATS..][..G::SEATS], gains);
            assert_eq!(
                (step.done[row], step.winners[row].map(usize::from)),
                (game.is_over(), game.winner())
            );
            if game.is_over() {
                game.restart(game.origin().1 + GAMES as u64);
                finished += 1;
            }
            assert_eq!(
                (Some(step.seats[row]), TRAINING_DEALS + step.deals[row]),
                (game.to_move(), game.origin().1)
            );
            assert_eq!(
                step.observations[row * size..][..size],
                game.position().unwrap().observation()
            );
        }
    }
}

#[test]
fn self_play_steps_as_matches_do() {
    steps_as_matches_do::<Pishti>(30);
    steps_as_matches_do::<PishtiTeams>(30);
    steps_as_matches_do::<Pits>(3);
}

#[test]
fn neither_threads_nor_a_refused_step_change_anything() {
    let steps = |threads| {
        let random = Registry::new().player::<Pits>("random").unwrap();
        let env = VectorEnv::new(first::<Pits>(3), GAMES).unwrap().skip_forced();
        let mut env = env.threads(threads).unwrap().opponent(random).unwrap();
        let mut steps = vec![env.reset().unwrap()];
        let mut rng = Rng::new(1);
        for _ in 0..60 {
            let actions = any_actions(steps.last().unwrap(), &mut rng);
            if threads > 1 {
                let error =
                    env.step(&[&actions[..GAMES - 1], &[520]].concat()).unwrap_err().to_string();
                assert!(error.starts_with("game 6: the action 520"), "{error}");
            }
            steps.push(env.step(&actions).unwrap());
        }
        steps
    };
    let alone = steps(1);
    assert!(alone == steps(3) && alone.iter().any(|step| step.done.contains(&true)));
    for step in alone {
        assert_eq!(step.seats, [0, 1, 2, 3, 4, 0, 1]);
        assert!(
            step.masks
                .chunks(521)
                .all(|mask| mask.iter().filter(|&&is_legal| is_legal).count() > 1)
        );
    }
}

#[test]
fn no_tournament_reaches_the_training_deals() {
    let longest = crate::Tournament::new("pits", ["random"])
        .self_play()
        .fresh_deals()
        .hands(TRAINING_DEALS / 8);
    let halt = crate::Halt::new();
    halt.raise();
    assert_eq!(
        longest.halt(&halt).run(&Registry::new()).unwrap_err().kind(),
        crate::ErrorKind::BadInput
    );
}
