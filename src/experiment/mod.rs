//! The one description of a run, whether it came from flags, a file or a manifest.

mod aivat;
mod file;
mod growth;
mod lineup;
mod proposal;
mod schedule;
mod sweep;
#[cfg(test)]
mod tests;
mod vary;

use std::{collections::BTreeMap, path::Path};

pub(crate) use aivat::GivesChances;
pub(crate) use file::read_experiment;
pub(crate) use growth::FirstSettings;
pub(crate) use lineup::{add_agents, check_exec_allowed};
pub(crate) use proposal::{Proposal, Typed};
pub(crate) use schedule::{BLOCKS, Deals, Lineup, Schedule, Seating};
use serde::{Deserialize, Serialize};

use self::vary::Variant;
use crate::{
    agent::{AgentSpec, Registry, Surroundings, check_label},
    error::{Result, refuse},
    game::{GameKind, Unit},
    halt::Halt,
    settings::Settings,
    text::{grouped, quoted},
};

pub(crate) const AGENT_LIMIT: usize = 256;
pub(crate) const TABLE_LIMIT: usize = 1024;
const SIZE_LIMIT: u64 = 1_000_000_000_000;
const SPRT_LIMIT: f64 = 200.0;
pub(crate) const TIMEOUT_RANGE: std::ops::RangeInclusive<f64> = 0.001..=86_400.0;
const DEFAULT_TIMEOUT: f64 = Surroundings::DEFAULT_TIMEOUT;

/// Everything that affects the results of a run, with every default filled in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Experiment {
    pub(crate) description: String,
    pub(crate) game: GameKind,
    pub(crate) rules: Settings,
    pub(crate) agents: Vec<AgentSpec>,
    pub(crate) against: Vec<AgentSpec>,
    #[serde(flatten)]
    pub(crate) size: Size,
    #[serde(with = "crate::text::wide_integer")]
    pub(crate) seed: u64,
    pub(crate) mixed: bool,
    pub(crate) self_play: bool,
    pub(crate) sprt: Option<[f64; 2]>,
    pub(crate) move_timeout: f64,
    pub(crate) on_fault: OnFault,
    /// As it was asked for. [`Self::has_fresh_deals`] says how it is played.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) fresh_deals: bool,
    /// Whether it has fresh deals only for being self-play, which up to version 0.2.0 it did not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) fresh_self_play: bool,
    /// Who sits opposite each of `agents`, if not a copy of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) partner: Option<AgentSpec>,
    /// Whether each margin is also given with the luck taken out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) aivat: bool,
    /// With `aivat`, the revision of the estimator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) aivat_revision: Option<u32>,
    /// By label, the bots that `vary` made, whose commands do not show what was varied. Like the
    /// description, it is for the report alone.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) varied: BTreeMap<String, Variant>,
}

/// How much one table plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Size {
    Games(u64),
    Hands(u64),
}

/// What happens when an outside agent fails to give a legal move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OnFault {
    Stop,
    Random,
}

impl Size {
    pub(crate) fn new(unit: Unit, count: u64) -> Self {
        match unit {
            Unit::Game => Self::Games(count),
            Unit::Hand => Self::Hands(count),
        }
    }

    pub(crate) fn unit(self) -> Unit {
        match self {
            Self::Games(_) => Unit::Game,
            Self::Hands(_) => Unit::Hand,
        }
    }

    pub(crate) fn count(self) -> u64 {
        let (Self::Games(count) | Self::Hands(count)) = self;
        count
    }
}

impl Experiment {
    /// The agents, then their opponents, then any partner. Elsewhere an agent is an index into
    /// this.
    pub(crate) fn everyone(&self) -> impl Iterator<Item = &AgentSpec> {
        self.agents.iter().chain(&self.against).chain(&self.partner)
    }

    pub(crate) fn everyone_mut(&mut self) -> impl Iterator<Item = &mut AgentSpec> {
        self.agents.iter_mut().chain(&mut self.against).chain(&mut self.partner)
    }

    /// How many of [`Self::everyone`] have results of their own, which a partner does not.
    pub(crate) fn entrants(&self) -> usize {
        self.agents.len() + self.against.len()
    }

    pub(crate) fn agent(&self, index: usize) -> &AgentSpec {
        self.everyone().nth(index).expect("the run has that agent")
    }

    /// Whether each rotation has decks of its own.
    pub(crate) fn has_fresh_deals(&self) -> bool {
        self.fresh_deals || self.fresh_self_play
    }

    /// Whether it is self-play as an earlier release dealt it, with each deal in every rotation.
    pub(crate) fn repeats_self_play(&self) -> bool {
        self.self_play && !self.has_fresh_deals()
    }

    /// How many different deals make one sample of the statistics.
    pub(crate) fn deals_per_sample(&self) -> u64 {
        if self.has_fresh_deals() { self.game.sides() as u64 } else { 1 }
    }

    /// The size must be a multiple of this, for every agent to sit equally often in each seat.
    fn size_step(&self) -> u64 {
        let seats = self.game.sides();
        let agents = self.agents.len();
        (if self.mixed && agents < seats { seats * agents } else { seats }) as u64
    }

