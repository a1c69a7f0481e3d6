//! All the runs of a folder as one sorted stream, each counted once, in bounded memory.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Folder, Run, parquet_read, part};
use crate::{Control, Error, Result};

/// More sources than this are first merged into a temporary file.
const MOST_OPEN: usize = 128;

pub type Runs = Box<dyn Iterator<Item = io::Result<Run>>>;

/// Merges sorted streams. Copies of a run are equal, so any one will do.
pub fn merged(sources: Vec<Runs>) -> Runs {
    let key = |run: &io::Result<Run>| run.as_ref().ok().map(Run::key);
    let sorted = sources.into_iter().kmerge_by(move |a, b| key(a) < key(b));
    Box::new(sorted.dedup_by(move |a, b| key(a).is_some() && key(a) == key(b)))
}

pub struct Stored {
    pub runs: Runs,
    /// The parts that the stream covers.
    pub parts: Vec<PathBuf>,
}

impl Folder {
    /// Opens `parts/` and `runs.parquet`. Damaged files are set aside, so their runs are missing.
    pub fn stored(&self, control: &Control) -> Result<Stored> {
        let (mut sources, mut parts, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        // A part vanishes only after its runs have gone into another part or into runs.parquet. So
        // the listing is repeated until none has, and runs.parquet is opened last.
        let mut settled = false;
        while !std::mem::replace(&mut settled, true) {
            for path in self.list_parts()?.into_iter().filter(|path| seen.insert(path.clone())) {
                control.check()?;
                match File::open(&path).and_then(|file| part::read(file, self.id())) {
                    Ok(runs) => {
                        sources.push(Box::new(runs) as Runs);
                        parts.push(path);
                    }
                    Err(error) if error.kind() == io::ErrorKind::NotFound => settled = false,
                    Err(error) => self.set_aside(&path, error, control)?,
                }
                if sources.len() == MOST_OPEN {
                    sources = vec![
                        self.spill(sources)
                            .map_err(|error| Error::writing(&std::env::temp_dir(), &error))?,
                    ];
                }
            }
        }
        let path = self.path().join(super::RUNS);
        match File::open(&path).and_then(|file| parquet_read::read(file, self.id())) {
            Ok(runs) => sources.push(Box::new(runs)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => self.set_aside(&path, error, control)?,
        }
        Ok(Stored { runs: merged(sources), parts })
    }

    fn list_parts(&self) -> Result<Vec<PathBuf>> {
        let folder = self.path().join(super::PARTS);
        let listing = fs::read_dir(&folder)
            .and_then(|entries| entries.map_ok(|entry| entry.path()).collect());
        let paths: Vec<PathBuf> = match listing {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            listing => listing.map_err(|error| Error::reading(&folder, error))?,
        };
        Ok(paths
            .into_iter()
            .filter(|path| path.extension().is_some_and(|end| end == "part"))
            .sorted()
            .collect())
    }

    fn spill(&self, sources: Vec<Runs>) -> io::Result<Runs> {
        let file = tempfile::tempfile()?;
        part::write(&file, self.id(), merged(sources))?;
        Ok(Box::new(part::read(file, self.id())?))
    }

    fn set_aside(&self, path: &Path, fault: io::Error, control: &Control) -> Result<()> {
        if fault.kind() != io::ErrorKind::InvalidData {
            return Err(Error::reading(path, fault));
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
            "{} is set aside in {}, because {fault}; `sweep run` computes its runs again",
            path.display(),
            folder.display()
        ));
        Ok(())
    }
}
