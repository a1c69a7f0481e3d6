use lanes::math::sin_pi_squared;
use lanes::prelude::*;

use crate::Landscape;
use crate::functions::{Function, blockwise};

/// min(Σ zᵢ², D + k Σ (zᵢ + 2.5 + √(5.25/k))²), with k = 1 − 1/(2√(D + 20) − 8.2).
pub fn two_funnels(dims: usize) -> Box<dyn Landscape> {
    let floor = dims as f64;
    let steepness = 1.0 - 1.0 / (2.0 * (floor + 20.0).sqrt() - 8.2);
    let centre = -2.5 - (5.25 / steepness).sqrt();
    blockwise(TwoFunnels { centre, floor, steepness }, dims)
}

/// The fields describe the wider funnel, which is the wrong one.
struct TwoFunnels {
    centre: f64,
    floor: f64,
    steepness: f64,
}

impl Function for TwoFunnels {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, z: &[f64], _ceiling: S::f64s) -> S::f64s {
        let mut narrow = splat(simd, 0.0);
        let mut wide = splat(simd, 0.0);
        for z in z.chunks_exact(S::f64s::LEN) {
            let z = load(simd, z);
            narrow += z * z;
            wide += (z - self.centre) * (z - self.centre);
        }
        // Both or neither are NaN, so every level agrees.
        narrow.min(wide * self.steepness + self.floor)
    }
}

/// 10 (D − Σ cos 2πzᵢ).
pub fn ripples(dims: usize) -> Box<dyn Landscape> {
    blockwise(Ripples, dims)
}

/// Computed as 20 Σ sin² πzᵢ, which cancels nothing.
struct Ripples;

impl Function for Ripples {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, z: &[f64], _ceiling: S::f64s) -> S::f64s {
        let mut sum = splat(simd, 0.0);
        for z in z.chunks_exact(S::f64s::LEN) {
            sum += sin_pi_squared::<S>(load(simd, z));
        }
        sum * 20.0
    }
}
