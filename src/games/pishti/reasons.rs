//! Why one card is worse than another, from what the seat could count.

use super::rules::{Captures, JACKS, PishtiFor, TURNS, card_points};
use crate::{
    cards::{Card, CardSet},
    game::{Event, Game, Position},
    text::counted,
    words::rank_name,
};

/// What a card takes at once.
#[derive(Clone, Copy)]
struct Take {
    cards: usize,
    points: u32,
    is_pishti: bool,
}

impl Take {
    fn of<const SEATS: usize>(at: &Position<'_, PishtiFor<SEATS>>, card: Card) -> Option<Self> {
        PishtiFor::<SEATS>::events(at.view.table, card).into_iter().find_map(|event| match event {
            Event::Captured { cards, points, pishti, .. } => {
                Some(Self { cards, points, is_pishti: pishti })
            }
            _ => None,
        })
    }

    fn worth(self) -> String {
        format!("{} worth {}", counted(self.cards, "card"), counted(self.points, "point"))
    }
}

pub(super) fn reasons<const SEATS: usize>(
    position: &Position<'_, PishtiFor<SEATS>>,
    played: Card,
    best: Card,
) -> Vec<String> {
    let is_jack = JACKS.contains(played);
    vec![match [played, best].map(|card| Take::of(position, card)) {
        [own, Some(missed)] if missed.is_pishti && own.is_none_or(|own| !own.is_pishti) => {
            format!("{best} would have made a pishti, for {}.", counted(missed.points, "point"))
        }
        [None, Some(missed)] => format!("{best} would have taken {}.", missed.worth()),
        [Some(_), Some(_)] if is_jack => format!("{best} takes the same pile, and keeps the jack."),
        [Some(own), Some(missed)] if missed.points > own.points => {
            format!("{best} takes the same pile, and makes its own points safe.")
        }
        [Some(_), Some(_)] => format!("{best} takes the same pile, and keeps {played} for later."),
        [Some(own), None] if is_jack => {
            format!("This spent a jack on {}, and a later pile may be richer.", own.worth())
        }
        [Some(own), None] => format!("This took only {}, and gave up {played}.", own.worth()),
        [None, None] if is_jack => "A jack takes nothing from an empty table.".to_owned(),
        [None, None] => return between_discards(position, played, best),
    }]
}

/// The probability that `held` of the `unseen` cards have one of `wanted` among them.
fn chance_to_hold(wanted: usize, held: usize, unseen: usize) -> f64 {
    let misses = |drawn| (unseen - wanted).saturating_sub(drawn) as f64 / (unseen - drawn) as f64;
    1.0 - (0..held.min(unseen)).map(misses).product::<f64>()
}

/// `two sevens were`, `one king was` or `no king was`.
fn there_were(card: Card, count: usize) -> String {
    let number = ["no", "one", "two", "three", "four"][count];
    format!("{number} {} {}", rank_name(card, count.max(1)), if count > 1 { "were" } else { "was" })
}

fn between_discards<const SEATS: usize>(
    position: &Position<'_, PishtiFor<SEATS>>,
    played: Card,
    best: Card,
) -> Vec<String> {
    let unseen = position.unseen();
    let left = |card: Card| unseen.with_rank(card.rank()).len();
    let mut reasons = Vec::new();
    if left(played) > left(best) && position.moves.len() + 1 < usize::from(TURNS) {
        let held = position.counts()[(position.seat + 1) % SEATS];
        let chance = chance_to_hold(left(played), if held == 0 { 4 } else { held }, unseen.len());
        let risk = match position.pile().is_empty() {
            true => "this lead risked a pishti",
            false => "this discard could be matched",
        };
        let mut own = there_were(played, left(played));
        own[..1].make_ascii_uppercase();
        let other = there_were(best, left(best));
        reasons.push(format!("{own} unseen, so {risk} {:.0}% of the time; {other}.", 1e2 * chance));
    }
    if points(played) > points(best) {
        let points = counted(points(played), "point");
        reasons.push(format!("This put {points} on the table, for either side to take."));
    }
    if reasons.is_empty() {
        reasons.push(subtler(position, played, best));
    }
    reasons
}

/// For when the card played was no riskier by the count.
fn subtler<const SEATS: usize>(
    position: &Position<'_, PishtiFor<SEATS>>,
    played: Card,
    best: Card,
) -> String {
    let left = |card: Card| position.unseen().with_rank(card.rank()).len();
    let moves = position.moves;
    let this_round = moves.len() - moves.len() % (4 * SEATS);
    let mut next_seats_turns =
        (this_round.max(1)..moves.len()).filter(|turn| (moves.len() - turn) % SEATS == SEATS - 1);
    let let_it_lie = |turn: usize| {
        let was_on_top = moves[turn - 1].rank() == best.rank();
        let after =
            Captures::new(position.rules, CardSet::EMPTY, position.opening_card(), &moves[..=turn]);
        was_on_top && after.pile.len() > 1
    };
    let rank = rank_name(best, 1);
    if left(best) > 0 && next_seats_turns.any(let_it_lie) {
        format!("The next player left the last {rank} untaken, and so is unlikely to hold one.")
    } else if position.hand().with_rank(best.rank()).len() > 1 {
        format!("{best} was one of a pair in hand, so a second {rank} would still be there.")
    } else if left(played) < left(best) {
        let own = there_were(played, left(played));
        format!("As {own} unseen, {played} was the safer card to keep for later.")
    } else if points(best) > points(played) {
        format!("{best} has to be played in this round, and this was the cheaper moment.")
    } else {
        "The count does not tell these two apart; the gap comes from the play that follows."
            .to_owned()
    }
}

fn points(card: Card) -> u32 {
    card_points(CardSet::of(card))
}
