use landscape::{Batch, Formula, Landscape, Layout, Request, evaluate_points};
use lanes::{Aligned, Level, Rng, Seed, available_levels};
use rand::RngExt;

pub fn random_points(seed: u64, count: usize, dims: usize, side: [f64; 2]) -> Vec<Vec<f64>> {
    let mut rng = Seed(seed).rng();
    (0..count).map(|_| (0..dims).map(|_| rng.random_range(side[0]..side[1])).collect()).collect()
}

pub fn formula(text: &str, dims: usize) -> Box<dyn Landscape> {
    Formula::parse(text).and_then(|f| f.build(dims)).unwrap_or_else(|e| panic!("{text}: {e}"))
}

/// Equal bits, or both NaN.
pub fn same(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

pub fn below(value: f64, bound: f64) -> bool {
    value < bound
}

#[track_caller]
pub fn assert_close(value: f64, expected: f64, what: &str) {
    let close = (value - expected).abs() <= 1e-12 * expected.abs();
    assert!(close || same(value, expected), "{what}: {value} for {expected}");
}

/// The values, which must be the same at every SIMD level.
#[track_caller]
pub fn values(landscape: &dyn Landscape, points: &[Vec<f64>]) -> Vec<f64> {
    let values = evaluate_points(landscape, Level::new(), points).unwrap();
    for level in available_levels() {
        let others = evaluate_points(landscape, level, points).unwrap();
        for ((point, &a), b) in points.iter().zip(&values).zip(others) {
            assert!(same(a, b), "{a}, but {b} with {level:?}, at {point:?}");
        }
    }
    values
}

#[track_caller]
pub fn value(landscape: &dyn Landscape, point: &[f64]) -> f64 {
    values(landscape, &[point.to_vec()])[0]
}

/// Evaluates with ceilings, and with rubbish in the values and the scratch.
pub fn values_under(
    landscape: &dyn Landscape,
    level: Level,
    points: &[Vec<f64>],
    ceilings: &[f64],
) -> Vec<f64> {
    let layout = Layout::new(level, points.len(), points[0].len());
    let mut batch = Batch::filled(layout, 0.0);
    for (index, point) in points.iter().enumerate() {
        batch.set_point(index, point);
    }
    let mut padded = layout.per_point(0.0);
    padded[..points.len()].copy_from_slice(ceilings);
    let mut values = vec![-1e9; layout.padded()];
    let scratch = &mut Aligned::filled(f64::NAN, landscape.scratch_len(layout));
    let request =
        Request { points: batch.points(), ceilings: &padded, values: &mut values, scratch };
    landscape.evaluate(request).unwrap();
    values.truncate(points.len());
    values
}

/// Under random ceilings, a value below its own is exact, and no other falls below its own.
pub fn assert_ceilings_are_kept(
    landscape: &dyn Landscape,
    points: &[Vec<f64>],
    rng: &mut Rng,
    name: &str,
) {
    let exact = values(landscape, points);
    // Runs of like ceilings, as a shortcut is taken only when a whole vector allows it.
    let mut kind = 0;
    let ceiling = |&value: &f64| {
        if rng.random_bool(0.15) {
            kind = rng.random_range(0..7);
        }
        [f64::NAN, f64::NAN, f64::INFINITY, value, value.next_up(), value * 0.9, 0.0][kind]
    };
    let ceilings: Vec<f64> = exact.iter().map(ceiling).collect();
    for level in available_levels() {
        let capped = values_under(landscape, level, points, &ceilings);
        for ((&exact, &ceiling), capped) in exact.iter().zip(&ceilings).zip(capped) {
            let kept = if exact < ceiling { capped == exact } else { !below(capped, ceiling) };
            assert!(kept, "{name}: {capped} for {exact} under {ceiling}");
        }
    }
}
