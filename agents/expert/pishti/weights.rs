//! The fitted numbers, and the text file that holds them.

use std::{
    fmt,
    sync::{Arc, LazyLock},
};

use super::{
    outlook::{LATER_ROUNDS, Outlook, TERMS},
    per_style::PerStyle,
    style::{PRIOR, Styles, TABLES, TRAITS},
};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Weights {
    pub(super) outlook: Outlook,
    pub(super) traits: [PerStyle; TRAITS],
}

impl Weights {
    pub(super) const ZERO: Self = Self { outlook: [[0.0; TERMS]; LATER_ROUNDS], traits: [PerStyle::ZERO; TRAITS] };

    /// Reads what `Display` writes, or returns `None` if the numbers do not fit.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut words = text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        let mut weights = Self::ZERO;
        let traits = weights.traits.iter_mut().flat_map(|weights| &mut weights.0);
        for weight in weights.outlook.iter_mut().flatten().chain(traits) {
            *weight = words.next()?.parse().ok()?;
        }
        words.next().is_none().then_some(weights)
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# Made by `cardlab train pishti`.")?;
        writeln!(f, "# outlook: a row for each round after the first, and a column for each term")?;
        for round in &self.outlook {
            writeln!(f, "{}", row(round, 1000.0))?;
        }
        let mut traits = self.traits.iter();
        for (name, size) in TABLES {
            writeln!(f, "# {name}: {}", PRIOR.map(|(style, _)| style).join(" "))?;
            for weights in traits.by_ref().take(size) {
                writeln!(f, "{}", row(&weights.0, 100.0))?;
            }
        }
        Ok(())
    }
}

/// The numbers, rounded to one part in `parts`. Adding zero drops the sign of a negative zero.
fn row(numbers: &[f32], parts: f32) -> String {
    numbers.iter().map(|number| ((number * parts).round() / parts + 0.0).to_string()).collect::<Vec<_>>().join(" ")
}

/// Weights made ready for play.
#[derive(Debug)]
pub(super) struct Model {
    pub(super) outlook: Outlook,
    pub(super) styles: Styles,
}

impl Model {
    pub(super) fn new(weights: &Weights) -> Arc<Self> {
        Arc::new(Self { outlook: weights.outlook, styles: Styles::new(&weights.traits) })
    }

    pub(super) fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Model>> = LazyLock::new(|| {
            Model::new(&Weights::parse(include_str!("weights.txt")).expect("the weights fit the model"))
        });
        Arc::clone(&BUILT_IN)
    }
}
