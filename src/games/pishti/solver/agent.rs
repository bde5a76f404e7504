//! The agent, and the function that solves one position.

use std::{
    cell::RefCell,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use super::{
    kinds::KINDS,
    round::Round,
    shape::CHOICES,
    situation::{Race, Situation, half_prize, kind_index, tree, utility},
    table::Table,
    value::Value,
};
use crate::{
    agent::{Agent, Assessment, Chances, Definition, Rated, or_panic},
    cards::Card,
    error::{Result, refuse},
    game::Position,
    games::pishti::{learned::value::Payoff, rules::Pishti},
    halt::Halt,
    rng::Rng,
    settings::Setting,
    solving::{MOST_ITERATIONS, Solution, SolvedMove},
};

pub(super) const REVISION: u32 = 1;
const DEFAULT_ITERATIONS: u32 = 20;
/// What the iterations are multiplied by in each round. Late rounds are small and settle slowly.
const EFFORT: [u32; 6] = [1, 1, 1, 1, 2, 8];

pub(crate) fn definition() -> Definition<Pishti> {
    let summary = "solves each round by counterfactual regret minimisation, and is hard to exploit";
    Definition::new("solver", REVISION, summary, |given| {
        Ok(Solver {
            value: Value::load(given.file("weights").as_deref())?,
            iterations: given.count("iterations") as u32,
            halt: given.halt().clone(),
        })
    })
    .parameters([
        Setting::count(
            "iterations",
            DEFAULT_ITERATIONS.into(),
            MOST_ITERATIONS.into(),
            "for each round; the small last rounds get a few times as many",
        ),
        Setting::file("weights", "a file from `train --solver`, in place of the built-in value"),
    ])
    .shared()
}

/// Solves the round of a position of two-player Pishti, for the margin in this hand. `iterations`
/// is as for the agent `solver`, and `None` is its default.
///
/// ```
/// use cardlab::{Match, Pishti};
///
/// let mut game = Match::<Pishti>::hand(1, 0);
/// for _ in 0..40 {
///     game.play(game.legal_moves()[0])?;
/// }
/// let solution = cardlab::solve(&game.position().unwrap(), None)?;
/// assert!(solution.exploitability < 0.01);
/// assert!(solution.moves[0].value >= solution.moves[3].value);
/// # Ok::<(), cardlab::Error>(())
/// ```
///
/// # Errors
///
/// If the seat is not to move, the rules have `face_down=taker`, or `iterations` is not from 1 to
/// 10,000.
pub fn solve(position: &Position<'_, Pishti>, iterations: Option<u32>) -> Result<Solution<Card>> {
    let iterations = iterations.unwrap_or(DEFAULT_ITERATIONS);
    if !(1..=MOST_ITERATIONS).contains(&iterations) {
        refuse!("the iterations must be from 1 to {MOST_ITERATIONS}, not {iterations}");
    }
    let solver = Solver { value: Value::load(None)?, iterations, halt: Halt::new() };
    let situation = Situation { race: None, ..Situation::of(position)? };
    let solved = solver.solved(&situation);
    Ok(Solution {
        value: solved.round.value(),
        exploitability: solved.round.exploitability(),
        moves: solved.moves(position, &situation),
    })
}

#[derive(Clone)]
struct Solver {
    value: Arc<Value>,
    iterations: u32,
    halt: Halt,
}

/// A round's solution, with all that it depends on. None of that is a hidden card.
struct Solved {
    solver: Solver,
    table: Table,
    race: Option<Race>,
    round: Round,
    /// The same strategy with the payoffs that chances of the game are reported by.
    for_report: OnceLock<Round>,
}

thread_local! {
    /// The last round that this thread solved, which serves every choice in it, and both seats.
    static LAST: RefCell<Kept> = const { RefCell::new(Kept(None)) };
}

/// The round of the last thread that ended. Python makes each call on a new thread.
static LEFT_BEHIND: Mutex<Option<Arc<Solved>>> = Mutex::new(None);

struct Kept(Option<Arc<Solved>>);

impl Kept {
    fn take(&mut self) -> Option<Arc<Solved>> {
        self.0.take().or_else(|| LEFT_BEHIND.lock().unwrap_or_else(PoisonError::into_inner).take())
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        *LEFT_BEHIND.lock().unwrap_or_else(PoisonError::into_inner) = self.0.take();
    }
}

impl Solver {
    fn solved(&self, situation: &Situation) -> Arc<Solved> {
        let &Situation { table, race, .. } = situation;
        let serves = |last: &Arc<Solved>| {
            last.table == table
                && last.race == race
                && last.solver.iterations == self.iterations
                && (Arc::ptr_eq(&last.solver.value, &self.value) || last.solver.value == self.value)
        };
        // An old round is dropped first, so that two are never in memory.
        let solved = LAST.with_borrow_mut(Kept::take).filter(serves).unwrap_or_else(|| {
            let iterations = self.iterations * EFFORT[table.round()];
            let tree = tree(&self.value, &table, race.map(|race| race.payoff()));
            let round = Round::solve(tree, iterations, &self.halt);
            Arc::new(Solved {
                solver: self.clone(),
                table,
                race,
                round,
                for_report: OnceLock::new(),
            })
        });
        LAST.with_borrow_mut(|kept| kept.0 = (!self.halt.is_raised()).then(|| Arc::clone(&solved)));
        solved
    }

    fn policy(&self, position: &Position<'_, Pishti>) -> Result<Chances<Card>> {
        let situation = Situation::of(position)?;
        let by_kind = if situation.hand.distinct().count() == 1 {
            [1.0; KINDS]
        } else {
            self.solved(&situation).round.probabilities(&situation.moves, situation.hand)
        };
        let mut policy = situation.by_card(position.hand(), by_kind);
        policy.retain(|&(_, probability)| probability > 0.0);
        Ok(policy)
    }
}

impl Solved {
    /// Every card in hand, best first, with its margin or its chance of the game.
    fn moves(
        &self,
        position: &Position<'_, Pishti>,
        situation: &Situation,
    ) -> Vec<SolvedMove<Card>> {
        let payoff = self.race.and_then(|race| race.payoff().for_report());
        let values = self.values(situation, payoff);
        let by_kind = self.round.probabilities(&situation.moves, situation.hand);
        let solved = |(mv, probability)| {
            let value = values[kind_index(mv)];
            let chance =
                |payoff: Payoff| payoff.goal.on_scale((value + half_prize(&payoff)).into());
            SolvedMove { mv, probability, value: payoff.map_or(value.into(), chance) }
        };
        let mut moves: Vec<_> =
            situation.by_card(position.hand(), by_kind).into_iter().map(solved).collect();
        moves.sort_by(|a, b| {
            b.value.total_cmp(&a.value).then(b.probability.total_cmp(&a.probability))
        });
        moves
    }

    /// The mover's utility for each kind in its hand.
    fn values(&self, situation: &Situation, payoff: Option<Payoff>) -> [f32; KINDS] {
        let Situation { moves, hand, .. } = situation;
        let value = &self.solver.value;
        if moves.len() < CHOICES {
            let for_report = || self.round.with_tree(tree(value, &self.table, payoff));
            let round = payoff.map_or(&self.round, |_| self.for_report.get_or_init(for_report));
            return round.move_values(moves, *hand);
        }
        let at_end = |end: Table| {
            let margin = value.margin(&end);
            payoff.map_or(margin, |payoff| utility(&payoff, &end, margin))
        };
        let table = moves.iter().copied().chain(hand.distinct()).fold(self.table, Table::after);
        if moves.len() > CHOICES {
            return [-at_end(table); KINDS];
        }
        let reach = self.round.last_reach(moves);
        let weight = |kind: usize| reach[kind] * f32::from(table.unseen.count(kind));
        let total: f32 = table.unseen.distinct().map(weight).sum();
        [table.unseen.distinct().map(|kind| weight(kind) / total * at_end(table.after(kind))).sum();
            KINDS]
    }
}

impl Agent<Pishti> for Solver {
    fn choose(&mut self, position: &Position<'_, Pishti>, rng: &mut Rng) -> Card {
        or_panic(self.try_choose(position, rng))
    }

    fn try_choose(&mut self, position: &Position<'_, Pishti>, rng: &mut Rng) -> Result<Card> {
        let policy = self.policy(position)?;
        Ok(policy[rng.weighted(policy.iter().map(|&(_, probability)| probability)).unwrap_or(0)].0)
    }

    fn chances(&mut self, position: &Position<'_, Pishti>) -> Result<Option<Chances<Card>>> {
        self.policy(position).map(Some)
    }

    fn rate(
        &mut self,
        position: &Position<'_, Pishti>,
        _: &mut Rng,
    ) -> Result<Option<Assessment<Card>>> {
        let situation = Situation::of(position)?;
        let moves = self.solved(&situation).moves(position, &situation);
        let rated = moves.into_iter().map(|solved| Rated::new(solved.mv, solved.value));
        Ok(Some(Assessment::new(position.scale(), rated.collect())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Match;

    #[test]
    fn a_round_outlives_the_thread_that_solved_it() {
        let mut game = Match::<Pishti>::hand(1, 0);
        (0..40).for_each(|_| game.advance(game.legal_moves()[0]).unwrap());
        let solver = Solver { value: Value::load(None).unwrap(), iterations: 3, halt: Halt::new() };
        let on_new_thread = || {
            let solve = || solver.solved(&Situation::of(&game.position().unwrap()).unwrap());
            std::thread::scope(|scope| scope.spawn(solve).join().unwrap())
        };
        // The thread of another test may end in between.
        assert!((0..20).any(|_| Arc::ptr_eq(&on_new_thread(), &on_new_thread())));
    }
}
