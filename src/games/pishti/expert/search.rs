//! Expectimax over information sets, to the end of the round.
//!
//! A line of play carries the chance of reaching it with each holding and style of the opponent, so
//! the searching seat's later choices rest on what it will know then and on no more. Values are
//! weighted by the chance of the line, which lets a parent simply add them.

use super::{
    belief::Belief,
    holdings::{Holdings, SLOTS, slot},
    memo::Cache,
    per_style::PerStyle,
    style::{Company, OpponentModel, STRONG},
};
use crate::{
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    games::pishti::{
        learned::{
            features::{self, TABLE_INPUTS},
            scene::Scene,
            value::{Payoff, ValueNetwork, margin_so_far, margin_to_come},
        },
        rules::{ROUND, TURNS, Table, card_points, one_of_each_kind},
    },
};

/// How much likelier a line must be to be told from the other blanks than to be followed at all.
const POOLING: f32 = 100.0;
/// How much likelier a holding must be, in the strong styles, for the policy network to be asked
/// about it.
const ASKING: f32 = 1.0;

/// Values the tables at which the search stops.
pub(super) struct Leaves<'a> {
    pub(super) payoff: Payoff,
    /// None to count only the points that are taken.
    pub(super) value: Option<&'a ValueNetwork>,
    pub(super) memo: &'a mut Cache<f32>,
    /// The searching seat, if the value network was trained for a best response.
    pub(super) responder: Option<usize>,
    pub(super) peeked: CardSet,
}

impl Leaves<'_> {
    /// What the seat to move can expect of the whole hand. Within a round this is a rough guess, as
    /// if new hands were dealt.
    #[inline(always)]
    pub(super) fn margin(&mut self, table: &Table) -> f32 {
        let so_far = margin_so_far(table, self.peeked);
        let Some(value) = self.value else { return so_far };
        let features = features::of_table(table, self.responder);
        so_far + self.memo.get::<_, TABLE_INPUTS>(features.padded(), || evaluate(value, &features))
    }
}

#[apply(multiversioned)]
fn evaluate(value: &ValueNetwork, features: &features::TableFeatures) -> f32 {
    margin_to_come(value, features)
}

#[apply(multiversioned)]
fn stop(leaves: &mut Leaves<'_>, table: &Table) -> f32 {
    if table.turn == TURNS {
        return leaves.payoff.at_end(table);
    }
    let margin = leaves.margin(table);
    leaves.payoff.expecting(table, margin)
}

pub(super) struct RoundSearch<'a> {
    pub(super) opponent: OpponentModel<'a>,
    pub(super) leaves: Leaves<'a>,
}

impl RoundSearch<'_> {
    /// The expected reward of playing `card` from `hand`. A line with a chance below one in
    /// `effort` is valued where it stands, except in the last round.
    pub(super) fn value(&mut self, belief: &Belief, hand: CardSet, card: Card, effort: f32) -> f32 {
        let scene = belief.scene;
        let holdings = &belief.holdings;
        let least_chance = if scene.table.turn >= TURNS - ROUND { 0.0 } else { 1.0 / effort };
        let least_asked = ASKING / effort;
        let sizes = holdings.levels.iter().map(|level| level.holdings.len());
        let mut scratch = vec![PerStyle::ZERO; 3 * sizes.sum::<usize>()];
        let line = Line {
            holdings,
            least_chance,
            least_asked,
            scene,
            hand,
            chances: &belief.chances,
            chance: 1.0,
        };
        self.after_own(&line, card, &mut scratch)
    }

    #[inline(always)]
    fn after_own(&mut self, line: &Line<'_>, card: Card, scratch: &mut [PerStyle]) -> f32 {
        let line = Line { scene: line.scene.after(card), hand: line.hand.without(card), ..*line };
        match line.scene.table.hand_sizes() {
            _ if line.scene.is_between_rounds() => {
                line.chance * stop(&mut self.leaves, &line.scene.table)
            }
            [1, _] => self.last_reply(&line),
            _ => replies(self, &line, scratch),
        }
    }

    #[inline(always)]
    fn own_turn(&mut self, line: &Line<'_>, scratch: &mut [PerStyle]) -> f32 {
        if line.chance < line.least_chance {
            return line.chance * stop(&mut self.leaves, &line.scene.table);
        }
        let mut best = f32::MIN;
        for card in one_of_each_kind(line.hand) {
            best = best.max(self.after_own(line, card, scratch));
        }
        best
    }

    /// The opponent plays their one card, and the searching seat its own if it has one left.
    #[inline(always)]
    fn last_reply(&mut self, line: &Line<'_>) -> f32 {
        let shown = line.scene.table.shown;
        let blanks = line.blanks();
        // A blank that ends the round lies on top, where it matters how many of its rank have
        // shown.
        let mut value = 0.0;
        let mut pools = [(0.0, None); 4];
        for (kind, &of_kind) in line.holdings.kinds.iter().enumerate() {
            let chance = line.chances[usize::from(line.holdings.sources(1, kind)[0].holding)].sum();
            if chance == 0.0 {
                continue;
            }
            let card = (of_kind - shown).lowest();
            if blanks.contains(card) {
                let pool = &mut pools
                    [if line.hand.is_empty() { shown.count_of(card.rank_index()) % 4 } else { 0 }];
                *pool = (pool.0 + chance, Some(card));
            } else {
                value += chance * stop(&mut self.leaves, &line.finish(card));
            }
        }
        for (chance, stand_in) in pools {
            if let Some(card) = stand_in {
                value += chance * stop(&mut self.leaves, &line.finish(card));
            }
        }
        value
    }
}

