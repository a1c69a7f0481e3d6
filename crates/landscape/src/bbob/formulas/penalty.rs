use lanes::prelude::*;

use crate::Landscape;
use crate::bbob::{DOMAIN, positive_part};
use crate::functions::{Function, blockwise};

/// `weight` Σ max(0, |zᵢ| − 5)².
pub fn penalty(weight: f64, dims: usize) -> Box<dyn Landscape> {
    blockwise(Penalty { weight }, dims)
}

struct Penalty {
    weight: f64,
}

impl Function for Penalty {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, z: &[f64], _ceiling: S::f64s) -> S::f64s {
        let mut sum = splat(simd, 0.0);
        for z in z.chunks_exact(S::f64s::LEN) {
            let excess = positive_part::<S>(load(simd, z).abs() - DOMAIN[1]);
            sum += excess * excess;
        }
        sum * self.weight
    }
}
