use std::f64::consts::FRAC_1_PI;

use lanes::math::sin_pi_squared;
use lanes::prelude::*;

use super::{Builtin, Function, blockwise, squares};

pub const BUILTIN: Builtin = Builtin {
    name: "schaffer_f6",
    formula: "0.5 + (sin(sqrt(sum(x[i]^2)))^2 - 0.5)/(1 + 0.001*sum(x[i]^2))^2",
    dims: 2,
    min_dims: 1,
    domain: [-100.0, 100.0],
    goal: |_| 1e-5,
    optimum: 0.0,
    optimum_is_global: true,
    construct: |dims| blockwise(SchafferF6, dims),
};

struct SchafferF6;

impl Function for SchafferF6 {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, x: &[f64], _ceiling: S::f64s) -> S::f64s {
        let s = squares(simd, x);
        let damping = s.mul_add_precise(0.001, 1.0);
        (sin_pi_squared::<S>(s.sqrt() * FRAC_1_PI) - 0.5) / (damping * damping) + 0.5
    }

    /// The troughs lie on 0.5 − 0.5/(1 + 0.001 s)², which rounds to 0.5 beyond |x| = 1e6.
    fn radius(&self, value: f64) -> f64 {
        if value < 0.499 {
            200.0
        } else if value <= 0.5 {
            1e6
        } else {
            f64::INFINITY
        }
    }
}
