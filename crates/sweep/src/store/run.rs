//! What is stored of one run.

use serde::{Deserialize, Serialize};
use swarm_core::Outcome;

/// The order of the fields is part of the format of `parts/`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub cell: u32,
    pub run: u32,
    /// None on a data set, which has no goal.
    pub outcome: Option<Outcome>,
    /// Iterations spent; for a failed run, its whole budget.
    pub iterations: u64,
    pub evaluations: u64,
    /// The first iteration whose best was below the goal.
    pub goal_iteration: Option<u64>,
    /// The least value; on a data set, the search's accuracy.
    pub best: f64,
    /// The best and the spread at each [checkpoint](crate::plan::checkpoints), if curves are on.
    pub best_curve: Vec<f64>,
    pub spread_curve: Vec<f64>,
    /// On a data set, a `1` for each chosen feature and a `0` for each other.
    pub mask: String,
    pub nested: Option<Box<Nested>>,
}

impl Run {
    pub fn key(&self) -> (u32, u32) {
        (self.cell, self.run)
    }

    pub fn outcome_name(&self) -> &'static str {
        self.outcome.map_or("finished", Outcome::name)
    }
}

/// A nested cross-validation: a whole search inside each outer fold, tested on rows it never saw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Nested {
    /// The mask that each outer fold's search chose.
    pub masks: Vec<String>,
    /// Held-out rows, by true class and then by predicted class.
    pub confusion: Vec<Vec<u32>>,
    /// Held-out rows that a model with all features got right, on the same outer folds.
    pub all_features_correct: u32,
}

impl Nested {
    pub fn rows(&self) -> u32 {
        self.confusion.iter().flatten().sum()
    }

    pub fn accuracy(&self) -> f64 {
        let correct: u32 = self.confusion.iter().enumerate().map(|(class, row)| row[class]).sum();
        f64::from(correct) / f64::from(self.rows())
    }

    pub fn all_features_accuracy(&self) -> f64 {
        f64::from(self.all_features_correct) / f64::from(self.rows())
    }
}
