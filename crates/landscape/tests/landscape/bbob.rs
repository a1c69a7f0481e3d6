//! The BBOB functions: their values against COCO's, and their contracts.

use landscape::bbob::{DOMAIN, FUNCTIONS, Group, Instance, MAX_DIMS, MAX_INSTANCE};
use landscape::evaluate_points;
use lanes::{Level, Seed, available_levels};
use rand::RngExt;

use crate::support::*;

fn each_function(instance: usize, dims: usize) -> [Instance; 24] {
    FUNCTIONS.map(|function| Instance::new(function.number, instance, dims).unwrap())
}

/// Checks a table that `benchmarks/peers/make_bbob.py` wrote, and counts its rows.
fn check_against_coco(table: &str) -> usize {
    let rows: Vec<&str> = table.lines().skip(1).collect();
    for row in &rows {
        let fields: Vec<&str> = row.split(',').collect();
        let [function, number, dims] = [0, 1, 2].map(|column| fields[column].parse().unwrap());
        let point: Vec<f64> = fields[3].split(' ').map(|x| x.parse().unwrap()).collect();
        let expected: f64 = fields[4].parse().unwrap();
        let instance = Instance::new(function, number, dims).unwrap();
        let found = value(&*instance.build(), &point) + instance.f_opt();
        assert!((found - expected).abs() <= 1e-9 * expected.abs().max(1.0), "{found} for {row}");
    }
    rows.len()
}

#[test]
fn values_are_those_of_coco() {
    assert_eq!(check_against_coco(include_str!("../data/bbob.csv")), 432);
}

/// Made with `--instances 200000 --dims 37`, which cuts every panel, strip and group unevenly.
#[test]
fn values_are_those_of_coco_for_the_last_instance_in_many_dimensions() {
    assert_eq!(check_against_coco(include_str!("../data/bbob_wide.csv")), 48);
}

#[test]
fn the_optimum_lies_in_the_box_and_is_zero_and_nothing_is_lower() {
    for (number, dims) in [(1, 2), (2, 3), (110, 20), (MAX_INSTANCE, 101)] {
        for instance in each_function(number, dims) {
            let landscape = instance.build();
            let optimum = instance.optimum();
            assert!(optimum.iter().all(|x| x.abs() <= DOMAIN[1]), "{instance:?}");
            let least = value(&*landscape, &optimum);
            assert!((0.0..1e-13).contains(&least), "{instance:?}: {least}");
            for size in [1e-12, 1e-6, 1.0, 100.0] {
                let mut points = random_points(1, 5, dims, [-size, size]);
                for point in &mut points {
                    point.iter_mut().zip(&optimum).for_each(|(x, o)| *x += o);
                }
                let values = values(&*landscape, &points);
                assert!(values.iter().all(|&value| value >= 0.0), "{instance:?}: {values:?}");
            }
        }
    }
}

#[test]
fn the_lowest_plateau_of_the_step_ellipsoid_is_tilted() {
    let instance = Instance::new(7, 1, 5).unwrap();
    let at = |step: f64| {
        let point: Vec<f64> = instance.optimum().iter().map(|o| o + step).collect();
        value(&*instance.build(), &point)
    };
    assert!((5e-8..7e-8).contains(&at(0.003)), "{}", at(0.003));
    assert!((at(0.003) / at(0.001) - 3.0).abs() < 1e-9);
}

/// COCO stops short of 64 dimensions, where c = max(1, √D/8) starts to count.
#[test]
fn rosenbrock_is_scaled_in_many_dimensions() {
    let shifted = Instance::new(8, 1, 256).unwrap();
    let origin: Vec<f64> = shifted.optimum().iter().map(|o| o - 0.5).collect();
    assert_close(value(&*shifted.build(), &origin), 255.0, "f8 where z = 0");
    let rotated = Instance::new(9, 1, 256).unwrap();
    assert_close(rotated.optimum().iter().map(|o| o * o).sum(), 16.0, "|o|² of f9");
}

