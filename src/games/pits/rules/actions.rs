//! A fixed index of the moves of Pits, which leaves open only which cards are played.

use super::{Meld, Move};
use crate::{cards::rank, game::Fields};

const RANKS: usize = 14;
pub(crate) const PASS: usize = 0;
const GIVE: usize = 1;
const TAKE: usize = GIVE + RANKS;
const FIRST_MELD: usize = TAKE + RANKS;
pub(crate) const ACTIONS: usize = 521;

/// A meld without its cards.
#[derive(Clone, Copy)]
struct Pattern {
    width: u8,
    length: u8,
    top: u8,
    suited: bool,
    natural: bool,
}

impl Pattern {
    /// Patterns are numbered by length, width, suited, top rank and natural, possible or not.
    const COUNT: usize = 12 * 11 * 64;

    const fn numbered(number: usize) -> Self {
        let length = (number / (11 * 64)) as u8;
        let width = (number / 64 % 11) as u8;
        let strength = (number % 64) as u8;
        Self {
            width,
            length,
            top: strength >> 1 & 15,
            suited: strength >> 5 == 1,
            natural: strength & 1 == 1,
        }
    }

    /// A card of the exchange counts as a single, and a pass as no cards.
    fn of_action(action: usize) -> Self {
        let plain =
            |cards, top| Self { width: cards, length: cards, top, suited: false, natural: true };
        match action {
            PASS => plain(0, 0),
            GIVE..FIRST_MELD => plain(1, ((action - GIVE) % RANKS) as u8),
            _ => {
                let number = INDEX.iter().position(|&other| usize::from(other) == action);
                Self::numbered(number.expect("it is below ACTIONS"))
            }
        }
    }

    #[inline(always)]
    fn number_of(meld: Meld) -> usize {
        (usize::from(meld.length()) * 11 + usize::from(meld.width())) * 64
            + usize::from(meld.strength())
    }

    /// Whether eleven cards can make it, if wild cards may stand for any rank.
    const fn is_possible(self) -> bool {
        let Self { width, length, top, suited, natural } = self;
        match (width, length) {
            (0, _) | (_, 0 | 2) => false,
            (_, 1) => {
                !suited
                    && top <= rank::JOKER
                    && (!natural || width <= if top == rank::JOKER { 2 } else { 4 })
            }
            (1, _) => top + 1 >= length && top <= rank::ACE,
            _ => !suited && width * length <= 11 && top + 1 >= length && top <= rank::TWO,
        }
    }
}

/// The action of each pattern, or that of a pass for one that is not possible.
static INDEX: [u16; Pattern::COUNT] = {
    let mut index = [PASS as u16; Pattern::COUNT];
    let mut number = 0;
    let mut action = FIRST_MELD;
    while number < Pattern::COUNT {
        if Pattern::numbered(number).is_possible() {
            index[number] = action as u16;
            action += 1;
        }
        number += 1;
    }
    assert!(action == ACTIONS);
    index
};

#[inline(always)]
pub(crate) fn action(mv: Move) -> usize {
    match mv {
        Move::Pass => PASS,
        Move::Give(card) => GIVE + usize::from(card.rank_index()),
        Move::Take(card) => TAKE + usize::from(card.rank_index()),
        Move::Play(meld) => INDEX[Pattern::number_of(meld)].into(),
    }
}

/// The move's own action, and then those of the same ranks that differ in being natural, suited or
/// both.
pub(crate) fn closest(mv: Move) -> Vec<usize> {
    const NATURAL: usize = 1;
    const SUITED: usize = 1 << 5;
    let twins =
        [NATURAL, SUITED, NATURAL | SUITED].into_iter().filter_map(move |change| match mv {
            Move::Play(meld) => {
                Some(INDEX[Pattern::number_of(meld) ^ change].into()).filter(|&twin| twin != PASS)
            }
            _ => None,
        });
    std::iter::once(action(mv)).chain(twins).collect()
}

/// As in `pass`, `give K`, `77`, `77 wild` and `567 suited`.
pub(crate) fn name(action: usize) -> String {
    match action {
        PASS => "pass".to_owned(),
        GIVE..TAKE => format!("give {}", rank::letter((action - GIVE) as u8)),
        TAKE..FIRST_MELD => format!("take {}", rank::letter((action - TAKE) as u8)),
        _ => {
            let Pattern { width, length, top, suited, natural } = Pattern::of_action(action);
            let ranks = (top + 1 - length..=top)
                .flat_map(|rank| std::iter::repeat_n(rank::letter(rank), width.into()));
            let suited = if suited { " suited" } else { "" };
            let wild = if natural { "" } else { " wild" };
            format!("{}{suited}{wild}", String::from_iter(ranks))
        }
    }
}

pub(crate) fn describe(action: usize, out: &mut impl Fields) {
    let Pattern { width, length, top, suited, natural } = Pattern::of_action(action);
    out.next("ranks", RANKS)[usize::from(top + 1 - length)..usize::from(top + 1)].fill(width as i8);
    let numbers = [
        ("top", top),
        ("width", width),
        ("length", length),
        ("suited", suited.into()),
        ("wild", (!natural).into()),
        ("pass", (action == PASS).into()),
        ("give", (GIVE..TAKE).contains(&action).into()),
        ("take", (TAKE..FIRST_MELD).contains(&action).into()),
    ];
    for (name, number) in numbers {
        out.next(name, 1)[0] = number as i8;
    }
}
