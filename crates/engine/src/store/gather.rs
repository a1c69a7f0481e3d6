//! Brings a folder's runs together, in order.

use std::fs::{self, File};
use std::io;

use super::atomic::{Unfinished, is_gone, remove_unfinished};
use super::files::{Files, Listing};
use super::merge::{Merger, Runs, until_cancelled};
use super::parquet_write::{Purpose, RunsWriter};
use super::seal::{self, Seal};
use super::{FORMAT, Folder, PARTS, PLOTS, RUNS, Run};
use crate::plan::Plan;
use crate::schedule::Schedule;
use crate::{Control, Error, Result};

/// The state in which [`Folder::gather`] left a folder.
pub struct Gathered {
    /// Whether it has runs, or cells, that `runs.parquet` lacked.
    pub has_changed: bool,
    seal: Option<Seal>,
}

impl Folder {
    fn sorted(&self, plan: &Plan, control: &Control) -> Result<(Runs, Listing)> {
        let mut merger = Merger::new(plan, control);
        let listing = Files::new(self, plan, control).each(|opened| merger.add(opened))?;
        Ok((merger.finish(), listing))
    }

    /// Streams the stored runs, sorted by cell and run. Damaged files are set aside.
    pub fn runs<'a>(&'a self, control: &'a Control) -> Result<impl Iterator<Item = Result<Run>>> {
        self.runs_of(&self.plan()?, control)
    }

    /// The same, with the cell numbers of `plan`, which is or was the folder's.
    pub fn runs_of<'a>(
        &'a self,
        plan: &Plan,
        control: &'a Control,
    ) -> Result<impl Iterator<Item = Result<Run>> + use<'a>> {
        let (runs, _) = self.sorted(plan, control)?;
        Ok(runs.map(|run| {
            control.check()?;
            run.map_err(|error| Error::reading(&self.path, error))
        }))
    }

    /// Gathers every stored run into `runs.parquet`, showing each to `visit`. If that completes the
    /// schedule, the parts go. None if another process got in the way: what `visit` saw is then out of
    /// date, and the caller begins again with the folder [reopened](Self::reopen).
    ///
    /// Even with no lock, a slow process cannot put back a file that lacks the runs of removed
    /// parts. Each begins its file before it looks for runs, and removes all other unfinished files
    /// before it removes a part. So one that survives has seen those runs.
    pub fn gather(
        &self,
        plan: &Plan,
        schedule: &Schedule,
        control: &Control,
        mut visit: impl FnMut(&Run),
    ) -> Result<Option<Gathered>> {
        let path = self.path.join(RUNS);
        let unfinished = Unfinished::new(&path).map_err(|error| Error::writing(&path, &error))?;
        let (runs, Listing { parts, seal }) = self.sorted(plan, control)?;
        let has_changed =
            !parts.is_empty() || seal.as_ref().is_none_or(|seal| seal.plan != plan.id);
        let is_outdated = seal.as_ref().is_some_and(|seal| seal.format < self.manifest.format);
        let rewrites = has_changed || is_outdated;

        let mut planned = 0;
        let pass = || -> io::Result<Option<Seal>> {
            let writer =
                rewrites.then(|| RunsWriter::new(unfinished.file(), plan, Purpose::Results));
            let mut writer = writer.transpose()?;
            for run in until_cancelled(runs, control) {
                let run = run?;
                planned += u64::from(schedule.includes(&run));
                visit(&run);
                if let Some(writer) = &mut writer {
                    writer.push(run)?;
                }
            }
            writer.map_or(Ok(seal), |writer| writer.finish().map(Some))
        };
        let passed = pass();
        control.check()?;
        let seal = match passed {
            Err(error) if is_gone(&error) => return Ok(None),
            passed => passed.map_err(|error| Error::writing(&path, &error))?,
        };
        if self.has_grown_since_opened() {
            return Ok(None);
        }
        let is_complete = schedule.is_final() && planned == schedule.run_count();
        if is_complete {
            unfinished.remove_rivals();
        }
        if rewrites {
            if self.manifest.format != FORMAT {
                self.upgrade()?;
            }
            match unfinished.commit() {
                Err(error) if is_gone(&error) => return Ok(None),
                committed => committed.map_err(|error| Error::writing(&path, &error))?,
            }
        }
        if is_complete {
            parts.iter().for_each(|part| drop(fs::remove_file(part)));
            remove_unfinished(&self.path.join(PARTS));
            remove_unfinished(&self.path.join(PLOTS));
            let _ = fs::remove_dir(self.path.join(PARTS));
        }
        Ok(Some(Gathered { has_changed, seal }))
    }

    /// Whether another process has since changed the plan, or completed the folder with more runs.
    /// Whatever is written from what was gathered here may then replace a fuller report.
    pub fn is_overtaken(&self, plan: &Plan, gathered: &Gathered) -> Result<bool> {
        let seal = File::open(self.path.join(RUNS)).and_then(|file| seal::find(&file)).ok();
        if seal == gathered.seal {
            return Ok(false);
        }
        Ok(self.list_parts()?.is_empty() || self.reopen()?.id() != plan.id)
    }
}
