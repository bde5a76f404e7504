//! Bayes' rule over the opponent's hand and style.

use super::{
    Ingredients,
    holdings::Holdings,
    per_style::PerStyle,
    scene::Scene,
    style::{PRIOR, Styles},
};
use crate::{
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    rules::{
        Position,
        pishti::{Pishti, ROUND},
    },
};

/// The share of the belief that goes back to the prior after each round, since nobody keeps to a
/// style exactly.
const DOUBT: f32 = 0.002;

pub(super) struct Belief {
    pub(super) scene: Scene,
    pub(super) holdings: Holdings,
    /// The chance of each holding of the opponent's present size, together with each style.
    pub(super) chances: Vec<PerStyle>,
}

impl Belief {
    pub(super) fn new(position: &Position<'_, Pishti>, styles: &Styles, ingredients: Ingredients) -> Self {
        infer(position, styles, ingredients)
    }
}

#[apply(multiversioned)]
fn infer(position: &Position<'_, Pishti>, styles: &Styles, ingredients: Ingredients) -> Belief {
    let mut scene = Scene::opening(position.view.table);
    // Face-down cards that a seat sees without having taken them are open to both.
    if scene.table.mover_sees_face_down() {
        scene.table.shown |= position.view.peeked;
    }

    let prior = PerStyle(PRIOR.map(|(_, chance)| chance));
    let mut style = prior;
    let rounds = position.moves.chunks_exact(ROUND.into());
    let this_round = rounds.remainder();
    for round in rounds {
        let plays = replay(&mut scene, round, position.seat);
        if ingredients.adapt {
            style *= likelihood(styles, &plays, CardSet::EMPTY);
            style = style * PerStyle::all((1.0 - DOUBT) / style.sum()) + prior * PerStyle::all(DOUBT);
        }
    }

    let plays = replay(&mut scene, this_round, position.seat);
    let evidence = if ingredients.inference { &plays[..] } else { &[] };
    let size = scene.table.hand_sizes()[1];
    let holdings = Holdings::new(position.unseen(), size);
    let mut chances = Vec::with_capacity(holdings.levels[size].holdings.len());
    let mut total = PerStyle::ZERO;
    for holding in &holdings.levels[size].holdings {
        let chance = style * PerStyle::all(holding.ways) * likelihood(styles, evidence, holding.cards);
        chances.push(chance);
        total += chance;
    }
    let scale = PerStyle::all(1.0 / total.sum());
    for chance in &mut chances {
        *chance *= scale;
    }
    Belief { scene, holdings, chances }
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
fn likelihood(styles: &Styles, plays: &[(Scene, Card)], kept: CardSet) -> PerStyle {
    let (mut hand, mut chance) = (kept, PerStyle::ONE);
    for (scene, card) in plays.iter().rev() {
        hand |= CardSet::of(*card);
        chance *= styles.chance(scene, hand, *card);
    }
    chance
}
