//! CMA-ES, L-SHADE and SPSO-2011 on awkward budgets, domains and functions.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use landscape::{Domain, Fenced, Landscape, Pointwise};
use lanes::{Seed, available_levels};
use swarm_core::{Halt, Kind, MAX_PARTICLES, Outcome, Record, Setting, Task, Value, View};

use crate::{Spy, setting, sphere};

const BASELINES: [&str; 3] = ["cma_es", "lshade", "spso2011"];

fn within<'a>(landscape: &'a dyn Landscape, domain: &'a Domain, evaluations: u64) -> Task<'a> {
    Task { evaluations, ..Task::new(landscape, domain, u64::MAX) }
}

fn run(task: Task<'_>, setting: &Setting, seed: u64) -> Record {
    task.run(&*setting.build().unwrap(), Seed(seed), None).unwrap()
}

/// The least value that is found behind a fence, with the defaults for a box.
fn minimum(name: &'static str, function: fn(&[f64]) -> f64, domain: &Domain, seed: u64) -> f64 {
    let mut setting = setting(name);
    for (key, value) in setting.algorithm.boxed_presets.clone() {
        setting.set(key, value);
    }
    let fenced = Fenced { inner: Box::new(Pointwise(function)), domain: domain.clone() };
    let record = run(within(&fenced, domain, 10_000 * domain.dims() as u64), &setting, seed);
    assert_eq!(record.outside, Some(0), "{name}");
    record.best
}

/// The size of each population, the first included.
fn sizes(task: Task<'_>, text: &'static str) -> Vec<usize> {
    let mut sizes = Vec::new();
    let mut promised = None;
    let mut observe = |view: &View<'_>| {
        assert!(promised.is_none_or(|count| count == view.evaluator.evaluations()));
        promised = view.next_evaluations;
        sizes.push(view.positions.layout.count);
    };
    task.run(&*setting(text).build().unwrap(), Seed(1), Some(&mut observe)).unwrap();
    sizes
}

#[test]
fn ipop_solves_rastrigin_where_plain_restarts_do_not() {
    let rastrigin = landscape::builtin("rastrigin").unwrap();
    let domain = Domain::cube(rastrigin.domain, 10);
    let successes = |text| {
        let succeeds = |&seed: &u64| {
            let moved = landscape::Transform::draw(Seed(seed), &domain, &[0.0; 10], true, true);
            let landscape = moved.apply(rastrigin.build(10));
            let task = Task { goal: 1e-8, ..within(&*landscape, &domain, 500_000) };
            run(task, &setting(text), seed).outcome == Outcome::Success
        };
        (0..10).filter(succeeds).count()
    };
    assert_eq!([successes("cma_es"), successes("cma_es growth=1")], [10, 0]);
}

#[test]
fn an_optimum_on_the_wall_is_found() {
    // Five coordinates end on a wall, and five inside.
    let slope = |x: &[f64]| x[..5].iter().map(|x| 1.0 - x).sum::<f64>() + sphere(&x[5..]);
    let corner = |x: &[f64]| x.iter().map(|x| (x + 3.0).powi(2) - 4.0).sum::<f64>();
    let domain = Domain::cube([-1.0, 1.0], 10);
    for seed in 0..5 {
        for name in BASELINES {
            let bests = [slope, corner].map(|function| minimum(name, function, &domain, seed));
            assert!(bests.iter().all(|&best| best < 1e-8), "{name}: {bests:?}");
        }
    }
}

#[test]
fn sides_of_any_width_are_searched_alike() {
    let domain = Domain { sides: vec![[-1e-9, 2e-9], [7.0, 7.0], [-1e12, 3e12], [-1.0, 1.0]] };
    let scaled = |x: &[f64]| sphere(&[x[0] * 1e9, x[1] - 7.0, x[2] * 1e-12, x[3]]);
    for name in BASELINES {
        let best = minimum(name, scaled, &domain, 1);
        assert!(best < 1e-20, "{name}: {best}");
    }
}

#[test]
fn neither_a_vast_box_nor_tiny_values_end_the_search_early() {
    let faint = |x: &[f64]| 1e-30 * x.iter().map(|x| (x - 1.0).powi(2)).sum::<f64>();
    let lopsided = Domain { sides: vec![[-1e12, 1e12], [0.0, 3.0], [-1e3, 1e9]] };
    for domain in [Domain::cube([-1e12, 1e12], 1), Domain::cube([-1e12, 1e12], 5), lopsided] {
        for name in ["cma_es", "lshade"] {
            let best = minimum(name, faint, &domain, 1);
            assert!(best < 1e-42, "{name} in {domain:?}: {best}");
        }
    }
}

