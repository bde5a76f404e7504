use super::*;
use crate::{
    game::Match,
    games::pishti::learned::{
        features::{INPUTS, Knowledge, NAMES},
        scene::Scene,
    },
    learn::network::{Metadata, Row},
    learn::weights,
    rng::Rng,
    testing::{options, trained_in_pieces},
};

fn trainer(seed: u64, is_response: bool) -> PishtiTrainer {
    let rules = Pishti::rules(&options::<Pishti>(""));
    let key = Key::new("test", seed);
    let start = is_response.then(|| weights::<Pishti>(None).unwrap());
    let opponent = start.as_ref().map(|weights| Tempered::read(weights).unwrap());
    PishtiTrainer {
        play: QLearning::new(rules, key, 2, start.as_ref(), opponent).unwrap(),
        styles: BehaviourCloning::new(rules, key, 1, start.as_ref()).unwrap(),
    }
}

#[test]
fn neither_threads_nor_checkpoints_change_a_weight() {
    for is_response in [false, true] {
        let mut last = trainer(1, is_response);
        let trained =
            |seed| trained_in_pieces(|| Box::new(trainer(seed, is_response)), last.updates());
        let [whole, pieces] = trained(1);
        assert!(whole == pieces && whole != trained(2)[0]);

        let mut weights = Weights::new(Metadata::default());
        last.restore(&whole).unwrap();
        last.finish(&mut weights);

        // Only a best response knows its opponent, and may tell ranks by their names.
        let networks = Networks::read(&weights).unwrap();
        let names: Vec<u16> = NAMES.map(|name| name as u16).collect();
        assert_eq!(networks.opponent.is_some(), is_response);
        assert_eq!(networks.own.policy.sum(Row::ZERO, &names) != Row::ZERO, is_response);
    }
}

/// The mean margin of `policy` over random play.
fn margin_over_random(policy: &Tempered) -> f64 {
    const HANDS: u64 = 1000;
    let mut rng = Rng::new(1);
    let mut total = 0.0;
    for deal in 0..HANDS {
        let own = deal as usize % 2;
        let mut world = *Match::<Pishti>::hand(1, deal / 2).world();
        let mut scene = Scene::new(world.state.table);
        while let Some(position) = world.position() {
            let hand = position.hand();
            let knowledge =
                Knowledge { scene: &scene, hand, peeked: position.view.peeked, needs: None };
            let cards = position.legal_moves();
            let card = if position.seat == own {
                policy.draw(&knowledge, 1.0, &mut rng)
            } else {
                cards[rng.below(cards.len())]
            };
            world.step(card);
            scene = scene.after(card);
        }
        let points = world.points().unwrap();
        total += f64::from(points[own]) - f64::from(points[1 - own]);
    }
    total / HANDS as f64
}

#[test]
fn q_learning_from_nothing_comes_to_beat_random() {
    let rules = Pishti::rules(&options::<Pishti>(""));
    let mut learning = QLearning::new(rules, Key::new("test", 1), 60, None, None).unwrap();
    let before = margin_over_random(&learning.result());
    (0..learning.updates).for_each(|update| learning.update(update));
    let after = margin_over_random(&learning.result());
    assert!(before < 4.0 && after > 8.0, "from {before} to {after}");
}

#[test]
fn distilling_is_alike_on_any_threads_and_through_checkpoints() {
    let start = weights::<Pishti>(None).unwrap();
    // One update of each kind.
    let [whole, pieces] = trained_in_pieces(|| Distillation::boxed(&start, 1).unwrap(), 3);
    let strategy: policy::PolicyNetwork = whole.network("strategy", INPUTS, 1).unwrap();
    assert!(whole == pieces && strategy != Tempered::read(&start).unwrap().policy);
}
