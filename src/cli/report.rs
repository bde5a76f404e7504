//! `cardlab report`.

use std::path::PathBuf;

use super::{console::say, flags::EffortFlags};
use crate::{
    agent::Registry,
    error::{Result, refuse},
    output::REPORT,
    protocol::LogReader,
    run::{report_log, rewrite_report},
};

/// Write a finished run's report again, or the statistics and report of any log
#[derive(clap::Args)]
pub(super) struct Args {
    /// A run's folder; or with --out a log, which may be gzipped, or - for standard input
    #[arg(value_name = "DIR|LOG")]
    source: PathBuf,
    /// The folder for a log's CSV files and report
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        let Self { source, out } = self;
        let effort = EffortFlags::default();
        let Some(out) = out else {
            if source.is_file() || source.as_os_str() == "-" {
                refuse!("the report of a log needs a folder: add --out DIR");
            }
            let report =
                effort.with_context(registry, |context| rewrite_report(&source, context))?;
            return say(format_args!("Wrote {}", report.display()));
        };
        let log = LogReader::open(&source)?;
        let reports = effort.with_context(registry, |context| report_log(log, &out, context))?;
        let texts = reports.iter().map(|(folder, results)| {
            format!("{results}\n\nThe CSV files and {REPORT} are in {}", folder.display())
        });
        say(Vec::from_iter(texts).join("\n\n"))
    }
}
