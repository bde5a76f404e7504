//! The files of a training: the folder that keeps it while it is unfinished, and the weights at the
//! end.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use tempfile::TempDir;

use crate::{
    disk::{Draft, Folder, behind_links, scratch_folder, set_aside},
    error::{Error, Result, refuse},
    learn::{
        Trainer,
        network::{Metadata, Weights},
    },
    run::{Context, Notice, slurm_job},
    text::{grouped, quoted},
};

/// Weights with no tensor, whose metadata says what the folder is for.
const PLAN: &str = "plan.safetensors";
/// The notes of a plan that hold the fields of [`Begun`].
const REPLACES: &str = "replaces";
const SLURM_JOB: &str = "slurm_job";
/// A run of the agent that is being modelled.
const WATCHED: &str = "watched";
/// The checkpoints of the two stages of a training.
pub(super) const IMITATION: &str = "imitation.safetensors";
pub(super) const PLAY: &str = "play.safetensors";
const CHECKPOINT_GAP: Duration = Duration::from_secs(10);
const NOTE_GAP: Duration = Duration::from_secs(2);
/// The note in a checkpoint of how many updates it has had.
const UPDATES: &str = "updates";
/// No trainer splits a batch into more parts.
const MOST_THREADS: usize = 8;

/// A training, as it was when it began.
pub(super) struct Begun {
    pub(super) metadata: Metadata,
    /// The checksum of the weights that the user told it to replace.
    pub(super) replaces: Option<String>,
    /// The last one that worked on it.
    pub(super) slurm_job: Option<String>,
}

impl Begun {
    /// The unfinished training of `out`, if there is one.
    pub(super) fn of(out: &Path) -> Result<Option<Self>> {
        let path = folder_for(out).join(PLAN);
        if !path.exists() {
            return Ok(None);
        }
        let mut metadata = Weights::read_any(&path)?.metadata;
        let replaces = metadata.notes.remove(REPLACES);
        let slurm_job = metadata.notes.remove(SLURM_JOB);
        Ok(Some(Self { metadata, replaces, slurm_job }))
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut metadata = self.metadata.clone();
        for (key, note) in [(REPLACES, &self.replaces), (SLURM_JOB, &self.slurm_job)] {
            metadata.notes.extend(note.clone().map(|note| (key.to_owned(), note)));
        }
        Weights::new(metadata).to_bytes()
    }
}

pub(super) struct Workspace {
    folder: Folder,
    begun: Begun,
    /// If the weights go to no file, nothing outlives the process.
    temporary: Option<TempDir>,
}

/// The folder that holds the unfinished training of `out`.
pub(crate) fn folder_for(out: &Path) -> PathBuf {
    let mut name = out.as_os_str().to_owned();
    name.push(".training");
    name.into()
}

/// The path as the value of an agent's parameter, which it must be able to be.
pub(crate) fn as_parameter(out: &Path) -> Result<&str> {
    let is_special = |letter: char| ",{}".contains(letter) || letter.is_control();
    match out.to_str().filter(|path| !path.contains(is_special) && path.trim() == *path) {
        Some(path) => Ok(path),
        None => refuse!(
            "no agent could name the weights {}: choose an --out of plain text, with no comma, no \
             brace and no space at either end",
            quoted(&out.to_string_lossy())
        ),
    }
}

/// The weights at `out`, if there are any. Anything else there, but for an empty file, is refused.
pub(crate) fn existing(out: &Path) -> Result<Option<Weights>> {
    let advice = "It is left as it is. Move it, or choose another name with --out.";
    match out.metadata() {
        _ if out.file_name().is_none()
            || out.as_os_str().to_string_lossy().ends_with(std::path::is_separator) =>
        {
            refuse!("--out needs the name of a file, not `{}`", out.display())
        }
        Ok(found) if !found.is_file() => refuse!("{} is not a plain file\n{advice}", out.display()),
        Ok(found) if found.len() > 0 => {
            Weights::read_any(out).map(Some).map_err(|why| why.hint(advice))
        }
        _ => Ok(None),
    }
}

impl Workspace {
    pub(super) fn temporary(metadata: Metadata, context: &Context) -> Result<Self> {
        let temporary = scratch_folder()?;
        let folder = Folder::lock(temporary.path(), context)?;
        let begun = Begun { metadata, replaces: None, slurm_job: None };
        Ok(Self { folder, begun, temporary: Some(temporary) })
    }

