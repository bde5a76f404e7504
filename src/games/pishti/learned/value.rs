//! What a table is worth between rounds: in points by the value network, and for the game by
//! [`Payoff`].

use super::{
    features::{Needs, TableFeatures},
    policy::exp,
};
use crate::{
    cards::CardSet,
    game::{Goal, MAX_SEATS, Scale, Stakes},
    games::pishti::rules::{Haul, Pishti, TURNS, Table, card_points},
    learn::network::{Network, Row},
};

pub(crate) type ValueNetwork = Network<64, 16>;

/// The margin that the seat to move has still to gain in the hand, majority included.
#[inline(always)]
pub(crate) fn margin_to_come(value: &ValueNetwork, features: &TableFeatures) -> f32 {
    value.output(&value.forward(value.sum(Row::ZERO, features)), 0)
}

/// The lead in points of the seat to move. Face-down cards that are not `peeked` count as the mean
/// of those that have not shown.
#[inline(always)]
pub(crate) fn margin_so_far(table: &Table, peeked: CardSet) -> f32 {
    let suspects = peeked.or(CardSet::deck(52) - table.shown);
    let face_down = 3.0 * card_points(suspects) as f32 / suspects.len() as f32;
    let points =
        |haul: Haul| haul.points() as f32 + f32::from(u8::from(haul.has_opening())) * face_down;
    points(table.taken[0]) - points(table.taken[1])
}

/// What each seat scores for a hand that is over.
#[inline(always)]
fn final_points(table: &Table) -> [u32; 2] {
    let face_down = CardSet::deck(52) - table.shown;
    let [first, second] = table.swept();
    [first.revealed(face_down).score(), second.revealed(face_down).score()]
}

/// The margin of `seat` in a hand that is over.
#[inline(always)]
pub(crate) fn final_margin(table: &Table, seat: usize) -> f32 {
    let points = final_points(table);
    points[seat] as f32 - points[1 - seat] as f32
}

/// The points that pishtis have earned.
#[inline(always)]
fn bonuses(table: &Table) -> u32 {
    let for_cards = card_points(table.shown) - table.pile.points();
    table.taken[0].points() + table.taken[1].points() - for_cards
}

/// The points of a hand apart from pishtis.
const SHARED_POINTS: f32 = 16.0;
/// What pishtis add to those, in a whole hand between good players.
const PISHTI_POINTS: f32 = 8.0;

/// Turns margins into one seat's rewards, on the scale of the [`Goal`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Payoff {
    pub(crate) seat: usize,
    pub(crate) goal: Goal,
    pub(crate) needs: Needs,
}

impl Payoff {
    pub(crate) fn new(stakes: Stakes, seat: usize) -> Self {
        let goal = Goal::new::<Pishti>(stakes);
        let needs = [0, 1].map(|seat| stakes.target as i32 - stakes.scores[seat] as i32);
        Self { seat, goal, needs: (goal.scale() == Scale::Win).then_some(needs) }
    }

    /// The payoff to report values by, if it is another.
    pub(crate) fn for_report(&self) -> Option<Self> {
        Some(Self { goal: self.goal.for_report::<Pishti>()?, ..*self })
    }

    /// The reward for a hand that is over.
    #[inline(always)]
    pub(crate) fn at_end(&self, table: &Table) -> f32 {
        self.of_points(final_points(table))
    }

    /// The reward for a hand in which each seat scores these points.
    #[inline(always)]
    pub(crate) fn of_points(&self, [first, second]: [u32; 2]) -> f32 {
        self.goal.rewards_for::<Pishti>(
            [first as i32, second as i32, 0, 0, 0, 0, 0, 0],
            [0.0; MAX_SEATS],
        )[self.seat]
    }

    /// The reward to expect at `table`, if the seat to move expects to end the hand `margin` ahead.
    #[inline(always)]
    pub(crate) fn expecting(&self, table: &Table, margin: f32) -> f32 {
        let margin = if table.mover() == self.seat { margin } else { -margin };
        self.of_margin(margin, table.turn, bonuses(table))
    }

    /// The same for this seat's `margin`, after `turn` turns in which pishtis earned `bonuses`.
    #[inline(always)]
    pub(crate) fn of_margin(&self, margin: f32, turn: u8, bonuses: u32) -> f32 {
        let Some(needs) = self.needs else { return margin };
        let spread = self.spread(needs, turn, bonuses, margin);
        let deficit = (needs[self.seat] - needs[1 - self.seat]) as f32 - margin;
        self.goal.reward(1.0 / (1.0 + exp(deficit / spread)), margin)
    }

    /// The lead that multiplies the odds of the game by e. It is the goal's own, with the rest of
    /// this hand as a part of one more to play. `margin` is this seat's.
    #[inline(always)]
    fn spread(&self, needs: [i32; 2], turn: u8, bonuses: u32, margin: f32) -> f32 {
        let own = needs[self.seat] as f32;
        let other = needs[1 - self.seat] as f32;
        let pace = self.goal.pace();
        let rest = f32::from(TURNS - turn) / f32::from(TURNS);
        let total = SHARED_POINTS + bonuses as f32 + PISHTI_POINTS * rest;
        let nearest = (own - (total + margin) / 2.0).min(other - (total - margin) / 2.0);
        pace.spread * (rest + (nearest / pace.gain + 0.5).max(0.0)).sqrt()
    }

    /// What becomes of a `reward` to report, if this seat is to move and gains `points`.
    pub(crate) fn shifted(&self, table: &Table, reward: f32, points: f32) -> f32 {
        let Some(needs) = self.needs else { return reward + points };
        let chance = self.goal.on_scale(reward.into()) as f32;
        let margin = margin_so_far(table, CardSet::EMPTY);
        let raised = chance * exp(points / self.spread(needs, table.turn, bonuses(table), margin));
        self.goal.reward(raised / (raised + (1.0 - chance)), 0.0)
    }

    /// What a point is worth at `table`, in rewards.
    #[inline(always)]
    pub(crate) fn slope(&self, table: &Table, margin: f32) -> f32 {
        (self.expecting(table, margin + 1.0) - self.expecting(table, margin - 1.0)).abs() / 2.0
    }
}
