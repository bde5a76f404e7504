//! One hand with all its cards, whether dealt or guessed.

use std::fmt;

use super::{Game, GameExt, Goal, Position, Stakes, Start, View, view::History};
use crate::{
    cards::{Card, CardSet},
    error::{Result, refuse},
    rng::Rng,
};

/// One hand with every card known: the hand of a [`Match`](crate::Match), or a guess to play out in
/// search. It is `Copy`, and playing a move allocates nothing.
///
/// ```
/// use cardlab::{Match, Pishti, Registry, Rng};
///
/// let game = Match::<Pishti>::hand(1, 0);
/// let mut rng = Rng::new(1);
/// let mut counter = Registry::new().player::<Pishti>("counter")?;
/// let mut world = game.position().unwrap().sample(&mut rng);
/// while let Some(position) = world.position() {
///     let card = counter.choose(&position, &mut rng)?;
///     world.play(card)?;
/// }
/// let points = world.points().unwrap();
/// assert_eq!(world.reward(0), Some(f64::from(points[0]) - f64::from(points[1])));
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct World<G: Game> {
    pub(crate) state: G::State,
    pub(crate) rules: G::Rules,
    pub(crate) start: Start,
    pub(crate) stakes: Stakes,
    /// It takes a first move to fill the array with.
    history: Option<G::History>,
    played: usize,
}

impl<G: Game> World<G> {
    pub(crate) fn deal(rules: G::Rules, deck: &[Card], start: Start, stakes: Stakes) -> Self {
        Self { state: G::deal(rules, deck, start), rules, start, stakes, history: None, played: 0 }
    }

    /// This hand before its first move, if `deck` dealt it.
    pub(crate) fn rewound(&self, deck: &[Card]) -> Self {
        Self::deal(self.rules, deck, self.start, self.stakes)
    }

    /// Deals again, without the cost of a new history.
    #[inline(always)]
    pub(super) fn redeal(&mut self, deck: &[Card], start: Start, stakes: Stakes) {
        self.state = G::deal(self.rules, deck, start);
        self.start = start;
        self.stakes = stakes;
        self.played = 0;
    }

    /// The seat to move, or `None` once the hand is over.
    #[inline(always)]
    pub fn to_move(&self) -> Option<usize> {
        G::mover(&self.state)
    }

    /// What the seat to move knows, or `None` once the hand is over.
    #[inline(always)]
    pub fn position(&self) -> Option<Position<'_, G>> {
        let seat = self.to_move()?;
        Some(self.position_with(G::mover_view(&self.state), seat))
    }

    #[inline(always)]
    fn position_with<'a>(&'a self, view: View<'a, G>, seat: usize) -> Position<'a, G> {
        Position {
            view,
            seat,
            rules: self.rules,
            start: self.start,
            stakes: self.stakes,
            moves: self.moves(),
        }
    }

    /// The game's own state, with every card.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// What any seat knows.
    ///
    /// # Panics
    ///
    /// If the game has no such seat.
    #[track_caller]
    #[inline(always)]
    pub fn position_of(&self, seat: usize) -> Position<'_, G> {
        assert!(seat < G::SEATS, "{} has no seat {seat}", G::NAME);
        self.position_with(G::view(&self.state, seat), seat)
    }

    /// The cards that each seat holds.
    pub fn hands(&self) -> Vec<CardSet> {
        (0..G::SEATS).map(|seat| G::view(&self.state, seat).hand.into_iter().collect()).collect()
    }

    /// Every move so far, by all seats.
    #[inline(always)]
    pub fn moves(&self) -> &[G::Move] {
        self.history.as_ref().map_or(&[], |history| &history.as_ref()[..self.played])
    }

    /// The legal moves of the seat to move; none once the hand is over.
    pub fn legal_moves(&self) -> Vec<G::Move> {
        self.position().map_or(Vec::new(), |position| position.legal_moves())
    }

    /// Plays a move.
    ///
    /// # Errors
    ///
    /// If it is illegal. The message says why, and nothing has changed.
    pub fn play(&mut self, mv: G::Move) -> Result<()> {
        self.check(mv).map(|()| self.step(mv))
    }

    pub(super) fn check(&self, mv: G::Move) -> Result<()> {
        if self.is_over() {
            refuse!("the hand is over");
        }
        G::check(G::mover_view(&self.state), mv)
    }

    /// Plays a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn step(&mut self, mv: G::Move) {
        G::play(&mut self.state, mv);
        self.record(&[mv]);
    }

    /// Whether the game's `History` has room for another move.
    pub(crate) fn has_room(&self) -> bool {
        self.history.is_none_or(|history| self.played < history.as_ref().len())
    }

    /// Adds to the history moves that the state has had already.
    #[inline(always)]
    pub(crate) fn record(&mut self, moves: &[G::Move]) {
        let Some(&first) = moves.first() else { return };
        let history = self.history.get_or_insert_with(|| G::History::filled(first)).as_mut();
        let room = history.get_mut(self.played..self.played + moves.len());
        room.expect("the game's `History` has room for its longest hand").copy_from_slice(moves);
        self.played += moves.len();
    }

    /// Whether the hand is over.
    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.to_move().is_none()
    }

    /// Whether further play can no longer change [`Self::reward`], as when the places that
    /// score have been taken.
    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        G::is_settled(&self.state, &Goal::new::<G>(self.stakes))
    }

    /// Each seat's points for the hand, once it is over. Partners have the same. If any is
    /// negative, all are counted from the lowest.
    ///
    /// ```
    /// use cardlab::{Match, Pishti, Registry, Rng};
    ///
    /// let mut world = *Match::<Pishti>::hand(1, 0).world();
    /// Registry::new().player("greedy")?.play_out(&mut world, &mut Rng::new(1))?;
    /// assert!(world.points().unwrap().iter().sum::<u32>() >= 13);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn points(&self) -> Option<Vec<u32>> {
        let points = self.signed_points()?;
        let floor = points.iter().fold(0, |floor, &points| points.min(floor));
        Some(points.into_iter().map(|points| points.abs_diff(floor)).collect())
    }

    /// As [`Self::points`], with negative ones as they are.
    pub fn signed_points(&self) -> Option<Vec<i32>> {
        self.is_over().then(|| G::all_points(&self.state)[..G::SEATS].to_vec())
    }

    /// What built-in search maximises for a seat, once the hand is settled. That is its side's
    /// margin or, near the end of a game, its chance of winning scaled to about the same size.
    ///
    /// ```
    /// use cardlab::{Match, Pishti, Registry, Rng};
    ///
    /// let mut world = *Match::<Pishti>::hand(1, 0).world();
    /// Registry::new().player("greedy")?.play_out(&mut world, &mut Rng::new(1))?;
    /// assert_eq!(world.reward(0).unwrap(), -world.reward(1).unwrap());
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn reward(&self, seat: usize) -> Option<f64> {
        let is_known = seat < G::SEATS && self.is_settled();
        is_known.then(|| Goal::new::<G>(self.stakes).rewards::<G>(&self.state)[seat].into())
    }

    /// The stakes with the points of the finished hand.
    #[inline(always)]
    pub(crate) fn stakes_after(&self) -> Stakes {
        let mut stakes = self.stakes;
        stakes.add::<G>(G::all_points(&self.state));
        stakes
    }
}