    /// The same with `factor` times the size, or as near as the limit allows.
    pub(crate) fn lengthened(&self, factor: u64) -> Self {
        let count = (self.size.count() * factor).min(SIZE_LIMIT);
        Self { size: Size::new(self.size.unit(), count), ..self.clone() }
    }

    /// Checks that the parts fit together.
    fn check(&self) -> Result<()> {
        let game = self.game.name();
        let seats = self.game.sides();
        let agents = self.agents.len();
        let has_opponents = !self.against.is_empty();
        if self.everyone().count() > AGENT_LIMIT {
            refuse!("a run has at most {AGENT_LIMIT} agents");
        }
        if usize::from(self.mixed) + usize::from(self.self_play) + usize::from(has_opponents) > 1 {
            refuse!("`against`, `mixed` and `self_play` each say who plays whom: use only one");
        }
        if agents < if self.self_play || has_opponents { 1 } else { 2 } {
            refuse!(
                "a run needs two agents, or one with `against` or `self_play`; `cardlab agents` \
                 lists them"
            );
        }
        if self.mixed && seats == 2 {
            refuse!("`mixed` needs a game of more than two seats or sides, and {game} has two");
        }
        if self.mixed && agents > seats {
            refuse!("a mixed table of {game} has 2 to {seats} agents, not {agents}");
        }
        if self.partner.is_some() && self.game.seats() == seats {
            refuse!("`partner` needs a game of partnerships, and {game} has none");
        }
        if self.partner.as_ref().is_some_and(AgentSpec::cheats) {
            refuse!(
                "`partner` cannot be `cheat`, since its side's results would pass for honest ones"
            );
        }
        let tables = schedule::groups(self).len();
        if tables > TABLE_LIMIT {
            refuse!(
                "these agents make {tables} tables, and the limit is {TABLE_LIMIT}; `against` \
                 makes fewer"
            );
        }
        let count = self.size.count();
        let step = self.size_step();
        if count == 0 || count >= SIZE_LIMIT + step || !count.is_multiple_of(step) {
            let limit = grouped(SIZE_LIMIT);
            refuse!("the size must be a multiple of {step} up to {limit}, not {count}");
        }
        if !TIMEOUT_RANGE.contains(&self.move_timeout) {
            refuse!("`move_timeout` cannot be {}", self.move_timeout);
        }
        if self.aivat {
            self.check_aivat()?;
        }
        if let Some([elo0, elo1]) = self.sprt {
            if !(-SPRT_LIMIT <= elo0 && elo0 < elo1 && elo1 <= SPRT_LIMIT) {
                refuse!(
                    "`sprt` needs ELO0 below ELO1, both within ±{SPRT_LIMIT}, not {elo0},{elo1}"
                );
            }
            if seats != 2 || tables != 1 || self.self_play {
                refuse!("`sprt` needs exactly two agents, in a game of two seats or sides");
            }
        }
        Ok(())
    }

    /// Checks an experiment that was read from a stored file, which may have been edited.
    pub(crate) fn check_stored(&self) -> Result<()> {
        self.check()?;
        let mut labels = std::collections::BTreeSet::new();
        for agent in self.everyone() {
            check_label(&agent.label)?;
            if !labels.insert(&agent.label) {
                refuse!("the label {} stands twice", quoted(&agent.label));
            }
        }
        Ok(())
    }

    /// A stored experiment as this build would play it, with today's revisions and new defaults.
    pub(crate) fn renewed(&self, registry: &Registry, run: &Path) -> Result<Self> {
        let mut renewed = Self { rules: self.game.options(self.rules.pairs())?, ..self.clone() };
        renewed.aivat_revision = self.aivat.then_some(crate::aivat::REVISION);
        for agent in renewed.everyone_mut() {
            *agent = agent.renewed(self.game, registry, run)?;
        }
        Ok(renewed)
    }

    /// Each agent whose revision differs in `stored`, in words.
    pub(crate) fn revision_changes(&self, stored: &Self) -> Vec<String> {
        let namesakes =
            self.everyone().zip(stored.everyone()).filter(|(new, old)| new.name == old.name);
        let baselines =
            self.aivat_revision.zip(stored.aivat_revision).filter(|(new, old)| new != old);
        let of_aivat = baselines
            .map(|(new, old)| format!("`aivat` is at revision {old} there and {new} here"));
        namesakes.filter_map(|(new, old)| new.change_from(old)).chain(of_aivat).collect()
    }

    /// The experiment with its agents as they are now in `folder`: see [`AgentSpec::pinned`].
    pub(crate) fn pinned(
        mut self,
        registry: &Registry,
        folder: &Path,
        halt: &Halt,
    ) -> Result<Self> {
        let surroundings = Surroundings {
            folder: folder.to_owned(),
            timeout: self.move_timeout,
            halt: halt.clone(),
            ..Surroundings::default()
        };
        let game = self.game;
        for agent in self.everyone_mut() {
            agent.pin_for(game, registry, &surroundings)?;
        }
        if self.aivat {
            self.check_chances(registry, folder)?;
        }
        Ok(self)
    }

