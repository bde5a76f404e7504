//! Expectimax over information sets, to the end of the round.
//!
//! A line of play carries the chance of reaching it with each holding and style of the opponent, so
//! the searching seat's later choices rest on what it will know then and on no more. Values are
//! weighted by the chance of the line, which lets a parent simply add them.

use super::{
    belief::Belief,
    holdings::{Holdings, SLOTS, slot},
    one_of_each_kind,
    outlook::copies_of_top,
    payoff::Payoff,
    per_style::PerStyle,
    scene::Scene,
    style::{Company, Situation, Styles},
};
use crate::{
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    rules::pishti::{ROUND, TURNS, Table, card_points},
};

/// How much likelier a line must be to be told from the other blanks than to be followed at all.
const POOLING: f32 = 300.0;

pub(super) struct Search<'a> {
    styles: &'a Styles,
    belief: &'a Belief,
    holdings: &'a Holdings,
    payoff: &'a Payoff,
    /// A line with less chance than this is valued where it stands. It is zero in the last round.
    least_chance: f32,
}

impl<'a> Search<'a> {
    pub(super) fn new(styles: &'a Styles, belief: &'a Belief, payoff: &'a Payoff, effort: u64) -> Self {
        let is_last_round = belief.scene.table.turn >= TURNS - ROUND;
        let least_chance = if is_last_round { 0.0 } else { 1.0 / effort as f32 };
        Self { styles, belief, holdings: &belief.holdings, payoff, least_chance }
    }

    /// The expected reward of each kind of card in `hand`.
    pub(super) fn values(&self, hand: CardSet) -> Vec<(Card, f32)> {
        let holdings: usize = self.holdings.levels.iter().map(|level| level.holdings.len()).sum();
        let mut scratch = vec![PerStyle::ZERO; 3 * holdings];
        let line = Line { scene: self.belief.scene, hand, chances: &self.belief.chances, chance: 1.0 };
        one_of_each_kind(hand).into_iter().map(|card| (card, self.after_own(&line, card, &mut scratch))).collect()
    }

    #[inline(always)]
    fn after_own(&self, line: &Line<'_>, card: Card, scratch: &mut [PerStyle]) -> f32 {
        let line = Line { scene: line.scene.after(card), hand: line.hand.without(card), ..*line };
        match line.scene.table.hand_sizes() {
            _ if line.scene.is_between_rounds() => line.chance * self.stop(&line.scene.table),
            [1, _] => self.last_reply(&line),
            _ => replies(self, &line, scratch),
        }
    }

    #[inline(always)]
    fn own_turn(&self, line: &Line<'_>, scratch: &mut [PerStyle]) -> f32 {
        if line.chance < self.least_chance {
            return line.chance * self.stop(&line.scene.table);
        }
        let mut best = f32::MIN;
        for card in one_of_each_kind(line.hand) {
            best = best.max(self.after_own(line, card, scratch));
        }
        best
    }

    /// The opponent plays their one card, and the searching seat its own if it has one left.
    #[inline(always)]
    fn last_reply(&self, line: &Line<'_>) -> f32 {
        let table = &line.scene.table;
        let blanks = self.blanks(line);
        let (mut value, mut blank_chance, mut blank_copies, mut stand_in) = (0.0, 0.0, 0.0, None);
        for (kind, &of_kind) in self.holdings.kinds.iter().enumerate() {
            let chance = line.chances[usize::from(self.holdings.sources(1, kind)[0].holding)].sum();
            if chance == 0.0 {
                continue;
            }
            let card = (of_kind - table.shown).lowest();
            if blanks.contains(card) {
                stand_in = Some(card);
                blank_chance += chance;
                blank_copies += chance * (3 - table.shown.count_of(card.rank_index())) as f32;
            } else {
                value += chance * self.stop(&line.finish(card));
            }
        }
        if let Some(card) = stand_in {
            let end = line.finish(card);
            let copies = if line.hand.is_empty() { blank_copies / blank_chance } else { copies_of_top(&end) };
            value += blank_chance * self.payoff.at(&end, copies);
        }
        value
    }

