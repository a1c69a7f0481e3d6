//! The transforms that the functions share, each of which maps a whole batch of points.
//!
//! Those that need a logarithm take several passes, as a CPU overlaps short chains of operations far
//! better than long ones. Each is written as x times a factor, so 0 stays 0 and NaN stays NaN.

use std::f64::consts::FRAC_1_PI;

use lanes::math::{exp_near_zero, exp_saturating, ln_of_size, sin_pi};
use lanes::prelude::*;

use super::matrix::Matrix;
use super::{positive_part, ramp};
use crate::panels::Panels;

/// A map from x to z. A `Vec` has an entry for each coordinate.
pub enum Stage {
    /// zᵢ = xᵢ − oᵢ.
    Shift(Vec<f64>),
    /// zᵢ = aᵢxᵢ + b.
    Scale { factors: Vec<f64>, offset: f64 },
    /// Like `Scale`, with a factor for each sign of xᵢ.
    Skew(Vec<Slopes>),
    /// z = Mx + b.
    Linear { matrix: Panels, offset: Vec<f64> },
    /// T_osz: zᵢ = xᵢ exp(0.049 (sin c₁h + sin c₂h)), with h = ln |xᵢ|. (c₁, c₂) is (10, 7.9) for
    /// a positive xᵢ, and otherwise (5.5, 3.1).
    Oscillate,
    /// T_asy: zᵢ = xᵢ^(1 + βᵢ√xᵢ) for a positive xᵢ, and otherwise xᵢ.
    Asymmetry(Vec<f64>),
    /// zᵢ = xᵢ |xᵢ|^(pᵢ − 1): the power pᵢ, with the sign kept.
    Power(Vec<f64>),
    /// zᵢ = √xᵢ.
    Root,
    /// zᵢ = xᵢ².
    Square,
    /// Rounds to tenths within ±½, and to whole numbers beyond. Ties go up.
    Round,
}

/// The factors of one coordinate in [`Stage::Skew`].
pub struct Slopes {
    pub negative: f64,
    pub positive: f64,
}

impl Stage {
    pub fn scale(factors: Vec<f64>) -> Self {
        Self::Scale { factors, offset: 0.0 }
    }

    pub fn linear(matrix: Matrix) -> Self {
        Self::affine(&matrix, vec![0.0; matrix.dims])
    }

    pub fn affine(matrix: &Matrix, offset: Vec<f64>) -> Self {
        Self::Linear { matrix: Panels::new(&matrix.entries, matrix.dims), offset }
    }

    /// With βᵢ rising from 0 to `beta`.
    pub fn asymmetry(beta: f64, dims: usize) -> Self {
        Self::Asymmetry(ramp(dims).map(|t| beta * t).collect())
    }

    /// Where a point's ceiling is NaN, anything may be left in `z`.
    pub fn apply(&self, level: Level, x: &[f64], ceilings: &[f64], z: &mut [f64]) {
        match self {
            Self::Shift(origin) => dispatch!(level, simd => shift(simd, origin, x, z)),
            Self::Scale { factors, offset } => {
                dispatch!(level, simd => scale(simd, factors, *offset, x, z))
            }
            Self::Skew(slopes) => dispatch!(level, simd => skew(simd, slopes, x, z)),
            Self::Linear { matrix, offset } => {
                dispatch!(level, simd => matrix.multiply_add(simd, x, offset, ceilings, z))
            }
            Self::Oscillate => {
                logarithms(level, x, z);
                dispatch!(level, simd => oscillate(simd, x, z));
            }
            Self::Asymmetry(betas) => {
                logarithms(level, x, z);
                dispatch!(level, simd => asymmetric_exponents(simd, betas, x, z));
                times_exponentials(level, x, z);
            }
            Self::Power(powers) => {
                logarithms(level, x, z);
                dispatch!(level, simd => power_exponents(simd, powers, z));
                times_exponentials(level, x, z);
            }
            Self::Root => dispatch!(level, simd => for (x, z) in vectors(simd, x, z) {
                load(simd, x).sqrt().store_slice(z);
            }),
            Self::Square => dispatch!(level, simd => for (x, z) in vectors(simd, x, z) {
                (load(simd, x) * load(simd, x)).store_slice(z);
            }),
            Self::Round => dispatch!(level, simd => round(simd, x, z)),
        }
    }
}

/// Each vector of `x`, with its place in `z`.
#[inline(always)]
fn vectors<'a, S: Simd>(
    _: S,
    x: &'a [f64],
    z: &'a mut [f64],
) -> impl Iterator<Item = (&'a [f64], &'a mut [f64])> {
    x.chunks_exact(S::f64s::LEN).zip(z.chunks_exact_mut(S::f64s::LEN))
}

