//! Numbers as people write them.

use std::ops::RangeInclusive;

use super::{grouped, quoted};
use crate::error::{Result, refuse};

/// Reads a whole number such as `1000000`, `1_000_000`, `1,000,000`, `1e6`, `1M` or `2.5k`.
pub(crate) fn parse_count(what: &str, text: &str, range: RangeInclusive<u64>) -> Result<u64> {
    match exact_count(text.trim()) {
        Some(count) if range.contains(&count) => Ok(count),
        _ => not_within(what, text, [*range.start(), *range.end()].map(grouped)),
    }
}

fn not_within<T>(what: &str, text: &str, [least, most]: [String; 2]) -> Result<T> {
    refuse!("{what} must be a whole number from {least} to {most}, not {}", quoted(text))
}

/// Works in integers, since a float would round a large seed.
fn exact_count(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase().replace('_', "");
    let (mantissa, exponent): (&str, u32) = if let Some(thousands) = text.strip_suffix('k') {
        (thousands, 3)
    } else if let Some(millions) = text.strip_suffix('m') {
        (millions, 6)
    } else if let Some((mantissa, exponent)) = text.split_once('e') {
        (mantissa, exponent.parse().ok()?)
    } else {
        (&text, 0)
    };
    let (whole, fraction) =
        mantissa.trim_end().split_once('.').unwrap_or((mantissa.trim_end(), ""));
    // In much of the world `1.000` is a thousand, so it is not read as one.
    let ambiguous = exponent == 0 && fraction.len() == 3;
    if ambiguous || whole.split(',').skip(1).any(|group| group.len() != 3) {
        return None;
    }
    let fraction = fraction.trim_end_matches('0');
    let digits: u64 = format!("{}{fraction}", whole.replace(',', "")).parse().ok()?;
    digits.checked_mul(10u64.checked_pow(exponent.checked_sub(fraction.len() as u32)?)?)
}

pub(crate) fn parse_real(what: &str, text: &str, range: RangeInclusive<f64>) -> Result<f64> {
    match text.trim().replace('−', "-").parse::<f64>() {
        // Adding zero turns -0 into 0, so that the two make the same experiment.
        Ok(value) if range.contains(&value) => Ok(value + 0.0),
        _ => refuse!("{what} must be a number from {}, not {}", real_range(&range), quoted(text)),
    }
}

/// `0 to 1000`, with an exponent for an end that would be too long to read.
pub(crate) fn real_range(range: &RangeInclusive<f64>) -> String {
    let write = |end: &f64| if end.abs() < 1e15 { end.to_string() } else { format!("{end:.1e}") };
    format!("{} to {}", write(range.start()), write(range.end()))
}

/// Reads a count that may have a minus sign.
pub(crate) fn parse_integer(what: &str, text: &str, range: RangeInclusive<i64>) -> Result<i64> {
    let (sign, digits) =
        text.trim().strip_prefix(['-', '−']).map_or((1, text.trim()), |digits| (-1, digits));
    match exact_count(digits).and_then(|size| i64::try_from(sign * i128::from(size)).ok()) {
        Some(integer) if range.contains(&integer) => Ok(integer),
        _ => not_within(what, text, [range.start(), range.end()].map(i64::to_string)),
    }
}

/// Two lower-case digits for each byte, as a hash is written.
pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_is_read_however_it_is_written() {
        for text in [
            "1000000",
            "1_000_000",
            "1,000,000",
            "1e6",
            "1E+6",
            "1M",
            "1 m",
            "1000k",
            "0.1e7",
            "1000000.0",
        ] {
            assert_eq!(exact_count(text), Some(1_000_000), "{text}");
        }
        assert_eq!(exact_count("18446744073709551615"), Some(u64::MAX));
    }

    #[test]
    fn fractions_and_doubtful_forms_are_refused() {
        for text in
            ["", "k", "1.5", "1,5", "1,5k", "1.000", "-1", "1e-1", "1e99", "nan", "1.0001k", "ten"]
        {
            assert_eq!(exact_count(text), None, "{text}");
        }
    }
}
