//! Reduces a sorted stream of runs to a summary of each cell, holding one cell's runs at a time.

use swarm_core::Outcome;

use super::statistics::{Z95, mean_and_sd, quartiles, sorted, wilson};
use crate::plan::Plan;
use crate::store::{Nested, Run};

/// A cell's curves are drawn from its first runs, up to this many.
pub const MOST_CURVE_RUNS: usize = 10_000;

/// What comparisons need of a run.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub best: f64,
    /// The evaluations to the goal or, if it was not reached, those of the whole budget.
    pub cost: u64,
    pub goal_iteration: Option<u32>,
}

impl Sample {
    /// Infinite for a failed run.
    pub fn evaluations_to_goal(&self) -> f64 {
        self.goal_iteration.map_or(f64::INFINITY, |_| self.cost as f64)
    }
}

/// Undefined figures are NaN.
#[derive(Clone, Debug)]
pub struct CellSummary {
    pub runs: u64,
    /// In the order of [`Outcome::ALL`].
    outcomes: [u32; 4],
    /// Successes in iteration 0, before anything moved.
    pub instant_successes: u32,
    pub mean_iterations: f64,
    pub sd_iterations: f64,
    /// The sum of [`Sample::cost`].
    pub cost: f64,
    pub mean_best: f64,
    pub sd_best: f64,
    pub best_quartiles: [f64; 3],
    detail: Option<Box<Detail>>,
}

/// What only some experiments, or some cells, need.
#[derive(Clone, Debug, Default)]
pub struct Detail {
    /// Kept for an entry of one setting, and when there are curves.
    pub samples: Vec<Sample>,
    /// Quartiles at each checkpoint.
    pub best_curve: Vec<[f64; 3]>,
    pub spread_curve: Vec<[f64; 3]>,
    /// Each run's accuracy and mask.
    pub selections: Vec<(f64, String)>,
    pub nested: Vec<Nested>,
}

impl CellSummary {
    pub fn count(&self, outcome: Outcome) -> u64 {
        self.outcomes[outcome as usize].into()
    }

    pub fn share(&self, outcome: Outcome) -> f64 {
        self.count(outcome) as f64 / self.runs as f64
    }

    pub fn successes(&self) -> u64 {
        self.count(Outcome::Success)
    }

    pub fn success_interval(&self) -> [f64; 2] {
        wilson(self.successes(), self.runs, Z95)
    }

    /// The expected running time: the evaluations of all runs over the successes.
    pub fn ert(&self) -> f64 {
        if self.successes() == 0 { f64::NAN } else { self.cost / self.successes() as f64 }
    }

    pub fn median_best(&self) -> f64 {
        self.best_quartiles[1]
    }

    pub fn detail(&self) -> &Detail {
        static NONE: Detail = Detail {
            samples: Vec::new(),
            best_curve: Vec::new(),
            spread_curve: Vec::new(),
            selections: Vec::new(),
            nested: Vec::new(),
        };
        self.detail.as_deref().unwrap_or(&NONE)
    }
}

impl Detail {
    /// The most accurate mask of any run; of equals, the smallest, and then the first.
    pub fn best_selection(&self) -> Option<&(f64, String)> {
        self.selections
            .iter()
            .min_by(|a, b| b.0.total_cmp(&a.0).then(mask_size(&a.1).cmp(&mask_size(&b.1))))
    }

    pub fn mean_features(&self) -> f64 {
        mean_and_sd(self.selections.iter().map(|(_, mask)| mask_size(mask) as f64)).0
    }

    pub fn nested_accuracy(&self) -> f64 {
        mean_and_sd(self.nested.iter().map(Nested::accuracy)).0
    }

    /// The accuracy of always answering the commonest class; NaN without a nested estimate.
    pub fn majority_share(&self) -> f64 {
        let share = |nested: &Nested| {
            let largest =
                nested.confusion.iter().map(|row| row.iter().sum::<u32>()).max().unwrap_or(0);
            f64::from(largest) / f64::from(nested.rows())
        };
        self.nested.first().map_or(f64::NAN, share)
    }

    pub fn all_features_accuracy(&self) -> f64 {
        self.nested.first().map_or(f64::NAN, Nested::all_features_accuracy)
    }
}

fn mask_size(mask: &str) -> usize {
    mask.matches('1').count()
}

pub struct Tally<'a> {
    plan: &'a Plan,
    cells: Vec<CellSummary>,
    /// The rest belongs to the cell after those.
    outcomes: [u32; 4],
    detail: Detail,
    curves: Vec<[Vec<f64>; 2]>,
}

impl<'a> Tally<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let cells = Vec::with_capacity(plan.cell_count());
        Self { plan, cells, outcomes: [0; 4], detail: Detail::default(), curves: Vec::new() }
    }

    /// Runs come sorted by cell. Any beyond the plan's `runs` do not count.
    pub fn add(&mut self, run: &Run) {
        if run.run >= self.plan.experiment.runs {
            return;
        }
        self.close_cells_before(run.cell as usize);
        let population = run.evaluations / (run.iterations + 1);
        let cost =
            run.goal_iteration.map_or(run.evaluations, |iteration| population * (iteration + 1));
        self.detail.samples.push(Sample {
            best: run.best,
            cost,
            goal_iteration: run.goal_iteration.map(|at| at as u32),
        });
        match run.outcome {
            Some(outcome) => self.outcomes[outcome as usize] += 1,
            None => self.detail.selections.push((run.best, run.mask.clone())),
        }
        self.detail.nested.extend(run.nested.as_deref().cloned());
        if !run.best_curve.is_empty() && self.curves.len() < MOST_CURVE_RUNS {
            self.curves.push([run.best_curve.clone(), run.spread_curve.clone()]);
        }
    }

    pub fn finish(mut self) -> Vec<CellSummary> {
        self.close_cells_before(self.plan.cell_count());
        self.cells
    }

    fn close_cells_before(&mut self, cell: usize) {
        while self.cells.len() < cell {
            let summary = self.close_cell();
            self.cells.push(summary);
        }
    }

    fn close_cell(&mut self) -> CellSummary {
        let (mut detail, curves) =
            (std::mem::take(&mut self.detail), std::mem::take(&mut self.curves));
        let bands = |which: usize| {
            let band =
                |at: usize| quartiles(&sorted(curves.iter().map(|curves| curves[which][at])));
            (0..curves.first().map_or(0, |first| first[which].len())).map(band).collect()
        };
        (detail.best_curve, detail.spread_curve) = (bands(0), bands(1));
        let bests = detail.samples.iter().map(|sample| sample.best);
        let iterations = detail.samples.iter().filter_map(|sample| sample.goal_iteration);
        let (mean_iterations, sd_iterations) = mean_and_sd(iterations.clone().map(f64::from));
        let (mean_best, sd_best) = mean_and_sd(bests.clone());
        let experiment = &self.plan.experiment;
        let is_alone = self.plan.block_of(self.cells.len()).cells.len() == 1;
        CellSummary {
            runs: detail.samples.len() as u64,
            outcomes: std::mem::take(&mut self.outcomes),
            instant_successes: iterations.filter(|&iteration| iteration == 0).count() as u32,
            mean_iterations,
            sd_iterations,
            cost: detail.samples.iter().map(|sample| sample.cost as f64).sum(),
            mean_best,
            sd_best,
            best_quartiles: quartiles(&sorted(bests)),
            detail: (is_alone || experiment.curves || experiment.selects_features())
                .then(|| Box::new(detail)),
        }
    }
}
