//! The one loop that drives every algorithm, with the stopping rules.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

use landscape::{Batch, Domain, Fault, Landscape, Layout, Points};
use lanes::{Level, Seed, Streams};

use crate::outcome::spread;
use crate::{Evaluator, Fate, Foresight, Init, MAX_PARTICLES, Optimiser, Outcome, Search, start};

/// Iterations between two looks ahead.
const FORESIGHT_INTERVAL: u64 = 16;

/// What an [`Observer`] sees after each iteration.
pub struct View<'a> {
    pub iteration: u64,
    pub positions: Points<'a>,
    pub evaluator: &'a Evaluator<'a>,
    /// The count of evaluations after the next iteration; None if this one is the last.
    pub next_evaluations: Option<u64>,
    search: &'a dyn Search,
    domain: &'a Domain,
    is_ended: Cell<bool>,
}

impl View<'_> {
    /// See [`Search::member_values`].
    pub fn member_values(&self) -> &[f64] {
        self.search.member_values(self.evaluator)
    }

    /// Makes this iteration the last, as if the budget were spent.
    pub fn end_run(&self) {
        self.is_ended.set(true);
    }

    /// The median distance from the best point: max-norm, in domain widths.
    pub fn spread(&self) -> f64 {
        spread(self.positions, self.evaluator.best_position(), self.domain)
    }
}

/// Watches a run. It sees every iteration, unless the task [says otherwise](Task::observes_curves).
pub type Observer<'a> = &'a mut dyn FnMut(&View<'_>);

/// How a run ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub outcome: Outcome,
    /// None for a run that stopped at the goal, and was not watched further.
    pub fate: Option<Fate>,
    /// Iterations spent; for a failed run, its whole budget.
    pub iterations: u64,
    pub evaluations: u64,
    /// The evaluations of iteration 0.
    pub population: u64,
    /// The first iteration whose best was below the goal, and the evaluations up to its end.
    pub goal_iteration: Option<u64>,
    pub goal_evaluations: Option<u64>,
    /// The same evaluations for each of the task's targets that was reached.
    pub hits: Vec<u64>,
    /// On a fenced landscape, how many of the evaluations were of points outside.
    pub outside: Option<u64>,
    pub best: f64,
    pub position: Vec<f64>,
}

/// Why a run has no record.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error("the run was cancelled")]
    Cancelled,
    /// The task or the optimiser makes no sense.
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Fault(#[from] Fault),
}

/// A problem and the rules of a run on it.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub landscape: &'a dyn Landscape,
    pub domain: &'a Domain,
    /// A point of the domain that the first member starts at.
    pub guess: Option<&'a [f64]>,
    /// The budget ends with the last iteration that passes neither of these.
    pub iterations: u64,
    pub evaluations: u64,
    pub goal: f64,
    /// Falling values. The record says when the best was first at or below each.
    pub targets: &'a [f64],
    pub stop_at_goal: bool,
    /// Whether a run that stops at the goal still goes on, unobserved, so that its fate is known.
    /// Nothing else in its record changes.
    pub watch_fate: bool,
    /// Whether to stop once the record is certain. Turn it off for a noisy function.
    pub early_stop: bool,
    /// Whether the observer reads only the best and the spread. It is then not shown the iterations
    /// in which neither can change any more, but for the last.
    pub observes_curves: bool,
    pub level: Level,
    pub cancel: Option<&'a AtomicBool>,
}

impl<'a> Task<'a> {
    /// A task with no goal, at the widest SIMD level.
    pub fn new(landscape: &'a dyn Landscape, domain: &'a Domain, iterations: u64) -> Self {
        Self {
            landscape,
            domain,
            guess: None,
            iterations,
            evaluations: u64::MAX,
            goal: f64::NEG_INFINITY,
            targets: &[],
            stop_at_goal: true,
            watch_fate: false,
            early_stop: true,
            observes_curves: false,
            level: Level::new(),
            cancel: None,
        }
    }

    /// The last iteration of a population that keeps its size.
    pub fn last_iteration(&self, population: usize) -> u64 {
        self.iterations.min((self.evaluations / population as u64).saturating_sub(1))
    }

    /// A first population: uniform in the domain, but for any guess.
    pub fn uniform_points(&self, layout: Layout, seed: Seed) -> Batch {
        let mut streams = Streams::new(seed.named("start"), layout.count, layout.width);
        self.first_points(Init::Uniform, layout, &mut streams)
    }

