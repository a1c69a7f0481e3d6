use swarm_core::View;

use crate::plan::checkpoints;

/// Records a run's best and spread at its checkpoints, so that memory does not grow with the budget.
pub struct Recorder {
    checkpoints: Vec<u64>,
    /// The goal at which the run stops, if it does.
    stop_below: Option<f64>,
    best: Vec<f64>,
    spread: Vec<f64>,
}

impl Recorder {
    pub fn new(budget: u64, stop_below: Option<f64>) -> Self {
        Self { checkpoints: checkpoints(budget), stop_below, best: Vec::new(), spread: Vec::new() }
    }

    pub fn observe(&mut self, view: &View<'_>) {
        let best = view.evaluator.best();
        let stops = self.stop_below.is_some_and(|goal| best < goal);
        if stops || self.checkpoints.get(self.best.len()) == Some(&view.iteration) {
            // A run that stops keeps its last state for the rest of the budget.
            let length = if stops { self.checkpoints.len() } else { self.best.len() + 1 };
            self.best.resize(length, best);
            self.spread.resize(length, view.spread());
        }
    }

    /// The curves of the best and of the spread.
    pub fn finish(self) -> (Vec<f64>, Vec<f64>) {
        (self.best, self.spread)
    }
}
