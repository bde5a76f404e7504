//! Building agents on the public API: parameters, rollouts, failures and batches.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use cardlab::{
    Agent, Card, Definition, Ending, Error, Game, Identity, Match, Pishti, Pits, Player, Position,
    Registry, Rng, Setting, Tournament, Turn,
};

/// Plays as the agent that its parameter `like` names, and fails when it holds the card `dreads`.
struct Mimic<G: Game> {
    like: Player<G>,
    dreads: Option<Card>,
    largest_batch: Arc<AtomicUsize>,
}

impl<G: Game> Agent<G> for Mimic<G> {
    fn choose(&mut self, position: &Position<G>, rng: &mut Rng) -> G::Move {
        self.try_choose(position, rng).unwrap()
    }

    fn try_choose(&mut self, position: &Position<G>, rng: &mut Rng) -> Result<G::Move, Error> {
        let mv = self.like.choose(position, rng)?;
        match self.dreads {
            Some(card) if position.hand().contains(card) => {
                Err(Error::failed(format!("it holds {card}")))
            }
            _ => Ok(mv),
        }
    }

    fn choose_batch(&mut self, turns: &mut [Turn<G>]) -> Result<Vec<G::Move>, Error> {
        self.largest_batch.fetch_max(turns.len(), Ordering::Relaxed);
        turns.iter_mut().map(|turn| self.try_choose(&turn.position, turn.rng)).collect()
    }
}

fn mimic<G: Game>(revision: u32, largest_batch: &Arc<AtomicUsize>) -> Definition<G> {
    let largest_batch = Arc::clone(largest_batch);
    Definition::new("mimic", revision, "", move |setup| {
        let dreads = match setup.file("dreads") {
            Some(path) => Some(std::fs::read_to_string(path).unwrap().parse()?),
            None => None,
        };
        Ok(Mimic { like: setup.player("like")?, dreads, largest_batch: Arc::clone(&largest_batch) })
    })
    .parameters([Setting::agent("like", &["greedy"], ""), Setting::file("dreads", "")])
}

fn registry(revision: u32) -> Registry {
    let unused = Arc::default();
    Registry::new()
        .define(mimic::<Pishti>(revision, &unused))
        .unwrap()
        .define(mimic::<Pits>(revision, &unused))
        .unwrap()
}

fn summary(tournament: &Tournament, registry: &Registry) -> String {
    tournament.run(registry).unwrap().csv("summary.csv").unwrap()
}

#[test]
fn a_users_agent_rolls_out_as_the_built_in_one_that_it_mimics() {
    for (game, search) in [
        ("pishti", "mc:rollouts=12"),
        ("pishti", "ismcts:iterations=30"),
        ("pits", "pimc:worlds=2,iterations=9"),
    ] {
        let with = |rollout| {
            Tournament::new(game, [format!("it={search},rollout={rollout}")])
                .against(["counter"])
                .hands(10)
        };
        assert_eq!(
            summary(&with("mimic"), &registry(1)),
            summary(&with("greedy"), &registry(1)),
            "{search}"
        );
    }
}

#[test]
fn results_do_not_depend_on_the_batching() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("card"), "Td").unwrap();
    let agents = [
        "mimic".to_owned(),
        format!("shy=mimic:like=random,dreads={}", folder.path().join("card").display()),
    ];
    let tournament = Tournament::new("pishti", agents)
        .against(["safest"])
        .games(100)
        .rule("target", 30)
        .on_fault("random");
    let alone = tournament.run(&registry(1)).unwrap();
    assert!(alone.figure("shy", "safest", "faults") > Some(50.0));
    for (games, threads) in [(7, 3), (64, 1)] {
        let largest = Arc::default();
        let registry = Registry::new().define(mimic::<Pishti>(1, &largest).batched(games)).unwrap();
        assert_eq!(
            summary(&tournament.clone().threads(threads), &registry),
            alone.csv("summary.csv").unwrap()
        );
        assert!((games / 2..=games).contains(&largest.load(Ordering::Relaxed)));
    }
    let stopped = tournament.on_fault("stop").run(&registry(1)).unwrap_err();
    assert!(
        stopped.to_string().contains("`shy`") && stopped.to_string().contains("it holds Td"),
        "{stopped}"
    );
}

