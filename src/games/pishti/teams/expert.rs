//! `expert` for Pishti in partnerships: it plays the round out by `learned`, in worlds that explain
//! what the other three have done, and lets the critic value the rest.

use std::sync::Arc;

use super::{ROUND, TeamsMethod};
use crate::{
    agent::{Agent, Assessment, Definition},
    agents::search::rated,
    cards::{Card, CardSet},
    error::Result,
    game::{Goal, Position, ValueSum, View, World},
    games::pishti::rules::{PishtiTeams, TURNS, Table},
    halt::Halt,
    learn::{ActionFeatures, Critic, Learn, Model, softmax},
    rng::Rng,
    settings::Setting,
};

/// How many uniform worlds are proposed for each one that is played out.
const PROPOSALS: usize = 3;
/// Other players are taken to follow the policy this loosely, and to play any card this often.
const TEMPERATURE: f32 = 1.0;
const SLIP: f32 = 0.1;
/// The policy's own opinion of a move counts for as much as this many worlds.
const PRIOR_WORLDS: f64 = 60.0;

pub(crate) fn definition() -> Definition<PishtiTeams> {
    Definition::new(
        "expert",
        1,
        "plays each card out by `learned`, in worlds that explain the others' play",
        |setup| {
            let worlds = setup.count("effort") as usize;
            let inference = setup.switch("inference");
            Ok(TeamExpert {
                model: Model::load(None)?,
                worlds,
                inference,
                halt: setup.halt().clone(),
                action_features: ActionFeatures::default(),
            })
        },
    )
    .parameters([
        Setting::count("effort", 64, 100_000, "the worlds that each card is played out in"),
        Setting::switch(
            "inference",
            true,
            "favour the worlds that explain the others' play in this round",
        ),
    ])
}

struct TeamExpert {
    model: Arc<Model<TeamsMethod>>,
    worlds: usize,
    inference: bool,
    halt: Halt,
    action_features: ActionFeatures<Card>,
}

fn critic(model: &Model<TeamsMethod>) -> &Critic<PishtiTeams> {
    model.value_function.as_ref().expect("the built-in weights have a critic")
}

impl TeamExpert {
    /// The chance of the other seats' moves in this round, if they held the cards of `world`.
    /// `tables` has the table before each move of the hand.
    fn likelihood(
        &mut self,
        position: &Position<'_, PishtiTeams>,
        tables: &[Table],
        world: &World<PishtiTeams>,
    ) -> f32 {
        let mut hands = world.hands();
        let mut likelihood = 1.0;
        let now = position.moves.len();
        for turn in (now - now % usize::from(ROUND)..now).rev() {
            let table = &tables[turn];
            let card = position.moves[turn];
            let seat = table.seat_to_move::<4>();
            hands[seat] |= CardSet::of(card);
            if seat != position.seat {
                let peeked =
                    if table.sees_face_down::<4>(0) { world.face_down() } else { CardSet::EMPTY };
                let view = View { table, hand: hands[seat], peeked };
                self.model.score(
                    &Position { view, seat, moves: &position.moves[..turn], ..*position },
                    &mut self.action_features,
                );
                softmax(&mut self.action_features.scores, TEMPERATURE);
                let alike = self
                    .action_features
                    .moves
                    .iter()
                    .zip(&self.action_features.scores)
                    .filter(|(other, _)| other.rank() == card.rank());
                likelihood *= (1.0 - SLIP) * alike.map(|(_, chance)| chance).sum::<f32>()
                    + SLIP / hands[seat].len() as f32;
            }
        }
        likelihood
    }

