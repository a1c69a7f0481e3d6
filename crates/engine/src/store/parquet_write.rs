//! Writes a file of runs, a row group at a time.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use itertools::Itertools;
use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

use super::Run;
use super::checksum::damaged;
use super::columns::{Column, Getter, columns};
use super::seal::{self, Seal};
use crate::plan::Plan;

/// The footer's entry that says what the file's cells are: a line for each, with its number and its
/// key in hexadecimal.
pub const CELL_KEYS: &str = "sweep.cells";

/// Who will read a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Any program, for years: it is compressed.
    Results,
    /// A merge, soon, beside many others: it is quick to write, and has small row groups.
    Part,
}

pub struct RunsWriter<'a> {
    file: SerializedFileWriter<&'a File>,
    plan: &'a Plan,
    columns: Vec<Column>,
    group: Vec<Run>,
    group_bytes: usize,
    most_group_bytes: usize,
    /// Those that have a run so far.
    cells: Vec<u32>,
}

/// Writes a whole part, of runs that are sorted.
pub fn write_part(
    out: &File,
    plan: &Plan,
    runs: impl Iterator<Item = io::Result<Run>>,
) -> io::Result<()> {
    let mut writer = RunsWriter::new(out, plan, Purpose::Part)?;
    for run in runs {
        writer.push(run?)?;
    }
    writer.finish().map(drop)
}

impl<'a> RunsWriter<'a> {
    pub fn new(out: &'a File, plan: &'a Plan, purpose: Purpose) -> io::Result<Self> {
        let mut columns = columns(&plan.experiment);
        if purpose == Purpose::Part {
            // It follows from the others, and words are the slowest to write.
            columns.retain(|column| column.name != "outcome");
        }
        let schema = format!("message run {{ {} }}", columns.iter().map(declaration).join(" "));
        let schema = parse_message_type(&schema).map_err(unwrap_io)?;
        let mut properties = WriterProperties::builder().set_dictionary_enabled(false);
        properties = match purpose {
            Purpose::Results => properties.set_compression(Compression::SNAPPY),
            Purpose::Part => properties.set_statistics_enabled(EnabledStatistics::None),
        };
        for column in &columns {
            if let Getter::Word(_) | Getter::OptionalWord(_) = column.values {
                properties = properties.set_column_dictionary_enabled(column.name.into(), true);
            }
        }
        let file = SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties.build()));
        Ok(Self {
            file: file.map_err(unwrap_io)?,
            plan,
            columns,
            group: Vec::new(),
            cells: Vec::new(),
            group_bytes: 0,
            most_group_bytes: if purpose == Purpose::Results { 4 << 20 } else { 512 << 10 },
        })
    }

    pub fn push(&mut self, run: Run) -> io::Result<()> {
        if self.cells.last() != Some(&run.cell) {
            self.cells.push(run.cell);
        }
        self.group_bytes += run.footprint();
        self.group.push(run);
        if self.group_bytes >= self.most_group_bytes {
            self.write_group().map_err(unwrap_io)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Seal> {
        if !self.group.is_empty() {
            self.write_group().map_err(unwrap_io)?;
        }
        let keys = self.plan.cell_keys();
        let lines = self.cells.iter().format_with("\n", |&cell, write| {
            write(&format_args!("{cell} {:016x}", keys[cell as usize]))
        });
        self.file.append_key_value_metadata(KeyValue::new(CELL_KEYS.into(), lines.to_string()));
        self.file.append_key_value_metadata(seal::blank(&self.plan.id));
        seal::close(self.file.into_inner().map_err(unwrap_io)?)
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        let out = &mut group;
        // Each word is allocated once.
        let mut words: Vec<(&str, ByteArray)> = Vec::new();
        let mut word = |text: &'static str| match words.iter().find(|(known, _)| *known == text) {
            Some((_, bytes)) => bytes.clone(),
            None => words.push_mut((text, text.into())).1.clone(),
        };
        for Column { values, .. } in &self.columns {
            let runs = self.group.iter();
            match *values {
                Getter::Int32(get) => required::<Int32Type>(out, runs.map(get)),
                Getter::Int64(get) => required::<Int64Type>(out, runs.map(get)),
                Getter::Real(get) => required::<DoubleType>(out, runs.map(get)),
                Getter::Word(get) => required::<ByteArrayType>(out, runs.map(get).map(&mut word)),
                Getter::OptionalInt64(get) => {
                    optional::<Int64Type>(out, runs.map(|run| get(run).map(u64::cast_signed)))
                }
                Getter::OptionalReal(get) => optional::<DoubleType>(out, runs.map(get)),
                Getter::OptionalWord(get) => {
                    optional::<ByteArrayType>(out, runs.map(|run| get(run).map(&mut word)))
                }
                Getter::OptionalText(get) => {
                    optional::<ByteArrayType>(out, runs.map(|run| Some((*get(run)?).into())))
                }
                Getter::Reals(get) => {
                    lists::<DoubleType>(out, runs.map(|run| get(run).iter().copied()))
                }
                Getter::Counts(get) => lists::<Int64Type>(
                    out,
                    runs.map(|run| get(run).iter().map(|count| count.cast_signed())),
                ),
            }?;
        }
        group.close()?;
        self.group.clear();
        self.group_bytes = 0;
        Ok(())
    }
}

