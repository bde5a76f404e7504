//! All that an agent is shown.

use std::any::Any;

use super::{Game, GameExt, Goal, Scale, Stakes, Start, Unit, View};
use crate::{
    cards::CardSet,
    error::{Result, refuse},
    rng::wide_hash,
    settings::{Settings, Value},
};

/// All that one seat knows. It holds no hidden card.
///
/// ```
/// use cardlab::{Match, Pishti};
///
/// let game = Match::<Pishti>::hand(1, 0);
/// let position = game.position().unwrap();
/// assert_eq!((position.seat(), position.hand().len(), position.unseen().len()), (0, 4, 47));
/// assert_eq!(position.pile(), [position.opening_card()]);
/// assert!(position.rules().last_card_pishti);
///
/// // The dealer has a position too, but no move.
/// assert!(game.position_of(1).legal_moves().is_empty());
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Position<'a, G: Game> {
    pub(crate) view: View<'a, G>,
    pub(crate) seat: usize,
    pub(crate) rules: G::Rules,
    pub(crate) start: Start,
    pub(crate) stakes: Stakes,
    pub(crate) moves: &'a [G::Move],
}

impl<'a, G: Game> Position<'a, G> {
    /// What the seat knows of the cards, in the game's own types.
    #[inline(always)]
    pub fn view(&self) -> View<'a, G> {
        self.view
    }

    /// Who dealt, and what the last hand passed on.
    pub fn start(&self) -> Start {
        self.start
    }

    /// The seat whose position this is, from 0. An agent is only ever shown the seat to move.
    pub fn seat(&self) -> usize {
        self.seat
    }

    /// The seat to move, or `None` once the hand is over.
    pub fn to_move(&self) -> Option<usize> {
        G::to_move(self.view.table)
    }

    /// The seat that dealt this hand.
    pub fn dealer(&self) -> usize {
        self.start.dealer
    }

    /// The cards that the seat holds. Of two alike it has one, where [`Self::view`] has both.
    #[inline(always)]
    pub fn hand(&self) -> CardSet {
        match (&self.view.hand as &dyn Any).downcast_ref() {
            Some(&cards) => cards,
            None => self.view.hand.into_iter().collect(),
        }
    }

    /// How many cards each seat holds.
    ///
    /// ```
    /// use cardlab::{Match, Pits};
    ///
    /// assert_eq!(Match::<Pits>::hand(1, 0).position_of(3).counts(), [10, 11, 11, 11, 11]);
    /// ```
    pub fn counts(&self) -> Vec<usize> {
        G::counts(self.view, self.seat)
    }

    /// The cards that may be in other seats' hands, the stock or face down.
    ///
    /// ```
    /// use cardlab::{Match, Pishti};
    ///
    /// let game = Match::<Pishti>::hand(1, 0);
    /// let position = game.position().unwrap();
    /// // It has seen its own four cards, and the one that is face up.
    /// assert_eq!(position.unseen().len(), 47);
    /// ```
    pub fn unseen(&self) -> CardSet {
        G::unseen(self)
    }

    /// Every move of this hand so far, by all seats.
    pub fn moves(&self) -> &[G::Move] {
        self.moves
    }

    /// Each seat's points before this hand. Partners have the same. If any is negative, all are
    /// counted from the lowest.
    pub fn scores(&self) -> &[u32] {
        &self.stakes.scores[..G::SEATS]
    }

    /// As [`Self::scores`], with negative ones as they are.
    pub fn signed_scores(&self) -> Vec<i32> {
        self.stakes.totals::<G>()[..G::SEATS].to_vec()
    }

    /// The points that end the game, or `None` in a single hand.
    pub fn target(&self) -> Option<u32> {
        (self.stakes.unit == Unit::Game).then_some(self.stakes.target)
    }

    /// What the built-in agents play for here: points, until the game is within reach.
    pub(crate) fn scale(&self) -> Scale {
        Goal::new::<G>(self.stakes).scale()
    }

    /// The rule options, in the game's own type.
    pub fn rules(&self) -> G::Rules {
        self.rules
    }

    /// Every rule option by the name that `--rule` gives it, `target` too.
    pub(crate) fn options(&self) -> Settings {
        G::options_of(self.rules()).with("target", Value::Count(self.stakes.target.into()))
    }

    /// Every legal move; none unless the seat is to move.
    pub fn legal_moves(&self) -> Vec<G::Move> {
        if self.is_own_turn() {
            G::legal_moves(self.view).into_iter().collect()
        } else {
            Vec::new()
        }
    }

    /// The legal moves that built-in search tries: one for each choice that makes a difference.
    ///
    /// ```
    /// use cardlab::{Match, Pits};
    ///
    /// let game = Match::<Pits>::hand(1, 0);
    /// let position = game.position().unwrap();
    /// assert!(position.short_list().len() < position.legal_moves().len());
    /// ```
    pub fn short_list(&self) -> Vec<G::Move> {
        let mut candidates = Vec::new();
        if self.is_own_turn() {
            G::short_list(self.view, &mut candidates);
        }
        candidates.into_iter().map(|candidate| candidate.mv).collect()
    }

    /// Reads a move as a log writes it, or as a person might type it.
    ///
    /// ```
    /// use cardlab::{Match, Pishti};
    ///
    /// let game = Match::<Pishti>::hand(1, 0);
    /// let position = game.position().unwrap();
    /// assert_eq!(position.parse_move("6H")?.to_string(), "6h");
    /// assert!(position.parse_move("pass").is_err());
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is no move, or the move is illegal here.
    pub fn parse_move(&self, text: &str) -> Result<G::Move> {
        self.check_turn()?;
        G::read_move(self.view, text)
    }

    /// The information set: equal for two positions if the seat knows the same in both, and
    /// otherwise different, but for the chance that two hashes of 128 bits collide. A later release
    /// may give other numbers, so do not store them.
    ///
    /// ```
    /// use cardlab::{Match, Pits, Rng};
    ///
    /// let game = Match::<Pits>::hand(1, 0);
    /// let guess = game.position_of(0).sample(&mut Rng::new(7));
    /// assert_eq!(guess.position_of(0).key(), game.position_of(0).key());
    /// assert_ne!(guess.position_of(1).key(), game.position_of(1).key());
    /// ```
    pub fn key(&self) -> u128 {
        let View { table, hand, peeked } = self.view;
        wide_hash(&(self.seat, table, hand, peeked, self.start, self.stakes, self.moves))
    }

    #[inline(always)]
    pub(crate) fn is_own_turn(&self) -> bool {
        self.to_move() == Some(self.seat)
    }

    #[inline(always)]
    pub(crate) fn check_turn(&self) -> Result<()> {
        match self.to_move() {
            Some(seat) if seat == self.seat => Ok(()),
            Some(seat) => refuse!("seat {seat} is to move, not seat {}", self.seat),
            None => refuse!("the hand is over"),
        }
    }
}
