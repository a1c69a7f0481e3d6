//! What was run, and the best cell of each problem.

use itertools::Itertools;
use swarm_core::Outcome;

use super::{Block, Report, selection, with_interval};
use crate::analyse::Analysis;
use crate::experiment::ProblemEntry;
use crate::table::{Field, Row, row};
use crate::text::{count, list, number, percent};

/// The page lists every cell of an experiment with no more than this many.
const MOST_LISTED_CELLS: usize = 200;

pub fn add_status(report: &mut Report, analysis: &Analysis) {
    let plan = &analysis.plan;
    let kind = if plan.experiment.selects_features() { "data set" } else { "landscape" };
    report.summary.push(Block::Text(format!(
        "{}: {} on {}, {} each.",
        plan.experiment.name,
        count(plan.cell_count(), "cell"),
        count(plan.experiment.problems.len(), kind),
        count(plan.experiment.runs, "run"),
    )));
    let short = |&id: &usize| analysis.cells[id].runs < plan.experiment.runs.into();
    let unfinished = (0..plan.cell_count()).filter(short).collect_vec();
    if !unfinished.is_empty() {
        let more = if unfinished.len() > 8 { ", …" } else { "" };
        report.summary.push(Block::Caution(format!(
            "Partial results: {} of {} missing, in {} (numbers {}{more}), of which {} have no run at all. \
             Run or submit the same experiment into this folder to finish it.",
            count(analysis.missing_runs(), "run"),
            plan.run_count(),
            count(unfinished.len(), "cell"),
            unfinished.iter().take(8).join(", "),
            unfinished.iter().filter(|&&id| analysis.cells[id].runs == 0).count(),
        )));
    }
    add_doubts(report, analysis);
}

/// Problems on which the runs do not measure what they seem to.
fn add_doubts(report: &mut Report, analysis: &Analysis) {
    let plan = &analysis.plan;
    for (at, problem) in plan.problems.iter().enumerate() {
        let cells = plan.blocks_on(at).flat_map(|block| &analysis.cells[block.cells.clone()]);
        let blind = cells.filter(|cell| cell.median_best() == f64::INFINITY).count();
        let is_builtin = matches!(&plan.experiment.problems[problem.entry], ProblemEntry::Landscape(entry) if entry.function.builtin().is_some());
        if blind > 0 {
            report.summary.push(Block::Caution(format!("On {}, most runs of {} never found a finite value. Check that the function is defined in its domain.", problem.title, count(blind, "cell"))));
        } else if is_builtin && problem.goal <= 0.0 && plan.experiment.stop_at_goal {
            report.summary.push(Block::Caution(format!("No run can succeed on {}, whose least value, 0, is not below its goal. For a fixed budget, set stop_at_goal = false.", problem.title)));
        }
    }
    let too_easy = plan.problems.iter().enumerate().filter_map(|(at, problem)| {
        let cells = plan.blocks_on(at).flat_map(|block| &analysis.cells[block.cells.clone()]);
        let (instant, runs) = cells.fold((0, 0), |(instant, runs), cell| {
            (instant + u64::from(cell.instant_successes), runs + cell.runs)
        });
        // One lucky start among thousands says nothing of the goal.
        (instant > 0 && 100 * instant >= runs).then(|| {
            format!(
                "{} ({} of runs, goal {})",
                problem.title,
                percent(instant as f64 / runs as f64),
                number(problem.goal)
            )
        })
    });
    let too_easy = list(too_easy, "and");
    if !too_easy.is_empty() {
        report.summary.push(Block::Caution(format!(
            "The goal is so easy that runs meet it at iteration 0, before anything moves, on {too_easy}. Lower `goal` to measure the algorithm."
        )));
    }
}

pub fn add_results(report: &mut Report, analysis: &Analysis) {
    let plan = &analysis.plan;
    if plan.experiment.selects_features() {
        return selection::add_summary(report, analysis);
    }
    let best =
        |problem| analysis.best_cell(plan.blocks_on(problem).flat_map(|block| block.cells.clone()));
    let rows = (0..plan.problems.len()).filter_map(best).map(|id| cell_row(analysis, id)).collect();
    let heading = if plan.cell_count() > plan.problems.len() {
        "Best cell on each landscape"
    } else {
        "Results"
    };
    report.summary.extend([Block::Heading(heading.into()), Block::Table(rows)]);
}

pub fn add_cells(report: &mut Report, analysis: &Analysis) {
    let cells = analysis.plan.cell_count();
    if !analysis.plan.experiment.selects_features()
        && (analysis.plan.problems.len() + 1..=MOST_LISTED_CELLS).contains(&cells)
    {
        let rows = (0..cells).map(|id| cell_row(analysis, id)).collect();
        report
            .body
            .push(Block::Folded(format!("All {}", count(cells, "cell")), vec![Block::Table(rows)]));
    }
}

fn cell_row(analysis: &Analysis, id: usize) -> Row {
    let (cell, summary) = (analysis.plan.cell(id), &analysis.cells[id]);
    let [low, high] = summary.success_interval();
    let several = analysis.plan.experiment.algorithms.len() > 1;
    row![
        "landscape" => &cell.problem.title,
        "cell" => id,
        "setting" => if several || cell.swept().is_empty() { cell.title() } else { cell.swept() },
        "success (95%)" => with_interval([low, summary.share(Outcome::Success), high], percent),
        "iterations" => summary.mean_iterations,
        "ERT" => summary.ert(),
        "median best" => Field::Real(summary.median_best()),
    ]
}
