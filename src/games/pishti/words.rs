//! Pishti in words, for two players or four.

use super::{
    reasons::reasons,
    rules::{JACKS, PishtiFor, TURNS, Taken, kind},
};
use crate::{
    cards::{Card, CardSet},
    game::{Event, Game, GameExt, Picture, Position, Present, View, World},
    text::{counted, spaced},
    words::side_name,
};

/// The cards that each seat gets in a round.
const HAND: usize = 4;

fn rounds<const SEATS: usize>() -> usize {
    usize::from(TURNS) / (HAND * SEATS)
}

/// The round in play, from 1.
fn round<const SEATS: usize>(moves: &[Card]) -> usize {
    (moves.len() / (HAND * SEATS) + 1).min(rounds::<SEATS>())
}

/// The position without the cards that only this seat may have seen.
fn public<'a, const SEATS: usize>(
    position: &Position<'a, PishtiFor<SEATS>>,
) -> Position<'a, PishtiFor<SEATS>> {
    Position { view: View { peeked: CardSet::EMPTY, ..position.view }, ..*position }
}

fn haul(taken: Taken) -> String {
    format!("{}, {}", counted(taken.count, "card"), counted(taken.points, "point"))
}

impl<const SEATS: usize> Present<Self> for PishtiFor<SEATS> {
    fn decisions(&self) -> &'static [&'static str] {
        &["leads", "discards", "jacks", "matches left", "matches"]
    }

    fn has_opening(&self) -> bool {
        true
    }

    /// From ace to king.
    fn place_in_hand(&self, card: Card) -> usize {
        usize::from(card.rank_index() + 2) % 13
    }

    fn consequences(&self, before: &Position<'_, Self>, card: Card, _: &[String]) -> Vec<String> {
        let describe = |event: Event| match event {
            Event::Captured { points, pishti: true, .. } => {
                Some(format!("PISHTI! {}", counted(points, "point")))
            }
            Event::Captured { cards, points, .. } => {
                Some(format!("takes {cards} cards, {}", counted(points, "point")))
            }
            _ => None,
        };
        Self::events(before.view.table, card).into_iter().filter_map(describe).collect()
    }

    fn rules_in_brief(&self) -> String {
        let partners = "\nYour partner sits opposite. You pool what you take, but do not see each \
             other's cards.";
        format!(
            "Put one card on the pile. You take the pile if your card has the rank of the top \
             card, or is a jack.
Taking a lone card with one of its rank is a pishti: 10 points, or 20 for a jack on a jack.
Each player gets four cards at a time, {} times; whoever took last gets what is left.{}
Each ace and jack scores 1, the 2c 2, the Td 3, and having most cards 3.
The game goes to whoever leads alone with at least the target.",
            rounds::<SEATS>(),
            if SEATS > 2 { partners } else { "" }
        )
    }

    fn dealt(&self, world: &World<Self>, names: &[String]) -> Vec<String> {
        let mut lines = Vec::new();
        let moves = world.moves();
        if moves.is_empty() {
            lines.push(format!(
                "Face down: {}. Face up: {}.",
                world.face_down(),
                world.position_of(0).opening_card()
            ));
        }
        if moves.len().is_multiple_of(HAND * SEATS) {
            let hands = world.hands();
            let seats = (1..=SEATS).map(|step| (world.start.dealer + step) % SEATS);
            let holds = seats.map(|seat| {
                format!("{} holds {}", names[seat], spaced(Self::in_order(hands[seat])))
            });
            lines.push(format!(
                "Round {}: {}.",
                round::<SEATS>(moves),
                holds.collect::<Vec<_>>().join("; ")
            ));
        }
        lines
    }

    fn situation(&self, position: &Position<'_, Self>, names: &[String]) -> Vec<String> {
        let [own, other] = [position.seat, position.seat + 1].map(|seat| {
            let side = seat % 2;
            format!("{}: {}", side_name::<Self>(side, names), haul(position.taken()[side]))
        });
        let pile = position.pile();
        let pile = match (pile.last(), position.view.table.pile.cards() as usize - pile.len()) {
            (None, _) => "Pile: empty".to_owned(),
            (Some(top), 0) => format!("Pile: {} ({top} on top)", spaced(&pile)),
            (Some(top), hidden) => {
                format!("Pile: {hidden} face down, {} ({top} on top)", spaced(&pile))
            }
        };
        vec![
            format!(
                "Round {} of {}. Taken by {own}; by {other}",
                round::<SEATS>(position.moves),
                rounds::<SEATS>()
            ),
            pile,
        ]
    }

    fn picture(&self, world: &World<Self>) -> Picture {
        let position = public(&world.position_of(0));
        let centre = position.pile();
        let taken = position.taken();
        Picture {
            covered: world.pile().iter().collect::<CardSet>() - centre.iter().collect(),
            caption: format!("Round {} of {}", round::<SEATS>(world.moves()), rounds::<SEATS>()),
            standings: (0..SEATS).map(|seat| haul(taken[seat % 2])).collect(),
            centre,
        }
    }

    fn aftermath(&self, position: &Position<'_, Self>) -> String {
        let shown = public(position).pile();
        if shown.is_empty() { String::new() } else { format!("pile {}", spaced(shown)) }
    }

    fn result(&self, world: &World<Self>, seat: usize) -> String {
        let position = world.position_of(seat);
        let side = seat % 2;
        let taken = world.taken()[side];
        let mut parts = vec![counted(taken.count, "card"), counted(taken.pishtis, "pishti")];
        if taken.cards.contains(position.opening_card()) {
            parts.push(format!("the face-down {}", world.face_down()));
        }
        let left = position.view.table.pile.cards();
        if left > 0 && position.last_taker().unwrap_or(position.dealer()) % 2 == side {
            parts.push(format!("swept the last {left}"));
        }
        parts.join(", ")
    }

    fn decision(&self, position: &Position<'_, Self>, played: Card, best: Card) -> &'static str {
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

    fn reasons(&self, position: &Position<'_, Self>, played: Card, best: Card) -> Vec<String> {
        reasons(position, played, best)
    }

    fn turkish(&self) -> &'static str {
        include_str!("turkish.txt")
    }

    fn are_alike(&self, _view: View<'_, Self>, first: Card, second: Card) -> bool {
        kind(first) == kind(second)
    }

    fn stand_in_deck(&self, opening: &[Card], moves: &[Card]) -> Option<Vec<Card>> {
        let mut deck = vec![None; 52];
        deck[..4]
            .iter_mut()
            .rev()
            .zip(opening.iter().rev())
            .for_each(|(place, &card)| *place = Some(card));
        for (turn, &card) in moves.iter().enumerate() {
            let within = turn % (HAND * SEATS);
            deck[4 + turn - within + HAND * (within % SEATS) + within / SEATS] = Some(card);
        }
        let mut spare = (CardSet::deck(52) - opening.iter().chain(moves).collect()).into_iter();
        deck.into_iter().map(|card| card.or_else(|| spare.next())).collect()
    }
}
