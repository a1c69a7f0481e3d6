//! A Python function as a landscape.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use landscape::{Fault, Landscape, Request};
use numpy::prelude::*;
use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyFloat;

/// Made from a `swarm_sweep._objective.Objective`.
pub struct Callback {
    objective: Py<PyAny>,
    function: Py<PyAny>,
    vectorized: bool,
    /// The points that the function has been given.
    pub evaluations: Arc<AtomicU64>,
}

impl Callback {
    pub fn new(objective: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self {
            function: objective.getattr("function")?.unbind(),
            vectorized: objective.getattr("vectorized")?.extract()?,
            objective: objective.clone().unbind(),
            evaluations: Arc::default(),
        })
    }

    /// What tells this function from any other, on a cube in each of `dims` dimensions.
    pub fn fingerprint(&self, dims: &[usize], domain: [f64; 2]) -> PyResult<String> {
        Python::attach(|py| {
            self.objective.bind(py).call_method1("fingerprint", (dims, domain))?.extract()
        })
    }

    fn call_on_each(&self, py: Python<'_>, request: Request<'_>, wanted: &[usize]) -> PyResult<()> {
        for &at in wanted {
            py.check_signals()?;
            let point = PyArray1::from_slice(py, &request.points.point(at).collect::<Vec<_>>());
            let returned = self.function.bind(py).call1((point,))?;
            request.values[at] = match returned.cast::<PyFloat>() {
                Ok(value) => value.value(),
                Err(_) => self.objective.bind(py).call_method1("number", (returned,))?.extract()?,
            };
        }
        Ok(())
    }

    fn call_on_all(&self, py: Python<'_>, request: Request<'_>, wanted: &[usize]) -> PyResult<()> {
        py.check_signals()?;
        let dims = request.points.layout.dims;
        let swarm = PyArray2::<f64>::zeros(py, [wanted.len(), dims], false);
        for (row, &at) in swarm.readwrite().as_slice_mut()?.chunks_exact_mut(dims).zip(wanted) {
            row.iter_mut().zip(request.points.point(at)).for_each(|(to, from)| *to = from);
        }
        let returned = self.function.bind(py).call1((swarm,))?;
        let values = match returned.cast_exact::<PyArray1<f64>>() {
            Ok(values) if values.len() == wanted.len() && values.is_contiguous() => {
                values.to_vec()?
            }
            _ => {
                let checked = (returned, wanted.len());
                self.objective.bind(py).call_method1("numbers", checked)?.extract()?
            }
        };
        wanted.iter().zip(values).for_each(|(&at, value)| request.values[at] = value);
        Ok(())
    }
}

impl Landscape for Callback {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        let wanted: Vec<usize> =
            (0..request.ceilings.len()).filter(|&at| !request.ceilings[at].is_nan()).collect();
        request.values.fill(f64::INFINITY);
        self.evaluations.fetch_add(wanted.len() as u64, Ordering::Relaxed);
        Ok(Python::attach(|py| {
            if self.vectorized && !wanted.is_empty() {
                self.call_on_all(py, request, &wanted)
            } else {
                self.call_on_each(py, request, &wanted)
            }
        })?)
    }
}
