use lanes::math::sin_pi_squared;
use lanes::prelude::*;

use super::{Builtin, Function, blockwise, radius_of_squares, squares};

pub const BUILTIN: Builtin = Builtin {
    name: "rastrigin",
    formula: "sum(x[i]^2 - 10*cos(2*pi*x[i]) + 10)",
    dims: 10,
    min_dims: 1,
    domain: [-5.12, 5.12],
    goal: |dims| dims as f64,
    optimum: 0.0,
    optimum_is_global: true,
    construct: |dims| blockwise(Rastrigin, dims),
};

/// Computed as Σx² + 20 Σ sin² πx, which cancels nothing and is never below Σx².
struct Rastrigin;

impl Function for Rastrigin {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, x: &[f64], ceiling: S::f64s) -> S::f64s {
        let bowl = squares(simd, x);
        let wanted = bowl.simd_lt(ceiling);
        if !wanted.any_true() {
            return bowl;
        }
        let mut ripple = splat(simd, 0.0);
        for x in x.chunks_exact(S::f64s::LEN) {
            ripple += sin_pi_squared::<S>(load(simd, x));
        }
        wanted.select(ripple.mul_add_precise(20.0, bowl), bowl)
    }

    fn radius(&self, value: f64) -> f64 {
        radius_of_squares(value)
    }
}
