//! A column's cells as numbers or as text.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::grid::Row;
use super::number::{Evidence, is_missing, is_missing_number, is_number, parse, unit};
use super::options::Decimal;
use super::source::Source;
use crate::error::{option, quoted};
use crate::names::folded;
use crate::{Error, Values};

impl Source<'_> {
    /// Text if it is declared so or if most cells are not numbers. Else a word in it is an error.
    pub fn values(&self, rows: &[&Row], column: usize) -> Result<Values, Error> {
        let cells: Vec<&str> = rows.iter().map(|row| row.cell(column)).collect();
        if self.text[column] {
            return Ok(codes(&cells));
        }
        // Nearly every column is plain numbers, which need one pass.
        if self.decimal == Some(Decimal::Point)
            && let Some(numbers) = cells.iter().map(|cell| plain(cell)).collect()
        {
            return Ok(Values::Numbers(numbers));
        }
        let filled = || cells.iter().filter(|cell| !is_missing_number(cell));
        let mut bare = cells.clone();
        if 2 * filled().filter(|cell| is_number(cell)).count() <= filled().count() {
            let Some(unit) = shared_unit(filled().copied().collect()) else {
                return Ok(codes(&cells));
            };
            for cell in &mut bare {
                *cell = cell.strip_suffix(unit).map_or(cell, str::trim_end);
            }
        }

        let decimal = self.decimal_of(rows, column, &bare)?;
        let number = |(row, cell): (&&Row, &&str)| match parse(cell, decimal) {
            Some(number) => Ok(number),
            None if is_missing_number(cell) => Ok(f64::NAN),
            None => Err(self.stray(row, column, decimal)),
        };
        Ok(Values::Numbers(rows.iter().zip(&bare).map(number).collect::<Result<_, _>>()?))
    }

    /// The mark that the user gave, or that the column shows, or that the file shows.
    fn decimal_of(&self, rows: &[&Row], column: usize, cells: &[&str]) -> Result<Decimal, Error> {
        let cells = || cells.iter().copied();
        let shown = || Evidence::of(cells()).verdict();
        if let Some(decimal) = self.options.decimal.or_else(shown).or(self.decimal) {
            return Ok(decimal);
        }
        // If every number but zero is like 1.234, the two readings differ only in scale.
        let differs = |cell: &str| parse(cell, Decimal::Point) != parse(cell, Decimal::Comma);
        let settled =
            |cell: &str| !differs(cell) && parse(cell, Decimal::Point).is_some_and(|x| x != 0.0);
        let doubtful = |cell: &str| differs(cell) && (self.semicolons || cell.contains(','));
        match cells().position(doubtful) {
            Some(at) if cells().any(settled) => {
                let fix = option("decimal", "comma");
                let why =
                    format!("which may have decimals or thousands; give --decimal point or {fix}");
                Err(self.at(rows[at], column, why))
            }
            _ => Ok(Decimal::Point),
        }
    }

    fn stray(&self, row: &Row, column: usize, decimal: Decimal) -> Error {
        if is_number(row.cell(column)) {
            let why =
                format!("but the column is read with a decimal {decimal}; use one mark throughout");
            return self.at(row, column, why);
        }
        let text = option("text", self.names.unique(column));
        let mut why = format!(
            "which is not a number as the rest are; correct it, write ? if it is unknown, or \
             read the column as categories with {text}"
        );
        if self.headless_top.is_some_and(|top| std::ptr::eq(top, row)) {
            why += &format!("; if the row is a header, give {}", option("header", "yes"));
        }
        self.at(row, column, why)
    }

    fn at(&self, row: &Row, column: usize, why: String) -> Error {
        let name = self.names.describe(column);
        let cell = quoted(row.cell(column));
        Error::in_row(row.number, format!("{name} holds {cell}, {why}"))
            .in_file(self.paths[row.file])
    }
}

/// The unit that most cells end in, unless they take so few values as `1st`, `2nd` and `3rd`.
fn shared_unit(cells: Vec<&str>) -> Option<&str> {
    const FEWEST_VALUES: usize = 6;
    let mut by_unit: HashMap<&str, Vec<&str>> = HashMap::new();
    for &cell in &cells {
        if let Some(unit) = unit(cell) {
            by_unit.entry(unit).or_default().push(cell);
        }
    }
    let (unit, users) = by_unit.into_iter().find(|(_, users)| 2 * users.len() > cells.len())?;
    (users.into_iter().collect::<HashSet<_>>().len() >= FEWEST_VALUES).then_some(unit)
}

fn plain(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|number: &f64| number.is_finite())
}

/// What makes two values the same: their number, or their folded text less a final full stop.
pub fn identity(cell: &str) -> String {
    let number = plain(cell).or_else(|| parse(cell, Decimal::Comma));
    match number {
        // Longer codes may differ beyond what a float holds. Adding zero turns −0 into 0.
        Some(number) if number.abs() < 1e15 => (number + 0.0).to_string(),
        _ => folded(cell.strip_suffix('.').unwrap_or(cell)),
    }
}

fn codes(cells: &[&str]) -> Values {
    let mut identities: HashMap<&str, String> = HashMap::new();
    for cell in cells.iter().filter(|cell| !is_missing(cell)) {
        identities.entry(cell).or_insert_with(|| identity(cell));
    }
    let sorted: BTreeSet<&String> = identities.values().collect();
    let code_of: HashMap<&String, u32> = sorted.into_iter().zip(0..).collect();
    Values::Text(cells.iter().map(|cell| Some(code_of[identities.get(cell)?])).collect())
}

/// The values that are not missing, sorted, with text as its codes.
pub fn sorted(values: &Values) -> Vec<f64> {
    let mut known: Vec<f64> = match values {
        Values::Numbers(numbers) => numbers.iter().copied().filter(|x| !x.is_nan()).collect(),
        Values::Text(codes) => codes.iter().flatten().map(|&code| code.into()).collect(),
    };
    known.sort_unstable_by(f64::total_cmp);
    known
}

/// The runs of equal values in a sorted list.
pub fn runs(sorted: &[f64]) -> impl Iterator<Item = &[f64]> {
    sorted.chunk_by(|a, b| a == b)
}
