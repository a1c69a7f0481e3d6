//! One feature selection, on a table that Python holds.

use feature_select::Table;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sweep::experiment::Entry;
use sweep::store::Nested;
use sweep::{Error, Job, Registry};

use crate::draft::{Draft, item};
use crate::work::{Thread, work};

#[derive(IntoPyObject)]
pub struct Selection {
    mask: String,
    search_accuracy: f64,
    nested_accuracy: Option<f64>,
    all_features_accuracy: Option<f64>,
}

/// Makes one run of `draft` on this table, which `scoring` gives its further keys.
#[pyfunction]
pub fn select(
    py: Python<'_>,
    draft: &Draft,
    scoring: &Bound<'_, PyDict>,
    values: PyReadonlyArray2<'_, f64>,
    labels: Vec<usize>,
    threads: Option<usize>,
) -> PyResult<Selection> {
    let columns = values.as_array().columns().into_iter().map(|column| column.to_vec()).collect();
    let mut entry = Entry::default().set("label", "X");
    for (key, value) in scoring {
        let key: String = key.extract()?;
        entry = entry.set(&key, item(&key, &value, &mut Vec::new())?);
    }
    work(py, threads, Thread::Other, |control| {
        let entry = entry.set("table", Table::from_columns(columns, &labels)?);
        let draft = draft.draft.clone().set("runs", 1).set("curves", false).dataset(entry);
        let job = Job::new(&draft, &Registry::default(), control)?;
        job.engine.plan.experiment.algorithms[0].only_setting()?;
        let runs = job.engine.run_in_memory(control)?;
        let found = runs[0].selection().ok_or_else(|| Error::input("give a data set"))?;
        Ok(Selection {
            mask: found.mask.clone(),
            search_accuracy: found.accuracy,
            nested_accuracy: found.nested.as_deref().map(Nested::accuracy),
            all_features_accuracy: found.nested.as_deref().map(Nested::all_features_accuracy),
        })
    })
}
