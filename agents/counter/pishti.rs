//! The five strategy notes of Pishti. Each adds a term to the cost of a card, and the cheapest is
//! played. With all off, it takes when it can and otherwise keeps its jacks and points.

use std::hint::select_unpredictable;

use crate::{
    agents::safest::least,
    cards::{Card, CardSet, rank},
    rules::{
        View,
        pishti::{Haul, JACKS, Pishti, ROUND, TURNS},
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

// Costs are in hundredths of a point. They were tuned in play against `safest` and `greedy`.
const POINT: i32 = 100;
/// One card's share of the majority.
const CARD: i32 = 11;
/// What a match by the opponent costs beyond the pile, since it leaves us to lead.
const MATCHED: i32 = 1000;
/// What it costs on top of that as a pishti.
const PISHTI: i32 = 730;
/// A card's points, as a multiple, when the opponent holds a jack to take them with.
const JACK_BAIT: i32 = 250;
/// Each unseen copy is a chance to match later with a card that is kept.
const COPY: i32 = 67;
/// The same in the last round, when a match may also sweep the table.
const LAST_ROUND_COPY: i32 = 170;
/// Playing one of a pair leaves the other to take back with.
const TWIN: i32 = 70;
/// A jack kept for a later turn of the round.
const JACK_KEPT: i32 = 350;
/// A jack that will have no later turn to take in.
const JACK_SPARE: i32 = -200;
const JACK_LED: i32 = 670;
/// Keeps every cost above zero.
const BASE: i32 = 100 * POINT;

#[inline(always)]
pub(in crate::agents) fn choose(notes: Notes, view: View<'_, Pishti>) -> Card {
    let (table, hand) = (view.table, view.hand);
    let matches = hand & table.matching();
    if !matches.is_empty() {
        return least(matches, |card| 3 - Haul::of(card).points());
    }
    let unseen = if notes.count { view.unseen() } else { CardSet::deck(52) - hand };
    let [own_cards, other_cards] = table.hand_sizes().map(|size| size as i32);
    // The chance, in 256ths, that the opponent holds one given unseen card.
    let held = 256 * other_cards / unseen.len() as i32;
    let jack_held = held * (unseen & JACKS).len() as i32;
    let lead = table.pile.cards() == 0;
    let pile = POINT * table.pile.points() as i32 + CARD * table.pile.cards() as i32;
    let sweep_ahead = notes.last_take && table.turn >= TURNS - ROUND;

    let jack_cost = if lead {
        JACK_LED + 20 * POINT * jack_held / 256
    } else {
        let can_wait = own_cards > (hand & JACKS).len() as i32 && (notes.save_jacks || sweep_ahead);
        let bonus = if table.rules.jack_on_single && table.pile.cards() == 1 { 10 * POINT } else { 0 };
        (if can_wait { JACK_KEPT } else { JACK_SPARE }) - pile - bonus
    };
    let guard = i32::from(if lead { notes.safe_lead } else { notes.guard_pile });
    let at_stake = pile + MATCHED + if lead { PISHTI } else { 0 };
    least(hand, |card| {
        let points = Haul::of(card).points() as i32;
        let copies = unseen.count_of(card.rank_index()) as i32;
        let risk = ((at_stake + POINT * points) * copies * held + JACK_BAIT * points * jack_held) / 256 + COPY * copies;
        let twins = hand.count_of(card.rank_index()) as i32 - 1;
        let plain_cost = guard * (risk - TWIN * twins) + i32::from(sweep_ahead) * LAST_ROUND_COPY * copies + points;
        (BASE + select_unpredictable(card.rank_index() == rank::JACK, jack_cost, plain_cost)) as u32
    })
}
