//! The table, with what each seat has given away in this round.

use crate::{
    cards::{Card, CardSet, EACH_RANK, rank},
    rules::pishti::{Haul, ROUND, Table},
};

/// The last thing that a seat did about a rank in this round.
#[derive(Clone, Copy)]
enum Tell {
    LeftOnSingle = 1,
    LeftOnPile,
    Led,
    Discarded,
    Took,
}
/// Those, and nothing.
pub(super) const TELLS: usize = 6;

/// A pile is empty, a single card, cheap, or worth a jack.
pub(super) const PILES: usize = 4;
/// To lay a card on each kind of pile, to match, to spend a jack on a cheap pile or a dear one, or to lay a jack.
const DEEDS: usize = PILES + 4;
/// A deed, the copies of its rank still to show, and whether the card has points.
pub(super) const PLAYS: usize = DEEDS * 4 * 2;

#[inline(always)]
pub(super) fn pile_class(pile: Haul) -> usize {
    let dear = pile.cards() > 4 || pile.points() > 0;
    (pile.cards() as usize).min(2 + usize::from(dear))
}

/// All that is public and matters to a choice. Earlier rounds matter only through the table, since each
/// round has new hands.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scene {
    pub(crate) table: Table,
    /// Four bits for each rank: of the seat to move, then the other.
    tells: [u64; 2],
    /// A byte for each move of this round, the latest lowest.
    plays: u64,
}

impl Scene {
    /// The scene at a table that is between rounds.
    #[inline(always)]
    pub(crate) fn new(table: Table) -> Self {
        Self { table, tells: [0; 2], plays: 0 }
    }

    /// The start of the hand that has come to `table`.
    pub(crate) fn opening(table: &Table) -> Self {
        Self::new(Table::new(table.rules, table.dealer.into(), table.face_up))
    }

    /// The scene at `table`, which `moves` led to.
    #[inline(always)]
    pub(crate) fn replay(table: &Table, moves: &[Card]) -> Self {
        let (earlier, this_round) = moves.split_at(moves.len() - moves.len() % usize::from(ROUND));
        let mut scene = Self::opening(table);
        for &card in earlier {
            scene.table.play(card);
        }
        for &card in this_round {
            scene = scene.after(card);
        }
        scene
    }

    #[inline(always)]
    pub(crate) fn after(mut self, card: Card) -> Self {
        let (top, pile) = (self.table.top, pile_class(self.table.pile));
        let (matches, jack) = (card.rank_index() == top, card.rank_index() == rank::JACK);
        self.table.play(card);
        if self.is_between_rounds() {
            return Self::new(self.table);
        }
        let (deed, tell) = match (matches, jack, pile) {
            (true, ..) => (PILES, Tell::Took),
            (_, true, 0) => (PILES + 3, Tell::Led),
            (_, true, _) => (PILES + 1 + usize::from(pile == PILES - 1), Tell::Took),
            (_, _, 0) => (0, Tell::Led),
            _ => (pile, Tell::Discarded),
        };
        let told = |tells: u64, rank: u8, tell: Tell| tells & !(15 << (4 * rank)) | (tell as u64) << (4 * rank);
        // An empty pile's top, and a match, need no care: no card has that rank, or the next line overwrites it.
        let tells = told(self.tells[0], top, if pile == 1 { Tell::LeftOnSingle } else { Tell::LeftOnPile });
        self.tells = [self.tells[1], told(tells, card.rank_index(), tell)];
        let copies = 4usize.saturating_sub(self.table.shown.count_of(card.rank_index())) % 4;
        self.plays = self.plays << 8 | ((deed * 4 + copies) * 2 + usize::from(Haul::of(card).points() > 0)) as u64;
        self
    }

    /// Plays a card that stands in for several, so that its rank is neither shown nor told of.
    #[inline(always)]
    pub(crate) fn after_blank(self, stand_in: Card) -> Self {
        let mut next = self.after(stand_in);
        let rank = 15 << (4 * stand_in.rank_index());
        next.table.shown = self.table.shown;
        next.tells[1] = next.tells[1] & !rank | self.tells[0] & rank;
        next
    }

    #[inline(always)]
    pub(crate) fn is_between_rounds(&self) -> bool {
        self.table.turn.is_multiple_of(ROUND)
    }

    /// What the seat to move last did about `rank`, then the other.
    #[inline(always)]
    pub(super) fn tells(&self, rank: u8) -> [usize; 2] {
        [(self.tells[0] >> (4 * rank) & 15) as usize, (self.tells[1] >> (4 * rank) & 15) as usize]
    }

    /// The cards of each rank that the other seat last left unmatched, and so probably lacks.
    #[inline(always)]
    pub(super) fn left_unmatched(&self) -> CardSet {
        // Those tells are 1 and 2, the only ones below 4 whose two low bits differ.
        let tells = self.tells[1];
        CardSet(((tells ^ tells >> 1) & !(tells >> 2) & EACH_RANK) * 15)
    }

    /// The move that was made `age` moves before the last, as one of [`PLAYS`].
    #[inline(always)]
    pub(super) fn play(&self, age: usize) -> usize {
        (self.plays >> (8 * age) & 255) as usize
    }
}
