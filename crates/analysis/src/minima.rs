//! A cell's runs on a landscape, summed up.

use engine::store::Minimum;
use swarm_core::{Fate, Outcome};

use crate::statistics::{Z95, mean_and_sd, quartiles, sorted, wilson};
use crate::tally::Curves;

/// What comparisons need of a run.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub best: f64,
    /// The evaluations to the goal or, if it was not reached, those of the whole budget.
    pub cost: u64,
    pub goal_iteration: Option<u32>,
}

impl Sample {
    /// Infinite for a failed run.
    pub fn evaluations_to_goal(&self) -> f64 {
        self.goal_iteration.map_or(f64::INFINITY, |_| self.cost as f64)
    }
}

/// When a run reached each of COCO's targets that it did reach, and what it spent in all.
#[derive(Clone, Debug)]
pub struct Hits {
    pub times: Box<[u64]>,
    pub evaluations: u64,
}

/// Undefined figures are NaN.
#[derive(Clone, Debug)]
pub struct Minima {
    /// In the order of [`Outcome::ALL`].
    outcomes: [u32; 4],
    /// Of all runs, successes included: those seen to diverge, and those whose fate was not seen.
    pub diverged: u32,
    pub unseen: u32,
    /// Successes in iteration 0, before anything moved.
    pub instant_successes: u32,
    pub mean_iterations: f64,
    pub sd_iterations: f64,
    /// The sum of [`Sample::cost`].
    pub cost: f64,
    pub mean_best: f64,
    pub sd_best: f64,
    pub best_quartiles: [f64; 3],
    pub least_best: f64,
    /// Those of the run that made the most.
    pub most_evaluations: u64,
    /// The share of evaluations that fell outside a fenced domain.
    pub outside_share: f64,
    detail: Option<Box<Detail>>,
}

/// Kept for an entry of few settings, and when there are curves.
#[derive(Clone, Debug)]
struct Detail {
    samples: Vec<Sample>,
    hits: Vec<Hits>,
    best_curve: Vec<[f64; 3]>,
    spread_curve: Vec<[f64; 3]>,
}

impl Minima {
    pub fn runs(&self) -> u64 {
        self.outcomes.iter().copied().map(u64::from).sum()
    }

    pub fn count(&self, outcome: Outcome) -> u64 {
        self.outcomes[outcome as usize].into()
    }

    pub fn share(&self, outcome: Outcome) -> f64 {
        self.count(outcome) as f64 / self.runs() as f64
    }

    pub fn successes(&self) -> u64 {
        self.count(Outcome::Success)
    }

    /// The runs that were seen at the end of their budget, and had not diverged.
    pub fn bounded(&self) -> u64 {
        self.runs() - u64::from(self.diverged + self.unseen)
    }

    /// None if no run failed.
    pub fn commonest_failure(&self) -> Option<Fate> {
        let failures = Fate::ALL.into_iter().filter(|&fate| self.count(fate.into()) > 0);
        failures.max_by_key(|&fate| self.count(fate.into()))
    }

    pub fn success_interval(&self) -> [f64; 2] {
        wilson(self.successes(), self.runs(), Z95)
    }

    /// The expected running time: the evaluations of all runs over the successes.
    pub fn ert(&self) -> f64 {
        if self.successes() == 0 { f64::NAN } else { self.cost / self.successes() as f64 }
    }

    pub fn median_best(&self) -> f64 {
        self.best_quartiles[1]
    }

    /// Whether most runs never found a finite value.
    pub fn is_blind(&self) -> bool {
        self.median_best() == f64::INFINITY
    }

    pub fn samples(&self) -> &[Sample] {
        self.detail.as_ref().map_or(&[], |detail| &detail.samples)
    }

    /// One for each run on a BBOB function.
    pub fn hits(&self) -> &[Hits] {
        self.detail.as_ref().map_or(&[], |detail| &detail.hits)
    }

    /// Quartiles at each checkpoint.
    pub fn best_curve(&self) -> &[[f64; 3]] {
        self.detail.as_ref().map_or(&[], |detail| &detail.best_curve)
    }

    pub fn spread_curve(&self) -> &[[f64; 3]] {
        self.detail.as_ref().map_or(&[], |detail| &detail.spread_curve)
    }

    /// The share of runs that have reached the goal, as steps from `first` evaluations to `last`.
    /// There are at most about `most_steps`.
    pub fn reached(&self, [first, last]: [u64; 2], most_steps: usize) -> Vec<[f64; 2]> {
        let times = self.samples().iter().map(Sample::evaluations_to_goal);
        let times = sorted(times.filter(|time| time.is_finite()));
        let mut marks = vec![first as f64];
        marks.extend(times.iter().step_by(times.len() / most_steps + 1));
        marks.push(last as f64);
        marks.dedup();
        let by = |time: f64| times.partition_point(|&reached| reached <= time) as f64;
        marks.into_iter().map(|time| [time, by(time) / self.runs() as f64]).collect()
    }
}

#[derive(Default)]
pub(crate) struct MinimaTally {
    outcomes: [u32; 4],
    diverged: u32,
    unseen: u32,
    outside: u64,
    /// The evaluations of the runs whose points outside were counted.
    counted: u64,
    most_evaluations: u64,
    samples: Vec<Sample>,
    hits: Vec<Hits>,
    best_curves: Curves,
    spread_curves: Curves,
}

impl MinimaTally {
    pub fn add(&mut self, run: &Minimum, evaluations: u64, has_targets: bool) {
        if has_targets {
            self.hits.push(Hits { times: run.hits.clone(), evaluations });
        }
        self.most_evaluations = self.most_evaluations.max(evaluations);
        self.outcomes[run.outcome() as usize] += 1;
        match run.fate {
            Some(Fate::Diverged) => self.diverged += 1,
            Some(Fate::Collapsed | Fate::Roaming) => {}
            None => self.unseen += 1,
        }
        if let Some(outside) = run.outside {
            self.outside += outside;
            self.counted += evaluations;
        }
        self.samples.push(Sample {
            best: run.best,
            cost: run.goal.map_or(evaluations, |hit| hit.evaluations),
            goal_iteration: run.goal.map(|hit| hit.iteration as u32),
        });
        self.best_curves.add(&run.best_curve);
        self.spread_curves.add(&run.spread_curve);
    }

    pub fn finish(self, keeps_detail: bool) -> Minima {
        let bests = self.samples.iter().map(|sample| sample.best);
        let iterations = self.samples.iter().filter_map(|sample| sample.goal_iteration);
        let (mean_iterations, sd_iterations) = mean_and_sd(iterations.clone().map(f64::from));
        let (mean_best, sd_best) = mean_and_sd(bests.clone());
        let bests = sorted(bests);
        Minima {
            outcomes: self.outcomes,
            diverged: self.diverged,
            unseen: self.unseen,
            instant_successes: iterations.filter(|&iteration| iteration == 0).count() as u32,
            mean_iterations,
            sd_iterations,
            cost: self.samples.iter().map(|sample| sample.cost as f64).sum(),
            mean_best,
            sd_best,
            best_quartiles: quartiles(&bests),
            least_best: bests.first().copied().unwrap_or(f64::NAN),
            most_evaluations: self.most_evaluations,
            outside_share: self.outside as f64 / self.counted as f64,
            detail: keeps_detail.then(|| {
                Box::new(Detail {
                    best_curve: self.best_curves.quartiles(),
                    spread_curve: self.spread_curves.quartiles(),
                    samples: self.samples,
                    hits: self.hits,
                })
            }),
        }
    }
}
