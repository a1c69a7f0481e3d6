use lanes::math::sin_pi_squared;
use lanes::prelude::*;

use crate::Landscape;
use crate::functions::{Function, blockwise};

/// Terms that follow from one sine. Each step can make a rounding error nine times as large.
const TERMS_PER_SINE: u32 = 6;

/// 10 (mean Σₖ 2⁻ᵏ (cos 2π3ᵏ(zᵢ + ½) + 1))³, for k from 0 to 11.
pub fn weierstrass(dims: usize) -> Box<dyn Landscape> {
    blockwise(Weierstrass, dims)
}

/// Computed as 10 (mean Σₖ 2⁻ᵏqₖ/2)³ with qₖ = 4 sin² π3ᵏzᵢ, which cancels nothing.
struct Weierstrass;

impl Function for Weierstrass {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, z: &[f64], _ceiling: S::f64s) -> S::f64s {
        let mut sum = splat(simd, 0.0);
        for first in [0, TERMS_PER_SINE] {
            let frequency = f64::from(3u32.pow(first));
            let weight = 0.5 / f64::from(1 << first);
            for z in z.chunks_exact(S::f64s::LEN) {
                sum += harmonics::<S>(load(simd, z) * frequency) * weight;
            }
        }
        let mean = sum / (z.len() / S::f64s::LEN) as f64;
        mean * mean * mean * 10.0
    }
}

/// Σₖ 2⁻ᵏqₖ over the first few k. Tripling the angle gives qₖ₊₁ = qₖ(qₖ − 3)².
#[inline(always)]
fn harmonics<S: Simd>(z: S::f64s) -> S::f64s {
    let mut q = sin_pi_squared::<S>(z) * 4.0;
    let mut sum = q;
    for k in 1..TERMS_PER_SINE {
        q = q * (q - 3.0) * (q - 3.0);
        sum += q / f64::from(1 << k);
    }
    sum
}
