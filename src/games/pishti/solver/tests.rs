//! The solver against exact values, against real play, and against itself.

use super::{
    agent::REVISION,
    cfr,
    exploit::{RARE, asker, in_round},
    features::{features, key},
    kinds::{KINDS, Kinds, POINTS, RANK},
    policy::strategy_of,
    sampling,
    situation::{Situation, kind_index},
    solve,
    table::{ROUND, Table, Variant},
    tree::Tree,
    value::Value,
};
use crate::{
    cards::{Card, CardSet},
    game::{Match, Position, Scale, Stakes, Unit, World},
    games::pishti::rules::{Pishti, card_points},
    protocol::PositionLine,
    rng::Rng,
    testing::{player, random_game},
};

const RULE_SETS: [&str; 3] =
    ["", "face_down=open,jack_on_single=true", "last_card_pishti=false,opening_jack=redeal"];

/// A hand of random play, stopped after `moves`.
fn world(rules: &str, seed: u64, moves: usize) -> World<Pishti> {
    let mut found = None;
    random_game::<Pishti>(rules, 1, seed, |hand| {
        if hand.moves().len() == moves {
            found = Some(*hand);
        }
    });
    let mut world = found.unwrap();
    world.stakes = Stakes::level(Unit::Hand, 101);
    world
}

/// Checks `expected` against the mean of many draws.
fn assert_mean(expected: f64, draws: u32, mut draw: impl FnMut() -> f64) {
    let samples: Vec<f64> = (0..draws).map(|_| draw()).collect();
    let mean = samples.iter().sum::<f64>() / f64::from(draws);
    let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
    let tolerance = 4.0 * squares.sqrt() / f64::from(draws) + 0.02;
    assert!((mean - expected).abs() < tolerance, "{mean} is not {expected} ± {tolerance}");
}

/// Deals the round that begins at `start` again, the mover's own cards too.
fn redealt(start: &Position<'_, Pishti>, rng: &mut Rng) -> World<Pishti> {
    let mut cards: Vec<Card> = (start.unseen() | start.hand()).into_iter().collect();
    rng.shuffle(&mut cards);
    let mut position = *start;
    position.view.hand = cards[..4].iter().collect();
    position.sample(rng)
}

#[test]
fn kinds_are_those_of_the_rules() {
    assert_eq!(CardSet::STANDARD.into_iter().map(kind_index).collect::<Kinds>(), Kinds::DECK);
    for card in CardSet::STANDARD {
        assert_eq!(RANK[kind_index(card)], card.rank_index());
        assert_eq!(u32::from(POINTS[kind_index(card)]), card_points(CardSet::of(card)));
    }
}

#[test]
fn the_table_scores_as_the_rules_do() {
    for (rules, seed) in RULE_SETS.into_iter().cycle().zip(0..900) {
        let start = world(rules, seed, 0);
        let opening = Situation::of(&start.position().unwrap()).unwrap().table;
        let end = world(rules, seed, 48);
        let table = end.moves().iter().map(|&card| kind_index(card)).fold(opening, Table::after);
        assert_eq!(table.final_points().map(u32::from), end.points().unwrap()[..], "{rules}");
    }
}

#[test]
fn tables_with_one_key_have_the_same_features() {
    let mut seen = std::collections::HashMap::new();
    let mut rng = Rng::new(1);
    for _ in 0..20_000 {
        let table = sampling::table(Variant::DEFAULT, 1, &mut rng);
        assert_eq!(*seen.entry(key(&table)).or_insert(features(&table)), features(&table));
    }
    assert!(seen.len() < 19_000, "keys are seldom shared: {}", seen.len());
}

