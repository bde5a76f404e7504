use super::*;
use crate::{
    agents::{
        learned::{self, pishti::features::NAMES},
        network::{Metadata, Row},
    },
    testing::options,
};

fn trainer(seed: u64, is_reply: bool) -> PishtiTrainer {
    let (rules, key) = (Pishti::rules(&options::<Pishti>("")), Key::new("test", seed));
    let start = is_reply.then(|| learned::weights::<Pishti>(None).unwrap());
    let opponent = start.as_ref().map(|weights| Tempered::read(weights).unwrap());
    PishtiTrainer {
        play: QLearning::new(rules, key, 2, start.as_ref(), opponent).unwrap(),
        styles: Mimicry::new(rules, key, 1, start.as_ref()).unwrap(),
    }
}

/// Trains with a new trainer for each update, as if every one were interrupted.
fn train_in_pieces(seed: u64, is_reply: bool, threads: usize) -> Weights {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut last = trainer(seed, is_reply);
    for index in 0..last.updates() {
        let mut checkpoint = Weights::new(Metadata::default());
        last.save(&mut checkpoint);
        last = trainer(seed, is_reply);
        last.restore(&checkpoint).unwrap();
        pool.install(|| last.update(index));
    }
    finished(&last)
}

fn finished(trainer: &PishtiTrainer) -> Weights {
    let mut weights = Weights::new(Metadata::default());
    trainer.finish(&mut weights);
    weights
}

#[test]
fn neither_threads_nor_checkpoints_change_a_weight() {
    for is_reply in [false, true] {
        let mut whole = trainer(1, is_reply);
        (0..whole.updates()).for_each(|index| whole.update(index));
        let weights = finished(&whole);
        assert!(weights == train_in_pieces(1, is_reply, 3) && weights != train_in_pieces(2, is_reply, 1));

        // Only a reply knows its opponent, and may tell ranks by their names.
        let networks = Networks::read(&weights).unwrap();
        let names: Vec<u16> = NAMES.map(|name| name as u16).collect();
        assert_eq!(networks.opponent.is_some(), is_reply);
        assert_eq!(networks.own.policy.sum(Row::ZERO, &names) != Row::ZERO, is_reply);
    }
}