/// The cards without points.
const PLAIN: CardSet = {
    let mut plain = 0;
    let mut index = 0;
    while index < 52 {
        plain |= ((card_points(CardSet(1 << index)) == 0) as u64) << index;
        index += 1;
    }
    CardSet(plain)
};

#[derive(Clone, Copy)]
struct Line<'a> {
    holdings: &'a Holdings,
    least_chance: f32,
    least_asked: f32,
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

    /// The replies that have no points, take nothing and cannot be matched by the searching seat.
    /// They differ only in what they give away, so the unlikely ones are searched as one.
    #[inline(always)]
    fn blanks(&self) -> CardSet {
        if self.least_chance == 0.0 {
            return CardSet::EMPTY;
        }
        PLAIN - self.hand.ranks_with(1) - self.scene.table.matching()
    }
}

/// The value of a line in which the opponent is to move, and has a choice.
#[apply(multiversioned)]
fn replies(search: &mut RoundSearch<'_>, line: &Line<'_>, scratch: &mut [PerStyle]) -> f32 {
    let holdings = line.holdings;
    let scene = &line.scene;
    let size = scene.table.hand_sizes()[0];
    let (per_odds, scratch) = scratch.split_at_mut(line.chances.len());
    let (chances, scratch) = scratch.split_at_mut(holdings.levels[size - 1].holdings.len());
    let (blank_chances, scratch) = scratch.split_at_mut(chances.len());

    // Slots that no holding can fill any more keep odds of one, which spares a division by zero.
    let mut odds = [PerStyle::ONE; SLOTS];
    for of_kind in &holdings.kinds {
        let card = of_kind.highest();
        for held in 1..=size.min(4 - scene.table.shown.count_of(card.rank_index())) {
            for has_jack in [false, true] {
                let company = Company { held, has_jack };
                if company.is_possible(card, size) {
                    odds[usize::from(slot(card, company))] =
                        search.opponent.odds(scene, card, company);
                }
            }
        }
    }
    // For likely holdings the policy network takes the place of the strong styles' odds. These are
    // the card played, the holding left and the chances.
    let mut asked = Vec::new();
    for (index, holding) in holdings.levels[size].holdings.iter().enumerate() {
        let mut total = PerStyle::ZERO;
        let mut chance = line.chances[index];
        for &slot in &holding.slots[..size] {
            total += odds[usize::from(slot) % SLOTS];
        }
        if chance.strong() > line.least_asked {
            for (card, [loose, exact]) in search.opponent.strong(scene, holding.cards) {
                asked.push((
                    card,
                    holding.without(card),
                    [loose * chance.0[STRONG], exact * chance.0[STRONG + 1]],
                ));
            }
            chance *= PerStyle::WEAK;
        }
        per_odds[index] = chance / total;
    }

    let blanks = line.blanks();
    let mut value = 0.0;
    let mut blank_chance = 0.0;
    let mut stand_in = None;
    blank_chances.fill(PerStyle::ZERO);
    for (kind, &of_kind) in holdings.kinds.iter().enumerate() {
        let mut total = PerStyle::ZERO;
        for (chance, source) in chances.iter_mut().zip(holdings.sources(size, kind)) {
            let odds = odds[usize::from(source.slot) % SLOTS] * PerStyle::all(source.copies);
            *chance = per_odds[usize::from(source.holding)] * odds;
            total += *chance;
        }
        let mut chance = total.sum();
        for &(_, left, [loose, exact]) in asked.iter().filter(|&&(card, ..)| of_kind.contains(card))
        {
            chances[left].0[STRONG] = loose;
            chances[left].0[STRONG + 1] = exact;
            chance += loose + exact;
        }
        if chance == 0.0 {
            continue;
        }
        let card = (of_kind - scene.table.shown).lowest();
        if blanks.contains(card) && chance < POOLING * line.least_chance {
            stand_in = Some(card);
            blank_chance += chance;
            for (pooled, &chance) in blank_chances.iter_mut().zip(&*chances) {
                *pooled += chance;
            }
        } else {
            value += search
                .own_turn(&Line { scene: scene.after(card), chances, chance, ..*line }, scratch);
        }
    }
    if let Some(card) = stand_in {
        let blank = Line {
            scene: scene.after_blank(card),
            chances: blank_chances,
            chance: blank_chance,
            ..*line
        };
        value += search.own_turn(&blank, scratch);
    }
    value
}
