//! `run` and `load`.

use std::path::PathBuf;

use pyo3::prelude::*;
use sweep::analyse::Analysis;
use sweep::experiment::{Experiment, Function, ProblemEntry};
use sweep::store::Folder;
use sweep::{Error, Job, Registry, finish};

use crate::callback::Callback;
use crate::draft::Draft;
use crate::results::{Results, Runs};
use crate::work::{Thread, work};

#[pyfunction]
pub fn run(
    py: Python<'_>,
    draft: &Draft,
    out: Option<PathBuf>,
    threads: Option<usize>,
    report: bool,
) -> PyResult<Results> {
    let Draft { draft, callbacks } = draft;
    let registry = Registry::default();
    let thread = if callbacks.is_empty() { Thread::Other } else { Thread::This };
    let mut experiment = work(py, Some(1), Thread::Other, |_| draft.check(&registry))?;
    if out.is_some() {
        record_fingerprints(&mut experiment, callbacks)?;
    }
    let mut job =
        work(py, threads, Thread::Other, |control| Job::of(experiment, &registry, control))?;
    let Some(out) = out else {
        let (analysis, runs) = work(py, threads, thread, |control| job.run_in_memory(control))?;
        return Ok(Results::new(analysis, Runs::Held(runs), None, threads));
    };
    let folder = work(py, threads, thread, |control| {
        let folder = job.claim(&out, control)?;
        job.run_into(&folder, None, control).map(|_| folder)
    })?;
    let (analysis, made) =
        work(py, threads, Thread::Other, |control| finish(&folder, report, control))?;
    let runs = Runs::Stored(std::path::absolute(folder.path())?);
    Ok(Results::new(analysis, runs, report.then_some(made), threads))
}

/// As JSON and as text.
#[pyfunction]
pub fn estimate(
    py: Python<'_>,
    draft: &Draft,
    threads: Option<usize>,
) -> PyResult<(String, String)> {
    let Draft { draft, callbacks } = draft;
    let thread = if callbacks.is_empty() { Thread::Other } else { Thread::This };
    work(py, threads, thread, |control| {
        let forecast = Job::new(draft, &Registry::default(), control)?.forecast(None, control)?;
        let threads = if callbacks.is_empty() { control.threads() } else { 1 };
        Ok((
            forecast.to_json().to_string(),
            sweep::report::forecast::text(&draft.name, &forecast, threads),
        ))
    })
}

/// Makes each function's fingerprint its version, so that a folder of another is refused.
fn record_fingerprints(experiment: &mut Experiment, callbacks: &[Callback]) -> PyResult<()> {
    for problem in &mut experiment.problems {
        if let ProblemEntry::Landscape(entry) = problem
            && let Function::Supplied(supplied) = &mut entry.function
            && let Some(callback) = callbacks.iter().find(|callback| callback.is(supplied))
        {
            supplied.version = callback.fingerprint(&entry.dims, entry.domain)?;
        }
    }
    Ok(())
}

#[pyfunction]
pub fn load(py: Python<'_>, path: PathBuf, threads: Option<usize>) -> PyResult<Results> {
    work(py, threads, Thread::Other, |control| {
        let folder = Folder::read_only(&path)?;
        let plan = folder.plan()?;
        let runs = folder.runs_of(&plan, control)?.collect::<Result<Vec<_>, Error>>()?;
        let analysis = control.install(|| Analysis::of(plan, folder.manifest.clone(), &runs));
        Ok(Results::new(analysis, Runs::Held(runs), None, threads))
    })
}
