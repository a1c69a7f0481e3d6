//! Calls Slurm's commands.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use itertools::Itertools;

use crate::{Error, Result};

/// Slurm's own default for `MaxArraySize`.
pub const DEFAULT_ARRAY_SIZE: u32 = 1001;

pub struct Queued {
    pub id: String,
    cluster: Option<String>,
}

impl Queued {
    /// Reads `ID` or `ID;CLUSTER`.
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.trim().split(';');
        let id = fields.next()?.parse::<u64>().ok()?.to_string();
        Some(Self { id, cluster: fields.next().map(Into::into) })
    }

    pub fn cluster_option(&self) -> Option<String> {
        self.cluster.as_ref().map(|cluster| format!("--clusters={cluster}"))
    }
}

/// The most tasks that this cluster allows in an array, or the default if it does not say.
pub fn array_size() -> u32 {
    let output = Command::new("scontrol").args(["show", "config"]).output();
    let config = output.map(|output| output.stdout).unwrap_or_default();
    let config = String::from_utf8_lossy(&config);
    let words = config.split([' ', '\n', '=', ',']).filter(|word| !word.is_empty());
    let limits =
        words.tuple_windows().filter(|(key, _)| ["MaxArraySize", "max_array_tasks"].contains(key));
    limits.filter_map(|(_, limit)| limit.parse().ok()).min().unwrap_or(DEFAULT_ARRAY_SIZE).max(1)
}

pub fn sbatch(arguments: &[String], script: &str) -> Result<Queued> {
    let call = || {
        let mut command = Command::new("sbatch");
        // The first two act as options, and the last would be that of a job that we are inside.
        for variable in ["SBATCH_ARRAY_INX", "SBATCH_WAIT", "SLURM_CPUS_PER_TASK"] {
            command.env_remove(variable);
        }
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        // If it ends without reading, its own message says why.
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(script.as_bytes()));
        child.wait_with_output()
    };
    let output = call().map_err(|error: io::Error| {
        Error::Failure(if error.kind() == io::ErrorKind::NotFound {
            "there is no sbatch on the PATH; submit from a login node of a Slurm cluster, or use `sweep run` here".into()
        } else {
            format!("cannot start sbatch: {error}")
        })
    })?;
    // The number counts, not the exit code, which under --wait is that of the job.
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    stdout.lines().rev().find_map(Queued::parse).ok_or_else(|| {
        let said = format!("{stdout}{stderr}");
        Error::Failure(format!(
            "sbatch did not accept the job ({}):\n{}",
            output.status,
            said.trim()
        ))
    })
}

/// Withdraws the jobs of a submission that failed, and adds to `cause` what became of them.
pub fn cancel(jobs: &[Queued], cause: Error) -> Error {
    let Some(first) = jobs.first() else { return cause };
    let ids = || jobs.iter().map(|job| &job.id);
    let output = Command::new("scancel").args(first.cluster_option()).args(ids()).output();
    let fate = if output.is_ok_and(|output| output.status.success()) {
        "What was already queued is cancelled:"
    } else {
        "What was already queued could not be cancelled; run: scancel"
    };
    Error::Failure(format!("{cause}\n{fate} {}", ids().join(" ")))
}