    /// Worlds drawn in proportion to their likelihood, by systematic resampling.
    fn draw_worlds(
        &mut self,
        position: &Position<'_, PishtiTeams>,
        rng: &mut Rng,
    ) -> Vec<World<PishtiTeams>> {
        if !self.inference || position.moves.len().is_multiple_of(ROUND.into()) {
            return (0..self.worlds).map(|_| position.sample(rng)).collect();
        }
        let mut tables =
            vec![Table::new(position.rules(), position.dealer(), position.opening_card())];
        for &card in position.moves {
            let mut table = tables[tables.len() - 1];
            table.play_among::<4>(card);
            tables.push(table);
        }
        let proposals: Vec<_> =
            (0..PROPOSALS * self.worlds).map(|_| position.sample(rng)).collect();
        let weights: Vec<f64> = proposals
            .iter()
            .map(|world| self.likelihood(position, &tables, world).into())
            .collect();
        let per_world = weights.iter().sum::<f64>() / self.worlds as f64;
        let mut owed = rng.fraction();
        let mut worlds = Vec::new();
        for (world, weight) in proposals.into_iter().zip(weights) {
            owed += weight / per_world;
            worlds.extend(std::iter::repeat_n(world, owed as usize));
            owed = owed.fract();
        }
        worlds
    }

    /// Has every seat play the policy's favourite, until the number of moves is a multiple of
    /// `turns`.
    fn play_until(&mut self, world: &mut World<PishtiTeams>, turns: u8) {
        while let Some(position) =
            world.position().filter(|position| !position.moves.len().is_multiple_of(turns.into()))
        {
            let card = PishtiTeams::forced(&position).unwrap_or_else(|| {
                self.model.score(&position, &mut self.action_features);
                self.action_features.moves[self.action_features.best()]
            });
            world.step(card);
        }
    }

    /// Each card with its rewards, best first.
    fn search(
        &mut self,
        position: &Position<'_, PishtiTeams>,
        rng: &mut Rng,
    ) -> Vec<(Card, ValueSum)> {
        let goal = Goal::new::<PishtiTeams>(position.stakes);
        let halt = self.halt.clone();
        self.model.score(position, &mut self.action_features);
        let per_score = PRIOR_WORLDS * f64::from(critic(&self.model).reward_per_score);
        let head_start = |(&card, &score): (&Card, &f32)| {
            (per_score * f64::from(score), card, ValueSum::default())
        };
        let mut cards: Vec<_> = self
            .action_features
            .moves
            .iter()
            .zip(&self.action_features.scores)
            .map(head_start)
            .collect();
        for world in self.draw_worlds(position, rng).into_iter().take_while(|_| !halt.is_raised()) {
            for (_, card, rewards) in &mut cards {
                let mut after = world;
                after.step(*card);
                self.play_until(&mut after, ROUND);
                rewards.add(critic(&self.model).reward(
                    after,
                    position.seat,
                    &goal,
                    &mut self.action_features,
                ));
            }
        }
        cards.sort_by(|a, b| (b.0 + b.2.sum).total_cmp(&(a.0 + a.2.sum)));
        cards.into_iter().map(|(_, card, rewards)| (card, rewards)).collect()
    }
}

impl Agent<PishtiTeams> for TeamExpert {
    fn choose(&mut self, position: &Position<'_, PishtiTeams>, rng: &mut Rng) -> Card {
        PishtiTeams::forced(position).unwrap_or_else(|| self.search(position, rng)[0].0)
    }

    fn rate(
        &mut self,
        position: &Position<'_, PishtiTeams>,
        rng: &mut Rng,
    ) -> Result<Option<Assessment<Card>>> {
        let goal = Goal::new::<PishtiTeams>(position.stakes);
        let mut found = self.search(position, rng);
        // The critic knows only the goal of play, so a true chance takes whole hands.
        let report = goal.for_report::<PishtiTeams>();
        if let Some(report) = &report {
            let worlds = self.draw_worlds(position, rng);
            for (card, rewards) in &mut found {
                *rewards = ValueSum::default();
                for mut world in worlds.iter().copied() {
                    world.step(*card);
                    self.play_until(&mut world, TURNS);
                    rewards.add(report.rewards::<PishtiTeams>(&world.state)[position.seat]);
                }
            }
        }
        let rate = |(card, rewards): &(Card, ValueSum)| rated(*card, rewards, &goal);
        Ok(Some(Assessment::new(goal.scale(), found.iter().map(rate).collect())))
    }
}
