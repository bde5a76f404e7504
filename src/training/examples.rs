//! The decisions in a log, as examples to imitate.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use sha2::{Digest, Sha256};

use crate::{
    agent::Player,
    cards::Card,
    error::{Result, refuse},
    learn::{ActionFeatures, Examples, Learn},
    protocol::{LogReader, Replayed},
    run::Context,
    text::{grouped, hex, listed, quoted},
};

/// They take up to about 700 MB. The rest of a longer log is not read.
const MOST_EXAMPLES: usize = 2_000_000;
/// The last deal in so many is kept out of training, to test the model on.
const DEALS_PER_TEST: u64 = 25;

/// Which decks are held out. A log repeats its deals, and a model can learn a deck by heart.
#[derive(Default)]
struct HoldOut {
    is_test: HashMap<Vec<Card>, bool>,
    deals: u64,
}

impl HoldOut {
    /// For each hand of a game, whether it is held out. A new deck goes with the one before it.
    fn place<'a>(&mut self, decks: impl Iterator<Item = &'a [Card]>) -> Vec<bool> {
        let mut places: Vec<bool> = Vec::new();
        for deck in decks {
            let new_deal = || {
                self.deals += 1;
                self.deals.is_multiple_of(DEALS_PER_TEST)
            };
            let before = places.last().copied();
            let place = self.is_test.entry(deck.to_vec());
            places.push(*place.or_insert_with(|| before.unwrap_or_else(new_deal)));
        }
        places
    }
}

/// Reads the choices of the seats that are named `label`, or of all. A `teacher` that knows its
/// chances is asked for them, since they say more than the move that was drawn.
pub(super) fn read_examples<G: Learn>(
    log: &Path,
    label: Option<&str>,
    mut teacher: Option<Player<G>>,
    context: &Context,
) -> Result<Examples> {
    let mut examples = Examples::default();
    let mut action_features = ActionFeatures::default();
    let mut hash = Sha256::new();
    let mut labels = BTreeSet::new();
    let mut split = HoldOut::default();
    for line in LogReader::open(log)? {
        let line = line?;
        context.halt.check()?;
        if examples.training.len() >= MOST_EXAMPLES {
            let most = grouped(MOST_EXAMPLES as u64);
            context.note(&format!("only the first {most} decisions of the log are used"));
            break;
        }
        hash.update(line.text());
        labels.extend(line.labels().iter().cloned());
        let mut failure = None;
        let mut found = Vec::new();
        let replayed = line.replay::<G>(&mut |Replayed { hand_number, hand, mv }| {
            let Some((position, mv)) = hand.position().zip(mv) else { return };
            let name = line.labels().get(position.seat).map(String::as_str);
            let is_wanted = label.is_none() || label == name;
            let is_fault = line.is_fault(hand_number, hand.moves().len());
            if !is_wanted || is_fault || G::forced(&position).is_some() {
                return;
            }
            let told = teacher.as_mut().map_or(Ok(None), |teacher| teacher.chances(&position));
            let told = told.map_err(|error| failure = Some(error)).ok().flatten();
            teacher.take_if(|_| told.is_none());
            let chances = told.unwrap_or_else(|| vec![(mv, 1.0)]);
            let example = examples.add(&position, &chances, &mut action_features);
            found.extend(example.map(|example| (hand_number, example)));
        });
        let game = failure.map_or(replayed, Err).map_err(|why| why.at(line.place()))?;
        let is_test = split.place(game.hands().map(|(_, deck)| deck));
        for (hand, example) in found {
            if is_test[hand] { &mut examples.test } else { &mut examples.training }.push(example);
        }
    }
    if let Some(label) = label.filter(|&label| split.deals > 0 && !labels.contains(label)) {
        let known = listed(labels.iter().take(20).map(|label| quoted(label)), "and");
        let known = if labels.is_empty() { "no agent" } else { &known };
        refuse!("no seat in {} is labelled {}: it names {known}", log.display(), quoted(label));
    }
    if examples.training.is_empty() {
        refuse!("{} holds no choice to imitate", log.display());
    }
    examples.sha256 = hex(&hash.finalize());
    Ok(examples)
}
