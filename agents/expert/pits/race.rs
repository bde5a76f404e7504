//! A race between moves: all play out the same worlds, and those that fall clearly behind drop out.

use super::{
    beliefs::{Beliefs, World},
    features::{Outlook, seats_where},
    policy::{Menu, WEIGHTS},
    styles::Style,
};
use crate::{
    agents::Policies,
    cpu::{apply, multiversioned},
    halt::Halt,
    rng::Rng,
    rules::{
        Engine, Goal, Searchable, View,
        pits::{Move, Pits},
    },
};

/// The worlds between two looks at the standings.
const LAP: usize = 12;
const MOST_RUNNERS: usize = 6;
/// The head start that a move gets for each unit of its score, in reward summed over worlds.
const HEAD_START: f32 = 3.0;
/// How many standard errors behind the leader a move drops out.
const CONFIDENCE: f32 = 2.0;
/// Added to the summed squares of a gap, since a few worlds that agree prove little.
const DOUBT: f32 = 100.0;

pub(super) struct Runner {
    pub(super) mv: Move,
    /// The head start and the rewards.
    total: f32,
    /// The reward in each world so far.
    pub(super) rewards: Vec<f32>,
}

impl Runner {
    fn can_catch(&self, leader: &Self, confidence: f32) -> bool {
        let squares: f32 =
            self.rewards.iter().zip(&leader.rewards).map(|(own, other)| (own - other) * (own - other)).sum();
        leader.total - self.total <= confidence * (squares + DOUBT).sqrt()
    }
}

pub(super) struct Race<'a> {
    /// Best first.
    pub(super) runners: Vec<Runner>,
    beliefs: Beliefs,
    worlds: Vec<World>,
    goal: &'a Goal,
    halt: &'a Halt,
    menu: &'a mut Menu,
}

impl<'a> Race<'a> {
    /// Lines up the moves of `menu` by the policy's scores.
    pub(super) fn new(
        view: View<'_, Pits>,
        menu: &'a mut Menu,
        mut beliefs: Beliefs,
        goal: &'a Goal,
        halt: &'a Halt,
        rng: &mut Rng,
    ) -> Self {
        let worlds: Vec<World> = (0..LAP).map(|_| beliefs.draw(rng)).collect();
        let greedy = seats_where(|seat| {
            2 * worlds.iter().filter(|world| world.styles[seat] == Style::Greedy).count() > worlds.len()
        });
        menu.rate(&WEIGHTS, view, Outlook { whole_game: goal.is_whole_game(), greedy });
        let runner = |(&mv, score)| Runner { mv, total: HEAD_START * score, rewards: Vec::new() };
        let mut runners: Vec<Runner> = menu.moves.iter().zip(&menu.scores).map(runner).collect();
        runners.sort_by(|a, b| b.total.total_cmp(&a.total));
        Self { runners, beliefs, worlds, goal, halt, menu }
    }

    /// Runs until one move is left or about `budget` rollouts are spent.
    pub(super) fn run(&mut self, budget: usize, rng: &mut Rng) {
        let (mut running, mut spent) = (self.runners.len().min(MOST_RUNNERS), 0);
        while spent < budget && !self.halt.is_raised() {
            // As the budget runs out, a smaller lead is enough to be safe.
            let confidence = CONFIDENCE * (1.0 - 0.5 * spent as f32 / budget as f32);
            for place in (1..running).rev() {
                if !self.runners[place].can_catch(&self.runners[0], confidence) {
                    self.runners[place..running].rotate_left(1);
                    running -= 1;
                }
            }
            if running == 1 {
                break;
            }
            self.advance(running, self.runners[0].rewards.len() + LAP, rng);
            self.runners[..running].sort_by(|a, b| b.total.total_cmp(&a.total));
            spent += running * LAP;
        }
    }

    /// Plays each of the first `runners` in those of the first `worlds` that it has not met.
    pub(super) fn advance(&mut self, runners: usize, worlds: usize, rng: &mut Rng) {
        for index in (0..worlds).take_while(|_| !self.halt.is_raised()) {
            if index == self.worlds.len() {
                self.worlds.push(self.beliefs.draw(rng));
            }
            for runner in self.runners[..runners].iter_mut().filter(|runner| runner.rewards.len() == index) {
                let reward = roll_out(&self.worlds[index], runner.mv, self.goal, self.menu);
                runner.total += reward;
                runner.rewards.push(reward);
            }
        }
    }
}

/// The mover's reward for `first`, with every seat then playing in its style.
#[apply(multiversioned)]
fn roll_out(world: &World, first: Move, goal: &Goal, menu: &mut Menu) -> f32 {
    let (mut state, mut rng, weights) = (world.state, Rng::new(world.luck), &*WEIGHTS);
    let seat = state.table.mover();
    let greedy = seats_where(|seat| world.styles[seat] == Style::Greedy);
    let outlook = Outlook { whole_game: goal.is_whole_game(), greedy };
    Pits::play(&mut state, first);
    while !Pits::is_settled(&state, goal) {
        let view = Pits::view(&state);
        let mv = match world.styles[state.table.mover()] {
            Style::Fitted => menu.favourite(weights, view, outlook),
            Style::Greedy => Pits::follow(Pits::GREEDY, view, &mut rng),
            Style::Random => Pits::follow(Pits::RANDOM, view, &mut rng),
        };
        Pits::play(&mut state, mv);
    }
    goal.rewards::<Pits>(&state)[seat]
}
