//! Tests that hold for every built-in agent.

use crate::{
    agent::{About, Player, Registry},
    game::{Game, GameExt, GameKind, Goal, MAX_SEATS, Start, World, shuffled_deck},
    games::{
        pishti::{Pishti, PishtiTeams},
        pits::Pits,
    },
    rng::Rng,
    testing::{assert_uniform, options, player, policy, random_game},
};

/// `solver` takes a second a hand at any budget, so its folder has these tests. `network` has no
/// weights of its own.
fn is_quick(about: &&About) -> bool {
    !["solver", "network"].contains(&about.name.as_str())
}

/// Every agent of the game, with budgets cut so that the tests are quick.
fn quick_agents<G: Game>() -> Vec<String> {
    let spec = |about: &crate::agent::About| {
        let budgets = about.parameters.iter().filter_map(|parameter| match parameter.name {
            "rollouts" | "iterations" => Some(format!("{}=40", parameter.name)),
            "worlds" | "effort" => Some(format!("{}=2", parameter.name)),
            _ => None,
        });
        format!("{}:{}", about.name, budgets.collect::<Vec<_>>().join(","))
    };
    let inferring = [
        "mc:rollouts=20,inference=true".to_owned(),
        "ismcts:iterations=20,inference=true".to_owned(),
    ];
    Registry::new()
        .agents(GameKind::of::<G>())
        .filter(is_quick)
        .map(spec)
        .chain(inferring)
        .collect()
}

fn decide<G: Game>(player: &mut Player<G>, hand: &World<G>, seed: u64) -> G::Move {
    player.choose_in(hand, &mut Rng::new(seed)).unwrap()
}

fn only_cheat_depends_on_hidden_cards<G: Game>(rules: &str) {
    for agent in quick_agents::<G>() {
        let mut first = player::<G>(&agent);
        let mut second = player::<G>(&agent);
        let mut rng = Rng::new(7);
        let mut differences = 0;
        random_game::<G>(rules, 2, 3, |hand| {
            let Some(position) = hand.position() else { return };
            let swapped = position.sample(&mut rng);
            // One of the two has other decisions behind it, which must make no difference either.
            decide(&mut second, hand, rng.word());
            let seed = rng.word();
            let mv = decide(&mut first, hand, seed);
            assert_eq!(G::check(position.view, mv), Ok(()), "{agent}");
            differences += usize::from(mv != decide(&mut second, &swapped, seed));
        });
        assert_eq!(differences > 0, agent.starts_with("cheat"), "{agent}");
    }
}

#[test]
fn hidden_cards_never_change_a_pishti_decision() {
    for rules in ["face_down=hidden", "face_down=taker", "face_down=open,target=20"] {
        only_cheat_depends_on_hidden_cards::<Pishti>(rules);
    }
}

#[test]
fn hidden_cards_never_change_a_decision_in_partnerships() {
    only_cheat_depends_on_hidden_cards::<PishtiTeams>("face_down=taker,target=30");
}

#[test]
fn hidden_cards_never_change_a_pits_decision() {
    only_cheat_depends_on_hidden_cards::<Pits>("");
    only_cheat_depends_on_hidden_cards::<Pits>("wilds=any");
}

/// The quick way through a hand must give the games that a log would show.
fn whole_hands_match_single_moves<G: Game>(rule_sets: &[&str], more: &[&str]) {
    let agents = ["random", "greedy", "counter"].iter().chain(more);
    let policies: Vec<_> = agents.map(|agent| policy::<G>(agent).unwrap()).collect();
    let mut rng = Rng::new(1);
    for (rules, case) in rule_sets.iter().cycle().zip(0..150) {
        let any = |_| &*policies[rng.below(policies.len())];
        let seated =
            if case % 8 == 0 { [&*policies[0]; MAX_SEATS] } else { std::array::from_fn(any) };
        let rules = G::rules(&options::<G>(rules));
        let start = Start::new(rng.below(G::SEATS));
        let deal = |_| {
            let state = G::deal(rules, shuffled_deck::<G>(rules, &mut rng).as_slice(), start);
            (state, std::array::from_fn(|_| Rng::new(rng.word())))
        };
        let mut quick: Vec<_> = (0..case % 70).map(deal).collect();
        let slow = quick.clone();
        let mut dealt: Vec<_> = quick.iter_mut().map(|(state, streams)| (state, streams)).collect();
        let mut moves = seated[0].play_hands(&mut dealt, &seated);
        for ((quick, quick_streams), (mut slow, mut streams)) in quick.into_iter().zip(slow) {
            while let Some(seat) = G::mover(&slow) {
                let mv = seated[seat].follow(G::mover_view(&slow), &mut streams[seat]);
                G::play(&mut slow, mv);
                moves -= 1;
            }
            assert_eq!(G::mover_view(&quick).table, G::mover_view(&slow).table);
            let next_draws = |mut rng: Rng| (rng.small(3), rng.word());
            assert_eq!(quick_streams.map(next_draws), streams.map(next_draws));
        }
        assert_eq!(moves, 0);
    }
}

