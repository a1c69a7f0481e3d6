//! What the runs show, as numbers. Nothing here draws or words anything.

pub mod bounds;
pub mod comparison;
pub mod evidence;
pub mod published;
pub mod sheet;
pub mod statistics;
mod tally;
pub mod verdict;

use std::io::{self, Write};

use itertools::Itertools;
use swarm_core::Outcome;

pub use self::tally::{CellSummary, Detail, MOST_CURVE_RUNS, Sample, Tally};
use crate::experiment::{PHI, has_phi};
use crate::plan::{Cell, Plan, checkpoints};
use crate::store::{Manifest, Run};
use crate::table::{Field, Row, row, write_csv};
use crate::text::name_list;

/// A problem with more cells than this is represented by the best cell of each algorithm entry.
const FEW_CELLS: usize = 12;

/// A plan with a summary of each of its cells.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub plan: Plan,
    pub manifest: Manifest,
    pub cells: Vec<CellSummary>,
}

impl Analysis {
    /// `runs` are sorted by cell.
    pub fn of(plan: Plan, manifest: Manifest, runs: &[Run]) -> Self {
        let mut tally = Tally::new(&plan);
        runs.iter().for_each(|run| tally.add(run));
        Self { cells: tally.finish(), plan, manifest }
    }

    pub fn missing_runs(&self) -> u64 {
        self.cells
            .iter()
            .map(|cell| u64::from(self.plan.experiment.runs).saturating_sub(cell.runs))
            .sum()
    }

    /// The best of `cells` that has any runs: by success rate and then ERT, by the median best
    /// value under a fixed budget, or by mean accuracy.
    pub fn best_cell(&self, cells: impl Iterator<Item = usize>) -> Option<usize> {
        let experiment = &self.plan.experiment;
        let loss = |id: usize| match &self.cells[id] {
            cell if experiment.selects_features() => {
                (-cell.mean_best, cell.detail().mean_features())
            }
            cell if experiment.stop_at_goal && cell.successes() > 0 => {
                (-cell.share(Outcome::Success), cell.ert())
            }
            cell => (0.0, cell.median_best()),
        };
        let order = |a: (f64, f64), b: (f64, f64)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1));
        cells.filter(|&id| self.cells[id].runs > 0).min_by(|&a, &b| order(loss(a), loss(b)))
    }

    /// The cells of a problem that get a curve or a row of their own.
    pub fn featured_cells(&self, problem: usize) -> Vec<usize> {
        let blocks = self.plan.blocks_on(problem).map(|block| block.cells.clone());
        if blocks.clone().map(|cells| cells.len()).sum::<usize>() <= FEW_CELLS {
            blocks.flatten().filter(|&id| self.cells[id].runs > 0).collect()
        } else {
            blocks.filter_map(|cells| self.best_cell(cells)).take(FEW_CELLS).collect()
        }
    }

    /// The names of the features that a mask of a problem chooses.
    pub fn chosen<'a>(&'a self, problem: usize, mask: &str) -> Vec<&'a str> {
        let names = self.plan.datasets[problem].features.iter().zip(mask.chars());
        names.filter(|&(_, bit)| bit == '1').map(|(name, _)| name.as_str()).collect()
    }

    /// The rows of `cells.csv`.
    pub fn cell_rows(&self) -> impl Iterator<Item = Row> {
        let entries = &self.plan.experiment.algorithms;
        let keys = entries.iter().flat_map(|entry| {
            let keys = entry.algorithm.parameters.iter().map(|parameter| parameter.key);
            keys.flat_map(|key| {
                [Some(key), (key == "omega" && has_phi(entry.algorithm)).then_some(PHI)]
            })
            .flatten()
        });
        let keys = keys.unique().collect_vec();
        self.cells
            .iter()
            .enumerate()
            .map(move |(id, summary)| self.cell_row(&self.plan.cell(id), summary, &keys))
    }

    pub fn write_cells(&self, out: &mut dyn Write) -> io::Result<()> {
        write_csv(out, self.cell_rows())
    }

    fn cell_row(&self, cell: &Cell<'_>, summary: &CellSummary, keys: &[&'static str]) -> Row {
        let experiment = &self.plan.experiment;
        let mut row = row!["cell" => cell.id, "algorithm" => &cell.entry.label, experiment.problem_key() => &cell.problem.label];
        if !experiment.selects_features() {
            row.extend(row!["dims" => cell.problem.dims, "goal" => cell.problem.goal]);
        }
        row.extend(keys.iter().map(|&key| (key.into(), cell.value(key).into())));
        let (detail, [low, high]) = (summary.detail(), summary.success_interval());
        row.extend(if experiment.selects_features() {
            row![
                "runs" => summary.runs,
                "mean_accuracy" => summary.mean_best,
                "sd_accuracy" => summary.sd_best,
                "best_accuracy" => detail.best_selection().map_or(f64::NAN, |best| best.0),
                "mean_features" => detail.mean_features(),
                "nested_accuracy" => detail.nested_accuracy(),
                "all_features_accuracy" => detail.all_features_accuracy(),
                "best_features" => detail.best_selection().map_or(Field::EMPTY, |best| {
                    name_list(&self.chosen(cell.block.problem, &best.1), ",").into()
                }),
            ]
        } else {
            row![
                "runs" => summary.runs,
                "successes" => summary.successes(),
                "success_rate" => summary.share(Outcome::Success),
                "success_low" => low,
                "success_high" => high,
                "mean_iterations" => summary.mean_iterations,
                "sd_iterations" => summary.sd_iterations,
                "ert" => summary.ert(),
                "median_best" => summary.median_best(),
                "diverged" => summary.count(Outcome::Diverged),
                "collapsed" => summary.count(Outcome::Collapsed),
                "roaming" => summary.count(Outcome::Roaming),
            ]
        });
        row
    }

    /// The iteration and the evaluations spent at each point of a cell's curves.
    pub fn curve_points(&self, id: usize) -> Vec<(u64, u64)> {
        let cell = self.plan.cell(id);
        let optimiser = cell.optimiser();
        let population = optimiser.population(cell.problem.dims) as u64;
        checkpoints(cell.iterations(&*optimiser))
            .into_iter()
            .map(|at| (at, (at + 1) * population))
            .collect()
    }

    /// The rows of `curves.csv`.
    pub fn curve_rows(&self) -> impl Iterator<Item = Row> {
        self.cells.iter().enumerate().flat_map(|(id, summary)| {
            let Detail { best_curve, spread_curve, .. } = summary.detail();
            self.curve_points(id).into_iter().zip(best_curve).enumerate().map(move |(at, ((iteration, evaluations), best))| {
                let mut row = row!["cell" => id, "iteration" => iteration, "evaluations" => evaluations];
                row.extend(row!["best_q25" => best[0], "best_median" => best[1], "best_q75" => best[2]]);
                if let Some(spread) = spread_curve.get(at) {
                    row.extend(row!["spread_q25" => spread[0], "spread_median" => spread[1], "spread_q75" => spread[2]]);
                }
                row
            })
        })
    }
}
