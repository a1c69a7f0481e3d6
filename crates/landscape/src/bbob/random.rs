//! COCO's random numbers. Each call starts afresh from its seed.

use std::array;
use std::f64::consts::TAU;

const MODULUS: u64 = (1 << 31) - 1;
const SHUFFLE_SLOTS: usize = 32;
const WARM_UP_STEPS: usize = 8;

/// Park and Miller's generator behind a Bays–Durham shuffle. For a seed between 0 and the modulus,
/// no number is 0 or 1.
pub fn uniforms(count: usize, seed: u64) -> Vec<f64> {
    let mut state = seed;
    let mut step = || {
        state = 16807 * state % MODULUS;
        state
    };
    for _ in 0..WARM_UP_STEPS {
        step();
    }
    let mut slots: [u64; SHUFFLE_SLOTS] = array::from_fn(|_| step());
    slots.reverse();
    let mut drawn = slots[0];
    let draw = |_| {
        let slot = (drawn / 67_108_865) as usize;
        drawn = slots[slot];
        slots[slot] = step();
        drawn as f64 / MODULUS as f64
    };
    (0..count).map(draw).collect()
}

/// Box and Muller's transform, with all the radii drawn before the angles.
pub fn gaussians(count: usize, seed: u64) -> Vec<f64> {
    let uniforms = uniforms(2 * count, seed);
    let (radii, angles) = uniforms.split_at(count);
    let gaussian = |(&u, &v)| (-2.0 * libm::log(u)).sqrt() * libm::cos(TAU * v);
    radii.iter().zip(angles).map(gaussian).collect()
}

/// A point on a grid in [−4, 4), with no coordinate at 0.
pub fn grid_point(dims: usize, seed: u64) -> Vec<f64> {
    let coordinate = |u: f64| match 8.0 * (1e4 * u).floor() / 1e4 - 4.0 {
        0.0 => -1e-5,
        x => x,
    };
    uniforms(dims, seed).into_iter().map(coordinate).collect()
}

/// The numbers below `count`, in the order that sorts as many uniform numbers.
pub fn permutation(count: usize, seed: u64) -> Vec<usize> {
    let keys = uniforms(count, seed);
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
    order
}
