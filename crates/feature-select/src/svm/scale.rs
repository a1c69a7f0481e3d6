//! Imputing and scaling, fitted on some rows and applied to others too.

use table::{Table, Values};

/// A feature without gaps.
#[derive(Debug)]
pub struct Column {
    /// z-scores, or the codes of text.
    pub values: Vec<f32>,
    /// For text, the squared distance between unequal values.
    pub mismatch: Option<f64>,
}

/// The training rows, followed by the test rows.
#[derive(Debug)]
pub struct Scaled {
    pub columns: Vec<Column>,
    /// Test rows have the label `classes`, which hides their own.
    pub labels: Vec<usize>,
    pub classes: usize,
}

/// A test row this far out is far from everything, and its square is still finite.
const FARTHEST: f64 = 1e12;

impl Scaled {
    pub fn new(table: &Table, train: &[usize], test: &[usize]) -> Self {
        let rows = || train.iter().chain(test);
        let columns = table.features().iter().map(|feature| match &feature.values {
            Values::Numbers(all) => z_scores(rows().map(|&r| all[r]).collect(), train.len()),
            Values::Text(all) => categories(rows().map(|&r| all[r]).collect(), train.len()),
        });
        let classes = table.classes().len();
        let mut labels: Vec<usize> = train.iter().map(|&row| table.labels()[row]).collect();
        labels.resize(train.len() + test.len(), classes);
        Self { columns: columns.collect(), labels, classes }
    }
}

/// A gap takes the mean; then (x − mean) / sd, with the population's sd.
fn z_scores(values: Vec<f64>, train: usize) -> Column {
    let known = || values[..train].iter().copied().filter(|x| !x.is_nan());
    let first = known().next();
    if known().all(|x| Some(x) == first) {
        return Column { values: vec![0.0; values.len()], mismatch: None };
    }
    // In units of the largest value no square overflows or vanishes.
    let unit = known().map(f64::abs).fold(0.0, f64::max);
    let mean = known().map(|x| x / unit).sum::<f64>() / known().count() as f64;
    let squares: f64 = known().map(|x| x / unit - mean).map(|d| d * d).sum();
    let sd = (squares / train as f64).sqrt();
    let z = |x: f64| ((x / unit - mean) / sd).clamp(-FARTHEST, FARTHEST) as f32;
    let values = values.iter().map(|&x| if x.is_nan() { 0.0 } else { z(x) }).collect();
    Column { values, mismatch: None }
}

/// A gap takes the commonest value; then unequal values lie at squared distance 2 / (1 − Σp²), p
/// being the shares of the values. For two values that equals z-scoring.
fn categories(codes: Vec<Option<u32>>, train: usize) -> Column {
    let levels = codes.iter().flatten().max().map_or(1, |&code| code as usize + 1);
    let mut counts = vec![0_usize; levels];
    for &code in codes[..train].iter().flatten() {
        counts[code as usize] += 1;
    }
    let mode = (0..levels).rev().max_by_key(|&code| counts[code]).unwrap_or(0);
    counts[mode] += train - counts.iter().sum::<usize>();
    let alike: f64 = counts.iter().map(|&n| n as f64 / train as f64).map(|p| p * p).sum();
    Column {
        values: codes.iter().map(|code| code.unwrap_or(mode as u32) as f32).collect(),
        mismatch: Some(if counts[mode] == train { 0.0 } else { 2.0 / (1.0 - alike) }),
    }
}
