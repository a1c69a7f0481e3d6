use lanes::prelude::*;

use super::Transform;
use crate::{Fault, Landscape, Layout, Points, Request};

/// Rows of the rotation whose sums are held in registers at once. Ten fit in AVX2, hide the
/// latency of a multiply-add, and divide the usual dimensions.
const PANEL_ROWS: usize = 10;

/// f(o + R(x − o′)).
pub struct Moved {
    inner: Box<dyn Landscape>,
    origin: Vec<f64>,
    optimum: Vec<f64>,
    /// R, cut into panels of rows. Each panel lies column by column, and the last is padded.
    panels: Option<Vec<[f64; PANEL_ROWS]>>,
}

impl Moved {
    pub fn new(transform: &Transform, inner: Box<dyn Landscape>) -> Self {
        let dims = transform.origin.len();
        let panels = transform.rotation.as_ref().map(|rotation| {
            let mut panels = vec![[0.0; PANEL_ROWS]; dims.div_ceil(PANEL_ROWS) * dims];
            for (row, entries) in rotation.chunks_exact(dims).enumerate() {
                for (column, &entry) in entries.iter().enumerate() {
                    panels[row / PANEL_ROWS * dims + column][row % PANEL_ROWS] = entry;
                }
            }
            panels
        });
        Self { inner, origin: transform.origin.clone(), optimum: transform.optimum.clone(), panels }
    }

    /// How many sets of points the scratch holds: the mapped ones, and the centred ones to rotate.
    fn copies(&self) -> usize {
        1 + usize::from(self.panels.is_some())
    }

    #[inline(always)]
    fn map<S: Simd>(&self, simd: S, x: &[f64], ceilings: &[f64], copies: &mut [f64]) {
        let (n, dims) = (S::f64s::LEN, self.origin.len());
        let (mapped, centred) = copies.split_at_mut(x.len());
        let Some(panels) = &self.panels else {
            for (x, mapped) in x.chunks_exact(n * dims).zip(mapped.chunks_exact_mut(n * dims)) {
                let vectors = x.chunks_exact(n).zip(mapped.chunks_exact_mut(n));
                for ((x, mapped), (&new, &old)) in
                    vectors.zip(self.optimum.iter().zip(&self.origin))
                {
                    (load(simd, x) - new + old).store_slice(mapped);
                }
            }
            return;
        };
        for (x, centred) in x.chunks_exact(n * dims).zip(centred.chunks_exact_mut(n * dims)) {
            let vectors = x.chunks_exact(n).zip(centred.chunks_exact_mut(n));
            for ((x, centred), &optimum) in vectors.zip(&self.optimum) {
                (load(simd, x) - optimum).store_slice(centred);
            }
        }
        // Panels outermost, so that a large matrix passes through the cache once.
        for (first, panel) in (0..).step_by(PANEL_ROWS).zip(panels.chunks_exact(dims)) {
            for (block, ceiling) in ceilings.chunks_exact(n).enumerate() {
                if load(simd, ceiling).is_nan().all_true() {
                    continue;
                }
                let block = block * n * dims..(block + 1) * n * dims;
                let sums = multiply(simd, panel, &centred[block.clone()]);
                let rows = mapped[block][first * n..].chunks_exact_mut(n);
                for ((sum, mapped), &origin) in sums.iter().zip(rows).zip(&self.origin[first..]) {
                    (*sum + origin).store_slice(mapped);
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

impl Landscape for Moved {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        request.require_dims(self.origin.len())?;
        let Request { points: Points { layout, data }, ceilings, values, scratch } = request;
        let (copies, scratch) = scratch.split_at_mut(self.copies() * data.len());
        dispatch!(layout.level, simd => self.map(simd, data, ceilings, copies));
        let points = Points { layout, data: &copies[..data.len()] };
        self.inner.evaluate(Request { points, ceilings, values, scratch })
    }

    fn scratch_len(&self, layout: Layout) -> usize {
        self.copies() * layout.padded() * layout.dims + self.inner.scratch_len(layout)
    }

    /// After a rotation the first coordinate alone says nothing about the inner one.
    fn reach(&self, value: f64) -> f64 {
        match self.panels {
            Some(_) => f64::INFINITY,
            None => 1.01 * (self.inner.reach(value) + self.origin[0].abs() + self.optimum[0].abs()),
        }
    }
}