#[test]
fn an_optimum_just_off_the_wall_is_not_mistaken_for_it() {
    let near = |x: &[f64]| x.iter().map(|x| (x - 1.0).powi(2)).sum::<f64>();
    for dims in [1, 2, 5] {
        for name in ["cma_es", "lshade"] {
            let best = minimum(name, near, &Domain::cube([0.0, 1e12], dims), 1);
            assert!(best < 1e-12, "{name} in {dims}: {best}");
        }
    }
}

#[test]
fn cma_es_restarts_on_a_terrace_and_in_noise() {
    let terraces = |x: &[f64]| x.iter().map(|x| x.round().abs()).sum::<f64>();
    let noise = |x: &[f64]| sphere(x) + (x[0].to_bits() % 1009) as f64 * 1e-3;
    let domain = Domain::cube([-5.0, 5.0], 5);
    for function in [terraces, noise] {
        let sizes = sizes(within(&Pointwise(function), &domain, 100_000), "cma_es");
        assert!(sizes.iter().max() >= Some(&32), "{:?}", sizes.iter().max());
    }
}

#[test]
fn a_function_that_is_undefined_in_most_of_the_box_is_solved() {
    let holed = |x: &[f64]| if x[0] > 0.5 || x[1] < -0.5 { f64::NAN } else { sphere(x) };
    let domain = Domain { sides: vec![[-1.0, 3.0], [-3.0, 1.0], [-1.0, 1.0]] };
    for name in BASELINES {
        let best = minimum(name, holed, &domain, 1);
        assert!(best < 1e-20, "{name}: {best}");
    }
}

#[test]
fn any_function_on_any_box_spends_the_budget_inside_it_and_alike_at_every_level() {
    let functions: [fn(&[f64]) -> f64; 7] = [
        |_| 1.0,
        |_| f64::NAN,
        |_| f64::INFINITY,
        |_| f64::NEG_INFINITY,
        |x| x[0].sin() * f64::MAX,
        |x| (x[0].to_bits() % 1009) as f64,
        sphere,
    ];
    let domains = [
        vec![[-1.0, 1.0]],
        vec![[2.0, 2.0]; 2],
        vec![[0.0, f64::MAX], [0.0, 5e-324], [1.0, 1f64.next_up()]],
        vec![[-1.0, 3.0], [5.0, 5.0], [-1e-3, 1e9]],
    ];
    for name in BASELINES {
        for domain in domains.clone().map(|sides| Domain { sides }) {
            for function in functions {
                let points = |level| {
                    let spy = Spy::new(function);
                    run(Task { level, ..within(&spy, &domain, 3001) }, &setting(name), 1);
                    spy.batches().concat()
                };
                let runs: Vec<_> = available_levels().into_iter().map(points).collect();
                assert!(runs.iter().all(|run| *run == runs[0]), "{name} in {domain:?}");
                assert!((2995..=3001).contains(&runs[0].len()), "{name}: {}", runs[0].len());
                for (x, [low, high]) in runs[0].iter().flat_map(|x| x.iter().zip(&domain.sides)) {
                    assert!(low <= x && x <= high, "{name}: {x} in {domain:?}");
                }
            }
        }
    }
}

#[test]
fn a_parameter_at_either_end_of_its_range_keeps_the_run_inside() {
    let domain = Domain::cube([-1.0, 2.0], 3);
    let fenced = Fenced { inner: Box::new(Pointwise(sphere)), domain: domain.clone() };
    for defaults in BASELINES.map(setting) {
        for (parameter, _) in defaults.iter() {
            let ends = match parameter.kind {
                Kind::Real { min, max } => [min, max],
                Kind::Count { min, max } => [min as f64, max as f64],
                Kind::Choice(_) => continue,
            };
            for end in ends {
                let mut setting = defaults.clone();
                setting.set(parameter.key, Value::Number(end));
                let record = run(within(&fenced, &domain, 300_000), &setting, 1);
                let is_spent =
                    (300_001 - record.population..=300_000).contains(&record.evaluations);
                assert!(is_spent && record.outside == Some(0), "{}", setting.identity());
            }
        }
    }
}

