//! Runs on a data set: searches for features, and nested cross-validation around them.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use feature_select::{FoldOrder, Folds, Scorer, Svm, Table, stratified_sample};
use landscape::Fault;
use lanes::{Level, Seed};
use rayon::prelude::*;
use swarm_core::masks::{self, Counted};
use swarm_core::{Record, View};

use super::recorder::Recorder;
use super::runnable::{Context, ReadyCell, Runnable, task};
use crate::experiment::DatasetEntry;
use crate::plan::{DatasetFacts, sha256};
use crate::store::{Found, Nested, Run, Selection};
use crate::text::count;
use crate::{Error, Nature, Result};

/// The steps in which one search moves the progress bar.
const SEARCH_WORK: u64 = 100;

/// A table with its scorers, whose caches serve every run.
pub struct Selector {
    table: Arc<Table>,
    svm: Svm,
    whole: Scorer,
    outer: Vec<OuterFold>,
    nested_runs: u32,
}

struct OuterFold {
    train: Vec<usize>,
    test: Vec<usize>,
    /// Sees rows of `train` only.
    scorer: Scorer,
}

/// An outer fold's choice, and the classes that it and all features give the held-out rows.
struct Predictions {
    mask: String,
    with_chosen: Vec<usize>,
    with_all: Vec<usize>,
}

impl Selector {
    pub fn load(entry: &DatasetEntry, seed: u64, level: Level) -> Result<(Self, DatasetFacts)> {
        let table = entry.read_table()?;
        let scoring = &entry.scoring;
        let svm = scoring.svm()?.with_level(level);
        let scorer = |rows: &[usize]| -> Result<Scorer> {
            let sample =
                stratified_sample(&table, rows, scoring.sample, Seed(seed).named("sample"));
            let folds = Folds::new(&table, &sample, scoring.folds, scoring.fold_order(seed))?;
            Ok(Scorer::new(&table, folds, svm))
        };
        let mut outer = Vec::new();
        if scoring.nested > 0 {
            let order = FoldOrder::Shuffled(Seed(seed).named("outer folds"));
            let folds = Folds::new(&table, &table.all_rows(), scoring.outer_folds, order)?;
            for (train, test) in (0..folds.count()).map(|fold| folds.split(fold)) {
                outer.push(OuterFold { scorer: scorer(&train)?, train, test });
            }
        }
        let whole = scorer(&table.all_rows())?;
        let facts = facts(entry, &table)?;
        Ok((Self { table, svm, whole, outer, nested_runs: scoring.nested }, facts))
    }

    fn search(
        &self,
        scorer: &Scorer,
        cell: &ReadyCell,
        seed: Seed,
        context: Context<'_>,
    ) -> Result<(Record, Selection)> {
        let counted = Counted(|masks: &[Vec<bool>]| -> Result<Vec<usize>, Fault> {
            let counts =
                masks.par_iter().with_max_len(1).map(|mask| scorer.score(mask, context.stop));
            Ok(counts.collect::<Result<_, _>>()?)
        });
        let domain = masks::domain(self.table.features().len());
        let task = task(&counted, &domain, cell.limits, context);
        let mut recorder = Recorder::new(cell.limits);
        let mut reported = 0;
        let mut observe = |view: &View<'_>| {
            let last = task.last_iteration(view.positions.layout.count);
            let done = match view.next_evaluations {
                Some(_) => (SEARCH_WORK * view.iteration / (last + 1)).clamp(reported, SEARCH_WORK),
                None => SEARCH_WORK,
            };
            context.done.fetch_add(done - reported, Ordering::Relaxed);
            reported = done;
            if cell.curves {
                recorder.observe(view);
            }
        };
        let record = task.run(&*cell.optimiser, seed, Some(&mut observe))?;
        let accuracy = |value| masks::count_of(value) as f64 / scorer.rows().len() as f64;
        let bits = masks::mask_at(record.position.iter().copied());
        let selection = Selection {
            accuracy: accuracy(record.best),
            mask: bits.into_iter().map(|bit| if bit { '1' } else { '0' }).collect(),
            accuracy_curve: recorder.best.into_iter().map(accuracy).collect(),
            nested: None,
        };
        Ok((record, selection))
    }

    fn nested(&self, cell: &ReadyCell, seed: Seed, context: Context<'_>) -> Result<Nested> {
        let predict_fold = |(number, fold): (usize, &OuterFold)| -> Result<Predictions> {
            let seed = seed.named("outer fold").child(number as u64);
            let (_, Selection { mask, .. }) = self.search(&fold.scorer, cell, seed, context)?;
            let predict = |mask: Vec<bool>| {
                self.svm.fit_predict(&self.table, &mask, &fold.train, &fold.test, context.stop)
            };
            let (with_chosen, with_all) = rayon::join(
                || predict(mask.chars().map(|bit| bit == '1').collect()),
                || predict(vec![true; mask.len()]),
            );
            Ok(Predictions { mask, with_chosen: with_chosen?, with_all: with_all? })
        };
        let folds = self.outer.par_iter().enumerate().map(predict_fold);
        let folds: Vec<_> = folds.collect::<Result<_>>()?;
        let classes = self.table.classes().len();
        let mut nested = Nested { confusion: vec![vec![0; classes]; classes], ..Nested::default() };
        for (fold, predictions) in self.outer.iter().zip(folds) {
            for (at, &row) in fold.test.iter().enumerate() {
                let class = self.table.labels()[row];
                nested.confusion[class][predictions.with_chosen[at]] += 1;
                nested.all_features_correct += u32::from(predictions.with_all[at] == class);
            }
            nested.masks.push(predictions.mask);
        }
        Ok(nested)
    }
}

impl Runnable for Selector {
    fn nature(&self) -> Nature {
        Nature { is_costly: true, ..Nature::PLAIN }
    }

    fn work(&self, run: u32) -> u64 {
        let nested_searches = if run < self.nested_runs { self.outer.len() } else { 0 };
        SEARCH_WORK * (1 + nested_searches as u64)
    }

    fn run(&self, cell: &ReadyCell, run: u32, context: Context<'_>) -> Result<Run> {
        let seed = cell.seed(run);
        let (found, nested) = rayon::join(
            || self.search(&self.whole, cell, seed, context),
            || (run < self.nested_runs).then(|| self.nested(cell, seed, context)).transpose(),
        );
        let (record, selection) = found?;
        let selection = Selection { nested: nested?.map(Box::new), ..selection };
        Ok(cell.stored(run, &record, Found::Selection(selection)))
    }
}

fn facts(entry: &DatasetEntry, table: &Table) -> Result<DatasetFacts> {
    let hash = |path: &PathBuf| match std::fs::read(path) {
        Ok(bytes) => Ok(sha256(&bytes)),
        Err(error) => Err(Error::reading(path, error)),
    };
    let mut notes = table.notes(entry.scoring.folds);
    if table.row_count() > entry.scoring.sample {
        notes.push(format!(
            "each search sees a stratified sample of {} (set by `sample`); held-out accuracy uses \
             all {}",
            count(entry.scoring.sample, "row"),
            count(table.row_count(), "row")
        ));
    }
    Ok(DatasetFacts {
        label: entry.label.clone(),
        sha256: entry.paths().iter().map(hash).collect::<Result<_>>()?,
        rows: table.row_count(),
        target: table.target(),
        features: table.features().iter().map(|feature| feature.name.clone()).collect(),
        classes: table.classes().to_vec(),
        notes,
    })
}
