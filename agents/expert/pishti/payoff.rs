//! What a table is worth to the searching seat, where the search stops.

use std::array;

use super::outlook::{self, LATER_ROUNDS, Outlook, TERMS, Terms};
use crate::{
    cards::CardSet,
    rules::{
        Goal, MAX_SEATS, Position, Scale,
        pishti::{Haul, Pishti, ROUND, TURNS, Table, card_points},
    },
};

pub(super) struct Payoff {
    seat: usize,
    goal: Goal,
    peeked: CardSet,
    /// The points to expect of the face-down cards.
    face_down_points: f32,
    outlook: Terms,
    /// For when the game is at stake, and the hand goes on after this round.
    prospects: Option<Prospects>,
}

impl Payoff {
    pub(super) fn new(position: &Position<'_, Pishti>, goal: Goal, outlook: Option<&Outlook>) -> Self {
        let (view, seat) = (position.view, position.seat);
        let round = usize::from(view.table.turn / ROUND);
        let rounds_left = LATER_ROUNDS - round;
        Self {
            seat,
            goal,
            peeked: view.peeked,
            face_down_points: face_down_points(view.peeked.or(view.unseen())),
            outlook: outlook.and_then(|outlook| outlook.get(round)).copied().unwrap_or([0.0; TERMS]),
            prospects: (goal.scale() == Scale::Win && rounds_left > 0)
                .then(|| Prospects::new(&goal, seat, view.table.taken.map(Haul::pishtis), rounds_left)),
        }
    }

    /// The reward to expect at `table`, with `copies` of its top rank still to come.
    #[inline(always)]
    pub(super) fn at(&self, table: &Table, copies: f32) -> f32 {
        if table.turn == TURNS {
            let face_down = self.peeked.or(CardSet::deck(52) - table.shown);
            return reward(&self.goal, self.seat, table.swept().map(|haul| haul.revealed(face_down).score()));
        }
        let to_come = outlook::weigh(&self.outlook, &outlook::terms(table, copies));
        let margin = margin_so_far(table, self.face_down_points) + to_come;
        let [mover, other] = table.taken;
        let (margin, hauls) =
            if table.mover() == self.seat { (margin, [mover, other]) } else { (-margin, [other, mover]) };
        match &self.prospects {
            Some(prospects) => prospects.at(hauls.map(Haul::pishtis), margin),
            None => margin,
        }
    }
}

/// The points to expect of the three face-down cards, if they are among `suspects`.
pub(super) fn face_down_points(suspects: CardSet) -> f32 {
    3.0 * card_points(suspects) as f32 / suspects.len() as f32
}

/// The lead in points of the seat to move.
#[inline(always)]
pub(super) fn margin_so_far(table: &Table, face_down_points: f32) -> f32 {
    let points = |haul: Haul| haul.points() as f32 + f32::from(u8::from(haul.has_opening())) * face_down_points;
    points(table.taken[0]) - points(table.taken[1])
}

#[inline(always)]
fn reward(goal: &Goal, seat: usize, [first, second]: [u32; 2]) -> f32 {
    goal.rewards_for::<Pishti>([first, second, 0, 0, 0], [0.0; MAX_SEATS])[seat]
}

/// The points of a hand apart from pishtis. A seat's part of them is its share.
const SHARED: i32 = 16;
const PISHTI: i32 = 10;
/// Shares run this far below none and above all, to take in the pishtis that a margin expects.
const SLACK: i32 = 8;
const SHARES: usize = (SHARED + 2 * SLACK + 1) as usize;
/// A seat is allowed for none, one or two more pishtis in this round, and as many after it.
const MORE: usize = 3;
/// What each round still to play adds: pishtis for each seat, and variance to a share.
const PISHTI_RATE: f32 = 0.11;
const SHARE_VARIANCE: f32 = 2.0;

/// Turns an expected margin into an expected reward, by averaging over how the hand may end.
struct Prospects {
    /// The pishtis so far of the searching seat, then the other.
    pishtis: [u32; 2],
    /// By the pishtis that each makes in this round, then by the expected share.
    rewards: Box<[[[f32; SHARES]; MORE]; MORE]>,
}

impl Prospects {
    fn new(goal: &Goal, seat: usize, pishtis: [u32; 2], rounds_left: usize) -> Self {
        let ending = |more: [usize; 2], index: usize| {
            let share = index as i32 - SLACK;
            let points = |side: usize, share: i32| (PISHTI * (pishtis[side] as i32 + more[side] as i32) + share).max(0);
            let mut points = [points(0, share) as u32, points(1, SHARED - share) as u32];
            points.rotate_left(seat);
            reward(goal, seat, points)
        };
        let endings: [[[f32; SHARES]; 2 * MORE - 1]; 2 * MORE - 1] =
            array::from_fn(|own| array::from_fn(|other| array::from_fn(|index| ending([own, other], index))));

        let rate = PISHTI_RATE * rounds_left as f32;
        let poisson: [f32; MORE] = [1.0, rate, rate * rate / 2.0];
        let variance = SHARE_VARIANCE * rounds_left as f32;
        let bell: [f32; SHARES] = array::from_fn(|gap| libm::expf(-((gap * gap) as f32) / (2.0 * variance)));
        let expected = |own: usize, other: usize| {
            let by_share: [f32; SHARES] = array::from_fn(|index| {
                let given = |later: usize| mean(MORE, |k| (poisson[k], endings[own + later][other + k][index]));
                mean(MORE, |later| (poisson[later], given(later)))
            });
            array::from_fn(|centre| mean(SHARES, |index| (bell[index.abs_diff(centre)], by_share[index])))
        };
        Self { pishtis, rewards: Box::new(array::from_fn(|own| array::from_fn(|other| expected(own, other)))) }
    }

    #[inline(always)]
    fn at(&self, pishtis: [u32; 2], margin: f32) -> f32 {
        let more = [0, 1].map(|side| ((pishtis[side] - self.pishtis[side]) as usize).min(MORE - 1));
        let [own, other] = [0, 1].map(|side| PISHTI * (self.pishtis[side] as i32 + more[side] as i32));
        let place = (margin + (SHARED - own + other) as f32) / 2.0 + SLACK as f32;
        let below = (place as usize).min(SHARES - 2);
        let rewards = &self.rewards[more[0]][more[1]];
        rewards[below] + (place - below as f32) * (rewards[below + 1] - rewards[below])
    }
}

/// The mean of `count` values, each given after its weight.
fn mean(count: usize, weighted: impl Fn(usize) -> (f32, f32)) -> f32 {
    let add = |(total, sum), (weight, value): (f32, f32)| (total + weight, sum + weight * value);
    let (total, sum) = (0..count).map(weighted).fold((0.0, 0.0), add);
    sum / total
}
