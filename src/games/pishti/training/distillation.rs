//! A strategy that is hard to exploit, from the policy of self-play. It first imitates solved
//! rounds, and then also learns to answer exact best responses to itself, which is exploitability
//! descent.

use rayon::prelude::*;

use super::lessons::{Course, Label, Lesson, Loss, add_gradient};
use crate::{
    error::{Result, refuse},
    games::pishti::{
        learned::{
            features::Knowledge,
            networks::{Networks, Tempered},
            policy::{FIRST, SECOND},
            scene::ROUNDS,
        },
        solver::Teacher,
    },
    learn::{
        Trainer,
        network::{Learner, Weights},
    },
    rng::{Key, Rng},
};

/// For each round: the tables that are solved at 100 percent, the solver's iterations, and the
/// deals that are played from each.
const TABLES: [u64; ROUNDS] = [6, 50, 50, 80, 500, 4000];
const ITERATIONS: [u32; ROUNDS] = [30, 16, 16, 16, 30, 40];
const DEALS: [usize; ROUNDS] = [4000, 800, 800, 500, 160, 40];
/// How often a move of those deals is random, since an attacker goes where a solution does not.
const EXPLORATION: f64 = 0.1;

/// The updates at 100 percent: that solve tables, that only imitate them, and that attack too.
const UPDATES: [u64; 3] = [50, 100, 720];
/// Each update attacks a table of one of these rounds in turn, and some of the two small last ones.
const EARLY_ROUNDS: [usize; 8] = [3, 2, 1, 3, 2, 3, 1, 0];
const LATE_TABLES: [(usize, usize); 2] = [(4, 3), (5, 15)];
const ATTACK_DEALS: usize = 1500;
/// The tables at which an update keeps to the scores of self-play, which has seen far more of them.
const ANCHOR_TABLES: usize = 600;

/// The strategy plays at this share of the temperature that it trained at. Less would win more from
/// other agents, and lose more to an attacker.
const COOLING: f32 = 0.8;

/// How each kind of lesson is learned, and its shares of a batch.
const SOLVED: Loss = Loss { imitation: 1.0, regret: 15.0 };
const SOLVED_SHARES: [f64; ROUNDS] = [0.3, 1.0, 1.0, 1.2, 1.5, 1.0];
const ATTACKED: Loss = Loss { imitation: 0.0, regret: 15.0 };
const ATTACKED_SHARES: [f64; 3] = [3.5, 3.0, 1.5];
const ANCHORED: Loss = Loss { imitation: 0.0, regret: 20.0 };
const ANCHOR_SHARE: f64 = 3.0;

/// The steps of Adam in an update, and their rate, which falls to zero over the training.
const IMITATING_STEPS: (u64, f32) = (12, 1e-3);
const ATTACKING_STEPS: (u64, f32) = (4, 5e-4);
const CHUNKS: usize = 4;
const CHUNK_LESSONS: usize = 512;

pub(in crate::games::pishti) struct Distillation {
    start: Networks,
    strategy: Learner<FIRST, SECOND>,
    /// By round.
    solved: [Vec<Course>; ROUNDS],
    percent: u64,
    updates: [u64; 3],
}

/// Some courses, their share of a batch, and how they are learned.
struct Source<'a> {
    courses: &'a [Course],
    share: f64,
    loss: Loss,
}

fn stream(purpose: &str, round: usize, index: u64) -> Rng {
    Key::new(purpose, 1).with(round as u64).with(index).stream()
}

impl Distillation {
    pub(in crate::games::pishti) fn boxed(
        start: &Weights,
        percent: u64,
    ) -> Result<Box<dyn Trainer>> {
        let start = Networks::read(start)?;
        let strategy = Learner::new(start.own.policy.clone());
        let updates = UPDATES.map(|updates| (updates * percent).div_ceil(100));
        Ok(Box::new(Self { start, strategy, solved: Default::default(), percent, updates }))
    }

    /// How many tables of a round some updates have solved.
    fn tables_after(&self, updates: u64, round: usize) -> u64 {
        TABLES[round] * self.percent / 100 * updates / self.updates[0]
    }

    /// With the labels that a checkpoint stored, if it is given them.
    fn solved(
        &self,
        round: usize,
        index: u64,
        stored: Option<&mut dyn FnMut() -> Label>,
    ) -> Course {
        let rng = &mut stream("pishti distillation", round, index);
        let mut course = Course::after(round, &self.start.own, rng);
        if let Some(stored) = stored {
            course.play(DEALS[round], EXPLORATION, rng, &mut |_, _, _| stored());
        } else {
            let teacher = Teacher::solving(&course.world.position_of(0), ITERATIONS[round]);
            course.play(DEALS[round], EXPLORATION, rng, &mut |moves, hand, _| {
                Label::new(teacher.probabilities(moves, hand), teacher.regrets(moves, hand))
            });
        }
        course
    }

    fn attacked(&self, pupil: &Tempered, round: usize, index: u64, deals: usize) -> Course {
        let rng = &mut stream("pishti attacks", round, index);
        let mut course = Course::after(round, &self.start.own, rng);
        let teacher = Teacher::attacking(&course.world.position_of(0), pupil);
        course.play(deals, 0.0, rng, &mut |moves, hand, is_pupil| {
            if !is_pupil && let Some(attack) = teacher.attack(moves, hand) {
                return Label::new(attack, [0.0; 4]);
            }
            Label::new(teacher.probabilities(moves, hand), teacher.regrets(moves, hand))
        });
        course.lessons.retain(Lesson::is_of_pupil);
        course
    }

