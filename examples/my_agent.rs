//! An agent in Rust, with the whole command line:
//!
//!     cargo run --release --example my_agent -- tournament pits sampler random

use std::process::ExitCode;

use cardlab::{Agent, Error, Game, Pishti, Pits, Position, Registry, Rng};

/// Tries each move in a few guesses at the hidden cards, and plays on at random.
struct Sampler;

impl<G: Game> Agent<G> for Sampler {
    fn choose(&mut self, position: &Position<G>, rng: &mut Rng) -> G::Move {
        let worlds: Vec<_> = (0..8).map(|_| position.sample(rng)).collect();
        let mut points_after = |first: G::Move| -> u32 {
            let play_out = |mut world: cardlab::World<G>| {
                let mut moves = vec![first];
                while !moves.is_empty() {
                    world.play(moves[rng.below(moves.len())]).expect("the move is legal");
                    moves = world.legal_moves();
                }
                world.points().expect("the hand is over")[position.seat()]
            };
            worlds.iter().copied().map(play_out).sum()
        };
        position
            .legal_moves()
            .into_iter()
            .max_by_key(|&mv| points_after(mv))
            .expect("a seat to move has a move")
    }
}

fn main() -> Result<ExitCode, Error> {
    let summary = "plays each move out in eight sampled worlds";
    let registry = Registry::new()
        .add::<Pishti, _>("sampler", 1, summary, || Sampler)?
        .add::<Pits, _>("sampler", 1, summary, || Sampler)?;
    Ok(cardlab::main(&registry))
}
