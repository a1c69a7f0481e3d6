//! The tests find planted features, and let noise through no more often than they should.

use std::sync::atomic::AtomicBool;

use feature_select::{
    FoldOrder, Folds, ReadOptions, Scaling, Scorer, Screening, Svm, Table, screen,
};
use itertools::Itertools;
use lanes::{Rng, Seed};
use rand::RngExt;

fn normal(rng: &mut Rng) -> f64 {
    (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0
}

/// Normal values, which `class` may change. It also gets one more, as noise.
fn planted(seed: u64, [rows, width]: [usize; 2], class: fn(&mut [f64], f64) -> bool) -> Table {
    let mut rng = Seed(seed).rng();
    let mut columns = vec![Vec::new(); width];
    let mut labels = Vec::new();
    for _ in 0..rows {
        let mut row = (0..width).map(|_| normal(&mut rng)).collect_vec();
        labels.push(usize::from(class(&mut row, normal(&mut rng))));
        columns.iter_mut().zip(row).for_each(|(column, x)| column.push(x));
    }
    Table::from_columns(columns, &labels).unwrap()
}

fn screened(table: &Table, svm: Svm) -> Screening {
    let rows = table.all_rows();
    let folds = Folds::new(table, &rows, 10, FoldOrder::Shuffled(Seed(1))).unwrap();
    let svm = svm.with_scaling(Scaling { marks_gaps: true, ranks_long_tails: true });
    screen(table, &rows, &Scorer::new(table, folds, svm), &AtomicBool::new(false)).unwrap()
}

fn chosen(table: &Table) -> Vec<usize> {
    screened(table, Svm::default()).mask.into_iter().positions(|on| on).collect()
}

/// Checks that the first `true_ones` are found, over ten seeds.
#[track_caller]
fn assert_finds(true_ones: usize, size: [usize; 2], class: fn(&mut [f64], f64) -> bool) {
    let all = (0..10).flat_map(|seed| chosen(&planted(seed, size, class))).collect_vec();
    let hits = all.iter().filter(|&&feature| feature < true_ones).count();
    assert!(hits + 1 >= 10 * true_ones && all.len() - hits <= 5, "{size:?}: {all:?}");
}

#[test]
fn five_true_columns_are_found_at_any_width() {
    for width in [30, 200, 2000] {
        assert_finds(5, [300, width], |x, noise| x[..5].iter().sum::<f64>() > 0.55 * noise);
    }
}

#[test]
fn features_that_matter_only_together_or_not_in_a_line_are_found() {
    assert_finds(2, [300, 40], |x, _| x[0] * x[1] > 0.0);
    assert_finds(3, [300, 40], |x, _| x[0] * x[1] * x[2] > 0.0);
    assert_finds(2, [300, 40], |x, _| x[0].hypot(x[1]) > 1.2);
}

#[test]
fn long_tails_and_telling_gaps_hide_nothing() {
    assert_finds(2, [300, 20], |x, noise| {
        let class = x[0] + x[1] > 0.5 * noise;
        x[0] = (4.0 * x[0]).exp();
        class
    });
    assert_finds(1, [300, 20], |x, noise| {
        x[0] = if noise > 0.0 { f64::NAN } else { x[0] };
        noise > 0.0
    });
}

#[test]
fn a_rare_class_shows_its_features() {
    assert_finds(2, [1000, 15], |x, noise| x[0] + x[1] + 0.3 * noise > 3.3);
}

#[test]
fn a_feature_that_only_sums_up_the_true_ones_leaves_again() {
    assert_finds(3, [400, 20], |x, noise| {
        x[3] += x[0] + x[1] + x[2];
        x[0] + x[1] + x[2] > 0.8 * noise
    });
}

/// The rate should be near 3%. At that, more than 8 of 100 have a chance of 0.3%.
#[track_caller]
fn assert_rarely_fooled(table: impl Fn(u64) -> Table) {
    let fooled = (0..100).filter(|&seed| !chosen(&table(seed)).is_empty()).count();
    assert!(fooled <= 8, "{fooled} of 100");
}

#[test]
fn noise_is_rarely_chosen() {
    assert_rarely_fooled(|seed| planted(seed, [100, 20], |_, noise| noise > 0.0));
    assert_rarely_fooled(|seed| {
        planted(seed, [400, 40], |x, noise| {
            x.iter_mut().for_each(|x| *x = f64::from(*x > 2.0));
            noise > 1.8
        })
    });
}

/// Five visits each from 40 patients, with random classes.
fn visits(seed: u64) -> Table {
    let mut rng = Seed(seed).rng();
    let mut rows = Vec::new();
    for patient in 0..40 {
        let own = [(); 7].map(|()| normal(&mut rng));
        for _ in 0..5 {
            let values = own[1..].iter().map(|x| x + 0.2 * normal(&mut rng)).collect_vec();
            let cells = [patient.into(), f64::from(own[0] > 0.0)].into_iter().chain(values);
            rows.push(cells.map(|x| x.to_string()).collect_vec());
        }
    }
    let header = "patient class a b c d e f".split(' ').map(String::from).collect();
    let options = ReadOptions { target: Some("class".into()), ..ReadOptions::default() };
    Table::from_cells("visits", header, rows.into_iter(), &options).unwrap()
}

#[test]
fn visits_do_not_count_as_independent() {
    assert_rarely_fooled(visits);
    let table = visits(0);
    for order in [FoldOrder::Shuffled(Seed(1)), FoldOrder::Cyclic] {
        let folds = Folds::new(&table, &table.all_rows(), 5, order).unwrap();
        for (train, test) in (0..5).map(|fold| folds.split(fold)) {
            assert!(test.iter().all(|row| train.iter().all(|other| other / 5 != row / 5)));
            assert!((35..=45).contains(&test.len()), "{}", test.len());
        }
    }
}

#[test]
fn features_come_in_the_order_of_their_weights_at_every_level() {
    let table = planted(1, [500, 21], |x, noise| x[2] + 2.0 * x[9] + 3.0 * x[4] > noise);
    let expected = screened(&table, Svm::default());
    assert_eq!(expected.order[..expected.sure], [4, 9, 2]);
    for level in lanes::available_levels() {
        assert_eq!(
            screened(&table, Svm::default().with_level(level)).importance,
            expected.importance
        );
    }
}
