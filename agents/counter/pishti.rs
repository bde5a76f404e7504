//! The five strategy notes of Pishti. Each adds a term to the cost of a card, and the cheapest is
//! played. With all off, it takes when it can and otherwise keeps its jacks and points.

use crate::{
    agents::{safest::least, strategy::PishtiPolicy},
    cards::{Card, CardSet, rank},
    game::View,
    games::pishti::{Haul, JACKS, Pishti, ROUND, TURNS},
    player::Player,
    registry::{About, Definition},
    settings::Setting,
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
}

pub(in crate::agents) fn definition() -> Definition<Pishti> {
    let parameters = vec![
        Setting::switch("count", true, "remember the ranks that have shown"),
        Setting::switch("safe_lead", true, "on an empty table, lead the rank with the fewest copies unseen"),
        Setting::switch("save_jacks", true, "spend no jack on a small, plain pile"),
        Setting::switch("guard_pile", true, "top a pile with a rank that is unlikely to be matched"),
        Setting::switch("last_take", true, "in the last round, keep a jack or a likely match for the sweep"),
    ];
    Definition {
        about: About {
            name: "counter",
            revision: 1,
            summary: "counts cards and plays by five strategy notes",
            parameters,
        },
        build: |given, _| {
            Player::Policy(PishtiPolicy::Counter(Notes {
                count: given.switch("count"),
                safe_lead: given.switch("safe_lead"),
                save_jacks: given.switch("save_jacks"),
                guard_pile: given.switch("guard_pile"),
                last_take: given.switch("last_take"),
            }))
        },
    }
}

// Costs are in hundredths of a point.
const POINT: i32 = 100;
const PISHTI: i32 = 10 * POINT;
/// One card's share of the majority.
const CARD: i32 = 20;
/// A jack kept for a later turn of the round.
const JACK_KEPT: i32 = 60;
/// A jack or a likely match kept for the sweep.
const SWEEP: i32 = 100;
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
    let lead = table.pile.cards() == 0;
    let pile = worth(table.pile);
    let guarded = if lead { notes.safe_lead } else { notes.guard_pile };
    let sweep = if notes.last_take && table.turn >= TURNS - ROUND { SWEEP } else { 0 };
    let jack_pishti = if table.rules.jack_on_single { PISHTI } else { 0 };

    least(hand, |card| {
        let own = worth(Haul::of(card));
        let copies = unseen.count_of(card.rank()) as i32;
        let cost = if card.rank() != rank::JACK {
            let at_stake = pile + own + if lead { PISHTI } else { 0 };
            let risk = if guarded { at_stake * copies * held / 256 } else { 0 };
            let twins = hand.count_of(card.rank()) as i32 - 1;
            risk + own / 4 - CARD + sweep * copies / 8 - twins * 5
        } else if lead {
            2 * PISHTI
        } else {
            let spare_turns = own_cards - (hand & JACKS).len() as i32;
            let kept = if notes.save_jacks { JACK_KEPT * spare_turns.min(2) } else { 0 };
            kept + sweep - pile - if table.pile.cards() == 1 { jack_pishti } else { 0 }
        };
        (BASE + cost) as u32
    })
}

#[inline(always)]
fn worth(haul: Haul) -> i32 {
    POINT * haul.points() as i32 + CARD * haul.cards() as i32
}
