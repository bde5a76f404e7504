//! Tallies of the games in a log, which follow no schedule.

use std::collections::{BTreeMap, HashMap};

use super::{
    Tally,
    tally::{Outcome, Sample},
};
use crate::{
    agent::AgentSpec,
    error::{Result, refuse},
    experiment::{AGENT_LIMIT, BLOCKS, Experiment, Lineup, OnFault, Schedule, Size, TABLE_LIMIT},
    game::{Game, GameKind, Measure, Unit},
    protocol::LogLine,
    rng::wide_hash,
    settings::Settings,
    text::is_formula,
};

/// What games must share to be counted together.
#[derive(Clone, PartialEq)]
pub(crate) struct Conditions {
    pub(crate) game: GameKind,
    pub(crate) unit: Unit,
    rules: Settings,
}

/// A finished game of a log.
pub(crate) struct LoggedResult {
    pub(crate) conditions: Conditions,
    /// Who played for each side, from the one that is first when the usual seat deals.
    sides: Vec<AgentSpec>,
    first_deck: u128,
    outcome: Outcome,
}

/// The part of a game that scores a line of a log. One that was not played out from level scores
/// has no result.
pub(crate) struct Scoring(pub(crate) fn(&LogLine) -> Result<Option<LoggedResult>>);

impl Scoring {
    pub(crate) fn of<G: Game>() -> Self {
        Self(score::<G>)
    }
}

fn score<G: Game>(line: &LogLine) -> Result<Option<LoggedResult>> {
    let mut outcome = Outcome::default();
    let game = line.replay::<G>(&mut |moment| {
        if let Some(seat) = moment.hand.to_move().filter(|_| moment.mv.is_some()) {
            let is_fault = line.is_fault(moment.hand_number, moment.hand.moves().len());
            outcome.faults[seat % G::SIDES] += u32::from(is_fault);
        }
    })?;
    let (first, deck) = game.hands().next().expect("a match has a hand");
    let opening = first.position_of(0);
    if !game.is_over() || opening.signed_scores().iter().any(|&score| score != 0) {
        return Ok(None);
    }
    let unit = first.stakes.unit;
    let counters = Measure::counters(&G::measures(unit));
    outcome.counters = vec![0; counters * G::SIDES];
    game.hands().for_each(|(hand, _)| G::count(&hand.state, &mut outcome.counters));
    outcome.points = game.world().stakes_after().totals::<G>();

    let turned = (opening.dealer() + G::SEATS - G::FIRST_DEALER) % G::SIDES;
    let mut sides = sides_of(line, G::SEATS, G::SIDES);
    sides.rotate_left(turned);
    outcome.points[..G::SIDES].rotate_left(turned);
    outcome.faults[..G::SIDES].rotate_left(turned);
    outcome.counters.rotate_left(turned * counters);
    let conditions = Conditions { game: GameKind::of::<G>(), unit, rules: opening.options() };
    Ok(Some(LoggedResult { conditions, sides, first_deck: wide_hash(&deck), outcome }))
}

/// Partners that differ count as one agent. A log may have any text, and none becomes a formula.
fn sides_of(line: &LogLine, seats: usize, sides: usize) -> Vec<AgentSpec> {
    let labels = line.seat_labels(seats);
    let side = |side: usize| {
        let seats = || (side..seats).step_by(sides);
        let mut names: Vec<&str> = seats().map(|seat| labels[seat].as_str()).collect();
        names.sort_unstable();
        names.dedup();
        let label: String = names.join(" & ").chars().take(200).collect();
        let label = if is_formula(&label) { format!("'{label}") } else { label };
        let mut known = seats().filter_map(|seat| AgentSpec::logged(line, seat));
        let agent = known.find(|agent| names.len() == 1 || agent.cheats());
        let mut agent = agent
            .filter(|agent| !is_formula(&agent.name) && !is_formula(&agent.arguments()))
            .unwrap_or_default();
        agent.label = label;
        agent
    };
    (0..sides).map(side).collect()
}

