//! Dealing the cards that a seat cannot see.

use crate::{cards::CardSet, rng::Rng};

/// For [`Game::sample`](crate::Game::sample): deals each seat `sizes[seat]` of `cards`, all among
/// `allowed[seat]`. Every such deal is equally likely, and some cards may be left over.
///
/// ```
/// use cardlab::{CardSet, Rng, Suit, deal_unseen};
///
/// let cards: CardSet = "2h 3h 4s 5s".parse()?;
/// let void_in_hearts = cards - cards.with_suit(Suit::Hearts);
/// let hands = deal_unseen(cards, [2, 2], [cards, void_in_hearts], &mut Rng::new(1));
/// assert_eq!(hands[0].to_string(), "3h 2h");
/// # Ok::<(), cardlab::Error>(())
/// ```
///
/// # Panics
///
/// If there is no such deal.
#[inline(always)]
pub fn deal_unseen<const SEATS: usize>(
    cards: CardSet,
    sizes: [usize; SEATS],
    allowed: [CardSet; SEATS],
    rng: &mut Rng,
) -> [CardSet; SEATS] {
    let allowed = allowed.map(|allowed| allowed & cards);
    // The seats with the least choice come first, so that few tries fail.
    let mut order: [usize; SEATS] = std::array::from_fn(|seat| seat);
    order.sort_by_key(|&seat| allowed[seat].len().saturating_sub(sizes[seat]));
    let mut tries = 0u64;
    loop {
        if let Some(hands) = try_to_deal(cards, &order, &sizes, &allowed, rng) {
            return hands;
        }
        tries += 1;
        assert!(
            tries != 1000 || is_possible(&sizes, &allowed),
            "no deal of {cards} fits {sizes:?} of {allowed:?}"
        );
    }
}

/// A seat that is left few cards to draw from makes each of its hands likelier. Giving up in
/// proportion evens that out.
#[inline(always)]
fn try_to_deal<const SEATS: usize>(
    cards: CardSet,
    order: &[usize; SEATS],
    sizes: &[usize; SEATS],
    allowed: &[CardSet; SEATS],
    rng: &mut Rng,
) -> Option<[CardSet; SEATS]> {
    let mut hands = [CardSet::EMPTY; SEATS];
    let mut left = cards;
    let mut dealt = 0;
    // How many of its allowed cards each seat loses to earlier ones, whatever they draw.
    let mut surely_taken = [0; SEATS];
    for &seat in order {
        let size = sizes[seat];
        let mut free = left & allowed[seat];
        let count = free.len();
        let most = (cards.len() - dealt)
            .min(allowed[seat].len() - surely_taken[seat].min(allowed[seat].len()));
        let share = || {
            (0..size).map(|drawn| (count - drawn) as f64 / (most - drawn) as f64).product::<f64>()
        };
        if count < size || (count < most && rng.fraction() >= share()) {
            return None;
        }
        // Where a seat gets most of the cards, it is quicker to draw those that it does not.
        let before = free;
        for drawn in 0..size.min(count - size) {
            free = free.without(free.nth(rng.below(count - drawn)));
        }
        hands[seat] = if size <= count - size { before - free } else { free };
        left -= hands[seat];
        dealt += size;
        for (other, taken) in surely_taken.iter_mut().enumerate() {
            *taken += size.saturating_sub((allowed[seat] - allowed[other]).len());
        }
    }
    Some(hands)
}

/// Hall's condition: every group of seats may hold as many cards as it needs.
#[cold]
fn is_possible(sizes: &[usize], allowed: &[CardSet]) -> bool {
    (0..1u32 << sizes.len()).all(|group| {
        let seats = || (0..sizes.len()).filter(move |seat| group >> seat & 1 == 1);
        let cards = seats().fold(CardSet::EMPTY, |cards, seat| cards | allowed[seat]);
        seats().map(|seat| sizes[seat]).sum::<usize>() <= cards.len()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_uniform, cards, subsets};

    #[test]
    fn every_deal_that_fits_is_equally_likely() {
        let all = cards("3c 4c 5c 3d 4d 3h 4h 3s");
        let allowed = [cards("3c 4c 5c 3d 4d"), cards("3d 4d 3h 4h 3s"), all - cards("3d 4d")];
        for sizes in [[2, 3, 3], [3, 2, 1], [0, 4, 2]] {
            let mut deals = vec![CardSet::EMPTY];
            for (size, allowed) in sizes.into_iter().zip(allowed) {
                let more = |dealt: CardSet| {
                    subsets(allowed - dealt, size).into_iter().map(move |hand| hand | dealt)
                };
                deals = deals.into_iter().flat_map(more).collect();
            }
            let mut rng = Rng::new(1);
            assert_uniform(deals.len(), || deal_unseen(all, sizes, allowed, &mut rng));
        }
    }

    #[test]
    #[should_panic(expected = "no deal")]
    fn an_impossible_deal_does_not_hang() {
        deal_unseen(cards("3c 4c 5c"), [1, 1], [cards("3c"); 2], &mut Rng::new(1));
    }
}
