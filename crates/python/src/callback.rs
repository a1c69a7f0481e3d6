//! A Python function as a landscape.

use std::sync::Arc;

use landscape::{Fault, Landscape, Request};
use numpy::prelude::*;
use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyFloat;
use sweep::{Nature, Supplied};

/// Made from a `swarm_sweep._objective.Objective`.
#[derive(Clone)]
pub struct Callback(Arc<Function>);

struct Function {
    objective: Py<PyAny>,
    function: Py<PyAny>,
    vectorized: bool,
}

impl Callback {
    pub fn new(objective: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(Arc::new(Function {
            function: objective.getattr("function")?.unbind(),
            vectorized: objective.getattr("vectorized")?.extract()?,
            objective: objective.clone().unbind(),
        })))
    }

    pub fn supplied(&self) -> Supplied {
        let version = "Python function".into();
        Supplied { landscape: self.0.clone(), nature: Nature::UNKNOWN, version }
    }

    pub fn is(&self, supplied: &Supplied) -> bool {
        std::ptr::addr_eq(Arc::as_ptr(&self.0), Arc::as_ptr(&supplied.landscape))
    }

    /// What tells this function from any other, on a cube in each of `dims` dimensions.
    pub fn fingerprint(&self, dims: &[usize], domain: [f64; 2]) -> PyResult<String> {
        Python::attach(|py| {
            self.0.objective.bind(py).call_method1("fingerprint", (dims, domain))?.extract()
        })
    }
}

impl Function {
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

impl Landscape for Function {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        let wanted: Vec<usize> =
            (0..request.ceilings.len()).filter(|&at| !request.ceilings[at].is_nan()).collect();
        request.values.fill(f64::INFINITY);

        Ok(Python::attach(|py| {
            if self.vectorized && !wanted.is_empty() {
                self.call_on_all(py, request, &wanted)
            } else {
                self.call_on_each(py, request, &wanted)
            }
        })?)
    }
}