    fn anchored(&self, index: u64) -> Course {
        let round = index as usize % ROUNDS;
        let rng = &mut stream("pishti anchors", round, index);
        let own = &self.start.own;
        let mut course = Course::after(round, own, rng);
        let table = Course { world: course.world, lessons: Vec::new() };
        course.play(4, EXPLORATION, rng, &mut |moves, hand, _| {
            let choice = own.choice(&Knowledge::plain(&table.scene_after(moves), hand));
            let best = choice.scores.into_iter().fold(f32::MIN, f32::max);
            Label::new(choice.chances(own.temperature), choice.scores.map(|score| best - score))
        });
        course
    }

    /// Three groups of courses: of an early round, and of each of the last two.
    fn attacks(&self, update: u64) -> Vec<Vec<Course>> {
        let temperature = self.start.own.temperature;
        let pupil = Tempered { policy: self.strategy.network.clone(), temperature };
        let early = (EARLY_ROUNDS[update as usize % EARLY_ROUNDS.len()], 1);
        let attack = |(round, tables): (usize, usize)| {
            let index = |table: usize| update * tables as u64 + table as u64;
            let attacked =
                |table| self.attacked(&pupil, round, index(table), ATTACK_DEALS / tables);
            (0..tables).into_par_iter().map(attacked).collect()
        };
        [early, LATE_TABLES[0], LATE_TABLES[1]].into_par_iter().map(attack).collect()
    }

    fn learn(&mut self, update: u64) {
        let [_, imitating, attacking] = self.updates;
        let is_attack = update >= imitating;
        let attacks = if is_attack { self.attacks(update) } else { Vec::new() };
        let anchor = |table| self.anchored(update * ANCHOR_TABLES as u64 + table as u64);
        let anchors: Vec<Course> = (0..ANCHOR_TABLES).into_par_iter().map(anchor).collect();

        let mut sources = vec![Source { courses: &anchors, share: ANCHOR_SHARE, loss: ANCHORED }];
        for (courses, share) in self.solved.iter().zip(SOLVED_SHARES) {
            sources.push(Source { courses, share, loss: SOLVED });
        }
        for (courses, share) in attacks.iter().zip(ATTACKED_SHARES) {
            sources.push(Source { courses, share, loss: ATTACKED });
        }
        sources.retain(|source| !source.courses.is_empty());

        let left = 1.0 - update as f32 / (imitating + attacking) as f32;
        let (steps, rate) = if is_attack { ATTACKING_STEPS } else { IMITATING_STEPS };
        let rate = rate * left.min((update + 1) as f32 / 8.0);
        let temperature = self.start.own.temperature;
        for step in 0..steps {
            self.strategy.update(CHUNKS, rate, |chunk, network, gradient| {
                let rng = &mut stream("pishti lessons", chunk, update << 8 | step);
                for _ in 0..CHUNK_LESSONS {
                    let drawn = rng.weighted(sources.iter().map(|source| source.share));
                    let Source { courses, loss, .. } = sources[drawn.unwrap_or_default()];
                    let course = &courses[rng.below(courses.len())];
                    if let Some(lesson) = course.lessons.get(rng.below(course.lessons.len())) {
                        add_gradient((network, temperature), (course, lesson), loss, gradient);
                    }
                }
            });
        }
    }
}

impl Trainer for Distillation {
    fn updates(&self) -> u64 {
        self.updates.iter().sum()
    }

    fn update(&mut self, index: u64) {
        if let Some(update) = index.checked_sub(self.updates[0]) {
            return self.learn(update);
        }
        let solve = |round| -> Vec<Course> {
            let tables = self.tables_after(index, round)..self.tables_after(index + 1, round);
            tables.into_par_iter().map(|table| self.solved(round, table, None)).collect()
        };
        let new: Vec<_> = (0..ROUNDS).into_par_iter().map(solve).collect();
        self.solved.iter_mut().zip(new).for_each(|(solved, new)| solved.extend(new));
    }

    /// The labels are enough to play each course again. A float holds two of their bytes.
    fn save(&self, checkpoint: &mut Weights) {
        self.strategy.save("strategy", checkpoint);
        let lessons = self.solved.iter().flatten().flat_map(|course| &course.lessons);
        let pairs = lessons.flat_map(|lesson| {
            let [probabilities, regrets] = lesson.label.0;
            [0, 1, 2, 3].map(|kind| u16::from_le_bytes([probabilities[kind], regrets[kind]]))
        });
        let labels: Vec<f32> = pairs.map(f32::from).collect();
        let counts = self.solved.iter().map(Vec::len).chain([labels.len()]);
        checkpoint.insert_numbers("counts", &Vec::from_iter(counts.map(|count| count as f32)));
        checkpoint.insert_numbers("labels", &labels);
    }

    fn restore(&mut self, checkpoint: &Weights) -> Result<()> {
        self.strategy.restore("strategy", checkpoint)?;
        let counts = checkpoint.numbers("counts", &[ROUNDS + 1])?;
        let mut labels = checkpoint.numbers("labels", &[counts[ROUNDS] as usize])?.chunks_exact(4);
        let mut next = || {
            let pairs = labels.next().unwrap_or(&[0.0; 4]);
            Label(
                [0, 1]
                    .map(|byte| [0, 1, 2, 3].map(|kind| (pairs[kind] as u16).to_le_bytes()[byte])),
            )
        };
        for (round, &count) in counts[..ROUNDS].iter().enumerate() {
            if count as u64 > self.tables_after(self.updates[0], round) {
                refuse!("the checkpoint's `counts` are too large");
            }
            let course = |table| self.solved(round, table, Some(&mut next));
            self.solved[round] = (0..count as u64).map(course).collect();
        }
        Ok(())
    }

    fn finish(&self, weights: &mut Weights) {
        self.start.write(weights);
        weights.insert("strategy", &self.strategy.network);
        weights.insert_numbers("strategy.temperature", &[COOLING * self.start.own.temperature]);
    }
}
