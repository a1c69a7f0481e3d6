//! `run` and `load`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use sweep::analyse::Analysis;
use sweep::execute::Functions;
use sweep::experiment::{self, Function, ProblemEntry};
use sweep::store::{Folder, Manifest};
use sweep::{Control, Error, Job, finish};

use crate::callback::Callback;
use crate::results::{Results, Runs};
use crate::work::{Thread, exception, work};

type Callbacks = HashMap<String, Arc<Callback>>;

/// An experiment's text, not yet checked.
#[pyclass(frozen, module = "swarm_sweep._native")]
pub struct Source(pub experiment::Source);

#[pymethods]
impl Source {
    #[new]
    fn new(name: &str, text: String) -> Self {
        Self(experiment::Source::from_text(name, text))
    }

    #[staticmethod]
    fn find(name_or_path: PathBuf) -> PyResult<Self> {
        experiment::Source::find(&name_or_path).map(Self).map_err(exception)
    }

    fn changed(&self, overrides: Vec<String>, data: Option<PathBuf>) -> Self {
        Self(experiment::Source { overrides, data, ..self.0.clone() })
    }
}

/// `objectives` are the user's functions, by the `function` key of their entries.
#[pyfunction]
pub fn run(
    py: Python<'_>,
    source: &Source,
    objectives: HashMap<String, Bound<'_, PyAny>>,
    out: Option<PathBuf>,
    threads: Option<usize>,
    report: bool,
) -> PyResult<Results> {
    let (mut callbacks, mut functions) = (Callbacks::new(), Functions::new());
    for (key, objective) in objectives {
        let callback = Arc::new(Callback::new(&objective)?);
        functions.insert(key.clone(), callback.clone());
        callbacks.insert(key, callback);
    }
    let thread = if callbacks.is_empty() { Thread::Other } else { Thread::This };
    let mut job =
        work(py, threads, Thread::Other, |control| Job::new(&source.0, &functions, control))?;
    let Some(out) = out else {
        let (analysis, runs) = work(py, threads, thread, |control| job.run_in_memory(control))?;
        return Ok(Results::new(analysis, Runs::Held(runs), None, threads));
    };
    let folder = work(py, threads, thread, |control| {
        record_fingerprints(&mut job, &callbacks, control)?;
        let folder = job.claim(&out, control)?;
        job.run_into(&folder, None, control).map(|_| folder)
    })?;
    let (analysis, made) =
        work(py, threads, Thread::Other, |control| finish(&folder, report, control))?;
    Ok(Results::new(
        analysis,
        Runs::Stored(std::path::absolute(out)?),
        report.then_some(made),
        threads,
    ))
}

/// Puts each function's fingerprint in place of its key, so that a folder of another is refused.
fn record_fingerprints(
    job: &mut Job,
    callbacks: &Callbacks,
    control: &Control,
) -> sweep::Result<()> {
    for problem in &mut job.engine.plan.experiment.problems {
        if let ProblemEntry::Landscape(entry) = problem
            && let Function::Supplied(key) = &mut entry.function
        {
            let fingerprint = callbacks[key.as_str()].fingerprint(&entry.dims, entry.domain);
            *key = fingerprint.map_err(|raised| Error::Objective(raised.into()))?;
        }
    }
    job.manifest = Manifest::new(&job.engine.plan, control.level);
    Ok(())
}

#[pyfunction]
pub fn load(py: Python<'_>, path: PathBuf, threads: Option<usize>) -> PyResult<Results> {
    work(py, threads, Thread::Other, |control| {
        let folder = Folder::read_only(&path)?;
        let (plan, runs) = (folder.plan()?, folder.runs(control)?);
        let runs = runs.collect::<sweep::Result<Vec<_>>>()?;
        let analysis = Analysis::of(plan, folder.manifest.clone(), &runs);
        Ok(Results::new(analysis, Runs::Held(runs), None, threads))
    })
}