#[test]
fn whole_hands_by_policies_match_single_moves() {
    let rule_sets =
        ["", "face_down=taker,jack_on_single=true,last_card_pishti=false", "face_down=open"];
    let more = [
        "safest",
        "counter:count=false,save_jacks=false",
        "counter:safe_lead=false",
        "counter:guard_pile=false",
    ];
    whole_hands_match_single_moves::<Pishti>(&rule_sets, &more);
    whole_hands_match_single_moves::<PishtiTeams>(&rule_sets, &more[..1]);
    whole_hands_match_single_moves::<Pits>(&["", "pass_locks=true", "wilds=any"], &[]);
}

#[test]
fn a_pits_rollout_ends_with_the_hands_that_single_moves_do() {
    let counter = policy::<Pits>("counter").unwrap();
    let others =
        [("mixed", "greedy"), ("greedy", "greedy"), ("random", "random"), ("counter", "counter")];
    let mut playouts =
        others.map(|(name, others)| (name, Pits::ROLLOUT.playout(name), policy(others).unwrap()));
    for (rules, seed) in ["", "pass_locks=true", "wilds=any"].into_iter().cycle().zip(0..12) {
        random_game::<Pits>(rules, 2, seed, |hand| {
            let (Some(searcher), goal) = (hand.to_move(), Goal::new::<Pits>(hand.stakes)) else {
                return;
            };
            for (name, playout, others) in &mut playouts {
                let mut quick = hand.state;
                let mut slow = hand.state;
                let mut rng = Rng::new(seed);
                playout(searcher, &mut quick, &goal, &mut rng.clone());
                while !Pits::is_settled(&slow, &goal) {
                    let is_counter = *name == "mixed" && slow.table.mover() == searcher;
                    let policy = if is_counter { &counter } else { &*others };
                    let mv = policy.follow(Pits::mover_view(&slow), &mut rng);
                    Pits::play(&mut slow, mv);
                }
                assert_eq!(
                    (quick.hands, quick.table.places),
                    (slow.hands, slow.table.places),
                    "{name}"
                );
            }
        });
    }
}

/// The value to each seat of best play, with every card known.
fn solve<G: Game>(state: &G::State, goal: &Goal) -> [f32; MAX_SEATS] {
    let Some(seat) = G::mover(state) else { return goal.rewards::<G>(state) };
    let values = G::legal_moves(G::mover_view(state))
        .into_iter()
        .map(|mv| solve_after::<G>(state, mv, goal));
    values.max_by(|a, b| a[seat].total_cmp(&b[seat])).unwrap()
}

fn solve_after<G: Game>(state: &G::State, mv: G::Move, goal: &Goal) -> [f32; MAX_SEATS] {
    let mut next = *state;
    G::play(&mut next, mv);
    solve::<G>(&next, goal)
}

/// Checks `agent` in the positions that `is_small` picks, in which no card is hidden any more.
fn finds_the_best_move<G: Game>(
    agent: &str,
    rules: &str,
    hands: usize,
    is_small: impl Fn(&World<G>) -> bool,
) {
    let mut player = player::<G>(agent);
    let mut mattered = 0;
    for seed in 0..60 {
        random_game::<G>(rules, hands, seed, |hand| {
            let Some(position) = hand.position().filter(|_| is_small(hand)) else { return };
            let goal = Goal::new::<G>(hand.stakes);
            let value = |mv| solve_after::<G>(&hand.state, mv, &goal)[position.seat];
            let values: Vec<f32> = position.legal_moves().into_iter().map(value).collect();
            let best = values.iter().copied().fold(f32::MIN, f32::max);
            mattered += usize::from(values.iter().any(|&other| other < best - 0.1));
            assert!(
                value(decide(&mut player, hand, seed)) >= best - 0.1,
                "{agent} in {:?}",
                hand.state
            );
        });
    }
    assert!(mattered >= 5, "only {mattered} positions had a wrong move");
}

#[test]
fn search_finds_the_best_move_in_solved_pishti_endings() {
    for agent in
        ["ismcts:iterations=5000", "pimc:worlds=1,iterations=5000", "cheat:iterations=5000"]
    {
        finds_the_best_move::<Pishti>(agent, "face_down=open", 1, |hand| hand.moves().len() == 44);
    }
    finds_the_best_move::<Pishti>("mc", "face_down=open", 1, |hand| hand.moves().len() == 45);
    finds_the_best_move::<Pishti>("mc", "face_down=open,target=12", 2, |hand| {
        hand.moves().len() == 45
    });
}

#[test]
fn search_fights_for_fourth_place_in_a_whole_game_of_pits() {
    // With two seats left, each knows the other's cards.
    let is_small = |hand: &World<Pits>| {
        hand.state.table.out == 3 && hand.state.table.counts.iter().sum::<u8>() <= 5
    };
    finds_the_best_move::<Pits>(
        "ismcts:iterations=2000,exploration=0.3",
        "target=100",
        2,
        is_small,
    );
}

