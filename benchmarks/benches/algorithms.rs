//! Whole runs of each algorithm and option, and a grid with its early stop.

use benchmarks::with_each_option;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use landscape::{BUILTINS, Domain, Fault};
use lanes::Seed;
use swarm_core::masks::{self, Counted};
use swarm_core::pso::Pso;
use swarm_core::{ON_MASKS, ON_POINTS, Task, Value};

fn on_points(criterion: &mut Criterion) {
    let rastrigin = landscape::builtin("rastrigin").unwrap();
    for (particles, dims, iterations) in [(30, 10, 1000), (200, 200, 30)] {
        let (landscape, domain) = (rastrigin.build(dims), Domain::cube(rastrigin.domain, dims));
        let task = Task { early_stop: false, ..Task::new(&*landscape, &domain, iterations) };
        let mut group = criterion.benchmark_group(format!("run/{particles}x{dims}"));
        group.throughput(Throughput::Elements(particles * dims as u64 * iterations));
        for (name, mut setting) in ON_POINTS.iter().flat_map(with_each_option) {
            setting.set("particles", Value::Number(particles as f64));
            let optimiser = setting.build().unwrap();
            group.bench_function(name, |bencher| {
                bencher.iter(|| task.run(&*optimiser, Seed(1), None))
            });
        }
    }
}

/// With a score that costs nothing, so that only the search is timed.
fn on_masks(criterion: &mut Criterion) {
    let even_bits = |mask: &Vec<bool>| mask.iter().step_by(2).filter(|&&bit| bit).count();
    let counted =
        Counted(|masks: &[Vec<bool>]| Ok::<_, Fault>(masks.iter().map(even_bits).collect()));
    for bits in [13, 2000] {
        let domain = masks::domain(bits);
        let mut group = criterion.benchmark_group(format!("masks/{bits} bits"));
        for algorithm in ON_MASKS.iter() {
            let (optimiser, task) =
                (algorithm.defaults().build().unwrap(), Task::new(&counted, &domain, 10));
            group.bench_function(&algorithm.name, |bencher| {
                bencher.iter(|| task.run(&*optimiser, Seed(1), None))
            });
        }
    }
}

fn grid(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("grid");
    group.sample_size(10);
    for builtin in &BUILTINS[..5] {
        let (landscape, domain) =
            (builtin.build(builtin.dims), Domain::cube(builtin.domain, builtin.dims));
        let task =
            Task { goal: (builtin.goal)(builtin.dims), ..Task::new(&*landscape, &domain, 4000) };
        let cell = |k: u32| {
            let (omega, phi) = (0.4 * f64::from(k / 5) - 0.8, 0.8 * f64::from(k % 5) + 0.4);
            task.run(&Pso { omega, c1: phi, c2: phi, ..Pso::default() }, Seed(k.into()), None)
                .unwrap()
                .best
        };
        group.bench_function(builtin.name, |bencher| {
            bencher.iter(|| (0..25).map(cell).sum::<f64>())
        });
    }
}

criterion_group!(benches, on_points, on_masks, grid);
criterion_main!(benches);
