//! One run on a Python function, inside a box.

use landscape::Domain;
use pyo3::prelude::*;
use sweep::Registry;

use crate::callback::Callback;
use crate::draft::Draft;
use crate::work::{Thread, work};

#[derive(IntoPyObject)]
pub struct Minimum {
    x: Vec<f64>,
    fun: f64,
    nit: u64,
    /// The points that the function was given, and those that fell outside the box.
    nfev: u64,
    outside: u64,
}

#[pyfunction]
pub fn minimize(
    py: Python<'_>,
    draft: &Draft,
    objective: &Bound<'_, PyAny>,
    sides: Vec<[f64; 2]>,
    goal: f64,
) -> PyResult<Minimum> {
    let function = Callback::new(objective)?.supplied();
    let record = work(py, Some(1), Thread::This, |control| {
        let registry = Registry::default();
        sweep::minimize(function, Domain { sides }, goal, &draft.draft, &registry, control)
    })?;
    let outside = record.outside.unwrap_or(0);
    Ok(Minimum {
        x: record.position,
        fun: record.best,
        nit: record.iterations,
        nfev: record.evaluations - outside,
        outside,
    })
}
