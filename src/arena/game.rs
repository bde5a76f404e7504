//! One game of a run, with who sits where.

use serde_json::value::{RawValue, to_raw_value};

use super::{Plan, Text, seats::Seated, tally::Outcome};
use crate::{
    agent::{AgentSpec, Remarks},
    experiment::{Experiment, Schedule},
    game::{Game, MAX_SEATS, Match},
    protocol::{Credits, Notes, Origin, write_log},
    rng::Rng,
    text::csv_field,
};

/// An agent as the records of each game name it.
pub(super) struct Credit {
    /// Its label as a CSV field.
    field: String,
    definition: Box<RawValue>,
}

impl Credit {
    pub(super) fn of_everyone(experiment: &Experiment) -> Vec<Self> {
        let credit = |(number, agent): (usize, &AgentSpec)| Self {
            field: csv_field(&agent.label),
            definition: to_raw_value(&agent.to_log(number)).expect("it is JSON already"),
        };
        experiment.everyone().enumerate().map(credit).collect()
    }
}

/// It is used again and again, so that a game allocates nothing and a deal is shuffled once.
pub(super) struct GameInPlay<G: Game> {
    pub(super) origin: Origin,
    pub(super) play: Match<G>,
    /// The agent whose results each side's are.
    sides: [usize; MAX_SEATS],
    /// By seat.
    pub(super) agents: [usize; MAX_SEATS],
    pub(super) rngs: [Rng; MAX_SEATS],
    /// The players of the seats whose agents remember, and so serve this game alone.
    pub(super) own_players: [Option<Box<Seated<G>>>; MAX_SEATS],
    pub(super) outcome: Outcome,
    /// How many the game keeps, for all sides.
    counters: usize,
    /// The hand and turn of each random move that made up for a fault.
    pub(super) faults: Vec<(usize, usize)>,
    /// Kept only for a log.
    notes: Option<Notes>,
}

impl<G: Game> GameInPlay<G> {
    pub(super) fn new(plan: &Plan) -> Self {
        let experiment = plan.experiment;
        let play = Match::new(&experiment.rules, experiment.size.unit(), experiment.seed, 0);
        Self {
            origin: Origin::default(),
            play: if plan.log { play } else { play.forgetful() },
            sides: [0; MAX_SEATS],
            agents: [0; MAX_SEATS],
            rngs: std::array::from_fn(|_| Rng::new(0)),
            own_players: Default::default(),
            outcome: Outcome::default(),
            counters: plan.schedule.counters * G::SIDES,
            faults: Vec::new(),
            notes: plan.log.then(Notes::default),
        }
    }

    #[inline(always)]
    pub(super) fn begin(&mut self, schedule: &Schedule, deal: u64, table: usize, rotation: usize) {
        self.sides = schedule.by_side(deal, table, rotation, G::SIDES);
        self.origin = Origin { table, deal: schedule.decks_of(deal, rotation), rotation };
        self.play.restart(self.origin.deal);
        for seat in 0..G::SEATS {
            let agent = self.sides[seat % G::SIDES];
            self.agents[seat] = if G::SEATS > G::SIDES {
                schedule.seated(agent, deal, seat >= G::SIDES)
            } else {
                agent
            };
            self.rngs[seat] = self.play.stream(seat, rotation);
        }
        self.outcome.faults = [0; MAX_SEATS];
        self.outcome.retries = [0; MAX_SEATS];
        self.faults.clear();
        if let Some(notes) = &mut self.notes {
            *notes = Notes::default();
        }
        self.outcome.counters.clear();
        self.outcome.counters.resize(self.counters, 0);
    }

    /// Records what the agent in `seat` said of the move that is about to be made.
    pub(super) fn hear(&mut self, seat: usize, remarks: &Remarks, plan: &Plan) {
        plan.supervisors[self.agents[seat]].note_calls(remarks.calls);
        let retries = &mut self.outcome.retries[seat % G::SIDES];
        *retries = retries.saturating_add(remarks.retries);
        if let Some((notes, note)) = self.notes.as_mut().zip(remarks.note.as_ref()) {
            notes.add(self.play.hand_number(), self.play.world().moves().len(), note);
        }
    }

    /// Counts the finished hand, and says whether another was dealt.
    #[inline(always)]
    pub(super) fn end_hand(&mut self) -> bool {
        G::count(&self.play.world().state, &mut self.outcome.counters);
        let goes_on = self.play.next_hand();
        if !goes_on {
            self.outcome.points = self.play.world().stakes_after().totals::<G>();
        }
        goes_on
    }

    #[inline(always)]
    pub(super) fn write(&self, plan: &Plan, credits: &[Credit], text: &mut Text) {
        if plan.per_game {
            self.write_rows(credits, text);
        }
        if plan.log {
            self.write_log(plan.experiment, credits, text);
        }
    }

    #[inline(never)]
    fn write_rows(&self, credits: &[Credit], text: &mut Text) {
        let half_wins = self.outcome.half_wins(G::SIDES);
        let rows = &mut text.rows;
        let mut digits = itoa::Buffer::new();
        let mut field = |rows: &mut Vec<u8>, number: i64, end: u8| {
            rows.extend_from_slice(digits.format(number).as_bytes());
            rows.push(end);
        };
        let Origin { table, deal, rotation } = self.origin;
        for (side, &agent) in self.sides[..G::SIDES].iter().enumerate() {
            for number in [table as i64, deal as i64, rotation as i64, side as i64] {
                field(rows, number, b',');
            }
            rows.extend_from_slice(credits[agent].field.as_bytes());
            rows.push(b',');
            field(rows, self.outcome.points[side].into(), b',');
            field(rows, (half_wins[side] / 2).into(), b',');
            field(rows, (half_wins[side] % 2).into(), b'\n');
        }
    }

    #[inline(never)]
    fn write_log(&self, experiment: &Experiment, credits: &[Credit], text: &mut Text) {
        let agents = || self.agents[..G::SEATS].iter();
        let labels: Vec<&str> =
            agents().map(|&agent| experiment.agent(agent).label.as_str()).collect();
        let definitions: Vec<&RawValue> =
            agents().map(|&agent| &*credits[agent].definition).collect();
        let credits = Credits {
            labels: &labels,
            definitions: &definitions,
            faults: &self.faults,
            notes: self.notes.as_ref(),
        };
        write_log(&self.play, self.origin, &credits, false, &mut text.log);
    }
}
