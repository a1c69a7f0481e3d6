//! Makes any one run of a plan.

use std::sync::atomic::{AtomicU64, Ordering};

use lanes::Seed;
use rayon::prelude::*;
use swarm_core::{Observer, Optimiser, Record, Task, View};

use super::recorder::Recorder;
use super::{Functions, Objective, Search, Selector};
use crate::experiment::{Experiment, ProblemEntry};
use crate::plan::Plan;
use crate::store::Run;
use crate::{Control, Error, Result};

/// A plan with its problems ready to be evaluated.
pub struct Engine {
    pub plan: Plan,
    /// One for each problem, in one of the two lists.
    pub objectives: Vec<Objective>,
    selectors: Vec<Selector>,
}

/// What the runs of a cell share.
pub struct ReadyCell {
    pub id: u32,
    pub problem: usize,
    pub optimiser: Box<dyn Optimiser>,
    pub iterations: u64,
    seed: Seed,
}

impl Engine {
    /// Reads the data, compiles the formulas, and draws the shifts and rotations.
    pub fn new(experiment: Experiment, functions: &Functions, control: &Control) -> Result<Self> {
        let (mut selectors, mut datasets) = (Vec::new(), Vec::new());
        for problem in &experiment.problems {
            if let ProblemEntry::Dataset(entry) = problem {
                let (selector, facts) = Selector::load(entry, experiment.seed, control)?;
                selectors.push(selector);
                datasets.push(facts);
            }
        }
        let plan = Plan::new(experiment, datasets)?;
        let objectives = plan.problems.par_iter().filter_map(|problem| {
            match &plan.experiment.problems[problem.entry] {
                ProblemEntry::Landscape(entry) => {
                    Some(Objective::new(entry, problem.dims, plan.experiment.seed, functions))
                }
                ProblemEntry::Dataset(_) => None,
            }
        });
        Ok(Self {
            objectives: control.install(|| objectives.collect::<Result<_>>())?,
            selectors,
            plan,
        })
    }

    pub fn ready(&self, id: u32) -> ReadyCell {
        let cell = self.plan.cell(id as usize);
        let optimiser = cell.optimiser();
        ReadyCell {
            id,
            problem: cell.block.problem,
            iterations: cell.iterations(&*optimiser),
            optimiser,
            seed: cell.seed(),
        }
    }

    /// Whether a cell's landscape is a function that the calling program supplies.
    pub(super) fn is_supplied(&self, cell: u32) -> bool {
        let objective = self.objectives.get(self.plan.block_of(cell as usize).problem);
        objective.is_some_and(|objective| !objective.is_pure)
    }

    /// How much a run adds to the `steps` of [`Self::run`].
    pub(super) fn steps(&self, cell: u32, run: u32) -> u64 {
        if self.selectors.is_empty() {
            return 1;
        }
        let cell = self.ready(cell);
        self.selectors[cell.problem].searches(run) * (cell.iterations + 1)
    }

    pub fn run(
        &self,
        cell: &ReadyCell,
        run: u32,
        steps: &AtomicU64,
        control: &Control,
    ) -> Result<Run> {
        let Experiment { curves, stop_at_goal, .. } = self.plan.experiment;
        if let Some(selector) = self.selectors.get(cell.problem) {
            let (optimiser, seed) = (&*cell.optimiser, cell.seed.child(run.into()));
            let search = Search { optimiser, iterations: cell.iterations, seed, curves, steps };
            return Ok(Run { cell: cell.id, ..selector.run(search, run, control)? });
        }
        let stop_below = stop_at_goal.then_some(self.plan.problems[cell.problem].goal);
        let mut recorder = curves.then(|| Recorder::new(cell.iterations, stop_below));
        let record = match &mut recorder {
            Some(recorder) => {
                self.watch(cell, run, Some(&mut |view: &View<'_>| recorder.observe(view)), control)
            }
            None => self.watch(cell, run, None, control),
        }?;
        let (best_curve, spread_curve) = recorder.map(Recorder::finish).unwrap_or_default();
        steps.fetch_add(1, Ordering::Relaxed);
        let Record { outcome, iterations, evaluations, goal_iteration, best, .. } = record;
        let (cell, outcome) = (cell.id, Some(outcome));
        Ok(Run {
            cell,
            run,
            outcome,
            iterations,
            evaluations,
            goal_iteration,
            best,
            best_curve,
            spread_curve,
            ..Run::default()
        })
    }

    /// Makes a run on a landscape, showing each iteration to `observer`.
    pub fn watch(
        &self,
        cell: &ReadyCell,
        run: u32,
        mut observer: Option<Observer<'_>>,
        control: &Control,
    ) -> Result<Record> {
        let objective = &self.objectives[cell.problem];
        let task = Task {
            landscape: &*objective.landscape,
            domain: &objective.domain,
            iterations: cell.iterations,
            goal: self.plan.problems[cell.problem].goal,
            stop_at_goal: self.plan.experiment.stop_at_goal,
            early_stop: objective.is_pure,
            level: control.level,
            cancel: Some(&control.cancel),
        };
        let seed = cell.seed.child(run.into());
        if objective.is_pure {
            return task.run(&*cell.optimiser, seed, observer).map_err(Error::from);
        }
        let mut observe = |view: &View<'_>| {
            control.listener.pulse();
            observer.iter_mut().for_each(|observer| observer(view));
        };
        task.run(&*cell.optimiser, seed, Some(&mut observe)).map_err(Error::from)
    }
}
