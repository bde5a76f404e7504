//! What the networks are told: the scene, the move, and the hand that the move leaves.

use crate::{
    agents::counter::pits::{Split, threats},
    cards::{CardSet, rank},
    rules::{
        View,
        pits::{JOKERS, Meld, Move, Pits, SEATS, State, TWOS, WILD},
    },
};

/// A block of features, one for each cell of a small table.
#[derive(Clone, Copy)]
struct Block<const N: usize> {
    start: usize,
    sizes: [usize; N],
}

impl<const N: usize> Block<N> {
    const fn then<const M: usize>(self, sizes: [usize; M]) -> Block<M> {
        Block { start: self.end(), sizes }
    }

    const fn end(self) -> usize {
        let (mut cells, mut axis) = (1, 0);
        while axis < N {
            cells *= self.sizes[axis];
            axis += 1;
        }
        self.start + cells
    }

    /// The last cell along an axis also stands for all beyond it.
    #[inline(always)]
    fn at(self, place: [usize; N]) -> usize {
        self.start + (0..N).fold(0, |cell, axis| cell * self.sizes[axis] + place[axis].min(self.sizes[axis] - 1))
    }
}

const RIVALS: usize = SEATS - 1;
const SHAPES: usize = 5;
const RANKS: usize = rank::JOKER as usize + 1;
const GRADES: usize = 10;

// The scene.
const STAKES_BY_SEATS_OUT: Block<2> = Block { start: 0, sizes: [2, 4] };
const SHAPE_TO_BEAT: Block<1> = STAKES_BY_SEATS_OUT.then([SHAPES + 1]);
const RIVAL_BY_ROLE_BY_CARDS: Block<3> = SHAPE_TO_BEAT.then([RIVALS, 3, 8]);
const GREEDY_RIVAL: Block<1> = RIVAL_BY_ROLE_BY_CARDS.then([RIVALS]);
const SHORTEST_RIVAL: Block<1> = GREEDY_RIVAL.then([8]);
const UNSEEN_TWOS_BY_JOKERS: Block<2> = SHORTEST_RIVAL.then([5, 3]);
const THREATS_TO_BEAT: Block<1> = UNSEEN_TWOS_BY_JOKERS.then([GRADES]);
// The hand.
const CARDS: Block<1> = THREATS_TO_BEAT.then([12]);
const MELDS_BY_WILDS: Block<2> = CARDS.then([8, 4]);
const TWOS_BY_JOKERS: Block<2> = MELDS_BY_WILDS.then([4, 3]);
const SET_BY_RANK: Block<2> = TWOS_BY_JOKERS.then([3, rank::TWO as usize]);
const SET_BY_HIGHER_UNSEEN: Block<2> = SET_BY_RANK.then([3, GRADES]);
const RUN_CARDS_BY_TOP: Block<2> = SET_BY_HIGHER_UNSEEN.then([5, 4]);
const SUITED_RUN: Block<1> = RUN_CARDS_BY_TOP.then([1]);
const GAPS_FOR_A_JOKER: Block<1> = SUITED_RUN.then([3]);
// The move.
const PASS: Block<1> = GAPS_FOR_A_JOKER.then([1]);
const GIVEN_BY_RANK: Block<1> = PASS.then([RANKS]);
const SHAPE_BY_TOP: Block<2> = GIVEN_BY_RANK.then([SHAPES, RANKS]);
const REPLY_BY_SHAPE_BY_THREATS: Block<3> = SHAPE_BY_TOP.then([2, SHAPES, GRADES]);
const EXIT_BY_REPLY_BY_THREATS: Block<3> = REPLY_BY_SHAPE_BY_THREATS.then([RIVALS, 2, 3]);
const SIZE_BY_NATURAL: Block<2> = EXIT_BY_REPLY_BY_THREATS.then([6, 2]);
// The hidden hands, which only the critic of training sees.
const RIVAL_BY_MELDS_BY_WILDS: Block<3> = SIZE_BY_NATURAL.then([RIVALS, 8, 4]);
const RIVAL_BY_LOW_BY_HIGH: Block<3> = RIVAL_BY_MELDS_BY_WILDS.then([RIVALS, 6, 4]);

pub(super) const VISIBLE_FEATURES: usize = SIZE_BY_NATURAL.end();
pub(super) const ALL_FEATURES: usize = RIVAL_BY_LOW_BY_HIGH.end();

/// What a seat takes for granted, beside its view.
#[derive(Debug, Clone, Copy)]
pub(super) struct Outlook {
    /// Whether the places after second matter.
    pub(super) whole_game: bool,
    /// A bit for each seat that plays like `greedy`.
    pub(super) greedy: u8,
}

/// A bit for each seat of which something holds.
pub(super) fn seats_where(holds: impl Fn(usize) -> bool) -> u8 {
    (0..SEATS).map(|seat| u8::from(holds(seat)) << seat).sum()
}

/// A count of cards, on a scale that is finest near zero.
#[inline(always)]
fn grade(count: usize) -> usize {
    const GRADE: [u8; 22] = [0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 9];
    GRADE[count.min(GRADE.len() - 1)].into()
}

/// A single, a pair, a wider set, a run of three singles, or a larger run.
#[inline(always)]
fn shape(meld: Meld) -> usize {
    if meld.length() == 1 { meld.cards.len().min(3) - 1 } else { 3 + usize::from(meld.cards.len() > 3) }
}

