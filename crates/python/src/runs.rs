//! Runs as the columns of `runs.parquet`, in the types that pandas reads from that file.

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use sweep::experiment::Experiment;
use sweep::store::{self, Getter, Run};

pub fn columns<'py>(
    py: Python<'py>,
    runs: &[Run],
    experiment: &Experiment,
) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    for column in store::columns(experiment) {
        py.check_signals()?;
        columns.set_item(column.name, values(py, runs, column.values)?)?;
    }
    Ok(columns)
}

fn values<'py>(py: Python<'py>, runs: &[Run], getter: Getter) -> PyResult<Bound<'py, PyAny>> {
    let runs = runs.iter();
    let word = |word| PyString::intern(py, word);
    Ok(match getter {
        Getter::Int32(get) => PyArray1::from_iter(py, runs.map(get)).into_any(),
        Getter::Int64(get) => PyArray1::from_iter(py, runs.map(get)).into_any(),
        Getter::Real(get) => PyArray1::from_iter(py, runs.map(get)).into_any(),
        // pandas keeps whole numbers only in a column without gaps.
        Getter::OptionalInt64(get) if runs.clone().all(|run| get(run).is_some()) => {
            PyArray1::from_iter(py, runs.filter_map(get).map(u64::cast_signed)).into_any()
        }
        Getter::OptionalInt64(get) => {
            let real = |run| get(run).map_or(f64::NAN, |count| count as f64);
            PyArray1::from_iter(py, runs.map(real)).into_any()
        }
        Getter::OptionalReal(get) => {
            PyArray1::from_iter(py, runs.map(|run| get(run).unwrap_or(f64::NAN))).into_any()
        }
        Getter::Word(get) => PyList::new(py, runs.map(get).map(word))?.into_any(),
        Getter::OptionalWord(get) => {
            PyList::new(py, runs.map(|run| get(run).map(word)))?.into_any()
        }
        Getter::OptionalText(get) => PyList::new(py, runs.map(get))?.into_any(),
        Getter::Reals(get) => {
            PyList::new(py, runs.map(|run| PyArray1::from_slice(py, get(run))))?.into_any()
        }
        Getter::Counts(get) => {
            let counts =
                |run| PyArray1::from_iter(py, get(run).iter().map(|count| count.cast_signed()));
            PyList::new(py, runs.map(counts))?.into_any()
        }
    })
}
