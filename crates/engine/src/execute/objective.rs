//! Runs on a landscape.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use landscape::{Domain, Fault, Fenced, Landscape, Layout, Request, Transform};
use lanes::Seed;
use swarm_core::{Observer, Optimiser, Record, Task, View};

use super::recorder::Recorder;
use super::runnable::{Context, ReadyCell, Runnable, task};
use crate::experiment::{Experiment, Function, LandscapeEntry};
use crate::plan::{Limits, Problem};
use crate::store::{Found, Hit, Minimum, Run};
use crate::{Error, Nature, Result, Supplied};

/// A landscape that can be evaluated, with the rules of a run on it.
pub struct Objective {
    pub landscape: Box<dyn Landscape>,
    pub domain: Domain,
    /// If it is shifted or rotated.
    pub transform: Option<Transform>,
    nature: Nature,
    goal: f64,
    stop_at_goal: bool,
    watch_fate: bool,
}

struct Shared(Arc<dyn Landscape>);

impl Landscape for Shared {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        self.0.evaluate(request)
    }

    fn scratch_len(&self, layout: Layout) -> usize {
        self.0.scratch_len(layout)
    }

    fn reach(&self, value: f64) -> f64 {
        self.0.reach(value)
    }
}

impl Objective {
    pub(super) fn new(
        entry: &LandscapeEntry,
        problem: &Problem,
        experiment: &Experiment,
    ) -> Result<Self> {
        let mut nature = Nature::PLAIN;
        let mut landscape = match &entry.function {
            Function::Builtin(builtin) => builtin.build(problem.dims),
            Function::Formula { parsed, .. } => parsed.build(problem.dims).map_err(Error::input)?,
            Function::Supplied(supplied) => {
                nature = supplied.nature;
                Box::new(Shared(supplied.landscape.clone()))
            }
            Function::Absent(version) => {
                return Err(Error::input(format!(
                    "the landscape {} is another program's ({version}), and cannot be called from \
                     here; run it from that program",
                    entry.label
                )));
            }
        };
        let domain = Domain::cube(entry.domain, problem.dims);
        let transform = entry.transform(problem.dims, experiment.seed);
        if let Some(transform) = &transform {
            let builtin = entry.function.builtin();
            landscape = if builtin.map_or(!entry.fenced, |builtin| builtin.optimum_is_global) {
                transform.apply(landscape)
            } else {
                transform.apply_confined(landscape)
            };
        }
        if entry.fenced {
            landscape = Box::new(Fenced { inner: landscape, domain: domain.clone() });
        }
        Ok(Self {
            landscape,
            domain,
            transform,
            nature,
            goal: problem.goal,
            stop_at_goal: experiment.stop_at_goal,
            watch_fate: experiment.watch_fate,
        })
    }

    /// A function that is never called outside `domain`. Its runs stop at `goal`.
    pub(crate) fn boxed(function: Supplied, domain: Domain, goal: f64) -> Self {
        let inner = Box::new(Shared(function.landscape));
        Self {
            landscape: Box::new(Fenced { inner, domain: domain.clone() }),
            domain,
            transform: None,
            nature: function.nature,
            goal,
            stop_at_goal: true,
            watch_fate: false,
        }
    }

    pub(crate) fn task<'a>(&'a self, limits: Limits, context: Context<'a>) -> Task<'a> {
        Task {
            goal: self.goal,
            stop_at_goal: self.stop_at_goal,
            watch_fate: self.watch_fate,
            early_stop: self.nature.is_deterministic,
            ..task(&*self.landscape, &self.domain, limits, context)
        }
    }

    /// Runs a [task](Self::task), and keeps the listener informed if the function is costly.
    pub(crate) fn carry_out(
        &self,
        task: Task<'_>,
        optimiser: &dyn Optimiser,
        seed: Seed,
        mut observer: Option<Observer<'_>>,
        context: Context<'_>,
    ) -> Result<Record> {
        if !self.nature.is_costly {
            return Ok(task.run(optimiser, seed, observer)?);
        }
        let mut observe = |view: &View<'_>| {
            context.listener.pulse();
            if let Some(observer) = &mut observer {
                observer(view);
            }
        };
        Ok(task.run(optimiser, seed, Some(&mut observe))?)
    }

    /// Makes a run as far as it is recorded, showing each iteration to `observer`.
    pub(crate) fn watch(
        &self,
        cell: &ReadyCell,
        run: u32,
        observer: Observer<'_>,
        context: Context<'_>,
    ) -> Result<Record> {
        let task = Task { watch_fate: false, ..self.task(cell.limits, context) };
        self.carry_out(task, &*cell.optimiser, cell.seed(run), Some(observer), context)
    }
}

impl Runnable for Objective {
    fn nature(&self) -> Nature {
        self.nature
    }

    fn work(&self, _run: u32) -> u64 {
        1
    }

    fn run(&self, cell: &ReadyCell, run: u32, context: Context<'_>) -> Result<Run> {
        let mut recorder = Recorder::new(cell.limits);
        let mut observe = |view: &View<'_>| recorder.observe(view);
        let observer: Option<Observer<'_>> = if cell.curves { Some(&mut observe) } else { None };
        let task = self.task(cell.limits, context);
        let record = self.carry_out(task, &*cell.optimiser, cell.seed(run), observer, context)?;
        context.done.fetch_add(1, Ordering::Relaxed);
        let goal = record.goal_iteration.zip(record.goal_evaluations);
        let minimum = Minimum {
            best: record.best,
            goal: goal.map(|(iteration, evaluations)| Hit { iteration, evaluations }),
            fate: record.fate,
            outside: record.outside,
            best_curve: recorder.best,
            spread_curve: recorder.spread,
        };
        Ok(cell.stored(run, &record, Found::Minimum(minimum)))
    }

    fn objective(&self) -> Option<&Objective> {
        Some(self)
    }
}