/// The games that a log has of one set of conditions.
pub(crate) struct LoggedGames {
    pub(crate) conditions: Conditions,
    agents: Vec<AgentSpec>,
    /// Each first deck's number, in the order of the log.
    deals: HashMap<u128, usize>,
    games: Vec<LoggedGame>,
}

struct LoggedGame {
    deal: usize,
    /// The agent of each side.
    sides: Vec<usize>,
    outcome: Outcome,
}

impl LoggedGame {
    /// Its agents, those with the fewest sides first.
    fn company(&self) -> Vec<usize> {
        let is_first = |&(side, agent): &(usize, &usize)| !self.sides[..side].contains(agent);
        let mut agents: Vec<usize> =
            self.sides.iter().enumerate().filter(is_first).map(|(_, &agent)| agent).collect();
        agents.sort_by_key(|&agent| self.sides_of(agent));
        agents
    }

    fn sides_of(&self, agent: usize) -> usize {
        self.sides.iter().filter(|&&other| other == agent).count()
    }

    /// Whether it is neither self-play nor one agent alone against another.
    fn is_mixed(&self) -> bool {
        match self.company()[..] {
            [_] => false,
            [first, _] => self.sides_of(first) > 1,
            _ => true,
        }
    }
}

/// Logged games as the run that they come closest to.
pub(crate) struct LogTally {
    pub(crate) experiment: Experiment,
    pub(crate) schedule: Schedule,
    pub(crate) tally: Tally,
    /// Whether a mixed table's agents differ from game to game.
    pub(crate) has_changing_field: bool,
}

impl LoggedGames {
    pub(crate) fn new(conditions: Conditions) -> Self {
        Self { conditions, agents: Vec::new(), deals: HashMap::new(), games: Vec::new() }
    }

    pub(crate) fn add(&mut self, result: LoggedResult) -> Result<()> {
        let mut sides = Vec::new();
        for agent in result.sides {
            let known = self.agents.iter().position(|other| *other == agent);
            sides.push(known.unwrap_or(self.agents.len()));
            self.agents.extend(known.is_none().then_some(agent));
        }
        if self.agents.len() > AGENT_LIMIT {
            refuse!("a report has at most {AGENT_LIMIT} agents");
        }
        let next = self.deals.len();
        let deal = *self.deals.entry(result.first_deck).or_insert(next);
        self.games.push(LoggedGame { deal, sides, outcome: result.outcome });
        Ok(())
    }

    /// Leaves out self-play if there are other games, and says how many games that was.
    pub(crate) fn drop_self_play(&mut self) -> usize {
        let before = self.games.len();
        if self.games.iter().any(|game| game.company().len() > 1) {
            self.games.retain(|game| game.company().len() > 1);
        }
        before - self.games.len()
    }

    /// The agents of each table, and each game's table.
    fn tables(&self, is_mixed: bool) -> Result<(Vec<Vec<usize>>, Vec<usize>)> {
        if is_mixed {
            let has_played = |agent: &usize| self.games.iter().any(|it| it.sides.contains(agent));
            let everyone = (0..self.agents.len()).filter(has_played).collect();
            return Ok((vec![everyone], vec![0; self.games.len()]));
        }
        let is_symmetric = self.conditions.game.sides() == 2;
        let mut tables: Vec<Vec<usize>> = Vec::new();
        let mut numbers = Vec::new();
        for company in self.games.iter().map(LoggedGame::company) {
            let is_its = |table: &Vec<usize>| {
                *table == company || (is_symmetric && table.iter().rev().eq(&company))
            };
            let known = tables.iter().position(is_its);
            numbers.push(known.unwrap_or(tables.len()));
            tables.extend(known.is_none().then_some(company));
            if tables.len() > TABLE_LIMIT {
                refuse!("a report has at most {TABLE_LIMIT} tables");
            }
        }
        // A person who meets several agents is the one on trial, from whichever seat.
        let is_hub = |agent: &usize| {
            tables.iter().all(|table| table.contains(agent))
                && tables.iter().any(|table| table[0] == *agent)
        };
        if let Some(hub) = tables[0].iter().copied().find(is_hub).filter(|_| is_symmetric) {
            tables.iter_mut().filter(|table| table[0] != hub).for_each(|table| table.reverse());
        }
        Ok((tables, numbers))
    }

