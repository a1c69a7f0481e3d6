//! Runs on a landscape.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use landscape::{Domain, bbob};
use lanes::Seed;
use rayon::prelude::*;
use swarm_core::{Observer, Optimiser, Record, Task, View};

use super::instances::{Instance, Instances};
use super::recorder::Recorder;
use super::runnable::{Context, ReadyCell, Runnable, task};
use super::samples::{SAMPLED_RUNS, sample};
use crate::experiment::{Experiment, Function, LandscapeEntry};
use crate::plan::{Limits, Problem};
use crate::store::{Found, Hit, Minimum, Run};
use crate::{Control, Nature, Result, Supplied};

/// A landscape's instances, with the rules of a run on them.
pub struct Objective {
    instances: Instances,
    pub domain: Domain,
    nature: Nature,
    goal: f64,
    targets: &'static [f64],
    stop_at_goal: bool,
    watch_fate: bool,
}

impl Objective {
    /// `room` is the memory that is left for keeping instances, in bytes.
    pub(super) fn new(
        entry: &LandscapeEntry,
        problem: &Problem,
        experiment: &Experiment,
        room: &mut usize,
    ) -> Result<Self> {
        Ok(Self {
            instances: Instances::of(entry, problem.form(), experiment.seed, room)?,
            domain: entry.domain(problem.dims),
            nature: match &entry.function {
                Function::Supplied(supplied) => supplied.nature,
                _ => Nature::PLAIN,
            },
            goal: problem.goal,
            targets: if entry.function.bbob().is_some() { &*bbob::TARGETS } else { &[] },
            stop_at_goal: experiment.stop_at_goal,
            watch_fate: experiment.watch_fate,
        })
    }

    /// A function that is never called outside `domain`. Its runs stop at `goal`.
    pub(crate) fn boxed(function: Supplied, domain: Domain, goal: f64) -> Self {
        Self {
            instances: Instances::fenced(function.landscape, domain.clone()),
            domain,
            nature: function.nature,
            goal,
            targets: &[],
            stop_at_goal: true,
            watch_fate: false,
        }
    }

    pub(crate) fn is_costly(&self) -> bool {
        self.nature.is_costly
    }

    /// That of the run with this number.
    pub fn instance(&self, run: u32) -> Cow<'_, Arc<Instance>> {
        self.instances.of_run(run)
    }

    /// Makes the instances that are kept now, in parallel, and not when each is first asked for.
    pub(super) fn prepare(&self, control: &Control) -> Result<()> {
        let kept = (0..self.instances.kept() as u32).into_par_iter();
        kept.try_for_each(|run| control.check().map(|()| drop(self.instance(run))))
    }

    pub(crate) fn task<'a>(
        &'a self,
        instance: &'a Instance,
        limits: Limits,
        context: Context<'a>,
    ) -> Task<'a> {
        Task {
            goal: self.goal,
            targets: self.targets,
            stop_at_goal: self.stop_at_goal,
            watch_fate: self.watch_fate,
            early_stop: self.nature.is_deterministic,
            ..task(&*instance.landscape, &self.domain, limits, context)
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
        let instance = self.instance(run);
        let task = Task { watch_fate: false, ..self.task(&instance, cell.limits, context) };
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
        let mut samples = Vec::new();
        let is_sampled = !self.nature.is_deterministic && run < SAMPLED_RUNS;
        let mut observe = |view: &View<'_>| {
            if cell.curves {
                recorder.observe(view);
            }
            if is_sampled {
                sample(view, &mut samples);
            }
        };
        let observer: Option<Observer<'_>> =
            if cell.curves || is_sampled { Some(&mut observe) } else { None };
        let instance = self.instance(run);
        // The observer of a costly function also shows that the run is alive.
        let observes_curves = !is_sampled && !self.nature.is_costly;
        let task = Task { observes_curves, ..self.task(&instance, cell.limits, context) };
        let record = self.carry_out(task, &*cell.optimiser, cell.seed(run), observer, context)?;
        context.done.fetch_add(1, Ordering::Relaxed);
        let goal = record.goal_iteration.zip(record.goal_evaluations);
        let minimum = Minimum {
            best: record.best,
            goal: goal.map(|(iteration, evaluations)| Hit { iteration, evaluations }),
            fate: record.fate,
            outside: record.outside,
            hits: record.hits.as_slice().into(),
            best_curve: recorder.best,
            spread_curve: recorder.spread,
            samples: samples.into(),
        };
        Ok(cell.stored(run, &record, Found::Minimum(minimum)))
    }

    fn objective(&self) -> Option<&Objective> {
        Some(self)
    }
}
