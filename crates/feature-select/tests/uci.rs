//! The UCI tables against scikit-learn's counts.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use feature_select::{FoldOrder, Folds, Grouping, Missing, ReadOptions, Scorer, Svm, Table};

const BALLOONS: &str =
    "adult+stretch.data adult-stretch.data yellow-small+adult-stretch.data yellow-small.data";

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

fn options(target: &str) -> ReadOptions {
    // The reference counts put each row in a fold by its position alone.
    let group = Grouping::None;
    ReadOptions {
        target: Some(target.into()),
        missing: Missing::Drop,
        group,
        ..ReadOptions::default()
    }
}

fn read(files: &str, options: &ReadOptions) -> Table {
    let folder =
        PathBuf::from(std::env::var_os("SWEEP_SHARED").expect("set SWEEP_SHARED")).join("uci");
    let paths: Vec<PathBuf> = words(files).iter().map(|file| folder.join(file)).collect();
    Table::read(&paths, options).unwrap()
}

fn scorer(table: &Table) -> impl Fn(&[bool]) -> usize {
    let folds = Folds::new(table, &table.all_rows(), 10, FoldOrder::Cyclic).unwrap();
    let scorer = Scorer::new(table, folds, Svm::default());
    move |mask| scorer.score_uncached(mask, &AtomicBool::new(false)).unwrap()
}

#[test]
#[ignore = "needs SWEEP_SHARED"]
fn counts_are_those_of_scikit_learn() {
    let mut differences = Vec::new();
    for line in include_str!("data/svm_sklearn.csv").lines().skip(1) {
        let [_, file, target, drop, features, rows, correct] =
            line.split(',').collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        let table = read(
            file,
            &ReadOptions { drop: words(drop), keep: words(features), ..options(target) },
        );
        assert_eq!(table.row_count().to_string(), rows, "{line}");
        let ours = scorer(&table)(&table.mask(&words(features)).unwrap());
        differences.push(ours.abs_diff(correct.parse().unwrap()));
        assert!(differences.last() <= Some(&2), "{line}: {ours}");
    }
    let equal = differences.iter().filter(|&&difference| difference == 0).count();
    println!(
        "{equal} of {} equal; the worst is off by {:?}",
        differences.len(),
        differences.iter().max()
    );
    assert!(100 * equal >= 85 * differences.len());
}

#[test]
#[ignore = "needs SWEEP_SHARED"]
fn every_table_reads_right_and_scores_with_all_features() {
    let healthy = ReadOptions { positive: Some("0".into()), ..options("14") };
    let with_id = ReadOptions { keep: words("1"), ..options("11") };
    for (files, options, features, rows, correct) in [
        ("australian.dat", options("15"), 14, 690, 592),
        (BALLOONS, options("5"), 4, 76, 46),
        ("breast-cancer-wisconsin.data", options("11"), 9, 683, 664),
        ("breast-cancer.data", options("1"), 9, 277, 211),
        ("bupa.data", options("7"), 6, 345, 239),
        ("processed.cleveland.data", healthy, 13, 297, 244),
        ("processed.cleveland.data", options("14"), 13, 297, 165),
        ("cmc.data", options("10"), 9, 1473, 794),
        ("pima-indians-diabetes.data", options("9"), 8, 768, 580),
        ("german.data-numeric", options("25"), 24, 1000, 754),
        ("glass.data", with_id, 10, 214, 188),
        ("glass.data", options("11"), 9, 214, 155),
        ("heart.dat", options("14"), 13, 270, 226),
    ] {
        let table = read(files, &options);
        assert_eq!((table.features().len(), table.row_count()), (features, rows), "{files}");
        let ours = scorer(&table)(&vec![true; features]);
        assert_eq!(ours, correct, "{files}");
    }
}

#[test]
#[ignore = "needs SWEEP_SHARED"]
fn the_best_masks_have_the_known_counts() {
    let healthy = ReadOptions { positive: Some("0".into()), ..options("14") };
    for (file, options, known) in [
        ("australian.dat", options("15"), 609),
        ("bupa.data", options("7"), 251),
        ("processed.cleveland.data", healthy, 253),
        ("cmc.data", options("10"), 845),
        ("pima-indians-diabetes.data", options("9"), 598),
        ("heart.dat", options("14"), 232),
    ] {
        let table = read(file, &options);
        let score = scorer(&table);
        let features = table.features().len();
        let mask = |bits: u32| (0..features).map(|at| bits >> at & 1 == 1).collect::<Vec<_>>();
        let best = (1..1 << features).map(|bits| score(&mask(bits))).max().unwrap();

        assert!(best.abs_diff(known) <= 2, "{file}: {best}");
    }
}
