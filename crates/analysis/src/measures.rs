//! What is measured on each kind of problem.

use std::cmp::Ordering;

use engine::experiment::{Experiment, ProblemKind};
use engine::plan::{Cell, Problem};
use engine::text::name_list;
use swarm_core::Outcome;

use crate::published::Sums;
use crate::rows::{Field, Row};
use crate::{Analysis, CellSummary, Sample, row};

pub(crate) trait Measures: Sync {
    fn criterion(&self, experiment: &Experiment) -> Criterion;

    /// The columns of `cells.csv` that follow the problem's label, and those that follow `runs`.
    fn problem_columns(&self, problem: &Problem) -> Row;
    fn result_columns(&self, analysis: &Analysis, cell: &Cell<'_>) -> Row;

    /// Those of `curves.csv`, at a checkpoint.
    fn curve_columns(&self, cell: &CellSummary, at: usize) -> Row;

    /// What a paper's figures are pooled from.
    fn sums_of_cell(&self, cell: &CellSummary) -> Sums;
    fn sums_of_runs(&self, cell: &CellSummary) -> Vec<Sums>;
}

pub(crate) fn of(kind: ProblemKind) -> &'static dyn Measures {
    match kind {
        ProblemKind::Landscape => &OfLandscapes,
        ProblemKind::Dataset => &OfDatasets,
    }
}

fn quartile_columns(names: [&'static str; 3], curve: &[[f64; 3]], at: usize) -> Row {
    let quartiles = curve.get(at).copied().unwrap_or([f64::NAN; 3]);
    names.into_iter().zip(quartiles).map(|(name, value)| (name.into(), value.into())).collect()
}

const BEST_QUARTILES: [&str; 3] = ["best_q25", "best_median", "best_q75"];

struct OfLandscapes;

impl Measures for OfLandscapes {
    fn criterion(&self, experiment: &Experiment) -> Criterion {
        if experiment.stop_at_goal { Criterion::EvaluationsToGoal } else { Criterion::BestValue }
    }

    fn problem_columns(&self, problem: &Problem) -> Row {
        row!["dims" => problem.dims, "goal" => problem.goal]
    }

    fn result_columns(&self, analysis: &Analysis, cell: &Cell<'_>) -> Row {
        let minima = analysis.cells[cell.id].minima();
        let [low, high] = minima.success_interval();
        row![
            "successes" => minima.successes(),
            "success_rate" => minima.share(Outcome::Success),
            "success_low" => low,
            "success_high" => high,
            "mean_iterations" => minima.mean_iterations,
            "sd_iterations" => minima.sd_iterations,
            "ert" => minima.ert(),
            "median_best" => minima.median_best(),
            "diverged" => minima.count(Outcome::Diverged),
            "collapsed" => minima.count(Outcome::Collapsed),
            "roaming" => minima.count(Outcome::Roaming),
            "fate_diverged" => u64::from(minima.diverged),
            "fate_bounded" => minima.bounded(),
            "fate_unknown" => u64::from(minima.unseen),
            "outside_share" => minima.outside_share,
            "mean_best" => minima.mean_best,
            "sd_best" => minima.sd_best,
        ]
    }

    fn curve_columns(&self, cell: &CellSummary, at: usize) -> Row {
        let spread = ["spread_q25", "spread_median", "spread_q75"];
        let mut row = quartile_columns(BEST_QUARTILES, cell.minima().best_curve(), at);
        row.extend(quartile_columns(spread, cell.minima().spread_curve(), at));
        row
    }

    fn sums_of_cell(&self, cell: &CellSummary) -> Sums {
        let minima = cell.minima();
        let successes = minima.successes() as f64;
        Sums {
            successes,
            iterations: if successes > 0.0 { minima.mean_iterations * successes } else { 0.0 },
            cost: minima.cost,
            ..Sums::of_values(cell.runs, minima.mean_best, minima.sd_best)
        }
    }

    fn sums_of_runs(&self, cell: &CellSummary) -> Vec<Sums> {
        let sums = |run: &Sample| Sums {
            successes: run.goal_iteration.map_or(0.0, |_| 1.0),
            iterations: run.goal_iteration.map_or(0.0, f64::from),
            cost: run.cost as f64,
            ..Sums::of_values(1, run.best, 0.0)
        };
        cell.minima().samples().iter().map(sums).collect()
    }
}

struct OfDatasets;

impl Measures for OfDatasets {
    fn criterion(&self, _experiment: &Experiment) -> Criterion {
        Criterion::Accuracy
    }

    fn problem_columns(&self, _problem: &Problem) -> Row {
        Row::new()
    }

    fn result_columns(&self, analysis: &Analysis, cell: &Cell<'_>) -> Row {
        let selections = analysis.cells[cell.id].selections();
        let names = selections.best().map(|best| analysis.chosen(cell.block.problem, &best.mask));
        row![
            "mean_accuracy" => selections.mean_accuracy,
            "sd_accuracy" => selections.sd_accuracy,
            "best_accuracy" => selections.best_accuracy(),
            "mean_features" => selections.mean_features(),
            "nested_accuracy" => selections.nested_accuracy(),
            "all_features_accuracy" => selections.all_features_accuracy(),
            "best_features" => names.map_or(Field::EMPTY, |names| name_list(&names, ",").into()),
            "nested_balanced_accuracy" => selections.nested_balanced_accuracy(),
        ]
    }

    fn curve_columns(&self, cell: &CellSummary, at: usize) -> Row {
        quartile_columns(BEST_QUARTILES, &cell.selections().accuracy_curve, at)
    }

    fn sums_of_cell(&self, cell: &CellSummary) -> Sums {
        Sums::of_values(cell.runs, cell.selections().mean_accuracy, cell.selections().sd_accuracy)
    }

    fn sums_of_runs(&self, cell: &CellSummary) -> Vec<Sums> {
        let choices = cell.selections().choices.iter();
        choices.map(|choice| Sums::of_values(1, choice.accuracy, 0.0)).collect()
    }
}

/// What makes a run, or a cell, better than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    /// Failed runs rank last, and tie.
    EvaluationsToGoal,
    BestValue,
    Accuracy,
}

