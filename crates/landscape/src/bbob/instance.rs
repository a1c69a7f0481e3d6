//! What a function's number, an instance's number and the dimensions determine.

use std::fmt;
use std::ops::RangeInclusive;

use super::formulas::{Peaks, SCHWEFEL_PEAK};
use super::matrix::Matrix;
use super::random::{gaussians, grid_point, uniforms};
use super::{FUNCTIONS, Function, MAX_DIMS, MAX_INSTANCE, MIN_DIMS, compose, recipes};
use crate::Landscape;

/// What the seed of the rotation R adds to that of Q.
const SECOND_SEED: u64 = 1_000_000;

/// One instance of one function, in one number of dimensions. Making it draws nothing yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instance {
    function: usize,
    number: usize,
    dims: usize,
}

impl Instance {
    pub fn new(function: usize, instance: usize, dims: usize) -> Result<Self, OutOfRange> {
        Ok(Self {
            function: within("function", function, 1..=FUNCTIONS.len())?,
            number: within("instance", instance, 1..=MAX_INSTANCE)?,
            dims: within("dims", dims, MIN_DIMS..=MAX_DIMS)?,
        })
    }

    pub fn function(self) -> Function {
        FUNCTIONS[self.function - 1]
    }

    pub fn number(self) -> usize {
        self.number
    }

    pub fn dims(self) -> usize {
        self.dims
    }

    /// The landscape f − f_opt. Where a point is so far out that a step overflows, its value is
    /// infinite or NaN.
    pub fn build(self) -> Box<dyn Landscape> {
        compose::in_tiles(recipes::build(self), self.dims)
    }

    /// The least value in COCO, which the landscape leaves out.
    pub fn f_opt(self) -> f64 {
        let numerator = gaussians(1, self.seed())[0];
        let denominator = gaussians(1, self.seed() + 1)[0];
        ((1e4 * numerator / denominator + 0.5).floor() / 100.0).clamp(-1000.0, 1000.0)
    }

    /// Where the landscape is 0. It costs a rotation for f9 and f19, and next to nothing otherwise.
    pub fn optimum(self) -> Vec<f64> {
        let (dims, seed) = (self.dims, self.seed());
        let mut point = grid_point(dims, seed);
        let corner = |signs: &[f64], size: f64| signs.iter().map(|&x| size.copysign(x)).collect();
        match self.function {
            4 => {
                point.iter_mut().step_by(2).for_each(|x| *x = x.abs());
                point
            }
            5 => corner(&point, 5.0),
            8 => point.iter().map(|x| 0.75 * x).collect(),
            9 | 19 => self.q().sum_of_rows(&vec![0.5 / self.rosenbrock_scale(); dims]),
            12 => grid_point(dims, seed + SECOND_SEED),
            20 => {
                let signs: Vec<f64> = uniforms(dims, seed).iter().map(|u| u - 0.5).collect();
                corner(&signs, SCHWEFEL_PEAK / 200.0)
            }
            21 => Peaks::MANY.highest(dims, seed),
            22 => Peaks::FEW.highest(dims, seed),
            24 => corner(&gaussians(dims, seed), 1.25),
            _ => point,
        }
    }

    pub(super) fn seed(self) -> u64 {
        let family = match self.function {
            4 => 3,
            18 => 17,
            function => function,
        };
        (family + 10_000 * self.number) as u64
    }

    /// The rotation Q. The published definitions call it R in f6, f7, f9, f13, f19 and f21 to f24.
    pub(super) fn q(self) -> Matrix {
        Matrix::rotation(self.dims, self.seed())
    }

    /// The rotation R.
    pub(super) fn r(self) -> Matrix {
        Matrix::rotation(self.dims, self.seed() + SECOND_SEED)
    }

    /// c = max(1, √D/8).
    pub(super) fn rosenbrock_scale(self) -> f64 {
        ((self.dims as f64).sqrt() / 8.0).max(1.0)
    }
}

/// An argument of [`Instance::new`] that names no instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutOfRange {
    /// `function`, `instance` or `dims`.
    pub argument: &'static str,
    pub given: usize,
    pub allowed: RangeInclusive<usize>,
}

impl fmt::Display for OutOfRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { argument, given, allowed } = self;
        write!(f, "{argument} = {given}, but BBOB takes {} to {}", allowed.start(), allowed.end())
    }
}

impl std::error::Error for OutOfRange {}

fn within(
    argument: &'static str,
    given: usize,
    allowed: RangeInclusive<usize>,
) -> Result<usize, OutOfRange> {
    if allowed.contains(&given) { Ok(given) } else { Err(OutOfRange { argument, given, allowed }) }
}
