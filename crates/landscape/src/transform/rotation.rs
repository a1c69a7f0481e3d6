use std::f64::consts::TAU;

use lanes::{Rng, Seed};
use rand::RngExt;

/// A Haar-random rotation, row by row, by Stewart's method.
///
/// A random orthogonal matrix grows from its last corner: each new first axis is reflected onto a
/// uniform direction. The sign of the last column then makes the determinant 1.
pub fn draw(seed: Seed, dims: usize) -> Vec<f64> {
    let mut rng = seed.rng();
    let mut matrix = vec![0.0; dims * dims];
    let mut determinant = 1.0;
    for corner in (0..dims).rev() {
        let mut normal: Vec<f64> = (corner..dims).map(|_| gaussian(&mut rng)).collect();
        // Adding with the sign of the first entry cancels nothing.
        let sign = normal[0].signum();
        normal[0] += sign * squared_length(&normal).sqrt();
        matrix[corner * dims + corner] = -sign;
        reflect(&mut matrix[corner * dims..], dims, &normal);
        determinant *= sign;
    }
    for row in matrix.chunks_exact_mut(dims) {
        row[dims - 1] *= determinant;
    }
    matrix
}

/// Reflects the last `normal.len()` columns of `rows` in the plane with that normal.
fn reflect(rows: &mut [f64], dims: usize, normal: &[f64]) {
    let corner = dims - normal.len();
    let scale = 2.0 / squared_length(normal);
    let mut projections = vec![0.0; normal.len()];
    for (row, weight) in rows.chunks_exact(dims).zip(normal) {
        for (projection, entry) in projections.iter_mut().zip(&row[corner..]) {
            *projection += weight * entry;
        }
    }
    for (row, weight) in rows.chunks_exact_mut(dims).zip(normal) {
        for (entry, projection) in row[corner..].iter_mut().zip(&projections) {
            *entry -= scale * weight * projection;
        }
    }
}

fn squared_length(vector: &[f64]) -> f64 {
    vector.iter().map(|x| x * x).sum()
}

/// Box and Muller's transform, through `libm`, whose bits are the same everywhere.
fn gaussian(rng: &mut Rng) -> f64 {
    let radius = (-2.0 * libm::log(rng.sample(rand::distr::Open01))).sqrt();
    radius * libm::cos(TAU * rng.random::<f64>())
}