    /// The first thing that makes `stored` another experiment. A description makes none.
    pub(crate) fn difference(&self, stored: &Self) -> Option<String> {
        let there = stored.outline();
        let differing = self.outline().into_iter().zip(there).find(|(here, there)| here != there);
        // A new revision may bring new defaults, which are then not the cause.
        let revised = self.revision_changes(stored).into_iter().next();
        let dealt_otherwise = (self.repeats_self_play() != stored.repeats_self_play())
            .then(|| "one repeats its deals, as self-play did in an earlier release".to_owned());
        let in_words =
            |((key, here), (_, there))| format!("`{key}` is {there} there and {here} here");
        revised.or(differing.map(in_words)).or(dealt_otherwise)
    }

    fn outline(&self) -> Vec<(&'static str, String)> {
        let agents = |list: &[AgentSpec]| {
            format!("[{}]", list.iter().map(AgentSpec::in_full).collect::<Vec<_>>().join(" "))
        };
        // Where a fault stops the run, the timeout changes no result, and may be raised to go on.
        let timeout = (self.on_fault != OnFault::Stop).then(|| self.move_timeout.to_string());
        vec![
            ("game", self.game.name().to_owned()),
            ("rules", self.rules.to_string()),
            ("agents", agents(&self.agents)),
            ("against", agents(&self.against)),
            ("size", format!("{} {}s", self.size.count(), self.size.unit().name())),
            ("seed", self.seed.to_string()),
            ("mixed", self.mixed.to_string()),
            ("fresh_deals", self.fresh_deals.to_string()),
            ("partner", self.partner.as_ref().map_or("off".to_owned(), AgentSpec::in_full)),
            ("aivat", self.aivat.to_string()),
            ("self_play", self.self_play.to_string()),
            ("sprt", self.sprt.map_or("off".to_owned(), |[elo0, elo1]| format!("{elo0},{elo1}"))),
            ("on_fault", format!("{:?}", self.on_fault).to_lowercase()),
            ("move_timeout", timeout.unwrap_or_default()),
        ]
    }

    /// Each rule that is not at its default, as `key=value`.
    pub(crate) fn changed_rules(&self) -> impl Iterator<Item = String> {
        self.rules.changed_from(&self.game.default_options()).into_iter()
    }

    /// The command that plays this experiment.
    pub(crate) fn command(&self) -> String {
        let mut words: Vec<String> =
            ["cardlab", "tournament", self.game.name()].map(String::from).into();
        let built_in = Registry::new();
        let as_typed = |agent: &AgentSpec| agent.as_typed(self.game, &built_in);
        words.extend(self.agents.iter().map(as_typed));
        words.extend((!self.against.is_empty()).then(|| "--against".to_owned()));
        words.extend(self.against.iter().map(as_typed));
        words.extend([format!("--{}s", self.size.unit().name()), self.size.count().to_string()]);
        words.extend(["--seed".to_owned(), self.seed.to_string()]);
        words.extend(self.changed_rules().flat_map(|rule| ["--rule".to_owned(), rule]));
        words.extend(self.partner.iter().flat_map(|it| ["--partner".to_owned(), as_typed(it)]));
        words.extend(self.fresh_deals.then(|| "--fresh-deals".to_owned()));
        words.extend(self.aivat.then(|| "--aivat".to_owned()));
        words.extend(self.mixed.then(|| "--mixed".to_owned()));
        words.extend(self.self_play.then(|| "--self-play".to_owned()));
        words.extend(self.sprt.map(|[elo0, elo1]| format!("--sprt={elo0},{elo1}")));
        let timeout = self.move_timeout;
        words.extend((timeout != DEFAULT_TIMEOUT).then(|| format!("--move-timeout={timeout}")));
        words.extend((self.on_fault == OnFault::Random).then(|| "--on-fault=random".to_owned()));
        crate::text::shell_line(words)
    }

    /// Whether [`Self::command`] and `reproduce` can name every agent.
    pub(crate) fn has_command(&self) -> bool {
        !self.everyone().any(|agent| agent.is_transient)
    }

    /// Whether an agent has no revision, so that its stored games need `--unchanged`.
    pub(crate) fn lacks_a_revision(&self) -> bool {
        self.everyone().any(|agent| agent.doubt_about(agent).is_some())
    }

    pub(crate) fn runs_programs(&self) -> bool {
        self.everyone().any(|agent| agent.command.is_some())
    }

    /// Whether an agent is not built in, and so may spend its time waiting.
    pub(crate) fn has_outside_agents(&self, registry: &Registry) -> bool {
        self.everyone().any(|agent| agent.is_outside(self.game, registry))
    }

    /// Whether it matters which folder the agents run from.
    pub(crate) fn depends_on_folder(&self) -> bool {
        self.runs_programs() || self.everyone().any(AgentSpec::reads_files)
    }

    /// Ends the words that introduce [`Self::command`], which runs bots from the current folder.
    pub(crate) fn command_place(&self) -> &'static str {
        match (self.runs_programs(), self.depends_on_folder()) {
            (true, _) => ", in the folder that the bots ran from",
            (false, true) => ", in the folder that the agents' files were named from",
            (false, false) => "",
        }
    }
}
