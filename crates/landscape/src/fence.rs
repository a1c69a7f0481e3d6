use lanes::prelude::*;

use crate::{Domain, Fault, Landscape, Layout, Request};

/// A landscape on which every point outside the domain scores +∞.
pub struct Fenced {
    pub inner: Box<dyn Landscape>,
    pub domain: Domain,
}

impl Fenced {
    /// Copies the ceilings, with NaN (no value is wanted) for the points outside.
    #[inline(always)]
    fn mark_outside<S: Simd>(&self, simd: S, x: &[f64], ceilings: &[f64], marked: &mut [f64]) {
        let n = S::f64s::LEN;
        let blocks = x.chunks_exact(n * self.domain.dims());
        for ((block, ceiling), marked) in
            blocks.zip(ceilings.chunks_exact(n)).zip(marked.chunks_exact_mut(n))
        {
            let mut inside = S::mask64s::splat(simd, true);
            for (x, &[low, high]) in block.chunks_exact(n).zip(&self.domain.sides) {
                let x = load(simd, x);
                inside &= x.simd_ge(low) & x.simd_le(high);
            }
            inside.select(load(simd, ceiling), splat(simd, f64::NAN)).store_slice(marked);
        }
    }
}

impl Landscape for Fenced {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        let Request { points, ceilings, values, scratch } = request;
        let (marked, scratch) = scratch.split_at_mut(ceilings.len());
        dispatch!(points.layout.level, simd => self.mark_outside(simd, points.data, ceilings, marked));
        if marked.iter().any(|ceiling| !ceiling.is_nan()) {
            self.inner.evaluate(Request { points, ceilings: marked, values, scratch })?;
        }
        for (value, ceiling) in values.iter_mut().zip(marked) {
            *value = if ceiling.is_nan() { f64::INFINITY } else { *value };
        }
        Ok(())
    }

    fn scratch_len(&self, layout: Layout) -> usize {
        layout.padded() + self.inner.scratch_len(layout)
    }

    fn reach(&self, value: f64) -> f64 {
        let [low, high] = self.domain.sides[0];
        self.inner.reach(value).min(low.abs().max(high.abs()))
    }
}