/// A hash of an agent's decisions in seeded games, with and without its optional parts.
fn fingerprint<G: Game>(name: &str, rule_sets: &[&str]) -> String {
    let mut agents: Vec<String> = quick_agents::<G>()
        .into_iter()
        .filter(|agent| agent.split(':').next() == Some(name))
        .collect();
    if agents[0].contains("iterations") || agents[0].contains("rollouts") {
        agents.extend(
            G::ROLLOUT
                .policies()
                .iter()
                .map(|policy| format!("{},rollout={policy}", agents[0]))
                .collect::<Vec<_>>(),
        );
    }
    let mut decisions = String::new();
    for (agent, (rules, seed)) in
        agents.iter().flat_map(|agent| rule_sets.iter().zip(0..).map(move |case| (agent, case)))
    {
        let mut player = player::<G>(agent);
        let hands = if ["random", "greedy", "safest", "counter"].contains(&name) { 40 } else { 2 };
        random_game::<G>(rules, hands, seed, |hand| {
            if !hand.is_over() {
                decisions += &decide(&mut player, hand, decisions.len() as u64).to_string();
            }
        });
    }
    crate::testing::short_hash(&decisions)
}

/// A hash of what a search finds in one hand, at a budget where its tree grows well below the first
/// moves.
fn deep_fingerprint<G: Game>(name: &str, more: &str) -> String {
    let worlds = if name == "pimc" { "worlds=1," } else { "" };
    let mut player = player::<G>(&format!("{name}:{worlds}iterations=1000,rollout=greedy,{more}"));
    let mut findings = String::new();
    random_game::<G>("", 1, 5, |hand| {
        let Some(position) = hand.position().filter(|position| position.short_list().len() > 1)
        else {
            return;
        };
        findings += &decide(&mut player, hand, 1).to_string();
        if name != "cheat" && position.moves.len() % 4 == 0 {
            findings +=
                &format!("{:?}", player.rate(&position, &mut Rng::new(2)).unwrap().moves[0].value);
        }
    });
    crate::testing::short_hash(&findings)
}

fn assert_revisions<G: Game>(rule_sets: [&str; 2]) {
    let recorded = include_str!("../../../agents/revisions.txt");
    let mut problems = Vec::new();
    for About { name, revision, parameters, .. } in
        Registry::new().agents(GameKind::of::<G>()).filter(is_quick)
    {
        let mut hashes = vec![("", fingerprint::<G>(name, &rule_sets))];
        if parameters.iter().any(|parameter| parameter.name == "expand_after") {
            hashes.push(("/deep", deep_fingerprint::<G>(name, "")));
        }
        for (depth, hash) in hashes {
            let key = format!("{} {name}{depth} {} ", G::NAME, revision.unwrap());
            match recorded.lines().find_map(|line| line.strip_prefix(&key)) {
                Some(known) if known == hash => {}
                Some(_) => problems.push(format!("{key}plays differently: raise its revision")),
                None => problems.push(format!("add to agents/revisions.txt: {key}{hash}")),
            }
        }
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

#[test]
fn play_never_changes_within_a_revision_in_pishti() {
    let rule_sets = ["target=45", "face_down=taker,jack_on_single=true,last_card_pishti=false"];
    assert_revisions::<Pishti>(rule_sets);
    assert_revisions::<PishtiTeams>(rule_sets);
}

#[test]
fn play_never_changes_within_a_revision_in_pits() {
    assert_revisions::<Pits>(["target=4", "pass_locks=true,target=99"]);
}

#[test]
fn the_deep_fingerprint_feels_each_setting_of_the_tree() {
    let settings = ["", "expand_after=33", "share_worlds=false", "count_first=false"];
    let hashes: std::collections::HashSet<_> =
        settings.map(|more| deep_fingerprint::<Pits>("ismcts", more)).into();
    assert_eq!(hashes.len(), settings.len());
}

fn chances_are_those_of_play<G: Game>() {
    for agent in quick_agents::<G>().iter().filter(|agent| policy::<G>(agent).is_some()) {
        let mut player = player::<G>(agent);
        let mut rng = Rng::new(1);
        random_game::<G>("", 2, 4, |hand| {
            let Some(position) = hand.position() else { return };
            let chances = player.chances(&position).unwrap().unwrap();
            let mut draw = || {
                let mv = player.choose(&position, &mut rng).unwrap();
                chances.iter().position(|&(other, _)| other == mv).unwrap()
            };
            draw();
            if chances.len() > 1 && position.moves.len() % 11 == 0 {
                assert_uniform(chances.len(), draw);
            }
        });
    }
}

#[test]
fn a_policy_plays_by_the_chances_that_it_gives() {
    chances_are_those_of_play::<Pishti>();
    chances_are_those_of_play::<PishtiTeams>();
    chances_are_those_of_play::<Pits>();
}
