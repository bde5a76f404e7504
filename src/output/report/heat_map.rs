//! A grid of values, blue above par and orange below.

use maud::{Markup, html};

use super::svg::{LETTER, WIDTH, canvas, px, shortened, text};

const LONGEST_LABEL: usize = 26;
const CELL_HEIGHT: f64 = 24.0;
const ABOVE: [f64; 3] = [86.0, 180.0, 233.0];
const BELOW: [f64; 3] = [230.0, 159.0, 0.0];

pub(super) struct Cell {
    pub(super) row: usize,
    pub(super) column: usize,
    /// How far above par it is.
    pub(super) excess: f64,
    pub(super) text: String,
}

pub(super) fn plot(title: &str, rows: &[String], columns: &[String], cells: &[Cell]) -> Markup {
    let reach = |labels: &[String]| {
        LETTER * labels.iter().map(|label| label.chars().count().min(LONGEST_LABEL)).max().unwrap_or(0) as f64
    };
    let (left, top, right) = (20.0 + reach(rows), 26.0 + 0.87 * reach(columns), 0.5 * reach(columns));
    let narrowest = 4.0 + LETTER * cells.iter().map(|cell| cell.text.chars().count()).max().unwrap_or(0) as f64;
    let cell_width = ((WIDTH - left - right) / columns.len() as f64).min(70.0).max(narrowest).max(20.0);
    let middle =
        |row: usize, column: usize| [left + cell_width * (column as f64 + 0.5), top + CELL_HEIGHT * (row as f64 + 0.5)];
    let largest = cells.iter().fold(f64::MIN_POSITIVE, |largest, cell| cell.excess.abs().max(largest));
    let shade = |excess: f64| {
        let strength = (excess.abs() / largest).sqrt();
        let [red, green, blue] =
            if excess > 0.0 { ABOVE } else { BELOW }.map(|full| (255.0 + (full - 255.0) * strength) as u8);
        format!("#{red:02x}{green:02x}{blue:02x}")
    };
    let content = html! {
        @for (row, label) in rows.iter().enumerate() { (text([left - 6.0, middle(row, 0)[1]], "end", &shortened(label, LONGEST_LABEL))) }
        @for (column, label) in columns.iter().enumerate() {
            g transform={ "translate(" (px(middle(0, column)[0])) " " (px(top - 6.0)) ") rotate(-60)" } {
                (text([0.0, 0.0], "start", &shortened(label, LONGEST_LABEL)))
            }
        }
        @for cell in cells {
            @let [x, y] = middle(cell.row, cell.column);
            rect x=(px(x - cell_width / 2.0)) y=(px(y - CELL_HEIGHT / 2.0)) width=(px(cell_width - 1.0)) height=(CELL_HEIGHT - 1.0) fill=(shade(cell.excess)) {}
            (text([x, y], "middle", &cell.text))
        }
    };
    let width = (left + cell_width * columns.len() as f64 + right).max(WIDTH);
    canvas(title, width, top + CELL_HEIGHT * rows.len() as f64 + 8.0, &content)
}
