//! One thread's games.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use super::{Plan, Tally, Timing, tally::Outcome, timing::clock_overhead};
use crate::{
    agents::{Strategy, exec::BotSetup},
    cpu::{apply, multiversioned},
    error::{Error, Result},
    experiment::OnFault,
    halt::Halt,
    player::Player,
    protocol::{LogWriter, Origin},
    rng::Rng,
    rules::{Candidate, Deck, Hand, MAX_SEATS, Stakes, Start, Streams},
    text::{csv_field, quoted},
};

/// At a table of quick policies, one deal in this many is timed.
const TIMED_DEALS: u64 = 1024;

/// Rows of `games.csv` and lines of the log.
#[derive(Debug, Default)]
pub(crate) struct Text {
    pub(crate) rows: Vec<u8>,
    pub(crate) log: Vec<u8>,
}

impl Text {
    pub(crate) const ROW_HEADER: &str = "table,deal,rotation,seat,agent,points,won,drawn\n";

    pub(super) fn lengths(&self) -> [usize; 2] {
        [self.rows.len(), self.log.len()]
    }
}

/// Consecutive games, played.
pub(super) struct Batch {
    pub(super) games: u64,
    pub(super) results: Results,
    pub(super) text: Text,
    pub(super) timing: Timing,
}

pub(super) enum Results {
    /// Whole deals, added up on the thread that played them.
    Tallied(Tally),
    /// Each game, with the lengths of the text after it.
    Loose(Vec<(Outcome, [usize; 2])>),
}

#[derive(Clone, Copy)]
struct GameId {
    deal: u64,
    table: usize,
    rotation: usize,
}

/// The decks of the present deal, shuffled once for all its tables and rotations.
struct Shoe<G: Strategy> {
    rules: G::Rules,
    streams: Streams,
    deal: u64,
    decks: Vec<Deck>,
}

impl<G: Strategy> Shoe<G> {
    #[inline(always)]
    fn deck(&mut self, deal: u64, hand: usize) -> &Deck {
        if deal != self.deal {
            self.deal = deal;
            self.decks.clear();
        }
        if hand == self.decks.len() {
            self.decks.push(self.streams.deck::<G>(self.rules, deal, hand));
        }
        &self.decks[hand]
    }
}

pub(super) struct Worker<'a, G: Strategy> {
    plan: &'a Plan<'a>,
    halt: &'a Halt,
    stakes: Stakes,
    shoe: Shoe<G>,
    players: Vec<Player<G>>,
    /// Each agent's label as a CSV field.
    fields: Vec<String>,
    candidates: Vec<Candidate<G::Move>>,
    clock_overhead: Duration,
    text: Text,
    timing: Timing,
}

impl<'a, G: Strategy> Worker<'a, G> {
    pub(super) fn new(plan: &'a Plan<'a>, halt: &'a Halt) -> Self {
        let experiment = plan.experiment;
        let setup = BotSetup {
            options: &experiment.rules,
            folder: plan.exec_folder,
            timeout: experiment.move_timeout,
            threads: plan.threads,
        };
        let players: Vec<_> =
            experiment.everyone().map(|agent| Player::new(agent, plan.registry, &setup, halt)).collect();
        let (rules, streams) = (G::rules(&experiment.rules), Streams::new::<G>(experiment.seed));
        Self {
            plan,
            halt,
            stakes: Stakes::new(experiment.size.unit(), &experiment.rules),
            shoe: Shoe { rules, streams, deal: 0, decks: Vec::new() },
            fields: experiment.everyone().map(|agent| csv_field(&agent.label)).collect(),
            candidates: Vec::new(),
            clock_overhead: clock_overhead(),
            text: Text::default(),
            timing: Timing::new(players.len()),
            players,
        }
    }

