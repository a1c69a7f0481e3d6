//! Reads tables as people have them: file → grid of cells → typed columns → table.

mod arff;
mod build;
mod column;
mod delimited;
mod file;
mod grid;
mod header;
mod identifier;
mod layout;
mod libsvm;
mod number;
mod options;
mod source;
mod target;
mod xlsx;

use std::path::Path;

use crate::{Error, Table};
pub use options::{Decimal, Header, Missing, ReadOptions, Separator};
use source::Source;

impl Table {
    /// Reads delimited text, ARFF, LIBSVM or xlsx. The rows of several files are joined.
    pub fn read(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self, Error> {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        let grid = file::read_all(&paths, options)?;
        let source =
            Source::new(&paths, &grid, options).map_err(|error| error.in_file(paths[0]))?;
        let notes = grid.notes.iter().cloned().chain(source.note_on_target()).collect();
        source.build(&grid.rows, notes)
    }
}
