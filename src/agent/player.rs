//! The caller's side of an agent: making it, asking it, and checking what it says.

use std::{fmt, sync::Arc};

use super::{Agent, Assessment, Chances, Quick, Rated, Remarks, Truth, Turn};
use crate::{
    error::{Error, Result, refuse},
    game::{Game, MAX_SEATS, Position, World},
    rng::Rng,
};

/// The most games that a thread keeps in flight.
pub(super) const BATCH_LIMIT: usize = 1 << 16;

type Make<G> = dyn Fn() -> Result<Box<dyn Agent<G>>> + Send + Sync;

/// An agent with all its parameters, which any thread can make players of.
#[derive(Clone)]
pub(crate) struct Factory<G: Game> {
    pub(super) make: Arc<Make<G>>,
    /// The policy that it follows, if it does.
    pub(crate) quick: Option<Arc<dyn Quick<G>>>,
    /// Whether one instance serves every seat and game.
    pub(crate) is_shared: bool,
    /// Whether each seat at each table has its own instance, kept from game to game.
    pub(crate) is_per_seat: bool,
    /// How many positions it would be asked about at once.
    pub(crate) batch: usize,
    pub(super) cheats: bool,
    /// Whether its moves are legal without a check.
    pub(crate) is_built_in: bool,
}

impl<G: Game> Factory<G> {
    /// Makes one instance, to see that it can be done.
    pub(crate) fn check(&self) -> Result<()> {
        (self.make)().map(drop)
    }

    /// Whether one instance serves everyone, and so has nothing to remember.
    #[inline(always)]
    pub(crate) fn is_memoryless(&self) -> bool {
        self.is_shared && !self.is_per_seat
    }

    /// A player that makes each instance when its seat first moves.
    pub(crate) fn lazy_player(&self) -> Player<G> {
        Player { factory: self.clone(), instances: Default::default() }
    }

    /// A shared agent is made now, and says what only an instance knows.
    pub(crate) fn player(&self) -> Result<Player<G>> {
        let mut player = self.lazy_player();
        if !self.is_shared {
            return Ok(player);
        }
        let instance = player.instance(0)?;
        if let Some(make) = instance.maker() {
            let own = Self { make, is_shared: false, is_per_seat: false, batch: 1, ..self.clone() };
            return Ok(own.lazy_player());
        }
        let batch = instance.batch_size().map_or(self.batch, |games| games.clamp(1, BATCH_LIMIT));
        player.factory.batch = if self.is_per_seat { 1 } else { batch };
        Ok(player)
    }
}

/// An agent that is ready to be asked, from [`Registry::player`](crate::Registry::player). Every
/// move that it returns is legal.
///
/// ```
/// use cardlab::{Match, Pishti, Registry, Rng};
///
/// let registry = Registry::new();
/// let game = Match::<Pishti>::hand(1, 0);
/// let position = game.position().unwrap();
///
/// let advice = registry.player::<Pishti>("mc:rollouts=4000")?.rate(&position, &mut Rng::new(1))?;
/// assert!(advice.moves[0].value >= advice.moves[3].value);
///
/// let chances = registry.player::<Pishti>("random")?.chances(&position)?.unwrap();
/// assert_eq!(chances[0].1, 0.25);
/// # Ok::<(), cardlab::Error>(())
/// ```
pub struct Player<G: Game> {
    factory: Factory<G>,
    /// By seat. An agent with no memory has the first alone.
    instances: [Option<Box<dyn Agent<G>>>; MAX_SEATS],
}

impl<G: Game> Player<G> {
    pub(crate) fn factory(&self) -> &Factory<G> {
        &self.factory
    }

    #[inline(always)]
    fn instance(&mut self, seat: usize) -> Result<&mut dyn Agent<G>> {
        Ok(match &mut self.instances[if self.factory.is_memoryless() { 0 } else { seat }] {
            Some(agent) => &mut **agent,
            none => &mut **none.insert((self.factory.make)().map_err(Error::into_fatal)?),
        })
    }

    #[inline(always)]
    fn agent_for(&mut self, position: &Position<'_, G>) -> Result<&mut dyn Agent<G>> {
        position.check_turn()?;
        self.instance(position.seat)
    }

