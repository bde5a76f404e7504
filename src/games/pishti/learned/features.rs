//! The inputs of Pishti's networks. Each is one of a group, of which one is on.
//!
//! A rank is described by what matters: its points, the copies held and unseen, and what either
//! seat has done about it in this round.

use std::ops::{Deref, Range};

use super::{
    lookahead::{self, Lookahead},
    scene::{CHOICES, PILES, PLAYS, ROUNDS, Scene, TELLS, pile_class},
};
use crate::{
    cards::{Card, CardSet, rank},
    games::pishti::rules::{Haul, JACKS, ROUND, SPECIAL, Table, one_of_each_kind},
};

/// Raise this with any change to what an input means.
pub(super) const VERSION: u32 = 2;

/// A card is plain, an ace, a jack, `2c`, `Td`, or plain with one of those two unseen in its rank.
const CLASSES: usize = 6;
/// A class, the copies held and unseen, and whether it matches the top card.
const CARDS: usize = CLASSES * 3 * 4 * 2;
/// The tells of both seats, and the copies unseen.
const TOLD: usize = TELLS * TELLS * 4;

/// Declares where each group starts, from its size.
macro_rules! groups {
    ($start:expr; $end:ident) => { pub(crate) const $end: usize = $start; };
    ($start:expr; $group:ident: $size:expr, $($rest:tt)*) => {
        const $group: usize = $start;
        groups!($group + $size; $($rest)*);
    };
}

groups! {
    0;
    PILE_SIZE: ROUNDS * 9,
    PILE_POINTS: 6 * 5,
    TOP: 2 * 2 * 5,
    LAST_TAKE: 2 * 2 * 2,
    CARD_LEAD: 33,
    CARDS_NEEDED: 2 * 14,
    JACKS_LEFT: ROUNDS * 5,
    POINTS_LEFT: 5 * 2 * 2,
    RANKS_LEFT: 2 * 8,
    RULES: 4,
    ROLE: 2,
    TABLE_INPUTS
}
groups! {
    TABLE_INPUTS;
    TURN: ROUNDS * CHOICES,
    HISTORY: (CHOICES - 1) * PLAYS,
    RULED_OUT: 3 * 6,
    HELD: CARDS,
    HELD_TOLD: TOLD,
    MOVE: CARDS,
    MOVE_TOLD: TOLD,
    MOVE_TURN: CHOICES * PILES * 3 * 4,
    MOVE_NAME: 13 * 3,
    GAME_LEAD: 2 * 25,
    GAME_LEFT: 2 * 8,
    LOOKAHEAD: lookahead::INPUTS,
    INPUTS
}

groups! {
    GAME_LEAD - MOVE;
    STYLE_TURN: ROUNDS * CHOICES,
    STYLE_PILE: 9,
    STYLE_JACKS: 5 * 2,
    STYLE_INPUTS
}

/// The inputs that self-play never turns on, since they mean something only against a given
/// opponent.
pub(crate) const ROLES: Range<usize> = ROLE..TABLE_INPUTS;
pub(crate) const NAMES: Range<usize> = MOVE_NAME..GAME_LEAD;
/// The inputs that are on only near the end of a game.
pub(crate) const SCORES: Range<usize> = GAME_LEAD..LOOKAHEAD;

/// The inputs that are on: `N` at most.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Features<const N: usize> {
    on: [u16; N],
    count: u16,
}

impl<const N: usize> Features<N> {
    pub(crate) const NONE: Self = Self { on: [0; N], count: 0 };

    /// The list at a fixed length, as a key.
    #[inline(always)]
    pub(crate) fn padded(&self) -> [u16; N] {
        self.on
    }

    #[inline(always)]
    fn push(&mut self, input: usize) {
        self.push_if(true, input);
    }

    #[inline(always)]
    fn push_if(&mut self, holds: bool, input: usize) {
        self.on[usize::from(self.count)] = if holds { input as u16 } else { 0 };
        self.count += u16::from(holds);
    }
}

impl<const N: usize> Deref for Features<N> {
    type Target = [u16];

    #[inline(always)]
    fn deref(&self) -> &[u16] {
        &self.on[..usize::from(self.count)]
    }
}

pub(crate) type TableFeatures = Features<13>;
pub(crate) type PositionFeatures = Features<38>;
pub(crate) type MoveFeatures = Features<11>;

/// The points that each seat lacks of the target, by seat, when the game is at stake.
pub(crate) type Needs = Option<[i32; 2]>;

