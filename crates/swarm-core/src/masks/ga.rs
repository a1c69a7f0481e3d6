//! A generational genetic algorithm. The best mask so far is kept; the other places go to pairs of
//! children, whose parents each won a tournament of two.

use landscape::{Batch, Fault, Layout};
use lanes::{Aligned, Rng, Seed};
use rand::RngExt;

use super::random::random_masks;
use super::{flip_one, mask_at, store};
use crate::{Algorithm, Evaluator, Kind, Optimiser, Parameter, Search, Setting, Task};

const PARAMETERS: &[Parameter] = &[
    Parameter::PARTICLES,
    Parameter::number("crossover", Kind::SHARE, 0.4, "chance that two parents swap their tails"),
    Parameter::number("mutation", Kind::SHARE, 0.2, "chance that one bit of a child flips"),
];

pub fn ga() -> Algorithm {
    let method = "The genetic algorithm keeps the best mask, picks parents by tournaments of two, \
        crosses them at one point, and mutates one bit.";
    let build = |setting: &Setting| {
        Ok(Genetic {
            particles: setting.particles(),
            crossover: setting.number("crossover"),
            mutation: setting.number("mutation"),
        })
    };
    Algorithm {
        method: method.into(),
        ..Algorithm::new("ga", "genetic algorithm", PARAMETERS, build)
    }
}

struct Genetic {
    particles: usize,
    crossover: f64,
    mutation: f64,
}

impl Optimiser for Genetic {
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
        let masks = random_masks(layout, &mut rng);
        Box::new(Generation {
            rates: self,
            masks,
            no_ceilings: layout.per_point(f64::INFINITY),
            rng,
        })
    }
}

struct Generation<'a> {
    rates: &'a Genetic,
    masks: Batch,
    no_ceilings: Aligned<f64>,
    rng: Rng,
}

impl Generation<'_> {
    fn parent(&mut self, values: &[f64]) -> Vec<bool> {
        let [a, b] = [(); 2].map(|()| self.rng.random_range(0..self.rates.particles));
        mask_at(self.masks.points().point(if values[b] < values[a] { b } else { a }))
    }
}

impl Search for Generation<'_> {
    fn positions(&self) -> &Batch {
        &self.masks
    }

    fn step(&mut self, _iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault> {
        let mut next = vec![mask_at(evaluator.best_position().iter().copied())];
        while next.len() < self.rates.particles {
            let [mut a, mut b] = [(); 2].map(|()| self.parent(evaluator.values()));
            if self.rng.random_bool(self.rates.crossover) && a.len() > 1 {
                let cut = self.rng.random_range(1..a.len());
                a[cut..].swap_with_slice(&mut b[cut..]);
            }
            for mut child in [a, b] {
                if self.rng.random_bool(self.rates.mutation) {
                    flip_one(&mut child, &mut self.rng);
                }
                next.push(child);
            }
        }
        for (member, mask) in next.iter().take(self.rates.particles).enumerate() {
            store(&mut self.masks, member, mask);
        }
        evaluator.evaluate(&self.masks, Some(&self.no_ceilings))
    }
}
