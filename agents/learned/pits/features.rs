//! What the networks are told: the position, the move, and the hand that the move leaves.

use super::history::History;
use crate::{
    agents::{
        counter::pits::{Split, threats},
        learned::block::Block,
    },
    cards::{CardSet, rank},
    rules::{
        Stakes, Unit, View,
        pits::{JOKERS, Meld, Move, Pits, SEATS, State, TWOS, WILD, Wilds, readings},
    },
};

const RIVALS: usize = SEATS - 1;
const SHAPES: usize = 7;
const RANKS: usize = rank::JOKER as usize + 1;
const PLAIN_RANKS: usize = rank::TWO as usize;
const GRADES: usize = 10;

// The stakes.
const UNIT_BY_SEATS_OUT: Block<2> = Block::first([2, 4]);
const SEAT_BY_POINTS_NEEDED: Block<2> = UNIT_BY_SEATS_OUT.then([SEATS, 7]);
const RIVAL_BY_LEAD: Block<2> = SEAT_BY_POINTS_NEEDED.then([RIVALS, 7]);
const FIRST_OUT_BY_NEED_BY_LEAD: Block<2> = RIVAL_BY_LEAD.then([4, 7]);
// The table.
const SHAPE_TO_BEAT: Block<1> = FIRST_OUT_BY_NEED_BY_LEAD.then([SHAPES + 2]);
const THREATS_TO_BEAT: Block<1> = SHAPE_TO_BEAT.then([GRADES]);
const OWNER_BY_CARDS: Block<1> = THREATS_TO_BEAT.then([8]);
const STILL_TO_ANSWER: Block<1> = OWNER_BY_CARDS.then([RIVALS]);
const RIVAL_BY_ROLE_BY_CARDS: Block<3> = STILL_TO_ANSWER.then([RIVALS, 3, 9]);
const SHORTEST_BY_NEXT_SHORTEST: Block<2> = RIVAL_BY_ROLE_BY_CARDS.then([7, 7]);
const UNSEEN_TWOS_BY_JOKERS: Block<2> = SHORTEST_BY_NEXT_SHORTEST.then([5, 3]);
const UNSEEN_BY_THIRD: Block<2> = UNSEEN_TWOS_BY_JOKERS.then([3, 9]);
const CARDS_HELD: Block<1> = UNSEEN_BY_THIRD.then([12]);
// What each rival has shown, by how short its hand is.
const RIVAL_PASSED_ON: Block<4> = CARDS_HELD.then([RIVALS, 2, 2, 5]);
const RIVAL_SINGLE: Block<3> = RIVAL_PASSED_ON.then([RIVALS, 2, 5]);
const RIVAL_LEAD: Block<3> = RIVAL_SINGLE.then([RIVALS, 3, 4]);
const RIVAL_WILDS_SPENT: Block<3> = RIVAL_LEAD.then([RIVALS, 2, 2]);
const RIVAL_WILDS_RECEIVED: Block<1> = RIVAL_WILDS_SPENT.then([RIVALS]);
const RIVAL_CEILING: Block<2> = RIVAL_WILDS_RECEIVED.then([RIVALS, 3]);
// The hand that a move leaves.
const CARDS_BY_ONE_MELD: Block<2> = RIVAL_CEILING.then([12, 2]);
const MELDS_BY_WILDS: Block<2> = CARDS_BY_ONE_MELD.then([8, 4]);
const TWOS_BY_JOKERS: Block<2> = MELDS_BY_WILDS.then([4, 3]);
const SET_BY_RANK: Block<2> = TWOS_BY_JOKERS.then([3, PLAIN_RANKS]);
const SET_BY_HIGHER_UNSEEN: Block<2> = SET_BY_RANK.then([3, GRADES]);
const RUN_CARDS_BY_TOP: Block<2> = SET_BY_HIGHER_UNSEEN.then([5, 4]);
const RUN_ENDS_BY_RANK: Block<2> = RUN_CARDS_BY_TOP.then([2, PLAIN_RANKS]);
const RUNS_BY_SETS: Block<2> = RUN_ENDS_BY_RANK.then([2, 5]);
const SUITED_RUN: Block<1> = RUNS_BY_SETS.then([1]);
const GAPS_FOR_A_JOKER: Block<1> = SUITED_RUN.then([3]);
const PAIRS_IN_A_ROW: Block<1> = GAPS_FOR_A_JOKER.then([1]);
const BEST_CARD_BY_MELDS: Block<2> = PAIRS_IN_A_ROW.then([6, 4]);
// The move.
const PASS: Block<1> = BEST_CARD_BY_MELDS.then([1]);
const GIVEN_BY_RANK: Block<1> = PASS.then([RANKS]);
const SHAPE_BY_TOP: Block<2> = GIVEN_BY_RANK.then([SHAPES, RANKS]);
const REPLY_BY_SHAPE_BY_THREATS: Block<3> = SHAPE_BY_TOP.then([2, SHAPES, GRADES]);
const EXIT_BY_REPLY_BY_THREATS: Block<3> = REPLY_BY_SHAPE_BY_THREATS.then([RIVALS, 2, 4]);
const SIZE_BY_NATURAL: Block<2> = EXIT_BY_REPLY_BY_THREATS.then([6, 2]);
const SHAPE_BY_FOLLOW_UP: Block<2> = SIZE_BY_NATURAL.then([3, 6]);
// Every hand, which only the critic of training sees.
const SEAT_BY_MELDS_BY_WILDS: Block<3> = SHAPE_BY_FOLLOW_UP.then([SEATS, 8, 4]);
const SEAT_BY_SET_BY_RANK: Block<3> = SEAT_BY_MELDS_BY_WILDS.then([SEATS, 3, PLAIN_RANKS]);
const SEAT_BY_BEST_CARD_BY_MELDS: Block<3> = SEAT_BY_SET_BY_RANK.then([SEATS, 6, 4]);
const SEAT_CAN_BEAT_BY_MELDS: Block<2> = SEAT_BY_BEST_CARD_BY_MELDS.then([SEATS, 4]);

