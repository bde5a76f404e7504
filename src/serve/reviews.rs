//! Reviews of saved games, which grow as the page asks, and a person's record over all of them.

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    club::{Club, PATIENCE, Record},
    thinkers::{Desk, locked},
};
use crate::{
    agent::{AgentSpec, Registry},
    disk::{Draft, Lock},
    error::{Result, refuse},
    game::{Game, Match},
    protocol::LogLine,
    review::{Logged, Margins, Summary, Verdict, before_move},
    run::sha256,
    sitting::SavedGame,
    words::meanings,
};

/// How many choices are handed to the adviser at a time.
const AHEAD: usize = 64;
const FORMAT: u32 = 1;

/// What is kept of a finished game's review, since it may have taken a minute. Nothing is lost with
/// it, so one that cannot be read or written is simply worked out again.
#[derive(Default, Serialize, Deserialize)]
struct Kept {
    format: u32,
    verdicts: Vec<Verdict>,
    /// Whether the luck has been taken out, which leaves no margins against some opponents.
    is_measured: bool,
    margins: Option<Margins>,
}

/// One game under review.
struct Case<'a, G: Game> {
    club: &'a Club,
    game: Match<G>,
    logged: Logged,
    adviser: AgentSpec,
    path: PathBuf,
    kept: Kept,
}

fn logged(number: u64, line: &LogLine, seat: usize, registry: &Registry) -> Result<Logged> {
    Logged::new(number, line, Some(&line.seat_labels(seat + 1)[seat]), registry)
}

impl<'a, G: Game> Case<'a, G> {
    fn open(club: &'a Club, saved: &SavedGame, number: u64) -> Result<Self> {
        let game = saved.game::<G>()?;
        let adviser = club.adviser::<G>(&game.position_of(0).options())?;
        let pinned = adviser.clone().pinned(saved.kind, &club.registry, ".".as_ref())?;
        let reviewed = json!([env!("CARGO_PKG_VERSION"), pinned, saved.text]).to_string();
        let name = format!("{}.json", &sha256(reviewed.as_bytes())[..32]);
        let path = club.shelf.folder.join(".reviews").join(name);
        let logged = logged(number, &saved.line, saved.seat, &club.registry)?;
        let kept = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let fits = |kept: &Kept| {
            kept.format == FORMAT
                && kept.verdicts.len() == logged.choices.len()
                && kept.verdicts.iter().all(Verdict::is_sound)
        };
        let kept = kept.filter(fits).unwrap_or_default();
        Ok(Self { club, game, logged, adviser, path, kept })
    }

    fn keep(&mut self) {
        self.kept.format = FORMAT;
        let write = || {
            let _ = self.path.parent().map(fs::create_dir_all);
            let _lock = Lock::on_file(&self.path, &|| Ok(()))?;
            let mut draft = Draft::of(&self.path)?;
            draft.add(json!(self.kept).to_string().as_bytes())?;
            draft.commit()
        };
        let _ = write();
    }

    /// Takes in the verdicts that are ready, asks for the next, and says whether all are there.
    fn judge(&mut self, thread: &str) -> Result<bool> {
        if self.kept.format == FORMAT {
            self.logged.verdicts.clone_from(&self.kept.verdicts);
            return Ok(true);
        }
        let mut missing = 0;
        for choice in &self.logged.choices {
            let turn = before_move(&self.game, choice.hand, choice.turn);
            let (world, played) = turn.expect("the move was replayed");
            let position = world.position_of(choice.seat);
            match self.club.verdict(thread, choice.hand, &position, Some(played), Duration::ZERO)? {
                Some(verdict) if missing == 0 => self.logged.verdicts.push(verdict),
                _ if missing == AHEAD => break,
                _ => missing += 1,
            }
        }
        if missing == 0 && self.game.is_over() {
            self.kept.verdicts.clone_from(&self.logged.verdicts);
            self.keep();
        }
        Ok(missing == 0)
    }

