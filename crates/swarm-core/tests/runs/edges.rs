use std::sync::atomic::AtomicBool;

use landscape::{BUILTINS, Domain, evaluate_points};
use lanes::{Level, Seed};
use swarm_core::pso::Pso;
use swarm_core::{Fate, Halt, Kind, ON_POINTS, Outcome, Record, Task, Value};

use crate::{Spy, every_option, setting, sphere};

#[test]
fn the_best_is_the_value_of_the_position_at_any_size() {
    for mut setting in every_option(&ON_POINTS) {
        for (particles, dims, iterations) in
            [(1, 1, 50), (1, 4, 0), (2, 1, 1), (7, 3, 0), (30, 10, 200)]
        {
            let Kind::Count { min, .. } = setting.algorithm.parameter("particles").unwrap().kind
            else {
                panic!("particles are counted");
            };
            // Some rules need a few members to tell apart.
            let fewest =
                if ["de", "gwo", "woa"].contains(&&*setting.algorithm.name) { 4 } else { min };
            let particles = fewest.max(particles) as u64;
            setting.set("particles", Value::Number(particles as f64));
            if setting.get("final_particles").is_some() {
                setting.set("final_particles", Value::Number(particles as f64));
            }
            let (landscape, domain) =
                (BUILTINS[1].build(dims), Domain::cube(BUILTINS[1].domain, dims));
            let record = Task::new(&*landscape, &domain, iterations)
                .run(&*setting.build().unwrap(), Seed(5), None)
                .unwrap();
            assert_eq!(
                evaluate_points(&*landscape, Level::new(), &[record.position]).unwrap(),
                [record.best]
            );
            assert_eq!(
                (record.iterations, record.evaluations),
                (iterations, (iterations + 1) * particles)
            );
        }
    }
}

#[test]
fn a_confining_rule_never_shows_the_objective_a_point_outside() {
    let domain = Domain { sides: vec![[-1.0, 3.0], [0.1, 0.3], [5.0, 5.0], [-1e-3, 1e9]] };
    for wild in [
        "pso omega=1.5 c1=2 c2=2",
        "pso omega=-3 c1=1e300 v_init=uniform",
        "gcba f_max=1e308 guidance=product",
        "bat walk=1e300",
    ] {
        for rule in ["clamp", "reflect", "wrap", "resample"] {
            let (mut setting, spy) = (setting(wild), Spy::new(sphere));
            setting.set("boundary", Value::Word(rule));
            setting.set("particles", Value::Number(5.0));
            Task::new(&spy, &domain, 2500).run(&*setting.build().unwrap(), Seed(1), None).unwrap();
            for point in spy.batches().concat() {
                assert!(
                    point.iter().zip(&domain.sides).all(|(x, [low, high])| low <= x && x <= high),
                    "{wild}, {rule}: {point:?}"
                );
            }
        }
    }
}

#[test]
fn neither_nan_nor_an_infinite_point_becomes_a_best() {
    let domain = Domain::cube([-1.0, 1.0], 2);
    let tempting = |x: &[f64]| match sphere(x) {
        _ if !x.iter().all(|x| x.is_finite()) => -1.0,
        value if value > 0.5 => f64::NAN,
        value => value,
    };
    let optimiser = setting("pso omega=3").build().unwrap();
    let record = Task { early_stop: false, ..Task::new(&Spy::new(tempting), &domain, 1000) }
        .run(&*optimiser, Seed(1), None)
        .unwrap();
    assert_eq!((record.outcome, record.best), (Outcome::Diverged, sphere(&record.position)));
}

#[test]
fn success_is_the_first_iteration_strictly_below_the_goal() {
    let (landscape, domain) = (BUILTINS[0].build(3), Domain::cube([-100.0, 100.0], 3));
    let optimiser = setting("pso").build().unwrap();
    let mut bests = Vec::new();
    let task = Task::new(&*landscape, &domain, 200);
    task.run(&*optimiser, Seed(1), Some(&mut |view| bests.push(view.evaluator.best()))).unwrap();
    let (goal, first) = (bests[40], bests.iter().position(|&best| best < bests[40]).unwrap());
    let stopped = Task { goal, ..task }.run(&*optimiser, Seed(1), None).unwrap();
    assert_eq!(
        (stopped.goal_iteration, stopped.iterations, stopped.best),
        (Some(first as u64), first as u64, bests[first])
    );
    let continued =
        Task { goal, stop_at_goal: false, ..task }.run(&*optimiser, Seed(1), None).unwrap();
    assert_eq!(
        (continued.goal_iteration, continued.iterations, continued.best),
        (Some(first as u64), 200, bests[200])
    );
}

