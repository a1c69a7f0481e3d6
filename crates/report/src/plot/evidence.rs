//! The three levels of evidence on a grid of particles, as maps.

use analysis::Analysis;
use analysis::evidence::{Evidence, Site};
use chart::{Cells, ColourScale, Figure, Layer, Panel};
use itertools::Itertools;

use super::{Overlays, Plot, effort, scale_of};

/// A panel's title, and what it shows of a setting.
type Reading = (&'static str, fn(&Site) -> f64);

/// Yes or no, as the first and the second class of a colour scale; or no data.
fn class(yes: impl Into<Option<bool>>) -> f64 {
    match yes.into() {
        Some(true) => 0.0,
        Some(false) => 1.0,
        None => f64::NAN,
    }
}

struct Design {
    name: &'static str,
    title: &'static str,
    subtitle: String,
    colour: ColourScale,
    readings: &'static [Reading],
    /// How many of the bounds are drawn.
    bounds: usize,
}

fn side_by_side(evidence: &Evidence) -> Design {
    let mut subtitle = String::from(
        "Left: Luo's continuous model. Middle: one discrete particle with frozen attractors. \
         Right: real swarms, all landscapes pooled",
    );
    let any_in_doubt = evidence.sites.iter().any(|site| site.swarms.most_are_bounded().is_none());
    subtitle += if any_in_doubt { "; no data where their runs cannot tell." } else { "." };
    Design {
        name: "evidence",
        title: "Where is the swarm stable? Three levels of evidence",
        subtitle,
        colour: ColourScale::classes("", vec!["yes".into(), "no".into()]),
        // Row by row, so that each level has a column.
        readings: &[
            ("Luo's cubic as printed", |site| class(site.printed_cubic_stable)),
            ("Frozen particle: mean", |site| class(site.order1_is_stable())),
            ("Swarms: most do not diverge", |site| class(site.swarms.most_are_bounded())),
            ("Luo's moment equations", |site| class(site.moments_settle())),
            ("Frozen particle: mean square", |site| class(site.order2_is_stable())),
            ("Swarms: most reach the goal", |site| class(site.swarms.most_succeed())),
            ("Luo's SDE, simulated", |site| class(site.sde_settles())),
            ("Frozen particle, simulated", |site| class(site.measured_is_stable())),
        ],
        bounds: 3,
    }
}

fn model() -> Design {
    Design {
        name: "luo-model",
        title: "The variance of Luo's model",
        subtitle: "D = 1. Where it does not settle, it is infinite.".into(),
        colour: ColourScale::reversed("stationary variance of ξ").logarithmic(),
        readings: &[
            ("Moment equations", |site| site.moment_variance),
            ("SDE, simulated", |site| site.sde_variance.value),
        ],
        bounds: 1,
    }
}

fn growth() -> Design {
    Design {
        name: "growth",
        title: "Mean-square growth of the frozen particle",
        subtitle: "Below 1 it converges in mean square.".into(),
        colour: ColourScale::diverging("growth a step", 1.0).logarithmic(),
        readings: &[
            ("Exact (order-2 radius)", |site| site.order2_radius),
            ("Measured by resampling", |site| site.measured_radius.value),
        ],
        bounds: 2,
    }
}

fn swarms(analysis: &Analysis, evidence: &Evidence) -> Design {
    let mut subtitle = format!("{}, all landscapes pooled; {}", evidence.label, effort(analysis));
    if evidence.sites.iter().any(|site| site.swarms.pool.unseen > 0) {
        subtitle += "; no data where runs were not watched after the goal";
    }
    Design {
        name: "swarms",
        title: "Real swarms",
        subtitle,
        colour: ColourScale::sequential("share of runs").with_range(0.0, 1.0),
        readings: &[
            ("Had not diverged by the end", |site| 1.0 - site.swarms.pool.diverged_rate()),
            ("Reached the goal", |site| site.swarms.pool.success_rate()),
        ],
        bounds: usize::MAX,
    }
}

/// The levels side by side, Luo's model, the frozen particle, and the real swarms.
pub fn plots(
    analysis: &Analysis,
    evidence: &Evidence,
    prefix: &str,
    overlays: &mut Overlays,
) -> [Plot; 4] {
    let [x, y] = &evidence.axes;
    let points = x.values.iter().cartesian_product(&y.values).map(|(&x, &y)| [x, y]);
    let bounds = overlays.over(&evidence.plane, points);
    let plot = |design: Design| {
        let panel = |&(title, read): &Reading| {
            let cells = Cells {
                xs: x.values.clone(),
                ys: y.values.clone(),
                values: evidence.sites.iter().map(read).collect(),
                ..Cells::default()
            };
            let mut layers: Vec<Layer> = vec![cells.into()];
            layers.extend(bounds.iter().take(design.bounds).cloned());
            let [x, y] = [x, y].map(|axis| scale_of(axis.parameter.label, &axis.values));
            Panel { title: title.into(), x, y, layers }
        };
        let figure = Figure::new(design.title, design.readings.iter().map(panel).collect());
        let columns = design.readings.len().min(3);
        let figure =
            Figure { subtitle: design.subtitle, colour: Some(design.colour), columns, ..figure };
        Plot::new(&[prefix, design.name], figure)
    };
    [side_by_side(evidence), model(), growth(), swarms(analysis, evidence)].map(plot)
}
