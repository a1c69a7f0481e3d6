//! Runs as the columns of `runs.parquet`, in the types that pandas reads from that file.

use numpy::{Element, PyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use sweep::experiment::Experiment;
use sweep::store::Run;

fn array<'py, T: Element>(
    py: Python<'py>,
    runs: &[Run],
    field: impl Fn(&Run) -> T,
) -> Bound<'py, PyArray1<T>> {
    PyArray1::from_iter(py, runs.iter().map(field))
}

pub fn columns<'py>(
    py: Python<'py>,
    runs: &[Run],
    experiment: &Experiment,
) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    columns.set_item("cell", array(py, runs, |run| run.cell as i32))?;
    columns.set_item("run", array(py, runs, |run| run.run as i32))?;
    let outcomes = runs.iter().map(|run| PyString::intern(py, run.outcome_name()));
    columns.set_item("outcome", PyList::new(py, outcomes)?)?;
    columns.set_item("iterations", array(py, runs, |run| run.iterations as i64))?;
    columns.set_item("evaluations", array(py, runs, |run| run.evaluations as i64))?;
    let goal_iteration = array(py, runs, |run| run.goal_iteration.map_or(f64::NAN, |at| at as f64));
    if runs.iter().all(|run| run.goal_iteration.is_some()) {
        columns.set_item("goal_iteration", goal_iteration.call_method1("astype", ("int64",))?)?;
    } else {
        columns.set_item("goal_iteration", goal_iteration)?;
    }
    columns.set_item("best", array(py, runs, |run| run.best))?;
    if experiment.curves {
        let curves = |curve: fn(&Run) -> &[f64]| {
            PyList::new(py, runs.iter().map(|run| PyArray1::from_slice(py, curve(run))))
        };
        columns.set_item("best_curve", curves(|run| &run.best_curve)?)?;
        columns.set_item("spread_curve", curves(|run| &run.spread_curve)?)?;
    }
    if experiment.selects_features() {
        columns.set_item("mask", PyList::new(py, runs.iter().map(|run| &run.mask))?)?;
        let accuracy = |run: &Run| run.nested.as_ref().map_or(f64::NAN, |nested| nested.accuracy());
        columns.set_item("nested_accuracy", array(py, runs, accuracy))?;
        let json = |run: &Run| Some(serde_json::json!(run.nested.as_ref()?).to_string());
        columns.set_item("nested", PyList::new(py, runs.iter().map(json))?)?;
    }
    Ok(columns)
}