/// A cell's place among others. Less is better.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    /// Minus the success rate, or 0 where that does not count.
    failing: f64,
    loss: f64,
    tie_break: f64,
}

impl Standing {
    pub fn order(self, other: Self) -> Ordering {
        let first = self.failing.total_cmp(&other.failing);
        first
            .then(self.loss.total_cmp(&other.loss))
            .then(self.tie_break.total_cmp(&other.tie_break))
    }

    pub fn ties(self, other: Self) -> bool {
        self.failing == other.failing && self.loss == other.loss
    }
}

impl Criterion {
    /// Its name in `comparison.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::EvaluationsToGoal => "evaluations to the goal",
            Self::BestValue => "best value",
            Self::Accuracy => "search accuracy",
        }
    }

    /// By success rate and then ERT, or without a success by the median best value; by that alone
    /// under a fixed budget; or by mean accuracy and then the fewest features.
    pub(crate) fn standing(self, cell: &CellSummary) -> Standing {
        let minima = cell.minima();
        match self {
            Self::EvaluationsToGoal if minima.successes() > 0 => Standing {
                failing: -minima.share(Outcome::Success),
                loss: 0.0,
                tie_break: minima.ert(),
            },
            Self::EvaluationsToGoal | Self::BestValue => {
                Standing { failing: 0.0, loss: minima.median_best(), tie_break: 0.0 }
            }
            Self::Accuracy => Standing {
                failing: 0.0,
                loss: -self.score(cell),
                tie_break: cell.selections().mean_features(),
            },
        }
    }

    /// The value of each run, for a cell that keeps them.
    pub(crate) fn values(self, cell: &CellSummary) -> Vec<f64> {
        let samples = cell.minima().samples().iter();
        match self {
            Self::EvaluationsToGoal => samples.map(Sample::evaluations_to_goal).collect(),
            Self::BestValue => samples.map(|sample| sample.best).collect(),
            Self::Accuracy => cell.selections().choices.iter().map(|c| c.accuracy).collect(),
        }
    }

    /// What ranks a cell in a comparison: ERT, the median best value, or mean accuracy.
    pub(crate) fn score(self, cell: &CellSummary) -> f64 {
        match self {
            Self::EvaluationsToGoal => cell.minima().cost / cell.successes() as f64,
            Self::BestValue => cell.minima().median_best(),
            // Rounded, so that equal totals tie whatever the order of their sum.
            Self::Accuracy => (cell.selections().mean_accuracy * 1e12).round() / 1e12,
        }
    }

    pub(crate) fn more_is_better(self) -> bool {
        self == Self::Accuracy
    }
}
