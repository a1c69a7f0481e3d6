//! The table that papers print: each algorithm's mean and deviation on each problem, the best of
//! them, and which differ from that.

use itertools::Itertools;

use crate::comparison::{Contest, Pair};
use crate::statistics::{mean_and_sd, sorted};
use crate::{Analysis, Criterion};

/// Of the best values, or of the accuracies.
#[derive(Clone, Copy, Debug)]
pub struct Mean {
    pub algorithm: usize,
    pub mean: f64,
    pub sd: f64,
    pub place: Place,
}

/// Beside the entry with the best mean, by Mann–Whitney tests with Holm's correction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// It has that mean.
    Best,
    Worse,
    NotToldApart,
    /// Most of its runs are better, although its mean is not.
    BetterByRanks,
}

/// One for each contender. Where runs stop at the goal, all values below it count as equal.
pub fn means(contest: &Contest, analysis: &Analysis) -> Vec<Mean> {
    let criterion = analysis.criterion();
    let (shown, floor) = match criterion {
        Criterion::EvaluationsToGoal => {
            (Criterion::BestValue, analysis.plan.problems[contest.problem].goal)
        }
        _ => (criterion, f64::NEG_INFINITY),
    };
    let values = contest
        .contenders
        .iter()
        .map(|contender| shown.values(&analysis.cells[contender.cell]))
        .collect_vec();
    let sign = if criterion.more_is_better() { -1.0 } else { 1.0 };
    let losses = |values: &Vec<f64>| sorted(values.iter().map(|value| sign * value.max(floor)));
    let losses = values.iter().map(losses).collect_vec();
    let mean_losses =
        losses.iter().map(|losses| mean_and_sd(losses.iter().copied()).0).collect_vec();
    let best = mean_losses.iter().position_min_by(|a, b| a.total_cmp(b)).unwrap_or(0);
    let decided = Pair::all(&losses, false).iter().filter_map(Pair::decided).collect_vec();
    let mean = |(at, values): (usize, &Vec<f64>)| {
        let (mean, sd) = mean_and_sd(values.iter().copied());
        // Sums of the same accuracies in another order differ by rounding.
        let place =
            if (mean_losses[at] - mean_losses[best]).abs() <= 1e-13 * mean_losses[best].abs() {
                Place::Best
            } else if decided.contains(&[best, at]) {
                Place::Worse
            } else if decided.contains(&[at, best]) {
                Place::BetterByRanks
            } else {
                Place::NotToldApart
            };
        Mean { algorithm: contest.contenders[at].algorithm, mean, sd, place }
    };
    values.iter().enumerate().map(mean).collect()
}
