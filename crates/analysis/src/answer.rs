//! What a selection answers: which features to keep, and how well they do on new rows.

use engine::plan::DatasetFacts;
use engine::store::Nested;
use itertools::Itertools;

use crate::statistics::{Z95, mean_and_sd, wilson_of};
use crate::{Analysis, Choice, Selections, Usage};

/// A feature that more than this share of the outer folds chose too is steady.
const STEADY: f64 = 0.6;

/// That of one cell's best run. Undefined figures are NaN.
#[derive(Clone, Debug)]
pub struct Answer<'a> {
    pub facts: &'a DatasetFacts,
    pub choice: &'a Choice,
    /// The most important first.
    pub kept: Vec<Kept<'a>>,
    /// How often the outer folds chose each feature of the table.
    pub usage: Usage,
    pub plain: HeldOut,
    /// With each class counting the same.
    pub balanced: HeldOut,
    pub classes: Vec<Class<'a>>,
}

#[derive(Clone, Debug)]
pub struct Kept<'a> {
    pub name: &'a str,
    /// Its share of what the kept features explain, where tests chose them.
    pub importance: f64,
    /// The outer folds that chose it too.
    pub folds: usize,
    pub may_be_luck: bool,
}

/// Accuracies on the rows that the outer folds held out.
#[derive(Clone, Copy, Debug)]
pub struct HeldOut {
    /// With the chosen features, between the ends of its 95% interval.
    pub nested: [f64; 3],
    pub all_features: f64,
    /// That of always answering the commonest class.
    pub guessing: f64,
}

#[derive(Clone, Debug)]
pub struct Class<'a> {
    pub name: &'a str,
    pub rows: u32,
    /// Between the ends of its 95% interval.
    pub recall: [f64; 3],
}

impl HeldOut {
    pub fn may_tell_nothing(&self) -> bool {
        self.nested[0] <= self.guessing
    }

    pub fn all_do_better(&self) -> bool {
        // Equal counts may differ by rounding.
        self.all_features > self.nested[1] + 1e-9
    }

    /// Both figures are taken to be as uncertain as the nested one.
    pub fn all_do_clearly_better(&self) -> bool {
        let [_, nested, high] = self.nested;
        self.all_features > nested + std::f64::consts::SQRT_2 * (high - nested)
    }
}

impl<'a> Answer<'a> {
    /// None for a cell without a run on a data set.
    pub fn of(analysis: &'a Analysis, cell: usize) -> Option<Self> {
        let selections = analysis.cells[cell].selections();
        let choice = selections.best()?;
        let facts = &analysis.plan.datasets[analysis.plan.block_of(cell).problem];
        let masks = selections.nested.iter().flat_map(|nested| &nested.masks);
        let usage = Usage::of(masks, facts.features.len());
        let classes = classes(selections, facts);
        Some(Self {
            kept: kept(choice, &usage, facts),
            plain: plain(selections, facts, &classes),
            balanced: balanced(selections, &classes),
            facts,
            choice,
            usage,
            classes,
        })
    }

    /// That of the problem's [leading cell](Self::leading_cell).
    pub fn leading(analysis: &'a Analysis, problem: usize) -> Option<Self> {
        Self::of(analysis, Self::leading_cell(analysis, problem)?)
    }

    /// The cell that answers for a problem: the best of the first algorithm entry.
    pub fn leading_cell(analysis: &Analysis, problem: usize) -> Option<usize> {
        let mut blocks = analysis.plan.blocks_on(problem);
        blocks.find_map(|block| analysis.best_cell(block.cells.clone())).map(|best| best.cell)
    }

    /// By the data set's own score.
    pub fn held_out(&self) -> &HeldOut {
        if self.facts.is_balanced { &self.balanced } else { &self.plain }
    }
}

fn kept<'a>(choice: &Choice, usage: &Usage, facts: &'a DatasetFacts) -> Vec<Kept<'a>> {
    let explained: f64 = choice.evidence.iter().map(|evidence| evidence.importance).sum();
    let features = choice.mask.chars().positions(|bit| bit == '1').enumerate();
    let kept = features.map(|(at, feature)| {
        let evidence = choice.evidence.get(at);
        let folds = usage.times[feature];
        let is_steady = usage.searches == 0 || folds as f64 > STEADY * usage.searches as f64;
        Kept {
            name: &facts.features[feature],
            importance: evidence.map_or(f64::NAN, |evidence| evidence.importance / explained),
            folds,
            may_be_luck: !is_steady || evidence.is_some_and(|evidence| !evidence.is_sure),
        }
    });
    kept.sorted_by(|a, b| b.importance.total_cmp(&a.importance).then(b.folds.cmp(&a.folds)))
        .collect()
}

/// Wilson's, for a share of so many independent rows.
fn interval(share: f64, worth: f64) -> [f64; 3] {
    let [low, high] = wilson_of(share * worth, worth, Z95);
    [low, share, high]
}

fn classes<'a>(selections: &Selections, facts: &'a DatasetFacts) -> Vec<Class<'a>> {
    let sizes = selections.nested.first().into_iter().flat_map(Nested::class_sizes);
    let class = |(at, (rows, recall)): (usize, (u32, f64))| {
        let worth = facts.groups.as_ref().map_or(rows.into(), |groups| groups.class_worth[at]);
        Class { name: &facts.classes[at], rows, recall: interval(recall, worth) }
    };
    sizes.zip(selections.recalls()).enumerate().map(class).collect()
}

fn plain(selections: &Selections, facts: &DatasetFacts, classes: &[Class<'_>]) -> HeldOut {
    let worth = facts.groups.as_ref().map_or(facts.rows as f64, |groups| groups.worth);
    let commonest = classes.iter().map(|class| class.rows).max();
    HeldOut {
        nested: interval(selections.nested_accuracy(), worth),
        all_features: selections.all_features_accuracy(),
        guessing: commonest.map_or(f64::NAN, |rows| f64::from(rows) / facts.rows as f64),
    }
}

/// Each end of the interval adds up the recalls' distances to theirs, as errors add (Zou and
/// Donner, 2008, doi:10.1002/sim.3095).
fn balanced(selections: &Selections, classes: &[Class<'_>]) -> HeldOut {
    let mean = selections.nested_balanced_accuracy();
    let reach = |end: usize| {
        let squares = classes.iter().map(|class| (class.recall[end] - class.recall[1]).powi(2));
        squares.sum::<f64>().sqrt() / classes.len() as f64
    };
    let with_all = selections.nested.first().map(Nested::all_features_recalls);
    HeldOut {
        nested: [mean - reach(0), mean, mean + reach(2)],
        all_features: mean_and_sd(with_all.unwrap_or_default().into_iter()).0,
        guessing: if classes.is_empty() { f64::NAN } else { 1.0 / classes.len() as f64 },
    }
}
