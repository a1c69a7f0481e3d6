//! A paper's figures beside the measured ones.

use engine::experiment::{Published, PublishedRow};
use engine::plan::Block;
use itertools::Itertools;
use lanes::Seed;
use rayon::prelude::*;

use crate::rows::Row;
use crate::statistics::{Z95, bootstrap, wilson};
use crate::{Analysis, row};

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

/// Where a published figure lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Inside,
    Above,
    Below,
    /// We have no figure, or no interval.
    Undefined,
}

impl Match {
    /// None where the paper gives no figure.
    pub fn agreement(&self) -> Option<Agreement> {
        let [low, _, high] = self.ours;
        match self.published {
            figure if figure.is_nan() => None,
            figure if figure > high => Some(Agreement::Above),
            figure if figure < low => Some(Agreement::Below),
            figure if (low..=high).contains(&figure) => Some(Agreement::Inside),
            _ => Some(Agreement::Undefined),
        }
    }
}

/// Sums over a run or a cell, from which every measure can be pooled.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sums {
    pub runs: f64,
    pub successes: f64,
    pub iterations: f64,
    pub cost: f64,
    /// Of the best values or the accuracies, with the squares about it.
    pub mean: f64,
    pub squares: f64,
}

impl Sums {
    pub fn of_values(runs: u64, mean: f64, sd: f64) -> Self {
        let squares = if runs > 1 { sd.powi(2) * (runs - 1) as f64 } else { 0.0 };
        Self { runs: runs as f64, mean, squares, ..Self::default() }
    }

    fn times(self, weight: f64) -> Self {
        Self {
            runs: weight * self.runs,
            successes: weight * self.successes,
            iterations: weight * self.iterations,
            cost: weight * self.cost,
            mean: self.mean,
            squares: weight * self.squares,
        }
    }

    fn pool(self, other: Self) -> Self {
        let runs = self.runs + other.runs;
        let gap = other.mean - self.mean;
        Self {
            runs,
            successes: self.successes + other.successes,
            iterations: self.iterations + other.iterations,
            cost: self.cost + other.cost,
            mean: self.mean + gap * (other.runs / runs),
            squares: self.squares + other.squares + gap * gap * self.runs * other.runs / runs,
        }
    }

    fn measure(self, name: &str) -> f64 {
        match name {
            "success_rate" => self.successes / self.runs,
            "mean_iterations" => self.iterations / self.successes,
            "ert" => self.cost / self.successes,
            "mean_best" | "mean_accuracy" if self.runs > 0.0 => self.mean,
            "sd_best" | "sd_accuracy" if self.runs > 1.0 => {
                (self.squares / (self.runs - 1.0)).sqrt()
            }
            _ => f64::NAN,
        }
    }
}

/// One published table, with a match for each of its figures, row by row.
#[derive(Clone, Debug)]
pub struct Reproduction {
    pub source: String,
    pub measures: Vec<&'static str>,
    pub matches: Vec<Match>,
}

impl Reproduction {
    /// None for a table with no figures.
    pub fn of(table: &Published, analysis: &Analysis) -> Option<Self> {
        let plan = &analysis.plan;
        let on_row = |row: &PublishedRow| {
            let mut entries = plan.experiment.algorithms.iter();
            let algorithm = entries.position(|entry| entry.label == row.algorithm);
            let blocks = algorithm.map_or(&[][..], |algorithm| plan.blocks_of(algorithm)).iter();
            let named = blocks.filter(|block| plan.problems[block.problem].label == row.problem);
            named.flat_map(|block| matches(table, row, block, analysis)).collect_vec()
        };
        let has_figures = !table.rows.is_empty() && !table.measures.is_empty();
        has_figures.then(|| Self {
            source: table.source.clone(),
            measures: table.measures.clone(),
            matches: table.rows.par_iter().flat_map_iter(on_row).collect(),
        })
    }

    /// Its rows of `published.csv`.
    pub fn rows<'a>(&'a self, analysis: &'a Analysis) -> impl Iterator<Item = Row> + 'a {
        self.matches.iter().map(|figure| {
            row![
                "source" => &self.source,
                "algorithm" => &figure.algorithm,
                analysis.plan.experiment.kind.conventions().key => &figure.problem,
                "measure" => figure.measure,
                "published" => figure.published,
                "measured" => figure.ours[1],
                "measured_low" => figure.ours[0],
                "measured_high" => figure.ours[2],
            ]
        })
    }
}

fn matches(
    table: &Published,
    row: &PublishedRow,
    block: &Block,
    analysis: &Analysis,
) -> Vec<Match> {
    let measures = analysis.measures();
    let units = match &analysis.cells[block.cells.clone()] {
        [cell] => measures.sums_of_runs(cell),
        _ => {
            let with_runs = block.cells.clone().filter(|&id| analysis.cells[id].runs > 0);
            with_runs
                .map(|id| measures.sums_of_cell(&analysis.cells[id]).times(analysis.weight(id)))
                .collect()
        }
    };
    let pool = |drawn: &mut dyn Iterator<Item = usize>| {
        drawn.map(|at| units[at]).fold(Sums::default(), Sums::pool)
    };
    let all = pool(&mut (0..units.len()));
    let seed = Seed(analysis.plan.experiment.seed).named("published");
    let figure = |(&measure, &published): (&&'static str, &f64)| {
        let [low, high] = bootstrap(units.len(), seed, |drawn| pool(drawn).measure(measure));
        let ours = match (measure, all.measure(measure)) {
            // Where all runs end alike, so does every resample.
            ("success_rate", rate) => {
                let runs: u64 =
                    analysis.cells[block.cells.clone()].iter().map(|cell| cell.runs).sum();
                let [least, most] = wilson((rate * runs as f64).round() as u64, runs, Z95);
                [low.min(least), rate, high.max(most)]
            }
            ("ert", f64::INFINITY) => [f64::NAN; 3],
            (_, estimate) => [low, estimate, high],
        };
        let problem = analysis.plan.problems[block.problem].title.clone();
        Match { algorithm: row.algorithm.clone(), problem, measure, published, ours }
    };
    table.measures.iter().zip(&row.figures).map(figure).collect()
}