#[test]
fn a_run_never_blends_two_versions_of_what_an_agent_uses() {
    let folder = tempfile::tempdir().unwrap();
    let card = folder.path().join("card");
    let run = |agent: &str, out: &str, revision| {
        let tournament =
            Tournament::new("pishti", [agent, "random"]).hands(2).out(folder.path().join(out));
        tournament.run(&registry(revision)).map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(run("mc:rollouts=4,rollout=mimic", "a", 1), Ok(()));
    assert!(
        run("mc:rollouts=4,rollout=mimic", "a", 2)
            .unwrap_err()
            .contains("`revision 1` there and `revision 2` here")
    );

    let agent = format!("it=mimic:dreads={}", card.display());
    assert!(run(&agent, "b", 1).unwrap_err().contains("cannot read"));
    std::fs::write(&card, "no card").unwrap();
    assert!(
        run(&agent, "b", 1).unwrap_err().contains("`no card`") && !folder.path().join("b").exists()
    );
    std::fs::write(&card, "Xb").unwrap();
    assert_eq!(run(&agent, "b", 1), Ok(()));
    std::fs::write(&card, "Xr").unwrap();
    assert!(run(&agent, "b", 1).unwrap_err().contains("the `dreads` of the agent `it`"));
}

#[test]
fn a_wrong_parameter_or_definition_is_refused_with_the_reason() {
    let define = |parameters: Vec<Setting>| {
        Registry::new().define(mimic::<Pits>(1, &Arc::default()).parameters(parameters))
    };
    let registry = define(vec![
        Setting::integer("n", 0, -5..=5, ""),
        Setting::real("x", 0.0, f64::NEG_INFINITY..=0.0, ""),
    ])
    .unwrap();
    assert!(registry.player::<Pits>("mimic:n=−5,x=-1e300").is_ok());
    for (agent, reason) in [
        ("mimic:n=-6", "from -5 to 5"),
        ("mimic:x=-inf", "`-inf`"),
        ("mimic:like=cuonter", "Did you mean `counter`"),
        ("mimic:like=cheat", "cannot be `cheat`"),
        ("py:mine.make", "Python package"),
    ] {
        assert!(
            registry.player::<Pits>(agent).unwrap_err().to_string().contains(reason),
            "{agent}"
        );
    }
    for wrong in
        [Setting::file("like", ""), Setting::switch("A b", true, ""), Setting::count("n", 0, 9, "")]
    {
        assert!(define(vec![wrong]).is_err());
    }
    let endless =
        define(vec![Setting::agent("also", &["mimic"], "")]).unwrap().player::<Pits>("mimic");
    assert!(endless.unwrap_err().to_string().contains("without end"));
}

#[test]
fn an_outside_agent_counts_when_another_plays_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let code = folder.path().join("code");
    std::fs::write(&code, "first").unwrap();
    let registry = |revision| {
        let identity = Identity::new(revision).file("code", &code);
        let outside =
            mimic::<Pishti>(1, &Arc::default()).identified_by(move |_| Ok(identity.clone()));
        Registry::new().define(outside).unwrap()
    };
    let tournament = |out: &str| {
        Tournament::new("pishti", ["mc:rollouts=4,rollout=mimic", "random"])
            .hands(2)
            .out(folder.path().join(out))
    };
    let ending = |tournament: Tournament, revision| {
        tournament.run_with(&registry(revision), |_| {}).map(|run| run.ending)
    };
    for (out, revision, repeated) in
        [("a", None, Ending::Finished), ("b", Some(5), Ending::AlreadyFinished)]
    {
        assert_eq!(ending(tournament(out), revision), Ok(Ending::Finished));
        assert_eq!(ending(tournament(out), revision), Ok(repeated));
    }
    assert_eq!(ending(tournament("a").unchanged(), None), Ok(Ending::AlreadyFinished));
    std::fs::write(&code, "second").unwrap();
    assert!(
        ending(tournament("a").unchanged(), None)
            .unwrap_err()
            .to_string()
            .contains("`rollout: code`")
    );
    assert_eq!(ending(tournament("b"), Some(5)), Ok(Ending::Finished));
}

#[test]
fn a_match_is_the_game_that_a_tournament_plays() {
    let folder = tempfile::tempdir().unwrap();
    Tournament::new("pits", ["random"])
        .against(["random"])
        .games(10)
        .seed(9)
        .log()
        .out(folder.path())
        .run(&Registry::new())
        .unwrap();
    let log = std::fs::read_to_string(folder.path().join("log.jsonl")).unwrap();
    let logged = Match::<Pits>::from_log(log.lines().nth(7).unwrap()).unwrap();

    let mut game = Match::<Pits>::game(9, 1);
    let mut random = Registry::new().player::<Pits>("random").unwrap();
    let mut streams: Vec<Rng> = (0..5).map(|seat| game.stream(seat, 2)).collect();
    while let Some(position) = game.position() {
        let waiting = game.position_of((position.seat() + 1) % 5);
        assert!(
            random
                .choose(&waiting, &mut Rng::new(0))
                .unwrap_err()
                .to_string()
                .contains("is to move")
        );
        game.play(random.choose(&position, &mut streams[position.seat()]).unwrap()).unwrap();
    }
    let record = |game: &Match<Pits>| {
        game.hands().map(|(hand, deck)| (deck.to_vec(), hand.moves().to_vec())).collect::<Vec<_>>()
    };
    assert!(game.hand_number() > 3 && record(&game) == record(&logged));
}
