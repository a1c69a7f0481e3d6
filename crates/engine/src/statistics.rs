//! What both a schedule and an analysis need of statistics.

/// The normal quantile of a two-sided 95% interval.
pub const Z95: f64 = 1.959963984540054;

/// Interpolates linearly, as NumPy does, and copes with infinities. NaN for no values.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * sorted.len().saturating_sub(1) as f64;
    match (sorted.get(position.floor() as usize), sorted.get(position.ceil() as usize)) {
        (Some(&low), Some(&high)) if low == high || low.is_infinite() => low,
        (Some(&low), Some(&high)) => low + (high - low) * position.fract(),
        _ => f64::NAN,
    }
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}
