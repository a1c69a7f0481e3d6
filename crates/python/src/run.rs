//! `run`, `estimate` and `load`.

use std::path::PathBuf;

use pyo3::prelude::*;
use sweep::analyse::Analysis;
use sweep::store::Folder;
use sweep::{Error, Job, Registry, finish};

use crate::draft::Draft;
use crate::results::{Results, Runs};
use crate::work::{work, work_with};

fn job(py: Python<'_>, draft: &Draft, threads: Option<usize>) -> PyResult<Job> {
    let draft = draft.draft.clone();
    work(py, threads, move |control| Job::new(&draft, &Registry::default(), control))
}

#[pyfunction]
pub fn run(
    py: Python<'_>,
    draft: &Draft,
    out: Option<PathBuf>,
    threads: Option<usize>,
    report: bool,
) -> PyResult<Results> {
    let mut job = job(py, draft, threads)?;
    let Some(out) = out else {
        let (analysis, runs) =
            work_with(py, threads, draft.calls_python, |control| job.run_in_memory(control))?;
        return Ok(Results::new(analysis, Runs::Held(runs.into()), None, threads));
    };
    let folder = work_with(py, threads, draft.calls_python, move |control| {
        let folder = job.claim(&out, control)?;
        job.run_into(&folder, None, control).map(|_| folder)
    })?;
    let runs = Runs::Stored(std::path::absolute(folder.path())?);
    let (analysis, made) = work(py, threads, move |control| finish(&folder, report, control))?;
    Ok(Results::new(analysis, runs, report.then_some(made), threads))
}

/// As JSON and as text.
#[pyfunction]
pub fn estimate(
    py: Python<'_>,
    draft: &Draft,
    threads: Option<usize>,
) -> PyResult<(String, String)> {
    let job = job(py, draft, threads)?;
    let name = draft.draft.name.clone();
    let calls_python = draft.calls_python;
    work_with(py, threads, calls_python, move |control| {
        let forecast = job.forecast(None, control)?;
        let threads = if calls_python { 1 } else { control.threads() };
        Ok((
            forecast.to_json().to_string(),
            sweep::report::forecast::text(&name, &forecast, threads),
        ))
    })
}

#[pyfunction]
pub fn load(py: Python<'_>, path: PathBuf, threads: Option<usize>) -> PyResult<Results> {
    work(py, threads, move |control| {
        let folder = Folder::read_only(&path)?;
        let plan = folder.plan()?;
        let runs = folder.runs_of(&plan, control)?.collect::<Result<Vec<_>, Error>>()?;
        let analysis = control.install(|| Analysis::of(plan, folder.manifest.clone(), &runs));
        Ok(Results::new(analysis, Runs::Held(runs.into()), None, threads))
    })
}
