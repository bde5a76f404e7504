//! `cardlab bot`.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    path::Path,
};

use serde_json::json;

use super::{
    adviser::{adviser, check_agent},
    console::say,
};
use crate::{
    agent::Registry,
    error::Result,
    game::Game,
    protocol::{POSITION_LIMIT, PositionLine},
    rng::Rng,
    text::Lines,
};

/// Serve a built-in agent over the bot protocol, so that another build can play it
#[derive(clap::Args)]
pub(super) struct Args {
    /// The agent, with any parameters
    agent: String,
}

/// Gives the move in a position, as text.
type Responder = Box<dyn FnMut(&PositionLine) -> Result<String>>;

/// The command, for one game.
pub(super) struct ForGame(fn(&str, &Registry) -> Result<Responder>);

impl ForGame {
    pub(super) fn of<G: Game>() -> Self {
        Self(player::<G>)
    }
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        check_agent(Some(&self.agent), registry)?;
        let mut lines = Lines::open(Path::new("-"), POSITION_LIMIT)?;
        let mut players = BTreeMap::new();
        while let Some(text) = lines.next_line()? {
            let mut answer = || {
                let line = PositionLine::parse(&text)?;
                let game = registry.find_game(&line.game)?;
                let player = match players.entry(game.name()) {
                    Entry::Occupied(player) => player.into_mut(),
                    Entry::Vacant(none) => {
                        none.insert((registry.part::<ForGame>(game).0)(&self.agent, registry)?)
                    }
                };
                player(&line)
            };
            say(json!({ "move": answer().map_err(|why| why.at(lines.place()))? }))?;
        }
        Ok(())
    }
}

fn player<G: Game>(agent: &str, registry: &Registry) -> Result<Responder> {
    let mut player = adviser::<G>(Some(agent), registry)?;
    Ok(Box::new(move |line| {
        player.forget();
        Ok(player.choose(&line.check::<G>()?.position(), &mut Rng::new(line.seed()))?.to_string())
    }))
}
