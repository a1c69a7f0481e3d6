//! Each function, as stages and a bare formula.
//!
//! Where COCO's code departs from the published definitions, the code is followed. The stored
//! reference values come from `cocoex`.
//!
//! o is the optimum, and Q and R are rotations. Neighbouring linear maps are multiplied out
//! beforehand, so that a point pays for one.

use super::compose::{greater, reshaped, staged, sum};
use super::formulas::{self, Peaks, penalty};
use super::matrix::Matrix;
use super::stages::Slopes;
use super::stages::Stage::{self, Oscillate, Power, Root, Round, Scale, Shift, Skew, Square};
use super::{Instance, ramp, stretches};
use crate::Landscape;
use crate::functions::{ellipsoid, rastrigin, rosenbrock, sphere};

pub fn build(instance: Instance) -> Box<dyn Landscape> {
    let dims = instance.dims();
    let shift = || Shift(instance.optimum());
    let r = || Stage::linear(instance.r());
    let r_stretch_q = |condition| Stage::linear(r_stretch_q(instance, condition));
    let asymmetry = |beta| Stage::asymmetry(beta, dims);
    let sphere = || sphere::BUILTIN.build(dims);
    let ellipsoid = || ellipsoid::BUILTIN.build(dims);
    let rastrigin = || rastrigin::BUILTIN.build(dims);
    let rosenbrock = || rosenbrock::BUILTIN.build(dims);
    match instance.function().number {
        1 => staged([shift()], sphere()),
        2 => staged([shift(), Oscillate], ellipsoid()),
        3 => {
            let stretch = Stage::scale(stretches(10.0, dims));
            staged([shift(), Oscillate, asymmetry(0.2), stretch], rastrigin())
        }
        4 => {
            sum(staged([shift(), Oscillate, bueche_skew(dims)], rastrigin()), penalty(100.0, dims))
        }
        5 => formulas::slope(&instance.optimum()),
        6 => {
            let bowl = staged([shift(), r_stretch_q(10.0), sector_skew(instance)], sphere());
            reshaped(bowl, [Oscillate, Power(vec![0.9])])
        }
        7 => sum(step_ellipsoid(instance), penalty(1.0, dims)),
        8 => {
            let factors = vec![instance.rosenbrock_scale(); dims];
            staged([shift(), Scale { factors, offset: 1.0 }], rosenbrock())
        }
        9 => staged([rosenbrock_rotation(instance)], rosenbrock()),
        10 => staged([shift(), r(), Oscillate], ellipsoid()),
        11 => {
            let discus = Stage::scale(first_and_rest(1e3, 1.0, dims));
            staged([shift(), r(), Oscillate, discus], sphere())
        }
        12 => {
            let rotation = instance.r();
            let turn = Stage::linear(rotation.clone());
            let cigar = Stage::linear(rotation.with_rows_scaled(&first_and_rest(1.0, 1e3, dims)));
            staged([shift(), turn, asymmetry(0.5), cigar], sphere())
        }
        13 => staged([shift(), r_stretch_q(10.0)], formulas::sharp_ridge(dims)),
        14 => {
            let powers = Power(ramp(dims).map(|t| 1.0 + 2.0 * t).collect());
            reshaped(staged([shift(), r(), powers], sphere()), [Root])
        }
        15 => staged([shift(), r(), Oscillate, asymmetry(0.2), r_stretch_q(10.0)], rastrigin()),
        16 => {
            let stages = [shift(), r(), Oscillate, r_stretch_q(0.01)];
            sum(staged(stages, formulas::weierstrass(dims)), penalty(10.0 / dims as f64, dims))
        }
        17 => schaffer(instance, 10.0),
        18 => schaffer(instance, 1000.0),
        19 => staged([rosenbrock_rotation(instance)], formulas::griewank_rosenbrock(dims)),
        20 => staged([shift(), mirror(instance)], formulas::schwefel(dims)),
        21 => gallagher(instance, &Peaks::MANY),
        22 => gallagher(instance, &Peaks::FEW),
        23 => {
            let rugged = staged([shift(), r_stretch_q(100.0)], formulas::katsuura(dims));
            sum(rugged, penalty(1.0, dims))
        }
        24 => {
            let ripples = staged([r_stretch_q(100.0)], formulas::ripples(dims));
            let lunacek = sum(formulas::two_funnels(dims), ripples);
            sum(staged([shift(), mirror(instance)], lunacek), penalty(1e4, dims))
        }
        _ => unreachable!("`Instance::new` checks the function's number"),
    }
}

