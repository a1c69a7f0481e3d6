//! Where an experiment's text comes from: a built-in study, a file, or a calling program.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::text::suggestion;
use crate::{Error, Result};

const MAX_BYTES: u64 = 32 << 20;

pub struct Study {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! studies {
    ($($name:literal),*) => {
        &[$(Study { name: $name, text: include_str!(concat!("../../studies/", $name, ".toml")) }),*]
    };
}

pub const STUDIES: &[Study] = studies!("bound", "bound-full", "luo2012", "bats", "cui2020");

impl Study {
    pub fn find(name: &str) -> Result<&'static Self, String> {
        let found = STUDIES.iter().find(|study| study.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| suggestion(name, STUDIES.iter().map(|study| study.name)))
    }

    /// The comment on the first line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}

#[derive(Clone, Debug)]
pub struct Source {
    /// Names the results folder and the report.
    pub name: String,
    pub text: String,
    /// What errors call the text.
    pub title: String,
    /// Whether errors give line numbers. They mean nothing for text that a program made.
    pub numbered: bool,
    /// The folder that relative data paths start from.
    pub base: PathBuf,
    /// A folder that holds the data files, in place of where the experiment says they are.
    pub data: Option<PathBuf>,
    /// `KEY=VALUE` assignments that change the text's keys.
    pub overrides: Vec<String>,
}

impl Source {
    /// TOML that a program made.
    pub fn from_text(name: &str, text: impl Into<String>) -> Self {
        let (name, title, text) = (name.into(), name.into(), text.into());
        Self {
            name,
            text,
            title,
            numbered: false,
            base: PathBuf::new(),
            data: None,
            overrides: Vec::new(),
        }
    }

    /// A built-in study, or else a file.
    pub fn find(name_or_path: &Path) -> Result<Self> {
        let name = name_or_path.to_string_lossy();
        match Study::find(&name) {
            _ if name_or_path.exists() && !name_or_path.is_dir() => Self::read(name_or_path),
            Ok(study) => Ok(Self {
                numbered: true,
                base: "data".into(),
                ..Self::from_text(study.name, study.text)
            }),
            Err(_) if name_or_path.is_dir() => Err(Error::Input(format!(
                "{name} is a folder; name an experiment file, such as experiment.toml in it"
            ))),
            Err(fix) => Err(Error::Input(format!(
                "{name} is neither a file nor a study. Of the studies, {fix}"
            ))),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let title = path.display().to_string();
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|error| Error::Input(format!("cannot read {title}: {error}")))? as u64
            > MAX_BYTES
        {
            return Err(Error::Input(format!(
                "{title} is over {} MB, so it is no experiment file",
                MAX_BYTES >> 20
            )));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let base = path.parent().unwrap_or(path).into();
        Ok(Self {
            title,
            numbered: true,
            base,
            ..Self::from_text(&name, encoding_rs::UTF_8.decode(&bytes).0)
        })
    }

    /// The absolute path of a data file that the experiment names.
    pub(super) fn locate(&self, named: &str) -> PathBuf {
        let named = Path::new(named);
        let path = match (&self.data, named.file_name()) {
            (Some(data), Some(file)) if named.is_absolute() => data.join(file),
            (data, _) => data.as_ref().unwrap_or(&self.base).join(named),
        };
        std::path::absolute(&path).unwrap_or(path)
    }
}
