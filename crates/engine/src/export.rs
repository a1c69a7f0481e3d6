//! Exports runs in IOHprofiler's format, for IOHanalyzer and iohinspector.
//!
//! A population is evaluated at once, so an improvement is logged at the end of its iteration, and
//! hitting times are exactly the evaluations that `runs.parquet` records.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::{Value, json};
use swarm_core::View;
use tempfile::TempDir;

use crate::plan::Cell;
use crate::replay::Replayer;
use crate::store::{Run, resolve, write_file};
use crate::text::slug;
use crate::{Control, Error, Result};

/// The version of the format, not of this program: readers choose their parser by it.
const IOH_VERSION: &str = "0.4.2";
const RUNS_AT_ONCE: usize = 256;
/// The readers' limit on a dimension or an instance.
const LARGEST_ID: u64 = u16::MAX as u64;

/// Replays the stored runs of the `chosen` cells into `out`, a folder for each algorithm setting.
/// Returns how many there were. An export that fails leaves nothing, as a part would pass for whole.
pub fn export_ioh(
    replayer: &Replayer,
    chosen: &dyn Fn(&Cell<'_>) -> bool,
    out: &Path,
    control: &Control,
) -> Result<u64> {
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
        let exported = export_cells(replayer, chosen, draft.path(), control)?;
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

fn export_cells(
    replayer: &Replayer,
    chosen: &dyn Fn(&Cell<'_>) -> bool,
    out: &Path,
    control: &Control,
) -> Result<u64> {
    let plan = &replayer.engine.plan;
    let cells = (0..plan.cell_count()).filter(|&id| chosen(&plan.cell(id))).collect_vec();
    if let Some(&id) = cells.iter().find(|&&id| plan.cell(id).problem.dims as u64 > LARGEST_ID) {
        return Err(Error::input(format!(
            "cell {id} has more than the {LARGEST_ID} dimensions that the format allows; leave it out"
        )));
    }
    let total = cells.len() as u64 * u64::from(plan.experiment.runs);
    let mut exported = 0;
    let wanted = replayer
        .folder
        .runs(control)?
        .filter_ok(|run| cells.binary_search(&(run.cell as usize)).is_ok());
    wanted.process_results(|runs| -> Result<()> {
        for (id, runs) in &runs.chunk_by(|run| run.cell as usize) {
            export_cell(replayer, &plan.cell(id), runs, out, control, &mut || {
                exported += 1;
                control.listener.progress(exported, total);
            })?;
        }
        Ok(())
    })??;
    Ok(exported)
}

fn export_cell(
    replayer: &Replayer,
    cell: &Cell<'_>,
    runs: impl Iterator<Item = Run>,
    out: &Path,
    control: &Control,
    tick: &mut dyn FnMut(),
) -> Result<()> {
    let function_id = cell.problem.entry + 1;
    let function = slug(&cell.problem.label);
    let dims = cell.problem.dims;
    let swept =
        cell.entry.swept().filter_map(|(key, _)| Some(format!("{key}={}", cell.value(key)?)));
    let name = [cell.entry.label.clone()].into_iter().chain(swept).join(" ");
    let folder = out.join(format!(
        "{}-{}-{}",
        cell.block.algorithm,
        cell.id - cell.block.cells.start,
        slug(&name)
    ));
    let data = format!("data_f{function_id}_{function}/IOHprofiler_f{function_id}_DIM{dims}.dat");
    let path = folder.join(&data);
    let failed = |error| Error::writing(&path, &error);
    fs::create_dir_all(path.parent().unwrap_or(&folder)).map_err(failed)?;
    let mut file = BufWriter::new(File::create(&path).map_err(failed)?);

    let landscape = replayer.engine.plan.landscape(cell.block.problem);
    let instance = landscape.map_or(1, |entry| entry.instance.min(LARGEST_ID));
    let mut summaries = Vec::new();
    for batch in &runs.chunks(RUNS_AT_ONCE) {
        let batch = batch.collect_vec();
        let logs = batch.par_iter().map(|run| log(replayer, run, instance, control));
        for (rows, summary) in control.install(|| logs.collect::<Result<Vec<_>>>())? {
            file.write_all(rows.as_bytes()).map_err(failed)?;
            summaries.push(summary);
            tick();
        }
    }
    file.flush().map_err(failed)?;

    // The function's other dimensions, if any, are in this file already.
    let index = folder.join(format!("IOHprofiler_f{function_id}_{function}.json"));
    let earlier =
        fs::read(&index).ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    let mut scenarios =
        earlier.and_then(|earlier| earlier["scenarios"].as_array().cloned()).unwrap_or_default();
    scenarios.push(json!({"dimension": dims, "path": data, "runs": summaries}));
    let description = json!({
        "version": IOH_VERSION,
        "suite": "sweep",
        "function_id": function_id,
        "function_name": cell.problem.label,
        "maximization": false,
        "algorithm": {"name": name, "info": cell.setting.identity()},
        "attributes": ["evaluations", "raw_y"],
        "scenarios": scenarios,
    });
    write_file(&index, description.to_string())
}

/// A run's rows: evaluation 1, each improvement, and the last evaluation; and its entry in the index.
fn log(
    replayer: &Replayer,
    run: &Run,
    instance: u64,
    control: &Control,
) -> Result<(String, Value)> {
    // The format has no infinity.
    let finite = |value: f64| value.clamp(f64::MIN, f64::MAX);
    let mut rows = String::from("evaluations raw_y\n");
    let mut logged = 0;
    let mut best = f64::INFINITY;
    let mut best_at = 1;
    let mut row = |evaluations: u64, value: f64| {
        if evaluations > logged {
            logged = evaluations;
            let _ = writeln!(rows, "{evaluations} {:e}", finite(value));
        }
    };
    let mut observe = |view: &View<'_>| {
        if view.iteration == 0 {
            row(1, view.evaluator.own_values()[0]);
        }
        if view.evaluator.best() < best {
            best = view.evaluator.best();
            best_at = view.evaluator.evaluations();
            row(best_at, best);
        }
    };
    let record = replayer.watch(run, &mut observe, control)?;
    row(record.evaluations, record.best);
    let best = json!({"evals": best_at, "y": finite(record.best), "x": record.position});
    Ok((rows, json!({"instance": instance, "evals": record.evaluations, "best": best})))
}
