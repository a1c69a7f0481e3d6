use landscape::{BUILTINS, Domain, Transform, builtin};
use lanes::Seed;

use crate::support::*;

fn rotation(seed: u64, dims: usize) -> Vec<f64> {
    let domain = Domain::cube([-1.0, 1.0], dims);
    Transform::draw(Seed(seed), &domain, &vec![0.0; dims], false, true).rotation.unwrap()
}

#[test]
fn a_moved_landscape_is_the_inner_one_at_the_mapped_point() {
    let rosenbrock = builtin("rosenbrock").unwrap();
    for dims in [2, 9, 10, 23] {
        for (shift, rotate) in [(false, false), (true, false), (false, true), (true, true)] {
            let (domain, origin) = (Domain::cube(rosenbrock.domain, dims), vec![1.0; dims]);
            let transform = Transform::draw(Seed(1), &domain, &origin, shift, rotate);
            assert_eq!(transform.optimum != origin, shift);
            let entry = |row: usize, column: usize| match &transform.rotation {
                Some(rotation) => rotation[row * dims + column],
                None => f64::from(row == column),
            };
            let points = random_points(2, 13, dims, rosenbrock.domain);
            let moved = values(&*transform.apply(rosenbrock.build(dims)), &points);
            for (x, moved) in points.iter().zip(moved) {
                let term = |row, column: usize| {
                    entry(row, column) * (x[column] - transform.optimum[column])
                };
                let mapped: Vec<f64> = (0..dims)
                    .map(|row| 1.0 + (0..dims).map(|k| term(row, k)).sum::<f64>())
                    .collect();
                assert_close(moved, value(&*rosenbrock.build(dims), &mapped), "moved");
            }
        }
    }
}

#[test]
fn the_optimum_stays_the_least_value_in_the_domain() {
    for builtin in BUILTINS {
        for seed in 0..10 {
            let domain = Domain::cube(builtin.domain, 2);
            let (shift, rotate) = (seed % 3 != 0, seed % 3 != 1);
            let transform =
                Transform::draw(Seed(seed), &domain, &[builtin.optimum; 2], shift, rotate);
            let apply = if builtin.optimum_is_global {
                Transform::apply
            } else {
                Transform::apply_confined
            };
            let moved = apply(&transform, builtin.build(2));
            assert_eq!(value(&*moved, &transform.optimum), 0.0, "{}", builtin.name);
            let values = values(&*moved, &random_points(seed, 1001, 2, builtin.domain));
            assert!(values.iter().all(|&value| value > 0.0), "{}", builtin.name);
        }
    }
}

#[test]
fn schwefel_needs_confining() {
    let schwefel = builtin("schwefel").unwrap();
    let domain = Domain::cube(schwefel.domain, 2);
    let transform = Transform::draw(Seed(0), &domain, &[schwefel.optimum; 2], true, true);
    let points = random_points(0, 1001, 2, schwefel.domain);
    assert!(values(&*transform.apply(schwefel.build(2)), &points).iter().any(|&value| value < 0.0));
}

#[test]
fn confining_adds_the_squared_distance_to_the_edge() {
    let transform = Transform::draw(Seed(1), &Domain::cube([0.0, 4.0], 1), &[0.0], true, false);
    let (root, at) = (transform.apply_confined(formula("sqrt(x[1])", 1)), transform.optimum[0]);
    for (offset, expected) in [(-0.25, 0.0625), (1.0, 1.0), (7.0, 2.0 + 9.0)] {
        assert_close(value(&*root, &[at + offset]), expected, "confined");
    }
}

#[test]
fn a_shift_brings_in_an_optimum_from_outside_the_domain() {
    let transform = Transform::draw(Seed(1), &Domain::cube([0.0, 1.0], 1), &[5.0], true, false);
    let moved = transform.apply_confined(formula("(x[1] - 5)^2", 1));
    assert_eq!(value(&*moved, &transform.optimum), 0.0);
}

#[test]
fn shifts_fill_the_central_four_fifths() {
    let domain = Domain::cube([-5.0, 15.0], 2000);
    let mut optimum = Transform::draw(Seed(1), &domain, &[0.0; 2000], true, false).optimum;
    optimum.sort_by(f64::total_cmp);
    assert!((-3.0..-2.9).contains(&optimum[0]) && (12.9..=13.0).contains(&optimum[1999]));
    assert!((optimum[1000] - 5.0).abs() < 0.6);
}

#[test]
fn rotations_are_orthonormal() {
    assert_close(rotation(1, 1)[0], 1.0, "one dimension");
    for dims in [2, 3, 50] {
        let matrix = rotation(1, dims);
        for (i, a) in matrix.chunks(dims).enumerate() {
            for (j, b) in matrix.chunks(dims).enumerate() {
                let product: f64 = a.iter().zip(b).map(|(a, b)| a * b).sum();
                assert!((product - f64::from(i == j)).abs() < 1e-14);
            }
        }
    }
}

/// In three dimensions each entry of a Haar rotation is uniform in [−1, 1].
#[test]
fn rotations_are_uniform_and_never_reflect() {
    let mut quarters = [[0; 4]; 9];
    for seed in 0..4000 {
        let m = rotation(seed, 3);
        let minor = |a: usize, b: usize| m[3 + a] * m[6 + b] - m[3 + b] * m[6 + a];
        assert_close(m[0] * minor(1, 2) - m[1] * minor(0, 2) + m[2] * minor(0, 1), 1.0, "det");
        for (counts, entry) in quarters.iter_mut().zip(m) {
            counts[(2.0 * (entry + 1.0)) as usize] += 1;
        }
    }
    // Four standard errors.
    assert!(
        quarters.as_flattened().iter().all(|count| (890..1110).contains(count)),
        "{quarters:?}"
    );
}

/// Recorded experiments depend on these bits.
#[test]
fn a_seed_always_gives_the_same_transform() {
    let draw = |shift, rotate| {
        Transform::draw(Seed(1), &Domain::cube([-1.0, 1.0], 2), &[0.0; 2], shift, rotate)
    };
    let both = draw(true, true);
    assert_eq!(both.optimum, draw(true, false).optimum);
    assert_eq!(both.rotation, draw(false, true).rotation);
    assert_eq!(both.optimum, [-0.4302533525767285, -0.36009013377161403]);
    let rotation =
        [0.9460764700834763, -0.3239433789327826, 0.3239433789327826, 0.9460764700834767];
    assert_eq!(both.rotation.unwrap(), rotation);
}
