//! Turns an analysis into figures. The crate `chart` draws them.

pub mod comparison;
pub mod curves;
pub mod evidence;
pub mod maps;
mod measure;
mod overlay;
pub mod replay;
pub mod selection;

use chart::{Axis, Figure};

pub use self::overlay::Overlays;
use crate::analyse::Analysis;
use crate::analyse::sheet::Factor;
use crate::experiment::Budget;
use crate::text::{count, slug};

/// A figure with the stem of its file name.
#[derive(Clone, Debug)]
pub struct Plot {
    pub name: String,
    pub figure: Figure,
}

impl Plot {
    /// Named by those of `parts` that are not empty.
    pub fn new(parts: &[&str], figure: Figure) -> Self {
        Self {
            name: itertools::join(
                parts.iter().filter(|part| !part.is_empty()).map(|part| slug(part)),
                "-",
            ),
            figure,
        }
    }
}

/// The runs and the budget behind a figure.
fn effort(analysis: &Analysis) -> String {
    let experiment = &analysis.plan.experiment;
    let budget = match experiment.budget {
        Budget::Iterations(iterations) => count(iterations, "iteration"),
        Budget::Evaluations(evaluations) => count(evaluations, "evaluation"),
    };
    let partial = if analysis.missing_runs() > 0 { "PARTIAL: up to " } else { "" };
    format!("{partial}{} a cell, {budget}", count(experiment.runs, "run"))
}

fn axis_of(factor: &Factor) -> Axis {
    let label = match factor.key {
        "omega" => "inertia ω",
        "phi" => "φ = (c1 + c2)/2",
        "dims" => "dimensions",
        key => key,
    };
    match factor.numbers() {
        Some(numbers) if is_logarithmic(numbers.clone()) => Axis::log(label),
        None if !factor.is_drawn() => {
            Axis::categories(label, factor.values.iter().map(ToString::to_string).collect())
        }
        _ => Axis::linear(label),
    }
}

/// Whether the values are spaced more evenly by ratio than by difference.
fn is_logarithmic(mut values: Vec<f64>) -> bool {
    values.sort_by(f64::total_cmp);
    let unevenness = |scale: fn(f64) -> f64| {
        let gaps = values.windows(2).map(|pair| scale(pair[1]) - scale(pair[0]));
        gaps.clone().fold(0.0, f64::max) / gaps.fold(f64::INFINITY, f64::min)
    };
    values[0] > 0.0 && unevenness(|x| x) > 2.0 * unevenness(f64::ln)
}