pub(super) const VISIBLE: usize = SHAPE_BY_FOLLOW_UP.end();
pub(super) const WITH_HIDDEN: usize = SEAT_CAN_BEAT_BY_MELDS.end();

/// A count of cards, on a scale that is finest near zero.
#[inline(always)]
fn grade(count: usize) -> usize {
    const GRADE: [u8; 22] = [0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 9];
    GRADE[count.min(GRADE.len() - 1)].into()
}

#[inline(always)]
fn above(rank: u8, cards: CardSet) -> usize {
    (cards - CardSet::below_rank(rank + 1)).len()
}

/// A single, a pair, three of a kind, a wider set, a run of three singles, a longer one, or a run of sets.
#[inline(always)]
fn shape(meld: Meld) -> usize {
    match (meld.width(), meld.length()) {
        (width, 1) => usize::from(width.min(4)) - 1,
        (1, length) => 4 + usize::from(length > 3),
        _ => 6,
    }
}

/// Every seat in the order of their turns, from `seat` on.
#[inline(always)]
fn from(seat: usize) -> [usize; SEATS] {
    const ROUND: [usize; 2 * SEATS - 1] = [0, 1, 2, 3, 4, 0, 1, 2, 3];
    std::array::from_fn(|step| ROUND[seat + step])
}

#[inline(always)]
fn rivals(seat: usize) -> [usize; RIVALS] {
    let [_, rivals @ ..] = from(seat);
    rivals
}

