/// How long a simulation runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Quick enough for every cell of a map.
    Map,
    /// For one setting.
    Precise,
}

/// A simulated quantity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub standard_error: f64,
}

impl Estimate {
    /// The mean of independent samples.
    pub(crate) fn mean_of(samples: &[f64]) -> Self {
        let count = samples.len() as f64;
        let value = samples.iter().sum::<f64>() / count;
        let squares: f64 = samples.iter().map(|sample| (sample - value).powi(2)).sum();
        Self { value, standard_error: (squares / (count - 1.0) / count).sqrt() }
    }
}
