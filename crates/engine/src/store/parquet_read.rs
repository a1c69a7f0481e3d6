//! Reads a file of runs, a row group at a time.

use std::fs::File;
use std::io;
use std::str::FromStr;

use itertools::Itertools;
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type};
use parquet::errors::Result;
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};

use super::checksum::damaged;
use super::columns::Row;
use super::parquet_write::{CELL_KEYS, unwrap_io};

/// The rows of a file whose [seal](super::seal) is sound.
pub fn read(file: File) -> io::Result<impl Iterator<Item = io::Result<Row>>> {
    let reader = SerializedFileReader::new(file).map_err(unwrap_io)?;
    let groups = 0..reader.num_row_groups();
    let rows = groups.map(move |group| read_group(&*reader.get_row_group(group)?));
    Ok(rows.map(|rows| rows.map_err(unwrap_io)).flatten_ok())
}

/// The number that each cell has in the file, with its key, in the order of the numbers.
pub fn cell_keys(file: File) -> io::Result<Vec<(u32, u64)>> {
    let reader = SerializedFileReader::new(file).map_err(unwrap_io)?;
    let entries = reader.metadata().file_metadata().key_value_metadata().into_iter().flatten();
    let text =
        entries.filter(|entry| entry.key == CELL_KEYS).find_map(|entry| entry.value.as_ref());
    let parse = |line: &str| {
        let (cell, key) = line.split_once(' ')?;
        Some((cell.parse().ok()?, u64::from_str_radix(key, 16).ok()?))
    };
    let keys = text.and_then(|text| text.lines().map(parse).collect());
    keys.ok_or_else(|| damaged("it does not say what its cells are"))
}

fn read_group(group: &dyn RowGroupReader) -> Result<Vec<Row>> {
    let mut all = vec![Row::default(); group.metadata().num_rows() as usize];
    let rows = &mut all[..];
    column::<Int32Type>(group, "cell", rows, |row, cell| row.cell = cell as u32)?;
    column::<Int32Type>(group, "run", rows, |row, run| row.run = run as u32)?;

    count(group, "iterations", rows, |row, count| row.iterations = count)?;
    count(group, "evaluations", rows, |row, count| row.evaluations = count)?;
    count(group, "population", rows, |row, count| row.population = count)?;
    count(group, "goal_iteration", rows, |row, at| row.goal_iteration = Some(at))?;
    count(group, "goal_evaluations", rows, |row, at| row.goal_evaluations = Some(at))?;
    count(group, "outside", rows, |row, count| row.outside = Some(count))?;
    column::<DoubleType>(group, "best", rows, |row, best| row.best = best)?;
    column::<DoubleType>(group, "best_curve", rows, |row, best| row.best_curve.push(best))?;
    column::<DoubleType>(group, "spread_curve", rows, |row, at| row.spread_curve.push(at))?;
    column::<ByteArrayType>(group, "outcome", rows, |row, name| row.outcome = word(&name))?;
    column::<ByteArrayType>(group, "fate", rows, |row, name| row.fate = word(&name))?;
    column::<ByteArrayType>(group, "mask", rows, |row, mask| {
        row.mask = String::from_utf8_lossy(mask.data()).into();
    })?;
    column::<ByteArrayType>(group, "nested", rows, |row, json| {
        row.nested = serde_json::from_slice(json.data()).ok();
    })?;
    Ok(all)
}

fn word<T: FromStr>(bytes: &ByteArray) -> Option<T> {
    bytes.as_utf8().ok()?.parse().ok()
}

fn count(
    group: &dyn RowGroupReader,
    name: &str,
    rows: &mut [Row],
    put: impl Fn(&mut Row, u64),
) -> Result<()> {
    column::<Int64Type>(group, name, rows, |row, value| put(row, value.cast_unsigned()))
}

/// Hands each value of a column, if the file has it, to its row.
fn column<T: DataType>(
    group: &dyn RowGroupReader,
    name: &str,
    rows: &mut [Row],
    put: impl Fn(&mut Row, T::T),
) -> Result<()> {
    let columns = group.metadata().columns();
    let Some(index) = columns.iter().position(|column| column.column_path().parts()[0] == name)
    else {
        return Ok(());
    };
    let (mut values, mut defined, mut repeated) = (Vec::new(), Vec::new(), Vec::new());
    let mut reader = get_typed_column_reader::<T>(group.get_column_reader(index)?);
    let (_, _, slots) =
        reader.read_records(rows.len(), Some(&mut defined), Some(&mut repeated), &mut values)?;
    let mut values = values.into_iter();
    let mut rows_begun = 0;
    for slot in 0..slots {
        rows_begun += usize::from(repeated.get(slot) != Some(&1));
        if defined.get(slot) != Some(&0)
            && let Some(value) = values.next()
        {
            put(&mut rows[rows_begun - 1], value);
        }
    }
    Ok(())
}