    /// The experiment that has these tables, and the place in it of each of the log's agents.
    fn experiment(&self, tables: &[Vec<usize>], mixed: bool) -> (Experiment, Vec<usize>) {
        let Conditions { game, unit, rules } = self.conditions.clone();
        let self_play = tables[0].len() == 1;
        let is_first = |agent: &usize| tables.iter().any(|table| table[0] == *agent);
        let is_pair = tables.len() == 1 && game.sides() == 2;
        let has_opponents =
            !(mixed || self_play || is_pair || tables.iter().any(|table| is_first(&table[1])));
        let mut order = tables.concat();
        order.sort_unstable();
        order.dedup();
        order.sort_by_key(|agent| has_opponents && !is_first(agent));
        let candidates = order.iter().filter(|agent| !has_opponents || is_first(agent)).count();
        let mut agents: Vec<AgentSpec> = Vec::new();
        for mut agent in order.iter().map(|&agent| self.agents[agent].clone()) {
            let mut labels = (2..).map(|repeat| format!("{}#{repeat}", agent.label));
            let is_free = |label: &String| agents.iter().all(|other| other.label != *label);
            if !is_free(&agent.label) {
                agent.label = labels.find(is_free).unwrap_or_default();
            }
            agents.push(agent);
        }
        let experiment = Experiment {
            description: String::new(),
            game,
            rules,
            against: agents.split_off(candidates),
            agents,
            size: Size::new(unit, self.games.len() as u64),
            seed: 0,
            mixed,
            self_play,
            sprt: None,
            move_timeout: 0.0,
            on_fault: OnFault::Stop,
            fresh_deals: false,
            fresh_self_play: false,
            partner: None,
            aivat: false,
            aivat_revision: None,
            varied: BTreeMap::new(),
        };
        let place = |agent| order.iter().position(|&other| other == agent).unwrap_or(usize::MAX);
        (experiment, (0..self.agents.len()).map(place).collect())
    }

    /// Games that one company played from one first deck are one sample.
    pub(crate) fn tally(&self) -> Result<LogTally> {
        let is_mixed = self.games.iter().any(LoggedGame::is_mixed);
        let (tables, numbers) = self.tables(is_mixed)?;
        let (experiment, places) = self.experiment(&tables, is_mixed);
        let placed = |table: &Vec<usize>| table.iter().map(|&agent| places[agent]).collect();
        let schedule = Schedule::of_log(&experiment, tables.iter().map(placed).collect());
        let mut samples: BTreeMap<_, Vec<&LoggedGame>> = BTreeMap::new();
        for (game, table) in self.games.iter().zip(numbers) {
            let mut company = game.company();
            company.sort_unstable();
            samples.entry((game.deal, table, company)).or_default().push(game);
        }
        let mut tally = Tally::new(&schedule);
        let index =
            |list: &[usize], agent: usize| list.iter().take_while(|&&it| it != agent).count();
        for ((deal, table, company), games) in &samples {
            let seating = |number: usize| {
                let mut seating = Lineup::default();
                for (entrant, &agent) in seating.iter_mut().zip(&games[number].sides) {
                    *entrant = index(company, agent) as u8;
                }
                seating
            };
            let first = schedule.tables[*table].first_entrant;
            let sample = Sample {
                block: deal % BLOCKS,
                seats: schedule.seats,
                outcomes: &Vec::from_iter(games.iter().map(|game| game.outcome.clone())),
                seating,
                entrants: company.len(),
                place: |at: usize| first + index(&tables[*table], company[at]),
            };
            tally.add(&schedule, &sample);
        }
        let has_changing_field =
            samples.keys().any(|(_, table, company)| company.len() < tables[*table].len());
        Ok(LogTally { experiment, schedule, tally, has_changing_field })
    }
}
