//! Pits in words.

use super::Words;
use crate::{
    cards::{CardSet, parse_cards},
    error::Result,
    rules::{
        Engine, Observable, Position, View,
        pits::{Move, PLACE_NAMES, Pits, SEATS, State, Step, readings},
    },
    text::counted,
};

impl Words for Pits {
    const RULES: &'static str = "\
Be first out of cards: that scores 2, and second 1.
Ranks rise from 3 to A, then 2, then the jokers (Xb, Xr).
Lead a single, a set, a run of three or more ranks, or a run of sets.
The others pass or beat it with the same shape: a run in one suit beats a mixed one, then the higher rank wins, \
then no wild cards.
Twos and jokers may stand for lower ranks, but a run of singles takes only jokers and ends at A.
When all pass, the last to play leads.
The last two out are in the pit: next hand they give up their best cards, and get whatever the first two can spare.";

    fn dealt(state: &State, moves_made: usize, names: &[String]) -> Vec<String> {
        let first_lead = state.table.played.is_empty() && state.table.exchange.step().is_none();
        let holds = |(name, hand)| format!("{name} holds {hand}");
        if moves_made == 0 || first_lead { names.iter().zip(state.hands).map(holds).collect() } else { Vec::new() }
    }

    fn situation(position: &Position<'_, Self>, names: &[String]) -> Vec<String> {
        let table = position.view.table;
        let others = (1..SEATS).map(|step| (position.seat + step) % SEATS);
        let counts: Vec<String> = others.map(|seat| format!("{} ({})", names[seat], table.counts[seat])).collect();
        let task = match (table.exchange.step(), table.beat) {
            (Some(Step::GiveBest), _) => "Exchange: give a card of your highest rank".to_owned(),
            (Some(Step::GiveAny), _) => "Exchange: give any card to the pit".to_owned(),
            (Some(Step::Take), _) => format!("Exchange: take one of {}", table.exchange.offered),
            (None, Some(meld)) => {
                format!("To beat: {meld} ({}, by {})", meld.shape_name(), names[usize::from(table.owner)])
            }
            (None, None) => "Your lead".to_owned(),
        };
        vec![format!("Cards left: {}", counts.join(", ")), task]
    }

    fn remark(before: &Position<'_, Self>, mv: Move) -> Option<String> {
        let Move::Play(meld) = mv else { return None };
        Some(before.hand() - meld.cards).filter(|left| !left.is_empty()).map(|left| format!("{} left", left.len()))
    }

    fn result(state: &State, seat: usize) -> String {
        let place = state.table.places.iter().position(|&finisher| usize::from(finisher) == seat).unwrap_or(SEATS - 1);
        match state.hands[seat] {
            CardSet::EMPTY => PLACE_NAMES[place].to_owned(),
            left => format!("{}, with {} left", PLACE_NAMES[place], counted(left.len(), "card")),
        }
    }

    fn heading(mv: Move) -> String {
        match mv {
            Move::Play(meld) => meld.shape_name().trim_start_matches("a ").to_owned(),
            Move::Pass => "or".to_owned(),
            Move::Give(_) | Move::Take(_) => "exchange".to_owned(),
        }
    }

    fn meanings(view: View<'_, Self>, text: &str) -> Result<Vec<Move>> {
        let cards = parse_cards(text).and_then(|cards| CardSet::distinct(&cards)).unwrap_or_default();
        let mut moves = Vec::new();
        match view.table.exchange.step() {
            Some(step) if cards.len() == 1 => moves.push(step.with(cards.lowest())),
            _ if text.eq_ignore_ascii_case("p") => moves.push(Move::Pass),
            _ if Self::parse_move(view.table, text).is_err() => readings(cards, |meld| moves.push(Move::Play(meld))),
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
