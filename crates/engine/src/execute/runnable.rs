//! What landscapes and data sets have in common: each makes its own runs.

use std::sync::atomic::{AtomicBool, AtomicU64};

use landscape::{Domain, Landscape};
use lanes::{Level, Seed};
use swarm_core::{Optimiser, Record, Task};

use super::Objective;
use crate::plan::Limits;
use crate::store::{Found, Run};
use crate::{Control, Listener, Nature, Result};

/// A problem that is ready to be evaluated.
pub(super) trait Runnable: Send + Sync {
    fn nature(&self) -> Nature;

    /// How much run number `run` adds to [`Context::done`].
    fn work(&self, run: u32) -> u64;

    fn run(&self, cell: &ReadyCell, run: u32, context: Context<'_>) -> Result<Run>;

    /// Only runs on a landscape can be watched.
    fn objective(&self) -> Option<&Objective> {
        None
    }
}

/// How one run is carried out.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub level: Level,
    pub stop: &'a AtomicBool,
    pub listener: &'a dyn Listener,
    /// Counts the work that is done, for a progress bar.
    pub done: &'a AtomicU64,
}

impl<'a> Context<'a> {
    pub fn new(control: &'a Control, done: &'a AtomicU64) -> Self {
        Self { level: control.level, stop: &control.cancel, listener: &*control.listener, done }
    }
}

/// What the runs of a cell share.
pub struct ReadyCell {
    pub id: u32,
    pub problem: usize,
    pub optimiser: Box<dyn Optimiser>,
    pub limits: Limits,
    pub(super) seeds: Vec<Seed>,
    pub(super) curves: bool,
}

impl ReadyCell {
    pub(super) fn seed(&self, run: u32) -> Seed {
        self.seeds[run as usize % self.seeds.len()].child(run.into())
    }

    pub(super) fn stored(&self, run: u32, record: &Record, found: Found) -> Run {
        Run {
            cell: self.id,
            run,
            iterations: record.iterations,
            evaluations: record.evaluations,
            population: record.population,
            found,
        }
    }
}

/// A task with no goal.
pub(super) fn task<'a>(
    landscape: &'a dyn Landscape,
    domain: &'a Domain,
    limits: Limits,
    context: Context<'a>,
) -> Task<'a> {
    Task {
        evaluations: limits.evaluations,
        level: context.level,
        cancel: Some(context.stop),
        ..Task::new(landscape, domain, limits.iterations)
    }
}
