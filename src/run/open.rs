//! Reading finished runs from their folders.

use std::path::Path;

use super::{
    claim::kept_runs,
    finish::load_results,
    manifest::{MANIFEST, Manifest},
};
use crate::{
    agent::Registry,
    error::{Result, refuse},
    results::{Comparison, Results},
};

impl Results {
    /// The results of the finished run in a folder.
    ///
    /// ```
    /// use cardlab::{Registry, Results};
    ///
    /// let results = Results::open("tests/stored/0.2.0/wilds", &Registry::new())?;
    /// assert!(results.csv("summary.csv").is_some());
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it holds no whole run, or a file is not as the run wrote it.
    pub fn open(folder: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        let folder = folder.as_ref();
        let manifest = Manifest::read(folder, registry)?;
        if manifest.job.shard.is_some() {
            let place = folder.display();
            refuse!("{place} is one shard; `cardlab merge` joins the shards into a run");
        }
        load_results(folder, &manifest, registry)
    }
}

impl Comparison {
    /// Compares the runs in some folders with the first. A lone one is compared with the last run
    /// that it replaced.
    ///
    /// ```
    /// use cardlab::{Comparison, Registry};
    ///
    /// let comparison = Comparison::open(&["tests/stored/0.2.0/wilds"; 2], &Registry::new())?;
    /// assert!(comparison.to_string().contains("No clear change"));
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Results::open`] and [`Self::new`].
    pub fn open(folders: &[impl AsRef<Path>], registry: &Registry) -> Result<Self> {
        let named =
            |folder: &Path| Ok((folder.display().to_string(), Results::open(folder, registry)?));
        let mut runs = folders.iter().map(|it| named(it.as_ref())).collect::<Result<Vec<_>>>()?;
        if let [folder] = folders {
            let folder = folder.as_ref();
            let place = |number: u32| folder.join(format!("replaced/run-{number}"));
            let finished = kept_runs(folder).filter(|&it| place(it).join(MANIFEST).exists());
            let Some(latest) = finished.max() else {
                refuse!(
                    "{} has kept no earlier run in `replaced`, so name the run to compare it with",
                    folder.display()
                );
            };
            runs.insert(0, named(&place(latest))?);
        }
        Self::new(runs)
    }
}
