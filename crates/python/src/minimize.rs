//! One run on a Python function, inside a box.

use std::sync::atomic::Ordering;

use landscape::{Domain, Fenced};
use pyo3::prelude::*;
use swarm_core::{Task, View};
use sweep::Error;
use sweep::experiment::Experiment;
use sweep::plan::{Cell, Plan};

use crate::callback::Callback;
use crate::run::Source;
use crate::work::{Thread, work};

/// The cell of a plan that is meant to have just one.
pub fn only_cell(plan: &Plan) -> sweep::Result<Cell<'_>> {
    let cell = plan.cell(0);
    match cell.entry.swept().next() {
        None => Ok(cell),
        Some((key, _)) => Err(Error::Input(format!(
            "`{key}` has several values; give one, or sweep it with swarm_sweep.run"
        ))),
    }
}

/// Returns the best point, its value, the iterations, and the points evaluated.
#[pyfunction]
pub fn minimize(
    py: Python<'_>,
    source: &Source,
    objective: &Bound<'_, PyAny>,
    sides: Vec<[f64; 2]>,
    goal: f64,
) -> PyResult<(Vec<f64>, f64, u64, u64)> {
    let (callback, domain) = (Callback::new(objective)?, Domain { sides });
    let evaluations = callback.evaluations.clone();
    let fenced = Fenced { inner: Box::new(callback), domain: domain.clone() };
    let record = work(py, Some(1), Thread::This, |control| {
        let plan = Plan::new(Experiment::read(&source.0)?, Vec::new())?;
        let cell = only_cell(&plan)?;
        let optimiser = cell.optimiser();
        let task = Task {
            goal,
            early_stop: false,
            cancel: Some(&control.cancel),
            ..Task::new(&fenced, &domain, cell.iterations(&*optimiser))
        };
        // Ctrl-C must be heard also while the whole swarm is outside, and nothing is called.
        let mut observe = |_: &View<'_>| control.listener.pulse();
        Ok(task.run(&*optimiser, cell.seed().child(0), Some(&mut observe))?)
    })?;
    Ok((record.position, record.best, record.iterations, evaluations.load(Ordering::Relaxed)))
}
