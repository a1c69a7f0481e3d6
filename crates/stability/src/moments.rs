//! Exact growth of the frozen particle's first and second moments.
//!
//! With p and g frozen, ξₜ₊₁ = (1 + ω − θ)ξₜ − ωξₜ₋₁. Below, m = 1 + ω − φ is the mean of the first
//! factor and σ² its variance.

use crate::Setting;
use crate::recurrence::Recurrence;

/// The matrix that advances (E ξₜ, E ξₜ₋₁) by a step.
pub fn order1_matrix(setting: Setting) -> [[f64; 2]; 2] {
    [[1.0 + setting.omega - setting.phi(), -setting.omega], [1.0, 0.0]]
}

/// The matrix that advances (E ξₜ², E ξₜξₜ₋₁, E ξₜ₋₁²) by a step.
pub fn order2_matrix(setting: Setting) -> [[f64; 3]; 3] {
    let (omega, m) = (setting.omega, 1.0 + setting.omega - setting.phi());
    [
        [m * m + setting.variance(), -2.0 * omega * m, omega * omega],
        [m, -omega, 0.0],
        [1.0, 0.0, 0.0],
    ]
}

/// The spectral radius of [`order1_matrix`]: the factor by which the mean grows in a step.
pub fn order1_radius(setting: Setting) -> f64 {
    let recurrence = Recurrence::of_mean(setting);
    recurrence.largest_root() * recurrence.scale
}

/// The spectral radius of [`order2_matrix`]: the factor by which the mean square grows in a step.
/// It is infinite if it exceeds the range of `f64`.
///
/// The characteristic polynomial is (λ − ω)((λ + ω)² − m²λ) − σ²λ(λ + ω). The matrix maps
/// covariances to covariances, so its radius is an eigenvalue, and the only one above the square of
/// the order-1 radius: bisection from there finds it, however close the other roots lie.
pub fn order2_radius(setting: Setting) -> f64 {
    let recurrence = Recurrence::new(setting);
    let Recurrence { scale, mean, omega, .. } = recurrence;
    let variance = recurrence.variance();
    let first = recurrence.largest_root().powi(2);
    let discriminant = mean * mean - 4.0 * omega;
    // (λ + ω)² − m²λ, in a form that does not cancel near its roots.
    let quadratic = |x: f64| match discriminant > 0.0 {
        true => (x - first) * (x - omega * omega / first),
        false => (x - omega).powi(2) - discriminant * x,
    };
    // No row of the scaled matrix sums to more than 5.
    let (mut low, mut high) = (first, 5.0);
    for _ in 0..64 {
        let x = low.midpoint(high);
        if (x - omega) * quadratic(x) > variance * x * (x + omega) { high = x } else { low = x }
    }
    low * scale * scale
}
