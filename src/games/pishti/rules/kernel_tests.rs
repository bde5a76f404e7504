use super::*;
use crate::{
    game::{Game, GameExt, World},
    testing::{options, random_game},
};

const RULE_SETS: [&str; 3] =
    ["", "face_down=taker,last_card_pishti=false", "face_down=open,jack_on_single=true"];

/// The kernel's scores for the moves that `end` made after `hand`.
fn kernel_scores(hand: &World<Pishti>, end: &World<Pishti>) -> [u32; 2] {
    let kinds = |&card: &Card| LaneCards::of_kinds(&[kind(card); LANES]);
    let sequence: Vec<LaneCards> = end.moves()[hand.moves().len()..].iter().map(kinds).collect();
    let table = &hand.state.table;
    let face_down = [card_points(hand.state.face_down) as u8; LANES];
    let scores = Tables::new(table, &face_down).finish(table, &sequence);
    [0, 1].map(|seat| scores[seat ^ table.mover()][LANES - 1] as u32)
}

fn assert_scores_match(hands: &[World<Pishti>]) {
    let (end, earlier) = hands.split_last().unwrap();
    for hand in earlier {
        assert_eq!(kernel_scores(hand, end), end.points().unwrap()[..2]);
    }
}

#[test]
fn the_kernel_scores_like_the_engine_from_every_turn() {
    for (rules, seed) in RULE_SETS.into_iter().cycle().zip(0..300) {
        let mut hands = Vec::new();
        random_game::<Pishti>(rules, 1, seed, |hand| hands.push(*hand));
        assert_scores_match(&hands);
    }
}

#[test]
fn the_kernel_scores_a_hand_of_over_255_points() {
    let line = include_str!("../../../../tests/vectors/pishti-logs.jsonl").lines().nth(1).unwrap();
    let log: serde_json::Value = serde_json::from_str(line).unwrap();
    let cards = |field: &str| -> Vec<Card> {
        log["hands"][0][field]
            .as_array()
            .unwrap()
            .iter()
            .map(|card| card.as_str().unwrap().parse().unwrap())
            .collect()
    };
    let options = options::<Pishti>("");
    let stakes = crate::game::Stakes::new(crate::game::Unit::Hand, &options);
    let mut hand = World::deal(
        Pishti::rules(&options),
        &cards("deck"),
        crate::game::Start::first::<Pishti>(),
        stakes,
    );
    let mut hands = vec![hand];
    for card in cards("moves") {
        hand.step(card);
        hands.push(hand);
    }
    assert_eq!(hand.points().unwrap()[1], 266);
    assert_scores_match(&hands);
}

#[test]
fn both_paths_agree_exactly_and_match_random_play_in_the_engine() {
    const WORLDS: usize = 3001;
    for (rules, seed) in RULE_SETS.into_iter().zip(0..) {
        random_game::<Pishti>(&format!("target=30,{rules}"), 2, seed, |hand| {
            let Some(position) = hand.position().filter(|_| hand.moves().len() % 9 == 0) else {
                return;
            };
            let view = position.view;
            let goal = Goal::new::<Pishti>(hand.stakes);
            let mut candidates = Vec::new();
            Pishti::short_list(view, &mut candidates);
            let values = rollouts(view, &candidates, WORLDS, &goal, &mut Rng::new(seed));
            assert_eq!(
                values,
                portable_rollouts(view, &candidates, WORLDS, &goal, &mut Rng::new(seed))
            );

            let mut sampler = Pishti::ROLLOUT.sampler(view, position.seat);
            let mut rng = Rng::new(seed);
            let mut playout = Pishti::ROLLOUT.playout("random");
            let [mut stepped, mut rolled] = [ValueSum::default(); 2];
            for _ in 0..WORLDS {
                let mut state = sampler(&mut rng);
                Pishti::play(&mut state, candidates[0].mv);
                let mut copy = state;
                playout(position.seat, &mut copy, &goal, &mut rng);
                rolled.add(goal.rewards::<Pishti>(&copy)[position.seat]);
                while Pishti::mover(&state).is_some() {
                    let card = state.hands[0].nth(rng.below(state.hands[0].len()));
                    Pishti::play(&mut state, card);
                }
                stepped.add(goal.rewards::<Pishti>(&state)[position.seat]);
            }
            for quick in [values[0], rolled] {
                let gap = (quick.mean().unwrap() - stepped.mean().unwrap()).abs();
                assert!(
                    gap <= 6.0 * stepped.error().unwrap() + 1e-3,
                    "{quick:?} against {stepped:?}"
                );
            }
        });
    }
}
