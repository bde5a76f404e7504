//! Information-set MCTS (Cowling, Powley and Whitehouse, 2012) on the public API, with a parameter
//! of its own and rollouts by the built-in `counter`:
//!
//!     cargo run --release --example own_search -- tournament pits 'own:c={0.5,2}' \
//!         --against greedy --hands 200

use std::process::ExitCode;

use cardlab::{
    Agent, Definition, Error, Game, Pishti, Pits, Player, Position, Registry, Rng, Setting, World,
};

/// A move in the tree, with the rewards of the seat that made it.
struct Node<G: Game> {
    mv: G::Move,
    children: Vec<Node<G>>,
    reward: f64,
    visits: f64,
    /// How often the move was legal when its parent was reached.
    available: f64,
}

struct Search<G: Game> {
    c: f64,
    iterations: u64,
    rollout: Player<G>,
}

impl<G: Game> Search<G> {
    /// Plays one world to its end: down the tree to an untried move, and on from there by a
    /// rollout.
    fn iterate(
        &mut self,
        nodes: &mut Vec<Node<G>>,
        world: &mut World<G>,
        rng: &mut Rng,
    ) -> Result<(), Error> {
        let Some(position) = world.position().filter(|_| !world.is_settled()) else {
            return Ok(());
        };
        let seat = position.seat();
        let moves = position.short_list();
        let untried: Vec<G::Move> =
            moves.iter().copied().filter(|&mv| nodes.iter().all(|node| node.mv != mv)).collect();
        if !untried.is_empty() {
            let mv = untried[rng.below(untried.len())];
            nodes.push(Node { mv, children: Vec::new(), reward: 0.0, visits: 0.0, available: 0.0 });
        }
        let bound = |node: &Node<G>| match node.visits {
            0.0 => f64::INFINITY,
            visits => node.reward / visits + self.c * (node.available.ln() / visits).sqrt(),
        };
        let mut legal: Vec<&mut Node<G>> =
            nodes.iter_mut().filter(|node| moves.contains(&node.mv)).collect();
        legal.iter_mut().for_each(|node| node.available += 1.0);
        let node = legal
            .into_iter()
            .max_by(|a, b| bound(a).total_cmp(&bound(b)))
            .expect("there is a move");

        world.play(node.mv)?;
        if node.visits == 0.0 {
            self.rollout.play_out(world, rng)?;
        } else {
            self.iterate(&mut node.children, world, rng)?;
        }
        node.reward += world.reward(seat).expect("the world is settled");
        node.visits += 1.0;
        Ok(())
    }
}

impl<G: Game> Agent<G> for Search<G> {
    fn choose(&mut self, position: &Position<G>, rng: &mut Rng) -> G::Move {
        self.try_choose(position, rng).expect("the rollouts failed")
    }

    fn try_choose(&mut self, position: &Position<G>, rng: &mut Rng) -> Result<G::Move, Error> {
        let moves = position.short_list();
        let mut first_moves = Vec::new();
        for _ in 0..if moves.len() > 1 { self.iterations } else { 0 } {
            self.iterate(&mut first_moves, &mut position.sample(rng), rng)?;
        }
        let most_visited = first_moves.iter().max_by(|a, b| a.visits.total_cmp(&b.visits));
        Ok(most_visited.map_or(moves[0], |node| node.mv))
    }
}

fn definition<G: Game>(c: f64) -> Definition<G> {
    Definition::new("own", 1, "a short ISMCTS", |setup| {
        Ok(Search {
            c: setup.real("c"),
            iterations: setup.count("iterations"),
            rollout: setup.player("rollout")?,
        })
    })
    .parameters([
        Setting::real("c", c, 0.0..=1000.0, "the UCB constant, in points"),
        Setting::count("iterations", 1000, 1_000_000, "iterations for a decision"),
        Setting::agent("rollout", &["counter"], "who plays the rollouts"),
    ])
    .shared()
}

fn main() -> Result<ExitCode, Error> {
    let registry =
        Registry::new().define(definition::<Pishti>(20.0))?.define(definition::<Pits>(1.0))?;
    Ok(cardlab::main(&registry))
}
