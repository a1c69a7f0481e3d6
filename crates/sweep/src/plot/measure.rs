//! What a map can show of a cell.

use chart::{Axis, ColourScale};
use swarm_core::Outcome;

use crate::analyse::CellSummary;
use crate::analyse::statistics::mean_interval;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Success,
    Iterations,
    Ert,
    Best,
    Failure,
    Accuracy,
    Features,
}

impl Measure {
    pub const OF_LANDSCAPES: &[Self] =
        &[Self::Success, Self::Iterations, Self::Ert, Self::Best, Self::Failure];
    pub const OF_DATASETS: &[Self] = &[Self::Accuracy, Self::Features];

    /// The name in file names, the title, and the label of an axis or a colour bar.
    pub fn words(self) -> [&'static str; 3] {
        match self {
            Self::Success => ["success", "Success rate", "share of runs that reach the goal"],
            Self::Iterations => {
                ["iterations", "Mean iterations", "mean iterations of successful runs"]
            }
            Self::Ert => ["ert", "Expected running time", "ERT (evaluations a success)"],
            Self::Best => ["best", "Median best value", "median best value"],
            Self::Failure => ["failures", "Why runs failed", "commonest failure"],
            Self::Accuracy => ["accuracy", "Search accuracy", "mean search accuracy"],
            Self::Features => ["features", "Features chosen", "mean number of features"],
        }
    }

    /// NaN where there is none.
    pub fn of(self, cell: &CellSummary) -> f64 {
        match self {
            Self::Success => cell.share(Outcome::Success),
            Self::Iterations => cell.mean_iterations,
            Self::Ert => cell.ert(),
            Self::Best => cell.median_best(),
            Self::Failure if cell.runs == 0 => f64::NAN,
            Self::Failure => {
                let failures =
                    Outcome::ALL.into_iter().skip(1).filter(|&outcome| cell.count(outcome) > 0);
                failures
                    .max_by_key(|&outcome| cell.count(outcome))
                    .map_or(0.0, |outcome| f64::from(outcome as u8))
            }
            Self::Accuracy => cell.mean_best,
            Self::Features => cell.detail().mean_features(),
        }
    }

    /// The value between the ends of its [band](Self::band), which are NaN where there is none.
    pub fn with_band(self, cell: &CellSummary) -> [f64; 3] {
        let ([low, high], value) = (cell.success_interval(), self.of(cell));
        match self {
            Self::Success => [low, value, high],
            Self::Iterations => mean_interval(value, cell.sd_iterations, cell.successes())
                .map(|end| if end < 0.0 { 0.0 } else { end }),
            Self::Best => cell.best_quartiles,
            Self::Accuracy => mean_interval(value, cell.sd_best, cell.runs),
            Self::Ert | Self::Failure | Self::Features => [f64::NAN, value, f64::NAN],
        }
    }

    /// What the band around a line is.
    pub fn band(self) -> &'static str {
        match self {
            Self::Success | Self::Iterations | Self::Accuracy => "; band: 95% interval",
            Self::Best => "; band: quartiles",
            Self::Ert | Self::Failure | Self::Features => "",
        }
    }

    /// `negative` says whether any value is below 0, which rules out a log scale.
    pub fn colour(self, negative: bool) -> ColourScale {
        let label = self.words()[2];
        match self {
            Self::Success => ColourScale::sequential(label).with_range(0.0, 1.0),
            Self::Accuracy | Self::Features => ColourScale::sequential(label),
            Self::Iterations | Self::Ert | Self::Best => {
                ColourScale { log: !negative, ..ColourScale::reversed(label) }
            }
            Self::Failure => {
                let failures = Outcome::ALL.into_iter().skip(1).map(Outcome::name);
                ColourScale::classes(
                    label,
                    ["none failed"].into_iter().chain(failures).map(Into::into).collect(),
                )
            }
        }
    }

    pub fn axis(self, negative: bool) -> Axis {
        match self {
            Self::Success => Axis::linear(self.words()[2]).with_range(0.0, 1.0),
            Self::Failure => Axis::linear("share of runs").with_range(0.0, 1.0),
            Self::Ert | Self::Best if !negative => Axis::log(self.words()[2]),
            _ => Axis::linear(self.words()[2]),
        }
    }
}
