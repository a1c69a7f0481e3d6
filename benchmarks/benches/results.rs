//! Storing runs, reading them back, and reporting on them.

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use sweep::experiment::Source;
use sweep::store::Folder;
use sweep::{Control, Job, finish};
use tempfile::TempDir;

/// A grid of runs so short that they cost next to nothing.
fn stored(side: u64, runs: u64, control: &Control) -> (TempDir, Folder) {
    let text = format!(
        "runs = {runs}\niterations = 1\n[[algorithm]]\nname = 'pso'\nparticles = 4\n\
         omega = {{ from = -1, to = 1, steps = {side} }}\nphi = {{ from = 0.1, to = 4, steps = {side} }}\n\
         [[landscape]]\nname = 'sphere'\ndims = 2"
    );
    let mut job =
        Job::new(&Source::from_text("bench", text), &Default::default(), control).unwrap();
    let directory = TempDir::new().unwrap();
    let folder = job.claim(directory.path(), control).unwrap();
    job.run_into(&folder, None, control).unwrap();
    (directory, folder)
}

fn store(criterion: &mut Criterion) {
    let control = Control::new(Some(1)).unwrap();
    for runs in [10, 1000] {
        let mut group = criterion.benchmark_group(format!("store/{} runs", 100 * runs));
        group.sample_size(10).throughput(Throughput::Elements(100 * runs));
        group.bench_function("run and save", |bencher| bencher.iter(|| stored(10, runs, &control)));
        group.bench_function("gather", |bencher| {
            let gather =
                |(_, folder): &mut (TempDir, Folder)| finish(folder, false, &control).unwrap();
            bencher.iter_batched_ref(
                || stored(10, runs, &control),
                gather,
                BatchSize::PerIteration,
            );
        });
        group.bench_function("read", |bencher| {
            let (_directory, folder) = stored(10, runs, &control);
            finish(&folder, false, &control).unwrap();
            bencher.iter(|| folder.runs(&control).unwrap().count());
        });
    }
}

fn report(criterion: &mut Criterion) {
    let control = Control::new(Some(1)).unwrap();
    let mut group = criterion.benchmark_group("report");
    group.sample_size(10);
    for side in [3, 21] {
        group.bench_function(format!("{side}x{side} grid"), |bencher| {
            let (_directory, folder) = stored(side, 5, &control);
            bencher.iter(|| finish(&folder, true, &control).unwrap());
        });
    }
}

criterion_group!(benches, store, report);
criterion_main!(benches);
