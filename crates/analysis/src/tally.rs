//! Reduces a sorted stream of runs to a summary of each cell, holding one cell's runs at a time.

use std::sync::LazyLock;

use engine::experiment::ProblemKind;
use engine::plan::Plan;
use engine::schedule::Schedule;
use engine::store::{Found, Run};

use crate::minima::MinimaTally;
use crate::selections::SelectionsTally;
use crate::statistics::{quartiles, sorted};
use crate::{FEW_CELLS, Minima, Selections};

/// A cell's curves are drawn from its first runs, up to this many.
pub const MOST_CURVE_RUNS: usize = 10_000;

#[derive(Clone, Debug)]
pub struct CellSummary {
    pub runs: u64,
    /// The evaluations of iteration 0; 0 without a run.
    pub population: u64,
    figures: Figures,
}

#[derive(Clone, Debug)]
enum Figures {
    Minima(Minima),
    Selections(Box<Selections>),
}

impl CellSummary {
    /// Of its runs on a landscape; a data set has none.
    pub fn minima(&self) -> &Minima {
        static NONE: LazyLock<Minima> = LazyLock::new(|| MinimaTally::default().finish(false));
        match &self.figures {
            Figures::Minima(minima) => minima,
            Figures::Selections(_) => &NONE,
        }
    }

    /// Of its runs on a data set; a landscape has none.
    pub fn selections(&self) -> &Selections {
        static NONE: LazyLock<Selections> = LazyLock::new(|| SelectionsTally::default().finish());
        match &self.figures {
            Figures::Selections(selections) => selections,
            Figures::Minima(_) => &NONE,
        }
    }

    pub fn successes(&self) -> u64 {
        self.minima().successes()
    }
}

/// One curve of each of a cell's first runs.
#[derive(Default)]
pub(crate) struct Curves(Vec<Vec<f64>>);

impl Curves {
    pub fn add(&mut self, curve: &[f64]) {
        if !curve.is_empty() && self.0.len() < MOST_CURVE_RUNS {
            self.0.push(curve.into());
        }
    }

    /// The quartiles at each checkpoint.
    pub fn quartiles(&self) -> Vec<[f64; 3]> {
        let at = |at: usize| self.0.iter().filter_map(move |curve| curve.get(at).copied());
        (0..self.0.first().map_or(0, Vec::len)).map(|point| quartiles(&sorted(at(point)))).collect()
    }
}

pub struct Tally<'a> {
    plan: &'a Plan,
    schedule: &'a Schedule,
    cells: Vec<CellSummary>,
    /// The cell after those.
    open: OpenCell,
    has_bbob: bool,
}

#[derive(Default)]
struct OpenCell {
    runs: u64,
    population: u64,
    minima: MinimaTally,
    selections: SelectionsTally,
}

impl<'a> Tally<'a> {
    pub fn new(plan: &'a Plan, schedule: &'a Schedule) -> Self {
        Self {
            plan,
            schedule,
            cells: Vec::with_capacity(plan.cell_count()),
            open: OpenCell::default(),
            has_bbob: plan.has_bbob(),
        }
    }

    /// Runs come sorted by cell. Any beyond the schedule do not count, nor do a race's fresh ones.
    pub fn add(&mut self, run: &Run) {
        if run.run >= self.schedule.runs_of(run.cell as usize) {
            return;
        }
        self.close_cells_before(run.cell as usize);
        self.open.runs += 1;
        self.open.population = run.population;
        match &run.found {
            Found::Minimum(minimum) => {
                let has_targets = self.has_bbob
                    && self.plan.bbob(self.plan.block_of(run.cell as usize).problem).is_some();
                self.open.minima.add(minimum, run.evaluations, has_targets);
            }
            Found::Selection(selection) => self.open.selections.add(selection, run.evaluations),
        }
    }

    pub fn finish(mut self) -> Vec<CellSummary> {
        self.close_cells_before(self.plan.cell_count());
        self.cells
    }

    fn close_cells_before(&mut self, cell: usize) {
        let experiment = &self.plan.experiment;
        while self.cells.len() < cell {
            let OpenCell { runs, population, minima, selections } = std::mem::take(&mut self.open);
            let is_one_of_few = self.plan.block_of(self.cells.len()).cells.len() <= FEW_CELLS;
            let figures = match experiment.kind {
                ProblemKind::Landscape => {
                    Figures::Minima(minima.finish(is_one_of_few || experiment.curves))
                }
                ProblemKind::Dataset => Figures::Selections(Box::new(selections.finish())),
            };
            self.cells.push(CellSummary { runs, population, figures });
        }
    }
}
