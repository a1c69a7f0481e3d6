//! The covariance matrix and its Cholesky factor.
//!
//! Libraries of linear algebra order and fuse their sums to suit the CPU, which changes the bits.
//! Here each entry is summed in its own lane, in the order of its terms.

use std::ops::Range;

use lanes::MAX_WIDTH;
use lanes::prelude::*;

use crate::rows::Rows;

/// Rows that are summed at once, so that they share their loads and hide each other's latency.
pub(super) const TILE: usize = 4;
/// The least share of a coordinate's variance that the earlier ones may leave unexplained.
const LEAST_PIVOT: f64 = 1e-14;
const LANE_NUMBERS: [f64; MAX_WIDTH] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];

pub(super) struct Shape {
    level: Level,
    dims: usize,
    /// C. Entries below the diagonal mean nothing.
    covariance: Rows,
    /// Aᵀ, which is 0 below the diagonal.
    factor: Rows,
}

impl Shape {
    pub fn identity(level: Level, dims: usize) -> Self {
        let identity = || {
            let mut rows = Rows::zeros(dims.next_multiple_of(TILE), dims);
            (0..dims).for_each(|dim| rows[dim][dim] = 1.0);
            rows
        };
        Self { level, dims, covariance: identity(), factor: identity() }
    }

    pub fn variance(&self, dim: usize) -> f64 {
        self.covariance[dim][dim]
    }

    /// y = Az for the members of some tiles. `z` has each tile's coordinates in turn.
    pub fn correlate(&self, z: &[[f64; TILE]], tiles: Range<usize>, y: &mut Rows) {
        dispatch!(self.level, simd => self.correlate_tiles(simd, z, tiles, y));
    }

    #[inline(always)]
    fn correlate_tiles<S: Simd>(
        &self,
        simd: S,
        z: &[[f64; TILE]],
        tiles: Range<usize>,
        y: &mut Rows,
    ) {
        let n = S::f64s::LEN;
        let factor = self.factor.starting_at(0);
        for at in (0..self.dims).step_by(n) {
            for tile in tiles.clone() {
                let z = &z[tile * self.dims..][..self.dims.min(at + n)];
                let mut sums = [splat(simd, 0.0); TILE];
                for (z, row) in z.iter().zip(factor.clone()) {
                    add_multiples::<S>(&mut sums, z, load(simd, &row[at..]));
                }
                for (member, sum) in sums.iter().enumerate() {
                    sum.store_slice(&mut y[tile * TILE + member][at..at + n]);
                }
            }
        }
    }

    /// C ← `keep`·C + Σwyyᵀ, over a row of `y` for each weight, from the row `first` on.
    pub fn blend(&mut self, keep: f64, weights: &[f64], y: &Rows, first: usize) {
        dispatch!(self.level, simd => self.blend_tiles(simd, keep, weights, y, first));
    }

    #[inline(always)]
    fn blend_tiles<S: Simd>(
        &mut self,
        simd: S,
        keep: f64,
        weights: &[f64],
        y: &Rows,
        first: usize,
    ) {
        let n = S::f64s::LEN;
        let y = y.starting_at(first);
        for at in (0..self.dims).step_by(n) {
            for top in (0..self.dims.min(at + n)).step_by(TILE) {
                let mut sums = [splat(simd, 0.0); TILE];
                for (&weight, y) in weights.iter().zip(y.clone()) {
                    add_multiples::<S>(
                        &mut sums,
                        &y[top..top + TILE],
                        load(simd, &y[at..]) * weight,
                    );
                }
                for (row, &sum) in sums.iter().enumerate() {
                    let slot = &mut self.covariance[top + row][at..at + n];
                    (load(simd, slot) * keep + sum).store_slice(slot);
                }
            }
        }
    }

    /// Brings A up to date with C. False if C is singular, or has left the range of numbers.
    #[must_use]
    pub fn factorise(&mut self) -> bool {
        dispatch!(self.level, simd => self.factorise_rows(simd))
    }

    #[inline(always)]
    fn factorise_rows<S: Simd>(&mut self, simd: S) -> bool {
        let n = S::f64s::LEN;
        for row in 0..self.dims {
            let mut scale = 0.0;
            for at in (row - row % n..self.dims).step_by(n) {
                let mut rest = load(simd, &self.covariance[row][at..]);
                for earlier in self.factor.starting_at(0).take(row) {
                    rest -= load(simd, &earlier[at..]) * earlier[row];
                }
                if at <= row {
                    let pivot = rest[row - at];
                    if !pivot.is_normal() || pivot < LEAST_PIVOT * self.variance(row).abs() {
                        return false;
                    }
                    scale = 1.0 / pivot.sqrt();
                    let is_below = load(simd, &LANE_NUMBERS).simd_lt((row - at) as f64);
                    rest = is_below.select(splat(simd, 0.0), rest);
                }
                (rest * scale).store_slice(&mut self.factor[row][at..at + n]);
            }
        }
        true
    }
}

#[inline(always)]
fn add_multiples<S: Simd>(sums: &mut [S::f64s; TILE], factors: &[f64], vector: S::f64s) {
    for row in 0..TILE {
        sums[row] += vector * factors[row];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DIMS: usize = 11;

    fn waves(count: usize) -> Rows {
        let mut rows = Rows::zeros(count, DIMS);
        for row in 0..count {
            (0..DIMS).for_each(|dim| rows[row][dim] = ((row * row + 1) as f64 * dim as f64).cos());
        }
        rows
    }

    #[test]
    fn the_steps_of_the_unit_vectors_multiply_out_to_the_blended_covariance() {
        let y = waves(4);
        let weights = [0.7, -0.02, 0.3];
        let tiles = DIMS.div_ceil(TILE);
        let mut units = vec![[0.0; TILE]; tiles * DIMS];
        (0..DIMS).for_each(|dim| units[dim / TILE * DIMS + dim][dim % TILE] = 1.0);
        for level in lanes::available_levels() {
            let mut shape = Shape::identity(level, DIMS);
            shape.blend(0.5, &weights, &y, 1);
            assert!(shape.factorise());
            let mut steps = Rows::zeros(tiles * TILE, DIMS);
            shape.correlate(&units, 0..tiles, &mut steps);
            for i in 0..DIMS {
                for j in 0..DIMS {
                    let found: f64 = steps.starting_at(0).map(|step| step[i] * step[j]).sum();
                    let terms = weights.iter().zip(y.starting_at(1)).map(|(w, y)| w * y[i] * y[j]);
                    let expected = terms.sum::<f64>() + if i == j { 0.5 } else { 0.0 };
                    assert!((found - expected).abs() < 1e-14, "{i}, {j}: {found}, {expected}");
                }
            }
        }
    }

    #[test]
    fn a_singular_or_broken_covariance_has_no_factor() {
        for keep in [0.0, 1e-15, -1.0, f64::INFINITY, f64::NAN] {
            let mut shape = Shape::identity(Level::new(), DIMS);
            shape.blend(keep, &[1.0], &waves(1), 0);
            assert!(!shape.factorise(), "{keep}");
        }
    }
}
