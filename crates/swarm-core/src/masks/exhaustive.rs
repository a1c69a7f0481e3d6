//! Every mask in turn: the ceiling that no search can beat.

use landscape::{Batch, Fault, Layout};
use lanes::Seed;

use super::store;
use crate::{Algorithm, Evaluator, Optimiser, Search, Task};

/// Sixteen million masks take hours. Callers refuse longer ones.
pub const MAX_EXHAUSTIVE_BITS: usize = 24;
/// An iteration scores the masks that share all but this many bits.
const BATCH_BITS: usize = 6;

pub fn exhaustive() -> Algorithm {
    Algorithm {
        method: "Exhaustive search scores every mask.".into(),
        most_dims: MAX_EXHAUSTIVE_BITS,
        ..Algorithm::new("exhaustive", "every mask, whatever the budget", &[], |_| Ok(Exhaustive))
    }
}

struct Exhaustive;

impl Optimiser for Exhaustive {
    fn population(&self, dims: usize) -> usize {
        1 << dims.min(BATCH_BITS)
    }

    fn fixed_iterations(&self, dims: usize) -> Option<u64> {
        Some(2u64.saturating_pow(dims.saturating_sub(BATCH_BITS) as u32) - 1)
    }

    fn start<'a>(
        &'a self,
        _task: &'a Task<'a>,
        layout: Layout,
        _seed: Seed,
    ) -> Box<dyn Search + 'a> {
        let mut count = Count(Batch::filled(layout, 0.0));
        count.advance_to(0);
        Box::new(count)
    }
}

struct Count(Batch);

impl Count {
    fn advance_to(&mut self, iteration: u64) {
        let Layout { count, dims, .. } = self.0.layout();
        for member in 0..count {
            let number = iteration << BATCH_BITS | member as u64;
            let mask: Vec<bool> =
                (0..dims as u32).map(|bit| number.unbounded_shr(bit) & 1 == 1).collect();
            store(&mut self.0, member, &mask);
        }
    }
}

impl Search for Count {
    fn positions(&self) -> &Batch {
        &self.0
    }

    fn step(&mut self, iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault> {
        self.advance_to(iteration);
        evaluator.evaluate(&self.0, None)
    }
}
