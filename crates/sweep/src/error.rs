use std::fmt::Display;
use std::io;
use std::path::Path;

use landscape::Fault;
use swarm_core::Halt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user gave is wrong. The message names it, and the fix.
    #[error("{0}")]
    Input(String),
    /// The machine failed us: a full disk, say.
    #[error("{0}")]
    Failure(String),
    /// The user's own function failed.
    #[error("{0}")]
    Objective(Fault),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Input(_) => 2,
            Self::Failure(_) | Self::Objective(_) => 1,
            Self::Interrupted => 130,
        }
    }

    pub(crate) fn reading(path: &Path, cause: impl Display) -> Self {
        Self::Failure(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn writing(path: &Path, cause: &io::Error) -> Self {
        use io::ErrorKind::*;
        let fix = match cause.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => {
                "free some space and run the same command again"
            }
            PermissionDenied | ReadOnlyFilesystem => {
                "make the folder writable, or work on a copy of it"
            }
            _ => "check the path, or choose another",
        };
        Self::Failure(format!(
            "cannot write {}: {cause}. Earlier results are intact; {fix}",
            path.display()
        ))
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Cancelled => Self::Interrupted,
            Halt::Fault(fault) if fault.is::<feature_select::Cancelled>() => Self::Interrupted,
            Halt::Fault(fault) => Self::Objective(fault),
        }
    }
}

impl From<feature_select::Cancelled> for Error {
    fn from(_: feature_select::Cancelled) -> Self {
        Self::Interrupted
    }
}

impl From<feature_select::Error> for Error {
    fn from(error: feature_select::Error) -> Self {
        Self::Input(error.to_string())
    }
}
