//! Standard PSO 2011 (Clerc 2012; Zambrano-Bigiarini, Clerc and Rojas 2013).
//!
//! Positions x start uniformly in the domain, and velocities v uniformly in [low − x, high − x].
//! p is a particle's best point, and l the best of those that [inform](Topology::Random) it. In
//! each iteration:
//!
//! 1. The centre is G = x + `c`·(p + l − 2x)/3, or x + `c`·(p − x)/2 if l is the particle's own p.
//! 2. x′ = G + U·‖G − x‖·u, with U uniform in [0, 1) and u a random unit vector.
//! 3. v ← `omega`·v + x′ − x and x ← x + v.
//! 4. A coordinate that leaves the domain is clamped, and its velocity is multiplied by
//!    `wall_factor`, which the standard sets to −½.
//!
//! Departures:
//!
//! - p and l change once all particles have moved, so that they are evaluated together. The
//!   standard moves one at a time, in random order.
//! - Lengths are in domain widths, so the sphere of step 2 has the proportions of the domain, and
//!   no extent along a side of no width. In a cube that changes nothing.
//! - The pulls in step 1 have no random factors. Some descriptions and ports give them one each.

use std::f64::consts::LN_2;

use landscape::{Batch, Domain, Fault, Layout};
use lanes::prelude::*;
use lanes::{Deviates, Distribution, MAX_WIDTH, Seed};

use crate::outcome::per_width;
use crate::pso::INERTIA;
use crate::topology::{Informants, Topology};
use crate::{
    Algorithm, Boundary, Evaluator, Kind, Optimiser, Parameter, Restraint, Search, Setting, Task,
    Value,
};

const PARAMETERS: &[Parameter] = &[
    Parameter { default: Value::Number(40.0), ..Parameter::PARTICLES },
    Parameter { default: Value::Number(0.5 / LN_2), ..INERTIA },
    Parameter::number("c", Kind::ANY, 0.5 + LN_2, "pull towards each best"),
    Parameter::choice("boundary", &["clamp", "none"], Boundary::PARAMETER.help),
    Parameter {
        needs: Some("boundary"),
        ..Parameter::number(
            "wall_factor",
            Kind::Real { min: -1.0, max: 1.0 },
            -0.5,
            "factor on the velocity in a coordinate that is clamped",
        )
    },
];

pub fn spso2011() -> Algorithm {
    let summary = "Standard PSO 2011, which favours no axis";
    let method = "Standard PSO 2011 (Zambrano-Bigiarini, Clerc and Rojas 2013) draws x′ in the \
        sphere through x around G = x + c·(p + l − 2x)/3, where l is the best of a particle's \
        random informants, and moves by v ← ω·v + x′ − x. Lengths are in domain widths, and p and \
        l are updated once all have moved.";
    let build = |setting: &Setting| {
        Ok(Spso {
            particles: setting.particles(),
            omega: setting.number("omega"),
            c: setting.number("c"),
            wall_factor: setting.number("wall_factor"),
            is_confined: setting.choice::<Boundary>("boundary") == Boundary::Clamp,
        })
    };
    Algorithm {
        method: method.into(),
        // Particles that bounce off a wall close in on an optimum there too slowly to reach it.
        boxed_presets: vec![("wall_factor", Value::Number(1.0))],
        ..Algorithm::new("spso2011", summary, PARAMETERS, build)
    }
}

#[derive(Clone, Copy)]
struct Spso {
    particles: usize,
    omega: f64,
    c: f64,
    wall_factor: f64,
    is_confined: bool,
}

impl Optimiser for Spso {
    fn population(&self, _dims: usize) -> usize {
        self.particles
    }

    fn restraint(&self) -> Option<Restraint> {
        self.is_confined.then_some(Restraint::Confined)
    }

    fn start<'a>(&'a self, task: &'a Task<'a>, layout: Layout, seed: Seed) -> Box<dyn Search + 'a> {
        let x = task.uniform_points(layout, seed.child(0));
        let mut v = task.uniform_points(layout, seed.child(1));
        v.iter_mut().zip(x.iter()).for_each(|(v, x)| *v -= x);
        Box::new(Swarm {
            spso: *self,
            domain: task.domain,
            per_widths: task.domain.sides.iter().copied().map(per_width).collect(),
            x,
            v,
            to_centre: Batch::filled(Layout { count: 1, ..layout }, 0.0),
            informants: Informants::new(Topology::Random, layout, seed.child(2))
                .expect("only the global topology has no informants"),
            directions: Deviates::new(Distribution::Normal, layout.level, seed.child(3)),
            shares: Deviates::new(Distribution::Uniform, layout.level, seed.child(4)),
        })
    }
}

