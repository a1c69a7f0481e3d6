use landscape::Layout;
use lanes::{Rng, Seed};
use rand::Rng as _;
use strum::{EnumString, VariantNames};

use crate::Evaluator;

/// Whose best a particle follows. Every neighbourhood includes the particle itself, which wins ties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Topology {
    /// The whole swarm's.
    #[default]
    Global,
    /// Its two neighbours' by number.
    Ring,
    /// Its four neighbours' on a torus, with as near to square a shape as the swarm's size allows.
    /// A size with no factor near its root, such as a prime, is wound on as a helix.
    VonNeumann,
    /// Each particle informs three others, drawn anew after every iteration that leaves the
    /// swarm's best as it was (Standard PSO 2007).
    Random,
}

const RANDOM_LINKS: usize = 3;

/// For each particle, the best of its neighbourhood.
pub(super) struct Informants {
    layout: Layout,
    /// For each particle, those that it informs; a shorter list is filled up with itself.
    audiences: Vec<[u32; 4]>,
    /// The value that each particle follows.
    values: Vec<f64>,
    /// Where the position that each particle follows starts in the batch of own bests.
    starts: Vec<usize>,
    /// Only for [`Topology::Random`].
    rng: Option<Rng>,
    last_best: f64,
}

impl Informants {
    pub fn new(topology: Topology, layout: Layout, seed: Seed) -> Option<Self> {
        let count = layout.count;
        let audience = |i: usize| match topology {
            Topology::VonNeumann => torus_neighbours(i, count),
            _ => [(i + 1) % count, (i + count - 1) % count, i, i],
        };
        (topology != Topology::Global).then(|| Self {
            layout,
            audiences: (0..count).map(|i| audience(i).map(|k| k as u32)).collect(),
            values: vec![f64::INFINITY; count],
            starts: (0..layout.padded()).map(|i| layout.start_of(i)).collect(),
            rng: (topology == Topology::Random).then(|| seed.rng()),
            last_best: f64::INFINITY,
        })
    }

    pub fn starts(&self) -> &[usize] {
        &self.starts
    }

    /// Takes in the last evaluation, before the move of `iteration`.
    pub fn update(&mut self, iteration: u64, evaluator: &Evaluator<'_>) {
        let stalled = iteration == 1 || evaluator.best() == self.last_best;
        self.last_best = evaluator.best();
        match &mut self.rng {
            Some(rng) if stalled => {
                let (count, layout) = (self.layout.count, self.layout);
                let own_values = &evaluator.own_values()[..count];
                let (values, starts) = (&mut self.values[..count], &mut self.starts[..count]);
                values.copy_from_slice(own_values);
                starts.iter_mut().enumerate().for_each(|(i, start)| *start = layout.start_of(i));
                for (i, (audience, &value)) in self.audiences.iter_mut().zip(own_values).enumerate()
                {
                    // Each product's high word is one choice, and its low word feeds the next.
                    let mut bits = rng.next_u64();
                    for listener in &mut audience[..RANDOM_LINKS] {
                        let product = u128::from(bits) * count as u128;
                        (*listener, bits) = ((product >> 64) as u32, product as u64);
                        tell(values, starts, *listener as usize, value, layout.start_of(i));
                    }
                }
            }
            _ => self.spread_news(evaluator),
        }
    }

    /// Tells the audience of each particle that has just improved. Doing so twice changes nothing.
    pub fn spread_news(&mut self, evaluator: &Evaluator<'_>) {
        let own_values = evaluator.own_values();
        let (values, starts) = (&mut self.values[..], &mut self.starts[..]);
        evaluator.improved().for_each(|i| {
            let (value, start) = (own_values[i], self.layout.start_of(i));
            for listener in self.audiences[i] {
                tell(values, starts, listener as usize, value, start);
            }
            if value == values[i] {
                starts[i] = start;
            }
            tell(values, starts, i, value, start);
        });
    }
}

#[inline(always)]
fn tell(values: &mut [f64], starts: &mut [usize], listener: usize, value: f64, start: usize) {
    let better = value < values[listener];
    starts[listener] = std::hint::select_unpredictable(better, start, starts[listener]);
    values[listener] = if better { value } else { values[listener] };
}

fn torus_neighbours(i: usize, count: usize) -> [usize; 4] {
    let root = count.isqrt();
    let rows = (root.div_ceil(2).max(2)..=root).rev().find(|&rows| count.is_multiple_of(rows));
    // A helix is one row, whose turns are `stride` apart.
    let (columns, stride) = rows.map_or((count, root), |rows| (count / rows, count / rows));
    let row_start = i - i % columns;
    [
        row_start + (i + 1) % columns,
        row_start + (i + columns - 1) % columns,
        (i + stride) % count,
        (i + count - stride) % count,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thirty_particles_lie_on_a_five_by_six_torus() {
        assert_eq!(torus_neighbours(0, 30), [1, 5, 6, 24]);
        assert_eq!(torus_neighbours(29, 30), [24, 28, 5, 23]);
    }

    #[test]
    fn a_prime_swarm_still_has_four_neighbours() {
        assert_eq!(torus_neighbours(0, 31), [1, 30, 5, 26]);
    }

    #[test]
    fn neighbourhood_is_mutual_at_every_size() {
        for count in 1..80 {
            for i in 0..count {
                for k in torus_neighbours(i, count) {
                    assert!(torus_neighbours(k, count).contains(&i), "{i} and {k} of {count}");
                }
            }
        }
    }
}
