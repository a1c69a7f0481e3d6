//! The SVM against LIBSVM, and the promises of the scorer.

use std::sync::atomic::{AtomicBool, Ordering};

use feature_select::{
    Cancelled, FoldOrder, Folds, ReadOptions, Scorer, Svm, Table, stratified_sample,
};
use lanes::Seed;
use libsvm_rs::{SvmNode, SvmParameter, SvmProblem};
use rand::RngExt;

static NEVER: AtomicBool = AtomicBool::new(false);

/// The first two features shift with the class by `signal`. With `levels`, values repeat.
fn sample(
    seed: u64,
    [rows, features, classes]: [usize; 3],
    signal: f64,
    levels: Option<f64>,
) -> (Vec<Vec<f64>>, Vec<usize>) {
    let mut rng = Seed(seed).rng();
    let labels: Vec<usize> = (0..rows).map(|_| rng.random_range(0..classes)).collect();
    let mut value = |feature: usize, label: usize| {
        let x = rng.random::<f64>() + if feature < 2 { signal * label as f64 } else { 0.0 };
        levels.map_or(x, |levels| (x * levels).floor())
    };
    let columns = (0..features).map(|f| labels.iter().map(|&label| value(f, label)).collect());
    (columns.collect(), labels)
}

fn table(seed: u64, size: [usize; 3], signal: f64) -> Table {
    let (columns, labels) = sample(seed, size, signal, None);
    Table::from_columns(columns, &labels).unwrap()
}

fn folds(table: &Table) -> Folds {
    Folds::new(table, &table.all_rows(), 10, FoldOrder::Shuffled(Seed(3))).unwrap()
}

fn predictions(table: &Table, svm: Svm) -> Vec<usize> {
    let mask = vec![true; table.features().len()];
    Scorer::new(table, folds(table), svm).predictions(&mask, &NEVER).unwrap()
}

/// Mean-imputed and z-scored by the statistics of the rows `by`.
fn standardised(columns: &[Vec<f64>], by: &[usize]) -> Vec<Vec<f64>> {
    let standardise = |column: &Vec<f64>| {
        let known: Vec<f64> = by.iter().map(|&row| column[row]).filter(|x| !x.is_nan()).collect();
        let mean = known.iter().sum::<f64>() / known.len() as f64;
        let sd = (known.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / by.len() as f64).sqrt();
        column.iter().map(|x| if x.is_nan() { 0.0 } else { (x - mean) / sd }).collect()
    };
    columns.iter().map(standardise).collect()
}

fn libsvm(
    columns: &[Vec<f64>],
    labels: &[usize],
    (train, test): &(Vec<usize>, Vec<usize>),
    parameters: SvmParameter,
) -> Vec<usize> {
    libsvm_rs::set_quiet(true);
    let point = |row: usize| -> Vec<SvmNode> {
        (1..).zip(columns).map(|(index, column)| SvmNode { index, value: column[row] }).collect()
    };
    // This port gives a tied vote to the class that it meets last, where LIBSVM takes the first.
    let mut train = train.clone();
    train.sort_by_key(|&row| std::cmp::Reverse(labels[row]));
    let problem = SvmProblem {
        labels: train.iter().map(|&row| labels[row] as f64).collect(),
        instances: train.iter().map(|&row| point(row)).collect(),
    };
    let parameters = SvmParameter { eps: 1e-6, ..parameters };
    let model = libsvm_rs::train::svm_train(&problem, &parameters);
    test.iter().map(|&row| libsvm_rs::predict::predict(&model, &point(row)) as usize).collect()
}

/// How many cross-validated predictions differ from LIBSVM's on `scaled`.
fn disagreements(table: &Table, scaled: &[Vec<f64>], c: f64, gamma: Option<f64>) -> usize {
    let ours = predictions(table, Svm::new(c, gamma).unwrap());
    let gamma = gamma.unwrap_or(1.0 / table.features().len() as f64);
    let folds = folds(table);
    let differ = |fold| {
        let split = folds.split(fold);
        let theirs =
            libsvm(scaled, table.labels(), &split, SvmParameter { c, gamma, ..Default::default() });
        split.1.iter().zip(theirs).filter(|&(&row, class)| ours[row] != class).count()
    };
    (0..folds.count()).map(differ).sum()
}

