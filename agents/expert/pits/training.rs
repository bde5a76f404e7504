//! Fitting the policy by self-play: an actor-critic method whose critic sees every hand.

use std::ops::Range;

use super::{
    features::{self, ALL_FEATURES, Outlook, VISIBLE_FEATURES},
    learner::Learner,
    network::Row,
    policy::{Menu, place_of, softmax},
};
use crate::{
    agents::{Policies, counter::pits::Ideas, policy::PitsPolicy},
    cpu::{apply, multiversioned},
    rng::{Key, Rng},
    rules::{
        Deck, Engine, Goal, Searchable, Stakes, Start, Unit,
        pits::{Move, Pits, Rules, SEATS, State},
    },
};

const STEPS_PER_PERCENT: u64 = 110;
const HANDS_PER_STEP: u64 = 128;
const FIRST_RATE: f32 = 0.004;
/// The reward for keeping an open mind. It makes a score of 1 worth about this many points.
const LAST_ENTROPY: f32 = 0.05;
/// More of it at first, or the policy sets hard on its first good habits.
const EARLY_ENTROPY: f32 = 0.12;
/// How far a decision is judged by what followed it, and not by the critic's next guess.
const LAMBDA: f32 = 0.7;

/// The text of the weights file. `percent` scales the amount of play; the built-in weights are those
/// of seed 1 at 100.
pub(crate) fn train(seed: u64, percent: u64, progress: &mut dyn FnMut(&str)) -> String {
    fit(seed, percent.saturating_mul(STEPS_PER_PERCENT), progress)
}

pub(super) fn fit(seed: u64, steps: u64, progress: &mut dyn FnMut(&str)) -> String {
    let mut rng = Key::new("pits training", seed).stream();
    let mut school = School::new(&mut rng);
    for step in 1..=steps {
        lesson(&mut school, 1.0 - (step - 1) as f32 / steps as f32, &mut rng);
        if step % steps.div_ceil(20) == 0 {
            progress(&format!("{} of {} hands", step * HANDS_PER_STEP, steps.saturating_mul(HANDS_PER_STEP)));
        }
    }
    let hands = steps * HANDS_PER_STEP;
    format!("# The Pits policy, from {hands} hands of self-play with seed {seed}.\n{}", school.actor.network.to_text())
}

/// One step of learning, with the share `left` of the training still to go.
#[apply(multiversioned)]
fn lesson(school: &mut School, left: f32, rng: &mut Rng) {
    let rate = FIRST_RATE * left;
    let entropy = LAST_ENTROPY + EARLY_ENTROPY * left * left;
    for _ in 0..HANDS_PER_STEP {
        let rewards = school.play_hand(rng);
        school.review(rewards, entropy);
    }
    school.actor.step(rate);
    school.critic.step(rate);
}

/// Some features, as a range of [`School::features`], and what a network made of them.
struct Pass {
    features: Range<usize>,
    hidden: Row,
    score: f32,
}

impl Pass {
    /// Adds the features of `log` from `start` on to `shared`.
    #[inline(always)]
    fn through(learner: &Learner, shared: Row, log: &[u16], start: usize) -> Self {
        let hidden = learner.hidden(shared, &log[start..]);
        Self { features: start..log.len(), hidden, score: learner.network.score(&hidden) }
    }
}

struct Decision {
    seat: usize,
    scene: Range<usize>,
    appraisal: Pass,
    /// A range of [`School::options`] and [`School::chances`].
    options: Range<usize>,
    chosen: usize,
}

/// The two networks, and the record of the hand in play.
struct School {
    actor: Learner,
    critic: Learner,
    menu: Menu,
    features: Vec<u16>,
    options: Vec<Pass>,
    chances: Vec<f32>,
    decisions: Vec<Decision>,
}

/// The fixed policy of each seat that does not learn. Most tables are pure self-play.
fn sparring_partners(rng: &mut Rng) -> [Option<PitsPolicy>; SEATS] {
    let counter = PitsPolicy::Counter(Ideas::ALL);
    let pool = [None, None, Some(PitsPolicy::Greedy), Some(counter), Some(counter), Some(PitsPolicy::Random)];
    let mut seats = match rng.below(10) {
        0 | 1 => [Some(PitsPolicy::Greedy); SEATS],
        2..=4 => std::array::from_fn(|_| pool[rng.below(pool.len())]),
        _ => [None; SEATS],
    };
    seats[rng.below(SEATS)] = None;
    seats
}

