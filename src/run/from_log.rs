//! The statistics and the report of any log.

use std::path::{Path, PathBuf};

use super::{Context, derived::write_derived};
use crate::{
    arena::{LoggedGames, Scoring},
    error::{Result, refuse},
    output::{label_warning, report_files},
    protocol::LogReader,
    results::Results,
    text::counted,
};

/// The most kinds of game, unit and rules in one log.
const KIND_LIMIT: usize = 64;

/// Writes a run's sheets and report for the games of a log. If those are of several games, units or
/// rules, each kind gets a folder inside `out`.
pub(crate) fn report_log(
    log: LogReader,
    out: &Path,
    context: &Context,
) -> Result<Vec<(PathBuf, Results)>> {
    let kinds = read(log, context)?;
    let is_lone = kinds.len() == 1;
    let mut reports: Vec<(PathBuf, Results)> = Vec::new();
    for mut games in kinds {
        let dropped = games.drop_self_play();
        if dropped > 0 {
            context.warn(&format!("left out: {} of self-play", counted(dropped, "game")));
        }
        let results = Results::of_log(&games.tally()?);
        label_warning(&results.experiment).inspect(|warning| context.warn(warning));
        let name = format!("{}-{}s", games.conditions.game.name(), games.conditions.unit.name());
        let numbered = (2..).map(|number| out.join(format!("{name}-{number}")));
        let mut places = [out.join(&name)].into_iter().chain(numbered);
        let inner = places.find(|place| reports.iter().all(|(other, _)| other != place));
        let folder = inner.filter(|_| !is_lone).unwrap_or_else(|| out.to_owned());
        let sheet = |name: &str| (name.to_owned(), results.csv(name).unwrap_or_default());
        let mut files: Vec<_> = results.csv_names().into_iter().map(sheet).collect();
        files.extend(report_files(&results));
        write_derived(&folder, &files, true, context)?;
        reports.push((folder, results));
    }
    Ok(reports)
}

fn read(mut log: LogReader, context: &Context) -> Result<Vec<LoggedGames>> {
    let mut kinds: Vec<LoggedGames> = Vec::new();
    let mut left_out = 0u64;
    while let Some((_, line)) = log.next_game()? {
        context.halt.check()?;
        let mut add = || {
            let Scoring(score) = context.registry.part(context.registry.find_game(line.game())?);
            let Some(result) = score(&line)?.filter(|_| !line.aids().any()) else {
                left_out += 1;
                return Ok(());
            };
            let known = kinds.iter().position(|games| games.conditions == result.conditions);
            let at = known.unwrap_or(kinds.len());
            if at == KIND_LIMIT {
                refuse!("a log may have {KIND_LIMIT} combinations of game, unit and rules");
            }
            kinds.extend(known.is_none().then(|| LoggedGames::new(result.conditions.clone())));
            kinds[at].add(result)
        };
        add().map_err(|why| why.at(line.place()))?;
    }
    let reasons = "unfinished, begun in mid-game, or played with help";
    if kinds.is_empty() {
        refuse!("the log has no game to count: each is {reasons}");
    }
    if left_out > 0 {
        context.warn(&format!("left out as {reasons}: {}", counted(left_out, "game")));
    }
    Ok(kinds)
}
