//! Saves finished runs as parts, often enough that a crash loses little.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::atomic::{Draft, is_gone, write_with};
use super::merge::{MOST_OPEN, Runs, merged, until_cancelled};
use super::{Folder, Run, footprint, part};
use crate::{Control, Error, Result};

const SAVE_EVERY: Duration = Duration::from_secs(3);
const BUFFER_BYTES: usize = 4 << 20;
/// This many parts of one tier are merged into one of the next.
const TIER_SIZE: usize = 16;
/// Larger parts are left alone until the end, so that merging never holds up saving.
const LARGE_PART: u64 = 8 << 20;

pub struct Journal<'a> {
    folder: &'a Folder,
    control: &'a Control,
    /// Starts the names of the parts of this share of the work, whichever process made them.
    share: String,
    /// Tells this process's parts from those of any other.
    token: u64,
    written: usize,
    /// This process's parts with their tiers, which never rise along the list.
    parts: Vec<(usize, PathBuf)>,
    unsaved: Vec<Run>,
    unsaved_bytes: usize,
    saved_at: Instant,
}

impl<'a> Journal<'a> {
    pub fn new(folder: &'a Folder, name: &str, control: &'a Control) -> Self {
        let (parts, unsaved) = (Vec::new(), Vec::new());
        Self {
            folder,
            control,
            share: format!("{name}-"),
            token: RandomState::new().hash_one(std::process::id()),
            written: 0,
            parts,
            unsaved,
            unsaved_bytes: 0,
            saved_at: Instant::now(),
        }
    }

    /// Takes in finished runs, and saves if it is time to.
    pub fn record(&mut self, runs: &mut dyn Iterator<Item = Run>) -> Result<()> {
        for run in runs {
            self.unsaved_bytes += footprint(&run);
            self.unsaved.push(run);
            if self.unsaved_bytes >= BUFFER_BYTES {
                self.save()?;
            }
        }
        if self.saved_at.elapsed() >= SAVE_EVERY { self.save() } else { Ok(()) }
    }

    pub fn save(&mut self) -> Result<()> {
        if self.unsaved.is_empty() {
            return Ok(());
        }
        self.saved_at = Instant::now();
        self.unsaved.sort_by_cached_key(Run::key);
        let path = self.next_path();
        write_with(&path, |out| part::write(out, self.folder.id(), self.unsaved.iter().map(Ok)))?;
        self.unsaved.clear();
        self.unsaved_bytes = 0;
        self.parts.push((0, path));
        while let Some([(tier, first), .., (last_tier, _)]) = self.parts.last_chunk::<TIER_SIZE>()
            && tier == last_tier
            && fs::metadata(first).is_ok_and(|first| first.len() < LARGE_PART)
        {
            self.merge_last(TIER_SIZE)?;
        }
        Ok(())
    }

    /// Merges the parts of this share, those of interrupted processes too, to keep files few.
    pub fn compact(mut self) -> Result<()> {
        let is_ours = |path: &PathBuf| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&self.share))
        };
        self.parts =
            self.folder.list_parts()?.into_iter().filter(is_ours).map(|path| (0, path)).collect();
        while self.parts.len() > 1 {
            self.merge_last(self.parts.len().min(MOST_OPEN))?;
        }
        Ok(())
    }

    fn merge_last(&mut self, count: usize) -> Result<()> {
        let old = self.parts.split_off(self.parts.len() - count);
        let (path, id, control) = (self.next_path(), self.folder.id(), self.control);
        let merge = || {
            let open =
                |(_, path): &(_, PathBuf)| Ok(Box::new(part::read(File::open(path)?, id)?) as Runs);
            let runs = merged(old.iter().map(open).collect::<io::Result<_>>()?);
            let draft = Draft::new(&path)?;
            part::write(draft.file(), id, until_cancelled(runs, control))?;
            draft.commit()
        };
        match merge() {
            Ok(()) => {
                old.iter().for_each(|(_, path)| drop(fs::remove_file(path)));
                self.parts.push((old[0].0 + 1, path));
                Ok(())
            }
            // Merging is only tidying. Parts that are gone or damaged are a reader's business.
            Err(error)
                if is_gone(&error)
                    || matches!(
                        error.kind(),
                        io::ErrorKind::InvalidData | io::ErrorKind::Interrupted
                    ) =>
            {
                Ok(())
            }
            Err(error) => Err(Error::writing(&path, &error)),
        }
    }

    fn next_path(&mut self) -> PathBuf {
        self.written += 1;
        self.folder
            .path()
            .join(super::PARTS)
            .join(format!("{}{:016x}-{:06}.part", self.share, self.token, self.written))
    }
}
