//! Files that appear whole or not at all, also across a power cut.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

const PREFIX: &str = ".sweep-tmp-";

/// A file on its way to `path`. Dropping it leaves nothing behind.
pub struct Unfinished {
    path: PathBuf,
    file: NamedTempFile,
}

impl Unfinished {
    pub fn new(path: &Path) -> io::Result<Self> {
        let folder = folder_of(path);
        if !folder.is_dir() {
            fs::create_dir_all(folder)?;
            sync_folder(folder);
        }
        let create = |path: &Path| File::create_new(path);
        let file = tempfile::Builder::new().prefix(PREFIX).make_in(folder, create)?;
        Ok(Self { path: path.into(), file })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Removes every other unfinished file in its folder, so that none of them can be committed.
    pub fn remove_rivals(&self) {
        for path in unfinished_in(folder_of(&self.path)) {
            if path.file_name() != self.file.path().file_name() {
                let _ = fs::remove_file(path);
            }
        }
    }

    /// Puts the file in place, over any that is there.
    pub fn commit(self) -> io::Result<()> {
        sync(self.file())?;
        self.file.persist(&self.path)?;
        sync_folder(&self.path);
        Ok(())
    }

    /// Puts the file in place, unless one is there.
    pub fn commit_new(self) -> io::Result<()> {
        sync(self.file())?;
        if let Err(refused) = self.file.persist_noclobber(&self.path) {
            if self.path.exists() {
                return Err(io::ErrorKind::AlreadyExists.into());
            }
            // Some FUSE mounts have neither hard links nor a rename that never replaces.
            refused.file.persist(&self.path)?;
        }
        sync_folder(&self.path);
        Ok(())
    }
}

/// SMB and some FUSE mounts cannot sync. A file that a power cut then spoils fails its checksum.
fn sync(file: &File) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};
    // On macOS, this is another number than the one that the standard library calls unsupported.
    const ENOTSUP: i32 = if cfg!(target_os = "macos") { 45 } else { 95 };
    match file.sync_all() {
        Err(error) if [Unsupported, InvalidInput].contains(&error.kind()) => Ok(()),
        Err(error) if error.raw_os_error() == Some(ENOTSUP) => Ok(()),
        synced => synced,
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// Makes a rename durable. Some systems cannot sync a folder, and need not.
fn sync_folder(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

/// The folder that `path` would lead to once it was made, so that it can be looked into first.
/// `mine/new/..` does not exist, and yet is `mine`.
pub fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        let is_unmade = resolved.file_name().is_some() && resolved.symlink_metadata().is_err();
        if component == Component::ParentDir && is_unmade {
            resolved.pop();
        } else {
            resolved.push(component);
        }
    }
    if resolved.as_os_str().is_empty() { ".".into() } else { resolved }
}

/// Writes a whole file. `fill` runs again if another process sweeps the unfinished one away.
pub(super) fn write_whole(path: &Path, fill: impl Fn(&File) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        let unfinished = Unfinished::new(path)?;
        fill(unfinished.file())?;
        unfinished.commit()
    };
    let mut written = attempt();
    for _ in 1..super::ATTEMPTS {
        if written.as_ref().is_err_and(is_gone) {
            written = attempt();
        }
    }
    written.map_err(|error| Error::writing(path, &error))
}

pub fn write_with(path: &Path, fill: impl Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_whole(path, |file| {
        let mut out = BufWriter::new(file);
        fill(&mut out)?;
        out.flush()
    })
}

pub fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |out| out.write_all(bytes.as_ref()))
}

pub(super) fn is_unfinished(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
}

/// Whether another process has removed the file. NFS has a word of its own for an open one.
pub(super) fn is_gone(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::StaleNetworkFileHandle)
}

fn unfinished_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| is_unfinished(path))
}

/// Removes what killed processes left in a folder.
pub(super) fn remove_unfinished(folder: &Path) {
    unfinished_in(folder).for_each(|path| drop(fs::remove_file(path)));
}