/// Each block of `x`, with its place in `z`.
#[inline(always)]
fn blocks<'a, S: Simd>(
    _: S,
    dims: usize,
    x: &'a [f64],
    z: &'a mut [f64],
) -> impl Iterator<Item = (&'a [f64], &'a mut [f64])> {
    x.chunks(S::f64s::LEN * dims).zip(z.chunks_mut(S::f64s::LEN * dims))
}

#[inline(always)]
fn shift<S: Simd>(simd: S, origin: &[f64], x: &[f64], z: &mut [f64]) {
    for (x, z) in blocks(simd, origin.len(), x, z) {
        for ((x, z), &origin) in vectors(simd, x, z).zip(origin) {
            (load(simd, x) - origin).store_slice(z);
        }
    }
}

#[inline(always)]
fn scale<S: Simd>(simd: S, factors: &[f64], offset: f64, x: &[f64], z: &mut [f64]) {
    for (x, z) in blocks(simd, factors.len(), x, z) {
        for ((x, z), &factor) in vectors(simd, x, z).zip(factors) {
            (load(simd, x) * factor + offset).store_slice(z);
        }
    }
}

#[inline(always)]
fn skew<S: Simd>(simd: S, slopes: &[Slopes], x: &[f64], z: &mut [f64]) {
    for (x, z) in blocks(simd, slopes.len(), x, z) {
        for ((x, z), slopes) in vectors(simd, x, z).zip(slopes) {
            let x = load(simd, x);
            x.simd_gt(0.0).select(x * slopes.positive, x * slopes.negative).store_slice(z);
        }
    }
}

#[inline(always)]
fn round<S: Simd>(simd: S, x: &[f64], z: &mut [f64]) {
    for (x, z) in vectors(simd, x, z) {
        let x = load(simd, x);
        let tenths = (x * 10.0 + 0.5).floor() * 0.1;
        x.abs().simd_gt(0.5).select((x + 0.5).floor(), tenths).store_slice(z);
    }
}

/// z ← ln |x|.
fn logarithms(level: Level, x: &[f64], z: &mut [f64]) {
    #[inline(always)]
    fn kernel<S: Simd>(simd: S, x: &[f64], z: &mut [f64]) {
        for (x, z) in vectors(simd, x, z) {
            ln_of_size::<S>(load(simd, x)).store_slice(z);
        }
    }
    dispatch!(level, simd => kernel(simd, x, z));
}

/// z ← x eᶻ.
fn times_exponentials(level: Level, x: &[f64], z: &mut [f64]) {
    #[inline(always)]
    fn kernel<S: Simd>(simd: S, x: &[f64], z: &mut [f64]) {
        for (x, z) in vectors(simd, x, z) {
            (load(simd, x) * exp_saturating::<S>(load(simd, z))).store_slice(z);
        }
    }
    dispatch!(level, simd => kernel(simd, x, z));
}

/// Turns the logarithms in `z` into T_osz(x).
#[inline(always)]
fn oscillate<S: Simd>(simd: S, x: &[f64], z: &mut [f64]) {
    for (x, z) in vectors(simd, x, z) {
        let positive = load(simd, x).simd_gt(0.0);
        let half_turns = load(simd, z) * FRAC_1_PI;
        let fast = half_turns * positive.select(splat(simd, 10.0), splat(simd, 5.5));
        let slow = half_turns * positive.select(splat(simd, 7.9), splat(simd, 3.1));
        (sin_pi::<S>(fast) + sin_pi::<S>(slow)).store_slice(z);
    }
    for (x, z) in vectors(simd, x, z) {
        (load(simd, x) * exp_near_zero::<S>(load(simd, z) * 0.049)).store_slice(z);
    }
}

/// Turns the logarithms in `z` into ln(T_asy(x)/x).
#[inline(always)]
fn asymmetric_exponents<S: Simd>(simd: S, betas: &[f64], x: &[f64], z: &mut [f64]) {
    for (x, z) in blocks(simd, betas.len(), x, z) {
        for ((x, z), &beta) in vectors(simd, x, z).zip(betas) {
            let root = positive_part::<S>(load(simd, x)).sqrt();
            (root * beta * load(simd, z)).store_slice(z);
        }
    }
}

/// Turns the logarithms in `z` into those of |x|^(p − 1).
#[inline(always)]
fn power_exponents<S: Simd>(simd: S, powers: &[f64], z: &mut [f64]) {
    for block in z.chunks_mut(S::f64s::LEN * powers.len()) {
        for (z, power) in block.chunks_exact_mut(S::f64s::LEN).zip(powers) {
            (load(simd, z) * (power - 1.0)).store_slice(z);
        }
    }
}
