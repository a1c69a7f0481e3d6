//! The conditions under which a particle is said to be stable.

use crate::{Basis, Effort, Setting, lyapunov};

/// A setting this close to an edge is outside, so that rounding decides nothing.
pub const EDGE: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Bound {
    /// Theorem 1 of Luo (2012), as printed.
    Luo,
    /// The kindest reading of Luo, who leaves the upper limit of φ open.
    LuoOrder1,
    /// What Luo's model gives once his cubic is corrected.
    Continuous,
    /// The mean of the frozen particle converges.
    Order1,
    /// Its mean square converges. For c1 = c2 this is Poli's φ < 12(1 − ω²)/(7 − 5ω).
    Order2,
    /// The sufficient condition of Kadirkamanathan et al., as Luo quotes it.
    Kadirkamanathan,
    /// Almost every path of the frozen particle converges. The edge is found by simulation.
    AlmostSure,
}

impl Bound {
    pub const ALL: [Self; 7] = [
        Self::Luo,
        Self::LuoOrder1,
        Self::Continuous,
        Self::Order1,
        Self::Order2,
        Self::Kadirkamanathan,
        Self::AlmostSure,
    ];

    /// The name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Luo => "luo",
            Self::LuoOrder1 => "luo_order1",
            Self::Continuous => "continuous",
            Self::Order1 => "order1",
            Self::Order2 => "order2",
            Self::Kadirkamanathan => "kadirkamanathan",
            Self::AlmostSure => "almost_sure",
        }
    }

    /// The name in a legend.
    pub fn label(self) -> &'static str {
        match self {
            Self::Luo => "Luo: φ > ¾(1 − ω)",
            Self::LuoOrder1 => "Luo and order 1",
            Self::Continuous => "Luo's model, corrected",
            Self::Order1 => "Order 1 (mean)",
            Self::Order2 => "Order 2 (mean square)",
            Self::Kadirkamanathan => "Kadirkamanathan",
            Self::AlmostSure => "Almost sure",
        }
    }

    pub fn basis(self) -> Basis {
        match self {
            Self::Order1 => Basis::Mean,
            Self::Order2 => Basis::MeanSquare,
            Self::AlmostSure => Basis::TypicalPath,
            _ => Basis::Paper,
        }
    }

    /// The condition in one line, with φ = (c1 + c2)/2.
    pub fn condition(self) -> &'static str {
        match self {
            Self::Luo => "ω < 1 and φ > ¾(1 − ω)",
            Self::LuoOrder1 => "|ω| < 1 and ¾(1 − ω) < φ < 2(1 + ω)",
            Self::Continuous => "ω < 1 and φ > 0",
            Self::Order1 => "|ω| < 1 and 0 < φ < 2(1 + ω)",
            Self::Order2 => "|ω| < 1 and (c1² + c2²)(1 + ω)/12 < φ(1 − ω)(2(1 + ω) − φ)",
            Self::Kadirkamanathan => "|ω| < 1, ω ≠ 0 and 0 < φ < (1 − |ω|)²/(1 + ω)",
            Self::AlmostSure => "the top Lyapunov exponent is negative",
        }
    }

    /// Whether the bound calls the setting stable. Within 1e-9 of an edge is outside.
    pub fn contains(self, setting: Setting) -> bool {
        let omega = setting.omega.abs();
        match self {
            Self::Kadirkamanathan if omega <= EDGE => false,
            // The exponent is at least ½ ln|ω|, is 0 without attraction, and is at most half the
            // log of the order-2 radius.
            Self::AlmostSure if omega >= 1.0 - EDGE => false,
            Self::AlmostSure if setting.c1.abs().max(setting.c2.abs()) <= EDGE => false,
            Self::AlmostSure if Self::Order2.contains(setting) => true,
            _ => self.margin(setting) > EDGE,
        }
    }

    /// A continuous function that is positive inside and negative outside, so that its zero contour
    /// is the edge in any plane. The line ω = 0 that `Kadirkamanathan` leaves out has no width, and
    /// does not show. For `AlmostSure` it is minus the exponent, which is precise only near 0.
    pub fn margin(self, setting: Setting) -> f64 {
        let (omega, phi) = (setting.omega, setting.phi());
        let (damping, inertia) = (1.0 - omega, 1.0 - omega.abs());
        let margin = match self {
            Self::Luo => damping.min(phi - 0.75 * damping),
            Self::LuoOrder1 => Self::Luo.margin(setting).min(Self::Order1.margin(setting)),
            Self::Continuous => damping.min(phi),
            Self::Order1 => inertia.min(phi).min(2.0 * (1.0 + omega) - phi),
            Self::Order2 => {
                // The condition over |(c1, c2)|, which makes it a distance in φ also near φ = 0.
                let size = libm::hypot(setting.c1, setting.c2).max(f64::MIN_POSITIVE);
                let room = phi / size * damping * (2.0 * (1.0 + omega) - phi);
                Self::Order1.margin(setting).min(room - size / 12.0 * (1.0 + omega))
            }
            Self::Kadirkamanathan if inertia <= 0.0 => inertia.min(phi).min(-phi),
            Self::Kadirkamanathan => inertia.min(phi).min(inertia * inertia / (1.0 + omega) - phi),
            Self::AlmostSure => -lyapunov::of_particle(setting, Effort::Map).value,
        };
        margin.clamp(f64::MIN, f64::MAX)
    }
}
