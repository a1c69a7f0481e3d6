//! Random search: the floor that any algorithm should beat.

use landscape::{Batch, Domain, Fault, Layout};
use lanes::{Seed, Streams};

use crate::{Algorithm, Evaluator, Init, Optimiser, Parameter, Search, Setting, Task, start};

pub fn random() -> Algorithm {
    let build = |setting: &Setting| Ok(Random { particles: setting.particles() });
    Algorithm {
        method: "Random search draws every point uniformly and independently.".into(),
        ..Algorithm::new("random", "uniform random search", &[Parameter::PARTICLES], build)
    }
}

/// Each iteration draws `particles` new points, uniformly in the domain.
#[derive(Clone, Copy, Debug)]
pub struct Random {
    pub particles: usize,
}

impl Optimiser for Random {
    fn population(&self, _dims: usize) -> usize {
        self.particles
    }

    fn start<'a>(&'a self, task: &'a Task<'a>, layout: Layout, seed: Seed) -> Box<dyn Search + 'a> {
        let mut streams = Streams::new(seed, layout.count, layout.width);
        let points = task.first_points(Init::Uniform, layout, &mut streams);
        Box::new(Draws { domain: task.domain, points, streams })
    }
}

struct Draws<'a> {
    domain: &'a Domain,
    points: Batch,
    streams: Streams,
}

impl Search for Draws<'_> {
    fn positions(&self) -> &Batch {
        &self.points
    }

    fn step(&mut self, _iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault> {
        start::scatter(Init::Uniform, &self.domain.sides, &mut self.points, &mut self.streams);
        evaluator.evaluate(&self.points, None)
    }
}
