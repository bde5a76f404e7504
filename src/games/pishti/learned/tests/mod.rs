mod last_round;
mod regret;

use super::{networks::Tempered, policy::exp, *};
use crate::{
    game::{Match, Unit},
    testing::{player, random_game},
};

#[test]
fn the_quick_exponential_has_five_digits() {
    for power in (-400..=400).map(|tenths| tenths as f32 / 10.0) {
        assert!((exp(power) / libm::expf(power) - 1.0).abs() < 1e-5, "{power}");
    }
}

#[test]
fn training_and_search_see_the_chances_that_the_agent_gives() {
    let weights = crate::learn::weights::<Pishti>(None).unwrap();
    let networks = [Tempered::played(&weights).unwrap(), Tempered::read(&weights).unwrap()];
    let mut learned = player::<Pishti>("learned");
    for rules in ["", "face_down=taker,jack_on_single=true", "face_down=open,target=30"] {
        let mut scene = None;
        random_game::<Pishti>(rules, 3, 1, |world| {
            let Some(position) = world.position() else { return };
            let next =
                scene.zip(world.moves().last()).map(|(scene, &card)| Scene::after(scene, card));
            let scene = &*scene.insert(next.unwrap_or(Scene::new(world.state.table)));
            let needs = Payoff::new(position.stakes, position.seat).needs;
            let network = &networks[usize::from(needs.is_some())];
            let choice = network.choice(&Knowledge {
                scene,
                hand: position.hand(),
                peeked: position.view.peeked,
                needs,
            });
            for (card, chance) in learned.chances(&position).unwrap().unwrap() {
                let place = choice.cards.iter().position(|&other| other == card).unwrap();
                assert!(
                    (f64::from(choice.chances(network.temperature)[place]) - chance).abs() < 1e-3
                );
            }
        });
    }
}

#[test]
fn ratings_foretell_the_margins_of_self_play() {
    let mut learned = player::<Pishti>("learned");
    let mut rng = Rng::new(1);
    // By whether the best rating is above zero: the count, the ratings and the margins.
    let mut groups = [[0.0; 3]; 2];
    for deal in 0..300 {
        let mut world = *Match::<Pishti>::hand(2, deal).world();
        for _ in 0..33 + deal % 2 {
            world.step(learned.choose_in(&world, &mut rng).unwrap());
        }
        let seat = world.to_move().unwrap();
        let rating =
            learned.rate(&world.position().unwrap(), &mut rng).unwrap().moves[0].value.unwrap();
        learned.play_out(&mut world, &mut rng).unwrap();
        let group = &mut groups[usize::from(rating > 0.0)];
        *group = [group[0] + 1.0, group[1] + rating, group[2] + world.reward(seat).unwrap()];
    }
    for [count, ratings, margins] in groups {
        assert!(
            ratings.abs() > 4.0 * count && (ratings - margins).abs() < 1.5 * count,
            "{groups:?}"
        );
    }
}

/// One who is ahead in the last hand of a game needs a quiet hand, and one who is behind needs
/// pishtis.
#[test]
fn near_the_target_it_takes_more_risks_from_behind() {
    let mut learned = player::<Pishti>("learned");
    let mut rng = Rng::new(1);
    let mut pishtis = [0; 2];
    for deal in 0..3000 {
        for (count, scores) in pishtis.iter_mut().zip([[95, 82], [82, 95]]) {
            let mut world = *Match::<Pishti>::hand(3, deal).world();
            while let Some(mut position) = world.position() {
                if position.seat == 0 {
                    position.stakes.unit = Unit::Game;
                    position.stakes.scores[..2].copy_from_slice(&scores);
                }
                world.step(learned.choose(&position, &mut rng).unwrap());
            }
            *count += world.state.table.taken.iter().map(|haul| haul.pishtis()).sum::<u32>();
        }
    }
    assert!(pishtis[1] > pishtis[0] + pishtis[0] / 10, "{pishtis:?}");
}