struct Swarm<'a> {
    spso: Spso,
    domain: &'a Domain,
    per_widths: Vec<f64>,
    x: Batch,
    v: Batch,
    /// G − x, for the block that is moving.
    to_centre: Batch,
    informants: Informants,
    /// u before it is normalised, in blocks of the widest vector.
    directions: Deviates,
    /// U.
    shares: Deviates,
}

impl Swarm<'_> {
    /// Steps 1 and 2 for the block that begins with the particle `first`. Leaves G − x in
    /// `to_centre`, and returns the factor that makes x′ − G, in domain widths, of its direction.
    #[inline(always)]
    fn aim<S: Simd>(&mut self, simd: S, first: usize, bests: &[f64]) -> S::f64s {
        let n = S::f64s::LEN;
        let layout = self.x.layout();
        let span = first * layout.dims..(first + n) * layout.dims;
        let starts = &self.informants.starts()[first..first + n];
        // All of one length, so that one bounds check serves every lane.
        let mut followed = [bests; MAX_WIDTH];
        let mut pulls = [self.spso.c / 3.0; MAX_WIDTH];
        for lane in 0..n {
            let start = starts[lane] as usize;
            followed[lane] = &bests[start..][..span.len() - n + 1];
            // Where l is p, two pulls of c/4 make the one of c/2.
            if start == span.start + lane {
                pulls[lane] = self.spso.c / 4.0;
            }
        }
        let pull = load(simd, &pulls);
        let mut radius_squared = splat(simd, 0.0);
        let mut length_squared = splat(simd, f64::MIN_POSITIVE);
        let points = self.x[span.clone()].chunks_exact(n).zip(bests[span].chunks_exact(n));
        let slots = self.to_centre.chunks_exact_mut(n).zip(&self.per_widths);
        let directions = directions_of(&self.directions, first, layout.dims);
        for (dim, (((x, p), (slot, &per_width)), direction)) in
            points.zip(slots).zip(directions).enumerate()
        {
            let x = load(simd, x);
            let l = S::f64s::from_fn(
                simd,
                #[inline(always)]
                |lane| followed[lane][dim * n],
            );
            let to_centre = ((load(simd, p) - x) + (l - x)) * pull;
            to_centre.store_slice(slot);
            if per_width > 0.0 {
                let in_widths = to_centre * per_width;
                radius_squared += in_widths * in_widths;
                length_squared += load(simd, direction) * load(simd, direction);
            }
        }
        load(simd, &self.shares.drawn()[first..]) * (radius_squared / length_squared).sqrt()
    }

    /// Steps 3 and 4.
    #[inline(always)]
    fn fly<S: Simd>(&mut self, simd: S, first: usize, factor: S::f64s) {
        let n = S::f64s::LEN;
        let dims = self.domain.dims();
        let span = first * dims..(first + n) * dims;
        let slots = self.x[span.clone()].chunks_exact_mut(n).zip(self.v[span].chunks_exact_mut(n));
        let aims = self.to_centre.chunks_exact(n).zip(directions_of(&self.directions, first, dims));
        for (((x_slot, v_slot), (to_centre, direction)), &[low, high]) in
            slots.zip(aims).zip(&self.domain.sides)
        {
            let from_centre = load(simd, direction) * factor * (high - low);
            let mut v =
                load(simd, v_slot) * self.spso.omega + (load(simd, to_centre) + from_centre);
            let mut x = load(simd, x_slot) + v;
            if self.spso.is_confined {
                let clamped = x.simd_ge(low).select(x, splat(simd, low)).min(high);
                v = clamped.simd_eq(x).select(v, v * self.spso.wall_factor);
                x = clamped;
            }
            // A particle at rest would keep a subnormal velocity, which is slow on many CPUs.
            v.abs().simd_lt(f64::MIN_POSITIVE).select(splat(simd, 0.0), v).store_slice(v_slot);
            x.store_slice(x_slot);
        }
    }
}

/// For each coordinate, numbers that begin with those of the particle `first`.
#[inline(always)]
fn directions_of(directions: &Deviates, first: usize, dims: usize) -> impl Iterator<Item = &[f64]> {
    let lane = first % MAX_WIDTH;
    let block = &directions.drawn()[(first - lane) * dims..];
    block.chunks_exact(MAX_WIDTH).map(move |vector| &vector[lane..])
}

impl Search for Swarm<'_> {
    fn positions(&self) -> &Batch {
        &self.x
    }

    fn step(&mut self, _iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault> {
        let layout = self.x.layout();
        let padded = layout.count.next_multiple_of(MAX_WIDTH);
        self.informants.update(evaluator);
        self.directions.draw(padded * layout.dims);
        self.shares.draw(padded);
        dispatch!(layout.level, simd => {
            for first in (0..layout.count).step_by(layout.width) {
                let factor = self.aim(simd, first, evaluator.own_positions());
                self.fly(simd, first, factor);
            }
        });
        evaluator.evaluate(&self.x, None)
    }
}
