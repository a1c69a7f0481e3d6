//! Active CMA-ES (Hansen 2016, arXiv 1604.00772) with IPOP restarts (Auger and Hansen 2005).
//!
//! The mean m starts uniformly in the domain, with σ = `sigma`, C = I and paths pσ = pc = 0.
//! Lengths are in domain widths, and D counts the sides that have a width. `rates.rs` has the
//! weights w, their mass e and the other constants. With C = AAᵀ, in generation g = 1, 2, …:
//!
//! 1. λ points m + σy are evaluated and ranked, each with y = Az for a standard normal z. ȳ and z̄
//!    are the weighted means of the better half.
//! 2. m ← m + σȳ and pσ ← (1 − cσ)pσ + √(cσ(2 − cσ)e)·z̄.
//! 3. pc ← (1 − cc)pc + h·√(cc(2 − cc)e)·ȳ, where h is 1 if
//!    ‖pσ‖ < (1.4 + 2/(D + 1))·χ·√(1 − (1 − cσ)²ᵍ), and otherwise 0.
//! 4. C ← (1 + c₁(1 − h)cc(2 − cc) − c₁ − cμΣw)C + c₁·pc·pcᵀ + cμΣw°yyᵀ, where w° is w, times
//!    D/‖z‖² if it is negative.
//! 5. σ ← σ·exp((cσ/dσ)(‖pσ‖/χ − 1)).
//!
//! The search starts again, with `growth` times as many points, once:
//!
//! - the finite values of the last 10 + ⌈30D/λ⌉ generations span no more than `f_tol`, or than
//!   rounding explains;
//! - in every coordinate, the standard deviation and σ·pc are below `x_tol` of the first standard
//!   deviation, or a fifth of them leaves m unchanged;
//! - a standard deviation passes a million domain widths; or
//! - C is singular to 14 digits.
//!
//! Departures:
//!
//! - A is the Cholesky factor, and not the symmetric root, as in Krause, Arbonès and Igel (2016).
//!   Points have the same distribution, and no eigenvectors are needed. So no restart looks along
//!   the principal axes, and C is singular when the other coordinates explain all but 1e-14 of
//!   one's variance, whatever their scales.
//! - cμ has ¼ added to its e − 2 + 1/e, as in the package `cma`, and is positive even for λ = 2.
//! - One coordinate that can no longer move causes no restart, as the others may still gain.
//! - σ grows by a factor of at most exp(1) in a generation.
//! - With `boundary` = penalty, points are brought into the domain before they are evaluated, and
//!   ranked lower the farther out they were; `walls.rs` says how. That ranking depends on the sizes
//!   of the values, and not on their order alone.
//! - λ grows only under a budget in evaluations. Iterations would not charge for it, and the cost
//!   of a run would grow exponentially with their number.
//! - λ stops growing at [`MAX_PARTICLES`], or at two million coordinates. The last generation is
//!   cut to what the budget covers, in multiples of the first λ.
//! - NaN counts as +∞.

mod plateau;
mod rates;
mod restarts;
mod shape;
mod strategy;
mod walls;

use landscape::Layout;
use lanes::Seed;
use strum::{EnumString, VariantNames};

use self::restarts::Restarts;
use crate::{
    Algorithm, Boundary, Kind, MAX_PARTICLES, Optimiser, Parameter, Restraint, Search, Setting,
    Task, Value,
};

/// Selection needs a better and a worse point.
const FEWEST: usize = 2;
/// Factorising C then takes about a tenth of a second, and learning it millions of evaluations.
const MOST_DIMS: usize = 1000;

/// Which points C learns from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
enum Update {
    /// The worse half too, with negative weights.
    #[default]
    Active,
    /// The better half alone.
    Positive,
}

const PARAMETERS: &[Parameter] = &[
    Parameter {
        kind: Kind::Count { min: FEWEST, max: MAX_PARTICLES },
        default: Value::OFF,
        help: "size λ of the first population; none is 4 + ⌊3 ln dims⌋",
        ..Parameter::PARTICLES
    },
    Parameter {
        label: "first step size σ",
        symbol: "σ",
        ..Parameter::number("sigma", Kind::NOT_NEGATIVE, 0.3, "first step size, in domain widths")
    },
    Parameter::choice("update", Update::VARIANTS, "whether the worse half also shapes the search"),
    Parameter::number(
        "growth",
        Kind::Real { min: 1.0, max: f64::MAX },
        2.0,
        "factor on the population at a restart, under a budget in evaluations",
    ),
    Parameter::number("f_tol", Kind::NOT_NEGATIVE, 1e-12, "restart once values span no more"),
    Parameter::number("x_tol", Kind::SHARE, 1e-12, "restart at this share of the first step size"),
    Parameter::choice("boundary", &["penalty", "none"], Boundary::PARAMETER.help),
];

pub fn cma_es() -> Algorithm {
    let summary = "covariance matrix adaptation, with restarts";
    let method = "CMA-ES (Hansen 2016) draws each generation from a normal distribution, whose \
        mean, step size and covariance it learns from the ranks of the points; it uses the \
        covariance's Cholesky factor (Krause, Arbonès and Igel 2016). It restarts when it stalls, \
        with a larger population if the budget is in evaluations (Auger and Hansen 2005). \
        Unless `boundary` is none, a point outside the domain is evaluated on its edge, and ranked \
        with a penalty.";
    let build = |setting: &Setting| {
        Ok(CmaEs {
            particles: setting.optional("particles").map(|particles| particles as usize),
            sigma: setting.number("sigma"),
            update: setting.choice("update"),
            growth: setting.number("growth"),
            f_tol: setting.number("f_tol"),
            x_tol: setting.number("x_tol"),
            is_confined: setting.get("boundary") != Some(Value::OFF),
        })
    };
    Algorithm {
        method: method.into(),
        // The scales of a user's function and box say nothing of the precision that is wanted.
        boxed_presets: vec![("f_tol", Value::Number(0.0)), ("x_tol", Value::Number(0.0))],
        most_dims: MOST_DIMS,
        ..Algorithm::new("cma_es", summary, PARAMETERS, build)
    }
}

struct CmaEs {
    particles: Option<usize>,
    sigma: f64,
    update: Update,
    growth: f64,
    f_tol: f64,
    x_tol: f64,
    is_confined: bool,
}

impl Optimiser for CmaEs {
    fn population(&self, dims: usize) -> usize {
        self.particles.unwrap_or_else(|| 4 + (3.0 * libm::log(dims as f64)) as usize).max(FEWEST)
    }

    fn restraint(&self) -> Option<Restraint> {
        self.is_confined.then_some(Restraint::Confined)
    }

    fn start<'a>(&'a self, task: &'a Task<'a>, layout: Layout, seed: Seed) -> Box<dyn Search + 'a> {
        Box::new(Restarts::new(self, task, layout, seed))
    }
}
