//! The built-in experiments.

use std::path::Path;

use engine::experiment::{DataPlace, Source};
use engine::text::suggestion;
use engine::{Error, Result};

pub struct Study {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! studies {
    ($($name:literal),*) => {
        &[$(Study { name: $name, text: include_str!(concat!("../studies/", $name, ".toml")) }),*]
    };
}

pub const STUDIES: &[Study] = studies!("bound", "bound-full", "luo2012", "bats", "cui2020");

impl Study {
    /// The error says which studies there are.
    pub fn find(name: &str) -> Result<&'static Self, String> {
        let found = STUDIES.iter().find(|study| study.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| suggestion(name, STUDIES.iter().map(|study| study.name)))
    }

    /// The comment on the first line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    pub fn source(&self) -> Source {
        let fix = "download the study's data with scripts/get-uci DIR, and name that folder";
        let data = DataPlace { base: "data".into(), folder: None, if_missing: Some(fix) };
        Source { data, ..Source::from_text(self.name, self.text) }
    }
}

/// A file, or else a built-in study.
pub fn find(name_or_path: &Path) -> Result<Source> {
    if name_or_path.exists() && !name_or_path.is_dir() {
        return Source::read(name_or_path);
    }
    let name = name_or_path.to_string_lossy();
    Study::find(&name).map(Study::source).map_err(|fix| {
        Error::input(if name_or_path.is_dir() {
            format!("{name} is a folder; name an experiment file, such as experiment.toml in it")
        } else {
            format!("{name} is neither a file nor a study. Of the studies, {fix}")
        })
    })
}
