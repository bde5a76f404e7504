//! `cardlab tournament`.

use super::run::RunFlags;
use crate::{
    agent::Registry,
    error::Result,
    experiment::{Proposal, Typed},
    tournament::Tournament,
};

/// Play agents against each other, and say who is stronger
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// The game; `cardlab agents` lists them
    game: String,
    /// Each is [LABEL=]NAME[:KEY=VALUE,...] or '[LABEL=]exec:COMMAND'; braces make a sweep
    #[arg(value_name = "AGENT", required = true, verbatim_doc_comment)]
    #[allow(rustdoc::broken_intra_doc_links)]
    agents: Vec<String>,
    /// Meet only these opponents
    #[arg(long, value_name = "AGENT", num_args = 1..)]
    against: Vec<String>,
    /// Whole games at each table, such as 5000, 1e6 or 1M
    #[arg(long, value_name = "N")]
    games: Option<String>,
    /// Single hands at each table (default: 1000 games or hands, as suits the game)
    #[arg(long, value_name = "N")]
    hands: Option<String>,
    /// Seat all the agents at one table, in a game of more than two sides
    #[arg(long)]
    mixed: bool,
    /// Have each agent fill every seat of its own table, on fresh deals, to measure the seats
    #[arg(long)]
    self_play: bool,
    /// In partnerships, each candidate's partner (default: a copy of itself)
    #[arg(long, value_name = "AGENT")]
    partner: Option<String>,
    /// Play each deal once at a table, as training data needs, and not from every seat
    #[arg(long)]
    fresh_deals: bool,
    /// Also give each margin with the luck taken out, for hands against an agent such as learned
    #[arg(long)]
    aivat: bool,
    /// Make one agent for each value of any whose text holds {NAME}, exec: agents too
    #[arg(long, value_name = "NAME=A,B,C")]
    vary: Vec<String>,
    /// Set a rule option, such as target=151
    #[arg(long = "rule", value_name = "KEY=VALUE")]
    rules: Vec<String>,
    /// The seed of the decks and of the agents' choices (default: 1)
    #[arg(long, value_name = "S")]
    seed: Option<String>,
    /// Stop once the first of two agents is shown to be ELO0 or ELO1 ahead, in normalized Elo
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// How long an outside bot has for a move (default: 10)
    #[arg(long, value_name = "SECONDS")]
    move_timeout: Option<String>,
    /// When an outside bot fails: stop (the default), or play a random move and restart it
    #[arg(long, value_name = "stop|random")]
    on_fault: Option<String>,
    /// What the run is for, to head its report
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    #[command(flatten)]
    flags: RunFlags,
}

impl Args {
    pub(super) fn execute(self, registry: &Registry, words: &[String]) -> Result<()> {
        let list = |texts: &[String]| texts.iter().map(Typed::from).collect();
        let optional = |text: &Option<String>| text.as_ref().map(Typed::from);
        let proposal = Proposal {
            description: self.description.clone().unwrap_or_default(),
            game: Typed::from(&self.game),
            agents: list(&self.agents),
            against: list(&self.against),
            rules: list(&self.rules),
            games: optional(&self.games),
            hands: optional(&self.hands),
            seed: optional(&self.seed),
            mixed: Some(Typed::from(&self.mixed)),
            self_play: Some(Typed::from(&self.self_play)),
            aivat: Some(Typed::from(&self.aivat)),
            fresh_deals: Some(Typed::from(&self.fresh_deals)),
            partner: optional(&self.partner),
            vary: list(&self.vary),
            sprt: optional(&self.sprt),
            move_timeout: optional(&self.move_timeout),
            on_fault: optional(&self.on_fault),
        };
        self.flags.execute(Tournament::of(proposal), registry, words)
    }
}
