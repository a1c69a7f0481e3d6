//! Makes stored runs again, this time watching them.

use std::path::Path;

use itertools::Itertools;
use swarm_core::{Observer, Record, View};

use crate::execute::{Engine, Functions};
use crate::store::{Folder, Run};
use crate::table::{Row, row};
use crate::{Control, Error, Result};

/// A trace holds every iteration up to this many, and is thinned evenly beyond.
const MOST_STEPS: u64 = 100_000;
/// In two dimensions, this many members are followed for this many iterations.
const PATH_MEMBERS: usize = 30;
const PATH_ITERATIONS: u64 = 200;

/// A results folder whose runs this program can make again.
pub struct Replayer {
    pub folder: Folder,
    pub engine: Engine,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub iteration: u64,
    pub best: f64,
    pub spread: f64,
    /// In two dimensions.
    pub best_position: Option<[f64; 2]>,
}

#[derive(Clone, Debug)]
pub struct Trace {
    pub record: Record,
    pub steps: Vec<Step>,
    /// In two dimensions, the early path of each of the first members.
    pub paths: Vec<Vec<[f64; 2]>>,
}

impl Replayer {
    pub fn open(path: &Path, functions: &Functions, control: &Control) -> Result<Self> {
        let folder = Folder::read_only(path)?;
        folder.require_current_numerics()?;
        let experiment = folder.plan()?.experiment;
        if experiment.selects_features() {
            let path = path.display();
            return Err(Error::Input(format!(
                "{path} holds feature selections, and only runs on landscapes are replayed; see its report.html"
            )));
        }
        Ok(Self { engine: Engine::new(experiment, functions, control)?, folder })
    }

    pub fn require_cell(&self, cell: u64) -> Result<()> {
        match self.engine.plan.cell_count() as u64 {
            cells if cell < cells => Ok(()),
            cells => Err(Error::Input(format!(
                "there is no cell {cell}; the cells are 0 to {}, as cells.csv lists them",
                cells - 1
            ))),
        }
    }

    pub fn find(&self, cell: u64, run: u64, control: &Control) -> Result<Run> {
        self.require_cell(cell)?;
        let found = self
            .folder
            .runs(control)?
            .filter_ok(|stored| (u64::from(stored.cell), u64::from(stored.run)) == (cell, run))
            .next();
        found.unwrap_or_else(|| match u64::from(self.engine.plan.experiment.runs) {
            runs if run < runs => Err(Error::Input(format!(
                "run {run} of cell {cell} has not been made yet; `sweep run` finishes the folder"
            ))),
            runs => {
                Err(Error::Input(format!("there is no run {run}; the runs are 0 to {}", runs - 1)))
            }
        })
    }

    /// Makes a run again, through every iteration, and checks that it ends as recorded.
    pub fn watch(&self, stored: &Run, observer: Observer<'_>, control: &Control) -> Result<Record> {
        let record = self.engine.watch(
            &self.engine.ready(stored.cell),
            stored.run,
            Some(observer),
            control,
        )?;
        let (was, is) = (
            (stored.outcome, stored.iterations, stored.best),
            (Some(record.outcome), record.iterations, record.best),
        );
        if was == is {
            return Ok(record);
        }
        Err(Error::Failure(format!(
            "run {} of cell {} does not end as recorded: it was {} with {} after {} iterations, and is now {} with {} after {}",
            stored.run,
            stored.cell,
            stored.outcome_name(),
            was.2,
            was.1,
            record.outcome.name(),
            is.2,
            is.1
        )))
    }

    pub fn trace(&self, stored: &Run, control: &Control) -> Result<Trace> {
        let stride = stored.iterations.div_ceil(MOST_STEPS).max(1);
        let (mut steps, mut paths) = (Vec::new(), Vec::new());
        let mut observe = |view: &View<'_>| {
            let (iteration, best_position) =
                (view.iteration, view.evaluator.best_position().try_into().ok());
            if iteration.is_multiple_of(stride) || iteration == stored.iterations {
                steps.push(Step {
                    iteration,
                    best: view.evaluator.best(),
                    spread: view.spread(),
                    best_position,
                });
            }
            if best_position.is_some() && iteration <= PATH_ITERATIONS {
                paths.resize(view.positions.layout.count.min(PATH_MEMBERS), Vec::new());
                for (member, path) in paths.iter_mut().enumerate() {
                    path.extend(view.positions.point(member).collect_array::<2>());
                }
            }
        };
        let record = self.watch(stored, &mut observe, control)?;
        Ok(Trace { record, steps, paths })
    }
}

impl Trace {
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let population = self.record.evaluations / (self.record.iterations + 1);
        self.steps.iter().map(move |step| {
            let mut row = row!["iteration" => step.iteration, "evaluations" => (step.iteration + 1) * population];
            row.extend(row!["best" => step.best, "spread" => step.spread]);
            row.extend(step.best_position.into_iter().flat_map(|[x1, x2]| row!["best_x1" => x1, "best_x2" => x2]));
            row
        })
    }
}
