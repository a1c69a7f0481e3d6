//! The 24 noiseless BBOB functions, as COCO's code computes them, less their least value.
//!
//! ```
//! use landscape::{bbob::Instance, evaluate_points};
//!
//! let sphere = Instance::new(1, 1, 2)?;
//! assert_eq!(sphere.f_opt(), 79.48);
//! let values = evaluate_points(&*sphere.build(), lanes::Level::new(), &[sphere.optimum()])?;
//! assert_eq!(values, [0.0]);
//! # Ok::<(), landscape::Fault>(())
//! ```
//!
//! An [`Instance`] draws its optimum and rotations from COCO's generator. `recipes.rs` then puts
//! each function together from shared `stages` and bare `formulas`.

mod catalogue;
mod compose;
mod formulas;
mod instance;
mod matrix;
mod random;
mod recipes;
mod stages;

use std::sync::LazyLock;

use lanes::prelude::*;

pub use catalogue::{FUNCTIONS, Function, Group};
pub use instance::{Instance, OutOfRange};

/// Each side of the box to search. The functions are defined beyond it too.
pub const DOMAIN: [f64; 2] = [-5.0, 5.0];

pub const MIN_DIMS: usize = 2;
pub const MAX_DIMS: usize = crate::Transform::MAX_ROTATED_DIMS;

/// Instances count from 1. Soon after this one, COCO's seeds outgrow its generator's 31 bits.
pub const MAX_INSTANCE: usize = 200_000;

/// The instances of COCO's experiments since 2023.
pub const USUAL_INSTANCES: [usize; 15] =
    [1, 2, 3, 4, 5, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110];

/// COCO's 51 targets, from 100 down to 1e-8, with five to a decade.
pub static TARGETS: LazyLock<[f64; 51]> =
    LazyLock::new(|| std::array::from_fn(|step| libm::pow(10.0, (10.0 - step as f64) / 5.0)));
pub const LAST_TARGET: f64 = 1e-8;

/// tᵢ = i/(D − 1), which rises evenly from 0 to 1.
fn ramp(dims: usize) -> impl Iterator<Item = f64> {
    (0..dims).map(move |i| i as f64 / (dims - 1) as f64)
}

/// The diagonal of Λ(a), which is a^(tᵢ/2). It gives a sphere the condition number a.
fn stretches(condition: f64, dims: usize) -> Vec<f64> {
    ramp(dims).map(|t| libm::pow(condition, t / 2.0)).collect()
}

/// max(x, 0), and NaN for NaN.
#[inline(always)]
fn positive_part<S: Simd>(x: S::f64s) -> S::f64s {
    x.simd_lt(0.0).select(splat(x.token(), 0.0), x)
}
