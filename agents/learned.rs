//! `learned`: a network that self-play made, with no search.

use std::sync::Arc;

use crate::{
    agent::{Agent, Assessment, Chances, Definition, Rated},
    error::Result,
    game::{Game, Goal, Position, Scale},
    learn::{ActionFeatures, Learn, Method, Model, ValueFunction, draw, softmax},
    rng::Rng,
    settings::Setting,
};

pub(crate) const NAME: &str = "learned";

pub(crate) fn definition<M: Method>() -> Definition<M::Game> {
    Definition::new(
        NAME,
        <M::Game as Learn>::REVISION,
        "a network made by self-play, with no search",
        |setup| {
            Ok(Learned::<M> {
                model: Model::load(setup.file("weights").as_deref())?,
                action_features: ActionFeatures::default(),
            })
        },
    )
    .parameters([Setting::file(
        "weights",
        "a file from `train` or `exploit`, in place of the built-in weights",
    )])
}

struct Learned<M: Method> {
    model: Arc<Model<M>>,
    action_features: ActionFeatures<<M::Game as Game>::Move>,
}

impl<G: Learn, M: Method<Game = G>> Learned<M> {
    /// Leaves each move's chance in place of its score.
    #[inline(always)]
    fn weigh(&mut self, position: &Position<'_, G>) {
        self.model.score(position, &mut self.action_features);
        softmax(&mut self.action_features.scores, self.model.temperature);
    }
}

impl<G: Learn, M: Method<Game = G>> Agent<G> for Learned<M> {
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        G::forced(position).unwrap_or_else(|| {
            self.weigh(position);
            self.action_features.moves[draw(&self.action_features.scores, rng)]
        })
    }

    fn chances(&mut self, position: &Position<'_, G>) -> Result<Option<Chances<G::Move>>> {
        self.weigh(position);
        let chances = self
            .action_features
            .moves
            .iter()
            .zip(&self.action_features.scores)
            .filter(|&(_, &chance)| chance > 0.0);
        Ok(Some(chances.map(|(&mv, &chance)| (mv, chance.into())).collect()))
    }

    fn rate(
        &mut self,
        position: &Position<'_, G>,
        rng: &mut Rng,
    ) -> Result<Option<Assessment<G::Move>>> {
        let Self { model, action_features } = self;
        model.score(position, action_features);
        let goal = Goal::new::<G>(position.stakes);
        let rewards = model
            .value_function
            .as_ref()
            .map(|value_function| value_function.rewards(position, action_features, rng));
        let mut ranking = action_features.ranking();
        if let Some(rewards) = &rewards {
            ranking.sort_by(|&a, &b| rewards[b].total_cmp(&rewards[a]));
        }
        let rated = |index: usize| {
            let guess = rewards.as_ref().map(|rewards| goal.on_scale(rewards[index].into()));
            Rated::new(
                action_features.moves[index],
                guess.map(|guess| {
                    certainty(position, action_features.moves[index], rng).unwrap_or(guess)
                }),
            )
        };
        Ok(Some(Assessment::new(goal.scale(), ranking.into_iter().map(rated).collect())))
    }
}

/// The chance 1 or 0, which no network quite gives, if the game ends the same way after `mv`
/// however often the hand is played out at random.
fn certainty<G: Learn>(position: &Position<'_, G>, mv: G::Move, rng: &mut Rng) -> Option<f64> {
    const PLAYOUTS: usize = 300;
    position.target().filter(|_| position.scale() == Scale::Win)?;
    let mut is_won = || {
        let mut world = position.sample(rng);
        world.step(mv);
        while !world.is_over() {
            let moves = world.legal_moves();
            world.step(moves[rng.below(moves.len())]);
        }
        world.stakes_after().winner::<G>().map(|side| side == position.seat % G::SIDES)
    };
    let first = is_won()?;
    (1..PLAYOUTS).all(|_| is_won() == Some(first)).then_some(first.into())
}
