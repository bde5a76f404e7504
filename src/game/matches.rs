//! The one loop of dealing, playing, scoring and starting the next hand.

use std::{marker::PhantomData, sync::Arc};

use super::{
    Event, Game, GameExt, Points, Position, Stakes, Start, Streams, Unit, World, check_deck,
};
use crate::{
    cards::Card,
    error::{Result, refuse},
    rng::Rng,
    settings::Settings,
};

/// A game, or a single hand, that you step move by move. It deals each hand as the last one ends.
///
/// ```
/// use cardlab::{Match, Pits, Registry};
///
/// let mut greedy = Registry::new().player::<Pits>("greedy")?;
/// let mut game = Match::<Pits>::game(1, 0);
/// let mut streams: Vec<_> = (0..5).map(|seat| game.stream(seat, 0)).collect();
/// while let Some(position) = game.position() {
///     let mv = greedy.choose(&position, &mut streams[position.seat()])?;
///     game.play(mv)?;
/// }
/// assert!(game.scores()[game.winner().unwrap()] >= 11);
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Match<G: Game> {
    seed: u64,
    streams: Streams,
    deal: u64,
    /// The deck before it is shuffled.
    cards: Arc<[Card]>,
    /// The decks that were given, or shuffled so far, end to end. A deal that is played again keeps
    /// them.
    decks: Vec<Card>,
    /// How the first hand starts.
    opening: (Start, Stakes),
    world: World<G>,
    hand_number: usize,
    /// The hands before this one, unless nobody will ask for them.
    earlier: Option<Vec<World<G>>>,
}

impl<G: Game> Match<G> {
    /// A single hand by the default rules, with the deck that a tournament of this seed has on that
    /// deal.
    pub fn hand(seed: u64, deal: u64) -> Self {
        Self::new(&Settings::defaults(&G::known_options()), Unit::Hand, seed, deal)
    }

    /// A whole game by the default rules, with the decks that a tournament of this seed has on that
    /// deal.
    pub fn game(seed: u64, deal: u64) -> Self {
        Self::new(&Settings::defaults(&G::known_options()), Unit::Game, seed, deal)
    }

    /// Starts to describe a match with other rules, or with your own decks.
    pub fn builder() -> MatchBuilder<G> {
        MatchBuilder {
            unit: Unit::Hand,
            rules: Vec::new(),
            seed: 1,
            deal: 0,
            decks: Vec::new(),
            game: PhantomData,
        }
    }

    /// The match that goes on from `world`, with its later hands shuffled by `seed`.
    ///
    /// ```
    /// use cardlab::{Match, Pishti, Rng};
    ///
    /// let game = Match::<Pishti>::hand(1, 0);
    /// let guess = game.position_of(0).sample(&mut Rng::new(1));
    /// assert_eq!(Match::from_world(guess, 1).legal_moves(), game.legal_moves());
    /// ```
    ///
    /// # Panics
    ///
    /// If the game has no [`Game::undeal`]. The built-in ones do.
    pub fn from_world(world: World<G>, seed: u64) -> Self {
        let deck = G::undeal(&world.state, world.start, world.moves());
        let deck = deck
            .unwrap_or_else(|| panic!("{} needs `Game::undeal` to go on from a world", G::NAME));
        let mut game = Self::with_decks(world.rules, (world.start, world.stakes), seed, 0, deck);
        game.world = world;
        if world.is_over() {
            game.next_hand();
        }
        game
    }

    pub(crate) fn new(options: &Settings, unit: Unit, seed: u64, deal: u64) -> Self {
        Self::with_decks(
            G::rules(options),
            (Start::first::<G>(), Stakes::new(unit, options)),
            seed,
            deal,
            Vec::new(),
        )
    }

