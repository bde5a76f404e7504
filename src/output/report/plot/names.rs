//! Cutting labels to the room that a plot has, so that they can still be told apart.

use std::collections::{BTreeMap, BTreeSet};

use super::svg::{fitted, width_of};
use crate::output::pieces::pieces;

/// The labels of one plot, each as it is written there.
pub(super) struct Names(BTreeMap<String, String>);

impl Names {
    pub(super) fn new<'a>(labels: impl IntoIterator<Item = &'a String>, room: f64) -> Self {
        let labels: BTreeSet<&str> = labels.into_iter().map(String::as_str).collect();
        let abbreviated = labels.iter().map(|label| abbreviated(label, room));
        let mut texts: Vec<String> = abbreviated.collect();
        if BTreeSet::from_iter(&texts).len() < labels.len() {
            texts = labels.iter().map(|&label| label.to_owned()).collect();
        }
        let mut sharers: BTreeMap<&str, usize> = BTreeMap::new();
        for piece in texts.iter().flat_map(|text| BTreeSet::from_iter(pieces(text))) {
            *sharers.entry(piece).or_default() += 1;
        }
        let cut: Vec<String> = texts.iter().map(|text| shortened(text, &sharers, room)).collect();
        let numbered = cut.iter().enumerate().map(|(at, name)| {
            let alike = |names: &[String]| names.iter().filter(|&other| other == name).count();
            let number = format!(" ({})", alike(&cut[..=at]));
            match alike(&cut) {
                1 => name.clone(),
                _ => fitted(name, room - width_of(&number)) + &number,
            }
        });
        Self(labels.iter().map(|&label| label.to_owned()).zip(numbered).collect())
    }

    pub(super) fn of(&self, label: &str) -> &str {
        &self.0[label]
    }

    pub(super) fn widest(&self) -> f64 {
        self.0.values().map(|name| width_of(name)).fold(0.0, f64::max)
    }
}

/// A label with its parameters' names cut short, if it is too wide.
fn abbreviated(label: &str, room: f64) -> String {
    let abbreviate = |piece: &str| match piece.split_once('=') {
        Some((name, value)) if width_of(label) > room => {
            format!("{}={value}", String::from_iter(name.chars().take(4)))
        }
        _ => piece.to_owned(),
    };
    label.split_inclusive([':', ',', ' ']).map(abbreviate).collect()
}

/// Drops pieces until it fits: first those that most labels share, and of those the later. The
/// first piece and a remark in brackets, such as a cheat's mark, stay as long as others can go.
fn shortened(label: &str, sharers: &BTreeMap<&str, usize>, room: f64) -> String {
    let pieces = pieces(label);
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    order.sort_by_key(|&at| {
        let shared = sharers[pieces[at]];
        let rank = match at {
            _ if pieces[at].starts_with('(') => 0,
            0 if shared > 1 => 3,
            _ => 2 * shared,
        };
        (rank, at)
    });
    let mut kept: Vec<Option<&str>> = pieces.into_iter().map(Some).collect();
    let mut text = label.to_owned();
    for &at in order[1..].iter().rev() {
        if width_of(&text) <= room {
            break;
        }
        kept[at] = None;
        let stretches = kept.split(Option::is_none);
        let mut stretches: Vec<String> =
            stretches.map(|pieces| pieces.iter().flatten().copied().collect()).collect();
        stretches.iter_mut().for_each(|it| it.truncate(it.trim_end_matches(['_', ',', '-']).len()));
        text = stretches.join("…");
        while text.contains("……") {
            text = text.replace("……", "…");
        }
    }
    fitted(&text, room)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(labels: &[String]) -> Vec<String> {
        let names = Names::new(labels, 150.0);
        assert!(names.widest() <= 150.0);
        labels.iter().map(|label| names.of(label).to_owned()).collect()
    }

    #[test]
    fn what_sets_a_label_apart_is_kept() {
        let rates = ["0.001", "0.003", "0.010"];
        let labels = rates.map(|rate| format!("ppo_lr{rate}_batch256_gamma0.99_final"));
        assert_eq!(cut(&labels), rates.map(|rate| format!("ppo_lr{rate}…")));
        let labels = rates.map(|rate| format!("ppo_batch256_gamma0.99_final_lr{rate}"));
        assert!(cut(&labels).iter().zip(rates).all(|(name, rate)| name.ends_with(rate)));
    }

    #[test]
    fn labels_that_no_cut_tells_apart_are_numbered() {
        let names = cut(&["a", "b"].map(|middle| format!("{0}{middle}{0}", "x".repeat(40))));
        assert!(names[0].ends_with("(1)") && names[1].ends_with("(2)"), "{names:?}");
    }
}
