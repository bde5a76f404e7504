//! `cardlab serve`.

use std::{
    io::{self, IsTerminal, Write},
    net::{IpAddr, SocketAddr},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use tempfile::NamedTempFile;

use super::{
    adviser::{check_agent, resolve, strongest},
    console::{note, say},
    flags::parse_seed,
};
use crate::{
    agent::{AgentSpec, Registry},
    error::Result,
    game::GameKind,
    halt::Halt,
    serve::{Club, Door, Roster},
    text::{parse_count, printable},
};

/// Play, follow a real table, and review your games, in a browser
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// The port; 0 takes a free one
    #[arg(long, value_name = "P", default_value = "5152")]
    port: String,
    /// The address to listen on. Any but the loopback lets other machines in, without encryption
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
    /// The folder of your games
    #[arg(long, value_name = "DIR", default_value = "cardlab-games")]
    games: PathBuf,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Offer this opponent too, such as a bot, or an agent with parameters
    #[arg(long = "agent", value_name = "AGENT")]
    agents: Vec<String>,
    /// Who gives hints and reviews (default: solver, or else expert, or else ismcts)
    #[arg(long, value_name = "AGENT")]
    adviser: Option<String>,
    /// The seed of the decks, which differ from game to game (default: a secret one for each)
    #[arg(long, value_name = "S")]
    seed: Option<String>,
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        let port = parse_count("--port", &self.port, 0..=u16::MAX.into())? as u16;
        let seed = self.seed.as_deref().map(parse_seed).transpose()?;
        check_agent(self.adviser.as_deref(), registry)?;
        let games = registry.games();
        for text in &self.agents {
            let tried = games.iter().map(|&game| AgentSpec::parse(text, game, registry));
            tried.reduce(|found, other| found.or_else(|why| other.or(Err(why)))).transpose()?;
        }
        let rosters = games.into_iter().map(|game| self.roster(game, registry)).collect();
        let door = Door::open(SocketAddr::new(self.host, port))?;
        let club = Club::new(registry, rosters, &self.games, seed)?;
        let halt = Halt::on_signals().and_on_hang_up();
        say(door.address())?;
        let folder = printable(&self.games.display().to_string());
        note(&format!("Open that address. Games are saved in {folder}. Ctrl-C stops the server."));
        let opens = !self.no_open && io::stdout().is_terminal();
        let _signpost = opens.then(|| open_browser(&door.address(), &self.games));
        door.serve(&club, &halt)
    }

    fn roster(&self, game: GameKind, registry: &Registry) -> Roster {
        let agent = |text: &str| AgentSpec::parse(text, game, registry).ok();
        let named = self.agents.iter().map(String::as_str);
        let built_in = registry.agents(game).map(|about| about.name.as_str());
        let advisers = [self.adviser.as_deref(), Some("solver"), Some(strongest(game, registry))];
        let adviser = |text| resolve(Some(text), game, registry).ok();
        Roster {
            game,
            opponents: named.chain(built_in).filter_map(agent).collect(),
            advisers: advisers.into_iter().flatten().filter_map(adviser).collect(),
        }
    }
}

/// Other users can read a command line, so the browser gets the token through a private file.
fn open_browser(address: &str, folder: &Path) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix("open-").suffix(".html").tempfile_in(folder)?;
    write!(file, r#"<meta http-equiv="refresh" content="0; url={address}">"#)?;
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let mut command = Command::new(opener);
    command.arg(file.path()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(file)
}
