//! The statistics that Pits adds: places, and how one hand's place leads to the next.

use super::{SEATS, Table};
use crate::game::{Detail, Measure, Unit};

pub(crate) const PLACE_NAMES: [&str; SEATS] = ["first", "second", "third", "fourth", "fifth"];
const FIRST_IN_PIT: usize = 3;

// Where each counter, or row of counters, starts. Single hands need only the first two.
const HANDS: usize = 0;
const PLACES: usize = 1;
const IN_PIT: usize = PLACES + SEATS;
const ESCAPES: usize = IN_PIT + 1;
const AFTER_PLACE: usize = ESCAPES + 1;
const POINTS_AFTER_PLACE: usize = AFTER_PLACE + SEATS;
const TRANSITIONS: usize = POINTS_AFTER_PLACE + SEATS;

#[inline(always)]
pub(super) fn count(table: &Table, seat: usize, counters: &mut [u32]) {
    let place_in = |places: [u8; SEATS]| {
        (0..SEATS).map(|place| place * usize::from(usize::from(places[place]) == seat)).sum()
    };
    let place: usize = place_in(table.places);
    counters[HANDS] += 1;
    counters[PLACES + place] += 1;
    if let Some(before) = table.exchange.places.map(place_in) {
        counters[IN_PIT] += u32::from(before >= FIRST_IN_PIT);
        counters[ESCAPES] += u32::from(before >= FIRST_IN_PIT && place < FIRST_IN_PIT);
        counters[AFTER_PLACE + before] += 1;
        counters[POINTS_AFTER_PLACE + before] += 2u32.saturating_sub(place as u32);
        counters[TRANSITIONS + before * SEATS + place] += 1;
    }
}

pub(super) fn list(unit: Unit) -> Vec<Measure> {
    let places = || PLACE_NAMES.into_iter().enumerate();
    let mut measures: Vec<_> =
        places().map(|(place, name)| Measure::column(name, PLACES + place, Some(HANDS))).collect();
    measures.push(Measure::column("hands", HANDS, None));
    if unit == Unit::Game {
        measures.push(Measure::column("pit_escape", ESCAPES, Some(IN_PIT)));
        for (before, after) in places() {
            let hands = AFTER_PLACE + before;
            for (place, later) in places() {
                measures.push(Measure::detail(
                    Detail { after, place: Some(later) },
                    TRANSITIONS + before * SEATS + place,
                    hands,
                ));
            }
            measures.push(Measure::detail(
                Detail { after, place: None },
                POINTS_AFTER_PLACE + before,
                hands,
            ));
        }
    }
    measures
}