    #[inline(always)]
    fn checked(&self, position: &Position<'_, G>, mv: G::Move) -> Result<G::Move> {
        if !self.factory.is_built_in {
            G::check(position.view, mv)
                .map_err(|why| Error::failed(format!("it played {mv}: {why}")))?;
        }
        Ok(mv)
    }

    /// Forgets the last game. Call it between games, for an agent that is not
    /// [`shared`](crate::Definition::shared).
    pub fn begin_game(&mut self) {
        if !self.factory.is_shared {
            self.instances = Default::default();
        }
    }

    /// Drops all that it remembers, a bot's processes too, before it meets a deal again.
    pub(crate) fn forget(&mut self) {
        if !self.factory.is_memoryless() {
            self.instances = Default::default();
        }
    }

    /// Another player of the same agent, which remembers nothing of this one's.
    pub(crate) fn another(&self) -> Result<Self> {
        self.factory.player()
    }

    /// The agent's move.
    ///
    /// # Errors
    ///
    /// If the position's seat is not to move, or the agent fails or picks an illegal move.
    #[inline]
    pub fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> Result<G::Move> {
        let mv = self.agent_for(position)?.try_choose(position, rng)?;
        self.checked(position, mv)
    }

    /// The move of the seat to move in `world`. The agent is shown that seat's position alone,
    /// unless it is `cheat`.
    ///
    /// # Errors
    ///
    /// If the hand is over, or the agent fails or picks an illegal move.
    #[inline]
    pub fn choose_in(&mut self, world: &World<G>, rng: &mut Rng) -> Result<G::Move> {
        let Some(position) = world.position() else { refuse!("the hand is over") };
        if self.factory.cheats {
            return self.instance(position.seat)?.cheat(&position, Truth(&world.state), rng);
        }
        self.choose(&position, rng)
    }

    /// What the agent has to say of the move that it was just asked for in `seat`.
    pub(crate) fn remarks(&mut self, seat: usize) -> Remarks {
        let instance = &mut self.instances[if self.factory.is_memoryless() { 0 } else { seat }];
        instance.as_mut().map(|agent| agent.remarks()).unwrap_or_default()
    }

    /// Has it asked about one position at a time.
    pub(crate) fn unbatch(&mut self) {
        self.factory.batch = 1;
    }

    /// The move of a batched agent in `world`, if it need not wait for a batch.
    pub(crate) fn forced_in(&mut self, world: &World<G>, rng: &mut Rng) -> Result<Option<G::Move>> {
        let Some(position) = world.position().filter(|_| self.factory.is_memoryless()) else {
            return Ok(None);
        };
        let forced = self.instance(0)?.forced_move(&position, rng);
        forced.map(|mv| self.checked(&position, mv)).transpose()
    }

