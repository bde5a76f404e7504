//! Positions and moves as the fixed arrays that a network takes and gives.

use std::ops::Range;

use super::{Game, Match, Position, Searchable, Unit, View};
use crate::{
    cards::CardSet,
    cpu::{apply, multiversioned_in_release},
    error::{Result, refuse},
};

/// How a game is laid out. Trained models depend on all of it, so any change raises the version.
pub trait Encodable: Searchable {
    const ENCODING_VERSION: u32;
    const OBSERVATION_SIZE: usize;
    const ACTIONS: usize;

    /// What an observation shows of the hand's moves, and is too slow to work out again at each one.
    type Recall: Copy + Default + Send + Sync;

    /// What [`Self::remember`] makes of all the position's moves.
    fn recall(_position: &Position<'_, Self>) -> Self::Recall
    where
        Self: Game,
    {
        Self::Recall::default()
    }

    /// Takes in a move that is about to be played.
    #[inline(always)]
    fn remember(_recall: &mut Self::Recall, _table: &Self::Table, _mv: Self::Move) {}

    /// Fills the same fields, of the same sizes, whatever the position.
    fn describe(position: &Position<'_, Self>, recall: &Self::Recall, out: &mut impl Fields)
    where
        Self: Game;

    /// Visits the moves of the short list with their actions. Of those that share one, it plays the first.
    fn for_each_action(view: View<'_, Self>, visit: impl FnMut(usize, Self::Move));
    /// The actions that may stand for a legal move, the closest first.
    fn actions_for(mv: Self::Move) -> Vec<usize>;
    fn action_name(action: usize) -> String;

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

/// Hands out the fields of an observation in order, each full of zeros.
pub trait Fields {
    fn next(&mut self, name: &'static str, size: usize) -> &mut [i8];
}

struct Row<'a>(&'a mut [i8]);

impl Fields for Row<'_> {
    #[inline(always)]
    fn next(&mut self, _name: &'static str, size: usize) -> &mut [i8] {
        let (field, rest) = std::mem::take(&mut self.0).split_at_mut(size);
        self.0 = rest;
        field
    }
}

/// Notes where each field lies.
#[derive(Default)]
struct Survey {
    fields: Vec<(&'static str, Range<usize>)>,
    entries: Vec<i8>,
}

impl Fields for Survey {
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
/// let (encoding, game) = (Encoding::of::<Pishti>(), Match::<Pishti>::hand(1, 0));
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
}

impl Encoding {
    /// Every entry is from 0 to this, so a network can take an observation as it is.
    pub const HIGHEST: i8 = 4;

    /// The number of entries in an observation, and of actions, without the cost of [`Self::of`].
    pub const fn sizes<G: Game>() -> [usize; 2] {
        [G::OBSERVATION_SIZE, G::ACTIONS]
    }

    /// The layout for the game `G`.
    pub fn of<G: Game>() -> Self {
        let mut survey = Survey::default();
        G::describe(&Match::<G>::hand(1, 0).position_of(0), &G::Recall::default(), &mut survey);
        let actions = (0..G::ACTIONS).map(G::action_name).collect();
        Self { version: G::ENCODING_VERSION, size: survey.entries.len(), fields: survey.fields, actions }
    }
}

/// Writes a number as entries that add up to it: 4, 4, 1, 0 for 9. What does not fit is left off.
#[inline(always)]
pub(super) fn spread(entries: &mut [i8], number: impl Into<u32>) {
    let number = number.into().min(127) as i8;
    for (place, entry) in entries.iter_mut().enumerate() {
        *entry = (number - Encoding::HIGHEST * place as i8).clamp(0, Encoding::HIGHEST);
    }
}

/// Writes how many of `cards` have each rank, from the lowest.
#[inline(always)]
pub(super) fn count_ranks(entries: &mut [i8], cards: CardSet) {
    // Each step doubles the room between the counts, until each has a byte.
    let widen = |counts: u64| {
        let counts = (counts | counts << 16) & 0x0000_ffff_0000_ffff;
        let counts = (counts | counts << 8) & 0x00ff_00ff_00ff_00ff;
        u128::from((counts | counts << 4) & 0x0f0f_0f0f_0f0f_0f0f)
    };
    let counts = cards.rank_counts();
    let bytes = (widen(counts >> 32) << 64 | widen(counts & 0xffff_ffff)).to_le_bytes();
    for (entry, byte) in entries.iter_mut().zip(bytes) {
        *entry = byte as i8;
    }
}

/// Writes the lowest bits of a word, one to an entry.
#[inline(always)]
pub(super) fn flag_bits(entries: &mut [i8], bits: u64) {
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
pub(super) fn describe_stakes<G: Game>(position: &Position<'_, G>, ending: usize, out: &mut impl Fields) {
    let stakes = &position.stakes;
    let is_game = stakes.unit == Unit::Game;
    let score = |later: usize| stakes.scores[(position.seat + later) % G::SIDES].min(stakes.target);
    out.next("whole_game", 1)[0] = is_game.into();
    for (later, entries) in out.next("scores", 4 * G::SIDES).chunks_mut(4).enumerate().filter(|_| is_game) {
        spread(entries, 16 * score(later) / stakes.target);
    }
    for (later, entries) in out.next("ending", ending * G::SIDES).chunks_mut(ending).enumerate().filter(|_| is_game) {
        spread(entries, (4 * ending as u32 + score(later)).saturating_sub(stakes.target));
    }
}

/// Fills an observation and a mask that hold zeros.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn encode<G: Game>(position: &Position<'_, G>, recall: &G::Recall, row: &mut [i8], mask: &mut [bool]) {
    G::describe(position, recall, &mut Row(&mut row[..G::OBSERVATION_SIZE]));
    if position.is_own_turn() {
        G::for_each_action(
            position.view,
            #[inline(always)]
            |action, _| mask[action] = true,
        );
    }
}

#[apply(multiversioned_in_release)]
fn encode_afresh<G: Game>(position: &Position<'_, G>, row: &mut [i8], mask: &mut [bool]) {
    row.fill(0);
    mask.fill(false);
    encode(position, &G::recall(position), row, mask);
}

/// A position for a network. [`Encoding`] has the layout, and an example.
impl<G: Game> Position<'_, G> {
    /// What the seat knows, as small numbers.
    pub fn observation(&self) -> Vec<i8> {
        let mut observation = vec![0; G::OBSERVATION_SIZE];
        self.encode(&mut observation, &mut vec![false; G::ACTIONS]);
        observation
    }

    /// Writes the observation, and for each action whether it is legal.
    ///
    /// # Panics
    ///
    /// If a slice does not have the size that the [`Encoding`] gives.
    #[track_caller]
    pub fn encode(&self, observation: &mut [i8], mask: &mut [bool]) {
        let sizes = (observation.len(), mask.len());
        assert_eq!(sizes, (G::OBSERVATION_SIZE, G::ACTIONS), "the sizes of an observation and a mask");
        encode_afresh(self, observation, mask);
    }

    /// The legal actions in rising order, each with the move that it plays; none unless the seat is to move.
    pub fn actions(&self) -> Vec<(usize, G::Move)> {
        let mut actions = Vec::new();
        if self.is_own_turn() {
            G::for_each_action(self.view, |action, mv| actions.push((action, mv)));
        }
        actions.sort_by_key(|&(action, _)| action);
        actions.dedup_by_key(|&mut (action, _)| action);
        actions
    }

    /// The move that an action plays.
    ///
    /// # Errors
    ///
    /// If the action is not legal here.
    pub fn move_of(&self, action: usize) -> Result<G::Move> {
        self.check_turn()?;
        if action >= G::ACTIONS {
            refuse!("there is no action {action}: {} has 0 to {}", G::NAME, G::ACTIONS - 1);
        }
        let Some(mv) = G::move_of(self.view, action) else {
            let legal: Vec<usize> = self.actions().into_iter().map(|(action, _)| action).collect();
            refuse!("the action {action} ({}) is illegal; the legal ones are {legal:?}", G::action_name(action));
        };
        Ok(mv)
    }

    /// The legal action that comes closest to a legal move. In Pits, it may play other cards as the same ranks.
    ///
    /// # Errors
    ///
    /// If the move is illegal.
    pub fn action_of(&self, mv: G::Move) -> Result<usize> {
        self.check_turn()?;
        G::check(self.view, mv)?;
        match G::actions_for(mv).into_iter().find(|&action| G::move_of(self.view, action).is_some()) {
            Some(action) => Ok(action),
            None => refuse!("no action stands for {mv}"),
        }
    }
}
