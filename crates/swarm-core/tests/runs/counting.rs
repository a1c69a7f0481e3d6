//! Budgets and hitting times are in counted evaluations.

use landscape::{Batch, Domain, Fault, Fenced, Layout, Pointwise};
use lanes::Seed;
use swarm_core::{Evaluator, Optimiser, Search, Task};

use crate::{Spy, setting, sphere};

/// Evaluates 3, 6, 12, … points, each population half as far from 0 as the last.
struct Doubling;

struct Population(Batch);

impl Optimiser for Doubling {
    fn population(&self, _dims: usize) -> usize {
        3
    }

    fn start<'a>(&'a self, _: &'a Task<'a>, layout: Layout, _: Seed) -> Box<dyn Search + 'a> {
        Box::new(Population(Batch::filled(layout, 1.0)))
    }
}

impl Search for Population {
    fn positions(&self) -> &Batch {
        &self.0
    }

    fn next_population(&self) -> usize {
        2 * self.0.layout().count
    }

    fn step(&mut self, _iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault> {
        let layout = Layout { count: self.next_population(), ..self.0.layout() };
        self.0 = Batch::filled(layout, self.0[0] / 2.0);
        evaluator.evaluate(&self.0, None)
    }
}

#[test]
fn a_population_that_grows_is_charged_what_it_evaluates() {
    let (spy, domain) = (Spy::new(sphere), Domain::cube([-1.0, 1.0], 1));
    let task = Task {
        evaluations: 92,
        goal: 0.1,
        stop_at_goal: false,
        ..Task::new(&spy, &domain, u64::MAX)
    };
    let record = task.run(&Doubling, Seed(1), None).unwrap();
    assert_eq!((record.iterations, record.evaluations, record.best), (3, 45, 1.0 / 64.0));
    assert_eq!((record.goal_iteration, record.goal_evaluations), (Some(2), Some(21)));
    assert_eq!(spy.batches().concat().len(), 45);
}

#[test]
fn the_points_outside_are_those_that_the_function_never_saw() {
    let domain = Domain::cube([-5.0, 5.0], 20);
    let calls = std::sync::Arc::new(std::sync::atomic::AtomicU64::new(0));
    let counter = calls.clone();
    let inner = Box::new(Pointwise(move |x: &[f64]| {
        counter.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        sphere(x)
    }));
    let fenced = Fenced { inner, domain: domain.clone() };
    let task = Task { early_stop: false, ..Task::new(&fenced, &domain, 50) };
    let record = task.run(&*setting("pso").build().unwrap(), Seed(1), None).unwrap();
    let calls = calls.load(std::sync::atomic::Ordering::Relaxed);
    assert!(30 < calls && calls < record.evaluations);
    assert_eq!(record.outside, Some(record.evaluations - calls));
}
