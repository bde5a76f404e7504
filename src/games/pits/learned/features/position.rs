//! The features that all the moves of a position share.

use super::{GRADES, List, RIVALS, SHAPES, above, from, grade, rivals, shape, still_to_answer};
use crate::{
    cards::{CardSet, rank},
    game::{Stakes, Unit, View},
    games::pits::{
        counter::{Split, threats},
        learned::{MoveSummary, history::NONE},
        rules::{JOKERS, Pits, SEATS, TWOS, WILD},
    },
    learn::Block,
};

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
const UNSEEN_BY_HIGH_RANK: Block<2> = UNSEEN_BY_THIRD.then([3, 5]);
const CARDS_HELD: Block<1> = UNSEEN_BY_HIGH_RANK.then([12]);
const MELDS_HELD_BY_WILDS: Block<2> = CARDS_HELD.then([8, 4]);
// What each rival has shown, by how short its hand is.
const RIVAL_PASSED_ON: Block<4> = MELDS_HELD_BY_WILDS.then([RIVALS, 2, 2, 5]);
const RIVAL_SINGLE: Block<3> = RIVAL_PASSED_ON.then([RIVALS, 2, 5]);
const RIVAL_LEAD: Block<3> = RIVAL_SINGLE.then([RIVALS, 3, 4]);
const RIVAL_WILDS_SPENT: Block<3> = RIVAL_LEAD.then([RIVALS, 2, 2]);
const RIVAL_WILDS_RECEIVED: Block<1> = RIVAL_WILDS_SPENT.then([RIVALS]);
const RIVAL_CEILING: Block<2> = RIVAL_WILDS_RECEIVED.then([RIVALS, 3]);

pub(super) const END: usize = RIVAL_CEILING.end();

#[inline(always)]
fn of_stakes(view: View<'_, Pits>, stakes: &Stakes, list: &mut List) {
    let table = view.table;
    // Once the points are gone, there is nothing but the places left to play for.
    list.add(
        UNIT_BY_SEATS_OUT
            .at([usize::from(stakes.unit == Unit::Game || table.out >= 2), table.out.into()]),
    );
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
            list.add(SEAT_BY_POINTS_NEEDED.at([step, needed(scores[seat])]));
            if step > 0 {
                list.add(RIVAL_BY_LEAD.at([step - 1, lead(seat)]));
            }
        }
    }
    if let Some(&seat) =
        table.places[..table.out.into()].iter().max_by_key(|&&seat| scores[usize::from(seat)])
    {
        list.add(
            FIRST_OUT_BY_NEED_BY_LEAD.at([needed(scores[usize::from(seat)]), lead(seat.into())]),
        );
    }
}

#[inline(always)]
pub(in super::super) fn describe(
    view: View<'_, Pits>,
    split: Split,
    history: &MoveSummary,
    stakes: &Stakes,
    list: &mut List,
) {
    let table = view.table;
    let unseen = view.unseen();
    of_stakes(view, stakes, list);
    list.add(
        SHAPE_TO_BEAT
            .at([table.beat.map_or(SHAPES + usize::from(table.exchange.step().is_some()), shape)]),
    );
    if let Some(beat) = table.beat {
        list.add(THREATS_TO_BEAT.at([grade(threats(beat, unseen, table.rules))]));
        list.add(OWNER_BY_CARDS.at([table.counts[usize::from(table.owner)].into()]));
        list.add(STILL_TO_ANSWER.at([still_to_answer(table)]));
    }
    let mut shortest = [usize::MAX; 2];
    for (rival, seat) in rivals(table.mover()).into_iter().enumerate() {
        let cards = usize::from(table.counts[seat]);
        let role = if usize::from(table.owner) == seat {
            2
        } else {
            usize::from(table.passed >> seat & 1)
        };
        list.add(RIVAL_BY_ROLE_BY_CARDS.at([rival, role, cards.min(cards / 2 + 3)]));
        if cards == 0 {
            continue;
        }
        shortest = [shortest[0].min(cards - 1), shortest[1].min(shortest[0].max(cards - 1))];
        let tells = &history.0[seat];
        let short = usize::from(cards <= 3);
        let height = |rank: u8| grade(above(rank, unseen)) / 2;
        for (kind, rank) in tells.passed_on.into_iter().enumerate() {
            list.add_if(rank != NONE, RIVAL_PASSED_ON.at([rival, short, kind, height(rank)]));
        }
        list.add_if(tells.single != NONE, RIVAL_SINGLE.at([rival, short, height(tells.single)]));
        if let Some(lead) = tells.lead {
            list.add(RIVAL_LEAD.at([rival, shape(lead), usize::from(lead.top()) / 3]));
        }
        let spent = usize::from(tells.wilds_spent);
        list.add_if(spent > 0, RIVAL_WILDS_SPENT.at([rival, short, spent.saturating_sub(1)]));
        if !(table.exchange.received[seat] & WILD & unseen).is_empty() {
            list.add(RIVAL_WILDS_RECEIVED.at([rival]));
        }
        if table.exchange.ceilings[seat] < rank::JOKER {
            list.add(
                RIVAL_CEILING.at([rival, usize::from(rank::TWO - table.exchange.ceilings[seat])]),
            );
        }
    }
    list.add(SHORTEST_BY_NEXT_SHORTEST.at(shortest));
    list.add(UNSEEN_TWOS_BY_JOKERS.at([(unseen & TWOS).len(), (unseen & JOKERS).len()]));
    for third in 0..3 {
        list.add(
            UNSEEN_BY_THIRD
                .at([third, (unseen & CardSet(0xffff << (16 * third))).len().div_ceil(2)]),
        );
    }
    for (step, rank) in (rank::ACE - 2..=rank::ACE).enumerate() {
        list.add(UNSEEN_BY_HIGH_RANK.at([step, unseen.count_of(rank)]));
    }
    list.add(CARDS_HELD.at([view.hand.len()]));
    list.add(MELDS_HELD_BY_WILDS.at([split.melds(), (view.hand & WILD).len()]));
}
