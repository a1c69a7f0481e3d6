//! How good a setting's runs on one problem are, and where that puts it among all the settings.

use std::cmp::Ordering;

use itertools::Itertools;

use super::Mark;
use crate::experiment::{Experiment, ProblemKind};
use crate::statistics::{quantile, sorted};

/// Less is better: by ERT and, without a success, by the median best value. Under a fixed budget
/// it is by that alone, and on a data set by the mean accuracy.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    ert: f64,
    loss: f64,
}

impl Score {
    pub fn of(marks: impl Iterator<Item = Mark> + Clone, experiment: &Experiment) -> Self {
        let successes = marks.clone().filter(|mark| mark.succeeded).count();
        if experiment.stop_at_goal && successes > 0 {
            let cost: f64 = marks.map(|mark| mark.cost as f64).sum();
            return Self { ert: cost / successes as f64, loss: 0.0 };
        }
        let losses = sorted(marks.map(|mark| mark.loss));
        let loss = match experiment.kind {
            ProblemKind::Landscape => quantile(&losses, 0.5),
            ProblemKind::Dataset => losses.iter().sum::<f64>() / losses.len() as f64,
        };
        // Adding 0 makes −0 tie with 0.
        Self { ert: f64::INFINITY, loss: loss + 0.0 }
    }

    pub fn order(&self, other: &Self) -> Ordering {
        self.ert.total_cmp(&other.ert).then(self.loss.total_cmp(&other.loss))
    }
}

/// Scores, in order.
#[derive(Clone, Debug)]
pub struct Field(Vec<Score>);

impl Field {
    pub fn of(scores: impl IntoIterator<Item = Score>) -> Self {
        Self(scores.into_iter().sorted_by(Score::order).collect())
    }

    /// From 1 for the best. Equals share their ranks.
    pub fn rank(&self, score: Score) -> f64 {
        let better = self.0.partition_point(|other| other.order(&score).is_lt());
        let no_worse = self.0.partition_point(|other| other.order(&score).is_le());
        (better + no_worse + 1) as f64 / 2.0
    }
}