/// Describes a table for the value network. In training a best response, `responder` is the seat
/// that learns.
#[inline(always)]
pub(crate) fn of_table(table: &Table, responder: Option<usize>) -> TableFeatures {
    let mut features = Features::NONE;
    describe_table(table, &mut features);
    features.push_if(responder.is_some(), ROLE + usize::from(responder == Some(table.mover())));
    features
}

#[inline(always)]
fn describe_table<const N: usize>(table: &Table, features: &mut Features<N>) {
    const SIZES: [u8; 16] = [0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7, 8];
    let round = usize::from(table.turn / ROUND);
    let pile = table.pile;
    let left = CardSet::deck(52) - table.shown;
    let copies = if pile.cards() == 0 { 4 } else { left.count_of(table.top).min(3) };
    let [own, other] = [table.taken[0].cards() as usize, table.taken[1].cards() as usize];
    let flags = |high: bool, low: bool| 2 * usize::from(high) + usize::from(low);
    let [once, twice, thrice] = [left.ranks_with(1), left.ranks_with(2), left.ranks_with(3)];
    let special_left = |rank| !(left & SPECIAL & CardSet::of_rank(rank)).is_empty();

    features.push(PILE_SIZE + round * 9 + usize::from(SIZES[pile.cards().min(15) as usize]));
    features.push(PILE_POINTS + pile.points().min(5) as usize * 5 + copies);
    features.push(TOP + flags(pile.cards() == 1, table.top == rank::JACK) * 5 + copies);
    features.push(
        LAST_TAKE
            + flags(round == ROUNDS - 1, pile.has_opening()) * 2
            + usize::from(table.mover_took_last()),
    );
    features.push(CARD_LEAD + (own + 16).saturating_sub(other).min(32));
    features.push(CARDS_NEEDED + 27usize.saturating_sub(own).min(13));
    features.push(CARDS_NEEDED + 14 + 27usize.saturating_sub(other).min(13));
    features.push(JACKS_LEFT + round * 5 + (left & JACKS).len());
    features.push(
        POINTS_LEFT
            + left.count_of(rank::ACE) * 4
            + flags(special_left(rank::TWO), special_left(rank::TEN)),
    );
    features.push(RANKS_LEFT + ((once - twice - JACKS).len() / 4).min(7));
    features.push(RANKS_LEFT + 8 + ((twice - thrice - JACKS).len() / 4).min(7));
    let rules =
        flags(table.rules.jack_on_single, !table.rules.last_card_pishti && round == ROUNDS - 1);
    features.push_if(rules != 0, RULES + rules);
}

/// Describes what both seats know, at a turn with a choice.
#[inline(always)]
fn of_scene(scene: &Scene) -> PositionFeatures {
    let table = &scene.table;
    let mut features = Features::NONE;
    describe_table(table, &mut features);
    let turn = usize::from(table.turn % ROUND).min(CHOICES - 1);
    features.push(TURN + usize::from(table.turn / ROUND) * CHOICES + turn);
    for age in 0..turn {
        features.push(HISTORY + age * PLAYS + scene.play(age));
    }
    features
}

/// What the seat to move knows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Knowledge<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) hand: CardSet,
    /// The face-down cards, if it has seen them.
    pub(crate) peeked: CardSet,
    pub(crate) needs: Needs,
}

impl<'a> Knowledge<'a> {
    /// In a single hand, with the face-down cards hidden.
    #[inline(always)]
    pub(crate) fn plain(scene: &'a Scene, hand: CardSet) -> Self {
        Self { scene, hand, peeked: CardSet::EMPTY, needs: None }
    }

    /// Describes the position, and each kind of card in the hand to `offer`.
    #[inline(always)]
    pub(crate) fn describe(&self, mut offer: impl FnMut(Card, MoveFeatures)) -> PositionFeatures {
        let mut features = of_scene(self.scene);
        // Late in a hand, each card that the other seat lacks makes the few others much likelier.
        let ruled_out =
            (self.scene.left_unmatched(1) - self.scene.table.shown - self.hand - self.peeked).len();
        let lateness = usize::from(self.scene.table.turn / ROUND).saturating_sub(ROUNDS - 3);
        features.push_if(ruled_out > 0, RULED_OUT + lateness * 6 + ruled_out.min(5));
        if let Some(needs) = self.needs {
            describe_game(&self.scene.table, needs, &mut features);
        }
        let lookahead = Lookahead::new(self.scene, self.hand, self.peeked);
        lookahead.describe_position(
            #[inline(always)]
            |input| features.push(LOOKAHEAD + input),
        );
        for card in one_of_each_kind(self.hand) {
            let held =
                Held::new(self.scene, card, self.hand.count_of(card.rank_index()), self.peeked);
            features.push(HELD + held.card);
            features.push_if(held.told >= 4, HELD_TOLD + held.told);
            let mut of_move = MoveFeatures::NONE;
            lookahead.describe_move(
                card,
                #[inline(always)]
                |input| of_move.push(LOOKAHEAD + input),
            );
            for input in held.as_move() {
                of_move.push(input.into());
            }
            offer(card, of_move);
        }
        features
    }
}

