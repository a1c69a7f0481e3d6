//! The results folder. `docs/results.md` describes its files.
//!
//! Unfinished runs lie in `parts/`, as immutable files that appear by an atomic rename, so that any
//! number of processes can add to a folder at once.

mod atomic;
mod checksum;
mod journal;
mod manifest;
mod merge;
mod parquet_read;
mod parquet_write;
mod part;
mod run;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::{EitherOrBoth, Itertools};

use self::atomic::Draft;
pub use self::atomic::{write_file, write_with};
pub use self::journal::Journal;
pub use self::manifest::{FORMAT, Machine, Manifest, NUMERICS, sha256};
use self::parquet_write::RunsWriter;
pub use self::run::{Nested, Run};
use crate::experiment::{Experiment, Source};
use crate::plan::Plan;
use crate::text::count;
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
        Ok(Self { path: path.into(), manifest })
    }

    /// Makes `path` the folder of this plan, or finds that it already is. If it has more runs than
    /// the plan asks for, the plan is raised to them.
    pub fn claim(
        path: &Path,
        plan: &mut Plan,
        manifest: Manifest,
        control: &Control,
    ) -> Result<Self> {
        if !path.join(MANIFEST).exists() {
            start_folder(path, &manifest)?;
        }
        let folder = Self::open(path)?;
        folder.require_current_numerics()?;
        let earlier = path.join(EXPERIMENT).exists().then(|| folder.plan()).transpose()?;
        let difference = match &earlier {
            Some(earlier) => difference(earlier, plan),
            None => (folder.id() != manifest.id)
                .then(|| format!("it is called {}", folder.manifest.name)),
        };
        if let Some(difference) = difference {
            let path = path.display();
            return Err(Error::Input(format!(
                "{path} holds another experiment: {difference}. Choose another folder with --out"
            )));
        }
        if let Some(Plan { experiment: Experiment { runs, .. }, .. }) = earlier
            && runs > plan.experiment.runs
        {
            control.notice(&format!(
                "this folder is set to {} a cell, and keeps them all; for fewer, use --out",
                count(runs, "run")
            ));
            plan.experiment.runs = runs;
        }
        let text = plan.experiment.to_toml();
        if earlier.is_none_or(|earlier| earlier.experiment.to_toml() != text) {
            write_file(&path.join(EXPERIMENT), text)?;
        }
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn id(&self) -> &str {
        &self.manifest.id
    }

    pub fn plan(&self) -> Result<Plan> {
        let source = Source {
            name: self.manifest.name.clone(),
            ..Source::read(&self.path.join(EXPERIMENT))?
        };
        let experiment = Experiment::read(&source)?;
        if experiment.selects_features()
            && experiment.problems.len() != self.manifest.datasets.len()
        {
            return Err(self.edited());
        }
        let plan = Plan::new(experiment, self.manifest.datasets.clone())?;
        // Another version may write the same experiment differently, and so hash it differently.
        let fresh = Manifest::new(&plan, lanes::Level::new());
        let comparable =
            (&fresh.version, fresh.numerics) == (&self.manifest.version, self.manifest.numerics);
        if comparable && fresh.id != self.id() { Err(self.edited()) } else { Ok(plan) }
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
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(Error::writing(&parts, &error))
            }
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

    /// Keeps other processes from writing the result files until it is dropped. Without it, a slow
    /// one could replace `runs.parquet` with an older view. Runs are saved without any lock.
    pub fn lock(&self, control: &Control) -> Result<Option<File>> {
        let folder = File::open(&self.path).ok();
        while let Some(Err(fs::TryLockError::WouldBlock)) = folder.as_ref().map(File::try_lock) {
            control.check()?;
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        Ok(folder)
    }

    /// Gathers every stored run into `runs.parquet`, showing each to `visit`. If that completes the
    /// plan, the parts go. Returns whether there were any.
    pub fn consolidate(
        &self,
        plan: &Plan,
        control: &Control,
        mut visit: impl FnMut(&Run),
    ) -> Result<bool> {
        let merge::Stored { runs, parts } = self.stored(control)?;
        let path = self.path.join(RUNS);
        let failed = |error| Error::writing(&path, &error);
        let draft = (!parts.is_empty() || !path.exists())
            .then(|| Draft::new(&path))
            .transpose()
            .map_err(failed)?;
        let writer = draft.as_ref().map(|draft| RunsWriter::new(draft.file(), &plan.experiment));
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
        draft.map_or(Ok(()), Draft::commit).map_err(failed)?;
        if planned == plan.run_count() {
            parts.iter().for_each(|part| drop(fs::remove_file(part)));
            for folder in ["", PARTS, "plots"] {
                atomic::remove_drafts(&self.path.join(folder));
            }
            let _ = fs::remove_dir(self.path.join(PARTS));
        }
        Ok(!parts.is_empty())
    }
}

/// Writes the manifest, which comes first and marks the folder as ours, into an empty folder.
fn start_folder(path: &Path, manifest: &Manifest) -> Result<()> {
    let file = path.join(MANIFEST);
    let mut entries = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let other = entries
        .find(|entry| !atomic::is_draft(entry))
        .or_else(|| path.is_file().then(|| path.into()));
    // Another process may be starting the same folder.
    if let Some(other) = other.filter(|_| !file.exists()) {
        return Err(Error::Input(format!(
            "{} is not a results folder, and {} is in the way; choose a new or empty folder with --out",
            path.display(),
            other.display()
        )));
    }
    let written = Draft::new(&file).and_then(|draft| {
        draft.file().write_all(format!("{:#}\n", serde_json::json!(manifest)).as_bytes())?;
        draft.commit_new()
    });
    written.or_else(
        |error: io::Error| if file.exists() { Ok(()) } else { Err(Error::writing(&file, &error)) },
    )
}

/// The first way in which two plans differ, `runs` aside.
fn difference(stored: &Plan, asked: &Plan) -> Option<String> {
    let lines = stored
        .experiment
        .defining_lines()
        .into_iter()
        .zip_longest(asked.experiment.defining_lines());
    let line = lines.filter_map(|pair| match pair {
        EitherOrBoth::Both(stored, asked) => {
            (stored != asked).then(|| format!("it has `{stored}` where this one has `{asked}`"))
        }
        EitherOrBoth::Left(stored) => Some(format!("it has a further `{stored}`")),
        EitherOrBoth::Right(asked) => Some(format!("this one has a further `{asked}`")),
    });
    let changed = stored
        .datasets
        .iter()
        .zip(&asked.datasets)
        .filter(|(stored, asked)| stored.sha256 != asked.sha256);
    line.chain(changed.map(|(stored, _)| format!("the data of {} has changed", stored.label)))
        .next()
}
