//! `sweep submit`.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use super::run::ExperimentArgs;
use super::terminal::Machine;
use crate::execute::{Pending, Shard};
use crate::job::REPORT;
use crate::slurm::{self, Arguments, DEFAULT_ARRAY_SIZE, LOGS, Receipt, Submission, absolute_text};
use crate::store::Folder;
use crate::text::{count, slug};
use crate::{Error, Result};

#[derive(Args)]
pub struct Submit {
    #[command(flatten)]
    experiment: ExperimentArgs,
    /// How many tasks share the work
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Shard::MAX_COUNT)))]
    shards: u32,
    /// The results folder, on a file system that every node sees
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Run no more than this many tasks of an array at a time
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    at_once: Option<u32>,
    /// Print the scripts, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Passed on to sbatch, such as: -- --time=12:00:00 --cpus-per-task=8
    #[arg(last = true, value_name = "SBATCH-ARGUMENTS")]
    sbatch: Vec<String>,
}

impl Submit {
    /// `program` is the first word of the command line.
    pub fn execute(self, program: &Path) -> Result<String> {
        let arguments = Arguments::new(&self.sbatch)?;
        let (program, path) = (absolute_text(&locate(program)?)?, absolute_text(&self.out)?);
        // Login nodes are shared, and often limit a user's threads.
        let control = Machine::with_threads(1).control()?;
        let mut job = self.experiment.job(&control)?;
        let folder = if self.dry_run {
            Folder::preview(&self.out, &mut job.engine.plan, &control)?
        } else {
            Some(job.claim(&self.out, &control)?)
        };
        let find_unfinished = || -> Result<_> {
            let pending = match &folder {
                Some(folder) => Pending::missing_from(folder, &job.engine.plan, &control)?,
                None => Pending::all(&job.engine.plan),
            };
            Ok(pending.unfinished_shards(self.shards))
        };
        let (unfinished, report) = (find_unfinished()?, self.out.join(REPORT));
        if let Some(folder) = &folder
            && unfinished.is_empty()
            && folder.is_up_to_date(REPORT)?
        {
            return Ok(format!(
                "Nothing to submit: every run is there, and so is {}",
                report.display()
            ));
        }
        let submission = Submission {
            name: slug(&job.manifest.name),
            program: &program,
            folder: &path,
            shards: self.shards,
            unfinished: &unfinished,
            array_size: if self.dry_run { DEFAULT_ARRAY_SIZE } else { slurm::array_size() },
            at_once: self.at_once,
            arguments: &arguments,
        };
        let Some(folder) = folder.as_ref().filter(|_| !self.dry_run) else {
            return Ok(submission.describe());
        };
        folder.require_writable()?;
        // Slurm would accept the jobs without this folder, and fail them with no word of why.
        let logs = self.out.join(LOGS);
        std::fs::create_dir_all(&logs).map_err(|error| Error::writing(&logs, &error))?;
        let receipt = submission.submit()?;
        if !arguments.wait {
            Ok(self.announce(&receipt, unfinished.len()))
        } else if find_unfinished()?.is_empty() && folder.is_up_to_date(REPORT)? {
            Ok(format!("Results: {}\nReport:  {}", self.out.display(), report.display()))
        } else {
            Err(Error::Failure(format!(
                "the jobs ended with work left; see why in {}, and submit again to finish it",
                logs.display()
            )))
        }
    }

    fn announce(&self, Receipt { arrays, report }: &Receipt, unfinished: usize) -> String {
        let shards = if arrays.is_empty() {
            "Every run is there already.".into()
        } else {
            format!(
                "Queued {unfinished} of {} as job {}.",
                count(self.shards, "shard"),
                arrays.join(", ")
            )
        };
        format!(
            "{shards}\nJob {report} will write {}\nLogs go to {}\nIf a job fails or runs out of time, submit again: only what is missing is done.",
            self.out.join(REPORT).display(),
            self.out.join(LOGS).display()
        )
    }
}

/// The command as the shell found it. It may be a script, whose executable is its interpreter.
fn locate(program: &Path) -> Result<PathBuf> {
    let found = if program.components().count() > 1 {
        Some(program.into())
    } else {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        std::env::split_paths(&folders)
            .map(|folder| folder.join(program))
            .find(|path| path.is_file())
    };
    found.ok_or_else(|| {
        let name = program.display();
        Error::Input(format!("the jobs need {name}, which is not on the PATH; call it by its path"))
    })
}
