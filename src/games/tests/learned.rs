use crate::{
    agent::Registry,
    game::{GameKind, Match},
    games::{
        pishti::{Pishti, TeamsMethod},
        pits::Pits,
    },
    learn::{ActionFeatures, LACKING, Learn, Method, Model, Standard, weights},
    rng::Rng,
    testing::{player, random_game, short_hash},
};

/// A hash of the features in seeded games, which are checked on the way.
fn fingerprint<G: Learn>() -> String {
    let mut action_features = ActionFeatures::default();
    let mut seen = String::new();
    for (rules, hands) in [("", 1), ("", 12), ("target=40", 4)] {
        random_game::<G>(rules, hands, 1, |world| {
            let Some(position) = world.position() else { return };
            action_features.clear();
            G::features(&position, &mut action_features);
            let mut inputs = action_features.features.iter().map(|feature| feature & !LACKING);
            assert!(inputs.all(|input| usize::from(input) < G::INPUTS));
            for index in 0..action_features.moves.len() {
                let shared = &action_features.features[action_features.shared()];
                let mut own = action_features.features[action_features.own(index)].iter();
                assert!(own.all(|&it| it < LACKING || shared.contains(&(it - LACKING))));
            }
            assert!(action_features.moves.iter().all(|&mv| G::check(position.view, mv).is_ok()));
            assert!(G::forced(&position).is_none_or(|mv| action_features.moves == [mv]));
            seen += &format!("{:?}", action_features.features);
            G::hidden_features(&world.state, position.seat, |feature| {
                assert!(
                    feature < G::CRITIC_INPUTS
                        && !action_features.features[action_features.position()]
                            .contains(&(feature as u16))
                );
                seen += &feature.to_string();
            });
        });
    }
    short_hash(&seen)
}

/// `features` is the fingerprint of the features that the built-in weights were trained on.
fn assert_fresh<G: Learn, M: Method<Game = G>>(features: &str, flags: &str) {
    let remedy =
        format!("raise the version of the features, and run `cardlab train {}` again", G::NAME);
    assert_eq!(fingerprint::<G>(), features, "the features have changed: {remedy}");
    let weights = weights::<G>(None).unwrap();
    assert!(Model::<M>::new(&weights).unwrap().value_function.is_some());
    assert_eq!(weights.metadata.command, format!("cardlab train {} {flags}", G::NAME));
    for (teacher, &revision) in &weights.metadata.teachers {
        let present = Registry::new().find(GameKind::of::<G>(), teacher).unwrap().revision;
        assert_eq!(present, Some(revision), "`{teacher}` has changed since it taught the weights");
    }
}

#[test]
fn the_pishti_weights_are_not_stale() {
    assert_fresh::<_, Pishti>("d2965dafc08cc1af", "--distil --percent 100");
}

#[test]
fn the_weights_for_partnerships_are_not_stale() {
    assert_fresh::<_, TeamsMethod>("f9c9dfd5d1acd53d", "--percent 100 --seed 1");
}

#[test]
fn the_pits_weights_are_not_stale() {
    assert_fresh::<_, Standard<Pits>>("3d7ff8569ac63880", "--percent 400 --seed 1");
}

#[test]
fn moves_are_drawn_by_the_chances_that_it_gives() {
    let mut learned = player::<Pits>("learned");
    let mut rng = Rng::new(1);
    let mut open = 0;
    for deal in 0..40 {
        let game = Match::<Pits>::hand(1, deal);
        let position = game.position().unwrap();
        let chances = learned.chances(&position).unwrap().unwrap();
        let drawn: Vec<_> =
            (0..400).map(|_| learned.choose(&position, &mut rng).unwrap()).collect();
        for &(mv, chance) in &chances {
            let share = drawn.iter().filter(|&&other| other == mv).count() as f64 / 400.0;
            assert!((share - chance).abs() < 0.1, "{mv}: {share} against {chance}");
        }
        open += usize::from(chances.iter().all(|&(_, chance)| chance < 0.9));
    }
    assert!(open >= 3, "{open}");
}

#[test]
fn ratings_foretell_the_margins_of_self_play() {
    let mut learned = player::<Pits>("learned");
    let mut rng = Rng::new(1);
    // By whether the best rating is above zero: the count, the ratings and the margins.
    let mut groups = [[0.0; 3]; 2];
    for deal in 0..600 {
        let mut world = *Match::<Pits>::hand(2, deal).world();
        let rating =
            learned.rate(&world.position().unwrap(), &mut rng).unwrap().moves[0].value.unwrap();
        learned.play_out(&mut world, &mut rng).unwrap();
        let group = &mut groups[usize::from(rating > 0.0)];
        *group = [group[0] + 1.0, group[1] + rating, group[2] + world.reward(0).unwrap()];
    }
    for [count, ratings, margins] in groups {
        assert!(count > 100.0 && (ratings - margins).abs() < 0.15 * count, "{groups:?}");
    }
}
