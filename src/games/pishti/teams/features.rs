//! The features of Pishti in partnerships. A rank is described by its points, its copies and what
//! each seat has done about it in this round, and never by its name.

use super::ROUND;
use crate::{
    cards::{Card, CardSet, rank},
    cpu::{apply, multiversioned},
    game::{Position, Scale},
    games::pishti::rules::{Haul, JACKS, PishtiTeams, State, card_points, one_of_each_kind},
    learn::{ActionFeatures, Block, Learn, Recipe},
};

const OTHERS: usize = 3;
const PILES: usize = 7;
/// To lay a card down, take with a jack, or match.
const ACTIONS: usize = 3;
/// A card's points, or a jack.
const CLASSES: usize = 5;
/// What a seat has done with a rank: nothing, laid it down, matched with it, or left it unmatched.
const TELLS: usize = 4;

// The position.
const ROUND_BY_TURN: Block<2> = Block::first([3, ROUND as usize - 4]);
const PILE_SIZE_BY_POINTS: Block<2> = ROUND_BY_TURN.then([10, 5]);
const PILE_BY_TOP_UNSEEN: Block<2> = PILE_SIZE_BY_POINTS.then([PILES, 4]);
const CARD_LEAD: Block<1> = PILE_BY_TOP_UNSEEN.then([21]);
const ROUND_BY_LAST_TAKE_BY_OPENING: Block<3> = CARD_LEAD.then([3, 2, 2]);
const ROUND_BY_JACKS_UNSEEN: Block<2> = ROUND_BY_LAST_TAKE_BY_OPENING.then([3, 5]);
const POINTS_UNSEEN: Block<1> = ROUND_BY_JACKS_UNSEEN.then([10]);
const SEAT_BY_LEFT_POINTS: Block<2> = POINTS_UNSEEN.then([OTHERS, 3]);
const HELD: Block<3> = SEAT_BY_LEFT_POINTS.then([CLASSES, 3, 4]);
const HELD_BY_PREVIOUS_TELL: Block<2> = HELD.then([4, TELLS]);
const GAME_LEFT_BY_LEAD: Block<2> = HELD_BY_PREVIOUS_TELL.then([4, 9]);
// The move.
const ACTION_BY_CLASS_BY_HELD_BY_UNSEEN: Block<4> =
    GAME_LEFT_BY_LEAD.then([ACTIONS, CLASSES, 3, 4]);
const ACTION_BY_PILE_BY_RISK: Block<3> =
    ACTION_BY_CLASS_BY_HELD_BY_UNSEEN.then([ACTIONS, PILES, 10]);
const ACTION_BY_PILE_BY_CARDS_BY_LAST: Block<4> =
    ACTION_BY_PILE_BY_RISK.then([ACTIONS, PILES, 3, 2]);
const SEAT_BY_TELL_BY_UNSEEN: Block<3> = ACTION_BY_PILE_BY_CARDS_BY_LAST.then([OTHERS, TELLS, 4]);
const JACK_PISHTI: Block<1> = SEAT_BY_TELL_BY_UNSEEN.then([2]);
// The hidden hands, which only the critic sees.
const SEAT_BY_JACKS_BY_POINTS: Block<3> = JACK_PISHTI.then([4, 3, 4]);
const SEAT_BY_MATCH_BY_PILE: Block<3> = SEAT_BY_JACKS_BY_POINTS.then([4, 2, PILES]);
/// The cards of the seat before that a seat could match, and those that it could not.
const SEAT_BY_MATCHES_BY_SAFE: Block<3> = SEAT_BY_MATCH_BY_PILE.then([4, 5, 5]);

impl Learn for PishtiTeams {
    const VERSION: u32 = 1;
    const INPUTS: usize = JACK_PISHTI.end();
    const CRITIC_INPUTS: usize = SEAT_BY_MATCHES_BY_SAFE.end();
    const WEIGHTS: &'static [u8] = include_bytes!("weights.safetensors");

