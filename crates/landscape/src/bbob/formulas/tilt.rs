use lanes::prelude::*;

use crate::Landscape;
use crate::functions::{Function, blockwise};

/// `steepness` |z₀|, which keeps the lowest plateau of the step ellipsoid from being flat.
pub fn tilt(steepness: f64, dims: usize) -> Box<dyn Landscape> {
    blockwise(Tilt { steepness }, dims)
}

struct Tilt {
    steepness: f64,
}

impl Function for Tilt {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, z: &[f64], _ceiling: S::f64s) -> S::f64s {
        load(simd, z).abs() * self.steepness
    }
}
