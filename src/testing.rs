//! Helpers for the unit tests. What inlines the engine is compiled once here, and not again in
//! every test.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use crate::{
    agent::{Player, Quick, Registry},
    cards::CardSet,
    game::{Game, GameExt, Stakes, Start, Unit, World, shuffled_deck},
    learn::{
        Trainer,
        network::{Metadata, Weights},
    },
    rng::{Rng, wide_hash},
    settings::{Settings, split_pair},
};

pub(crate) fn cards(text: &str) -> CardSet {
    text.parse().unwrap()
}

/// Every set of `size` of the cards.
pub(crate) fn subsets(cards: CardSet, size: usize) -> Vec<CardSet> {
    if size == 0 || cards.is_empty() {
        return if size == 0 { vec![CardSet::EMPTY] } else { Vec::new() };
    }
    let with_lowest =
        subsets(cards.without_lowest(), size - 1).into_iter().map(|set| set | cards.lowest_few(1));
    with_lowest.chain(subsets(cards.without_lowest(), size)).collect()
}

pub(crate) fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(',').filter(|pair| !pair.is_empty()).map(|pair| split_pair(pair).unwrap())
}

/// Rule options from `key=value,key=value`.
pub(crate) fn options<G: Game>(text: &str) -> Settings {
    Settings::resolve("rule", &G::known_options(), pairs(text)).unwrap()
}

/// A built-in agent from `name:key=value,key=value`.
pub(crate) fn player<G: Game>(text: &str) -> Player<G> {
    Registry::new().player(text).unwrap()
}

/// The policy that a built-in agent follows, if it does.
pub(crate) fn policy<G: Game>(agent: &str) -> Option<Arc<dyn Quick<G>>> {
    player::<G>(agent).factory().quick.clone()
}

/// Shows `visit` a game of `hands` hands of random play before every move, and at the end of each
/// hand. The game is not ended by its target.
pub(crate) fn random_game<G: Game>(
    rule_text: &str,
    hands: usize,
    seed: u64,
    mut visit: impl FnMut(&World<G>),
) {
    play_at_random(rule_text, hands, seed, &mut visit);
}

#[inline(never)]
fn play_at_random<G: Game>(
    rule_text: &str,
    hands: usize,
    seed: u64,
    visit: &mut dyn FnMut(&World<G>),
) {
    let options = options::<G>(rule_text);
    let rules = G::rules(&options);
    let mut rng = Rng::new(seed);
    let unit = if hands > 1 { Unit::Game } else { Unit::Hand };
    let mut opening = (Start::first::<G>(), Stakes::new(unit, &options));
    for _ in 0..hands {
        let mut hand = World::<G>::deal(
            rules,
            shuffled_deck::<G>(rules, &mut rng).as_slice(),
            opening.0,
            opening.1,
        );
        visit(&hand);
        while let Some(position) = hand.position() {
            hand.step(G::random_move(position.view, &mut rng));
            visit(&hand);
        }
        opening = (G::next_start(&hand.state, opening.0), hand.stakes_after());
    }
}

/// A chi-squared test that `draw` gives exactly `outcomes` values, equally often.
pub(crate) fn assert_uniform<T: Hash>(outcomes: usize, mut draw: impl FnMut() -> T) {
    let expected = (20_000 / outcomes).max(40);
    let mut counts = HashMap::new();
    for _ in 0..expected * outcomes {
        *counts.entry(wide_hash(&draw())).or_insert(0.0) += 1.0;
    }
    assert_eq!(counts.len(), outcomes, "the number of different outcomes");
    let chi_squared: f64 =
        counts.values().map(|count| (count - expected as f64).powi(2) / expected as f64).sum();
    let freedom = (outcomes - 1) as f64;
    assert!(
        chi_squared <= freedom + 5.0 * (2.0 * freedom).sqrt() + 8.0,
        "chi-squared {chi_squared} for {outcomes} outcomes"
    );
}

