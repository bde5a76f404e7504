//! One step of all the games. Every action is checked before any is played. Each game then runs
//! until the caller is to move, or a batched agent, which is asked about all its games at once.

use super::{
    slot::{Reward, Slot},
    step::StepBuffers,
    workers::Workers,
};
use crate::{
    agent::{Player, Turn},
    cpu::{apply, multiversioned},
    error::{Error, Result},
    game::{Encoder, Game},
    halt::Halt,
};

/// The most games that a thread takes at a time.
const CHUNK: usize = 64;

/// How the games are stepped.
#[derive(Clone, Default)]
pub(super) struct Conduct {
    pub(super) reward: Reward,
    pub(super) skips_forced: bool,
    pub(super) ends_early: bool,
    pub(super) pauses: bool,
    pub(super) forfeits: bool,
    pub(super) halt: Halt,
}

/// One thread's players.
pub(super) struct Crew<G: Game> {
    pub(super) opponents: Vec<Player<G>>,
    /// One or none, as is the teacher.
    pub(super) partner: Vec<Player<G>>,
    pub(super) teacher: Vec<Player<G>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Opponent(usize),
    Partner,
}

/// What is to happen next in a game.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Task<M> {
    Play(M),
    Restart,
    Forfeit,
    Ask(Role),
    Rest,
}

/// Consecutive games, with their rows.
pub(super) struct Chunk<'a, G: Game> {
    first: usize,
    slots: &'a mut [Slot<G>],
    tasks: &'a mut [Task<G::Move>],
    out: StepBuffers<'a>,
    /// Whether any of them waits for a batched agent.
    is_waiting: bool,
}

impl<G: Game> Crew<G> {
    pub(super) fn has_seats(&self) -> bool {
        !self.opponents.is_empty() || !self.partner.is_empty()
    }

    #[inline(always)]
    fn player(&mut self, role: Role) -> &mut Player<G> {
        match role {
            Role::Opponent(number) => &mut self.opponents[number],
            Role::Partner => &mut self.partner[0],
        }
    }

    /// `None` for a seat of the caller's.
    #[inline(always)]
    fn role(&self, slot: &Slot<G>, seat: usize) -> Option<Role> {
        if seat != slot.seat && slot.is_own_side(seat) && !self.partner.is_empty() {
            return Some(Role::Partner);
        }
        slot.opponent(seat, self.opponents.len()).map(Role::Opponent)
    }
}

/// Few enough games that each thread gets several chunks.
pub(super) fn chunk_size(games: usize, threads: usize) -> usize {
    games.div_ceil(4 * threads).min(CHUNK)
}

pub(super) fn chunks<'a, G: Game>(
    slots: &'a mut [Slot<G>],
    tasks: &'a mut [Task<G::Move>],
    mut out: StepBuffers<'a>,
    threads: usize,
) -> Vec<Chunk<'a, G>> {
    let size = chunk_size(slots.len(), threads);
    let parts = slots.chunks_mut(size).zip(tasks.chunks_mut(size)).zip((0..).step_by(size));
    let chunk = |((slots, tasks), first): ((&'a mut [Slot<G>], _), _)| Chunk {
        first,
        out: out.take::<G>(slots.len()),
        slots,
        tasks,
        is_waiting: false,
    };
    parts.map(chunk).collect()
}

pub(super) fn in_game(number: usize) -> impl Fn(Error) -> Error {
    move |why| why.at(format_args!("game {number}"))
}

/// Turns actions into tasks, and changes no game.
#[apply(multiversioned)]
pub(super) fn decode<G: Game>(
    chunk: &mut Chunk<'_, G>,
    actions: &[usize],
    forfeits: bool,
) -> Result<()> {
    let encoder = Encoder::<G>::OF_GAME;
    for (row, (slot, task)) in chunk.slots.iter().zip(&mut *chunk.tasks).enumerate() {
        let action = actions[chunk.first + row];
        let world = slot.game.world();
        *task = if slot.is_paused {
            Task::Restart
        } else if let Some(mv) = (encoder.move_of)(G::mover_view(&world.state), action) {
            Task::Play(mv)
        } else if forfeits && action < encoder.actions {
            Task::Forfeit
        } else {
            let position = world.position_of(world.to_move().unwrap_or(0));
            Task::Play(position.move_of(action).map_err(in_game(chunk.first + row))?)
        };
    }
    Ok(())
}