    pub(crate) fn with_decks(
        rules: G::Rules,
        opening: (Start, Stakes),
        seed: u64,
        deal: u64,
        mut decks: Vec<Card>,
    ) -> Self {
        let streams = Streams::new::<G>(seed);
        let cards: Arc<[Card]> = G::deck(rules).into();
        if decks.is_empty() {
            decks.extend_from_slice(&cards);
            streams.shuffle::<G>(rules, &mut decks, deal, 0);
        }
        let world = World::deal(rules, &decks[..cards.len()], opening.0, opening.1);
        Self {
            seed,
            streams,
            deal,
            cards,
            decks,
            opening,
            world,
            hand_number: 0,
            earlier: Some(Vec::new()),
        }
    }

    /// Keeps no earlier hands, which is faster.
    pub(crate) fn forgetful(self) -> Self {
        Self { earlier: None, ..self }
    }

    /// Starts again on a deal of the same seed, and allocates nothing. The same deal keeps its
    /// decks.
    ///
    /// ```
    /// use cardlab::{Match, Pishti};
    ///
    /// let mut game = Match::<Pishti>::hand(1, 0);
    /// game.restart(7);
    /// assert_eq!(game.world().hands(), Match::<Pishti>::hand(1, 7).world().hands());
    /// ```
    #[inline(always)]
    pub fn restart(&mut self, deal: u64) {
        if deal != self.deal {
            self.deal = deal;
            self.decks.clear();
        }
        self.earlier.iter_mut().for_each(Vec::clear);
        self.deal_hand(0, self.opening.0, self.opening.1);
    }

    /// Has the next [`Self::restart`] shuffle by another seed.
    #[inline(always)]
    pub(crate) fn reseed(&mut self, seed: u64) {
        if seed != self.seed {
            self.seed = seed;
            self.streams = Streams::new::<G>(seed);
            self.decks.clear();
        }
    }

    /// Goes to the start of any hand of any seed and deal, with these totals behind it.
    pub(crate) fn resume(&mut self, origin: (u64, u64), hand: usize, start: Start, totals: Points) {
        self.reseed(origin.0);
        self.restart(origin.1);
        let mut stakes = self.opening.1;
        stakes.add::<G>(totals);
        (0..=hand).for_each(|number| self.deal_hand(number, start, stakes));
    }

    #[inline(always)]
    fn deal_hand(&mut self, number: usize, start: Start, stakes: Stakes) {
        let first = number * self.cards.len();
        if first == self.decks.len() {
            self.decks.extend_from_slice(&self.cards);
            self.streams.shuffle::<G>(
                self.world.rules,
                &mut self.decks[first..],
                self.deal,
                number,
            );
        }
        self.hand_number = number;
        self.world.redeal(&self.decks[first..][..self.cards.len()], start, stakes);
    }

    /// Scores the finished hand, and deals another unless the match is decided. Says whether it
    /// did.
    #[inline(always)]
    pub(crate) fn next_hand(&mut self) -> bool {
        let stakes = self.world.stakes_after();
        if stakes.is_decided::<G>() {
            return false;
        }
        if let Some(earlier) = &mut self.earlier {
            earlier.push(self.world);
        }
        self.deal_hand(
            self.hand_number + 1,
            G::next_start(&self.world.state, self.world.start),
            stakes,
        );
        true
    }

    /// Gives the deck of the next hand that has none.
    pub(crate) fn add_deck(&mut self, deck: &[Card]) -> Result<()> {
        check_deck::<G>(self.world.rules, deck).map(|()| self.decks.extend_from_slice(deck))
    }

    /// For playing without checks or events. Call [`Self::next_hand`] once the hand is over.
    #[inline(always)]
    pub(crate) fn world_mut(&mut self) -> &mut World<G> {
        &mut self.world
    }

    /// The hand in play, with every card, or the last one once the match is over.
    #[inline(always)]
    pub fn world(&self) -> &World<G> {
        &self.world
    }

