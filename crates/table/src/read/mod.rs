//! Reads tables as people have them: file → grid of cells → typed columns → table.

mod arff;
mod build;
mod categories;
mod changes;
mod column;
mod date;
mod delimited;
mod file;
mod grid;
mod header;
mod identifier;
mod layout;
mod libsvm;
mod number;
mod options;
mod parquet;
mod source;
mod spelling;
mod target;
mod xlsx;

use std::path::Path;

use crate::limits::check_size;
use crate::{Error, Table};
use grid::{Grid, Row};
pub use options::{Decimal, Grouping, Header, Missing, ReadOptions, Separator};
use source::Source;

impl Table {
    /// Reads delimited text, ARFF, LIBSVM, xlsx or Parquet, which may be gzipped. The rows of
    /// several files are joined.
    pub fn read(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self, Error> {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        Self::of_grid(&paths, &file::read_all(&paths, options)?, options)
    }

    /// Reads rows of cells as it would those of a file called `name`. A column without a name has
    /// an empty one in `header`.
    pub fn from_cells<Cells: IntoIterator<Item: AsRef<str>>>(
        name: &str,
        header: Vec<String>,
        rows: impl ExactSizeIterator<Item = Cells>,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        check_size(rows.len(), header.len())?;
        if header.len() < 2 {
            return Err(Error::new("there are no features; give at least one column"));
        }
        let rows = (1..).zip(rows).map(|(number, cells)| Row::new(number, cells)).collect();
        let grid = Grid { rows, width: header.len(), header: Some(header), ..Grid::default() };
        Self::of_grid(&[Path::new(name)], &grid, options)
    }

    fn of_grid(paths: &[&Path], grid: &Grid, options: &ReadOptions) -> Result<Self, Error> {
        let source = Source::new(paths, grid, options).map_err(|error| error.in_file(paths[0]))?;
        let notes = grid.notes.iter().cloned().chain(source.note_on_target()).collect();
        source.build(&grid.rows, notes)
    }
}

/// Some columns of every row of a table's files, with their cells as they are written.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Whether the files have semicolons between their cells, as they do with decimal commas.
    pub semicolons: bool,
}

impl Excerpt {
    /// The `columns` that are named, in the files' order.
    pub fn read(
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
        columns: &[&str],
    ) -> Result<Self, Error> {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        let grid = file::read_all(&paths, options)?;
        let names = grid.names();
        let mut columns =
            columns.iter().map(|name| names.find(name)).collect::<Result<Vec<_>, _>>()?;
        columns.sort_unstable();
        let name = |&column: &usize| match names.given(column) {
            "" => format!("column {}", column + 1),
            _ => names.unique(column),
        };
        let cells = |row: &Row| columns.iter().map(|&column| row.cell(column).into()).collect();
        Ok(Self {
            header: columns.iter().map(name).collect(),
            rows: grid.rows.iter().map(cells).collect(),
            semicolons: grid.semicolons,
        })
    }
}
