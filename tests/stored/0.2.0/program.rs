//! A program that uses all that the manual and examples of version 0.2.0 show, with the figures
//! that it gave. It is never edited, and must keep passing.

use std::{
    collections::HashSet,
    fmt::{Debug, Display},
    fs,
    path::PathBuf,
    process::ExitCode,
    sync::atomic::{AtomicUsize, Ordering},
};

use cardlab::{
    Agent, Assessment, Card, CardSet, Chances, Definition, Encoding, Ending, Error, ErrorKind, Event, FaceDown, Game,
    Halt, Match, MatchBuilder, Meld, Notice, Pishti, PishtiRules, PishtiTeams, Pits, PitsMove, PitsRules, Player,
    Position, PositionBuf, Rank, Rated, Registry, Results, Rng, Run, Scale, Setting, Settings, Setup, Step, Taken,
    Tournament, Turn, Unit, VectorEnv, World,
};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// The manual's first agent.
struct Matcher;

impl Agent<Pishti> for Matcher {
    fn choose(&mut self, position: &Position<Pishti>, rng: &mut Rng) -> Card {
        let top = position.pile().last().map(|card| card.rank());
        let cards = position.legal_moves();
        let matching = cards.iter().copied().find(|card| Some(card.rank()) == top);
        matching.unwrap_or_else(|| cards[rng.below(cards.len())])
    }
}

/// Tries each move in a few guesses at the hidden cards, and plays on at random.
struct Sampler;

impl<G: Game> Agent<G> for Sampler {
    fn choose(&mut self, position: &Position<G>, rng: &mut Rng) -> G::Move {
        let worlds: Vec<_> = (0..8).map(|_| position.sample(rng)).collect();
        let mut points_after = |first: G::Move| -> u32 {
            let play_out = |mut world: cardlab::World<G>| {
                let mut moves = vec![first];
                while !moves.is_empty() {
                    world.play(moves[rng.below(moves.len())]).expect("the move is legal");
                    moves = world.legal_moves();
                }
                world.points().expect("the hand is over")[position.seat()]
            };
            worlds.iter().copied().map(play_out).sum()
        };
        position.legal_moves().into_iter().max_by_key(|&mv| points_after(mv)).expect("a seat to move has a move")
    }
}

/// A move in the tree, with the rewards of the seat that made it.
struct Node<G: Game> {
    mv: G::Move,
    children: Vec<Node<G>>,
    reward: f64,
    visits: f64,
    /// How often the move was legal when its parent was reached.
    available: f64,
}

struct Search<G: Game> {
    c: f64,
    iterations: u64,
    rollout: Player<G>,
}

impl<G: Game> Search<G> {
    /// Plays one world to its end: down the tree to an untried move, and on from there by a rollout.
    fn iterate(&mut self, nodes: &mut Vec<Node<G>>, world: &mut World<G>, rng: &mut Rng) -> Result<(), Error> {
        let Some(position) = world.position().filter(|_| !world.is_settled()) else { return Ok(()) };
        let (seat, moves) = (position.seat(), position.short_list());
        let untried: Vec<G::Move> =
            moves.iter().copied().filter(|&mv| nodes.iter().all(|node| node.mv != mv)).collect();
        if !untried.is_empty() {
            let mv = untried[rng.below(untried.len())];
            nodes.push(Node { mv, children: Vec::new(), reward: 0.0, visits: 0.0, available: 0.0 });
        }
        let bound = |node: &Node<G>| match node.visits {
            0.0 => f64::INFINITY,
            visits => node.reward / visits + self.c * (node.available.ln() / visits).sqrt(),
        };
        let mut legal: Vec<&mut Node<G>> = nodes.iter_mut().filter(|node| moves.contains(&node.mv)).collect();
        legal.iter_mut().for_each(|node| node.available += 1.0);
        let node = legal.into_iter().max_by(|a, b| bound(a).total_cmp(&bound(b))).expect("there is a move");

        world.play(node.mv)?;
        if node.visits == 0.0 {
            self.rollout.play_out(world, rng)?;
        } else {
            self.iterate(&mut node.children, world, rng)?;
        }
        node.reward += world.reward(seat).expect("the world is settled");
        node.visits += 1.0;
        Ok(())
    }
}

