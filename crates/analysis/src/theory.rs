//! What theory says of one PSO setting.

use engine::{Error, Result};
use lanes::Seed;
use serde_json::{Map, Value, json};
use stability::{Bound, Effort, Estimate, Setting};

#[derive(Clone, Copy, Debug)]
pub struct Theory {
    pub setting: Setting,
    pub order1_radius: f64,
    pub order2_radius: f64,
    pub lyapunov_exponent: f64,
    /// In the order of [`Bound::ALL`].
    pub inside: [bool; 7],
    pub measured: Option<Estimate>,
}

impl Theory {
    /// Takes `phi`, or `c1` and `c2`. With `measure`, it also simulates the mean-square growth.
    pub fn new(
        omega: f64,
        phi: Option<f64>,
        c1: Option<f64>,
        c2: Option<f64>,
        measure: bool,
    ) -> Result<Self> {
        let given = [("omega", Some(omega)), ("phi", phi), ("c1", c1), ("c2", c2)];
        for (name, value) in given {
            if let Some(value) = value.filter(|value| !value.is_finite()) {
                return Err(
                    Error::input(format!("{name} is {value}; give a finite number")).about(name)
                );
            }
        }
        let setting = match (phi, c1, c2) {
            (Some(phi), None, None) => Setting::symmetric(omega, phi),
            (None, Some(c1), Some(c2)) => Setting { omega, c1, c2 },
            _ => {
                return Err(Error::input(
                    "give either phi, which sets c1 = c2 = phi, or both c1 and c2",
                ));
            }
        };
        Ok(Self {
            setting,
            order1_radius: stability::order1_radius(setting),
            order2_radius: stability::order2_radius(setting),
            lyapunov_exponent: stability::lyapunov_exponent(setting),
            inside: Bound::ALL.map(|bound| bound.contains(setting)),
            measured: measure
                .then(|| stability::measure_order2_radius(setting, Effort::Precise, Seed(1))),
        })
    }

    pub fn to_json(&self) -> Value {
        let bounds: Map<_, _> = Bound::ALL
            .iter()
            .zip(self.inside)
            .map(|(bound, inside)| (bound.name().into(), inside.into()))
            .collect();
        let mut json = json!({
            "omega": self.setting.omega,
            "phi": self.setting.phi(),
            "c1": self.setting.c1,
            "c2": self.setting.c2,
            "order1_radius": self.order1_radius,
            "order2_radius": self.order2_radius,
            "lyapunov_exponent": self.lyapunov_exponent,
            "bounds": bounds,
        });
        if let Some(measured) = self.measured {
            json["measured_order2_radius"] = measured.value.into();
            json["measured_order2_radius_se"] = measured.standard_error.into();
        }
        json
    }

    pub fn outlook(&self) -> Outlook {
        let inside = |bound: Bound| self.inside[bound as usize];
        if inside(Bound::Order2) && self.order2_radius < 0.8 {
            Outlook::ContractsQuickly
        } else if inside(Bound::Order2) {
            Outlook::Stable
        } else if inside(Bound::AlmostSure) {
            Outlook::AlmostSurelyStable
        } else if self.lyapunov_exponent.abs() < 1e-3 {
            Outlook::OnTheEdge
        } else {
            Outlook::Unstable
        }
    }

    /// The steps in which a typical distance changes tenfold.
    pub fn tenfold_steps(&self) -> f64 {
        (std::f64::consts::LN_10 / self.lyapunov_exponent.abs()).ceil()
    }
}

/// What to expect of a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    ContractsQuickly,
    Stable,
    /// But not in mean square.
    AlmostSurelyStable,
    OnTheEdge,
    Unstable,
}
