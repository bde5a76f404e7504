//! AIVAT: the margin of a hand of Pishti, less terms whose mean is zero.
//!
//! One seat is the *known* player, which can give its chances. The other, the *subject*, may be
//! anything that sees only its own cards. With B for the [baseline](Baseline), a hand's margin is
//! the value of the opening table, plus what each deal and each move changed in B. A move of the
//! known player changes nothing on average, so it is left out. Each other change gives way to its
//! mean over the cards that the subject could not see.

mod baseline;
mod posterior;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::baseline::{Baseline, Playthrough};
use super::{
    learned::networks::Networks,
    rules::{Pishti, ROUND},
};
use crate::{
    agent::Player,
    aivat::Aivat,
    cards::{Card, CardSet},
    error::Result,
    game::World,
    rng::{Key, Rng},
};

/// How many rounds are played out for each mean. Too few add noise, but no bias.
#[derive(Debug, Clone, Copy)]
struct Effort {
    /// For the deal of a round.
    deals: usize,
    /// For a choice of the subject's.
    hands: usize,
}

pub(crate) struct Estimator {
    networks: Arc<Networks>,
    effort: Effort,
}

impl Aivat<Pishti> for Estimator {
    fn margin(
        &self,
        hand: &World<Pishti>,
        (known, seat): (&mut Player<Pishti>, usize),
        (seed, deal): (u64, u64),
    ) -> Result<f64> {
        let mut baseline = Baseline::new(&self.networks, hand, known, seat);
        let margin =
            self.subject_margin(hand, &mut baseline, Key::new("aivat", seed).with(deal))?;
        Ok(if seat == 0 { -margin } else { margin })
    }
}

impl Estimator {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self { networks: Networks::load(None)?, effort: Effort { deals: 112, hands: 80 } })
    }

    fn subject_margin(
        &self,
        hand: &World<Pishti>,
        baseline: &mut Baseline<'_>,
        key: Key,
    ) -> Result<f64> {
        let mut line = Playthrough::opening(&hand.state.table);
        let mut margin = baseline.value(&line);
        for (round, cards) in hand.moves().chunks(ROUND.into()).enumerate() {
            let [mut for_deal, mut for_moves] =
                [0, 1].map(|part| key.with(round as u64).with(part).stream());
            margin += self.mean_deal(baseline, line, &mut for_deal)? - baseline.value(&line);

            line.hands = [0, 1].map(|first| cards.iter().skip(first).step_by(2).collect());
            let mut past = Vec::new();
            for &card in cards {
                if !baseline.is_known_to_move(&line) {
                    margin += self.mean_gain(baseline, &past, line, card, &mut for_moves)?;
                }
                past.push(line);
                line = line.after(card);
            }
        }
        Ok(margin)
    }

    /// The baseline's mean over deals of the round that begins at `line`.
    fn mean_deal(
        &self,
        baseline: &mut Baseline<'_>,
        line: Playthrough,
        rng: &mut Rng,
    ) -> Result<f64> {
        let mut stock: Vec<Card> = baseline.unshown(&line).into_iter().collect();
        let mut total = 0.0;
        let mut count = 0;
        while count < self.effort.deals {
            // Dealing out the whole stock, and each deal both ways round, evens out the sample.
            rng.shuffle(&mut stock);
            for cards in stock.chunks_exact(ROUND.into()) {
                let [first, second]: [CardSet; 2] =
                    [cards[..4].iter().collect(), cards[4..].iter().collect()];
                for hands in [[first, second], [second, first]] {
                    total += baseline.play_out(Playthrough { hands, ..line }, Key::drawn(rng))?;
                    count += 1;
                }
            }
        }
        Ok(total / count as f64)
    }

    /// What the subject gained by `played` over its model, as a mean over the hands that the
    /// known player may hold after the `past` of this round.
    fn mean_gain(
        &self,
        baseline: &mut Baseline<'_>,
        past: &[Playthrough],
        line: Playthrough,
        played: Card,
        rng: &mut Rng,
    ) -> Result<f64> {
        let (cards, chances) = baseline.model(&line);
        let mut weights: Vec<(Card, f64)> = vec![(played, 1.0)];
        for (card, chance) in cards.into_iter().zip(chances).filter(|&(_, chance)| chance > 0.0) {
            if card == played {
                weights[0].1 -= f64::from(chance)
            } else {
                weights.push((card, -f64::from(chance)))
            }
        }
        if weights.len() == 1 {
            return Ok(0.0);
        }
        let mut total = 0.0;
        let sample = posterior::sample(baseline, past, &line, self.effort.hands, rng)?;
        // Late in a round few hands are possible, and little is left to chance, so one play serves
        // several draws.
        for alike in sample.chunk_by(CardSet::eq).flat_map(|alike| alike.chunks(5)) {
            let line = Playthrough { hands: [line.hands[0], alike[0]], ..line };
            let draws = Key::drawn(rng);
            for &(card, weight) in &weights {
                total +=
                    alike.len() as f64 * weight * baseline.play_out(line.after(card), draws)?;
            }
        }
        Ok(total / self.effort.hands as f64)
    }
}
