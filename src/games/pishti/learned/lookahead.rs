//! The policy's inputs that rest on a guess at the other hand: what a card risks, and what the rest
//! may win.
//!
//! The guess is plain. A card is *live* if it is unseen and the other seat's play has not ruled it
//! out, and that seat holds any of the live cards with equal chance.

use super::scene::{CHOICES, ROUNDS, Scene, worth};
use crate::{
    cards::{Card, CardSet, rank},
    games::pishti::rules::{Haul, JACKS, ROUND},
    learn::Block,
};

const ODDS: usize = 14;
const WORTHS: usize = 10;

// The position.
const SEAT_BY_JACKLESS_BY_JACKS: Block<3> = Block::first([2, 3, 5]);
const COPIES_BY_LIVE_RANKS: Block<2> = SEAT_BY_JACKLESS_BY_JACKS.then([3, 6]);
const HELD_BY_HINT_BY_ODDS: Block<3> = COPIES_BY_LIVE_RANKS.then([3, 3, ODDS - 2]);
// A move. The last two piles are leads: of a plain card, and of one with points.
const MATCH_BY_WORTH_BY_TURN: Block<3> = HELD_BY_HINT_BY_ODDS.then([2, WORTHS, CHOICES]);
const ODDS_BY_PILE: Block<2> = MATCH_BY_WORTH_BY_TURN.then([ODDS, WORTHS + 2]);
const GUARD_BY_JACK_ODDS_BY_WORTH: Block<3> = ODDS_BY_PILE.then([3, 4, 8]);
const ROUND_BY_DEED_BY_UNSEEN_BY_HELD: Block<4> =
    GUARD_BY_JACK_ODDS_BY_WORTH.then([ROUNDS, 3, 4, 2]);
// The cards that it leaves. Bait is the live cards that they could match.
const TURN_BY_DEED_BY_BAIT: Block<3> = ROUND_BY_DEED_BY_UNSEEN_BY_HELD.then([CHOICES, 3, 8]);
const TURN_BY_TAKE_BY_SAFEST_BY_JACK: Block<4> = TURN_BY_DEED_BY_BAIT.then([CHOICES, 2, 4, 2]);
const TURN_BY_TAKE_BY_TEMPTING_BAIT: Block<4> =
    TURN_BY_TAKE_BY_SAFEST_BY_JACK.then([CHOICES, 2, 4, 4]);
const TURN_BY_TRAPS_SET_BY_NEW_TRAP: Block<3> = TURN_BY_TAKE_BY_TEMPTING_BAIT.then([CHOICES, 4, 4]);

pub(super) const INPUTS: usize = TURN_BY_TRAPS_SET_BY_NEW_TRAP.end();

/// By the live cards, the size of a hand and the live copies of a rank: the chance that the hand
/// has one, on a scale of its square root that starts at 2.
static ODDS_OF_A_MATCH: [[[u8; 5]; 5]; 53] = {
    let mut table = [[[0; 5]; 5]; 53];
    let mut cell = 0;
    while cell < 53 * 25 {
        let live: usize = cell / 25;
        let size: usize = cell / 5 % 5;
        let copies: usize = cell % 5;
        let mut misses = 1;
        let mut ways = 1;
        let mut copy = 0;
        while copy < copies && copy < live {
            misses *= live.saturating_sub(size + copy);
            ways *= live - copy;
            copy += 1;
        }
        let root = (13 * 13 * (ways - misses) / ways).isqrt();
        table[live][size][copies] = 2 + if root > 12 { 11 } else { root.saturating_sub(1) as u8 };
        cell += 1;
    }
    table
};

pub(super) struct Lookahead<'a> {
    scene: &'a Scene,
    hand: CardSet,
    unseen: CardSet,
    live: CardSet,
    other_size: usize,
}

impl<'a> Lookahead<'a> {
    #[inline(always)]
    pub(super) fn new(scene: &'a Scene, hand: CardSet, peeked: CardSet) -> Self {
        let unseen = CardSet::deck(52) - scene.table.shown - hand - peeked;
        Self {
            scene,
            hand,
            unseen,
            live: unseen - scene.ruled_out(),
            other_size: scene.table.hand_sizes()[1],
        }
    }

    /// The odds that the other seat holds `rank`: 0 if it cannot, and 1 if it seems not to.
    #[inline(always)]
    fn odds(&self, rank: u8) -> usize {
        match self.live.count_of(rank) {
            0 => usize::from(self.unseen.count_of(rank) > 0),
            copies => ODDS_OF_A_MATCH[self.live.len()][self.other_size][copies].into(),
        }
    }

