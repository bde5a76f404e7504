//! Plays hands a round at a time, and regresses the policy's scores on what each move turns out to
//! be worth.
//!
//! In each round one seat tries all its promising moves against one sample of the other's, with the
//! same random draws in every branch, so that luck cancels between them. The value network ends the
//! round.

use crate::{
    cards::CardSet,
    cpu::{apply, multiversioned},
    game::Stakes,
    games::pishti::{
        learned::{
            features::{self, Knowledge, TableFeatures},
            networks::Tempered,
            policy::{Choice, PolicyNetwork, exp},
            scene::Scene,
            value::{Payoff, ValueNetwork, final_margin, margin_so_far, margin_to_come},
        },
        rules::{ROUND, State, TURNS, Table},
    },
    learn::network::Row,
    rng::Rng,
};

/// A move that is scored this many points below the best is tried e times less often.
const BREADTH: f32 = 0.8;
/// Any move is tried this often, or a wrong score could never be put right.
const LEAST_TRIED: f32 = 0.06;
/// How often play goes on from a move that was only tried, so that the networks know worse players'
/// tables.
const EXPLORATION: f32 = 0.05;
/// How often, in self-play, the other seat plays loosely, and at what temperature.
const TREMBLE: (f32, f32) = (0.03, 1.5);
/// Where a point is worth less than this of the game, plain points make up the difference.
const LEAST_SLOPE: f32 = 0.3;

/// Who plays, and how.
pub(super) struct Players<'a> {
    pub(super) policy: &'a PolicyNetwork,
    pub(super) value: &'a ValueNetwork,
    pub(super) temperature: f32,
    /// The fixed policy to respond to, or none in self-play.
    pub(super) opponent: Option<&'a Tempered>,
}

/// A table, and the margin that was still to come for its seat to move.
pub(super) type Target = (TableFeatures, f32);

/// Plays one dealt hand. Adds the policy's gradient, and the value network's targets.
pub(super) fn play_hand(
    players: &Players<'_>,
    deal: &State,
    stakes: Stakes,
    rng: &mut Rng,
    gradient: &mut PolicyNetwork,
    targets: &mut Vec<Target>,
) {
    let mut table = deal.table;
    let mut seat = rng.below(2);
    for cards in deal.dealt().as_chunks::<8>().0 {
        if players.opponent.is_none() {
            seat = rng.below(2);
        }
        let payoff = Payoff::new(stakes, seat);
        let draws = std::array::from_fn(|_| rng.fraction() as f32);
        let mut round = Round {
            players,
            payoff,
            face_down: deal.face_down,
            draws,
            blend: [1.0, 0.0],
            rng,
            gradient,
        };
        if payoff.needs.is_some() {
            // Scores stay in points whatever is at stake, so that one temperature serves.
            let slope = payoff.slope(&table, round.margin(&table));
            let scale = 1.0 / slope.max(LEAST_SLOPE);
            round.blend = [scale, 1.0 - slope * scale];
        }
        let hands = [cards[..4].iter().collect(), cards[4..].iter().collect()];
        let (reward, end) = walk(&mut round, Scene::new(table), hands);
        if payoff.needs.is_none() {
            let margin = if table.mover() == seat { reward } else { -reward };
            targets.push((round.features(&table), margin - margin_so_far(&table, CardSet::EMPTY)));
        }
        table = end;
    }
}

struct Round<'a> {
    players: &'a Players<'a>,
    /// Of the seat that learns.
    payoff: Payoff,
    face_down: CardSet,
    /// The other seat's, for each turn.
    draws: [f32; ROUND as usize],
    /// The weights of the reward and of the margin.
    blend: [f32; 2],
    rng: &'a mut Rng,
    gradient: &'a mut PolicyNetwork,
}

impl Round<'_> {
    #[inline(always)]
    fn features(&self, table: &Table) -> TableFeatures {
        features::of_table(table, self.players.opponent.map(|_| self.payoff.seat))
    }

    /// What the seat to move can expect of the whole hand.
    #[inline(always)]
    fn margin(&self, table: &Table) -> f32 {
        margin_so_far(table, CardSet::EMPTY)
            + margin_to_come(self.players.value, &self.features(table))
    }

    #[inline(always)]
    fn reward(&self, table: &Table) -> f32 {
        let (reward, margin) = if table.turn == TURNS {
            (self.payoff.at_end(table), final_margin(table, self.payoff.seat))
        } else {
            let margin = self.margin(table);
            (
                self.payoff.expecting(table, margin),
                if table.mover() == self.payoff.seat { margin } else { -margin },
            )
        };
        self.blend[0] * reward + self.blend[1] * margin
    }

    #[inline(always)]
    fn knowledge<'a>(&self, scene: &'a Scene, hand: CardSet) -> Knowledge<'a> {
        Knowledge {
            scene,
            hand,
            peeked: scene.table.view(hand, self.face_down).peeked,
            needs: self.payoff.needs,
        }
    }
}

