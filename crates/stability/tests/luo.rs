//! Luo's continuous model.

use lanes::Seed;
use rand::RngExt;
use stability::luo::Model;
use stability::{Bound, Effort, Setting};

fn model(omega: f64, phi: f64) -> Model {
    Model { diffusion: 0.7, ..Model::new(Setting::symmetric(omega, phi)) }
}

#[test]
fn the_printed_cubic_gives_his_bound_and_the_correct_one_does_not() {
    let mut rng = Seed(2).rng();
    for _ in 0..2000 {
        let setting = Setting::symmetric(rng.random_range(-2.0..2.0), rng.random_range(-1.0..4.0));
        let model @ Model { a, phi, .. } = Model::new(setting);
        assert_eq!(model.printed_cubic().is_stable(), Bound::Luo.contains(setting));
        assert_eq!(model.correct_cubic().is_stable(), Bound::Continuous.contains(setting));
        assert_eq!(model.growth_rate() < 0.0, Bound::Continuous.contains(setting));

        let x: f64 = rng.random_range(-3.0..3.0);
        let m = [[x, -2.0, 0.0], [phi, x + a, -1.0], [0.0, 2.0 * phi, x + 2.0 * a]];
        let diagonal =
            |j: usize, by: usize| (0..3).map(|i| m[i][(j + by * i) % 3]).product::<f64>();
        let determinant: f64 = (0..3).map(|j| diagonal(j, 1) - diagonal(j, 2)).sum();
        let cubic = model.correct_cubic();
        let value = ((x + cubic.square) * x + cubic.linear) * x + cubic.constant;
        assert!((value - determinant).abs() < 1e-10);
    }
}

#[test]
fn the_variance_settles_on_both_sides_of_his_line() {
    let outside = [(0.5, 0.2), (-1.0, 0.1), (0.0, 0.25), (0.0, 1e-6)];
    let inside = [(0.5, 0.5), (0.95, 4.0), (-1.0, 2.0), (0.999, 1e4)];
    for (seed, (omega, phi)) in (0..).zip(outside.into_iter().chain(inside)) {
        let (model, exact) = (model(omega, phi), 0.7 / ((1.0 - omega) * phi));
        assert_eq!(model.printed_cubic().is_stable(), seed >= 4);
        assert_eq!(model.stationary_variance(), Some(exact));
        assert!((model.moments(model.settling_time())[0] / exact - 1.0).abs() < 1e-5);
        for (effort, precision) in [(Effort::Map, 0.012), (Effort::Precise, 0.003)] {
            let variance = model.simulate(model.settling_time(), effort, Seed(seed)).variance;
            assert!((variance.value - exact).abs() < 4.0 * variance.standard_error, "{model:?}");
            assert!(variance.standard_error < precision * exact, "{model:?}");
        }
    }
}

#[test]
fn the_simulation_follows_the_moment_equations_stable_or_not() {
    for (omega, phi) in [(0.5, 0.2), (0.9, 2.0), (1.0, 1.0), (1.2, 1.0), (0.5, 0.0), (0.5, -0.1)] {
        let model = model(omega, phi);
        assert_eq!(model.stationary_variance().is_some(), omega < 1.0 && phi > 0.0);
        let course = model.simulate(model.settling_time(), Effort::Precise, Seed(1)).course;
        assert_eq!(course[0], [0.0, 0.0]);
        for &[time, variance] in &course[1..] {
            // 4.5 standard errors of the variance of 32,768 normal deviates.
            assert!((variance / model.moments(time)[0] - 1.0).abs() < 0.035, "{model:?} at {time}");
        }
    }
}

#[test]
fn a_free_particle_has_its_textbook_moments() {
    let exact = [2.0 * 0.7 * 27.0 / 3.0, 0.7 * 9.0, 2.0 * 0.7 * 3.0];
    for (found, exact) in model(1.0, 0.0).moments(3.0).into_iter().zip(exact) {
        assert!((found - exact).abs() < 1e-12);
    }
}

#[test]
fn overflow_is_infinite_and_never_nan() {
    assert_eq!(model(3.0, 1.0).moments(1e4)[0], f64::INFINITY);
    assert_eq!(model(3.0, 1.0).simulate(1e4, Effort::Map, Seed(1)).variance.value, f64::INFINITY);
    let values = [f64::MIN, -1e200, 0.0, 1e-300, 1.0, 1e200, f64::MAX];
    for (omega, phi) in values.into_iter().flat_map(|omega| values.map(|phi| (omega, phi))) {
        let model = model(omega, phi);
        let run = model.simulate(model.settling_time(), Effort::Map, Seed(1));
        assert!(run.variance.value >= 0.0 && !model.growth_rate().is_nan(), "{model:?}");
        assert!(run.course.as_flattened().iter().all(|value| *value >= 0.0), "{model:?}");
    }
}
