//! Makes the weights from seeded play.
//!
//! Most styles imitate a built-in agent. Then `expert` plays itself for a few generations, each of
//! which refits the outlook and the style that imitates `expert`.

mod imitation;
mod regression;

use self::{imitation::Choice, regression::Record};
use super::{
    DEFAULT_EFFORT, Expert, Ingredients,
    scene::Scene,
    style::PRIOR,
    weights::{Model, Weights},
};
use crate::{
    agent::{Player, Registry},
    cards::Card,
    rng::{Key, Rng},
    rules::{Deck, Engine, Position, Stakes, Start, Unit, World, pishti::Pishti},
    settings::Settings,
};

/// An agent for a style to imitate.
struct Teacher {
    style: &'static str,
    agent: &'static str,
    parameters: &'static [(&'static str, &'static str)],
    hands: usize,
}

/// The style `random` needs no teacher, as weights of zero describe it.
const TEACHERS: [Teacher; 5] = [
    Teacher { style: "greedy", agent: "greedy", parameters: &[], hands: 30_000 },
    Teacher { style: "safest", agent: "safest", parameters: &[], hands: 30_000 },
    Teacher { style: "counter", agent: "counter", parameters: &[], hands: 30_000 },
    Teacher { style: "search", agent: "ismcts", parameters: &[], hands: 4_000 },
    Teacher {
        style: "informed",
        agent: "mc",
        parameters: &[("rollout", "greedy"), ("inference", "true")],
        hands: 3_000,
    },
];
/// The choices of each teacher, and of each generation, that the style `blend` learns from.
const BLEND_CHOICES: usize = 40_000;
/// The hands of self-play in each generation.
const GENERATIONS: [usize; 4] = [2_000, 3_000, 4_000, 6_000];

/// The text of the weights file. `percent` scales the amount of play.
pub(crate) fn train(seed: u64, percent: u64, progress: &mut dyn FnMut(&str)) -> String {
    fit_weights(seed, percent as f64 / 100.0, progress).to_string()
}

pub(super) fn fit_weights(seed: u64, share: f64, progress: &mut dyn FnMut(&str)) -> Weights {
    let scaled = |count: usize| (count as f64 * share).ceil() as usize;
    let rng = &mut Key::new("pishti training", seed).stream();
    let mut weights = Weights::ZERO;

    let mut blend = Vec::new();
    for Teacher { style, agent, parameters, hands } in TEACHERS {
        let mut players = [built_in(agent, parameters), built_in("counter", &[])];
        let mut choices = Vec::new();
        for index in 0..scaled(hands) {
            play_hand(index % 2, rng, |position, scene, rng| {
                let card = players[position.seat].choose(position, rng).expect("built-in agents never fail");
                if position.seat == 0 {
                    choices.extend(Choice::new(scene, position.hand(), card));
                }
                card
            });
        }
        blend.extend(choices.iter().take(scaled(BLEND_CHOICES)));
        let loss = imitate(&mut weights, style, &choices, rng);
        progress(&format!("style {style}: {} choices of {agent}, log loss {loss:.3}", choices.len()));
    }
    imitate(&mut weights, "blend", &blend, rng);
    imitate(&mut weights, "expert", &blend, rng);

    // Imitating all generations, and not just the last, keeps best replies from going round in circles.
    let (mut all_choices, mut all_records) = (Vec::new(), Vec::new());
    for (generation, hands) in (1..).zip(GENERATIONS.map(scaled)) {
        let (choices, records) = self_play(&weights, hands, rng);
        blend.extend(choices.iter().take(scaled(BLEND_CHOICES)));
        all_choices.extend(choices);
        all_records.extend(records);
        weights.outlook = regression::fit(&all_records);
        imitate(&mut weights, "blend", &blend, rng);
        let loss = imitate(&mut weights, "expert", &all_choices, rng);
        progress(&format!("generation {generation}: {hands} hands of self-play, log loss {loss:.3}"));
    }
    weights
}

/// Fits one style afresh, and returns its mean log loss.
fn imitate(weights: &mut Weights, style: &str, choices: &[Choice], rng: &mut Rng) -> f64 {
    let lane = PRIOR.iter().position(|&(name, _)| name == style).expect("it is one of the styles");
    let (fitted, loss) = imitation::fit(choices, rng);
    for (weights, fitted) in weights.traits.iter_mut().zip(fitted) {
        weights.0[lane] = fitted;
    }
    loss
}

fn self_play(weights: &Weights, hands: usize, rng: &mut Rng) -> (Vec<Choice>, Vec<Record>) {
    let expert = Expert { model: Model::new(weights), effort: DEFAULT_EFFORT, ingredients: Ingredients::ALL };
    let (mut choices, mut records) = (Vec::new(), Vec::new());
    for _ in 0..hands {
        let mut turns = Vec::new();
        play_hand(1, rng, |position, scene, _| {
            let (card, value) = expert.best(position);
            choices.extend(Choice::new(scene, position.hand(), card));
            turns.push((scene.table, value));
            card
        });
        records.push(Record::new(&turns, &weights.outlook));
    }
    (choices, records)
}

/// Plays a hand by the default rules, with `choose` in both seats.
fn play_hand(dealer: usize, rng: &mut Rng, mut choose: impl FnMut(&Position<'_, Pishti>, &Scene, &mut Rng) -> Card) {
    let options = Settings::resolve::<&str, &str>("rule", &Pishti::options(), []).expect("the defaults are valid");
    let rules = Pishti::rules(&options);
    let deck = Deck::shuffled::<Pishti>(rules, rng);
    let mut hand =
        World::<Pishti>::deal(rules, deck.cards(), Start { dealer, places: None }, Stakes::new(Unit::Hand, &options));
    let mut scene = Scene::opening(&hand.state.table);
    while let Some(position) = hand.position() {
        let card = choose(&position, &scene, rng);
        scene = scene.after(card);
        hand.step(card);
    }
}

fn built_in(name: &str, given: &[(&str, &str)]) -> Player<Pishti> {
    let given: Vec<String> = given.iter().map(|(key, value)| format!("{key}={value}")).collect();
    Registry::new().player(&format!("{name}:{}", given.join(","))).expect("the teachers are built-in agents")
}
