//! One sitting at a game: the loop, taking moves back, and going on from a log.

use super::{
    PERSON,
    narrator::Narrator,
    person::{self, Answer, Person},
};
use crate::{
    agent::{AgentSpec, Player, Registry, Surroundings},
    cli::{
        adviser::adviser,
        console::{say, show},
        prompt::Prompt,
    },
    error::{Error, Result},
    game::{Event, Game, GameKind, Match},
    halt::Halt,
    protocol::Undo,
    rng::Rng,
    text::counted,
    words::{hand_results, victory},
};

/// A choice of the person's, to which `undo` can return.
struct Bookmark {
    /// How many moves of the game came before it.
    moves: usize,
    /// So that the agents answer the same moves in the same way.
    streams: Vec<Rng>,
}

pub(super) struct Session<'a, G: Game> {
    game: Match<G>,
    seats: &'a [Option<AgentSpec>],
    own: usize,
    names: Vec<String>,
    /// The person's seat has none.
    players: Vec<Option<Player<G>>>,
    streams: Vec<Rng>,
    bookmarks: Vec<Bookmark>,
    undos: Vec<Undo>,
    person: Person<'a, G>,
    narrator: Narrator,
    halt: Halt,
}

fn labels(seats: &[Option<AgentSpec>]) -> Vec<&str> {
    seats.iter().map(|agent| agent.as_ref().map_or(PERSON, |agent| &agent.label)).collect()
}

/// What to call each seat. Those with one label are told apart by their numbers.
fn names(seats: &[Option<AgentSpec>]) -> Vec<String> {
    let name = |(seat, agent): (usize, &Option<AgentSpec>)| match agent {
        None => PERSON.to_owned(),
        Some(agent) if labels(seats).iter().filter(|&&label| label == agent.label).count() > 1 => {
            format!("{}-{seat}", agent.shown())
        }
        Some(agent) => agent.shown(),
    };
    seats.iter().enumerate().map(name).collect()
}

impl<'a, G: Game> Session<'a, G> {
    pub(super) fn new(
        game: Match<G>,
        undos: Vec<Undo>,
        seats: &'a [Option<AgentSpec>],
        prompt: &'a Prompt,
        halt: &Halt,
        registry: &Registry,
    ) -> Result<Self> {
        let surroundings = Surroundings { halt: halt.clone(), ..Surroundings::default() };
        let player = |agent: &Option<AgentSpec>| {
            agent.as_ref().map(|agent| registry.factory(agent, &surroundings)?.player()).transpose()
        };
        let mut session = Self {
            own: seats.iter().position(Option::is_none).unwrap_or(0),
            names: names(seats),
            players: seats.iter().map(player).collect::<Result<_>>()?,
            streams: (0..G::SEATS).map(|seat| game.stream(seat, 0)).collect(),
            person: Person::new(adviser(None, registry)?, &game.position_of(0).options(), prompt),
            bookmarks: Vec::new(),
            narrator: Narrator::default(),
            halt: halt.clone(),
            game,
            seats,
            undos,
        };
        session.catch_up()?;
        Ok(session)
    }

    fn moves(&self) -> Vec<G::Move> {
        self.game.hands().flat_map(|(hand, _)| hand.moves()).copied().collect()
    }

    /// Asks the agents about their earlier turns again, so that a saved game goes on as it would
    /// have. Programs may be slow, and are told every move with each position, so they are spared.
    fn catch_up(&mut self) -> Result<()> {
        let moves = self.moves();
        self.game.restart(self.game.origin().1);
        for mv in moves {
            let Some(seat) = self.game.to_move() else { break };
            match &self.seats[seat] {
                None => self.mark(),
                Some(agent) if agent.command.is_none() => drop(self.ask_agent(seat)?),
                Some(_) => {}
            }
            self.check_halt()?;
            self.game.advance(mv)?;
        }
        Ok(())
    }

    fn check_halt(&self) -> Result<()> {
        if self.halt.is_raised() { Err(Error::interrupted("\nInterrupted.")) } else { Ok(()) }
    }

    fn mark(&mut self) {
        if self.game.legal_moves().len() > 1 {
            let moves = self.game.hands().map(|(hand, _)| hand.moves().len()).sum();
            self.bookmarks.push(Bookmark { moves, streams: self.streams.clone() });
        }
    }

