//! What Pits gives to generic search.

use super::{
    counter::{Ideas, Memo},
    policies::{PitsPolicy, roll_out_alike, roll_out_mixed},
    rules::{Dealer, Move, Pits, State, Table, WILD},
};
use crate::{
    cards::CardSet,
    cpu::{apply, multiversioned},
    game::{Likelihood, Playout, Position, Rollout, Sampler, View},
    rng::Rng,
};

/// How much less likely a seat is to hold a card that it could have played when it passed.
const PASSED: f32 = 0.3;

impl Rollout<Self> for Pits {
    fn policies(&self) -> &'static [&'static str] {
        &["mixed", "greedy", "random", "counter"]
    }

    fn playout(&self, policy: &str) -> Playout<Self> {
        let mut memo = Memo::default();
        let policy = match policy {
            "greedy" => PitsPolicy::Greedy,
            "random" => PitsPolicy::Random,
            "counter" => PitsPolicy::Counter(Ideas::ALL),
            _ => {
                return Box::new(move |seat, state, goal, rng| {
                    roll_out_mixed((seat, &mut memo), state, goal, rng)
                });
            }
        };
        Box::new(move |seat, state, goal, rng| {
            roll_out_alike(policy, (seat, &mut memo), state, goal, rng)
        })
    }

    fn sampler<'a>(&self, view: View<'a, Self>, seat: usize) -> Sampler<'a, Self> {
        let dealer = Dealer::new(view, seat);
        Box::new(move |rng| sample(&dealer, rng))
    }

    /// Who passes on a single seldom holds a plain card above it.
    fn likelihood(&self, position: &Position<'_, Self>) -> Likelihood<Self> {
        let mut table = Table::new(position.view.table.rules, position.start);
        let mut clues = Vec::new();
        for &mv in position.moves {
            if let (Move::Pass, Some(beat)) = (mv, table.beat)
                && beat.is_single()
                && table.mover() != position.seat
            {
                clues.push((table.mover(), beat.outranked_by(position.view.unseen() - WILD)));
            }
            table.play(mv);
        }
        Box::new(move |world| {
            let factor = |&(seat, cards): &(usize, CardSet)| {
                if (cards & world.hands[seat]).is_empty() { 1.0 } else { PASSED }
            };
            clues.iter().map(factor).product()
        })
    }

    fn exploration(&self) -> f64 {
        1.0
    }

    fn expand_after(&self) -> u64 {
        32
    }
}

#[apply(multiversioned)]
fn sample(dealer: &Dealer, rng: &mut Rng) -> State {
    dealer.sample(rng)
}