#[inline(always)]
fn of_stakes(view: View<'_, Pits>, stakes: &Stakes, add: &mut impl FnMut(usize)) {
    let table = view.table;
    // Once the points are gone, there is nothing but the places left to play for.
    add(UNIT_BY_SEATS_OUT.at([usize::from(stakes.unit == Unit::Game || table.out >= 2), table.out.into()]));
    let mut scores = stakes.scores;
    let needed = |score: u32| stakes.target.saturating_sub(score) as usize;
    // Further from the end, the best play for the game is the best for points.
    if stakes.unit == Unit::Hand || scores.into_iter().all(|score| needed(score) > 6) {
        return;
    }
    for (&seat, points) in table.places[..table.out.into()].iter().zip([2, 1]) {
        scores[usize::from(seat)] += points;
    }
    let lead = |seat: usize| (scores[seat] + 3).saturating_sub(scores[table.mover()]) as usize;
    for (step, seat) in from(table.mover()).into_iter().enumerate() {
        if table.holding >> seat & 1 == 1 {
            add(SEAT_BY_POINTS_NEEDED.at([step, needed(scores[seat])]));
            if step > 0 {
                add(RIVAL_BY_LEAD.at([step - 1, lead(seat)]));
            }
        }
    }
    if let Some(&seat) = table.places[..table.out.into()].iter().max_by_key(|&&seat| scores[usize::from(seat)]) {
        add(FIRST_OUT_BY_NEED_BY_LEAD.at([needed(scores[usize::from(seat)]), lead(seat.into())]));
    }
}

#[inline(always)]
pub(super) fn of_position(view: View<'_, Pits>, history: &History, stakes: &Stakes, mut add: impl FnMut(usize)) {
    let (table, unseen) = (view.table, view.unseen());
    of_stakes(view, stakes, &mut add);
    add(SHAPE_TO_BEAT.at([table.beat.map_or(SHAPES + usize::from(table.exchange.step().is_some()), shape)]));
    if let Some(beat) = table.beat {
        add(THREATS_TO_BEAT.at([grade(threats(beat, unseen, table.rules))]));
        add(OWNER_BY_CARDS.at([table.counts[usize::from(table.owner)].into()]));
        add(STILL_TO_ANSWER.at([(table.holding & !table.passed & !(1 << table.owner)).count_ones() as usize - 1]));
    }
    let mut shortest = [usize::MAX; 2];
    for (rival, seat) in rivals(table.mover()).into_iter().enumerate() {
        let cards = usize::from(table.counts[seat]);
        let role = if usize::from(table.owner) == seat { 2 } else { usize::from(table.passed >> seat & 1) };
        add(RIVAL_BY_ROLE_BY_CARDS.at([rival, role, cards.min(cards / 2 + 3)]));
        if cards == 0 {
            continue;
        }
        shortest = [shortest[0].min(cards - 1), shortest[1].min(shortest[0].max(cards - 1))];
        let (tells, short) = (&history.0[seat], usize::from(cards <= 3));
        let height = |rank: u8| grade(above(rank, unseen)) / 2;
        for (kind, passed_on) in tells.passed_on.into_iter().enumerate() {
            if let Some(rank) = passed_on {
                add(RIVAL_PASSED_ON.at([rival, short, kind, height(rank)]));
            }
        }
        if let Some(rank) = tells.single {
            add(RIVAL_SINGLE.at([rival, short, height(rank)]));
        }
        if let Some(lead) = tells.lead {
            add(RIVAL_LEAD.at([rival, shape(lead), usize::from(lead.top()) / 3]));
        }
        if tells.wilds_spent > 0 {
            add(RIVAL_WILDS_SPENT.at([rival, short, usize::from(tells.wilds_spent) - 1]));
        }
        if !(table.exchange.received[seat] & WILD & unseen).is_empty() {
            add(RIVAL_WILDS_RECEIVED.at([rival]));
        }
        if table.exchange.ceilings[seat] < rank::JOKER {
            add(RIVAL_CEILING.at([rival, usize::from(rank::TWO - table.exchange.ceilings[seat])]));
        }
    }
    add(SHORTEST_BY_NEXT_SHORTEST.at(shortest));
    add(UNSEEN_TWOS_BY_JOKERS.at([(unseen & TWOS).len(), (unseen & JOKERS).len()]));
    for third in 0..3 {
        add(UNSEEN_BY_THIRD.at([third, (unseen & CardSet(0xffff << (16 * third))).len().div_ceil(2)]));
    }
    add(CARDS_HELD.at([view.hand.len()]));
}

