//! The fitted policy: a score for each move of the short list, whose softmax is its chance.

use std::sync::LazyLock;

use super::{
    features::{self, Outlook},
    network::{Network, Row},
};
use crate::{
    cpu::{apply, multiversioned},
    rules::{
        View,
        pits::{Move, Pits},
    },
};

pub(super) static WEIGHTS: LazyLock<Network> =
    LazyLock::new(|| Network::from_text(include_str!("weights.txt")).expect("training writes the weights"));

/// A move that lags the best by more has no chance, which spares many calls of `exp`.
const HOPELESS_LAG: f32 = 10.0;

/// The moves of one decision, with their scores once they are rated.
#[derive(Default)]
pub(super) struct Menu {
    pub(super) moves: Vec<Move>,
    pub(super) scores: Vec<f32>,
}

impl Menu {
    /// Lists the moves, and returns whether there is a choice.
    #[inline(always)]
    pub(super) fn list(&mut self, view: View<'_, Pits>) -> bool {
        self.moves.clear();
        if view.is_plainly_stuck() {
            self.moves.push(Move::Pass);
        } else {
            list(view, &mut self.moves);
        }
        self.moves.len() > 1
    }

    /// Going out is never worse than staying in, so it needs no rating.
    #[inline(always)]
    pub(super) fn way_out(&self, view: View<'_, Pits>) -> Option<Move> {
        self.moves.iter().rev().copied().find(|mv| matches!(mv, Move::Play(meld) if meld.cards == view.hand))
    }

    /// Lists the moves, and returns the only one or the way out, if there is either.
    #[inline(always)]
    pub(super) fn obvious(&mut self, view: View<'_, Pits>) -> Option<Move> {
        if self.list(view) { self.way_out(view) } else { Some(self.moves[0]) }
    }

    #[inline(always)]
    pub(super) fn rate(&mut self, network: &Network, view: View<'_, Pits>, outlook: Outlook) {
        rate(network, view, outlook, &self.moves, &mut self.scores);
    }

    /// The move with the highest score.
    #[inline(always)]
    pub(super) fn favourite(&mut self, network: &Network, view: View<'_, Pits>, outlook: Outlook) -> Move {
        self.obvious(view).unwrap_or_else(|| {
            self.rate(network, view, outlook);
            let higher = |best: usize, next: usize| if self.scores[next] > self.scores[best] { next } else { best };
            self.moves[(1..self.moves.len()).fold(0, higher)]
        })
    }
}

#[apply(multiversioned)]
fn list(view: View<'_, Pits>, moves: &mut Vec<Move>) {
    view.for_each_candidate(
        #[inline(always)]
        |mv| {
            if !matches!(mv, Move::Play(meld) if meld.is_suited() && moves.contains(&mv)) {
                moves.push(mv);
            }
        },
    );
}

#[apply(multiversioned)]
fn rate(network: &Network, view: View<'_, Pits>, outlook: Outlook, moves: &[Move], scores: &mut Vec<f32>) {
    let inputs = &network.inputs[..features::VISIBLE_FEATURES];
    let mut scene = Row::ZERO;
    features::of_scene(
        view,
        outlook,
        #[inline(always)]
        |feature| scene.add(&inputs[feature]),
    );
    scores.clear();
    for &mv in moves {
        let mut hidden = scene;
        features::of_move(
            view,
            mv,
            #[inline(always)]
            |feature| hidden.add(&inputs[feature]),
        );
        scores.push(network.score(&hidden));
    }
}

/// Turns scores into chances, which are the more even the higher the temperature.
#[inline(always)]
pub(super) fn softmax(scores: &mut [f32], temperature: f32) {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let mut total = 0.0;
    for score in scores.iter_mut() {
        let lag = (best - *score) / temperature;
        *score = if lag > HOPELESS_LAG { 0.0 } else { libm::expf(-lag) };
        total += *score;
    }
    for score in scores {
        *score /= total;
    }
}

/// The place of the weight in which `point` falls, with the weights laid end to end.
#[inline(always)]
pub(super) fn place_of(mut point: f64, weights: impl ExactSizeIterator<Item = f64>) -> usize {
    let last = weights.len() - 1;
    let mut earlier = weights.take(last);
    earlier
        .position(|weight| {
            point -= weight;
            point < 0.0
        })
        .unwrap_or(last)
}
