//! Decides whether a folder is an experiment's to write into.

use std::fs;
use std::io::Write;
use std::path::Path;

use itertools::{EitherOrBoth, Itertools};

use super::atomic::{Draft, is_draft};
use super::{EXPERIMENT, Folder, MANIFEST, Manifest, write_file};
use crate::plan::Plan;
use crate::text::count;
use crate::{Control, Error, Result};

impl Folder {
    /// Makes `path` the folder of this plan, or finds that it already is. If it has more runs than
    /// the plan asks for, the plan is raised to them.
    pub fn claim(
        path: &Path,
        plan: &mut Plan,
        manifest: Manifest,
        control: &Control,
    ) -> Result<Self> {
        if is_unclaimed(path)? {
            write_manifest(&path.join(MANIFEST), &manifest)?;
        }
        let folder = Self::open(path)?;
        let earlier = folder.admit(plan, control)?;
        let (file, text) = (path.join(EXPERIMENT), plan.experiment.to_toml());
        if !file.exists() || earlier.experiment.to_toml() != text {
            write_file(&file, text)?;
        }
        Ok(folder)
    }

    /// Checks all that [`Self::claim`] does, but changes no file, and nor does reading the folder
    /// that it returns. None if there is none yet.
    pub fn preview(path: &Path, plan: &mut Plan, control: &Control) -> Result<Option<Self>> {
        if is_unclaimed(path)? {
            return Ok(None);
        }
        let folder = Self::read_only(path)?;
        folder.admit(plan, control)?;
        Ok(Some(folder))
    }

    /// Refuses any plan but the folder's own, which it returns.
    fn admit(&self, plan: &mut Plan, control: &Control) -> Result<Plan> {
        self.require_current_numerics()?;
        let earlier = self.plan()?;
        if let Some(difference) = difference(&earlier, plan) {
            return Err(Error::Input(format!(
                "{} holds another experiment: {difference}. Choose another folder with --out",
                self.path.display()
            )));
        }
        if earlier.experiment.runs > plan.experiment.runs {
            plan.experiment.runs = earlier.experiment.runs;
            control.notice(&format!(
                "this folder is set to {} a cell, and keeps them all; for fewer, use --out",
                count(plan.experiment.runs, "run")
            ));
        }
        Ok(earlier)
    }
}

/// Whether `path` is new or empty. One that holds other things than results is refused.
fn is_unclaimed(path: &Path) -> Result<bool> {
    let mut entries = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let other =
        entries.find(|entry| !is_draft(entry)).or_else(|| path.is_file().then(|| path.into()));
    // The manifest is written first and looked for last, as another process may be starting here.
    match other {
        _ if path.join(MANIFEST).exists() => Ok(false),
        None => Ok(true),
        Some(other) => Err(Error::Input(format!(
            "{} is not a results folder, and {} is in the way; choose a new or empty folder with --out",
            path.display(),
            other.display()
        ))),
    }
}

/// Of processes that race to write it, the first wins.
fn write_manifest(file: &Path, manifest: &Manifest) -> Result<()> {
    let written = Draft::new(file).and_then(|draft| {
        draft.file().write_all(format!("{:#}\n", serde_json::json!(manifest)).as_bytes())?;
        draft.commit_new()
    });
    written.or_else(|error| if file.exists() { Ok(()) } else { Err(Error::writing(file, &error)) })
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
