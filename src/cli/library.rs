//! What `review` and `exploit` do, for a caller that is not the command line.

use std::path::Path;

use super::{
    adviser::{check_agent, resolve},
    exploit::{ATTACKER, SOLVED_HANDS, TRIAL_HANDS, best_response, sheet},
};
use crate::{
    agent::AgentSpec,
    disk::{Folder, scratch_folder},
    error::{Result, refuse},
    game::GameKind,
    protocol::LogReader,
    review::Review,
    run::{Assurance, Context, Ending, Run},
    solving::Solving,
    stats::Estimate,
    tournament::Tournament,
    training::{Learning, Teacher, TrainingPlan, as_parameter},
};

/// The flags of `cardlab exploit`, for [`Context::exploit`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Attack {
    /// The hands to measure on, if not the usual.
    pub hands: Option<u64>,
    /// How much of the usual work to do, from 1 to 1,000.
    pub percent: u64,
    /// The seed of every deck and draw.
    pub seed: u64,
    /// Rule options, each with its value.
    pub rules: Vec<(String, String)>,
}

impl Default for Attack {
    fn default() -> Self {
        Self { hands: None, percent: 100, seed: 1, rules: Vec::new() }
    }
}

impl Context<'_> {
    /// Writes `review.csv` and `review.html` to `out`, as `cardlab review` does. `label` keeps one
    /// agent's choices, and `adviser` takes the place of the usual one.
    ///
    /// ```
    /// use cardlab::{Context, Halt, Registry};
    ///
    /// # let scratch = tempfile::tempdir().unwrap();
    /// # let out = scratch.path();
    /// let log = "tests/stored/0.2.0/played.jsonl";
    /// let registry = Registry::new();
    /// Context::new(&registry, &Halt::new(), &|_| {}).review(log, out, Some("you"), Some("mc:rollouts=4"))?;
    /// assert!(out.join("review.csv").exists());
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the log or the folder cannot be used, the adviser fails, or the work is halted.
    pub fn review(
        &self,
        log: impl AsRef<Path>,
        out: impl AsRef<Path>,
        label: Option<&str>,
        adviser: Option<&str>,
    ) -> Result<()> {
        check_agent(adviser, self.registry)?;
        let review = Review {
            log: LogReader::open(log)?,
            label,
            resolve: &|game| resolve(adviser, game, self.registry),
            out: Some(out.as_ref()),
        };
        review.run(self)?.1.map_or(Ok(()), Err)
    }

    /// The text of `exploitability.csv`, and whether it is that of a best response. If not, its one
    /// row has the margin of a trained attacker, which is a lower bound. No file is kept.
    ///
    /// ```no_run
    /// use cardlab::{Attack, Context, Halt, Registry};
    ///
    /// let registry = Registry::new();
    /// let halt = Halt::new();
    /// let context = Context::new(&registry, &halt, &|_| {}).threads(2);
    /// let (sheet, is_exact) = context.exploit("pishti", "counter", &Attack::default())?;
    /// assert!(is_exact && sheet.starts_with("round,exploitability,low,high"));
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a name or number is not allowed, the agent fails, or the work is halted.
    pub fn exploit(&self, game: &str, agent: &str, attack: &Attack) -> Result<(String, bool)> {
        let Attack { hands, percent, seed, ref rules } = *attack;
        if !(1..=1000).contains(&percent) || hands == Some(0) {
            refuse!("`percent` must be from 1 to 1,000, and `hands` 1 or more");
        }
        let game = self.registry.find_game(game)?;
        let plan = TrainingPlan {
            source: Teacher::Against(agent.to_owned()),
            options: game.options(rules.iter().cloned())?,
            start: None,
            percent,
            seed,
            move_timeout: None,
        };
        let target = AgentSpec::parse(agent, game, self.registry)?;
        if let Some(solving) = self.registry.optional_part::<Solving>(game)
            && (solving.covers)(&plan.options, &target, self.registry)?
        {
            let hands = hands.unwrap_or((SOLVED_HANDS * percent).div_ceil(100));
            return Ok((sheet(&best_response(solving, &target, &plan, hands, self)?), true));
        }
        let margin = self.attack(game, agent, &plan, hands.unwrap_or(TRIAL_HANDS))?;
        Ok((sheet(margin.as_slice()), false))
    }

    fn attack(
        &self,
        game: GameKind,
        agent: &str,
        plan: &TrainingPlan,
        hands: u64,
    ) -> Result<Option<Estimate>> {
        let trial = |attacker: &str| {
            let tournament = Tournament::new(game.name(), [format!("{ATTACKER}={attacker}")]);
            let tournament = tournament.against([agent]).hands(hands).seed(plan.seed);
            plan.apply(tournament.threads(self.threads).halt(self.halt))
        };
        // Whatever is wrong with the trial should be said before the training.
        trial("random").job(self.registry)?;
        let learning = Learning::of(game, self.registry)?;
        let training = (learning.prepare)(plan, self)?;
        let weights = (learning.run)(training, None, false, &Assurance::default(), self)?;
        let scratch = scratch_folder()?;
        let folder = Folder::lock(scratch.path(), self)?;
        folder.write(ATTACKER, &weights.to_bytes())?;
        let attacker = (learning.attacker)(as_parameter(&folder.path().join(ATTACKER))?);
        match trial(&attacker).run_with(self.registry, self.notify)? {
            Run { ending: Ending::Stopped { error, .. }, .. } => Err(error),
            run => Ok(run.results.and_then(|results| results.summary[0].score.margin)),
        }
    }
}
