//! Whether a row names the columns, judged by the rows below it.

use std::collections::HashSet;

use super::grid::Row;
use super::number::{is_missing_number, is_number};
use crate::names::folded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Header,
    Data,
    Unclear,
}

/// What a column holds.
enum Kind {
    Numbers,
    /// Text that repeats.
    Categories(HashSet<String>),
    /// Nothing, or text that is new in most rows.
    Other,
}

impl Kind {
    fn of(rows: &[Row], column: usize) -> Self {
        let cells =
            || rows.iter().map(|row| row.cell(column)).filter(|cell| !is_missing_number(cell));
        let filled = cells().count();
        if 2 * cells().filter(|cell| is_number(cell)).count() > filled {
            return Self::Numbers;
        }
        let values: HashSet<String> = cells().map(folded).collect();
        if filled > 0 && 2 * values.len() <= filled {
            Self::Categories(values)
        } else {
            Self::Other
        }
    }
}

/// `target` is the name or number that the user gave for the target.
pub fn judge(row: &Row, below: &[Row], target: Option<&str>) -> Verdict {
    let target = target.filter(|name| !is_number(name)).map(folded);
    let mut words_over_numbers = 0;
    let mut new_categories = 0;
    let mut known_categories = 0;
    let mut numbers = Vec::new();
    for (column, cell) in row.cells().enumerate().filter(|(_, cell)| !is_missing_number(cell)) {
        let name = folded(cell);
        if target.as_ref() == Some(&name)
            && !often(below, |other| folded(other.cell(column)) == name)
        {
            return Verdict::Header;
        }
        match Kind::of(below, column) {
            Kind::Numbers if is_number(cell) => numbers.push(cell),
            Kind::Numbers => words_over_numbers += 1,
            Kind::Categories(values) if values.contains(&name) => known_categories += 1,
            Kind::Categories(_) => new_categories += 1,
            Kind::Other => {}
        }
    }
    if words_over_numbers > numbers.len() || counts_the_columns(row) {
        Verdict::Header
    } else if numbers.is_empty() && known_categories <= new_categories {
        if known_categories == 0 && new_categories > 0 { Verdict::Header } else { Verdict::Unclear }
    } else if words_over_numbers + new_categories > 0
        && known_categories == 0
        && is_a_series(&numbers)
    {
        // Wavelengths or years, beside the name of the class.
        Verdict::Unclear
    } else {
        Verdict::Data
    }
}

/// A header may be repeated where files were joined; a class is repeated far more.
fn often(rows: &[Row], test: impl Fn(&Row) -> bool) -> bool {
    5 * rows.iter().filter(|row| test(row)).count() > rows.len()
}

/// 0, 1, 2, …, as pandas names columns.
fn counts_the_columns(row: &Row) -> bool {
    row.filled().count() > 3
        && row.filled().enumerate().all(|(number, cell)| cell == number.to_string())
}

fn is_a_series(cells: &[&str]) -> bool {
    let values: Vec<f64> =
        cells.iter().filter_map(|cell| cell.replace(',', ".").parse().ok()).collect();
    values.len() > 2 && (values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b))
}
