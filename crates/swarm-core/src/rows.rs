//! Points that lie one after another, for kernels that take a coordinate in each lane.

use std::ops::{Index, IndexMut};
use std::slice::{ChunksExact, ChunksExactMut};

use landscape::{Batch, Points};
use lanes::prelude::*;
use lanes::{Aligned, MAX_WIDTH};

/// A matrix whose rows are padded to whole vectors, alike at every SIMD level.
pub(crate) struct Rows {
    numbers: Aligned<f64>,
    stride: usize,
}

impl Rows {
    pub fn zeros(count: usize, len: usize) -> Self {
        let stride = len.next_multiple_of(MAX_WIDTH);
        Self { numbers: Aligned::filled(0.0, count * stride), stride }
    }

    /// The length of a row, with its padding.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// The rows from `first` on.
    #[inline(always)]
    pub fn starting_at(&self, first: usize) -> ChunksExact<'_, f64> {
        self.numbers[first * self.stride..].chunks_exact(self.stride)
    }

    #[inline(always)]
    pub fn starting_at_mut(&mut self, first: usize) -> ChunksExactMut<'_, f64> {
        self.numbers[first * self.stride..].chunks_exact_mut(self.stride)
    }

    /// Makes the first rows the points of `batch`, its padding included.
    pub fn copy_to(&self, batch: &mut Batch) {
        let layout = batch.layout();
        dispatch!(layout.level, simd => {
            for (number, block) in batch.chunks_exact_mut(layout.block_len()).enumerate() {
                self.gather(simd, |lane| number * layout.width + lane, block);
            }
        });
    }

    /// Gives each lane of a block of points the row `row_of(lane)`.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, row_of: impl Fn(usize) -> usize, block: &mut [f64]) {
        let n = S::f64s::LEN;
        let mut rows = [&self[0]; MAX_WIDTH];
        for (lane, row) in rows.iter_mut().enumerate().take(n) {
            *row = &self[row_of(lane)];
        }
        for (at, square) in block.chunks_mut(n * n).enumerate() {
            let mut vectors = [splat(simd, 0.0); MAX_WIDTH];
            for lane in 0..n {
                vectors[lane] = load(simd, &rows[lane][at * n..]);
            }
            for (dim, vector) in transposed::<S>(vectors)[..n].iter().enumerate() {
                if let Some(slot) = square.get_mut(dim * n..dim * n + n) {
                    vector.store_slice(slot);
                }
            }
        }
    }

    /// Makes the points, their padding included, the first rows.
    #[inline(always)]
    pub fn copy_from<S: Simd>(&mut self, simd: S, points: Points<'_>) {
        let (n, stride) = (S::f64s::LEN, self.stride);
        let blocks = points.data.chunks_exact(points.layout.block_len());
        for (block, rows) in blocks.zip(self.numbers.chunks_exact_mut(n * stride)) {
            for (at, square) in block.chunks(n * n).enumerate() {
                let mut vectors = [splat(simd, 0.0); MAX_WIDTH];
                for (dim, vector) in vectors.iter_mut().enumerate().take(n) {
                    if let Some(numbers) = square.get(dim * n..dim * n + n) {
                        *vector = load(simd, numbers);
                    }
                }
                for (lane, vector) in transposed::<S>(vectors)[..n].iter().enumerate() {
                    vector.store_slice(&mut rows[lane * stride + at * n..][..n]);
                }
            }
        }
    }
}

/// Transposes the first n vectors of n lanes, by log₂ n perfect shuffles.
#[inline(always)]
fn transposed<S: Simd>(mut vectors: [S::f64s; MAX_WIDTH]) -> [S::f64s; MAX_WIDTH] {
    let n = S::f64s::LEN;
    for _ in 0..n.ilog2() {
        let before = vectors;
        for k in 0..n / 2 {
            (vectors[2 * k], vectors[2 * k + 1]) = before[k].interleave(before[k + n / 2]);
        }
    }
    vectors
}

impl Index<usize> for Rows {
    type Output = [f64];

    #[inline(always)]
    fn index(&self, row: usize) -> &[f64] {
        &self.numbers[row * self.stride..][..self.stride]
    }
}

impl IndexMut<usize> for Rows {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.numbers[row * self.stride..][..self.stride]
    }
}

#[cfg(test)]
mod tests {
    use landscape::Layout;

    use super::*;

    #[test]
    fn a_row_becomes_a_point_at_every_level() {
        for level in lanes::available_levels() {
            let layout = Layout::new(level, 11, 13);
            let mut rows = Rows::zeros(layout.padded(), layout.dims);
            rows.numbers.iter_mut().zip(0..).for_each(|(slot, number)| *slot = f64::from(number));
            let mut batch = Batch::filled(layout, -1.0);
            rows.copy_to(&mut batch);
            for point in 0..layout.count {
                assert_eq!(batch.points().point(point).collect::<Vec<_>>(), rows[point][..13]);
            }
        }
    }
}
