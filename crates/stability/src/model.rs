//! What theory offers for an algorithm, in a form that names no algorithm.

use crate::lyapunov::exponent_near_zero;
use crate::{Bound, Setting, order2_radius};

/// A published or derived region in which an algorithm is said to be stable.
#[derive(Clone, Debug)]
pub struct Region {
    /// Its name in files.
    pub name: String,
    /// Its name in a legend.
    pub label: String,
    pub condition: String,
    /// Its name in the heading of a verdict, if it is put on trial.
    pub trial: Option<String>,
    /// Its place among the edges that are drawn on maps, if it is one.
    pub drawn: Option<usize>,
    /// Whether its edge is found by simulation, which is slow.
    pub is_simulated: bool,
}

/// The stability of an algorithm's member whose attractors are frozen.
///
/// `at` has a value for each of [`Self::keys`], and `region` is a position in [`Self::regions`].
pub trait Model: Send + Sync {
    /// The parameters that stability depends on.
    fn keys(&self) -> &[&'static str];

    /// Those of the keys at whose zero nothing attracts, so that every edge runs along it.
    fn pulls(&self) -> &[&'static str];

    fn regions(&self) -> Vec<Region>;

    fn contains(&self, region: usize, at: &[f64]) -> bool;

    /// Continuous, positive inside the region and negative outside.
    fn margin(&self, region: usize, at: &[f64]) -> f64;

    /// The factor by which the mean square grows in a step.
    fn order2_radius(&self, at: &[f64]) -> f64;

    /// The growth of a typical path's logarithm in a step, precise near 0.
    fn exponent(&self, at: &[f64]) -> f64;

    /// Higher for a setting that makes a more convincing counter-example.
    fn plausibility(&self, at: &[f64]) -> u8;

    /// The setting as a standard particle, if the member is one, for which Luo's model is made.
    fn particle(&self, _at: &[f64]) -> Option<Setting> {
        None
    }
}

/// The particle of standard PSO, with the seven [`Bound`]s.
#[derive(Clone, Copy, Debug)]
pub struct FrozenParticle;

/// The other two add no edge of their own that a usual map would show.
const DRAWN: [Bound; 5] =
    [Bound::Luo, Bound::Order2, Bound::AlmostSure, Bound::Order1, Bound::Kadirkamanathan];

fn setting(at: &[f64]) -> Setting {
    Setting { omega: at[0], c1: at[1], c2: at[2] }
}

impl Model for FrozenParticle {
    fn keys(&self) -> &[&'static str] {
        &["omega", "c1", "c2"]
    }

    fn pulls(&self) -> &[&'static str] {
        &["c1", "c2"]
    }

    fn regions(&self) -> Vec<Region> {
        let region = |bound: Bound| Region {
            name: bound.name().into(),
            label: bound.label().into(),
            condition: bound.condition().into(),
            trial: (bound == Bound::Luo).then(|| "Luo's bound φ > ¾(1 − ω)".into()),
            drawn: DRAWN.iter().position(|&drawn| drawn == bound),
            is_simulated: bound == Bound::AlmostSure,
        };
        Bound::ALL.map(region).into()
    }

    fn contains(&self, region: usize, at: &[f64]) -> bool {
        Bound::ALL[region].contains(setting(at))
    }

    fn margin(&self, region: usize, at: &[f64]) -> f64 {
        Bound::ALL[region].margin(setting(at))
    }

    fn order2_radius(&self, at: &[f64]) -> f64 {
        order2_radius(setting(at))
    }

    fn exponent(&self, at: &[f64]) -> f64 {
        exponent_near_zero(setting(at))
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
