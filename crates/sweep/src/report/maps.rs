//! The figures of each sweep and of each problem.

use super::{Block, Report};
use crate::analyse::sheet::Sweep;
use crate::analyse::{Analysis, MOST_CURVE_RUNS};
use crate::plot::maps::{MOST_PANELS, Maps};
use crate::plot::{Overlays, curves, selection};
use crate::text::count;
use crate::{Control, Result};

/// Past this many figures, a report is of no use to anyone.
const MOST_PLOTS: usize = 600;

pub fn add_sweeps(
    report: &mut Report,
    analysis: &Analysis,
    sweeps: &[Sweep],
    overlays: &mut Overlays,
    control: &Control,
) -> Result<()> {
    for sweep in sweeps {
        let mut maps = Maps {
            analysis,
            sweep,
            prefix: if sweeps.len() > 1 { &sweep.label } else { "" },
            overlays,
        };
        let overviews = report.show(maps.overviews());
        report.body.extend([Block::Heading(format!("Maps of {}", sweep.label)), overviews]);
        for sheet in &sweep.sheets {
            control.check()?;
            if report.plots.len() >= MOST_PLOTS {
                report.summary.push(Block::Caution(format!(
                    "Only the first {MOST_PLOTS} or so figures are drawn; cells.csv has every cell."
                )));
                return Ok(());
            }
            let mut blocks = vec![report.show(maps.of_sheet(sheet))];
            let label = analysis.plan.experiment.problems[sheet.problem].label();
            if sheet.facets.len() > MOST_PANELS {
                blocks.push(Block::Caution(format!(
                    "These are the first {MOST_PANELS} of {}; cells.csv has every cell.",
                    count(sheet.facets.len(), "panel")
                )));
            }
            report.body.extend(if sweep.sheets.len() > 1 {
                vec![Block::Folded(format!("Every measure on {label}"), blocks)]
            } else {
                blocks
            });
        }
    }
    Ok(())
}

/// Curves and, for data sets, the features chosen and the confusion matrix.
pub fn add_problems(report: &mut Report, analysis: &Analysis) {
    let experiment = &analysis.plan.experiment;
    if !experiment.curves && !experiment.selects_features() {
        return;
    }
    report.body.push(Block::Heading(
        if experiment.selects_features() { "The searches" } else { "Curves" }.into(),
    ));
    if experiment.curves && experiment.runs as usize > MOST_CURVE_RUNS {
        report.body.push(Block::Text(format!(
            "Quartiles are those of each cell's first {}.",
            count(MOST_CURVE_RUNS, "run")
        )));
    }
    for (at, problem) in analysis.plan.problems.iter().enumerate().take(MOST_PLOTS / 3) {
        let mut plots = if experiment.curves { curves::plots(analysis, at) } else { Vec::new() };
        if experiment.selects_features() {
            plots.push(selection::frequency(analysis, at));
            plots.extend(selection::confusion(analysis, at));
        }
        let block = report.show(plots);
        report.body.push(if at == 0 {
            block
        } else {
            Block::Folded(problem.title.clone(), vec![block])
        });
    }
}