#[test]
fn failures_are_named_by_their_last_state() {
    let (landscape, domain) = (BUILTINS[0].build(30), Domain::cube([-100.0, 100.0], 30));
    let outcome = |text| {
        Task::new(&*landscape, &domain, 1000)
            .run(&*setting(text).build().unwrap(), Seed(1), None)
            .unwrap()
            .outcome
    };
    let outcomes = ["pso omega=0.2 c1=0.5 c2=0.5", "pso c1=0 c2=0", "pso omega=1.1"].map(outcome);
    assert_eq!(outcomes, [Outcome::Collapsed, Outcome::Roaming, Outcome::Diverged]);
}

#[test]
fn a_cancelled_run_has_no_record() {
    let (landscape, domain, cancel) =
        (BUILTINS[0].build(2), Domain::cube([-1.0, 1.0], 2), AtomicBool::new(true));
    let task = Task { cancel: Some(&cancel), ..Task::new(&*landscape, &domain, u64::MAX - 1) };
    assert!(matches!(
        task.run(&*setting("random").build().unwrap(), Seed(1), None),
        Err(Halt::Cancelled)
    ));
}

#[test]
fn a_task_that_makes_no_sense_is_refused() {
    let ellipsoid = landscape::builtin("ellipsoid").unwrap().build(2);
    let refusal = |sides: Vec<[f64; 2]>, particles| {
        let pso = Pso { particles, ..Pso::default() };
        let run = Task::new(&*ellipsoid, &Domain { sides }, 5).run(&pso, Seed(1), None);
        run.unwrap_err().to_string()
    };
    assert!(refusal(vec![[0.0, 1.0]; 2], 0).contains("population is 0"));
    assert!(refusal(vec![[0.0, 1.0]; 2], usize::MAX).contains("from 1 to 100000"));
    assert!(refusal(vec![[0.0, 1.0]; 3], 5).contains("points of 2 coordinates"));
    for sides in [Vec::new(), vec![[1.0, 0.0]; 2], vec![[0.0, f64::NAN]; 2]] {
        assert!(refusal(sides, 5).contains("no box"));
    }
}

#[test]
fn a_swarm_that_meets_the_goal_can_still_diverge() {
    let griewank = landscape::builtin("griewank").unwrap();
    let (landscape, domain) = (griewank.build(1), Domain::cube(griewank.domain, 1));
    let pso = Pso { omega: 1.05, c1: 0.5, c2: 0.5, ..Pso::default() };
    let task = Task { goal: 0.5, ..Task::new(&*landscape, &domain, 1000) };
    let run = |task: Task<'_>| task.run(&pso, Seed(1), None).unwrap();
    let stopped = run(task);
    assert_eq!((stopped.outcome, stopped.fate), (Outcome::Success, None));
    let watched = run(Task { watch_fate: true, ..task });
    assert_eq!(watched, Record { fate: Some(Fate::Diverged), ..stopped });
    let whole = run(Task { stop_at_goal: false, ..task });
    assert_eq!((whole.outcome, whole.fate), (Outcome::Success, Some(Fate::Diverged)));
}

#[test]
fn walls_do_not_hold_the_swarm() {
    let sphere = landscape::builtin("sphere").unwrap();
    let domain = Domain::cube(sphere.domain, 30);
    let median = |text| {
        let best = |seed| {
            let shift = landscape::Transform::draw(Seed(seed), &domain, &[0.0; 30], true, false);
            let shifted = shift.apply(sphere.build(30));
            let optimiser = setting(text).build().unwrap();
            Task::new(&*shifted, &domain, 1000).run(&*optimiser, Seed(seed), None).unwrap().best
        };
        let mut bests: Vec<f64> = (0..11).map(best).collect();
        bests.sort_by(f64::total_cmp);
        bests[5]
    };
    assert!(median("pso boundary=clamp") < 1e-6);
    assert!(median("pso boundary=clamp v_wall=keep") > 100.0);
}
