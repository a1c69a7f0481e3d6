//! The three levels of evidence on a PSO grid, as maps.

use chart::{Cells, ColourScale, Figure, Layer, Panel};
use itertools::Itertools;
use stability::EDGE;

use super::{Overlays, Plot, axis_of};
use crate::analyse::evidence::{Evidence, Site};

type Reading<'a> = (&'a str, fn(&Site) -> f64);

/// Yes or no, as the first and the second class of a colour scale.
fn class(yes: bool) -> f64 {
    f64::from(!yes)
}

fn majority(share: f64) -> f64 {
    if share.is_nan() { share } else { class(share > 0.5) }
}

/// Row by row, so that each level has a column.
const SIDE_BY_SIDE: [Reading<'_>; 8] = [
    ("Luo's cubic as printed", |site| class(site.printed_cubic_stable)),
    ("Frozen particle: mean", |site| class(site.order1_radius < 1.0 - EDGE)),
    ("Swarms: most do not diverge", |site| majority(1.0 - site.diverged)),
    ("Luo's moment equations", |site| class(site.moment_variance.is_finite())),
    ("Frozen particle: mean square", |site| class(site.order2_radius < 1.0 - EDGE)),
    ("Swarms: most reach the goal", |site| majority(site.succeeded)),
    ("Luo's SDE, simulated", |site| class(site.sde_variance.value.is_finite())),
    ("Frozen particle, simulated", |site| class(site.measured_radius.value < 1.0)),
];

/// The levels side by side, Luo's model, the frozen particle, and the real swarms.
pub fn plots(evidence: &Evidence, prefix: &str, overlays: &mut Overlays) -> [Plot; 4] {
    let [xs, ys] = [0, 1].map(|side| evidence.axes[side].coordinates());
    let bounds = overlays.over(
        evidence.plane,
        &evidence.axes,
        xs.iter().cartesian_product(&ys).map(|(&x, &y)| [x, y]),
    );
    let plot =
        |name, title: &str, subtitle: &str, colour, readings: &[Reading<'_>], bounds: &[Layer]| {
            let panel = |&(title, read): &Reading<'_>| {
                let cells = Cells {
                    xs: xs.clone(),
                    ys: ys.clone(),
                    values: evidence.sites.iter().map(read).collect(),
                    ..Cells::default()
                };
                let layers = [cells.into()].into_iter().chain(bounds.iter().cloned()).collect();
                Panel {
                    title: title.into(),
                    x: axis_of(&evidence.axes[0]),
                    y: axis_of(&evidence.axes[1]),
                    layers,
                }
            };
            let figure = Figure::new(title, readings.iter().map(panel).collect());
            Plot::new(
                &[prefix, name],
                Figure {
                    subtitle: subtitle.into(),
                    colour: Some(colour),
                    columns: readings.len().min(3),
                    ..figure
                },
            )
        };
    [
        plot(
            "evidence",
            "Where is the swarm stable? Three levels of evidence",
            "Left: Luo's continuous model. Middle: one discrete particle with frozen attractors. Right: real swarms, all landscapes pooled.",
            ColourScale::classes("", vec!["yes, stable".into(), "no".into()]),
            &SIDE_BY_SIDE,
            &bounds[..3],
        ),
        plot(
            "luo-model",
            "The variance of Luo's model",
            "D = 1. Where it does not settle, it is infinite.",
            ColourScale::reversed("stationary variance of ξ").logarithmic(),
            &[
                ("Moment equations", |site| site.moment_variance),
                ("SDE, simulated", |site| site.sde_variance.value),
            ],
            &bounds[..1],
        ),
        plot(
            "growth",
            "Mean-square growth of the frozen particle",
            "Below 1 it converges in mean square.",
            ColourScale::diverging("growth a step", 1.0).logarithmic(),
            &[
                ("Exact (order-2 radius)", |site| site.order2_radius),
                ("Measured by resampling", |site| site.measured_radius.value),
            ],
            &bounds[..2],
        ),
        plot(
            "swarms",
            "Real swarms",
            &format!("{}, all landscapes pooled", evidence.label),
            ColourScale::sequential("share of runs").with_range(0.0, 1.0),
            &[
                ("Did not diverge", |site| 1.0 - site.diverged),
                ("Reached the goal", |site| site.succeeded),
            ],
            &bounds,
        ),
    ]
}
