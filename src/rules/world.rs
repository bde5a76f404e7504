//! One hand with all its cards, whether dealt or guessed.

use std::fmt;

use super::{Game, Goal, Position, Stakes, Start};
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
/// let (game, mut rng) = (Match::<Pishti>::hand(1, 0), Rng::new(1));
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
    pub(crate) start: Start,
    pub(crate) stakes: Stakes,
    history: G::History,
    played: usize,
}

impl<G: Game> World<G> {
    pub(crate) fn deal(rules: G::Rules, deck: &[Card], start: Start, stakes: Stakes) -> Self {
        Self { state: G::deal(rules, deck, start), start, stakes, history: G::BLANK_HISTORY, played: 0 }
    }

    /// This hand before its first move, if `deck` dealt it.
    pub(crate) fn rewound(&self, deck: &[Card]) -> Self {
        Self::deal(G::rules_at(G::view(&self.state).table), deck, self.start, self.stakes)
    }

    /// Deals again, without the cost of a new history.
    #[inline(always)]
    pub(super) fn redeal(&mut self, rules: G::Rules, deck: &[Card], start: Start, stakes: Stakes) {
        (self.state, self.start, self.stakes, self.played) = (G::deal(rules, deck, start), start, stakes, 0);
    }

    /// The seat to move, or `None` once the hand is over.
    #[inline(always)]
    pub fn to_move(&self) -> Option<usize> {
        G::to_move(&self.state)
    }

    /// What the seat to move knows, or `None` once the hand is over.
    #[inline(always)]
    pub fn position(&self) -> Option<Position<'_, G>> {
        let seat = self.to_move()?;
        Some(Position { view: G::view(&self.state), seat, start: self.start, stakes: self.stakes, moves: self.moves() })
    }

    /// What any seat knows.
    ///
    /// # Panics
    ///
    /// If the game has no such seat.
    #[track_caller]
    pub fn position_of(&self, seat: usize) -> Position<'_, G> {
        assert!(seat < G::SEATS, "{} has no seat {seat}", G::NAME);
        let view = G::view_of(&self.state, seat);
        Position { view, seat, start: self.start, stakes: self.stakes, moves: self.moves() }
    }

    /// The cards that each seat holds.
    pub fn hands(&self) -> Vec<CardSet> {
        (0..G::SEATS).map(|seat| G::view_of(&self.state, seat).hand).collect()
    }

    /// Every move so far, by all seats.
    #[inline(always)]
    pub fn moves(&self) -> &[G::Move] {
        &self.history.as_ref()[..self.played]
    }

    /// Each seat's points before this hand.
    pub(crate) fn scores(&self) -> &[u32] {
        &self.stakes.scores[..G::SEATS]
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
        G::check(G::view(&self.state), mv)
    }

    /// Plays a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn step(&mut self, mv: G::Move) {
        G::play(&mut self.state, mv);
        self.record(&[mv]);
    }

    /// Adds to the history moves that the state has had already.
    #[inline(always)]
    pub(crate) fn record(&mut self, moves: &[G::Move]) {
        self.history.as_mut()[self.played..][..moves.len()].copy_from_slice(moves);
        self.played += moves.len();
    }

    /// Whether the hand is over.
    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.to_move().is_none()
    }

    /// Whether further play can no longer change [`Self::reward`]. A single hand of Pits is settled
    /// once two seats are out.
    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        G::is_settled(&self.state, &Goal::new::<G>(self.stakes))
    }

    /// Each seat's points for the hand, once it is over. Partners have the same.
    pub fn points(&self) -> Option<Vec<u32>> {
        self.is_over().then(|| G::points(&self.state)[..G::SEATS].to_vec())
    }

    /// What built-in search maximises for a seat, once the hand is settled. That is its side's margin
    /// or, near the end of a game, its chance of winning scaled to about the same size.
    pub fn reward(&self, seat: usize) -> Option<f64> {
        let is_known = seat < G::SEATS && self.is_settled();
        is_known.then(|| Goal::new::<G>(self.stakes).rewards::<G>(&self.state)[seat].into())
    }

    /// The stakes with the points of the finished hand.
    #[inline(always)]
    pub(crate) fn stakes_after(&self) -> Stakes {
        let mut stakes = self.stakes;
        stakes.add(G::points(&self.state));
        stakes
    }
}

impl<G: Game> fmt::Debug for World<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("state", &self.state).field("moves", &self.moves()).finish_non_exhaustive()
    }
}

/// The only ways from a position to hidden cards.
impl<G: Game> Position<'_, G> {
    /// Guesses the hidden cards, uniformly among the ways that fit what the seat knows.
    pub fn sample(&self, rng: &mut Rng) -> World<G> {
        self.with_state(G::sample(&mut G::sampler(self.view, self.seat), rng))
    }

    /// The world with these hidden cards. `hands` has every seat's, this one's too. `undealt` has the
    /// other unseen cards in the order of the deck: in Pishti any face-down ones, and then the stock.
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
        let named: Vec<Card> = hands.iter().copied().flatten().chain(undealt.iter().copied()).collect();
        let hidden = CardSet::distinct(&named)? - self.hand();
        match (hidden - self.unseen(), self.unseen() - hidden) {
            (CardSet::EMPTY, CardSet::EMPTY) => Ok(self.with_state(G::arrange(self.view, hands, undealt)?)),
            (CardSet::EMPTY, missing) => refuse!("the hidden cards lack {missing}"),
            (seen, _) => refuse!("not hidden from this seat: {seen}"),
        }
    }

    /// The world of a state that fits this position.
    pub(crate) fn with_state(&self, state: G::State) -> World<G> {
        let mut world = World { state, start: self.start, stakes: self.stakes, history: G::BLANK_HISTORY, played: 0 };
        world.record(self.moves);
        world
    }
}
