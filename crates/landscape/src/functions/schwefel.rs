use lanes::math::sin_each;
use lanes::prelude::*;

use super::{Builtin, Function, blockwise};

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
    construct: |dims| blockwise(Schwefel, dims),
};

/// The greatest value of x sin √|x| in the domain.
const PEAK: f64 = 418.982_887_272_433_7;

/// A term nearer to 0 than its rounding error counts as 0, so that none is negative in the domain.
const ROUNDING: f64 = 3e-13;

/// Coordinates whose sines are computed together.
const GROUP: usize = 16;

/// Schwefel's problem 2.26. Outside its domain it falls without limit.
struct Schwefel;

impl Function for Schwefel {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, x: &[f64], ceiling: S::f64s) -> S::f64s {
        if ceiling.is_nan().all_true() {
            return ceiling;
        }
        let (n, zero) = (S::f64s::LEN, splat(simd, 0.0));
        let (mut sum, mut sines) = (zero, [zero; GROUP]);
        for group in x.chunks(GROUP * n) {
            let sines = &mut sines[..group.len() / n];
            for (root, x) in sines.iter_mut().zip(group.chunks_exact(n)) {
                *root = load(simd, x).abs().sqrt();
            }
            sin_each(simd, sines);
            for (sine, x) in sines.iter().zip(group.chunks_exact(n)) {
                let term = (-load(simd, x)).mul_add_precise(*sine, PEAK);
                sum += term.abs().simd_lt(ROUNDING).select(zero, term);
            }
        }
        sum
    }
}
