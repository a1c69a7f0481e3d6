use std::hint::select_unpredictable;

use landscape::Layout;
use lanes::{Rng, Seed};
use strum::{EnumString, VariantNames};

use crate::Evaluator;
use crate::choices::Choices;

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

enum Links {
    /// Whom each particle listens to.
    Ring(Vec<[u32; 2]>),
    Torus(Vec<[u32; 4]>),
    /// Whom each particle informs, and the best value before the last iteration.
    Random {
        audiences: Vec<[u32; 3]>,
        rng: Rng,
        last_best: Option<f64>,
    },
}

/// For each particle, the best of its neighbourhood.
pub(crate) struct Informants {
    links: Links,
    /// Where each particle's own best starts in the batch of them.
    own_starts: Vec<u32>,
    /// Where the best that each particle follows starts.
    starts: Vec<u32>,
    /// The values of those, for random links.
    values: Vec<f64>,
}

impl Informants {
    /// None for the global topology.
    pub fn new(topology: Topology, layout: Layout, seed: Seed) -> Option<Self> {
        let count = layout.count;
        let ring = |i| [(i + 1) % count, (i + count - 1) % count].map(|k| k as u32);
        let torus = |i| torus_neighbours(i, count).map(|k| k as u32);
        let links = match topology {
            Topology::Global => return None,
            Topology::Ring => Links::Ring((0..count).map(ring).collect()),
            Topology::VonNeumann => Links::Torus((0..count).map(torus).collect()),
            Topology::Random => {
                Links::Random { audiences: vec![[0; 3]; count], rng: seed.rng(), last_best: None }
            }
        };
        let own_starts: Vec<u32> =
            (0..layout.padded()).map(|i| layout.start_of(i) as u32).collect();
        Some(Self { links, starts: own_starts.clone(), own_starts, values: vec![0.0; count] })
    }

    pub fn are_random(&self) -> bool {
        matches!(self.links, Links::Random { .. })
    }

    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    /// Takes in the last evaluation. Unless the links are random, doing so twice changes nothing.
    pub fn update(&mut self, evaluator: &Evaluator<'_>) {
        let count = self.values.len();
        let (own_values, own_starts) =
            (&evaluator.own_values()[..count], &self.own_starts[..count]);
        let (values, starts) = (&mut self.values[..], &mut self.starts[..count]);
        match &mut self.links {
            Links::Ring(_) | Links::Torus(_) if !evaluator.any_improved() => {}
            Links::Ring(neighbours) => listen(neighbours, own_values, own_starts, starts),
            Links::Torus(neighbours) => listen(neighbours, own_values, own_starts, starts),
            Links::Random { audiences, rng, last_best } => {
                if last_best.replace(evaluator.best()).is_none_or(|last| last == evaluator.best()) {
                    audiences.fill_with(|| draw_audience(rng, count));
                }
                values.copy_from_slice(own_values);
                starts.copy_from_slice(own_starts);
                for ((audience, &value), &start) in audiences.iter().zip(own_values).zip(own_starts)
                {
                    for listener in audience.map(|listener| listener as usize) {
                        let heard = values[listener];
                        starts[listener] =
                            select_unpredictable(value < heard, start, starts[listener]);
                        values[listener] = if value < heard { value } else { heard };
                    }
                }
            }
        }
    }
}

fn listen<const N: usize>(
    neighbours: &[[u32; N]],
    own_values: &[f64],
    own_starts: &[u32],
    starts: &mut [u32],
) {
    for (i, (neighbours, start)) in neighbours.iter().zip(starts).enumerate() {
        let (mut best, mut least) = (i, own_values[i]);
        for neighbour in neighbours.map(|neighbour| neighbour as usize) {
            let value = own_values[neighbour];
            best = select_unpredictable(value < least, neighbour, best);
            least = if value < least { value } else { least };
        }
        *start = own_starts[best];
    }
}

fn draw_audience(rng: &mut Rng, count: usize) -> [u32; 3] {
    let mut choices = Choices::new(rng);
    [(); 3].map(|()| choices.below(count) as u32)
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
