use std::sync::atomic::{AtomicU64, Ordering};

use landscape::{
    BUILTINS, Builtin, Domain, Fault, Fenced, Formula, Landscape, Layout, Request, Transform,
};
use lanes::{Rng, Seed, available_levels};
use rand::RngExt;
use rand::seq::IndexedRandom;
use swarm_core::pso::{Pso, Topology};
use swarm_core::{Boundary, Fate, Outcome, Task, VelocityAtWall, View};

/// Counts the iterations that are really made.
pub struct Counting(Box<dyn Landscape>, AtomicU64);

impl Counting {
    pub fn iterations(&self) -> u64 {
        self.1.load(Ordering::Relaxed)
    }
}

impl Landscape for Counting {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        self.evaluate_and_count_outside(request).map(drop)
    }

    fn evaluate_and_count_outside(&self, request: Request<'_>) -> Result<Option<u64>, Fault> {
        self.1.fetch_add(1, Ordering::Relaxed);
        self.0.evaluate_and_count_outside(request)
    }

    fn scratch_len(&self, layout: Layout) -> usize {
        self.0.scratch_len(layout)
    }

    fn reach(&self, value: f64) -> f64 {
        self.0.reach(value)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Plain,
    Shifted,
    Rotated,
    Typed,
    TypedAndShifted,
}

pub fn landscape_in(form: Form, builtin: &Builtin, domain: &Domain, rng: &mut Rng) -> Counting {
    let dims = domain.dims();
    let typed = || Formula::parse(builtin.formula).unwrap().build(dims).unwrap();
    let optimum = vec![builtin.optimum; dims];
    let rotate = matches!(form, Form::Rotated);
    let shift = Transform::draw(Seed(rng.random()), domain, &optimum, true, rotate);
    let inner = match form {
        Form::Plain => builtin.build(dims),
        Form::Shifted | Form::Rotated => shift.apply(builtin.build(dims)),
        Form::Typed => typed(),
        Form::TypedAndShifted => shift.apply_confined(typed()),
    };
    let is_typed = matches!(form, Form::Typed | Form::TypedAndShifted);
    if is_typed || !builtin.optimum_is_global || rng.random_bool(0.2) {
        Counting(Box::new(Fenced { inner, domain: domain.clone() }), AtomicU64::new(0))
    } else {
        Counting(inner, AtomicU64::new(0))
    }
}

fn random_pso(rng: &mut Rng) -> Pso {
    use Topology::{Global, Random, Ring, VonNeumann};
    use VelocityAtWall::{Keep, Reverse, Zero};
    Pso {
        particles: rng.random_range(1..14),
        omega: if rng.random_bool(0.2) {
            *[-1.0, 0.0, 1.0].choose(rng).unwrap()
        } else {
            rng.random_range(-1.2..1.2)
        },
        c1: rng.random_range(-0.3..3.5),
        c2: rng.random_range(-0.3..3.5),
        omega_end: rng.random_bool(0.2).then(|| rng.random_range(-0.5..1.3)),
        topology: *[Global, Global, Ring, VonNeumann, Random].choose(rng).unwrap(),
        boundary: if rng.random_bool(0.1) { Boundary::Clamp } else { Boundary::None },
        v_max: rng.random_bool(0.1).then_some(0.5),
        v_wall: *[Zero, Keep, Reverse].choose(rng).unwrap(),
        ..Pso::default()
    }
}

#[test]
fn it_changes_no_record_at_any_level_or_form_of_landscape() {
    let mut rng = Seed(1).rng();
    for level in available_levels() {
        for form in [Form::Plain, Form::Shifted, Form::Typed, Form::TypedAndShifted, Form::Rotated]
        {
            let mut cut_short = Vec::new();
            for (trial, builtin) in BUILTINS.iter().cycle().take(750).enumerate() {
                let dims = rng.random_range(builtin.min_dims..6);
                let domain = Domain::cube(builtin.domain, dims);
                let landscape = landscape_in(form, builtin, &domain, &mut rng);
                let pso = random_pso(&mut rng);
                let task = Task {
                    goal: (builtin.goal)(dims),
                    stop_at_goal: rng.random(),
                    watch_fate: rng.random(),
                    evaluations: rng.random_range(300..30_000),
                    level,
                    ..Task::new(&landscape, &domain, rng.random_range(20..1500))
                };
                let seed = Seed(trial as u64);
                let quick = task.run(&pso, seed, None).unwrap();
                if landscape.iterations() <= quick.iterations {
                    cut_short.extend(quick.fate);
                }
                let full = Task { early_stop: false, ..task }.run(&pso, seed, None).unwrap();
                assert_eq!(quick, full, "{pso:?} on {}, {form:?}, {level:?}", builtin.name);
            }
            let proofs = |fate| cut_short.iter().filter(|&&seen| seen == fate).count();
            let (rests, escapes) = (proofs(Fate::Collapsed), proofs(Fate::Diverged));
            assert!(rests > 13 && escapes > 125, "{form:?} has {rests} rests, {escapes} escapes");
        }
    }
}

#[test]
fn it_changes_no_curve() {
    let mut rng = Seed(2).rng();
    let mut cut_short = 0;
    for (trial, builtin) in BUILTINS.iter().cycle().take(1500).enumerate() {
        let domain = Domain::cube(builtin.domain, rng.random_range(builtin.min_dims..6));
        let form = *[Form::Plain, Form::Rotated, Form::Typed].choose(&mut rng).unwrap();
        let landscape = landscape_in(form, builtin, &domain, &mut rng);
        let pso = random_pso(&mut rng);
        let task = Task::new(&landscape, &domain, rng.random_range(20..2500));
        let run = |observes_curves| {
            let mut curve = Vec::new();
            // An iteration that is not shown is like the next that is.
            let mut observe = |view: &View<'_>| {
                curve.resize(view.iteration as usize + 1, [view.evaluator.best(), view.spread()]);
            };
            let task = Task { observes_curves, ..task };
            (task.run(&pso, Seed(trial as u64), Some(&mut observe)).unwrap(), curve)
        };
        let quick = run(true);
        cut_short += usize::from(landscape.iterations() <= quick.0.iterations);
        assert!(quick == run(false), "{pso:?} on {}, {form:?}", builtin.name);
    }
    assert!(cut_short > 400, "{cut_short}");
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
    assert!(landscape.iterations() < 400);
}
