//! Measured growth of the frozen particle's mean square.

use lanes::prelude::*;
use lanes::{Aligned, Seed, Streams, Xoshiro};
use rand::RngExt;

use crate::recurrence::Recurrence;
use crate::{Effort, Estimate, Setting};

/// Walkers share this many random streams, whatever the SIMD width.
const STREAMS: usize = 16;
/// The standard error comes from the spread of this many stretches of time.
const BATCHES: usize = 32;

/// Simulates the factor by which the mean square of ξ grows in a step: [`crate::order2_radius`].
///
/// A plain average over walkers misses the rare large paths that carry the mean. So each step
/// weights every walker by the growth of its squared norm, records the mean weight, renormalises,
/// and resamples systematically. The estimate is the geometric mean of the recorded weights.
pub fn measure_order2_radius(setting: Setting, effort: Effort, seed: Seed) -> Estimate {
    measure(Level::new(), setting, effort, seed)
}

fn measure(level: Level, setting: Setting, effort: Effort, seed: Seed) -> Estimate {
    let (walkers, batch_steps) = match effort {
        Effort::Map => (1024, 5),
        Effort::Precise => (8192, 24),
    };
    let recurrence = Recurrence::new(setting);
    let mut population = Population::new(recurrence, walkers, seed, lanes::width(level));
    let mut batch = || {
        let weights = (0..batch_steps).map(|_| population.step(level));
        weights.map(libm::log).sum::<f64>() / f64::from(batch_steps)
    };
    let burn_in = BATCHES / 8;
    let batches: Vec<f64> = (0..burn_in + BATCHES).map(|_| batch()).collect();
    let log = Estimate::mean_of(&batches[burn_in..]);
    let value = libm::exp(log.value) * recurrence.scale * recurrence.scale;
    Estimate { value, standard_error: value.min(f64::MAX) * log.standard_error }
}

/// The squared norm (now + skew·before)² + lag·before².
#[derive(Clone, Copy)]
struct Norm {
    skew: f64,
    lag: f64,
}

impl Norm {
    /// Any norm gives the same growth in the long run. One that sums the next few mean positions
    /// does not swing as a walker oscillates, which keeps the weights even and the error small.
    fn looking_ahead(recurrence: Recurrence) -> Self {
        let discount = (recurrence.largest_root().powi(2) + recurrence.variance()).sqrt();
        let (mut a, mut b) = (1.0, 0.0);
        let (mut aa, mut ab, mut bb) = (0.0, 0.0, 0.0);
        for _ in 0..24 {
            (aa, ab, bb) = (aa + a * a, ab + a * b, bb + b * b);
            (a, b) = ((a * recurrence.mean + b) / discount, -a * recurrence.omega / discount);
        }
        let skew = ab / aa;
        Self { skew, lag: (bb / aa - skew * skew).max(0.0) }
    }
}

struct Population {
    recurrence: Recurrence,
    norm: Norm,
    streams: Streams,
    offsets: lanes::Rng,
    /// Positions now and a step before.
    walkers: [Aligned<f64>; 2],
    /// The same after a step, renormalised.
    moved: [Aligned<f64>; 2],
    weights: Aligned<f64>,
    parents: Vec<u32>,
}

impl Population {
    fn new(recurrence: Recurrence, count: usize, seed: Seed, width: usize) -> Self {
        let zeros = || Aligned::filled(0.0, count);
        Self {
            recurrence,
            norm: Norm::looking_ahead(recurrence),
            streams: Streams::new(seed.named("walkers"), STREAMS, width),
            offsets: seed.named("resampling").rng(),
            walkers: [Aligned::filled(1.0, count), zeros()],
            moved: [zeros(), zeros()],
            weights: zeros(),
            parents: vec![0; count + 1],
        }
    }

    /// Moves and resamples the walkers, and returns their mean weight.
    fn step(&mut self, level: Level) -> f64 {
        let sums = dispatch!(level, simd => self.advance(simd));
        let mean = sums.iter().sum::<f64>() / self.weights.len() as f64;
        self.resample(mean);
        mean
    }

    /// Returns the sum of the weights that each stream gave.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S) -> [f64; STREAMS] {
        let (width, recurrence, norm) = (S::f64s::LEN, self.recurrence, self.norm);
        let mut sums = [0.0; STREAMS];
        let [nows, befores] = self.walkers.each_ref().map(|values| &values[..]);
        let [moved_nows, moved_befores] = self.moved.each_mut().map(|values| &mut values[..]);
        let weights = &mut self.weights[..];
        for (block, stream) in self.streams.blocks::<S>().enumerate() {
            let mut rng = Xoshiro::load(simd, stream);
            let mut sum = splat(simd, 0.0);
            for at in (block * width..weights.len()).step_by(STREAMS) {
                let before = load(simd, &nows[at..]);
                let now = recurrence.next(before, load(simd, &befores[at..]), rng.draw());
                let lead = now + before * norm.skew;
                // The last term spares a walker that lands on 0 a division by it.
                let weight = lead * lead + before * before * norm.lag + 1e-200;
                let shrink = splat(simd, 1.0) / weight.sqrt();
                (now * shrink).store_slice(&mut moved_nows[at..at + width]);
                (before * shrink).store_slice(&mut moved_befores[at..at + width]);
                weight.store_slice(&mut weights[at..at + width]);
                sum += weight;
            }
            rng.store(stream);
            sum.store_slice(&mut sums[block * width..][..width]);
        }
        sums
    }

    /// Systematic resampling, without a branch to mispredict: each walker writes its number in the
    /// slot of its first child, where a later one overwrites it if it has none.
    fn resample(&mut self, mean_weight: f64) {
        let (count, parents) = (self.weights.len(), &mut self.parents[..]);
        // Children are counted in 2⁻³², so that the running sum is one quick integer addition.
        const INTEGERS: f64 = (1u64 << 52) as f64;
        let children = (1u64 << 32) as f64 / mean_weight;
        let mut reached = u64::from(self.offsets.random::<u32>());
        parents.fill(0);
        for (walker, weight) in (0..).zip(self.weights.iter()) {
            parents[((reached >> 32) as usize).min(count)] = walker;
            reached += (weight * children + INTEGERS).to_bits() - INTEGERS.to_bits();
        }
        let [nows, befores] = &mut self.walkers;
        let [moved_nows, moved_befores] = self.moved.each_ref().map(|values| &values[..count]);
        let mut parent = 0;
        for ((now, before), &marked) in nows.iter_mut().zip(befores.iter_mut()).zip(&*parents) {
            parent = parent.max(marked as usize);
            (*now, *before) = (moved_nows[parent], moved_befores[parent]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_simd_level_gives_the_same_bits() {
        let at = |level| measure(level, Setting::symmetric(0.4, 2.3), Effort::Map, Seed(3));
        for level in lanes::available_levels() {
            assert_eq!(at(level), at(Level::new()));
        }
    }
}
