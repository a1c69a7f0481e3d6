use lanes::prelude::*;
use lanes::{Streams, Xoshiro};

use crate::Setting;
use crate::map::RandomMap;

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

    #[inline(always)]
    fn walk<S: Simd>(self, simd: S, walkers: &mut [f64], streams: &mut Streams, steps: usize) {
        let n = S::f64s::LEN;
        let largest = self.mean + self.c1.midpoint(self.c2);
        let (nows, befores) = walkers.split_at_mut(walkers.len() / 2);
        let turn = n * streams.blocks::<S>().len();
        for (block, stream) in streams.blocks::<S>().enumerate() {
            let mut rng = Xoshiro::load(simd, stream);
            for at in (block * n..nows.len()).step_by(turn) {
                let (mut now, mut before) = (load(simd, &nows[at..]), load(simd, &befores[at..]));
                for _ in 0..steps {
                    let draw = rng.draw();
                    let factor = draw.high(-self.c1) + draw.low(-self.c2) + largest;
                    (now, before) = (factor * now - before * self.omega, now);
                }
                now.store_slice(&mut nows[at..at + n]);
                before.store_slice(&mut befores[at..at + n]);
            }
            rng.store(stream);
        }
    }
}

/// The state is η now, and a step before.
impl RandomMap for Recurrence {
    fn order(&self) -> usize {
        2
    }

    fn scale(&self) -> f64 {
        self.scale
    }

    fn safe_steps(&self) -> usize {
        32
    }

    /// One that sums the next few mean positions does not swing as a walker oscillates.
    fn norm(&self) -> Vec<f64> {
        let discount = (self.largest_root().powi(2) + self.variance()).sqrt();
        let (mut a, mut b) = (1.0, 0.0);
        let (mut aa, mut ab, mut bb) = (0.0, 0.0, 0.0);
        for _ in 0..24 {
            (aa, ab, bb) = (aa + a * a, ab + a * b, bb + b * b);
            (a, b) = ((a * self.mean + b) / discount, -a * self.omega / discount);
        }
        let skew = ab / aa;
        vec![1.0, skew, 0.0, (bb / aa - skew * skew).max(0.0).sqrt()]
    }

    fn advance(&mut self, level: Level, walkers: &mut [f64], streams: &mut Streams, steps: usize) {
        dispatch!(level, simd => self.walk(simd, walkers, streams, steps));
    }
}

/// m = 1 + ω − φ.
fn mean_factor(setting: Setting) -> f64 {
    (1.0 + setting.omega - setting.phi()).clamp(f64::MIN, f64::MAX)
}
