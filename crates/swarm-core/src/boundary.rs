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
    pub const PARAMETER: Parameter = Parameter {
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
        let mut states = self.streams.as_mut().map(Streams::blocks::<S>);
        let mut velocities = v.chunks_exact_mut(block_len);
        for block in points.chunks_exact_mut(block_len) {
            let state = states.as_mut().and_then(Iterator::next);
            let v = velocities.next().filter(|_| at_wall != VelocityAtWall::Keep);
            let members = Members { x: block, v, sides, at_wall };
            if self.rule == Boundary::Clamp {
                // Clamping costs less than looking whether it is needed.
                members.replace(
                    simd,
                    #[inline(always)]
                    |x, side| clamp(simd, x, side),
                );
            } else if !any_outside(simd, members.x, sides) {
                continue;
            } else if let Some(state) = state {
                let mut rng = Xoshiro::load(simd, state);
                members.replace(
                    simd,
                    #[inline(always)]
                    |x, side| resample(x, side, &mut rng),
                );
                rng.store(state);
            } else {
                members.replace(
                    simd,
                    #[inline(always)]
                    |x, side| fold(simd, x, side, self.rule),
                );
            }
        }
    }
}

/// A vector's width of members.
struct Members<'a> {
    x: &'a mut [f64],
    /// None if they stay as they are.
    v: Option<&'a mut [f64]>,
    sides: &'a [[f64; 2]],
    at_wall: VelocityAtWall,
}

impl Members<'_> {
    /// Applies `rule` to every coordinate, and stops or reverses those that were outside.
    #[inline(always)]
    fn replace<S: Simd>(self, simd: S, mut rule: impl FnMut(S::f64s, [f64; 2]) -> S::f64s) {
        let n = S::f64s::LEN;
        let coordinates = self.x.chunks_exact_mut(n).zip(self.sides);
        let Some(velocities) = self.v else {
            for (slot, &side) in coordinates {
                rule(load(simd, slot), side).store_slice(slot);
            }
            return;
        };
        let reverses = self.at_wall == VelocityAtWall::Reverse;
        for ((x_slot, &side), v_slot) in coordinates.zip(velocities.chunks_exact_mut(n)) {
            let (x, v) = (load(simd, x_slot), load(simd, v_slot));
            let at_wall = if reverses { -v } else { splat(simd, 0.0) };
            is_inside::<S>(x, side).select(v, at_wall).store_slice(v_slot);
            rule(x, side).store_slice(x_slot);
        }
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
fn fold<S: Simd>(simd: S, x: S::f64s, side @ [low, high]: [f64; 2], rule: Boundary) -> S::f64s {
    let widths = (x - low) * (1.0 / (high - low));
    let share = match rule {
        Boundary::Wrap => widths - widths.floor(),
        _ => (widths * 0.5).round_ties_even().mul_add_precise(-2.0, widths).abs(),
    };
    let folded = clamp(simd, share.mul_add_precise(high - low, low), side);
    is_inside::<S>(x, side).select(x, folded)
}

#[inline(always)]
fn resample<S: Simd>(x: S::f64s, side: [f64; 2], rng: &mut Xoshiro<S>) -> S::f64s {
    let outside = !is_inside::<S>(x, side);
    if !outside.any_true() {
        return x;
    }
    outside.select(within::<S>(rng.draw_where(outside).unit(), side), x)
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
