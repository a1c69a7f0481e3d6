//! The product of a square matrix with each point of a batch.

use lanes::prelude::*;

/// Rows whose sums are held in registers at once. Ten fit in AVX2, hide the latency of a
/// multiply-add, and divide the usual dimensions.
const PANEL_ROWS: usize = 10;

/// A square matrix, cut into panels of rows.
pub struct Panels {
    dims: usize,
    /// Each panel lies column by column, and the last is padded.
    columns: Vec<[f64; PANEL_ROWS]>,
}

impl Panels {
    /// `matrix` lies row by row.
    pub fn new(matrix: &[f64], dims: usize) -> Self {
        let mut columns = vec![[0.0; PANEL_ROWS]; dims.div_ceil(PANEL_ROWS) * dims];
        for (row, entries) in matrix.chunks_exact(dims).enumerate() {
            for (column, &entry) in entries.iter().enumerate() {
                columns[row / PANEL_ROWS * dims + column][row % PANEL_ROWS] = entry;
            }
        }
        Self { dims, columns }
    }

    /// Writes Mx + `offset` to `mapped`, except in blocks whose ceilings are all NaN.
    #[inline(always)]
    pub fn multiply_add<S: Simd>(
        &self,
        simd: S,
        x: &[f64],
        offset: &[f64],
        ceilings: &[f64],
        mapped: &mut [f64],
    ) {
        let (n, dims) = (S::f64s::LEN, self.dims);
        // Panels outermost, so that a large matrix passes through the cache once.
        for (first, panel) in (0..).step_by(PANEL_ROWS).zip(self.columns.chunks_exact(dims)) {
            for (block, ceiling) in ceilings.chunks_exact(n).enumerate() {
                if load(simd, ceiling).is_nan().all_true() {
                    continue;
                }
                let block = block * n * dims..(block + 1) * n * dims;
                let sums = multiply(simd, panel, &x[block.clone()]);
                let rows = mapped[block][first * n..].chunks_exact_mut(n);
                for ((sum, mapped), &offset) in sums.iter().zip(rows).zip(&offset[first..]) {
                    (*sum + offset).store_slice(mapped);
                }
            }
        }
    }
}

#[inline(always)]
fn multiply<S: Simd>(simd: S, panel: &[[f64; PANEL_ROWS]], x: &[f64]) -> [S::f64s; PANEL_ROWS] {
    let mut sums = [splat(simd, 0.0); PANEL_ROWS];
    for (column, x) in panel.iter().zip(x.chunks_exact(S::f64s::LEN)) {
        let x = load(simd, x);
        for (sum, &entry) in sums.iter_mut().zip(column) {
            *sum = x.mul_add_precise(entry, *sum);
        }
    }
    sums
}
