//! One thread's games.

use std::{any::Any, ops::Range, sync::Arc};

use super::{
    Plan, Tally, Text, Timing,
    aivat::PARTS,
    batch::{Batch, Played},
    game::{Credit, GameInPlay},
    seats::{MOST_KEPT, Place, Seats},
    stopwatch::{Lap, Stopwatch},
    tally::Outcome,
};
use crate::{
    agent::{Player, Quick, Surroundings, Turn},
    aivat::{Aivat, estimator, is_known},
    cpu::{apply, multiversioned},
    error::{Error, ErrorKind, Result},
    experiment::OnFault,
    game::{Candidate, Game, MAX_SEATS, Unit, View},
    halt::Halt,
    text::quoted,
};

/// An agent whose decisions are brief is timed on one deal in this many.
const TIMED_DEALS: u64 = 8192;
/// Quick policies are handed at least this many hands, which share the cost of the call.
const FEWEST_QUICK_DEALS: usize = 8;
/// About how long a batch takes.
const BATCH_SECONDS: f64 = 0.02;
/// One that has to start bots again takes this many times as long as that.
const TIMES_THE_RESTARTS: f64 = 10.0;

/// One agent of the run, on this thread.
struct Participant<G: Game> {
    /// Serves every game, if the agent has no memory.
    player: Player<G>,
    policy: Option<Arc<dyn Quick<G>>>,
    /// Whether timing each of its decisions would slow it down.
    is_brief: bool,
    /// Whether AIVAT is on, and can ask it for its chances.
    is_known: bool,
}

pub(super) struct Worker<'a, G: Game> {
    plan: &'a Plan<'a>,
    halt: &'a Halt,
    entrants: Vec<Participant<G>>,
    seats: Seats<G>,
    /// As many as are ever in flight at once.
    games: Vec<GameInPlay<G>>,
    credits: Vec<Credit>,
    candidates: Vec<Candidate<G::Move>>,
    aivat: Option<Box<dyn Aivat<G>>>,
    stopwatch: Stopwatch,
    text: Text,
    timing: Timing,
}

impl<'a, G: Game> Worker<'a, G> {
    pub(super) fn new(plan: &'a Plan<'a>, halt: &'a Halt) -> Result<Self> {
        let experiment = plan.experiment;
        let mut entrants = Vec::new();
        for (agent, supervisor) in experiment.everyone().zip(&plan.supervisors) {
            let surroundings = Surroundings {
                folder: plan.exec_folder.to_owned(),
                timeout: experiment.move_timeout,
                threads: plan.threads,
                is_concurrent: plan.is_concurrent,
                halt: halt.clone(),
                supervisor: supervisor.clone(),
            };
            let unmade = |why: Error| why.at(format_args!("the agent {}", quoted(&agent.label)));
            let factory = plan.registry.factory(agent, &surroundings);
            let mut player = factory.and_then(|it| it.player()).map_err(unmade)?;
            if plan.is_concurrent {
                player.unbatch();
            }
            let is_known = experiment.aivat
                && agent.command.is_none()
                && is_known(&mut player).map_err(unmade)?;
            let policy = player.factory().quick.clone();
            entrants.push(Participant { is_brief: policy.is_some(), policy, player, is_known });
        }
        // Policies of two types could not play a hand together.
        let type_of = |entrant: &Participant<G>| {
            entrant.policy.as_deref().map(|policy| (policy as &dyn Any).type_id())
        };
        let first_type = entrants.iter().find_map(type_of);
        for entrant in entrants.iter_mut().filter(|entrant| type_of(entrant) != first_type) {
            entrant.policy = None;
        }
        Ok(Self {
            plan,
            halt,
            seats: Seats::new(),
            games: Vec::new(),
            credits: Credit::of_everyone(experiment),
            candidates: Vec::new(),
            aivat: experiment.aivat.then(|| estimator(plan.registry)).transpose()?,
            stopwatch: Stopwatch::new(),
            text: Text::default(),
            timing: Timing::new(entrants.len()),
            entrants,
        })
    }