#[test]
fn ipop_doubles_up_to_a_limit_and_only_where_evaluations_are_counted() {
    let flat = Pointwise(|_: &[f64]| 0.0);
    let distinct = |task| {
        let mut sizes = sizes(task, "cma_es");
        sizes.dedup();
        sizes
    };
    let line = Domain::cube([0.0, 1.0], 1);
    let doubled: Vec<usize> = (0..15).map(|restarts| 4 << restarts).collect();
    let grown = distinct(within(&flat, &line, 4_000_000));
    assert_eq!(grown[..16], [&doubled[..], &[MAX_PARTICLES]].concat());
    assert_eq!(grown.iter().max(), Some(&MAX_PARTICLES));
    assert_eq!(distinct(Task::new(&flat, &line, 1000)), [4]);
    let space = Domain::cube([0.0, 1.0], 50);
    let task = within(&flat, &space, 1_500_000);
    assert_eq!(sizes(task, "cma_es particles=30000").iter().max(), Some(&40_000));
}

#[test]
fn lshade_shrinks_linearly_in_evaluations_under_either_budget() {
    let landscape = Pointwise(sphere);
    let domain = Domain::cube([-1.0, 1.0], 10);
    for task in [within(&landscape, &domain, 50_000), Task::new(&landscape, &domain, 1000)] {
        let sizes = sizes(task, "lshade");
        let total: usize = sizes.iter().sum();
        let mut spent = 0;
        for &size in &sizes {
            let planned = 180.0 - 176.0 * spent as f64 / total as f64;
            assert!((size as f64 - planned).abs() < 1.0, "{size} after {spent} of {total}");
            spent += size;
        }
        assert_eq!(sizes.last(), Some(&4));
    }
    assert_eq!(sizes(within(&landscape, &domain, 200), "lshade"), [180, 20]);
    assert_eq!(sizes(within(&landscape, &domain, 183), "lshade"), [180]);
    assert_eq!(sizes(Task::new(&landscape, &domain, 1), "lshade"), [180, 4]);
}

#[test]
fn values_that_a_landscape_skips_change_nothing() {
    let rastrigin = landscape::builtin("rastrigin").unwrap();
    let landscape = rastrigin.build(3);
    let exact = Pointwise(|x: &[f64]| {
        landscape::evaluate_points(&*landscape, lanes::Level::new(), &[x.to_vec()]).unwrap()[0]
    });
    let domain = Domain::cube(rastrigin.domain, 3);
    for setting in BASELINES.map(setting) {
        let record = |landscape| run(within(landscape, &domain, 10_000), &setting, 1);
        assert_eq!(record(&*landscape), record(&exact));
    }
}

#[test]
fn a_trial_of_lshade_that_ties_replaces_its_parent() {
    let flat = Spy::new(|_: &[f64]| 1.0);
    let domain = Domain::cube([-1.0, 1.0], 40);
    run(Task::new(&flat, &domain, 2), &setting("lshade particles=4"), 1);
    let [parents, trials, next_trials] = flat.batches().try_into().unwrap();
    for ((parent, trial), next) in parents.iter().zip(&trials).zip(&next_trials) {
        let mut mutated = (0..40).filter(|&dim| trial[dim] != parent[dim]);
        assert!(mutated.clone().all(|dim| next[dim] != parent[dim]));
        assert!(mutated.any(|dim| next[dim] == trial[dim]));
    }
}

#[test]
fn cma_es_is_cancelled_soon_in_a_long_start_or_step() {
    let landscape = landscape::builtin("sphere").unwrap().build(1000);
    let domain = Domain::cube([-1.0, 1.0], 1000);
    for text in ["cma_es particles=20000", "cma_es particles=500"] {
        let cancel = AtomicBool::new(false);
        let task = Task { cancel: Some(&cancel), ..Task::new(&*landscape, &domain, u64::MAX) };
        let optimiser = setting(text).build().unwrap();
        let delay = std::thread::scope(|scope| {
            let run = scope.spawn(|| task.run(&*optimiser, Seed(1), None));
            std::thread::sleep(Duration::from_millis(300));
            cancel.store(true, Ordering::Relaxed);
            let cancelled_at = Instant::now();
            assert!(matches!(run.join().unwrap(), Err(Halt::Cancelled)));
            cancelled_at.elapsed()
        });
        assert!(delay < Duration::from_secs(2), "{text}: {delay:?}");
    }
}
