//! Recording what an agent rests on, and telling whether it is still the one that a run stored.

use std::path::Path;

use super::{
    AgentSpec, Registry, Surroundings,
    identity::{HASH, file_hash},
    spec::other_agents,
};
use crate::{
    error::{Error, Result},
    game::{Game, GameKind},
    settings::Domain,
    text::{printable, quoted},
};

const NO_REVISION: &str = "no revision";
/// The key of [`AgentSpec::uses`] for the revision of a game that is not built in.
const GAME: &str = "(game)";

impl AgentSpec {
    /// An agent of the run in the folder `run` as this build would play it, before it is pinned.
    /// A parameter's file that lies in that folder is found there, wherever the folder has moved.
    pub(crate) fn renewed(&self, game: GameKind, registry: &Registry, run: &Path) -> Result<Self> {
        let label = self.label.clone();
        let mut renewed = match &self.command {
            Some(command) => Self::program(label, &self.name, command)?,
            None => {
                Self::named(label, &self.name, self.parameters.pairs().collect(), game, registry)?
            }
        };
        for (key, typed) in self.parameters.pairs() {
            let path = run.join(Path::new(&typed).file_name().unwrap_or_default());
            if self.uses.get(key).is_some_and(|hash| file_hash(&path).as_ref() == Ok(hash)) {
                renewed.moved.insert(key.to_owned(), path);
            }
        }
        Ok(renewed)
    }

    /// The agent as it is now in `folder`: with its declared revision, and the hash of each file.
    pub(crate) fn pinned(
        mut self,
        game: GameKind,
        registry: &Registry,
        folder: &Path,
    ) -> Result<Self> {
        let surroundings = Surroundings { folder: folder.to_owned(), ..Surroundings::default() };
        self.pin_for(game, registry, &surroundings).and(Ok(self))
    }

    /// As [`Self::pinned`], in place.
    pub(crate) fn pin_for(
        &mut self,
        game: GameKind,
        registry: &Registry,
        surroundings: &Surroundings,
    ) -> Result<()> {
        (registry.part::<Pinning>(game).0)(self, registry, surroundings)
    }

    fn blame(&self, error: Error) -> Error {
        error.at(format_args!("the agent {}", quoted(&self.label)))
    }

    fn pin<G: Game>(&mut self, registry: &Registry, surroundings: &Surroundings) -> Result<()> {
        let (definition, setup) = registry.setup::<G>(self, surroundings)?;
        self.is_transient = definition.about.is_transient;
        let parameters = definition.about.parameters.iter();
        for parameter in parameters.filter(|parameter| parameter.domain == Domain::File) {
            if let Some(path) = setup.file(parameter.name) {
                self.uses.insert(parameter.name.to_owned(), file_hash(&path)?);
            }
        }
        if let Some(identify) = &definition.identify {
            let identity = identify(&setup).map_err(|why| self.blame(why))?;
            self.revision = identity.revision;
            self.files.extend(identity.sources);
            for (name, path) in identity.files {
                self.files.insert(name, file_hash(&path)?);
            }
        }
        for (key, name) in other_agents(&definition.about, &setup.parameters) {
            let mut other = Self::parse(name, GameKind::of::<G>(), registry)?;
            other.pin::<G>(registry, surroundings)?;
            self.uses.insert(key.to_owned(), in_words(other.revision));
            self.uses.extend(
                other.uses.into_iter().map(|(inner, version)| (format!("{key}.{inner}"), version)),
            );
            self.files.extend(
                other.files.into_iter().map(|(name, hash)| (format!("{key}: {name}"), hash)),
            );
            self.is_transient |= other.is_transient;
        }
        Ok(())
    }

    pub(crate) fn reads_files(&self) -> bool {
        self.uses.values().any(|version| version.starts_with(HASH))
    }

    /// How its revision or a parameter's differs from that of a stored namesake, in words.
    pub(crate) fn change_from(&self, stored: &Self) -> Option<String> {
        let label = quoted(&self.label);
        let revisions = self.revision.zip(stored.revision);
        if let Some((here, there)) = revisions.filter(|(here, there)| here != there) {
            return Some(format!("the agent {label} is at revision {there} there and {here} here"));
        }
        self.uses.iter().find_map(|(key, here)| {
            let there = stored.uses.get(key)?;
            let differs = here != there && here != NO_REVISION && there != NO_REVISION;
            let subject = subject(key, &label);
            differs
                .then(|| format!("{subject} is {} there and {} here", quoted(there), quoted(here)))
        })
    }

    /// Which of the files that a stored namesake rested on is no longer the same, in words.
    pub(crate) fn edit_since(&self, stored: &Self) -> Option<String> {
        let (name, _) =
            stored.files.iter().find(|&(name, hash)| self.files.get(name) != Some(hash))?;
        let state = if self.files.contains_key(name) { "has changed" } else { "is missing" };
        Some(format!("the file `{}` of the agent {} {state}", printable(name), quoted(&self.label)))
    }

    /// Why it may differ from a stored namesake even if no change shows, in words.
    pub(crate) fn doubt_about(&self, stored: &Self) -> Option<String> {
        let label = quoted(&self.label);
        if self.revision.is_none() || stored.revision.is_none() {
            return Some(format!("the agent {label} declares no revision"));
        }
        let mut uses = self.uses.iter().chain(&stored.uses);
        if let Some((key, _)) = uses.find(|(_, version)| *version == NO_REVISION) {
            return Some(format!("{} declares no revision", subject(key, &label)));
        }
        // Up to version 0.2.0 no file was recorded, and the revision alone was the user's word.
        let is_new = |name: &&String| !stored.files.is_empty() && !stored.files.contains_key(*name);
        let name = printable(self.files.keys().find(is_new)?);
        Some(format!("no hash was recorded for the file `{name}` of the agent {label}"))
    }
}

fn in_words(revision: Option<u32>) -> String {
    revision.map_or(NO_REVISION.to_owned(), |number| format!("revision {number}"))
}

/// What a key of [`AgentSpec::uses`] stands for.
fn subject(key: &str, label: &str) -> String {
    if key == GAME { "the game".to_owned() } else { format!("the `{key}` of the agent {label}") }
}

/// [`AgentSpec::pin_for`], for one game.
pub(crate) struct Pinning(fn(&mut AgentSpec, &Registry, &Surroundings) -> Result<()>);

impl Pinning {
    pub(crate) fn of<G: Game>() -> Self {
        Self(|agent, registry, surroundings| {
            agent.pin::<G>(registry, surroundings)?;
            if !registry.is_built_in(GameKind::of::<G>()) {
                agent.uses.insert(GAME.to_owned(), in_words(G::REVISION));
            }
            // A file that the agent cannot use is better refused now than once the run has begun.
            if agent.reads_files() {
                let built = registry.factory::<G>(agent, surroundings)?.check();
                built.map_err(|why| agent.blame(why))?;
            }
            Ok(())
        })
    }
}
