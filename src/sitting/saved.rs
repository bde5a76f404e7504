//! A person's games in their log.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{PERSON, SeatedAgents};
use crate::{
    agent::{AgentSpec, Registry},
    disk::{Draft, Lock, behind_links},
    error::{Error, Result, refuse},
    game::{Game, GameKind, Match},
    protocol::{LOG_LINE_LIMIT, LogLine},
    text::{Lines, quoted},
};

/// Where a game goes that has no log, or whose log cannot take it.
const USUAL_LOG: &str = "cardlab-games";

/// A person's game, as a log has it.
pub(crate) struct SavedGame {
    pub(crate) text: String,
    pub(crate) line: LogLine,
    pub(crate) kind: GameKind,
    /// The person's.
    pub(crate) seat: usize,
    /// By seat, the text that gives each agent.
    players: Vec<Option<String>>,
    /// Its place among the games of its log, from 1.
    pub(crate) number: u64,
    place: String,
}

/// By seat, the text that gives each agent, and none for a person.
fn players(line: &LogLine, text: &str) -> Vec<Option<String>> {
    // A log of 0.1.0 has only the labels. There, a run's lines are finished and have no seed.
    let has_seed =
        || serde_json::from_str::<Value>(text).is_ok_and(|line| line["seed"].is_string());
    let may_be_played =
        || line.unfinished == Some(true) || (line.definition(0).is_none() && has_seed());
    let agent = |label: &String| (label != PERSON || !may_be_played()).then(|| label.clone());
    line.players().unwrap_or_else(|| line.labels().iter().map(agent).collect())
}

/// The seat of the person, if one played this game.
pub(crate) fn person_in(line: &LogLine) -> Option<usize> {
    players(line, line.text()).iter().position(Option::is_none)
}

impl SavedGame {
    /// Passes on each game of a log that a person played.
    pub(crate) fn each(
        path: &Path,
        registry: &Registry,
        mut take: impl FnMut(Self) -> Result<()>,
    ) -> Result<()> {
        let mut lines = open(path)?;
        let mut number = 0;
        while let Some(text) = lines.next_line()? {
            number += 1;
            let place = lines.place();
            let line = LogLine::parse(&text).map_err(|why| why.at(&place))?;
            let players = players(&line, &text);
            let kind = registry.find_game(line.game()).map_err(|why| why.at(&place))?;
            if let Some(seat) = players.iter().position(Option::is_none)
                && players.len() == kind.seats()
            {
                take(Self { text, line, kind, seat, players, number, place })?;
            }
        }
        Ok(())
    }

    /// The last one that was left unfinished, of this game or of any.
    pub(crate) fn last_left(
        path: &Path,
        game: Option<GameKind>,
        registry: &Registry,
    ) -> Result<Self> {
        let mut last = None;
        Self::each(path, registry, |saved| {
            if saved.line.unfinished == Some(true) && game.is_none_or(|game| game == saved.kind) {
                last = Some(saved);
            }
            Ok(())
        })?;
        let which = game.map_or(String::new(), |game| format!(" of {}", game.name()));
        let lack = format!("{} holds no game{which} that you left unfinished", path.display());
        last.ok_or(Error::bad_input(lack))
    }

    /// Its agents. A log may come from anyone, so a program must be one of those that the user has
    /// `named` again.
    pub(crate) fn seats(&self, named: &[AgentSpec], registry: &Registry) -> Result<SeatedAgents> {
        let agent = |text: &String| match AgentSpec::parse(text, self.kind, registry)? {
            agent if agent.command.is_some() && !named.contains(&agent) => {
                refuse!("{} is a program, which a log may not start", quoted(text))
            }
            agent => Ok(agent),
        };
        self.players.iter().map(|text| text.as_ref().map(agent).transpose()).collect()
    }

    pub(crate) fn game<G: Game>(&self) -> Result<Match<G>> {
        self.line.replay(&mut |_| ()).map_err(|why| why.at(&self.place))
    }
}

fn open(path: &Path) -> Result<Lines> {
    if !is_plain(path) {
        refuse!("{} is not a plain file", path.display());
    }
    Lines::open(path, LOG_LINE_LIMIT)
}

fn is_plain(path: &Path) -> bool {
    let names_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
    path != Path::new("-")
        && !names_folder
        && path.metadata().ok().is_none_or(|file| file.is_file())
}

/// Passes on each game of a log that `play` may add to: a new one, or one with a person's game.
fn read_games(path: &Path, mut take: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let place = path.display();
    match path.metadata() {
        Err(_) if is_plain(path) => return Ok(()),
        Ok(file) if file.permissions().readonly() => refuse!("{place} is read-only"),
        _ => {}
    }
    let foreign = |why: Error| {
        why.hint("`play` adds only to a log of your own games, so it is left as it is.")
    };
    let mut lines = open(path)?;
    let mut is_empty = true;
    let mut has_person = false;
    while let Some(text) = lines.next_line().map_err(foreign)? {
        let line = LogLine::parse(&text).map_err(|why| foreign(why.at(lines.place())))?;
        is_empty = false;
        has_person = has_person || players(&line, &text).contains(&None);
        take(&text)?;
    }
    if !is_empty && !has_person {
        return Err(foreign(Error::bad_input(format!("{place} holds only the games of agents"))));
    }
    Ok(())
}

/// Refuses a file that [`save`] would refuse, and changes nothing.
pub(crate) fn check_log(path: &Path) -> Result<()> {
    read_games(path, |_| Ok(()))?;
    let file = behind_links(path);
    let tried = Lock::on_file(&file, &|| Ok(())).and_then(|_lock| Draft::of(&file).map(drop));
    tried.map_err(|why| Error::bad_input(why.to_string()))
}

/// The logs in the current folder that can take a game, in the order to try them.
pub(crate) fn usual_logs() -> impl Iterator<Item = PathBuf> {
    let numbered = (2..10).map(|number| format!("{USUAL_LOG}-{number}.jsonl"));
    let names = [format!("{USUAL_LOG}.jsonl")].into_iter().chain(numbered);
    names.map(PathBuf::from).filter(|path| check_log(path).is_ok())
}

/// Writes the log anew, with a game in the place of its `earlier` line or else at the end. Returns
/// the game's number.
pub(crate) fn save(path: &Path, line: &str, earlier: Option<&str>) -> Result<u64> {
    let file = behind_links(path);
    let _lock = Lock::on_file(&file, &|| Ok(()))?;
    let mut draft = Draft::of(&file)?;
    let mut games = 0;
    let mut place = None;
    read_games(path, |text| {
        games += 1;
        let is_place = place.is_none() && earlier == Some(text);
        place = place.or(is_place.then_some(games));
        draft.add(format!("{}\n", if is_place { line } else { text }).as_bytes())
    })?;
    match earlier {
        None => draft.add(format!("{line}\n").as_bytes())?,
        Some(_) if place.is_none() => {
            let clash = format!("this game was changed in {} while you played", path.display());
            return Err(Error::failed(clash));
        }
        Some(_) => {}
    }
    draft.commit().and(Ok(place.unwrap_or(games + 1)))
}
