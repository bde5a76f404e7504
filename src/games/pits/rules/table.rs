//! A hand in play: whose turn it is, when a trick ends, and who is out.

use super::{Meld, Move, Pits, Rules, SEATS, exchange::Exchange};
use crate::{
    cards::{Card, CardSet, rank},
    game::{Event, Game, Start, View},
};

/// What every seat knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Table {
    pub(crate) played: CardSet,
    /// The last meld of the trick, or `None` on a lead.
    pub(crate) beat: Option<Meld>,
    pub(crate) counts: [u8; SEATS],
    to_move: u8,
    /// Who played `beat`.
    pub(crate) owner: u8,
    /// A bit for each seat that has cards.
    pub(crate) holding: u8,
    /// A bit for each seat that has passed since the last meld or, under `pass_locks`, in this
    /// trick.
    pub(crate) passed: u8,
    /// The seats in finishing order; the first `out` are known, and all at the end.
    pub(crate) places: [u8; SEATS],
    pub(crate) out: u8,
    pub(crate) dealer: u8,
    pub(crate) rules: Rules,
    pub(crate) exchange: Exchange,
}

/// The first of `seats`, a bit for each, from `seat` on round the table.
#[inline(always)]
fn first_from(seats: u8, seat: u8) -> u8 {
    let twice = u32::from(seats) << SEATS | u32::from(seats);
    let found = seat + (twice >> seat).trailing_zeros() as u8;
    found.min(found.wrapping_sub(SEATS as u8))
}

impl Table {
    #[inline(always)]
    pub(crate) fn new(rules: Rules, start: Start) -> Self {
        let dealer = start.dealer as u8;
        let exchange = Exchange::new(start.carried().try_into().ok());
        let mut counts = [11; SEATS];
        counts[start.dealer] = 10;
        Self {
            played: CardSet::EMPTY,
            beat: None,
            counts,
            to_move: exchange.mover().unwrap_or(dealer),
            owner: dealer,
            holding: (1 << SEATS) - 1,
            passed: 0,
            places: [0; SEATS],
            out: 0,
            dealer,
            rules,
            exchange,
        }
    }

    #[inline(always)]
    pub(crate) fn mover(&self) -> usize {
        self.to_move.into()
    }

    /// The meld to beat, if it is a plain single.
    #[inline(always)]
    pub(crate) fn plain_single(&self) -> Option<Meld> {
        self.beat.filter(|&beat| self.rules.is_plain_single(beat))
    }

    #[inline(always)]
    pub(crate) fn is_over(&self) -> bool {
        usize::from(self.out) == SEATS - 1
    }

    /// Plays a legal move. A `take` returns who gets which card.
    #[inline(always)]
    pub(crate) fn play(&mut self, mv: Move) -> Option<[(usize, CardSet); 2]> {
        match mv {
            Move::Pass => self.passed |= 1 << self.to_move,
            Move::Play(meld) => self.lay(meld),
            Move::Give(_) | Move::Take(_) => return self.exchange(mv),
        }
        self.pass_turn();
        None
    }

    #[inline(always)]
    fn pass_turn(&mut self) {
        match self.holding & !self.passed & !(1 << self.owner) {
            0 => self.end_trick(),
            waiting => self.to_move = first_from(waiting, self.to_move),
        }
    }

    #[inline(always)]
    fn end_trick(&mut self) {
        self.beat = None;
        self.passed = 0;
        self.to_move = first_from(self.holding, self.owner);
    }

    #[inline(always)]
    fn lay(&mut self, meld: Meld) {
        let seat = self.to_move;
        self.played |= meld.cards;
        self.beat = Some(meld);
        self.owner = seat;
        if !self.rules.pass_locks {
            self.passed = 0;
        }
        let count = &mut self.counts[usize::from(seat)];
        *count -= meld.width() * meld.length();
        if *count == 0 {
            self.holding &= !(1 << seat);
            self.places[usize::from(self.out)] = seat;
            self.out += 1;
            if self.is_over() {
                self.places[SEATS - 1] = self.holding.trailing_zeros() as u8;
            }
        }
    }

    #[cold]
    fn exchange(&mut self, mv: Move) -> Option<[(usize, CardSet); 2]> {
        let mut shares = None;
        if let Move::Give(card) = mv {
            self.counts[self.mover()] -= 1;
            self.exchange.give(self.mover(), card);
        } else if let Move::Take(card) = mv {
            for &mut (seat, _) in shares.insert(self.exchange.take(card)) {
                self.counts[seat] += 1;
            }
        }
        self.to_move = self.exchange.mover().unwrap_or(self.dealer);
        shares
    }

    /// What everyone sees a legal move lead to.
    pub(super) fn events(&self, mv: Move) -> Vec<Event> {
        let mut after = *self;
        let shares = after.play(mv).into_iter().flatten();
        let mut events: Vec<Event> =
            shares.map(|(seat, card)| Event::Received { seat, card: card.lowest() }).collect();
        if after.out > self.out {
            events.push(Event::WentOut { seat: self.mover(), place: self.out.into() });
        }
        if after.beat.is_none() && after.exchange.step().is_none() && !after.is_over() {
            events.push(Event::Leads { seat: after.mover() });
        }
        events
    }