    pub(crate) fn first_points(&self, init: Init, layout: Layout, streams: &mut Streams) -> Batch {
        let mut points = start::positions(init, self.domain, layout, streams);
        self.guess.inspect(|guess| points.set_point(0, guess));
        points
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub fn run(
        &self,
        optimiser: &dyn Optimiser,
        seed: Seed,
        observer: Option<Observer<'_>>,
    ) -> Result<Record, Halt> {
        let layout = self.layout(optimiser)?;
        let search = optimiser.start(self, layout, seed);
        if self.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        let evaluator = Evaluator::start(self.landscape, search.positions())?;
        let population = evaluator.evaluations();
        let mut run =
            Progress { task: self, search, evaluator, iteration: 0, goal: None, hits: Vec::new() };
        let fate = run.advance(self.stop_at_goal, observer)?;
        let failure = fate.filter(|_| run.goal.is_none());
        let mut record = Record {
            outcome: failure.map_or(Outcome::Success, Outcome::from),
            fate,
            iterations: run.iteration,
            evaluations: run.evaluator.evaluations(),
            population,
            goal_iteration: run.goal.map(|goal| goal.iteration),
            goal_evaluations: run.goal.map(|goal| goal.evaluations),
            hits: run.hits.clone(),
            outside: run.evaluator.outside(),
            best: run.evaluator.best(),
            position: run.evaluator.best_position().to_vec(),
        };
        if fate.is_none() && self.watch_fate {
            record.fate = run.advance(false, None)?;
        }
        Ok(record)
    }

    fn layout(&self, optimiser: &dyn Optimiser) -> Result<Layout, Halt> {
        let is_side = |&[low, high]: &[f64; 2]| low <= high && (high - low).is_finite();
        let dims = self.domain.dims();
        if dims == 0 || !self.domain.sides.iter().all(is_side) {
            let fix = "give a finite [low, high] for each of one or more coordinates";
            return Err(Halt::Invalid(format!("the domain is no box; {fix}")));
        }
        let is_inside = |(x, &[low, high]): (&f64, &[f64; 2])| (low..=high).contains(x);
        if let Some(guess) = self.guess
            && (guess.len() != dims || !guess.iter().zip(&self.domain.sides).all(is_inside))
        {
            return Err(Halt::Invalid(
                "the guess is no point of the domain; give one inside".into(),
            ));
        }
        match optimiser.population(dims) {
            population @ 1..=MAX_PARTICLES => Ok(Layout::new(self.level, population, dims)),
            population => Err(Halt::Invalid(format!(
                "the population is {population}; give from 1 to {MAX_PARTICLES} particles"
            ))),
        }
    }
}

#[derive(Clone, Copy)]
struct Moment {
    iteration: u64,
    evaluations: u64,
}

/// A run under way.
struct Progress<'a> {
    task: &'a Task<'a>,
    search: Box<dyn Search + 'a>,
    evaluator: Evaluator<'a>,
    iteration: u64,
    /// When the goal was met.
    goal: Option<Moment>,
    hits: Vec<u64>,
}

impl Progress<'_> {
    /// Goes on to the end of the budget, and returns the fate; or stops at the goal, with none.
    fn advance(
        &mut self,
        stop_at_goal: bool,
        mut observer: Option<Observer<'_>>,
    ) -> Result<Option<Fate>, Halt> {
        let task = self.task;
        let may_coast = task.observes_curves && self.search.coasting().is_some();
        let may_foresee = task.early_stop && (observer.is_none() || may_coast);
        let mut foreseen = None;
        loop {
            let evaluations = self.evaluator.evaluations();
            if self.goal.is_none() && self.evaluator.best() < task.goal {
                self.goal = Some(Moment { iteration: self.iteration, evaluations });
            }
            while task
                .targets
                .get(self.hits.len())
                .is_some_and(|&next| self.evaluator.best() <= next)
            {
                self.hits.push(evaluations);
            }
            let stops = stop_at_goal && self.goal.is_some();
            let next_evaluations = evaluations + self.search.next_population() as u64;
            let mut is_spent =
                self.iteration == task.iterations || next_evaluations > task.evaluations;
            if let Some(observer) = &mut observer {
                let view = self.view((!stops && !is_spent).then_some(next_evaluations));
                observer(&view);
                is_spent |= view.is_ended.get();
            }
            if stops {
                return Ok(None);
            }
            if is_spent {
                return Ok(Some(Fate::of(self.view(None).spread())));
            }
            if may_foresee
                && self.iteration > 0
                && self.iteration.is_multiple_of(FORESIGHT_INTERVAL)
            {
                foreseen =
                    foreseen.or_else(|| self.search.foresee(self.iteration, &self.evaluator));
                if let Some(foresight) = foreseen
                    && (observer.is_none() || self.has_final_spread())
                {
                    self.skip_to_the_end(foresight);
                    if let Some(observer) = observer {
                        observer(&self.view(None));
                    }
                    return Ok(Some(foresight.fate));
                }
            }
            if task.is_cancelled() {
                return Err(Halt::Cancelled);
            }
            self.iteration += 1;
            if let Some(foresight) = foreseen
                && let Some(search) = self.search.coasting()
            {
                search.coast(self.iteration, &self.evaluator);
                self.evaluator.charge(next_evaluations - evaluations, foresight.resting as u64);
            } else {
                self.search.step(self.iteration, &mut self.evaluator)?;
            }
            if self.evaluator.evaluations() == evaluations {
                if task.is_cancelled() {
                    return Err(Halt::Cancelled);
                }
                let cause = "a step evaluated nothing, so its budget would never be spent";
                return Err(Halt::Invalid(format!("{cause}; call Evaluator::evaluate in it")));
            }
        }
    }

    fn view(&self, next_evaluations: Option<u64>) -> View<'_> {
        View {
            iteration: self.iteration,
            positions: self.search.positions().points(),
            evaluator: &self.evaluator,
            next_evaluations,
            search: &*self.search,
            domain: self.task.domain,
            is_ended: Cell::new(false),
        }
    }

    fn has_final_spread(&mut self) -> bool {
        self.search.coasting().is_some_and(|search| search.has_final_spread(&self.evaluator))
    }

    fn skip_to_the_end(&mut self, foresight: Foresight) {
        let population = self.search.next_population() as u64;
        let affordable = (self.task.evaluations - self.evaluator.evaluations()) / population;
        let skipped = affordable.min(self.task.iterations - self.iteration);
        self.iteration += skipped;
        self.evaluator.charge(skipped * population, skipped * foresight.resting as u64);
    }
}
