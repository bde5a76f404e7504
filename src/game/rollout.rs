//! What a game can give to search, beyond its rules.

use super::{Game, Goal, Match, Position, View};
use crate::{
    cpu::{apply, multiversioned},
    rng::Rng,
};

/// Plays a state on until it [is settled](Game::is_settled), in a search by the given seat. It may
/// keep what saves time in later calls, but never what changes a move.
pub type Playout<G> = Box<dyn FnMut(usize, &mut <G as Game>::State, &Goal, &mut Rng) + Send>;
/// Draws state after state for one view.
pub type Sampler<'a, G> = Box<dyn FnMut(&mut Rng) -> <G as Game>::State + 'a>;
/// How likely the moves so far are in a state, up to a factor. It is above zero, since a player may
/// do anything.
pub type Likelihood<G> = Box<dyn Fn(&<G as Game>::State) -> f32>;

/// Faster or stronger search for `mc`, `pimc`, `ismcts` and `cheat`. Every method has a default.
/// The game points to it in [`Game::ROLLOUT`].
///
/// ```
/// use cardlab::{Game, Pits};
///
/// assert_eq!(Pits::ROLLOUT.policies(), ["mixed", "greedy", "random", "counter"]);
/// ```
pub trait Rollout<G: Game>: Sync {
    /// The values of the parameter `rollout` that [`Self::playout`] knows, the default first.
    fn policies(&self) -> &'static [&'static str] {
        &["random"]
    }

    /// How the seats play in a rollout by one of [`Self::policies`].
    fn playout(&self, _policy: &str) -> Playout<G> {
        Box::new(|_, state, goal, rng| play_at_random::<G>(state, goal, rng))
    }

    /// As [`Game::sample`], for a game that can do once what many draws share.
    fn sampler<'a>(&self, view: View<'a, G>, seat: usize) -> Sampler<'a, G> {
        Box::new(move |rng| sample(view, seat, rng))
    }

    /// What the moves so far suggest of the hidden cards, for `inference=true`.
    fn likelihood(&self, _position: &Position<'_, G>) -> Likelihood<G> {
        Box::new(|_| 1.0)
    }

    /// Values each candidate by random play in the same `worlds` sampled worlds, if the game has a
    /// faster way to do so than one world at a time.
    fn random_values(
        &self,
        _view: View<'_, G>,
        _candidates: &[Candidate<G::Move>],
        _worlds: usize,
        _goal: &Goal,
        _rng: &mut Rng,
    ) -> Option<Vec<ValueSum>> {
        None
    }

    /// The default exploration constant, in points. Unless told, it follows the spread of margins.
    fn exploration(&self) -> f64 {
        margin_spread::<G>()
    }

    /// How often a move is rolled out, by default, before the tree grows below it. Untried moves
    /// are picked at random, so where most moves are bad, a young subtree plays worse than a
    /// rollout.
    fn expand_after(&self) -> u64 {
        1
    }
}

#[apply(multiversioned)]
pub(crate) fn play_at_random<G: Game>(state: &mut G::State, goal: &Goal, rng: &mut Rng) {
    while !G::is_settled(state, goal) {
        let mv = G::random_move(G::mover_view(state), rng);
        G::play(state, mv);
    }
}

#[apply(multiversioned)]
fn sample<G: Game>(view: View<'_, G>, seat: usize, rng: &mut Rng) -> G::State {
    G::sample(view, seat, rng)
}

/// The root mean square of a seat's margin in a hand of random play, to a quarter of a point.
pub(crate) fn margin_spread<G: Game>() -> f64 {
    const HANDS: u64 = 200;
    let mut game = Match::<G>::hand(0, 0);
    let goal = Goal::new::<G>(game.world().stakes);
    let mut margins = ValueSum::default();
    for deal in 0..HANDS {
        game.restart(deal);
        let mut state = game.world().state;
        play_at_random::<G>(&mut state, &goal, &mut game.stream(0, 0));
        goal.rewards::<G>(&state)[..G::SIDES].iter().for_each(|&margin| margins.add(margin));
    }
    (4.0 * (margins.squares / margins.count).sqrt()).ceil().max(1.0) / 4.0
}

/// A move worth searching.
#[derive(Debug, Clone, Copy)]
pub struct Candidate<M> {
    /// Shared by the moves that a tree treats as one from world to world; distinct within one list.
    pub key: u32,
    /// The move.
    pub mv: M,
}

/// A mean and its standard error, built up one reward at a time.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ValueSum {
    pub(crate) count: f64,
    pub(crate) sum: f64,
    pub(crate) squares: f64,
}

impl ValueSum {
    /// Counts one more reward.
    #[inline(always)]
    pub fn add(&mut self, reward: f32) {
        let reward = f64::from(reward);
        self.count += 1.0;
        self.sum += reward;
        self.squares += reward * reward;
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
    }

    pub(crate) fn mean(&self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }

    pub(crate) fn error(&self) -> Option<f64> {
        let spread = (self.squares - self.sum * self.mean()?).max(0.0);
        (self.count > 1.0).then(|| (spread / (self.count * (self.count - 1.0))).sqrt())
    }
}
