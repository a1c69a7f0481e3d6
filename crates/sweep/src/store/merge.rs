//! All the runs of a folder as one sorted stream, each counted once, in bounded memory.

use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;
use std::collections::{BinaryHeap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::atomic::is_gone;
use super::{Folder, Run, parquet_read, part};
use crate::{Control, Error, Result};

/// This many sources are merged into a temporary file, so that few files are open at once.
pub const MOST_OPEN: usize = 64;

pub type Runs = Box<dyn Iterator<Item = io::Result<Run>>>;

/// Merges sorted streams. Copies of a run are equal, so any one will do.
pub fn merged(mut sources: Vec<Runs>) -> Runs {
    // The heap holds only keys, as moving whole runs about in it would be most of the work.
    let entry = |head: &io::Result<Run>, at| Reverse((head.as_ref().ok().map(Run::key), at));
    let mut heads = sources.iter_mut().map(Iterator::next).collect_vec();
    let entries = heads.iter().enumerate().filter_map(|(at, head)| Some(entry(head.as_ref()?, at)));
    let (mut heap, mut last): (BinaryHeap<_>, _) = (entries.collect(), None);
    Box::new(std::iter::from_fn(move || {
        loop {
            let mut least = heap.peek_mut()?;
            let Reverse((key, at)) = *least;
            let run = std::mem::replace(&mut heads[at], sources[at].next());
            match &heads[at] {
                Some(head) => *least = entry(head, at),
                None => drop(PeekMut::pop(least)),
            }
            if key.is_none() || key != std::mem::replace(&mut last, key) {
                return run;
            }
        }
    }))
}

/// Ends in [`io::ErrorKind::Interrupted`] once the work is cancelled.
pub fn until_cancelled(runs: Runs, control: &Control) -> impl Iterator<Item = io::Result<Run>> {
    runs.map(
        |run| if control.check().is_ok() { run } else { Err(io::ErrorKind::Interrupted.into()) },
    )
}

pub struct Stored {
    pub runs: Runs,
    /// The parts that the stream covers.
    pub parts: Vec<PathBuf>,
}

impl Folder {
    /// Opens `parts/` and `runs.parquet`. Damaged files are set aside, so their runs are missing.
    pub(super) fn stored(&self, control: &Control) -> Result<Stored> {
        // Each with how often it has been merged, which never rises along the list.
        let mut sources: Vec<(usize, Runs)> = Vec::new();
        let merge = |sources: Vec<(usize, Runs)>| {
            merged(sources.into_iter().map(|(_, runs)| runs).collect())
        };
        let parts = self.each_file(control, |runs| {
            sources.push((0, runs));
            while let Some(&[(tier, _), .., (last_tier, _)]) = sources.last_chunk::<MOST_OPEN>()
                && tier == last_tier
            {
                let runs = merge(sources.split_off(sources.len() - MOST_OPEN));
                let spilled = self.spill(runs, control);
                control.check()?;
                sources.push((
                    tier + 1,
                    spilled.map_err(|error| Error::writing(&std::env::temp_dir(), &error))?,
                ));
            }
            Ok(true)
        })?;
        Ok(Stored { runs: merge(sources), parts })
    }

    /// Shows every stored run to `visit`, in no order and perhaps twice, which takes no merging.
    pub fn scan(&self, control: &Control, mut visit: impl FnMut(&Run)) -> Result<()> {
        let scanned = self.each_file(control, |runs| {
            for run in runs {
                control.check()?;
                match run {
                    Ok(run) => visit(&run),
                    Err(error) if is_gone(&error) => return Ok(false),
                    Err(error) => return Err(Error::reading(self.path(), error)),
                }
            }
            Ok(true)
        });
        scanned.map(drop)
    }

    /// Hands over the runs of each sound file, and returns the parts among those. `take` says
    /// whether the file lasted while it read.
    fn each_file(
        &self,
        control: &Control,
        mut take: impl FnMut(Runs) -> Result<bool>,
    ) -> Result<Vec<PathBuf>> {
        let (mut parts, mut seen) = (Vec::new(), HashSet::new());
        // A part vanishes only after its runs have gone into another part or into runs.parquet. So
        // the listing is repeated until none has, and runs.parquet is opened last.
        let mut settled = false;
        while !std::mem::replace(&mut settled, true) {
            for path in self.list_parts()?.into_iter().filter(|path| seen.insert(path.clone())) {
                control.check()?;
                match File::open(&path).and_then(|file| part::read(file, self.id())) {
                    Ok(runs) => {
                        settled &= take(Box::new(runs))?;
                        parts.push(path);
                    }
                    Err(error) if is_gone(&error) => settled = false,
                    Err(error) => self.set_aside(&path, error, control)?,
                }
            }
        }
        let path = self.path().join(super::RUNS);
        match File::open(&path).and_then(|file| parquet_read::read(file, self.id())) {
            Ok(runs) => drop(take(Box::new(runs))?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => self.set_aside(&path, error, control)?,
        }
        Ok(parts)
    }

    pub(super) fn list_parts(&self) -> Result<Vec<PathBuf>> {
        let folder = self.path().join(super::PARTS);
        let listing = fs::read_dir(&folder)
            .and_then(|entries| entries.map_ok(|entry| entry.path()).collect());
        let paths: Vec<PathBuf> = match listing {
            Err(error) if is_gone(&error) => Vec::new(),
            listing => listing.map_err(|error| Error::reading(&folder, error))?,
        };
        Ok(paths
            .into_iter()
            .filter(|path| path.extension().is_some_and(|end| end == "part"))
            .sorted()
            .collect())
    }

    fn spill(&self, runs: Runs, control: &Control) -> io::Result<Runs> {
        let file = tempfile::tempfile()?;
        part::write(&file, self.id(), until_cancelled(runs, control))?;
        Ok(Box::new(part::read(file, self.id())?))
    }

    fn set_aside(&self, path: &Path, fault: io::Error, control: &Control) -> Result<()> {
        if fault.kind() != io::ErrorKind::InvalidData {
            return Err(Error::reading(path, fault));
        }
        if self.is_read_only {
            control.notice(&format!("{} would be set aside, because {fault}", path.display()));
            return Ok(());
        }
        let folder = self.path().join("damaged");
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let names =
            [name.to_string()].into_iter().chain((2..).map(|copy| format!("{copy}-{name}")));
        let aside =
            names.map(|name| folder.join(name)).find(|path| !path.exists()).unwrap_or_default();
        match fs::create_dir_all(&folder).and_then(|()| fs::rename(path, &aside)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(Error::writing(&aside, &error));
            }
            _ => {}
        }
        control.notice(&format!(
            "{} is set aside in {}, because {fault}; `sweep run` computes any runs that it leaves missing",
            path.display(),
            folder.display()
        ));
        Ok(())
    }
}
