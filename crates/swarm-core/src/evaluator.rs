use landscape::{Batch, Fault, Landscape, Points, Request};
use lanes::Aligned;
use lanes::prelude::*;

/// The only caller of the landscape. It keeps each member's best point and the best of all.
///
/// A best is replaced only by a strictly smaller value, never by NaN or by a point that is not
/// finite; of equal values in one iteration, the lowest-numbered member's wins.
pub struct Evaluator<'a> {
    landscape: &'a dyn Landscape,
    scratch: Aligned<f64>,
    values: Aligned<f64>,
    own_positions: Batch,
    /// NaN in the padding, which therefore never improves.
    own_values: Aligned<f64>,
    /// For each block, a bit for each lane whose own best the last evaluation replaced.
    improved: Vec<u8>,
    best: f64,
    best_position: Vec<f64>,
}

impl<'a> Evaluator<'a> {
    /// Evaluates the initial population.
    pub(crate) fn start(landscape: &'a dyn Landscape, points: Points<'_>) -> Result<Self, Fault> {
        let layout = points.layout;
        let mut own_positions = Batch::filled(layout, 0.0);
        own_positions.copy_from_slice(points.data);
        let mut evaluator = Self {
            landscape,
            scratch: Aligned::filled(0.0, landscape.scratch_len(layout)),
            values: layout.per_point(f64::INFINITY),
            own_positions,
            own_values: layout.per_point(f64::INFINITY),
            improved: vec![0; layout.padded() / layout.width],
            best: f64::INFINITY,
            best_position: points.point(0).collect(),
        };
        evaluator.evaluate(points, None)?;
        Ok(evaluator)
    }

    /// Evaluates a point for each member. Values are exact where they beat the member's own best,
    /// or, if `ceilings` (none of them below that best) are given, where they are below those.
    #[inline]
    pub fn evaluate(&mut self, points: Points<'_>, ceilings: Option<&[f64]>) -> Result<(), Fault> {
        self.landscape.evaluate(Request {
            points,
            ceilings: ceilings.unwrap_or(&self.own_values),
            values: &mut self.values,
            scratch: &mut self.scratch,
        })?;
        dispatch!(points.layout.level, simd => self.keep_bests(simd, points));
        Ok(())
    }

    #[inline(always)]
    fn keep_bests<S: Simd>(&mut self, simd: S, points: Points<'_>) {
        let n = S::f64s::LEN;
        let block_len = n * points.layout.dims;
        let (mut best, mut leader) = (self.best, None);
        let own_positions = &mut self.own_positions[..];
        let values = self.values.chunks_exact(n).zip(self.own_values.chunks_exact_mut(n));
        for (block, ((values, own), improved)) in values.zip(&mut self.improved).enumerate() {
            let (value, own_value) = (load(simd, values), load(simd, own));
            let mut better = value.simd_lt(own_value);
            *improved = 0;
            if !better.any_true() {
                continue;
            }
            let x = &points.data[block * block_len..][..block_len];
            better &= all_finite(simd, x);
            copy_where(simd, better, x, &mut own_positions[block * block_len..][..block_len]);
            let own_value = better.select(value, own_value);
            own_value.store_slice(own);
            *improved = better.to_bitmask() as u8;
            if own_value.simd_lt(best).any_true() {
                for (lane, &value) in own.iter().enumerate() {
                    if value < best {
                        (best, leader) = (value, Some(block * n + lane));
                    }
                }
            }
        }
        if let Some(leader) = leader {
            self.best = best;
            for (to, from) in self.best_position.iter_mut().zip(points.point(leader)) {
                *to = from;
            }
        }
    }

    /// The values of the last evaluation; see [`Self::evaluate`] for which are exact.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn own_positions(&self) -> &Batch {
        &self.own_positions
    }

    pub fn own_values(&self) -> &[f64] {
        &self.own_values
    }

    /// The members whose own best the last evaluation replaced, in order.
    pub fn improved(&self) -> impl Iterator<Item = usize> {
        let width = self.own_positions.layout().width;
        self.improved.iter().enumerate().flat_map(move |(block, &lanes)| {
            let mut lanes = lanes;
            std::iter::from_fn(move || {
                let lane = std::num::NonZero::new(lanes)?.trailing_zeros() as usize;
                lanes &= lanes - 1;
                Some(block * width + lane)
            })
        })
    }

    /// The least value so far; +∞ until a point has had a smaller one.
    pub fn best(&self) -> f64 {
        self.best
    }

    pub fn best_position(&self) -> &[f64] {
        &self.best_position
    }
}

/// The lanes of a block whose every coordinate is finite.
#[inline(always)]
pub(crate) fn all_finite<S: Simd>(simd: S, block: &[f64]) -> S::mask64s {
    // x·0 is ±0 for a finite x and NaN for any other, and the bits of NaN survive an OR.
    let mut bits = S::u64s::splat(simd, 0);
    for x in block.chunks_exact(S::f64s::LEN) {
        bits |= (load(simd, x) * 0.0).to_bits();
    }
    S::f64s::from_bits(bits).simd_eq(0.0)
}

/// Copies the lanes of `mask` from one block to another.
#[inline(always)]
pub(crate) fn copy_where<S: Simd>(simd: S, mask: S::mask64s, from: &[f64], to: &mut [f64]) {
    let n = S::f64s::LEN;
    // Hidden from the compiler, which would make a masked store of it: that is slow on AMD.
    let mask = std::hint::black_box(mask.to_vector().cast_unsigned());
    for (from, slot) in from.chunks_exact(n).zip(to.chunks_exact_mut(n)) {
        let (from, to) = (load(simd, from).to_bits(), load(simd, slot).to_bits());
        S::f64s::from_bits(from & mask | to & !mask).store_slice(slot);
    }
}