/// The games whose task is to forfeit.
pub(super) fn forfeited<G: Game>(chunks: &[Chunk<'_, G>]) -> Vec<usize> {
    let mut games = Vec::new();
    for chunk in chunks {
        let tasks = chunk.tasks.iter().zip(chunk.first..);
        games.extend(tasks.filter(|(task, _)| matches!(task, Task::Forfeit)).map(|(_, game)| game));
    }
    games
}

/// Carries out the tasks, and all that follows until the caller is to move in every game.
pub(super) fn play<G: Game>(
    chunks: &mut [Chunk<'_, G>],
    crews: &mut [Crew<G>],
    workers: &mut Workers,
    conduct: &Conduct,
) -> Result<()> {
    workers.for_each(crews, chunks, |crew, chunk| {
        chunk.out.rewards.fill(0.0);
        chunk.out.done.fill(false);
        chunk.out.winners.fill(-1);
        advance(chunk, crew, conduct)
    })?;
    while chunks.iter().any(|chunk| chunk.is_waiting) {
        let opponents = (0..crews[0].opponents.len()).map(Role::Opponent);
        for role in opponents.chain(crews[0].partner.first().map(|_| Role::Partner)) {
            ask(role, chunks, crews, workers, &conduct.halt)?;
        }
        workers.for_each(crews, chunks, |crew, chunk| {
            if chunk.is_waiting { advance(chunk, crew, conduct) } else { Ok(()) }
        })?;
    }
    Ok(())
}

/// Gives a move to each game that waits for this agent. Its batches are the same on any number of
/// threads. A user's agent is asked about one at a time, on the caller's thread.
fn ask<G: Game>(
    role: Role,
    chunks: &mut [Chunk<'_, G>],
    crews: &mut [Crew<G>],
    workers: &mut Workers,
    halt: &Halt,
) -> Result<()> {
    let factory = crews[0].player(role).factory();
    let batch = factory.batch;
    let threads = if factory.is_built_in { crews.len() } else { 1 };
    let chunks = chunks.iter_mut().filter(|chunk| chunk.is_waiting && batch > 1);
    let games = chunks.flat_map(|chunk| chunk.slots.iter_mut().zip(&mut *chunk.tasks));
    let mut waiting: Vec<_> = games.filter(|(_, task)| **task == Task::Ask(role)).collect();
    let mut batches: Vec<_> = waiting.chunks_mut(batch).collect();
    workers.for_each(&mut crews[..threads], &mut batches, |crew, batch| {
        let mut turns = Vec::with_capacity(batch.len());
        for (Slot { game, rngs, .. }, _) in batch.iter_mut() {
            let position = game.position().expect("it is waiting for a move");
            turns.push(Turn::new(position, &mut rngs[position.seat]));
        }
        let moves = crew.player(role).choose_batch(&mut turns)?;
        batch.iter_mut().zip(moves).for_each(|((_, task), mv)| **task = Task::Play(mv));
        // A search that was halted may have returned any move.
        halt.check()
    })
}

#[apply(multiversioned)]
fn advance<G: Game>(chunk: &mut Chunk<'_, G>, crew: &mut Crew<G>, conduct: &Conduct) -> Result<()> {
    let Chunk { first, slots, tasks, out, is_waiting } = chunk;
    let has_seats = crew.has_seats();
    *is_waiting = false;
    'games: for (row, (slot, task)) in slots.iter_mut().zip(&mut **tasks).enumerate() {
        let mut restarts = false;
        match std::mem::replace(task, Task::Rest) {
            Task::Play(mv) => slot.play(mv),
            Task::Restart => restarts = true,
            Task::Forfeit => {
                out.done[row] = true;
                slot.is_paused = conduct.pauses;
                restarts = !conduct.pauses;
            }
            Task::Ask(_) | Task::Rest => continue,
        }
        while restarts || !slot.is_paused {
            if restarts {
                slot.restart(has_seats);
            }
            if (has_seats || conduct.skips_forced)
                && let Some(role) =
                    play_others(slot, crew, conduct).map_err(in_game(*first + row))?
            {
                *task = Task::Ask(role);
                *is_waiting = true;
                continue 'games;
            }
            let has_ended = has_ended(slot, conduct);
            // A game in which the caller never has a move is passed over.
            if (slot.owes || has_ended) && !slot.is_new {
                slot.pay(conduct.reward, has_ended, out, row);
                slot.is_paused = has_ended && conduct.pauses;
            }
            restarts = has_ended && !slot.is_paused;
            if !restarts {
                break;
            }
        }
        slot.show(out, row);
    }
    Ok(())
}

#[inline(always)]
fn has_ended<G: Game>(slot: &Slot<G>, conduct: &Conduct) -> bool {
    slot.game.is_over() || (conduct.ends_early && slot.game.world().is_settled())
}

/// Plays until the game ends, the caller has a move to make, or a batched agent must be asked.
#[apply(multiversioned)]
fn play_others<G: Game>(
    slot: &mut Slot<G>,
    crew: &mut Crew<G>,
    conduct: &Conduct,
) -> Result<Option<Role>> {
    while let Some(seat) = slot.game.to_move().filter(|_| !has_ended(slot, conduct)) {
        let world = slot.game.world();
        let role = crew.role(slot, seat);
        let mv = match role.map(|role| crew.player(role)) {
            Some(player) if player.factory().batch > 1 => {
                player.forced_in(world, &mut slot.rngs[seat])?
            }
            Some(player) => Some(player.choose_in(world, &mut slot.rngs[seat])?),
            None if conduct.skips_forced => {
                (Encoder::<G>::OF_GAME.forced)(G::mover_view(&world.state))
            }
            None => None,
        };
        let Some(mv) = mv else { return Ok(role) };
        conduct.halt.check()?;
        slot.play(mv);
    }
    Ok(None)
}

/// Fills a row of zeros with the teacher's probability of each action.
pub(super) fn teach<G: Game>(
    slot: &Slot<G>,
    teacher: &mut Player<G>,
    row: &mut [f32],
) -> Result<()> {
    let world = slot.game.world();
    let Some(position) = world.position() else { return Ok(()) };
    let chances = match teacher.chances(&position)? {
        Some(chances) => chances,
        None => {
            let rng = &mut slot.stream("teacher", world.moves().len());
            vec![(teacher.choose_in(world, rng)?, 1.0)]
        }
    };
    for (mv, chance) in chances {
        row[position.action_of(mv)?] += chance as f32;
    }
    Ok(())
}
