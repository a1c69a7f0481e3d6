//! Reading tables.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use feature_select::{ReadOptions, Table};
use lanes::Seed;

fn csv(rows: u64, features: u64) -> String {
    let mut text: String = (0..features).map(|feature| format!("x{feature},")).collect();
    text += "class\n";
    for row in 0..rows {
        text.extend(
            (0..features)
                .map(|f| format!("{:.2},", (Seed(row).child(f).0 % 10_000) as f64 / 100.0)),
        );
        text += if row % 2 == 0 { "ill\n" } else { "well\n" };
    }
    text
}

fn read(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("table");
    group.sample_size(10);
    let options = ReadOptions { target: Some("class".into()), ..ReadOptions::default() };
    for (rows, features) in [(270, 13), (10_000, 30), (200, 2000)] {
        let plain = csv(rows, features);
        let continental = plain.replace(',', ";").replace('.', ",");
        for (form, text) in [("plain", plain), ("decimal commas", continental)] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, text).unwrap();
            group.throughput(Throughput::Elements(rows * features));
            group.bench_function(format!("{form}/{rows}x{features}"), |bencher| {
                bencher.iter(|| Table::read(&[&file], &options).unwrap());
            });
        }
    }
}

criterion_group!(benches, read);
criterion_main!(benches);
