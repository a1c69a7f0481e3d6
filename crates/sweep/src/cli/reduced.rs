//! `sweep select --write-table`: the user's table, less the columns that are not kept.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use analysis::answer::Answer;
use analysis::rows::as_text;
use feature_select::{Excerpt, ReadOptions};
use itertools::Itertools;

use crate::store::write_with;
use crate::{Error, Result};

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension()
        .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// Finds out before any work whether `file` is one to write.
pub fn check(file: &Path, sources: &[PathBuf]) -> Result<()> {
    let real = file.canonicalize().ok();
    let fault = if real.is_some() && sources.iter().any(|path| path.canonicalize().ok() == real) {
        "is the table itself, whose other columns would be lost"
    } else if file.is_dir() {
        "is a folder"
    } else if has_ending(file, &["xlsx", "xls", "parquet", "arff", "gz"]) {
        "would hold plain text, which its ending denies"
    } else {
        return Ok(());
    };
    Err(Error::input(format!("{} {fault}; give --write-table a new .csv file", file.display())))
}

pub fn write(
    file: &Path,
    sources: &[PathBuf],
    reading: &ReadOptions,
    answer: &Answer<'_>,
) -> Result<()> {
    let group = answer.facts.groups.as_ref().and_then(|groups| groups.column.as_deref());
    let kept = answer.kept.iter().map(|kept| kept.name);
    let columns = kept.chain(group).chain([answer.facts.target.as_str()]).unique().collect_vec();
    let Excerpt { header, rows, semicolons } = Excerpt::read(sources, reading, &columns)?;
    let separator = if has_ending(file, &["tsv"]) {
        b'\t'
    } else if semicolons {
        b';'
    } else {
        b','
    };
    write_with(file, |out| {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(out);
        for row in [&header].into_iter().chain(&rows) {
            let cells = row.iter().map(|cell| harmless(cell)).collect_vec();
            writer.write_record(cells.iter().map(|cell| cell.as_bytes()))?;
        }
        writer.flush()
    })
}

/// A signed number stays one, also with a unit. A formula needs a function or a reference to do
/// more than arithmetic, and those need other characters.
fn harmless(cell: &str) -> Cow<'_, str> {
    let unsigned = cell.strip_prefix(['+', '-']).unwrap_or(cell);
    let is_a_number =
        unsigned.chars().next().is_none_or(|c| c.is_ascii_digit() || ".,$€£".contains(c))
            && !unsigned.contains(['(', '|', '!', '=', '&', '@']);
    if is_a_number { cell.into() } else { as_text(cell) }
}
