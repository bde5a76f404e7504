//! `cardlab calibrate`.

use super::console::say;
use crate::{
    agent::{AgentSpec, Registry, Surroundings, split_label},
    arena::Stopwatch,
    error::{Result, refuse},
    game::{Game, GameKind, Match, World},
    output::columns,
    rng::Rng,
    settings::{Domain, Settings},
    text::{normalised, parse_real, quoted, shell_line},
};

const NOTE: &str = "\
An agent's budget is its first whole-number parameter that you have not set.";

/// About how many seconds one measurement takes, within these numbers of positions.
const MEASUREMENT: f64 = 0.1;
const POSITIONS: [usize; 2] = [12, 400];
const MOST_STEPS: usize = 12;
/// The ratio to the target that is close enough.
const TOLERANCE: f64 = 1.04;

/// Gives an agent's mean CPU time for a choice, in seconds.
type Timer<'a> = dyn Fn(&str) -> Result<f64> + 'a;

/// Find the budgets at which agents think equally long
#[derive(clap::Args)]
#[command(after_help = NOTE, allow_negative_numbers = true)]
pub(super) struct Args {
    /// The game
    game: String,
    /// The agents, with any parameters that are to stay fixed
    #[arg(value_name = "AGENT", required = true)]
    agents: Vec<String>,
    /// The CPU time for a decision that has a choice, such as 200us, 1ms or 0.5s
    #[arg(long, default_value = "1ms")]
    time: String,
}

fn parse_time(text: &str) -> Result<f64> {
    let units = [("ms", 1e-3), ("us", 1e-6), ("µs", 1e-6), ("μs", 1e-6), ("s", 1.0)];
    let split = |(name, unit)| Some((text.trim().strip_suffix(name)?, unit));
    let Some((number, unit)) = units.into_iter().find_map(split) else {
        refuse!("--time needs a unit, as in 200us, 1ms or 0.5s, and {} has none", quoted(text));
    };
    Ok(unit * parse_real("--time", number, 1e-6 / unit..=10.0 / unit)?)
}

/// The command, for one game.
pub(super) struct ForGame(for<'a> fn(f64, &'a Registry) -> Result<Box<Timer<'a>>>);

impl ForGame {
    pub(super) fn of<G: Game>() -> Self {
        Self(|target, registry| {
            let bench = TimedHands::<G>::new(target, registry)?;
            Ok(Box::new(move |agent| bench.time(agent)))
        })
    }
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        let game = registry.find_game(&self.game)?;
        let target = parse_time(&self.time)?;
        for text in &self.agents {
            if AgentSpec::parse(text, game, registry)?.command.is_some() {
                refuse!(
                    "{} is a program, which has no budget that cardlab knows; try some with --vary",
                    quoted(text)
                );
            }
        }
        let measure = (registry.part::<ForGame>(game).0)(target, registry)?;
        let rows = self.agents.iter().map(|text| calibrate(text, game, registry, target, &measure));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let agents = rows.iter().map(|row| row[0].as_str());
        let command = shell_line(["cardlab", "tournament", game.name()].into_iter().chain(agents));
        let opponent = registry.agent_or(game, "counter", "random");
        let alone = if rows.len() == 1 { format!(" --against {opponent}") } else { String::new() };
        say(columns(&["agent", "", "ms a choice"], 2, rows))?;
        say(format_args!(
            "\nA run counts work and not time, so it repeats on any machine:\n    {command}{alone}"
        ))
    }
}

/// Hands of `counter`'s play, each stopped where the seat to move has a choice.
struct TimedHands<'a, G: Game> {
    worlds: Vec<World<G>>,
    registry: &'a Registry,
}

impl<'a, G: Game> TimedHands<'a, G> {
    fn new(target: f64, registry: &'a Registry) -> Result<Self> {
        let wanted = ((MEASUREMENT / target) as usize).clamp(POSITIONS[0], POSITIONS[1]);
        let mut counter =
            registry.player::<G>(registry.agent_or(GameKind::of::<G>(), "counter", "random"))?;
        let mut rng = Rng::new(1);
        let mut all = Vec::new();
        for deal in 0..40 {
            let mut game = Match::<G>::hand(1, deal);
            while let Some(position) = game.position() {
                all.extend((position.short_list().len() > 1).then(|| *game.world()));
                game.advance(counter.choose(&position, &mut rng)?)?;
            }
        }
        // Early choices cost most, so the picks are spread evenly over the course of a hand.
        all.sort_by_key(|world| world.moves().len());
        let worlds =
            (0..wanted).map(|pick| all[(2 * pick + 1) * all.len() / (2 * wanted)]).collect();
        Ok(Self { worlds, registry })
    }

    fn time(&self, agent: &str) -> Result<f64> {
        let spec = AgentSpec::parse(agent, GameKind::of::<G>(), self.registry)?;
        let mut player = self.registry.factory::<G>(&spec, &Surroundings::default())?.player()?;
        let mut rng = Rng::new(1);
        // The first choice may load weights, or grow a tree's memory.
        player.choose_in(&self.worlds[0], &mut rng)?;
        let mut stopwatch = Stopwatch::new();
        let began = stopwatch.start();
        for world in &self.worlds {
            player.begin_game();
            player.choose_in(world, &mut rng)?;
        }
        let lap = stopwatch.stop(began);
        Ok(lap.cpu.unwrap_or(lap.wall).as_secs_f64().max(1e-9) / self.worlds.len() as f64)
    }
}

/// The agent with its budget, a remark, and the time that it takes.
fn calibrate(
    text: &str,
    game: GameKind,
    registry: &Registry,
    target: f64,
    measure: &Timer,
) -> Result<Vec<String>> {
    let row = |agent: String, remark: &str, time: f64| {
        vec![agent, remark.to_owned(), format!("{:.4}", 1e3 * time)]
    };
    let about = registry.find(game, &AgentSpec::parse(text, game, registry)?.name)?;
    let given = split_label(text).1.split_once(':').map(|(_, given)| given);
    let keys = || given.unwrap_or_default().split(',').flat_map(|pair| pair.split('=').next());
    let is_free = |name| name != "expand_after" && keys().all(|key| normalised(key) != name);
    let budget = about.parameters.iter().find_map(|parameter| match parameter.domain {
        Domain::Count { most } if is_free(parameter.name) => Some((parameter.name, most)),
        _ => None,
    });
    let Some((name, most)) = budget else {
        return Ok(row(text.to_owned(), "no budget", measure(text)?));
    };
    let with =
        |budget: u64| format!("{text}{}{name}={budget}", if given.is_some() { "," } else { ":" });

    // Time rises with the budget, often in proportion. Where that guess leaves the bounds, halve
    // them.
    let mut low = 1;
    let mut high = most;
    let mut budget = Settings::defaults(&about.parameters).count(name);
    let mut best = (f64::INFINITY, budget, 0.0);
    for _ in 0..MOST_STEPS {
        let time = measure(&with(budget))?;
        let miss = (time / target).max(target / time);
        if miss < best.0 {
            best = (miss, budget, time);
        }
        if time < target {
            low = budget + 1
        } else {
            high = budget - 1
        }
        if miss < TOLERANCE || low > high {
            break;
        }
        let guess = ((budget as f64 * target / time).round() as u64).clamp(1, most);
        budget = if (low..=high).contains(&guess) {
            guess
        } else {
            (low as f64 * high as f64).sqrt() as u64
        };
    }
    let (miss, budget, time) = best;
    Ok(row(with(budget), if miss > 1.25 { "the nearest that it gets" } else { "" }, time))
}
