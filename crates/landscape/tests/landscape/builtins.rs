//! The values of the built-in landscapes.

use std::f64::consts::{E, PI};

use landscape::{BUILTINS, Domain, Fenced, builtin};

use crate::support::*;

fn plain(name: &str, x: &[f64]) -> f64 {
    let n = x.len() as f64;
    let terms = |term: &dyn Fn(f64, f64) -> f64| -> Vec<f64> {
        (1..).zip(x).map(|(i, &x)| term(f64::from(i), x)).collect()
    };
    let sum = |term: &dyn Fn(f64, f64) -> f64| terms(term).iter().sum::<f64>();
    let squares = sum(&|_, x| x * x);
    let cosines = sum(&|_, x| (2.0 * PI * x).cos());
    match name {
        "sphere" => squares,
        "rastrigin" => squares - 10.0 * cosines + 10.0 * n,
        "griewank" => {
            squares / 4000.0 - terms(&|i, x| (x / i.sqrt()).cos()).iter().product::<f64>() + 1.0
        }
        "rosenbrock" => {
            x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)).sum()
        }
        "schaffer_f6" => {
            0.5 + (squares.sqrt().sin().powi(2) - 0.5) / (1.0 + 0.001 * squares).powi(2)
        }
        "ackley" => 20.0 + E - 20.0 * (-0.2 * (squares / n).sqrt()).exp() - (cosines / n).exp(),
        "schwefel" => sum(&|_, x| 418.9828872724337 - x * x.abs().sqrt().sin()),
        "levy" => {
            let w = terms(&|_, x| 1.0 + (x - 1.0) / 4.0);
            let (last, leading) = w.split_last().unwrap();
            let middle = |w: &f64| (w - 1.0).powi(2) * (1.0 + 10.0 * (PI * w + 1.0).sin().powi(2));
            (PI * w[0]).sin().powi(2)
                + leading.iter().map(middle).sum::<f64>()
                + (last - 1.0).powi(2) * (1.0 + (2.0 * PI * last).sin().powi(2))
        }
        "zakharov" => {
            let slope = sum(&|i, x| 0.5 * i * x);
            squares + slope.powi(2) + slope.powi(4)
        }
        "ellipsoid" if n == 1.0 => squares,
        "ellipsoid" => sum(&|i, x| 1e6f64.powf((i - 1.0) / (n - 1.0)) * x * x),
        _ => panic!("{name} has no plain version"),
    }
}

#[test]
fn each_matches_its_plain_version_and_its_formula() {
    for builtin in BUILTINS {
        for (dims, count) in [(1, 5), (2, 1), (2, 77), (3, 13), (10, 30), (31, 43), (1000, 3)] {
            let dims = dims.max(builtin.min_dims);
            let points = random_points(1, count, dims, builtin.domain);
            let built_in = values(&*builtin.build(dims), &points);
            let typed = values(&*formula(builtin.formula, dims), &points);
            for ((point, value), typed) in points.iter().zip(built_in).zip(typed) {
                assert_close(value, plain(builtin.name, point), builtin.name);
                assert_close(typed, value, builtin.formula);
            }
        }
    }
}

#[test]
fn each_matches_numpy() {
    let table = include_str!("../data/values.csv");
    for line in table.lines().skip(1) {
        let fields: Vec<&str> = line.split(',').collect();
        let point: Vec<f64> = fields[2].split(' ').map(|x| x.parse().unwrap()).collect();
        let landscape = builtin(fields[0]).unwrap().build(point.len());
        assert_close(value(&*landscape, &point), fields[1].parse().unwrap(), line);
    }
    assert!(BUILTINS.iter().all(|builtin| table.contains(builtin.name)));
}

#[test]
fn the_optimum_scores_zero_and_nothing_near_it_less() {
    for builtin in BUILTINS {
        for dims in [builtin.min_dims, builtin.dims, 100] {
            let (landscape, optimum) = (builtin.build(dims), builtin.optimum);
            assert_eq!(value(&*landscape, &vec![optimum; dims]), 0.0, "{}", builtin.name);
            let typed = value(&*formula(builtin.formula, dims), &vec![optimum; dims]);
            assert!(typed.abs() < 1e-13 * dims as f64, "{}: {typed}", builtin.formula);
            for radius in [1e-12, 1e-8, 1e-6, 1e-2] {
                let points = random_points(2, 101, dims, [optimum - radius, optimum + radius]);
                assert!(values(&*landscape, &points).iter().all(|&v| v >= 0.0), "{}", builtin.name);
            }
        }
    }
}

#[test]
fn random_points_seldom_meet_the_goal() {
    for builtin in BUILTINS {
        let points = random_points(3, 1000, builtin.dims, builtin.domain);
        let values = values(&*builtin.build(builtin.dims), &points);
        assert!(values.iter().all(|&v| v > (builtin.goal)(builtin.dims)), "{}", builtin.name);
    }
}

#[test]
fn a_huge_point_never_scores_as_low_as_the_optimum() {
    let sizes = (3..=300).map(|power| 10f64.powi(power)).chain([f64::MAX, f64::INFINITY]);
    for builtin in BUILTINS {
        let mut landscape = builtin.build(3);
        if !builtin.optimum_is_global {
            landscape =
                Box::new(Fenced { inner: landscape, domain: Domain::cube(builtin.domain, 3) });
        }
        for (seed, size) in (0..).zip(sizes.clone()) {
            let mut points = random_points(seed, 5, 3, [-1.0, 1.0]);
            points.iter_mut().flatten().for_each(|x| *x = (*x + x.signum()) / 2.0 * size);
            points.extend([vec![size, 0.0, 1.0], vec![1.0, 1.0, -size]]);
            for value in values(&*landscape, &points) {
                assert!(!below(value, 0.1), "{} gives {value} at {size}", builtin.name);
            }
        }
    }
}

#[test]
fn schwefel_falls_below_zero_outside_its_domain() {
    assert!(value(&*builtin("schwefel").unwrap().build(1), &[713.0]) < -200.0);
}