impl<G: Game> Agent<G> for Search<G> {
    fn choose(&mut self, position: &Position<G>, rng: &mut Rng) -> G::Move {
        self.try_choose(position, rng).expect("the rollouts failed")
    }

    fn try_choose(&mut self, position: &Position<G>, rng: &mut Rng) -> Result<G::Move, Error> {
        let (moves, mut first_moves) = (position.short_list(), Vec::new());
        for _ in 0..if moves.len() > 1 { self.iterations } else { 0 } {
            self.iterate(&mut first_moves, &mut position.sample(rng), rng)?;
        }
        let most_visited = first_moves.iter().max_by(|a, b| a.visits.total_cmp(&b.visits));
        Ok(most_visited.map_or(moves[0], |node| node.mv))
    }
}

fn definition<G: Game>(c: f64) -> Definition<G> {
    Definition::new("own", 1, "a short ISMCTS", |setup| {
        Ok(Search { c: setup.real("c"), iterations: setup.count("iterations"), rollout: setup.player("rollout")? })
    })
    .parameters([
        Setting::real("c", c, 0.0..=1000.0, "the UCB constant, in points"),
        Setting::count("iterations", 1000, 1_000_000, "iterations for a decision"),
        Setting::agent("rollout", &["counter"], "who plays the rollouts"),
    ])
    .shared()
}

/// Plays any move of the short list, and has every optional method.
struct Even;

static LARGEST_BATCH: AtomicUsize = AtomicUsize::new(0);

impl<G: Game> Agent<G> for Even {
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        let moves = position.short_list();
        moves[rng.weighted(moves.iter().map(|_| 1.0)).unwrap()]
    }

    fn choose_batch(&mut self, turns: &mut [Turn<G>]) -> Result<Vec<G::Move>, Error> {
        LARGEST_BATCH.fetch_max(turns.len(), Ordering::Relaxed);
        turns.iter_mut().map(|turn| self.try_choose(&turn.position, turn.rng)).collect()
    }

    fn rate(&mut self, position: &Position<G>, _: &mut Rng) -> Result<Option<Assessment<G::Move>>, Error> {
        let moves = position.short_list().into_iter().map(|mv| Rated::new(mv, 1.5));
        Ok(Some(Assessment::new(Scale::Margin, moves.collect())))
    }

    fn chances(&mut self, position: &Position<G>) -> Result<Option<Chances<G::Move>>, Error> {
        let moves = position.short_list();
        Ok(Some(moves.iter().map(|&mv| (mv, 1.0 / moves.len() as f64)).collect()))
    }
}

/// Fails when it holds the ten of diamonds.
struct Shy;

impl Agent<Pishti> for Shy {
    fn choose(&mut self, position: &Position<Pishti>, rng: &mut Rng) -> Card {
        self.try_choose(position, rng).unwrap()
    }

    fn try_choose(&mut self, position: &Position<Pishti>, _: &mut Rng) -> Result<Card, Error> {
        match position.hand().contains("Td".parse()?) {
            true => Err(Error::failed("it holds the ten")),
            false => Ok(position.legal_moves()[0]),
        }
    }
}

fn with_generic_agents<G: Game>(registry: Registry, c: f64) -> Result<Registry, Error> {
    registry.add::<G, _>("sampler", 1, "samples", || Sampler)?.define::<G>(definition(c))?.define(Definition::<G>::new(
        "even",
        1,
        "plays any move",
        |_| Ok(Even),
    ))
}

fn registry() -> Result<Registry, Error> {
    let registry = Registry::new().add("matcher", 1, "matches when it can", || Matcher)?.add("shy", 1, "", || Shy)?;
    let registry = with_generic_agents::<Pishti>(registry, 20.0)?;
    let registry = with_generic_agents::<PishtiTeams>(registry, 20.0)?;
    with_generic_agents::<Pits>(registry, 1.0)
}

fn margin(tournament: Tournament, agent: &str, opponent: &str) -> Result<f64, Error> {
    Ok(tournament.run(&registry()?)?.figure(agent, opponent, "margin").unwrap())
}

