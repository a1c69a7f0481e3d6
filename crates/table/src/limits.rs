//! The largest tables that are accepted.

use crate::Error;

/// The time of a fit grows at least with the square of the rows.
pub const MAX_ROWS: usize = 100_000;
pub const MAX_COLUMNS: usize = 100_000;
/// Rows times columns.
pub const MAX_CELLS: usize = 20_000_000;
/// Each pair of classes is a fit.
pub const MAX_CLASSES: usize = 200;
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// Room for headers, titles and footnotes, which a reader cannot yet tell from data.
const OTHER_ROWS: usize = 100;

pub(crate) fn check_size(rows: usize, columns: usize) -> Result<(), Error> {
    let (limit, what, fix) = if rows > MAX_ROWS {
        (MAX_ROWS, "rows", "take a random sample of the rows")
    } else if columns > MAX_COLUMNS {
        (MAX_COLUMNS, "columns", "remove some columns")
    } else if rows * columns > MAX_CELLS {
        (MAX_CELLS, "cells", "take a random sample of the rows, or remove some columns")
    } else {
        return Ok(());
    };
    Err(Error::new(format!("the table has more than the limit of {limit} {what}; {fix}")))
}

/// Stops a reader as soon as the table is certain to be too large.
pub(crate) fn check_size_so_far(rows: usize, columns: usize) -> Result<(), Error> {
    check_size(rows.saturating_sub(OTHER_ROWS), columns)
}
