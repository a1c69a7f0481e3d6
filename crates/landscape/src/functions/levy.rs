use std::f64::consts::FRAC_1_PI;

use lanes::math::sin_pi_squared;
use lanes::prelude::*;

use super::{Builtin, Function, blockwise, radius_of_squares};

pub const BUILTIN: Builtin = Builtin {
    name: "levy",
    formula: "sin(pi*(x[1] - 1)/4)^2 \
              + sum(i = 1..n-1, ((x[i] - 1)/4)^2*(1 + 10*sin(pi*(x[i] - 1)/4 + 1)^2)) \
              + ((x[n] - 1)/4)^2*(1 + sin(pi*(x[n] - 1)/2)^2)",
    dims: 10,
    min_dims: 1,
    domain: [-10.0, 10.0],
    goal: |_| 0.01,
    optimum: 1.0,
    optimum_is_global: true,
    construct: |dims| blockwise(Levy { dims: dims as f64 }, dims),
};

/// Computed in u = (x − 1)/4, which is the usual w less 1, as Σu² plus ripples that are never
/// negative.
struct Levy {
    dims: f64,
}

#[inline(always)]
fn load_u<S: Simd>(simd: S, x: &[f64]) -> S::f64s {
    load(simd, x).mul_add_precise(0.25, -0.25)
}

impl Function for Levy {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, x: &[f64], ceiling: S::f64s) -> S::f64s {
        let mut bowl = splat(simd, 0.0);
        for x in x.chunks_exact(S::f64s::LEN) {
            let u = load_u(simd, x);
            bowl = u.mul_add_precise(u, bowl);
        }
        let wanted = bowl.simd_lt(ceiling);
        if !wanted.any_true() {
            return bowl;
        }
        let (leading, last) = x.split_at(x.len() - S::f64s::LEN);
        let mut ripple = splat(simd, 0.0);
        for x in leading.chunks_exact(S::f64s::LEN) {
            let u = load_u(simd, x);
            ripple = (u * u).mul_add_precise(sin_pi_squared::<S>(u + FRAC_1_PI), ripple);
        }
        let (first, last) = (load_u(simd, x), load_u(simd, last));
        let ends = sin_pi_squared::<S>(first) + last * last * sin_pi_squared::<S>(last + last);
        wanted.select(bowl + ripple.mul_add_precise(10.0, ends), bowl)
    }

    fn radius(&self, value: f64) -> f64 {
        2.0 * self.dims.sqrt() + 4.0 * radius_of_squares(value)
    }
}
