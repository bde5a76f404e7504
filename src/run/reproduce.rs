//! Playing a finished run again from its manifest, and comparing.

use std::{
    fs::File,
    io::{BufRead, BufReader, Write},
    path::Path,
};

use serde_json::Value;

use super::{
    Job, Means,
    manifest::{Manifest, block_hash},
    meter::{Meter, note},
    stream::{LOG, Mark, Marker, header, part_of},
};
use crate::{
    arena::{self, Plan, Progress, Text},
    error::{Error, Result, refuse},
    experiment::{BLOCKS, Deals, check_exec_allowed},
    output::Results,
    rng::Key,
    text::{counted, listed, printable, quoted},
};

/// Says what was found identical. It writes nothing in `folder`.
pub(crate) fn reproduce(folder: &Path, sample: Option<u64>, allow_exec: bool, means: &Means) -> Result<String> {
    let manifest = Manifest::read(folder)?;
    if manifest.job.shard.is_some() {
        refuse!("{} is one shard; `cardlab merge` the shards, then reproduce the whole run", folder.display());
    }
    let stored = &manifest.job.experiment;
    check_exec_allowed(stored.everyone(), allow_exec).map_err(|why| why.at(folder.display()))?;
    let job = Job {
        experiment: stored.renewed(means.registry).map_err(|why| why.at(folder.display()))?,
        ..manifest.job.clone()
    };
    let absent: Vec<&String> = manifest.files.keys().filter(|name| !folder.join(name).exists()).collect();
    if !absent.is_empty() {
        note(&format!("note: only the manifest's hash is there for {}", printable(&listed(absent, "and"))));
    }
    if let Some(way) = job.exec_folder.as_ref().filter(|_| job.exec_folder(folder).is_none()) {
        let expected = printable(&folder.join(way).display().to_string());
        note(&format!("note: the bots ran from {expected}, which is not there, so they run from the current folder"));
    }
    let changes = job.experiment.revision_changes(stored);
    let check = Check { folder, manifest: &manifest, job: &job, exec_folder: &job.working_folder(folder), means };
    let found = match sample {
        Some(blocks) => check.sample(blocks),
        None => check.whole(),
    };
    match found {
        Err(why) if why.exit_status() == 1 && !changes.is_empty() => Err(why.hint(format_args!(
            "The likely cause: {}. The run was made by cardlab {}.",
            listed(changes, "and"),
            quoted(&manifest.version)
        ))),
        found => found,
    }
}

struct Check<'a> {
    folder: &'a Path,
    manifest: &'a Manifest,
    job: &'a Job,
    exec_folder: &'a Path,
    means: &'a Means<'a>,
}

fn differs(message: String) -> Error {
    Error::failed(format!("not reproduced: {message}"))
}

fn mismatch(name: &str) -> Error {
    differs(format!("{name} does not match the hash in the manifest"))
}

const SAVED_AGAIN: &str = "Its rows are right, and playing again gives that hash. So the file was saved again, \
with other line endings, encoding or columns.";

impl Check<'_> {
    fn play(&self, plan: &Plan, mut take: impl FnMut(&Text) -> Result<()>) -> Result<Progress> {
        let mut progress = Progress::new(plan.experiment, &plan.schedule);
        let mut meter = Meter::new(plan, 0, self.means.quiet);
        arena::play(plan, &mut progress, &self.means.interrupt, &mut |progress, text| {
            meter.update(progress.games);
            take(text)
        })?;
        if progress.is_complete(plan) {
            Ok(progress)
        } else {
            Err(Error::interrupted("interrupted before the check was done"))
        }
    }

    /// The mark of a stored file, or `None` if it was left out and only its hash remains.
    fn stored_mark(&self, name: &str) -> Result<Option<Mark>> {
        let path = self.folder.join(name);
        path.exists().then(|| Mark::of_file(&path, &self.means.interrupt)).transpose()
    }

    fn sample(&self, wanted: u64) -> Result<String> {
        let end = self.manifest.deals.min(self.job.experiment.size.count());
        let mut blocks: Vec<u64> = (0..end.min(BLOCKS as u64)).collect();
        let all = blocks.len();
        Key::new("sample", self.job.experiment.seed).stream().shuffle(&mut blocks);
        blocks.truncate(wanted as usize);
        blocks.sort_unstable();
        if blocks.is_empty() {
            refuse!("the manifest is damaged: it records no deals");
        }

        let mut job = Job { per_game: false, log: false, ..self.job.clone() };
        job.experiment.sprt = None;
        let plan =
            Plan { deals: Deals::Blocks { blocks: blocks.clone(), end }, ..job.plan(self.exec_folder, self.means) };
        let progress = self.play(&plan, |_| Ok(()))?;
        for &block in &blocks {
            if self.manifest.blocks.get(&format!("{block:03}"))
                != Some(&block_hash(&progress.tally.blocks[block as usize]))
            {
                return Err(differs(format!(
                    "block {block} (the deals {block}, {}, …) has other results",
                    block + BLOCKS as u64
                )));
            }
        }
        for (name, mark) in &self.manifest.files {
            if self.stored_mark(name)?.is_some_and(|stored| stored != *mark) {
                return Err(mismatch(name).hint("Without --sample, the check says how it differs."));
            }
        }
        Ok(format!(
            "identical in {} of {all} blocks ({}), and the files match their hashes",
            blocks.len(),
            counted(plan.deals.len(), "deal")
        ))
    }

    fn whole(&self) -> Result<String> {
        let scratch = tempfile::tempdir().map_err(|cause| Error::unwritable(&std::env::temp_dir(), &cause))?;
        let create = |name: &str| FreshFile::create(&scratch.path().join(name));
        let mut streams = Vec::new();
        for name in self.job.stream_names() {
            streams.push((name, create(name)?.with(header(name))?));
        }
        let progress = self.play(&self.job.plan(self.exec_folder, self.means), |text| {
            streams.iter_mut().try_for_each(|(name, copy)| copy.append(part_of(name, text)))
        })?;
        let mut copies = streams;
        let results = Results::new(&self.job.experiment, &progress);
        for (name, sheet) in results.sheets.iter().rev() {
            copies.push((name, create(name)?.with(sheet.to_csv().as_bytes())?));
        }
        copies.retain(|(name, _)| self.manifest.files.contains_key(*name));
        copies.sort_by_key(|&(name, _)| name != "summary.csv");
        if copies.len() < self.manifest.files.len() || copies.is_empty() {
            refuse!("the manifest lists other files than this experiment makes");
        }

        for (name, copy) in &copies {
            let (fresh, recorded, stored) = (copy.marker.mark(), &self.manifest.files[*name], self.stored_mark(name)?);
            if stored.as_ref().is_some_and(|stored| *stored != fresh) {
                let compare = if *name == LOG { compare_lines } else { compare_sheets };
                compare(&self.folder.join(name), &copy.path)
                    .map_err(|why| differs(format!("{name} differs at {why}")))?;
            }
            // A later version may have added columns, so a stored file stands in for the fresh one.
            match stored.as_ref().unwrap_or(&fresh) {
                mark if mark == recorded => {}
                _ if fresh == *recorded => return Err(mismatch(name).hint(SAVED_AGAIN)),
                _ => return Err(mismatch(name)),
            }
        }
        Ok(format!("identical: {}", listed(copies.iter().map(|(name, _)| name), "and")))
    }
}