    pub(super) fn play(&mut self, games: Range<u64>) -> Result<Batch> {
        let per_deal = self.plan.schedule.games_per_deal();
        let whole_deals = games.start.is_multiple_of(per_deal) && games.end.is_multiple_of(per_deal);
        // A sequential test must see each deal by itself.
        let results = if whole_deals && self.plan.experiment.sprt.is_none() {
            Results::Tallied(play_deals(self, games.start / per_deal..games.end / per_deal)?)
        } else {
            let play_one = |game| {
                let (index, table, rotation) = self.plan.schedule.locate(game);
                let mut outcome = Outcome::default();
                play_game(self, GameId { deal: self.plan.deals.get(index), table, rotation }, &mut outcome)?;
                Ok((outcome, self.text.lengths()))
            };
            Results::Loose(games.clone().map(play_one).collect::<Result<_>>()?)
        };
        let timing = std::mem::replace(&mut self.timing, Timing::new(self.players.len()));
        Ok(Batch { games: games.end - games.start, results, text: std::mem::take(&mut self.text), timing })
    }

    /// Plays hands until there is a result. `play_hand` returns the state that a deal ends in.
    #[inline(always)]
    fn play_hands(
        &mut self,
        outcome: &mut Outcome,
        mut play_hand: impl FnMut(&mut Self, usize, Start, Stakes) -> Result<G::State>,
    ) -> Result<()> {
        let (mut stakes, mut start) = (self.stakes, Start::first::<G>());
        let counters = G::counters(stakes.unit);
        outcome.counters.clear();
        outcome.counters.resize(counters * G::SEATS, 0);
        for hand in 0.. {
            let state = play_hand(self, hand, start, stakes)?;
            self.timing.hands += 1;
            stakes.add(G::points(&state));
            for seat in 0..G::SEATS {
                G::count(&state, seat, &mut outcome.counters[seat * counters..][..counters]);
            }
            if stakes.is_decided() {
                break;
            }
            start = G::next_start(&state);
        }
        outcome.points = stakes.scores;
        Ok(())
    }

    /// Each seat's policy, if all have one.
    #[inline(always)]
    fn policies(&self, agents: &[usize]) -> Option<[G::Policy; MAX_SEATS]> {
        let mut policies = [G::RANDOM; MAX_SEATS];
        for (policy, &agent) in policies.iter_mut().zip(agents) {
            let Player::Policy(found) = self.players[agent] else { return None };
            *policy = found;
        }
        Some(policies)
    }

    /// The general way to play a game: with positions, clocks, faults and the log.
    #[inline(never)]
    fn play_watched(
        &mut self,
        id: GameId,
        agents: &[usize],
        timed: bool,
        rngs: &mut [Rng],
        outcome: &mut Outcome,
    ) -> Result<()> {
        agents.iter().for_each(|&agent| self.players[agent].begin_game());
        let experiment = self.plan.experiment;
        let mut log = self.plan.log.then(LogWriter::<G>::default);
        let mut faults = [0; MAX_SEATS];
        self.play_hands(outcome, |worker, number, start, stakes| {
            let deck = *worker.shoe.deck(id.deal, number);
            let mut hand = Hand::<G>::deal(worker.shoe.rules, deck.cards(), start, stakes);
            while let Some(seat) = G::to_move(&hand.state) {
                let mv = worker.decide(&hand, agents[seat], timed, &mut rngs[seat]).or_else(|fault| {
                    let label = quoted(&experiment.agent(agents[seat]).label);
                    let fault = fault.at(format_args!("the agent {label} failed on deal {}, in seat {seat}", id.deal));
                    if experiment.on_fault == OnFault::Stop {
                        return Err(fault);
                    }
                    faults[seat] += 1;
                    worker.timing.first_fault.get_or_insert_with(|| fault.to_string());
                    Ok(G::follow(G::RANDOM, G::view(&hand.state), &mut rngs[seat]))
                });
                if worker.halt.is_raised() {
                    return Err(Error::interrupted("halted"));
                }
                hand.play(mv?);
            }
            worker.timing.moves += hand.moves.len() as u64;
            let state = hand.state;
            if let Some(log) = &mut log {
                log.push(deck, hand);
            }
            Ok(state)
        })?;
        outcome.faults = faults;
        if let Some(log) = log {
            let labels: Vec<&str> = agents.iter().map(|&agent| experiment.agent(agent).label.as_str()).collect();
            let origin = Origin { table: id.table, deal: id.deal, rotation: id.rotation };
            log.write(&experiment.rules, self.stakes.unit, origin, &labels, &mut self.text.log);
        }
        Ok(())
    }

