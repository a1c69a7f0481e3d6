use lanes::math::{exp, ln_of_size};
use lanes::prelude::*;

use crate::Landscape;
use crate::functions::{Function, blockwise};

const OCTAVES: usize = 32;

/// Factors whose product cannot overflow, as none is above 1 + D/2.
const FACTORS_PER_LOGARITHM: usize = 100;

/// (10/D²)(Π (1 + (i + 1)Kᵢ)^(10/D^1.2) − 1), where Kᵢ is the sum, for j from 1 to 32, of the
/// distance from zᵢ to the nearest multiple of 2⁻ʲ.
pub fn katsuura(dims: usize) -> Box<dyn Landscape> {
    let d = dims as f64;
    blockwise(Katsuura { exponent: 10.0 / libm::pow(d, 1.2), scale: 10.0 / (d * d) }, dims)
}

struct Katsuura {
    exponent: f64,
    scale: f64,
}

impl Function for Katsuura {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, z: &[f64], _ceiling: S::f64s) -> S::f64s {
        let n = S::f64s::LEN;
        let mut logarithm = splat(simd, 0.0);
        let mut weight = 0.0;
        for group in z.chunks(FACTORS_PER_LOGARITHM * n) {
            let mut product = splat(simd, 1.0);
            for z in group.chunks_exact(n) {
                weight += 1.0;
                product *= sum_of_distances(simd, load(simd, z)) * weight + 1.0;
            }
            logarithm += product.is_nan().select(product, ln_of_size::<S>(product));
        }
        (exp::<S>(logarithm * self.exponent) - 1.0) * self.scale
    }
}

/// Halving the grid's spacing folds the distance to it at the new points, which is exact.
#[inline(always)]
fn sum_of_distances<S: Simd>(simd: S, z: S::f64s) -> S::f64s {
    let mut distance = (z - z.round_ties_even()).abs();
    let mut spacing = 1.0;
    let mut sum = splat(simd, 0.0);
    for _ in 0..OCTAVES {
        spacing /= 2.0;
        // Both or neither are NaN, so every level agrees.
        distance = distance.min(splat(simd, spacing) - distance);
        sum += distance;
    }
    sum
}
