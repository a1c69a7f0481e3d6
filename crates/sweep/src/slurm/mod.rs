//! Turns a results folder's unfinished shards into Slurm jobs.

mod arguments;
mod client;

use std::path::Path;

use itertools::Itertools;

pub use self::arguments::Arguments;
pub use self::client::{DEFAULT_ARRAY_SIZE, array_size};
use self::client::{Queued, cancel, sbatch};
use crate::store::EXPERIMENT;
use crate::text::shell_word;
use crate::{Error, Result};

pub const LOGS: &str = "logs";

/// Job arrays for some of a folder's shards, and a job that then writes its report.
pub struct Submission<'a> {
    /// Starts the names of the jobs.
    pub name: String,
    /// Absolute, as `folder` is.
    pub program: &'a str,
    pub folder: &'a str,
    pub shards: u32,
    /// The indices of the shards to run, in order.
    pub unfinished: &'a [u32],
    /// Every task's index is less than this.
    pub array_size: u32,
    /// The most tasks of an array that run at a time.
    pub at_once: Option<u32>,
    pub arguments: &'a Arguments,
}

/// One call of `sbatch`.
struct Batch {
    arguments: Vec<String>,
    script: String,
}

/// The numbers of the jobs.
pub struct Receipt {
    pub arrays: Vec<String>,
    pub report: String,
}

impl Submission<'_> {
    /// Queues every job, or else none.
    pub fn submit(&self) -> Result<Receipt> {
        let mut queued = Vec::new();
        let report = self.queue(&mut queued).map_err(|error| cancel(&queued, error))?;
        Ok(Receipt { arrays: queued.into_iter().map(|job| job.id).collect(), report: report.id })
    }

    /// Adds each array to `queued`, and returns the report's job.
    fn queue(&self, queued: &mut Vec<Queued>) -> Result<Queued> {
        let send = |mut batch: Batch, queued: &[Queued]| {
            // Given a choice of clusters, later jobs must follow the first.
            batch.arguments.extend(queued.first().and_then(Queued::cluster_option));
            sbatch(&batch.arguments, &batch.script)
        };
        for array in self.arrays() {
            queued.push(send(array, queued)?);
        }
        send(self.report(queued.iter().map(|job| job.id.clone()).collect()), queued)
    }

    /// Each script, with the command that would submit it.
    pub fn describe(&self) -> String {
        let arrays = self.arrays();
        let report = self.report((1..=arrays.len()).map(|at| format!("ARRAY{at}")).collect());
        let describe = |Batch { arguments, script }| {
            let words = arguments.iter().map(|word: &String| shell_word(word)).join(" ");
            format!("sbatch {words} <<'END'\n{script}END\n")
        };
        arrays.into_iter().chain([report]).map(describe).join("\n")
    }

    fn arrays(&self) -> Vec<Batch> {
        let size = self.array_size;
        let array = |shards: &[u32]| {
            let first = shards[0] / size * size;
            let tasks = ranges(shards.iter().map(|shard| shard - first));
            let limit = self.at_once.map(|most| format!("%{most}")).unwrap_or_default();
            let command = format!(
                "run {} --out {} --shard \"$(({first} + SLURM_ARRAY_TASK_ID))/{}\"",
                shell_word(&Path::new(self.folder).join(EXPERIMENT).to_string_lossy()),
                shell_word(self.folder),
                self.shards
            );
            self.batch("shards", "%A_%a", &command, vec![format!("--array={tasks}{limit}")])
        };
        self.unfinished.chunk_by(|a, b| a / size == b / size).map(array).collect()
    }

    /// It runs however the arrays end, as a partial report says what is missing.
    fn report(&self, arrays: Vec<String>) -> Batch {
        let after =
            (!arrays.is_empty()).then(|| format!("--dependency=afterany:{}", arrays.join(":")));
        let wait = self.arguments.wait.then(|| "--wait".into());
        let command = format!("report {}", shell_word(self.folder));
        self.batch("report", "%j", &command, after.into_iter().chain(wait).collect())
    }

    /// Later arguments win, so the user's override the defaults, but not `required`.
    fn batch(&self, role: &str, number: &str, command: &str, required: Vec<String>) -> Batch {
        let defaults = [
            "--parsable".into(),
            format!("--job-name={}-{role}", self.name),
            format!("--output={}", self.log(role, number)),
            "--open-mode=append".into(),
            "--requeue".into(),
        ];
        // Without `exec`, Slurm loses track of the program when a signal ends the shell.
        let script = format!(
            "#!/bin/sh\nexec {} {command} --threads \"${{SLURM_CPUS_PER_TASK:-${{SLURM_CPUS_ON_NODE:-1}}}}\"\n",
            shell_word(self.program)
        );
        Batch { arguments: [&defaults, &self.arguments.passed[..], &required].concat(), script }
    }

    /// Slurm fills in no `%` of a name that has a backslash, so the tasks then share one log.
    fn log(&self, role: &str, number: &str) -> String {
        if self.folder.contains('\\') {
            format!("{}/{LOGS}/{role}.log", self.folder.replace('\\', r"\\"))
        } else {
            format!("{}/{LOGS}/{role}-{number}.log", self.folder.replace('%', "%%"))
        }
    }
}

/// Such as "0-3,7", from numbers in order.
fn ranges(numbers: impl Iterator<Item = u32>) -> String {
    let join =
        |a: (u32, u32), b: (u32, u32)| if a.1 + 1 == b.0 { Ok((a.0, b.1)) } else { Err((a, b)) };
    let show =
        |(first, last)| if first == last { format!("{first}") } else { format!("{first}-{last}") };
    numbers.map(|number| (number, number)).coalesce(join).map(show).join(",")
}

/// A path as a job's script needs it.
pub fn absolute_text(path: &Path) -> Result<String> {
    let absolute = std::path::absolute(path)
        .map_err(|error| Error::Input(format!("cannot use the path {path:?}: {error}")))?;
    absolute.into_os_string().into_string().map_err(|path| {
        Error::Input(format!("{} is not valid UTF-8; rename it to submit jobs", path.display()))
    })
}