impl<G: Game> fmt::Debug for World<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("state", &self.state)
            .field("moves", &self.moves())
            .finish_non_exhaustive()
    }
}

/// The only ways from a position to hidden cards.
impl<G: Game> Position<'_, G> {
    /// Guesses the hidden cards, uniformly among the ways that fit what the seat knows.
    ///
    /// ```
    /// use cardlab::{Match, Pishti, Rng};
    ///
    /// let game = Match::<Pishti>::hand(1, 0);
    /// let position = game.position().unwrap();
    /// let guess = position.sample(&mut Rng::new(1));
    /// assert_eq!(guess.hands()[0], position.hand());
    /// assert_ne!(guess.hands()[1], game.world().hands()[1]);
    /// ```
    pub fn sample(&self, rng: &mut Rng) -> World<G> {
        self.with_state(G::sample(self.view, self.seat, rng))
    }

    /// The world with these hidden cards. `hands` has every seat's, this one's too. `undealt` has
    /// the other unseen cards in the order of the deck: any face-down ones, and then the stock.
    ///
    /// ```
    /// use cardlab::{Card, Match, Pishti};
    ///
    /// let game = Match::<Pishti>::hand(1, 0);
    /// let position = game.position().unwrap();
    /// let unseen: Vec<Card> = position.unseen().into_iter().collect();
    /// let hands = [position.hand(), unseen[..4].iter().collect()];
    /// assert_eq!(position.world(&hands, &unseen[4..])?.hands(), hands);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they do not fit what the seat knows.
    pub fn world(&self, hands: &[CardSet], undealt: &[Card]) -> Result<World<G>> {
        let sizes: Vec<usize> = hands.iter().map(|hand| hand.len()).collect();
        if sizes != self.counts() {
            refuse!("the seats hold {:?} cards, not {sizes:?}", self.counts());
        }
        if hands[self.seat] != self.hand() {
            refuse!("seat {} holds {}, not {}", self.seat, self.hand(), hands[self.seat]);
        }
        let named: Vec<Card> =
            hands.iter().copied().flatten().chain(undealt.iter().copied()).collect();
        let hidden = CardSet::distinct(&named)? - self.hand();
        match (hidden - self.unseen(), self.unseen() - hidden) {
            (CardSet::EMPTY, CardSet::EMPTY) => {
                Ok(self.with_state(G::arrange(self.view, hands, undealt)?))
            }
            (CardSet::EMPTY, missing) => refuse!("the hidden cards lack {missing}"),
            (seen, _) => refuse!("not hidden from this seat: {seen}"),
        }
    }

    /// The world of a state that fits this position.
    pub(crate) fn with_state(&self, state: G::State) -> World<G> {
        let Self { rules, start, stakes, .. } = *self;
        let mut world = World { state, rules, start, stakes, history: None, played: 0 };
        world.record(self.moves);
        world
    }
}
