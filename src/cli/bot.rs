//! `cardlab bot`.

use std::{any::Any, collections::BTreeMap, path::Path};

use serde_json::json;

use super::{
    adviser::{Adviser, check_agent},
    console::say,
};
use crate::{
    agents::Strategy,
    error::Result,
    protocol::{POSITION_LIMIT, PositionLine},
    registry::Registry,
    rules::with_game,
    text::Lines,
};

/// Serve a built-in agent over the bot protocol, so that another build can play it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cardlab tournament pishti expert 'old=exec:old/cardlab bot expert' --hands 1000")]
pub(super) struct Args {
    /// The agent, with any parameters
    agent: String,
}

/// An [`Adviser`] for each game that has come up.
type Advisers = BTreeMap<&'static str, Box<dyn Any>>;

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        check_agent(&self.agent, registry)?;
        let mut lines = Lines::open(Path::new("-"), POSITION_LIMIT)?;
        let mut advisers = Advisers::new();
        while let Some(text) = lines.next_line()? {
            let answer = PositionLine::parse(&text)
                .and_then(|line| with_game!(line.game, G => self.answer::<G>(&line, &mut advisers, registry)));
            say(json!({ "move": answer.map_err(|why| why.at(lines.place()))? }))?;
        }
        Ok(())
    }

    fn answer<G: Strategy>(&self, line: &PositionLine, advisers: &mut Advisers, registry: &Registry) -> Result<String> {
        let mut adviser = match advisers.remove(G::NAME).and_then(|kept| kept.downcast().ok()) {
            Some(adviser) => adviser,
            None => Box::new(Adviser::<G>::new(&self.agent, registry)?),
        };
        let mv = adviser.choose(&line.check::<G>()?.position(), line.seed())?;
        advisers.insert(G::NAME, adviser);
        Ok(mv.to_string())
    }
}
