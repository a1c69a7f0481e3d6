//! A cell's runs on a data set, summed up.

use engine::store::{Nested, Selection};
use itertools::Itertools;

use crate::Analysis;
use crate::statistics::{Z95, mean_and_sd, wilson};
use crate::tally::Curves;

/// What one search chose.
#[derive(Clone, Debug)]
pub struct Choice {
    pub accuracy: f64,
    pub mask: String,
}

impl Choice {
    fn size(&self) -> usize {
        self.mask.matches('1').count()
    }
}

/// Undefined figures are NaN.
#[derive(Clone, Debug)]
pub struct Selections {
    pub mean_accuracy: f64,
    pub sd_accuracy: f64,
    pub choices: Vec<Choice>,
    pub nested: Vec<Nested>,
    /// Quartiles at each checkpoint.
    pub accuracy_curve: Vec<[f64; 3]>,
}

impl Selections {
    /// The most accurate of any run; of equals, the smallest, and then the first.
    pub fn best(&self) -> Option<&Choice> {
        self.choices
            .iter()
            .min_by(|a, b| b.accuracy.total_cmp(&a.accuracy).then(a.size().cmp(&b.size())))
    }

    pub fn best_accuracy(&self) -> f64 {
        self.best().map_or(f64::NAN, |best| best.accuracy)
    }

    pub fn mean_features(&self) -> f64 {
        mean_and_sd(self.choices.iter().map(|choice| choice.size() as f64)).0
    }

    pub fn nested_accuracy(&self) -> f64 {
        mean_and_sd(self.nested.iter().map(Nested::accuracy)).0
    }

    /// The nested accuracy, between the ends of its Wilson interval over the held-out rows.
    pub fn nested_interval(&self) -> [f64; 3] {
        let accuracy = self.nested_accuracy();
        let rows = self.nested.first().map_or(0, Nested::rows);
        let [low, high] = wilson((accuracy * f64::from(rows)).round() as u64, rows.into(), Z95);
        [low, accuracy, high]
    }

    /// The accuracy of always answering the commonest class; NaN without a nested estimate.
    pub fn majority_share(&self) -> f64 {
        let share = |nested: &Nested| {
            let largest = nested.confusion.iter().map(|row| row.iter().sum::<u32>()).max();
            f64::from(largest.unwrap_or(0)) / f64::from(nested.rows())
        };
        self.nested.first().map_or(f64::NAN, share)
    }

    /// Whether the nested accuracy is not clearly above that.
    pub fn may_tell_nothing(&self) -> bool {
        self.nested_interval()[0] <= self.majority_share()
    }

    pub fn all_features_accuracy(&self) -> f64 {
        self.nested.first().map_or(f64::NAN, Nested::all_features_accuracy)
    }
}

#[derive(Default)]
pub(crate) struct SelectionsTally {
    choices: Vec<Choice>,
    nested: Vec<Nested>,
    curves: Curves,
}

impl SelectionsTally {
    pub fn add(&mut self, run: &Selection) {
        self.choices.push(Choice { accuracy: run.accuracy, mask: run.mask.clone() });
        self.nested.extend(run.nested.as_deref().cloned());
        self.curves.add(&run.accuracy_curve);
    }

    pub fn finish(self) -> Selections {
        let Self { choices, nested, curves } = self;
        let (mean_accuracy, sd_accuracy) =
            mean_and_sd(choices.iter().map(|choice| choice.accuracy));
        Selections {
            mean_accuracy,
            sd_accuracy,
            choices,
            nested,
            accuracy_curve: curves.quartiles(),
        }
    }
}

/// How often each feature was chosen in some searches.
#[derive(Clone, Debug)]
pub struct Usage {
    pub searches: usize,
    pub times: Vec<usize>,
}

impl Usage {
    fn of<'a>(masks: impl Iterator<Item = &'a String>, features: usize) -> Self {
        let mut usage = Self { searches: 0, times: vec![0; features] };
        for mask in masks {
            usage.searches += 1;
            for (times, bit) in usage.times.iter_mut().zip(mask.chars()) {
                *times += usize::from(bit == '1');
            }
        }
        usage
    }
}

impl Analysis {
    /// The names of the features that a mask of a problem chooses.
    pub fn chosen<'a>(&'a self, problem: usize, mask: &str) -> Vec<&'a str> {
        let names = self.plan.datasets[problem].features.iter().zip(mask.chars());
        names.filter(|&(_, bit)| bit == '1').map(|(name, _)| name.as_str()).collect()
    }

    /// Over a problem's featured cells: in the outer folds, and in the runs on the whole table.
    pub fn feature_usage(&self, problem: usize) -> [Usage; 2] {
        let features = self.plan.problems[problem].dims;
        let cells = self.featured_cells(problem).into_iter();
        let cells = cells.map(|id| self.cells[id].selections()).collect_vec();
        let of_folds = cells.iter().flat_map(|cell| &cell.nested).flat_map(|nested| &nested.masks);
        let of_runs = cells.iter().flat_map(|cell| &cell.choices).map(|choice| &choice.mask);
        [Usage::of(of_folds, features), Usage::of(of_runs, features)]
    }
}
