//! `manifest.json`: whose folder this is, and what made it.

use std::io;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::plan::{DatasetFacts, Plan};
use crate::{Error, Result};

/// The layout of a results folder. A newer one is refused.
pub const FORMAT: u32 = 1;
/// Goes up with any change to any result. A folder of another is reported, but never added to.
pub const NUMERICS: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub numerics: u32,
    /// The program's version.
    pub version: String,
    pub name: String,
    /// A hash of the experiment less `runs`, of its data and of `numerics`.
    pub id: String,
    pub datasets: Vec<DatasetFacts>,
    /// Where the folder was started. It has no bearing on the results.
    pub machine: Machine,
    /// `experiment.toml` as it was first written, by which any version can tell an edit.
    pub experiment: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    pub os: String,
    pub arch: String,
    pub simd: String,
    pub cores: usize,
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Manifest {
    pub fn new(plan: &Plan, level: lanes::Level) -> Self {
        let data = plan.datasets.iter().flat_map(|facts| facts.sha256.iter().cloned());
        let defining = plan.experiment.defining_lines().into_iter().chain(data).join("\n");
        Self {
            format: FORMAT,
            numerics: NUMERICS,
            version: env!("CARGO_PKG_VERSION").into(),
            name: plan.experiment.name.clone(),
            id: sha256(format!("{NUMERICS}\n{defining}").as_bytes())[..16].into(),
            datasets: plan.datasets.clone(),
            experiment: plan.experiment.to_toml(),
            machine: Machine {
                os: std::env::consts::OS.into(),
                arch: std::env::consts::ARCH.into(),
                simd: lanes::level_name(level),
                cores: std::thread::available_parallelism().map_or(1, usize::from),
            },
        }
    }

    /// None if there is no such file.
    pub(super) fn read(path: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u64,
        }
        let bytes = match std::fs::read(path) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                return Ok(None);
            }
            bytes => bytes.map_err(|error| Error::reading(path, error))?,
        };
        let path = path.display();
        match serde_json::from_slice(&bytes) {
            Ok(Versioned { format }) if format > FORMAT.into() => Err(Error::Input(format!(
                "{path} has format {format}, which is newer than this program's {FORMAT}; upgrade sweep to use the folder"
            ))),
            _ => serde_json::from_slice(&bytes).map(Some).map_err(|error| {
                Error::Input(format!(
                    "{path} is damaged, or not sweep's ({error}); restore it, or use another folder"
                ))
            }),
        }
    }
}
