//! The continuous model of J. Luo, *The Analysis of Continuous Particle Swarm Optimization
//! Algorithm's Mean Square Convergence*, Acta Electronica Sinica 40(7), 2012, 1364–1367.
//!
//! With a = 1 − ω, a particle obeys ξ″ + aξ′ + φξ = √(2D)·W′, and its second moments
//!
//! ```text
//! m20′ = 2·m11     m11′ = −φ·m20 − a·m11 + m02     m02′ = −2φ·m11 − 2a·m02 + 2D
//! ```
//!
//! They settle if the roots of this determinant have negative real parts:
//!
//! ```text
//! | λ    −2       0     |
//! | φ   λ + a    −1     |  =  λ((λ + a)(λ + 2a) + 2φ) + 2φ(λ + 2a)
//! | 0    2φ    λ + 2a   |  =  λ³ + 3aλ² + (2a² + 4φ)λ + 4aφ  =  (λ + a)(λ² + 2aλ + 4φ)
//! ```
//!
//! That is so for a > 0 and φ > 0. The paper prints 2(2φ − a) for the coefficient of λ, with which
//! the Routh–Hurwitz condition 3a·2(2φ − a) > 4aφ becomes its bound, φ > ¾a.
//!
//! ```
//! use stability::{Effort, Setting, luo::Model};
//!
//! // Outside the printed bound, and yet the variance settles, at D/(aφ) = 10.
//! let model = Model::new(Setting::symmetric(0.5, 0.2));
//! assert!(!model.printed_cubic().is_stable() && model.correct_cubic().is_stable());
//! let run = model.simulate(model.settling_time(), Effort::Map, lanes::Seed(1));
//! assert!((run.variance.value - 10.0).abs() < 0.4);
//! ```

mod matrix;
mod normal;
mod sde;

pub use sde::Simulation;

use crate::Setting;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model {
    /// The damping, 1 − ω.
    pub a: f64,
    pub phi: f64,
    /// D, which scales every second moment and has no bearing on stability.
    pub diffusion: f64,
}

/// λ³ + `square`·λ² + `linear`·λ + `constant`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cubic {
    pub square: f64,
    pub linear: f64,
    pub constant: f64,
}

impl Cubic {
    /// Whether every root has a negative real part, by the Routh–Hurwitz criterion.
    pub fn is_stable(self) -> bool {
        self.square > 0.0 && self.constant > 0.0 && self.square * self.linear > self.constant
    }
}

impl Model {
    /// The model of a setting, with D = 1.
    pub fn new(setting: Setting) -> Self {
        Self { a: 1.0 - setting.omega, phi: setting.phi(), diffusion: 1.0 }
    }

    /// The characteristic polynomial of the moment equations.
    pub fn correct_cubic(self) -> Cubic {
        let Self { a, phi, .. } = self;
        Cubic { square: 3.0 * a, linear: 2.0 * a * a + 4.0 * phi, constant: 4.0 * a * phi }
    }

    /// The same polynomial as the paper prints it.
    pub fn printed_cubic(self) -> Cubic {
        Cubic { linear: 2.0 * (2.0 * self.phi - self.a), ..self.correct_cubic() }
    }

    /// D/(aφ), at which the variance of ξ settles; `None` if it grows without limit.
    pub fn stationary_variance(self) -> Option<f64> {
        (self.a > 0.0 && self.phi > 0.0).then(|| self.diffusion / (self.a * self.phi))
    }

    /// The largest real part of a root of the correct cubic: the exponential rate at which the
    /// moments grow or, if it is negative, settle.
    pub fn growth_rate(self) -> f64 {
        let Self { a, phi, .. } = self;
        // √(a² − 4φ), or 0 if that is imaginary, scaled so that it cannot overflow.
        let scale = a.abs().max(phi.abs().sqrt()).max(f64::MIN_POSITIVE);
        let root = scale * ((a / scale).powi(2) - 4.0 * (phi / scale / scale)).max(0.0).sqrt();
        // For real roots, the form that does not cancel when φ is small.
        if a > 0.0 && root > 0.0 { -2.0 * (phi / a.midpoint(root)) } else { root - a }
    }

    /// A duration in whose first third the variance settles, if it ever does: 72 time constants.
    /// On the edge of stability, where there is no time constant, it is 100.
    pub fn settling_time(self) -> f64 {
        let time = 72.0 / self.growth_rate().abs();
        if time.is_normal() { time } else { 100.0 }
    }

    /// `[m20, m11, m02]` at `time` for a particle that starts at rest on its attractor, by
    /// integrating the moment equations with a matrix exponential. Overflow gives infinity.
    pub fn moments(self, time: f64) -> [f64; 3] {
        let Self { a, phi, diffusion } = self;
        // The fourth variable is the constant 1, which carries the forcing.
        let equations = [
            [0.0, 2.0, 0.0, 0.0],
            [-phi, -a, 1.0, 0.0],
            [0.0, -2.0 * phi, -2.0 * a, 2.0 * diffusion],
            [0.0; 4],
        ];
        let (mut flow, halvings) = matrix::short_flow(equations, time);
        for _ in 0..halvings {
            flow = matrix::product(flow, flow);
        }
        [0, 1, 2].map(|row| overflow_as_infinity(flow[row][3]))
    }
}

/// Once a term overflows, sums of opposite signs give NaN.
fn overflow_as_infinity(value: f64) -> f64 {
    if value.is_finite() { value } else { f64::INFINITY }
}
