//! Which features were chosen, and how the held-out rows were classified.

use chart::{Axis, Bars, Cells, ColourScale, Figure, Panel};
use itertools::Itertools;

use super::Plot;
use crate::analyse::Analysis;

/// A wide table shows its most chosen features only.
const MOST_FEATURES: usize = 30;

/// How often each feature was chosen, by the runs and by the outer folds of the featured cells.
pub fn frequency(analysis: &Analysis, problem: usize) -> Plot {
    let facts = &analysis.plan.datasets[problem];
    let details = analysis
        .featured_cells(problem)
        .into_iter()
        .map(|id| analysis.cells[id].detail())
        .collect_vec();
    let of_runs =
        details.iter().flat_map(|detail| &detail.selections).map(|(_, mask)| mask).collect_vec();
    let of_folds = details
        .iter()
        .flat_map(|detail| &detail.nested)
        .flat_map(|nested| &nested.masks)
        .collect_vec();
    let times = |masks: &[&String], feature: usize| {
        masks.iter().filter(|mask| mask.as_bytes().get(feature) == Some(&b'1')).count()
    };
    let by_use = (0..facts.features.len()).sorted_by_cached_key(|&feature| {
        std::cmp::Reverse(times(&of_runs, feature) + times(&of_folds, feature))
    });
    let shown = by_use.take(MOST_FEATURES).collect_vec();
    let bars = |(series, (masks, what)): (usize, (&Vec<&String>, &str))| {
        let values = shown
            .iter()
            .map(|&feature| times(masks, feature) as f64 / masks.len() as f64)
            .collect();
        Bars { label: crate::text::count(masks.len(), what), series, values }.into()
    };
    let groups = [(&of_folds, "outer fold"), (&of_runs, "whole-table run")].into_iter().enumerate();
    let panel = Panel {
        x: Axis::linear("share of searches that chose it").with_range(0.0, 1.0),
        y: Axis::categories(
            "",
            shown.iter().map(|&feature| facts.features[feature].clone()).collect(),
        ),
        layers: groups.filter(|(_, (masks, _))| !masks.is_empty()).map(bars).collect(),
        ..Panel::default()
    };
    let subtitle = if shown.len() < facts.features.len() {
        format!("the {} most chosen of {}", shown.len(), facts.features.len())
    } else {
        String::new()
    };
    Plot::new(
        &[&facts.label, "chosen"],
        Figure {
            subtitle,
            ..Figure::new(format!("Features chosen on {}", facts.label), vec![panel])
        },
    )
}

/// The confusion matrix of each featured cell's first nested estimate, if any has one.
pub fn confusion(analysis: &Analysis, problem: usize) -> Option<Plot> {
    let facts = &analysis.plan.datasets[problem];
    let places = (0..facts.classes.len()).map(|class| class as f64).collect_vec();
    let panel = |id: usize| {
        let confusion = &analysis.cells[id].detail().nested.first()?.confusion;
        let shares = |row: &Vec<u32>| {
            row.iter()
                .map(|&rows| f64::from(rows) / f64::from(row.iter().sum::<u32>()))
                .collect_vec()
        };
        let (values, texts) = (
            confusion.iter().flat_map(shares).collect(),
            confusion.iter().flatten().map(u32::to_string).collect(),
        );
        Some(Panel {
            title: analysis.plan.cell(id).title(),
            x: Axis::categories("predicted", facts.classes.clone()),
            y: Axis::categories("true class", facts.classes.clone()),
            layers: vec![
                Cells { xs: places.clone(), ys: places.clone(), values, texts, ids: Vec::new() }
                    .into(),
            ],
        })
    };
    let panels = Some(analysis.featured_cells(problem).into_iter().filter_map(panel).collect_vec())
        .filter(|panels| !panels.is_empty())?;
    let figure = Figure {
        subtitle: "held-out rows of the nested cross-validation".into(),
        colour: Some(ColourScale::sequential("share of the true class").with_range(0.0, 1.0)),
        ..Figure::new(format!("Confusion on {}", facts.label), panels)
    };
    Some(Plot::new(&[&facts.label, "confusion"], figure))
}
