//! The ways in which another seat may play, and how well each explains what it did.

use crate::{
    agent::Policies,
    cards::CardSet,
    cpu::{apply, multiversioned},
    game::{Position, View},
    games::pits::{
        counter::for_each_cost,
        policies::PitsPolicy,
        rules::{Move, Pits, SEATS, Table},
    },
    learn::softmax,
    rng::Rng,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// Any good player. In a rollout it is `learned`.
    Sound,
    Greedy,
    Random,
}

const STYLES: [Style; 3] = [Style::Sound, Style::Greedy, Style::Random];
const PRIOR: Fit = [0.85, 0.12, 0.03];
/// The prior chance that the other seats share one style.
const ALIKE: f64 = 0.7;
/// A sound player's chances are taken to be a softmax of `counter`'s costs over this. The network
/// explains its own play better, but would leave the chain less than a third of its steps.
const TEMPERATURE: f32 = 50.0;
/// How often a seat of each style makes any move at all.
const SLIPS: Fit = [0.05, 0.01, 1.0];

/// For each style, the chance of a seat's moves so far.
pub(super) type Fit = [f64; STYLES.len()];
/// The fit of a seat that has shown nothing.
const UNTESTED: Fit = [1.0; STYLES.len()];

/// One move of another seat.
struct Clue {
    table: Table,
    mv: Move,
    /// The cards that the seat held then and has played since.
    spent: CardSet,
}

/// The others' moves since the exchange.
pub(super) struct SeenMoves {
    clues: [Vec<Clue>; SEATS],
    chances: Vec<f32>,
}

impl SeenMoves {
    pub(super) fn new(position: &Position<'_, Pits>) -> Self {
        let mut table = Table::new(position.view.table.rules, position.start);
        let mut clues: [Vec<Clue>; SEATS] = Default::default();
        for &mv in position.moves {
            if table.mover() != position.seat && table.exchange.step().is_none() {
                let clues = &mut clues[table.mover()];
                clues.push(Clue { table, mv, spent: CardSet::EMPTY });
                if let Move::Play(meld) = mv {
                    clues.iter_mut().for_each(|clue| clue.spent |= meld.cards);
                }
            }
            table.play(mv);
        }
        Self { clues, chances: Vec::new() }
    }
}

/// How well each style explains the moves of `seat`, if it now holds `hand`.
#[apply(multiversioned)]
pub(super) fn fit(evidence: &mut SeenMoves, seat: usize, hand: CardSet) -> Fit {
    let mut fit = UNTESTED;
    let chances = &mut evidence.chances;
    // Only suits hang on these draws, and suits are not compared.
    let mut suits = Rng::new(0);
    for clue in &evidence.clues[seat] {
        let view = View { table: &clue.table, hand: hand | clue.spent, peeked: CardSet::EMPTY };
        if view.is_plainly_stuck() {
            continue;
        }
        let mut played = None;
        chances.clear();
        for_each_cost(
            view,
            #[inline(always)]
            |mv, cost| {
                if are_alike(mv, clue.mv)
                    && played.is_none_or(|other| -(cost as f32) > chances[other])
                {
                    played = Some(chances.len());
                }
                chances.push(-(cost as f32));
            },
        );
        softmax(chances, TEMPERATURE);
        let sound = played.map_or(0.0, |place| chances[place]);
        let greedy = are_alike(Pits::follow(PitsPolicy::Greedy, view, &mut suits), clue.mv);
        let any = 1.0 / (chances.len() + usize::from(played.is_none())) as f64;
        for ((fit, meant), slip) in
            fit.iter_mut().zip([sound.into(), greedy.into(), any]).zip(SLIPS)
        {
            *fit *= (1.0 - slip) * meant + slip * any;
        }
    }
    fit
}

/// Whether two moves differ in suits at most.
#[inline(always)]
fn are_alike(one: Move, other: Move) -> bool {
    match (one, other) {
        (Move::Play(one), Move::Play(other)) => {
            (one.cards.rank_counts(), one.width(), one.top())
                == (other.cards.rank_counts(), other.width(), other.top())
        }
        _ => one == other,
    }
}

fn weighted(fit: Fit) -> Fit {
    std::array::from_fn(|style| PRIOR[style] * fit[style])
}

/// The chance of all the moves and of each style being shared, and that of the moves with styles
/// drawn seat by seat.
fn alike_and_apart(fits: &[Fit; SEATS]) -> (Fit, f64) {
    let alike = weighted(std::array::from_fn(|style| {
        ALIKE * fits.iter().map(|fit| fit[style]).product::<f64>()
    }));
    (
        alike,
        (1.0 - ALIKE) * fits.iter().map(|&fit| weighted(fit).iter().sum::<f64>()).product::<f64>(),
    )
}

/// The chance of all the moves, whatever the styles.
pub(super) fn likelihood(fits: &[Fit; SEATS]) -> f64 {
    let (alike, apart) = alike_and_apart(fits);
    alike.iter().sum::<f64>() + apart
}

/// Draws every seat's style, given how well each fits.
pub(super) fn draw_styles(fits: &[Fit; SEATS], rng: &mut Rng) -> [Style; SEATS] {
    let (alike, apart) = alike_and_apart(fits);
    let shared = rng.fraction() * likelihood(fits) >= apart;
    let mut draw = |odds: Fit| STYLES[rng.weighted(odds).unwrap_or(0)];
    if shared { [draw(alike); SEATS] } else { fits.map(|fit| draw(weighted(fit))) }
}
