//! Calls Slurm's commands.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use itertools::Itertools;

use crate::cli::terminal::tell;
use crate::{Error, Result};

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

#[derive(Clone, Copy)]
pub struct ClusterLimits {
    /// The most tasks in an array.
    pub array_size: u32,
    /// The most jobs and tasks that the cluster holds at once.
    pub jobs: u32,
}

impl ClusterLimits {
    /// Slurm's own.
    pub const DEFAULT: Self = Self { array_size: 1001, jobs: 10_000 };

    /// This cluster's, or the defaults where it does not say.
    pub fn ask() -> Self {
        let output = Command::new("scontrol").args(["show", "config"]).output();
        let config = output.map(|output| output.stdout).unwrap_or_default();
        let config = String::from_utf8_lossy(&config);
        let least = |keys: &[&str], default: u32| {
            let words = config.split([' ', '\n', '=', ',']).filter(|word| !word.is_empty());
            let limits = words.tuple_windows().filter(|(key, _)| keys.contains(key));
            limits.filter_map(|(_, limit)| limit.parse().ok()).min().unwrap_or(default).max(1)
        };
        Self {
            array_size: least(&["MaxArraySize", "max_array_tasks"], Self::DEFAULT.array_size),
            jobs: least(&["MaxJobCount"], Self::DEFAULT.jobs),
        }
    }
}

/// What `sbatch` writes to stderr goes straight to the user: it may warn that it has changed the
/// job, or that it is waiting for room in the queue.
pub fn sbatch(arguments: &[String], script: &str) -> Result<Queued> {
    let call = || {
        let mut command = Command::new("sbatch");
        // The first two act as options, and the last would be that of a job that we are inside.
        for variable in ["SBATCH_ARRAY_INX", "SBATCH_WAIT", "SLURM_CPUS_PER_TASK"] {
            command.env_remove(variable);
        }
        let mut child =
            command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        // If it ends without reading, its own message says why.
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(script.as_bytes()));
        child.wait_with_output()
    };
    let output = call().map_err(|error: io::Error| {
        Error::Failure(if error.kind() == io::ErrorKind::NotFound {
            "there is no sbatch on the PATH; submit from a login node of a Slurm cluster, or use \
             `sweep run` here"
                .into()
        } else {
            format!("cannot start sbatch: {error}")
        })
    })?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    stdout.lines().filter(|line| Queued::parse(line).is_none()).for_each(tell);
    // The number counts, not the exit code, which under --wait is that of the job.
    stdout.lines().rev().find_map(Queued::parse).ok_or_else(|| {
        Error::Failure(format!(
            "sbatch did not accept the job ({}), and says why above",
            output.status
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
