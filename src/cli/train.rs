//! `cardlab train`.

use std::{
    io::{IsTerminal, Write},
    path::{Path, PathBuf},
};

use super::{
    console::say,
    flags::{EffortFlags, parse_rules, parse_seed},
};
use crate::{
    agent::Registry,
    error::{Error, ErrorKind, Result, refuse},
    experiment::TIMEOUT_RANGE,
    rules::{GameKind, with_game},
    text::{parse_count, parse_real, shell_line},
    training::{Plan, Source, existing, folder_for},
};

const EXAMPLES: &str = "\
Examples:
  cardlab train pits --out mine.safetensors --percent 5
  cardlab train pishti --against safest --out reply.safetensors
  cardlab train pits --imitate run/log.jsonl --label mine --out copy.safetensors
  cardlab tournament pits learned:weights=mine.safetensors --against counter

After an interruption, the same command goes on where it stopped.";

/// Make weights for `learned`: by self-play, as a reply to an agent, or from a log
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(super) struct Args {
    /// The game, such as pishti or pits
    game: String,
    /// The file for the weights (default: standard output)
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Learn the best reply to this agent
    #[arg(long, value_name = "AGENT", conflicts_with = "imitate")]
    against: Option<String>,
    /// Learn to play like the seats of this log.jsonl
    #[arg(long, value_name = "LOG", conflicts_with = "rules")]
    imitate: Option<PathBuf>,
    /// Imitate only the agent with this label
    #[arg(long, value_name = "L", requires = "imitate")]
    label: Option<String>,
    /// Start from these weights (default: random ones, or the built-in ones for a reply)
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    #[command(flatten)]
    flags: TrainingFlags,
    #[command(flatten)]
    effort: EffortFlags,
}

/// The flags that `exploit` has too.
#[derive(clap::Args)]
pub(super) struct TrainingFlags {
    /// How much to train, from 1 to 1000
    #[arg(long, value_name = "P", default_value = "100")]
    percent: String,
    /// Set a rule option, such as target=151
    #[arg(long = "rule", value_name = "KEY=VALUE")]
    rules: Vec<String>,
    /// The seed of every deck and draw
    #[arg(long, value_name = "S", default_value = "1")]
    seed: String,
    /// How long an outside bot has for a move (default: 10)
    #[arg(long, value_name = "SECONDS")]
    move_timeout: Option<String>,
}

impl TrainingFlags {
    pub(super) fn plan(&self, game: GameKind, source: Source) -> Result<Plan> {
        let timeout = self.move_timeout.as_ref().map(|text| parse_real("--move-timeout", text, TIMEOUT_RANGE));
        Ok(Plan {
            source,
            options: parse_rules(game, &self.rules)?,
            start: None,
            percent: parse_count("--percent", &self.percent, 1..=1000)?,
            seed: parse_seed(&self.seed)?,
            move_timeout: timeout.transpose()?,
        })
    }
}

/// Says how to go on, if the training of `out` stopped with work to keep.
pub(super) fn with_way_on(error: Error, out: Option<&Path>, words: &[String]) -> Error {
    let command = shell_line(words.iter().filter(|&word| word != "--force"));
    let again = |folder: PathBuf| format!("go on from {} with:\n    {command}", folder.display());
    match (error.kind(), out.map(folder_for).filter(|folder| folder.exists())) {
        (ErrorKind::Interrupted, Some(folder)) => {
            Error::interrupted(format!("Interrupted. To resume, {}", again(folder)))
        }
        (ErrorKind::Interrupted, None) if out.is_none() => error.hint("Only a training with --out can be resumed."),
        (ErrorKind::Failed | ErrorKind::Fatal, Some(folder)) => {
            error.hint(format!("Once that is mended, {}", again(folder)))
        }
        _ => error,
    }
}

impl Args {
    pub(super) fn execute(self, registry: &Registry, words: &[String]) -> Result<()> {
        let trained = self.train(GameKind::parse(&self.game)?, registry);
        trained.map_err(|error| with_way_on(error, self.out.as_deref(), words))
    }

    fn train(&self, game: GameKind, registry: &Registry) -> Result<()> {
        let source = match (&self.against, &self.imitate) {
            (Some(agent), _) => Source::Against(agent.clone()),
            (_, Some(path)) => Source::Log { path: path.clone(), label: self.label.clone() },
            _ => Source::SelfPlay,
        };
        let (plan, out) = (Plan { start: self.start.clone(), ..self.flags.plan(game, source)? }, self.out.as_deref());
        if out.is_none() && std::io::stdout().is_terminal() {
            refuse!("weights are not text: name a file with --out, or redirect standard output");
        }
        out.map(existing).transpose()?;
        let weights = self.effort.with_context(
            registry,
            |context| with_game!(game, G => plan.prepare::<G>(context)?.run::<G>(out, false, context)),
        )?;
        match out {
            Some(out) => {
                let agent = shell_line([format!("learned:weights={}", out.display())]);
                say(format_args!("Wrote {}. To play with it, name the agent {agent}", out.display()))
            }
            None => {
                let mut stdout = std::io::stdout().lock();
                stdout
                    .write_all(&weights.to_bytes())
                    .and_then(|()| stdout.flush())
                    .map_err(|cause| Error::on_output(&cause))
            }
        }
    }
}
