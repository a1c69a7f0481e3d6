//! Initial positions and velocities.

use landscape::{Batch, Domain, Layout};
use lanes::prelude::*;
use lanes::{Streams, Xoshiro};
use strum::{EnumString, VariantNames};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Init {
    #[default]
    Uniform,
    /// y ← |1 − 2y²| along a member's coordinates, from a uniform y (Cui 2020, eqs 6 and 7).
    /// Where rounding leaves the map stuck on a fixed point, it starts again.
    Chaotic,
}

/// Velocities other than zero lie within ± half the domain's width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum VelocityInit {
    #[default]
    Zero,
    Uniform,
    Chaotic,
}

pub(crate) fn positions(
    init: Init,
    domain: &Domain,
    layout: Layout,
    streams: &mut Streams,
) -> Batch {
    let mut batch = Batch::filled(layout, 0.0);
    scatter(init, &domain.sides, &mut batch, streams);
    batch
}

pub(crate) fn velocities(
    init: VelocityInit,
    domain: &Domain,
    layout: Layout,
    streams: &mut Streams,
) -> Batch {
    let mut batch = Batch::filled(layout, 0.0);
    let init = match init {
        VelocityInit::Zero => return batch,
        VelocityInit::Uniform => Init::Uniform,
        VelocityInit::Chaotic => Init::Chaotic,
    };
    let centred = |&[low, high]: &[f64; 2]| [(low - high) / 2.0, (high - low) / 2.0];
    let sides: Vec<_> = domain.sides.iter().map(centred).collect();
    scatter(init, &sides, &mut batch, streams);
    batch
}

/// Fills `batch` with new points of the box `sides`.
pub(crate) fn scatter(init: Init, sides: &[[f64; 2]], batch: &mut Batch, streams: &mut Streams) {
    dispatch!(batch.layout().level, simd => scatter_blocks(simd, init, sides, batch, streams));
}

#[inline(always)]
fn scatter_blocks<S: Simd>(
    simd: S,
    init: Init,
    sides: &[[f64; 2]],
    x: &mut [f64],
    streams: &mut Streams,
) {
    let n = S::f64s::LEN;
    for (block, state) in x.chunks_exact_mut(n * sides.len()).zip(streams.blocks::<S>()) {
        let mut rng = Xoshiro::load(simd, state);
        // The map is stuck at 1, so the first coordinate is a uniform draw.
        let mut y = splat(simd, 1.0);
        for (slot, &side) in block.chunks_exact_mut(n).zip(sides) {
            let fresh = rng.draw().unit();
            y = match init {
                Init::Uniform => fresh,
                Init::Chaotic => chaotic_step::<S>(y, fresh),
            };
            within::<S>(y, side).store_slice(slot);
        }
        rng.store(state);
    }
}

#[inline(always)]
fn chaotic_step<S: Simd>(y: S::f64s, fresh: S::f64s) -> S::f64s {
    let next = (y * y).mul_add_precise(-2.0, 1.0).abs();
    next.simd_eq(y).select(fresh, next)
}

/// The point at `share` of the way along a side.
#[inline(always)]
pub(crate) fn within<S: Simd>(share: S::f64s, [low, high]: [f64; 2]) -> S::f64s {
    share.mul_add_precise(high - low, low).min(high)
}

#[cfg(test)]
mod tests {
    use lanes::Seed;

    use super::*;

    #[test]
    fn the_chaotic_map_restarts_where_it_sticks() {
        let step = |y: f64| dispatch!(Level::new(), simd => step_one(simd, y));
        fn step_one<S: Simd>(simd: S, y: f64) -> f64 {
            chaotic_step::<S>(splat(simd, y), splat(simd, 0.3))[0]
        }
        assert_eq!([step(0.25), step(0.75), step(0.5), step(1.0)], [0.875, 0.125, 0.3, 0.3]);
    }

    #[test]
    fn chaotic_starts_crowd_the_top_tenth() {
        let layout = Layout::new(Level::new(), 200, 500);
        let mut streams = Streams::new(Seed(1), layout.count, layout.width);
        let batch = positions(Init::Chaotic, &Domain::cube([0.0, 1.0], 500), layout, &mut streams);
        let share = batch.iter().filter(|&&y| y > 0.9).count() as f64 / batch.len() as f64;
        // The invariant density is 2/(π√(1 − y²)).
        assert!((share - 0.9f64.acos() * std::f64::consts::FRAC_2_PI).abs() < 0.01, "{share}");
    }
}
