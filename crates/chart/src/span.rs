//! Ranges of numbers, shared by axes and colour scales.

use crate::ticks::{self, Ticks};

/// Values are kept this far inside the range of `f64`, so that padding never overflows.
const LARGEST: f64 = 1e306;

/// Where a value lies on a linear or logarithmic scale. Infinity and NaN stay as they are, and on a
/// logarithmic scale everything up to 0 lies at −∞.
pub fn coordinate(value: f64, log: bool) -> f64 {
    if value.is_nan() || value == f64::INFINITY {
        value
    } else if log && value > 0.0 {
        value.clamp(1.0 / LARGEST, LARGEST).log10()
    } else if !log && value.is_finite() {
        value.clamp(-LARGEST, LARGEST)
    } else {
        f64::NEG_INFINITY
    }
}

/// An interval of coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    /// The least span that holds the finite coordinates, if there are any.
    pub fn around(coordinates: impl IntoIterator<Item = f64>) -> Option<Self> {
        let points = coordinates.into_iter().filter(|at| at.is_finite());
        points.map(|at| Self { low: at, high: at }).reduce(Self::join)
    }

    /// The span of a range that a caller fixed, unless it has no place on the scale.
    pub fn fixed(range: Option<[f64; 2]>, log: bool) -> Option<Self> {
        let ends = range?.map(|end| coordinate(end, log));
        if ends.iter().all(|end| end.is_finite()) { Self::around(ends) } else { None }
    }

    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn length(self) -> f64 {
        self.high - self.low
    }

    pub fn padded(self, by: f64) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    /// The span, widened if it is too short to hold ticks.
    pub fn opened(self, log: bool) -> Self {
        if log {
            return if self.length() < 1e-10 { self.padded(0.5) } else { self };
        }
        let size = self.low.abs().max(self.high.abs());
        if size < 1e-290 {
            self.padded(1.0)
        } else if self.length() < 1e-10 * size {
            self.padded(0.1 * size)
        } else {
            self
        }
    }

    /// 0 at the low end and 1 at the high one.
    pub fn share(self, coordinate: f64) -> f64 {
        (coordinate - self.low) / self.length()
    }

    /// About `most` ticks, by their coordinates.
    pub fn ticks(self, log: bool, most: usize) -> Ticks {
        if !log {
            return ticks::linear(self.low, self.high, most);
        }
        let ticks = ticks::logarithmic(self.low.max(-307.0), self.high.min(307.0), most);
        ticks.into_iter().map(|(value, label)| (value.log10(), label)).collect()
    }
}