#[test]
fn cross_validation_agrees_with_libsvm() {
    for (seed, (size, signal, levels, c, gamma)) in (0..).zip([
        ([150, 4, 2], 0.3, None, 1.0, None),
        ([151, 1, 2], 0.2, None, 1.0, None),
        ([130, 6, 2], 0.0, None, 1.0, None),
        ([203, 3, 3], 0.3, Some(3.0), 1.0, None),
        ([140, 5, 7], 0.4, None, 1.0, None),
        ([45, 3, 20], 1.0, None, 1.0, None),
        ([60, 300, 2], 1.0, None, 1.0, None),
        ([120, 4, 2], 0.3, None, 0.03, None),
        ([120, 4, 3], 0.3, None, 100.0, Some(0.05)),
        ([100, 4, 2], 0.3, None, 1e5, None),
        ([100, 4, 2], 0.3, None, 32768.0, Some(0.001)),
        ([120, 3, 2], 0.3, Some(5.0), 10.0, Some(8.0)),
    ]) {
        let (columns, labels) = sample(seed, size, signal, levels);
        let table = Table::from_columns(columns.clone(), &labels).unwrap();
        let differ = disagreements(&table, &standardised(&columns, &table.all_rows()), c, gamma);
        assert!(differ <= 1, "case {seed}: {differ} rows differ");
    }
}

#[test]
fn text_lies_at_the_corners_of_a_simplex() {
    let (columns, labels) = sample(1, [160, 2, 2], 0.4, Some(3.0));
    let lines =
        (0..160).map(|row| format!("v{},{},{}\n", columns[0][row], columns[1][row], labels[row]));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, lines.collect::<String>()).unwrap();
    let table = Table::read(&[&file], &ReadOptions::default()).unwrap();

    let indicator =
        |level: u8| columns[0].iter().map(|&x| f64::from(x == f64::from(level))).collect();
    let indicators: Vec<Vec<f64>> = (0..5).map(indicator).collect();
    let alike: f64 =
        indicators.iter().map(|column| (column.iter().sum::<f64>() / 160.0).powi(2)).sum();
    let mut scaled = standardised(&columns[1..], &table.all_rows());
    scaled.extend(
        indicators.iter().map(|column| column.iter().map(|x| x / (1.0 - alike).sqrt()).collect()),
    );
    assert_eq!(disagreements(&table, &scaled, 1.0, None), 0);
}

#[test]
fn a_held_out_fit_scales_and_imputes_by_its_training_rows() {
    let (mut columns, labels) = sample(2, [300, 4, 3], 0.4, None);
    let split: (Vec<usize>, Vec<usize>) = ((0..200).collect(), (200..300).collect());
    (0..300).step_by(7).for_each(|row| columns[1][row] = f64::NAN);
    columns[0][299] = 1e6;
    let table = Table::from_columns(columns.clone(), &labels).unwrap();
    let ours =
        Svm::default().fit_predict(&table, &[true, true, true, false], &split.0, &split.1, &NEVER);
    let theirs = libsvm(
        &standardised(&columns[..3], &split.0),
        &labels,
        &split,
        SvmParameter { c: 1.0, gamma: 1.0 / 3.0, ..Default::default() },
    );
    assert_eq!(ours, Ok(theirs));
}

