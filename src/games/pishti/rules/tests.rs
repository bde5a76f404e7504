use super::*;
use crate::testing::{assert_uniform, random_game};

#[test]
fn sampled_worlds_are_uniform() {
    // With two cards each left in the last round, the opponent holds two of five unseen cards, or
    // of two where the face-down cards are known.
    for (rules, worlds) in [("face_down=hidden", 10), ("face_down=open", 1)] {
        random_game::<Pishti>(rules, 1, 1, |hand| {
            if hand.moves().len() == 44 {
                let mut sampler = Pishti::ROLLOUT.sampler(hand.state.view(0), 0);
                let mut rng = Rng::new(1);
                assert_uniform(worlds, || sampler(&mut rng).hands[1].0);
            }
        });
    }
}

#[test]
fn only_the_taker_sees_the_face_down_cards_under_taker() {
    for seed in 0..50 {
        let mut taker = None;
        random_game::<Pishti>("face_down=taker", 1, seed, |hand| {
            let Some(position) = hand.position() else { return };
            if taker.is_none() && hand.state.table.pile.cards() == 0 {
                taker = Some(1 - position.seat);
            }
            let expected =
                if taker == Some(position.seat) { hand.state.face_down } else { CardSet::EMPTY };
            assert_eq!(position.view.peeked, expected);
        });
    }
}

#[test]
fn the_running_score_leaves_out_the_face_down_cards() {
    for seed in 0..50 {
        random_game::<Pishti>("", 1, seed, |hand| {
            let table = hand.state.table;
            let total = table.taken[0] + table.taken[1] + table.pile;
            assert_eq!(total.points() % 10, card_points(table.shown) % 10);
        });
    }
}