    /// Says whether the luck-free margins are there, if there are any.
    fn take_out_luck(&mut self, saved: &SavedGame) -> Result<bool> {
        if !self.kept.is_measured {
            let text = saved.text.clone();
            let seat = saved.seat;
            let measure = move |desk: &mut Desk| {
                let mut logged = logged(1, &LogLine::parse(&text)?, seat, &desk.registry)?;
                logged.take_out_luck(&desk.registry);
                Ok(logged.margins.and_then(Result::ok))
            };
            let question = ("luck", &saved.text);
            let asked = self.club.thinkers.ask("luck", &question, Duration::ZERO, measure)?;
            let Some(margins) = asked else { return Ok(false) };
            self.kept.margins = margins;
            self.kept.is_measured = true;
            self.keep();
        }
        self.logged.margins = self.kept.margins.map(Ok);
        Ok(true)
    }

    fn progress(&self) -> [usize; 2] {
        [self.logged.verdicts.len(), self.logged.choices.len()]
    }
}

/// The other seats' cards are sent only if they are asked for, and the game is over.
pub(super) fn review<G: Game>(club: &Club, saved: &SavedGame, reveal: bool) -> Result<Value> {
    let mut case = Case::<G>::open(club, saved, 1)?;
    let is_done = case.judge("review")?;
    if is_done && case.game.is_over() {
        // This is slow against a solver, so it starts before the record is asked for.
        case.take_out_luck(saved)?;
    }
    case.logged.sight.is_open = reveal && case.game.is_over();
    let mut summary = Summary::new(1);
    summary.credit(&case.adviser.label);
    summary.add(&case.logged);
    let hands: Vec<usize> = (0..=case.game.hand_number()).collect();
    Ok(json!({
        "games": [case.logged.draw(&hands)],
        "summary": is_done.then(|| summary.draw()),
        "can_reveal": case.game.is_over(),
        "thinking": !is_done,
        "progress": case.progress(),
    }))
}

pub(super) fn try_move<G: Game>(
    club: &Club,
    saved: &SavedGame,
    hand: usize,
    turn: usize,
    text: &str,
) -> Result<Value> {
    let made = before_move(&saved.game::<G>()?, hand, turn);
    let Some((world, _)) = made.filter(|(world, _)| world.to_move() == Some(saved.seat)) else {
        refuse!("only a move of yours that has been made can be tried another way")
    };
    let position = world.position_of(saved.seat);
    let tried = meanings(position.view, text)?[0];
    let verdict = club.verdict("trial", hand, &position, Some(tried), PATIENCE)?;
    Ok(json!({ "thinking": verdict.is_none(), "verdict": verdict }))
}

/// Adds up the finished games without a hint or an undo, as many as a short wait allows.
pub(super) fn record<G: Game>(club: &Club) -> Result<Value> {
    let (mut games, _) = club.shelf.list()?;
    games.retain(|spine| spine.game.name() == G::NAME && spine.is_over && !spine.is_aided);
    games.reverse();
    let mut records = locked(&club.records);
    let record = records.entry(G::NAME).or_default();
    let mut counted = record.games.iter().enumerate();
    let is_there = |(place, (id, hash)): (usize, &(String, u128))| {
        games.get(place).is_some_and(|spine| spine.id == *id && spine.hash == *hash)
    };
    if !counted.all(is_there) {
        *record = Record::default();
    }
    let asked = Instant::now();
    let mut part_done = 0.0;
    while let Some(spine) = games.get(record.games.len()).filter(|_| asked.elapsed() < PATIENCE) {
        let saved = club.shelf.take(&spine.id)?;
        let mut case = Case::<G>::open(club, &saved, record.games.len() as u64 + 1)?;
        if !case.judge("record")? {
            let [done, all] = case.progress();
            part_done = done as f64 / all.max(1) as f64;
            break;
        }
        record.summary.credit(&case.adviser.label);
        record.summary.add(&case.logged);
        record.games.push((spine.id.clone(), spine.hash));
    }
    while record.measured < record.games.len() && asked.elapsed() < PATIENCE {
        let saved = club.shelf.take(&record.games[record.measured].0)?;
        let mut case = Case::<G>::open(club, &saved, 1)?;
        if !case.take_out_luck(&saved)? {
            break;
        }
        record.summary.add_margins(&case.logged, saved.seat);
        record.measured += 1;
    }
    let steps = record.games.len() + record.measured;
    Ok(json!({
        "summary": (!record.games.is_empty()).then(|| record.summary.draw()),
        "ids": record.games.iter().map(|(id, _)| id.as_str()).collect::<Value>(),
        "thinking": record.measured < games.len(),
        "steps": steps,
        "progress": [steps as f64 + part_done, 2.0 * games.len() as f64],
    }))
}