#[test]
fn last_rounds_have_their_exact_values() {
    let mut squares = 0.0;
    for line in include_str!("../../../../tests/vectors/pishti-last-rounds.jsonl").lines() {
        let vector: serde_json::Value = serde_json::from_str(line).unwrap();
        let position = PositionLine::parse(&vector["position"].to_string()).unwrap();
        let position = position.check::<Pishti>().unwrap();
        let exact = vector["value"].as_f64().unwrap();
        let solution = solve(&position.position(), None).unwrap();
        assert!((solution.value - exact).abs() < 0.003, "{solution:?} for {line}");
        assert!(solution.exploitability < 0.005, "{solution:?} for {line}");
        let table = Situation::of(&position.position()).unwrap().table;
        squares += (f64::from(Value::load(None).unwrap().margin(&table)) - exact).powi(2);
    }
    assert!(
        (squares / 30.0).sqrt() < 0.1,
        "the built-in value errs by {}",
        (squares / 30.0).sqrt()
    );
}

#[test]
fn the_tree_values_a_policy_as_real_play_does() {
    let value = Value::load(None).unwrap();
    let mut rng = Rng::new(1);
    for (rules, moves, agent) in
        [(0, 40, "learned"), (1, 40, "greedy"), (2, 40, "random"), (1, 32, "greedy")]
    {
        let world = world(RULE_SETS[rules], 3, moves);
        let start = world.position().unwrap();
        let table = Situation::of(&start).unwrap().table;
        let mut player = player::<Pishti>(agent);
        let tree = Tree::new(&table, &value, None);
        let strategy = strategy_of(&tree, RARE, asker(&start, &mut player)).unwrap();
        assert_mean(cfr::value(&tree, &strategy), 20_000, || {
            let mut world = redealt(&start, &mut rng);
            let mut end = table;
            for _ in 0..ROUND {
                let card = player.choose_in(&world, &mut rng).unwrap();
                end = end.after(kind_index(card));
                world.play(card).unwrap();
            }
            value.margin(&end).into()
        });
    }
}

#[test]
fn the_agent_is_as_exploitable_as_its_solution_says_and_others_are_more() {
    let world = world("", 2, 40);
    let start = world.position().unwrap();
    let measured = |agent: &str| in_round(&start, &mut player::<Pishti>(agent)).unwrap();
    let stated = solve(&start, Some(1)).unwrap().exploitability;
    assert!(stated > 0.005 && (measured("solver:iterations=1") - stated).abs() < 0.002);
    assert!(measured("solver") < stated / 5.0);
    assert!(measured("random") > measured("learned") && measured("learned") > measured("solver"));
}

/// The mean over all deals of the mover's value, at each turn, is the value of the round.
#[test]
fn move_values_agree_with_the_results_of_play() {
    let mut solver = player::<Pishti>("solver");
    let mut rng = Rng::new(1);
    let world = world("", 2, 40);
    let start = world.position().unwrap();
    for turn in 0..ROUND {
        assert_mean(0.0, if turn < 2 { 300 } else { 2000 }, || {
            let mut world = redealt(&start, &mut rng);
            let mut foretold = 0.0;
            while let Some(position) = world.position() {
                let card = solver.choose(&position, &mut rng).unwrap();
                if position.moves.len() == 40 + turn {
                    let rated = solver.rate(&position, &mut rng).unwrap().moves;
                    foretold = rated.iter().find(|rated| rated.mv == card).unwrap().value.unwrap();
                }
                world.play(card).unwrap();
            }
            world.reward(turn % 2).unwrap() - foretold
        });
    }
}

