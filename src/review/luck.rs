//! The luck-free margins of logged hands, as `--aivat` would have given them.

use std::{cmp::Reverse, path::Path};

use serde::{Deserialize, Serialize};

use crate::{
    agent::{AgentSpec, Player, Registry, Surroundings},
    aivat::{estimator, is_known},
    arena::PARTS,
    error::{Result, refuse},
    game::{Game, GameKind, Match, World},
    protocol::LogLine,
};

/// Seat 0's margins, added up over the finished hands of a game, in [`PARTS`] of a point.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Margins {
    pub(super) hands: usize,
    pub(super) plain: i64,
    pub(super) luck_free: i64,
}

/// The seats that may be the known player, in the order that a run tries them: the later agent
/// first.
pub(super) fn candidates(line: &LogLine, seats: usize) -> Vec<(usize, AgentSpec)> {
    let mut agents: Vec<_> =
        (0..seats).filter_map(|seat| Some((seat, AgentSpec::logged(line, seat)?))).collect();
    // One who cheats, or took a move back, has seen cards that AIVAT takes to be hidden.
    if agents.iter().any(|(_, agent)| agent.cheats()) || !line.undos().is_empty() {
        return Vec::new();
    }
    agents.retain(|(_, agent)| agent.command.is_none());
    agents.sort_by_key(|&(seat, _)| {
        Reverse((line.definition(seat).and_then(|it| it["number"].as_u64()), seat))
    });
    agents
}

/// A player of a logged agent, if this program has that very agent, and it gives its chances.
fn known_player<G: Game>(logged: &AgentSpec, registry: &Registry) -> Option<Player<G>> {
    let game = GameKind::of::<G>();
    let here = Path::new(".");
    let agent = logged.renewed(game, registry, here).ok()?.pinned(game, registry, here).ok()?;
    if agent.change_from(logged).is_some() || agent.revision != logged.revision {
        return None;
    }
    let mut player = registry.factory(&agent, &Surroundings::default()).ok()?.player().ok()?;
    is_known(&mut player).ok()?.then_some(player)
}

/// A log may have been edited, or made by a program with another agent of the same name.
fn check_moves<G: Game>(
    known: &mut Player<G>,
    seat: usize,
    mut world: World<G>,
    moves: &[G::Move],
) -> Result<()> {
    for &played in moves {
        if let Some(position) = world.position().filter(|position| position.seat == seat) {
            let chances = known.chances(&position)?.unwrap_or_default();
            if !chances.iter().any(|&(mv, chance)| mv == played && chance > 0.0) {
                refuse!("it made a move to which it gives no chance");
            }
        }
        world.step(played);
    }
    Ok(())
}

/// `None` if no seat is a known player. It fails if that seat made a move that its agent never
/// would.
pub(super) fn margins<G: Game>(
    game: &Match<G>,
    candidates: &[(usize, AgentSpec)],
    faults: &[usize],
    registry: &Registry,
) -> Option<Result<Margins>> {
    let (seat, mut known) = candidates
        .iter()
        .find_map(|(seat, agent)| Some((*seat, known_player(agent, registry)?)))?;
    let mut add_up = || {
        if faults[seat] > 0 {
            refuse!("random moves were made for it");
        }
        let aivat = estimator::<G>(registry)?;
        let (seed, deal) = game.origin();
        let mut sums = Margins::default();
        for (number, (hand, deck)) in (0u64..).zip(game.hands()) {
            let Some(points) = hand.signed_points() else { break };
            check_moves(&mut known, seat, hand.rewound(deck), hand.moves())?;
            // A first hand samples the cards that it would in a run, and each later one has its
            // own.
            let margin = aivat.margin(hand, (&mut known, seat), (seed, deal ^ (number << 48)))?;
            sums.hands += 1;
            sums.plain += (i64::from(points[0]) - i64::from(points[1])) * PARTS as i64;
            sums.luck_free += (margin * PARTS).round() as i64;
        }
        Ok(sums)
    };
    Some(add_up())
}
