//! Where a long label may be broken or cut: between its words, and never inside a number.

use maud::{Markup, html};

/// A longer word needs places to break.
const LONG_WORD: usize = 16;

/// The pieces of a label, such as `lr0.001_`, which together give it back.
pub(super) fn pieces(label: &str) -> Vec<&str> {
    let bytes = label.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    // As in `1e-3`, given the place of the `e`.
    let is_exponent = |at: usize| {
        is_digit(at.wrapping_sub(1))
            && bytes[at].eq_ignore_ascii_case(&b'e')
            && (is_digit(at + 1) || (bytes.get(at + 1) == Some(&b'-') && is_digit(at + 2)))
    };
    let starts_piece = |&at: &usize| match bytes[at - 1] {
        b'_' | b':' | b',' | b' ' | b'/' => true,
        b'-' => at >= 2 && bytes[at - 2].is_ascii_alphanumeric() && !is_exponent(at - 2),
        b'0'..=b'9' => bytes[at].is_ascii_alphabetic() && !is_exponent(at),
        _ => false,
    };
    let starts = (1..bytes.len()).filter(starts_piece);
    let cuts: Vec<usize> = [0].into_iter().chain(starts).chain([bytes.len()]).collect();
    cuts.windows(2).map(|ends| &label[ends[0]..ends[1]]).collect()
}

/// Text whose long words a browser breaks between their pieces.
pub(super) fn breakable(text: &str) -> Markup {
    html! {
        @for word in text.split_inclusive(' ') {
            @if word.chars().count() <= LONG_WORD { (word) } @else {
                @for piece in pieces(word).iter().flat_map(|piece| piece.split_inclusive('=')) {
                    span.piece { (piece.trim_end()) }
                }
                @if word.ends_with(' ') { " " }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_stay_whole() {
        assert_eq!(pieces("ppo_lr1e-3-b256Gamma0.99"), ["ppo_", "lr1e-3-", "b256", "Gamma0.99"]);
        assert_eq!(pieces("mc:bias=-0.5,ş"), ["mc:", "bias=-0.5,", "ş"]);
    }
}
