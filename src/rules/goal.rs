//! What a search maximises: points, or the chance of the game once the target is within reach.

use serde::Serialize;

use super::{Engine, MAX_SEATS, Points, Stakes, Unit};

/// How scores move in a game between good players, in points.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    /// What the leader gains in a hand.
    pub(crate) gain: f32,
    /// The lead that multiplies the odds of winning by e, with one hand to go.
    pub(crate) spread: f32,
}

/// How the end of a hand bears on the game.
pub trait Paced: Engine {
    /// What search plays by. Changing it changes the agents' revisions.
    const PACE: Pace;
    /// What chances are reported by: the best fit to played games.
    const FITTED_PACE: Pace;
    /// How near the target the leader must be for the chance of winning to replace points.
    const REACH: u32;

    /// What the way that a settled hand ended is worth to each side in later hands, in points.
    #[inline(always)]
    fn carry(_state: &Self::State) -> [f32; MAX_SEATS] {
        [0.0; MAX_SEATS]
    }
}

/// What the value of a move measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scale {
    /// The side's points in this hand, less the mean of the other sides'.
    Margin,
    /// The chance of winning the game, from 0 to 1.
    Win,
}

/// The weight of points beside the chance of winning: enough to keep playing well in a game that is
/// as good as won or lost.
const POINTS_WEIGHT: f32 = 0.02;

/// Turns the end of a hand into a reward for each seat. Rewards are about the size of margins on
/// either scale, so that one exploration constant suits both.
#[derive(Debug, Clone, Copy)]
pub struct Goal {
    stakes: Stakes,
    /// The reward for a certain win, when that is what counts.
    prize: Option<f32>,
    points_weight: f32,
    pace: Pace,
}

impl Goal {
    /// The goal to play for.
    #[inline(always)]
    pub(crate) fn new<G: Paced>(stakes: Stakes) -> Self {
        let leader = stakes.scores.into_iter().max().unwrap_or(0);
        let within_reach = stakes.unit == Unit::Game && leader + G::REACH >= stakes.target;
        let prize = within_reach.then(|| worth_of_game::<G>(&stakes));
        Self { stakes, prize, points_weight: POINTS_WEIGHT, pace: G::PACE }
    }

    /// The goal to report values by, if it is another: the true chance, with nothing added for points.
    pub(crate) fn for_report<G: Paced>(&self) -> Option<Self> {
        self.prize.map(|_| Self { points_weight: 0.0, pace: G::FITTED_PACE, ..*self })
    }

    /// Whether later hands count too.
    #[inline(always)]
    pub(crate) fn is_whole_game(&self) -> bool {
        self.stakes.unit == Unit::Game
    }

    #[inline(always)]
    pub(crate) fn scale(&self) -> Scale {
        if self.prize.is_some() { Scale::Win } else { Scale::Margin }
    }

    /// A mean reward, or its error, as a margin or a chance.
    pub(crate) fn on_scale(&self, reward: f64) -> f64 {
        self.prize.map_or(reward, |prize| (reward / f64::from(prize)).clamp(0.0, 1.0))
    }

    /// The reward for this `chance` of the game and `margin` in the hand.
    #[inline(always)]
    pub(crate) fn reward(&self, chance: f32, margin: f32) -> f32 {
        self.prize.map_or(margin, |prize| prize * chance + self.points_weight * margin)
    }

    #[inline(always)]
    pub(crate) fn pace(&self) -> Pace {
        self.pace
    }

    #[inline(always)]
    pub(crate) fn rewards<G: Paced>(&self, state: &G::State) -> [f32; MAX_SEATS] {
        let carry = if self.is_whole_game() { G::carry(state) } else { [0.0; MAX_SEATS] };
        self.rewards_for::<G>(G::points(state), carry)
    }

    #[inline(always)]
    pub(crate) fn rewards_for<G: Paced>(&self, points: Points, carry: [f32; MAX_SEATS]) -> [f32; MAX_SEATS] {
        let worth = |side: usize| points[side] as f32 + carry[side];
        let total: f32 = (0..G::SIDES).map(worth).sum();
        let mut rewards = [0.0; MAX_SEATS];
        for (side, reward) in rewards[..G::SIDES].iter_mut().enumerate() {
            *reward = worth(side) - (total - worth(side)) / (G::SIDES - 1) as f32;
        }
        if let Some(prize) = self.prize {
            for (reward, chance) in rewards.iter_mut().zip(self.chances::<G>(points, carry)) {
                *reward = prize * chance + self.points_weight * *reward;
            }
        }
        for seat in G::SIDES..G::SEATS {
            rewards[seat] = rewards[seat % G::SIDES];
        }
        rewards
    }

    /// Each side's chance of the game after this hand: a softmax of the scores that sharpens as the
    /// end draws near.
    fn chances<G: Paced>(&self, points: Points, carry: [f32; MAX_SEATS]) -> [f32; MAX_SEATS] {
        let mut after = self.stakes;
        after.add(points);
        let mut odds = [0.0; MAX_SEATS];
        if let Some(winner) = after.winner::<G>() {
            odds[winner] = 1.0;
            return odds;
        }
        let standing = |side: usize| after.scores[side] as f32 + carry[side];
        let best = (0..G::SIDES).map(standing).fold(f32::MIN, f32::max);
        let temperature = temperature(self.pace, &after);
        for (side, odds) in odds[..G::SIDES].iter_mut().enumerate() {
            *odds = libm::expf((standing(side) - best) / temperature);
        }
        let total: f32 = odds.iter().sum();
        odds.map(|odds| odds / total)
    }
}

/// What a certain win is worth in points, at the rate that holds while the sides are level.
#[inline(always)]
pub(crate) fn worth_of_game<G: Paced>(stakes: &Stakes) -> f32 {
    let sides = G::SIDES as f32;
    temperature(G::PACE, stakes) * sides * sides / (sides - 1.0)
}

/// Luck adds up with the square root of the hands still to play.
fn temperature(pace: Pace, stakes: &Stakes) -> f32 {
    let leader = stakes.scores.into_iter().max().unwrap_or(0);
    let hands_left = stakes.target.saturating_sub(leader) as f32 / pace.gain + 0.5;
    pace.spread * hands_left.sqrt()
}
