//! What theory says of one PSO setting.

use lanes::Seed;
use serde_json::{Map, Value, json};
use stability::{Bound, Effort, Estimate, Setting};

use crate::table::{row, to_text};
use crate::text::number;
use crate::{Error, Result};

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
        if let Some((name, Some(value))) =
            given.into_iter().find(|(_, value)| value.is_some_and(|value| !value.is_finite()))
        {
            return Err(Error::Input(format!("{name} is {value}; give a finite number")));
        }
        let setting = match (phi, c1, c2) {
            (Some(phi), None, None) => Setting::symmetric(omega, phi),
            (None, Some(c1), Some(c2)) => Setting { omega, c1, c2 },
            _ => {
                return Err(Error::Input(
                    "give either phi, which sets c1 = c2 = phi, or both c1 and c2".into(),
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

    fn advice(&self) -> String {
        let inside = |bound: Bound| self.inside[bound as usize];
        // The steps in which a typical distance changes tenfold.
        let tenfold = number((std::f64::consts::LN_10 / self.lyapunov_exponent.abs()).ceil());
        match (inside(Bound::Order2), inside(Bound::AlmostSure)) {
            (true, _) if self.order2_radius < 0.8 => format!(
                "Stable, and quick to contract: tenfold in about {tenfold} iterations. Such a swarm often collapses before it finds \
                 the optimum. To search for longer, raise ω or φ until the order-2 radius is just under 1."
            ),
            (true, _) => format!("Stable in mean square: a stagnant particle closes in tenfold in about {tenfold} iterations. Good settings usually lie near this edge, with φ above 1."),
            (false, true) => format!(
                "Unstable in mean square, but almost every path converges, tenfold in about {tenfold} iterations, with rare large \
                 excursions. This explores widely and can work with a long budget; for a safer setting, lower φ or |ω|."
            ),
            (false, false) if self.lyapunov_exponent.abs() < 1e-3 => "On the edge of stability: a particle neither closes in nor flies off quickly, so expect no convergence. A safe setting is ω = 0.7298, φ = 1.49618.".into(),
(false, false) => "Unstable: a typical particle does not settle, so expect the swarm to roam or diverge. Choose |ω| < 1 and 0 < φ < 12(1 − ω²)/(7 − 5ω), such as ω = 0.7298, φ = 1.49618.".into(),
        }
    }

    pub fn to_text(&self) -> String {
        let rate = |name: &str, value: String, of: &str, limit: &str| row!["rate" => name, "value" => value, "growth a step of" => of, "stable below" => limit];
        let mut rates = vec![
            rate("order-1 radius", number(self.order1_radius), "the mean", "1"),
            rate("order-2 radius", number(self.order2_radius), "the mean square", "1"),
            rate(
                "Lyapunov exponent",
                format!("{:.3}", self.lyapunov_exponent),
                "a typical path's logarithm",
                "0",
            ),
        ];
        if let Some(Estimate { value, standard_error }) = self.measured {
            rates.insert(
                2,
                rate(
                    "measured",
                    format!("{} ± {}", number(value), number(standard_error)),
                    "the mean square, simulated",
                    "1",
                ),
            );
        }
        let bounds = Bound::ALL.iter().zip(self.inside).map(|(bound, inside)| {
            row!["bound" => bound.name(), "answer" => if inside { "stable" } else { "outside" }, "stable where" => bound.condition()]
        });
        let (setting, advice) =
            (crate::text::particle(self.setting), textwrap::fill(&self.advice(), 100));
        format!(
            "{setting}, where φ = (c1 + c2)/2\n\n{advice}\n\n{}\n\n{}",
            to_text(&rates),
            to_text(&bounds.collect::<Vec<_>>())
        )
    }
}
