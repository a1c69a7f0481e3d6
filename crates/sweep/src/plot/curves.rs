//! Runs over time: convergence, spread, and when the goal is reached.

use chart::{Axis, Figure, Layer, Line, Panel};
use itertools::Itertools;

use super::{Plot, effort};
use crate::analyse::statistics::sorted;
use crate::analyse::{Analysis, Detail, Sample};

/// A distribution is drawn with at most about this many steps.
const MOST_STEPS: usize = 300;

/// The curves of a problem's featured cells.
pub fn plots(analysis: &Analysis, problem: usize) -> Vec<Plot> {
    let cells = analysis.featured_cells(problem);
    let name = &analysis.plan.problems[problem].title;
    let plot = |file, title: &str, note: &str, x, y, line: &dyn Fn(usize, &Detail) -> Line| {
        let layer = |(series, &id): (usize, &usize)| -> Layer {
            Line {
                label: analysis.plan.cell(id).title(),
                series,
                ..line(id, analysis.cells[id].detail())
            }
            .into()
        };
        let panel = Panel {
            x,
            y,
            layers: cells.iter().enumerate().map(layer).collect(),
            ..Panel::default()
        };
        Plot::new(
            &[name, file],
            Figure {
                subtitle: effort(analysis) + note,
                ..Figure::new(format!("{title} on {name}"), vec![panel])
            },
        )
    };
    let banded = |id: usize, quartiles: &[[f64; 3]]| {
        let points = analysis
            .curve_points(id)
            .into_iter()
            .zip(quartiles)
            .map(|((_, evaluations), q)| (evaluations as f64, q));
        let (path, band) =
            points.map(|(x, &[low, median, high])| ([x, median], [x, low, high])).unzip();
        Line { paths: vec![path], band, ..Line::default() }
    };
    let (band, evaluations) = ("; median and quartiles", || Axis::log("evaluations"));
    let best = |id, detail: &Detail| banded(id, &detail.best_curve);
    if analysis.plan.experiment.selects_features() {
        let by_iteration = |id, detail: &Detail| Line { step: true, ..best(id, detail) };
        return vec![plot(
            "curves",
            "Search accuracy",
            band,
            evaluations(),
            Axis::linear("accuracy of the best mask so far"),
            &by_iteration,
        )];
    }
    let negative = cells.iter().any(|&id| analysis.cells[id].best_quartiles[0] < 0.0);
    let value =
        if negative { Axis::linear("best value so far") } else { Axis::log("best value so far") };
    let distribution = |id, detail: &Detail| {
        let points = analysis.curve_points(id);
        Line {
            paths: vec![reached(&detail.samples, [points[0].1, points[points.len() - 1].1])],
            step: true,
            ..Line::default()
        }
    };
    vec![
        plot("curves", "Convergence", band, evaluations(), value, &best),
        plot(
            "spread",
            "Swarm spread",
            band,
            evaluations(),
            Axis::log("distance to the best (domain widths)"),
            &|id, detail| banded(id, &detail.spread_curve),
        ),
        plot(
            "goal",
            "Evaluations to the goal",
            "",
            evaluations(),
            Axis::linear("share of runs that have reached the goal").with_range(0.0, 1.0),
            &distribution,
        ),
    ]
}

/// The share of runs that have reached the goal, from the `first` evaluations to the `last`.
fn reached(samples: &[Sample], [first, last]: [u64; 2]) -> Vec<[f64; 2]> {
    let times =
        sorted(samples.iter().map(Sample::evaluations_to_goal).filter(|time| time.is_finite()));
    let marks = times.iter().copied().step_by(times.len() / MOST_STEPS + 1);
    let share = |time: f64| {
        [time, times.partition_point(|&reached| reached <= time) as f64 / samples.len() as f64]
    };
    [first as f64].into_iter().chain(marks).chain([last as f64]).dedup().map(share).collect()
}
