//! `cardlab play`.

mod menu;
mod narrator;
mod person;
mod session;

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use self::session::Session;
use super::{
    adviser::{resolve, strongest},
    console::{own_command, say},
    flags::{EffortFlags, parse_rules, parse_seed},
    prompt::Prompt,
    review::show_summary,
};
use crate::{
    agent::Registry,
    disk::behind_links,
    error::{Error, Result, refuse},
    experiment::add_agents,
    game::{Game, GameKind, Match, Unit},
    halt::Halt,
    protocol::LogReader,
    review::Review,
    sitting::{PERSON, SavedGame, SeatedAgents, Sitting, check_log, save, seated, usual_logs},
    text::{counted, listed, parse_count, printable, quoted, shell_line},
};

/// Play a game yourself, against agents
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// The game
    #[arg(required_unless_present = "resume")]
    game: Option<String>,
    /// The other players, who fill the other seats in turn (default: expert)
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Set a rule option, such as target=51
    #[arg(long = "rule", value_name = "KEY=VALUE")]
    rules: Vec<String>,
    /// Your seat, from 0
    #[arg(long, default_value = "0")]
    seat: String,
    /// The seed of the decks (default: a new one each time)
    #[arg(long, value_name = "S")]
    seed: Option<String>,
    /// Add the game to this log of your games, for --resume, `review` and `replay`
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Go on with the last unfinished game in this log, and save it in the same place
    #[arg(long, value_name = "FILE", conflicts_with_all = ["rules", "seat", "seed", "log"])]
    resume: Option<PathBuf>,
}

/// The command, for one game.
pub(super) struct ForGame(fn(&Args, Option<&SavedGame>, &Registry) -> Result<()>);

impl ForGame {
    pub(super) fn of<G: Game>() -> Self {
        Self(Args::play::<G>)
    }
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        let named = self.game.as_deref().map(|text| registry.find_game(text)).transpose()?;
        let find = |path| SavedGame::last_left(path, named, registry);
        let earlier = self.resume.as_deref().map(find).transpose()?;
        let Some(game) = earlier.as_ref().map(|earlier| earlier.kind).or(named) else {
            refuse!("name a game")
        };
        (registry.part::<ForGame>(game).0)(&self, earlier.as_ref(), registry)
    }

    fn play<G: Game>(&self, earlier: Option<&SavedGame>, registry: &Registry) -> Result<()> {
        let sitting = match earlier {
            Some(earlier) => Sitting::<G>::resumed(earlier, self.seats_again(earlier, registry)?)?,
            None => {
                let seat = parse_count("--seat", &self.seat, 0..=G::SEATS as u64 - 1)? as usize;
                Sitting::new(self.new_game()?, self.seats(seat, GameKind::of::<G>(), registry)?)
            }
        };
        let log = self.resume.as_deref().or(self.log.as_deref());
        log.map_or(Ok(()), check_log)?;
        let halt = Halt::on_signals().and_on_hang_up();
        let prompt = Prompt::new(&halt);
        let mut session = Session::new(sitting, &prompt, &halt, registry)?;

        let played = session.play();
        let line = session.sitting.to_log(registry);
        let unfinished = (!session.is_over()).then_some(&session.sitting.seats);
        let keep = || {
            let saved = keep(&line, log, earlier)?;
            let told = say(what_next(&saved.log, unfinished, GameKind::of::<G>(), registry));
            saved.failure.clone().map_or(told, Err).and(Ok(saved))
        };
        let is_kept = log.is_some()
            || (session.can_go_on()
                && (played.is_err() || wants_it_kept(&prompt) || halt.is_raised()));
        let saved = is_kept.then(keep).transpose()?;
        let question =
            if is_kept { "Review your play?" } else { "Save the game, and review your play?" };
        if session.is_over() && played.is_ok() && prompt.offer(question) == Ok(true) {
            review(&saved.map_or_else(keep, Ok)?, registry)?;
        } else if session.is_over() && !is_kept && (played.is_err() || halt.is_raised()) {
            keep()?;
        }
        played
    }

    fn new_game<G: Game>(&self) -> Result<Match<G>> {
        let options = parse_rules(GameKind::of::<G>(), &self.rules)?;
        let seed = match &self.seed {
            Some(text) => parse_seed(text)?,
            None => UNIX_EPOCH.elapsed().map_or(1, |now| now.as_micros() as u64 % 1_000_000_000),
        };
        Ok(Match::new(&options, Unit::Game, seed, 0))
    }

    fn seats(&self, own: usize, game: GameKind, registry: &Registry) -> Result<SeatedAgents> {
        let room = game.seats() - 1;
        let default = [strongest(game, registry).to_owned()];
        let mut agents = Vec::new();
        for text in if self.agents.is_empty() { &default[..] } else { &self.agents } {
            add_agents(&mut agents, text, game, registry)?;
        }
        if agents.len() > room {
            let room = counted(room, "opponent");
            refuse!("{} has room for {room}, not {}", game.name(), agents.len());
        }
        Ok(seated(agents, own, game))
    }

    /// The players of a saved game, or those that are named in their place.
    fn seats_again(&self, earlier: &SavedGame, registry: &Registry) -> Result<SeatedAgents> {
        let game = earlier.kind;
        let labels = earlier.line.seat_labels(earlier.kind.seats());
        if !self.agents.is_empty() {
            let seats = self.seats(earlier.seat, game, registry)?;
            let mut pairs = seats.iter().zip(&labels);
            if pairs.any(|(agent, label)| agent.as_ref().is_some_and(|it| it.label != *label)) {
                refuse!(
                    "that game's seats are labelled {}\nTo seat another agent, give it that \
                     label, as in LABEL=AGENT.",
                    listed(labels.iter().map(|label| quoted(label)), "and")
                );
            }
            return Ok(seats);
        }
        let name = game.name();
        let advice =
            format!("Name the other players again: cardlab play {name} AGENT... --resume FILE");
        earlier.seats(&[], registry).map_err(|why| why.hint(advice))
    }
}

