//! The simulations behind `sweep theory` and the stability maps.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use lanes::Seed;
use stability::{Bound, Effort, Setting, luo, lyapunov_exponent, measure_order2_radius};

fn one_setting(criterion: &mut Criterion) {
    let setting = Setting::symmetric(0.4, 2.3);
    let model = luo::Model::new(setting);
    let mut group = criterion.benchmark_group("growth");
    group.sample_size(20);
    for (size, effort) in [("map", Effort::Map), ("precise", Effort::Precise)] {
        group.bench_function(BenchmarkId::new("resampling", size), |bencher| {
            bencher.iter(|| measure_order2_radius(black_box(setting), effort, Seed(1)));
        });
        group.bench_function(BenchmarkId::new("sde", size), |bencher| {
            bencher.iter(|| black_box(model).simulate(model.settling_time(), effort, Seed(1)));
        });
    }
    group.bench_function("lyapunov", |b| b.iter(|| lyapunov_exponent(black_box(setting))));
    group.finish();
}

fn almost_sure_edge(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("almost_sure_margins");
    group.sample_size(10);
    for side in [11_u32, 41] {
        let share = |step: u32| f64::from(step) / f64::from(side - 1);
        let setting =
            |k| Setting::symmetric(2.0 * share(k / side) - 1.0, 0.1 + 3.9 * share(k % side));
        let grid: Vec<Setting> = (0..side * side).map(setting).collect();
        group.bench_function(BenchmarkId::from_parameter(side), |bencher| {
            bencher.iter(|| {
                black_box(&grid).iter().map(|&s| Bound::AlmostSure.margin(s)).sum::<f64>()
            });
        });
    }
    group.finish();
}

criterion_group!(benches, one_setting, almost_sure_edge);
criterion_main!(benches);
