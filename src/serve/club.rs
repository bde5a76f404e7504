//! What all requests share: the games, the agents, and the threads that they think on.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use serde_json::Value;

use super::{
    shelf::Shelf,
    thinkers::{Desk, Thinkers, locked},
};
use crate::{
    agent::{AgentSpec, Registry, Surroundings},
    error::{Error, Result, refuse},
    game::{Game, GameExt, GameKind, Match, Position, Unit},
    review::{Judge, Summary, Verdict, seed_of_turn},
    rng::Rng,
    settings::Settings,
};

/// How long a request waits for a thought, before it says that there is none yet.
pub(super) const PATIENCE: Duration = Duration::from_millis(40);
/// The highest target, as a multiple of the game's usual one.
pub(super) const LONGEST_GAME: u32 = 10;

/// Rule options, as the page sends them.
pub(super) type RuleTexts = BTreeMap<String, String>;

/// The agents of one game. A request can pick among these, and name no other.
pub(crate) struct Roster {
    pub(crate) game: GameKind,
    pub(crate) opponents: Vec<AgentSpec>,
    /// The first that can play by a game's rules advises on it.
    pub(crate) advisers: Vec<AgentSpec>,
}

/// A person's results in one kind of game, so far as they have been added up.
#[derive(Default)]
pub(super) struct Record {
    /// The id and hash of each game in the summary, whose numbers count these from 1.
    pub(super) games: Vec<(String, u128)>,
    /// How many of them have had their luck taken out, which comes later since it is slower.
    pub(super) measured: usize,
    pub(super) summary: Summary,
}

pub(crate) struct Club {
    pub(super) registry: Arc<Registry>,
    pub(super) rosters: Vec<Roster>,
    pub(super) shelf: Shelf,
    pub(super) thinkers: Thinkers,
    pub(super) seed: Option<u64>,
    /// By the name of the game.
    pub(super) records: Mutex<HashMap<&'static str, Record>>,
    /// By the game and its rules.
    advisers: Mutex<HashMap<String, AgentSpec>>,
}

/// A number that nobody can guess.
pub(super) fn secret() -> Result<u64> {
    getrandom::u64().map_err(|why| Error::failed(format!("the system has no randomness: {why}")))
}

pub(super) fn written(moves: &[impl ToString]) -> Value {
    moves.iter().map(ToString::to_string).collect()
}

pub(super) fn options<G: Game>(rules: &RuleTexts) -> Result<Settings> {
    let options = GameKind::of::<G>().options(rules)?;
    let most = G::TARGET.saturating_mul(LONGEST_GAME);
    if options.count("target") > most.into() {
        refuse!("the target is at most {most} here");
    }
    Ok(options)
}

impl Club {
    pub(crate) fn new(
        registry: &Registry,
        rosters: Vec<Roster>,
        folder: &Path,
        seed: Option<u64>,
    ) -> Result<Self> {
        let registry = Arc::new(registry.clone());
        let shelf = Shelf::new(folder, Arc::clone(&registry))?;
        shelf.list()?;
        Ok(Self {
            thinkers: Thinkers::new(Arc::clone(&registry)),
            registry,
            rosters,
            shelf,
            seed,
            records: Mutex::default(),
            advisers: Mutex::default(),
        })
    }

    pub(super) fn roster<G: Game>(&self) -> &Roster {
        let found = self.rosters.iter().find(|roster| roster.game.name() == G::NAME);
        found.expect("every game has a roster")
    }

    /// Refuses an agent that cannot be built, or cannot play by these rules. It is asked about the
    /// last move of a hand, which takes no thought.
    pub(super) fn check<G: Game>(&self, agent: &AgentSpec, options: &Settings) -> Result<()> {
        let mut game = Match::<G>::new(options, Unit::Hand, 0, 0);
        let mut last = *game.world();
        let mut rng = Rng::new(0);
        while let Some(position) = game.position() {
            last = *game.world();
            game.advance(G::random_move(position.view, &mut rng))?;
        }
        let mut player = self.registry.factory(agent, &Surroundings::default())?.player()?;
        last.position().map_or(Ok(()), |position| player.chances(&position).map(drop))
    }

    pub(super) fn adviser<G: Game>(&self, options: &Settings) -> Result<AgentSpec> {
        let key = format!("{} {:?}", G::NAME, G::rules(options));
        if let Some(known) = locked(&self.advisers).get(&key) {
            return Ok(known.clone());
        }
        let mut advisers = self.roster::<G>().advisers.iter();
        let Some(adviser) = advisers.find(|agent| self.check::<G>(agent, options).is_ok()) else {
            refuse!("no adviser can play {} by these rules", G::NAME)
        };
        locked(&self.advisers).insert(key, adviser.clone());
        Ok(adviser.clone())
    }

    /// The adviser's verdict on a move in the `hand` with this number, or without one its advice.
    /// `table` names the thread, which an opponent of the same name shares.
    pub(super) fn verdict<G: Game>(
        &self,
        table: &str,
        hand: usize,
        position: &Position<'_, G>,
        played: Option<G::Move>,
        patience: Duration,
    ) -> Result<Option<Verdict>> {
        let options = position.options();
        let adviser = self.adviser::<G>(&options)?;
        let question = ("verdict", G::NAME, options.to_string(), hand, position.key(), played);
        // A position only borrows its table, so the thread gets a guess that gives the same one.
        let guess = position.sample(&mut Rng::new(0));
        let seat = position.seat;
        let thread = format!("{table} {}", adviser.name);
        self.thinkers.ask(&thread, &question, patience, move |desk: &mut Desk| {
            let name = format!("judge {} {}", G::NAME, adviser.label);
            let judge =
                desk.kept(name, |registry, around| Judge::of(&adviser, registry, around))?;
            judge.judge(&guess.position_of(seat), played, seed_of_turn(hand, guess.moves().len()))
        })
    }
}
