//! The folder of saved games. It is all that the server knows of them, so that a reload, a second
//! tab and a restart find the same.

use std::{
    collections::HashMap,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::{SystemTime, UNIX_EPOCH},
};

use serde::Serialize;

use super::thinkers::locked;
use crate::{
    agent::Registry,
    error::{Error, Result, refuse},
    game::{Game, GameKind},
    rng::wide_hash,
    sitting::{SavedGame, save},
    text::{grouped, quoted},
};

const MOST_GAMES: usize = 1000;
/// The most bytes in one log.
const LOG_LIMIT: u64 = 16 << 20;

/// What the list of games says of one.
#[derive(Clone, Serialize)]
pub(super) struct Spine {
    /// The name of its log, a colon, and its number there.
    pub(super) id: String,
    pub(super) game: GameKind,
    agents: Vec<String>,
    own: usize,
    sides: usize,
    scores: Vec<i32>,
    winner: Option<usize>,
    pub(super) is_over: bool,
    /// Whether the person had a hint or an undo.
    pub(super) is_aided: bool,
    /// When its log was written, in seconds since 1970.
    time: u64,
    #[serde(skip)]
    pub(super) hash: u128,
}

impl Spine {
    pub(super) fn of<G: Game>(saved: &SavedGame, id: String, time: u64) -> Result<Self> {
        let game = saved.game::<G>()?;
        Ok(Self {
            id,
            game: saved.kind,
            agents: saved.line.seat_labels(G::SEATS),
            own: saved.seat,
            sides: G::SIDES,
            scores: game.signed_scores(),
            winner: game.winner(),
            is_over: game.is_over(),
            is_aided: saved.line.aids().any(),
            time,
            hash: wide_hash(&saved.text),
        })
    }
}

/// The part of a game that reads its spines.
pub(super) type ReadSpine = fn(&SavedGame, String, u64) -> Result<Spine>;

/// The games of one log, as it was at that time and with that size.
struct Scanned {
    stamp: (SystemTime, u64),
    spines: Result<Vec<Spine>>,
}

pub(super) struct Shelf {
    pub(super) folder: PathBuf,
    registry: Arc<Registry>,
    scanned: Mutex<HashMap<String, Scanned>>,
}

impl Shelf {
    pub(super) fn new(folder: &Path, registry: Arc<Registry>) -> Result<Self> {
        fs::create_dir_all(folder).map_err(|cause| Error::unwritable(folder, &cause))?;
        Ok(Self { folder: folder.to_owned(), registry, scanned: Mutex::default() })
    }

    fn logs(&self) -> Result<Vec<String>> {
        let entries = fs::read_dir(&self.folder);
        let entries = entries.map_err(|cause| Error::unreadable(&self.folder, &cause))?;
        let names = entries.flatten().flat_map(|entry| entry.file_name().into_string());
        Ok(names.filter(|name| name.ends_with(".jsonl")).collect())
    }

    fn each_game(&self, log: &str, take: impl FnMut(SavedGame) -> Result<()>) -> Result<()> {
        let path = self.folder.join(log);
        if path.metadata().is_ok_and(|file| file.len() > LOG_LIMIT) {
            refuse!("{} is larger than the limit of {} MB", path.display(), LOG_LIMIT >> 20);
        }
        SavedGame::each(&path, &self.registry, take)
    }

    /// The latest games, the last first, and what is wrong with any log.
    pub(super) fn list(&self) -> Result<(Vec<Spine>, Vec<String>)> {
        let mut scanned = locked(&self.scanned);
        let mut earlier = std::mem::take(&mut *scanned);
        let mut all = Vec::new();
        let mut problems = Vec::new();
        let mut logs = self.logs()?;
        logs.sort();
        for log in logs {
            let Ok(file) = self.folder.join(&log).metadata() else { continue };
            let stamp = (file.modified().unwrap_or(UNIX_EPOCH), file.len());
            let known = earlier.remove(&log).filter(|known| known.stamp == stamp);
            let known =
                known.unwrap_or_else(|| Scanned { stamp, spines: self.scan(&log, stamp.0) });
            match &known.spines {
                Ok(spines) => all.extend_from_slice(spines),
                Err(why) => problems.push(why.to_string()),
            }
            scanned.insert(log, known);
        }
        all.sort_by_key(|spine| spine.time);
        all.reverse();
        if all.len() > MOST_GAMES {
            problems.push(format!("Only the latest {} games count.", grouped(MOST_GAMES as u64)));
            all.truncate(MOST_GAMES);
        }
        Ok((all, problems))
    }

    fn scan(&self, log: &str, time: SystemTime) -> Result<Vec<Spine>> {
        let time = time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs());
        let mut spines = Vec::new();
        self.each_game(log, |saved| {
            let read: &ReadSpine = self.registry.part(saved.kind);
            read(&saved, format!("{log}:{}", saved.number), time).map(|spine| spines.push(spine))
        })?;
        Ok(spines)
    }

    /// A request names no path: an id is only ever compared with what the folder holds.
    fn log_of(&self, id: &str) -> Result<String> {
        let wanted = id.rsplit_once(':').map(|(log, _)| log);
        self.logs()?.into_iter().find(|log| Some(log.as_str()) == wanted).ok_or_else(|| absent(id))
    }

    pub(super) fn take(&self, id: &str) -> Result<SavedGame> {
        let log = self.log_of(id)?;
        let mut found = None;
        self.each_game(&log, |saved| {
            found = found.take().or((format!("{log}:{}", saved.number) == id).then_some(saved));
            Ok(())
        })?;
        found.ok_or_else(|| absent(id))
    }

    /// Fails if the game is no longer as it was `taken`.
    pub(super) fn put_back(&self, id: &str, taken: &SavedGame, line: &str) -> Result<()> {
        save(&self.folder.join(self.log_of(id)?), line, Some(&taken.text)).map(drop)
    }

    /// Starts a new log with the line that `make` gives for its number. Returns the game's id.
    pub(super) fn add(&self, make: impl FnOnce(u64) -> String) -> Result<String> {
        let logs = self.logs()?;
        if logs.len() >= MOST_GAMES {
            refuse!(
                "{} holds {} games, which is the limit; move some, or name another folder with \
                 --games",
                self.folder.display(),
                grouped(MOST_GAMES as u64)
            );
        }
        let number_of =
            |log: &String| log.strip_prefix("game-")?.strip_suffix(".jsonl")?.parse::<u32>().ok();
        let mut number = u64::from(logs.iter().filter_map(number_of).max().unwrap_or(0));
        loop {
            number += 1;
            let log = format!("game-{number:04}.jsonl");
            let path = self.folder.join(&log);
            match File::create_new(&path) {
                Ok(_) => return save(&path, &make(number), None).map(|_| format!("{log}:1")),
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(Error::unwritable(&path, &cause)),
            }
        }
    }
}

fn absent(id: &str) -> Error {
    Error::bad_input(format!("there is no saved game {}", quoted(id)))
}
