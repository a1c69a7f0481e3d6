//! A measure over the swept parameters: heatmaps, lines and scatters.

use chart::{Cells, Dots, Figure, Layer, Line, Panel};
use itertools::Itertools;
use swarm_core::Outcome;

use super::measure::Measure;
use super::{Overlays, Plot, axis_of, effort};
use crate::analyse::Analysis;
use crate::analyse::sheet::{Facet, Placed, Plane, Sheet, Sweep};
use crate::text::number;

const PANELS_A_FIGURE: usize = 12;
/// Of one sheet. `cells.csv` has the rest.
pub const MOST_PANELS: usize = 4 * PANELS_A_FIGURE;

pub struct Maps<'a> {
    pub analysis: &'a Analysis,
    pub sweep: &'a Sweep,
    /// Starts the file names, if the experiment has several sweeps.
    pub prefix: &'a str,
    pub overlays: &'a mut Overlays,
}

impl Maps<'_> {
    /// All the problems side by side, in the first panel of each; none if there is only one.
    pub fn overviews(&mut self) -> Vec<Plot> {
        let (analysis, sweep) = (self.analysis, self.sweep);
        let experiment = &analysis.plan.experiment;
        let alike =
            sweep.sheets.iter().filter(|sheet| sheet.axes.len() == sweep.sheets[0].axes.len());
        let sheets = alike.take(PANELS_A_FIGURE).collect_vec();
        let measures: &[(Measure, &str)] =
            match (sheets.len(), experiment.selects_features(), experiment.stop_at_goal) {
                (1, ..) => &[],
                (_, true, _) => &[(Measure::Accuracy, "")],
                (_, _, true) => &[(Measure::Success, "")],
                _ => &[(Measure::Best, ""), (Measure::Success, "success")],
            };
        let overview = |&(measure, suffix): &(Measure, &str)| {
            let panels = sheets.iter().map(|&sheet| {
                let parts = [problem_title(analysis, sheet), sheet.facets[0].title.clone()];
                (sheet, &sheet.facets[0], parts.iter().filter(|part| !part.is_empty()).join(", "))
            });
            let title = format!("{} of {}", measure.words()[1], sweep.label);
            Plot::new(
                &[self.prefix, "overview", suffix],
                self.figure(title, measure, panels.collect()),
            )
        };
        measures.iter().map(overview).collect()
    }

    /// Every measure on one problem.
    pub fn of_sheet(&mut self, sheet: &Sheet) -> Vec<Plot> {
        let experiment = &self.analysis.plan.experiment;
        let measures = if experiment.selects_features() {
            Measure::OF_DATASETS
        } else {
            Measure::OF_LANDSCAPES
        };
        let pages = sheet.facets[..sheet.facets.len().min(MOST_PANELS)].chunks(PANELS_A_FIGURE);
        let plot = |(&measure, facets): (&Measure, &[Facet])| {
            let [name, title, _] = measure.words();
            let title =
                format!("{title}: {} on {}", self.sweep.label, problem_title(self.analysis, sheet));
            let panels = facets.iter().map(|facet| (sheet, facet, facet.title.clone())).collect();
            Plot::new(
                &[self.prefix, experiment.problems[sheet.problem].label(), name],
                self.figure(title, measure, panels),
            )
        };
        measures.iter().cartesian_product(pages).map(plot).collect()
    }

    fn figure(
        &mut self,
        title: String,
        measure: Measure,
        panels: Vec<(&Sheet, &Facet, String)>,
    ) -> Figure {
        let mut cells = panels.iter().flat_map(|(_, facet, _)| &facet.cells);
        let negative = cells.any(|placed| measure.of(&self.analysis.cells[placed.cell]) < 0.0);
        let axes = &panels[0].0.axes;
        let band = if axes.len() == 1 && !axes[0].is_drawn() { measure.band() } else { "" };
        let blank = if matches!(measure, Measure::Iterations | Measure::Ert) {
            "; no data without a success"
        } else {
            ""
        };
        let hidden =
            if panels[0].0.has_hidden_draws { "; other parameters are drawn too" } else { "" };
        Figure {
            subtitle: effort(self.analysis) + band + blank + hidden,
            colour: (axes.len() == 2).then(|| measure.colour(negative)),
            ..Figure::new(
                title,
                panels
                    .into_iter()
                    .map(|(sheet, facet, title)| Panel {
                        title,
                        ..self.panel(sheet, facet, measure, negative)
                    })
                    .collect(),
            )
        }
    }

    fn panel(&mut self, sheet: &Sheet, facet: &Facet, measure: Measure, negative: bool) -> Panel {
        let x = axis_of(&sheet.axes[0]);
        let Some(y) = sheet.axes.get(1) else {
            return Panel {
                x,
                y: measure.axis(negative),
                layers: self.lines(sheet, facet, measure),
                ..Panel::default()
            };
        };
        let value = |placed: &Placed| measure.of(&self.analysis.cells[placed.cell]);
        let cells = facet.cells.iter();
        let mut layers: Vec<Layer> = vec![if y.is_drawn() {
            let (points, ids) = cells.clone().map(|placed| (placed.at, placed.cell as u32)).unzip();
            Dots { points, ids, values: cells.clone().map(value).collect(), ..Dots::default() }
                .into()
        } else {
            let in_order = cells.clone().sorted_by_key(|placed| (placed.index[1], placed.index[0]));
            let (values, ids) =
                in_order.map(|placed| (value(placed), Some(placed.cell as u32))).unzip();
            Cells {
                xs: sheet.axes[0].coordinates(),
                ys: y.coordinates(),
                values,
                ids,
                texts: Vec::new(),
            }
            .into()
        }];
        if let Some(plane) = Plane::of(&self.analysis.plan, sheet, facet) {
            layers.extend(self.overlays.over(plane, &sheet.axes, cells.map(|placed| placed.at)));
        }
        Panel { x, y: axis_of(y), layers, ..Panel::default() }
    }

    /// One swept parameter: a line with its interval, or dots if it is drawn.
    fn lines(&self, sheet: &Sheet, facet: &Facet, measure: Measure) -> Vec<Layer> {
        let cells = facet.cells.iter().sorted_by(|a, b| a.at[0].total_cmp(&b.at[0])).collect_vec();
        let layer = |label: &str, series: usize, value: &dyn Fn(usize) -> [f64; 3]| -> Layer {
            let (label, ids) =
                (label.into(), cells.iter().map(|placed| placed.cell as u32).collect());
            let points = cells.iter().map(|placed| [placed.at[0], value(placed.cell)[1]]).collect();
            if sheet.axes[0].is_drawn() {
                return Dots { label, series, points, ids, values: Vec::new() }.into();
            }
            let band = cells
                .iter()
                .map(|placed| [placed.at[0], value(placed.cell)[0], value(placed.cell)[2]])
                .collect();
            Line {
                label,
                series,
                paths: vec![points],
                band,
                markers: cells.len() <= 60,
                ids,
                ..Line::default()
            }
            .into()
        };
        let summaries = &self.analysis.cells;
        if measure != Measure::Failure {
            return vec![layer("", 0, &|cell| measure.with_band(&summaries[cell]))];
        }
        let share = |outcome: Outcome| {
            layer(outcome.name(), outcome as usize, &|cell| {
                [f64::NAN, summaries[cell].share(outcome), f64::NAN]
            })
        };
        Outcome::ALL.into_iter().skip(1).map(share).collect()
    }
}

/// The label, with the dimensions and the goal if the sheet has one of each.
fn problem_title(analysis: &Analysis, sheet: &Sheet) -> String {
    match analysis
        .plan
        .problems
        .iter()
        .filter(|problem| problem.entry == sheet.problem)
        .exactly_one()
    {
        Ok(problem) if problem.goal.is_finite() => {
            format!("{}, {}-D, goal {}", problem.label, problem.dims, number(problem.goal))
        }
        _ => analysis.plan.experiment.problems[sheet.problem].label().into(),
    }
}
