use swarm_core::View;

use crate::plan::{Checkpoint, Limits};

/// Records a run's best and spread at its checkpoints, so that memory does not grow with the budget.
pub struct Recorder {
    limits: Limits,
    checkpoints: Vec<Checkpoint>,
    pub best: Vec<f64>,
    pub spread: Vec<f64>,
}

impl Recorder {
    pub fn new(limits: Limits) -> Self {
        Self { limits, checkpoints: Vec::new(), best: Vec::new(), spread: Vec::new() }
    }

    pub fn observe(&mut self, view: &View<'_>) {
        if view.iteration == 0 {
            self.checkpoints = self.limits.checkpoints(view.evaluator.evaluations());
        }
        // A run that ends keeps its last state for the rest of the budget.
        let next = view.next_evaluations.unwrap_or(u64::MAX);
        let ahead = self.checkpoints[self.best.len()..].iter();
        // A population that changes its size may go on for a little after the last checkpoint.
        let open = ahead.len() - usize::from(view.next_evaluations.is_some());
        let due = ahead.take(open).take_while(|checkpoint| checkpoint.evaluations < next).count();
        if due > 0 {
            let length = self.best.len() + due;
            self.best.resize(length, view.evaluator.best());
            self.spread.resize(length, view.spread());
        }
    }
}
