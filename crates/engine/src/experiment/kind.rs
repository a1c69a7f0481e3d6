//! The kinds of problem, and what each means for the rest of an experiment.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    Landscape,
    Dataset,
}

pub struct Conventions {
    /// The name of its entries in a file, and of its column in tables.
    pub key: &'static str,
    /// Its name in a sentence.
    pub noun: &'static str,
    /// What one of its `dims` is called.
    pub coordinate: &'static str,
    pub has_goal: bool,
    /// The defaults of these keys.
    pub iterations: u64,
    pub curves: bool,
    /// What a `[[published]]` table may give.
    pub measures: &'static [&'static str],
}

impl ProblemKind {
    pub const ALL: [Self; 2] = [Self::Landscape, Self::Dataset];

    pub fn conventions(self) -> &'static Conventions {
        match self {
            Self::Landscape => &Conventions {
                key: "landscape",
                noun: "landscape",
                coordinate: "dimension",
                has_goal: true,
                iterations: 4000,
                curves: false,
                measures: &["success_rate", "mean_iterations", "ert", "mean_best", "sd_best"],
            },
            Self::Dataset => &Conventions {
                key: "dataset",
                noun: "data set",
                coordinate: "feature",
                has_goal: false,
                iterations: 100,
                curves: true,
                measures: &["mean_accuracy", "sd_accuracy"],
            },
        }
    }
}
