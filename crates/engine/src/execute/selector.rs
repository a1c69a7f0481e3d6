//! Runs on a data set: a choice of features, and nested cross-validation around it.

use std::path::PathBuf;
use std::sync::Arc;

use feature_select::{FoldOrder, Folds, Svm, Table};
use itertools::Itertools;
use lanes::Seed;
use rayon::prelude::*;

use super::chooser::{CHOICE_WORK, Choice, Chooser};
use super::runnable::{Context, ReadyCell, Runnable};
use crate::experiment::DatasetEntry;
use crate::plan::{DatasetFacts, GroupFacts, sha256};
use crate::store::{Found, Nested, Run, Selection};
use crate::text::count;
use crate::{Control, Error, Nature, Result};

pub struct Selector {
    table: Arc<Table>,
    svm: Svm,
    whole: Chooser,
    outer: Vec<OuterFold>,
    nested_runs: u32,
}

struct OuterFold {
    chooser: Chooser,
    test: Vec<usize>,
}

/// An outer fold's choice, and the classes that it and all features give the held-out rows.
struct Predictions {
    mask: String,
    with_chosen: Vec<usize>,
    with_all: Vec<usize>,
}

impl Selector {
    pub fn load(
        entry: &DatasetEntry,
        seed: u64,
        control: &Control,
    ) -> Result<(Self, DatasetFacts)> {
        let table = entry.read_table()?;
        let scoring = &entry.scoring;
        let svm = entry.svm(&table)?.with_level(control.level);
        let chooser = |rows| Chooser::new(&table, rows, scoring, svm, seed);
        let mut splits = Vec::new();
        if scoring.nested > 0 {
            let order = FoldOrder::Shuffled(Seed(seed).named("outer folds"));
            let folds = Folds::new(&table, &table.all_rows(), scoring.outer_folds, order)?;
            splits.extend((0..folds.count()).map(|fold| folds.split(fold)));
        }
        let fold = |(train, test)| {
            control.check()?;
            Ok(OuterFold { chooser: chooser(train)?, test })
        };
        let outer = control.install(|| splits.into_par_iter().map(fold).collect::<Result<_>>())?;
        let whole = chooser(table.all_rows())?;
        let facts = facts(entry, &table)?;
        Ok((Self { table, svm, whole, outer, nested_runs: scoring.nested }, facts))
    }

    fn commonest_class(&self) -> usize {
        self.table.class_sizes(&self.table.all_rows()).into_iter().position_max().unwrap_or(0)
    }

    fn nested(&self, cell: &ReadyCell, seed: Seed, context: Context<'_>) -> Result<Nested> {
        let predict_fold = |(number, fold): (usize, &OuterFold)| -> Result<Predictions> {
            let seed = seed.named("outer fold").child(number as u64);
            let Choice { mask, selection, .. } = fold.chooser.choose(cell, seed, context)?;
            let predict = |mask: &[bool]| {
                // A fold's own commonest class would be the one that its held-out rows lack.
                if !mask.contains(&true) {
                    return Ok(vec![self.commonest_class(); fold.test.len()]);
                }
                self.svm.fit_predict(
                    &self.table,
                    mask,
                    &fold.chooser.rows,
                    &fold.test,
                    context.stop,
                )
            };
            let (with_chosen, with_all) =
                rayon::join(|| predict(&mask), || predict(&vec![true; mask.len()]));
            Ok(Predictions { mask: selection.mask, with_chosen: with_chosen?, with_all: with_all? })
        };
        let folds = self.outer.par_iter().enumerate().map(predict_fold);
        let folds: Vec<_> = folds.collect::<Result<_>>()?;
        let classes = self.table.classes().len();
        let mut nested = Nested {
            confusion: vec![vec![0; classes]; classes],
            all_features_by_class: vec![0; classes],
            ..Nested::default()
        };
        for (fold, predictions) in self.outer.iter().zip(folds) {
            for (at, &row) in fold.test.iter().enumerate() {
                let class = self.table.labels()[row];
                nested.confusion[class][predictions.with_chosen[at]] += 1;
                nested.all_features_by_class[class] += u32::from(predictions.with_all[at] == class);
            }
            nested.masks.push(predictions.mask);
        }
        nested.all_features_correct = nested.all_features_by_class.iter().sum();
        Ok(nested)
    }
}

impl Runnable for Selector {
    fn nature(&self) -> Nature {
        Nature { is_costly: true, ..Nature::PLAIN }
    }

    fn work(&self, run: u32) -> u64 {
        let nested_choices = if run < self.nested_runs { self.outer.len() } else { 0 };
        CHOICE_WORK * (1 + nested_choices as u64)
    }

    fn run(&self, cell: &ReadyCell, run: u32, context: Context<'_>) -> Result<Run> {
        let seed = cell.seed(run);
        let (choice, nested) = rayon::join(
            || self.whole.choose(cell, seed, context),
            || (run < self.nested_runs).then(|| self.nested(cell, seed, context)).transpose(),
        );
        let Choice { selection, record, .. } = choice?;
        let found = Found::Selection(Selection { nested: nested?.map(Box::new), ..selection });
        Ok(match record {
            Some(record) => cell.stored(run, &record, found),
            None => Run { cell: cell.id, run, iterations: 0, evaluations: 0, population: 0, found },
        })
    }
}

fn facts(entry: &DatasetEntry, table: &Table) -> Result<DatasetFacts> {
    let hash = |path: &PathBuf| match std::fs::read(path) {
        Ok(bytes) => Ok(sha256(&bytes)),
        Err(error) => Err(Error::reading(path, error)),
    };
    let rows = table.row_count();
    let mut notes = table.note_on_giveaways().into_iter().chain(entry.notes(table)).collect_vec();
    if rows > entry.scoring.sample {
        notes.push(format!(
            "the SVM compares sets of features on a sample of {} (set by `sample`); held-out \
             accuracy uses all {}",
            count(entry.scoring.sample, "row"),
            count(rows, "row")
        ));
    }
    let groups = table.groups();
    let class_worth = |class| groups.worth((0..rows).filter(|&row| table.labels()[row] == class));
    Ok(DatasetFacts {
        label: entry.label.clone(),
        sha256: entry.paths().iter().map(hash).collect::<Result<_>>()?,
        rows,
        target: table.target(),
        features: table.features().iter().map(|feature| feature.name.clone()).collect(),
        classes: table.classes().to_vec(),
        notes,
        is_balanced: entry.scoring.is_balanced(table),
        groups: (groups.count() < rows).then(|| GroupFacts {
            count: groups.count(),
            column: groups.column().map(Into::into),
            worth: groups.worth(0..rows),
            class_worth: (0..table.classes().len()).map(class_worth).collect(),
        }),
    })
}
