//! `cardlab play`.

mod person;

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::PathBuf,
    time::{SystemTime, UNIX_EPOCH},
};

use self::person::Person;
use super::{
    adviser::{DEFAULT_AGENT, adviser},
    console::{paint, say, wrap},
};
use crate::{
    agent::{AgentSpec, Player, Registry, Surroundings},
    error::{Error, Result, refuse},
    experiment::add_agents,
    halt::Halt,
    rng::Rng,
    rules::{Event, GameKind, Match, Unit, with_game},
    settings::{Settings, split_pair},
    text::{counted, parse_count},
    words::{Words, consequence},
};

const PERSON: &str = "you";
const EXAMPLES: &str = "\
Examples:
  cardlab play pishti
  cardlab play pits counter --rule target=5 --log my-games.jsonl";

/// Play a game yourself, against agents
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(super) struct Args {
    /// pishti or pits
    game: String,
    /// Your opponents, who fill the other seats in turn (default: expert)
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
    /// Add the game to this file when it ends or you quit, for `replay`
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        let game = GameKind::parse(&self.game)?;
        let options = game.options(self.rules.iter().map(|rule| split_pair(rule)).collect::<Result<Vec<_>>>()?)?;
        let seat = parse_count("--seat", &self.seat, 0..=game.seats() as u64 - 1)? as usize;
        let seed = match &self.seed {
            Some(text) => parse_count("--seed", text, 0..=u64::MAX)?,
            None => {
                SystemTime::now().duration_since(UNIX_EPOCH).map_or(1, |now| now.as_micros() as u64 % 1_000_000_000)
            }
        };
        let mut seats: Vec<Option<AgentSpec>> = self.opponents(game, registry)?.into_iter().map(Some).collect();
        seats.insert(seat, None);
        let open = |path: &PathBuf| {
            let file = File::options().read(true).create(true).append(true).open(path);
            file.map_err(|cause| Error::bad_input(format!("cannot write {}: {cause}", path.display())))
        };
        let file = self.log.as_ref().map(open).transpose()?;

        let mut line = Vec::new();
        let played = with_game!(game, G => Session::<G>::new(&options, &seats, seed, registry)?.play(&mut line));
        if let (Some(mut file), Some(path)) = (file, &self.log) {
            append_line(&mut file, &line).map_err(|cause| Error::unwritable(path, &cause))?;
            say(format_args!("The game is saved in {}", path.display()))?;
        }
        played
    }

    fn opponents(&self, game: GameKind, registry: &Registry) -> Result<Vec<AgentSpec>> {
        let (room, default) = (game.seats() - 1, [DEFAULT_AGENT.to_owned()]);
        let mut agents = Vec::new();
        for text in if self.agents.is_empty() { &default[..] } else { &self.agents } {
            add_agents(&mut agents, text, game, registry)?;
        }
        if agents.len() > room {
            refuse!("{} has room for {}, not {}", game.name(), counted(room, "opponent"), agents.len());
        }
        Ok(agents.iter().cycle().take(room).cloned().collect())
    }
}

/// Starts a new line first, if the file's last one is open.
fn append_line(file: &mut File, line: &[u8]) -> io::Result<()> {
    let mut last = [b'\n'];
    if file.seek(SeekFrom::End(-1)).is_ok() {
        file.read_exact(&mut last)?;
    }
    file.write_all(&[if last == [b'\n'] { &b""[..] } else { b"\n" }, line].concat())
}

struct Session<'a, G: Words> {
    game: Match<G>,
    labels: Vec<&'a str>,
    names: Vec<String>,
    /// The person's seat has none.
    players: Vec<Option<(Player<G>, Rng)>>,
    person: Person<G>,
    halt: Halt,
}

