//! One line of a log under review, whichever game it is of.

use serde_json::Value;

use super::{
    frames::{Sight, draw_game, draw_hand},
    judge::Verdict,
    luck::{self, Margins},
    panel::Panel,
};
use crate::{
    agent::{AgentSpec, Registry, Surroundings},
    aivat::has_estimator,
    error::Result,
    game::{Game, GameKind, Match, World},
    protocol::{LogLine, Replayed, moment_word},
    rng::wide_hash,
    sitting::person_in,
};

/// A turn with more than one legal move.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Dilemma {
    pub(crate) hand: usize,
    pub(crate) turn: usize,
    pub(crate) seat: usize,
}

/// The seed of `replay --position`, so that a review, a hint and `advise` name the same move.
pub(crate) fn seed_of_turn(hand: usize, turn: usize) -> u64 {
    moment_word(hand, turn) >> 11
}

/// A hand of a match before one of its moves, and that move.
pub(crate) fn before_move<G: Game>(
    game: &Match<G>,
    hand: usize,
    turn: usize,
) -> Option<(World<G>, G::Move)> {
    let (end, deck) = game.hands().nth(hand)?;
    let played = *end.moves().get(turn)?;
    let mut world = end.rewound(deck);
    end.moves()[..turn].iter().for_each(|&mv| world.step(mv));
    Some((world, played))
}

pub(crate) struct Logged {
    /// Its place in the log, from 1.
    pub(super) number: u64,
    pub(super) kind: GameKind,
    /// By seat.
    pub(super) labels: Vec<String>,
    /// The seats whose choices are judged.
    pub(super) seats: Vec<usize>,
    /// The cards that a drawing may hold: of an unfinished game, only those of one seat.
    pub(crate) sight: Sight,
    /// A hash of the first deck, which the rotations of a deal share.
    pub(super) deal: u128,
    /// By seat, whether the log says that its agent sees hidden cards.
    pub(super) cheats: Vec<bool>,
    /// By seat, how many of its moves were random ones that made up for a fault.
    pub(super) faults: Vec<usize>,
    pub(super) decisions: &'static [&'static str],
    /// Whether its luck could be taken out, if the log said which agents its labels are.
    pub(super) is_anonymous: bool,
    /// How many hands had a move.
    pub(super) hands: usize,
    pub(super) undos: usize,
    /// What the agents said beside their moves, by hand and turn.
    notes: Vec<(usize, usize, String)>,
    pub(crate) choices: Vec<Dilemma>,
    /// Those of the first choices, and in the end of all.
    pub(crate) verdicts: Vec<Verdict>,
    /// The seats that may be AIVAT's known player, and the margins if one of them is.
    known: Vec<(usize, AgentSpec)>,
    pub(crate) margins: Option<Result<Margins>>,
    pub(super) record: Box<dyn Reviewable>,
}

/// What a review needs of one game.
pub(crate) struct Reviewing {
    read: fn(u64, &LogLine, Option<&str>, &Registry) -> Result<Logged>,
    pub(super) seat: fn(&mut Panel, &AgentSpec, &Registry, &Surroundings) -> Result<()>,
    pub(super) turkish: &'static str,
}

impl Reviewing {
    pub(crate) fn of<G: Game>() -> Self {
        Self { read: Logged::of::<G>, seat: Panel::seat::<G>, turkish: G::PRESENT.turkish() }
    }
}

impl Logged {
    /// Checks the line, and finds the choices of the agent with this label, or of all.
    pub(crate) fn new(
        number: u64,
        line: &LogLine,
        label: Option<&str>,
        registry: &Registry,
    ) -> Result<Self> {
        let reviewing: &Reviewing = registry.part(registry.find_game(line.game())?);
        (reviewing.read)(number, line, label, registry)
    }

