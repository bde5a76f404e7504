//! The table of games: the one place above them that names the built-in ones.

use crate::{
    agent::{Definition, Parts, Pinning, Registry},
    agents,
    aivat::MakeAivat,
    arena::{Scoring, Work},
    cli::{self, HelpExamples},
    conformance::check_shape,
    error::{Result, refuse},
    experiment::{FirstSettings, GivesChances},
    game::{Encoding, Game, GameKind},
    games::{
        pishti::{self, Estimator, Pishti, PishtiTeams, TeamsMethod},
        pits::{self, Pits},
    },
    learn::{LACKING, Learn, Method, Standard},
    review::Reviewing,
    serve,
    training::Learning,
};

impl Registry {
    /// The built-in games and agents.
    pub fn new() -> Self {
        let mut registry = Self::empty();
        let aivat: MakeAivat<Pishti> = || Ok(Box::new(Estimator::new()?));
        Registration::new(pishti::agents())
            .learned_by::<Pishti>()
            .with(aivat)
            .with(pishti::SOLVER)
            .with(HelpExamples(pishti::EXAMPLES))
            .with(FirstSettings(pishti::FIRST_SETTINGS))
            .enter(&mut registry, true);
        Registration::<PishtiTeams>::new(pishti::team_agents())
            .learned_by::<TeamsMethod>()
            .enter(&mut registry, true);
        Registration::new(pits::agents())
            .learned_by::<Standard<Pits>>()
            .with(HelpExamples(pits::EXAMPLES))
            .with(FirstSettings(pits::FIRST_SETTINGS))
            .enter(&mut registry, true);
        registry
    }

    /// Adds your game, with the agents that play every game. [`Game`] has an example.
    ///
    /// # Errors
    ///
    /// If its name is taken, or its name, seats, deck or options are not allowed.
    pub fn game<G: Game>(self) -> Result<Self> {
        self.with_row(Registration::<G>::new)
    }

    /// As [`Self::game`], and with `train`, `exploit` and the agents `learned` and `network`.
    ///
    /// # Errors
    ///
    /// As for [`Self::game`], and if its encoding does not have the size that it states.
    pub fn learnable_game<G: Learn>(self) -> Result<Self> {
        check_shape::<G>()?;
        let filled = Encoding::of::<G>().size;
        if filled != G::OBSERVATION_SIZE {
            refuse!(
                "the `OBSERVATION_SIZE` of {} is {}, but `describe` fills {filled}",
                G::NAME,
                G::OBSERVATION_SIZE
            );
        }
        if G::INPUTS.max(G::CRITIC_INPUTS) > LACKING.into() {
            refuse!("{} has more than 32,768 features", G::NAME);
        }
        self.with_row(|own| Registration::new(own).learned_by::<Standard<G>>())
    }

    fn with_row<G: Game>(mut self, row: fn(Vec<Definition<G>>) -> Registration<G>) -> Result<Self> {
        check_shape::<G>()?;
        if self.find_game(G::NAME).is_ok() {
            refuse!("there is a game named {} already", G::NAME);
        }
        row(Vec::new()).enter(&mut self, false);
        Ok(self)
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

/// One game's agents, and what each layer does with it.
struct Registration<G: Game> {
    agents: Vec<Definition<G>>,
    parts: Parts,
}

impl<G: Game> Registration<G> {
    fn new(mut own_agents: Vec<Definition<G>>) -> Self {
        let mut parts = Parts::default();
        parts.add(Pinning::of::<G>());
        parts.add(GivesChances::of::<G>());
        parts.add(Work::of::<G>());
        parts.add(Scoring::of::<G>());
        parts.add(Reviewing::of::<G>());
        serve::equip::<G>(&mut parts);
        cli::equip::<G>(&mut parts);
        own_agents.extend(agents::definitions());
        Self { agents: own_agents, parts }
    }

    fn with(mut self, part: impl Send + Sync + 'static) -> Self {
        self.parts.add(part);
        self
    }

    fn learned_by<M: Method<Game = G>>(mut self) -> Self
    where
        G: Learn,
    {
        self.agents.push(agents::learned::definition::<M>());
        self.agents.push(agents::network::definition());
        self.with(Learning::by::<M>())
    }

    fn enter(self, registry: &mut Registry, is_built_in: bool) {
        registry.enter(self.agents, self.parts, is_built_in);
    }
}

/// The `G::NAME` of the built-in game that a user typed.
///
/// ```
/// assert_eq!(cardlab::game_name("Pişti"), Ok("pishti"));
/// ```
///
/// # Errors
///
/// If it names none. The message lists those there are.
pub fn game_name(text: &str) -> Result<&'static str> {
    let games = [GameKind::of::<Pishti>(), GameKind::of::<PishtiTeams>(), GameKind::of::<Pits>()];
    GameKind::find(&games, text).map(GameKind::name)
}