    /// Every hand so far, the present one last, each with its deck.
    pub fn hands(&self) -> impl Iterator<Item = (&World<G>, &[Card])> {
        self.earlier.iter().flatten().chain([&self.world]).zip(self.decks.chunks(self.cards.len()))
    }

    /// The number of the present hand, from 0.
    pub fn hand_number(&self) -> usize {
        self.hand_number
    }

    /// The seed and the deal that shuffle its decks.
    pub fn origin(&self) -> (u64, u64) {
        (self.seed, self.deal)
    }

    /// The decks that were given for hands which have not begun.
    pub(crate) fn decks_to_come(&self) -> impl Iterator<Item = &[Card]> {
        self.decks.chunks(self.cards.len()).skip(self.hand_number + 1)
    }

    /// The random stream that a tournament gives to a seat in one rotation of this deal.
    ///
    /// ```
    /// use cardlab::{Match, Pishti};
    ///
    /// let game = Match::<Pishti>::hand(1, 0);
    /// assert_eq!(game.stream(0, 0).word(), game.stream(0, 0).word());
    /// assert_ne!(game.stream(0, 0).word(), game.stream(1, 0).word());
    /// ```
    #[inline(always)]
    pub fn stream(&self, seat: usize, rotation: usize) -> Rng {
        self.streams.agent(self.deal, rotation, seat)
    }

    /// The seat to move, or `None` once the match is over.
    pub fn to_move(&self) -> Option<usize> {
        self.world.to_move()
    }

    /// Whether the match is over.
    pub fn is_over(&self) -> bool {
        self.world.is_over()
    }

    /// What the seat to move knows, or `None` once the match is over.
    #[inline(always)]
    pub fn position(&self) -> Option<Position<'_, G>> {
        self.world.position()
    }

    /// What any seat knows.
    ///
    /// # Panics
    ///
    /// If the game has no such seat.
    #[track_caller]
    pub fn position_of(&self, seat: usize) -> Position<'_, G> {
        self.world.position_of(seat)
    }

    /// The legal moves of the seat to move; none once the match is over.
    pub fn legal_moves(&self) -> Vec<G::Move> {
        self.world.legal_moves()
    }

    /// Plays a move, and says what it led to.
    ///
    /// ```
    /// use cardlab::{Match, Pishti};
    ///
    /// let mut game = Match::<Pishti>::hand(1, 0);
    /// let card = game.legal_moves()[0];
    /// game.play(card)?;
    /// assert!(game.play(card).is_err());
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is illegal. The message says why, and nothing has changed.
    pub fn play(&mut self, mv: G::Move) -> Result<Vec<Event>> {
        self.world.check(mv)?;
        let mut events = G::events(G::mover_view(&self.world.state).table, mv);
        self.world.step(mv);
        if let Some(points) = self.world.points() {
            events.push(Event::HandOver { points });
            if !self.next_hand() && self.world.stakes.unit == Unit::Game {
                events.extend(self.winner().map(|winner| Event::GameOver { winner }));
            }
        }
        Ok(events)
    }

    /// As [`Self::play`], but faster, since it makes no events.
    ///
    /// # Errors
    ///
    /// If the move is illegal.
    pub fn advance(&mut self, mv: G::Move) -> Result<()> {
        self.world.play(mv)?;
        if self.world.is_over() {
            self.next_hand();
        }
        Ok(())
    }

    /// Each seat's points from the finished hands. Partners have the same. If any is negative, all
    /// are counted from the lowest.
    pub fn scores(&self) -> Vec<u32> {
        self.standing().scores[..G::SEATS].to_vec()
    }

    /// As [`Self::scores`], with negative ones as they are.
    pub fn signed_scores(&self) -> Vec<i32> {
        self.standing().totals::<G>()[..G::SEATS].to_vec()
    }

    fn standing(&self) -> Stakes {
        if self.is_over() { self.world.stakes_after() } else { self.world.stakes }
    }

    /// Each seat's score less the mean of the other sides'. Partners have the same.
    ///
    /// ```
    /// use cardlab::{Match, PishtiTeams};
    ///
    /// let mut game = Match::<PishtiTeams>::hand(1, 0);
    /// while let Some(&card) = game.legal_moves().first() {
    ///     game.advance(card)?;
    /// }
    /// assert_eq!(game.margins()[0], -game.margins()[1]);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn margins(&self) -> Vec<f64> {
        let scores = self.scores();
        let total = scores[..G::SIDES].iter().sum::<u32>();
        let others = (G::SIDES - 1) as f64;
        scores.iter().map(|&own| f64::from(own) - f64::from(total - own) / others).collect()
    }

    /// The side that is alone in the lead, once the match is over. A single hand may have none.
    ///
    /// ```
    /// use cardlab::{Match, Pishti};
    ///
    /// let mut game = Match::<Pishti>::game(1, 0);
    /// while let Some(&card) = game.legal_moves().first() {
    ///     game.advance(card)?;
    /// }
    /// assert!(game.scores()[game.winner().unwrap()] >= 101);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn winner(&self) -> Option<usize> {
        self.is_over().then(|| self.world.stakes_after().leader::<G>())?
    }
}

