//! The hands that the known player may hold, given what it has played in this round.
//!
//! One hand stands for all that have its kinds of card. That is exact even for a player whose
//! chances depend on suits, because the true hand stands for its own class and the others are drawn
//! at random: it is conditional importance sampling.

use super::baseline::{Baseline, Playthrough};
use crate::{
    cards::{Card, CardSet},
    error::{Error, Result},
    games::pishti::rules::{kind_of, one_of_each_kind},
    rng::Rng,
};

/// `count` hands, evenly spaced through the posterior at `line`, where the subject is to move.
pub(super) fn sample(
    baseline: &mut Baseline<'_>,
    past: &[Playthrough],
    line: &Playthrough,
    count: usize,
    rng: &mut Rng,
) -> Result<Vec<CardSet>> {
    let [own, held] = line.hands;
    let mut hands = classes(baseline.unshown(line) - own, held, rng);
    for before in past.iter().rev().step_by(2) {
        let card = line.moves[before.turn()];
        let played_since = before.hands[0] - held;
        for (hand, weight) in hands.iter_mut().filter(|(_, weight)| *weight > 0.0) {
            *weight *= baseline
                .chance(&Playthrough { hands: [*hand | played_since, own], ..*before }, card)?;
        }
    }
    let total: f64 = hands.iter().map(|(_, weight)| weight).sum();
    if total == 0.0 {
        return Err(Error::failed("it played a card to which it gives no chance"));
    }
    let mut sample = Vec::with_capacity(count);
    let mut reached = rng.fraction();
    for (hand, weight) in hands {
        reached += weight / total * count as f64;
        sample.resize(reached as usize, hand);
    }
    Ok(sample)
}

/// A hand of each class that `unseen` allows, with the number of hands in the class. `held` is one
/// of them.
fn classes(unseen: CardSet, held: CardSet, rng: &mut Rng) -> Vec<(CardSet, f64)> {
    let size = held.len();
    let mut by_size = vec![Vec::new(); size + 1];
    by_size[0].push((CardSet::EMPTY, 1.0));
    for kind in one_of_each_kind(unseen) {
        let mut cards: Vec<Card> = (kind_of(kind) & unseen).into_iter().collect();
        rng.shuffle(&mut cards);
        cards.sort_by_key(|&card| !held.contains(card));
        for grown in (1..=size).rev() {
            let (smaller, larger) = by_size.split_at_mut(grown);
            let mut added = CardSet::EMPTY;
            let mut choices = 1.0;
            for (taken, (&card, rests)) in cards.iter().zip(smaller.iter().rev()).enumerate() {
                added |= CardSet::of(card);
                choices = choices * (cards.len() - taken) as f64 / (taken + 1) as f64;
                larger[0].extend(rests.iter().map(|&(rest, ways)| (rest | added, ways * choices)));
            }
        }
    }
    by_size.swap_remove(size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_classes_count_every_hand_once_and_include_the_true_one() {
        let unseen = CardSet::deck(52) - "2h 7c 7d Js Kh".parse().unwrap();
        let held = "2c 5s 5h Td".parse().unwrap();
        let classes = classes(unseen, held, &mut Rng::new(1));
        assert_eq!(
            classes.iter().map(|(_, ways)| ways).sum::<f64>(),
            f64::from(47 * 46 * 45 * 44 / 24)
        );
        assert!(classes.contains(&(held, 6.0)));
    }
}
