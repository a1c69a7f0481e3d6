use std::f64::consts::PI;

use lanes::math::cos_pi;
use lanes::prelude::*;

use super::{Builtin, Function, blockwise, radius_of_squares, squares};

pub const BUILTIN: Builtin = Builtin {
    name: "griewank",
    formula: "sum(x[i]^2)/4000 - prod(cos(x[i]/sqrt(i))) + 1",
    dims: 10,
    min_dims: 1,
    domain: [-600.0, 600.0],
    goal: |_| 0.1,
    optimum: 0.0,
    optimum_is_global: true,
    construct: |dims| {
        let frequencies = (1..=dims).map(|i| 1.0 / (PI * (i as f64).sqrt())).collect();
        blockwise(Griewank { frequencies }, dims)
    },
};

struct Griewank {
    /// In half turns for a unit of x.
    frequencies: Vec<f64>,
}

impl Function for Griewank {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, x: &[f64], ceiling: S::f64s) -> S::f64s {
        let bowl = squares(simd, x) * (1.0 / 4000.0);
        let wanted = bowl.simd_lt(ceiling);
        if !wanted.any_true() {
            return bowl;
        }
        let mut product = splat(simd, 1.0);
        for (x, &frequency) in x.chunks_exact(S::f64s::LEN).zip(&self.frequencies) {
            product *= cos_pi::<S>(load(simd, x) * frequency);
        }
        // Rounding can lift the product just over 1, and the value must not fall below the bowl.
        wanted.select(bowl + (product - 1.0).abs(), bowl)
    }

    fn radius(&self, value: f64) -> f64 {
        radius_of_squares(4000.0 * value)
    }
}
