//! An analysis, with its tables and pictures made when they are first asked for.

use std::path::PathBuf;
use std::sync::OnceLock;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use sweep::analyse::Analysis;
use sweep::experiment::Adaptive;
use sweep::report::Report;
use sweep::store::{Folder, Run};
use sweep::table::write_csv;

use crate::runs::columns;
use crate::work::{Thread, work};

pub enum Runs {
    Held(Vec<Run>),
    /// In this results folder.
    Stored(PathBuf),
}

#[pyclass(frozen, module = "swarm_sweep._native")]
pub struct Results {
    analysis: Analysis,
    runs: Runs,
    report: OnceLock<Report>,
    threads: Option<usize>,
}

impl Results {
    pub fn new(
        analysis: Analysis,
        runs: Runs,
        report: Option<Report>,
        threads: Option<usize>,
    ) -> Self {
        Self { analysis, runs, report: report.map(OnceLock::from).unwrap_or_default(), threads }
    }

    fn report(&self, py: Python<'_>) -> PyResult<&Report> {
        if let Some(report) = self.report.get() {
            return Ok(report);
        }
        let report = work(py, self.threads, Thread::Other, |control| {
            control.install(|| Report::full(&self.analysis, control))
        })?;
        Ok(self.report.get_or_init(|| report))
    }
}

#[pymethods]
impl Results {
    fn name(&self) -> &str {
        &self.analysis.plan.experiment.name
    }

    fn experiment(&self) -> String {
        self.analysis.plan.experiment.to_toml()
    }

    fn missing_runs(&self) -> u64 {
        self.analysis.missing_runs()
    }

    fn cells(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let mut bytes = Vec::new();
        py.detach(|| self.analysis.write_cells(&mut bytes))?;
        Ok(bytes)
    }

    fn runs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let plan = &self.analysis.plan;
        let experiment = &plan.experiment;
        match &self.runs {
            Runs::Held(runs) => columns(py, runs, experiment),
            Runs::Stored(path) => {
                let mut runs: Vec<Run> = work(py, Some(1), Thread::Other, |control| {
                    Folder::read_only(path)?
                        .as_it_was(&self.analysis.manifest)?
                        .runs_of(plan, control)?
                        .collect()
                })?;
                // The folder may have been topped up since.
                runs.retain(|run| self.analysis.schedule.includes(run));
                columns(py, &runs, experiment)
            }
        }
    }

    /// The other CSV files, by name.
    fn tables(&self, py: Python<'_>) -> PyResult<Vec<(&'static str, Vec<u8>)>> {
        let report = self.report(py)?;
        py.detach(|| {
            let mut files = Vec::new();
            for table in report.tables(&self.analysis) {
                let mut bytes = Vec::new();
                write_csv(&mut bytes, table.rows())?;
                files.push((table.name, bytes));
            }
            Ok(files)
        })
    }

    fn summary(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.report(py)?.summary())
    }

    fn latex(&self, py: Python<'_>) -> PyResult<Option<String>> {
        Ok(self.report(py)?.latex(&self.analysis))
    }

    /// As JSON. None unless it is a race that has ended.
    fn tuning(&self, py: Python<'_>) -> PyResult<Option<String>> {
        if self.analysis.plan.experiment.adaptive != Adaptive::Best {
            return Ok(None);
        }
        let tuning = self.report(py)?.findings.tuning.as_ref();
        Ok(tuning.map(|tuning| tuning.to_json(&self.analysis).to_string()))
    }

    fn plot_names(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        Ok(self.report(py)?.plots().iter().map(|plot| plot.name.clone()).collect())
    }

    fn svg(&self, py: Python<'_>, plot: usize) -> PyResult<String> {
        let figure = &self.report(py)?.plots()[plot].figure;
        Ok(py.detach(|| figure.render().svg))
    }

    fn png(&self, py: Python<'_>, plot: usize) -> PyResult<Vec<u8>> {
        let figure = &self.report(py)?.plots()[plot].figure;
        Ok(py.detach(|| figure.render().png()))
    }

    fn html(&self, py: Python<'_>) -> PyResult<String> {
        let report = self.report(py)?;
        work(py, Some(1), Thread::Other, |control| {
            let drawings =
                report.plots().iter().map(|plot| control.check().map(|()| plot.figure.render()));
            Ok(report.html(&self.analysis, &drawings.collect::<sweep::Result<Vec<_>>>()?))
        })
    }
}
