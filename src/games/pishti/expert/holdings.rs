//! Every hand that the opponent may hold, now and later in the round.
//!
//! Hands with the same kinds of card count as one holding, which leaves about 2,000 of four cards.

use super::style::Company;
use crate::{
    cards::{Card, CardSet, rank},
    games::pishti::rules::{Haul, kind_of, one_of_each_kind},
};

const HAND: usize = 4;
/// A slot stands for a kind of card in a given company, which is all that its odds depend on.
pub(super) const SLOTS: usize = 128;

#[inline(always)]
pub(super) fn slot(card: Card, company: Company) -> u8 {
    let kind = match Haul::of(card).points() as u8 {
        points @ 2.. => rank::JOKER + points - 2,
        _ => card.rank_index(),
    };
    (kind * 2 + u8::from(company.has_jack)) * HAND as u8 + company.held as u8 - 1
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Holding {
    /// The highest unseen cards of its kinds, which leaves the lowest for a search to play.
    pub(super) cards: CardSet,
    /// How many hands it stands for.
    pub(super) ways: f32,
    /// The slot of each card.
    pub(super) slots: [u8; HAND],
    /// The index of the holding that is left without each card.
    rests: [u16; HAND],
    /// Its last kind, and the index of the holding that is left without one card of that.
    last_kind: usize,
    rest: usize,
}

impl Holding {
    /// The index of the holding that is left when `card` is played, which is the lowest held of its
    /// kind.
    #[inline(always)]
    pub(super) fn without(&self, card: Card) -> usize {
        self.rests[self.place(card)].into()
    }

    #[inline(always)]
    fn place(&self, card: Card) -> usize {
        (self.cards & CardSet::deck(card.index())).len() % HAND
    }
}

/// The holding that leaves a given smaller one when a given kind is played.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Predecessor {
    pub(super) holding: u16,
    pub(super) slot: u8,
    /// Its cards of that kind: none if there is no such holding.
    pub(super) copies: f32,
}

/// The holdings of one size.
#[derive(Debug)]
pub(super) struct Level {
    pub(super) holdings: Vec<Holding>,
    /// By kind, then by holding of the level below.
    sources: Vec<Predecessor>,
}

#[derive(Debug)]
pub(super) struct Holdings {
    /// The unseen cards of each kind that has any.
    pub(super) kinds: Vec<CardSet>,
    /// By number of cards, from none.
    pub(super) levels: Vec<Level>,
}

impl Holdings {
    #[inline(always)]
    pub(super) fn new(unseen: CardSet, size: usize) -> Self {
        let kinds =
            one_of_each_kind(unseen).into_iter().map(|card| kind_of(card) & unseen).collect();
        let empty = Holding {
            cards: CardSet::EMPTY,
            ways: 1.0,
            slots: [0; HAND],
            rests: [0; HAND],
            last_kind: 0,
            rest: 0,
        };
        let mut all =
            Self { kinds, levels: vec![Level { holdings: vec![empty], sources: Vec::new() }] };
        for _ in 0..size {
            all.levels.push(all.next_level());
        }
        all
    }

    /// For each holding of `size - 1` cards, where it comes from when a card of `kind` is played.
    #[inline(always)]
    pub(super) fn sources(&self, size: usize, kind: usize) -> &[Predecessor] {
        let count = self.levels[size - 1].holdings.len();
        &self.levels[size].sources[kind * count..][..count]
    }

    #[inline(always)]
    fn next_level(&self) -> Level {
        let size = self.levels.len() - 1;
        let smaller = &self.levels[size].holdings;
        let mut holdings = Vec::with_capacity(smaller.len() * HAND);
        let mut sources = vec![Predecessor::default(); self.kinds.len() * smaller.len()];
        // A holding is made when its last kind is added, so going down the kinds finds it made
        // whenever an earlier kind leads to it.
        for (kind, &of_kind) in self.kinds.iter().enumerate().rev() {
            for (index, rest) in smaller.iter().enumerate() {
                let spare = of_kind - rest.cards;
                if spare.is_empty() {
                    continue;
                }
                let card = spare.highest();
                let cards = rest.cards | CardSet::of(card);
                let copies = (cards & of_kind).len() as f32;
                let holding = if kind >= rest.last_kind {
                    let ways = rest.ways * spare.len() as f32 / copies;
                    let mut slots = [0; HAND];
                    for (place, card) in slots.iter_mut().zip(cards) {
                        *place = slot(card, Company::of(card, cards));
                    }
                    holdings.push(Holding {
                        cards,
                        ways,
                        slots,
                        rests: [0; HAND],
                        last_kind: kind,
                        rest: index,
                    });
                    (holdings.len() - 1) as u16
                } else {
                    let without_last = self.sources(size, kind)[rest.rest].holding;
                    sources[rest.last_kind * smaller.len() + usize::from(without_last)].holding
                };
                let made: &mut Holding = &mut holdings[usize::from(holding)];
                made.rests[made.place(card)] = index as u16;
                let slot = slot(card, Company::of(card, cards));
                sources[kind * smaller.len() + index] = Predecessor { holding, slot, copies };
            }
        }
        Level { holdings, sources }
    }
}
