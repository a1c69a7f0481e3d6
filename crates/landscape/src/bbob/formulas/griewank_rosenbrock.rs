use std::f64::consts::TAU;

use lanes::math::sin_pi_squared;
use lanes::prelude::*;

use crate::Landscape;
use crate::functions::{Function, blockwise};

/// 10 + 10 mean(rᵢ/4000 − cos rᵢ), with rᵢ = 100(zᵢ² − zᵢ₊₁)² + (zᵢ − 1)².
pub fn griewank_rosenbrock(dims: usize) -> Box<dyn Landscape> {
    blockwise(GriewankRosenbrock, dims)
}

/// Computed as 20 mean(rᵢ/8000 + sin² ½rᵢ), which cancels nothing.
struct GriewankRosenbrock;

impl Function for GriewankRosenbrock {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, z: &[f64], _ceiling: S::f64s) -> S::f64s {
        let n = S::f64s::LEN;
        let mut sum = splat(simd, 0.0);
        for (z, next) in z.chunks_exact(n).zip(z[n..].chunks_exact(n)) {
            let z = load(simd, z);
            let (valley, offset) = (z * z - load(simd, next), z - 1.0);
            let r = valley * valley * 100.0 + offset * offset;
            sum += r * (1.0 / 8000.0) + sin_pi_squared::<S>(r * (1.0 / TAU));
        }
        sum * (20.0 / (z.len() / n - 1) as f64)
    }
}
