//! The files of a training: the folder that keeps it while it is unfinished, and the weights at the end.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use tempfile::TempDir;

use super::trainer::Trainer;
use crate::{
    agents::network::{Metadata, Weights},
    error::{Error, Result, refuse},
    run::{Context, Notice},
    text::grouped,
};

/// Weights with no tensor, whose metadata says what the folder is for. It is also the lock.
const PLAN: &str = "plan.safetensors";
/// A run of the agent that is being modelled.
const WATCHED: &str = "watched";
const CHECKPOINT_GAP: Duration = Duration::from_secs(10);
const NOTE_GAP: Duration = Duration::from_secs(2);
/// The note in a checkpoint of how many updates it has had.
const UPDATES: &str = "updates";

/// The parts of a training, each with a checkpoint of its own.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    Imitation,
    Play,
}

impl Stage {
    fn checkpoint(self) -> &'static str {
        match self {
            Self::Imitation => "imitation.safetensors",
            Self::Play => "play.safetensors",
        }
    }
}

pub(super) struct Workspace {
    folder: PathBuf,
    metadata: Metadata,
    _lock: Option<File>,
    /// If the weights go to no file, nothing outlives the process.
    temporary: Option<TempDir>,
}

/// The folder that holds the unfinished training of `out`.
pub(crate) fn folder_for(out: &Path) -> PathBuf {
    let mut name = out.as_os_str().to_owned();
    name.push(".training");
    name.into()
}

/// The weights at `out`, if there are any. Anything else there, but for an empty file, is refused.
pub(crate) fn existing(out: &Path) -> Result<Option<Weights>> {
    let advice = "It is left as it is. Move it, or choose another name with --out.";
    match out.metadata() {
        _ if out.file_name().is_none() || out.as_os_str().to_string_lossy().ends_with(std::path::is_separator) => {
            refuse!("--out needs the name of a file, not `{}`", out.display())
        }
        Ok(found) if !found.is_file() => refuse!("{} is not a plain file\n{advice}", out.display()),
        Ok(found) if found.len() > 0 => Weights::read_any(out).map(Some).map_err(|why| why.hint(advice)),
        _ => Ok(None),
    }
}

/// Replaces a file in one step, so that a reader or a crash never meets half of it.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = crate::disk::Draft::of(&path.canonicalize().unwrap_or_else(|_| path.to_owned()))?;
    draft.add(bytes)?;
    draft.commit()
}

impl Workspace {
    /// Takes up earlier work on the same training. With `afresh`, any earlier work is dropped.
    pub(super) fn open(out: Option<&Path>, metadata: Metadata, afresh: bool) -> Result<Self> {
        let Some(out) = out else {
            let temporary = tempfile::tempdir().map_err(|cause| Error::unwritable(&std::env::temp_dir(), &cause))?;
            return Ok(Self { folder: temporary.path().to_owned(), metadata, _lock: None, temporary: Some(temporary) });
        };
        let folder = folder_for(out);
        let (plan, place) = (folder.join(PLAN), folder.display());
        let unusable = |cause: io::Error| Error::bad_input(format!("cannot use the folder {place}: {cause}"));
        fs::create_dir_all(&folder).map_err(unusable)?;
        if !plan.exists() {
            if fs::read_dir(&folder).map_err(unusable)?.next().is_some() {
                refuse!("{place} is in the way, and holds no training; move it, or choose another name with --out");
            }
            replace(&plan, &Weights::new(metadata.clone()).to_bytes())?;
        }
        let earlier = Weights::read_any(&plan)?.metadata;
        let lock = File::options().append(true).open(&plan).map_err(unusable)?;
        // Some cluster file systems have no locks, and a training there is better than none.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            refuse!("another cardlab process is training in {place}");
        }
        if earlier != metadata && !afresh {
            let why = if earlier.command == metadata.command { ", with other files or agents" } else { "" };
            refuse!(
                "{place} holds another unfinished training{why}: {}\nFinish that, or delete the folder.",
                earlier.command
            );
        }
        let workspace = Self { folder, metadata: metadata.clone(), _lock: Some(lock), temporary: None };
        if afresh {
            workspace.remove();
            return Self::open(Some(out), metadata, false);
        }
        Ok(workspace)
    }

    pub(super) fn watched(&self) -> PathBuf {
        self.folder.join(WATCHED)
    }

    /// Runs a trainer to its end, from its checkpoint if there is one.
    pub(super) fn run(&self, stage: Stage, mut trainer: Box<dyn Trainer>, context: &Context) -> Result<Weights> {
        let (path, total) = (self.folder.join(stage.checkpoint()), trainer.updates());
        let mut done = if path.exists() { self.restore(&path, &mut *trainer)? } else { 0 };
        if (1..total).contains(&done) {
            context.note(&format!("going on from the checkpoint, after {}% of the updates", 100 * done / total));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(context.threads.min(MOST_THREADS)).build();
        let pool = pool.map_err(|cause| Error::fatal(format!("cannot start the threads: {cause}")))?;
        let (mut saved, mut noted) = (Instant::now(), Instant::now());
        while done < total {
            (context.notify)(Notice::Progress { played: done, total, unit: "update", may_end_early: false });
            pool.install(|| trainer.update(done));
            done += 1;
            let is_halted = context.halt.is_raised();
            if self.temporary.is_none() && (is_halted || done == total || saved.elapsed() >= CHECKPOINT_GAP) {
                let mut checkpoint = Weights::new(self.metadata.clone());
                checkpoint.metadata.notes.insert(UPDATES.into(), done.to_string());
                trainer.save(&mut checkpoint);
                replace(&path, &checkpoint.to_bytes())?;
                saved = Instant::now();
            }
            if is_halted {
                return Err(Error::interrupted("Interrupted."));
            }
            if done == total || (done % total.div_ceil(10) == 0 && noted.elapsed() >= NOTE_GAP) {
                context.note(&format!("{} of {} updates", grouped(done), grouped(total)));
                noted = Instant::now();
            }
        }
        trainer.remark().inspect(|remark| context.note(remark));
        let mut weights = Weights::new(self.metadata.clone());
        trainer.finish(&mut weights);
        Ok(weights)
    }

    fn restore(&self, path: &Path, trainer: &mut dyn Trainer) -> Result<u64> {
        let mut restore = || {
            let mut checkpoint = Weights::read_any(path)?;
            let done = checkpoint.metadata.notes.remove(UPDATES).and_then(|done| done.parse().ok());
            match done.filter(|&done| done <= trainer.updates() && checkpoint.metadata == self.metadata) {
                Some(done) => trainer.restore(&checkpoint).and(Ok(done)),
                None => refuse!("{} is no checkpoint of this training", path.display()),
            }
        };
        restore().map_err(|why| why.hint("Delete it to start that part of the training again."))
    }

    /// Writes the finished weights, and only then gives up the work that led to them.
    pub(super) fn finish(self, out: &Path, weights: &Weights) -> Result<()> {
        existing(out)?;
        replace(out, &weights.to_bytes()).map(|()| self.remove())
    }

    /// Whatever cannot be removed, or is not ours, stays.
    fn remove(self) {
        let _ = fs::remove_dir_all(self.watched());
        for name in [Stage::Imitation.checkpoint(), Stage::Play.checkpoint(), PLAN] {
            let _ = fs::remove_file(self.folder.join(name));
        }
        let _ = fs::remove_dir(&self.folder);
    }
}

/// No trainer splits a batch into more parts.
const MOST_THREADS: usize = 8;
