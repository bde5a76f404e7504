//! Why one move is worse than another, from what the seat could count.

use super::{
    counter::Split,
    rules::{Meld, Move, Pits, SEATS, WILD},
};
use crate::{cards::CardSet, game::Position, text::counted};

/// A card is high if at most this many unseen ones outrank it.
const HIGH: usize = 10;

/// The first two facts that speak for `best`.
pub(super) fn reasons(position: &Position<'_, Pits>, played: Move, best: Move) -> Vec<String> {
    let kept = |mv: Move| match mv {
        Move::Take(card) => position.hand() | CardSet::of(card),
        _ => position.hand() - mv.cards_spent(),
    };
    if kept(best).is_empty() {
        return vec![format!("{best} would have gone out.")];
    }
    let mut reasons = Vec::new();
    let [wilds, best_wilds] = [played, best].map(|mv| (kept(mv) & WILD).len());
    if wilds < best_wilds {
        let wilds = counted(wilds, "wild card");
        reasons.push(format!("This leaves {wilds} in hand, and {best} leaves {best_wilds}."));
    }
    let [plays, best_plays] = [played, best].map(|mv| Split::fewest(kept(mv)).melds());
    if plays > best_plays {
        let plays = counted(plays, "play");
        reasons.push(format!(
            "After this the plain cards take {plays} to shed, and after {best} only {best_plays}."
        ));
    }
    reasons.extend(on_the_trick(position, played.meld(), best.meld()));
    let [lowest, best_lowest] = [played, best].map(|mv| kept(mv).into_iter().next());
    if let Some((card, other)) = lowest.zip(best_lowest)
        && card.rank() < other.rank()
    {
        reasons.push(format!("This keeps the low {card}, which is hard to get rid of."));
    }
    let spent = (played.cards_spent() - best.cards_spent() - WILD).into_iter().last();
    if let Some(card) = spent.filter(|card| above(position, card.rank_index()) <= HIGH)
        && best.cards_spent().into_iter().all(|other| other.rank() < card.rank())
    {
        let above = counted(above(position, card.rank_index()), "unseen card");
        reasons.push(format!("This gave up {card}, with {above} above it; {best} keeps it."));
    }
    let [shed, best_shed] = [played, best].map(|mv| mv.cards_spent().len());
    if shed < best_shed {
        let shed = counted(shed, "card");
        reasons.push(format!("This shed {shed}, where {best} sheds {best_shed}."));
    }
    reasons.truncate(2);
    if reasons.is_empty() {
        let plain = "The count does not tell these two apart; the gap comes from the play that \
             follows.";
        reasons.push(plain.to_owned());
    }
    reasons
}

/// How many unseen cards are of a higher rank.
fn above(position: &Position<'_, Pits>, rank: u8) -> usize {
    position.unseen().into_iter().filter(|card| card.rank_index() > rank).count()
}

/// What `best` does to keep the lead, or to keep another seat from going out.
fn on_the_trick(
    position: &Position<'_, Pits>,
    played: Option<Meld>,
    best: Option<Meld>,
) -> Option<String> {
    let best = best?;
    let counts = position.counts();
    let could_go_out = |meld: Meld| {
        (0..SEATS).find(|&seat| seat != position.seat && counts[seat] == meld.cards.len())
    };
    if let Some(seat) = played.and_then(could_go_out).filter(|_| could_go_out(best).is_none()) {
        let cards = counted(counts[seat], "card");
        return Some(format!("With {cards} left, seat {seat} could go out on this."));
    }
    let higher = above(position, best.top());
    let is_stronger = played.is_none_or(|played| above(position, played.top()) > higher);
    (best.length() == 1 && is_stronger && higher <= HIGH / 3).then(|| {
        format!(
            "{best} had a good chance of the lead, with {} above it.",
            counted(higher, "unseen card")
        )
    })
}
