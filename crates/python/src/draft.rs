//! Python values as an experiment.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString};
use sweep::experiment::{self, Description, Item};
use sweep::{Error, studies};

use crate::callback::Callback;
use crate::work::exception;

/// An experiment, not yet checked.
#[pyclass(frozen, module = "swarm_sweep._native")]
pub struct Draft {
    pub draft: experiment::Draft,
    /// Whether it refers to any of the user's functions.
    pub calls_python: bool,
}

#[pymethods]
impl Draft {
    /// `keys` hold only what `_plain.table` returns.
    #[new]
    #[pyo3(signature = (name, keys, calls_python = false))]
    fn new(name: &str, keys: &Bound<'_, PyDict>, calls_python: bool) -> PyResult<Self> {
        let mut draft = experiment::Draft::new(name);
        for (key, value) in keys {
            let key: String = key.extract()?;
            draft = draft.set(&key, item(&key, &value)?);
        }
        Ok(Self { draft, calls_python })
    }

    #[staticmethod]
    fn find(name_or_path: PathBuf) -> PyResult<Self> {
        let draft = studies::find(&name_or_path).and_then(|source| source.draft());
        Ok(Self { draft: draft.map_err(exception)?, calls_python: false })
    }

    /// A change is `KEY=VALUE`, or a key with a value.
    fn changed(&self, changes: Vec<Bound<'_, PyAny>>, data: Option<PathBuf>) -> PyResult<Self> {
        let mut draft = self.draft.clone();
        draft.data.folder = data;
        for change in changes {
            draft = if let Ok(assignment) = change.extract::<String>() {
                draft.assign(&assignment).map_err(exception)?
            } else {
                let (path, value): (String, Bound<'_, PyAny>) = change.extract()?;
                draft.change(&path, item(&path, &value)?)
            };
        }
        Ok(Self { draft, ..*self })
    }
}

pub fn item(key: &str, value: &Bound<'_, PyAny>) -> PyResult<Item> {
    if value.is_instance_of::<PyBool>() {
        Ok(Item::Flag(value.extract()?))
    } else if value.is_instance_of::<PyInt>() {
        let message = format!("`{key}` is too large a number; give a smaller one");
        value.extract().map(Item::Integer).map_err(|_| exception(Error::input(message).about(key)))
    } else if value.is_instance_of::<PyFloat>() {
        Ok(Item::Float(value.extract()?))
    } else if value.is_instance_of::<PyString>() {
        Ok(Item::Text(value.extract()?))
    } else if let Ok(list) = value.cast::<PyList>() {
        let items = list.iter().map(|value| item(key, &value));
        Ok(Item::list(items.collect::<PyResult<Vec<_>>>()?))
    } else if let Ok(dict) = value.cast::<PyDict>() {
        let mut fields = Vec::new();
        for (key, value) in dict {
            let key: String = key.extract()?;
            fields.push((key.clone(), item(&key, &value)?));
        }
        Ok(Item::table(fields))
    } else {
        Ok(Callback::new(value)?.supplied().into())
    }
}
