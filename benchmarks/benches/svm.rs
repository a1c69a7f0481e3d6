//! Scoring uncached masks, and fitting for held-out rows.

use std::hint::black_box;
use std::sync::atomic::AtomicBool;

use criterion::{Criterion, criterion_group, criterion_main};
use feature_select::{FoldOrder, Folds, Scorer, Svm, Table};
use lanes::Seed;

/// Uniform noise, with the classes overlapping in the first four features.
fn table(rows: usize, features: usize, classes: usize) -> Table {
    let labels: Vec<usize> = (0..rows).map(|row| row % classes).collect();
    let value = |feature: usize, row: usize| {
        let noise = Seed(feature as u64).child(row as u64).0 as f64 / u64::MAX as f64;
        noise + if feature < 4 { 0.25 * labels[row] as f64 } else { 0.0 }
    };
    let columns = (0..features).map(|feature| (0..rows).map(|row| value(feature, row)).collect());
    Table::from_columns(columns.collect(), &labels).unwrap()
}

fn every_other(features: usize) -> Vec<bool> {
    (0..features).map(|feature| feature % 2 == 0).collect()
}

fn folds(table: &Table, count: usize) -> Folds {
    Folds::new(table, &table.all_rows(), count, FoldOrder::Shuffled(Seed(1))).unwrap()
}

fn score(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("svm/score");
    for (rows, features, classes) in [(270, 13, 2), (1000, 24, 2), (1000, 16, 10), (200, 2000, 2)] {
        let table = table(rows, features, classes);
        let scorer = Scorer::new(&table, folds(&table, 10), Svm::default());
        let (mask, cancel) = (every_other(features), AtomicBool::new(false));
        group.bench_function(format!("{rows}x{features}, {classes} classes"), |bencher| {
            bencher.iter(|| scorer.score_uncached(black_box(&mask), &cancel));
        });
    }
}

fn fit(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("svm/fit");
    group.sample_size(10);
    for rows in [500, 10_000] {
        let table = table(rows, 30, 2);
        let (train, test) = folds(&table, 5).split(0);
        let (svm, mask, cancel) = (Svm::default(), every_other(30), AtomicBool::new(false));
        group.bench_function(format!("{rows}x30"), |bencher| {
            bencher.iter(|| svm.fit_predict(&table, black_box(&mask), &train, &test, &cancel));
        });
    }
}

criterion_group!(benches, score, fit);
criterion_main!(benches);
