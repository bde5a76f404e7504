//! Pits in words.

use super::{
    reasons::reasons,
    rules::{DECK, ExchangeStep, JOKERS, Move, PLACE_NAMES, Pits, SEATS, WILD, readings},
};
use crate::{
    cards::{Card, CardSet, parse_cards},
    error::Result,
    game::{Event, Game, Picture, Position, Present, View, World},
    text::counted,
};

impl Present<Self> for Pits {
    fn decisions(&self) -> &'static [&'static str] {
        &["leads", "replies", "passes", "wild cards", "exchange"]
    }

    fn place_in_hand(&self, card: Card) -> usize {
        card.index()
    }

    fn stand_in_deck(&self, _: &[Card], _: &[Move]) -> Option<Vec<Card>> {
        Some(DECK.into_iter().collect())
    }

    fn rules_in_brief(&self) -> String {
        "\
Be first out of cards: that scores 2, and second 1.
Ranks rise from 3 to A, then 2, then the jokers (Xb, Xr).
Lead a single, a set, a run of three or more ranks, or a run of sets.
The others pass or beat it with the same shape: a run in one suit beats a mixed one, then the \
higher rank wins, then no wild cards.
Twos and jokers may stand for lower ranks, but a run of singles takes only jokers and ends at A.
When all pass, the last to play leads.
The last two out are in the pit: next hand they give up their best cards, and get whatever the \
first two can spare."
            .to_owned()
    }

    fn dealt(&self, world: &World<Self>, names: &[String]) -> Vec<String> {
        let state = &world.state;
        let first_lead = state.table.played.is_empty() && state.table.exchange.step().is_none();
        let holds = |(name, hand)| format!("{name} holds {hand}");
        if world.moves().is_empty() || first_lead {
            names.iter().zip(state.hands).map(holds).collect()
        } else {
            Vec::new()
        }
    }

    fn situation(&self, position: &Position<'_, Self>, names: &[String]) -> Vec<String> {
        let table = position.view.table;
        let others = (1..SEATS).map(|step| (position.seat + step) % SEATS);
        let counts: Vec<String> =
            others.map(|seat| format!("{} ({})", names[seat], table.counts[seat])).collect();
        let task = match (table.exchange.step(), table.beat) {
            (Some(ExchangeStep::GiveBest), _) => {
                "Exchange: give a card of your highest rank".to_owned()
            }
            (Some(ExchangeStep::GiveAny), _) => "Exchange: give any card to the pit".to_owned(),
            (Some(ExchangeStep::Take), _) => {
                format!("Exchange: take one of {}", table.exchange.offered)
            }
            (None, Some(meld)) => {
                format!(
                    "To beat: {meld} ({}, by {})",
                    meld.shape_name(),
                    names[usize::from(table.owner)]
                )
            }
            (None, None) => "Your lead".to_owned(),
        };
        vec![format!("Cards left: {}", counts.join(", ")), task]
    }

    fn picture(&self, world: &World<Self>) -> Picture {
        let position = world.position_of(0);
        let table = position.view.table;
        let (centre, caption) = match (table.exchange.step(), table.beat) {
            (Some(_), _) => (table.exchange.offered, "The exchange".to_owned()),
            (None, Some(meld)) => {
                let declared = if meld.is_natural() {
                    String::new()
                } else {
                    format!(" as {}", meld.declared())
                };
                (
                    meld.cards,
                    format!("To beat: {}{declared}, by seat {}", meld.shape_name(), table.owner),
                )
            }
            (None, None) => (CardSet::EMPTY, "A new trick".to_owned()),
        };
        let standing = |seat: usize| match position.out().iter().position(|&out| out == seat) {
            Some(place) => format!("out {}", PLACE_NAMES[place]),
            None if position.passed().contains(&seat) => {
                format!("{}, passed", counted(table.counts[seat], "card"))
            }
            None => counted(table.counts[seat], "card"),
        };
        let standings = (0..SEATS).map(standing).collect();
        Picture {
            centre: centre.into_iter().collect(),
            covered: CardSet::EMPTY,
            caption,
            standings,
        }
    }

    fn exposed(&self, position: &Position<'_, Self>, seat: usize) -> CardSet {
        position.known()[seat]
    }

    fn consequences(&self, before: &Position<'_, Self>, mv: Move, names: &[String]) -> Vec<String> {
        let table = before.view.table;
        let left =
            mv.meld().map(|meld| usize::from(table.counts[table.mover()]) - meld.cards.len());
        let describe = |event: Event| match event {
            // The move itself names the mover's card.
            Event::Received { seat, card } if seat != table.mover() => {
                Some(format!("{card} goes to {}", names[seat]))
            }
            Event::WentOut { place, .. } => Some(format!("out {}", PLACE_NAMES[place])),
            Event::Leads { seat } => Some(format!("lead to {}", names[seat])),
            _ => None,
        };
        let left = left.filter(|&left| left > 0).map(|left| format!("{left} left"));
        left.into_iter().chain(Self::events(table, mv).into_iter().filter_map(describe)).collect()
    }

    fn result(&self, world: &World<Self>, seat: usize) -> String {
        let state = &world.state;
        let place = state
            .table
            .places
            .iter()
            .position(|&finisher| usize::from(finisher) == seat)
            .unwrap_or(SEATS - 1);
        match state.table.counts[seat] {
            0 => PLACE_NAMES[place].to_owned(),
            left => format!("{}, with {} left", PLACE_NAMES[place], counted(left, "card")),
        }
    }

    fn heading(&self, mv: Move) -> String {
        match mv {
            Move::Play(meld) => meld.shape_name().trim_start_matches("a ").to_owned(),
            Move::Pass => "or".to_owned(),
            Move::Give(_) | Move::Take(_) => "exchange".to_owned(),
        }
    }

    fn decision(&self, position: &Position<'_, Self>, played: Move, _best: Move) -> &'static str {
        match played {
            Move::Give(_) | Move::Take(_) => "exchange",
            Move::Pass => "passes",
            Move::Play(meld) if !(meld.cards & WILD).is_empty() => "wild cards",
            Move::Play(_) if position.beat().is_none() => "leads",
            Move::Play(_) => "replies",
        }
    }

    fn reasons(&self, position: &Position<'_, Self>, played: Move, best: Move) -> Vec<String> {
        reasons(position, played, best)
    }

    fn turkish(&self) -> &'static str {
        include_str!("turkish.txt")
    }

    fn is_pass(&self, mv: Move) -> bool {
        mv == Move::Pass
    }

    fn is_out(&self, position: &Position<'_, Self>) -> bool {
        position.hand().is_empty()
    }

    fn pool(&self, view: View<'_, Self>) -> CardSet {
        if view.table.exchange.step() == Some(ExchangeStep::Take) {
            view.table.exchange.offered
        } else {
            view.hand
        }
    }

    fn are_alike(&self, view: View<'_, Self>, first: Move, second: Move) -> bool {
        match (first, second) {
            (Move::Play(first), Move::Play(second)) => {
                let is_free = |cards: CardSet, kept: CardSet| {
                    !cards.into_iter().any(|card| suits_a_run(card, kept))
                };
                first.cards.rank_counts() == second.cards.rank_counts()
                    && (first.declared(), first.is_suited())
                        == (second.declared(), second.is_suited())
                    && is_free(first.cards - second.cards, view.hand - second.cards)
                    && is_free(second.cards - first.cards, view.hand - first.cards)
            }
            // Cards are still to come, and any plain one may suit them.
            (Move::Give(first), Move::Give(second)) | (Move::Take(first), Move::Take(second)) => {
                first == second || (first.rank() == second.rank() && WILD.contains(first))
            }
            _ => first == second,
        }
    }

    fn readings(&self, view: View<'_, Self>, text: &str) -> Result<Vec<Move>> {
        let cards =
            parse_cards(text).and_then(|cards| CardSet::distinct(&cards)).unwrap_or_default();
        let mut moves = Vec::new();
        match view.table.exchange.step() {
            Some(step) if cards.len() == 1 => moves.push(step.with(cards.lowest())),
            _ if view.table.parse_move(text).is_err() => {
                readings(cards, view.table.rules.wilds(), |meld| moves.push(Move::Play(meld)))
            }
            _ => {}
        }
        let Some(&first) = moves.first() else { return Ok(vec![Self::read_move(view, text)?]) };
        moves.retain(|&mv| Self::check(view, mv).is_ok());
        if moves.is_empty() {
            Self::check(view, first)?;
        }
        Ok(moves)
    }
}

/// Whether `card` is in a suited run that `hand` can make. Every such run holds one of three ranks.
fn suits_a_run(card: Card, hand: CardSet) -> bool {
    let suit = (hand - WILD) & CardSet::of_suit(card.suit_index());
    let rank = card.rank_index();
    let held = |low: u8| ((suit & CardSet::below_rank(low + 3)) - CardSet::below_rank(low)).len();
    !WILD.contains(card)
        && (rank.saturating_sub(2)..=rank).any(|low| held(low) + (hand & JOKERS).len() >= 3)
}
