//! Joining shards into the files of one whole run.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{
    Assurance, Context, EarlierWork, Ending, Run,
    checkpoint::{CHECKPOINT, Checkpoint},
    claim::{Found, keep_aside},
    decide::{ADVICE, check_same},
    digest::Hasher,
    finish::{finish, reopen},
    job::{Job, LOG_VERSION, Shard, TALLY},
    manifest::{MANIFEST, Manifest, shards_in},
    records::{Records, StoredRecords, header},
};
use crate::{
    agent::Registry,
    arena::Progress,
    disk::Folder,
    error::{Result, refuse},
    text::listed,
};

struct Part {
    path: PathBuf,
    manifest: Manifest,
}

impl Part {
    fn records(&self) -> StoredRecords<'_> {
        self.manifest.records(&self.path)
    }

    fn work(&self) -> EarlierWork<'_> {
        self.manifest.job.work(&self.path)
    }

    fn tally(&self, context: &Context) -> Result<Checkpoint> {
        let path = self.path.join(TALLY);
        let job = &self.manifest.job;
        let tally = Checkpoint::read(&path, context.registry)?;
        if tally.job.shard != job.shard || job.difference(&tally.job, context.registry).is_some() {
            refuse!("{} is from another shard than its manifest", path.display());
        }
        if tally.records.iter().any(|(name, digest)| self.manifest.files.get(name) != Some(digest))
        {
            refuse!("{} is from other games than its manifest", path.display());
        }
        Ok(tally)
    }
}

/// Writes the whole run to `out`, or else to the folder that holds the shards.
pub(crate) fn merge(
    paths: &[PathBuf],
    out: Option<&Path>,
    force: bool,
    assurance: &Assurance,
    context: &Context,
) -> Result<Run> {
    let parts = in_order(find_shards(paths)?, context.registry)?;
    let out = match out {
        Some(out) => out.to_owned(),
        None => common_parent(&parts)?,
    };
    let is_shard =
        |out| parts.iter().any(|part| part.path.canonicalize().is_ok_and(|it| it == out));
    if out.canonicalize().is_ok_and(is_shard) {
        refuse!("{} is one of the shards; choose another folder with --out", out.display());
    }
    let job = check_same_agents(&parts, assurance)?.with_new_defaults(context.registry);
    let job = Job { shard: None, log_version: LOG_VERSION, ..job };
    let mut whole = Checkpoint::new(&job);
    for part in &parts {
        let tally = part.tally(context)?;
        whole.progress.merge(&tally.progress);
        whole.stops.extend(tally.stops);
    }

    let folder = Folder::lock(&out, context)?;
    whole.job = job.placed(&out, &job.working_folder(&parts[0].path));
    let job = &whole.job;
    let mut found = Found::in_folder(folder.path(), context.registry)?;
    let mut change = None;
    if !force {
        if let Found::Damaged(_, damage) = &found {
            return Err(damage.clone().hint(ADVICE));
        }
        if let Some(stored) = found.job() {
            check_same(job, stored, &out, context)?;
            change = stored.work(&out).change(&job.agents());
        }
        if let (Found::Finished(manifest), None) = (&found, &change) {
            if !has_games_of(manifest, &parts, &whole.progress, context)? {
                refuse!(
                    "{} holds other results than these shards, which were played again since\n\
                     {ADVICE}",
                    out.display()
                );
            }
            return reopen(&folder, manifest, job, context);
        }
    }
    found.check_room(&folder, job)?;
    let mut records = Records::stage(&folder, job, |records| {
        parts.iter().try_for_each(|part| records.append_stored(&part.records(), job, context.halt))
    })?;
    if let Some(change) = change {
        keep_aside(&folder, &[], &change, context)?;
        found = Found::Nothing;
    }
    // Even without `force`, the shards hold all that an unfinished run of the same job has.
    found.clear(&folder, job, context)?;
    whole.records = records.sync()?;
    whole.save(&folder)?;
    records.adopt()?;
    let results = finish(&folder, whole, records, context)?;
    Ok(Run { ending: Ending::Finished, results, folder: Some(out) })
}

