//! A table for people to read, as terminal text and as HTML.

use comfy_table::{CellAlignment, Table, presets::NOTHING};
use maud::{Markup, html};

use super::{numbers::Printed, pieces::breakable};

/// Lays out a table whose first `text_columns` columns are aligned left and the rest right.
pub(crate) fn columns(header: &[&str], text_columns: usize, rows: Vec<Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(NOTHING).add_rows((!header.is_empty()).then_some(header)).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        let side = if index < text_columns { CellAlignment::Left } else { CellAlignment::Right };
        column.set_padding((0, 2));
        column.set_cell_alignment(side);
    }
    table.trim_fmt()
}

pub(crate) struct Listing {
    pub(crate) title: String,
    pub(crate) header: Vec<&'static str>,
    /// How many columns, from the first, are text and not numbers.
    pub(crate) text_columns: usize,
    pub(crate) rows: Vec<Vec<Printed>>,
}

impl Listing {
    pub(crate) fn new(
        title: &str,
        header: impl IntoIterator<Item = &'static str>,
        text_columns: usize,
        rows: impl Iterator<Item = impl IntoIterator<Item = impl Into<Printed>>>,
    ) -> Self {
        let rows = rows.map(|row| row.into_iter().map(Into::into).collect()).collect();
        Self { title: title.to_owned(), header: Vec::from_iter(header), text_columns, rows }
    }

    pub(crate) fn text(&self) -> String {
        let rows = self.rows.iter().map(|row| row.iter().map(ToString::to_string).collect());
        columns(&self.header, self.text_columns, rows.collect())
    }

    pub(crate) fn html_header(&self) -> Markup {
        let cells = self.header.iter().enumerate();
        html! { tr { @for (at, cell) in cells { th.number[at >= self.text_columns] { (cell) } } } }
    }

    pub(crate) fn html_rows(&self) -> Markup {
        html! {
            @for row in &self.rows {
                tr {
                    @for (at, Printed { text, interval }) in row.iter().enumerate() {
                        td.number[at >= self.text_columns] {
                            (breakable(text)) @if let Some(interval) = interval { " " small { (interval) } }
                        }
                    }
                }
            }
        }
    }
}
