//! How the algorithms of one setting each fare as the dimensions grow.

use analysis::{Analysis, Criterion};
use chart::{Axis, Figure, Line, Panel};
use itertools::Itertools;

use super::{Caption, Measure, Plot};

const PANELS_A_FIGURE: usize = 12;
const MOST_FIGURES: usize = 10;

/// A panel for each landscape that has several dimensions, and values in more than one of them.
pub fn plots(analysis: &Analysis) -> Vec<Plot> {
    let plan = &analysis.plan;
    let measure =
        if analysis.criterion() == Criterion::BestValue { Measure::Best } else { Measure::Ert };
    let landscape =
        |&at: &usize| (plan.problems[at].entry, plan.problems[at].shift, plan.problems[at].rotate);
    let landscapes = (0..plan.problems.len()).into_group_map_by(landscape).into_values().sorted();
    let panels =
        landscapes.filter_map(|problems| panel(&problems, measure, analysis)).collect_vec();
    let gaps = if measure == Measure::Ert { "; no point without a success" } else { "" };
    let page = |panels: &[Panel]| {
        let figure =
            Figure::new(format!("{} against the dimensions", measure.words().title), panels.into());
        Plot::new(
            &["dimensions"],
            Figure { subtitle: Caption::of(analysis).text() + gaps, ..figure },
        )
    };
    panels.chunks(PANELS_A_FIGURE).take(MOST_FIGURES).map(page).collect()
}

fn panel(problems: &[usize], measure: Measure, analysis: &Analysis) -> Option<Panel> {
    let plan = &analysis.plan;
    let problems = problems.iter().copied().sorted_by_key(|&at| plan.problems[at].dims);
    let dims = problems.clone().map(|at| plan.problems[at].dims as f64).collect_vec();
    // A scale over so few would have ticks between them.
    let is_narrow = dims[dims.len() - 1] < 5.0 * dims[0] && dims[0] < 10.0;
    let along = |problem: usize| match plan.problems[problem].dims as f64 {
        own if is_narrow => dims.partition_point(|&other| other < own) as f64,
        own => own,
    };
    let blocks =
        problems.clone().flat_map(|at| plan.blocks_on(at)).filter(|block| block.cells.len() == 1);
    let line = |(algorithm, cells): (usize, Vec<usize>)| {
        let point =
            |&id: &usize| [along(plan.block_of(id).problem), measure.of(&analysis.cells[id])];
        Line {
            label: plan.experiment.algorithms[algorithm].label.clone(),
            series: algorithm,
            paths: vec![cells.iter().map(point).collect()],
            markers: true,
            ids: cells.iter().map(|&id| id as u32).collect(),
            ..Line::default()
        }
    };
    let by_algorithm = blocks.map(|block| (block.algorithm, block.cells.start)).into_group_map();
    let lines = by_algorithm.into_iter().sorted().map(line).collect_vec();
    let points =
        lines.iter().flat_map(|line| &line.paths[0]).filter(|[_, value]| value.is_finite());
    if points.clone().map(|[dims, _]| dims).all_equal() {
        return None;
    }
    let first = &plan.problems[problems.clone().next()?];
    let x = if is_narrow {
        Axis::categories("dimensions", dims.iter().map(f64::to_string).collect())
    } else {
        Axis::log("dimensions").with_range(dims[0] / 1.2, dims[dims.len() - 1] * 1.2)
    };
    Some(Panel {
        title: first.title_without_dims(),
        x,
        y: measure.axis(points.clone().any(|[_, value]| *value < 0.0)),
        layers: lines.into_iter().map(Into::into).collect(),
    })
}
