//! The one loop that drives every algorithm, with the stopping rules.

use std::sync::atomic::{AtomicBool, Ordering};

use landscape::{Batch, Domain, Fault, Landscape, Layout, Points};
use lanes::{Level, Seed};

use crate::Evaluator;
use crate::outcome::{Outcome, spread};

/// An algorithm with its parameters fixed.
pub trait Optimiser: Send + Sync {
    /// Points evaluated in each iteration.
    fn population(&self, dims: usize) -> usize;

    /// The iterations that this algorithm takes whatever the budget, if it is such a one.
    fn fixed_iterations(&self, _dims: usize) -> Option<u64> {
        None
    }

    /// The state of a run before anything is evaluated.
    fn start<'a>(&'a self, task: &'a Task<'a>, layout: Layout, seed: Seed) -> Box<dyn Search + 'a>;
}

/// The state of one run.
pub trait Search {
    fn positions(&self) -> &Batch;

    /// Moves and evaluates the population. Iteration 0, the start, is already evaluated.
    fn step(&mut self, iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault>;

    /// How the run ends, if it is certain that no later iteration can change its record.
    fn foresee(&mut self, _iteration: u64, _evaluator: &Evaluator<'_>) -> Option<Outcome> {
        None
    }
}

/// What an [`Observer`] sees after each iteration.
pub struct View<'a> {
    pub iteration: u64,
    pub positions: Points<'a>,
    pub evaluator: &'a Evaluator<'a>,
    domain: &'a Domain,
}

impl View<'_> {
    /// The median distance from the best point: max-norm, in domain widths.
    pub fn spread(&self) -> f64 {
        spread(self.positions, self.evaluator.best_position(), self.domain)
    }
}

/// Watches a run. A watched run is never cut short by [`Search::foresee`].
pub type Observer<'a> = &'a mut dyn FnMut(&View<'_>);

/// How a run ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub outcome: Outcome,
    /// Iterations spent; for a failed run, its whole budget.
    pub iterations: u64,
    pub evaluations: u64,
    /// The first iteration whose best was below the goal.
    pub goal_iteration: Option<u64>,
    pub best: f64,
    pub position: Vec<f64>,
}

/// Why a run has no record.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error("the run was cancelled")]
    Cancelled,
    #[error("{0}")]
    Fault(#[from] Fault),
}

/// A problem and the rules of a run on it.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub landscape: &'a dyn Landscape,
    pub domain: &'a Domain,
    pub iterations: u64,
    pub goal: f64,
    pub stop_at_goal: bool,
    /// Whether to stop once the record is certain. Turn it off for a noisy function.
    pub early_stop: bool,
    pub level: Level,
    pub cancel: Option<&'a AtomicBool>,
}

/// Iterations between two looks ahead.
const FORESIGHT_INTERVAL: u64 = 16;

impl<'a> Task<'a> {
    /// A task with no goal, at the widest SIMD level.
    pub fn new(landscape: &'a dyn Landscape, domain: &'a Domain, iterations: u64) -> Self {
        Self {
            landscape,
            domain,
            iterations,
            goal: f64::NEG_INFINITY,
            stop_at_goal: true,
            early_stop: true,
            level: Level::new(),
            cancel: None,
        }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub fn run(
        &self,
        optimiser: &dyn Optimiser,
        seed: Seed,
        mut observer: Option<Observer<'_>>,
    ) -> Result<Record, Halt> {
        let dims = self.domain.dims();
        let layout = Layout::new(self.level, optimiser.population(dims), dims);
        let mut search = optimiser.start(self, layout, seed);
        let mut evaluator = Evaluator::start(self.landscape, search.positions())?;
        let may_foresee = self.early_stop && observer.is_none();
        let (mut iteration, mut goal_iteration, mut foreseen) = (0, None, None);
        loop {
            if let Some(observer) = &mut observer {
                let positions = search.positions().points();
                observer(&View {
                    iteration,
                    positions,
                    evaluator: &evaluator,
                    domain: self.domain,
                });
            }
            if goal_iteration.is_none() && evaluator.best() < self.goal {
                goal_iteration = Some(iteration);
                if self.stop_at_goal {
                    break;
                }
            }
            if iteration == self.iterations {
                break;
            }
            if may_foresee && iteration > 0 && iteration % FORESIGHT_INTERVAL == 0 {
                foreseen = search.foresee(iteration, &evaluator);
                if foreseen.is_some() {
                    iteration = self.iterations;
                    break;
                }
            }
            if self.is_cancelled() {
                return Err(Halt::Cancelled);
            }
            iteration += 1;
            search.step(iteration, &mut evaluator)?;
        }
        let outcome = goal_iteration.map(|_| Outcome::Success).or(foreseen).unwrap_or_else(|| {
            Outcome::of_failure(spread(
                search.positions().points(),
                evaluator.best_position(),
                self.domain,
            ))
        });
        Ok(Record {
            outcome,
            iterations: iteration,
            evaluations: (iteration + 1) * layout.count as u64,
            goal_iteration,
            best: evaluator.best(),
            position: evaluator.best_position().to_vec(),
        })
    }
}