    /// `None` for the person's seat.
    fn ask_agent(&mut self, seat: usize) -> Result<Option<G::Move>> {
        let Some(player) = &mut self.players[seat] else { return Ok(None) };
        let chosen = player.choose_in(self.game.world(), &mut self.streams[seat]);
        chosen.map(Some).map_err(|fault| fault.at(&self.names[seat]))
    }

    pub(super) fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// Whether the person has made a choice, and the game is not over.
    pub(super) fn can_go_on(&self) -> bool {
        !self.is_over() && !self.bookmarks.is_empty()
    }

    pub(super) fn to_log(&self, registry: &Registry) -> String {
        let text = |agent: &Option<AgentSpec>| {
            agent.as_ref().map(|agent| agent.as_typed(GameKind::of::<G>(), registry))
        };
        let players: Vec<_> = self.seats.iter().map(text).collect();
        let definitions: Vec<_> =
            (0..).zip(self.seats).map(|(seat, agent)| Some(agent.as_ref()?.to_log(seat))).collect();
        self.game.to_sitting(&labels(self.seats), &players, &definitions, &self.undos)
    }

    /// Plays until the game ends or the person leaves.
    pub(super) fn play(&mut self) -> Result<()> {
        let target = self.game.world().stakes.target;
        let seed = self.game.origin().0;
        let partner =
            (0..G::SEATS).find(|&seat| seat != self.own && seat % G::SIDES == self.own % G::SIDES);
        let partner =
            partner.map_or(String::new(), |seat| format!(" Your partner is {}.", self.names[seat]));
        let variants = &self.person.variants;
        let target = counted(target, "point");
        show(&format!("A game of {} to {target}, with seed {seed}.{partner}{variants}", G::NAME))?;
        show(person::HELP)?;
        let mut announced = None;
        while let Some(seat) = self.game.to_move() {
            let number = self.game.hand_number();
            if announced.replace(number) != Some(number) {
                let dealer = &self.names[self.game.world().start.dealer];
                show(&format!("\n=== Hand {}, dealt by {dealer} ===", number + 1))?;
            }
            let answer = self.answer(seat);
            if !matches!(answer, Ok(Answer::Move(_))) {
                self.narrator.flush()?;
            }
            self.check_halt()?;
            match answer? {
                Answer::Move(mv) => self.make(seat, mv)?,
                Answer::Undo => self.undo()?,
                Answer::Quit => return say("You left the game."),
            }
        }
        Ok(())
    }

    fn answer(&mut self, seat: usize) -> Result<Answer<G::Move>> {
        if let Some(mv) = self.ask_agent(seat)? {
            return Ok(Answer::Move(mv));
        }
        if let [only] = self.game.legal_moves()[..] {
            return Ok(Answer::Move(only));
        }
        self.narrator.flush()?;
        self.person.choose(&self.game.position_of(seat), &self.names, !self.bookmarks.is_empty())
    }

    fn make(&mut self, seat: usize, mv: G::Move) -> Result<()> {
        if seat == self.own {
            self.mark();
        }
        self.narrator.tell(&self.game.position_of(self.own), mv, &self.names)?;
        let number = self.game.hand_number();
        for event in self.game.play(mv)? {
            match (event, self.game.hands().nth(number)) {
                (Event::HandOver { .. }, Some((hand, _))) => {
                    self.narrator.flush()?;
                    show(&format!("\n{}", hand_results(hand, &self.names)))?;
                }
                (Event::GameOver { winner }, _) if winner == self.own % G::SIDES => {
                    show("\nYou win the game!")?
                }
                (Event::GameOver { winner }, _) => {
                    show(&format!("\n{}", victory::<G>(winner, &self.names)))?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn undo(&mut self) -> Result<()> {
        let Some(bookmark) = self.bookmarks.pop() else { return Ok(()) };
        let moves = self.moves();
        self.game.restart(self.game.origin().1);
        moves[..bookmark.moves].iter().try_for_each(|&mv| self.game.advance(mv))?;
        self.streams = bookmark.streams;
        self.players.iter_mut().flatten().for_each(Player::forget);
        let played = moves[bookmark.moves].to_string();
        show(&format!("You take back {played}. The log will say so."))?;
        let turn = self.game.world().moves().len();
        self.undos.push(Undo { hand: self.game.hand_number(), turn, played });
        Ok(())
    }
}