/// A single hand, or a later hand of a game whose end is far off.
fn any_deal(rng: &mut Rng) -> (State, Goal) {
    let (unit, start) = if rng.below(3) == 0 {
        let mut places = [0, 1, 2, 3, 4];
        rng.shuffle(&mut places);
        (Unit::Game, Start { dealer: places[2].into(), places: Some(places) })
    } else {
        (Unit::Hand, Start::first::<Pits>())
    };
    let rules = Rules { pass_locks: false };
    let state = Pits::deal(rules, Deck::shuffled::<Pits>(rules, rng).cards(), start);
    (state, Goal::new::<Pits>(Stakes { unit, target: u32::MAX, scores: [0; SEATS] }))
}

impl School {
    fn new(rng: &mut Rng) -> Self {
        Self {
            actor: Learner::new(VISIBLE_FEATURES, rng),
            critic: Learner::new(ALL_FEATURES, rng),
            menu: Menu::default(),
            features: Vec::new(),
            options: Vec::new(),
            chances: Vec::new(),
            decisions: Vec::new(),
        }
    }

    #[inline(always)]
    fn play_hand(&mut self, rng: &mut Rng) -> [f32; SEATS] {
        let (mut state, goal) = any_deal(rng);
        let partners = sparring_partners(rng);
        let greedy = features::seats_where(|seat| partners[seat] == Some(PitsPolicy::Greedy));
        let outlook = Outlook { whole_game: goal.is_whole_game(), greedy };
        while !Pits::is_settled(&state, &goal) {
            let view = Pits::view(&state);
            let mv = if let Some(policy) = partners[state.table.mover()] {
                Pits::follow(policy, view, rng)
            } else if let Some(mv) = self.menu.obvious(view) {
                mv
            } else {
                self.decide(&state, outlook, rng)
            };
            Pits::play(&mut state, mv);
        }
        goal.rewards::<Pits>(&state)
    }

    /// Draws one of the menu's moves from the policy, and records how.
    #[inline(always)]
    fn decide(&mut self, state: &State, outlook: Outlook, rng: &mut Rng) -> Move {
        let (view, log) = (Pits::view(state), &mut self.features);
        let start = log.len();
        features::of_scene(view, outlook, |feature| log.push(feature as u16));
        let scene = start..log.len();
        features::of_hand(view.hand, view.unseen(), |feature| log.push(feature as u16));
        features::of_hidden_hands(state, |feature| log.push(feature as u16));
        let appraisal = Pass::through(&self.critic, Row::ZERO, log, start);

        let shared = self.actor.hidden(Row::ZERO, &log[scene.clone()]);
        let first = self.options.len();
        for &mv in &self.menu.moves {
            let start = log.len();
            features::of_move(view, mv, |feature| log.push(feature as u16));
            let pass = Pass::through(&self.actor, shared, log, start);
            self.chances.push(pass.score);
            self.options.push(pass);
        }
        let chances = &mut self.chances[first..];
        softmax(chances, 1.0);
        let place = place_of(rng.fraction(), chances.iter().map(|&chance| chance.into()));
        let (seat, options) = (state.table.mover(), first..self.options.len());
        self.decisions.push(Decision { seat, scene, appraisal, options, chosen: first + place });
        self.menu.moves[place]
    }

    /// Goes back over the hand, pushing each choice by how much better it turned out than the critic
    /// expected, and then forgets it.
    #[inline(always)]
    fn review(&mut self, mut outcomes: [f32; SEATS], entropy: f32) {
        while let Some(Decision { seat, scene, appraisal, options, chosen }) = self.decisions.pop() {
            let expected = appraisal.score;
            let surprise = outcomes[seat] - expected;
            outcomes[seat] = expected + LAMBDA * surprise;
            let pushes = self.critic.push_output(&appraisal.hidden, surprise);
            self.critic.push_inputs(&self.features[appraisal.features], &pushes);

            let usual: f32 = options.clone().map(|option| self.chances[option] * self.options[option].score).sum();
            // The pushes must cancel exactly, or all scores drift off together.
            let (mut shared, mut total) = (Row::ZERO, 0.0);
            for option in options.filter(|&option| option != chosen) {
                let chance = self.chances[option];
                if chance > 0.0 {
                    let push = chance * (entropy * (usual - self.options[option].score) - surprise);
                    shared.add(&self.push(option, push));
                    total += push;
                }
            }
            shared.add(&self.push(chosen, -total));
            self.actor.push_inputs(&self.features[scene], &shared);
        }
        self.features.clear();
        self.options.clear();
        self.chances.clear();
    }

    #[inline(always)]
    fn push(&mut self, option: usize, push: f32) -> Row {
        let Pass { features, hidden, .. } = &self.options[option];
        let pushes = self.actor.push_output(hidden, push);
        self.actor.push_inputs(&self.features[features.clone()], &pushes);
        pushes
    }
}
