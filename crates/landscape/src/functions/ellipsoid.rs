use lanes::prelude::*;

use super::{Builtin, Function, blockwise, radius_of_squares};

pub const BUILTIN: Builtin = Builtin {
    name: "ellipsoid",
    formula: "sum(1e6^((i - 1)/max(n - 1, 1))*x[i]^2)",
    dims: 10,
    min_dims: 1,
    domain: [-100.0, 100.0],
    goal: |_| 0.01,
    optimum: 0.0,
    optimum_is_global: true,
    construct: |dims| {
        let steps = (dims as f64 - 1.0).max(1.0);
        let weights = (0..dims).map(|step| libm::pow(1e6, step as f64 / steps)).collect();
        blockwise(Ellipsoid { weights }, dims)
    },
};

struct Ellipsoid {
    /// From 1 to 10⁶ in equal ratios; in one dimension just 1.
    weights: Vec<f64>,
}

impl Function for Ellipsoid {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, x: &[f64], _ceiling: S::f64s) -> S::f64s {
        let mut sum = splat(simd, 0.0);
        for (x, &weight) in x.chunks_exact(S::f64s::LEN).zip(&self.weights) {
            let x = load(simd, x);
            sum = (x * weight).mul_add_precise(x, sum);
        }
        sum
    }

    fn radius(&self, value: f64) -> f64 {
        radius_of_squares(value)
    }
}