#[inline(always)]
fn describe_game(table: &Table, needs: [i32; 2], features: &mut PositionFeatures) {
    let mover = table.mover();
    let [own, other] = [
        needs[mover] - table.taken[0].points() as i32,
        needs[1 - mover] - table.taken[1].points() as i32,
    ];
    // Single points tell only in a close finish.
    let lead = other - own;
    let nearest = own.min(other);
    let lead = lead.signum() * lead.abs().min(6 + (lead.abs() - 6) / 4).min(12);
    features.push(GAME_LEAD + usize::from(nearest <= 5) * 25 + (lead + 12) as usize);
    let left = [0, 2, 4, 7, 11, 17, 26].iter().filter(|&&bound| nearest > bound).count();
    features.push(GAME_LEFT + usize::from(own < other) * 8 + left);
}

/// A card in the hand of the seat to move, as places within groups.
#[derive(Debug, Clone, Copy)]
struct Held {
    card: usize,
    told: usize,
    turn: usize,
    name: usize,
}

impl Held {
    /// `copies` of its rank are in the hand, itself included.
    #[inline(always)]
    fn new(scene: &Scene, card: Card, copies: usize, peeked: CardSet) -> Self {
        let table = &scene.table;
        let rank = card.rank_index();
        let not_seen = CardSet::of_rank(rank) - table.shown - peeked;
        let unseen = not_seen.len().saturating_sub(copies);
        let jack = rank == rank::JACK;
        let matches = rank == table.top;
        let class = match Haul::of(card).points() as usize {
            0 => 5 * usize::from(!(not_seen & SPECIAL).is_empty()),
            1 => 1 + usize::from(jack),
            points => 1 + points,
        };
        let [own, other] = scene.tells(rank);
        let pile = pile_class(table.pile);
        let earns_as_match = matches || (jack && pile == 1 && table.rules.jack_on_single);
        let action = if earns_as_match { 2 } else { usize::from(jack) };
        let turn = usize::from(table.turn % ROUND).min(CHOICES - 1);
        // Some players break ties by the order of ranks, from ace to king.
        let from_ace = |rank: u8| (rank + 2) % 13;
        let order = if pile == 0 { 2 } else { usize::from(from_ace(rank) > from_ace(table.top)) };
        Self {
            card: ((class * 3 + copies.min(3) - 1) * 4 + unseen) * 2 + usize::from(matches),
            told: (own * TELLS + other) * 4 + unseen,
            turn: ((turn * PILES + pile) * 3 + action) * 4 + unseen,
            name: usize::from(rank) * 3 + order,
        }
    }

    /// Describes playing it. The last input is one of [`NAMES`].
    #[inline(always)]
    fn as_move(self) -> [u16; 4] {
        let on =
            [MOVE + self.card, MOVE_TOLD + self.told, MOVE_TURN + self.turn, MOVE_NAME + self.name];
        [on[0] as u16, on[1] as u16, on[2] as u16, on[3] as u16]
    }
}

/// Describes playing `card` for the network of styles, which sees no more of the hand than the
/// `copies` of the card's rank and whether it `has_jack`. So a search meets the same few
/// descriptions again and again.
#[inline(always)]
pub(crate) fn of_style(
    scene: &Scene,
    card: Card,
    copies: usize,
    has_jack: bool,
    peeked: CardSet,
) -> [u16; 7] {
    let table = &scene.table;
    let [a, b, c, d] = Held::new(scene, card, copies, peeked).as_move();
    let pile = match (table.pile.cards(), table.pile.points()) {
        (0, _) => 0,
        (1, 0) => 1,
        (1, _) => 2,
        (2, 0) => 3,
        (3..=4, 0) => 4,
        (_, 0) => 5,
        (2..=4, 1) => 6,
        (_, 1) | (2..=4, 2) => 7,
        _ => 8,
    };
    let turn = usize::from(table.turn / ROUND) * CHOICES + usize::from(table.turn % ROUND);
    let jacks = (JACKS - table.shown).len() * 2 + usize::from(has_jack);
    let first = MOVE as u16;
    let [e, f, g] = [STYLE_TURN + turn, STYLE_PILE + pile, STYLE_JACKS + jacks];
    [a - first, b - first, c - first, d - first, e as u16, f as u16, g as u16]
}
