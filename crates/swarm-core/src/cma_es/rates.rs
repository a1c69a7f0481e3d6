//! The constants of CMA-ES for one population size (Hansen 2016, table 1), but for the ¼ in cμ.

use super::Update;

pub(super) struct Rates {
    /// w, by rank. The positive ones sum to 1.
    pub weights: Vec<f64>,
    pub weight_sum: f64,
    /// e, the effective number of parents.
    pub mass: f64,
    pub c_one: f64,
    pub c_mu: f64,
    pub c_c: f64,
    pub c_sigma: f64,
    pub d_sigma: f64,
    /// The mean length of a standard normal vector.
    pub chi: f64,
    /// Generations between factorisations. It is 1 up to a few hundred dimensions.
    pub factor_interval: u64,
}

impl Rates {
    pub fn new(offspring: usize, dims: usize, update: Update) -> Self {
        let d = dims as f64;
        let middle = libm::log((offspring as f64 + 1.0) / 2.0);
        let mut weights: Vec<f64> =
            (1..=offspring).map(|rank| middle - libm::log(rank as f64)).collect();
        let (better, worse) = weights.split_at_mut(offspring / 2);
        let mass = mass_of(better);
        let c_one = 2.0 / ((d + 1.3) * (d + 1.3) + mass);
        let c_mu = 2.0 * (0.25 + mass - 2.0 + 1.0 / mass) / ((d + 2.0) * (d + 2.0) + mass);
        let c_mu = c_mu.min(1.0 - c_one);
        let c_sigma = (mass + 2.0) / (d + mass + 5.0);
        let negative_sum = match update {
            Update::Positive => 0.0,
            Update::Active => (1.0 + c_one / c_mu)
                .min(1.0 + 2.0 * mass_of(worse) / (mass + 2.0))
                .min((1.0 - c_one - c_mu) / (d * c_mu)),
        };
        scale_to_sum(better, 1.0);
        scale_to_sum(worse, -negative_sum);
        Self {
            weights,
            weight_sum: 1.0 - negative_sum,
            mass,
            c_one,
            c_mu,
            c_c: (4.0 + mass / d) / (d + 4.0 + 2.0 * mass / d),
            c_sigma,
            d_sigma: 1.0 + c_sigma + 2.0 * (((mass - 1.0) / (d + 1.0)).sqrt() - 1.0).max(0.0),
            chi: d.sqrt() * (1.0 - 1.0 / (4.0 * d) + 1.0 / (21.0 * d * d)),
            factor_interval: ((0.1 / (d * (c_one + c_mu))) as u64).max(1),
        }
    }
}

/// (Σw)²/Σw².
fn mass_of(weights: &[f64]) -> f64 {
    let sum: f64 = weights.iter().sum();
    sum * sum / weights.iter().map(|weight| weight * weight).sum::<f64>()
}

fn scale_to_sum(weights: &mut [f64], wanted: f64) {
    let factor = wanted / weights.iter().sum::<f64>();
    weights.iter_mut().for_each(|weight| *weight *= factor);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_dimensions_have_the_c_mu_of_cma_and_the_c_sigma_of_cmaes() {
        let rates = Rates::new(10, 10, Update::Active);
        assert!((rates.c_mu - 0.02355).abs() < 1e-5, "{}", rates.c_mu);
        assert!((rates.c_sigma - 0.2844).abs() < 1e-4, "{}", rates.c_sigma);
    }

    #[test]
    fn negative_weights_never_take_all_of_the_old_covariance() {
        for offspring in [2, 3, 4, 11, 1000] {
            for dims in [1, 2, 40] {
                let Rates { weights, c_one, c_mu, .. } =
                    Rates::new(offspring, dims, Update::Active);
                let negative: f64 = weights[offspring / 2..].iter().sum();
                let left = 1.0 - c_one - c_mu * (1.0 + negative) + c_mu * negative * dims as f64;
                assert!(negative <= 0.0 && left >= -1e-15, "{offspring} in {dims}: {left}");
            }
        }
    }
}