/// 0.1 max(|y₀|/10⁴, Σ 100^tᵢ zᵢ²), with y = Λ(10) Q (x − o) and z = R round(y).
fn step_ellipsoid(instance: Instance) -> Box<dyn Landscape> {
    let dims = instance.dims();
    let root_weights: Vec<f64> = stretches(100.0, dims).iter().map(|a| a * 0.1f64.sqrt()).collect();
    let weigh = Stage::linear(instance.r().with_rows_scaled(&root_weights));
    let steps = staged([Round, weigh], sphere::BUILTIN.build(dims));
    let stages = [Shift(instance.optimum()), Stage::linear(stretch_q(instance, 10.0))];
    staged(stages, greater(formulas::tilt(1e-5, dims), steps))
}

fn schaffer(instance: Instance, condition: f64) -> Box<dyn Landscape> {
    let dims = instance.dims();
    let stages = [
        Shift(instance.optimum()),
        Stage::linear(instance.r()),
        Stage::asymmetry(0.5, dims),
        Stage::linear(stretch_q(instance, condition)),
    ];
    sum(staged(stages, formulas::schaffer_f7(dims)), penalty(10.0, dims))
}

fn gallagher(instance: Instance, peaks: &Peaks) -> Box<dyn Landscape> {
    let rotation = instance.q();
    let depth = formulas::gallagher(peaks, &rotation, instance.seed());
    let depth = staged([Shift(instance.optimum()), Stage::linear(rotation)], depth);
    sum(reshaped(depth, [Oscillate, Square]), penalty(1.0, instance.dims()))
}

/// Λ(a) Q.
fn stretch_q(instance: Instance, condition: f64) -> Matrix {
    instance.q().with_rows_scaled(&stretches(condition, instance.dims()))
}

/// R Λ(a) Q.
fn r_stretch_q(instance: Instance, condition: f64) -> Matrix {
    instance.r().times(&stretch_q(instance, condition))
}

/// z = cQx + ½.
fn rosenbrock_rotation(instance: Instance) -> Stage {
    let dims = instance.dims();
    let matrix = instance.q().with_rows_scaled(&vec![instance.rosenbrock_scale(); dims]);
    Stage::affine(&matrix, vec![0.5; dims])
}

/// Λ(10), and ten times that on the positive side of every other coordinate.
fn bueche_skew(dims: usize) -> Stage {
    let extras = [10.0, 1.0].into_iter().cycle();
    let slopes = |(stretch, extra)| Slopes { negative: stretch, positive: extra * stretch };
    Skew(stretches(10.0, dims).into_iter().zip(extras).map(slopes).collect())
}

/// A hundred times as steep where a coordinate has the sign of the optimum's.
fn sector_skew(instance: Instance) -> Stage {
    let slope = |steep| if steep { 100.0 } else { 1.0 };
    let slopes = |o| Slopes { negative: slope(o < 0.0), positive: slope(o > 0.0) };
    Skew(instance.optimum().into_iter().map(slopes).collect())
}

/// zᵢ = 2 sign(oᵢ) xᵢ.
fn mirror(instance: Instance) -> Stage {
    Stage::scale(instance.optimum().into_iter().map(|o| 2f64.copysign(o)).collect())
}

fn first_and_rest(first: f64, rest: f64, dims: usize) -> Vec<f64> {
    (0..dims).map(|i| if i == 0 { first } else { rest }).collect()
}
