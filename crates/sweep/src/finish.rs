//! From stored runs to a folder's tables and report.

use analysis::{Analysis, Tally};
use engine::schedule::Schedule;
use engine::store::{ATTEMPTS, Folder, write_with};
use engine::{Control, Error, Result};
use report::Report;

/// Writes a folder's result files from its stored runs: `runs.parquet` and `cells.csv`, and, for a
/// `full` report, the other tables, the plots and `report.html`.
pub fn finish(folder: &Folder, full: bool, control: &Control) -> Result<(Analysis, Report)> {
    let _lock = folder.lock(control)?;
    // Without locks, another process may get ahead of this one, which then begins again.
    for _ in 0..ATTEMPTS {
        if let Some(finished) = attempt(&folder.reopen()?, full, control)? {
            return Ok(finished);
        }
    }
    Err(Error::Failure(format!(
        "the files of {} keep changing as they are read. Its runs are intact; try again when \
         other jobs have ended",
        folder.path().display()
    )))
}

fn attempt(folder: &Folder, full: bool, control: &Control) -> Result<Option<(Analysis, Report)>> {
    let plan = folder.plan()?;
    let schedule = Schedule::of(&plan, Some(folder), control)?;
    let mut tally = Tally::new(&plan, &schedule);
    let Some(gathered) = folder.gather(&plan, &schedule, control, |run| tally.add(run))? else {
        return Ok(None);
    };
    let analysis =
        Analysis { cells: tally.finish(), plan, schedule, manifest: folder.manifest.clone() };
    let report = if full {
        control.install(|| Report::full(&analysis, control))?
    } else {
        control.install(|| Report::brief(&analysis))
    };
    if folder.is_overtaken(&analysis.plan, &gathered)? {
        return Ok(None);
    }
    write_with(&folder.path().join("cells.csv"), |out| analysis.write_cells(out))?;
    if full {
        control.install(|| report.write(&analysis, folder, control))?;
    } else if gathered.has_changed {
        let had_report = folder.remove_report();
        if had_report {
            control.notice(
                "the report here was out of date, and is removed; `sweep report` makes it anew",
            );
        }
    }
    let is_overtaken = folder.is_overtaken(&analysis.plan, &gathered)?;
    Ok((!is_overtaken).then_some((analysis, report)))
}