/// The learning seat's expected reward, and one table at which the round may end. `hands` are those
/// of the seat to move, then the other.
#[apply(multiversioned)]
fn walk(round: &mut Round<'_>, mut scene: Scene, mut hands: [CardSet; 2]) -> (f32, Table) {
    let players = round.players;
    let mut choice = loop {
        let card = match hands[0].len() {
            0 => return (round.reward(&scene.table), scene.table),
            1 => hands[0].lowest(),
            _ if scene.table.mover() == round.payoff.seat => {
                break Choice::unscored(&round.knowledge(&scene, hands[0]));
            }
            _ => {
                let turn = usize::from(scene.table.turn % ROUND);
                // The draw of the turn before is spare, being the learning seat's.
                let trembles = round.draws[turn ^ 1] < TREMBLE.0;
                let itself =
                    (players.policy, if trembles { TREMBLE.1 } else { players.temperature });
                let (policy, temperature) =
                    players.opponent.map_or(itself, |fixed| (&fixed.policy, fixed.temperature));
                let choice = Choice::new(policy, &round.knowledge(&scene, hands[0]));
                choice.cards[choice.pick(temperature, round.draws[turn])]
            }
        };
        scene = scene.after(card);
        hands = [hands[1], hands[0].without(card)];
    };

    let policy = players.policy;
    let count = choice.count;
    let shared = policy.sum(Row::ZERO, &choice.position);
    let mut passes = [None; 4];
    for (index, pass) in passes[..count].iter_mut().enumerate() {
        choice.scores[index] =
            policy.output(pass.insert(policy.forward(policy.sum(shared, &choice.moves[index]))), 0);
    }
    let best = choice.scores.into_iter().fold(f32::MIN, f32::max);
    let odds = choice.odds(players.temperature);
    let draw = round.rng.fraction() as f32;
    let explores = (round.rng.fraction() as f32) < EXPLORATION;

    let mut errors = [None; 4];
    let mut tried = 0.0;
    let mut total_error = 0.0;
    let mut total_odds = 0.0;
    let mut total_reward = 0.0;
    let mut total_weight = 0.0;
    let mut end = scene.table;
    for index in 0..count {
        let chance = exp((choice.scores[index] - best) / BREADTH).max(LEAST_TRIED);
        if draw > chance {
            continue;
        }
        let card = choice.cards[index];
        let (reward, table) = walk(round, scene.after(card), [hands[1], hands[0].without(card)]);
        total_error += *errors[index].insert(choice.scores[index] - reward);
        tried += 1.0;
        total_odds += odds[index];
        total_reward += odds[index] * reward;
        let weight = if explores { 1.0 } else { odds[index] };
        total_weight += weight;
        if round.rng.fraction() as f32 * total_weight <= weight {
            end = table;
        }
    }

    // Only differences between scores matter, and the mean error holds all the luck that the moves
    // share.
    if tried > 1.0 {
        let mut by_shared = Row::ZERO;
        for index in 0..count {
            let (Some(error), Some(pass)) = (errors[index], &passes[index]) else { continue };
            let delta = policy.backward(pass, &[(0, error - total_error / tried)], round.gradient);
            let with_name = &choice.moves[index][..];
            let unnamed = &with_name[..with_name.len() - 1];
            round.gradient.add_to_inputs(
                if players.opponent.is_some() { with_name } else { unnamed },
                &delta,
            );
            by_shared.add(&delta);
        }
        round.gradient.add_to_inputs(&choice.position, &by_shared);
    }
    (total_reward / total_odds, end)
}

/// Adds the gradient of the value network's squared error.
#[apply(multiversioned)]
pub(super) fn fit_value(value: &ValueNetwork, targets: &[Target], gradient: &mut ValueNetwork) {
    for (features, target) in targets {
        let pass = value.forward(value.sum(Row::ZERO, features));
        let delta = value.backward(&pass, &[(0, value.output(&pass, 0) - target)], gradient);
        gradient.add_to_inputs(features, &delta);
    }
}
