//! Writes `runs.parquet`, a row group at a time.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

use super::{Run, footprint, seal};
use crate::experiment::Experiment;

const GROUP_BYTES: usize = 4 << 20;

const COLUMNS: &str = "required int32 cell; required int32 run; required binary outcome (STRING);
    required int64 iterations; required int64 evaluations; optional int64 goal_iteration; required double best;";
const CURVE_COLUMNS: &str =
    "required group best_curve (LIST) { repeated group list { required double element; } }
    required group spread_curve (LIST) { repeated group list { required double element; } }";
const DATASET_COLUMNS: &str = "required binary mask (STRING); optional double nested_accuracy; optional binary nested (STRING);";

pub struct RunsWriter<'a> {
    file: SerializedFileWriter<&'a File>,
    curves: bool,
    datasets: bool,
    group: Vec<Run>,
    group_bytes: usize,
}

impl<'a> RunsWriter<'a> {
    pub fn new(out: &'a File, experiment: &Experiment) -> io::Result<Self> {
        let (curves, datasets) = (experiment.curves, experiment.selects_features());
        let optional = |columns, wanted| if wanted { columns } else { "" };
        let columns =
            [COLUMNS, optional(CURVE_COLUMNS, curves), optional(DATASET_COLUMNS, datasets)]
                .join(" ");
        let schema =
            parse_message_type(&format!("message run {{ {columns} }}")).map_err(unwrap_io)?;
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_dictionary_enabled(false);
        let properties = properties.set_column_dictionary_enabled("outcome".into(), true).build();
        let file = SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties));
        Ok(Self {
            file: file.map_err(unwrap_io)?,
            curves,
            datasets,
            group: Vec::new(),
            group_bytes: 0,
        })
    }

    pub fn push(&mut self, run: Run) -> io::Result<()> {
        self.group_bytes += footprint(&run);
        self.group.push(run);
        if self.group_bytes >= GROUP_BYTES { self.write_group().map_err(unwrap_io) } else { Ok(()) }
    }

    pub fn finish(mut self, id: &str) -> io::Result<()> {
        if !self.group.is_empty() {
            self.write_group().map_err(unwrap_io)?;
        }
        self.file.append_key_value_metadata(seal::blank(id));
        seal::close(self.file.into_inner().map_err(unwrap_io)?)
    }

    fn write_group(&mut self) -> Result<()> {
        let runs = || self.group.iter();
        let mut group = self.file.next_row_group()?;
        let out = &mut group;
        column::<Int32Type>(out, runs().map(|run| [run.cell as i32]))?;
        column::<Int32Type>(out, runs().map(|run| [run.run as i32]))?;
        column::<ByteArrayType>(out, runs().map(|run| [run.outcome_name().into()]))?;
        column::<Int64Type>(out, runs().map(|run| [run.iterations as i64]))?;
        column::<Int64Type>(out, runs().map(|run| [run.evaluations as i64]))?;
        column::<Int64Type>(out, runs().map(|run| run.goal_iteration.map(|at| at as i64)))?;
        column::<DoubleType>(out, runs().map(|run| [run.best]))?;
        if self.curves {
            column::<DoubleType>(out, runs().map(|run| run.best_curve.iter().copied()))?;
            column::<DoubleType>(out, runs().map(|run| run.spread_curve.iter().copied()))?;
        }
        if self.datasets {
            let json = |nested| ByteArray::from(serde_json::json!(nested).to_string().as_str());
            column::<ByteArrayType>(out, runs().map(|run| [run.mask.as_str().into()]))?;
            column::<DoubleType>(
                out,
                runs().map(|run| run.nested.as_ref().map(|nested| nested.accuracy())),
            )?;
            column::<ByteArrayType>(out, runs().map(|run| run.nested.as_ref().map(json)))?;
        }
        group.close()?;
        self.group.clear();
        self.group_bytes = 0;
        Ok(())
    }
}

/// Writes the next column. Each row gives one value, one or none, or a list, as the schema says.
fn column<T: DataType>(
    group: &mut SerializedRowGroupWriter<'_, impl Write + Send>,
    rows: impl Iterator<Item = impl IntoIterator<Item = T::T>>,
) -> Result<()> {
    let (mut values, mut defined, mut repeated) = (Vec::new(), Vec::new(), Vec::new());
    for row in rows {
        let before = values.len();
        values.extend(row);
        let count = values.len() - before;
        defined.extend(std::iter::repeat_n(i16::from(count > 0), count.max(1)));
        repeated.extend((0..count.max(1)).map(|at| i16::from(at > 0)));
    }
    let mut writer = group.next_column()?.expect("the schema has this column");
    writer.typed::<T>().write_batch(&values, Some(&defined), Some(&repeated))?;
    writer.close()
}

/// The I/O error inside a Parquet error, so that a full disk is still known as one.
fn unwrap_io(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(inner) => {
            inner.downcast().map_or_else(io::Error::other, |inner| *inner)
        }
        other => io::Error::other(other),
    }
}
