//! What a report shows of runs on landscapes.

use analysis::comparison::Contender;
use analysis::rows::{Field, Row};
use analysis::{Analysis, Best, CellSummary, Criterion, row};
use engine::experiment::Experiment;
use engine::text::{count, number, percent};
use itertools::Itertools;
use swarm_core::{COLLAPSED_BELOW, DIVERGED_ABOVE, Fate, Outcome};

use crate::FEW_PROBLEMS;
use crate::document::{Block, Document};
use crate::plot::{Measure, Plot, curves};
use crate::presentation::{Presentation, Tooltip};
use crate::text::with_interval;

/// The page lists every cell of an experiment with no more than this many.
const MOST_LISTED_CELLS: usize = 200;

const BY_SUCCESS: &str = "The best cell has the highest success rate; `tied` counts the other cells \
    with that rate, and the lowest ERT decides between them. Where no run succeeds, it has the \
    lowest median best.";
const BY_VALUE: &str = "The best cell has the lowest median best; `tied` counts the other cells with \
    that value, and the first is shown.";
const LUCK: &str = "As the best of several it is lucky too: confirm it with another \
    `run_seed`, which keeps the problems as they are.";

const FEW_RUNS: &str = "In an adaptive map it may have only a few lucky runs, as its interval \
    shows. To choose a setting, use `sweep tune`.";

pub struct OfLandscapes;

impl Presentation for OfLandscapes {
    fn add_results(&self, document: &mut Document, analysis: &Analysis) {
        let plan = &analysis.plan;
        let problems = 0..plan.problems.len();
        let bests =
            problems.clone().filter_map(|problem| analysis.best_cell(plan.cells_on(problem)));
        // Without a sweep, the ECDFs or the comparison sum the problems up.
        let is_compared = plan.experiment.algorithms.len() > 1 || plan.has_bbob();
        let has_overview = is_compared && plan.blocks.iter().all(|block| block.cells.len() == 1);
        let is_many = plan.problems.len() > FEW_PROBLEMS;
        let mut add = |heading: &str, blocks: Vec<Block>| {
            if is_many && has_overview {
                document.body.push(Block::Folded(heading.into(), blocks));
            } else {
                document.summary.extend([Block::Heading(heading.into())].into_iter().chain(blocks));
            }
        };
        if problems.into_iter().all(|problem| plan.cells_on(problem).nth(1).is_none()) {
            let rows = bests.map(|best| cell_row(analysis, best.cell)).collect();
            return add("Results", vec![Block::Table(rows)]);
        }
        let row = |Best { cell, ties }| [cell_row(analysis, cell), row!["tied" => ties]].concat();
        let rule = if analysis.criterion() == Criterion::BestValue { BY_VALUE } else { BY_SUCCESS };
        let luck = if analysis.schedule.rounds().is_some() { FEW_RUNS } else { LUCK };
        let blocks =
            vec![Block::Text(format!("{rule} {luck}")), Block::Table(bests.map(row).collect())];
        add("Best cell on each landscape", blocks);
    }

    fn add_appendix(&self, document: &mut Document, analysis: &Analysis) {
        let cells = analysis.plan.cell_count();
        if analysis.plan.problems.len() < cells && cells <= MOST_LISTED_CELLS {
            let table = Block::Table((0..cells).map(|id| cell_row(analysis, id)).collect());
            document.body.push(Block::Folded(format!("All {}", count(cells, "cell")), vec![table]));
        }
    }

    fn measures(&self) -> &'static [Measure] {
        &[Measure::Success, Measure::Iterations, Measure::Ert, Measure::Best, Measure::Failure]
    }

    fn overview_measures(&self, experiment: &Experiment) -> &'static [Measure] {
        if experiment.stop_at_goal {
            &[Measure::Success]
        } else {
            &[Measure::Best, Measure::Success]
        }
    }

    fn problems_heading(&self) -> &'static str {
        "Curves"
    }

    fn problem_plots(&self, analysis: &Analysis, problem: usize) -> Vec<Plot> {
        if analysis.plan.experiment.curves {
            curves::of_minima(analysis, problem)
        } else {
            Vec::new()
        }
    }

    fn plots_of_many(&self, analysis: &Analysis, count: usize) -> Vec<Plot> {
        let applies = analysis.plan.experiment.curves && count > FEW_PROBLEMS;
        if applies { curves::of_many(analysis, count) } else { Vec::new() }
    }

    fn tooltip(&self, cell: &CellSummary) -> Tooltip {
        if cell.runs == 0 {
            return Tooltip { outcomes: "no runs yet".into(), figures: String::new() };
        }
        let minima = cell.minima();
        let [low, high] = minima.success_interval().map(percent);
        let mut lines = vec![format!(
            "success {} ({} of {}; 95% interval {low} to {high})",
            percent(minima.share(Outcome::Success)),
            minima.successes(),
            cell.runs,
        )];
        let failures = Fate::ALL.into_iter().filter(|&fate| minima.count(fate.into()) > 0);
        let failures =
            failures.map(|fate| format!("{} {}", minima.count(fate.into()), fate.name()));
        if minima.successes() < cell.runs {
            lines.push(format!("failures: {}", failures.format(", ")));
        }
        match u64::from(minima.diverged) - minima.count(Outcome::Diverged) {
            0 => {}
            runs => lines.push(format!("{runs} of the successes then diverged")),
        }
        let mut figures = format!("median best {}", number(minima.median_best()));
        if minima.successes() > 0 {
            let [iterations, ert] = [minima.mean_iterations, minima.ert()].map(number);
            figures += &format!(", iterations {iterations}, ERT {ert}");
        }
        Tooltip { outcomes: lines.join("\n"), figures }
    }

    fn contender_columns(&self, contender: &Contender, cell: &CellSummary) -> Row {
        let [_, low, median, high, _] = contender.summary;
        row![
            "median (quartiles)" => with_interval([low, median, high], number),
            "successes" => cell.successes(),
            "ERT (95% bootstrap)" => with_interval(contender.ert, number),
        ]
    }

    fn method(&self, experiment: &Experiment) -> String {
        let afterwards = match (experiment.stop_at_goal, experiment.watch_fate) {
            (false, _) => "goes on to the end of its budget",
            (true, true) => "is followed to the end of its budget only to see whether it diverges",
            (true, false) => "stops, so that whether it would diverge is not known",
        };
        format!(
            "A run succeeds at the first iteration whose best value is below the goal, and then \
             {afterwards}. A swarm has diverged if the median max-norm distance of its members to \
             the best point ends above {DIVERGED_ABOVE} domain widths, has collapsed if it ends \
             below {COLLAPSED_BELOW:e}, and is otherwise roaming. Success rates have 95% Wilson \
             intervals. Mean iterations are over successful runs. ERT is the evaluations of all \
             runs, a success counting those to the goal and a failure its whole budget, over the \
             successes. Arithmetic is in double precision."
        )
    }
}

fn cell_row(analysis: &Analysis, id: usize) -> Row {
    let cell = analysis.plan.cell(id);
    let minima = analysis.cells[id].minima();
    let [low, high] = minima.success_interval();
    let needs_label = analysis.plan.experiment.algorithms.len() > 1 || cell.swept().is_empty();
    row![
        "landscape" => &cell.problem.title,
        "cell" => id,
        "setting" => if needs_label { cell.title() } else { cell.swept() },
        "success (95%)" => with_interval([low, minima.share(Outcome::Success), high], percent),
        "iterations" => minima.mean_iterations,
        "ERT" => minima.ert(),
        "median best" => Field::Real(minima.median_best()),
    ]
}