    fn recipe() -> Recipe {
        Recipe {
            hands: 2_500_000,
            response_hands: 1_500_000,
            games_one_in: 100,
            reward_scale: 10.0,
            learning_rate: 0.005,
            entropy: [0.05, 0.012],
            lambda: 0.85,
            exploration: 0.0,
            is_squared: false,
        }
    }

    #[inline(always)]
    fn features(position: &Position<'_, Self>, action_features: &mut ActionFeatures<Card>) {
        encode(position, action_features);
    }

    #[inline(always)]
    fn forced(position: &Position<'_, Self>) -> Option<Card> {
        (one_of_each_kind(position.hand()).len() == 1).then(|| position.hand().lowest())
    }

    #[inline(always)]
    fn points_so_far(state: &State<4>, side: usize) -> Option<i32> {
        let table = &state.table;
        Some(table.taken[side ^ table.mover()].revealed(state.face_down).points() as i32)
    }

    #[inline(always)]
    fn hidden_features(state: &State<4>, _: usize, mut add: impl FnMut(usize)) {
        let table = &state.table;
        for step in 0..4 {
            let hand = state.hands[step];
            let before = state.hands[(step + 3) % 4] - JACKS;
            let matched = before & hand.ranks_with(1);
            add(SEAT_BY_JACKS_BY_POINTS.at([
                step,
                (hand & JACKS).len(),
                card_points(hand - JACKS) as usize,
            ]));
            add(SEAT_BY_MATCH_BY_PILE.at([
                step,
                usize::from(!(hand & table.matching()).is_empty()),
                pile_class(table.pile),
            ]));
            add(SEAT_BY_MATCHES_BY_SAFE.at([step, matched.len(), (before - matched).len()]));
        }
    }
}

#[inline(always)]
fn pile_class(pile: Haul) -> usize {
    match (pile.cards(), pile.points()) {
        (0, _) => 0,
        (1, _) => 1,
        (2..=3, 0) => 2,
        (_, 0) => 3,
        (_, points) => 3 + points.min(3) as usize,
    }
}

/// What one other seat has given away in this round.
#[derive(Clone, Copy, Default)]
struct RoundTells {
    /// For each rank, its place among [`TELLS`].
    by_rank: [u8; 13],
    /// The most points in a pile that it did not take.
    left_points: usize,
}

/// The tells of the next seat, the partner and the seat before.
#[inline(always)]
fn tells(position: &Position<'_, PishtiTeams>) -> [RoundTells; OTHERS] {
    let now = position.moves.len();
    let mut tells = [RoundTells::default(); OTHERS];
    let mut top = Some(position.opening_card().rank_index());
    let mut points = Haul::of(position.opening_card()).points();
    for (turn, &card) in position.moves.iter().enumerate() {
        let takes = top.is_some_and(|top| top == card.rank_index() || JACKS.contains(card));
        if turn >= now - now % usize::from(ROUND) && !(now - turn).is_multiple_of(4) {
            let seat = &mut tells[3 - (now - turn) % 4];
            if let Some(top) = top.filter(|&top| top != card.rank_index()) {
                seat.by_rank[usize::from(top)] = 3;
            }
            seat.by_rank[usize::from(card.rank_index())] = 1 + u8::from(takes);
            seat.left_points = seat.left_points.max(if takes { 0 } else { points as usize });
        }
        (top, points) = if takes {
            (None, 0)
        } else {
            (Some(card.rank_index()), points + Haul::of(card).points())
        };
    }
    tells
}

