//! The history of successful rates, from which new ones are drawn.

use lanes::{Deviates, Distribution, Level, Seed};

/// The scale of the draws around a slot.
const SCATTER: f64 = 0.1;

/// F and CR of one trial.
#[derive(Clone, Copy)]
pub(super) struct Rates {
    pub scale: f64,
    pub crossover: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Slot {
    scale: f64,
    /// None once the slot is terminal.
    crossover: Option<f64>,
}

/// Σwx²/Σwx.
#[derive(Default)]
struct LehmerMean {
    squares: f64,
    sum: f64,
}

impl LehmerMean {
    fn add(&mut self, x: f64, weight: f64) {
        self.squares += weight * x * x;
        self.sum += weight * x;
    }

    /// None if every x was 0, or the sums have left the range of numbers.
    fn take(&mut self) -> Option<f64> {
        let Self { squares, sum } = std::mem::take(self);
        Some(squares / sum).filter(|&mean| mean > 0.0)
    }
}

pub(super) struct Memory {
    slots: Vec<Slot>,
    next_slot: usize,
    successful_scale: LehmerMean,
    successful_crossover: LehmerMean,
    cauchy: Deviates,
    normal: Deviates,
}

impl Memory {
    pub fn new(slots: usize, level: Level, seed: Seed) -> Self {
        Self {
            slots: vec![Slot { scale: 0.5, crossover: Some(0.5) }; slots],
            next_slot: 0,
            successful_scale: LehmerMean::default(),
            successful_crossover: LehmerMean::default(),
            cauchy: Deviates::new(Distribution::Cauchy, level, seed.child(0)),
            normal: Deviates::new(Distribution::Normal, level, seed.child(1)),
        }
    }

    /// Step 2.
    #[inline]
    pub fn draw(&mut self, slot: usize) -> Rates {
        let slot = self.slots[slot];
        let mut scale = 0.0;
        while scale <= 0.0 {
            scale = slot.scale + SCATTER * self.cauchy.one();
        }
        let crossover = slot.crossover.map_or(0.0, |mean| mean + SCATTER * self.normal.one());
        Rates { scale: scale.min(1.0), crossover: crossover.clamp(0.0, 1.0) }
    }

    pub fn note_success(&mut self, rates: Rates, gain: f64) {
        if gain.is_finite() {
            self.successful_scale.add(rates.scale, gain);
            self.successful_crossover.add(rates.crossover, gain);
        }
    }

    /// Step 5, over the successes that were noted since the last time.
    pub fn learn(&mut self) {
        let crossover = self.successful_crossover.take();
        if let Some(scale) = self.successful_scale.take() {
            let slot = &mut self.slots[self.next_slot];
            *slot = Slot { scale, crossover: slot.crossover.and(crossover) };
            self.next_slot = (self.next_slot + 1) % self.slots.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_learn_in_turn_and_a_terminal_one_stays_so() {
        let mut memory = Memory::new(2, Level::new(), Seed(1));
        let mut learn = |successes: &[[f64; 3]]| {
            for &[scale, crossover, gain] in successes {
                memory.note_success(Rates { scale, crossover }, gain);
            }
            memory.learn();
        };
        learn(&[[0.25, 0.0, 1.0]]);
        learn(&[]);
        learn(&[[0.25, 1.0, 4.0], [1.0, 0.5, 1.0], [0.9, 0.9, f64::INFINITY]]);
        learn(&[[0.75, 0.5, 1.0]]);
        let terminal = Slot { scale: 0.75, crossover: None };
        assert_eq!(memory.slots, [terminal, Slot { scale: 0.625, crossover: Some(4.25 / 4.5) }]);
        assert_eq!(memory.draw(0).crossover, 0.0);
    }
}
