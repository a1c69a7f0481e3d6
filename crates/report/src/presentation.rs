//! What a report shows of each kind of problem.

use analysis::comparison::Contender;
use analysis::rows::Row;
use analysis::{Analysis, CellSummary};
use engine::experiment::{Experiment, ProblemKind};

use crate::datasets::OfDatasets;
use crate::document::Document;
use crate::landscapes::OfLandscapes;
use crate::plot::{Measure, Plot};

/// What the page says of a cell when it is pointed at.
pub struct Tooltip {
    /// Text that recurs from cell to cell.
    pub outcomes: String,
    pub figures: String,
}

pub trait Presentation: Sync {
    /// The results, in the summary.
    fn add_results(&self, document: &mut Document, analysis: &Analysis);

    /// What follows the figures.
    fn add_appendix(&self, _document: &mut Document, _analysis: &Analysis) {}

    /// What is mapped on each problem, and on all side by side.
    fn measures(&self) -> &'static [Measure];
    fn overview_measures(&self, experiment: &Experiment) -> &'static [Measure];

    /// The heading of the figures of each problem, and those figures.
    fn problems_heading(&self) -> &'static str;
    fn problem_plots(&self, analysis: &Analysis, problem: usize) -> Vec<Plot>;

    /// Figures that show the first `count` problems together, in place of each one's own.
    fn plots_of_many(&self, _analysis: &Analysis, _count: usize) -> Vec<Plot> {
        Vec::new()
    }

    fn tooltip(&self, cell: &CellSummary) -> Tooltip;

    /// The columns of an entry in a comparison's details.
    fn contender_columns(&self, contender: &Contender, cell: &CellSummary) -> Row;

    /// What limits a comparison with a paper.
    fn published_caution(&self) -> Option<&'static str> {
        None
    }

    /// How runs are measured, for a methods section.
    fn method(&self, experiment: &Experiment) -> String;
}

pub fn of(analysis: &Analysis) -> &'static dyn Presentation {
    match analysis.plan.experiment.kind {
        ProblemKind::Landscape => &OfLandscapes,
        ProblemKind::Dataset => &OfDatasets,
    }
}