#[apply(multiversioned)]
fn encode(position: &Position<'_, PishtiTeams>, action_features: &mut ActionFeatures<Card>) {
    let view = position.view;
    let hand = position.hand();
    if let Some(card) = PishtiTeams::forced(position) {
        return action_features.offer(card);
    }
    let table = view.table;
    let unseen = view.unseen();
    let tells = tells(position);
    let round = usize::from(table.turn / ROUND);
    let pile = pile_class(table.pile);
    let [own, other] = table.taken;
    action_features.describe(ROUND_BY_TURN.at([round, (table.turn % ROUND).into()]));
    action_features.describe(
        PILE_SIZE_BY_POINTS.at([table.pile.cards() as usize, table.pile.points() as usize]),
    );
    action_features.describe(PILE_BY_TOP_UNSEEN.at([pile, (unseen & table.matching()).len()]));
    action_features
        .describe(CARD_LEAD.at([(own.cards() + 21).saturating_sub(other.cards()) as usize / 2]));
    action_features.describe(ROUND_BY_LAST_TAKE_BY_OPENING.at([
        round,
        table.mover_took_last().into(),
        table.pile.has_opening().into(),
    ]));
    action_features.describe(ROUND_BY_JACKS_UNSEEN.at([round, (unseen & JACKS).len()]));
    action_features.describe(POINTS_UNSEEN.at([card_points(unseen - JACKS) as usize]));
    for (seat, tells) in tells.iter().enumerate().filter(|(_, tells)| tells.left_points > 0) {
        action_features.describe(SEAT_BY_LEFT_POINTS.at([seat, tells.left_points - 1]));
    }
    if position.scale() == Scale::Win {
        let total = |side: usize, haul: Haul| {
            (position.scores()[(position.seat + side) % 2] + haul.points()) as i32
        };
        let ours = total(0, own);
        let theirs = total(1, other);
        let left = (position.stakes.target as i32 - ours.max(theirs)).max(0) as usize / 8;
        action_features
            .describe(GAME_LEFT_BY_LEAD.at([left, ((ours - theirs + 22).max(0) / 5) as usize]));
    }
    let class =
        |card: Card| if JACKS.contains(card) { 4 } else { Haul::of(card).points() as usize };
    let copies =
        |card: Card| [hand.count_of(card.rank_index()) - 1, unseen.count_of(card.rank_index())];
    let tell =
        |seat: usize, card: Card| usize::from(tells[seat].by_rank[usize::from(card.rank_index())]);
    for card in one_of_each_kind(hand) {
        let [twins, unseen] = copies(card);
        action_features.describe(HELD.at([class(card), twins, unseen]));
        action_features.describe(HELD_BY_PREVIOUS_TELL.at([unseen, tell(2, card)]));
    }

    // The next seat's cards are among those that it has not shown itself to lack.
    let lacked =
        (0..13).filter(|&rank| tells[0].by_rank[usize::from(rank)] == 3).map(CardSet::of_rank);
    let suspects = lacked.fold(unseen, |rest, rank| rest - rank);
    for card in one_of_each_kind(hand) {
        let [twins, unseen] = copies(card);
        let action = if card.rank_index() == table.top {
            2
        } else {
            usize::from(card.rank_index() == rank::JACK && pile > 0)
        };
        let risk = (12 * suspects.count_of(card.rank_index()) * view.table.hand_size::<4>(1))
            .div_ceil(suspects.len().max(1));
        action_features.offer(card);
        action_features.describe(ACTION_BY_CLASS_BY_HELD_BY_UNSEEN.at([
            action,
            class(card),
            twins,
            unseen,
        ]));
        action_features.describe(ACTION_BY_PILE_BY_RISK.at([action, pile, risk]));
        action_features.describe(ACTION_BY_PILE_BY_CARDS_BY_LAST.at([
            action,
            pile,
            hand.len() - 2,
            usize::from(round == 2),
        ]));
        for seat in (0..OTHERS).filter(|&seat| tell(seat, card) > 0) {
            action_features.describe(SEAT_BY_TELL_BY_UNSEEN.at([seat, tell(seat, card), unseen]));
        }
        if pile == 1 && JACKS.contains(card) && (action == 2 || table.rules.jack_on_single) {
            action_features.describe(JACK_PISHTI.at([action - 1]));
        }
    }
}
