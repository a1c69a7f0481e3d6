use lanes::prelude::*;

use crate::{Domain, Fault, Landscape, Layout, Request};

/// A landscape on which every point outside the domain scores +∞.
pub struct Fenced {
    pub inner: Box<dyn Landscape>,
    pub domain: Domain,
}

impl Fenced {
    /// Copies the ceilings, with NaN (no value is wanted) for the points outside. Tells whether any
    /// value is still wanted, and whether any was refused.
    #[inline(always)]
    fn mark_outside<S: Simd>(
        &self,
        simd: S,
        mut x: &[f64],
        ceilings: &[f64],
        marked: &mut [f64],
    ) -> (bool, bool) {
        let n = S::f64s::LEN;
        let (mut wanted, mut refused) =
            (S::mask64s::splat(simd, false), S::mask64s::splat(simd, false));
        for (ceiling, marked) in ceilings.chunks_exact(n).zip(marked.chunks_exact_mut(n)) {
            let block;
            (block, x) = x.split_at(n * self.domain.dims());
            let mut inside = S::mask64s::splat(simd, true);
            for (x, &[low, high]) in block.chunks_exact(n).zip(&self.domain.sides) {
                let x = load(simd, x);
                inside &= x.simd_ge(low) & x.simd_le(high);
            }
            let ceiling = load(simd, ceiling);
            inside.select(ceiling, splat(simd, f64::NAN)).store_slice(marked);
            wanted |= inside & !ceiling.is_nan();
            refused |= !(inside | ceiling.is_nan());
        }
        (wanted.any_true(), refused.any_true())
    }
}

impl Landscape for Fenced {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        let Request { points, ceilings, values, scratch } = request;
        let (marked, scratch) = scratch.split_at_mut(ceilings.len());
        let (wanted, refused) = dispatch!(points.layout.level, simd => self.mark_outside(simd, points.data, ceilings, marked));
        if wanted {
            self.inner.evaluate(Request { points, ceilings: marked, values, scratch })?;
        }
        if refused {
            for (value, ceiling) in values.iter_mut().zip(marked) {
                *value = if ceiling.is_nan() { f64::INFINITY } else { *value };
            }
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
