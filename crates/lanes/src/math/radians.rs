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

/// sin x, within ±1.
#[inline(always)]
pub fn sin<S: Simd>(x: S::f64s) -> S::f64s {
    wave::<S, SINE>(x)
}

/// cos x, within ±1.
#[inline(always)]
pub fn cos<S: Simd>(x: S::f64s) -> S::f64s {
    wave::<S, COSINE>(x)
}

/// tan x.
#[inline(always)]
pub fn tan<S: Simd>(x: S::f64s) -> S::f64s {
    sin::<S>(x) / cos::<S>(x)
}

/// Replaces each vector by its [`sin`], faster than one by one.
#[inline(always)]
pub fn sin_each<S: Simd>(simd: S, x: &mut [S::f64s]) {
    waves::<S, SINE>(simd, x);
}

/// Replaces each vector by its [`cos`], faster than one by one.
#[inline(always)]
pub fn cos_each<S: Simd>(simd: S, x: &mut [S::f64s]) {
    waves::<S, COSINE>(simd, x);
}

const SINE: bool = true;
const COSINE: bool = false;

#[inline(always)]
fn wave<S: Simd, const IS_SINE: bool>(x: S::f64s) -> S::f64s {
    let fast = small_sine::<S>(reduced::<S, IS_SINE>(x));
    let slow = |[x]: [f64; 1]| if IS_SINE { libm::sin(x) } else { libm::cos(x) };
    patched::<S, _>(fast, x.abs().simd_lt(REDUCIBLE), [x], slow)
}

/// A loop for each stage: a CPU overlaps short chains of operations far better than long ones.
#[inline(always)]
fn waves<S: Simd, const IS_SINE: bool>(simd: S, vectors: &mut [S::f64s]) {
    let mut reducible = S::mask64s::splat(simd, true);
    for x in &*vectors {
        reducible &= x.abs().simd_lt(REDUCIBLE);
    }
    if reducible.all_true() {
        for x in &mut *vectors {
            *x = reduced::<S, IS_SINE>(*x);
        }
        for r in vectors {
            *r = small_sine::<S>(*r);
        }
    } else {
        for x in vectors {
            *x = wave::<S, IS_SINE>(*x);
        }
    }
}

/// The angle within ±π/2 whose sine is the sine, or the cosine, of x.
#[inline(always)]
fn reduced<S: Simd, const IS_SINE: bool>(x: S::f64s) -> S::f64s {
    let mut r = x.abs();
    let (half_turns, sign);
    if IS_SINE {
        let rounded = r.mul_add_precise(FRAC_1_PI, ROUNDER);
        half_turns = rounded - ROUNDER;
        sign = (rounded.to_bits() << 63) ^ (x.to_bits() ^ r.to_bits());
    } else {
        let rounded = r.mul_add_precise(FRAC_1_PI, 0.5) + ROUNDER;
        half_turns = (rounded - ROUNDER) - 0.5;
        sign = rounded.to_bits() << 63;
    }
    for part in PI_PARTS {
        r = half_turns.mul_add_precise(-part, r);
    }
    S::f64s::from_bits(r.to_bits() ^ sign)
}

#[inline(always)]
fn small_sine<S: Simd>(r: S::f64s) -> S::f64s {
    let square = r * r;
    // Adding 0 keeps the sign of sin(−0).
    let cube = r.mul_add_precise(square, 0.0);
    cube.mul_add_precise(polynomial::<S, _>(square, &SINE_TAIL), r).min(1.0).max(-1.0)
}
