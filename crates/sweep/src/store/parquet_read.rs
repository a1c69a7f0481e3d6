//! Reads `runs.parquet`, a row group at a time.

use std::fs::File;
use std::io;

use itertools::Itertools;
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{ByteArrayType, DataType, DoubleType, Int32Type, Int64Type};
use parquet::errors::Result;
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};

use super::checksum::damaged;
use super::{Run, seal};

/// Checks the whole file, and then streams its runs. A fault is [`io::ErrorKind::InvalidData`].
pub fn read(file: File, id: &str) -> io::Result<impl Iterator<Item = io::Result<Run>> + use<>> {
    seal::check(&file, id)?;
    let reader = SerializedFileReader::new(file).map_err(damaged)?;
    let groups = 0..reader.num_row_groups();
    Ok(groups
        .map(move |group| read_group(&*reader.get_row_group(group)?))
        .map(|runs| runs.map_err(damaged))
        .flatten_ok())
}

fn read_group(group: &dyn RowGroupReader) -> Result<Vec<Run>> {
    let mut all = vec![Run::default(); group.metadata().num_rows() as usize];
    let runs = &mut all[..];
    column::<Int32Type>(group, "cell", runs, |run, cell| run.cell = cell as u32)?;
    column::<Int32Type>(group, "run", runs, |run, number| run.run = number as u32)?;
    column::<ByteArrayType>(group, "outcome", runs, |run, name| {
        run.outcome = name.as_utf8().ok().and_then(|name| name.parse().ok());
    })?;
    column::<Int64Type>(group, "iterations", runs, |run, count| run.iterations = count as u64)?;
    column::<Int64Type>(group, "evaluations", runs, |run, count| run.evaluations = count as u64)?;
    column::<Int64Type>(group, "goal_iteration", runs, |run, at| {
        run.goal_iteration = Some(at as u64)
    })?;
    column::<DoubleType>(group, "best", runs, |run, best| run.best = best)?;
    column::<DoubleType>(group, "best_curve", runs, |run, best| run.best_curve.push(best))?;
    column::<DoubleType>(group, "spread_curve", runs, |run, spread| run.spread_curve.push(spread))?;
    column::<ByteArrayType>(group, "mask", runs, |run, mask| {
        run.mask = String::from_utf8_lossy(mask.data()).into()
    })?;
    column::<ByteArrayType>(group, "nested", runs, |run, json| {
        run.nested = serde_json::from_slice(json.data()).ok()
    })?;
    Ok(all)
}

/// Hands each value of a column, if the file has it, to its run.
fn column<T: DataType>(
    group: &dyn RowGroupReader,
    name: &str,
    runs: &mut [Run],
    put: impl Fn(&mut Run, T::T),
) -> Result<()> {
    let columns = group.metadata().columns();
    let Some(index) = columns.iter().position(|column| column.column_path().parts()[0] == name)
    else {
        return Ok(());
    };
    let (mut values, mut defined, mut repeated) = (Vec::new(), Vec::new(), Vec::new());
    let mut reader = get_typed_column_reader::<T>(group.get_column_reader(index)?);
    let (_, _, slots) =
        reader.read_records(runs.len(), Some(&mut defined), Some(&mut repeated), &mut values)?;
    let (mut values, mut rows_begun) = (values.into_iter(), 0);
    for slot in 0..slots {
        rows_begun += usize::from(repeated.get(slot) != Some(&1));
        if defined.get(slot) != Some(&0)
            && let Some(value) = values.next()
        {
            put(&mut runs[rows_begun - 1], value);
        }
    }
    Ok(())
}