/// At a terminal, only a no gives a game up. A script has to ask for it to be kept.
fn wants_it_kept(prompt: &Prompt) -> bool {
    const QUESTION: &str = "Save the game, to go on later?";
    if !io::stdin().is_terminal() {
        return prompt.offer(QUESTION) == Ok(true);
    }
    let answer = prompt.ask(&format!("{QUESTION} [Y/n] ")).ok().flatten().unwrap_or_default();
    !["n", "no"].contains(&answer.to_lowercase().as_str())
}

struct Saved {
    log: PathBuf,
    /// The game's, in that log.
    number: u64,
    /// Why it is not in the log that was named.
    failure: Option<Error>,
}

/// Saves a game in the log that was named, or else in a usual one.
fn keep(line: &str, named: Option<&Path>, earlier: Option<&SavedGame>) -> Result<Saved> {
    let mut failure = None;
    if let Some(log) = named {
        match save(log, line, earlier.map(|earlier| earlier.text.as_str())) {
            Ok(number) => return Ok(Saved { log: log.to_owned(), number, failure }),
            Err(why) => failure = Some(why),
        }
    }
    for log in usual_logs().filter(|log| Some(behind_links(log)) != named.map(behind_links)) {
        match save(&log, line, None) {
            Ok(number) => return Ok(Saved { log, number, failure }),
            Err(why) => failure = failure.or(Some(why)),
        }
    }
    let failure = failure.unwrap_or_else(|| Error::failed("cannot write a log in this folder"));
    Err(failure.hint(format_args!("This is the game's line:\n{line}")))
}

/// Where the game is, and the command that goes on with it, or else the one that reviews it.
fn what_next(
    log: &Path,
    unfinished: Option<&SeatedAgents>,
    game: GameKind,
    registry: &Registry,
) -> String {
    let file = log.display().to_string();
    let (purpose, words) = match unfinished {
        Some(seats) => {
            let mut agents: Vec<String> = Vec::new();
            if seats.iter().flatten().any(|agent| agent.command.is_some()) {
                // The agents fill the seats in turn, so each is named once.
                for text in seats.iter().flatten().map(|agent| agent.as_typed(game, registry)) {
                    agents.extend((!agents.contains(&text)).then_some(text));
                }
            }
            let names = shell_line([game.name().to_owned()].into_iter().chain(agents));
            ("go on", format!("play {names} --resume"))
        }
        None => ("see it drawn, with advice", format!("review --label {PERSON} --out review")),
    };
    let word = shell_line([&file]);
    let program = own_command([]);
    printable(&format!("The game is saved in {file}. To {purpose}:\n    {program} {words} {word}"))
}

fn review(saved: &Saved, registry: &Registry) -> Result<()> {
    let review = Review {
        log: LogReader::open(&saved.log)?.only(Some(saved.number)),
        label: Some(PERSON),
        resolve: &|game| resolve(None, game, registry),
        out: None,
    };
    let (summary, _) =
        EffortFlags::default().with_context(registry, |context| review.run(context))?;
    show_summary(&summary)
}
