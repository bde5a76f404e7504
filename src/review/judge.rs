//! What one choice cost, judged on what its seat knew.
//!
//! The best of several noisy values is too high, so one rating picks the adviser's move and fresh
//! ones measure its lead. A lead that they cannot tell from zero is no loss.

use crate::{
    agent::{Assessment, Factory, Player},
    error::{Result, refuse},
    game::{Game, Match, Position, Scale, worth_of_game},
    rng::{Key, Rng},
    stats::{Floor, Ratio},
};

/// Losses are whole numbers of this part of a point, so that their sums are exact.
pub(super) const UNIT: f64 = 1e-4;
/// Who plays on from a move that the adviser gave no value.
pub(super) const PLAYOUT_AGENT: &str = "counter";
const FRESH_RATINGS: u64 = 4;
const PLAYOUTS: usize = 200;
/// More points than a move can cost. It keeps an adviser's wild value from overflowing a sum.
const MOST_POINTS: f64 = 10_000.0;
/// How many moves keep their values, beside the one that was played.
const VALUES_KEPT: usize = 6;

/// The adviser's opinion of one choice.
#[derive(Debug, Clone)]
pub(super) struct Verdict {
    pub(super) played: String,
    pub(super) best: String,
    pub(super) decision: &'static str,
    pub(super) scale: Scale,
    /// The adviser's first moves, and the one played, each with its value on the `scale`.
    pub(super) values: Vec<(String, Option<f64>)>,
    pub(super) lead: Lead,
}

/// How much better the adviser's move is than the one played.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Lead {
    /// In [`UNIT`]s, as measured. Noise can make it negative.
    pub(super) gap: i64,
    /// Its standard error, in points.
    pub(super) error: f64,
    is_clear: bool,
    pub(super) by_playouts: bool,
}

impl Lead {
    /// In [`UNIT`]s.
    pub(super) fn loss(self) -> i64 {
        if self.is_clear { self.gap } else { 0 }
    }

    /// From independent measurements, in points. If they are all alike, there is no noise.
    fn measured(gaps: &[f64]) -> Self {
        let mut sums = Ratio::default();
        gaps.iter().for_each(|&gap| sums.add(units(gap), 1));
        let Some(mean) = sums.estimate(Floor::default()) else { return Self::default() };
        Self {
            gap: mean.value.round() as i64,
            error: sums.variance().unwrap_or(0.0).sqrt() * UNIT,
            is_clear: mean.ends()[0] > 0.0,
            by_playouts: false,
        }
    }
}

fn units(points: f64) -> i64 {
    (points.clamp(-MOST_POINTS, MOST_POINTS) / UNIT).round() as i64
}

pub(super) struct Judge<G: Game> {
    adviser: Player<G>,
    playout: Player<G>,
}

impl<G: Game> Judge<G> {
    pub(super) fn new([adviser, playout]: &[Factory<G>; 2]) -> Result<Self> {
        Ok(Self { adviser: adviser.player()?, playout: playout.player()? })
    }

    /// Refuses an adviser that only picks moves.
    pub(super) fn check(&mut self) -> Result<()> {
        let game = Match::<G>::hand(1, 0);
        let Some(position) = game.position() else { return Ok(()) };
        if self.rate(&position, &mut Rng::new(0))?.moves.iter().all(|rated| rated.value.is_none()) {
            refuse!(
                "it gives no values to moves, so it cannot say what one cost; `expert`, `ismcts` \
                 and `mc` do"
            );
        }
        Ok(())
    }

    fn rate(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> Result<Assessment<G::Move>> {
        // An adviser that remembered other positions would know hidden cards.
        self.adviser.forget();
        self.adviser.rate(position, rng)
    }

    pub(super) fn judge(
        &mut self,
        position: &Position<'_, G>,
        played: G::Move,
        seed: u64,
    ) -> Result<Verdict> {
        let mut rng = Rng::new(seed);
        let first = self.rate(position, &mut rng)?;
        let drew_lots = rng.word() != Rng::new(seed).word();
        let best = first.moves.first().map_or(played, |rated| rated.mv);
        let is_chance = first.scale == Scale::Win;
        let factor = if is_chance { worth_of_game::<G>(&position.stakes).into() } else { 1.0 };
        let gap =
            |rating: &Assessment<_>| Some(factor * (value(rating, best)? - value(rating, played)?));
        let stand_in = |mv| G::representative(position.view, mv).unwrap_or(mv);
        let key = Key::new("review", seed).with(position.key() as u64);

        let mut fresh = Vec::new();
        let lead = match gap(&first) {
            _ if stand_in(played) == stand_in(best) => Some(Lead::default()),
            None => None,
            Some(first_gap) => {
                fresh.push(self.rate(position, &mut key.with(0).stream())?);
                // A small search may repeat itself by chance, and an agent may have dice of its
                // own.
                if !drew_lots && fresh[0] == first {
                    Some(Lead::measured(&[first_gap]))
                } else {
                    for number in 1..FRESH_RATINGS {
                        fresh.push(self.rate(position, &mut key.with(number).stream())?);
                    }
                    let gaps: Option<Vec<f64>> = fresh.iter().map(gap).collect();
                    gaps.map(|gaps| Lead::measured(&gaps))
                }
            }
        };
        let lead =
            lead.map_or_else(|| self.play_out(position, [best, played], &mut key.stream()), Ok)?;

        let mean = |mv| {
            let values: Vec<f64> = fresh.iter().filter_map(|rating| value(rating, mv)).collect();
            if values.is_empty() {
                value(&first, mv)
            } else {
                Some(values.iter().sum::<f64>() / values.len() as f64)
            }
        };
        let moves = first.moves.iter().enumerate();
        let kept = moves.filter(|&(place, rated)| place < VALUES_KEPT || rated.mv == played);
        Ok(Verdict {
            played: played.to_string(),
            best: if stand_in(played) == stand_in(best) { played } else { best }.to_string(),
            decision: G::PRESENT.decision(position, played, best),
            scale: first.scale,
            values: kept.map(|(_, rated)| (rated.mv.to_string(), mean(rated.mv))).collect(),
            lead,
        })
    }

    /// Plays both moves out with the same guesses at the hidden cards, and the same luck.
    fn play_out(
        &mut self,
        position: &Position<'_, G>,
        moves: [G::Move; 2],
        rng: &mut Rng,
    ) -> Result<Lead> {
        let mut gaps = Vec::new();
        for _ in 0..PLAYOUTS {
            let guess = position.sample(rng);
            let luck = rng.word();
            let [best, played] = moves.map(|mv| {
                let mut world = guess;
                world.step(mv);
                let ended = self.playout.play_out(&mut world, &mut Rng::new(luck));
                ended.map(|()| world.reward(position.seat))
            });
            gaps.extend(best?.zip(played?).map(|(best, played)| best - played));
        }
        Ok(Lead { by_playouts: true, ..Lead::measured(&gaps) })
    }
}

fn value<M: PartialEq>(rating: &Assessment<M>, mv: M) -> Option<f64> {
    rating.moves.iter().find(|rated| rated.mv == mv)?.value.filter(|value| value.is_finite())
}
