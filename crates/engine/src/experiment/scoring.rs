//! How the features of a data set are chosen and scored, whatever table they belong to.

use feature_select::{FoldOrder, MAX_COLUMNS, MAX_ROWS, Missing, Scaling, Svm, Table};
use itertools::Itertools;
use lanes::Seed;

use super::MAX_RUNS;
use super::item::Node;
use super::node::Fields;
use super::write::{Lines, numbers};
use crate::Result;

pub(super) const KEYS: &[&str] = &[
    "method",
    "score",
    "scale",
    "max_features",
    "folds",
    "fold_order",
    "c",
    "gamma",
    "sample",
    "nested",
    "outer_folds",
];

/// Classes are unequal if one has more than this many times the rows of another.
const MOST_IMBALANCE: usize = 2;
/// A class with fewer rows may be a slip, and does not make two others unequal.
const FEWEST_ROWS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Tests choose, and the algorithm searches only what they leave open.
    Screen,
    /// The algorithm searches all masks for the best score.
    Search,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// Balanced where the classes are unequal.
    Auto,
    Accuracy,
    Balanced,
}

const METHODS: &[(&str, Method)] = &[("screen", Method::Screen), ("search", Method::Search)];
const SCORES: &[(&str, Score)] =
    &[("auto", Score::Auto), ("accuracy", Score::Accuracy), ("balanced", Score::Balanced)];
const SCALES: &[(&str, bool)] = &[("robust", true), ("z", false)];
const FOLD_ORDERS: &[(&str, bool)] = &[("shuffled", false), ("cyclic", true)];

#[derive(Clone, Debug)]
pub struct Scoring {
    pub method: Method,
    pub score: Score,
    pub ranks_long_tails: bool,
    pub max_features: Option<usize>,
    pub folds: usize,
    /// Whether row i goes to fold i mod `folds`, in place of a stratified shuffle.
    pub cyclic: bool,
    pub c: f64,
    /// None is 1/k for k chosen features.
    pub gamma: Option<f64>,
    /// The most rows that a search sees.
    pub sample: usize,
    /// How many of each cell's runs also get a nested estimate.
    pub nested: u32,
    pub outer_folds: usize,
}

impl Scoring {
    pub fn is_balanced(&self, table: &Table) -> bool {
        let mut sizes = table.class_sizes(&table.all_rows());
        sizes.sort_unstable();
        let slips = sizes.partition_point(|&size| size < FEWEST_ROWS).min(sizes.len() - 2);
        let are_unequal = sizes[sizes.len() - 1] > MOST_IMBALANCE * sizes[slips];
        self.score == Score::Balanced || (self.score == Score::Auto && are_unequal)
    }

    pub(super) fn scaling(&self, missing: Missing) -> Scaling {
        Scaling { marks_gaps: missing == Missing::Mark, ranks_long_tails: self.ranks_long_tails }
    }

    /// The same for every algorithm and run of an experiment with this `seed`.
    pub fn fold_order(&self, seed: u64) -> FoldOrder {
        if self.cyclic { FoldOrder::Cyclic } else { FoldOrder::Shuffled(Seed(seed).named("folds")) }
    }

    pub(super) fn read(fields: Fields<'_>) -> Result<Self> {
        let gamma =
            |node: &Node| if node.is_word("auto") { Ok(None) } else { node.number().map(Some) };
        let sample = match fields.get("sample") {
            Some(node) if node.is_word("all") => MAX_ROWS as u64,
            _ => fields.whole("sample", 10..=MAX_ROWS as u64, 1500)?,
        };
        let most = fields.read("max_features", |node| node.whole(1..=MAX_COLUMNS as u64))?;
        let scoring = Self {
            method: pick(fields, "method", METHODS)?,
            score: pick(fields, "score", SCORES)?,
            ranks_long_tails: pick(fields, "scale", SCALES)?,
            max_features: most.map(|most| most as usize),
            folds: fields.whole("folds", 2..=1000, 10)? as usize,
            cyclic: pick(fields, "fold_order", FOLD_ORDERS)?,
            c: fields.read("c", Node::number)?.unwrap_or(1.0),
            gamma: fields.read("gamma", gamma)?.flatten(),
            sample: sample as usize,
            nested: fields.whole("nested", 0..=MAX_RUNS, 1)? as u32,
            outer_folds: fields.whole("outer_folds", 2..=100, 5)? as usize,
        };
        Svm::new(scoring.c, scoring.gamma).map_err(|error| fields.origin.error(error))?;
        Ok(scoring)
    }

    pub(super) fn write(&self, lines: &mut Lines) {
        lines.later_option("method", word(METHODS, self.method), "search");
        lines.later_option("score", word(SCORES, self.score), "accuracy");
        lines.later_option("scale", word(SCALES, self.ranks_long_tails), "z");
        if let Some(most) = self.max_features {
            lines.value("max_features", most);
        }
        lines.value("folds", self.folds);
        lines.text("fold_order", word(FOLD_ORDERS, self.cyclic));
        lines.value("c", numbers(&[self.c]));
        match self.gamma {
            Some(gamma) => lines.value("gamma", numbers(&[gamma])),
            None => lines.text("gamma", "auto"),
        }
        lines.value("sample", self.sample);
        lines.value("nested", self.nested);
        lines.value("outer_folds", self.outer_folds);
    }
}

/// The first choice is the default.
fn pick<T: Copy>(fields: Fields<'_>, key: &str, choices: &[(&str, T)]) -> Result<T> {
    Ok(fields.read(key, |node| node.pick(choices))?.unwrap_or(choices[0].1))
}

fn word<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> &'static str {
    choices.iter().find_or_first(|choice| choice.1 == value).map_or("", |choice| choice.0)
}
