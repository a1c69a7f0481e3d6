//! An experiment as TOML text.

use std::io::Read;
use std::path::Path;

use super::parse::parse;
use super::{DataPlace, Draft};
use crate::{Error, Origin, Result};

const MAX_BYTES: u64 = 32 << 20;

/// Anything that describes an experiment.
pub trait Description {
    fn draft(&self) -> Result<Draft>;
}

#[derive(Clone, Debug)]
pub struct Source {
    /// Names the results folder and the report.
    pub name: String,
    pub text: String,
    /// What errors call the text.
    pub title: String,
    pub data: DataPlace,
}

impl Source {
    pub fn from_text(name: &str, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            title: name.into(),
            data: DataPlace::default(),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let title = path.display().to_string();
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::input(format!("cannot read {title}: {error}")))?;
        if bytes.len() as u64 > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            return Err(Error::input(format!(
                "{title} is over {limit} MB, so it is no experiment file"
            )));
        }
        Ok(Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            text: encoding_rs::UTF_8.decode(&bytes).0.into(),
            title,
            data: DataPlace {
                base: path.parent().unwrap_or(path).into(),
                folder: None,
                if_missing: Some("correct `path`, or name the data's folder"),
            },
        })
    }
}

impl Description for Source {
    fn draft(&self) -> Result<Draft> {
        let mut draft = Draft::new(&self.name);
        draft.origin = Origin::Named(self.title.as_str().into());
        draft.fields = parse(&draft.origin, &self.text)?;
        draft.data = self.data.clone();
        Ok(draft)
    }
}

impl Description for Draft {
    fn draft(&self) -> Result<Draft> {
        Ok(self.clone())
    }
}
