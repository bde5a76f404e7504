//! Many games that are stepped at once, as reinforcement learning wants them.

#[cfg(test)]
mod tests;

use std::{fmt, hint::black_box, thread};

use crate::{
    agent::Player,
    cpu::{THREAD_LIMIT, apply, multiversioned},
    error::{Error, Resource, Result, refuse},
    game::{Encoder, Game, MAX_SEATS, Match, Recall, World},
    halt::Halt,
    rng::Rng,
};

/// This many games take up to 1.3 GB.
const GAME_LIMIT: usize = 1 << 18;

/// The deals from this one on are for training, and no tournament is long enough to reach them.
/// Deal `d` of a [`VectorEnv`] is the deal `TRAINING_DEALS + d` of a [`Match`].
pub const TRAINING_DEALS: u64 = 1 << 52;

/// Games that are stepped together by the actions of an [`Encoding`](crate::Encoding), and start
/// again by themselves. Of `n` games, number `i` plays the [training deals](TRAINING_DEALS) `i`,
/// `i + n`, `i + 2n` and so on.
///
/// ```
/// use cardlab::{Match, Pishti, Registry, VectorEnv};
///
/// let random = Registry::new().player::<Pishti>("random")?;
/// let mut env = VectorEnv::new(Match::hand(1, 0), 100)?.opponent(random)?;
/// let mut step = env.reset()?;
/// for _ in 0..24 {
///     let lowest: Vec<usize> =
///         step.masks.chunks(15).map(|mask| mask.iter().position(|&on| on).unwrap()).collect();
///     step = env.step(&lowest)?;
/// }
/// assert!(step.done.iter().all(|&done| done) && step.deals[7] == 107);
/// # Ok::<(), cardlab::Error>(())
/// ```
pub struct VectorEnv<G: Game> {
    slots: Vec<Slot<G>>,
    /// One for each thread.
    crews: Vec<Crew<G>>,
    skips_forced: bool,
    is_running: bool,
}

/// What a [`VectorEnv`] gives back. Each list has a row for each game, one after the other.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// What the seat to move knows. After the end of a game, that is in the next one.
    pub observations: Vec<i8>,
    /// Whether each action is legal.
    pub masks: Vec<bool>,
    /// The seat to move.
    pub seats: Vec<usize>,
    /// For each seat, its side's [margin](Match::margins) in the hands that this step finished.
    pub rewards: Vec<f32>,
    /// Whether the game ended, and another began.
    pub done: Vec<bool>,
    /// The side that won, if the game ended and was not drawn.
    pub winners: Vec<Option<u8>>,
    /// The deal that is now in play, counted from [`TRAINING_DEALS`].
    pub deals: Vec<u64>,
}

/// One thread's players of the seats that the caller does not play.
struct Crew<G: Game> {
    opponent: Option<Player<G>>,
    partner: Option<Player<G>>,
    halt: Halt,
}

struct Slot<G: Game> {
    game: Match<G>,
    recall: Recall,
    next_deal: u64,
    /// The caller's seat, where others play too.
    seat: usize,
    /// By seat, and empty in self-play.
    rngs: Vec<Rng>,
    /// The margins that have been given as rewards.
    paid: [f64; MAX_SEATS],
    /// Whether a hand has ended since then.
    owes: bool,
}

/// One thread's rows of a [`Step`].
struct Rows<'a> {
    observations: &'a mut [i8],
    masks: &'a mut [bool],
    seats: &'a mut [usize],
    rewards: &'a mut [f32],
    done: &'a mut [bool],
    winners: &'a mut [Option<u8>],
    deals: &'a mut [u64],
}

/// One thread's share of a step.
struct Chunk<'a, G: Game> {
    /// The number of its first game, and how many there are in all.
    first: usize,
    games: usize,
    slots: &'a mut [Slot<G>],
    crew: &'a mut Crew<G>,
    /// `None` starts every game anew.
    moves: Option<&'a [G::Move]>,
    skips_forced: bool,
    rows: Rows<'a>,
}

