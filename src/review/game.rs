//! One line of a log under review, whichever game it is of.

use serde_json::{Value, json};

use super::{
    judge::{UNIT, Verdict},
    luck::{self, Margins},
    panel::Panel,
};
use crate::{
    agent::{AgentSpec, Registry, Surroundings},
    aivat::has_estimator,
    cards::CardSet,
    error::Result,
    game::{Game, GameExt, GameKind, Match, World},
    protocol::{LogLine, Replayed, moment_word},
    rng::wide_hash,
    text::spaced,
    words::{consequence, points_in_words, result_note},
};

/// A turn with more than one legal move.
#[derive(Debug, Clone, Copy)]
pub(super) struct Dilemma {
    pub(super) hand: usize,
    pub(super) turn: usize,
    pub(super) seat: usize,
}

pub(super) struct Logged {
    /// Its place in the log, from 1.
    pub(super) number: u64,
    pub(super) kind: GameKind,
    /// By seat.
    pub(super) labels: Vec<String>,
    /// The seats whose choices are judged.
    pub(super) seats: Vec<usize>,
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
    pub(super) choices: Vec<Dilemma>,
    /// Those of the first choices, and in the end of all.
    pub(super) verdicts: Vec<Verdict>,
    /// The seats that may be AIVAT's known player, and the margins if one of them is.
    known: Vec<(usize, AgentSpec)>,
    pub(super) margins: Option<Result<Margins>>,
    pub(super) record: Box<dyn Reviewable>,
}

/// What a review needs of one game.
pub(crate) struct Reviewing {
    read: fn(u64, &LogLine, Option<&str>, &Registry) -> Result<Logged>,
    pub(super) seat: fn(&mut Panel, &AgentSpec, &Registry, &Surroundings) -> Result<()>,
}

impl Reviewing {
    pub(crate) fn of<G: Game>() -> Self {
        Self { read: Logged::of::<G>, seat: Panel::seat::<G> }
    }
}

impl Logged {
    /// Checks the line, and finds the choices of the agent with this label, or of all.
    pub(super) fn new(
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
        let seats: Vec<usize> =
            (0..G::SEATS).filter(|&seat| label.is_none_or(|label| label == labels[seat])).collect();
        let mut choices = Vec::new();
        let mut faults = vec![0; G::SEATS];
        let mut hands = 0;
        let game = line.replay::<G>(&mut |Replayed { hand_number, hand, mv }| {
            let Some(position) = hand.position().filter(|_| mv.is_some()) else { return };
            hands = hand_number + 1;
            let turn = hand.moves().len();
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
            deal,
            cheats: cheats.collect(),
            faults,
            decisions: G::PRESENT.decisions(),
            is_anonymous: has_estimator::<G>(registry) && agents.iter().all(Option::is_none),
            hands,
            undos: line.undos().len(),
            choices,
            verdicts: Vec::new(),
            known: luck::candidates(line, G::SEATS),
            margins: None,
            record: Box::new(game),
        })
    }

    /// An agent's margin against itself is zero, and needs no measuring.
    pub(super) fn take_out_luck(&mut self, registry: &Registry) {
        if self.labels[0] != self.labels[1] {
            self.margins = self.record.luck_free(&self.known, &self.faults, registry);
        }
    }

    pub(super) fn judged(&self) -> impl Iterator<Item = (Dilemma, &Verdict)> {
        self.choices.iter().copied().zip(&self.verdicts)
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
    /// A hand as the page's script draws it. `verdicts` are by turn.
    fn draw(&self, hand: usize, verdicts: &[(usize, &Verdict)]) -> Value;
}

/// A hand as it was dealt, and its moves.
fn rewound<G: Game>(game: &Match<G>, hand: usize) -> (World<G>, &[G::Move]) {
    let (end, deck) = game.hands().nth(hand).expect("the hand was replayed");
    (end.rewound(deck), end.moves())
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
        let (mut world, moves) = rewound(self, hand);
        moves[..turn].iter().for_each(|&mv| world.step(mv));
        // The seed of `replay --position`, so that `advise` names the same move.
        panel.judge(&world.position_of(seat), moves[turn], moment_word(hand, turn) >> 11)
    }

    fn draw(&self, hand: usize, verdicts: &[(usize, &Verdict)]) -> Value {
        let (mut world, moves) = rewound(self, hand);
        let names: Vec<String> = (0..G::SEATS).map(|seat| format!("seat {seat}")).collect();
        let mut frames = Vec::new();
        for (turn, &mv) in moves.iter().enumerate() {
            let mut frame = table(&world);
            if let Some(position) = world.position() {
                frame["seat"] = position.seat.into();
                frame["move"] = mv.to_string().into();
                frame["spent"] = G::cards_of(mv).to_string().into();
                frame["effect"] = consequence(&position, mv, &names).into();
                frame["forced"] = (position.legal_moves().len() == 1).into();
            }
            if let Some((_, verdict)) = verdicts.iter().find(|&&(judged, _)| judged == turn) {
                frame["verdict"] = opinion(verdict);
            }
            frames.push(frame);
            world.step(mv);
        }
        let mut end = table(&world);
        end["caption"] =
            if world.is_over() { "The hand is over" } else { "The log stops here" }.into();
        if let Some(points) = world.signed_points() {
            let result = |seat| points_in_words(points[seat]) + &result_note(&world, seat);
            end["standings"] = (0..G::SEATS).map(result).collect();
        }
        frames.push(end);
        let position = world.position_of(0);
        json!({
            "number": hand,
            "dealer": position.dealer(),
            "scores": position.signed_scores(),
            "target": position.target(),
            "frames": frames,
        })
    }
}

fn opinion(verdict: &Verdict) -> Value {
    json!({
        "best": verdict.best,
        "decision": verdict.decision,
        "scale": verdict.scale,
        "values": verdict.values,
        "loss": verdict.lead.loss() as f64 * UNIT,
        "playouts": verdict.lead.by_playouts,
    })
}

/// Every card in sight of any seat, and what decides who sees which.
fn table<G: Game>(world: &World<G>) -> Value {
    let scene = G::PRESENT.picture(world);
    let seats = || (0..G::SEATS).map(|seat| world.position_of(seat));
    let exposed = seats().fold(CardSet::EMPTY, |cards, position| {
        cards | G::PRESENT.exposed(&position, position.seat)
    });
    let peekers =
        seats().filter(|position| !position.view.peeked.is_empty()).map(|position| position.seat);
    json!({
        "hands": seats().map(|position| spaced(G::in_order(position.view.hand))).collect::<Value>(),
        "exposed": exposed.to_string(),
        "centre": spaced(scene.centre),
        "covered": scene.covered.to_string(),
        "peekers": peekers.collect::<Value>(),
        "caption": scene.caption,
        "standings": scene.standings,
    })
}
