//! What a search maximises: points, or the chance of the game once the target is within reach.

use serde::Serialize;

use super::{Game, GameExt, MAX_SEATS, Points, Stakes, Unit};

/// How scores move in a game between good players, in points.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pace {
    /// What the leader gains in a hand.
    pub gain: f32,
    /// The lead that multiplies the odds of winning by e, with one hand to go.
    pub spread: f32,
}

/// The chance of winning a whole game from its scores, for [`Game::MATCH_EQUITY`].
///
/// ```
/// use cardlab::{MatchEquity, Pace};
///
/// let pace = Pace { gain: 11.0, spread: 7.0 };
/// let equity = MatchEquity { for_play: pace, for_report: pace, reach: 40 };
/// ```
#[derive(Debug, Clone, Copy)]
pub struct MatchEquity {
    /// What search plays by. Changing it changes how the agents play.
    pub for_play: Pace,
    /// What chances are reported by: the best fit to played games.
    pub for_report: Pace,
    /// How near the target the leader must be for the chance of winning to replace points.
    pub reach: u32,
}

/// What the value of a move measures.
///
/// ```
/// use cardlab::{Match, Pishti, Registry, Rng, Scale};
///
/// let game = Match::<Pishti>::hand(1, 0);
/// let mut mc = Registry::new().player("mc:rollouts=20")?;
/// assert_eq!(mc.rate(&game.position_of(0), &mut Rng::new(1))?.scale, Scale::Margin);
/// # Ok::<(), cardlab::Error>(())
/// ```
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
    pub(crate) fn new<G: Game>(stakes: Stakes) -> Self {
        let reaches = |equity: MatchEquity| stakes.progress::<G>() + equity.reach >= stakes.target;
        let within_reach = stakes.unit == Unit::Game && G::MATCH_EQUITY.is_some_and(reaches);
        let prize = within_reach.then(|| worth_of_game::<G>(&stakes));
        Self { stakes, prize, points_weight: POINTS_WEIGHT, pace: pace_of_play::<G>() }
    }

    /// The goal to report values by, if it is another: the true chance, with nothing added for
    /// points.
    pub(crate) fn for_report<G: Game>(&self) -> Option<Self> {
        self.prize.and(G::MATCH_EQUITY).map(|equity| Self {
            points_weight: 0.0,
            pace: equity.for_report,
            ..*self
        })
    }

    /// Whether later hands count too.
    #[inline(always)]
    pub fn is_whole_game(&self) -> bool {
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

    /// Each seat's reward in a state that is settled.
    #[inline(always)]
    pub fn rewards<G: Game>(&self, state: &G::State) -> [f32; MAX_SEATS] {
        let carry = if self.is_whole_game() { G::carried_worth(state) } else { [0.0; MAX_SEATS] };
        self.rewards_for::<G>(G::all_points(state), carry)
    }

    #[inline(always)]
    pub(crate) fn rewards_for<G: Game>(
        &self,
        points: Points,
        carry: [f32; MAX_SEATS],
    ) -> [f32; MAX_SEATS] {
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
    fn chances<G: Game>(&self, points: Points, carry: [f32; MAX_SEATS]) -> [f32; MAX_SEATS] {
        let mut after = self.stakes;
        after.add::<G>(points);
        let mut odds = [0.0; MAX_SEATS];
        if let Some(winner) = after.winner::<G>() {
            odds[winner] = 1.0;
            return odds;
        }
        let standing = |side: usize| after.scores[side] as f32 + carry[side];
        let best = (0..G::SIDES).map(standing).fold(f32::MIN, f32::max);
        let temperature = temperature::<G>(self.pace, &after);
        for (side, odds) in odds[..G::SIDES].iter_mut().enumerate() {
            *odds = libm::expf((standing(side) - best) / temperature);
        }
        let total: f32 = odds.iter().sum();
        odds.map(|odds| odds / total)
    }
}

/// What a certain win is worth in points, at the rate that holds while the sides are level.
#[inline(always)]
pub(crate) fn worth_of_game<G: Game>(stakes: &Stakes) -> f32 {
    let sides = G::SIDES as f32;
    temperature::<G>(pace_of_play::<G>(), stakes) * sides * sides / (sides - 1.0)
}

#[inline(always)]
fn pace_of_play<G: Game>() -> Pace {
    G::MATCH_EQUITY.map(|equity| equity.for_play).unwrap_or_default()
}

/// Luck adds up with the square root of the hands still to play.
fn temperature<G: Game>(pace: Pace, stakes: &Stakes) -> f32 {
    let hands_left = stakes.target.saturating_sub(stakes.progress::<G>()) as f32 / pace.gain + 0.5;
    pace.spread * hands_left.sqrt()
}
