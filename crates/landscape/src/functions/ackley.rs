use std::f64::consts::E;

use lanes::math::{exp, sin_pi_squared};
use lanes::prelude::*;

use super::{Builtin, Function, blockwise, squares};

pub const BUILTIN: Builtin = Builtin {
    name: "ackley",
    formula: "20 - 20*exp(-0.2*sqrt(sum(x[i]^2)/n)) + (e - exp(sum(cos(2*pi*x[i]))/n))",
    dims: 10,
    min_dims: 1,
    domain: [-32.768, 32.768],
    goal: |_| 0.01,
    optimum: 0.0,
    optimum_is_global: true,
    construct: |dims| blockwise(Ackley { dims: dims as f64 }, dims),
};

/// Computed as 20(1 − exp(−0.2 √(Σx²/n))) + e(1 − exp(−2 Σ sin² πx / n)): a funnel and a ripple,
/// neither of them ever negative.
struct Ackley {
    dims: f64,
}

impl Function for Ackley {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, x: &[f64], ceiling: S::f64s) -> S::f64s {
        let radius = (squares(simd, x) * (1.0 / self.dims)).sqrt();
        let funnel = exp::<S>(radius * -0.2).mul_add_precise(-20.0, 20.0);
        let wanted = funnel.simd_lt(ceiling);
        if !wanted.any_true() {
            return funnel;
        }
        let mut ripple = splat(simd, 0.0);
        for x in x.chunks_exact(S::f64s::LEN) {
            ripple += sin_pi_squared::<S>(load(simd, x));
        }
        wanted.select(funnel + exp::<S>(ripple * (-2.0 / self.dims)).mul_add_precise(-E, E), funnel)
    }

    /// Inverts the funnel, which levels off at 20.
    fn radius(&self, value: f64) -> f64 {
        let depth = 1.0 - value.max(0.0) / 20.0 - 1e-12;
        if depth > 0.0 { -5.05 * self.dims.sqrt() * libm::log(depth) } else { f64::INFINITY }
    }
}
