use super::polynomial;
use crate::prelude::*;

/// sin(πu)/u on |u| ≤ ½ in powers of u², fitted at Chebyshev nodes. Relative error 2.5e-16.
const SINE: [f64; 8] = [
    3.1415926535897927,
    -5.1677127800497855,
    2.5501640398618677,
    -0.599264528825224,
    0.08214587881631043,
    -0.0073703643265304155,
    0.0004659870158043378,
    -2.113362735205297e-5,
];

/// ±sin(πx). The reduction is exact for every finite x.
#[inline(always)]
fn unsigned_sin_pi<S: Simd>(x: S::f64s) -> S::f64s {
    let u = x - x.round_ties_even();
    u * polynomial::<S, _>(u * u, &SINE)
}

/// sin(πx).
#[inline(always)]
pub fn sin_pi<S: Simd>(x: S::f64s) -> S::f64s {
    // The sum's last bit is the parity up to 2⁵², and from there on the sine is 0.
    let odd = (x.round_ties_even().abs() + (1u64 << 52) as f64).to_bits() << 63;
    S::f64s::from_bits(unsigned_sin_pi::<S>(x).to_bits() ^ odd)
}

/// sin²(πx), never negative.
#[inline(always)]
pub fn sin_pi_squared<S: Simd>(x: S::f64s) -> S::f64s {
    let sine = unsigned_sin_pi::<S>(x);
    sine * sine
}

/// cos(πx), never above 1.
#[inline(always)]
pub fn cos_pi<S: Simd>(x: S::f64s) -> S::f64s {
    sin_pi_squared::<S>(x * 0.5).mul_add_precise(-2.0, 1.0)
}
