//! Luo's continuous model of a standard particle, both exact and simulated.

use lanes::Seed;
use stability::luo::Model;
use stability::{Effort, Estimate, Setting};

use crate::row;
use crate::rows::Row;

/// A variance that grows by more than this from the middle third of a simulation to the last has
/// not settled. Growth without damping, the slowest there is, gives 5/3.
const STILL_GROWING: f64 = 4.0 / 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Luo {
    pub setting: Setting,
    pub printed_cubic_stable: bool,
    pub correct_cubic_stable: bool,
    /// The variance of ξ by the moment equations and by the SDE; infinite if it does not settle.
    pub moment_variance: f64,
    pub sde_variance: Estimate,
}

impl Luo {
    pub(crate) fn of(setting: Setting, seed: Seed) -> Self {
        let model = Model::new(setting);
        let duration = model.settling_time();
        let [middle, last] = [0.5, 5.0 / 6.0].map(|share| model.moments(share * duration)[0]);
        let simulation = model.simulate(duration, Effort::Map, seed);
        let third = simulation.course.len() / 3;
        let variances = simulation.course.iter().rev().map(|point| point[1]);
        let last_third: f64 = variances.clone().take(third).sum();
        let middle_third: f64 = variances.skip(third).take(third).sum();
        let unsettled = Estimate { value: f64::INFINITY, standard_error: f64::NAN };
        Self {
            setting,
            printed_cubic_stable: model.printed_cubic().is_stable(),
            correct_cubic_stable: model.correct_cubic().is_stable(),
            moment_variance: if last < STILL_GROWING * middle { last } else { f64::INFINITY },
            sde_variance: if last_third < STILL_GROWING * middle_third {
                simulation.variance
            } else {
                unsettled
            },
        }
    }

    /// Whether the correct cubic is stable and the printed one is not.
    pub fn is_disputed(&self) -> bool {
        self.correct_cubic_stable && !self.printed_cubic_stable
    }

    pub fn moments_settle(&self) -> bool {
        self.moment_variance.is_finite()
    }

    pub fn sde_settles(&self) -> bool {
        self.sde_variance.value.is_finite()
    }

    /// The SDE's variance, and D/(aφ), if that is its limit.
    pub(crate) fn variances(&self) -> Option<[f64; 2]> {
        Some([self.sde_variance.value, Model::new(self.setting).stationary_variance()?])
    }

    pub(crate) fn columns(&self) -> Row {
        row![
            "omega" => self.setting.omega,
            "phi" => self.setting.phi(),
            "c1" => self.setting.c1,
            "c2" => self.setting.c2,
            "printed_cubic_stable" => self.printed_cubic_stable,
            "correct_cubic_stable" => self.correct_cubic_stable,
            "moment_variance" => self.moment_variance,
            "sde_variance" => self.sde_variance.value,
            "sde_variance_se" => self.sde_variance.standard_error,
        ]
    }
}
