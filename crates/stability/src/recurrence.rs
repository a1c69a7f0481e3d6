use lanes::Draw;
use lanes::prelude::*;

use crate::Setting;

/// The frozen particle ξₜ₊₁ = (1 + ω − θ)ξₜ − ωξₜ₋₁, written for ηₜ = ξₜ/scaleᵗ:
///
/// ηₜ₊₁ = (mean − c1·u1 − c2·u2)ηₜ − omega·ηₜ₋₁, with u1 and u2 uniform in [−½, ½).
///
/// The scale brings the largest coefficient to 1 in magnitude, so that no setting overflows or
/// underflows. When it is 0, so are all the coefficients.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recurrence {
    pub scale: f64,
    pub mean: f64,
    pub omega: f64,
    pub c1: f64,
    pub c2: f64,
}

impl Recurrence {
    pub fn new(setting: Setting) -> Self {
        let Setting { omega, c1, c2 } = setting;
        Self::scaled(mean_factor(setting), omega, c1, c2)
    }

    /// The recurrence that the mean of ξ obeys.
    pub fn of_mean(setting: Setting) -> Self {
        Self::scaled(mean_factor(setting), setting.omega, 0.0, 0.0)
    }

    fn scaled(mean: f64, omega: f64, c1: f64, c2: f64) -> Self {
        let scale = mean.abs().max(omega.abs().sqrt()).max(c1.abs()).max(c2.abs());
        let shrink = |value: f64| if scale > 0.0 { value / scale } else { 0.0 };
        let (mean, omega) = (shrink(mean), shrink(shrink(omega)));
        Self { scale, mean, omega, c1: shrink(c1), c2: shrink(c2) }
    }

    pub fn variance(self) -> f64 {
        (self.c1 * self.c1 + self.c2 * self.c2) / 12.0
    }

    /// The largest modulus of a root of λ² − mean·λ + omega.
    pub fn largest_root(self) -> f64 {
        let discriminant = self.mean * self.mean - 4.0 * self.omega;
        match discriminant > 0.0 {
            true => (self.mean.abs() + discriminant.sqrt()) / 2.0,
            false => self.omega.abs().sqrt(),
        }
    }

    /// ηₜ₊₁, in every lane.
    #[inline(always)]
    pub fn next<S: Simd>(self, now: S::f64s, before: S::f64s, draw: Draw<S>) -> S::f64s {
        let largest = self.mean + self.c1.midpoint(self.c2);
        (draw.high(-self.c1) + draw.low(-self.c2) + largest) * now - before * self.omega
    }
}

/// m = 1 + ω − φ.
fn mean_factor(setting: Setting) -> f64 {
    (1.0 + setting.omega - setting.phi()).clamp(f64::MIN, f64::MAX)
}
