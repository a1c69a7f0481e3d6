//! What a map can show of a cell.

use analysis::CellSummary;
use analysis::statistics::mean_interval;
use chart::{Axis, ColourScale};
use swarm_core::{Fate, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Success,
    Iterations,
    Ert,
    Best,
    Failure,
    Accuracy,
    Features,
    /// Where the runs of an adaptive map went.
    Runs,
}

pub struct Words {
    /// In file names.
    pub name: &'static str,
    pub title: &'static str,
    /// Of an axis or a colour bar.
    pub label: &'static str,
}

impl Measure {
    pub fn words(self) -> Words {
        let [name, title, label] = match self {
            Self::Success => ["success", "Success rate", "share of runs that reach the goal"],
            Self::Iterations => {
                ["iterations", "Mean iterations", "mean iterations of successful runs"]
            }
            Self::Ert => ["ert", "Expected running time", "ERT (evaluations a success)"],
            Self::Best => ["best", "Median best value", "median best value"],
            Self::Failure => ["failures", "Why runs failed", "commonest failure"],
            Self::Accuracy => ["accuracy", "Search accuracy", "mean search accuracy"],
            Self::Features => ["features", "Features chosen", "mean number of features"],
            Self::Runs => ["runs", "Runs", "runs in the cell"],
        };
        Words { name, title, label }
    }

    /// NaN where there is none. A failure is a position among the classes of [`Self::colour`].
    pub fn of(self, cell: &CellSummary) -> f64 {
        let minima = cell.minima();
        match self {
            Self::Success => minima.share(Outcome::Success),
            Self::Iterations => minima.mean_iterations,
            Self::Ert => minima.ert(),
            Self::Best => minima.median_best(),
            Self::Failure if cell.runs == 0 => f64::NAN,
            Self::Failure => {
                minima.commonest_failure().map_or(0.0, |fate| f64::from(fate as u8 + 1))
            }
            Self::Accuracy => cell.selections().mean_accuracy,
            Self::Features => cell.selections().mean_features(),
            Self::Runs => cell.runs as f64,
        }
    }

    /// The value between the ends of its [band](Self::band), which are NaN where there is none.
    pub fn with_band(self, cell: &CellSummary) -> [f64; 3] {
        let minima = cell.minima();
        let value = self.of(cell);
        match self {
            Self::Success => {
                let [low, high] = minima.success_interval();
                [low, value, high]
            }
            Self::Iterations => mean_interval(value, minima.sd_iterations, minima.successes())
                .map(|end| if end < 0.0 { 0.0 } else { end }),
            Self::Best => minima.best_quartiles,
            Self::Accuracy => mean_interval(value, cell.selections().sd_accuracy, cell.runs),
            Self::Ert | Self::Failure | Self::Features | Self::Runs => [f64::NAN, value, f64::NAN],
        }
    }

    /// What the band around a line is.
    pub fn band(self) -> Option<&'static str> {
        match self {
            Self::Success | Self::Iterations | Self::Accuracy => Some("band: 95% interval"),
            Self::Best => Some("band: quartiles"),
            Self::Ert | Self::Failure | Self::Features | Self::Runs => None,
        }
    }

    /// `negative` says whether any value is below 0, which rules out a log scale.
    pub fn colour(self, negative: bool) -> ColourScale {
        let label = self.words().label;
        match self {
            Self::Success => ColourScale::sequential(label).with_range(0.0, 1.0),
            Self::Accuracy | Self::Features | Self::Runs => ColourScale::sequential(label),
            Self::Iterations | Self::Ert | Self::Best => {
                ColourScale { log: !negative, ..ColourScale::reversed(label) }
            }
            Self::Failure => {
                let classes = ["none failed"].into_iter().chain(Fate::ALL.map(Fate::name));
                ColourScale::classes(label, classes.map(Into::into).collect())
            }
        }
    }

    pub fn axis(self, negative: bool) -> Axis {
        let label = self.words().label;
        match self {
            Self::Success => Axis::linear(label).with_range(0.0, 1.0),
            Self::Failure => Axis::linear("share of runs").with_range(0.0, 1.0),
            Self::Ert | Self::Best if !negative => Axis::log(label),
            _ => Axis::linear(label),
        }
    }
}
