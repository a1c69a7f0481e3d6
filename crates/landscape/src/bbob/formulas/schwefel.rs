use std::f64::consts::FRAC_1_PI;

use lanes::math::sin_pi;
use lanes::prelude::*;

use crate::Landscape;
use crate::bbob::{positive_part, stretches};
use crate::functions::{Function, blockwise};

/// Where v sin √|v| is greatest within ±500, to the digits that COCO has.
pub const SCHWEFEL_PEAK: f64 = 420.968_746_37;

/// COCO's figure for that greatest value, which is 2e-13 too high.
const HEIGHT: f64 = 418.982_887_272_433_9;

/// (height − mean vᵢ sin √|vᵢ| + Σ max(0, |vᵢ| − 500)²)/100, with v = peak + 100 Λ(10) y and
/// yᵢ = zᵢ + zᵢ₋₁/4.
pub fn schwefel(dims: usize) -> Box<dyn Landscape> {
    let factors = stretches(10.0, dims).iter().map(|stretch| 100.0 * stretch).collect();
    blockwise(Schwefel { factors }, dims)
}

struct Schwefel {
    factors: Vec<f64>,
}

impl Function for Schwefel {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, z: &[f64], _ceiling: S::f64s) -> S::f64s {
        let mut shortfall = splat(simd, 0.0);
        let mut penalty = splat(simd, 0.0);
        let mut previous = splat(simd, 0.0);
        for (z, &factor) in z.chunks_exact(S::f64s::LEN).zip(&self.factors) {
            let z = load(simd, z);
            let v = (z + previous * 0.25) * factor + SCHWEFEL_PEAK;
            shortfall -= v * sin_pi::<S>(v.abs().sqrt() * FRAC_1_PI) - HEIGHT;
            let excess = positive_part::<S>(v.abs() - 500.0);
            penalty += excess * excess;
            previous = z;
        }
        (shortfall / self.factors.len() as f64 + penalty) * 0.01
    }
}
