//! What a game is, and the one loop that plays any. No game is named here.

mod deck;
mod derived;
mod encoding;
mod event;
mod goal;
mod kind;
mod matches;
mod measure;
mod observe;
mod options;
mod position;
mod present;
mod rollout;
mod sampling;
mod stakes;
mod view;
mod world;

use std::{
    fmt::{Debug, Display},
    hash::Hash,
};

pub(crate) use deck::{Streams, check_deck, shuffle_deck, shuffled_deck};
pub(crate) use derived::GameExt;
pub use encoding::{Encode, Encoder, Encoding, Fields, Recall};
pub(crate) use encoding::{count_ranks, describe_stakes, flag_bits, spread, write_state};
pub use event::Event;
pub(crate) use goal::worth_of_game;
pub use goal::{Goal, MatchEquity, Pace, Scale};
pub(crate) use kind::GameKind;
pub use matches::{Match, MatchBuilder};
pub(crate) use measure::Detail;
pub use measure::Measure;
pub use observe::{Claim, Observed};
pub use options::Options;
pub use position::Position;
pub use present::{Picture, Present};
pub(crate) use rollout::margin_spread;
pub use rollout::{Candidate, Likelihood, Playout, Rollout, Sampler, ValueSum};
pub use sampling::deal_unseen;
use serde::Serialize;
pub use stakes::{MAX_SEATS, Unit};
pub(crate) use stakes::{Points, Stakes};
pub use view::{History, Start, View};
pub use world::World;

use crate::{
    cards::{Card, CardSet},
    error::{Result, refuse},
    rng::{Rng, wide_hash},
    text::{listed, quoted},
};