    /// The cards that a seat is known to hold from the exchange.
    pub(crate) fn known(&self, seat: usize) -> CardSet {
        self.exchange.received[seat] - self.played
    }
}

/// What [`State::play_trick`] may leave out.
#[derive(Clone, Copy)]
pub(crate) struct Shortcuts {
    /// It stops once this many seats are out.
    pub(crate) last_out: u8,
    /// Whether a seat whose best card is too low is passed over without being asked, as most are.
    pub(crate) skips: bool,
    /// Whether those passes are counted and marked. Melds only rise, so play is the same without.
    pub(crate) counts_all: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct State {
    pub(crate) table: Table,
    pub(crate) hands: [CardSet; SEATS],
}

impl State {
    #[inline(always)]
    pub(super) fn deal(rules: Rules, deck: &[Card], start: Start) -> Self {
        let mut hands = [CardSet::EMPTY; SEATS];
        for first in 0..SEATS {
            hands[(start.dealer + 1 + first) % SEATS] =
                deck[first..].iter().step_by(SEATS).collect();
        }
        Self { table: Table::new(rules, start), hands }
    }

    /// A deck whose deal leads here by `moves`.
    pub(super) fn undeal(&self, start: Start, moves: &[Move]) -> Vec<Card> {
        // A card that leaves or enters a hand flips its bit, so the order does not matter.
        let mut dealt = self.hands;
        let mut table = Table::new(self.table.rules, start);
        for &mv in moves {
            dealt[table.mover()].0 ^= mv.cards_spent().0;
            table.play(mv).into_iter().flatten().for_each(|(seat, share)| dealt[seat].0 ^= share.0);
        }
        let mut hands = dealt.map(CardSet::into_iter);
        (start.dealer + 1..).map_while(|seat| hands[seat % SEATS].next()).collect()
    }

    /// Plays the rest of the trick on `beat`, which the mover leads if the table is bare, and
    /// returns the number of moves. `answer` is told whose turn it is, which the table does not
    /// keep up with.
    #[inline(always)]
    pub(crate) fn play_trick(
        &mut self,
        mut beat: Meld,
        Shortcuts { last_out, skips, counts_all }: Shortcuts,
        mut answer: impl FnMut(usize, View<'_, Pits>, Meld) -> Option<Meld>,
    ) -> u64 {
        let ceiling = if self.table.rules.any_wilds { rank::TWO } else { u8::MAX };
        let ceiling = if skips && beat.length() == 1 { ceiling } else { 0 };
        let too_low = |beat: Meld| CardSet::below_rank(beat.least_top_to_beat().min(ceiling)).0;
        let mut seat = self.table.mover();
        let mut owner = usize::from(self.table.owner);
        let mut low = too_low(beat);
        let next = |seat: usize| if seat == SEATS - 1 { 0 } else { seat + 1 };
        let mut moves = 0;
        if self.table.beat.is_none() {
            if self.lay(seat, beat, last_out) {
                return 1;
            }
            moves = 1;
            owner = seat;
            seat = next(seat);
        }
        while seat != owner {
            if self.hands[seat].0 > low && self.table.passed >> seat & 1 == 0 {
                moves += 1;
                if let Some(meld) = answer(seat, Pits::view(self, seat), beat) {
                    if self.lay(seat, meld, last_out) {
                        return moves;
                    }
                    beat = meld;
                    owner = seat;
                    low = too_low(meld);
                } else {
                    self.table.passed |= 1 << seat;
                }
            } else if counts_all {
                let has_turn = (self.table.holding & !self.table.passed) >> seat & 1;
                moves += u64::from(has_turn);
                self.table.passed |= has_turn << seat;
            }
            seat = next(seat);
        }
        self.table.end_trick();
        moves
    }

    /// Plays a meld, and tells whether `last_out` seats are now out. Only then does the turn pass.
    #[inline(always)]
    fn lay(&mut self, seat: usize, meld: Meld, last_out: u8) -> bool {
        self.hands[seat] -= meld.cards;
        self.table.to_move = seat as u8;
        self.table.lay(meld);
        let is_last = self.table.counts[seat] == 0 && self.table.out >= last_out;
        if is_last {
            self.table.pass_turn();
        }
        is_last
    }

    #[inline(always)]
    pub(super) fn play(&mut self, mv: Move) {
        match mv {
            Move::Play(meld) => self.hands[self.table.mover()] -= meld.cards,
            Move::Give(card) => self.hands[self.table.mover()] -= CardSet::of(card),
            Move::Pass | Move::Take(_) => {}
        }
        if let Some(shares) = self.table.play(mv) {
            for (seat, share) in shares {
                self.hands[seat] |= share;
            }
        }
    }
}
