use landscape::{Batch, Domain, Layout};
use lanes::prelude::*;
use lanes::{Seed, Streams, Xoshiro};
use strum::{EnumString, VariantNames};

use crate::start::within;
use crate::{Parameter, Value};

/// What becomes of a coordinate that leaves the domain. Each rule takes a fixed number of steps
/// however far out the coordinate is. One that is not finite has no mirror image or remainder, and
/// goes to the lower edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Boundary {
    /// It stays outside.
    #[default]
    None,
    /// It goes to the nearer edge.
    Clamp,
    /// It is mirrored in the edges until it is inside.
    Reflect,
    /// It comes in again from the opposite edge.
    Wrap,
    /// It is drawn anew, uniformly.
    Resample,
}

impl Boundary {
    pub(crate) const PARAMETER: Parameter = Parameter {
        caveat: Some(
            "`boundary` breaks the bounds' assumption that particles move freely: a confined swarm \
             cannot diverge, however unstable it is.",
        ),
        ..Parameter::choice(
            "boundary",
            Self::VARIANTS,
            "rule for a coordinate that leaves the domain",
        )
    };
}

/// What a boundary rule does to the velocity, in the coordinate that left the domain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum VelocityAtWall {
    /// As in Standard PSO 2007.
    #[default]
    Zero,
    /// The particle goes on pressing against the wall, which can hold a whole swarm there.
    Keep,
    Reverse,
}

impl VelocityAtWall {
    pub(crate) const PARAMETER: Parameter = Parameter {
        released: Some(Value::Word("keep")),
        needs: Some(Boundary::PARAMETER.key),
        ..Parameter::choice("v_wall", Self::VARIANTS, "what the boundary rule does to the velocity")
    };
}

/// A boundary rule as one run applies it.
pub(crate) struct Confiner<'a> {
    rule: Boundary,
    domain: &'a Domain,
    /// Only for [`Boundary::Resample`].
    streams: Option<Streams>,
}

impl<'a> Confiner<'a> {
    pub fn new(rule: Boundary, domain: &'a Domain, layout: Layout, seed: Seed) -> Self {
        let streams = (rule == Boundary::Resample)
            .then(|| Streams::new(seed.named("resample"), layout.count, layout.width));
        Self { rule, domain, streams }
    }

    #[inline]
    pub fn confine(&mut self, points: &mut Batch) {
        self.confine_moving(points, &mut [], VelocityAtWall::Keep);
    }

    #[inline]
    pub fn confine_moving(&mut self, points: &mut Batch, v: &mut [f64], at_wall: VelocityAtWall) {
        if self.rule != Boundary::None {
            dispatch!(points.layout().level, simd => self.confine_blocks(simd, points, v, at_wall));
        }
    }

    #[inline(always)]
    fn confine_blocks<S: Simd>(
        &mut self,
        simd: S,
        points: &mut [f64],
        v: &mut [f64],
        at_wall: VelocityAtWall,
    ) {
        let n = S::f64s::LEN;
        let sides = &self.domain.sides[..];
        let block_len = n * sides.len();
        let keeps_velocity = at_wall == VelocityAtWall::Keep;
        // Clamping alone costs less than looking whether it is needed.
        let looks_first = !(self.rule == Boundary::Clamp && keeps_velocity);
        let mut states = self.streams.as_mut().map(Streams::blocks::<S>);
        for (number, block) in points.chunks_exact_mut(block_len).enumerate() {
            let state = states.as_mut().and_then(Iterator::next);
            if looks_first && !any_outside(simd, block, sides) {
                continue;
            }
            if !keeps_velocity {
                brake(simd, block, &mut v[number * block_len..][..block_len], sides, at_wall);
            }
            match state {
                Some(state) => resample(simd, block, sides, state),
                None if self.rule == Boundary::Clamp => {
                    for (slot, &side) in block.chunks_exact_mut(n).zip(sides) {
                        clamp(simd, load(simd, slot), side).store_slice(slot);
                    }
                }
                None => fold(simd, block, sides, self.rule),
            }
        }
    }
}

