//! A person at a table: a game against agents, its place in a log, and a real table's cards.

mod saved;
mod tracker;

pub(crate) use saved::{SavedGame, check_log, person_in, save, usual_logs};
pub(crate) use tracker::{Need, Tracker};

use crate::{
    agent::{AgentSpec, Registry},
    error::Result,
    game::{Game, GameKind, Match},
    protocol::{Aids, Hint, Undo},
};

/// The label of the person's seat.
pub(crate) const PERSON: &str = "you";

/// By seat. The person's has no agent.
pub(crate) type SeatedAgents = Vec<Option<AgentSpec>>;

/// The person in one seat, and `agents` in turn in the others.
pub(crate) fn seated(agents: Vec<AgentSpec>, own: usize, game: GameKind) -> SeatedAgents {
    let others = agents.into_iter().cycle().take(game.seats() - 1);
    let mut seats: SeatedAgents = others.map(Some).collect();
    seats.insert(own, None);
    seats
}

/// A person's game, with all that its line of the log says.
pub(crate) struct Sitting<G: Game> {
    pub(crate) game: Match<G>,
    pub(crate) seats: SeatedAgents,
    /// The person's seat.
    pub(crate) own: usize,
    aids: Aids,
}

impl<G: Game> Sitting<G> {
    pub(crate) fn new(game: Match<G>, seats: SeatedAgents) -> Self {
        let own = seats.iter().position(Option::is_none).unwrap_or(0);
        Self { game, seats, own, aids: Aids::default() }
    }

    pub(crate) fn resumed(saved: &SavedGame, seats: SeatedAgents) -> Result<Self> {
        Ok(Self { aids: saved.line.aids(), ..Self::new(saved.game()?, seats) })
    }

    pub(crate) fn labels(&self) -> Vec<&str> {
        self.seats.iter().map(|agent| agent.as_ref().map_or(PERSON, |it| &it.label)).collect()
    }

    pub(crate) fn undos(&self) -> usize {
        self.aids.undos.len()
    }

    /// Every move of every hand.
    pub(crate) fn moves(&self) -> Vec<G::Move> {
        self.game.hands().flat_map(|(hand, _)| hand.moves()).copied().collect()
    }

    /// Goes back to the person's last turn with more than one legal move, and says what was played
    /// there.
    pub(crate) fn take_back(&mut self) -> Result<Option<G::Move>> {
        let moves = self.moves();
        let mut game = self.game.clone();
        game.restart(game.origin().1);
        let mut last_choice = None;
        for (place, &mv) in moves.iter().enumerate() {
            if game.to_move() == Some(self.own) && game.legal_moves().len() > 1 {
                last_choice = Some(place);
            }
            game.advance(mv)?;
        }
        let Some(place) = last_choice else { return Ok(None) };
        self.game.restart(game.origin().1);
        moves[..place].iter().try_for_each(|&mv| self.game.advance(mv))?;
        let Hint { hand, turn } = self.moment();
        self.aids.undos.push(Undo { hand, turn, played: moves[place].to_string() });
        Ok(Some(moves[place]))
    }

    fn moment(&self) -> Hint {
        Hint { hand: self.game.hand_number(), turn: self.game.world().moves().len() }
    }

    /// Records a hint on this turn, and says whether that is news.
    pub(crate) fn note_hint(&mut self) -> bool {
        let hint = self.moment();
        let is_new = !self.aids.hints.contains(&hint);
        self.aids.hints.extend(is_new.then_some(hint));
        is_new
    }

    pub(crate) fn to_log(&self, registry: &Registry) -> String {
        let text = |agent: &Option<AgentSpec>| {
            agent.as_ref().map(|agent| agent.as_typed(GameKind::of::<G>(), registry))
        };
        let players: Vec<_> = self.seats.iter().map(text).collect();
        let define = |(seat, agent): (_, &Option<AgentSpec>)| Some(agent.as_ref()?.to_log(seat));
        let definitions: Vec<_> = (0..).zip(&self.seats).map(define).collect();
        self.game.to_sitting(&self.labels(), &players, &definitions, &self.aids)
    }
}