    /// How many games it would play side by side.
    pub(super) fn in_flight(&self) -> usize {
        let factories = || self.entrants.iter().map(|entrant| entrant.player.factory());
        let wanted = factories().map(|factory| factory.batch).max().unwrap_or(1);
        // Each game in flight holds its own bots, and as many may wait for another rotation.
        if factories().any(|factory| factory.is_per_seat) {
            wanted.min(MOST_KEPT / 2 / G::SEATS)
        } else {
            wanted
        }
    }

    pub(super) fn batch_seconds(&self) -> f64 {
        let restarts = self.plan.schedule.games_per_deal() as f64;
        self.seats
            .restart_time()
            .map_or(BATCH_SECONDS, |time| TIMES_THE_RESTARTS * restarts * time.as_secs_f64())
    }

    pub(super) fn play(&mut self, numbers: Range<u64>) -> Result<Batch> {
        let plan = self.plan;
        let count = numbers.end - numbers.start;
        let mut games = std::mem::take(&mut self.games);
        let per_deal = plan.schedule.games_per_deal();
        let whole_deals =
            numbers.start.is_multiple_of(per_deal) && numbers.end.is_multiple_of(per_deal);
        // A sequential test must see each deal by itself.
        let is_tallied = whole_deals && plan.experiment.sprt.is_none() && self.in_flight() == 1;
        let is_quick =
            !self.needs_history() && self.entrants.iter().all(|entrant| entrant.policy.is_some());
        let lanes = self.entrants[0].policy.as_ref().map_or(1, |policy| policy.lanes());
        // Whole games end one by one, so it takes more of them to keep the lanes full.
        let deals =
            if plan.experiment.size.unit() == Unit::Game && lanes > 1 { 6 * lanes } else { lanes };
        let wanted = match is_tallied {
            true if is_quick => deals.max(FEWEST_QUICK_DEALS),
            // Each table then plays all its deals in a row, and so starts its bots once.
            true if self.seats.restart_time().is_some() => (count / per_deal) as usize,
            _ => self.in_flight(),
        };
        let wanted = (wanted as u64).min(count) as usize;
        games.resize_with(games.len().max(wanted), || GameInPlay::new(plan));

        let played = if is_tallied {
            let indices = numbers.start / per_deal..numbers.end / per_deal;
            Played::Tallied(play_deals(self, &mut games[..wanted], indices)?)
        } else {
            let mut outcomes = Vec::new();
            for first in numbers.clone().step_by(wanted) {
                let flight = &mut games[..wanted.min((numbers.end - first) as usize)];
                self.play_together(flight, first)?;
                for game in flight {
                    game.write(plan, &self.credits, &mut self.text);
                    outcomes.push((game.outcome.clone(), self.text.lengths()));
                }
            }
            Played::Loose(outcomes)
        };
        self.games = games;
        let timing = std::mem::replace(&mut self.timing, Timing::new(self.entrants.len()));
        for (entrant, clock) in self.entrants.iter_mut().zip(&timing.clocks) {
            entrant.is_brief |= clock.shows_brief_decisions();
        }
        Ok(Batch { games: count, played, text: std::mem::take(&mut self.text), timing })
    }

    /// Plays the games from number `first` on. Each runs until a batched agent is to move, and that
    /// agent is then asked about all its games at once.
    fn play_together(&mut self, flight: &mut [GameInPlay<G>], first: u64) -> Result<()> {
        for (game, number) in flight.iter_mut().zip(first..) {
            let (index, table, rotation) = self.plan.schedule.locate(number);
            let deal = self.plan.deals.get(index);
            start(self, std::slice::from_mut(game), &[deal], table, rotation)?;
        }
        let mover = |game: &GameInPlay<G>| game.play.to_move().map(|seat| game.agents[seat]);
        while let Some(agent) = flight.iter().find_map(mover) {
            let mut waiting: Vec<_> =
                flight.iter_mut().filter(|game| mover(game) == Some(agent)).collect();
            let moves = self.decide_together(agent, &mut waiting)?;
            for (game, mv) in waiting.into_iter().zip(moves) {
                self.step(game, mv)?;
                self.run_until_batched(game)?;
            }
        }
        Ok(())
    }

