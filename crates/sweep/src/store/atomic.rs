//! Files that appear whole or not at all, also across a power cut.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

const PREFIX: &str = ".sweep-tmp-";

/// A file on its way to `path`. Dropping it leaves nothing behind.
pub struct Draft {
    path: PathBuf,
    file: NamedTempFile,
}

impl Draft {
    pub fn new(path: &Path) -> io::Result<Self> {
        let folder = folder_of(path);
        if !folder.is_dir() {
            fs::create_dir_all(folder)?;
            sync_folder(folder);
        }
        let create = |path: &Path| File::create_new(path);
        Ok(Self {
            path: path.into(),
            file: tempfile::Builder::new().prefix(PREFIX).make_in(folder, create)?,
        })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Removes every other draft in its folder, so that none of them can be committed.
    pub fn remove_rivals(&self) {
        let is_rival = |path: &PathBuf| path.file_name() != self.file.path().file_name();
        drafts(folder_of(&self.path)).filter(is_rival).for_each(|path| drop(fs::remove_file(path)));
    }

    /// Puts the file in place, over any that is there.
    pub fn commit(self) -> io::Result<()> {
        self.file().sync_all()?;
        self.file.persist(&self.path)?;
        sync_folder(&self.path);
        Ok(())
    }

    /// Puts the file in place, unless one is there.
    pub fn commit_new(self) -> io::Result<()> {
        self.file().sync_all()?;
        self.file.persist_noclobber(&self.path)?;
        sync_folder(&self.path);
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// Makes a rename durable. Some systems cannot sync a folder, and need not.
fn sync_folder(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

/// Writes a whole file. `fill` runs again if another process sweeps the draft away meanwhile.
pub fn write_with(path: &Path, fill: impl Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        let draft = Draft::new(path)?;
        let mut out = BufWriter::new(draft.file());
        fill(&mut out)?;
        out.flush()?;
        drop(out);
        draft.commit()
    };
    let again = |result: io::Result<()>| match result {
        Err(error) if is_gone(&error) => attempt(),
        result => result,
    };
    again(again(attempt())).map_err(|error| Error::writing(path, &error))
}

pub fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |out| out.write_all(bytes.as_ref()))
}

pub(super) fn is_draft(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
}

/// Whether another process has removed the file. NFS has a word of its own for an open one.
pub(super) fn is_gone(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::StaleNetworkFileHandle)
}

fn drafts(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| is_draft(path))
}

/// Removes the drafts that killed processes left in a folder.
pub(super) fn remove_drafts(folder: &Path) {
    drafts(folder).for_each(|path| drop(fs::remove_file(path)));
}
