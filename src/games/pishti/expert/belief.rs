//! Bayes' rule over the opponent's hand and style.

use super::{
    holdings::Holdings,
    per_style::PerStyle,
    style::{OpponentModel, prior},
};
use crate::{
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    game::Position,
    games::pishti::{
        learned::scene::Scene,
        rules::{Pishti, ROUND},
    },
};

/// The share of the belief that goes back to the prior after each round, since nobody keeps to a
/// style exactly.
const DOUBT: f32 = 0.002;
/// Below this chance, the strong styles are not worth a pass of the policy network for each
/// holding.
const UNLIKELY: f32 = 0.02;

/// What the opponent's moves are taken to show.
#[derive(Debug, Clone, Copy)]
pub(super) struct Inference {
    /// Those of this round, about their hand and style.
    pub(super) this_round: bool,
    /// Those of earlier rounds, about their style.
    pub(super) earlier_rounds: bool,
}

pub(super) struct Belief {
    pub(super) scene: Scene,
    pub(super) holdings: Holdings,
    /// The chance of each holding of the opponent's present size, together with each style.
    pub(super) chances: Vec<PerStyle>,
    /// Their sum.
    pub(super) styles: PerStyle,
}

#[apply(multiversioned)]
pub(super) fn infer(
    position: &Position<'_, Pishti>,
    opponent: &mut OpponentModel<'_>,
    evidence: Inference,
) -> Belief {
    let mut scene = Scene::opening(position.view.table);
    let prior = prior(opponent.networks);
    let mut style = prior;
    let rounds = position.moves.chunks_exact(ROUND.into());
    let this_round = rounds.remainder();
    for round in rounds {
        let plays = replay(&mut scene, round, position.seat);
        if evidence.earlier_rounds {
            style *= likelihood(opponent, &plays, CardSet::EMPTY, true);
            style =
                style * PerStyle::all((1.0 - DOUBT) / style.sum()) + prior * PerStyle::all(DOUBT);
        }
    }

    let plays = replay(&mut scene, this_round, position.seat);
    let plays = if evidence.this_round { &plays[..] } else { &[] };
    let size = scene.table.hand_sizes()[1];
    let holdings = Holdings::new(position.unseen(), size);
    let mut chances = Vec::with_capacity(holdings.levels[size].holdings.len());
    let mut total = PerStyle::ZERO;
    for holding in &holdings.levels[size].holdings {
        let likelihood = likelihood(opponent, plays, holding.cards, style.strong() >= UNLIKELY);
        let chance = style * PerStyle::all(holding.ways) * likelihood;
        chances.push(chance);
        total += chance;
    }
    let scale = PerStyle::all(1.0 / total.sum());
    for chance in &mut chances {
        *chance *= scale;
    }
    Belief { scene, holdings, chances, styles: total * scale }
}

/// Plays `moves`, and returns those of the opponent of `seat`, each with the scene before it.
#[inline(always)]
fn replay(scene: &mut Scene, moves: &[Card], seat: usize) -> Vec<(Scene, Card)> {
    let mut plays = Vec::new();
    for &card in moves {
        if scene.table.mover() != seat {
            plays.push((*scene, card));
        }
        *scene = scene.after(card);
    }
    plays
}

/// The chance of one round's `plays` from a player who is then left with `kept`.
#[inline(always)]
fn likelihood(
    opponent: &mut OpponentModel<'_>,
    plays: &[(Scene, Card)],
    kept: CardSet,
    by_policy: bool,
) -> PerStyle {
    let mut hand = kept;
    let mut chance = PerStyle::ONE;
    for (scene, card) in plays.iter().rev() {
        hand |= CardSet::of(*card);
        chance *= opponent.chance(scene, hand, *card, by_policy);
    }
    chance
}
