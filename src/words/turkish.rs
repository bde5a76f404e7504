//! Cards by their Turkish names: `vale`, `kupa 7`, `maça kızı`.

/// Each word in plain letters, with its usual endings, and the letter that it stands for.
const RANKS: [(&str, &str); 15] = [
    ("asi", "a"),
    ("iki ikili ikilisi", "2"),
    ("uc uclu uclusu", "3"),
    ("dort dortlu dortlusu", "4"),
    ("bes besli beslisi", "5"),
    ("alti altili altilisi", "6"),
    ("yedi yedili yedilisi", "7"),
    ("sekiz sekizli sekizlisi", "8"),
    ("dokuz dokuzlu dokuzlusu", "9"),
    ("on onlu onlusu", "t"),
    ("vale valesi bacak bacagi", "j"),
    ("kiz kizi", "q"),
    ("papaz papazi", "k"),
    // Alone, these two are English: the ace of spades, and a joker of either colour.
    ("as", "a"),
    ("joker", "x"),
];
const SUITS: [(&str, &str); 6] = [
    ("sinek", "c"),
    ("karo", "d"),
    ("kupa", "h"),
    ("maca", "s"),
    ("siyah kara", "b"),
    ("kirmizi", "r"),
];
const VERBS: [(&str, &str); 3] = [("pas", "pass"), ("ver", "give"), ("al", "take")];

/// A word as a keyboard without Turkish letters would type it.
fn folded(word: &str) -> String {
    let fold = |letter| match letter {
        'ç' => Some('c'),
        'ğ' => Some('g'),
        'ı' => Some('i'),
        'ö' => Some('o'),
        'ş' => Some('s'),
        'ü' => Some('u'),
        '\u{300}'..='\u{36f}' => None,
        _ => Some(letter),
    };
    word.to_lowercase().chars().filter_map(fold).collect()
}

fn look_up(list: &[(&str, &'static str)], word: &str) -> Option<&'static str> {
    let word = folded(word);
    list.iter().find(|(names, _)| names.split(' ').any(|name| name == word)).map(|entry| entry.1)
}

/// The text with its Turkish words as a log would write them, and all others as they are.
pub(crate) fn from_turkish(text: &str) -> String {
    let mut words: Vec<&str> = text.split_whitespace().collect();
    let mut written = Vec::new();
    // A Turkish verb comes last.
    if let Some(verb) = words.last().and_then(|word| look_up(&VERBS, word)) {
        words.pop();
        written.push(verb.to_owned());
    }
    let suit = |word| look_up(&SUITS, word);
    let suits_follow = words.last().is_some_and(|word| suit(word).is_some());
    let mut rest = &words[..];
    while let [word, later @ ..] = rest {
        let pair = later.first().and_then(|next| match suits_follow {
            true => Some((word, suit(next)?)),
            false => Some((next, suit(word)?)),
        });
        written.push(match pair {
            Some((rank, suit)) => format!("{}{suit}", look_up(&RANKS, rank).unwrap_or(rank)),
            None => look_up(&RANKS[..13], word).unwrap_or(word).to_owned(),
        });
        rest = &later[usize::from(pair.is_some())..];
    }
    written.join(" ")
}
