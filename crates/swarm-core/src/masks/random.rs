//! Random search over masks: each bit is 1 with probability ½.

use std::sync::Arc;

use landscape::{Batch, Fault, Layout};
use lanes::{Rng, Seed};
use rand::RngExt;

use super::{round_to_masks, store};
use crate::{Algorithm, Evaluator, Optimiser, Search, Task};

pub fn random() -> Algorithm {
    Algorithm {
        build: Arc::new(|setting| Ok(Box::new(RandomMasks { particles: setting.particles() }))),
        ..crate::random::random()
    }
}

pub(super) fn random_masks(layout: Layout, rng: &mut Rng) -> Batch {
    let mut masks = Batch::filled(layout, 0.0);
    for member in 0..layout.count {
        let mask: Vec<bool> = (0..layout.dims).map(|_| rng.random()).collect();
        store(&mut masks, member, &mask);
    }
    round_to_masks(&mut masks, rng);
    masks
}

struct RandomMasks {
    particles: usize,
}

impl Optimiser for RandomMasks {
    fn population(&self, _dims: usize) -> usize {
        self.particles
    }

    fn start<'a>(
        &'a self,
        _task: &'a Task<'a>,
        layout: Layout,
        seed: Seed,
    ) -> Box<dyn Search + 'a> {
        let mut rng = seed.rng();
        Box::new(Draws { masks: random_masks(layout, &mut rng), rng })
    }
}

struct Draws {
    masks: Batch,
    rng: Rng,
}

impl Search for Draws {
    fn positions(&self) -> &Batch {
        &self.masks
    }

    fn step(&mut self, _iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault> {
        self.masks = random_masks(self.masks.layout(), &mut self.rng);
        evaluator.evaluate(&self.masks, None)
    }
}
