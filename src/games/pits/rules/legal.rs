//! The legal moves: all of them, one at random, and why a move is not among them.

use super::{ExchangeStep, Family, Meld, Move, Pits, WILD, Wilds, family::set_ranks, run_families};
use crate::{
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    error::{Result, refuse},
    game::View,
    rng::Rng,
};

/// Eleven cards make no run wider than this.
pub(crate) const WIDEST_RUN: u8 = 3;

impl ExchangeStep {
    pub(crate) fn with(self, card: Card) -> Move {
        if self == Self::Take { Move::Take(card) } else { Move::Give(card) }
    }
}

/// Visits families that hold every meld of `hand`, each once.
#[inline(always)]
pub(super) fn for_each_lead(hand: CardSet, wilds: Wilds, mut visit: impl FnMut(Family)) {
    for card in set_ranks(hand, wilds) {
        let sets = Family::sets(hand, card.rank_index(), 1, wilds);
        for width in 1..=(sets.naturals | sets.wilds).len() as u8 {
            visit(Family { width, ..sets });
        }
    }
    for width in 1..=WIDEST_RUN {
        for family in run_families(hand, width, wilds) {
            visit(family);
        }
    }
}

pub(super) fn list(view: View<'_, Pits>) -> Vec<Move> {
    let exchange = &view.table.exchange;
    let beat = view.table.beat;
    let wilds = view.table.rules.wilds();
    if let Some(step) = exchange.step() {
        return exchange.choices(view.hand).into_iter().map(|card| step.with(card)).collect();
    }
    let mut moves = Vec::new();
    let add = |family: Family| {
        let melds = (0..family.count()).filter_map(|index| family.get(index));
        moves.extend(melds.filter(|meld| beat.is_none_or(|beat| meld.beats(beat))).map(Move::Play));
    };
    match beat {
        None => for_each_lead(view.hand, wilds, add),
        Some(beat) => {
            beat.for_each_reply(view.hand, wilds, add);
            moves.push(Move::Pass);
        }
    }
    moves
}

/// A uniform draw from the legal moves, without listing them.
#[inline(always)]
pub(crate) fn random_move(view: View<'_, Pits>, rng: &mut Rng) -> Move {
    if let Some(step) = view.table.exchange.step() {
        let choices = view.table.exchange.choices(view.hand);
        return step.with(choices.nth(rng.below(choices.len())));
    }
    let meld = match (view.table.plain_single(), view.table.beat) {
        (Some(beat), _) => random_over_single(view.hand, beat, rng).map(Meld::single),
        (None, Some(beat)) => random_answer(view, beat, rng),
        (None, None) => Some(random_lead(view, rng)),
    };
    meld.map_or(Move::Pass, Move::Play)
}

/// Code for each setting of `wilds` is a fifth faster.
#[inline(always)]
pub(crate) fn random_lead(view: View<'_, Pits>, rng: &mut Rng) -> Meld {
    if view.table.rules.any_wilds {
        any_lead::<true>(view.hand, rng)
    } else {
        any_lead::<false>(view.hand, rng)
    }
}

/// `None` is a pass.
#[inline(always)]
pub(crate) fn random_answer(view: View<'_, Pits>, beat: Meld, rng: &mut Rng) -> Option<Meld> {
    match view.hand {
        hand if hand.len() < beat.cards.len() => None,
        hand if view.table.rules.any_wilds => any_reply::<true>(hand, beat, rng),
        hand => any_reply::<false>(hand, beat, rng),
    }
}

/// A uniform draw from the higher cards and `None`, which is a pass.
#[inline(always)]
pub(crate) fn random_over_single(hand: CardSet, beat: Meld, rng: &mut Rng) -> Option<Card> {
    let higher = beat.outranked_by(hand);
    let index = rng.below(higher.len() + 1);
    (index < higher.len()).then(|| higher.nth(index))
}

/// Drawing again whenever a family's member does not beat keeps the draw uniform.
#[apply(multiversioned)]
fn any_reply<const ANY_WILDS: bool>(hand: CardSet, beat: Meld, rng: &mut Rng) -> Option<Meld> {
    let wilds = if ANY_WILDS { Wilds::Any } else { Wilds::Lower };
    let mut total = 0;
    beat.for_each_reply(
        hand,
        wilds,
        #[inline(always)]
        |family| total += family.count(),
    );
    if total == 0 {
        return None;
    }
    loop {
        let mut index = rng.below(total + 1);
        if index == total {
            return None;
        }
        let mut found = None;
        beat.for_each_reply(
            hand,
            wilds,
            #[inline(always)]
            |family| {
                let count = family.count();
                if index < count {
                    found = Some((family, index));
                }
                // Once past its family, the index wraps to a number too large for any other.
                index = index.wrapping_sub(count);
            },
        );
        if let Some((family, index)) = found
            && let Some(meld) = family.get(index)
            && meld.beats(beat)
        {
            return Some(meld);
        }
    }
}

