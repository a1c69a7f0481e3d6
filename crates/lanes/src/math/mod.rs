//! Elementary functions on vectors, with the same bits at every SIMD level.

mod trig;

pub use trig::{cos_pi, sin_pi_squared};

use crate::prelude::*;

/// c₀ + c₁z + c₂z² + …, as two Horner chains in z² to halve the latency.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(z: S::f64s, c: &[f64; N]) -> S::f64s {
    let square = z * z;
    let mut sums = [splat(z.token(), c[N - 1]), splat(z.token(), c[N - 2])];
    for k in 2..N {
        sums[k % 2] = sums[k % 2].mul_add_precise(square, c[N - 1 - k]);
    }
    sums[N % 2].mul_add_precise(z, sums[(N - 1) % 2])
}
