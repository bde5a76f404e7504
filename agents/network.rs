//! `network`: a user's own network over the public observation, played without Python.

use std::sync::Arc;

use crate::{
    agent::{Agent, Assessment, Chances, Definition, Rated, Turn, or_panic},
    error::{Error, Result, refuse},
    game::{Encode, Position},
    learn::{Graph, Scratch},
    rng::Rng,
    settings::Setting,
};

/// Enough games to share the cost of fetching the weights.
const BATCH: usize = 256;

pub(crate) fn definition<G: Encode>() -> Definition<G> {
    Definition::new("network", 1, "your own network, from Python's `save_network`", |setup| {
        let Some(path) = setup.file("weights") else {
            refuse!("`network` needs a file from Python's `save_network`: network:weights=FILE");
        };
        Ok(UserNetwork {
            graph: Graph::load::<G>(&path)?,
            temperature: setup.real("temperature"),
            observations: Vec::new(),
            masks: Vec::new(),
            logits: Vec::new(),
            scratch: Scratch::default(),
        })
    })
    .parameters([
        Setting::file("weights", "the file"),
        Setting::real("temperature", 1.0, 0.0..=100.0, "divides the logits; 0 plays the likeliest"),
    ])
    .batched(BATCH)
}

struct UserNetwork {
    graph: Arc<Graph>,
    temperature: f64,
    /// A row for each position of the latest batch.
    observations: Vec<i8>,
    masks: Vec<bool>,
    logits: Vec<f32>,
    scratch: Scratch,
}

impl UserNetwork {
    fn evaluate<'a, G: Encode>(
        &mut self,
        positions: impl ExactSizeIterator<Item = Position<'a, G>>,
    ) {
        let Self { graph, observations, masks, logits, scratch, .. } = self;
        observations.resize(positions.len() * G::OBSERVATION_SIZE, 0);
        masks.resize(positions.len() * G::ACTIONS, false);
        let rows = observations.chunks_mut(G::OBSERVATION_SIZE).zip(masks.chunks_mut(G::ACTIONS));
        for (position, (observation, mask)) in positions.zip(rows) {
            position.encode(observation, mask);
        }
        graph.evaluate(observations, masks, logits, scratch);
    }

    /// The moves of a position in the latest batch, each with its logit.
    fn scored<G: Encode>(
        &self,
        position: &Position<'_, G>,
        row: usize,
    ) -> Result<Vec<(G::Move, f64)>> {
        let score = |(action, mv): (usize, G::Move)| match self.logits[row * G::ACTIONS + action] {
            logit if logit.is_finite() => Ok((mv, logit.into())),
            _ => Err(Error::failed(format!("its logit for {mv} is not finite"))),
        };
        position.actions().into_iter().map(score).collect()
    }

    fn softmax<M>(&self, mut moves: Vec<(M, f64)>) -> Chances<M> {
        let best = moves.iter().fold(f64::MIN, |best, &(_, logit)| best.max(logit));
        let mut total = 0.0;
        for (_, score) in &mut moves {
            let lag = best - *score;
            *score = if lag == 0.0 { 1.0 } else { libm::exp(-lag / self.temperature.abs()) };
            total += *score;
        }
        moves.iter_mut().for_each(|(_, odds)| *odds /= total);
        moves
    }
}

impl<G: Encode> Agent<G> for UserNetwork {
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        or_panic(self.try_choose(position, rng))
    }

    fn try_choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> Result<G::Move> {
        match self.forced_move(position, rng) {
            Some(mv) => Ok(mv),
            None => Ok(self.choose_batch(&mut [Turn::new(*position, rng)])?[0]),
        }
    }

    fn choose_batch(&mut self, turns: &mut [Turn<'_, G>]) -> Result<Vec<G::Move>> {
        self.evaluate(turns.iter().map(|turn| turn.position));
        let draw = |(row, turn): (usize, &mut Turn<'_, G>)| {
            let chances = self.softmax(self.scored(&turn.position, row)?);
            let drawn = turn.rng.weighted(chances.iter().map(|&(_, chance)| chance));
            Ok(chances[drawn.expect("the likeliest move has a chance")].0)
        };
        turns.iter_mut().enumerate().map(draw).collect()
    }

    fn forced_move(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> Option<G::Move> {
        // A draw among one action takes a word too.
        position.forced_move().inspect(|_| _ = rng.word())
    }

    fn chances(&mut self, position: &Position<'_, G>) -> Result<Option<Chances<G::Move>>> {
        Ok(self.chances_batch(&[*position])?.and_then(|mut batch| batch.pop()))
    }

    fn chances_batch(
        &mut self,
        positions: &[Position<'_, G>],
    ) -> Result<Option<Vec<Chances<G::Move>>>> {
        self.evaluate(positions.iter().copied());
        let chances = |(row, position)| {
            let mut chances = self.softmax(self.scored(position, row)?);
            chances.retain(|&(_, chance)| chance > 0.0);
            Ok(Some(chances))
        };
        positions.iter().enumerate().map(chances).collect()
    }

    /// A policy has an order, and no values.
    fn rate(
        &mut self,
        position: &Position<'_, G>,
        _: &mut Rng,
    ) -> Result<Option<Assessment<G::Move>>> {
        self.evaluate([*position].into_iter());
        let mut moves = self.scored(position, 0)?;
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        let moves = moves.into_iter().map(|(mv, _)| Rated::new(mv, None)).collect();
        Ok(Some(Assessment::new(position.scale(), moves)))
    }
}
