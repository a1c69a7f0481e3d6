//! One feature selection, on a table that Python holds.

use std::sync::atomic::AtomicU64;

use feature_select::Table;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use sweep::Error;
use sweep::execute::{Search, Selector};
use sweep::experiment::{Experiment, ProblemEntry};
use sweep::plan::{DatasetFacts, Plan};

use crate::minimize::only_cell;
use crate::run::Source;
use crate::work::{Thread, work};

/// The mask, the search's accuracy, and the nested accuracies of the choice and of all features.
type Selection = (String, f64, Option<(f64, f64)>);

/// Makes run 0 of `source`, with this table in place of its data set's file.
#[pyfunction]
pub fn select(
    py: Python<'_>,
    source: &Source,
    values: PyReadonlyArray2<'_, f64>,
    labels: Vec<usize>,
    threads: Option<usize>,
) -> PyResult<Selection> {
    let columns = values.as_array().columns().into_iter().map(|column| column.to_vec()).collect();
    let run = work(py, threads, Thread::Other, |control| {
        let (experiment, table) =
            (Experiment::read(&source.0)?, Table::from_columns(columns, &labels)?);
        let ProblemEntry::Dataset(entry) = &experiment.problems[0] else {
            return Err(Error::Input("give a data set, not a landscape".into()));
        };
        let facts = DatasetFacts::of(&entry.label, &table);
        let selector = Selector::new(table, &entry.scoring, experiment.seed, control)?;
        let plan = Plan::new(experiment, vec![facts])?;
        let cell = only_cell(&plan)?;
        let optimiser = cell.optimiser();
        let search = Search {
            optimiser: &*optimiser,
            iterations: cell.iterations(&*optimiser),
            seed: cell.seed().child(0),
            curves: false,
            steps: &AtomicU64::new(0),
        };
        control.install(|| selector.run(search, 0, control))
    })?;
    let nested = run.nested.map(|nested| (nested.accuracy(), nested.all_features_accuracy()));
    Ok((run.mask, run.best, nested))
}
