//! A paper's figures beside the measured ones.

use itertools::Itertools;
use lanes::Seed;
use rayon::prelude::*;

use super::statistics::{Z95, bootstrap, wilson};
use super::{Analysis, CellSummary, Sample};
use crate::experiment::{Published, PublishedRow};
use crate::plan::Block;
use crate::table::{Row, row};

/// One published figure and ours.
#[derive(Clone, Debug)]
pub struct Match {
    pub algorithm: String,
    pub problem: String,
    pub measure: &'static str,
    pub published: f64,
    /// The 95% bootstrap interval around the estimate: over the entry's cells, such as its random
    /// pairs, or over the runs if it has one cell. A rate's is never narrower than Wilson's.
    pub ours: [f64; 3],
}

impl Match {
    /// Whether the published figure lies in our interval.
    pub fn agrees(&self) -> bool {
        (self.ours[0]..=self.ours[2]).contains(&self.published)
    }
}

/// Sums over a run or a cell, from which every measure can be pooled.
#[derive(Clone, Copy, Default)]
struct Sums {
    runs: f64,
    successes: f64,
    iterations: f64,
    cost: f64,
    mean_best: f64,
    /// About `mean_best`.
    squares: f64,
}

impl Sums {
    fn of_run(run: &Sample) -> Self {
        let (successes, iterations) =
            (f64::from(run.goal_iteration.is_some()), f64::from(run.goal_iteration.unwrap_or(0)));
        Self {
            runs: 1.0,
            successes,
            iterations,
            cost: run.cost as f64,
            mean_best: run.best,
            squares: 0.0,
        }
    }

    fn of_cell(cell: &CellSummary) -> Self {
        let (runs, successes) = (cell.runs as f64, cell.successes() as f64);
        let iterations = if successes > 0.0 { cell.mean_iterations * successes } else { 0.0 };
        let squares = if runs > 1.0 { cell.sd_best.powi(2) * (runs - 1.0) } else { 0.0 };
        Self { runs, successes, iterations, cost: cell.cost, mean_best: cell.mean_best, squares }
    }

    fn pool(self, other: Self) -> Self {
        let (runs, gap) = (self.runs + other.runs, other.mean_best - self.mean_best);
        Self {
            runs,
            successes: self.successes + other.successes,
            iterations: self.iterations + other.iterations,
            cost: self.cost + other.cost,
            mean_best: self.mean_best + gap * (other.runs / runs),
            squares: self.squares + other.squares + gap * gap * self.runs * other.runs / runs,
        }
    }

    fn measure(self, name: &str) -> f64 {
        match name {
            "success_rate" => self.successes / self.runs,
            "mean_iterations" => self.iterations / self.successes,
            "ert" => self.cost / self.successes,
            "mean_best" | "mean_accuracy" if self.runs > 0.0 => self.mean_best,
            "sd_best" | "sd_accuracy" if self.runs > 1.0 => {
                (self.squares / (self.runs - 1.0)).sqrt()
            }
            _ => f64::NAN,
        }
    }
}

pub fn matches(analysis: &Analysis, table: &Published) -> Vec<Match> {
    let plan = &analysis.plan;
    let on_block = |row: &PublishedRow, block: &Block| {
        let units = match &analysis.cells[block.cells.clone()] {
            [cell] => cell.detail().samples.iter().map(Sums::of_run).collect_vec(),
            cells => cells.iter().filter(|cell| cell.runs > 0).map(Sums::of_cell).collect_vec(),
        };
        let pool = |drawn: &mut dyn Iterator<Item = usize>| {
            drawn.map(|at| units[at]).fold(Sums::default(), Sums::pool)
        };
        let (all, seed) =
            (pool(&mut (0..units.len())), Seed(plan.experiment.seed).named("published"));
        let figure = |(&measure, &published): (&&'static str, &f64)| {
            let [low, high] = bootstrap(units.len(), seed, |drawn| pool(drawn).measure(measure));
            let ours = match (measure, all.measure(measure)) {
                // Where all runs end alike, so does every resample.
                ("success_rate", rate) => {
                    let [least, most] = wilson(all.successes as u64, all.runs as u64, Z95);
                    [low.min(least), rate, high.max(most)]
                }
                ("ert", f64::INFINITY) => [f64::NAN; 3],
                (_, estimate) => [low, estimate, high],
            };
            let (algorithm, problem) =
                (row.algorithm.clone(), plan.problems[block.problem].title.clone());
            Match { algorithm, problem, measure, published, ours }
        };
        table.measures.iter().zip(&row.figures).map(figure).collect_vec()
    };
    let on_row = |row: &PublishedRow| {
        let named = |block: &&Block| {
            plan.experiment.algorithms[block.algorithm].label == row.algorithm
                && plan.problems[block.problem].label == row.problem
        };
        plan.blocks.iter().filter(named).flat_map(|block| on_block(row, block)).collect_vec()
    };
    table.rows.par_iter().flat_map_iter(on_row).collect()
}

/// A row of `published.csv`.
pub fn row(analysis: &Analysis, table: &Published, figure: &Match) -> Row {
    row![
        "source" => &table.source,
        "algorithm" => &figure.algorithm,
        analysis.plan.experiment.problem_key() => &figure.problem,
        "measure" => figure.measure,
        "published" => figure.published,
        "measured" => figure.ours[1],
        "measured_low" => figure.ours[0],
        "measured_high" => figure.ours[2],
    ]
}
