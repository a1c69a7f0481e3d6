//! Binary PSO (Kennedy and Eberhart 1997): velocities move as in [PSO](crate::pso), and a bit is 1
//! with probability S(v). The defaults are those that Cui 2020 prints.

use landscape::{Batch, Fault, Layout};
use lanes::{Rng, Seed};

use super::{draw_bits, round_to_masks, store};
use crate::pso::{C1, C2, INERTIA, PHI, Pso, Swarm, V_MAX};
use crate::{Algorithm, Evaluator, Optimiser, Parameter, Search, Setting, Task, Value};

const PARAMETERS: &[Parameter] = &[
    Parameter::PARTICLES,
    Parameter { default: Value::Number(2.0), ..INERTIA },
    Parameter { default: Value::Number(2.0), ..C1 },
    Parameter { default: Value::Number(2.0), ..C2 },
    Parameter {
        default: Value::Number(6.0),
        help: "limit on each coordinate of the velocity",
        caveat: None,
        ..V_MAX
    },
];

pub fn bpso() -> Algorithm {
    let summary = "binary particle swarm; phi sets c1 and c2 together";
    let method = "Binary PSO updates and limits velocities as PSO does, and sets a bit with the \
        logistic function of its velocity as the probability.";
    let build = |setting: &Setting| Ok(BinaryPso(Pso::of(setting)));
    Algorithm {
        method: method.into(),
        aliases: vec![PHI],
        ..Algorithm::new("bpso", summary, PARAMETERS, build)
    }
}

struct BinaryPso(Pso);

impl Optimiser for BinaryPso {
    fn population(&self, _dims: usize) -> usize {
        self.0.particles
    }

    fn start<'a>(&'a self, task: &'a Task<'a>, layout: Layout, seed: Seed) -> Box<dyn Search + 'a> {
        let mut swarm = Swarm::new(&self.0, task, layout, seed);
        let mut rng = seed.named("bits").rng();
        round_to_masks(&mut swarm.x, &mut rng);
        Box::new(BinarySwarm { swarm, rng })
    }
}

struct BinarySwarm<'a> {
    swarm: Swarm<'a>,
    rng: Rng,
}

impl Search for BinarySwarm<'_> {
    fn positions(&self) -> &Batch {
        self.swarm.positions()
    }

    fn step(&mut self, iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault> {
        let Self { swarm, rng } = self;
        swarm.fly(iteration, evaluator);
        for particle in 0..swarm.x.layout().count {
            store(&mut swarm.x, particle, &draw_bits(swarm.v.points().point(particle), rng));
        }
        evaluator.evaluate(&swarm.x, None)
    }
}
