//! What the built-in games promise beyond [`check_game`].

use crate::{
    cards::{Card, CardSet},
    conformance::check_game,
    game::{Game, GameExt, Goal, Match, Position, Streams, World},
    games::{
        pishti::{Pishti, PishtiFor, PishtiTeams},
        pits::Pits,
    },
    rng::Rng,
    testing::{assert_uniform, options, pairs, policy, random_game},
};

/// `cards_in` lists where every card of a state is.
fn conforms<G: Game>(rules: &str, cards_in: impl Fn(&G::State) -> Vec<CardSet>) {
    check_game::<G>(&Vec::from_iter(pairs(rules))).unwrap();
    let deck = G::deck(G::Rules::default());
    let conserves_cards = |state: &G::State| {
        let mut cards: Vec<Card> = cards_in(state).into_iter().flatten().collect();
        cards.sort();
        assert_eq!(cards, deck);
    };
    let policies = ["random", "greedy", "counter"].map(|agent| policy::<G>(agent).unwrap());
    let mut rng = Rng::new(0);
    for seed in 0..15 {
        random_game::<G>(rules, 3, seed, |hand| {
            conserves_cards(&hand.state);
            let watcher = hand.position_of(rng.below(G::SEATS));
            let guess = watcher.sample(&mut rng);
            conserves_cards(&guess.state);
            assert_eq!(guess.position_of(watcher.seat).key(), watcher.key());
            if rng.below(8) == 0 {
                can_be_chosen_and_saved(&watcher, &guess);
            }
            let Some(position) = hand.position() else { return };
            for policy in &policies {
                assert!(position.legal_moves().contains(&policy.follow(position.view, &mut rng)));
            }
            conserves_cards(&G::ROLLOUT.sampler(position.view, position.seat)(&mut rng));
        });
    }
}

fn can_be_chosen_and_saved<G: Game>(position: &Position<'_, G>, guess: &World<G>) {
    let hands = guess.hands();
    let game = Match::from_world(*guess, 3);
    let (_, deck) = game.hands().next().unwrap();
    let is_undealt = |card: &Card| {
        position.unseen().contains(*card) && !hands.iter().any(|hand| hand.contains(*card))
    };
    let undealt: Vec<Card> = deck.iter().copied().filter(is_undealt).collect();
    let chosen = Match::from_world(position.world(&hands, &undealt).unwrap(), 3);
    assert_eq!(chosen.to_log(&[]), game.to_log(&[]));
    assert!(position.world(&hands, &[&undealt[..], &deck[..1]].concat()).is_err());

    let saved = Match::<G>::from_log(&game.to_log(&[])).unwrap();
    assert_eq!((saved.world().hands(), saved.scores()), (game.world().hands(), game.scores()));
    assert_eq!(saved.position_of(1).key(), game.position_of(1).key());
}

fn pishti_conforms<const SEATS: usize>() {
    for rules in [
        "",
        "face_down=taker,opening_jack=redeal",
        "face_down=open,jack_on_single=true,last_card_pishti=false",
    ] {
        conforms::<PishtiFor<SEATS>>(rules, |state| {
            [
                &state.hands[..],
                &[state.table.shown, state.face_down, state.stock().iter().collect()],
            ]
            .concat()
        });
    }
}

#[test]
fn pishti_for_two_conforms() {
    pishti_conforms::<2>();
}

#[test]
fn pishti_in_partnerships_conforms() {
    pishti_conforms::<4>();
}

/// The fast paths against the plain rules, at every turn.
fn scores_plainly<const SEATS: usize>() {
    let rule_sets =
        ["", "face_down=taker,last_card_pishti=false", "face_down=open,jack_on_single=true"];
    for (rules, seed) in rule_sets.into_iter().cycle().zip(0..150) {
        let mut last_take = None;
        random_game::<PishtiFor<SEATS>>(rules, 1, seed, |hand| {
            let position = hand.position_of(0);
            let table = &hand.state.table;
            if let Some(points) = hand.points() {
                return assert_eq!(hand.taken().map(|taken| taken.points), points[..2]);
            }
            if table.pile.cards() == 0 {
                last_take = Some((position.to_move().unwrap() + SEATS - 1) % SEATS);
            }
            assert_eq!(
                (position.last_taker(), hand.pile().len() as u32),
                (last_take, table.pile.cards())
            );
            assert!(hand.pile().ends_with(&position.pile()));
            for (side, taken) in hand.taken().into_iter().enumerate() {
                let haul = table.taken[side ^ table.mover()].revealed(hand.face_down());
                assert_eq!(
                    (taken.count as u32, taken.points, taken.pishtis),
                    (haul.cards(), haul.points(), haul.pishtis())
                );
                assert_eq!(position.taken()[side].cards, taken.cards - position.unseen());
            }
        });
    }
}

