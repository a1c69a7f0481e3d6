use std::f64::consts::FRAC_1_PI;

use lanes::math::{exp_saturating, ln_of_size, sin_pi_squared};
use lanes::prelude::*;

use crate::Landscape;
use crate::functions::{Function, blockwise};

/// Terms that take each step together: a CPU overlaps short chains of operations far better than
/// long ones.
const GROUP: usize = 16;

/// (mean qᵢ^¼ (1 + sin² 50qᵢ^0.1))², with qᵢ = zᵢ² + zᵢ₊₁².
pub fn schaffer_f7(dims: usize) -> Box<dyn Landscape> {
    blockwise(SchafferF7, dims)
}

struct SchafferF7;

impl Function for SchafferF7 {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, z: &[f64], _ceiling: S::f64s) -> S::f64s {
        let n = S::f64s::LEN;
        let mut sum = splat(simd, 0.0);
        let mut radii = [sum; GROUP];
        let mut phases = [sum; GROUP];
        for (z, next) in z.chunks(GROUP * n).zip(z[n..].chunks(GROUP * n)) {
            let phases = &mut phases[..next.len() / n];
            let pairs = z.chunks_exact(n).zip(next.chunks_exact(n));
            for ((radius, phase), (z, next)) in radii.iter_mut().zip(&mut *phases).zip(pairs) {
                let q = load(simd, z) * load(simd, z) + load(simd, next) * load(simd, next);
                *radius = q.sqrt();
                *phase = ln_of_size::<S>(q);
            }
            for phase in &mut *phases {
                *phase = exp_saturating::<S>(*phase * 0.1) * (50.0 * FRAC_1_PI);
            }
            for (radius, &phase) in radii.iter().zip(&*phases) {
                sum += radius.sqrt() * (sin_pi_squared::<S>(phase) + 1.0);
            }
        }
        let mean = sum / (z.len() / n - 1) as f64;
        mean * mean
    }
}