#[test]
fn a_fold_never_learns_from_its_own_labels() {
    let (columns, labels) = sample(4, [120, 5, 2], 0.0, None);
    let predict = |labels: &[usize]| {
        let table = Table::from_columns(columns.clone(), labels).unwrap();
        let folds = Folds::new(&table, &table.all_rows(), 10, FoldOrder::Cyclic).unwrap();
        Scorer::new(&table, folds, Svm::default()).predictions(&[true; 5], &NEVER).unwrap()
    };
    let before = predict(&labels);
    for fold in 0..10 {
        let flipped: Vec<usize> =
            (0..120).map(|row| labels[row] ^ usize::from(row % 10 == fold)).collect();
        let after = predict(&flipped);
        assert!((fold..120).step_by(10).all(|row| before[row] == after[row]), "fold {fold}");
    }
}

#[test]
fn simd_level_memory_and_history_change_nothing() {
    // Noise leaves many rows on the boundary, where any difference would show.
    let tables = [table(5, [333, 7, 3], 0.0), table(6, [90, 2, 2], 0.0)];
    let results = |table: &Table, svm: Svm| {
        let (train, test) = folds(table).split(0);
        let mask = vec![true; table.features().len()];
        (predictions(table, svm), svm.fit_predict(table, &mask, &train, &test, &NEVER))
    };
    let expected = tables.each_ref().map(|table| results(table, Svm::default()));
    for level in lanes::available_levels() {
        for memory in [0, 20_000, usize::MAX] {
            let svm = Svm::default().with_level(level).with_memory(memory);
            assert_eq!(results(&tables[1], svm), expected[1]);
            assert_eq!(results(&tables[0], svm), expected[0]);
        }
    }
}

#[test]
fn planted_features_score_best() {
    let table = table(7, [200, 6, 2], 0.6);
    let scorer = Scorer::new(&table, folds(&table), Svm::default());
    let mask = |bits: u32| (0..6).map(|at| bits >> at & 1 == 1).collect::<Vec<_>>();
    let best = (0..64).max_by_key(|&bits| scorer.score(&mask(bits), &NEVER).unwrap()).unwrap();
    assert_eq!(best & 3, 3);
    let commonest = table.class_sizes(&table.all_rows()).into_iter().max();
    assert_eq!(scorer.score(&mask(0), &NEVER).ok(), commonest);
    assert_eq!(scorer.score(&mask(best), &NEVER), scorer.score_uncached(&mask(best), &NEVER));
}

#[test]
fn degenerate_tables_predict_what_training_saw() {
    let lone = Table::from_columns(vec![vec![0.0, 1.0]], &[0, 1]).unwrap();
    assert_eq!(predictions(&lone, Svm::default()), [1, 0]);
    assert_eq!(Svm::default().fit_predict(&lone, &[true], &[1], &[0], &NEVER), Ok(vec![1]));

    let labels: Vec<usize> = (0..30).map(|row| usize::from(row % 3 == 0)).collect();
    let blank = Table::from_columns(vec![vec![5.0; 30], vec![f64::NAN; 30]], &labels).unwrap();
    assert_eq!(predictions(&blank, Svm::default()), [0; 30]);
    assert_eq!(
        Svm::default().fit_predict(&blank, &[false; 2], &[0, 1, 2], &[3], &NEVER),
        Ok(vec![0])
    );

    for scale in [1e308, 1e-320] {
        let column = labels.iter().map(|&label| (2.0 * label as f64 - 1.0) * scale).collect();
        let extreme = Table::from_columns(vec![column], &labels).unwrap();
        assert_eq!(predictions(&extreme, Svm::default()), labels);
    }
}

#[test]
fn a_cancelled_score_leaves_no_trace() {
    let table = table(8, [100, 3, 2], 0.5);
    let cancel = AtomicBool::new(true);
    for svm in [Svm::default(), Svm::default().with_memory(0)] {
        let scorer = Scorer::new(&table, folds(&table), svm);
        let expected = scorer.score_uncached(&[true; 3], &NEVER);
        cancel.store(true, Ordering::Relaxed);
        assert_eq!(scorer.score(&[true; 3], &cancel), Err(Cancelled));
        assert_eq!(
            svm.fit_predict(&table, &[true; 3], &table.all_rows(), &[], &cancel),
            Err(Cancelled)
        );
        cancel.store(false, Ordering::Relaxed);
        assert_eq!(scorer.score(&[true; 3], &cancel), expected);
    }
}

