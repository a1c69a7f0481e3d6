//! Runs over time: convergence, spread, and when the goal is reached.

use analysis::Analysis;
use chart::{Axis, Figure, Layer, Line, Panel};

use itertools::Itertools;

use super::{Caption, Plot};

/// A distribution is drawn with at most about this many steps.
const MOST_STEPS: usize = 300;
const PANELS_A_FIGURE: usize = 12;
const BAND: &str = "; median and quartiles";

/// A figure with a line for each of a problem's featured cells.
struct Curves<'a> {
    name: &'a str,
    title: &'a str,
    note: &'a str,
    y: Axis,
}

impl Curves<'_> {
    fn panel(&self, analysis: &Analysis, problem: usize, line: impl Fn(usize) -> Line) -> Panel {
        let layer = |(series, id): (usize, usize)| -> Layer {
            Line { label: analysis.plan.cell(id).title(), series, ..line(id) }.into()
        };
        let layers = analysis.featured_cells(problem).into_iter().enumerate().map(layer).collect();
        Panel { x: Axis::log("evaluations"), y: self.y.clone(), layers, ..Panel::default() }
    }

    fn plot(&self, analysis: &Analysis, problem: usize, line: impl Fn(usize) -> Line) -> Plot {
        let panel = self.panel(analysis, problem, line);
        let caption = Caption::of(analysis).for_problem(analysis.plan.problems[problem].entry);
        let problem = &analysis.plan.problems[problem].title;
        let figure = Figure::new(format!("{} on {problem}", self.title), vec![panel]);
        Plot::new(&[problem, self.name], Figure { subtitle: caption.text() + self.note, ..figure })
    }
}

/// The distance to the least value if that is known, and otherwise the best value itself.
fn convergence(analysis: &Analysis, problem: usize) -> (Curves<'static>, impl Fn(usize) -> Line) {
    let minima = |id: usize| analysis.cells[id].minima();
    let least = analysis.least_value(problem);
    let is_negative = |&id: &usize| minima(id).best_quartiles[0] < 0.0;
    let y = match least {
        Some(_) => Axis::log("best value − least value"),
        None if analysis.featured_cells(problem).iter().any(is_negative) => {
            Axis::linear("best value so far")
        }
        None => Axis::log("best value so far"),
    };
    let line = move |id| {
        let distances = minima(id)
            .best_curve()
            .iter()
            .map(|values| values.map(|value| value - least.unwrap_or(0.0)));
        banded(analysis, id, &distances.collect_vec())
    };
    (Curves { name: "curves", title: "Convergence", note: BAND, y }, line)
}

/// Convergence on each of the first `count` problems.
pub fn of_many(analysis: &Analysis, count: usize) -> Vec<Plot> {
    let panel = |problem: usize| {
        let (curves, line) = convergence(analysis, problem);
        Panel {
            title: analysis.plan.problems[problem].title.clone(),
            ..curves.panel(analysis, problem, line)
        }
    };
    let page = |panels: &[Panel]| {
        let figure = Figure::new("Convergence", panels.into());
        Plot::new(&["curves"], Figure { subtitle: Caption::of(analysis).text() + BAND, ..figure })
    };
    (0..count).map(panel).collect_vec().chunks(PANELS_A_FIGURE).map(page).collect()
}

fn banded(analysis: &Analysis, id: usize, quartiles: &[[f64; 3]]) -> Line {
    let mut line = Line { paths: vec![Vec::new()], ..Line::default() };
    for (checkpoint, &[low, median, high]) in analysis.checkpoints(id).iter().zip(quartiles) {
        let x = checkpoint.evaluations as f64;
        line.paths[0].push([x, median]);
        line.band.push([x, low, high]);
    }
    line
}

pub fn of_selections(analysis: &Analysis, problem: usize) -> Plot {
    let y = Axis::linear("accuracy of the best mask so far");
    Curves { name: "curves", title: "Search accuracy", note: BAND, y }.plot(
        analysis,
        problem,
        |id| Line {
            step: true,
            ..banded(analysis, id, &analysis.cells[id].selections().accuracy_curve)
        },
    )
}

pub fn of_minima(analysis: &Analysis, problem: usize) -> Vec<Plot> {
    let minima = |id: usize| analysis.cells[id].minima();
    let (best, distance) = convergence(analysis, problem);
    let y = Axis::log("distance to the best (domain widths)");
    let spread = Curves { name: "spread", title: "Swarm spread", note: BAND, y };
    let y = Axis::linear("share of runs that have reached the goal").with_range(0.0, 1.0);
    let goal = Curves { name: "goal", title: "Evaluations to the goal", note: "", y };
    let reached = |id| {
        let checkpoints = analysis.checkpoints(id);
        let ends = [0, checkpoints.len() - 1].map(|at| checkpoints[at].evaluations);
        Line { paths: vec![minima(id).reached(ends, MOST_STEPS)], step: true, ..Line::default() }
    };
    vec![
        best.plot(analysis, problem, distance),
        spread.plot(analysis, problem, |id| banded(analysis, id, minima(id).spread_curve())),
        goal.plot(analysis, problem, reached),
    ]
}