    fn needs_history(&self) -> bool {
        self.plan.log || self.aivat.is_some()
    }

    /// Whether every seat follows a policy.
    #[inline(always)]
    fn is_quick(&self, game: &GameInPlay<G>) -> bool {
        game.agents[..G::SEATS].iter().all(|&agent| self.entrants[agent].policy.is_some())
    }

    #[inline(always)]
    fn times_everyone(&self, game: &GameInPlay<G>) -> bool {
        let first = self.plan.schedule.decks_of(self.plan.deals.get(0), game.origin.rotation);
        game.origin.deal.is_multiple_of(TIMED_DEALS) || game.origin.deal == first
    }

    #[inline(never)]
    fn seat_players(&mut self, game: &mut GameInPlay<G>) {
        for (seat, &agent) in game.agents[..G::SEATS].iter().enumerate() {
            let place = Place { agent, table: game.origin.table, seat };
            game.own_players[seat] =
                self.seats.fill(place, game.origin.deal, self.entrants[agent].player.factory());
        }
    }

    /// The general way to play: with positions, clocks, faults and the history.
    #[inline(never)]
    fn run_until_batched(&mut self, game: &mut GameInPlay<G>) -> Result<()> {
        let times_everyone = self.times_everyone(game);
        while let Some(seat) = game.play.to_move() {
            let agent = game.agents[seat];
            let world = game.play.world();
            let entrant = &mut self.entrants[agent];
            if entrant.player.factory().batch > 1 {
                let began = self.stopwatch.start();
                let Some(mv) = entrant.player.forced_in(world, &mut game.rngs[seat])? else {
                    break;
                };
                let lap = self.stopwatch.stop(began);
                self.clock(agent, lap, G::mover_view(&world.state));
                self.step(game, mv)?;
                continue;
            }
            let began = (times_everyone || !entrant.is_brief).then(|| self.stopwatch.start());
            let chosen = match &mut game.own_players[seat] {
                Some(own) => self.seats.ask(own, world, &mut game.rngs[seat]),
                None => entrant.player.choose_in(world, &mut game.rngs[seat]),
            };
            if let Some(began) = began {
                let lap = self.stopwatch.stop(began);
                self.clock(agent, lap, G::mover_view(&world.state));
            }
            if self.entrants[agent].policy.is_none() {
                let own = game.own_players[seat].as_mut().map(|own| &mut own.player);
                let remarks = own.unwrap_or(&mut self.entrants[agent].player).remarks(seat);
                game.hear(seat, &remarks, self.plan);
            }
            let mv = chosen
                .inspect(|_| self.plan.supervisors[agent].note_move())
                .or_else(|fault| self.make_up_for(fault, game, seat))?;
            self.step(game, mv)?;
        }
        Ok(())
    }

