use lanes::prelude::*;

use crate::Landscape;
use crate::bbob::{positive_part, stretches};
use crate::functions::{Function, blockwise};

/// Σ 10^tᵢ max(0, sign(oᵢ)(oᵢ − zᵢ)): a plane that falls to the corner o, and is flat beyond it.
pub fn slope(corner: &[f64]) -> Box<dyn Landscape> {
    let dims = corner.len();
    let steepness = stretches(100.0, dims).into_iter().zip(corner).map(|(a, &o)| a.copysign(o));
    blockwise(Slope { corner: corner.into(), steepness: steepness.collect() }, dims)
}

struct Slope {
    corner: Vec<f64>,
    /// With the signs of the corner.
    steepness: Vec<f64>,
}

impl Function for Slope {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, z: &[f64], _ceiling: S::f64s) -> S::f64s {
        let mut sum = splat(simd, 0.0);
        for ((z, &corner), &steepness) in
            z.chunks_exact(S::f64s::LEN).zip(&self.corner).zip(&self.steepness)
        {
            sum += positive_part::<S>((splat(simd, corner) - load(simd, z)) * steepness);
        }
        sum
    }
}
