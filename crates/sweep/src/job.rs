//! The stages joined up: from an experiment to stored runs, and from stored runs to a report.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::analyse::{Analysis, Tally};
use crate::execute::{Engine, Functions, Objective, Pending, Shard, execute};
use crate::experiment::{Experiment, Source};
use crate::plan::Problem;
use crate::report::Report;
use crate::store::{Folder, Journal, Manifest, Run, write_file, write_with};
use crate::text::slug;
use crate::{Control, Result};

/// The last file that a full report writes.
pub const REPORT: &str = "report.html";
const TRANSFORMS: &str = "transforms.json";

/// An experiment that is checked, with its data read, and ready to run.
pub struct Job {
    pub engine: Engine,
    pub manifest: Manifest,
}

impl Job {
    pub fn new(source: &Source, functions: &Functions, control: &Control) -> Result<Self> {
        let engine = Engine::new(Experiment::read(source)?, functions, control)?;
        Ok(Self { manifest: Manifest::new(&engine.plan, control.level), engine })
    }

    /// `results/NAME-HASH`.
    pub fn default_folder(&self) -> PathBuf {
        Path::new("results").join(format!(
            "{}-{}",
            slug(&self.manifest.name),
            &self.manifest.id[..8]
        ))
    }

    /// Makes every run and writes nothing. The runs are sorted by cell and number.
    pub fn run_in_memory(self, control: &Control) -> Result<(Analysis, Vec<Run>)> {
        let mut runs = Vec::new();
        execute(&self.engine, &Pending::all(&self.engine.plan), control, |finished| {
            runs.extend(finished);
            Ok(())
        })?;
        runs.sort_by_cached_key(Run::key);
        Ok((Analysis::of(self.engine.plan, self.manifest, &runs), runs))
    }

    /// See [`Folder::claim`].
    pub fn claim(&mut self, path: &Path, control: &Control) -> Result<Folder> {
        let folder = Folder::claim(path, &mut self.engine.plan, self.manifest.clone(), control)?;
        let problems = self.engine.plan.problems.iter().zip(&self.engine.objectives);
        let record = |(problem, objective): (&Problem, &Objective)| {
            let transform = objective.transform.as_ref()?;
            let rotation = transform
                .rotation
                .as_ref()
                .map(|rows| rows.chunks(problem.dims).collect::<Vec<_>>());
            Some(
                json!({"landscape": problem.label, "dims": problem.dims, "optimum": transform.optimum, "rotation": rotation}),
            )
        };
        let transforms: Vec<_> =
            problems.filter(|_| !path.join(TRANSFORMS).exists()).filter_map(record).collect();
        if !transforms.is_empty() {
            write_file(&path.join(TRANSFORMS), json!(transforms).to_string())?;
        }
        Ok(folder)
    }

    /// Makes and saves the runs that `folder` lacks, or one shard of them. Returns how many.
    pub fn run_into(
        &self,
        folder: &Folder,
        shard: Option<Shard>,
        control: &Control,
    ) -> Result<u64> {
        let mut pending = Pending::missing_from(folder, &self.engine.plan, control)?;
        pending.shard = shard;
        let name = shard
            .map_or("all".into(), |Shard { index, count }| format!("shard-{index}-of-{count}"));
        let (mut journal, mut made) = (Journal::new(folder, &name, control), 0);
        if pending.iter().next().is_some() {
            folder.require_writable()?;
        }
        let executed = execute(&self.engine, &pending, control, |runs| {
            journal.record(&mut runs.inspect(|_| made += 1))
        });
        journal.save().and(executed)?;
        if shard.is_some() {
            journal.compact()?;
        }
        Ok(made)
    }
}

/// Writes a folder's result files from its stored runs: `runs.parquet` and `cells.csv`, and, for a
/// `full` report, the other tables, the plots and `report.html`.
pub fn finish(folder: &Folder, full: bool, control: &Control) -> Result<(Analysis, Report)> {
    let _lock = folder.lock(control)?;
    let plan = folder.plan()?;
    let mut tally = Tally::new(&plan);
    let has_new_runs = folder.consolidate(&plan, control, |run| tally.add(run))?;
    let analysis = Analysis { cells: tally.finish(), plan, manifest: folder.manifest.clone() };
    write_with(&folder.path().join("cells.csv"), |out| analysis.write_cells(out))?;
    if !full {
        if has_new_runs && folder.path().join(REPORT).exists() {
            control.notice(
                "the report and plots here do not show the new runs; `sweep report` redraws them",
            );
        }
        let report = Report::brief(&analysis);
        return Ok((analysis, report));
    }
    let report = control.install(|| -> Result<Report> {
        let report = Report::full(&analysis, control)?;
        report.write(&analysis, folder.path(), control)?;
        Ok(report)
    })?;
    Ok((analysis, report))
}