/// Compares a value with what 0.2.0 gave, as `{:?}` writes it.
#[track_caller]
fn gave(value: impl Debug, wanted: &str) {
    assert_eq!(format!("{value:?}"), wanted);
}

fn words(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Has `counter` make up to so many moves.
fn advance<G: Game>(game: &mut Match<G>, moves: usize) -> Result<Vec<Event>, Error> {
    let mut counter = Registry::new().player::<G>("counter")?;
    let mut rng = Rng::new(1);
    let mut events = Vec::new();
    for _ in 0..moves {
        let Some(position) = game.position() else { break };
        let mv = counter.choose(&position, &mut rng)?;
        events.extend(game.play(mv)?);
    }
    Ok(events)
}

#[test]
fn its_agents_play_the_same_games() -> Outcome {
    let against = |game, agent: &str| {
        margin(Tournament::new(game, [format!("it={agent}")]).against(["greedy"]).hands(10), "it", "greedy")
    };
    let in_each_game = |agent| ["pishti", "pishti-teams", "pits"].map(|game| against(game, agent).unwrap());
    gave(in_each_game("sampler"), "[-6.8, -2.5, -0.125]");
    gave(in_each_game("own:iterations=30"), "[-1.4, -1.7, -0.25]");
    gave(in_each_game("even"), "[-14.2, -9.8, -0.5]");
    gave(against("pishti", "matcher")?, "-0.5");
    gave(against("pishti", "ismcts:iterations=20,rollout=matcher")?, "3.0");
    gave(against("pits", "own:iterations=9,rollout=even")?, "-0.125");
    let sweep = Tournament::new("pits", ["own:iterations=20,c={0.5,2}"]).against(["greedy"]).hands(5);
    let agents = sweep.run(&registry()?)?.csv("agents.csv").unwrap();
    assert!(agents.contains("c=0.5") && agents.contains("c=2"), "{agents}");
    Ok(())
}

/// Uses all that a position and a world have in every game, at each turn of a game, and returns
/// how many turns, legal moves, moves of the short list and unseen cards it met.
fn survey<G: Game>(target: u32) -> Result<[usize; 4], Error> {
    let builder: MatchBuilder<G> = Match::builder().unit(Unit::Game).rule("target", target).seed(3).deal(2);
    let mut game: Match<G> = builder.start()?;
    let mut counter: Player<G> = Registry::new().player("counter")?;
    let mut rng = game.stream(0, 0);
    let mut keys = HashSet::<u128>::new();
    let mut met = [0; 4];
    assert_eq!(game.origin(), (3, 2));
    while let Some(position) = game.position() {
        let seat: usize = position.seat();
        let legal: Vec<G::Move> = position.legal_moves();
        let short: Vec<G::Move> = position.short_list();
        let moves: &[G::Move] = position.moves();
        let scores: &[u32] = position.scores();
        let unseen: CardSet = position.unseen();
        assert!(game.to_move() == Some(seat) && position.to_move() == Some(seat) && position.dealer() < G::SEATS);
        assert!(legal == game.legal_moves() && short.iter().all(|mv| legal.contains(mv)));
        assert!(scores == game.scores() && position.target() == Some(target) && game.winner().is_none());
        assert!(position.counts()[seat] == position.hand().len() && (unseen & position.hand()).is_empty());
        assert!(game.world().hands()[seat] == position.hand() && game.world().moves() == moves);
        assert!(keys.insert(position.key()) && game.position_of(seat).key() == position.key());

        let read: PositionBuf<G> = position.to_json(7).parse()?;
        let kept = PositionBuf::from(position);
        assert_eq!(read.position().to_json(7), kept.position().to_json(7));
        let rules: G::Rules = position.rules();
        assert_eq!(format!("{:?}", read.position().rules()), format!("{rules:?}"));

        let first: World<G> = position.sample(&mut rng);
        let mut world = first;
        assert!(world.position_of(seat).key() == position.key() && world.position().unwrap().seat() == seat);
        assert!(world.to_move() == Some(seat) && world.reward(seat).is_some() == world.is_settled());
        world.play(counter.choose_in(&first, &mut rng)?)?;
        counter.play_out(&mut world, &mut rng)?;
        assert!(world.is_settled() && world.reward(seat).is_some() && !first.is_over());
        assert_eq!(world.is_over(), world.points().is_some());

        let mv: G::Move = counter.choose(&position, &mut rng)?;
        assert_eq!(position.parse_move(&mv.to_string())?, mv);
        assert_eq!(position.parse_move("no move").unwrap_err().kind(), ErrorKind::BadInput);
        for (sum, count) in met.iter_mut().zip([1, legal.len(), short.len(), unseen.len()]) {
            *sum += count;
        }
        game.advance(mv)?;
    }
    assert!(game.is_over() && game.scores()[game.winner().unwrap()] >= target);
    assert!(game.margins().iter().sum::<f64>().abs() < 1e-9);

    let line: String = game.to_log(&vec!["counter"; G::SEATS]);
    assert!(line.contains(G::NAME) && line.contains("\"counter\""));
    let logged = Match::<G>::from_log(&line)?;
    assert!(logged.scores() == game.scores() && logged.hand_number() == game.hand_number());
    let (hand, deck): (&World<G>, &[Card]) = logged.hands().next().unwrap();
    let mut again = Match::<G>::builder().unit(Unit::Hand).deck(deck).start()?;
    hand.moves().iter().try_for_each(|&mv| again.advance(mv))?;
    assert_eq!(Some(again.scores()), hand.points());

    let mut copy = game.clone();
    copy.restart(5);
    let guess = Match::from_world(copy.position().unwrap().sample(&mut rng), 1);
    assert!(guess.legal_moves() == Match::<G>::game(3, 5).legal_moves() && game.is_over());
    Ok(met)
}

#[test]
fn every_game_has_positions_and_worlds() -> Outcome {
    gave(survey::<Pishti>(30)?, "[96, 240, 229, 2400]");
    gave(survey::<PishtiTeams>(30)?, "[144, 360, 348, 3600]");
    gave(survey::<Pits>(4)?, "[200, 1203, 751, 4236]");
    fn about<G: Game>() -> (&'static str, usize) {
        (G::NAME, G::SEATS)
    }
    gave(
        [about::<Pishti>(), about::<PishtiTeams>(), about::<Pits>()],
        "[(\"pishti\", 2), (\"pishti-teams\", 4), (\"pits\", 5)]",
    );
    assert_eq!(cardlab::game_name("pişti")?, "pishti");
    Ok(())
}

/// The manual names no trait for what Pishti for two and for four share.
macro_rules! pishti_position {
    ($game:ty) => {{
        let mut game = Match::<$game>::builder().rule("face_down", "open").rule("jack_on_single", true).start()?;
        advance(&mut game, 21)?;
        let position: Position<$game> = game.position().unwrap();
        let rules: PishtiRules = position.rules();
        assert!(rules.face_down == FaceDown::Open && rules.jack_on_single && rules.last_card_pishti);
        assert!(!rules.redeal_opening_jack && position.target().is_none());
        let moves: &[Card] = position.moves();
        let pile: Vec<Card> = position.pile();
        let taken: [Taken; 2] = position.taken();
        let taken = taken.map(|side| (side.cards, side.count, side.points, side.pishtis));
        let last_taker: Option<usize> = position.last_taker();
        let opening_card: Card = position.opening_card();
        (position.dealer(), position.hand(), position.counts(), moves[20], pile, taken, last_taker, opening_card)
    }};
}

#[test]
fn a_position_of_pishti_shows_the_pile_and_what_was_taken() -> Outcome {
    gave(
        pishti_position!(Pishti),
        "(1, [5c Ts], [1, 2], 3s, [As, 3s], [([3d 5d 6c 6d 6h 8s 9h Th Jc Ah], 10, 2, 0), ([4c \
         6s 7d 8d 8h 9c 9s Jd Qd Qs Kd Ac 2c], 13, 24, 2)], Some(0), 6c)",
    );
    gave(
        pishti_position!(PishtiTeams),
        "(3, [Jd Qh Ks], [2, 3, 3, 3], 9d, [Kh, 9d], [([3h 5d 6c 6d 6h 6s 7c 7d 7h 7s 8h 9h 9s \
         Th Ts Qc Qd Kc Kd Ah 2d 2h 2s], 23, 11, 1), ([], 0, 0, 0)], Some(2), 5d)",
    );

    let game = Match::<Pishti>::hand(1, 0);
    let position = game.position().unwrap();
    let unseen: Vec<Card> = position.unseen().into_iter().collect();
    let hands = [position.hand(), unseen[..4].iter().collect()];
    let mut world = position.world(&hands, &unseen[4..])?;
    assert!(world.hands() == hands && position.world(&hands, &unseen).is_err());
    Registry::new().player::<Pishti>("greedy")?.play_out(&mut world, &mut Rng::new(1))?;
    gave((world.points(), world.reward(0)), "(Some([42, 4]), Some(38.0))");

    let sixes = position.hand().with_rank(Rank::Six);
    assert!(sixes.to_string() == "6h" && Rank::Three as usize == 0 && Rank::Ace < Rank::Two);
    Ok(())
}

#[test]
fn a_position_of_pits_shows_the_trick_and_the_exchange() -> Outcome {
    let mut game = Match::<Pits>::builder().unit(Unit::Game).rule("pass_locks", true).start()?;
    while game.hand_number() == 0 {
        advance(&mut game, 1)?;
    }
    assert!(matches!(game.legal_moves()[0], PitsMove::Give(_)));
    advance(&mut game, 10)?;
    let position = game.position().unwrap();
    let known: [CardSet; 5] = position.known();
    let last_places: Option<[usize; 5]> = position.last_places();
    let movers: Vec<usize> = position.movers();
    gave(
        (known, last_places, movers, position.scores(), words(position.moves())),
        "([[2h], [], [Xr], [9d], [5c]], Some([2, 0, 1, 3, 4]), [3, 4, 2, 2, 0, 3, 1, 2, 3, 4], \
         [1, 0, 2, 0, 0], \"give 2h, give Xr, take Xr, give 5c, give 9d, take 9d, 4d 4h, Td Th, \
         Ac Ah, pass\")",
    );

    while game.position().is_some_and(|position| position.out().is_empty() || position.passed().is_empty()) {
        advance(&mut game, 1)?;
    }
    let position = game.position().unwrap();
    let beat: Meld = position.beat().unwrap();
    let rules: PitsRules = position.rules();
    assert!(rules.pass_locks && !rules.any_wilds);
    gave(
        (beat.to_string(), position.beat_by(), position.passed(), position.out(), position.counts()),
        "(\"4c 4s\", Some(2), [3], [2], [10, 3, 0, 1, 7])",
    );
    assert_eq!(position.world(&game.world().hands(), &[])?.hands(), game.world().hands());
    Ok(())
}

#[test]
fn a_match_tells_what_happens() -> Outcome {
    let mut counter = Registry::new().player::<Pishti>("counter")?;
    let (mut game, mut rng) = (Match::<Pishti>::game(1, 0), Rng::new(1));
    let mut events = Vec::new();
    while let Some(position) = game.position() {
        let card = counter.choose(&position, &mut rng)?;
        for event in game.play(card)? {
            events.push(event);
        }
    }
    gave((game.scores(), game.margins(), events.len()), "([105, 95], [10.0, -10.0], 54)");
    events.extend(advance(&mut Match::<Pits>::game(1, 0), usize::MAX)?);
    let mut sums = [0; 6];
    for event in events {
        match event {
            Event::Captured { seat, cards, points, pishti } => {
                sums[0] += seat + cards + points as usize + usize::from(pishti);
            }
            Event::Received { seat, card } => sums[1] += seat + card.rank() as usize,
            Event::WentOut { seat, place } => sums[2] += seat * place,
            Event::Leads { seat } => sums[3] += seat,
            Event::HandOver { points } => sums[4] += points[0] as usize,
            Event::GameOver { winner } => sums[5] += 1 + winner,
            _ => {}
        }
    }
    gave(sums, "[467, 265, 123, 187, 109, 4]");
    Ok(())
}

#[test]
fn a_player_rates_and_gives_chances() -> Outcome {
    let game = Match::<Pishti>::hand(1, 0);
    let position = game.position().unwrap();
    let registry = registry()?;
    let mut rng = Rng::new(1);
    let mut even = registry.player::<Pishti>("even")?;
    gave(even.chances(&position)?, "Some([(6h, 0.25), (Kd, 0.25), (Ac, 0.25), (2c, 0.25)])");
    assert_eq!(even.rate(&position, &mut rng)?.moves[3].value, Some(1.5));

    let opinion: Assessment<Card> = registry.player::<Pishti>("ismcts:iterations=200")?.rate(&position, &mut rng)?;
    let best: Rated<Card> = opinion.moves[0];
    assert!(opinion.scale == Scale::Margin && opinion.scale != Scale::Win);
    assert!(registry.player::<Pishti>("mc:rollouts=50")?.rate(&position, &mut Rng::new(1))?.moves[0].error.is_some());
    gave((best.mv, best.value), "(6h, Some(-2.7049180327868854))");
    let chances: Chances<Card> = registry.player::<Pishti>("learned")?.chances(&position)?.unwrap();
    assert!((chances.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-6);

    let mut matcher = registry.player::<Pishti>("matcher")?;
    assert!(matcher.chances(&position)?.is_none() && matcher.rate(&position, &mut rng)?.moves[0].value.is_none());
    assert!(registry.player::<Pits>("matcher").is_err());
    gave(Matcher.choose_batch(&mut [Turn::new(position, &mut rng)])?, "[6h]");
    Ok(())
}

#[test]
fn a_definition_has_parameters_of_every_kind() -> Outcome {
    let folder = tempfile::tempdir()?;
    let model = folder.path().join("model");
    fs::write(&model, "weights")?;
    let own = Definition::new("own", 1, "my search", |setup: &Setup<Pits>| {
        let settings: &Settings = setup;
        let model: Option<PathBuf> = setup.file("model");
        assert!(settings.switch("on") && setup.integer("shift") == -2 && setup.choice("style") == "bold");
        assert!(setup.real("c") == 0.5 && !setup.halt().is_raised() && setup.folder().join("model").exists());
        assert!(fs::read_to_string(model.unwrap()).unwrap().ends_with("weights"));
        Ok(Search { c: setup.real("c"), iterations: setup.count("iterations"), rollout: setup.player("rollout")? })
    })
    .parameters([
        Setting::real("c", 1.0, -10.0..=10.0, "the UCB constant"),
        Setting::file("model", "weights to load"),
        Setting::agent("rollout", &["counter"], "who plays the rollouts"),
        Setting::switch("on", false, "a switch"),
        Setting::count("iterations", 3, 100, "a count"),
        Setting::integer("shift", 0, -5..=5, "an integer"),
        Setting::choice("style", &["calm", "bold"], "a choice"),
    ]);
    let registry = Registry::new().define::<Pits>(own)?;
    assert!(registry.player::<Pits>("own:c=11").is_err());

    let study = folder.path().join("study.toml");
    let agent = "it=own:c=0.5,model=model,on=true,shift=-2,style=bold";
    fs::write(&study, format!("game = 'pits'\nagents = ['{agent}']\nagainst = ['greedy']\nhands = 5"))?;
    let tournament = Tournament::from_file(&study)?.out(folder.path().join("run"));
    gave(tournament.run(&registry)?.figure("it", "greedy", "margin"), "Some(-0.5)");
    fs::write(&model, "other weights")?;
    assert!(tournament.run(&registry).unwrap_err().to_string().contains("model"));
    Ok(())
}

#[test]
fn an_agent_may_be_shared_or_batched_and_may_fail() -> Outcome {
    static BUILT: AtomicUsize = AtomicUsize::new(0);
    let even = Definition::<Pishti>::new("even", 1, "", |_| {
        BUILT.fetch_add(1, Ordering::Relaxed);
        Ok(Even)
    });
    let play = |definition| -> Result<_, Error> {
        let tournament = Tournament::new("pishti", ["even", "greedy"]).hands(40).threads(1);
        let summary = tournament.run(&Registry::new().define(definition)?)?.csv("summary.csv");
        Ok((summary, BUILT.swap(0, Ordering::Relaxed)))
    };
    let fresh = play(even.clone())?;
    let shared = play(even.clone().shared())?;
    assert!(fresh.1 >= 40 && shared.1 < 5 && fresh.0 == shared.0);
    assert!(play(even.batched(8))?.0 == fresh.0 && LARGEST_BATCH.load(Ordering::Relaxed) > 1);

    let shy = Tournament::new("pishti", ["shy", "greedy"]).hands(10);
    let error = shy.run(&registry()?).unwrap_err();
    assert!(error.to_string().contains("it holds the ten") && error.exit_status() == 1);
    gave(shy.on_fault("random").run(&registry()?)?.figure("shy", "greedy", "faults"), "Some(11.0)");
    Ok(())
}

#[test]
fn a_tournament_has_a_method_for_each_key() -> Outcome {
    let registry = registry()?;
    let teams = Tournament::new("pishti-teams", ["it=mc:rollouts={N}"]).vary("N", [4, 8]).against(["safest"]);
    let teams = teams.partner("greedy").fresh_deals().games(4).rule("target", 30).seed(9).move_timeout(5.0);
    gave(margin(teams, "it_8", "safest")?, "-18.0");
    gave(margin(Tournament::new("pits", ["even", "greedy"]).mixed().hands(10), "even", "field")?, "-0.15");

    let alone = Tournament::new("pishti", ["matcher"]).self_play().hands(10).description("On the seats");
    let results: Results = alone.run(&registry)?;
    assert!(results.to_string().contains("On the seats") && results.csv("seats.csv").unwrap().contains("matcher"));

    let results = Tournament::new("pishti", ["even", "greedy"]).hands(4).aivat().run(&registry)?;
    assert!(results.figure("even", "greedy", "aivat_margin").is_some() && !results.verdict().is_empty());
    let results = Tournament::new("pishti", ["greedy", "even"]).hands(20_000).sprt(0.0, 20.0).run(&registry)?;
    assert!(results.csv("sprt.csv").unwrap().contains("h1"));
    gave(results.figure("greedy", "even", "played"), "Some(110.0)");
    Ok(())
}

#[test]
fn a_tournament_has_a_method_for_each_flag() -> Outcome {
    let registry = registry()?;
    let folder = tempfile::tempdir()?;
    let whole = folder.path().join("whole");
    let tournament = Tournament::new("pishti", ["matcher", "greedy"]).hands(20).out(&whole).log().per_game();
    let run: Run = tournament.run_with(&registry, |_| {})?;
    assert!(run.ending == Ending::Finished && run.folder.as_ref() == Some(&whole));
    assert_eq!(tournament.run_with(&registry, |_| {})?.ending, Ending::AlreadyFinished);
    let raised = Registry::new().add("matcher", 2, "", || Matcher)?;
    assert!(tournament.run(&raised).unwrap_err().to_string().contains("revision"));
    tournament.clone().hands(10).force().run(&registry)?;
    let results = tournament.clone().extend().run(&registry)?;
    assert_eq!(results.csv("summary.csv"), run.results.unwrap().csv("summary.csv"));

    let parts = folder.path().join("parts");
    assert!(tournament.out(&parts).shard(1, 2).run_with(&registry, |_| {})?.results.is_none());
    let log = fs::read_to_string(whole.join("log.jsonl"))?;
    let share = fs::read_to_string(parts.join("shard-1-of-2/log.jsonl"))?;
    assert!(share.lines().count() == 10 && share.lines().all(|line| log.contains(line)));
    assert_eq!(fs::read_to_string(whole.join("games.csv"))?.lines().count(), 41);

    let study = folder.path().join("study.toml");
    fs::write(&study, "game = 'pishti'\nagents = ['it=mine:any text', 'greedy']\nhands = 20")?;
    let registry = registry.define(Definition::program("mine", "", |setup| {
        assert_eq!(setup.command(), "any text");
        Ok(Matcher)
    }))?;
    assert!(Tournament::from_file(&study)?.run(&registry).is_err());
    let allowed = Tournament::from_file(&study)?.allow_exec().run(&registry)?;
    assert_eq!(allowed.figure("it", "greedy", "margin"), results.figure("matcher", "greedy", "margin"));
    Ok(())
}

#[test]
fn another_thread_halts_a_tournament() -> Outcome {
    let folder = tempfile::tempdir()?;
    let halt = Halt::new();
    let endless = Tournament::new("pishti", ["counter", "greedy"]).games(1_000_000_000);
    let tournament = endless.out(folder.path().join("run")).halt(&halt);
    let run = tournament.run_with(&Registry::new(), |notice| match notice {
        Notice::Progress { played: 1.., total, unit, may_end_early, .. } => {
            assert_eq!((total, unit, may_end_early), (1_000_000_000, "game", false));
            let halt = halt.clone();
            std::thread::spawn(move || halt.raise()).join().unwrap();
        }
        Notice::Note(text) | Notice::Warning(text) => assert!(!text.is_empty()),
        _ => {}
    })?;
    let Ending::Stopped { share_done, error, .. } = run.ending else { panic!("it was not stopped") };
    assert!(share_done > 0.0 && error.kind() == ErrorKind::Interrupted && error.exit_status() == 130);
    assert!(run.results.unwrap().figure("counter", "greedy", "played") > Some(0.0));
    assert!(folder.path().join("run/checkpoint.json").exists());
    Ok(())
}

/// The layout's version and sizes, and the weighted sum of an observation.
fn encoded<G: Game>() -> Result<(u32, [usize; 2], usize), Error> {
    let layout = Encoding::of::<G>();
    assert_eq!(Encoding::sizes::<G>(), [layout.size, layout.actions.len()]);
    assert!(layout.fields[0].0 == "hand" && layout.fields.last().unwrap().1.end == layout.size);
    let mut game = Match::<G>::game(1, 0);
    advance(&mut game, 17)?;
    let position = game.position().unwrap();
    let mut observation = vec![0; layout.size];
    let mut mask = vec![false; layout.actions.len()];
    position.encode(&mut observation, &mut mask);
    assert!(observation == position.observation() && observation.iter().all(|&entry| entry <= Encoding::HIGHEST));
    for (action, mv) in position.actions() {
        assert!(mask[action] && position.move_of(action)? == mv && position.action_of(mv)? == action);
    }

    // The decks of an environment are its own affair, so nothing here depends on them.
    let greedy = Registry::new().player::<G>("greedy")?;
    let mut env = VectorEnv::new(Match::<G>::hand(1, 0), 3)?.opponent(greedy)?.skip_forced().threads(2)?;
    let mut step: Step = env.reset()?;
    while !step.done[0] {
        assert_eq!(step.observations[..layout.size], env.world(0).unwrap().position_of(step.seats[0]).observation());
        let first_legal = |mask: &[bool]| mask.iter().position(|&is_legal| is_legal).unwrap();
        step = env.step(&step.masks.chunks(mask.len()).map(first_legal).collect::<Vec<_>>())?;
    }
    assert!(step.deals[0] == 3 && step.winners.len() == 3 && step.rewards.len() == 3 * G::SEATS);

    let sum = observation.iter().enumerate().map(|(index, &entry)| index * entry as usize).sum();
    Ok((layout.version, Encoding::sizes::<G>(), sum))
}

#[test]
fn positions_are_encoded_in_the_same_way() -> Outcome {
    gave(
        [encoded::<Pishti>()?, encoded::<PishtiTeams>()?, encoded::<Pits>()?],
        "[(1, [261, 15], 4696), (1, [401, 15], 3155), (1, [536, 521], 17568)]",
    );
    Ok(())
}

// Both catch signals for the whole process, so they are not called here.
const _: () = {
    let _: fn(&Registry) -> ExitCode = cardlab::main;
    let _: fn(&Registry, Vec<String>) -> u8 = cardlab::run_command;
};