/// Describes a [`Match`]. Unless told, it is a single hand by the default rules, on deal 0 of seed
/// 1.
///
/// ```
/// use cardlab::{Match, Pits, Unit};
///
/// let game = Match::<Pits>::builder().unit(Unit::Game).rule("target", 5).seed(7).start()?;
/// assert_eq!(game.position_of(0).target(), Some(5));
///
/// let (_, deck) = game.hands().next().unwrap();
/// let again = Match::<Pits>::builder().deck(deck).start()?;
/// assert_eq!(again.world().hands(), game.world().hands());
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct MatchBuilder<G: Game> {
    unit: Unit,
    rules: Vec<(String, String)>,
    seed: u64,
    deal: u64,
    decks: Vec<Vec<Card>>,
    game: PhantomData<G>,
}

impl<G: Game> MatchBuilder<G> {
    /// Plays a whole game, or a single hand.
    pub fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    /// Sets a rule option, such as `target` to `151`.
    ///
    /// ```
    /// use cardlab::{Match, Pishti, Unit};
    ///
    /// let game = Match::<Pishti>::builder().unit(Unit::Game).rule("target", 151).start()?;
    /// assert_eq!(game.position_of(0).target(), Some(151));
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn rule(mut self, key: &str, value: impl ToString) -> Self {
        self.rules.push((key.to_owned(), value.to_string()));
        self
    }

    /// Shuffles as a tournament of this seed does.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Shuffles as a tournament does for this deal.
    pub fn deal(self, deal: u64) -> Self {
        Self { deal, ..self }
    }

    /// Gives the deck of the next hand that has none. Hands beyond those are shuffled.
    pub fn deck(mut self, cards: &[Card]) -> Self {
        self.decks.push(cards.to_vec());
        self
    }

    /// Deals the first hand.
    ///
    /// # Errors
    ///
    /// If a rule option is unknown, or a deck is not one that these rules deal.
    pub fn start(self) -> Result<Match<G>> {
        let options =
            Settings::resolve(&format!("{} rule", G::NAME), &G::known_options(), self.rules)?;
        let rules = G::rules(&options);
        if self.unit == Unit::Hand && self.decks.len() > 1 {
            refuse!(
                "a single hand has one deck, not {}; a whole game may have more",
                self.decks.len()
            );
        }
        for (hand, cards) in self.decks.iter().enumerate() {
            check_deck::<G>(rules, cards).map_err(|why| why.at(format_args!("hand {hand}")))?;
        }
        let opening = (Start::first::<G>(), Stakes::new(self.unit, &options));
        Ok(Match::with_decks(rules, opening, self.seed, self.deal, self.decks.concat()))
    }
}