#[test]
fn folds_and_samples_keep_the_shares_of_the_classes() {
    let labels: Vec<usize> =
        (0..1000).map(|row| usize::from(row >= 700) + usize::from(row == 999)).collect();
    let table = Table::from_columns(vec![vec![0.0; 1000]], &labels).unwrap();
    let sizes = |rows: &[usize]| {
        [0, 1, 2].map(|class| rows.iter().filter(|&&row| labels[row] == class).count())
    };
    let shuffled =
        |seed| Folds::new(&table, &table.all_rows(), 10, FoldOrder::Shuffled(Seed(seed))).unwrap();
    let mut tested = Vec::new();
    for fold in 0..10 {
        let (train, test) = shuffled(1).split(fold);
        assert!([[70, 30, 0], [70, 29, 1]].contains(&sizes(&test)));
        assert!(train.len() == 900 && train.iter().all(|row| !test.contains(row)));
        tested.extend(test);
    }
    tested.sort_unstable();
    assert_eq!(tested, table.all_rows());
    assert_ne!(shuffled(1).split(0), shuffled(2).split(0));
    let cyclic = Folds::new(&table, &[5, 6, 8, 9, 11], 2, FoldOrder::Cyclic).unwrap();
    assert_eq!(cyclic.split(1), (vec![5, 8, 11], vec![6, 9]));

    let sample = |size, seed| stratified_sample(&table, &table.all_rows(), size, Seed(seed));
    assert_eq!(sizes(&sample(101, 1)), [70, 30, 1]);
    assert_ne!(sample(101, 1), sample(101, 2));
    assert_eq!(sample(5000, 1), table.all_rows());
}

#[test]
fn bad_settings_are_named() {
    let table = table(9, [20, 1, 2], 0.0);
    for (error, expected) in [
        (Svm::new(0.0, None).err(), "C is 0"),
        (Svm::new(1.0, Some(f64::NAN)).err(), "gamma is NaN"),
        (Folds::new(&table, &[0, 1], 1, FoldOrder::Cyclic).err(), "folds is 1"),
        (Folds::new(&table, &[0], 5, FoldOrder::Cyclic).err(), "needs 2 rows"),
        (Table::from_columns(vec![vec![1.0, 2.0]], &[3, 3]).err(), "1 class"),
        (Table::from_columns(vec![vec![1.0]], &[0, 1]).err(), "1 value for 2 labels"),
        (
            Table::from_columns(vec![vec![1.0, f64::INFINITY]], &[0, 1]).err(),
            "row 2: column 1 is infinite",
        ),
    ] {
        assert!(error.is_some_and(|error| error.to_string().contains(expected)), "{expected}");
    }
}

#[test]
fn balanced_classes_agree_with_libsvms_weights() {
    let (columns, labels) = sample(4, [200, 3, 10], 0.05, None);
    let labels: Vec<usize> = labels.iter().map(|label| label.saturating_sub(7)).collect();
    let table = Table::from_columns(columns.clone(), &labels).unwrap();
    let ours = predictions(&table, Svm::default().with_balance(true));
    assert_ne!(ours, predictions(&table, Svm::default()));
    let sizes = table.class_sizes(&table.all_rows());
    let weight = (0..).zip(sizes).map(|(class, size)| (class, 200.0 / 3.0 / size as f64)).collect();
    let parameters = SvmParameter { gamma: 1.0 / 3.0, weight, ..Default::default() };
    let scaled = standardised(&columns, &table.all_rows());
    for split in (0..10).map(|fold| folds(&table).split(fold)) {
        let own: Vec<usize> = split.1.iter().map(|&row| ours[row]).collect();
        assert_eq!(own, libsvm(&scaled, &labels, &split, parameters.clone()));
    }
}
