//! Moves as text.

use std::fmt;

use super::{Meld, Move, Wilds, readings};
use crate::{
    cards::{CardSet, parse_cards, rank},
    error::{Result, refuse},
    text::{listed, quoted},
};

impl Meld {
    /// The ranks that the cards stand for, in rising order, as in `8899TT`.
    pub fn declared(self) -> String {
        (self.bottom()..=self.top())
            .flat_map(|rank| std::iter::repeat_n(rank::letter(rank), self.width().into()))
            .collect()
    }

    pub(crate) fn shape_name(self) -> String {
        match (self.width(), self.length()) {
            (1, 1) => "a single".to_owned(),
            (2, 1) => "a pair".to_owned(),
            (width, 1) => format!("a set of {width}"),
            (1, length) => format!("a run of {length}"),
            (2, length) => format!("a run of {length} pairs"),
            (width, length) => format!("a run of {length} sets of {width}"),
        }
    }
}

impl fmt::Display for Meld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_natural() {
            self.cards.fmt(f)
        } else {
            write!(f, "{} as {}", self.cards, self.declared())
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pass => f.write_str("pass"),
            Self::Play(meld) => meld.fmt(f),
            Self::Give(card) => write!(f, "give {card}"),
            Self::Take(card) => write!(f, "take {card}"),
        }
    }
}

pub(super) fn parse(beat: Option<Meld>, wilds: Wilds, text: &str) -> Result<Move> {
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower.split_whitespace().collect();
    match words[..] {
        [] => refuse!("the move is empty"),
        ["pass"] => Ok(Move::Pass),
        ["give", ref card @ ..] => Ok(Move::Give(card.join(" ").parse()?)),
        ["take", ref card @ ..] => Ok(Move::Take(card.join(" ").parse()?)),
        _ => parse_meld(beat, wilds, &words).map(Move::Play),
    }
}

fn parse_meld(beat: Option<Meld>, wilds: Wilds, words: &[&str]) -> Result<Meld> {
    // `as` is also the ace of spades. It is the keyword only where ranks alone follow it.
    let keyword = words.iter().rposition(|&word| word == "as").filter(|&at| at > 0);
    let declaration = keyword.and_then(|at| Some((at, declared_ranks(&words[at + 1..].concat())?)));
    let card_words = &words[..declaration.as_ref().map_or(words.len(), |(at, _)| *at)];
    let cards = CardSet::distinct(&parse_cards(&card_words.join(" "))?)?;

    let mut all = Vec::new();
    readings(cards, wilds, |meld| all.push(meld));
    let list = |melds: &[Meld]| listed(melds.iter().map(|meld| format!("`{meld}`")), "or");
    if all.is_empty() {
        refuse!("no meld: {} is neither a set nor a run", quoted(&cards.to_string()));
    }
    if let Some((_, ranks)) = declaration {
        return match all.iter().find(|meld| meld.declared() == ranks) {
            Some(&meld) => Ok(meld),
            None => refuse!(
                "no meld: {cards} cannot stand for {}, only for {}",
                quoted(&ranks),
                list(&all)
            ),
        };
    }
    if let Some(&natural) = all.iter().find(|meld| meld.is_natural()) {
        return Ok(natural);
    }
    let legal: Vec<Meld> =
        all.iter().copied().filter(|meld| beat.is_none_or(|beat| meld.beats(beat))).collect();
    match legal[..] {
        [only] => Ok(only),
        // The nearest miss, so that the check of the move can say what is wrong with it.
        [] => Ok(all
            .iter()
            .copied()
            .rfind(|&meld| beat.is_some_and(|beat| meld.has_shape_of(beat)))
            .unwrap_or(all[0])),
        _ => refuse!("{cards} has several readings: {}", list(&legal)),
    }
}

/// Rank letters in any order and case, put in rising order.
fn declared_ranks(text: &str) -> Option<String> {
    let text = text.replace("10", "t").replace(',', "");
    let mut ranks: Vec<u8> = text.chars().map(rank::from_letter).collect::<Option<_>>()?;
    ranks.sort_unstable();
    (!ranks.is_empty()).then(|| ranks.into_iter().map(rank::letter).collect())
}