#[test]
fn pishti_scores_as_its_plain_rules_do() {
    scores_plainly::<2>();
    scores_plainly::<4>();
}

#[test]
fn pits_conforms() {
    for rules in ["", "pass_locks=true", "wilds=any"] {
        conforms::<Pits>(rules, |state| {
            assert_eq!(state.hands.map(|hand| hand.len() as u8), state.table.counts);
            [&state.hands[..], &[state.table.played, state.table.exchange.offered]].concat()
        });
    }
}

/// At the end of each hand near the target, the chance that is reported against how the game ended.
fn chances_come_true<G: Game>(games: u64) {
    let counter = policy::<G>("counter").unwrap();
    // For each fifth of the scale: the cases, their chances and their wins.
    let mut bins = [[0.0; 3]; 5];
    for deal in 0..games {
        let mut game = Match::<G>::game(1, deal).forgetful();
        let mut chances = Vec::new();
        let mut rngs = std::array::from_fn(|seat| game.stream(seat, 0));
        loop {
            let world = game.world_mut();
            counter.play_hands(&mut [(&mut world.state, &mut rngs)], &vec![&*counter; G::SEATS]);
            let report = Goal::new::<G>(world.stakes).for_report::<G>();
            let chance = report.map(|goal| {
                goal.rewards::<G>(&world.state).map(|reward| goal.on_scale(reward.into()))
            });
            if !game.next_hand() {
                assert!(chance.is_none_or(|chance| chance[game.winner().unwrap()] == 1.0));
                break;
            }
            chances.extend(chance);
        }
        for (side, &chance) in
            chances.iter().flat_map(|chances| chances[..G::SIDES].iter().enumerate())
        {
            let bin = &mut bins[((5.0 * chance) as usize).min(4)];
            *bin = [bin[0] + 1.0, bin[1] + chance, bin[2] + f64::from(game.winner() == Some(side))];
        }
    }
    let shares = bins.map(|[cases, chances, wins]| [chances / cases, wins / cases]);
    println!("{}: foretold and won {shares:.3?}", G::NAME);
    assert!(
        shares.iter().all(|[foretold, won]| (foretold - won).abs() < 0.035),
        "{}: {shares:?}",
        G::NAME
    );
}

#[test]
fn reported_chances_of_winning_come_true_in_played_games() {
    chances_come_true::<Pishti>(4000);
    chances_come_true::<PishtiTeams>(3000);
    chances_come_true::<Pits>(4000);
}

fn deck<G: Game>(rules: &str, seed: u64, deal: u64, hand: usize) -> Vec<Card> {
    let rules = G::rules(&options::<G>(rules));
    let mut deck = G::deck(rules);
    Streams::new::<G>(seed).shuffle::<G>(rules, &mut deck, deal, hand);
    deck
}

#[test]
fn neighbouring_deals_and_hands_have_unrelated_decks() {
    let top = |deal, hand| deck::<Pishti>("", 1, deal, hand)[51].rank_index();
    let mut deals = 0..;
    assert_uniform(13 * 13 * 13, || {
        deals.next().map(|deal| (top(2 * deal, 0), top(2 * deal + 1, 0), top(2 * deal, 1)))
    });
}

#[test]
fn the_decks_and_streams_of_a_seed_never_change() {
    fn hash<G: Game>(rules: &str) -> String {
        let mut text = String::new();
        for (seed, deal) in [1, 2, u64::MAX]
            .into_iter()
            .flat_map(|seed| (0..40).map(move |deal| (seed, deal * deal * 1001)))
        {
            let streams = Streams::new::<G>(seed);
            let decks = [0, 7].map(|hand| deck::<G>(rules, seed, deal, hand));
            text += &format!("{decks:?}{}", streams.agent(deal, 1, 0).word());
        }
        crate::testing::short_hash(&text)
    }
    let hashes = [
        hash::<Pishti>(""),
        hash::<Pishti>("opening_jack=redeal"),
        hash::<Pits>(""),
        hash::<PishtiTeams>(""),
    ];
    assert_eq!(
        hashes,
        ["b2faa7ba1b2c190f", "d24f4ed85c660d2b", "9c64ba43d48113d9", "3f3825227adc5e83"]
    );
}