    fn decide_together(
        &mut self,
        agent: usize,
        waiting: &mut [&mut GameInPlay<G>],
    ) -> Result<Vec<G::Move>> {
        let makes_up = self.plan.experiment.on_fault == OnFault::Random;
        let unused: Vec<_> = waiting
            .iter()
            .filter(|_| makes_up && waiting.len() > 1)
            .map(|game| game.rngs.clone())
            .collect();
        let mut turns = Vec::with_capacity(waiting.len());
        for GameInPlay { play, rngs, .. } in waiting.iter_mut().map(|game| &mut **game) {
            let position = play.position().expect("it is waiting for a move");
            turns.push(Turn::new(position, &mut rngs[position.seat]));
        }
        let began = self.stopwatch.start();
        let chosen = self.entrants[agent].player.choose_batch(&mut turns);
        let each = self.stopwatch.stop(began).shared_by(turns.len());
        let seat = turns[0].position.seat;
        turns.iter().for_each(|turn| self.clock(agent, each, turn.position.view));
        let said: Vec<_> =
            turns.into_iter().map(|turn| (turn.position.seat, turn.remarks)).collect();
        if chosen.is_ok() || waiting.len() == 1 {
            for (game, (seat, remarks)) in waiting.iter_mut().zip(&said) {
                game.hear(*seat, remarks, self.plan);
            }
        }
        match (chosen.inspect(|_| self.plan.supervisors[agent].note_move()), waiting) {
            (Ok(moves), _) => Ok(moves),
            (Err(fault), [game]) => Ok(vec![self.make_up_for(fault, game, seat)?]),
            // Asking one at a time keeps the faults from depending on what shared a batch.
            (Err(fault), waiting) if makes_up && is_fault(&fault) => {
                let again = |(game, rngs): (&mut &mut GameInPlay<G>, _)| {
                    game.rngs = rngs;
                    Ok(self.decide_together(agent, &mut [&mut **game])?[0])
                };
                waiting.iter_mut().zip(unused).map(again).collect()
            }
            (Err(fault), _) => {
                let label = quoted(&self.plan.experiment.agent(agent).label);
                let place = format!("the agent {label} failed on a batch of positions");
                Err(fault.into_failure().at(place))
            }
        }
    }

    fn clock(&mut self, agent: usize, lap: Lap, view: View<'_, G>) {
        G::short_list(view, &mut self.candidates);
        self.timing.clocks[agent].add(lap, self.candidates.len() > 1);
    }

    /// A random move in place of one that an agent failed to give, if the run allows that.
    #[cold]
    fn make_up_for(
        &mut self,
        fault: Error,
        game: &mut GameInPlay<G>,
        seat: usize,
    ) -> Result<G::Move> {
        let experiment = self.plan.experiment;
        let label = quoted(&experiment.agent(game.agents[seat]).label);
        let deal = game.origin.deal;
        let place = format!("the agent {label} failed on deal {deal}, in seat {seat}");
        let fault = fault.into_failure().at(place);
        if experiment.on_fault == OnFault::Stop || !is_fault(&fault) {
            return Err(fault);
        }
        let waiting = if self.plan.is_concurrent { self.plan.threads as u64 } else { 1 };
        let in_flight = waiting.min(self.plan.deals.len()) as u32;
        if let Some(tries) = self.plan.supervisors[game.agents[seat]].note_fault(in_flight) {
            let reason = format!(
                "It never made a move in {tries} tries, so random moves do not make up for it."
            );
            return Err(fault.into_fatal().hint(reason));
        }
        game.outcome.faults[seat % G::SIDES] += 1;
        game.faults.push((game.play.hand_number(), game.play.world().moves().len()));
        self.timing.first_fault.get_or_insert_with(|| fault.to_string());
        Ok(G::random_move(G::mover_view(&game.play.world().state), &mut game.rngs[seat]))
    }

    #[inline(always)]
    fn step(&mut self, game: &mut GameInPlay<G>, mv: G::Move) -> Result<()> {
        // A search that was halted may have returned any move.
        self.halt.check()?;
        game.play.world_mut().step(mv);
        self.timing.moves += 1;
        if game.play.world().is_over() {
            self.timing.hands += 1;
            if !game.end_hand() {
                game.own_players
                    .iter_mut()
                    .filter_map(Option::take)
                    .for_each(|own| self.seats.vacate(*own));
            }
            if self.aivat.is_some() {
                self.take_out_luck(game)?;
            }
        }
        Ok(())
    }

