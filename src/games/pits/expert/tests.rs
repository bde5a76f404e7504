//! Tests of the Pits `expert`.

use super::{styles::Style, *};
use crate::{
    agent::Policies,
    game::{Game, GameExt, Stakes, Start, Unit, World, shuffled_deck},
    games::pits::{policies::PitsPolicy, rules::SEATS},
    testing::{options, player, random_game},
};

const ALL: Reading = Reading { cards: true, styles: true };

fn expert(effort: usize) -> Expert {
    Expert {
        model: Model::load(None).unwrap(),
        effort,
        search: true,
        reading: ALL,
        halt: Halt::default(),
        action_features: ActionFeatures::default(),
    }
}

fn first_hand(rng: &mut Rng) -> World<Pits> {
    let options = options::<Pits>("");
    let rules = Pits::rules(&options);
    let deck = shuffled_deck::<Pits>(rules, rng);
    World::deal(rules, &deck, Start::first::<Pits>(), Stakes::new(Unit::Hand, &options))
}

#[test]
fn the_policy_alone_beats_four_counters() {
    const HANDS: usize = 2000;
    let mut players = [player::<Pits>("expert:search=false"), player::<Pits>("counter")];
    let mut rng = Rng::new(1);
    let mut points = 0;
    for seat in (0..SEATS).cycle().take(HANDS) {
        let mut hand = first_hand(&mut rng);
        while let Some(position) = hand.position() {
            hand.step(
                players[usize::from(position.seat != seat)].choose(&position, &mut rng).unwrap(),
            );
        }
        points += hand.points().unwrap()[seat];
    }
    assert!(f64::from(points) > 0.68 * HANDS as f64, "{points} points");
}

#[test]
fn greedy_seats_give_away_their_style_and_some_cards() {
    let mut rng = Rng::new(2);
    let mut recognised = 0;
    let mut right = [0, 0];
    for _ in 0..60 {
        let mut hand = first_hand(&mut rng);
        for _ in 0..30 {
            hand.step(Pits::follow(PitsPolicy::Greedy, hand.position().unwrap().view, &mut rng));
        }
        let position = hand.position().unwrap();
        let mut beliefs = Beliefs::new(&position, ALL, &mut rng);
        for _ in 0..10 {
            let world = beliefs.draw(&mut rng);
            recognised += usize::from(world.styles[(position.seat + 1) % SEATS] == Style::Greedy);
            let blind = Pits::sample(position.view, position.seat, &mut rng);
            for (right, guess) in right.iter_mut().zip([world.state, blind]) {
                *right += (0..SEATS)
                    .map(|seat| (guess.hands[seat] & hand.state.hands[seat]).len())
                    .sum::<usize>();
            }
        }
    }
    assert!(recognised > 500, "{recognised} of 600");
    assert!(right[0] > right[1] + 300, "{right:?}");
}

#[test]
fn worlds_respect_the_exchange() {
    let mut rng = Rng::new(3);
    random_game::<Pits>("", 4, 3, |hand| {
        let Some(position) = hand.position() else { return };
        let table = hand.state.table;
        let hands = Beliefs::new(&position, ALL, &mut rng).draw(&mut rng).state.hands;
        assert_eq!(hands[position.seat], position.hand());
        assert_eq!(hands.map(|cards| cards.len() as u8), table.counts);
        for (seat, cards) in hands.into_iter().enumerate() {
            let received = table.exchange.received[seat];
            assert!((received - table.played - cards).is_empty());
            assert!(
                (cards - received)
                    .into_iter()
                    .all(|card| card.rank_index() <= table.exchange.ceilings[seat])
            );
        }
    });
}

#[test]
fn an_assessment_values_every_move_and_starts_with_the_choice() {
    let mut expert = expert(1);
    for (rules, hands) in [("", 1), ("pass_locks=true,wilds=any,target=3", 2)] {
        random_game::<Pits>(rules, hands, 4, |hand| {
            let Some(position) = hand.position() else { return };
            let moves = expert.rate(&position, &mut Rng::new(5)).unwrap().unwrap().moves;
            assert_eq!(moves[0].mv, expert.choose(&position, &mut Rng::new(5)));
            assert!(
                moves
                    .iter()
                    .all(|rated| rated.value.is_some()
                        && Pits::check(position.view, rated.mv).is_ok())
            );
        });
    }
}

#[test]
fn a_halt_ends_the_search_with_a_move() {
    let mut expert = expert(5000);
    let mut rng = Rng::new(6);
    expert.halt.raise();
    let moves =
        expert.rate(&first_hand(&mut rng).position().unwrap(), &mut rng).unwrap().unwrap().moves;
    assert!(!moves.is_empty() && moves.iter().all(|rated| rated.value.is_none()));
}
