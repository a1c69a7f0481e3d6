//! Exports runs for the field's own tools, by making them again.
//!
//! A population is evaluated at once, so an improvement is logged at the end of its iteration, and
//! hitting times are exactly the evaluations that `runs.parquet` records.

mod coco;
mod filter;
mod ioh;

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;
use swarm_core::{Record, View};
use tempfile::TempDir;

pub use self::filter::Filter;
use crate::experiment::Adaptive;
use crate::plan::Cell;
use crate::replay::Replayer;
use crate::schedule::Schedule;
use crate::store::{Run, resolve};
use crate::text::slug;
use crate::{Control, Error, Result};

const RUNS_AT_ONCE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// IOHprofiler's, for IOHanalyzer and iohinspector.
    Ioh,
    /// What `cocopp` reads. It holds only BBOB's functions.
    Coco,
}

/// A run's best value after some evaluations.
#[derive(Clone, Copy)]
struct Mark {
    evaluations: u64,
    value: f64,
}

/// What a replay shows of a run.
struct Log {
    instance: usize,
    first_value: f64,
    improvements: Vec<Mark>,
    record: Record,
}

type Logs<'a> = &'a mut dyn Iterator<Item = Log>;

trait Writer {
    /// Why a cell cannot be exported, and what to do.
    fn refusal(&self, cell: &Cell<'_>) -> Option<String>;

    /// `folder` is that of the cell's setting, and may have other cells in it already.
    fn write(&self, cell: &Cell<'_>, logs: Logs<'_>, folder: &Path) -> io::Result<()>;
}

/// Replays the stored runs of the `chosen` cells into `out`, a folder for each algorithm setting.
/// Returns how many there were. An export that fails leaves nothing, as a part would pass for whole.
pub fn export(
    replayer: &Replayer,
    format: Format,
    chosen: &dyn Fn(&Cell<'_>) -> bool,
    out: &Path,
    control: &Control,
) -> Result<u64> {
    let plan = &replayer.engine.plan;
    let writer: Box<dyn Writer> = match format {
        Format::Ioh => Box::new(ioh::Ioh::new(plan)),
        Format::Coco => Box::new(coco::Coco(plan)),
    };
    let cells = (0..plan.cell_count()).filter(|&id| chosen(&plan.cell(id))).collect_vec();
    if let Some(refusal) = cells.iter().find_map(|&id| writer.refusal(&plan.cell(id))) {
        return Err(Error::input(refusal));
    }
    let out = &resolve(out);
    if out.is_file() || fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::input(format!(
            "{} is not empty, and readers would mix its files with these; choose a new folder",
            out.display()
        )));
    }
    let is_new = !out.exists();
    let failed = |error| Error::writing(out, &error);
    fs::create_dir_all(out).map_err(failed)?;
    let draft = TempDir::with_prefix_in("unfinished-", out).map_err(failed);
    let exported = draft.and_then(|draft| {
        let exported = export_cells(replayer, &cells, &*writer, draft.path(), control)?;
        for entry in fs::read_dir(draft.path()).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            fs::rename(entry.path(), out.join(entry.file_name())).map_err(failed)?;
        }
        Ok(exported)
    });
    if is_new {
        // It goes only if it is still empty.
        let _ = fs::remove_dir(out);
    }
    exported
}

