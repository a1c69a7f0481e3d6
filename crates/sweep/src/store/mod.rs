//! The results folder. `docs/results.md` describes its files.
//!
//! Unfinished runs lie in `parts/`, as immutable files that appear by an atomic rename, so that any
//! number of processes can add to a folder at once.

mod atomic;
mod checksum;
mod claim;
mod journal;
mod manifest;
mod merge;
mod parquet_read;
mod parquet_write;
mod part;
mod run;
mod seal;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use self::atomic::{Draft, is_gone};
pub use self::atomic::{write_file, write_with};
pub use self::journal::Journal;
pub use self::manifest::{FORMAT, Machine, Manifest, NUMERICS, sha256};
use self::parquet_write::RunsWriter;
pub use self::run::{Nested, Run};
use crate::experiment::{Experiment, Source};
use crate::plan::Plan;
use crate::{Control, Error, Result};

pub const EXPERIMENT: &str = "experiment.toml";
const MANIFEST: &str = "manifest.json";
const RUNS: &str = "runs.parquet";
const PARTS: &str = "parts";

/// Roughly the memory that a run takes.
fn footprint(run: &Run) -> usize {
    size_of::<Run>() + 8 * (run.best_curve.len() + run.spread_curve.len()) + run.mask.len()
}

#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    pub manifest: Manifest,
    /// Whether damaged files are left where they are.
    is_read_only: bool,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let manifest = Manifest::read(&path.join(MANIFEST))?.ok_or_else(|| {
            let why = if path.exists() { "has no manifest.json" } else { "does not exist" };
            Error::Input(format!(
                "{} {why}; name a results folder that `sweep run` has written",
                path.display()
            ))
        })?;
        Ok(Self { path: path.into(), manifest, is_read_only: false })
    }

    /// Opens a folder whose damaged files are to be named and skipped, but not moved.
    pub fn read_only(path: &Path) -> Result<Self> {
        Ok(Self { is_read_only: true, ..Self::open(path)? })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn id(&self) -> &str {
        &self.manifest.id
    }

    pub fn plan(&self) -> Result<Plan> {
        let Manifest { name, experiment: first_text, datasets, .. } = &self.manifest;
        let first = Source { base: self.path.clone(), ..Source::from_text(name, first_text) };
        let (mut experiment, file) = (Experiment::read(&first)?, self.path.join(EXPERIMENT));
        // It is not there if the first process was killed just after it wrote the manifest.
        if file.exists() {
            let current = Experiment::read(&Source { name: name.clone(), ..Source::read(&file)? })?;
            if current.defining_lines() != experiment.defining_lines() {
                return Err(self.edited());
            }
            experiment = current;
        }
        if experiment.selects_features() && experiment.problems.len() != datasets.len() {
            return Err(self.edited());
        }
        Plan::new(experiment, datasets.clone())
    }

    fn edited(&self) -> Error {
        let path = self.path.join(EXPERIMENT);
        Error::Input(format!(
            "{} no longer describes the runs beside it; undo the edit, and run an edited copy into another folder",
            path.display()
        ))
    }

    /// Refuses a folder whose runs this program would not reproduce.
    pub fn require_current_numerics(&self) -> Result<()> {
        let Manifest { numerics, version, .. } = &self.manifest;
        if *numerics == NUMERICS {
            return Ok(());
        }
        Err(Error::Input(format!(
            "{} was computed with numerics version {numerics} (sweep {version}), and this program has {NUMERICS}. \
             `sweep report` still opens it; to compute, use another folder",
            self.path.display()
        )))
    }

    /// Finds out before any work whether its results could be saved.
    pub fn require_writable(&self) -> Result<()> {
        let parts = self.path.join(PARTS);
        match Draft::new(&parts.join("probe")) {
            Err(error) if !is_gone(&error) => Err(Error::writing(&parts, &error)),
            _ => Ok(()),
        }
    }

    /// Streams the stored runs, sorted by cell and run.
    pub fn runs(&self, control: &Control) -> Result<impl Iterator<Item = Result<Run>>> {
        Ok(self.stored(control)?.runs.map(|run| {
            control.check()?;
            run.map_err(|error| Error::reading(&self.path, error))
        }))
    }

    /// Keeps other processes from writing the result files until it is dropped, so that all show
    /// the same runs. Some shared file systems have no locks, so no run's safety rests on it.
    pub fn lock(&self, control: &Control) -> Result<Option<File>> {
        let folder = File::open(&self.path).ok();
        while let Some(Err(fs::TryLockError::WouldBlock)) = folder.as_ref().map(File::try_lock) {
            control.check()?;
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        Ok(folder)
    }

    /// Whether `name` exists, and was written after the last run was stored.
    pub fn is_up_to_date(&self, name: &str) -> Result<bool> {
        let written = |name| fs::metadata(self.path.join(name)).and_then(|file| file.modified());
        let is_later =
            matches!((written(name), written(RUNS)), (Ok(file), Ok(runs)) if file >= runs);
        Ok(is_later && self.list_parts()?.is_empty())
    }

    /// Gathers every stored run into `runs.parquet`, showing each to `visit`. If that completes the
    /// plan, the parts go. Returns whether there were any.
    ///
    /// Even with no lock, a slow process cannot put back a file that lacks the runs of removed
    /// parts. Each makes its draft before it looks for runs, and removes all other drafts before it
    /// removes a part. So a draft that survives has seen those runs.
    pub fn consolidate(
        &self,
        plan: &Plan,
        control: &Control,
        mut visit: impl FnMut(&Run),
    ) -> Result<bool> {
        let path = self.path.join(RUNS);
        let failed = |error| Error::writing(&path, &error);
        let draft = Draft::new(&path).map_err(failed)?;
        let merge::Stored { runs, parts } = self.stored(control)?;
        let is_stale = !parts.is_empty() || !path.exists();
        let writer = is_stale.then(|| RunsWriter::new(draft.file(), &plan.experiment));
        let mut writer = writer.transpose().map_err(failed)?;
        let mut planned = 0;
        for run in runs {
            control.check()?;
            let run = run.map_err(|error| Error::reading(&self.path, error))?;
            if run.cell as usize >= plan.cell_count() {
                return Err(self.edited());
            }
            planned += u64::from(run.run < plan.experiment.runs);
            visit(&run);
            writer.as_mut().map_or(Ok(()), |writer| writer.push(run)).map_err(failed)?;
        }
        writer.map_or(Ok(()), |writer| writer.finish(self.id())).map_err(failed)?;
        let is_complete = planned == plan.run_count();
        if is_complete {
            draft.remove_rivals();
        }
        match if is_stale { draft.commit() } else { Ok(()) } {
            Err(error) if is_gone(&error) => return self.consolidate(plan, control, ignore),
            committed => committed.map_err(failed)?,
        }
        if is_complete {
            parts.iter().for_each(|part| drop(fs::remove_file(part)));
            for folder in [PARTS, "plots"] {
                atomic::remove_drafts(&self.path.join(folder));
            }
            let _ = fs::remove_dir(self.path.join(PARTS));
        }
        Ok(!parts.is_empty())
    }
}

fn ignore(_: &Run) {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Job;
    use crate::execute::Shard;

    #[test]
    fn without_a_lock_a_slow_report_does_not_undo_a_later_one() {
        let text =
            "runs = 4\niterations = 5\n[[algorithm]]\nname = 'pso'\n[[landscape]]\nname = 'sphere'";
        let (control, place) = (Control::new(Some(1)).unwrap(), tempfile::tempdir().unwrap());
        let mut job =
            Job::new(&Source::from_text("e", text), &Default::default(), &control).unwrap();
        let folder = job.claim(place.path(), &control).unwrap();
        job.run_into(&folder, Some(Shard { index: 0, count: 2 }), &control).unwrap();
        let overtake = |_: &Run| {
            job.run_into(&folder, None, &control).unwrap();
            folder.consolidate(&job.engine.plan, &control, ignore).unwrap();
        };
        folder.consolidate(&job.engine.plan, &control, overtake).unwrap();
        assert_eq!(folder.runs(&control).unwrap().count(), 4);
    }
}