/// A fresh file in a temporary folder.
struct FreshFile {
    path: std::path::PathBuf,
    file: File,
    marker: Marker,
}

impl FreshFile {
    fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).map_err(|cause| Error::unwritable(path, &cause))?;
        Ok(Self { path: path.to_owned(), file, marker: Marker::default() })
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.marker.add(bytes);
        self.file.write_all(bytes).map_err(|cause| Error::unwritable(&self.path, &cause))
    }

    fn with(mut self, bytes: &[u8]) -> Result<Self> {
        self.append(bytes).and(Ok(self))
    }
}

/// Walks two lists of rows in step, and names the first that `differ` objects to.
fn compare_rows<T>(
    mut stored: impl Iterator<Item = Option<T>>,
    mut fresh: impl Iterator<Item = Option<T>>,
    first_line: u64,
    differ: impl Fn(&T, &T) -> Option<String>,
) -> Result<()> {
    for row in 1.. {
        let problem = match (stored.next(), fresh.next()) {
            (None, None) => break,
            (None, _) => Some("the stored file ends early".to_owned()),
            (_, None) => Some("the stored file has too many rows".to_owned()),
            (Some(Some(stored)), Some(Some(fresh))) => differ(&stored, &fresh),
            _ => Some("the row cannot be read".to_owned()),
        };
        if let Some(problem) = problem {
            refuse!("row {row} (line {}): {problem}", row + first_line - 1);
        }
    }
    Ok(())
}

/// Compares the stored columns by name.
fn compare_sheets(stored: &Path, fresh: &Path) -> Result<()> {
    let open = |path: &Path| {
        let mut reader = csv::Reader::from_path(path).ok()?;
        Some((reader.headers().ok()?.clone(), reader.into_records().map(Result::ok)))
    };
    let (Some((names, stored)), Some((fresh_names, fresh))) = (open(stored), open(fresh)) else {
        refuse!("its header, which cannot be read")
    };
    let find = |name| {
        fresh_names
            .iter()
            .position(|fresh| fresh == name)
            .ok_or_else(|| Error::failed(format!("its header: no run has the column {}", quoted(name))))
    };
    let places: Vec<usize> = names.iter().map(find).collect::<Result<_>>()?;
    compare_rows(stored, fresh, 2, |stored, fresh| {
        let (column, &place) = places.iter().enumerate().find(|&(column, &place)| stored[column] != fresh[place])?;
        Some(format!(
            "{} is {} there and {} here",
            quoted(&names[column]),
            quoted(&stored[column]),
            quoted(&fresh[place])
        ))
    })
}

/// Compares the stored fields by name.
fn compare_lines(stored: &Path, fresh: &Path) -> Result<()> {
    fn is_within(stored: &Value, fresh: &Value) -> bool {
        match (stored, fresh) {
            (Value::Object(stored), Value::Object(_)) => {
                stored.iter().all(|(key, value)| is_within(value, &fresh[key]))
            }
            (Value::Array(stored), Value::Array(fresh)) => {
                stored.len() == fresh.len() && stored.iter().zip(fresh).all(|(a, b)| is_within(a, b))
            }
            _ => stored == fresh,
        }
    }
    let open = |path: &Path| {
        let lines = BufReader::new(File::open(path).map_err(|cause| Error::unreadable(path, &cause))?).lines();
        Ok::<_, Error>(lines.map(|line| serde_json::from_str::<Value>(&line.ok()?).ok()))
    };
    compare_rows(open(stored)?, open(fresh)?, 1, |stored, fresh| {
        (!is_within(stored, fresh)).then(|| "it is another game".to_owned())
    })
}
