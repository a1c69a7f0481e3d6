//! Trigonometry in radians.

use std::f64::consts::{FRAC_1_PI, PI};

use super::{ROUNDER, patched, polynomial};
use crate::prelude::*;

/// (sin r − r)/r³ on |r| ≤ 1.574 in powers of r², fitted at Chebyshev nodes. Error 1.1e-17.
const SINE_TAIL: [f64; 8] = [
    -0.16666666666666666,
    0.008333333333333316,
    -0.00019841269841254513,
    2.755731921903942e-06,
    -2.5052107601268488e-08,
    1.6058976295353712e-10,
    -7.643937905979405e-13,
    2.731041918097912e-15,
];

/// Their sum is π to 160 bits.
const PI_PARTS: [f64; 3] = [PI, 1.2246467991473532e-16, -2.9947698097183397e-33];

/// Up to here the reduced argument stays within the range of the fit.
const REDUCIBLE: f64 = 1e12;

/// sin(x − π·`half_turns`) for a difference within ±π/2, with the sign flipped by `flip`.
#[inline(always)]
fn reduced_sine<S: Simd>(x: S::f64s, half_turns: S::f64s, flip: S::u64s) -> S::f64s {
    let mut r = x;
    for part in PI_PARTS {
        r = half_turns.mul_add_precise(-part, r);
    }
    let square = r * r;
    let sine = (r * square).mul_add_precise(polynomial::<S, _>(square, &SINE_TAIL), r);
    S::f64s::from_bits(sine.min(1.0).max(-1.0).to_bits() ^ flip)
}

/// sin x, within ±1.
#[inline(always)]
pub fn sin<S: Simd>(x: S::f64s) -> S::f64s {
    let size = x.abs();
    let rounded = size.mul_add_precise(FRAC_1_PI, ROUNDER);
    let flip = (rounded.to_bits() << 63) ^ (x.to_bits() ^ size.to_bits());
    let sine = reduced_sine::<S>(size, rounded - ROUNDER, flip);
    patched::<S, _>(sine, size.simd_lt(REDUCIBLE), [x], |[x]| libm::sin(x))
}

/// cos x, within ±1.
#[inline(always)]
pub fn cos<S: Simd>(x: S::f64s) -> S::f64s {
    let size = x.abs();
    let rounded = size.mul_add_precise(FRAC_1_PI, -0.5) + (ROUNDER + 1.0);
    let half_turns = (rounded - ROUNDER) - 0.5;
    let cosine = reduced_sine::<S>(size, half_turns, rounded.to_bits() << 63);
    patched::<S, _>(cosine, size.simd_lt(REDUCIBLE), [x], |[x]| libm::cos(x))
}

/// tan x.
#[inline(always)]
pub fn tan<S: Simd>(x: S::f64s) -> S::f64s {
    sin::<S>(x) / cos::<S>(x)
}