/// Stops or reverses the velocity of each coordinate that is outside.
#[inline(always)]
fn brake<S: Simd>(simd: S, x: &[f64], v: &mut [f64], sides: &[[f64; 2]], at_wall: VelocityAtWall) {
    let n = S::f64s::LEN;
    for ((x, slot), &side) in x.chunks_exact(n).zip(v.chunks_exact_mut(n)).zip(sides) {
        let v = load(simd, slot);
        let changed = if at_wall == VelocityAtWall::Reverse { -v } else { splat(simd, 0.0) };
        is_inside::<S>(load(simd, x), side).select(v, changed).store_slice(slot);
    }
}

#[inline(always)]
fn is_inside<S: Simd>(x: S::f64s, [low, high]: [f64; 2]) -> S::mask64s {
    x.simd_ge(low) & x.simd_le(high)
}

#[inline(always)]
fn any_outside<S: Simd>(simd: S, block: &[f64], sides: &[[f64; 2]]) -> bool {
    let mut inside = S::mask64s::splat(simd, true);
    for (x, &side) in block.chunks_exact(S::f64s::LEN).zip(sides) {
        inside &= is_inside::<S>(load(simd, x), side);
    }
    inside.any_false()
}

#[inline(always)]
fn clamp<S: Simd>(simd: S, x: S::f64s, [low, high]: [f64; 2]) -> S::f64s {
    x.simd_ge(low).select(x, splat(simd, low)).min(high)
}

#[inline(always)]
fn fold<S: Simd>(simd: S, block: &mut [f64], sides: &[[f64; 2]], rule: Boundary) {
    for (slot, &side @ [low, high]) in block.chunks_exact_mut(S::f64s::LEN).zip(sides) {
        let x = load(simd, slot);
        let widths = (x - low) * (1.0 / (high - low));
        let share = match rule {
            Boundary::Wrap => widths - widths.floor(),
            _ => (widths * 0.5).round_ties_even().mul_add_precise(-2.0, widths).abs(),
        };
        let folded = clamp(simd, share.mul_add_precise(high - low, low), side);
        is_inside::<S>(x, side).select(x, folded).store_slice(slot);
    }
}

#[inline(always)]
fn resample<S: Simd>(simd: S, block: &mut [f64], sides: &[[f64; 2]], state: &mut [u64]) {
    let mut rng = Xoshiro::load(simd, state);
    for (slot, &side) in block.chunks_exact_mut(S::f64s::LEN).zip(sides) {
        let x = load(simd, slot);
        let outside = !is_inside::<S>(x, side);
        if outside.any_true() {
            let fresh = within::<S>(rng.draw_where(outside).unit(), side);
            outside.select(fresh, x).store_slice(slot);
        }
    }
    rng.store(state);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn confined(rule: Boundary, coordinates: &[f64]) -> Vec<f64> {
        let domain = Domain::cube([-2.0, 6.0], coordinates.len());
        let layout = Layout::new(Level::new(), 1, coordinates.len());
        let mut batch = Batch::filled(layout, 0.0);
        batch.set_point(0, coordinates);
        Confiner::new(rule, &domain, layout, Seed(1)).confine(&mut batch);
        batch.points().point(0).collect()
    }

    #[test]
    fn each_rule_moves_a_coordinate_where_it_says() {
        let x = [0.1, 6.0, 7.0, -5.0, 17.0];
        assert_eq!(confined(Boundary::None, &x), x);
        assert_eq!(confined(Boundary::Clamp, &x), [0.1, 6.0, 6.0, -2.0, 6.0]);
        assert_eq!(confined(Boundary::Reflect, &x), [0.1, 6.0, 5.0, 1.0, 1.0]);
        assert_eq!(confined(Boundary::Wrap, &x), [0.1, 6.0, -1.0, 3.0, 1.0]);
        let resampled = confined(Boundary::Resample, &x);
        assert_eq!(resampled[..2], x[..2]);
        assert!(resampled[2..].iter().all(|x| -2.0 < *x && *x < 6.0));
    }

    #[test]
    fn no_rule_lets_a_wild_coordinate_out() {
        let wild =
            [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, -1e300, 6.000000000000001];
        for rule in [Boundary::Clamp, Boundary::Reflect, Boundary::Wrap, Boundary::Resample] {
            assert!(confined(rule, &wild).iter().all(|x| (-2.0..=6.0).contains(x)), "{rule:?}");
        }
    }
}
