//! The [`Model`] of standard PSO.

use lanes::Seed;

use crate::{
    Bound, Effort, Estimate, Model, Radii, Region, Setting, Shape, lyapunov, measure_order2_radius,
    order1_radius, order2_radius,
};

/// The particle of standard PSO, with the seven [`Bound`]s.
#[derive(Clone, Copy, Debug)]
pub struct FrozenParticle;

/// The other two add no edge of their own that a usual map would show.
const DRAWN: [Bound; 5] =
    [Bound::Luo, Bound::Order2, Bound::AlmostSure, Bound::Order1, Bound::Kadirkamanathan];

fn setting(at: &[f64]) -> Setting {
    Setting { omega: at[0], c1: at[1], c2: at[2] }
}

pub(crate) fn region(bound: Bound) -> Region {
    Region {
        name: bound.name().into(),
        label: bound.label().into(),
        condition: bound.condition().into(),
        basis: bound.basis(),
        trial: (bound == Bound::Luo).then(|| "Luo's bound φ > ¾(1 − ω)".into()),
        drawn: DRAWN.iter().position(|&drawn| drawn == bound),
        is_simulated: bound == Bound::AlmostSure,
    }
}

impl Model for FrozenParticle {
    fn keys(&self) -> &[&'static str] {
        &["omega", "c1", "c2"]
    }

    fn regions(&self) -> Vec<Region> {
        Bound::ALL.map(region).into()
    }

    fn contains(&self, region: usize, at: &[f64]) -> Option<bool> {
        Some(Bound::ALL[region].contains(setting(at)))
    }

    fn margin(&self, region: usize, at: &[f64]) -> f64 {
        Bound::ALL[region].margin(setting(at))
    }

    fn radii(&self, at: &[f64], _effort: Effort) -> Radii {
        Radii {
            shape: Shape::Linear,
            order1: Estimate::exact(order1_radius(setting(at))),
            order2: Estimate::exact(order2_radius(setting(at))),
        }
    }

    fn exponent(&self, at: &[f64], effort: Effort) -> Estimate {
        lyapunov::of_particle(setting(at), effort)
    }

    fn measure(&self, at: &[f64], effort: Effort, seed: Seed) -> Estimate {
        measure_order2_radius(setting(at), effort, seed)
    }

    fn ignores_origin(&self, _at: &[f64]) -> Option<bool> {
        Some(true)
    }

    /// An example inside the order-1 bound also refutes the kindest reading of Luo's.
    fn plausibility(&self, at: &[f64]) -> u8 {
        match setting(at) {
            setting if !Bound::Order1.contains(setting) => 0,
            setting if setting.omega < 0.0 => 1,
            _ => 2,
        }
    }

    fn particle(&self, at: &[f64]) -> Option<Setting> {
        Some(setting(at))
    }
}