/// The rules of a card game. Sixteen items are required, and the rest have defaults.
///
/// A `State` is a public `Table` and the hidden cards. An agent is shown only a [`View`], and the
/// one way from there back to a state is [`Game::sample`].
///
/// ```
/// use cardlab::{Card, CardSet, Game, Registry, Rng, Start, Tournament, View};
///
/// /// Each of two seats plays one of its two cards, and the higher card wins a point.
/// #[derive(Debug, Clone, Copy, PartialEq)]
/// struct HighCard;
///
/// impl Game for HighCard {
///     const NAME: &str = "high-card";
///     const SEATS: usize = 2;
///     type Rules = ();
///     type Move = Card;
///     type Hand = CardSet;
///     type Table = [Option<Card>; 2];
///     type State = (Self::Table, [CardSet; 2]);
///     type History = [Card; 2];
///
///     fn deck(_: ()) -> Vec<Card> {
///         CardSet::STANDARD.into_iter().collect()
///     }
///     fn deal(_: (), deck: &[Card], _: Start) -> Self::State {
///         ([None; 2], [deck[..2].iter().collect(), deck[2..4].iter().collect()])
///     }
///     fn to_move(table: &Self::Table) -> Option<usize> {
///         table.iter().position(Option::is_none)
///     }
///     fn view((table, hands): &Self::State, seat: usize) -> View<'_, Self> {
///         View::new(table, hands[seat])
///     }
///     fn legal_moves(view: View<'_, Self>) -> impl IntoIterator<Item = Card> {
///         view.hand
///     }
///     fn play((table, hands): &mut Self::State, card: Card) {
///         let seat = Self::to_move(table).unwrap();
///         table[seat] = Some(card);
///         hands[seat] -= CardSet::of(card);
///     }
///     fn points((table, _): &Self::State, seat: usize) -> i32 {
///         if table[seat] > table[1 - seat] { 1 } else { -1 }
///     }
///     fn sample(view: View<'_, Self>, seat: usize, rng: &mut Rng) -> Self::State {
///         let unseen = CardSet::STANDARD - view.hand - view.table.iter().flatten().collect();
///         let mut sizes = view.table.map(|played| if played.is_some() { 1 } else { 2 });
///         sizes[seat] = 0;
///         let mut hands = cardlab::deal_unseen(unseen, sizes, [unseen; 2], rng);
///         hands[seat] = view.hand;
///         (*view.table, hands)
///     }
/// }
///
/// cardlab::check_game::<HighCard>(&[])?;
/// let registry = Registry::new().game::<HighCard>()?;
/// let results = Tournament::new("high-card", ["mc:rollouts=50", "random"]).run(&registry)?;
/// assert!(results.figure("mc:rollouts=50", "random", "margin_low") > Some(0.0));
/// # Ok::<(), cardlab::Error>(())
/// ```
pub trait Game: Sized + Copy + Debug + PartialEq + Send + Sync + 'static {
    /// Its name in commands and files: `a` to `z`, digits and `-`.
    const NAME: &'static str;
    /// From 2 to [`MAX_SEATS`].
    const SEATS: usize;

    /// Its rule options, which [`Self::options`] names, or `()`.
    type Rules: Copy + Default + Debug + Send + Sync;
    /// Logs and bots have a move as its `Display` writes it.
    type Move: Copy + Eq + Hash + Debug + Display + Send + Sync;
    /// One seat's cards: a [`CardSet`], or a [`CardBag`](crate::CardBag) if the deck has a card
    /// more than once.
    type Hand: Copy
        + Eq
        + Hash
        + Debug
        + IntoIterator<Item = Card>
        + FromIterator<Card>
        + Send
        + Sync;
    /// What every seat knows.
    type Table: Copy + PartialEq + Hash + Debug + Send + Sync;
    /// The table and the hidden cards.
    type State: Copy + Debug + Send + Sync;
    /// An array of moves with room for the longest hand, such as `[Card; 52]`.
    type History: History<Self::Move>;

    /// The cards to shuffle: from 1 to 256, in any order that never changes.
    fn deck(rules: Self::Rules) -> Vec<Card>;
    /// The start of a hand, from a shuffled deck.
    fn deal(rules: Self::Rules, deck: &[Card], start: Start) -> Self::State;
    /// The seat to move, or `None` once the hand is over.
    fn to_move(table: &Self::Table) -> Option<usize>;
    /// What a seat knows.
    fn view(state: &Self::State, seat: usize) -> View<'_, Self>;
    /// The moves of the seat to move, whose view this is. There is at least one.
    fn legal_moves(view: View<'_, Self>) -> impl IntoIterator<Item = Self::Move>;
    /// Plays a legal move.
    fn play(state: &mut Self::State, mv: Self::Move);
    /// A seat's points for a finished hand, from −10,000 to 10,000. More is better.
    fn points(state: &Self::State, seat: usize) -> i32;
    /// Draws uniformly from the states in which `seat` has this view.
    fn sample(view: View<'_, Self>, seat: usize, rng: &mut Rng) -> Self::State;

    /// Raise it whenever the rules change. Without one, no stored run of the game is reused or
    /// continued unless the user says that it is unchanged.
    const REVISION: Option<u32> = None;
    /// Other spellings of the name, in lower case.
    const ALIASES: &'static [&'static str] = &[];
    /// How many parties score. Seat `s` plays for the side `s % SIDES`, and has its points.
    const SIDES: usize = Self::SEATS;
    /// The seat that deals a first hand.
    const FIRST_DEALER: usize = Self::SEATS - 1;
    /// What a run plays unless told.
    const USUAL_UNIT: Unit = Unit::Hand;
    /// The default of the rule option `target`. A whole game ends once a score is that far from
    /// zero, and one side is alone in the lead.
    const TARGET: u32 = 100;
    /// What logs and positions call the numbers of [`Start::carried`]: `carried`, or `places` if
    /// they are the order in which the seats finished.
    const CARRIED: &'static str = "carried";
    /// How scores bear on winning a whole game. Without it, search always plays for points.
    const MATCH_EQUITY: Option<MatchEquity> = None;

    /// Better words and pictures: `&Self`, for a game that is also a [`Present`].
    const PRESENT: &'static dyn Present<Self> = &Plain;
    /// Faster or stronger search: `&Self`, for a game that is also a [`Rollout`].
    const ROLLOUT: &'static dyn Rollout<Self> = &Plain;
    /// Arrays for learning: `Some(Encoder::NEW)`, for a game that is also an [`Encode`].
    const ENCODER: Option<Encoder<Self>> = None;

    /// Names each field of the rules that `--rule` may set.
    fn options(_rules: &mut Self::Rules, _options: &mut Options<'_>) {}

    /// Refuses an order of the deck that these rules never deal, which is then shuffled again.
    ///
    /// # Errors
    ///
    /// If it is never dealt.
    fn check_deck(_rules: Self::Rules, _deck: &[Card]) -> Result<()> {
        Ok(())
    }

    /// How the hand after this finished one starts. Unless told, the next seat deals.
    #[inline(always)]
    fn next_start(_state: &Self::State, start: Start) -> Start {
        Start::new((start.dealer + 1) % Self::SEATS)
    }

    /// The start of a hand that a file says was carried these numbers. A game whose
    /// [`Self::next_start`] carries any must check them here.
    ///
    /// # Errors
    ///
    /// If no hand could have passed them on.
    fn start_with(_dealer: Option<usize>, _carried: &[usize]) -> Result<Start> {
        refuse!("a hand of {} passes nothing on to the next, such as `places`", Self::NAME)
    }

    /// What the way that a settled hand ended is worth to a side in later hands, in points.
    #[inline(always)]
    fn carried_worth(_state: &Self::State) -> [f32; MAX_SEATS] {
        [0.0; MAX_SEATS]
    }

    /// What the seat to move knows. Once the hand is over, it is any seat's view.
    #[inline(always)]
    fn mover_view(state: &Self::State) -> View<'_, Self> {
        Self::view(state, Self::to_move(Self::view(state, 0).table).unwrap_or(0))
    }

    /// Says why a move is illegal.
    ///
    /// # Errors
    ///
    /// If it is.
    #[inline]
    fn check(view: View<'_, Self>, mv: Self::Move) -> Result<()> {
        match Self::legal_moves(view).into_iter().find(|&legal| legal == mv) {
            Some(_) => Ok(()),
            None => refuse_move(view, &mv.to_string()),
        }
    }

    /// Reads a legal move. Unless told, it is the one that is written so, in any letter case.
    ///
    /// # Errors
    ///
    /// If the text is no legal move.
    fn read_move(view: View<'_, Self>, text: &str) -> Result<Self::Move> {
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let typed = text.parse::<Card>().map_or(words, |card| card.to_string());
        let mut alike = None;
        for mv in Self::legal_moves(view) {
            match mv.to_string() {
                written if written == text => return Ok(mv),
                written if written.eq_ignore_ascii_case(&typed) => alike = Some(mv),
                _ => {}
            }
        }
        alike.map_or_else(|| refuse_move(view, text), Ok)
    }

    /// The cards that leave the mover's hand. Unless told, they are those that the move names.
    fn cards_of(mv: Self::Move) -> CardSet {
        mv.to_string().split_whitespace().filter_map(|word| word.parse::<Card>().ok()).collect()
    }

    /// A uniform draw from the legal moves.
    #[inline(always)]
    fn random_move(view: View<'_, Self>, rng: &mut Rng) -> Self::Move {
        let mut moves = Self::legal_moves(view).into_iter();
        let drawn = match moves.size_hint() {
            (count, Some(most)) if count == most => moves.nth(rng.below(count)),
            _ => {
                let place = rng.below(moves.count());
                Self::legal_moves(view).into_iter().nth(place)
            }
        };
        drawn.expect("a seat to move has a legal move")
    }

    /// Replaces `list` with one move for each choice that makes a difference. Unless told, all do.
    #[inline(always)]
    fn short_list(view: View<'_, Self>, list: &mut Vec<Candidate<Self::Move>>) {
        list.clear();
        for mv in Self::legal_moves(view) {
            list.push(Candidate { key: wide_hash(&mv) as u32, mv });
        }
    }

    /// The move of the short list that stands for a legal one.
    fn representative(_view: View<'_, Self>, mv: Self::Move) -> Option<Self::Move> {
        Some(mv)
    }

    /// Whether further play can no longer change the rewards.
    #[inline(always)]
    fn is_settled(state: &Self::State, _goal: &Goal) -> bool {
        Self::mover(state).is_none()
    }

    /// What everyone sees a legal move lead to, short of the end of the hand.
    fn events(_table: &Self::Table, _mv: Self::Move) -> Vec<Event> {
        Vec::new()
    }

    /// How many cards each seat holds.
    fn counts(view: View<'_, Self>, seat: usize) -> Vec<usize> {
        let guess = Self::sample(view, seat, &mut Rng::new(0));
        (0..Self::SEATS).map(|seat| Self::view(&guess, seat).hand.into_iter().count()).collect()
    }

    /// The cards that the seat has not seen, or has not seen every copy of.
    fn unseen(position: &Position<'_, Self>) -> CardSet {
        let played = position.moves().iter().flat_map(|&mv| Self::cards_of(mv));
        let mut cards = Self::deck(position.rules());
        for seen in played.chain(position.view.hand).chain(position.view.peeked) {
            if let Some(place) = cards.iter().position(|&card| card == seen) {
                cards.swap_remove(place);
            }
        }
        cards.into_iter().collect()
    }

    /// The fields that the game adds to a position in JSON. Unless told, the cards of
    /// [`View::peeked`] are in `table`, and what the last hand passed on in [`Self::CARRIED`].
    fn facts(position: &Position<'_, Self>) -> impl Serialize {
        let peeked: Vec<String> =
            position.view.peeked.into_iter().map(|card| card.to_string()).collect();
        serde_json::json!({ "table": peeked, Self::CARRIED: position.start.carried() })
    }

    /// Works out a seat's view from its own cards and the moves. Unless told, it searches for a
    /// deck that leads there.
    ///
    /// # Errors
    ///
    /// If no deal could have.
    fn observe(rules: Self::Rules, claim: &Claim<Self>) -> Result<Observed<Self>> {
        observe::by_search(rules, claim)
    }

    /// For [`Position::world`]: the state with these hands, and the other unseen cards in the order
    /// of the deck. The cards are the unseen ones, and the hands have the right sizes.
    ///
    /// # Errors
    ///
    /// If they do not fit the view in some other way, or the game does not offer this.
    fn arrange(
        _view: View<'_, Self>,
        _hands: &[CardSet],
        _undealt: &[Card],
    ) -> Result<Self::State> {
        refuse!("{} cannot build a world from chosen cards; sample one instead", Self::NAME)
    }

    /// For [`Match::from_world`]: a deck whose deal leads to `state` by `moves`, if the game can
    /// say.
    fn undeal(_state: &Self::State, _start: Start, _moves: &[Self::Move]) -> Option<Vec<Card>> {
        None
    }

    /// The statistics that the game adds to the results of a run.
    fn measures(_unit: Unit) -> Vec<Measure> {
        Vec::new()
    }

    /// Adds a finished hand to the counters of [`Self::measures`], which are side after side.
    #[inline(always)]
    fn count(_state: &Self::State, _counters: &mut [u32]) {}
}

/// The defaults of [`Present`] and [`Rollout`].
struct Plain;

impl<G: Game> Present<G> for Plain {}

impl<G: Game> Rollout<G> for Plain {}

#[cold]
fn refuse_move<G: Game, T>(view: View<'_, G>, text: &str) -> Result<T> {
    let legal = G::legal_moves(view).into_iter().take(20).map(|mv| mv.to_string());
    refuse!("{} is not a legal move here, as {} would be", quoted(text), listed(legal, "or"))
}
