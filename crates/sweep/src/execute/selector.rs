//! Feature selection on one table: searches, and nested cross-validation around them.

use std::sync::atomic::{AtomicU64, Ordering};

use feature_select::{FoldOrder, Folds, Scorer, Svm, Table, stratified_sample};
use landscape::Fault;
use lanes::Seed;
use rayon::prelude::*;
use swarm_core::masks::{self, Counted};
use swarm_core::{Optimiser, Task, View};

use super::recorder::Recorder;
use crate::experiment::{DatasetEntry, Scoring};
use crate::plan::DatasetFacts;
use crate::store::{Nested, Run, sha256};
use crate::text::count;
use crate::{Control, Error, Result};

/// A table with its scorers, whose caches serve every run.
pub struct Selector {
    table: Table,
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

/// One search, to be made on several sets of rows.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub optimiser: &'a dyn Optimiser,
    pub iterations: u64,
    pub seed: Seed,
    pub curves: bool,
    /// Counts the iterations made.
    pub steps: &'a AtomicU64,
}

impl Selector {
    pub fn new(table: Table, scoring: &Scoring, seed: u64, control: &Control) -> Result<Self> {
        let svm = scoring.svm()?.with_level(control.level);
        let scorer = |rows: &[usize]| -> Result<Scorer> {
            let sample =
                stratified_sample(&table, rows, scoring.sample, Seed(seed).named("sample"));
            Ok(Scorer::new(
                &table,
                Folds::new(&table, &sample, scoring.folds, scoring.fold_order(seed))?,
                svm,
            ))
        };
        let mut outer = Vec::new();
        if scoring.nested > 0 {
            let order = FoldOrder::Shuffled(Seed(seed).named("outer folds"));
            let folds = Folds::new(&table, &table.all_rows(), scoring.outer_folds, order)?;
            for (train, test) in (0..folds.count()).map(|fold| folds.split(fold)) {
                outer.push(OuterFold { scorer: scorer(&train)?, train, test });
            }
        }
        Ok(Self {
            whole: scorer(&table.all_rows())?,
            table,
            svm,
            outer,
            nested_runs: scoring.nested,
        })
    }

    pub(super) fn load(
        entry: &DatasetEntry,
        seed: u64,
        control: &Control,
    ) -> Result<(Self, DatasetFacts)> {
        let table = entry.read_table()?;
        let hash = |path: &std::path::PathBuf| {
            std::fs::read(path)
                .map(|bytes| sha256(&bytes))
                .map_err(|error| Error::reading(path, error))
        };
        let mut notes = table.notes(entry.scoring.folds);
        if table.row_count() > entry.scoring.sample {
            notes.push(format!(
                "each search sees a stratified sample of {} (set by `sample`); held-out accuracy uses all {}",
                count(entry.scoring.sample, "row"),
                count(table.row_count(), "row")
            ));
        }
        let facts = DatasetFacts {
            sha256: entry.paths.iter().map(hash).collect::<Result<_>>()?,
            notes,
            ..DatasetFacts::of(&entry.label, &table)
        };
        Ok((Self::new(table, &entry.scoring, seed, control)?, facts))
    }

    /// How many searches run number `run` takes.
    pub fn searches(&self, run: u32) -> u64 {
        1 + if run < self.nested_runs { self.outer.len() as u64 } else { 0 }
    }

    /// Makes run number `run`. Call it inside [`Control::install`], as it scores masks in parallel.
    pub fn run(&self, search: Search<'_>, run: u32, control: &Control) -> Result<Run> {
        let (found, nested) = rayon::join(
            || search_on(&self.whole, self.table.features().len(), search, control),
            || {
                (run < self.nested_runs)
                    .then(|| self.nested(search, control).map(Box::new))
                    .transpose()
            },
        );
        Ok(Run { run, nested: nested?, ..found? })
    }

    fn nested(&self, search: Search<'_>, control: &Control) -> Result<Nested> {
        let (features, labels) = (self.table.features().len(), self.table.labels());
        let fold = |(number, fold): (usize, &OuterFold)| -> Result<_> {
            let search = Search {
                seed: search.seed.named("outer fold").child(number as u64),
                curves: false,
                ..search
            };
            let mask = search_on(&fold.scorer, features, search, control)?.mask;
            let predict = |mask: Vec<bool>| {
                self.svm.fit_predict(&self.table, &mask, &fold.train, &fold.test, &control.cancel)
            };
            let (chosen, all) = rayon::join(
                || predict(mask.chars().map(|bit| bit == '1').collect()),
                || predict(vec![true; features]),
            );
            Ok((mask, chosen?, all?))
        };
        let folds: Vec<_> = self.outer.par_iter().enumerate().map(fold).collect::<Result<_>>()?;
        let classes = self.table.classes().len();
        let mut nested = Nested { confusion: vec![vec![0; classes]; classes], ..Nested::default() };
        for (fold, (mask, chosen, all)) in self.outer.iter().zip(folds) {
            nested.masks.push(mask);
            for ((&row, chosen), all) in fold.test.iter().zip(chosen).zip(all) {
                nested.confusion[labels[row]][chosen] += 1;
                nested.all_features_correct += u32::from(all == labels[row]);
            }
        }
        Ok(nested)
    }
}

fn search_on(
    scorer: &Scorer,
    features: usize,
    search: Search<'_>,
    control: &Control,
) -> Result<Run> {
    let counted = Counted(|masks: &[Vec<bool>]| -> Result<Vec<usize>, Fault> {
        Ok(masks
            .par_iter()
            .with_max_len(1)
            .map(|mask| scorer.score(mask, &control.cancel))
            .collect::<Result<_, _>>()?)
    });
    let domain = masks::domain(features);
    let task = Task {
        level: control.level,
        cancel: Some(&control.cancel),
        ..Task::new(&counted, &domain, search.iterations)
    };
    let mut recorder = search.curves.then(|| Recorder::new(search.iterations, None));
    let mut observe = |view: &View<'_>| {
        search.steps.fetch_add(1, Ordering::Relaxed);
        recorder.iter_mut().for_each(|recorder| recorder.observe(view));
    };
    let record = task.run(search.optimiser, search.seed, Some(&mut observe))?;
    let accuracy = |value| masks::count_of(value) as f64 / scorer.rows().len() as f64;
    let (best_curve, _) = recorder.map(Recorder::finish).unwrap_or_default();
    Ok(Run {
        iterations: record.iterations,
        evaluations: record.evaluations,
        best: accuracy(record.best),
        best_curve: best_curve.into_iter().map(accuracy).collect(),
        mask: masks::mask_at(record.position)
            .into_iter()
            .map(|bit| if bit { '1' } else { '0' })
            .collect(),
        ..Run::default()
    })
}