    /// A move for each of `turns`, which are from different games.
    pub(crate) fn choose_batch(&mut self, turns: &mut [Turn<'_, G>]) -> Result<Vec<G::Move>> {
        if !self.factory.is_shared {
            let choose = |turn: &mut Turn<'_, G>| self.another()?.choose(&turn.position, turn.rng);
            return turns.iter_mut().map(choose).collect();
        }
        if self.factory.is_per_seat {
            return turns.iter_mut().map(|turn| self.choose(&turn.position, turn.rng)).collect();
        }
        turns.iter().try_for_each(|turn| turn.position.check_turn())?;
        let moves = self.instance(0)?.choose_batch(turns)?;
        if moves.len() != turns.len() {
            let problem = format!("it gave {} moves for {} positions", moves.len(), turns.len());
            return Err(Error::failed(problem));
        }
        turns.iter().zip(moves).map(|(turn, mv)| self.checked(&turn.position, mv)).collect()
    }

    /// Plays every seat of `world`, as a new game, until the hand [is settled](World::is_settled).
    ///
    /// ```
    /// use cardlab::{Match, Pishti, Registry, Rng};
    ///
    /// let mut world = *Match::<Pishti>::hand(1, 0).world();
    /// Registry::new().player("greedy")?.play_out(&mut world, &mut Rng::new(1))?;
    /// assert!(world.is_over());
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the agent fails or picks an illegal move.
    pub fn play_out(&mut self, world: &mut World<G>, rng: &mut Rng) -> Result<()> {
        self.begin_game();
        while !world.is_settled() {
            let mv = self.choose_in(world, rng)?;
            world.step(mv);
        }
        Ok(())
    }

    /// Every legal move, best first. One that differs from a rated move only in suits that do not
    /// matter shares its value, and one that the agent did not weigh has none. If the agent rates
    /// nothing, its choice comes first.
    ///
    /// ```
    /// use cardlab::{Match, Pishti, Registry, Rng};
    ///
    /// let game = Match::<Pishti>::hand(1, 0);
    /// let position = game.position().unwrap();
    /// let mut mc = Registry::new().player("mc:rollouts=100")?;
    /// let rated = mc.rate(&position, &mut Rng::new(1))?.moves;
    /// assert!(rated[0].value >= rated[1].value && rated[0].error.is_some());
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Self::choose`].
    pub fn rate(
        &mut self,
        position: &Position<'_, G>,
        rng: &mut Rng,
    ) -> Result<Assessment<G::Move>> {
        let (scale, rated) = match self.agent_for(position)?.rate(position, rng)? {
            Some(Assessment { scale, moves }) => (scale, moves),
            None => (position.scale(), vec![Rated::new(self.choose(position, rng)?, None)]),
        };
        rated.iter().try_for_each(|rated| self.checked(position, rated.mv).map(drop))?;
        let place_of = |mv| rated.iter().position(|other| other.mv == mv);
        let placed = |mv| {
            let place = place_of(mv).or_else(|| place_of(G::representative(position.view, mv)?));
            (place.unwrap_or(rated.len()), place_of(mv).is_none(), mv)
        };
        let mut legal: Vec<_> = position.legal_moves().into_iter().map(placed).collect();
        legal.sort_by_key(|&(place, is_stand_in, _)| (place, is_stand_in));
        let rate = |(place, _, mv): (usize, _, _)| {
            rated.get(place).map_or(Rated::new(mv, None), |rated| Rated { mv, ..*rated })
        };
        Ok(Assessment::new(scale, legal.into_iter().map(rate).collect()))
    }

    /// The chance of each move that the agent might play, or `None` if it does not know them.
    ///
    /// ```
    /// use cardlab::{Match, Pishti, Registry};
    ///
    /// let game = Match::<Pishti>::hand(1, 0);
    /// let position = game.position().unwrap();
    /// let chances = Registry::new().player("random")?.chances(&position)?.unwrap();
    /// assert!(chances.iter().all(|&(_, chance)| chance == 0.25));
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Self::choose`], and if the chances are negative or do not add up to 1.
    pub fn chances(&mut self, position: &Position<'_, G>) -> Result<Option<Chances<G::Move>>> {
        let chances = self.agent_for(position)?.chances(position)?;
        chances.iter().try_for_each(|chances| self.check_chances(position, chances))?;
        Ok(chances)
    }

    /// The same for some positions of one seat. There must be at least one.
    pub(crate) fn chances_batch(
        &mut self,
        positions: &[Position<'_, G>],
    ) -> Result<Option<Vec<Chances<G::Move>>>> {
        let batch = self.agent_for(&positions[0])?.chances_batch(positions)?;
        let Some(batch) = batch.filter(|batch| batch.len() == positions.len()) else {
            return Ok(None);
        };
        for (position, chances) in positions.iter().zip(&batch) {
            self.check_chances(position, chances)?;
        }
        Ok(Some(batch))
    }

    fn check_chances(&self, position: &Position<'_, G>, chances: &[(G::Move, f64)]) -> Result<()> {
        chances.iter().try_for_each(|&(mv, _)| self.checked(position, mv).map(drop))?;
        let total: f64 = chances.iter().map(|&(_, chance)| chance).sum();
        if chances.iter().all(|&(_, chance)| chance >= 0.0) && (total - 1.0).abs() < 1e-3 {
            return Ok(());
        }
        Err(Error::failed(format!(
            "its chances must be 0 or more and add up to 1, and they add up to {total}"
        )))
    }
}

impl<G: Game> fmt::Debug for Player<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").finish_non_exhaustive()
    }
}
