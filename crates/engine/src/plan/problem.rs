//! The problems that an experiment's entries stand for.

use serde::{Deserialize, Serialize};

use crate::experiment::{Experiment, ProblemEntry};

/// What is known of a data set without its files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatasetFacts {
    pub label: String,
    /// Of each file.
    pub sha256: Vec<String>,
    pub rows: usize,
    pub target: String,
    pub features: Vec<String>,
    pub classes: Vec<String>,
    /// What was left out, imputed or sampled.
    pub notes: Vec<String>,
}

/// A landscape in one number of dimensions, or a data set.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Its position in [`Experiment::problems`].
    pub entry: usize,
    pub label: String,
    /// The label, with the dimensions if the entry has several.
    pub title: String,
    pub dims: usize,
    /// −∞ for a data set.
    pub goal: f64,
    /// The text that seeds its runs.
    pub(super) identity: String,
}

pub(super) fn expand(experiment: &Experiment, datasets: &[DatasetFacts]) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (entry, described) in experiment.problems.iter().enumerate() {
        let label = described.label().to_owned();
        match described {
            ProblemEntry::Landscape(landscape) => {
                for (&dims, &goal) in landscape.dims.iter().zip(&landscape.goals) {
                    let is_alone = landscape.dims.len() == 1;
                    problems.push(Problem {
                        entry,
                        label: label.clone(),
                        title: if is_alone { label.clone() } else { format!("{label} {dims}-D") },
                        dims,
                        goal,
                        identity: landscape.identity(dims),
                    });
                }
            }
            ProblemEntry::Dataset(_) => {
                let DatasetFacts { rows, features, .. } = &datasets[entry];
                problems.push(Problem {
                    entry,
                    title: label.clone(),
                    label,
                    dims: features.len(),
                    goal: f64::NEG_INFINITY,
                    // The same table gives the same search, whatever file it came in.
                    identity: format!("table {rows} {}", features.len()),
                });
            }
        }
    }
    problems
}
