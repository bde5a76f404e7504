//! Playing a finished run again from its manifest, and comparing.

use std::{fs, path::Path};

use super::{
    Context,
    compare::compare,
    digest::{Digest, Digests},
    job::{Job, LOG_VERSION},
    manifest::{Manifest, block_hashes},
    play::{plan, replay},
    records::Records,
    spelling::Respelling,
};
use crate::{
    arena::{Plan, Progress, Text},
    disk::scratch_folder,
    error::{Error, Result, refuse},
    experiment::{BLOCKS, Deals, Experiment, check_exec_allowed},
    output::sheet_names,
    results::Results,
    rng::Key,
    text::{counted, listed, printable, quoted},
};

/// Says what was found identical. It writes nothing in `folder`.
pub(crate) fn reproduce(
    folder: &Path,
    sample: Option<u64>,
    allow_exec: bool,
    context: &Context,
) -> Result<String> {
    let manifest = Manifest::read(folder, context.registry)?;
    let place = folder.display();
    if manifest.job.shard.is_some() {
        refuse!("{place} is one shard; `cardlab merge` the shards, then reproduce the whole run");
    }
    let stored = &manifest.job.experiment;
    if let Some(agent) = stored.everyone().find(|agent| agent.is_transient) {
        refuse!(
            "{place} cannot be reproduced: the agent {} was handed over as a function or object, \
             as from Python, and no command can build it again\nRun the program that made it with \
             another folder, and compare the files. In Python, an agent that is named as \
             `py:MODULE.FACTORY` can be reproduced.",
            quoted(&agent.label)
        );
    }
    let exec_folder = &manifest.job.working_folder(folder);
    let experiment = check_exec_allowed(stored.everyone(), allow_exec)
        .and_then(|()| stored.renewed(context.registry, folder))
        .and_then(|renewed| renewed.pinned(context.registry, exec_folder, context.halt))
        .map_err(|why| why.at(place))?;
    let job = Job { experiment, ..manifest.job.clone() };
    let absent: Vec<&String> =
        manifest.files.keys().filter(|name| !folder.join(name).exists()).collect();
    if !absent.is_empty() {
        let names = printable(&listed(absent, "and"));
        context.note(&format!("only the manifest's hash is there for {names}"));
    }
    if let Some(way) = job.exec_folder.as_ref().filter(|_| job.exec_folder(folder).is_none()) {
        let expected = printable(&folder.join(way).display().to_string());
        context.warn(&format!(
            "the bots ran from {expected}, which is not there, so they run from the current folder"
        ));
    }
    let mut changes = job.experiment.revision_changes(stored);
    let pairs = job.experiment.everyone().zip(stored.everyone());
    changes.extend(pairs.filter_map(|(new, old)| new.edit_since(old)));
    let check = Check { folder, manifest: &manifest, job: &job, exec_folder, context };
    match sample.map_or_else(|| check.whole(), |blocks| check.sample(blocks)) {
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
    context: &'a Context<'a>,
}

fn differs(message: String) -> Error {
    Error::failed(format!("not reproduced: {message}"))
}

fn mismatch(name: &str) -> Error {
    differs(format!("{name} does not match the hash in the manifest"))
}

const SAVED_AGAIN: &str = "Its rows are right, and playing again gives that hash. So the file was \
     saved again, with other line endings, encoding or columns.";

impl Check<'_> {
    fn check_blocks(&self, progress: &Progress) -> Result<()> {
        let mut hashes = block_hashes(progress).into_iter();
        let wrong = hashes.find(|(block, hash)| self.manifest.blocks.get(block) != Some(hash));
        let Some((block, _)) = wrong else { return Ok(()) };
        let block: usize = block.parse().unwrap_or_default();
        let next = block + BLOCKS;
        Err(differs(format!("block {block} (the deals {block}, {next}, …) has other results")))
    }

    fn sample(&self, wanted: u64) -> Result<String> {
        let end = self.manifest.deals.min(self.job.experiment.size.count());
        let mut blocks: Vec<u64> = (0..end.min(BLOCKS as u64)).collect();
        let all = blocks.len();
        Key::new("sample", self.job.experiment.seed).stream().shuffle(&mut blocks);
        blocks.truncate(wanted as usize);
        blocks.sort();
        if blocks.is_empty() {
            refuse!("the manifest is damaged: it records no deals");
        }

        let mut job = Job { per_game: false, log: false, ..self.job.clone() };
        job.experiment.sprt = None;
        let chosen = blocks.len();
        let deals = Deals::Blocks { blocks, end };
        let plan = Plan { deals, ..plan(&job, self.exec_folder, self.context) };
        self.check_blocks(&replay(&plan, self.context, &mut |_| Ok(()))?)?;
        for (name, digest) in &self.manifest.files {
            let path = self.folder.join(name);
            if path.exists() && !digest.matches(&path, self.context.halt)? {
                return Err(mismatch(name).hint("Without --sample, the check says how it differs."));
            }
        }
        let deals = counted(plan.deals.len(), "deal");
        Ok(format!(
            "identical in {chosen} of {all} blocks ({deals}), and the files match their hashes."
        ))
    }

    /// Plays the run into `scratch`, and writes it with the rules and parameters that it was stored
    /// with.
    fn play_into(&self, scratch: &Path) -> Result<(Progress, Digests)> {
        let mut records = Records::scratch(scratch, self.job)?;
        let as_played_now = Job { log_version: LOG_VERSION, ..self.job.clone() };
        let mut respelling = Respelling::new(&as_played_now, &self.manifest.job);
        let plan = plan(self.job, self.exec_folder, self.context);
        let progress = replay(&plan, self.context, &mut |Text { rows, log }| {
            records.append(&Text { rows: rows.clone(), log: respelling.apply(log).into_owned() })
        })?;
        let rules = self.job.experiment.rules.clone();
        let experiment = Experiment { rules, ..self.manifest.job.experiment.clone() };
        let results = Results::new(&experiment, &progress);
        let mut digests = records.digests();
        for name in sheet_names(&experiment) {
            let path = scratch.join(name);
            let text = results.csv(name).unwrap_or_default();
            fs::write(&path, &text).map_err(|cause| Error::unwritable(&path, &cause))?;
            digests.insert(name.to_owned(), Digest::of(text.as_bytes()));
        }
        Ok((progress, digests))
    }

    fn whole(&self) -> Result<String> {
        let scratch = scratch_folder()?;
        let (progress, fresh) = self.play_into(scratch.path())?;
        let mut names: Vec<&str> = self.manifest.files.keys().map(String::as_str).collect();
        names.sort_by_key(|&name| name != "summary.csv");
        if names.is_empty() || !names.iter().all(|&name| fresh.contains_key(name)) {
            refuse!("the manifest lists other files than this experiment makes");
        }
        let mut changes = Vec::new();
        for name in &names {
            changes.extend(self.check_file(name, &scratch.path().join(name), &fresh[*name])?);
        }
        self.check_blocks(&progress)?;
        Ok(match changes.is_empty() {
            true => format!("identical: {}.", listed(names, "and")),
            false => format!(
                "reproduced: the games are identical. This version works some figures out \
                 otherwise:\n    {}",
                changes.join("\n    ")
            ),
        })
    }

    /// Fails if the file was changed or has other games. Otherwise names the figures that differ,
    /// if any do.
    fn check_file(&self, name: &str, fresh_path: &Path, fresh: &Digest) -> Result<Option<String>> {
        let path = self.folder.join(name);
        let recorded = &self.manifest.files[name];
        if !path.exists() {
            return match fresh == recorded {
                true => Ok(None),
                false if self.job.record_names().contains(&name) => Err(mismatch(name)),
                false => Ok(Some(format!(
                    "{name}: only its hash is there, so the figures cannot be named"
                ))),
            };
        }
        let is_intact = recorded.matches(&path, self.context.halt)?;
        if is_intact && fresh == recorded {
            return Ok(None);
        }
        let at = |place: &dyn std::fmt::Display| differs(format!("{name} differs at {place}"));
        let changes = compare(name, &path, fresh_path).map_err(|why| at(&why))?;
        match changes.first() {
            None if is_intact => Ok(None),
            Some(first) if is_intact => {
                let columns = listed(changes.iter().map(|change| printable(&change.column)), "and");
                Ok(Some(format!("{name}: {columns}; first at {}", first.example)))
            }
            Some(first) if fresh == recorded => Err(at(&first.example)),
            None if fresh == recorded => Err(mismatch(name).hint(SAVED_AGAIN)),
            _ => Err(mismatch(name)),
        }
    }
}
