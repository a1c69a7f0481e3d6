//! The state of a rule's run.

use landscape::{Batch, Fault, Layout};
use lanes::Seed;
use lanes::prelude::*;

use super::attractors::Sight;
use super::members::Members;
use super::optimiser::Ruled;
use crate::boundary::Confiner;
use crate::{Evaluator, Foresight, Search, Task};

pub(super) struct Swarm<'a> {
    pub task: &'a Task<'a>,
    pub members: Members<'a>,
    sight: Sight,
    confiner: Confiner<'a>,
    /// Looking ahead is not worth trying up to this iteration.
    pub unforeseeable_until: u64,
}

impl<'a> Swarm<'a> {
    pub fn new(ruled: &'a Ruled, task: &'a Task<'a>, layout: Layout, seed: Seed) -> Self {
        Self {
            task,
            members: Members::new(ruled, task, layout, seed),
            sight: Sight::new(
                &ruled.compiled().per_coordinate.inputs,
                layout,
                ruled.topology,
                seed.child(2),
            ),
            confiner: Confiner::new(ruled.boundary, task.domain, layout, seed),
            unforeseeable_until: 0,
        }
    }

    /// Brings the attractors up to date with the bests.
    pub fn look_around(&mut self, evaluator: &Evaluator<'_>) {
        dispatch!(self.task.level, simd => self.sight.update(simd, evaluator, &mut self.members));
    }
}

impl Search for Swarm<'_> {
    fn positions(&self) -> &Batch {
        &self.members.x
    }

    fn step(&mut self, iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault> {
        self.look_around(evaluator);
        self.members.advance(iteration, evaluator.own_positions());
        let Members { ruled, x, arrays, .. } = &mut self.members;
        match ruled.velocity {
            Some(v) => self.confiner.confine_moving(x, arrays.array_mut(v), ruled.v_wall),
            None => self.confiner.confine(x),
        }
        evaluator.evaluate(x, None)
    }

    fn foresee(&mut self, iteration: u64, evaluator: &Evaluator<'_>) -> Option<Foresight> {
        self.look_ahead(iteration, evaluator)
    }
}