/// Taken all at once, the product would overflow.
#[test]
fn katsuura_is_of_the_expected_size_in_the_most_dimensions() {
    let landscape = Instance::new(23, 1, MAX_DIMS).unwrap().build();
    let points = random_points(1, 3, MAX_DIMS, DOMAIN);
    // Each Kᵢ is near its mean of ¼.
    let logarithm: f64 = (1..=MAX_DIMS).map(|i| (1.0 + i as f64 / 4.0).ln()).sum();
    let expected = 1e-5 * (10.0 * logarithm / 1000f64.powf(1.2)).exp();
    for value in values(&*landscape, &points) {
        assert!((0.7..1.1).contains(&(value / expected)), "{value} for about {expected}");
    }
}

#[test]
fn a_point_has_the_same_value_alone_and_among_wild_ones() {
    const DIMS: usize = 3;
    let wild = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300, -1e300, 1e17, -1e5, 5e-324];
    let mut points = random_points(1, 75, DIMS, DOMAIN);
    for (index, point) in points.iter_mut().step_by(3).enumerate() {
        point[index % DIMS] = wild[index % wild.len()];
    }
    for instance in each_function(1, DIMS) {
        let landscape = instance.build();
        for (point, together) in points.iter().zip(values(&*landscape, &points)) {
            let what = format!("{instance:?} at {point:?}: {together}");
            assert!(same(together, value(&*landscape, point)), "{what}");
            assert!(!below(together, 0.0), "{what}");
            if point.iter().any(|x| x.is_nan()) {
                assert!(together.is_nan(), "{what}");
            } else if point.iter().any(|x| x.abs() >= 1e17) && instance.function().number != 5 {
                assert!(!below(together, 1e15), "{what}");
            }
        }
    }
}

#[test]
fn ceilings_change_no_value_below_them_and_put_no_other_below() {
    let mut rng = Seed(2).rng();
    for instance in each_function(2, 3) {
        let mut points = random_points(1, 299, 3, [-6.0, 6.0]);
        for point in points.iter_mut().filter(|_| rng.random_bool(0.3)) {
            point.iter_mut().zip(instance.optimum()).for_each(|(x, o)| *x = o + *x / 100.0);
        }
        assert_ceilings_are_kept(&*instance.build(), &points, &mut rng, &format!("{instance:?}"));
    }
}

#[test]
fn points_after_many_unwanted_ones_are_evaluated() {
    let points = random_points(1, 70, 2, DOMAIN);
    let mut ceilings = vec![f64::NAN; 70];
    ceilings[69] = f64::INFINITY;
    for instance in each_function(1, 2) {
        let landscape = instance.build();
        for level in available_levels() {
            let last = values_under(&*landscape, level, &points, &ceilings)[69];
            assert_eq!(last, value(&*landscape, &points[69]), "{instance:?}");
        }
    }
}

#[test]
fn a_point_of_another_length_is_refused() {
    for instance in each_function(1, 2) {
        let refused = evaluate_points(&*instance.build(), Level::new(), &[vec![0.5; 3]]);
        assert!(refused.unwrap_err().to_string().contains("points of 2 coordinates"));
    }
}

#[test]
fn arguments_out_of_range_are_refused() {
    let refusals = [
        ([0, 1, 2], "function = 0, but BBOB takes 1 to 24"),
        ([25, 1, 2], "function = 25, but BBOB takes 1 to 24"),
        ([1, 0, 2], "instance = 0, but BBOB takes 1 to 200000"),
        ([1, 200_001, 2], "instance = 200001, but BBOB takes 1 to 200000"),
        ([1, 1, 1], "dims = 1, but BBOB takes 2 to 1000"),
        ([1, 1, 1001], "dims = 1001, but BBOB takes 2 to 1000"),
    ];
    for ([function, instance, dims], message) in refusals {
        assert_eq!(Instance::new(function, instance, dims).unwrap_err().to_string(), message);
    }
}

#[test]
fn the_catalogue_is_in_order_and_has_the_groups_of_coco() {
    assert!(FUNCTIONS.iter().map(|function| function.number).eq(1..=24));
    assert!(FUNCTIONS.is_sorted_by_key(|function| function.group));
    let size = |group| FUNCTIONS.iter().filter(|function| function.group == group).count();
    assert_eq!(Group::ALL.map(size), [5, 4, 5, 5, 5]);
}
