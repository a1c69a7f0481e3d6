use std::sync::atomic::{AtomicU64, Ordering};

use landscape::{BUILTINS, Domain, Fault, Fenced, Landscape, Layout, Request};
use lanes::Seed;
use rand::RngExt;
use swarm_core::pso::{Pso, Topology};
use swarm_core::{Boundary, Outcome, Task};

/// Counts the iterations that are really made.
struct Counting(Box<dyn Landscape>, AtomicU64);

impl Landscape for Counting {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        self.1.fetch_add(1, Ordering::Relaxed);
        self.0.evaluate(request)
    }

    fn scratch_len(&self, layout: Layout) -> usize {
        self.0.scratch_len(layout)
    }

    fn reach(&self, value: f64) -> f64 {
        self.0.reach(value)
    }
}

#[test]
fn it_changes_no_record() {
    let mut rng = Seed(1).rng();
    let mut cut_short = [0; 4];
    for trial in 0..3000 {
        let builtin = &BUILTINS[trial % BUILTINS.len()];
        let dims = rng.random_range(builtin.min_dims..6);
        let domain = Domain::cube(builtin.domain, dims);
        let mut landscape = builtin.build(dims);
        if !builtin.optimum_is_global || rng.random_bool(0.2) {
            landscape = Box::new(Fenced { inner: landscape, domain: domain.clone() });
        }
        let landscape = Counting(landscape, AtomicU64::new(0));
        let pso = Pso {
            particles: rng.random_range(1..14),
            omega: if rng.random_bool(0.2) {
                [-1.0, 0.0, 1.0][trial % 3]
            } else {
                rng.random_range(-1.2..1.2)
            },
            c1: rng.random_range(-0.3..3.5),
            c2: rng.random_range(-0.3..3.5),
            omega_end: rng.random_bool(0.2).then(|| rng.random_range(-0.5..1.3)),
            topology: [
                Topology::Global,
                Topology::Global,
                Topology::Ring,
                Topology::VonNeumann,
                Topology::Random,
            ][rng.random_range(0..5)],
            boundary: if rng.random_bool(0.1) { Boundary::Clamp } else { Boundary::None },
            v_max: rng.random_bool(0.1).then_some(0.5),
            ..Pso::default()
        };
        let task = Task {
            goal: (builtin.goal)(dims),
            stop_at_goal: rng.random(),
            ..Task::new(&landscape, &domain, rng.random_range(20..1500))
        };
        let quick = task.run(&pso, Seed(trial as u64), None).unwrap();
        cut_short[quick.outcome as usize] +=
            usize::from(landscape.1.load(Ordering::Relaxed) <= quick.iterations);
        let full = Task { early_stop: false, ..task }.run(&pso, Seed(trial as u64), None).unwrap();
        assert_eq!(quick, full, "{pso:?} on {}", builtin.name);
    }
    let [_, collapsed, _, diverged] = cut_short;
    assert!(collapsed > 50 && diverged > 500, "the test must exercise both proofs: {cut_short:?}");
}

#[test]
fn a_slow_escape_is_seen_long_before_overflow() {
    let (landscape, domain) =
        (Counting(BUILTINS[0].build(30), AtomicU64::new(0)), Domain::cube([-100.0, 100.0], 30));
    // Its exponent is 0.18, so it would overflow only at the end of the budget.
    let pso = Pso { omega: 0.8, c1: 3.0, c2: 3.0, ..Pso::default() };
    let record = Task::new(&landscape, &domain, 4000).run(&pso, Seed(1), None).unwrap();
    assert_eq!(
        (record.outcome, record.iterations, record.evaluations),
        (Outcome::Diverged, 4000, 120_030)
    );
    assert!(landscape.1.into_inner() < 400);
}
