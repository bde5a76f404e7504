//! `cardlab bot`.

use std::path::Path;

use serde_json::json;

use super::{
    adviser::{adviser, check_agent},
    console::say,
};
use crate::{
    agent::{Player, Registry},
    error::Result,
    protocol::{POSITION_LIMIT, PositionLine},
    rng::Rng,
    rules::{Family, Game, PerGame, with_game},
    text::Lines,
};

/// Serve a built-in agent over the bot protocol, so that another build can play it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cardlab tournament pishti expert 'old=exec:old/cardlab bot expert' --hands 1000")]
pub(super) struct Args {
    /// The agent, with any parameters
    agent: String,
}

/// A player for each game that has come up.
struct Players;

impl Family for Players {
    type Of<G: Game> = Option<Player<G>>;
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        check_agent(&self.agent, registry)?;
        let mut lines = Lines::open(Path::new("-"), POSITION_LIMIT)?;
        let mut players = PerGame::default();
        while let Some(text) = lines.next_line()? {
            let answer = PositionLine::parse(&text)
                .and_then(|line| with_game!(line.game, G => self.answer::<G>(&line, &mut players, registry)));
            say(json!({ "move": answer.map_err(|why| why.at(lines.place()))? }))?;
        }
        Ok(())
    }

    fn answer<G: Game>(
        &self,
        line: &PositionLine,
        players: &mut PerGame<Players>,
        registry: &Registry,
    ) -> Result<String> {
        let player = match G::of_mut(players) {
            Some(player) => player,
            none => none.insert(adviser::<G>(&self.agent, registry)?),
        };
        player.begin_game();
        Ok(player.choose(&line.check::<G>()?.position(), &mut Rng::new(line.seed()))?.to_string())
    }
}
