//! What the estimators need of a frozen member.

use lanes::{Level, Streams};

/// A random map s′ = f(s) that is scale-free: f(c·s) = c·f(s) for every c > 0.
pub(crate) trait RandomMap {
    /// The numbers in s.
    fn order(&self) -> usize;

    /// What [`Self::advance`] divides each step by, to stay in the range of `f64`.
    fn scale(&self) -> f64 {
        1.0
    }

    /// Steps that cannot take a state of size 1 out of that range: a power of two, up to 32.
    fn safe_steps(&self) -> usize;

    /// The rows of a matrix L, such that |L·s| is a norm that changes evenly from step to step.
    fn norm(&self) -> Vec<f64> {
        let order = self.order();
        (0..order * order).map(|at| f64::from(at / order == at % order)).collect()
    }

    /// Moves the walkers, which lie one number of s after another. They take turns at `streams`.
    fn advance(&mut self, level: Level, walkers: &mut [f64], streams: &mut Streams, steps: usize);
}
