//! Random numbers in bulk, in an order that does not depend on the vector width.

use crate::math::{cos_pi, ln};
use crate::prelude::*;
use crate::{Aligned, Draw, Seed, Streams, Xoshiro};

const STREAMS: usize = crate::MAX_WIDTH;
/// The numbers that one draw of each stream gives.
const ROUND: usize = 2 * STREAMS;
/// How many [`Deviates::one`] makes at a time.
const STOCK: usize = 8 * ROUND;
/// Half the gap between 32-bit uniforms. Adding it keeps them off both 0 and 1.
const HALF_GAP: f64 = 0.5 / (1u64 << 32) as f64;

/// Each number comes from 32 random bits, so no normal one lies beyond ±6.8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distribution {
    /// In [0, 1).
    Uniform,
    /// With mean 0 and variance 1.
    Normal,
    /// With median 0 and quartiles ±1.
    Cauchy,
}

/// A source of independent numbers of one distribution.
#[derive(Clone, Debug)]
pub struct Deviates {
    distribution: Distribution,
    level: Level,
    streams: Streams,
    numbers: Aligned<f64>,
    /// How many of the first `numbers` nobody has been given.
    unused: usize,
}

impl Deviates {
    pub fn new(distribution: Distribution, level: Level, seed: Seed) -> Self {
        let streams = Streams::new(seed, STREAMS, crate::width(level));
        Self { distribution, level, streams, numbers: Aligned::filled(0.0, 0), unused: 0 }
    }

    /// `count` new numbers.
    pub fn draw(&mut self, count: usize) -> &mut [f64] {
        let len = count.next_multiple_of(ROUND);
        if self.numbers.len() < len {
            self.numbers = Aligned::filled(0.0, len);
        }
        self.unused = 0;
        let numbers = &mut self.numbers[..len];
        dispatch!(self.level, simd => fill(simd, self.distribution, &mut self.streams, numbers));
        &mut self.numbers[..count]
    }

    /// Begins with the numbers of the last [`Self::draw`].
    #[inline]
    pub fn drawn(&self) -> &[f64] {
        &self.numbers
    }

    /// One new number.
    #[inline]
    pub fn one(&mut self) -> f64 {
        if self.unused == 0 {
            self.unused = self.draw(STOCK).len();
        }
        self.unused -= 1;
        self.numbers[self.unused]
    }
}

#[inline(always)]
fn fill<S: Simd>(simd: S, distribution: Distribution, streams: &mut Streams, numbers: &mut [f64]) {
    let n = S::f64s::LEN;
    for (block, state) in streams.blocks::<S>().enumerate() {
        let mut rng = Xoshiro::load(simd, state);
        for round in numbers.as_chunks_mut::<ROUND>().0 {
            let [first, second] = pair(distribution, rng.draw());
            first.store_slice(&mut round[block * n..][..n]);
            second.store_slice(&mut round[STREAMS + block * n..][..n]);
        }
        rng.store(state);
    }
}

#[inline(always)]
fn pair<S: Simd>(distribution: Distribution, draw: Draw<S>) -> [S::f64s; 2] {
    let mut pair = [draw.high(1.0), draw.low(1.0)];
    match distribution {
        Distribution::Uniform => {}
        // Box and Muller's transform.
        Distribution::Normal => {
            let radius = (ln::<S>(pair[0] + HALF_GAP) * -2.0).sqrt();
            let angle = pair[1] * 2.0;
            pair = [radius * cos_pi::<S>(angle), radius * cos_pi::<S>(angle - 0.5)];
        }
        // The cotangent of an angle in (0, π).
        Distribution::Cauchy => {
            for number in &mut pair {
                let angle = *number + HALF_GAP;
                *number = cos_pi::<S>(angle) / cos_pi::<S>(angle - 0.5);
            }
        }
    }
    pair
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{PI, SQRT_2};

    use super::Distribution::{Cauchy, Normal, Uniform};
    use super::*;

    const COUNT: usize = 1_000_000;

    fn share_below(distribution: Distribution, x: f64) -> f64 {
        match distribution {
            Uniform => x,
            Normal => 0.5 * libm::erfc(-x / SQRT_2),
            Cauchy => 0.5 + x.atan() / PI,
        }
    }

    #[test]
    fn each_distribution_passes_kolmogorovs_test() {
        for distribution in [Uniform, Normal, Cauchy] {
            let mut deviates = Deviates::new(distribution, Level::new(), Seed(1));
            let mut numbers: Vec<f64> = (0..COUNT).map(|_| deviates.one()).collect();
            numbers.sort_by(f64::total_cmp);
            let gap = |(rank, &x)| share_below(distribution, x) - rank as f64 / COUNT as f64;
            let widest = numbers.iter().enumerate().map(gap).map(f64::abs).fold(0.0, f64::max);
            // The critical value at 1%.
            assert!(widest * (COUNT as f64).sqrt() < 1.63, "{distribution:?}: {widest}");
        }
    }

    #[test]
    fn the_two_normals_of_a_draw_are_uncorrelated() {
        let mut deviates = Deviates::new(Normal, Level::new(), Seed(1));
        let rounds = deviates.draw(2 * COUNT).chunks(ROUND);
        let products = rounds.flat_map(|round| (0..STREAMS).map(|i| round[i] * round[STREAMS + i]));
        let correlation = products.sum::<f64>() / COUNT as f64;
        assert!(correlation.abs() < 0.003, "{correlation}");
    }

    #[test]
    fn every_level_gives_the_same_numbers() {
        for distribution in [Uniform, Normal, Cauchy] {
            let numbers = |level| {
                let mut deviates = Deviates::new(distribution, level, Seed(1));
                [5, 1000, 17].map(|count| deviates.draw(count).to_vec())
            };
            for level in crate::available_levels() {
                assert_eq!(numbers(level), numbers(Level::new()));
            }
        }
    }
}
