use lanes::prelude::*;

use crate::Landscape;
use crate::functions::{Function, blockwise, squares};

/// z₀² + 100 √(z₁² + z₂² + …).
pub fn sharp_ridge(dims: usize) -> Box<dyn Landscape> {
    blockwise(SharpRidge, dims)
}

struct SharpRidge;

impl Function for SharpRidge {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, z: &[f64], _ceiling: S::f64s) -> S::f64s {
        let along = load(simd, z);
        along * along + squares(simd, &z[S::f64s::LEN..]).sqrt() * 100.0
    }
}
