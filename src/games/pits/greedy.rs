//! `greedy`: a fixed baseline.

use super::rules::{
    ExchangeStep, Family, Meld, Move, Pits, WIDEST_RUN, Wilds, readings, run_families,
};
use crate::{
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    game::{Position, View},
    rng::Rng,
};

pub(super) const SUMMARY: &str = "sheds what it can at once, with no thought for later";

/// The rule in plain form: every move that [`choose`] might draw.
pub(super) fn choices(position: &Position<'_, Pits>) -> Vec<Move> {
    let merit = |mv: &Move| match *mv {
        Move::Play(meld) if meld.cards == position.hand() => (3, meld.strength().into(), 0),
        Move::Play(meld) if meld.is_natural() => (2, -i32::from(meld.bottom()), meld.cards.len()),
        Move::Play(_) => (0, 0, 0),
        Move::Pass => (1, 0, 0),
        Move::Give(card) => (1, -i32::from(card.rank_index()), 0),
        Move::Take(card) => (1, card.rank_index().into(), 0),
    };
    let mut moves = position.legal_moves();
    let best = moves.iter().map(merit).max();
    moves.retain(|mv| Some(merit(mv)) == best);
    moves
}

#[inline(always)]
pub(super) fn choose(view: View<'_, Pits>, rng: &mut Rng) -> Move {
    let hand = view.hand;
    let wilds = view.table.rules.wilds();
    let meld = match view.table.beat {
        None => match view.table.exchange.step() {
            None => Some(lead(hand, wilds, rng)),
            Some(step) => return exchange(step, view.table.exchange.choices(hand), rng),
        },
        Some(beat) => answer(view, beat, rng),
    };
    meld.map_or(Move::Pass, Move::Play)
}

#[inline(always)]
pub(super) fn answer(view: View<'_, Pits>, beat: Meld, rng: &mut Rng) -> Option<Meld> {
    let hand = view.hand;
    let size = beat.cards.len();
    if size == 1 && !view.table.rules.any_wilds {
        return over_single(hand, beat, rng).map(Meld::single);
    }
    if hand.len() != size {
        let wide = hand & hand.ranks_with(beat.width().min(5));
        let too_low = CardSet::below_rank(beat.least_top_to_beat());
        if beat.length() == 1 {
            let higher = wide - too_low;
            return if higher.is_empty() {
                None
            } else {
                Some(Meld::set(any_few(lowest_rank(higher), beat.width(), rng)))
            };
        }
        // Most runs go unanswered, as a look at four of their ranks shows. A suited answer may be
        // lower.
        let depth = 4 * (beat.length() - 1);
        let tops = |CardSet(cards)| CardSet(cards & cards << 4 & cards << 8 & cards << depth);
        if ((tops(hand.ranks_with(beat.width())) - too_low) | tops(wide)).is_empty() {
            return None;
        }
    }
    reply(hand, beat, view.table.rules.wilds(), rng)
}

#[inline(always)]
pub(super) fn over_single(hand: CardSet, beat: Meld, rng: &mut Rng) -> Option<Card> {
    let higher = beat.outranked_by(hand);
    if higher.is_empty() { None } else { Some(lowest_rank(higher).any_of_four(rng)) }
}

#[inline(always)]
fn lowest_rank(cards: CardSet) -> CardSet {
    cards & CardSet::of_rank(cards.lowest().rank_index())
}

fn exchange(step: ExchangeStep, choices: CardSet, rng: &mut Rng) -> Move {
    let card = if step == ExchangeStep::GiveAny { choices.lowest() } else { choices.highest() };
    step.with((choices & CardSet::of_rank(card.rank_index())).any_of_four(rng))
}

/// The greatest reading of the whole hand that is legal, uniformly among equals.
#[inline(always)]
fn going_out(hand: CardSet, beat: Option<Meld>, wilds: Wilds, rng: &mut Rng) -> Option<Meld> {
    let mut best: Option<Meld> = None;
    let mut ties = 0;
    readings(
        hand,
        wilds,
        #[inline(always)]
        |meld| {
            if beat.is_none_or(|beat| meld.beats(beat))
                && best.is_none_or(|best| meld.strength() >= best.strength())
            {
                ties = if best.is_some_and(|best| meld.strength() == best.strength()) {
                    ties + 1
                } else {
                    1
                };
                if ties == 1 || rng.below(ties) == 0 {
                    best = Some(meld);
                }
            }
        },
    );
    best
}

/// The natural melds that tie for first choice: a family for each suit or shape at most.
struct Ties {
    families: [Option<Family>; 4],
    len: usize,
}

impl Ties {
    const NONE: Self = Self { families: [None; 4], len: 0 };

    #[inline(always)]
    fn push(&mut self, family: Family) {
        self.families[self.len] = Some(family);
        self.len += 1;
    }

    #[inline(always)]
    fn any(&self, rng: &mut Rng) -> Option<Meld> {
        let mut families = self.families[..self.len].iter().flatten();
        let family = if self.len > 1 {
            let mut index = rng.below(families.clone().map(Family::count).sum());
            families.find(|family| {
                index.checked_sub(family.count()).map(|rest| index = rest).is_none()
            })?
        } else {
            families.next()?
        };
        let mut cards = CardSet::EMPTY;
        for rank in family.ranks() {
            cards |= any_few(family.naturals & CardSet::of_rank(rank), family.width, rng);
        }
        Some(if family.length == 1 {
            Meld::set(cards)
        } else {
            Meld::run(cards, family.width, family.length, family.top)
        })
    }
}

/// `count` of the cards of one rank, uniformly.
#[inline(always)]
fn any_few(mut cards: CardSet, count: u8, rng: &mut Rng) -> CardSet {
    if count == 1 {
        return CardSet::of(cards.any_of_four(rng));
    }
    while cards.len() > count.into() {
        cards = cards.without(cards.any_of_four(rng));
    }
    cards
}

#[apply(multiversioned)]
pub(super) fn lead(hand: CardSet, wilds: Wilds, rng: &mut Rng) -> Meld {
    if let Some(meld) = going_out(hand, None, wilds, rng) {
        return meld;
    }
    let set = lowest_rank(hand);
    let bottom = set.lowest().rank_index();
    let next_two = CardSet(0xff0 << (4 * bottom));
    if hand.ranks_with(1) & next_two != next_two {
        return Meld::set(set);
    }
    let mut most = set.len() as u8;
    let mut ties = Ties::NONE;
    ties.push(Family::sets(hand, bottom, most, Wilds::Unused));
    for width in 1..=WIDEST_RUN.min(set.len() as u8) {
        let from_bottom = run_families(hand, width, Wilds::Unused)
            .filter(|family| family.ranks().start == bottom);
        if let Some(longest) = from_bottom.last() {
            let size = width * longest.length;
            if size > most {
                most = size;
                ties = Ties::NONE;
            }
            if size == most {
                ties.push(longest);
            }
        }
    }
    ties.any(rng).unwrap_or(Meld::set(set))
}

/// An answer that goes out, or to a run.
#[apply(multiversioned)]
fn reply(hand: CardSet, beat: Meld, wilds: Wilds, rng: &mut Rng) -> Option<Meld> {
    if hand.len() == beat.cards.len() {
        return going_out(hand, Some(beat), wilds, rng);
    }
    let mut ties = Ties::NONE;
    beat.for_each_reply(
        hand,
        Wilds::Unused,
        #[inline(always)]
        |family| {
            if ties.families[0].is_none_or(|lowest| lowest.top == family.top) {
                ties.push(family);
            }
        },
    );
    ties.any(rng)
}
