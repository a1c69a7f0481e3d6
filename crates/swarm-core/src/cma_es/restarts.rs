//! A run of CMA-ES: one strategy after another, until the budget is spent.

use landscape::{Batch, Fault, Layout};
use lanes::{Aligned, Seed};

use super::CmaEs;
use super::strategy::Strategy;
use crate::{Evaluator, MAX_PARTICLES, Search, Task};

/// Points times dimensions, beyond which a population does not grow. That many take 64 MB.
const MOST_COORDINATES: usize = 2_000_000;

pub(super) struct Restarts<'a> {
    cma: &'a CmaEs,
    task: &'a Task<'a>,
    seed: Seed,
    strategy: Strategy<'a>,
    points: Batch,
    /// +∞, as every point is ranked.
    ceilings: Aligned<f64>,
    first_size: usize,
    next_size: usize,
}

impl<'a> Restarts<'a> {
    pub fn new(cma: &'a CmaEs, task: &'a Task<'a>, layout: Layout, seed: Seed) -> Self {
        let mut strategy = Strategy::new(cma, task, task.guess, layout.count, seed.child(0));
        let mut points = lower_corners(task, layout);
        strategy.sample(&mut points);
        task.guess.inspect(|guess| points.set_point(0, guess));
        Self {
            cma,
            task,
            seed,
            strategy,
            points,
            ceilings: layout.per_point(f64::INFINITY),
            first_size: layout.count,
            next_size: layout.count,
        }
    }

    fn grown_size(&self) -> usize {
        let size = self.strategy.offspring();
        if self.task.evaluations == u64::MAX {
            return size;
        }
        let most = MAX_PARTICLES.min(MOST_COORDINATES / self.task.domain.dims());
        ((size as f64 * self.cma.growth).round() as usize).min(most).max(size)
    }
}

/// Room for points, in which the coordinates that are not searched are already right.
fn lower_corners(task: &Task<'_>, layout: Layout) -> Batch {
    Batch::from_fn(layout, |_, dim| task.domain.sides[dim][0])
}

impl Search for Restarts<'_> {
    fn positions(&self) -> &Batch {
        &self.points
    }

    fn next_population(&self) -> usize {
        self.next_size
    }

    fn member_values<'a>(&'a self, evaluator: &'a Evaluator<'_>) -> &'a [f64] {
        &evaluator.values()[..self.points.layout().count]
    }

    fn step(&mut self, iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault> {
        // A guess took the place of a drawn point, so that generation teaches nothing.
        if iteration == 1 && self.task.guess.is_none() {
            // This step's size is promised, so a restart must wait until the next.
            self.strategy.learn(&evaluator.values()[..self.first_size]);
        }
        let layout = Layout { count: self.next_size, ..self.points.layout() };
        if layout.count != self.points.layout().count {
            self.points = lower_corners(self.task, layout);
            self.ceilings = layout.per_point(f64::INFINITY);
        }
        self.strategy.sample(&mut self.points);
        if self.task.is_cancelled() {
            return Ok(());
        }
        evaluator.evaluate_unowned(&self.points, &self.ceilings)?;
        let is_whole = layout.count == self.strategy.offspring();
        if is_whole && !self.strategy.learn(&evaluator.values()[..layout.count]) {
            let seed = self.seed.child(iteration);
            self.strategy = Strategy::new(self.cma, self.task, None, self.grown_size(), seed);
        }
        let left = self.task.evaluations - evaluator.evaluations();
        let covered = left - left % self.first_size as u64;
        self.next_size =
            (covered.min(self.strategy.offspring() as u64) as usize).max(self.first_size);
        Ok(())
    }
}