    /// The replies that have no points, take nothing and cannot be matched by the searching seat. They
    /// differ only in what they give away, so the unlikely ones are searched as one.
    #[inline(always)]
    fn blanks(&self, line: &Line<'_>) -> CardSet {
        if self.least_chance == 0.0 {
            return CardSet::EMPTY;
        }
        PLAIN - line.hand.ranks_with(1) - line.scene.table.matching()
    }

    #[inline(always)]
    fn stop(&self, table: &Table) -> f32 {
        self.payoff.at(table, copies_of_top(table))
    }
}

/// The cards without points.
const PLAIN: CardSet = {
    let (mut plain, mut index) = (0, 0);
    while index < 52 {
        plain |= ((card_points(CardSet(1 << index)) == 0) as u64) << index;
        index += 1;
    }
    CardSet(plain)
};

#[derive(Clone, Copy)]
struct Line<'a> {
    scene: Scene,
    /// Of the searching seat.
    hand: CardSet,
    /// The chance of coming here with each holding and style of the opponent.
    chances: &'a [PerStyle],
    /// Their sum.
    chance: f32,
}

impl Line<'_> {
    /// The table at the end of the round, if the opponent's last card is `reply`.
    #[inline(always)]
    fn finish(&self, reply: Card) -> Table {
        let mut table = self.scene.table;
        table.play(reply);
        if !self.hand.is_empty() {
            table.play(self.hand.lowest());
        }
        table
    }
}

/// The value of a line in which the opponent is to move, and has a choice.
#[apply(multiversioned)]
fn replies(search: &Search<'_>, line: &Line<'_>, scratch: &mut [PerStyle]) -> f32 {
    let (holdings, scene) = (search.holdings, &line.scene);
    let size = scene.table.hand_sizes()[0];
    let (per_odds, scratch) = scratch.split_at_mut(line.chances.len());
    let (chances, scratch) = scratch.split_at_mut(holdings.levels[size - 1].holdings.len());
    let (blank_chances, scratch) = scratch.split_at_mut(chances.len());

    // Slots that no holding can fill any more keep odds of one, which spares a division by zero.
    let mut odds = [PerStyle::ONE; SLOTS];
    let situation = Situation::new(scene);
    for of_kind in &holdings.kinds {
        let card = of_kind.lowest();
        for held in 1..=size.min(4 - scene.table.shown.count_of(card.rank_index())) {
            for has_jack in [false, true] {
                let company = Company { held, has_jack };
                if company.is_possible(card, size) {
                    odds[usize::from(slot(card, company))] = search.styles.odds(&situation, card, company);
                }
            }
        }
    }
    for ((per_odds, &chance), holding) in per_odds.iter_mut().zip(line.chances).zip(&holdings.levels[size].holdings) {
        let mut total = PerStyle::ZERO;
        for &slot in &holding.slots[..size] {
            total += odds[usize::from(slot) % SLOTS];
        }
        *per_odds = chance / total;
    }

    let blanks = search.blanks(line);
    let (mut value, mut blank_chance, mut stand_in) = (0.0, 0.0, None);
    blank_chances.fill(PerStyle::ZERO);
    for (kind, &of_kind) in holdings.kinds.iter().enumerate() {
        let mut total = PerStyle::ZERO;
        for (chance, source) in chances.iter_mut().zip(holdings.sources(size, kind)) {
            let odds = odds[usize::from(source.slot) % SLOTS] * PerStyle::all(source.copies);
            *chance = per_odds[usize::from(source.holding)] * odds;
            total += *chance;
        }
        let chance = total.sum();
        if chance == 0.0 {
            continue;
        }
        let card = (of_kind - scene.table.shown).lowest();
        if blanks.contains(card) && chance < POOLING * search.least_chance {
            stand_in = Some(card);
            blank_chance += chance;
            for (pooled, &chance) in blank_chances.iter_mut().zip(&*chances) {
                *pooled += chance;
            }
        } else {
            value += search.own_turn(&Line { scene: scene.after(card), hand: line.hand, chances, chance }, scratch);
        }
    }
    if let Some(card) = stand_in {
        let blank =
            Line { scene: scene.after_blank(card), hand: line.hand, chances: blank_chances, chance: blank_chance };
        value += search.own_turn(&blank, scratch);
    }
    value
}
