//! What one choice cost, judged on what its seat knew.
//!
//! The best of several noisy values is too high, so one rating picks the adviser's move and fresh
//! ones measure its lead. A lead that they cannot tell from zero is no loss, nor is any
//! move of the adviser's own mix.

use serde::{Deserialize, Serialize};

use crate::{
    agent::{AgentSpec, Assessment, Factory, Player, Registry, Surroundings},
    error::{Result, refuse},
    game::{Game, GameExt, GameKind, Match, Position, Scale, margin_spread, worth_of_game},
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
/// How many moves of a choice keep their values.
const VALUES_KEPT: usize = 13;
/// The least probability of a move that counts as one of the adviser's mix.
const LEAST_SHARE: f64 = 0.05;
/// The least cost of each grade: as a chance to win, and as a share of the usual size of a margin.
const CHANCE_GRADES: [f64; 3] = [0.01, 0.03, 0.1];
const MARGIN_GRADES: [f64; 3] = [0.025, 0.075, 0.25];
pub(super) const GRADES: [&str; 3] = ["inaccuracy", "mistake", "blunder"];

/// The adviser's opinion of one choice.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub(super) played: String,
    pub(super) best: String,
    pub(super) decision: String,
    /// Whether values and costs are chances to win, and not margins.
    pub(super) is_chance: bool,
    /// That of the position, with the best move.
    value: Option<f64>,
    /// The adviser's first moves and the one played, the cheapest first.
    moves: Vec<Alternative>,
    pub(super) lead: Lead,
    /// The loss, in the measure of the values.
    pub(super) cost: f64,
    /// Its place in [`GRADES`].
    pub(super) grade: Option<usize>,
    /// The cost as a share of the least blunder, which compares the two measures.
    pub(super) severity: f64,
}

impl Verdict {
    /// Whether one that was read from a file can be added up.
    pub(crate) fn is_sound(&self) -> bool {
        self.grade.is_none_or(|grade| grade < GRADES.len())
            && self.lead.gap.unsigned_abs() <= units(MOST_POINTS).unsigned_abs()
    }

    pub(super) fn listed(&self, mv: &str) -> Option<&Alternative> {
        self.moves.iter().find(|listed| listed.mv == mv)
    }

    /// Why the move was graded, or nothing.
    pub(super) fn reason(&self) -> String {
        let played = self.listed(&self.played).filter(|_| self.grade.is_some());
        played.map_or(String::new(), |played| played.reasons.join(" "))
    }
}

/// One move of a choice.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Alternative {
    #[serde(rename = "move")]
    mv: String,
    pub(super) value: Option<f64>,
    /// How far it is behind the best. One that noise puts ahead is level with it.
    cost: Option<f64>,
    /// How often the adviser makes it, if it is one of its mix.
    share: Option<f64>,
    reasons: Vec<String>,
}

/// How much better the adviser's pick is than the move played.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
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

/// An adviser, and who plays on from a move to which it gives no value.
pub(super) type Advisers<G> = [Factory<G>; 2];

pub(super) fn advisers<G: Game>(
    adviser: &AgentSpec,
    registry: &Registry,
    surroundings: &Surroundings,
) -> Result<Advisers<G>> {
    let game = GameKind::of::<G>();
    let playout = registry.agent_or(game, PLAYOUT_AGENT, "random");
    let playout = AgentSpec::parse(playout, game, registry)?;
    Ok([registry.factory(adviser, surroundings)?, registry.factory(&playout, surroundings)?])
}

pub(crate) struct Judge<G: Game> {
    adviser: Player<G>,
    playout: Player<G>,
    /// The least cost of each grade, in points.
    margin_grades: [f64; 3],
}

impl<G: Game> Judge<G> {
    pub(crate) fn of(
        adviser: &AgentSpec,
        registry: &Registry,
        surroundings: &Surroundings,
    ) -> Result<Self> {
        Self::new(&advisers(adviser, registry, surroundings)?)
    }

