//! The statistics that a game adds to a run's results.

/// A statistic of a game's own: one counter over another, or over the units played.
#[derive(Debug, Clone)]
pub struct Measure {
    pub(crate) name: String,
    pub(crate) counter: usize,
    pub(crate) per: Option<usize>,
    /// A detail is a row of `details.csv`, with an interval; the rest are columns of the summary.
    pub(crate) detail: Option<Detail>,
}

/// What follows a place in the hand before: the chance of a `place`, or with none, the points.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Detail {
    pub(crate) after: &'static str,
    pub(crate) place: Option<&'static str>,
}

impl Detail {
    pub(crate) fn outcome(self) -> &'static str {
        self.place.unwrap_or("points")
    }

    pub(crate) fn name(self) -> String {
        format!("{}_after_{}", self.outcome(), self.after)
    }
}

impl Measure {
    /// How many counters a side needs for `measures`.
    pub(crate) fn counters(measures: &[Self]) -> usize {
        measures
            .iter()
            .map(|measure| 1 + measure.counter.max(measure.per.unwrap_or(0)))
            .max()
            .unwrap_or(0)
    }

    /// A column of the summary: the counter of this number, over another or over the units played.
    ///
    /// ```
    /// use cardlab::Measure;
    ///
    /// let columns = [Measure::column("tricks", 0, None), Measure::column("moons", 1, Some(0))];
    /// ```
    pub fn column(name: impl Into<String>, counter: usize, per: Option<usize>) -> Self {
        Self { name: name.into(), counter, per, detail: None }
    }

    pub(crate) fn detail(detail: Detail, counter: usize, per: usize) -> Self {
        Self { name: detail.name(), counter, per: Some(per), detail: Some(detail) }
    }
}
