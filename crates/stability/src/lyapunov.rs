//! The top Lyapunov exponent, by simulation.

use std::f64::consts::LN_2;

use lanes::prelude::*;
use lanes::{Seed, Streams, Xoshiro};

use crate::recurrence::Recurrence;
use crate::{Estimate, Setting, order2_radius};

/// Every setting sees the same random numbers, so the error varies smoothly over a map.
const SEED: Seed = Seed(0x1A90);
const WALKERS: usize = 32;
/// Steps between renormalisations: too few for the scaled recurrence to leave the range of `f64`.
const BLOCK: usize = 32;
const FULL_STEPS: usize = 1 << 17;
/// Shorter simulations, each trusted if it ends this many standard errors from zero.
const SHORTCUTS: [(usize, f64); 3] = [(1 << 9, 12.0), (1 << 12, 4.0), (1 << 14, 4.0)];

/// The mean growth of ln|ξ| in a step. If it is negative, almost every path converges.
///
/// It averages four million steps from a fixed seed, which leaves a standard error of about
/// 0.0005 at worst.
pub fn lyapunov_exponent(setting: Setting) -> f64 {
    simulate(Level::new(), setting, FULL_STEPS).value
}

/// The exponent, simulated no longer than its sign needs: near zero it is [`lyapunov_exponent`].
pub(crate) fn exponent_near_zero(setting: Setting) -> f64 {
    if ![setting.omega, setting.c1, setting.c2].iter().all(|value| value.is_finite()) {
        return f64::INFINITY;
    }
    refine(setting, &SHORTCUTS)
}

fn refine(setting: Setting, shortcuts: &[(usize, f64)]) -> f64 {
    let [(steps, errors), longer @ ..] = shortcuts else { return lyapunov_exponent(setting) };
    let Estimate { value, standard_error } = simulate(Level::new(), setting, *steps);
    if value.abs() >= (errors + 1.0) * standard_error {
        return value;
    }
    // Fading from one estimate to the next keeps the result continuous.
    let trust = (value.abs() / standard_error - errors).max(0.0);
    trust * value + (1.0 - trust) * refine(setting, longer)
}

fn simulate(level: Level, setting: Setting, steps: usize) -> Estimate {
    let recurrence = Recurrence::new(setting);
    if setting.c1 == 0.0 && setting.c2 == 0.0 {
        // Nothing is random, and the roots are 1 and ω.
        return Estimate { value: libm::log(setting.omega.abs().max(1.0)), standard_error: 0.0 };
    }
    let rates = dispatch!(level, simd => walk(simd, recurrence, steps));
    let mean = Estimate::mean_of(&rates);
    // The two exponents sum to ln|ω|, and Jensen's inequality limits the larger from above. Both
    // limits are tight where paths forget their start too slowly for a simulation.
    let least = 0.5 * libm::log(setting.omega.abs());
    let most = 0.5 * libm::log(order2_radius(setting));
    Estimate { value: (mean.value + libm::log(recurrence.scale)).min(most).max(least), ..mean }
}

/// Each walker's mean log growth over `steps`, after a burn-in of an eighth as many.
#[inline(always)]
fn walk<S: Simd>(simd: S, recurrence: Recurrence, steps: usize) -> [f64; WALKERS] {
    let width = S::f64s::LEN;
    let mut streams = Streams::new(SEED, WALKERS, width);
    let mut rates = [0.0; WALKERS];
    for (stream, rates) in streams.blocks::<S>().zip(rates.chunks_exact_mut(width)) {
        let mut rng = Xoshiro::load(simd, stream);
        let start = rng.draw();
        let mut state = [start.high(2.0) - 1.0, start.low(2.0) - 1.0];
        let (_, first) = advance(recurrence, &mut state, &mut rng, steps / 8);
        let (doublings, last) = advance(recurrence, &mut state, &mut rng, steps);
        for (lane, rate) in rates.iter_mut().enumerate() {
            *rate = (doublings[lane] * LN_2 + libm::log(last[lane] / first[lane])) / steps as f64;
        }
    }
    rates
}

/// Takes `steps` steps. Returns the power of two that was divided out, and the norm that is left.
#[inline(always)]
fn advance<S: Simd>(
    recurrence: Recurrence,
    state: &mut [S::f64s; 2],
    rng: &mut Xoshiro<S>,
    steps: usize,
) -> (S::f64s, S::f64s) {
    const INTEGERS: f64 = (1u64 << 52) as f64;
    let [mut now, mut before] = *state;
    let mut doublings = splat(now.token(), 0.0);
    for _ in 0..steps / BLOCK {
        for _ in 0..BLOCK {
            (now, before) = (recurrence.next(now, before, rng.draw()), now);
        }
        // With ω = 0 a walker can land on exactly 0; this sets it going again.
        now += 1e-200;
        let exponent = (now.abs() + before.abs()).to_bits() >> 52;
        let power = S::f64s::from_bits(exponent << 52);
        doublings += S::f64s::from_bits(exponent | INTEGERS.to_bits()) - (INTEGERS + 1023.0);
        (now, before) = (now / power, before / power);
    }
    *state = [now, before];
    (doublings, now.abs() + before.abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_simd_level_gives_the_same_bits() {
        let setting = Setting { omega: 0.7, c1: 0.5, c2: 2.5 };
        for level in lanes::available_levels() {
            assert_eq!(simulate(level, setting, 512), simulate(Level::new(), setting, 512));
        }
    }
}