impl<'a, G: Words> Session<'a, G> {
    fn new(options: &Settings, seats: &'a [Option<AgentSpec>], seed: u64, registry: &Registry) -> Result<Self> {
        let (halt, game) = (Halt::on_signals().and_on_hang_up(), Match::new(options, Unit::Game, seed, 0));
        let surroundings = Surroundings { halt: halt.clone(), ..Surroundings::default() };
        let labels: Vec<&str> = seats.iter().map(|agent| agent.as_ref().map_or(PERSON, |agent| &agent.label)).collect();
        let name = |(seat, agent): (usize, &Option<AgentSpec>)| match agent {
            None => PERSON.to_owned(),
            Some(agent) if labels.iter().filter(|&&label| label == agent.label).count() > 1 => {
                format!("{}-{seat}", agent.shown())
            }
            Some(agent) => agent.shown(),
        };
        let player = |(seat, agent): (usize, &Option<AgentSpec>)| {
            agent
                .as_ref()
                .map(|agent| Ok((registry.factory(agent, &surroundings)?.player()?, game.stream(seat, 0))))
                .transpose()
        };
        Ok(Self {
            names: seats.iter().enumerate().map(name).collect(),
            players: seats.iter().enumerate().map(player).collect::<Result<_>>()?,
            person: Person::new(adviser(DEFAULT_AGENT, registry)?, options, &halt),
            game,
            labels,
            halt,
        })
    }

    /// Plays until the game ends or the person leaves, and writes its line of the log either way.
    fn play(mut self, line: &mut Vec<u8>) -> Result<()> {
        let played = self.play_game();
        line.extend(format!("{}\n", self.game.to_log(&self.labels)).bytes());
        played
    }

    fn play_game(&mut self) -> Result<()> {
        let (target, seed) = (self.game.world().stakes.target, self.game.origin().0);
        show(&format!(
            "A game of {} to {target} points, with seed {seed}.{}\n{}",
            G::NAME,
            self.person.variants,
            person::HELP
        ))?;
        let width = self.names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        while let Some(position) = self.game.position() {
            if position.moves.is_empty() {
                let (number, dealer) = (self.game.hand_number() + 1, &self.names[position.dealer()]);
                show(&format!("\n=== Hand {number}, dealt by {dealer} ==="))?;
            }
            let name = &self.names[position.seat];
            let chosen = match &mut self.players[position.seat] {
                Some((player, rng)) => {
                    player.choose_in(self.game.world(), rng).map(Some).map_err(|fault| fault.at(name))
                }
                None => self.person.choose(&position, &self.names),
            };
            if self.halt.is_raised() {
                return Err(Error::interrupted("\nInterrupted."));
            }
            let Some(mv) = chosen? else { return say("You left the game.") };
            let consequence = consequence(&position, mv, &self.names);
            show(&format!(
                "  {name:>width$}: {mv}{}",
                if consequence.is_empty() { consequence } else { format!("  ({consequence})") }
            ))?;
            let number = self.game.hand_number();
            self.game.play(mv)?.into_iter().try_for_each(|event| self.announce(event, number))?;
        }
        Ok(())
    }

    /// Tells of the end of the hand of this number, or of the game.
    fn announce(&self, event: Event, number: usize) -> Result<()> {
        match (event, self.game.hands().nth(number)) {
            (Event::HandOver { points }, Some((hand, _))) => {
                show("\nThe hand is over.")?;
                for (seat, (name, total)) in self.names.iter().zip(self.game.scores()).enumerate() {
                    show(&format!("{name}: +{}, total {total} ({})", points[seat], G::result(hand, seat)))?;
                }
                Ok(())
            }
            (Event::GameOver { winner }, _) if self.players[winner..].iter().step_by(G::SIDES).any(Option::is_none) => {
                show("\nYou win the game!")
            }
            (Event::GameOver { winner }, _) => show(&format!("\n{} wins the game.", self.names[winner])),
            _ => Ok(()),
        }
    }
}

fn show(text: &str) -> Result<()> {
    say(paint(&wrap(text)))
}
