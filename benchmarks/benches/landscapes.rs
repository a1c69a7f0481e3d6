//! One evaluation of a swarm: built in, typed as a formula, shifted and rotated, and BBOB.

use benchmarks::Swarm;
use criterion::{Bencher, Criterion, Throughput, criterion_group, criterion_main};
use landscape::bbob::{DOMAIN, FUNCTIONS, Instance};
use landscape::{BUILTINS, Domain, Fenced, Formula, Landscape, Transform};
use lanes::Seed;

const PARTICLES: usize = 30;

fn evaluate(bencher: &mut Bencher<'_>, landscape: &dyn Landscape, domain: &Domain) {
    let mut swarm = Swarm::new(landscape, domain, PARTICLES);
    bencher.iter(|| swarm.evaluate());
}

fn landscapes(criterion: &mut Criterion) {
    for dims in [2, 10, 1000] {
        let mut group = criterion.benchmark_group(format!("landscape/{dims}-D"));
        group.throughput(Throughput::Elements((PARTICLES * dims) as u64));
        for builtin in BUILTINS {
            let domain = Domain::cube(builtin.domain, dims);
            let inner = Formula::parse(builtin.formula).unwrap().build(dims).unwrap();
            let typed = Fenced { inner, domain: domain.clone() };
            let built_in = builtin.build(dims);
            group.bench_function(builtin.name, |b| evaluate(b, &*built_in, &domain));
            let name = format!("{} as a formula", builtin.name);
            group.bench_function(name, |b| evaluate(b, &typed, &domain));
        }
        let sphere = landscape::builtin("sphere").unwrap();
        let domain = Domain::cube(sphere.domain, dims);
        for (name, rotate) in [("sphere shifted", false), ("sphere rotated", true)] {
            let transform = Transform::draw(Seed(1), &domain, &vec![0.0; dims], true, rotate);
            let moved = transform.apply(sphere.build(dims));
            group.bench_function(name, |b| evaluate(b, &*moved, &domain));
        }
    }
}

fn bbob(criterion: &mut Criterion) {
    for dims in [10, 40] {
        let mut group = criterion.benchmark_group(format!("bbob/{dims}-D"));
        group.throughput(Throughput::Elements((PARTICLES * dims) as u64));
        let domain = Domain::cube(DOMAIN, dims);
        for function in FUNCTIONS {
            let landscape = Instance::new(function.number, 1, dims).unwrap().build();
            let name = format!("f{}", function.number);
            group.bench_function(name, |b| evaluate(b, &*landscape, &domain));
        }
    }
}

criterion_group!(benches, landscapes, bbob);
criterion_main!(benches);
