//! `sweep run` and `sweep report`.

use std::path::{Path, PathBuf};

use clap::Args;
use engine::text::count;

use super::terminal::{Machine, abandon_on_signal, catch_signals, shell_word};
use crate::analyse::Analysis;
use crate::execute::Shard;
use crate::experiment::Description;
use crate::store::{Folder, REPORT};
use crate::{Control, Error, Job, Registry, Result, finish, studies};

#[derive(Args)]
pub struct ExperimentArgs {
    /// An experiment file, or a built-in study such as bound; `sweep list` shows them
    pub experiment: PathBuf,
    /// Change a key: runs=100, omega=[0.4,0.7], rastrigin.dims=30, landscape=sphere
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The folder that holds the experiment's data files
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

impl ExperimentArgs {
    pub fn job(&self, control: &Control) -> Result<Job> {
        let mut draft = studies::find(&self.experiment)?.draft()?;
        draft.data.folder.clone_from(&self.data);
        for assignment in &self.set {
            draft = draft.assign(assignment)?;
        }
        Job::new(&draft, &Registry::default(), control)
    }
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    experiment: ExperimentArgs,
    /// The results folder: a new one, or one to finish or to widen [default: results/NAME-HASH]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write only the runs and cells.csv
    #[arg(long)]
    no_report: bool,
    /// Make only share I of N, counted from 0; `sweep report` then gathers the shares
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    machine: Machine,
}

impl Run {
    pub fn execute(self) -> Result<String> {
        let control = self.machine.control()?;
        let job = self.experiment.job(&control)?;
        let (folder, made) = compute(job, self.out, self.shard, &control)?;
        match self.shard {
            Some(shard) => Ok(format!(
                "Shard {shard} is complete, with {}. When all are, gather them: sweep report {}",
                count(made, "new run"),
                shell_word(&folder.path().to_string_lossy())
            )),
            None => conclude(&folder, !self.no_report, &control).map(|(_, text)| text),
        }
    }
}

#[derive(Args)]
pub struct Report {
    /// A results folder, finished or not
    dir: PathBuf,
    #[command(flatten)]
    machine: Machine,
}

impl Report {
    pub fn execute(self) -> Result<String> {
        let control = self.machine.control()?;
        let folder = Folder::open(&self.dir)?;
        catch_signals(&control)?;
        folder.check_transforms(&control)?;
        conclude(&folder, true, &control).map(|(_, text)| text)
    }
}

/// Makes the runs that the folder lacks, and returns it with their number.
pub fn compute(
    mut job: Job,
    out: Option<PathBuf>,
    shard: Option<Shard>,
    control: &Control,
) -> Result<(Folder, u64)> {
    catch_signals(control)?;
    let folder = job.claim(&out.unwrap_or_else(|| job.default_folder()), control)?;
    let made = job
        .run_into(&folder, shard, control)
        .inspect_err(|error| say_how_to_go_on(error, folder.path(), control))?;
    Ok((folder, made))
}

/// Writes the result files, and returns the analysis with the closing summary.
pub fn conclude(folder: &Folder, full: bool, control: &Control) -> Result<(Analysis, String)> {
    let farewell = || say_how_to_go_on(&Error::Interrupted, folder.path(), control);
    let (analysis, report) = abandon_on_signal(control, farewell, || finish(folder, full, control))
        .inspect_err(|error| say_how_to_go_on(error, folder.path(), control))?;
    let page = if full {
        format!("\nReport:  {}", folder.path().join(REPORT).display())
    } else {
        String::new()
    };
    Ok((analysis, format!("{}\n\nResults: {}{page}", report.summary(), folder.path().display())))
}

fn say_how_to_go_on(error: &Error, folder: &Path, control: &Control) {
    if matches!(error, Error::Interrupted) {
        let folder = shell_word(&folder.to_string_lossy());
        control.notice(&format!(
            "the finished runs are saved. Run the same command again to resume, or see them with: \
             sweep report {folder}"
        ));
    }
}
