//! The square matrices of an instance, while it is being built.

use super::random::gaussians;

/// Columns that are made orthogonal side by side. Their sums are independent, so the compiler can
/// use vectors without changing the order of any.
const STRIP_COLUMNS: usize = 16;

#[derive(Clone)]
pub struct Matrix {
    pub dims: usize,
    /// Row by row.
    pub entries: Vec<f64>,
}

impl Matrix {
    /// Gaussian columns, made orthonormal by the modified Gram–Schmidt process.
    pub fn rotation(dims: usize, seed: u64) -> Self {
        let mut axes: Vec<Vec<f64>> = Vec::with_capacity(dims);
        for columns in gaussians(dims * dims, seed).chunks(STRIP_COLUMNS * dims) {
            let mut strip = vec![[0.0; STRIP_COLUMNS]; dims];
            for (column, entries) in columns.chunks_exact(dims).enumerate() {
                for (row, &entry) in strip.iter_mut().zip(entries) {
                    row[column] = entry;
                }
            }
            for axis in &axes {
                subtract_projections(&mut strip, axis);
            }
            for column in 0..columns.len() / dims {
                let axis = normalised(strip.iter().map(|row| row[column]).collect());
                subtract_projections(&mut strip, &axis);
                axes.push(axis);
            }
        }
        let entries = (0..dims).flat_map(|row| axes.iter().map(move |axis| axis[row])).collect();
        Self { dims, entries }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f64]> {
        self.entries.chunks_exact(self.dims)
    }

    /// diag(`factors`) M.
    pub fn with_rows_scaled(mut self, factors: &[f64]) -> Self {
        for (row, factor) in self.entries.chunks_exact_mut(self.dims).zip(factors) {
            row.iter_mut().for_each(|entry| *entry *= factor);
        }
        self
    }

    /// M N.
    pub fn times(&self, right: &Self) -> Self {
        let entries = self.rows().flat_map(|row| right.sum_of_rows(row)).collect();
        Self { dims: self.dims, entries }
    }

    /// M x.
    pub fn map(&self, x: &[f64]) -> Vec<f64> {
        self.rows().map(|row| dot(row, x)).collect()
    }

    /// Mᵀ `weights`.
    pub fn sum_of_rows(&self, weights: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.dims];
        for (row, weight) in self.rows().zip(weights) {
            for (sum, entry) in sums.iter_mut().zip(row) {
                *sum += weight * entry;
            }
        }
        sums
    }
}

/// Makes each column of `strip` orthogonal to the unit vector `axis`.
fn subtract_projections(strip: &mut [[f64; STRIP_COLUMNS]], axis: &[f64]) {
    let mut projections = [0.0; STRIP_COLUMNS];
    for (row, weight) in strip.iter().zip(axis) {
        for (projection, entry) in projections.iter_mut().zip(row) {
            *projection += weight * entry;
        }
    }
    for (row, weight) in strip.iter_mut().zip(axis) {
        for (entry, projection) in row.iter_mut().zip(&projections) {
            *entry -= weight * projection;
        }
    }
}

fn normalised(vector: Vec<f64>) -> Vec<f64> {
    let length = dot(&vector, &vector).sqrt();
    vector.into_iter().map(|entry| entry / length).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
