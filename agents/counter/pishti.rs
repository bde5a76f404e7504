//! The five strategy notes of Pishti. Each adds a term to the cost of a card, and the cheapest is
//! played. With all off, it takes when it can and otherwise keeps its jacks and points.

use std::hint::select_unpredictable;

use crate::{
    agents::safest::least,
    cards::{Card, CardSet, rank},
    rules::{
        View,
        pishti::{Haul, JACKS, Pishti, ROUND, TURNS},
        pishti_teams::{self, PishtiTeams},
    },
    settings::{Setting, Settings},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Notes {
    count: bool,
    safe_lead: bool,
    save_jacks: bool,
    guard_pile: bool,
    last_take: bool,
}

impl Notes {
    pub(crate) const ALL: Self =
        Self { count: true, safe_lead: true, save_jacks: true, guard_pile: true, last_take: true };

    pub(in crate::agents) fn new(given: &Settings) -> Self {
        Self {
            count: given.switch("count"),
            safe_lead: given.switch("safe_lead"),
            save_jacks: given.switch("save_jacks"),
            guard_pile: given.switch("guard_pile"),
            last_take: given.switch("last_take"),
        }
    }
}

pub(in crate::agents) const SUMMARY: &str = "counts cards and plays by five strategy notes";

pub(in crate::agents) fn parameters() -> Vec<Setting> {
    vec![
        Setting::switch("count", true, "remember the ranks that have shown"),
        Setting::switch("safe_lead", true, "on an empty table, lead the rank with the fewest copies unseen"),
        Setting::switch("save_jacks", true, "spend no jack on a small, plain pile"),
        Setting::switch("guard_pile", true, "top a pile with a rank that is unlikely to be matched"),
        Setting::switch("last_take", true, "in the last round, keep a jack or a likely match for the sweep"),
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
    /// What a jack's take gains for each card that the partner holds: the opponent must then lead to it.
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
const FOR_FOUR: Costs = Costs { matched: 600, jack_bait: 100, copy: 17, twin: 130, partner_card: 60, ..FOR_TWO };

#[inline(always)]
pub(in crate::agents) fn choose(notes: Notes, view: View<'_, Pishti>) -> Card {
    let [own, opponent] = view.table.hand_sizes();
    cheapest(notes, view, [own, opponent, 0], view.table.turn >= TURNS - ROUND, &FOR_TWO)
}

#[inline(always)]
pub(in crate::agents) fn choose_in_teams(notes: Notes, view: View<'_, PishtiTeams>) -> Card {
    let sizes = [0, 1, 2].map(|after| view.table.hand_size(after));
    cheapest(notes, view.for_two(), sizes, view.table.sides.turn >= TURNS - pishti_teams::ROUND, &FOR_FOUR)
}

/// `sizes` has how many cards the mover holds, then the next seat, then the mover's partner.
#[inline(always)]
fn cheapest(notes: Notes, view: View<'_, Pishti>, sizes: [usize; 3], is_last_round: bool, costs: &Costs) -> Card {
    let (table, hand) = (view.table, view.hand);
    let matches = hand & table.matching();
    if !matches.is_empty() {
        return least(matches, |card| 3 - Haul::of(card).points());
    }
    let unseen = if notes.count { view.unseen() } else { CardSet::deck(52) - hand };
    let [own_cards, other_cards, partner_cards] = sizes.map(|size| size as i32);
    // The chance, in 256ths, that the opponent holds one given unseen card.
    let held = 256 * other_cards / unseen.len() as i32;
    let jack_held = held * (unseen & JACKS).len() as i32;
    let lead = table.pile.cards() == 0;
    let pile = POINT * table.pile.points() as i32 + costs.card * table.pile.cards() as i32;
    let sweep_ahead = notes.last_take && is_last_round;

    let jack_cost = if lead {
        costs.jack_led + 20 * POINT * jack_held / 256
    } else {
        let can_wait = own_cards > (hand & JACKS).len() as i32 && (notes.save_jacks || sweep_ahead);
        let bonus = if table.rules.jack_on_single && table.pile.cards() == 1 { 10 * POINT } else { 0 };
        (if can_wait { costs.jack_kept } else { costs.jack_spare }) - pile - bonus - costs.partner_card * partner_cards
    };
    let guard = i32::from(if lead { notes.safe_lead } else { notes.guard_pile });
    let at_stake = pile + costs.matched + if lead { costs.pishti } else { 0 };
    least(hand, |card| {
        let points = Haul::of(card).points() as i32;
        let copies = unseen.count_of(card.rank_index()) as i32;
        let risk = ((at_stake + POINT * points) * copies * held + costs.jack_bait * points * jack_held) / 256
            + costs.copy * copies;
        let twins = hand.count_of(card.rank_index()) as i32 - 1;
        let plain_cost =
            guard * (risk - costs.twin * twins) + i32::from(sweep_ahead) * costs.last_round_copy * copies + points;
        (BASE + select_unpredictable(card.rank_index() == rank::JACK, jack_cost, plain_cost)) as u32
    })
}
