//! The ways in which another seat may play, and how well each explains what it did.

use super::{
    features::Outlook,
    policy::{Menu, WEIGHTS, place_of, softmax},
};
use crate::{
    agents::Policies,
    cards::CardSet,
    rng::Rng,
    rules::{
        Position, View,
        pits::{Move, Pits, SEATS, Table},
    },
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Fitted,
    Greedy,
    Random,
}

const STYLES: [Style; 3] = [Style::Fitted, Style::Greedy, Style::Random];
const PRIOR: Fit = [0.7, 0.25, 0.05];
/// The prior chance that the other seats share one style.
const ALIKE: f64 = 0.7;
/// Other good players do not agree with the fitted policy as often as it does with itself.
const TEMPERATURE: f32 = 2.0;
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
pub(super) struct Evidence {
    clues: [Vec<Clue>; SEATS],
    outlook: Outlook,
    menu: Menu,
}

impl Evidence {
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
        Self { clues, outlook: Outlook { whole_game: position.target().is_some(), greedy: 0 }, menu: Menu::default() }
    }

    /// How well each style explains the moves of `seat`, if it now holds `hand`.
    #[inline(always)]
    pub(super) fn fit(&mut self, seat: usize, hand: CardSet) -> Fit {
        let (mut fit, menu) = (UNTESTED, &mut self.menu);
        // Only suits hang on these draws, and suits are not compared.
        let mut suits = Rng::new(0);
        for clue in &self.clues[seat] {
            let view = View { table: &clue.table, hand: hand | clue.spent, peeked: CardSet::EMPTY };
            if !menu.list(view) {
                continue;
            }
            let place = menu.moves.iter().position(|&mv| are_alike(mv, clue.mv)).unwrap_or_else(|| {
                menu.moves.push(clue.mv);
                menu.moves.len() - 1
            });
            let fitted = match menu.way_out(view) {
                Some(_) => f32::from(matches!(clue.mv, Move::Play(meld) if meld.cards == view.hand)),
                None => {
                    menu.rate(&WEIGHTS, view, self.outlook);
                    softmax(&mut menu.scores, TEMPERATURE);
                    menu.scores[place]
                }
            };
            let greedy = are_alike(Pits::follow(Pits::GREEDY, view, &mut suits), clue.mv);
            let any = 1.0 / menu.moves.len() as f64;
            for ((fit, meant), slip) in fit.iter_mut().zip([fitted.into(), greedy.into(), any]).zip(SLIPS) {
                *fit *= (1.0 - slip) * meant + slip * any;
            }
        }
        fit
    }
}

/// Whether two moves differ in suits at most.
#[inline(always)]
fn are_alike(one: Move, other: Move) -> bool {
    match (one, other) {
        (Move::Play(one), Move::Play(other)) => {
            (one.cards.rank_counts(), one.width(), one.top()) == (other.cards.rank_counts(), other.width(), other.top())
        }
        _ => one == other,
    }
}

fn weighted(fit: Fit) -> Fit {
    std::array::from_fn(|style| PRIOR[style] * fit[style])
}

/// The chance of all the moves and of each style being shared, and that of the moves with styles drawn
/// seat by seat.
fn alike_and_apart(fits: &[Fit; SEATS]) -> (Fit, f64) {
    let alike = weighted(std::array::from_fn(|style| ALIKE * fits.iter().map(|fit| fit[style]).product::<f64>()));
    (alike, (1.0 - ALIKE) * fits.iter().map(|&fit| weighted(fit).iter().sum::<f64>()).product::<f64>())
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
    let mut draw = |odds: Fit| STYLES[place_of(rng.fraction() * odds.iter().sum::<f64>(), odds.into_iter())];
    if shared { [draw(alike); SEATS] } else { fits.map(|fit| draw(weighted(fit))) }
}
