use lanes::prelude::*;

use super::{Builtin, Function, blockwise, radius_of_squares};

pub const BUILTIN: Builtin = Builtin {
    name: "rosenbrock",
    formula: "sum(100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2)",
    dims: 10,
    min_dims: 2,
    domain: [-30.0, 30.0],
    goal: |dims| dims as f64,
    optimum: 1.0,
    optimum_is_global: true,
    construct: |dims| blockwise(Rosenbrock { dims: dims as f64 }, dims),
};

struct Rosenbrock {
    dims: f64,
}

impl Function for Rosenbrock {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, x: &[f64], _ceiling: S::f64s) -> S::f64s {
        let (mut valleys, mut offsets) = (splat(simd, 0.0), splat(simd, 0.0));
        let mut previous = load(simd, x);
        for x in x[S::f64s::LEN..].chunks_exact(S::f64s::LEN) {
            let x = load(simd, x);
            let (valley, offset) = (previous.mul_add_precise(previous, -x), previous - 1.0);
            valleys = valley.mul_add_precise(valley, valleys);
            offsets = offset.mul_add_precise(offset, offsets);
            previous = x;
        }
        valleys.mul_add_precise(100.0, offsets)
    }

    fn reach(&self, value: f64) -> f64 {
        2.0 + radius_of_squares(value)
    }

    /// The offsets hold all coordinates but the last, which stays near its neighbour's square.
    fn radius(&self, value: f64) -> f64 {
        self.dims.sqrt() + 2.0 * radius_of_squares(value) + self.reach(value) * self.reach(value)
    }
}
