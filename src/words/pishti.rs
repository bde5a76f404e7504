//! Pishti in words, for two players or four.

use super::{Scene, Words, side_name};
use crate::{
    cards::{Card, CardSet},
    rules::{
        Position, View, World,
        pishti::{Fishing, JACKS, TURNS, Taken, kind},
    },
    text::{counted, spaced},
};

/// The cards that each seat gets in a round.
const HAND: usize = 4;

fn rounds<G: Fishing>() -> usize {
    usize::from(TURNS) / (HAND * G::SEATS)
}

/// The round in play, from 1.
fn round<G: Fishing>(moves: &[Card]) -> usize {
    (moves.len() / (HAND * G::SEATS) + 1).min(rounds::<G>())
}

/// The position without the cards that only this seat may have seen.
fn public<'a, G: Fishing>(position: &Position<'a, G>) -> Position<'a, G> {
    Position { view: View { peeked: CardSet::EMPTY, ..position.view }, ..*position }
}

fn haul(taken: Taken) -> String {
    format!("{}, {}", counted(taken.count, "card"), counted(taken.points, "point"))
}

impl<G: Fishing> Words for G {
    const DECISIONS: &'static [&'static str] = &["leads", "discards", "jacks", "matches left", "matches"];
    const HAS_OPENING: bool = true;

    fn rules_in_brief() -> String {
        let partners = "\nYour partner sits opposite. You pool what you take, but do not see each other's cards.";
        format!(
            "Put one card on the pile. You take the pile if your card has the rank of the top card, or is a jack.
Taking a lone card with one of its rank is a pishti: 10 points, or 20 for a jack on a jack.
Each player gets four cards at a time, {} times; whoever took last gets what is left.{}
Each ace and jack scores 1, the 2c 2, the Td 3, and having most cards 3.
The game goes to whoever leads alone with at least the target.",
            rounds::<G>(),
            if G::SEATS > G::SIDES { partners } else { "" }
        )
    }

    fn dealt(world: &World<G>, names: &[String]) -> Vec<String> {
        let (mut lines, moves) = (Vec::new(), world.moves());
        if moves.is_empty() {
            lines.push(format!("Face down: {}. Face up: {}.", world.face_down(), world.position_of(0).opening_card()));
        }
        if moves.len().is_multiple_of(HAND * G::SEATS) {
            let (hands, seats) = (world.hands(), (1..=G::SEATS).map(|step| (world.start.dealer + step) % G::SEATS));
            let holds = seats.map(|seat| format!("{} holds {}", names[seat], spaced(G::sorted(hands[seat]))));
            lines.push(format!("Round {}: {}.", round::<G>(moves), holds.collect::<Vec<_>>().join("; ")));
        }
        lines
    }

    fn situation(position: &Position<'_, G>, names: &[String]) -> Vec<String> {
        let [own, other] = [position.seat, position.seat + 1].map(|seat| {
            let side = seat % G::SIDES;
            format!("{}: {}", side_name::<G>(side, names), haul(position.taken()[side]))
        });
        let pile = position.pile();
        let pile = match (pile.last(), G::pile_table(position.view.table).pile.cards() as usize - pile.len()) {
            (None, _) => "Pile: empty".to_owned(),
            (Some(top), 0) => format!("Pile: {} ({top} on top)", spaced(&pile)),
            (Some(top), hidden) => format!("Pile: {hidden} face down, {} ({top} on top)", spaced(&pile)),
        };
        vec![format!("Round {} of {}. Taken by {own}; by {other}", round::<G>(position.moves), rounds::<G>()), pile]
    }

    fn scene(world: &World<G>) -> Scene {
        let position = public(&world.position_of(0));
        let (centre, taken) = (position.pile(), position.taken());
        Scene {
            covered: world.pile().iter().collect::<CardSet>() - centre.iter().collect(),
            caption: format!("Round {} of {}", round::<G>(world.moves()), rounds::<G>()),
            standings: (0..G::SEATS).map(|seat| haul(taken[seat % G::SIDES])).collect(),
            centre,
        }
    }

    fn aftermath(position: &Position<'_, G>) -> String {
        let shown = public(position).pile();
        if shown.is_empty() { String::new() } else { format!("pile {}", spaced(shown)) }
    }

    fn result(world: &World<G>, seat: usize) -> String {
        let (position, side) = (world.position_of(seat), seat % G::SIDES);
        let taken = world.taken()[side];
        let mut parts = vec![counted(taken.count, "card"), counted(taken.pishtis, "pishti")];
        if taken.cards.contains(position.opening_card()) {
            parts.push(format!("the face-down {}", world.face_down()));
        }
        let left = G::pile_table(position.view.table).pile.cards();
        if left > 0 && position.last_taker().unwrap_or(position.dealer()) % G::SIDES == side {
            parts.push(format!("swept the last {left}"));
        }
        parts.join(", ")
    }

    fn heading(_card: Card) -> String {
        "play".to_owned()
    }

    fn decision(position: &Position<'_, G>, played: Card, best: Card) -> &'static str {
        let top = position.pile().last().copied();
        let matches = top.map_or(CardSet::EMPTY, |top| position.hand().with_rank(top.rank()));
        match top {
            _ if matches.contains(played) => "matches",
            _ if !matches.is_empty() => "matches left",
            _ if JACKS.contains(played) || JACKS.contains(best) => "jacks",
            None => "leads",
            Some(_) => "discards",
        }
    }

    fn spent(card: Card) -> CardSet {
        CardSet::of(card)
    }

    fn are_alike(_view: View<'_, G>, first: Card, second: Card) -> bool {
        kind(first) == kind(second)
    }

    fn stand_in_deck(opening: &[Card], moves: &[Card]) -> Vec<Card> {
        let mut deck = vec![None; G::CARDS];
        deck[..4].iter_mut().rev().zip(opening.iter().rev()).for_each(|(place, &card)| *place = Some(card));
        for (turn, &card) in moves.iter().enumerate() {
            let within = turn % (HAND * G::SEATS);
            deck[4 + turn - within + HAND * (within % G::SEATS) + within / G::SEATS] = Some(card);
        }
        let mut spare = (CardSet::deck(G::CARDS) - opening.iter().chain(moves).collect()).into_iter();
        deck.into_iter().filter_map(|card| card.or_else(|| spare.next())).collect()
    }
}
