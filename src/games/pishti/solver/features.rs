//! What the value's network sees of a table between rounds: counts, and never a plain rank's name.

use super::{
    kinds::{ACE, JACK, TEN, TEN_OF_DIAMONDS, TWO, TWO_OF_CLUBS},
    table::Table,
};

/// Changes whenever stored weights would mean something else.
pub(super) const VERSION: u32 = 1;
pub(super) const INPUTS: usize = 56;

pub(super) type Features = [f32; INPUTS];

/// Is equal for two tables of one round and variant only if their features are.
#[inline(always)]
pub(super) fn key(table: &Table) -> u64 {
    let unseen = table.unseen;
    let top = match table.top.map(usize::from) {
        None => 0,
        Some(rank) if unseen.is_plain(rank) => 1 + unseen.count(rank),
        Some(rank) => rank as u8,
    };
    let [ones, twos, threes, fours] = unseen.plain_ranks();
    u64::from_le_bytes([
        ones | twos << 4,
        threes | fours << 4,
        unseen.count(JACK) | unseen.count(ACE) << 4,
        special(table, TWO, TWO_OF_CLUBS) | special(table, TEN, TEN_OF_DIAMONDS) << 4,
        top | table.last_taker << 4 | u8::from(table.first_taker.is_none()) << 5,
        table.pile_cards,
        table.pile_points,
        table.cards[0],
    ])
}

/// The unseen cards of `rank`, if its scoring `card` is among them.
#[inline(always)]
fn special(table: &Table, rank: usize, card: usize) -> u8 {
    table.unseen.count(card) * (1 + table.unseen.count(rank))
}

fn flag(holds: bool) -> f32 {
    u8::from(holds).into()
}

pub(super) fn features(table: &Table) -> Features {
    let unseen = table.unseen;
    let total = f32::from(table.unseen_cards());
    let to_play = f32::from(48 - table.turn);
    // The chance that a hand of four has one of so many cards.
    let held = |cards: u8| {
        let rest = total - f32::from(cards);
        let ways = |cards: f32| cards * (cards - 1.0) * (cards - 2.0) * (cards - 3.0);
        1.0 - ways(rest) / ways(total)
    };
    let density = |cards: u8| 8.0 * f32::from(cards) / total;

    let jacks = unseen.count(JACK);
    let aces = unseen.count(ACE);
    let twos = special(table, TWO, TWO_OF_CLUBS);
    let tens = special(table, TEN, TEN_OF_DIAMONDS);
    let mut ranks = [0; 5];
    ranks[1..].copy_from_slice(&unseen.plain_ranks());
    for cards in [aces, twos, tens] {
        ranks[usize::from(cards)] += 1;
    }

    let top = table.top.map(usize::from);
    let matches = top.map_or(0, |rank| unseen.of_rank(rank));
    let is_jack = top == Some(JACK);
    let takers = if is_jack || top.is_none() { matches } else { matches + jacks };
    let match_points = match top {
        Some(ACE | JACK) => f32::from(matches),
        Some(TWO) => 2.0 * flag(twos > 0),
        Some(TEN) => 3.0 * flag(tens > 0),
        _ => 0.0,
    };
    let is_lone = flag(table.pile_cards == 1);
    let pishti = match table.variant.jack_on_single {
        _ if is_jack => 2.0 * held(matches),
        true => held(takers),
        false => held(matches),
    };
    let face_down = flag(table.first_taker.is_none()) * table.hidden_points();
    let points = (f32::from(table.pile_points) + face_down) / 3.0;
    let pile = f32::from(table.pile_cards);

    // The majority's worth, as a smooth step in the lead.
    let lead = f32::from(table.cards[0]) - f32::from(table.cards[1]);
    let spread = 2.0 * to_play.sqrt();
    let step = |lead: f32| lead / (lead * lead + spread * spread).sqrt();
    let swing = step(lead + pile) - step(lead - pile);
    let sweeper = (1.0 - 2.0 * f32::from(table.last_taker)) * 8.0 / to_play;
    let jack_on_single = flag(table.variant.jack_on_single);
    [
        1.0,
        8.0 / to_play,
        jack_on_single,
        jack_on_single * density(jacks),
        flag(!table.variant.last_card_pishti),
        flag(table.variant.open),
        // The unseen cards.
        density(ranks[1]) / 2.0,
        density(ranks[2]),
        density(ranks[3]),
        density(ranks[4]) * 2.0,
        held(ranks[1]),
        flag(ranks[1] == 0),
        density(jacks),
        flag(jacks == 0),
        flag(jacks == 1),
        flag(jacks == 2),
        density(aces),
        flag(aces == 0),
        flag(aces == 1),
        flag(aces == 2),
        flag(twos > 0),
        flag(twos == 1),
        density(twos),
        flag(tens > 0),
        flag(tens == 1),
        density(tens),
        density(unseen.points()) / 3.0,
        // The pile.
        flag(top.is_none()),
        is_lone,
        flag(table.pile_cards == 2),
        flag(table.pile_cards % 2 == 1),
        pile / 6.0,
        points,
        flag(is_jack),
        flag(matches == 1),
        flag(matches == 2),
        flag(matches == 3),
        2.0 * held(matches),
        2.0 * held(takers),
        4.0 * match_points / total,
        4.0 * is_lone * pishti,
        is_lone * held(takers),
        points * held(takers),
        points * held(matches),
        // The majority and the sweep.
        step(lead),
        step(lead + pile),
        step(lead - pile),
        step(2.0 * lead),
        step(lead) * step(lead),
        2.0 * swing * held(takers),
        flag(table.cards[0] > 26),
        flag(table.cards[1] > 26),
        (lead / (to_play + pile)).clamp(-1.25, 1.25),
        sweeper,
        sweeper * points,
        sweeper * swing,
    ]
}
