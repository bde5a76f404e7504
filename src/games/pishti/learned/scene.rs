//! The table, with what each seat has given away in this round.

use crate::{
    cards::{Card, CardSet, EACH_RANK, rank},
    games::pishti::rules::{Haul, JACKS, ROUND, TURNS, Table},
};

pub(crate) const ROUNDS: usize = (TURNS / ROUND) as usize;
/// The turns of a round at which there is a choice.
pub(crate) const CHOICES: usize = ROUND as usize - 2;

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
/// To lay a card on each kind of pile, to match, to spend a jack on a cheap pile or a dear one, or
/// to lay a jack.
const DEEDS: usize = PILES + 4;
/// A deed, the copies of its rank still to show, and whether the card has points.
pub(super) const PLAYS: usize = DEEDS * 4 * 2;

#[inline(always)]
pub(super) fn pile_class(pile: Haul) -> usize {
    let dear = pile.cards() > 4 || pile.points() > 0;
    (pile.cards() as usize).min(2 + usize::from(dear))
}

/// What a pile is worth to its taker, in thirds of a point, since a card counts towards the
/// majority.
#[inline(always)]
fn thirds(pile: Haul) -> usize {
    (pile.cards() + 3 * pile.points()) as usize
}

/// The same on a scale from 0 to 9.
#[inline(always)]
pub(super) fn worth(pile: Haul) -> usize {
    const WORTH: [u8; 16] = [0, 1, 2, 3, 4, 5, 5, 6, 6, 7, 7, 7, 8, 8, 8, 9];
    WORTH[(thirds(pile) / 2).min(15)].into()
}

/// All that is public and matters to a choice. Earlier rounds matter only through the table, since
/// each round has new hands.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scene {
    pub(crate) table: Table,
    /// Four bits for each rank: of the seat to move, then the other.
    tells: [u64; 2],
    /// A byte for each move of this round, the latest lowest.
    plays: u64,
    /// For each seat, the ranks that would have been safer to lead than one that it led.
    safer_leads: [CardSet; 2],
    /// For each seat, 1 if it has left a pile that might be worth a jack, and 2 if one that is.
    pub(super) jackless: [u8; 2],
}

impl Scene {
    /// The scene at a table that is between rounds.
    #[inline(always)]
    pub(crate) fn new(table: Table) -> Self {
        Self { table, tells: [0; 2], plays: 0, safer_leads: [CardSet::EMPTY; 2], jackless: [0; 2] }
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
        let top = self.table.top;
        let pile = pile_class(self.table.pile);
        let matches = card.rank_index() == top;
        let jack = card.rank_index() == rank::JACK;
        let left = CardSet::deck(52) - self.table.shown;
        let thirds = thirds(self.table.pile);
        let mut safer_leads = self.safer_leads[0];
        if pile == 0 && !jack {
            safer_leads |= left - left.ranks_with(left.count_of(card.rank_index()) as u8) - JACKS;
        }
        let jackless =
            if matches || jack { 0 } else { u8::from(thirds >= 4) + u8::from(thirds >= 9) };
        self.safer_leads = [self.safer_leads[1], safer_leads];
        self.jackless = [self.jackless[1], self.jackless[0].max(jackless)];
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
        let told = |tells: u64, rank: u8, tell: Tell| {
            tells & !(15 << (4 * rank)) | (tell as u64) << (4 * rank)
        };
        // An empty pile's top, and a match, need no care: no card has that rank, or the next line
        // overwrites it.
        let tells =
            told(self.tells[0], top, if pile == 1 { Tell::LeftOnSingle } else { Tell::LeftOnPile });
        self.tells = [self.tells[1], told(tells, card.rank_index(), tell)];
        let copies = 4usize.saturating_sub(self.table.shown.count_of(card.rank_index())) % 4;
        self.plays = self.plays << 8
            | ((deed * 4 + copies) * 2 + usize::from(Haul::of(card).points() > 0)) as u64;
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

    /// The cards that the other seat probably lacks, as it would have played them.
    #[inline(always)]
    pub(super) fn ruled_out(&self) -> CardSet {
        self.left_unmatched(1)
            | self.safer_leads[1]
            | if self.jackless[1] == 2 { JACKS } else { CardSet::EMPTY }
    }

    /// The cards of each rank that the other seat last led or discarded.
    #[inline(always)]
    pub(super) fn laid_by_other(&self) -> CardSet {
        // Those tells are 3 and 4.
        let tells = self.tells[1];
        CardSet(((tells & tells >> 1 | tells >> 2 & !tells) & EACH_RANK) * 15)
    }

    /// The cards of each rank that a seat last left unmatched: 0 is the seat to move, and 1 the
    /// other.
    #[inline(always)]
    pub(super) fn left_unmatched(&self, seat: usize) -> CardSet {
        // Those tells are 1 and 2, the only ones below 4 whose two low bits differ.
        let tells = self.tells[seat];
        CardSet(((tells ^ tells >> 1) & !(tells >> 2) & EACH_RANK) * 15)
    }

    /// The move that was made `age` moves before the last, as one of [`PLAYS`].
    #[inline(always)]
    pub(super) fn play(&self, age: usize) -> usize {
        (self.plays >> (8 * age) & 255) as usize
    }
}
