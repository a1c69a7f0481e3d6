use std::fmt::{self, Display};
use std::io;
use std::path::Path;
use std::sync::Arc;

use landscape::Fault;
use swarm_core::Halt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user gave is wrong.
    #[error("{0}")]
    Input(Mistake),
    /// A table cannot be read or scored as asked.
    #[error("{0}")]
    Table(#[from] feature_select::Error),
    /// The machine failed us: a full disk, say.
    #[error("{0}")]
    Failure(String),
    /// The user's own function failed.
    #[error("{0}")]
    Objective(Fault),
    #[error("interrupted")]
    Interrupted,
}

/// Bad input, with where it stands.
#[derive(Clone, Debug, Default)]
pub struct Mistake {
    pub origin: Origin,
    /// The experiment's key that is at fault.
    pub key: Option<String>,
    /// The cause and the fix.
    pub message: String,
    /// The option that the fix is made with.
    pub switch: Option<Switch>,
}

/// Where a value was given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Unknown,
    /// A file, a study or a calling program.
    Named(Arc<str>),
    Line(Arc<str>, usize),
    /// Text whose lines are those of a file, from this one on.
    Lines(Arc<str>, usize),
    /// A change to an experiment, as `KEY=VALUE` or as its key alone.
    Change(Arc<str>),
}

/// An option that every front end has, under a name of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Out,
    Data,
}

/// What a front end calls its options.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    pub out: &'static str,
    pub data: &'static str,
    pub set: &'static str,
}

impl Spelling {
    pub const COMMAND: Self = Self { out: "--out", data: "--data DIR", set: "--set" };
}

impl Mistake {
    pub fn text(&self, spelling: Spelling) -> String {
        let place = match &self.origin {
            Origin::Unknown => String::new(),
            Origin::Named(name) => format!("{name}: "),
            Origin::Line(file, line) | Origin::Lines(file, line) => format!("{file}:{line}: "),
            Origin::Change(change) => format!("{} {change}: ", spelling.set),
        };
        match self.switch {
            None => format!("{place}{}", self.message),
            Some(Switch::Out) => format!("{place}{} with {}", self.message, spelling.out),
            Some(Switch::Data) => format!("{place}{} with {}", self.message, spelling.data),
        }
    }
}

impl Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(Spelling::COMMAND))
    }
}

impl Origin {
    /// That of one line of a text, counted from 1.
    pub(crate) fn of_line(&self, line: usize) -> Self {
        match self {
            Self::Lines(file, first) => Self::Line(file.clone(), first + line - 1),
            whole => whole.clone(),
        }
    }

    pub fn error(&self, message: impl Display) -> Error {
        let message = message.to_string();
        Error::Input(Mistake { origin: self.clone(), message, ..Mistake::default() })
    }
}

impl Error {
    pub fn input(message: impl Display) -> Self {
        Origin::Unknown.error(message)
    }

    /// Names the key of a [`Mistake`].
    #[must_use]
    pub fn about(mut self, key: &str) -> Self {
        if let Self::Input(mistake) = &mut self {
            mistake.key = Some(key.into());
        }
        self
    }

    /// Names the option that mends a [`Mistake`].
    #[must_use]
    pub fn mended_with(mut self, switch: Switch) -> Self {
        if let Self::Input(mistake) = &mut self {
            mistake.switch = Some(switch);
        }
        self
    }

    /// The experiment's key that is at fault, if one is.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Input(mistake) => mistake.key.as_deref(),
            _ => None,
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Input(_) | Self::Table(_) => 2,
            Self::Failure(_) | Self::Objective(_) => 1,
            Self::Interrupted => 130,
        }
    }

    pub(crate) fn reading(path: &Path, cause: impl Display) -> Self {
        Self::Failure(format!("cannot read {}: {cause}", path.display()))
    }

    pub fn writing(path: &Path, cause: &io::Error) -> Self {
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
            Halt::Invalid(message) => Self::input(message),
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