    /// Takes up earlier work, if `check` lets it. With `force`, any earlier work is dropped, and
    /// the weights at `out` will be replaced.
    pub(super) fn open(
        out: &Path,
        metadata: Metadata,
        force: bool,
        check: &dyn Fn(&Begun) -> Result<()>,
        context: &Context,
    ) -> Result<Self> {
        let folder = Folder::lock(&folder_for(out), context)?;
        let is_empty = folder.sweep()?;
        let begun = match Begun::of(out)? {
            None if !is_empty => refuse!(
                "{} is in the way, and holds no training; move it, or choose another name with \
                 --out",
                folder.path().display()
            ),
            Some(earlier) if !force => {
                check(&earlier).and(Ok(Begun { slurm_job: slurm_job(), ..earlier }))?
            }
            _ => {
                drop_work(&folder)?;
                let replaces = existing(out)?.filter(|_| force).map(|weights| weights.checksum());
                Begun { metadata, replaces, slurm_job: slurm_job() }
            }
        };
        folder.write(PLAN, &begun.to_bytes())?;
        Ok(Self { folder, begun, temporary: None })
    }

    pub(super) fn watched(&self) -> PathBuf {
        self.folder.path().join(WATCHED)
    }

    /// Runs a trainer to its end, from the checkpoint named `stage` if there is one.
    pub(super) fn run(
        &self,
        stage: &str,
        mut trainer: Box<dyn Trainer>,
        context: &Context,
    ) -> Result<Weights> {
        let path = self.folder.path().join(stage);
        let total = trainer.updates();
        let mut done = if path.exists() { self.restore(&path, &mut *trainer)? } else { 0 };
        if (1..total).contains(&done) {
            let percent = 100 * done / total;
            context.note(&format!("going on from the checkpoint, after {percent}% of the updates"));
        }
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(context.threads.min(MOST_THREADS)).build();
        let pool =
            pool.map_err(|cause| Error::fatal(format!("cannot start the threads: {cause}")))?;
        let mut saved = Instant::now();
        let mut noted = Instant::now();
        while done < total {
            let unit = "update";
            (context.notify)(Notice::Progress { played: done, total, unit, may_end_early: false });
            pool.install(|| trainer.update(done));
            done += 1;
            let is_halted = context.halt.is_raised();
            let is_due = is_halted || done == total || saved.elapsed() >= CHECKPOINT_GAP;
            if is_due && self.temporary.is_none() {
                let mut checkpoint = Weights::new(self.begun.metadata.clone());
                checkpoint.metadata.notes.insert(UPDATES.into(), done.to_string());
                trainer.save(&mut checkpoint);
                self.folder.write(stage, &checkpoint.to_bytes())?;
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
        let mut weights = Weights::new(self.begun.metadata.clone());
        trainer.finish(&mut weights);
        Ok(weights)
    }

    fn restore(&self, path: &Path, trainer: &mut dyn Trainer) -> Result<u64> {
        let mut restore = || {
            let mut checkpoint = Weights::read_any(path)?;
            let done = checkpoint.metadata.notes.remove(UPDATES).and_then(|done| done.parse().ok());
            let is_ours = checkpoint.metadata == self.begun.metadata;
            match done.filter(|&done| is_ours && done <= trainer.updates()) {
                Some(done) => trainer.restore(&checkpoint).and(Ok(done)),
                None => refuse!("{} is no checkpoint of this training", path.display()),
            }
        };
        restore().map_err(|why| why.hint("Delete it to start that part of the training again."))
    }

    /// Writes the finished weights, and only then gives up the work that led to them.
    pub(super) fn finish(self, out: &Path, weights: &Weights, context: &Context) -> Result<()> {
        let file = behind_links(out);
        let mut draft = Draft::of(&file)?;
        draft.add(&weights.to_bytes())?;
        // The name was free when the training began, which may be hours ago.
        let may_go = |found: Weights| self.begun.replaces == Some(found.checksum());
        if !existing(out).is_ok_and(|found| found.is_none_or(may_go)) {
            let name = Path::new(file.file_name().unwrap_or_default());
            set_aside(file.parent().unwrap_or(Path::new("")), name, context)?;
        }
        draft.commit().map(|()| remove(self.folder))
    }

    /// Removes what a process left that was killed after it had written the weights to `out`.
    pub(super) fn clear_up(out: &Path, metadata: &Metadata, context: &Context) {
        let path = folder_for(out);
        let Some(Ok(folder)) = path.is_dir().then(|| Folder::lock(&path, context)) else { return };
        let is_ours = Begun::of(out)
            .is_ok_and(|begun| begun.is_some_and(|begun| begun.metadata == *metadata));
        if is_ours || folder.sweep() == Ok(true) {
            remove(folder);
        }
    }
}

fn drop_work(folder: &Folder) -> Result<()> {
    let watched = folder.path().join(WATCHED);
    if watched.exists() {
        fs::remove_dir_all(&watched).map_err(|cause| Error::unwritable(&watched, &cause))?;
    }
    folder.remove(IMITATION)?;
    folder.remove(PLAY)
}

/// Whatever cannot be removed, or is not ours, stays.
fn remove(folder: Folder) {
    let path = folder.path().to_owned();
    let _ = drop_work(&folder).and_then(|()| folder.remove(PLAN));
    drop(folder);
    let _ = fs::remove_dir(path);
}
