//! Positions and moves as the fixed arrays that a network takes and gives.

use std::ops::Range;

use super::{Game, Match, Position, Unit, View, World};
use crate::{
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    error::{Result, refuse},
};

const RANKS: usize = 14;
const CARDS: usize = 54;

/// What an observation shows of the hand's moves, and is too slow to work out again at each one.
/// It starts as zeros, and the game gives the words their meaning.
pub type Recall = [u64; 8];

/// A game as fixed arrays, for [`VectorEnv`](crate::VectorEnv) and for learning. The game points to
/// it in [`Game::ENCODER`]. `examples/kuhn.rs` has a short one.
pub trait Encode: Game {
    /// How many entries [`Self::describe`] fills.
    const OBSERVATION_SIZE: usize;
    /// Every action is below this.
    const ACTIONS: usize;

    /// Fills the same fields, of the same sizes, whatever the position, with entries from 0 to 4.
    fn describe(position: &Position<'_, Self>, recall: &Recall, out: &mut impl Fields);
    /// The action that stands for a move.
    fn action(mv: Self::Move) -> usize;

    /// Trained models depend on the layout, so raise this whenever it changes.
    const ENCODING_VERSION: u32 = 1;

    /// What [`Self::remember`] makes of all the position's moves.
    #[inline(always)]
    fn recall(_position: &Position<'_, Self>) -> Recall {
        Recall::default()
    }

    /// Takes in a move that is about to be played.
    #[inline(always)]
    fn remember(_recall: &mut Recall, _table: &Self::Table, _mv: Self::Move) {}

    /// Visits the moves of the short list with their actions. Of those that share one, it plays the
    /// first.
    #[inline(always)]
    fn for_each_action(view: View<'_, Self>, mut visit: impl FnMut(usize, Self::Move)) {
        Self::legal_moves(view).into_iter().for_each(|mv| visit(Self::action(mv), mv));
    }

    /// The actions that may stand for a legal move, the closest first.
    fn actions_for(mv: Self::Move) -> Vec<usize> {
        vec![Self::action(mv)]
    }

    /// What to call an action. Unless told, it is its number.
    fn action_name(action: usize) -> String {
        action.to_string()
    }

    /// Fills the same fields for every action, with what a network may share between actions, such
    /// as the ranks that it plays.
    fn describe_action(_action: usize, _out: &mut impl Fields) {}

    /// The move that an action plays, if it is legal.
    #[inline(always)]
    fn move_of(view: View<'_, Self>, action: usize) -> Option<Self::Move> {
        let mut found = None;
        Self::for_each_action(
            view,
            #[inline(always)]
            |other, mv| {
                if other == action && found.is_none() {
                    found = Some(mv);
                }
            },
        );
        found
    }
}

/// Fills an observation and a mask that hold zeros.
type Fill<G> = fn(&Position<'_, G>, &Recall, &mut [i8], &mut [bool]);
type ListActions<G> = fn(View<'_, G>) -> Vec<(usize, <G as Game>::Move)>;

/// How code for any [`Game`] reaches its [`Encode`].
#[derive(Debug, Clone, Copy)]
pub struct Encoder<G: Game> {
    pub(crate) size: usize,
    pub(crate) actions: usize,
    pub(crate) encode: Fill<G>,
    pub(crate) remember: fn(&mut Recall, &G::Table, G::Move),
    pub(crate) move_of: fn(View<'_, G>, usize) -> Option<G::Move>,
    /// The move of the only legal action, if there is but one.
    pub(crate) forced: fn(View<'_, G>) -> Option<G::Move>,
    recall: fn(&Position<'_, G>) -> Recall,
    legal: ListActions<G>,
    actions_for: fn(G::Move) -> Vec<usize>,
    layout: fn() -> Encoding,
}

impl<G: Encode> Encoder<G> {
    /// The encoder of a game that has an encoding.
    pub const NEW: Self = Self {
        size: G::OBSERVATION_SIZE,
        actions: G::ACTIONS,
        encode: encode::<G>,
        remember: G::remember,
        move_of: G::move_of,
        forced: forced::<G>,
        recall: G::recall,
        legal: legal::<G>,
        actions_for: G::actions_for,
        layout: layout::<G>,
    };
}

impl<G: Game> Encoder<G> {
    /// Code that uses this does not compile for a game with no encoding.
    pub(crate) const OF_GAME: Self = G::ENCODER.expect("this game has no `ENCODER`");
}

#[inline(always)]
fn forced<G: Encode>(view: View<'_, G>) -> Option<G::Move> {
    let mut first = None;
    let mut has_choice = false;
    G::for_each_action(
        view,
        #[inline(always)]
        |action, mv| has_choice |= first.get_or_insert((action, mv)).0 != action,
    );
    first.filter(|_| !has_choice).map(|(_, mv)| mv)
}

fn legal<G: Encode>(view: View<'_, G>) -> Vec<(usize, G::Move)> {
    let mut actions = Vec::new();
    G::for_each_action(view, |action, mv| actions.push((action, mv)));
    actions.sort_by_key(|&(action, _)| action);
    actions.dedup_by_key(|&mut (action, _)| action);
    actions
}

fn layout<G: Encode>() -> Encoding {
    let mut survey = FieldSurvey::default();
    G::describe(&Match::<G>::hand(1, 0).position_of(0), &Recall::default(), &mut survey);
    let actions = (0..G::ACTIONS).map(G::action_name).collect();
    let size = survey.entries.len();
    let fields = survey.fields.clone();
    describe_hands(Match::<G>::hand(1, 0).world(), 0, &mut survey);
    let mut described = vec![FieldSurvey::default(); G::ACTIONS];
    described.iter_mut().enumerate().for_each(|(action, out)| G::describe_action(action, out));
    Encoding {
        version: G::ENCODING_VERSION,
        size,
        fields,
        actions,
        state_size: survey.entries.len(),
        state_fields: survey.fields,
        action_fields: described.first().map(|first| first.fields.clone()).unwrap_or_default(),
        action_features: described.into_iter().map(|action| action.entries).collect(),
    }
}

/// Hands out the fields of an observation in order, each full of zeros.
pub trait Fields {
    /// The next field.
    fn next(&mut self, name: &'static str, size: usize) -> &mut [i8];
}

struct FieldWriter<'a>(&'a mut [i8]);

impl Fields for FieldWriter<'_> {
    #[inline(always)]
    fn next(&mut self, _name: &'static str, size: usize) -> &mut [i8] {
        let (field, rest) = std::mem::take(&mut self.0).split_at_mut(size);
        self.0 = rest;
        field
    }
}

/// Notes where each field lies.
#[derive(Clone, Default)]
struct FieldSurvey {
    fields: Vec<(&'static str, Range<usize>)>,
    entries: Vec<i8>,
}

impl Fields for FieldSurvey {
    fn next(&mut self, name: &'static str, size: usize) -> &mut [i8] {
        let start = self.entries.len();
        self.fields.push((name, start..start + size));
        self.entries.resize(start + size, 0);
        &mut self.entries[start..]
    }
}

/// The layout of a game's observations and actions, which `docs/python.md` describes.
///
/// ```
/// use cardlab::{Encoding, Match, Pishti};
///
/// let encoding = Encoding::of::<Pishti>();
/// let game = Match::<Pishti>::hand(1, 0);
/// let position = game.position().unwrap();
/// let (name, entries) = encoding.fields[0].clone();
/// assert_eq!((name, position.observation()[entries].iter().sum::<i8>()), ("hand", 4));
///
/// for (action, card) in position.actions() {
///     assert!(encoding.actions[action].starts_with(card.rank_letter()));
///     assert_eq!((position.move_of(action)?, position.action_of(card)?), (card, action));
/// }
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Encoding {
    /// Raised whenever an entry or an action changes its meaning. Keep it with a trained model.
    pub version: u32,
    /// The number of entries in an observation.
    pub size: usize,
    /// Each field's name and entries, in order.
    pub fields: Vec<(&'static str, Range<usize>)>,
    /// The name of each action.
    pub actions: Vec<String>,
    /// The number of entries in a [state](World::encode).
    pub state_size: usize,
    /// A state's fields: those of an observation, and then every hand.
    pub state_fields: Vec<(&'static str, Range<usize>)>,
    /// What each action plays, as numbers.
    pub action_features: Vec<Vec<i8>>,
    /// The fields of each of those.
    pub action_fields: Vec<(&'static str, Range<usize>)>,
}

impl Encoding {
    /// Every entry is from 0 to this, so a network can take an observation as it is.
    pub const HIGHEST: i8 = 4;

    /// The number of entries in an observation, and of actions, without the cost of [`Self::of`].
    pub const fn sizes<G: Game>() -> [usize; 2] {
        [Encoder::<G>::OF_GAME.size, Encoder::<G>::OF_GAME.actions]
    }

    /// The number of entries in a [state](World::encode).
    pub const fn state_size<G: Game>() -> usize {
        Encoder::<G>::OF_GAME.size + G::SEATS * (RANKS + CARDS)
    }

    /// The layout for the game `G`.
    pub fn of<G: Game>() -> Self {
        (Encoder::<G>::OF_GAME.layout)()
    }
}

/// Writes a number as entries that add up to it: 4, 4, 1, 0 for 9. What does not fit is left off.
#[inline(always)]
pub(crate) fn spread(entries: &mut [i8], number: impl Into<u32>) {
    let number = number.into().min(127) as i8;
    for (place, entry) in entries.iter_mut().enumerate() {
        *entry = (number - Encoding::HIGHEST * place as i8).clamp(0, Encoding::HIGHEST);
    }
}

/// Writes how many of `cards` have each rank, from the lowest.
#[inline(always)]
pub(crate) fn count_ranks(entries: &mut [i8], cards: CardSet) {
    // Each step doubles the room between the counts, until each has a byte.
    let widen = |counts: u64| {
        let counts = (counts | counts << 16) & 0x0000_ffff_0000_ffff;
        let counts = (counts | counts << 8) & 0x00ff_00ff_00ff_00ff;
        u128::from((counts | counts << 4) & 0x0f0f_0f0f_0f0f_0f0f)
    };
    let counts = cards.rank_counts();
    let bytes = (widen(counts >> 32) << 64 | widen(counts & 0xffff_ffff)).to_le_bytes();
    entries.copy_from_slice(&wide::bytemuck::cast_slice(&bytes)[..entries.len()]);
}

/// Writes the lowest bits of a word, one to an entry.
#[inline(always)]
pub(crate) fn flag_bits(entries: &mut [i8], bits: u64) {
    const FLAGS: [[i8; 8]; 256] = {
        let mut flags = [[0; 8]; 256];
        let mut cell = 0;
        while cell < 256 * 8 {
            flags[cell / 8][cell % 8] = ((cell / 8) >> (cell % 8) & 1) as i8;
            cell += 1;
        }
        flags
    };
    for (chunk, byte) in entries.chunks_mut(8).zip(bits.to_le_bytes()) {
        chunk.copy_from_slice(&FLAGS[usize::from(byte)][..chunk.len()]);
    }
}

/// The fields that every game ends with. `ending` has that many entries for a side.
#[inline(always)]
pub(crate) fn describe_stakes<G: Game>(
    position: &Position<'_, G>,
    ending: usize,
    out: &mut impl Fields,
) {
    let stakes = &position.stakes;
    let is_game = stakes.unit == Unit::Game;
    let score = |later: usize| stakes.scores[(position.seat + later) % G::SIDES].min(stakes.target);
    out.next("whole_game", 1)[0] = is_game.into();
    for (later, entries) in
        out.next("scores", 4 * G::SIDES).chunks_mut(4).enumerate().filter(|_| is_game)
    {
        spread(entries, 16 * score(later) / stakes.target);
    }
    for (later, entries) in
        out.next("ending", ending * G::SIDES).chunks_mut(ending).enumerate().filter(|_| is_game)
    {
        spread(entries, (4 * ending as u32 + score(later)).saturating_sub(stakes.target));
    }
}

/// The cards of each seat from `first` on, by rank and one by one.
#[inline(always)]
fn describe_hands<G: Game>(world: &World<G>, first: usize, out: &mut impl Fields) {
    let mut count = |name, size: usize, place: fn(Card) -> usize| {
        for (later, entries) in out.next(name, size * G::SEATS).chunks_mut(size).enumerate() {
            for card in G::view(&world.state, (first + later) % G::SEATS).hand {
                entries[place(card)] = Encoding::HIGHEST.min(entries[place(card)] + 1);
            }
        }
    };
    count("hands", RANKS, |card| card.rank_index().into());
    count("hands_cards", CARDS, Card::index);
}

/// Writes the state of `world` for a seat that has this `observation` of it.
#[inline(always)]
pub(crate) fn write_state<G: Game>(
    world: &World<G>,
    seat: usize,
    observation: &[i8],
    state: &mut [i8],
) {
    let (seen, hidden) = state.split_at_mut(observation.len());
    seen.copy_from_slice(observation);
    hidden.fill(0);
    describe_hands(world, seat, &mut FieldWriter(hidden));
}

impl<G: Game> World<G> {
    /// The state, for a critic: the observation of `seat`, and then every hand from its own on.
    ///
    /// ```
    /// use cardlab::{Encoding, Match, Pits};
    ///
    /// let (name, hands) = Encoding::of::<Pits>().state_fields.pop().unwrap();
    /// let state = Match::<Pits>::hand(1, 0).world().encode(0);
    /// assert_eq!((name, state[hands].iter().sum::<i8>()), ("hands_cards", 54));
    /// ```
    ///
    /// # Panics
    ///
    /// If the game has no such seat.
    #[track_caller]
    pub fn encode(&self, seat: usize) -> Vec<i8> {
        let mut state = vec![0; Encoding::state_size::<G>()];
        write_state(self, seat, &self.position_of(seat).observation(), &mut state);
        state
    }
}

#[inline(always)]
fn encode<G: Encode>(
    position: &Position<'_, G>,
    recall: &Recall,
    row: &mut [i8],
    mask: &mut [bool],
) {
    G::describe(position, recall, &mut FieldWriter(&mut row[..G::OBSERVATION_SIZE]));
    if position.is_own_turn() {
        G::for_each_action(
            position.view,
            #[inline(always)]
            |action, _| mask[action] = true,
        );
    }
}

#[apply(multiversioned)]
fn encode_afresh<G: Game>(position: &Position<'_, G>, row: &mut [i8], mask: &mut [bool]) {
    row.fill(0);
    mask.fill(false);
    let encoder = Encoder::<G>::OF_GAME;
    (encoder.encode)(position, &(encoder.recall)(position), row, mask);
}

#[apply(multiversioned)]
fn forced_move<G: Game>(view: View<'_, G>) -> Option<G::Move> {
    (Encoder::<G>::OF_GAME.forced)(view)
}

/// A position for a network. [`Encoding`] has the layout, and an example.
impl<G: Game> Position<'_, G> {
    /// What the seat knows, as small numbers.
    ///
    /// ```
    /// use cardlab::{Encoding, Match, Pishti};
    ///
    /// let game = Match::<Pishti>::hand(1, 0);
    /// let position = game.position().unwrap();
    /// assert_eq!(position.observation().len(), Encoding::of::<Pishti>().size);
    /// ```
    pub fn observation(&self) -> Vec<i8> {
        let [size, actions] = Encoding::sizes::<G>();
        let mut observation = vec![0; size];
        self.encode(&mut observation, &mut vec![false; actions]);
        observation
    }

    /// Writes the observation, and for each action whether it is legal.
    ///
    /// # Panics
    ///
    /// If a slice does not have the size that the [`Encoding`] gives.
    #[track_caller]
    pub fn encode(&self, observation: &mut [i8], mask: &mut [bool]) {
        let sizes = [observation.len(), mask.len()];
        assert_eq!(sizes, Encoding::sizes::<G>(), "the sizes of an observation and a mask");
        encode_afresh(self, observation, mask);
    }

    /// The legal actions in rising order, each with the move that it plays; none unless the seat is
    /// to move.
    pub fn actions(&self) -> Vec<(usize, G::Move)> {
        if self.is_own_turn() { (Encoder::<G>::OF_GAME.legal)(self.view) } else { Vec::new() }
    }

    /// The move of the only legal action, if the seat is to move and has but one.
    ///
    /// ```
    /// use cardlab::{Match, Pishti};
    ///
    /// assert_eq!(Match::<Pishti>::hand(1, 0).position().unwrap().forced_move(), None);
    /// ```
    pub fn forced_move(&self) -> Option<G::Move> {
        if self.is_own_turn() { forced_move(self.view) } else { None }
    }

    /// The move that an action plays.
    ///
    /// # Errors
    ///
    /// If the action is not legal here.
    pub fn move_of(&self, action: usize) -> Result<G::Move> {
        self.check_turn()?;
        let encoder = Encoder::<G>::OF_GAME;
        if action >= encoder.actions {
            refuse!("there is no action {action}: {} has 0 to {}", G::NAME, encoder.actions - 1);
        }
        let Some(mv) = (encoder.move_of)(self.view, action) else {
            let legal: Vec<usize> = self.actions().into_iter().map(|(action, _)| action).collect();
            refuse!(
                "the action {action} ({}) is illegal; the legal ones are {legal:?}",
                Encoding::of::<G>().actions[action]
            );
        };
        Ok(mv)
    }

    /// The legal action that comes closest to a legal move. It may play other cards as the same
    /// ranks.
    ///
    /// ```
    /// use cardlab::{Match, Pishti};
    ///
    /// let game = Match::<Pishti>::hand(1, 0);
    /// let position = game.position().unwrap();
    /// let card = position.short_list()[0];
    /// assert_eq!(position.move_of(position.action_of(card)?)?, card);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the move is illegal.
    pub fn action_of(&self, mv: G::Move) -> Result<usize> {
        self.check_turn()?;
        G::check(self.view, mv)?;
        let encoder = Encoder::<G>::OF_GAME;
        match (encoder.actions_for)(mv)
            .into_iter()
            .find(|&action| (encoder.move_of)(self.view, action).is_some())
        {
            Some(action) => Ok(action),
            None => refuse!("no action stands for {mv}"),
        }
    }
}
