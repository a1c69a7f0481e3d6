//! Points that a run keeps with their values, by which a function can be known again.

use itertools::Itertools;
use swarm_core::View;

use crate::store::Run;

/// The runs of a cell that keep any.
pub const SAMPLED_RUNS: u32 = 4;
/// Of the first population, which lies all over the domain.
const FIRST_MEMBERS: usize = 6;
/// The most that are evaluated again on each problem.
const MOST_CHECKED: usize = 60;

/// Keeps some of the first points, and then the best, which steers the run, ever less often.
pub fn sample(view: &View<'_>, samples: &mut Vec<f64>) {
    if view.iteration == 0 {
        for member in 0..view.positions.layout.count.min(FIRST_MEMBERS) {
            samples.push(view.evaluator.own_values()[member]);
            samples.extend(view.positions.point(member));
        }
    }
    if view.iteration.is_power_of_two() || view.next_evaluations.is_none() {
        samples.push(view.evaluator.best());
        samples.extend(view.evaluator.best_position());
    }
}

#[derive(Clone, Debug)]
pub struct Sample {
    pub run: u32,
    pub value: f64,
    pub point: Vec<f64>,
}

impl Sample {
    pub fn all_of(run: &Run, dims: usize) -> impl Iterator<Item = Self> {
        let numbers = run.minimum().map_or(&[][..], |minimum| &minimum.samples);
        numbers.chunks_exact(1 + dims).map(|numbers| Self {
            run: run.run,
            value: numbers[0],
            point: numbers[1..].into(),
        })
    }

    /// From the least value to the greatest, evenly by rank.
    pub fn spread(mut all: Vec<Self>) -> Vec<Self> {
        all.sort_by(|a, b| a.value.total_cmp(&b.value));
        all.dedup_by(|a, b| a.point == b.point);
        let count = all.len().min(MOST_CHECKED);
        let rank = |at: usize| at * (all.len() - 1) / (count - 1).max(1);
        (0..count).map(|at| all[rank(at)].clone()).collect_vec()
    }

    /// The last digits of a sum may depend on the machine. `typical` is the size of most values.
    pub fn agrees(&self, value: f64, typical: f64) -> bool {
        // A run holds NaN as +∞.
        let value = if value.is_nan() { f64::INFINITY } else { value };
        let slack = 1e-11 * self.value.abs().min(value.abs()) + 1e-14 * typical;
        value == self.value || (value - self.value).abs() <= slack
    }
}
