//! What a search maximises: points, or the chance of the game once the target is within reach.

use serde::Serialize;

use super::{MAX_SEATS, Points, Searchable, Stakes, Unit};

/// How scores move in a game between good players, in points.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pace {
    /// What the leader gains in a hand.
    pub(crate) gain: f32,
    /// The lead that multiplies the odds of winning by e, with one hand to go.
    pub(crate) spread: f32,
    /// How near the target the leader must be for the chance of winning to replace points.
    pub(crate) reach: u32,
}

/// What the value of a move measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scale {
    Margin,
    Win,
}

/// The weight of points beside the chance of winning: enough to keep playing well in a game that is
/// as good as won or lost.
const POINTS_WEIGHT: f32 = 0.02;

/// Turns the end of a hand into a reward for each seat. Rewards are about the size of margins on
/// either scale, so that one exploration constant suits both.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Goal {
    stakes: Stakes,
    /// The reward for a certain win, when that is what counts.
    prize: Option<f32>,
}

impl Goal {
    pub(crate) fn new<G: Searchable>(stakes: Stakes) -> Self {
        let leader = stakes.scores.into_iter().max().unwrap_or(0);
        let within_reach = stakes.unit == Unit::Game && leader + G::PACE.reach >= stakes.target;
        let seats = G::SEATS as f32;
        let prize = within_reach.then(|| temperature::<G>(&stakes) * seats * seats / (seats - 1.0));
        Self { stakes, prize }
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

    #[inline(always)]
    pub(crate) fn rewards<G: Searchable>(&self, state: &G::State) -> [f32; MAX_SEATS] {
        let carry = if self.is_whole_game() { G::carry(state) } else { [0.0; MAX_SEATS] };
        self.rewards_for::<G>(G::points(state), carry)
    }

    #[inline(always)]
    pub(crate) fn rewards_for<G: Searchable>(&self, points: Points, carry: [f32; MAX_SEATS]) -> [f32; MAX_SEATS] {
        let worth = |seat: usize| points[seat] as f32 + carry[seat];
        let total: f32 = (0..G::SEATS).map(worth).sum();
        let mut rewards = [0.0; MAX_SEATS];
        for (seat, reward) in rewards[..G::SEATS].iter_mut().enumerate() {
            *reward = worth(seat) - (total - worth(seat)) / (G::SEATS - 1) as f32;
        }
        if let Some(prize) = self.prize {
            for (reward, chance) in rewards.iter_mut().zip(self.chances::<G>(points, carry)) {
                *reward = prize * chance + POINTS_WEIGHT * *reward;
            }
        }
        rewards
    }

    /// Each seat's chance of the game after this hand: a softmax of the scores that sharpens as the
    /// end draws near.
    fn chances<G: Searchable>(&self, points: Points, carry: [f32; MAX_SEATS]) -> [f32; MAX_SEATS] {
        let mut after = self.stakes;
        after.add(points);
        let mut odds = [0.0; MAX_SEATS];
        if let Some(winner) = after.winner() {
            odds[winner] = 1.0;
            return odds;
        }
        let standing = |seat: usize| after.scores[seat] as f32 + carry[seat];
        let best = (0..G::SEATS).map(standing).fold(f32::MIN, f32::max);
        let temperature = temperature::<G>(&after);
        for (seat, odds) in odds[..G::SEATS].iter_mut().enumerate() {
            *odds = libm::expf((standing(seat) - best) / temperature);
        }
        let total: f32 = odds.iter().sum();
        odds.map(|odds| odds / total)
    }
}

/// Luck adds up with the square root of the hands still to play.
fn temperature<G: Searchable>(stakes: &Stakes) -> f32 {
    let leader = stakes.scores.into_iter().max().unwrap_or(0);
    let hands_left = stakes.target.saturating_sub(leader) as f32 / G::PACE.gain + 0.5;
    G::PACE.spread * hands_left.sqrt()
}
