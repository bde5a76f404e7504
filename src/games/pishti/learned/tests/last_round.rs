//! The last round as a game of its own, which is small enough to solve exactly.

use std::collections::BTreeMap;

use super::regret::{Game, Strategy};
use crate::{
    cards::{Card, CardSet},
    game::Match,
    games::pishti::{
        learned::{
            features::Knowledge,
            networks::{Networks, Tempered},
            scene::Scene,
            value::final_margin,
        },
        rules::{Pishti, ROUND, TURNS, Table, kind, one_of_each_kind},
    },
    rng::Rng,
    testing::{calibration_runs, player, subsets},
};

/// How many of each kind, in three bits each.
fn kinds(cards: CardSet) -> u64 {
    cards.into_iter().map(|card| 1 << (3 * kind(card))).sum()
}

struct LastRound<'a> {
    /// An information set is the kinds held, and the kinds played in order.
    game: Game<(u64, u64)>,
    policy: &'a Tempered,
    /// The policy's strategies.
    learned: [Strategy; 2],
    first_seat: usize,
}

impl<'a> LastRound<'a> {
    /// Deals the eleven cards that have not shown in every way.
    fn new(table: Table, policy: &'a Tempered) -> Self {
        let left = CardSet::deck(52) - table.shown;
        let mut deals = BTreeMap::new();
        let mut count = 0.0;
        for first in subsets(left, 4) {
            for second in subsets(left - first, 4) {
                deals.entry((kinds(first), kinds(second))).or_insert(([first, second], 0.0)).1 +=
                    1.0;
                count += 1.0;
            }
        }
        let mut round = Self {
            game: Game::new(),
            policy,
            learned: [vec![1.0], vec![1.0]],
            first_seat: table.mover(),
        };
        for (hands, ways) in deals.into_values() {
            round.expand(Scene::new(table), hands, 0, [0, 0], ways / count);
        }
        round
    }

    fn expand(
        &mut self,
        scene: Scene,
        hands: [CardSet; 2],
        played: u64,
        sequences: [usize; 2],
        chance: f64,
    ) {
        if scene.table.turn == TURNS {
            return self
                .game
                .end(sequences, chance * f64::from(final_margin(&scene.table, self.first_seat)));
        }
        let player = usize::from(scene.table.turn % 2);
        let hand = hands[player];
        let mut cards = Vec::<Card>::from_iter(one_of_each_kind(hands[player]));
        cards.sort_by_key(|&card| kind(card));
        let mut actions = sequences[player]..sequences[player] + 1;
        if cards.len() > 1 {
            actions =
                self.game.actions(player, (kinds(hand), played), sequences[player], cards.len());
        }
        if actions.end > self.learned[player].len() {
            let choice = self.policy.choice(&Knowledge {
                scene: &scene,
                hand,
                peeked: CardSet::EMPTY,
                needs: None,
            });
            let chances = choice.chances(self.policy.temperature);
            let place = |card| choice.cards.iter().position(|other| other == card).unwrap();
            self.learned[player].extend(cards.iter().map(|card| f64::from(chances[place(card)])));
        }
        for (sequence, card) in actions.zip(cards) {
            let mut hands = hands;
            let mut sequences = sequences;
            hands[player] = hand.without(card);
            sequences[player] = sequence;
            self.expand(
                scene.after(card),
                hands,
                played << 4 | u64::from(kind(card) + 1),
                sequences,
                chance,
            );
        }
    }
}

/// The table before the last round of a hand of `learned` against itself.
fn table(deal: u64) -> Table {
    let mut world = *Match::<Pishti>::hand(13, deal).world();
    let mut learned = player("learned");
    let mut rng = Rng::new(deal);
    while world.state.table.turn < TURNS - ROUND {
        world.step(learned.choose_in(&world, &mut rng).unwrap());
    }
    world.state.table
}

/// The docs' figures come from more tables, with `CALIBRATION_RUNS` and `--nocapture`.
#[test]
fn learned_is_close_to_an_equilibrium_of_the_last_round() {
    let networks = Networks::load(None).unwrap();
    let tables = calibration_runs(1);
    let mut totals = [0.0; 3];
    println!("table,value,solution,learned,uniform");
    for deal in 0..tables {
        let LastRound { game, learned, .. } = LastRound::new(table(deal), &networks.own);
        let solution = game.solve(100);
        let uniform = game.solve(0);
        let value =
            (game.best_response(0, &solution[1]) - game.best_response(1, &solution[0])) / 2.0;
        let found =
            [&solution, &learned, &uniform].map(|strategies| game.exploitability(strategies));
        println!("{deal},{value:.4},{:.4},{:.4},{:.4}", found[0], found[1], found[2]);
        assert!(found[0] > -1e-9 && found.is_sorted(), "{found:?}");
        totals = std::array::from_fn(|index| totals[index] + found[index] / tables as f64);
    }
    let [solution, learned, uniform] = totals;
    assert!(solution < 0.02 && learned < 0.2 * uniform, "{totals:?}");
}