    fn of<G: Game>(
        number: u64,
        line: &LogLine,
        label: Option<&str>,
        registry: &Registry,
    ) -> Result<Self> {
        let labels = line.seat_labels(G::SEATS);
        let is_unfinished = line.unfinished == Some(true);
        let person = person_in(line).filter(|&seat| seat < G::SEATS);
        // Advice for the others would show their cards to a person who may yet go on.
        let is_wanted = |&seat: &usize| {
            label.is_none_or(|label| label == labels[seat])
                && person.is_none_or(|own| own == seat || !is_unfinished)
        };
        let seats: Vec<usize> = (0..G::SEATS).filter(is_wanted).collect();
        let own = person.filter(|own| seats.contains(own)).or(seats.first().copied());
        let mut choices = Vec::new();
        let mut faults = vec![0; G::SEATS];
        let mut hands = 0;
        let mut notes = Vec::new();
        let game = line.replay::<G>(&mut |Replayed { hand_number, hand, mv }| {
            let Some(position) = hand.position().filter(|_| mv.is_some()) else { return };
            hands = hand_number + 1;
            let turn = hand.moves().len();
            // A note may name its seat's cards.
            if !is_unfinished || own == Some(position.seat) {
                notes.extend(line.note(hand_number, turn).map(|note| (hand_number, turn, note)));
            }
            if line.is_fault(hand_number, turn) {
                faults[position.seat] += 1;
            } else if seats.contains(&position.seat) && position.legal_moves().len() > 1 {
                choices.push(Dilemma { hand: hand_number, turn, seat: position.seat });
            }
        })?;
        let agents: Vec<_> = (0..G::SEATS).map(|seat| AgentSpec::logged(line, seat)).collect();
        let cheats = agents.iter().map(|agent| agent.as_ref().is_some_and(AgentSpec::cheats));
        let deal = game.hands().next().map_or(0, |(_, deck)| wide_hash(&deck));
        Ok(Self {
            number,
            kind: GameKind::of::<G>(),
            labels,
            seats,
            sight: Sight { seat: own.unwrap_or(0), is_open: !is_unfinished },
            deal,
            cheats: cheats.collect(),
            faults,
            decisions: G::PRESENT.decisions(),
            is_anonymous: has_estimator::<G>(registry) && agents.iter().all(Option::is_none),
            hands,
            undos: line.undos().len(),
            notes,
            choices,
            verdicts: Vec::new(),
            known: luck::candidates(line, G::SEATS),
            margins: None,
            record: Box::new(game),
        })
    }

    /// An agent's margin against itself is zero, and needs no measuring.
    pub(crate) fn take_out_luck(&mut self, registry: &Registry) {
        if self.labels[0] != self.labels[1] {
            self.margins = self.record.luck_free(&self.known, &self.faults, registry);
        }
    }

    pub(super) fn judged(&self) -> impl Iterator<Item = (Dilemma, &Verdict)> {
        self.choices.iter().copied().zip(&self.verdicts)
    }

    /// These hands for the page, with the verdicts so far.
    pub(crate) fn draw(&self, hands: &[usize]) -> Value {
        let mut drawn = self.record.draw(self, hands);
        drawn["number"] = self.number.into();
        drawn
    }
}

/// What a review asks of a match.
pub(super) trait Reviewable: Send + Sync {
    fn luck_free(
        &self,
        known: &[(usize, AgentSpec)],
        faults: &[usize],
        registry: &Registry,
    ) -> Option<Result<Margins>>;
    fn judge(&self, choice: Dilemma, panel: &Panel) -> Result<Verdict>;
    fn draw(&self, logged: &Logged, hands: &[usize]) -> Value;
}

impl<G: Game> Reviewable for Match<G> {
    fn luck_free(
        &self,
        known: &[(usize, AgentSpec)],
        faults: &[usize],
        registry: &Registry,
    ) -> Option<Result<Margins>> {
        has_estimator::<G>(registry).then(|| luck::margins(self, known, faults, registry))?
    }

    fn judge(&self, Dilemma { hand, turn, seat }: Dilemma, panel: &Panel) -> Result<Verdict> {
        let (world, played) = before_move(self, hand, turn).expect("the move was replayed");
        panel.judge(&world.position_of(seat), played, seed_of_turn(hand, turn))
    }

    fn draw(&self, logged: &Logged, hands: &[usize]) -> Value {
        let draw = |&hand: &usize| {
            let judged = logged.judged().filter(|(choice, _)| choice.hand == hand);
            let verdicts: Vec<_> = judged.map(|(choice, verdict)| (choice.turn, verdict)).collect();
            let mut drawn = draw_hand(self, hand, logged.sight, &verdicts);
            for (_, turn, note) in logged.notes.iter().filter(|note| note.0 == hand) {
                drawn["frames"][turn]["note"] = note.as_str().into();
            }
            drawn
        };
        let hands = hands.iter().map(draw).collect();
        draw_game::<G>(self.world().rules, &logged.labels, logged.sight, hands)
    }
}