#[test]
fn near_the_end_of_a_game_it_plays_for_the_game() {
    let mut solver = player::<Pishti>("solver");
    let mut rng = Rng::new(1);
    let mut changed = 0;
    for seed in 0..12 {
        let for_points = world("", seed, 40);
        let mut for_game = for_points;
        for_game.stakes.unit = Unit::Game;
        // The seats are level on the points that they have taken, and this hand ends the game.
        let taken = for_points.position_of(0).taken();
        for (score, taken) in for_game.stakes.scores.iter_mut().zip(taken) {
            *score = 100 - taken.points;
        }
        let policies = [for_points, for_game].map(|world| {
            solver
                .chances(&world.position().unwrap())
                .unwrap()
                .unwrap()
                .into_iter()
                .max_by(|a, b| a.1.total_cmp(&b.1))
        });
        changed += usize::from(policies[0].unwrap().0 != policies[1].unwrap().0);
        let start = for_game.position().unwrap();
        assert_eq!(solver.rate(&start, &mut rng).unwrap().scale, Scale::Win);
        for turn in [3, 6] {
            assert_mean(0.0, 300, || {
                let mut world = redealt(&start, &mut rng);
                let mut foretold = 0.0;
                while let Some(position) = world.position() {
                    if position.moves.len() == 40 + turn {
                        foretold =
                            solver.rate(&position, &mut rng).unwrap().moves[0].value.unwrap();
                    }
                    world.play(solver.choose(&position, &mut rng).unwrap()).unwrap();
                }
                let winner = world.stakes_after().winner::<Pishti>();
                winner.map_or(0.5, |seat| f64::from(u8::from(seat == turn % 2))) - foretold
            });
        }
    }
    assert!(changed > 0);
}

#[test]
fn a_taker_who_sees_the_face_down_cards_is_refused_by_name() {
    let game = Match::<Pishti>::builder().rule("face_down", "taker").start().unwrap();
    let refusal = solve(&game.position().unwrap(), None).unwrap_err();
    assert!(refusal.to_string().contains("face_down=taker"));
}

#[test]
fn twins_and_equal_cards_get_equal_probabilities() {
    let mut pairs = 0;
    for seed in 0..20 {
        let world = world("", seed, 40);
        let situation = Situation::of(&world.position().unwrap()).unwrap();
        let twins = super::twins::Twins::new(&situation.table);
        let mut by_class = [None; KINDS];
        for solved in solve(&world.position().unwrap(), Some(2)).unwrap().moves {
            let kind = kind_index(solved.mv);
            let held = situation.hand.count(kind);
            let (other, probability) =
                *by_class[twins.lowest(kind)].get_or_insert((kind, solved.probability));
            if other != kind && situation.hand.count(other) == held {
                assert_eq!(probability, solved.probability);
                pairs += 1;
            }
        }
    }
    assert!(pairs > 3);
}

#[test]
fn play_never_changes_within_a_revision() {
    let mut solver = player::<Pishti>("solver:iterations=3");
    let mut policies = String::new();
    for (rules, seed) in ["", "face_down=open,jack_on_single=true,target=20"].into_iter().zip(0..) {
        random_game::<Pishti>(rules, 1, seed, |hand| {
            if let Some(position) = hand.position().filter(|position| position.moves.len() >= 32) {
                policies += &format!("{:?}", solver.chances(&position).unwrap());
            }
        });
    }
    policies += &format!("{:?}", Value::load(None).unwrap());
    let line = format!("pishti solver {REVISION} {}", crate::testing::short_hash(&policies));
    let recorded = include_str!("../../../../agents/revisions.txt");
    assert!(recorded.lines().any(|known| known == line), "raise the revision, and add: {line}");
}

#[test]
fn learned_is_harder_to_exploit_than_the_policy_that_it_plays_near_the_end_of_a_game() {
    let mut learned = player::<Pishti>("learned");
    let mut gains = [0.0; 2];
    for seed in 0..40 {
        let mut world = world("", seed, 40);
        gains[0] += in_round(&world.position().unwrap(), &mut learned).unwrap();
        // With level scores, it plays for the game much as it would for points.
        world.stakes.unit = Unit::Game;
        world.stakes.scores[..2].fill(62);
        gains[1] += in_round(&world.position().unwrap(), &mut learned).unwrap();
    }
    assert!(gains[0] < 0.75 * gains[1], "{gains:?}");
}