#[inline(always)]
fn of_hand(hand: CardSet, unseen: CardSet, add: &mut impl FnMut(usize)) {
    let (split, plain, wilds) = (Split::fewest(hand), hand - WILD, (hand & WILD).len());
    let mut one_meld = split.melds() <= 1 && wilds == 0;
    if wilds > 0 {
        // Free wild cards give more readings, but to the same hands.
        readings(hand, Wilds::Lower, |_| one_meld = true);
    }
    add(CARDS_BY_ONE_MELD.at([hand.len(), one_meld.into()]));
    if hand.is_empty() {
        return;
    }
    add(MELDS_BY_WILDS.at([split.melds(), wilds]));
    add(BEST_CARD_BY_MELDS.at([grade(above(hand.highest().rank_index(), unseen)), split.melds().saturating_sub(1)]));
    if wilds > 0 {
        add(TWOS_BY_JOKERS.at([(hand & TWOS).len(), (hand & JOKERS).len()]));
        let pairs = plain.ranks_with(2).0;
        if pairs & (pairs >> 4 | pairs >> 8) != 0 {
            add(PAIRS_IN_A_ROW.at([0]));
        }
    }
    let mut in_sets = 0;
    for (rank, width) in split.sets() {
        add(SET_BY_RANK.at([width - 1, rank.into()]));
        let higher = grade(above(rank, unseen));
        if higher < GRADES - 1 {
            add(SET_BY_HIGHER_UNSEEN.at([width - 1, higher]));
        }
        in_sets += width;
    }
    if in_sets < plain.len() {
        let in_runs = CardSet(plain.rank_counts() - split.set_counts());
        let top = in_runs.highest().rank_index();
        add(RUN_ENDS_BY_RANK.at([0, in_runs.lowest().rank_index().into()]));
        add(RUN_ENDS_BY_RANK.at([1, top.into()]));
        add(RUNS_BY_SETS.at([split.runs() - 1, split.melds() - split.runs()]));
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
            let (counts, left) = (rivals(table.mover()).map(|seat| table.counts[seat]), view.hand - meld.cards);
            let threats =
                if counts.iter().any(|&cards| cards >= size) { grade(threats(meld, unseen, table.rules)) } else { 0 };
            add(SHAPE_BY_TOP.at([shape(meld), meld.top().into()]));
            add(REPLY_BY_SHAPE_BY_THREATS.at([reply, shape(meld), threats]));
            if size > 1 {
                add(SIZE_BY_NATURAL.at([usize::from(size) - 2, meld.is_natural().into()]));
            }
            if let Some(rival) = counts.iter().position(|&cards| cards == size) {
                add(EXIT_BY_REPLY_BY_THREATS.at([rival, reply, threats.div_ceil(3)]));
            }
            // The best set of this width that is left may win the trick back.
            let higher = meld.outranked_by(left & left.ranks_with(meld.width().min(5)));
            if meld.length() == 1 && size > 1 && !higher.is_empty() {
                add(SHAPE_BY_FOLLOW_UP.at([shape(meld) - 1, grade(above(higher.highest().rank_index(), unseen)) / 2]));
            }
            left
        }
    };
    of_hand(left, unseen, &mut add);
}

#[inline(always)]
pub(super) fn of_every_hand(state: &State, mut add: impl FnMut(usize)) {
    let in_play = state.hands.into_iter().fold(CardSet::EMPTY, |all, hand| all | hand);
    for (step, seat) in from(state.table.mover()).into_iter().enumerate() {
        let hand = state.hands[seat];
        if hand.is_empty() {
            continue;
        }
        let split = Split::fewest(hand);
        let later_melds = split.melds().saturating_sub(1);
        add(SEAT_BY_MELDS_BY_WILDS.at([step, split.melds(), (hand & WILD).len()]));
        add(SEAT_BY_BEST_CARD_BY_MELDS.at([
            step,
            grade(above(hand.highest().rank_index(), in_play - hand)),
            later_melds,
        ]));
        for (rank, width) in split.sets() {
            add(SEAT_BY_SET_BY_RANK.at([step, width - 1, rank.into()]));
        }
        if state.table.beat.is_some_and(|beat| threats(beat, hand, state.table.rules) > 0) {
            add(SEAT_CAN_BEAT_BY_MELDS.at([step, later_melds]));
        }
    }
}
