//! The options, resolved against the columns that the files have.

use std::path::Path;

use super::grid::{Grid, Row};
use super::number::Evidence;
use super::options::{Decimal, ReadOptions};
use crate::Error;
use crate::error::option;
use crate::names::Names;

/// How many cells are looked at to tell a file's decimal mark.
const DECIMAL_SAMPLE: usize = 50_000;

/// What the files and the options say of each column.
pub struct Source<'a> {
    pub paths: &'a [&'a Path],
    pub options: &'a ReadOptions,
    pub names: Names,
    pub target: usize,
    pub drop: Vec<bool>,
    pub keep: Vec<bool>,
    pub text: Vec<bool>,
    /// The decimal mark that the user gave, or that the file's numbers show.
    pub decimal: Option<Decimal>,
    pub semicolons: bool,
    /// The row that would be the header, if the table has none.
    pub headless_top: Option<&'a Row>,
}

impl<'a> Source<'a> {
    pub fn new(
        paths: &'a [&'a Path],
        grid: &'a Grid,
        options: &'a ReadOptions,
    ) -> Result<Self, Error> {
        let names =
            Names::new(grid.header.clone().unwrap_or_else(|| vec![String::new(); grid.width]));
        let flags = |wanted: &[String]| {
            let mut flags = vec![false; grid.width];
            for name in wanted {
                flags[names.find(name)?] = true;
            }
            Ok::<_, Error>(flags)
        };
        let target = match &options.target {
            Some(target) => names.find(target)?,
            None if grid.sparse => 0,
            None => grid.width - 1,
        };
        let drop = flags(&options.drop)?;
        let keep = flags(&options.keep)?;
        let mut text = flags(&options.text)?;
        for &column in &grid.text {
            text[column] = true;
        }
        let is_contested = |&column: &usize| drop[column] && (keep[column] || column == target);
        if let Some(column) = (0..grid.width).find(is_contested) {
            let role = if column == target { "the target" } else { "wanted as a feature" };
            let flag = option("drop", names.unique(column));
            let column = names.describe(column);
            return Err(Error::new(format!("{column} is both dropped and {role}; remove {flag}")));
        }
        let cells = grid.rows.iter().flat_map(Row::cells).take(DECIMAL_SAMPLE);
        let decimal = options.decimal.or_else(|| Evidence::of(cells).verdict());
        let headless_top = if grid.header.is_none() { grid.rows.first() } else { None };
        let semicolons = grid.semicolons;
        Ok(Self {
            paths,
            options,
            names,
            target,
            drop,
            keep,
            text,
            decimal,
            semicolons,
            headless_top,
        })
    }

    pub fn error(&self, message: String) -> Error {
        Error::new(message).in_file(self.paths[0])
    }

    /// Says which column is the target if none was given, or if it is also another's number.
    pub fn note_on_target(&self) -> Option<String> {
        let target = self.names.describe(self.target);
        let Some(wanted) = &self.options.target else {
            return Some(format!("the target is taken to be {target}"));
        };
        let number = wanted.parse::<usize>().ok()?;
        let is_another_column =
            number != self.target + 1 && (1..=self.names.len()).contains(&number);
        is_another_column
            .then(|| format!("the target is {target}; for column {number}, write #{number}"))
    }
}
