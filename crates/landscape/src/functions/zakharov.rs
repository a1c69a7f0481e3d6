use lanes::prelude::*;

use super::{Builtin, Function, blockwise, radius_of_squares};

pub const BUILTIN: Builtin = Builtin {
    name: "zakharov",
    formula: "sum(x[i]^2) + sum(0.5*i*x[i])^2 + sum(0.5*i*x[i])^4",
    dims: 10,
    min_dims: 1,
    domain: [-5.0, 10.0],
    goal: |_| 0.01,
    optimum: 0.0,
    optimum_is_global: true,
    construct: |dims| {
        let weights = (1..=dims).map(|i| 0.5 * i as f64).collect();
        blockwise(Zakharov { weights }, dims)
    },
};

struct Zakharov {
    weights: Vec<f64>,
}

impl Function for Zakharov {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, x: &[f64], _ceiling: S::f64s) -> S::f64s {
        let (mut bowl, mut slope) = (splat(simd, 0.0), splat(simd, 0.0));
        for (x, &weight) in x.chunks_exact(S::f64s::LEN).zip(&self.weights) {
            let x = load(simd, x);
            bowl = x.mul_add_precise(x, bowl);
            slope = x.mul_add_precise(weight, slope);
        }
        let square = slope * slope;
        bowl + square.mul_add_precise(square, square)
    }

    fn radius(&self, value: f64) -> f64 {
        radius_of_squares(value)
    }
}