    pub(super) fn new([adviser, playout]: &Advisers<G>) -> Result<Self> {
        let spread = margin_spread::<G>();
        let margin_grades = MARGIN_GRADES.map(|share| share * spread);
        Ok(Self { adviser: adviser.player()?, playout: playout.player()?, margin_grades })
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

    /// With no move `played`, it is advice: the verdict on the adviser's own pick.
    pub(crate) fn judge(
        &mut self,
        position: &Position<'_, G>,
        played: Option<G::Move>,
        seed: u64,
    ) -> Result<Verdict> {
        let mut rng = Rng::new(seed);
        let first = self.rate(position, &mut rng)?;
        let drew_lots = rng.word() != Rng::new(seed).word();
        let Some(pick) = first.moves.first().map(|rated| rated.mv) else { refuse!("no move") };
        let played = played.unwrap_or(pick);
        let is_chance = first.scale == Scale::Win;
        let factor = if is_chance { worth_of_game::<G>(&position.stakes).into() } else { 1.0 };
        let gap =
            |rating: &Assessment<_>| Some(factor * (value(rating, pick)? - value(rating, played)?));
        let stand_in = |mv| G::representative(position.view, mv).unwrap_or(mv);
        let key = Key::new("review", seed).with(position.key() as u64);

        let mut fresh = Vec::new();
        let lead = match gap(&first) {
            _ if stand_in(played) == stand_in(pick) => Some(Lead::default()),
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
        let mut lead =
            lead.map_or_else(|| self.play_out(position, [pick, played], &mut key.stream()), Ok)?;
        let mix = self.adviser.chances(position)?.unwrap_or_default();
        let share = |mv| {
            let alike = mix.iter().filter(|&&(other, _)| stand_in(other) == stand_in(mv));
            let is_mixed = alike.map(|&(_, share)| share).sum::<f64>() >= LEAST_SHARE;
            let own = mix.iter().find(|&&(other, _)| other == mv);
            is_mixed.then(|| own.map_or(0.0, |&(_, share)| share))
        };
        lead.is_clear &= share(played).is_none();

        let mean = |mv| {
            let values: Vec<f64> = fresh.iter().filter_map(|rating| value(rating, mv)).collect();
            match values.len() {
                _ if mv == played && lead.by_playouts => None,
                0 => value(&first, mv),
                count => Some(values.iter().sum::<f64>() / count as f64),
            }
        };
        let best = if lead.gap > 0 { pick } else { played };
        let top = mean(best).or(mean(pick));
        let grades = if is_chance { CHANCE_GRADES } else { self.margin_grades };
        let alternative = |mv| {
            let cost = match mv == played {
                true => Some(lead.gap.max(0) as f64 * UNIT / factor),
                false => top.zip(mean(mv)).map(|(top, value)| (top - value).max(0.0)),
            };
            let is_worse = cost >= Some(grades[0]) && share(mv).is_none();
            let reasons = is_worse.then(|| G::PRESENT.reasons(position, mv, best));
            let reasons = reasons.unwrap_or_default();
            Alternative { mv: mv.to_string(), value: mean(mv), cost, share: share(mv), reasons }
        };
        let mut kept = vec![best];
        kept.extend((played != best).then_some(played));
        for rated in first.moves.iter().filter(|rated| rated.value.is_some()) {
            // Every card of a hand can be tried, but melds that differ in suits are too many.
            let is_like = |&other: &G::Move| match G::moves_are_cards() {
                true => other == rated.mv,
                false => stand_in(other) == stand_in(rated.mv),
            };
            if kept.len() < VALUES_KEPT && !kept.iter().any(is_like) {
                kept.push(rated.mv);
            }
        }
        let mut moves: Vec<Alternative> = kept.into_iter().map(alternative).collect();
        moves.sort_by_key(|listed| listed.cost.map_or(i64::MAX, |cost| units(factor * cost)));
        let cost = lead.loss() as f64 * UNIT / factor;
        Ok(Verdict {
            played: played.to_string(),
            best: best.to_string(),
            decision: G::PRESENT.decision(position, played, pick).to_owned(),
            is_chance,
            value: top,
            moves,
            lead,
            cost,
            grade: grades.iter().rposition(|&least| cost >= least),
            severity: cost / grades[2],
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