/// The other seats, in the order of their turns.
#[inline(always)]
fn rivals(seat: usize) -> [usize; RIVALS] {
    const AFTER: [[usize; RIVALS]; SEATS] = [[1, 2, 3, 4], [2, 3, 4, 0], [3, 4, 0, 1], [4, 0, 1, 2], [0, 1, 2, 3]];
    AFTER[seat]
}

#[inline(always)]
pub(super) fn of_scene(view: View<'_, Pits>, outlook: Outlook, mut add: impl FnMut(usize)) {
    let (table, unseen) = (view.table, view.unseen());
    // Once the points are gone, there is nothing but the places left to play for.
    add(STAKES_BY_SEATS_OUT.at([usize::from(outlook.whole_game || table.out >= 2), table.out.into()]));
    add(SHAPE_TO_BEAT.at([table.beat.map_or(SHAPES, shape)]));
    if let Some(beat) = table.beat {
        add(THREATS_TO_BEAT.at([grade(threats(beat, unseen, table.rules))]));
    }
    let mut shortest = usize::MAX;
    for (rival, seat) in rivals(table.mover()).into_iter().enumerate() {
        let cards = usize::from(table.counts[seat]);
        let role = if usize::from(table.owner) == seat { 2 } else { usize::from(table.passed >> seat & 1) };
        add(RIVAL_BY_ROLE_BY_CARDS.at([rival, role, cards.min(cards / 2 + 3)]));
        if (outlook.greedy & table.holding) >> seat & 1 == 1 {
            add(GREEDY_RIVAL.at([rival]));
        }
        shortest = shortest.min(cards.wrapping_sub(1));
    }
    add(SHORTEST_RIVAL.at([shortest]));
    add(UNSEEN_TWOS_BY_JOKERS.at([(unseen & TWOS).len(), (unseen & JOKERS).len()]));
}

#[inline(always)]
pub(super) fn of_hand(hand: CardSet, unseen: CardSet, mut add: impl FnMut(usize)) {
    let (split, plain) = (Split::fewest(hand), hand - WILD);
    add(CARDS.at([hand.len()]));
    add(MELDS_BY_WILDS.at([split.melds(), (hand & WILD).len()]));
    add(TWOS_BY_JOKERS.at([(hand & TWOS).len(), (hand & JOKERS).len()]));
    let mut in_sets = 0;
    for (rank, width) in split.sets() {
        add(SET_BY_RANK.at([width - 1, rank.into()]));
        add(SET_BY_HIGHER_UNSEEN.at([width - 1, grade((unseen - CardSet::below_rank(rank + 1)).len())]));
        in_sets += width;
    }
    if in_sets < plain.len() {
        let top = CardSet(plain.rank_counts() - split.set_counts()).highest().rank_index();
        add(RUN_CARDS_BY_TOP.at([plain.len() - in_sets - 3, usize::from(top) / 3]));
        if plain.0 & plain.0 >> 4 & plain.0 >> 8 != 0 {
            add(SUITED_RUN.at([0]));
        }
    }
    if !(hand & JOKERS).is_empty() {
        let singles = (plain.ranks_with(1) - plain.ranks_with(2)).0 & split.set_counts();
        add(GAPS_FOR_A_JOKER.at([CardSet(singles & (singles >> 4 | singles >> 8)).len()]));
    }
}

/// The features of a move, and of the hand that it leaves.
#[inline(always)]
pub(super) fn of_move(view: View<'_, Pits>, mv: Move, mut add: impl FnMut(usize)) {
    let (table, unseen) = (view.table, view.unseen());
    let left = match mv {
        Move::Pass => {
            add(PASS.at([0]));
            view.hand
        }
        Move::Take(card) => view.hand | CardSet::of(card),
        Move::Give(card) => {
            add(GIVEN_BY_RANK.at([card.rank_index().into()]));
            view.hand.without(card)
        }
        Move::Play(meld) => {
            let (size, reply) = (meld.width() * meld.length(), usize::from(table.beat.is_some()));
            let counts = rivals(table.mover()).map(|seat| table.counts[seat]);
            let threats =
                if counts.iter().any(|&cards| cards >= size) { grade(threats(meld, unseen, table.rules)) } else { 0 };
            add(SHAPE_BY_TOP.at([shape(meld), meld.top().into()]));
            add(REPLY_BY_SHAPE_BY_THREATS.at([reply, shape(meld), threats]));
            add(SIZE_BY_NATURAL.at([usize::from(size) - 1, meld.is_natural().into()]));
            if let Some(rival) = counts.iter().position(|&cards| cards == size) {
                add(EXIT_BY_REPLY_BY_THREATS.at([rival, reply, threats.div_ceil(4)]));
            }
            view.hand - meld.cards
        }
    };
    of_hand(left, unseen, add);
}

#[inline(always)]
pub(super) fn of_hidden_hands(state: &State, mut add: impl FnMut(usize)) {
    for (rival, seat) in rivals(state.table.mover()).into_iter().enumerate() {
        let hand = state.hands[seat];
        let split = Split::fewest(hand);
        let low_sets = split.sets().filter(|&(rank, _)| rank <= rank::JACK).count();
        let kings_and_aces = (hand - WILD - CardSet::below_rank(rank::ACE - 1)).len();
        add(RIVAL_BY_MELDS_BY_WILDS.at([rival, split.melds(), (hand & WILD).len()]));
        add(RIVAL_BY_LOW_BY_HIGH.at([rival, low_sets, kings_and_aces]));
    }
}