    /// The known player is the later of those that can be, which makes it the opponent and not the
    /// candidate.
    #[inline(never)]
    fn take_out_luck(&mut self, game: &mut GameInPlay<G>) -> Result<()> {
        let known = (0..G::SEATS).filter(|&seat| self.entrants[game.agents[seat]].is_known);
        let (Some(aivat), Some(seat)) = (&self.aivat, known.max_by_key(|&seat| game.agents[seat]))
        else {
            return Err(Error::failed(
                "`aivat` needs an agent at each table that gives the chances of its moves",
            ));
        };
        let experiment = self.plan.experiment;
        let agent = game.agents[seat];
        let deal = game.origin.deal;
        let known = (&mut self.entrants[agent].player, seat);
        let margin = aivat.margin(game.play.world(), known, (experiment.seed, deal));
        let margin = margin.map_err(|why| {
            let label = quoted(&experiment.agent(agent).label);
            why.at(format_args!("the agent {label} failed `aivat` on deal {deal}"))
        })?;
        game.outcome.aivat = Some((margin * PARTS).round() as i32);
        Ok(())
    }
}

/// Whether the agent is to blame for an error.
fn is_fault(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Failed | ErrorKind::BadInput)
}

/// Plays whole deals, one in each of `games` at a time.
#[apply(multiversioned)]
fn play_deals<G: Game>(
    worker: &mut Worker<'_, G>,
    games: &mut [GameInPlay<G>],
    indices: Range<u64>,
) -> Result<Tally> {
    let plan = worker.plan;
    let mut tally = Tally::new(&plan.schedule);
    let mut kept: Vec<([Outcome; MAX_SEATS], Text)> =
        games.iter().map(|_| Default::default()).collect();
    for first in indices.clone().step_by(games.len()) {
        let deals: Vec<u64> =
            (first..indices.end).take(games.len()).map(|index| plan.deals.get(index)).collect();
        let games = &mut games[..deals.len()];
        for (table, seated) in plan.schedule.tables.iter().enumerate() {
            for rotation in 0..G::SIDES {
                start(worker, games, &deals, table, rotation)?;
                for (game, (outcomes, text)) in games.iter_mut().zip(&mut kept) {
                    game.write(plan, &worker.credits, text);
                    std::mem::swap(&mut outcomes[rotation], &mut game.outcome);
                }
            }
            for (&deal, (outcomes, _)) in deals.iter().zip(&kept) {
                tally.record(&plan.schedule, seated, deal, &outcomes[..G::SIDES]);
            }
        }
        if plan.per_game || plan.log {
            kept.iter_mut().for_each(|(_, text)| worker.text.append(text));
        }
    }
    Ok(tally)
}

/// Starts a game on each deal, and plays it until it ends or a batched agent is to move.
#[apply(multiversioned)]
fn start<G: Game>(
    worker: &mut Worker<'_, G>,
    games: &mut [GameInPlay<G>],
    deals: &[u64],
    table: usize,
    rotation: usize,
) -> Result<()> {
    let mut quick = Vec::with_capacity(games.len());
    for (game, &deal) in games.iter_mut().zip(deals) {
        game.begin(&worker.plan.schedule, deal, table, rotation);
        if worker.needs_history() || !worker.is_quick(game) || worker.times_everyone(game) {
            worker.seat_players(game);
            worker.run_until_batched(game)?;
        } else {
            quick.push(game);
        }
    }
    // The fast path plays a hand of every game at a time, and keeps no history.
    while !quick.is_empty() {
        for alike in
            quick.chunk_by_mut(|game, next| game.agents[..G::SEATS] == next.agents[..G::SEATS])
        {
            let policy =
                |agent: usize| worker.entrants[agent].policy.as_deref().expect("the game is quick");
            let mut seated = [policy(alike[0].agents[0]); MAX_SEATS];
            for (seat, &agent) in seated.iter_mut().zip(&alike[0].agents[..G::SEATS]) {
                *seat = policy(agent);
            }
            let mut dealt: Vec<_> = alike
                .iter_mut()
                .map(|game| (&mut game.play.world_mut().state, &mut game.rngs))
                .collect();
            worker.timing.moves += seated[0].play_hands(&mut dealt, &seated);
        }
        worker.timing.hands += quick.len() as u64;
        let mut going_on = 0;
        for place in 0..quick.len() {
            quick.swap(going_on, place);
            going_on += usize::from(quick[going_on].end_hand());
        }
        quick.truncate(going_on);
    }
    Ok(())
}
