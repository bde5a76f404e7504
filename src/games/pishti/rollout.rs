//! What Pishti gives to generic search.

use super::{
    counter::Notes,
    policies::PishtiPolicy,
    random,
    rules::{JACKS, PishtiFor, Shuffler, State, Table, kernel},
};
use crate::{
    agent::Policies,
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    game::{
        Candidate, Game, GameExt, Goal, Likelihood, Playout, Position, Rollout, Sampler, ValueSum,
        View,
    },
    rng::Rng,
};

/// How much less likely another seat is to hold a rank that they did not match.
const LEFT_MATCH: f32 = 0.08;
/// The same for a jack, when they left a pile with points.
const LEFT_POINTS: f32 = 0.3;

impl<const SEATS: usize> Rollout<Self> for PishtiFor<SEATS> {
    fn policies(&self) -> &'static [&'static str] {
        &["random", "greedy", "safest", "counter"]
    }

    fn playout(&self, policy: &str) -> Playout<Self> {
        let policy = match policy {
            "greedy" => PishtiPolicy::Greedy,
            "safest" => PishtiPolicy::Safest,
            "counter" => PishtiPolicy::Counter(Notes::ALL),
            _ if const { SEATS == 2 } => {
                return Box::new(|_, state, _, rng| random::finish_for_two(state, rng));
            }
            _ => PishtiPolicy::Random,
        };
        Box::new(move |_, state, _, rng| play_on(policy, state, rng))
    }

    fn sampler<'a>(&self, view: View<'a, Self>, seat: usize) -> Sampler<'a, Self> {
        let mut shuffler = Shuffler::new(view, seat);
        Box::new(move |rng| sample(&mut shuffler, rng))
    }

    /// Who leaves a match on the table seldom holds that rank.
    fn likelihood(&self, position: &Position<'_, Self>) -> Likelihood<Self> {
        let mut table = Table::new(position.rules(), position.dealer(), position.opening_card());
        let round = |turn: usize| turn / (4 * SEATS);
        let mut clues = Vec::new();
        for (turn, &card) in position.moves.iter().enumerate() {
            let seat = (position.dealer() + 1 + turn) % SEATS;
            if round(turn) == round(position.moves.len())
                && seat != position.seat
                && !table.matching().contains(card)
            {
                clues.push((seat, table.matching(), LEFT_MATCH));
                if table.pile.points() > 0 && !JACKS.contains(card) {
                    clues.push((seat, JACKS, LEFT_POINTS));
                }
            }
            table.play(card);
        }
        Box::new(move |world| {
            let holds = |seat, cards: CardSet| !(cards & Self::view(world, seat).hand).is_empty();
            clues
                .iter()
                .map(|&(seat, cards, factor)| if holds(seat, cards) { factor } else { 1.0 })
                .product()
        })
    }

    fn random_values(
        &self,
        view: View<'_, Self>,
        candidates: &[Candidate<Card>],
        worlds: usize,
        goal: &Goal,
        rng: &mut Rng,
    ) -> Option<Vec<ValueSum>> {
        (SEATS == 2).then(|| kernel::rollouts(view.for_two(), candidates, worlds, goal, rng))
    }

    fn exploration(&self) -> f64 {
        20.0
    }
}

#[apply(multiversioned)]
fn sample<const SEATS: usize>(shuffler: &mut Shuffler<SEATS>, rng: &mut Rng) -> State<SEATS> {
    shuffler.sample(rng)
}

#[apply(multiversioned)]
fn play_on<const SEATS: usize>(policy: PishtiPolicy, state: &mut State<SEATS>, rng: &mut Rng) {
    while PishtiFor::<SEATS>::mover(state).is_some() {
        let card = PishtiFor::<SEATS>::follow(policy, state.view(0), rng);
        PishtiFor::<SEATS>::play(state, card);
    }
}