impl<G: Game> VectorEnv<G> {
    /// Games with the rules, unit and seed of `first`, whose deal numbers the first training
    /// deal. The caller plays every seat.
    ///
    /// # Errors
    ///
    /// Unless `games` is from 1 to 262,144, and they fit in memory.
    pub fn new(first: Match<G>, games: usize) -> Result<Self> {
        if !(1..=GAME_LIMIT).contains(&games) {
            refuse!("the number of games must be from 1 to {GAME_LIMIT}, not {games}");
        }
        check_room(games, size_of::<Slot<G>>() + step_bytes::<G>())?;
        let first = first.forgetful();
        let slot = |number: usize| Slot {
            game: first.clone(),
            recall: Recall::default(),
            next_deal: first.origin().1.wrapping_add(number as u64),
            seat: number % G::SEATS,
            rngs: Vec::new(),
            paid: [0.0; MAX_SEATS],
            owes: false,
        };
        let crews = vec![Crew { opponent: None, partner: None, halt: Halt::new() }];
        Ok(Self {
            slots: (0..games).map(slot).collect(),
            crews,
            skips_forced: false,
            is_running: false,
        })
    }

    /// Has `player` take every other side. In game `i`, the caller has the side of seat
    /// `i % G::SEATS`.
    ///
    /// # Errors
    ///
    /// If the agent is not [`shared`](crate::Definition::shared), or cannot be made for each
    /// thread.
    pub fn opponent(self, player: Player<G>) -> Result<Self> {
        self.with_player(&player, |crew| &mut crew.opponent)
    }

    /// Has `player` take the other seat of that side, which leaves the caller seat `i % G::SEATS`
    /// alone.
    ///
    /// # Errors
    ///
    /// As for [`Self::opponent`], and if the game has no partners.
    pub fn partner(self, player: Player<G>) -> Result<Self> {
        if G::SIDES == G::SEATS {
            refuse!("{} has no partners", G::NAME);
        }
        self.with_player(&player, |crew| &mut crew.partner)
    }

    fn with_player(
        mut self,
        player: &Player<G>,
        role: fn(&mut Crew<G>) -> &mut Option<Player<G>>,
    ) -> Result<Self> {
        if !player.factory().is_shared {
            refuse!("an agent that plays in many games at once must be defined as `shared`");
        }
        for crew in &mut self.crews {
            *role(crew) = Some(player.another()?);
        }
        Ok(Self { is_running: false, ..self })
    }

    /// Plays by itself wherever only one action is legal, so that every row is a choice.
    #[must_use]
    pub fn skip_forced(self) -> Self {
        Self { skips_forced: true, ..self }
    }

    /// Has a step fail at an agent's next move once `halt` is raised. To cut that move short too,
    /// make the agent by [`Registry::player_with_halt`](crate::Registry::player_with_halt).
    #[must_use]
    pub fn halt(mut self, halt: &Halt) -> Self {
        self.crews.iter_mut().for_each(|crew| crew.halt = halt.clone());
        self
    }

    /// Shares each step among threads. The results are the same.
    ///
    /// # Errors
    ///
    /// Unless `threads` is from 1 to 1,024, or if an agent cannot be made for each.
    pub fn threads(mut self, threads: usize) -> Result<Self> {
        if !(1..=THREAD_LIMIT).contains(&threads) {
            refuse!("the number of threads must be from 1 to {THREAD_LIMIT}, not {threads}");
        }
        let another = |player: &Option<Player<G>>| player.as_ref().map(Player::another).transpose();
        let Crew { opponent, partner, halt } = &self.crews[0];
        let crews = (0..threads).map(|_| {
            Ok(Crew {
                opponent: another(opponent)?,
                partner: another(partner)?,
                halt: halt.clone(),
            })
        });
        self.crews = crews.collect::<Result<_>>()?;
        Ok(self)
    }

    /// The hand that is in play in one of the games, or `None` if there is no such game or it has
    /// not begun.
    ///
    /// ```
    /// use cardlab::{Match, Pishti, VectorEnv};
    ///
    /// let mut env = VectorEnv::new(Match::<Pishti>::hand(1, 0), 2)?;
    /// env.reset()?;
    /// assert!(env.world(1).is_some() && env.world(2).is_none());
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn world(&self, game: usize) -> Option<&World<G>> {
        self.slots.get(game).filter(|_| self.is_running).map(|slot| slot.game.world())
    }

    /// Starts every game on its next deal.
    ///
    /// # Errors
    ///
    /// If an agent fails, or memory runs out.
    pub fn reset(&mut self) -> Result<Step> {
        check_room(self.slots.len(), step_bytes::<G>())?;
        self.run(None)
    }

