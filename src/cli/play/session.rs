//! The loop of a game at the terminal.

use super::{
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
    game::{Event, Game},
    halt::Halt,
    rng::Rng,
    sitting::{PERSON, Sitting},
    text::counted,
    words::{hand_results, victory},
};

pub(super) struct Session<'a, G: Game> {
    pub(super) sitting: Sitting<G>,
    names: Vec<String>,
    /// The person's seat has none.
    players: Vec<Option<Player<G>>>,
    streams: Vec<Rng>,
    /// The streams at each choice of the person's, so that after an undo the agents answer the same
    /// moves in the same way.
    bookmarks: Vec<Vec<Rng>>,
    person: Person<'a, G>,
    narrator: Narrator,
    halt: Halt,
}

/// What to call each seat. Those with one label are told apart by their numbers.
fn names(seats: &[Option<AgentSpec>], labels: &[&str]) -> Vec<String> {
    let name = |(seat, agent): (usize, &Option<AgentSpec>)| match agent {
        None => PERSON.to_owned(),
        Some(agent) if labels.iter().filter(|&&label| label == agent.label).count() > 1 => {
            format!("{}-{seat}", agent.shown())
        }
        Some(agent) => agent.shown(),
    };
    seats.iter().enumerate().map(name).collect()
}

impl<'a, G: Game> Session<'a, G> {
    pub(super) fn new(
        sitting: Sitting<G>,
        prompt: &'a Prompt,
        halt: &Halt,
        registry: &Registry,
    ) -> Result<Self> {
        let surroundings = Surroundings { halt: halt.clone(), ..Surroundings::default() };
        let player = |agent: &Option<AgentSpec>| {
            agent.as_ref().map(|agent| registry.factory(agent, &surroundings)?.player()).transpose()
        };
        let Sitting { game, seats, .. } = &sitting;
        let mut session = Self {
            names: names(seats, &sitting.labels()),
            players: seats.iter().map(player).collect::<Result<_>>()?,
            streams: (0..G::SEATS).map(|seat| game.stream(seat, 0)).collect(),
            person: Person::new(adviser(None, registry)?, &game.position_of(0).options(), prompt),
            bookmarks: Vec::new(),
            narrator: Narrator::default(),
            halt: halt.clone(),
            sitting,
        };
        session.catch_up()?;
        Ok(session)
    }

    /// Asks the agents about their earlier turns again, so that a saved game goes on as it would
    /// have. Programs may be slow, and are told every move with each position, so they are spared.
    fn catch_up(&mut self) -> Result<()> {
        let moves = self.sitting.moves();
        self.sitting.game.restart(self.sitting.game.origin().1);
        for mv in moves {
            let Some(seat) = self.sitting.game.to_move() else { break };
            match &self.sitting.seats[seat] {
                None => self.mark(),
                Some(agent) if agent.command.is_none() => drop(self.ask_agent(seat)?),
                Some(_) => {}
            }
            self.check_halt()?;
            self.sitting.game.advance(mv)?;
        }
        Ok(())
    }

    fn check_halt(&self) -> Result<()> {
        if self.halt.is_raised() { Err(Error::interrupted("\nInterrupted.")) } else { Ok(()) }
    }

    fn mark(&mut self) {
        if self.sitting.game.legal_moves().len() > 1 {
            self.bookmarks.push(self.streams.clone());
        }
    }

    /// `None` for the person's seat.
    fn ask_agent(&mut self, seat: usize) -> Result<Option<G::Move>> {
        let Some(player) = &mut self.players[seat] else { return Ok(None) };
        let chosen = player.choose_in(self.sitting.game.world(), &mut self.streams[seat]);
        chosen.map(Some).map_err(|fault| fault.at(&self.names[seat]))
    }

    pub(super) fn is_over(&self) -> bool {
        self.sitting.game.is_over()
    }

    /// Whether the person has made a choice, and the game is not over.
    pub(super) fn can_go_on(&self) -> bool {
        !self.is_over() && !self.bookmarks.is_empty()
    }

    /// Plays until the game ends or the person leaves.
    pub(super) fn play(&mut self) -> Result<()> {
        let target = self.sitting.game.world().stakes.target;
        let seed = self.sitting.game.origin().0;
        let partner = (0..G::SEATS).find(|&seat| {
            seat != self.sitting.own && seat % G::SIDES == self.sitting.own % G::SIDES
        });
        let partner =
            partner.map_or(String::new(), |seat| format!(" Your partner is {}.", self.names[seat]));
        let variants = &self.person.variants;
        let target = counted(target, "point");
        show(&format!("A game of {} to {target}, with seed {seed}.{partner}{variants}", G::NAME))?;
        show(person::HELP)?;
        let mut announced = None;
        while let Some(seat) = self.sitting.game.to_move() {
            let number = self.sitting.game.hand_number();
            if announced.replace(number) != Some(number) {
                let dealer = &self.names[self.sitting.game.world().start.dealer];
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
        if let [only] = self.sitting.game.legal_moves()[..] {
            return Ok(Answer::Move(only));
        }
        self.narrator.flush()?;
        let position = self.sitting.game.position_of(seat);
        let answer = self.person.choose(&position, &self.names, !self.bookmarks.is_empty());
        if std::mem::take(&mut self.person.had_hint) {
            self.sitting.note_hint();
        }
        answer
    }

    fn make(&mut self, seat: usize, mv: G::Move) -> Result<()> {
        if seat == self.sitting.own {
            self.mark();
        }
        self.narrator.tell(&self.sitting.game.position_of(self.sitting.own), mv, &self.names)?;
        let number = self.sitting.game.hand_number();
        for event in self.sitting.game.play(mv)? {
            match (event, self.sitting.game.hands().nth(number)) {
                (Event::HandOver { .. }, Some((hand, _))) => {
                    self.narrator.flush()?;
                    show(&format!("\n{}", hand_results(hand, &self.names)))?;
                }
                (Event::GameOver { winner }, _) if winner == self.sitting.own % G::SIDES => {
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
        let Some(streams) = self.bookmarks.pop() else { return Ok(()) };
        let Some(played) = self.sitting.take_back()? else { return Ok(()) };
        self.streams = streams;
        self.players.iter_mut().flatten().for_each(Player::forget);
        show(&format!("You take back {played}. The log will say so."))
    }
}