    fn decide(&mut self, hand: &Hand<G>, agent: usize, timed: bool, rng: &mut Rng) -> Result<G::Move> {
        let position = hand.position().expect("a seat is to move");
        let began = timed.then(Instant::now);
        let mv = self.players[agent].choose(&position, Some(&hand.state), rng);
        if let Some(began) = began {
            let time = began.elapsed().saturating_sub(self.clock_overhead);
            G::candidates(position.view, &mut self.candidates);
            self.timing.clocks[agent].add(time, self.candidates.len() > 1);
        }
        mv
    }

    #[inline(never)]
    fn write_rows(&mut self, id: GameId, agents: &[usize], outcome: &Outcome) {
        let half_wins = outcome.half_wins(G::SEATS);
        let (rows, mut digits) = (&mut self.text.rows, itoa::Buffer::new());
        let mut field = |rows: &mut Vec<u8>, number: u64, end: u8| {
            rows.extend_from_slice(digits.format(number).as_bytes());
            rows.push(end);
        };
        for (seat, &agent) in agents.iter().enumerate() {
            for number in [id.table as u64, id.deal, id.rotation as u64, seat as u64] {
                field(rows, number, b',');
            }
            rows.extend_from_slice(self.fields[agent].as_bytes());
            rows.push(b',');
            field(rows, outcome.points[seat].into(), b',');
            field(rows, (half_wins[seat] / 2).into(), b',');
            field(rows, (half_wins[seat] % 2).into(), b'\n');
        }
    }
}

#[apply(multiversioned)]
fn play_deals<G: Strategy>(worker: &mut Worker<'_, G>, indices: Range<u64>) -> Result<Tally> {
    let plan = worker.plan;
    let mut tally = Tally::new(&plan.schedule);
    let mut outcomes: [Outcome; MAX_SEATS] = Default::default();
    for index in indices {
        let deal = plan.deals.get(index);
        for (table, seated) in plan.schedule.tables.iter().enumerate() {
            for (rotation, outcome) in outcomes[..G::SEATS].iter_mut().enumerate() {
                play_game(worker, GameId { deal, table, rotation }, outcome)?;
            }
            tally.record(&plan.schedule, seated, deal, &outcomes[..G::SEATS]);
        }
    }
    Ok(tally)
}

#[apply(multiversioned)]
fn play_game<G: Strategy>(worker: &mut Worker<'_, G>, id: GameId, outcome: &mut Outcome) -> Result<()> {
    let table = &worker.plan.schedule.tables[id.table];
    let seating = table.seating(id.deal, id.rotation, G::SEATS);
    let mut agents = [0; MAX_SEATS];
    let stream =
        |seat| if seat < G::SEATS { worker.shoe.streams.agent(id.deal, id.rotation, seat) } else { Rng::new(0) };
    let mut rngs: [Rng; MAX_SEATS] = std::array::from_fn(stream);
    for seat in 0..G::SEATS {
        agents[seat] = table.entrants[usize::from(seating[seat])];
    }
    let agents = &agents[..G::SEATS];
    let policies = worker.policies(agents);
    let timed = policies.is_none() || id.deal.is_multiple_of(TIMED_DEALS) || id.deal == worker.plan.deals.get(0);
    match policies {
        Some(policies) if !timed && !worker.plan.log => {
            outcome.faults = [0; MAX_SEATS];
            worker.play_hands(
                outcome,
                #[inline(always)]
                |worker, number, start, _| {
                    let mut state = G::deal(worker.shoe.rules, worker.shoe.deck(id.deal, number).cards(), start);
                    worker.timing.moves += G::play_by_policies(&mut state, &policies, &mut rngs);
                    Ok(state)
                },
            )?;
        }
        _ => worker.play_watched(id, agents, timed, &mut rngs, outcome)?,
    }
    if worker.plan.per_game {
        worker.write_rows(id, agents, outcome);
    }
    Ok(())
}