    /// Plays one action in each game, and goes on until the caller is to move again.
    ///
    /// # Errors
    ///
    /// If an action is illegal, there is not one for each game, or memory runs out; then nothing
    /// has changed. If an agent fails or is halted, the games need a [`reset`](Self::reset).
    pub fn step(&mut self, actions: &[usize]) -> Result<Step> {
        if !self.is_running {
            refuse!("the games have not begun, or a step was cut short: call `reset` first");
        }
        if actions.len() != self.slots.len() {
            refuse!(
                "there must be an action for each of the {} games, not {}",
                self.slots.len(),
                actions.len()
            );
        }
        check_room(self.slots.len(), step_bytes::<G>())?;
        let moves = decode(&self.slots, actions)?;
        self.run(Some(&moves))
    }

    fn run(&mut self, moves: Option<&[G::Move]>) -> Result<Step> {
        let games = self.slots.len();
        let mut step = Step {
            observations: vec![0; games * Encoder::<G>::OF_GAME.size],
            masks: vec![false; games * Encoder::<G>::OF_GAME.actions],
            seats: vec![0; games],
            rewards: vec![0.0; games * G::SEATS],
            done: vec![false; games],
            winners: vec![None; games],
            deals: vec![0; games],
        };
        let Step { observations, masks, seats, rewards, done, winners, deals } = &mut step;
        let mut rest = Rows { observations, masks, seats, rewards, done, winners, deals };
        let size = games.div_ceil(self.crews.len());
        let skips_forced = self.skips_forced;
        let mut shares = self.slots.chunks_mut(size).zip(&mut self.crews).enumerate().map(
            |(part, (slots, crew))| {
                let first = part * size;
                let rows = rest.take::<G>(slots.len());
                Chunk {
                    first,
                    games,
                    slots,
                    crew,
                    moves: moves.map(|moves| &moves[first..]),
                    skips_forced,
                    rows,
                }
            },
        );
        self.is_running = false;
        // The threads last one step, so that a forked process can use its copy of the games.
        thread::scope(|scope| {
            let own = shares.next();
            let others: Vec<_> = shares
                .map(|share| thread::Builder::new().spawn_scoped(scope, || run(share)))
                .collect();
            own.map_or(Ok(()), run)?;
            others.into_iter().try_for_each(|other| match other {
                Ok(other) => other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(why) => Err(Error::failed(format!("cannot start a thread: {why}"))
                    .lacking(Resource::Processes)),
            })
        })?;
        self.is_running = true;
        Ok(step)
    }
}

impl<G: Game> fmt::Debug for VectorEnv<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VectorEnv").field("games", &self.slots.len()).finish_non_exhaustive()
    }
}

/// What a step may allocate for one game: its row, and the decks and streams of a new deal.
const fn step_bytes<G: Game>() -> usize {
    Encoder::<G>::OF_GAME.size + Encoder::<G>::OF_GAME.actions + 768
}

/// An allocation that fails ends the process, so this first asks for all that will be needed.
fn check_room(games: usize, bytes_each: usize) -> Result<()> {
    let bytes = games * bytes_each;
    let mut room = Vec::<u8>::new();
    if room.try_reserve_exact(bytes).is_err() {
        let megabytes = bytes.div_ceil(1_000_000);
        return Err(Error::out_of_memory(format!(
            "{games} games need {megabytes} MB of memory, and that is not free"
        )));
    }
    // The compiler may leave out an allocation that is never used.
    black_box(room);
    Ok(())
}

impl Rows<'_> {
    /// Splits off the first rows.
    fn take<G: Game>(&mut self, rows: usize) -> Self {
        fn front<'a, T>(all: &mut &'a mut [T], length: usize) -> &'a mut [T] {
            all.split_off_mut(..length).expect("there is a row for each game")
        }
        Self {
            observations: front(&mut self.observations, rows * Encoder::<G>::OF_GAME.size),
            masks: front(&mut self.masks, rows * Encoder::<G>::OF_GAME.actions),
            seats: front(&mut self.seats, rows),
            rewards: front(&mut self.rewards, rows * G::SEATS),
            done: front(&mut self.done, rows),
            winners: front(&mut self.winners, rows),
            deals: front(&mut self.deals, rows),
        }
    }
}

#[apply(multiversioned)]
fn decode<G: Game>(slots: &[Slot<G>], actions: &[usize]) -> Result<Vec<G::Move>> {
    let mut moves = Vec::with_capacity(slots.len());
    for (number, (slot, &action)) in slots.iter().zip(actions).enumerate() {
        let world = slot.game.world();
        moves.push(match (Encoder::<G>::OF_GAME.move_of)(G::mover_view(&world.state), action) {
            Some(mv) => mv,
            None => world.position_of(slot.mover()).move_of(action).map_err(in_game(number))?,
        });
    }
    Ok(moves)
}

