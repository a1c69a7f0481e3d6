//! Bats over masks (Cui 2020, eqs 9 and 10).
//!
//! Where a [continuous bat](crate::bat) would move by d, with −v in the place of v, a bit is 1 with
//! probability S(d). The local walk flips each bit of g with probability `walk`·Ā over the number
//! of bits, and at least one.

use landscape::{Batch, Fault, Layout};
use lanes::{Rng, Seed};
use rand::RngExt;

use super::{draw_bits, flip_one, mask_at, round_to_masks, store};
use crate::bat::{self, Bat, Colony};
use crate::{Algorithm, Evaluator, Optimiser, Search, Setting, Task};

pub fn bba() -> Algorithm {
    let method = "Binary bats follow Cui, Li and Fan (2020), eqs 1–10: a bit is 1 with probability \
        S(−v + guidance), S the logistic function, and the local walk flips each bit of g with \
        probability mean loudness/features, and at least one.";
    let without_boundary = &bat::PARAMETERS[..bat::PARAMETERS.len() - 1];
    let build = |setting: &Setting| {
        let bat = Bat::of(setting)?;
        // Negating the frequencies negates the velocity.
        Ok(BinaryBat(Bat { f_min: -bat.f_min, f_max: -bat.f_max, ..bat }))
    };
    Algorithm {
        method: method.into(),
        ..Algorithm::new("bba", "binary bat algorithm", without_boundary, build)
    }
}

pub fn gcba() -> Algorithm {
    bat::with_chaos_and_guidance(bba())
}

struct BinaryBat(Bat);

impl Optimiser for BinaryBat {
    fn population(&self, _dims: usize) -> usize {
        self.0.particles
    }

    fn start<'a>(&'a self, task: &'a Task<'a>, layout: Layout, seed: Seed) -> Box<dyn Search + 'a> {
        let mut colony = Colony::new(&self.0, task, layout, seed);
        let mut rng = seed.named("bits").rng();
        round_to_masks(&mut colony.x, &mut rng);
        Box::new(BinaryColony { colony, rng })
    }
}

struct BinaryColony<'a> {
    colony: Colony<'a>,
    rng: Rng,
}

impl Search for BinaryColony<'_> {
    fn positions(&self) -> &Batch {
        self.colony.positions()
    }

    fn step(&mut self, iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault> {
        let Self { colony, rng } = self;
        colony.propose(iteration, evaluator);
        let best = mask_at(evaluator.best_position().iter().copied());
        let flip_chance = colony.walk_size() / best.len() as f64;
        for bat in 0..colony.x.layout().count {
            let mask = if colony.is_walking(bat) {
                let mut mask: Vec<_> =
                    best.iter().map(|bit| bit ^ (rng.random::<f64>() < flip_chance)).collect();
                if mask == best {
                    flip_one(&mut mask, rng);
                }
                mask
            } else {
                let moves = colony.candidates.points().point(bat).zip(colony.x.points().point(bat));
                draw_bits(moves.map(|(to, from)| to - from), rng)
            };
            store(&mut colony.candidates, bat, &mask);
        }
        colony.judge(iteration, evaluator)
    }
}
