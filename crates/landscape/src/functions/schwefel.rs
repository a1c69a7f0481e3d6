use lanes::math::sin;
use lanes::prelude::*;

use super::{Blockwise, Builtin, Function};

pub const BUILTIN: Builtin = Builtin {
    name: "schwefel",
    formula: "sum(418.9828872724337 - x[i]*sin(sqrt(abs(x[i]))))",
    dims: 10,
    min_dims: 1,
    domain: [-500.0, 500.0],
    // A single coordinate in the next best basin costs 118.4.
    goal: |_| 100.0,
    optimum: 420.968_746_359_982_05,
    optimum_is_global: false,
    construct: |_| Box::new(Blockwise(Schwefel)),
};

/// The greatest value of x sin √|x| in the domain.
const PEAK: f64 = 418.982_887_272_433_7;

/// A term nearer to 0 than its rounding error counts as 0, so that none is negative in the domain.
const ROUNDING: f64 = 3e-13;

/// Schwefel's problem 2.26. Outside its domain it falls without limit.
struct Schwefel;

impl Function for Schwefel {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, x: &[f64], ceiling: S::f64s) -> S::f64s {
        if ceiling.is_nan().all_true() {
            return ceiling;
        }
        let zero = splat(simd, 0.0);
        let mut sum = zero;
        for x in x.chunks_exact(S::f64s::LEN) {
            let x = load(simd, x);
            let term = (-x).mul_add_precise(sin::<S>(x.abs().sqrt()), PEAK);
            sum += term.abs().simd_lt(ROUNDING).select(zero, term);
        }
        sum
    }
}