fn in_game(number: usize) -> impl Fn(Error) -> Error {
    move |why| why.at(format_args!("game {number}"))
}

#[apply(multiversioned)]
fn run<G: Game>(share: Chunk<'_, G>) -> Result<()> {
    let Chunk { first, games, slots, crew, moves, skips_forced, rows } = share;
    let is_all_callers = crew.opponent.is_none() && crew.partner.is_none() && !skips_forced;
    for (row, slot) in slots.iter_mut().enumerate() {
        if let Some(moves) = moves {
            slot.play(moves[row]);
            if !is_all_callers {
                play_others(slot, crew, skips_forced).map_err(in_game(first + row))?;
            }
            if slot.owes {
                slot.pay(&mut rows.rewards[row * G::SEATS..][..G::SEATS]);
                rows.done[row] = slot.game.is_over();
                rows.winners[row] = slot.game.winner().map(|side| side as u8);
            }
        }
        if moves.is_none() || slot.game.is_over() {
            slot.restart(games as u64, crew, skips_forced).map_err(in_game(first + row))?;
        }
        let position = slot.game.position().expect("a game that is over has been replaced");
        let observation = &mut rows.observations[row * Encoder::<G>::OF_GAME.size..]
            [..Encoder::<G>::OF_GAME.size];
        (Encoder::<G>::OF_GAME.encode)(
            &position,
            &slot.recall,
            observation,
            &mut rows.masks[row * Encoder::<G>::OF_GAME.actions..][..Encoder::<G>::OF_GAME.actions],
        );
        rows.seats[row] = position.seat;
        rows.deals[row] = slot.game.origin().1 & !TRAINING_DEALS;
    }
    Ok(())
}

/// Plays until the caller has a move to make, or the game is over.
#[apply(multiversioned)]
fn play_others<G: Game>(slot: &mut Slot<G>, crew: &mut Crew<G>, skips_forced: bool) -> Result<()> {
    while let Some(seat) = slot.game.to_move() {
        let player = if seat % G::SIDES == slot.seat % G::SIDES {
            &mut crew.partner
        } else {
            &mut crew.opponent
        };
        let mv = match player.as_mut().filter(|_| seat != slot.seat) {
            Some(player) => Some(player.choose_in(slot.game.world(), &mut slot.rngs[seat])?),
            None if skips_forced => slot.forced_move(),
            None => None,
        };
        let Some(mv) = mv else { break };
        if crew.halt.is_raised() {
            return Err(Error::interrupted("halted"));
        }
        slot.play(mv);
    }
    Ok(())
}

impl<G: Game> Slot<G> {
    fn mover(&self) -> usize {
        self.game.to_move().unwrap_or(0)
    }

    #[inline(always)]
    fn play(&mut self, mv: G::Move) {
        (Encoder::<G>::OF_GAME.remember)(
            &mut self.recall,
            G::mover_view(&self.game.world().state).table,
            mv,
        );
        self.game.world_mut().step(mv);
        if self.game.is_over() {
            self.recall = Recall::default();
            self.owes = true;
            self.game.next_hand();
        }
    }

    #[inline(always)]
    fn forced_move(&self) -> Option<G::Move> {
        (Encoder::<G>::OF_GAME.forced)(G::mover_view(&self.game.world().state))
    }

    fn pay(&mut self, rewards: &mut [f32]) {
        for ((reward, paid), margin) in
            rewards.iter_mut().zip(&mut self.paid).zip(self.game.margins())
        {
            *reward = (margin - std::mem::replace(paid, margin)) as f32;
        }
        self.owes = false;
    }

    /// Goes on to the next deal in which the caller has a move to make.
    fn restart(&mut self, stride: u64, crew: &mut Crew<G>, skips_forced: bool) -> Result<()> {
        loop {
            self.game.restart(self.next_deal | TRAINING_DEALS);
            self.next_deal = self.next_deal.wrapping_add(stride);
            self.recall = Recall::default();
            self.paid = [0.0; MAX_SEATS];
            self.owes = false;
            if crew.opponent.is_some() || crew.partner.is_some() {
                self.rngs.clear();
                self.rngs.extend((0..G::SEATS).map(|seat| self.game.stream(seat, 0)));
            }
            play_others(self, crew, skips_forced)?;
            if !self.game.is_over() {
                return Ok(());
            }
        }
    }
}