/// [`export`] in IOHprofiler's format.
pub fn export_ioh(
    replayer: &Replayer,
    chosen: &dyn Fn(&Cell<'_>) -> bool,
    out: &Path,
    control: &Control,
) -> Result<u64> {
    export(replayer, Format::Ioh, chosen, out, control)
}

fn export_cells(
    replayer: &Replayer,
    cells: &[usize],
    writer: &dyn Writer,
    out: &Path,
    control: &Control,
) -> Result<u64> {
    let plan = &replayer.engine.plan;
    let schedule = Schedule::of(plan, Some(&replayer.folder), control)?;
    let is_race = plan.experiment.adaptive == Adaptive::Best;
    if is_race {
        control
            .notice("only the fresh runs of a race are exported, as the others chose its winners");
    }
    let numbers = |cell: usize| {
        let [first, fresh] = schedule.numbers(cell);
        if is_race { fresh } else { first }
    };
    let total = cells.iter().map(|&cell| numbers(cell).len() as u64).sum();
    let mut exported = 0;
    let is_chosen = |run: &Run| {
        let cell = run.cell as usize;
        cells.binary_search(&cell).is_ok() && numbers(cell).contains(&run.run)
    };
    replayer.folder.runs(control)?.filter_ok(is_chosen).process_results(
        |runs| -> Result<()> {
            for (id, runs) in &runs.chunk_by(|run| run.cell as usize) {
                let cell = plan.cell(id);
                let setting = cell.id - cell.block.cells.start;
                let folder = out.join(format!(
                    "{}-{setting}-{}",
                    cell.block.algorithm,
                    slug(&name_of(&cell))
                ));
                let batches =
                    runs.chunks(if replayer.engine.is_thread_safe() { RUNS_AT_ONCE } else { 1 });
                let logs = batches.into_iter().flat_map(|batch| {
                    let batch = batch.collect_vec();
                    let log = |run| log(replayer, &cell, run, control);
                    if replayer.engine.is_thread_safe() {
                        control.install(|| batch.par_iter().map(log).collect())
                    } else {
                        batch.iter().map(log).collect_vec()
                    }
                });
                let written = logs.process_results(|logs| {
                    let mut logs = logs.inspect(|_| {
                        exported += 1;
                        control.listener.progress(exported, total);
                    });
                    writer.write(&cell, &mut logs, &folder)
                })?;
                written.map_err(|error| Error::writing(&folder, &error))?;
            }
            Ok(())
        },
    )??;
    Ok(exported)
}

/// The label, with the swept parameters.
fn name_of(cell: &Cell<'_>) -> String {
    let swept =
        cell.entry.swept().filter_map(|(key, _)| Some(format!("{key}={}", cell.value(key)?)));
    [cell.entry.label.clone()].into_iter().chain(swept).join(" ")
}

fn log(replayer: &Replayer, cell: &Cell<'_>, run: &Run, control: &Control) -> Result<Log> {
    let mut first_value = f64::INFINITY;
    let mut improvements: Vec<Mark> = Vec::new();
    let mut observe = |view: &View<'_>| {
        if view.iteration == 0 {
            first_value = view.evaluator.own_values()[0];
        }
        let value = view.evaluator.best();
        if improvements.last().is_none_or(|last| value < last.value) {
            improvements.push(Mark { evaluations: view.evaluator.evaluations(), value });
        }
    };
    let record = replayer.watch(run, &mut observe, control)?;
    let entry = replayer.engine.plan.landscape(cell.block.problem);
    let instances = entry.map_or(&[1][..], |entry| entry.instances_of(cell.problem.form()));
    let instance = instances[run.run as usize % instances.len()];
    Ok(Log { instance, first_value, improvements, record })
}

impl Log {
    /// The readers expect it.
    fn start(&self) -> Mark {
        Mark { evaluations: 1, value: self.first_value }
    }

    fn end(&self) -> Mark {
        Mark { evaluations: self.record.evaluations, value: self.record.best }
    }
}

impl Mark {
    /// Neither format has infinity.
    fn finite_value(self) -> f64 {
        self.value.clamp(f64::MIN, f64::MAX)
    }
}

/// A name in `folder` for a cell's file: `stem`, unless another problem's file has that.
fn free_stem(folder: &Path, stem: String, cell: &Cell<'_>) -> String {
    if folder.join(format!("{stem}.dat")).exists() {
        format!("{stem}-{}", cell.block.problem)
    } else {
        stem
    }
}

fn create(path: &Path) -> io::Result<BufWriter<File>> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create(path).map(BufWriter::new)
}