/// Refuses unless the same agents played every shard, and returns the job with most hashes.
fn check_same_agents<'a>(parts: &'a [Part], assurance: &Assurance) -> Result<&'a Job> {
    // A shard may lack a hash that the others have, so each is held against one with no more.
    let mut parts: Vec<&Part> = parts.iter().collect();
    parts.sort_by_key(|part| part.work().agents.iter().map(|it| it.files.len()).sum::<usize>());
    let pairs = || parts.iter().zip(parts.iter().skip(1).chain(parts.last()));
    for (part, next) in pairs() {
        if let Some(change) = part.work().change(&next.work().agents) {
            let [one, other] = [part, next].map(|part| part.path.display());
            refuse!("{one} and {other} were played by different agents: {change}");
        }
    }
    for (part, next) in pairs() {
        part.work().check_unchanged(&next.work().agents, assurance)?;
    }
    Ok(&parts[parts.len() - 1].manifest.job)
}

/// Whether a finished run is made of these shards' games. A bot may play the same job otherwise.
fn has_games_of(
    run: &Manifest,
    parts: &[Part],
    progress: &Progress,
    context: &Context,
) -> Result<bool> {
    for name in run.job.record_names() {
        let mut hasher = Hasher::default();
        hasher.add(header(name));
        for part in parts {
            part.records().read(name, &run.job, context.halt, &mut |bytes| {
                hasher.add(bytes);
                Ok(())
            })?;
        }
        if run.files.get(name) != Some(&hasher.digest()) {
            return Ok(false);
        }
    }
    Ok(run.has_totals_of(progress))
}

fn find_shards(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        let inside = shards_in(path)?;
        if inside.is_empty() && !path.join(MANIFEST).exists() && !path.join(CHECKPOINT).exists() {
            refuse!("{} is not a shard's folder and holds none", path.display());
        }
        found.extend(if inside.is_empty() { vec![path.clone()] } else { inside });
    }
    Ok(found)
}

/// Every shard of one job, each once.
fn in_order(paths: Vec<PathBuf>, registry: &Registry) -> Result<Vec<Part>> {
    let mut parts: BTreeMap<u64, Part> = BTreeMap::new();
    let mut of = 0;
    for path in paths {
        let manifest = Manifest::read(&path, registry)?;
        let Some(shard) = manifest.job.shard else {
            refuse!("{} is a whole run, not a shard", path.display())
        };
        if let Some(first) = parts.values().next() {
            let other_split =
                (shard.of != of).then(|| format!("it is one of {} shards, not of {of}", shard.of));
            let other_job = first.manifest.job.difference(&manifest.job, registry);
            if let Some(why) = other_job.or(other_split) {
                refuse!(
                    "{} is from another run than {}: {why}",
                    path.display(),
                    first.path.display()
                );
            }
        }
        if let Some(twin) = parts.get(&shard.index) {
            refuse!("{shard} is repeated: {} and {}", twin.path.display(), path.display());
        }
        of = shard.of;
        parts.insert(shard.index, Part { path, manifest });
    }
    let missing: Vec<u64> = (0..of).filter(|index| !parts.contains_key(index)).collect();
    if !missing.is_empty() {
        let names = listed(missing.iter().take(20).map(|&index| Shard { index, of }), "and");
        refuse!("missing {} of the {of} shards: {names}", missing.len());
    }
    Ok(parts.into_values().collect())
}

fn common_parent(parts: &[Part]) -> Result<PathBuf> {
    let parent = |part: &Part| part.path.join("..").canonicalize().ok();
    match parent(&parts[0]) {
        Some(first) if parts.iter().all(|part| parent(part).as_ref() == Some(&first)) => Ok(first),
        _ => refuse!(
            "the shards are in different folders, so say where the whole run goes with --out"
        ),
    }
}
