//! The restart for values that no longer differ.

use std::collections::VecDeque;

/// The relative span of values that rounding explains.
const ROUNDING: f64 = 1e-14;

/// The least and the greatest finite value of each recent generation, the latest first.
pub(super) struct Plateau {
    spans: VecDeque<Option<[f64; 2]>>,
    generations: usize,
    tolerance: f64,
}

impl Plateau {
    pub fn new(offspring: usize, dims: usize, tolerance: f64) -> Self {
        Self {
            spans: VecDeque::new(),
            generations: 10 + (30 * dims).div_ceil(offspring),
            tolerance,
        }
    }

    /// Takes in the finite values of a generation, in order.
    pub fn note(&mut self, finite: &[f64]) {
        self.spans.truncate(self.generations - 1);
        self.spans.push_front(finite.first().zip(finite.last()).map(|(&low, &high)| [low, high]));
    }

    pub fn is_reached(&self) -> bool {
        let mut least = f64::INFINITY;
        let mut greatest = f64::NEG_INFINITY;
        self.spans.len() == self.generations
            && self.spans.iter().flatten().all(|&[low, high]| {
                least = least.min(low);
                greatest = greatest.max(high);
                greatest - least <= self.tolerance.max(ROUNDING * least.abs())
            })
    }
}