/// How many runs a test of error rates makes: few by default, and more for the figures in the docs.
pub(crate) fn calibration_runs(default: u64) -> u64 {
    std::env::var("CALIBRATION_RUNS").map_or(default, |runs| runs.parse().unwrap())
}

/// Shows `visit` seeded copies of `text` with pieces cut, repeated, swapped or replaced by awkward
/// ones.
pub(crate) fn for_each_corruption(text: &str, count: u64, mut visit: impl FnMut(&str)) {
    const AWKWARD: [&str; 24] = [
        "",
        " ",
        "\n",
        "\0",
        "{",
        "}",
        "[",
        "]",
        "\"",
        ",",
        ":",
        "=",
        "..",
        "-1",
        "0",
        "4",
        "1e999",
        "99999999999999999999",
        "İ",
        "\u{feff}",
        " as ",
        "Xb",
        "2s",
        "null",
    ];
    let letters: Vec<char> = text.chars().collect();
    for seed in 0..count {
        let mut rng = Rng::new(seed);
        let mut broken = letters.clone();
        for _ in 0..=rng.below(2) {
            let start = rng.below(broken.len());
            let end = broken.len().min(start + rng.below(6));
            let patch: Vec<char> = match rng.below(2) {
                0 => AWKWARD[rng.below(AWKWARD.len())].chars().collect(),
                _ => letters
                    .iter()
                    .copied()
                    .skip(rng.below(letters.len()))
                    .take(end - start)
                    .collect(),
            };
            broken.splice(start..end, patch);
        }
        visit(&String::from_iter(broken));
    }
}

pub(crate) fn short_hash(text: &str) -> String {
    use sha2::Digest;
    crate::text::hex(&sha2::Sha256::digest(text)[..8])
}

/// Shows `visit` copies of a JSON text that are still JSON, each with one value replaced by an
/// awkward one or by its neighbour. Damage to the text seldom gets past the syntax, and this always
/// does.
pub(crate) fn for_each_json_corruption(text: &str, count: u64, mut visit: impl FnMut(&str)) {
    use serde_json::{Value, json};
    let awkward = json!([
        null,
        true,
        0,
        1,
        4,
        5,
        255,
        1u64 << 32,
        u64::MAX,
        -1,
        0.5,
        "",
        "pass",
        "Xb",
        "give 2s",
        [],
        [0],
        {}
    ]);
    let whole: Value = serde_json::from_str(text).unwrap();
    for seed in 0..count {
        let mut rng = Rng::new(seed);
        let mut broken = whole.clone();
        let mut patch = awkward[rng.below(awkward.as_array().unwrap().len())].clone();
        let mut place = &mut broken;
        for depth in 0.. {
            let size = place
                .as_array()
                .map(Vec::len)
                .or(place.as_object().map(|fields| fields.len()))
                .unwrap_or(0);
            if size == 0 || (depth > 0 && rng.below(6) == 0) {
                break;
            }
            place = match place {
                Value::Array(items) => {
                    if rng.below(2) == 0 {
                        patch = items[rng.below(size)].clone();
                    }
                    &mut items[rng.below(size)]
                }
                fields => {
                    fields.as_object_mut().unwrap().values_mut().nth(rng.below(size)).unwrap()
                }
            };
        }
        *place = patch;
        visit(&broken.to_string());
    }
}

/// The checkpoints after some updates: on one thread without a stop, and on three with a new
/// trainer for each.
pub(crate) fn trained_in_pieces(new: impl Fn() -> Box<dyn Trainer>, updates: u64) -> [Weights; 2] {
    [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut trainer = new();
        let mut checkpoint = Weights::new(Metadata::default());
        for index in 0..updates {
            if threads > 1 && index > 0 {
                trainer = new();
                trainer.restore(&checkpoint).unwrap();
            }
            pool.install(|| trainer.update(index));
            checkpoint = Weights::new(Metadata::default());
            trainer.save(&mut checkpoint);
        }
        checkpoint
    })
}
