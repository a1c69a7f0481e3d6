use lanes::prelude::*;

use super::{Builtin, Function, blockwise, radius_of_squares, squares};

pub const BUILTIN: Builtin = Builtin {
    name: "sphere",
    formula: "sum(x[i]^2)",
    dims: 30,
    min_dims: 1,
    domain: [-100.0, 100.0],
    goal: |_| 0.01,
    optimum: 0.0,
    optimum_is_global: true,
    construct: |dims| blockwise(Sphere, dims),
};

struct Sphere;

impl Function for Sphere {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, x: &[f64], _ceiling: S::f64s) -> S::f64s {
        squares(simd, x)
    }

    fn radius(&self, value: f64) -> f64 {
        radius_of_squares(value)
    }
}