    #[inline(always)]
    pub(super) fn describe_position(&self, mut add: impl FnMut(usize)) {
        for (seat, cards) in [self.hand, self.unseen].into_iter().enumerate() {
            add(SEAT_BY_JACKLESS_BY_JACKS.at([
                seat,
                self.scene.jackless[seat].into(),
                (cards & JACKS).len(),
            ]));
        }
        let live = self.live - JACKS;
        for copies in 1..=3 {
            let ranks = (live.ranks_with(copies) - live.ranks_with(copies + 1)).len() / 4;
            add(COPIES_BY_LIVE_RANKS.at([usize::from(copies) - 1, ranks]));
        }
        let laid = self.scene.laid_by_other();
        let trapped = self.scene.left_unmatched(0);
        for card in (self.hand - JACKS).one_of_each_rank() {
            let rank = card.rank_index();
            let hint =
                if laid.contains(card) { 1 } else { 2 * usize::from(trapped.contains(card)) };
            add(HELD_BY_HINT_BY_ODDS.at([self.hand.count_of(rank) - 1, hint, self.odds(rank)]));
        }
    }

    #[inline(always)]
    pub(super) fn describe_move(&self, card: Card, mut add: impl FnMut(usize)) {
        let table = &self.scene.table;
        let live = self.live;
        let rank = card.rank_index();
        let rest = self.hand.without(card);
        let round = usize::from(table.turn / ROUND);
        let turn = usize::from(table.turn % ROUND);
        let is_lead = table.pile.cards() == 0;
        let is_jack = rank == rank::JACK;
        let pile = table.pile + Haul::of(card);
        let takes = rank == table.top || (is_jack && !is_lead);
        let keeps_jack = !(rest & JACKS).is_empty();
        let take = usize::from(takes);
        let live_cards = live.len().max(1);
        if takes {
            add(MATCH_BY_WORTH_BY_TURN.at([usize::from(rank == table.top), worth(pile), turn]));
        } else {
            let guard = if rest.count_of(rank) > 0 { 1 } else { 2 * usize::from(keeps_jack) };
            let jack_odds = (4 * (live & JACKS).len() * self.other_size).div_ceil(live_cards);
            add(ODDS_BY_PILE.at([
                self.odds(rank),
                if is_lead { WORTHS + pile.points() as usize } else { worth(pile) },
            ]));
            add(GUARD_BY_JACK_ODDS_BY_WORTH.at([guard, jack_odds, worth(pile)]));
        }
        let deed = if is_jack { 2 } else { take };
        add(ROUND_BY_DEED_BY_UNSEEN_BY_HELD.at([
            round,
            deed,
            self.unseen.count_of(rank),
            rest.count_of(rank),
        ]));

        let ranks_kept = rest.ranks_with(1) - JACKS;
        let bait = live & ranks_kept;
        let safest =
            (1..=3).filter(|&copies| (ranks_kept - live.ranks_with(copies)).is_empty()).count();
        add(TURN_BY_DEED_BY_BAIT.at([
            turn,
            if takes { 2 } else { is_lead.into() },
            16 * bait.len() / live_cards,
        ]));
        add(TURN_BY_TAKE_BY_SAFEST_BY_JACK.at([turn, take, safest, keeps_jack.into()]));
        // The fewer copies of a rank have yet to show, the safer it seems to lay.
        let unshown = (CardSet::deck(52) - table.shown).without(card);
        let [many, all] = [bait & unshown.ranks_with(3), bait & unshown.ranks_with(4)];
        add(TURN_BY_TAKE_BY_TEMPTING_BAIT.at([
            turn,
            take,
            (bait - many).len(),
            (many - all).len(),
        ]));
        let traps_set = (bait & self.scene.left_unmatched(0)).len();
        let new_trap = if takes { CardSet::EMPTY } else { ranks_kept & table.matching() };
        if traps_set > 0 || !new_trap.is_empty() {
            add(TURN_BY_TRAPS_SET_BY_NEW_TRAP.at([turn, traps_set, (new_trap & live).len()]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_odds_of_a_match_are_those_of_a_draw_without_replacement() {
        // One copy in 16 live cards is in a hand of four a quarter of the time, and 13 × √¼ is 6.5.
        assert_eq!(ODDS_OF_A_MATCH[16][4][1], 2 + 5);
        // Two copies in six are both missed by a hand of three a fifth of the time, and 13 × √⅘ is
        // 11.6.
        assert_eq!(ODDS_OF_A_MATCH[6][3][2], 2 + 10);
        assert_eq!(usize::from(ODDS_OF_A_MATCH[2][4][1]), ODDS - 1);
    }
}
