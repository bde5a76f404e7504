//! Many games that are stepped at once, as reinforcement learning wants them.

mod slot;
mod snapshot;
mod step;
mod stepping;
#[cfg(test)]
mod tests;
mod workers;

use std::{fmt, hint::black_box};

use slot::Slot;
pub use slot::{NextGame, Reward, TRAINING_DEALS};
pub use step::{Step, StepBuffers};
use stepping::{Conduct, Crew, Task};
use workers::Workers;

use crate::{
    agent::Player,
    cpu::THREAD_LIMIT,
    error::{Error, Result, refuse},
    game::{Encoding, Game, Match, Unit, World},
    halt::Halt,
};

const GAME_LIMIT: usize = 1 << 18;
/// What a step may allocate for one game: the decks and streams of a new deal.
const DEAL_BYTES: usize = 768;

/// Games that are stepped together by the actions of an [`Encoding`], and start again by
/// themselves. Of `n` games, number `i` plays the [training deals](TRAINING_DEALS) `i`, `i + n`,
/// `i + 2n` and so on.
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
    tasks: Vec<Task<G::Move>>,
    /// One for each thread.
    crews: Vec<Crew<G>>,
    workers: Workers,
    conduct: Conduct,
    has_states: bool,
    is_running: bool,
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
        check_room(games, size_of::<Slot<G>>() + DEAL_BYTES)?;
        let first = first.forgetful();
        let (seed, deal) = first.origin();
        let slot = |number: usize| {
            let deal = deal.wrapping_add(number as u64);
            let seat = Some(number % G::SEATS);
            Slot::new(first.clone(), NextGame { seed, deal, stride: games as u64, seat })
        };
        Ok(Self {
            slots: (0..games).map(slot).collect(),
            tasks: vec![Task::Rest; games],
            crews: vec![Crew { opponents: Vec::new(), partner: Vec::new(), teacher: Vec::new() }],
            workers: Workers::default(),
            conduct: Conduct::default(),
            has_states: false,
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
    pub fn opponent(mut self, player: Player<G>) -> Result<Self> {
        self.set_opponents(&[player]).and(Ok(self))
    }

    /// As [`Self::opponent`], with one of `pool` drawn for each seat and hand. A new pool takes
    /// over the games in play. To or from an empty one, they need a [`reset`](Self::reset).
    ///
    /// ```
    /// use cardlab::{Match, Pits, Registry, VectorEnv};
    ///
    /// let registry = Registry::new();
    /// let mut env = VectorEnv::new(Match::<Pits>::hand(1, 0), 10)?;
    /// env.set_opponents(&[registry.player("random")?, registry.player("greedy")?])?;
    /// env.reset()?;
    /// assert!(env.opponents()[0].is_none() && env.opponents().contains(&Some(1)));
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Self::opponent`]; then nothing has changed.
    pub fn set_opponents(&mut self, pool: &[Player<G>]) -> Result<()> {
        let keeps_seats = pool.is_empty() == self.crews[0].opponents.is_empty();
        self.hire(pool, |crew| &mut crew.opponents)?;
        self.is_running &= keeps_seats;
        Ok(())
    }

    /// For each game and seat, which of the pool plays it in the present hand.
    pub fn opponents(&self) -> Vec<Option<usize>> {
        let pool = self.crews[0].opponents.len();
        let seats = self.slots.iter().flat_map(|slot| (0..G::SEATS).map(move |seat| (slot, seat)));
        seats.map(|(slot, seat)| slot.opponent(seat, pool)).collect()
    }

    /// Has `player` take the other seat of that side, which leaves the caller seat `i % G::SEATS`
    /// alone.
    ///
    /// # Errors
    ///
    /// As for [`Self::opponent`], and if the game has no partners.
    pub fn partner(mut self, player: Player<G>) -> Result<Self> {
        self.set_partner(player).and(Ok(self))
    }

    /// As [`Self::partner`]. A new partner takes over from an earlier one in the games in play.
    ///
    /// # Errors
    ///
    /// As for [`Self::partner`].
    pub fn set_partner(&mut self, player: Player<G>) -> Result<()> {
        if G::SIDES == G::SEATS {
            refuse!("{} has no partners", G::NAME);
        }
        let keeps_seats = !self.crews[0].partner.is_empty();
        self.hire(&[player], |crew| &mut crew.partner)?;
        self.is_running &= keeps_seats;
        Ok(())
    }

    /// Says whom [`Self::chances`] asks.
    ///
    /// # Errors
    ///
    /// As for [`Self::opponent`].
    pub fn set_teacher(&mut self, player: Player<G>) -> Result<()> {
        self.hire(&[player], |crew| &mut crew.teacher)
    }

    fn hire(
        &mut self,
        players: &[Player<G>],
        place: fn(&mut Crew<G>) -> &mut Vec<Player<G>>,
    ) -> Result<()> {
        if players.iter().any(|player| !player.factory().is_shared) {
            refuse!("an agent that plays in many games at once must be defined as `shared`");
        }
        let copies = self.crews.iter().map(|_| copied(players)).collect::<Result<Vec<_>>>()?;
        self.crews.iter_mut().zip(copies).for_each(|(crew, copy)| *place(crew) = copy);
        Ok(())
    }

    /// Plays by itself wherever only one action is legal, so that every row is a choice.
    #[must_use]
    pub fn skip_forced(mut self) -> Self {
        self.conduct.skips_forced = true;
        self
    }

    /// Ends a single hand once it [is settled](World::is_settled). Whole games are played out.
    #[must_use]
    pub fn end_early(mut self) -> Self {
        self.conduct.ends_early = self.unit() == Unit::Hand;
        self
    }

    /// Pays this, in place of the margin.
    #[must_use]
    pub fn reward(mut self, reward: Reward) -> Self {
        self.conduct.reward = reward;
        self
    }

    /// Fills [`Step::states`] too.
    #[must_use]
    pub fn states(self) -> Self {
        Self { has_states: true, ..self }
    }

    /// Shows the end of each game, with action 0 in its mask, as Gymnasium does. The next step
    /// ignores that row's action, and starts its next game.
    #[must_use]
    pub fn pause_at_ends(mut self) -> Self {
        self.conduct.pauses = true;
        self
    }

    /// Has an illegal action end its game with no reward, in place of failing the step.
    /// [`Self::step_into`] says which did.
    #[must_use]
    pub fn allow_forfeits(mut self) -> Self {
        self.conduct.forfeits = true;
        self
    }

    /// Has a step fail at an agent's next move once `halt` is raised. To cut that move short too,
    /// make the agent by [`Registry::player_with_halt`](crate::Registry::player_with_halt).
    #[must_use]
    pub fn halt(mut self, halt: &Halt) -> Self {
        self.set_halt(halt);
        self
    }

    /// As [`Self::halt`], in place.
    pub fn set_halt(&mut self, halt: &Halt) {
        self.conduct.halt = halt.clone();
    }

    /// Shares each step among threads, which stand by between steps. The results are the same.
    ///
    /// # Errors
    ///
    /// Unless `threads` is from 1 to 1,024, or if an agent cannot be made for each.
    pub fn threads(mut self, threads: usize) -> Result<Self> {
        if !(1..=THREAD_LIMIT).contains(&threads) {
            refuse!("the number of threads must be from 1 to {THREAD_LIMIT}, not {threads}");
        }
        let first = &self.crews[0];
        let crews = (0..threads.min(self.slots.len())).map(|_| {
            Ok(Crew {
                opponents: copied(&first.opponents)?,
                partner: copied(&first.partner)?,
                teacher: copied(&first.teacher)?,
            })
        });
        self.crews = crews.collect::<Result<_>>()?;
        Ok(self)
    }

    /// What each row plays next, to read or change.
    ///
    /// ```
    /// use cardlab::{Match, Pishti, VectorEnv};
    ///
    /// let mut env = VectorEnv::new(Match::<Pishti>::hand(1, 0), 2)?;
    /// env.next_games().for_each(|next| next.deal = 7);
    /// assert_eq!(env.reset()?.deals, [7, 7]);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn next_games(&mut self) -> impl Iterator<Item = &mut NextGame> {
        self.slots.iter_mut().map(|slot| &mut slot.next)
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
        self.new_step(|env, out| env.reset_into(out))
    }

    /// As [`Self::reset`], into the caller's buffers.
    ///
    /// # Errors
    ///
    /// As for [`Self::reset`], and if a buffer has the wrong length.
    pub fn reset_into(&mut self, out: StepBuffers<'_>) -> Result<()> {
        self.run(None, out).map(drop)
    }

    /// Plays one action in each game, and goes on until the caller is to move again.
    ///
    /// # Errors
    ///
    /// If an action is illegal, there is not one for each game, or memory runs out; then nothing
    /// has changed. If an agent fails or is halted, the games need a [`reset`](Self::reset).
    pub fn step(&mut self, actions: &[usize]) -> Result<Step> {
        self.new_step(|env, out| env.step_into(actions, out).map(drop))
    }

    /// As [`Self::step`], into the caller's buffers. It returns the games that were
    /// [forfeited](Self::allow_forfeits).
    ///
    /// ```
    /// use cardlab::{Match, Pishti, StepBuffers, VectorEnv};
    ///
    /// let mut env = VectorEnv::new(Match::<Pishti>::hand(1, 0), 1)?;
    /// let action = env.reset()?.masks.iter().position(|&on| on).unwrap();
    /// let seats = &mut [0];
    /// let out = StepBuffers {
    ///     observations: &mut [0; 261],
    ///     masks: &mut [false; 15],
    ///     seats,
    ///     rewards: &mut [0.0; 2],
    ///     done: &mut [false],
    ///     winners: &mut [0],
    ///     deals: &mut [0],
    ///     states: &mut [],
    /// };
    /// env.step_into(&[action], out)?;
    /// assert_eq!(seats, &[1]);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Self::step`], and if a buffer has the wrong length.
    pub fn step_into(&mut self, actions: &[usize], out: StepBuffers<'_>) -> Result<Vec<usize>> {
        self.check_running()?;
        let games = self.slots.len();
        if actions.len() != games {
            refuse!("there must be an action for each of the {games} games, not {}", actions.len());
        }
        self.run(Some(actions), out)
    }

    /// For each game, the [teacher's](Self::set_teacher) probability of each action. One that does
    /// not know its own gives 1 to the move that it picks. No game changes.
    ///
    /// ```
    /// use cardlab::{Match, Pishti, Registry, VectorEnv};
    ///
    /// let mut env = VectorEnv::new(Match::<Pishti>::hand(1, 0), 2)?;
    /// env.set_teacher(Registry::new().player("random")?)?;
    /// env.reset()?;
    /// assert_eq!(env.chances()?.iter().sum::<f32>(), 2.0);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no teacher, or it fails or is halted, or the games have not begun.
    pub fn chances(&mut self) -> Result<Vec<f32>> {
        self.check_running()?;
        if self.crews[0].teacher.is_empty() {
            refuse!("there is no `teacher` to ask");
        }
        let [_, actions] = Encoding::sizes::<G>();
        let games = self.slots.len();
        check_room(games, actions * size_of::<f32>())?;
        let mut chances = vec![0.0; games * actions];
        let size = stepping::chunk_size(games, self.crews.len());
        let mut chunks: Vec<_> = chances.chunks_mut(size * actions).zip(0..).collect();
        self.workers.for_each(&mut self.crews, &mut chunks, |crew, (rows, number)| {
            rows.chunks_mut(actions).zip(*number * size..).try_for_each(|(row, game)| {
                let taught = stepping::teach(&self.slots[game], &mut crew.teacher[0], row);
                self.conduct.halt.check().and(taught.map_err(stepping::in_game(game)))
            })
        })?;
        Ok(chances)
    }

    /// The games as text, for [`Self::restore`].
    pub fn snapshot(&self) -> String {
        snapshot::save(&self.slots, self.is_running)
    }

    /// Goes on from the [snapshot](Self::snapshot) of an environment that was set up like this one.
    ///
    /// ```
    /// use cardlab::{Match, Pits, VectorEnv};
    ///
    /// let mut env = VectorEnv::new(Match::<Pits>::game(1, 0), 2)?;
    /// let mut copy = VectorEnv::new(Match::<Pits>::game(1, 0), 2)?;
    /// env.reset()?;
    /// copy.restore(&env.snapshot())?;
    /// assert_eq!(copy.reset()?, env.reset()?);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is damaged, or of other games. They then need a [`reset`](Self::reset).
    pub fn restore(&mut self, snapshot: &str) -> Result<()> {
        self.is_running = false;
        self.is_running = snapshot::restore(&mut self.slots, self.crews[0].has_seats(), snapshot)?;
        Ok(())
    }

    fn unit(&self) -> Unit {
        self.slots[0].game.world().stakes.unit
    }

    fn check_running(&self) -> Result<()> {
        if !self.is_running {
            refuse!("the games have not begun, or a step was cut short: call `reset` first");
        }
        Ok(())
    }

    fn new_step(
        &mut self,
        fill: impl FnOnce(&mut Self, StepBuffers<'_>) -> Result<()>,
    ) -> Result<Step> {
        let [size, actions] = Encoding::sizes::<G>();
        let state_size = if self.has_states { Encoding::state_size::<G>() } else { 0 };
        check_room(self.slots.len(), size + actions + state_size + DEAL_BYTES)?;
        Step::filled_by::<G>(self.slots.len(), self.has_states, |out| fill(self, out))
    }

    /// Without actions, it starts every game anew.
    fn run(&mut self, actions: Option<&[usize]>, out: StepBuffers<'_>) -> Result<Vec<usize>> {
        out.check::<G>(self.slots.len())?;
        if actions.is_none() || self.unit() == Unit::Game {
            check_room(self.slots.len(), DEAL_BYTES)?;
        }
        let Self { slots, tasks, crews, workers, conduct, is_running, .. } = self;
        if actions.is_none() {
            tasks.fill(Task::Restart);
        }
        let chunks = &mut stepping::chunks(slots, tasks, out, crews.len());
        let forfeits = conduct.forfeits;
        if let Some(actions) = actions {
            workers
                .for_each(crews, chunks, |_, chunk| stepping::decode(chunk, actions, forfeits))?;
        }
        let forfeited = if forfeits { stepping::forfeited(chunks) } else { Vec::new() };
        *is_running = false;
        stepping::play(chunks, crews, workers, conduct)?;
        *is_running = true;
        Ok(forfeited)
    }
}

impl<G: Game> fmt::Debug for VectorEnv<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VectorEnv").field("games", &self.slots.len()).finish_non_exhaustive()
    }
}

fn copied<G: Game>(players: &[Player<G>]) -> Result<Vec<Player<G>>> {
    players.iter().map(Player::another).collect()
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