#[apply(multiversioned)]
fn any_lead<const ANY_WILDS: bool>(hand: CardSet, rng: &mut Rng) -> Meld {
    let wilds = if ANY_WILDS { Wilds::Any } else { Wilds::Lower };
    // A rank's sets, of all widths, are numbers with a bit for each of its cards above a bit for
    // each wild card. They start at the first that has a natural card or, if none is needed, any
    // card.
    let sets_of = |card: Card| Family::sets(hand, card.rank_index(), 1, wilds);
    let first_of = |sets: Family| if sets.needs_natural { 1 << sets.wilds.len() } else { 1 };
    let count_of = |sets: Family| (1 << (sets.naturals | sets.wilds).len()) - first_of(sets);
    let widest = WIDEST_RUN.min(hand.len() as u8 / 3);
    let mut total = 0;
    if ANY_WILDS {
        total = set_ranks(hand, wilds).into_iter().map(|card| count_of(sets_of(card))).sum();
    } else {
        // The same sum with no loop over the ranks: the first card of a rank adds one choice of
        // natural cards, the second two, the third four.
        for copies in 1..5 {
            total += ((hand - WILD).ranks_with(copies).len() / 4) << (copies - 1);
        }
        total = ((total + 1) << (hand & WILD).len()) - 1;
    }
    for width in 1..widest + 1 {
        for family in run_families(hand, width, wilds) {
            total += family.count();
        }
    }
    'draw: loop {
        let mut index = rng.below(total);
        for card in set_ranks(hand, wilds) {
            let sets = sets_of(card);
            if index < count_of(sets) {
                let number = first_of(sets) + index;
                let naturals = picked(sets.naturals, number >> sets.wilds.len());
                return Meld::set_of(naturals | picked(sets.wilds, number), sets.top);
            }
            index -= count_of(sets);
        }
        for width in 1..widest + 1 {
            for family in run_families(hand, width, wilds) {
                let count = family.count();
                if index < count {
                    let Some(meld) = family.get(index) else { continue 'draw };
                    return meld;
                }
                index -= count;
            }
        }
    }
}

/// The cards whose bits are set in `bits`, counting from the lowest card.
#[inline(always)]
fn picked(cards: CardSet, bits: usize) -> CardSet {
    let chosen = |(place, card)| CardSet::of(card).0 * (bits >> place & 1) as u64;
    CardSet(cards.into_iter().enumerate().map(chosen).sum())
}

pub(super) fn check(view: View<'_, Pits>, mv: Move) -> Result<()> {
    let table = view.table;
    let hand = view.hand;
    let check_held = |cards: CardSet| match cards - hand {
        CardSet::EMPTY => Ok(()),
        missing => refuse!("not held: the hand {hand} has no {missing}"),
    };
    match (table.exchange.step(), mv) {
        (Some(ExchangeStep::Take), Move::Take(card)) if table.exchange.offered.contains(card) => {
            Ok(())
        }
        (Some(ExchangeStep::Take), _) => {
            refuse!("not on offer: the exchange asks to take one of {}", table.exchange.offered)
        }
        (Some(_), Move::Give(card)) => {
            check_held(CardSet::of(card))?;
            let choices = table.exchange.choices(hand);
            if !choices.contains(card) {
                refuse!(
                    "not the best card: a player in the pit gives their highest rank, here \
                     {choices}"
                );
            }
            Ok(())
        }
        (Some(_), _) => refuse!("the exchange asks to give a card, written `give CARD`"),
        (None, Move::Give(_) | Move::Take(_)) => {
            refuse!("cards are given and taken only in the exchange")
        }
        (None, Move::Pass) if table.beat.is_none() => refuse!("the leader may not pass"),
        (None, Move::Pass) => Ok(()),
        (None, Move::Play(meld)) => {
            check_held(meld.cards)?;
            match table.beat {
                Some(beat) if !meld.has_shape_of(beat) => {
                    refuse!(
                        "wrong shape: {meld} is {}, but {beat} is {}",
                        meld.shape_name(),
                        beat.shape_name()
                    )
                }
                Some(beat) if !meld.beats(beat) => refuse!("{meld} does not beat {beat}"),
                _ => Ok(()),
            }
        }
    }
}
