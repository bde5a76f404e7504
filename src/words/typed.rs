//! Cards as a player types them: `7h`, `♦10`, `Queen of Hearts`, `kupa 7`, or a rank alone.

use super::turkish::from_turkish;
use crate::{
    cards::{Card, CardSet, rank},
    error::{Result, refuse},
    text::quoted,
};

/// In the order of the ranks' indices.
const RANK_NAMES: [&str; 14] = [
    "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king",
    "ace", "two", "joker",
];
const SUIT_NAMES: [&str; 4] = ["club", "diamond", "heart", "spade"];
/// A hand has fewer ways than this to fill in suits. The unseen cards may have millions.
const MOST_SPELLINGS: usize = 500;

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Rank(u8),
    /// A suit's letter, or `b` or `r` for a joker's colour.
    Suit(char),
}

/// A card whose suit may be left open.
#[derive(Clone, Copy)]
struct TypedCard {
    rank: u8,
    card: Option<Card>,
}

fn tokens(word: &str) -> Option<Vec<Token>> {
    if let Some(rank) = RANK_NAMES.iter().position(|&name| name == word) {
        return Some(vec![Token::Rank(rank as u8)]);
    }
    if SUIT_NAMES.contains(&word.trim_end_matches('s')) || ["black", "red"].contains(&word) {
        return Some(word.chars().take(1).map(Token::Suit).collect());
    }
    let token = |letter: char| match letter {
        'c' | '♣' | '♧' => Some(Token::Suit('c')),
        'd' | '♦' | '♢' => Some(Token::Suit('d')),
        'h' | '♥' | '♡' => Some(Token::Suit('h')),
        's' | '♠' | '♤' => Some(Token::Suit('s')),
        'b' | 'r' => Some(Token::Suit(letter)),
        _ => rank::from_letter(letter).map(Token::Rank),
    };
    word.replace("10", "t").chars().map(token).collect()
}

/// A suit goes with the rank before it, unless it starts a longer word, is a colour's name, or has
/// no such rank.
fn patterns(words: &[&str]) -> Option<Vec<TypedCard>> {
    let mut found: Vec<(u8, Option<char>)> = Vec::new();
    let mut waiting = None;
    for word in words.iter().filter(|&&word| word != "of") {
        let tokens = tokens(word)?;
        // Before a rank a letter is too easily a stray word, such as `back` or `sat`.
        let is_prefix = matches!(tokens[..], [Token::Suit(_), _, ..]);
        if is_prefix && word.starts_with(|letter: char| letter.is_ascii()) {
            return None;
        }
        let leads = is_prefix || ["black", "red"].contains(word);
        for token in tokens {
            match (token, found.last_mut()) {
                (Token::Rank(rank), _) => found.push((rank, waiting.take())),
                (Token::Suit(_), _) if waiting.is_some() => return None,
                (Token::Suit(suit), Some((_, open @ None))) if !leads => *open = Some(suit),
                (Token::Suit(suit), _) => waiting = Some(suit),
            }
        }
    }
    let pattern = |(rank, suit): (u8, Option<char>)| {
        let card =
            suit.map(|suit| format!("{}{suit}", rank::letter(rank)).parse()).transpose().ok()?;
        Some(TypedCard { rank, card })
    };
    found.into_iter().map(pattern).collect::<Option<_>>().filter(|_| waiting.is_none())
}

fn plain(text: &str) -> String {
    let text = text.to_lowercase().replace([',', ';'], " ");
    from_turkish(&text.replace(['\u{fe0e}', '\u{fe0f}'], ""))
}

/// `seven`, or for any count but one, `sevens`.
pub(crate) fn rank_name(card: Card, count: usize) -> String {
    match RANK_NAMES[usize::from(card.rank_index())] {
        name if count == 1 => name.to_owned(),
        "six" => "sixes".to_owned(),
        name => format!("{name}s"),
    }
}

fn read_patterns(words: &[&str], text: &str) -> Result<Vec<TypedCard>> {
    match patterns(words) {
        Some(patterns) => Ok(patterns),
        None => refuse!(
            "cannot read {} as cards, such as 7h, 10d, ♦10, queen of hearts or Xb",
            quoted(text)
        ),
    }
}

/// Reads cards that all have their suits, in the order typed.
pub(crate) fn typed_cards(text: &str) -> Result<Vec<Card>> {
    let plain = plain(text);
    let whole = |TypedCard { rank, card }| match card {
        Some(card) => Ok(card),
        None => refuse!("the {} in {} needs its suit", RANK_NAMES[usize::from(rank)], quoted(text)),
    };
    let words: Vec<&str> = plain.split_whitespace().collect();
    read_patterns(&words, text)?.into_iter().map(whole).collect()
}

/// Each way to write a typed move as a log would, with the cards that it names. Missing suits are
/// filled in from `pool`. There is at least one way, and none need be legal.
pub(crate) fn spellings(text: &str, pool: CardSet) -> Result<Vec<(CardSet, String)>> {
    let plain = plain(text);
    let words: Vec<&str> = plain.split_whitespace().collect();
    let (verb, words) = match &words[..] {
        ["p" | "pass"] => return Ok(vec![(CardSet::EMPTY, "pass".to_owned())]),
        [verb @ ("give" | "take"), rest @ ..] => (format!("{verb} "), rest),
        words => (String::new(), words),
    };
    // `as` is also the ace of spades. It is the keyword only where ranks alone follow it.
    let keyword = words.iter().rposition(|&word| word == "as").filter(|&at| at > 0);
    let declared = keyword.and_then(|at| {
        let ranks = patterns(&words[at + 1..]).filter(|ranks| !ranks.is_empty())?;
        let letter = |typed: &TypedCard| typed.card.is_none().then(|| rank::letter(typed.rank));
        Some((at, format!(" as {}", ranks.iter().map(letter).collect::<Option<String>>()?)))
    });
    let (end, declaration) = declared.unwrap_or((words.len(), String::new()));
    let patterns = read_patterns(&words[..end], text)?;
    if patterns.is_empty() {
        refuse!("{} names no card", quoted(text));
    }
    let spell = |cards: CardSet| (cards, format!("{verb}{cards}{declaration}"));
    Ok(fill_in(&patterns, pool, text)?.into_iter().map(spell).collect())
}

fn fill_in(patterns: &[TypedCard], pool: CardSet, text: &str) -> Result<Vec<CardSet>> {
    let named: Vec<Card> = patterns.iter().filter_map(|pattern| pattern.card).collect();
    let mut ways = vec![CardSet::distinct(&named)?];
    for open in patterns.iter().filter(|pattern| pattern.card.is_none()) {
        let fitting = pool & CardSet::of_rank(open.rank);
        let extend =
            |&way: &CardSet| (fitting - way).into_iter().map(move |card| way | CardSet::of(card));
        ways = ways.iter().flat_map(extend).collect();
        ways.sort_by_key(|way| way.0);
        ways.dedup();
        let name = RANK_NAMES[usize::from(open.rank)];
        match ways.len() {
            0 if fitting.is_empty() => refuse!("there is no {name} to play"),
            0 => refuse!("of that rank there is only {fitting} to play"),
            1..=MOST_SPELLINGS => {}
            _ => refuse!("{} needs its suits", quoted(text)),
        }
    }
    Ok(ways)
}
