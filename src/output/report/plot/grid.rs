//! Grids of values, blue above par and orange below. One that is too wide is cut into bands.

use std::ops::Range;

use maud::{Markup, html};

use super::{
    names::Names,
    svg::{HEADING_ROOM, LINE, WIDTH, canvas, heading, px, text, widest},
};

const LABEL_ROOM: f64 = 160.0;
const TILE_HEIGHT: f64 = 24.0;
const WIDEST_TILE: f64 = 80.0;
const ABOVE: [f64; 3] = [86.0, 180.0, 233.0];
const BELOW: [f64; 3] = [230.0, 159.0, 0.0];

#[derive(Default)]
pub(crate) struct Grid {
    /// It may be empty.
    pub(crate) heading: String,
    pub(crate) rows: Vec<String>,
    pub(crate) columns: Vec<String>,
    pub(crate) tiles: Vec<Tile>,
}

pub(crate) struct Tile {
    pub(crate) row: usize,
    pub(crate) column: usize,
    /// How far above par it is.
    pub(crate) excess: f64,
    pub(crate) text: String,
}

fn shade(excess: f64, largest: f64) -> String {
    let strength = (excess.abs() / largest).sqrt();
    let [red, green, blue] = if excess > 0.0 { ABOVE } else { BELOW }
        .map(|full| (255.0 + (full - 255.0) * strength) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The grids share one scale of colour. There is no plot without a tile.
pub(crate) fn plot(title: &str, grids: &[Grid]) -> Option<Markup> {
    let excesses = grids.iter().flat_map(|grid| &grid.tiles).map(|tile| tile.excess.abs());
    let largest = excesses.reduce(f64::max)?.max(f64::MIN_POSITIVE);
    let headings = Names::new(grids.iter().map(|grid| &grid.heading), HEADING_ROOM);
    let mut top = 4.0;
    let content = html! {
        @for grid in grids {
            @if !grid.heading.is_empty() {
                (heading(advance(&mut top, LINE + 4.0) + LINE / 2.0, headings.of(&grid.heading)))
            }
            @let rows = Names::new(&grid.rows, LABEL_ROOM);
            @let columns = Names::new(&grid.columns, LABEL_ROOM);
            @let left = 10.0 + rows.widest();
            @let text_width = widest(grid.tiles.iter().map(|tile| &tile.text), WIDEST_TILE);
            @let narrowest = (2.0 + text_width).max(LINE + 4.0);
            @let count = grid.columns.len();
            @let bands = count.div_ceil(((WIDTH - left) / narrowest) as usize);
            @let per_band = count.div_ceil(bands.max(1)).max(1);
            @let tile_width = ((WIDTH - left) / per_band as f64).min(WIDEST_TILE);
            @let layout = Layout { left, tile_width, largest, rows, columns };
            @for first in (0..count).step_by(per_band) {
                (layout.band(grid, first..count.min(first + per_band), &mut top))
            }
        }
    };
    Some(canvas(title, top, &content))
}

/// Takes `height` from below `top`, and returns where that begins.
fn advance(top: &mut f64, height: f64) -> f64 {
    *top += height;
    *top - height
}

struct Layout {
    left: f64,
    tile_width: f64,
    largest: f64,
    rows: Names,
    columns: Names,
}

impl Layout {
    fn band(&self, grid: &Grid, columns: Range<usize>, top: &mut f64) -> Markup {
        let labels = &grid.columns[columns.clone()];
        let longest = self.columns.widest();
        let is_level = longest < self.tile_width - 2.0;
        advance(top, 4.0 + if is_level { LINE } else { longest });
        let first_row = advance(top, TILE_HEIGHT * grid.rows.len() as f64 + 12.0);
        let x =
            |column: usize| self.left + self.tile_width * ((column - columns.start) as f64 + 0.5);
        let y = |row: usize| first_row + TILE_HEIGHT * (row as f64 + 0.5);
        html! {
            @for (row, label) in grid.rows.iter().enumerate() {
                (text([self.left - 6.0, y(row)], "end", self.rows.of(label)))
            }
            @for (column, label) in columns.clone().zip(labels) {
                @if is_level {
                    (text([x(column), first_row - 10.0], "middle", self.columns.of(label)))
                } @else {
                    @let place = format!("{} {}", px(x(column)), px(first_row - 4.0));
                    g transform={ "translate(" (place) ") rotate(-90)" } {
                        (text([0.0, 0.0], "start", self.columns.of(label)))
                    }
                }
            }
            @for tile in grid.tiles.iter().filter(|tile| columns.contains(&tile.column)) {
                rect x=(px(x(tile.column) - self.tile_width / 2.0))
                    y=(px(y(tile.row) - TILE_HEIGHT / 2.0))
                    width=(px(self.tile_width - 1.0)) height=(TILE_HEIGHT - 1.0)
                        fill=(shade(tile.excess, self.largest)) {}
                (text([x(tile.column), y(tile.row)], "middle", &tile.text))
            }
        }
    }
}
