//! One feature selection, on a table that Python holds.

use std::borrow::Cow;

use feature_select::Table;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sweep::experiment::Entry;
use sweep::{Error, Job, Registry, report};

use crate::draft::{Draft, item};
use crate::work::work;

#[derive(FromPyObject)]
pub enum Given<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    Text(Vec<String>),
}

enum Column {
    Numbers(Vec<f64>),
    Text(Vec<String>),
}

impl Column {
    fn of(given: Given<'_>) -> Self {
        match given {
            Given::Numbers(numbers) => Self::Numbers(numbers.as_array().to_vec()),
            Given::Text(cells) => Self::Text(cells),
        }
    }

    /// As a file would have it.
    fn cell(&self, row: usize) -> Cow<'_, str> {
        match self {
            Self::Numbers(numbers) if numbers[row].is_nan() => "".into(),
            Self::Numbers(numbers) => numbers[row].to_string().into(),
            Self::Text(cells) => cells[row].as_str().into(),
        }
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Frame<'py> {
    header: Vec<String>,
    columns: Vec<Given<'py>>,
    rows: usize,
}

#[derive(IntoPyObject)]
pub struct Selection {
    /// What `sweep select --json` prints.
    answer: String,
    /// The name of each feature, with the position of its column.
    positions: Vec<(String, usize)>,
}

fn entry(keys: &Bound<'_, PyDict>) -> PyResult<Entry> {
    let mut entry = Entry::default().set("label", "X");
    for (key, value) in keys {
        let key: String = key.extract()?;
        entry = entry.set(&key, item(&key, &value)?);
    }
    Ok(entry)
}

/// Makes one run of `draft` on this table. `reading` and `scoring` are keys of a data set.
#[pyfunction]
pub fn select(
    py: Python<'_>,
    draft: &Draft,
    frame: Frame<'_>,
    reading: &Bound<'_, PyDict>,
    scoring: &Bound<'_, PyDict>,
    threads: Option<usize>,
) -> PyResult<Selection> {
    let Frame { header, columns, rows } = frame;
    let columns: Vec<Column> = columns.into_iter().map(Column::of).collect();
    let reading = entry(reading)?.set("path", "X");
    let scoring = entry(scoring)?;
    let draft = draft.draft.clone();
    work(py, threads, move |control| {
        let reading = reading.check_dataset("FeatureSelector")?.reading;
        let cells = (0..rows).map(|row| columns.iter().map(move |column| column.cell(row)));
        let table = Table::from_cells("X", header, cells, &reading)?;
        let features = table.features().iter();
        let positions =
            features.map(|feature| (feature.name.clone(), feature.column - 1)).collect();
        let entry = scoring.set("missing", reading.missing.to_string()).set("table", table);
        let draft = draft.set("runs", 1).set("curves", false).dataset(entry);
        let job = Job::new(&draft, &Registry::default(), control)?;
        job.engine.plan.experiment.algorithms[0].only_setting()?;
        let (analysis, _) = job.run_in_memory(control)?;
        let answer =
            report::answer::to_json(&analysis).ok_or_else(|| Error::input("give a data set"))?;
        Ok(Selection { answer: answer.to_string(), positions })
    })
}