fn declaration(Column { name, values }: &Column) -> String {
    let list_of = |element: &str| {
        format!(
            "required group {name} (LIST) {{ repeated group list {{ required {element} element; }} }}"
        )
    };
    match values {
        Getter::Int32(_) => format!("required int32 {name};"),
        Getter::Int64(_) => format!("required int64 {name};"),
        Getter::OptionalInt64(_) => format!("optional int64 {name};"),
        Getter::Real(_) => format!("required double {name};"),
        Getter::OptionalReal(_) => format!("optional double {name};"),
        Getter::Word(_) => format!("required binary {name} (STRING);"),
        Getter::OptionalWord(_) | Getter::OptionalText(_) => {
            format!("optional binary {name} (STRING);")
        }
        Getter::Reals(_) => list_of("double"),
        Getter::Counts(_) => list_of("int64"),
    }
}

type Group<'a, W> = SerializedRowGroupWriter<'a, W>;

fn required<T: DataType>(
    group: &mut Group<'_, impl Write + Send>,
    rows: impl Iterator<Item = T::T>,
) -> Result<()> {
    next_column::<T>(group, &rows.collect_vec(), None, None)
}

fn optional<T: DataType>(
    group: &mut Group<'_, impl Write + Send>,
    rows: impl Iterator<Item = Option<T::T>>,
) -> Result<()> {
    let mut values = Vec::new();
    let mut defined = Vec::new();
    for row in rows {
        defined.push(row.is_some().into());
        values.extend(row);
    }
    next_column::<T>(group, &values, Some(&defined), None)
}

fn lists<T: DataType>(
    group: &mut Group<'_, impl Write + Send>,
    rows: impl Iterator<Item = impl ExactSizeIterator<Item = T::T>>,
) -> Result<()> {
    let mut values = Vec::new();
    let mut defined = Vec::new();
    let mut repeated = Vec::new();
    for row in rows {
        let length = row.len();
        values.extend(row);
        // An empty list takes one slot, with no value.
        let slots = length.max(1);
        defined.extend(std::iter::repeat_n(i16::from(length > 0), slots));
        repeated.extend((0..slots).map(|slot| i16::from(slot > 0)));
    }
    next_column::<T>(group, &values, Some(&defined), Some(&repeated))
}

fn next_column<T: DataType>(
    group: &mut Group<'_, impl Write + Send>,
    values: &[T::T],
    defined: Option<&[i16]>,
    repeated: Option<&[i16]>,
) -> Result<()> {
    let mut writer = group.next_column()?.expect("the schema has this column");
    writer.typed::<T>().write_batch(values, defined, repeated)?;
    writer.close()
}

/// The I/O error inside a Parquet error, so that a full disk is still known as one. Any other
/// error means that the file is not as it was written.
pub fn unwrap_io(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(inner) => inner.downcast().map_or_else(damaged, |inner| *inner),
        other => damaged(other),
    }
}
