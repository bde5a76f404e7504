//! The five strategy notes of Pishti. Each adds a term to the cost of a card, and the cheapest is
//! played. With all off, it takes when it can and otherwise keeps its jacks and points.

use std::hint::select_unpredictable as select;

use super::{
    rules::{
        Haul, JACKS, Pishti, PishtiFor, TURNS, Table,
        lanes::{Hands, LANES, Lanes, points_of, ranks_of},
    },
    safest::{Least, least},
};
use crate::{
    cards::{Card, CardSet, rank},
    game::View,
    settings::{Setting, Settings},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Notes {
    count: bool,
    safe_lead: bool,
    save_jacks: bool,
    guard_pile: bool,
    last_take: bool,
}

impl Notes {
    pub(crate) const ALL: Self =
        Self { count: true, safe_lead: true, save_jacks: true, guard_pile: true, last_take: true };

    pub(crate) fn new(given: &Settings) -> Self {
        Self {
            count: given.switch("count"),
            safe_lead: given.switch("safe_lead"),
            save_jacks: given.switch("save_jacks"),
            guard_pile: given.switch("guard_pile"),
            last_take: given.switch("last_take"),
        }
    }
}

pub(crate) const SUMMARY: &str = "counts cards and plays by five strategy notes";

pub(crate) fn parameters() -> Vec<Setting> {
    vec![
        Setting::switch("count", true, "remember the ranks that have shown"),
        Setting::switch(
            "safe_lead",
            true,
            "on an empty table, lead the rank with the fewest copies unseen",
        ),
        Setting::switch("save_jacks", true, "spend no jack on a small, plain pile"),
        Setting::switch(
            "guard_pile",
            true,
            "top a pile with a rank that is unlikely to be matched",
        ),
        Setting::switch(
            "last_take",
            true,
            "in the last round, keep a jack or a likely match for the sweep",
        ),
    ]
}

const POINT: i32 = 100;
/// Keeps every cost above zero.
const BASE: i32 = 100 * POINT;

/// In hundredths of a point. They were tuned in play against `safest` and, for two, `greedy`.
struct Costs {
    /// One card's share of the majority.
    card: i32,
    /// What a match by the opponent costs beyond the pile, since it leaves our side to lead.
    matched: i32,
    /// What it costs on top of that as a pishti.
    pishti: i32,
    /// A card's points, as a multiple, when the opponent holds a jack to take them with.
    jack_bait: i32,
    /// Each unseen copy is a chance to match later with a card that is kept.
    copy: i32,
    /// The same in the last round, when a match may also sweep the table.
    last_round_copy: i32,
    /// Playing one of a pair leaves the other to take back with.
    twin: i32,
    /// A jack kept for a later turn of the round.
    jack_kept: i32,
    /// A jack that will have no later turn to take in.
    jack_spare: i32,
    jack_led: i32,
    /// What a jack's take gains for each card that the partner holds: the opponent must then lead
    /// to it.
    partner_card: i32,
}

const FOR_TWO: Costs = Costs {
    card: 11,
    matched: 1000,
    pishti: 730,
    jack_bait: 250,
    copy: 67,
    last_round_copy: 170,
    twin: 70,
    jack_kept: 350,
    jack_spare: -200,
    jack_led: 670,
    partner_card: 0,
};
/// Three others play before a seat does again, so it pays less to plan for a later match.
const FOR_FOUR: Costs =
    Costs { matched: 600, jack_bait: 100, copy: 17, twin: 130, partner_card: 60, ..FOR_TWO };

#[inline(always)]
pub(crate) fn choose<const SEATS: usize>(notes: Notes, view: View<'_, PishtiFor<SEATS>>) -> Card {
    TurnFacts::new::<SEATS>(notes, view.table).cheapest(view.for_two())
}

/// [`choose`], in every lane.
#[inline(always)]
pub(crate) fn choose_in_lanes(notes: Notes, hands: &Hands) -> Lanes {
    let turn = TurnFacts::new::<2>(notes, hands.clock());
    let tables = hands.tables();
    let jacks = [rank::JACK; LANES];
    let own_jacks = hands.copies_held(&jacks);
    let unseen_jacks = hands.unseen(&jacks, notes.count);
    let not_held = 52 - turn.sizes[0];
    let shown = 1 + i32::from(hands.clock().turn);
    let unseen = if notes.count { [not_held - shown, not_held - shown - 3] } else { [not_held; 2] };
    let blind = turn.chance_held(unseen[0]) as i16;
    let peeking = turn.chance_held(unseen[1]) as i16;
    // Written as a choice, this would be compiled to a division in every lane.
    let peeks = hands.peeks();
    let mut terms = [[0; LANES]; TERMS];
    for lane in 0..LANES {
        let counts = Counts {
            pile_cards: tables.pile_cards[lane].into(),
            pile_points: tables.pile_points[lane].into(),
            chance_held: (blind + (i16::from(peeks[lane] as i8) & (peeking - blind))).into(),
            unseen_jacks: unseen_jacks[lane].into(),
            own_jacks: own_jacks[lane].into(),
        };
        let of_lane = turn.terms(counts);
        for term in 0..TERMS {
            terms[term][lane] = of_lane[term];
        }
    }
    let mut least = Least::NONE;
    for cards in &hands.held()[..turn.sizes[0] as usize] {
        let ranks = ranks_of(cards);
        let points = points_of(cards);
        let mut costs = [0; LANES];
        let copies = hands.unseen(&ranks, notes.count);
        let held = hands.copies_held(&ranks);
        for lane in 0..LANES {
            let terms =
                [terms[0][lane], terms[1][lane], terms[2][lane], terms[3][lane], terms[4][lane]];
            let points = i32::from(points[lane]);
            let twins = i32::from(held[lane]) - 1;
            let cost =
                turn.cost(terms, ranks[lane] == rank::JACK, points, copies[lane].into(), twins);
            costs[lane] = select(ranks[lane] == tables.top[lane], (3 - points) as u32, cost);
        }
        least.offer(cards, &costs);
    }
    least.cards()
}

/// What a card's cost depends on that is the same on every deal.
#[derive(Clone, Copy)]
struct TurnFacts {
    notes: Notes,
    costs: &'static Costs,
    /// How many cards the mover holds, then the next seat, then the mover's partner.
    sizes: [i32; 3],
    is_last_round: bool,
    jack_on_single: bool,
}

/// What it depends on that differs from deal to deal.
#[derive(Clone, Copy)]
struct Counts {
    pile_cards: i32,
    pile_points: i32,
    chance_held: i32,
    unseen_jacks: i32,
    own_jacks: i32,
}

/// The costs of a hand's cards share five terms: the cost of a jack; the risk, in 256ths, for each
/// copy unseen, for each point, and for each copy times each point; and a mask for that risk.
const TERMS: usize = 5;

impl TurnFacts {
    #[inline(always)]
    fn new<const SEATS: usize>(notes: Notes, table: &Table) -> Self {
        let size =
            |after: usize| if after < SEATS { table.hand_size::<SEATS>(after) as i32 } else { 0 };
        Self {
            notes,
            costs: if SEATS == 2 { &FOR_TWO } else { &FOR_FOUR },
            sizes: [size(0), size(1), size(2)],
            is_last_round: table.turn >= TURNS - PishtiFor::<SEATS>::ROUND,
            jack_on_single: table.rules.jack_on_single,
        }
    }

    /// The chance, in 256ths, that the opponent holds one given card of `unseen` many.
    #[inline(always)]
    fn chance_held(self, unseen: i32) -> i32 {
        256 * self.sizes[1] / unseen
    }

    #[inline(always)]
    fn cheapest(self, view: View<'_, Pishti>) -> Card {
        let table = view.table;
        let hand = view.hand;
        let matches = hand & table.matching();
        if !matches.is_empty() {
            return least(matches, |card| 3 - Haul::of(card).points());
        }
        let unseen = if self.notes.count { view.unseen() } else { CardSet::deck(52) - hand };
        let counts = Counts {
            pile_cards: table.pile.cards() as i32,
            pile_points: table.pile.points() as i32,
            chance_held: self.chance_held(unseen.len() as i32),
            unseen_jacks: (unseen & JACKS).len() as i32,
            own_jacks: (hand & JACKS).len() as i32,
        };
        let terms = self.terms(counts);
        least(
            hand,
            #[inline(always)]
            |card| {
                let rank = card.rank_index();
                let points = Haul::of(card).points() as i32;
                self.cost(
                    terms,
                    rank == rank::JACK,
                    points,
                    unseen.count_of(rank) as i32,
                    hand.count_of(rank) as i32 - 1,
                )
            },
        )
    }

    #[inline(always)]
    fn terms(self, counts: Counts) -> [i32; TERMS] {
        let Self { notes, costs, sizes: [own_cards, _, partner_cards], .. } = self;
        let Counts { pile_cards, chance_held, .. } = counts;
        let jack_held = chance_held * counts.unseen_jacks;
        let lead = pile_cards == 0;
        let pile = POINT * counts.pile_points + costs.card * pile_cards;
        let sweep_ahead = notes.last_take & self.is_last_round;

        let can_wait = (own_cards > counts.own_jacks) & (notes.save_jacks | sweep_ahead);
        let bonus = select(self.jack_on_single & (pile_cards == 1), 10 * POINT, 0);
        let gain = pile + bonus + costs.partner_card * partner_cards;
        let jack_taking = select(can_wait, costs.jack_kept, costs.jack_spare) - gain;
        let jack_cost = select(lead, costs.jack_led + ((20 * POINT * jack_held) >> 8), jack_taking);

        let at_stake = pile + costs.matched + select(lead, costs.pishti, 0);
        let guard = select(lead, -i32::from(notes.safe_lead), -i32::from(notes.guard_pile));
        [jack_cost, at_stake * chance_held, costs.jack_bait * jack_held, POINT * chance_held, guard]
    }

    /// The cost of a card that does not match, with `copies` of its rank unseen and `twins` beside
    /// it in the hand. It has no branch, so that it serves one hand and many lanes alike.
    #[inline(always)]
    fn cost(self, terms: [i32; TERMS], is_jack: bool, points: i32, copies: i32, twins: i32) -> u32 {
        let Self { notes, costs, .. } = self;
        let [jack_cost, by_copy, by_point, by_both, guard] = terms;
        let risk = ((by_copy * copies + (by_point + by_both * copies) * points) >> 8)
            + costs.copy * copies;
        let for_sweep =
            i32::from(notes.last_take & self.is_last_round) * costs.last_round_copy * copies;
        let plain_cost = (guard & (risk - costs.twin * twins)) + for_sweep + points;
        (BASE + select(is_jack, jack_cost, plain_cost)) as u32
    }
}
