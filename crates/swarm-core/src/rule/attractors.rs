//! Fills the arrays of the attractors.

use expression::{Attractor, Input, Workspace};
use landscape::{Layout, Points};
use lanes::prelude::*;
use lanes::{MAX_WIDTH, Seed, Streams, Xoshiro};

use super::members::Members;
use crate::Evaluator;
use crate::rows::Rows;
use crate::topology::{Informants, Topology};

/// The attractors that change only when a best does.
pub(super) struct Sight {
    /// None for the global topology.
    informants: Option<Informants>,
    /// The members, of which the first `ranked` are in order of their own bests.
    ranking: Vec<usize>,
    ranked: usize,
    /// The swarm's best value when `g` was last filled in.
    known_best: Option<f64>,
}

impl Sight {
    pub fn new(inputs: &[Input], layout: Layout, topology: Topology, seed: Seed) -> Self {
        // In one dimension, a point starts at its number.
        let informants = Informants::new(topology, Layout { dims: 1, ..layout }, seed);
        let rank = |input: &Input| match *input {
            Input::Attractor(Attractor::Best(k)) => k,
            _ => 0,
        };
        let ranked = inputs.iter().map(rank).max().unwrap_or(0);
        let ranking = if ranked > 0 { (0..layout.count).collect() } else { Vec::new() };
        Self { informants, ranking, ranked, known_best: None }
    }

    /// Takes in the last evaluation. Unless the links are random, doing so twice changes nothing.
    #[inline(always)]
    pub fn update<S: Simd>(
        &mut self,
        simd: S,
        evaluator: &Evaluator<'_>,
        members: &mut Members<'_>,
    ) {
        let Members { compiled, arrays, bests, .. } = members;
        let p = evaluator.own_positions().points();
        let layout = p.layout;
        let values = &evaluator.own_values()[..layout.count];
        let has_changed = evaluator.any_improved() || self.known_best.is_none();
        if has_changed && self.ranked > 0 {
            self.rank(values);
        }
        if has_changed && let Some(bests) = bests {
            bests.copy_from(simd, p);
        }
        for (row, input) in compiled.per_coordinate.inputs.iter().enumerate() {
            let &Input::Attractor(attractor) = input else { continue };
            match (attractor, &mut self.informants, &*bests) {
                (Attractor::Followed, Some(informants), Some(bests)) => {
                    informants.update(evaluator);
                    if has_changed || informants.are_random() {
                        gather(
                            simd,
                            layout,
                            bests,
                            |member| informants.starts()[member] as usize,
                            arrays.array_mut(row),
                        );
                    }
                }
                _ if !has_changed => {}
                (Attractor::Followed, None, _) if self.known_best != Some(evaluator.best()) => {
                    arrays.spread(simd, row, evaluator.best_position().iter().copied());
                }
                (Attractor::Best(k), ..) => arrays.spread(simd, row, p.point(self.ranking[k - 1])),
                (Attractor::Worst, ..) => {
                    let worst = (0..layout.count).max_by(|&a, &b| order(values, a, b));
                    arrays.spread(simd, row, p.point(worst.unwrap_or(0)));
                }
                (Attractor::Neighbour(places), _, Some(bests)) => {
                    let ahead = places.rem_euclid(layout.count as isize) as usize;
                    let neighbour = |member: usize| {
                        let place = member.min(layout.count - 1) + ahead;
                        place.checked_sub(layout.count).unwrap_or(place)
                    };
                    gather(simd, layout, bests, neighbour, arrays.array_mut(row));
                }
                (Attractor::MeanOfBests, ..) => {
                    arrays.spread(simd, row, means(simd, p).into_iter())
                }
                _ => {}
            }
        }
        self.known_best = Some(evaluator.best());
    }

    /// Few of the leaders change from one iteration to the next, so each member is compared with
    /// the last of them, and seldom with more.
    fn rank(&mut self, values: &[f64]) {
        let ranked = self.ranked;
        let compare = |a: &usize, b: &usize| order(values, *a, *b);
        self.ranking[..ranked].sort_by(compare);
        for at in ranked..self.ranking.len() {
            if compare(&self.ranking[at], &self.ranking[ranked - 1]).is_lt() {
                self.ranking.swap(at, ranked - 1);
                let newcomer = self.ranking[ranked - 1];
                let place =
                    self.ranking[..ranked].partition_point(|own| compare(own, &newcomer).is_lt());
                self.ranking[place..ranked].rotate_right(1);
            }
        }
    }
}

/// Of two members, by their own bests and then by their numbers.
fn order(values: &[f64], a: usize, b: usize) -> std::cmp::Ordering {
    values[a].partial_cmp(&values[b]).unwrap_or(std::cmp::Ordering::Equal).then(a.cmp(&b))
}

/// Gives each member the own best of `source(member)`.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    layout: Layout,
    bests: &Rows,
    source: impl Fn(usize) -> usize,
    array: &mut [f64],
) {
    for (at, block) in array.chunks_exact_mut(layout.block_len()).enumerate() {
        bests.gather(simd, |lane| source(at * S::f64s::LEN + lane), block);
    }
}

/// The mean of each coordinate. At every width it is summed as the widest vector would.
#[inline(always)]
pub(super) fn means<S: Simd>(simd: S, points: Points<'_>) -> Vec<f64> {
    let n = S::f64s::LEN;
    let Layout { count, dims, .. } = points.layout;
    let lanes = S::f64s::from_fn(simd, |lane| lane as f64);
    let mut means = Vec::with_capacity(dims);
    for dim in 0..dims {
        let mut sums = [0.0; MAX_WIDTH];
        for (part, sums) in sums.chunks_exact_mut(n).enumerate() {
            let mut sum = splat(simd, 0.0);
            for first in (part * n..count).step_by(MAX_WIDTH) {
                let is_member = lanes.simd_lt((count - first) as f64);
                sum += is_member
                    .select(load(simd, &points.data[first * dims + dim * n..]), splat(simd, 0.0));
            }
            sum.store_slice(sums);
        }
        let [a, b, c, d, e, f, g, h] = sums;
        means.push((((a + b) + (c + d)) + ((e + f) + (g + h))) / count as f64);
    }
    means
}

/// Draws distinct other members for each member. Which `other(k)` gets which of them is all one.
#[derive(Clone)]
pub(super) struct Others {
    streams: Streams,
    rows: Vec<usize>,
    /// A vector for the members themselves and for each choice so far, in rising order.
    taken: Vec<f64>,
}

impl Others {
    /// None if there is no `other` among the inputs.
    pub fn new(inputs: &[Input], streams: impl FnOnce() -> Streams) -> Option<Self> {
        let is_other = |&row: &usize| matches!(inputs[row], Input::Attractor(Attractor::Other(_)));
        let rows: Vec<usize> = (0..inputs.len()).filter(is_other).collect();
        let taken = vec![0.0; (rows.len() + 1) * MAX_WIDTH];
        (!rows.is_empty()).then(|| Self { streams: streams(), rows, taken })
    }

    #[inline(always)]
    pub fn gather<S: Simd>(
        &mut self,
        simd: S,
        layout: Layout,
        bests: &Rows,
        arrays: &mut Workspace,
    ) {
        /// Adding it leaves a whole number in the low bits.
        const INTEGERS: f64 = (1u64 << 52) as f64;
        let n = S::f64s::LEN;
        let lanes = S::f64s::from_fn(simd, |lane| lane as f64);
        for (block, state) in self.streams.blocks::<S>().enumerate() {
            let mut rng = Xoshiro::load(simd, state);
            (lanes + (block * n) as f64).store_slice(&mut self.taken[..n]);
            for (earlier, &row) in self.rows.iter().enumerate() {
                // A place among those that are free, counted past those that are not.
                let mut member = rng.draw().high((layout.count - 1 - earlier) as f64).floor();
                let (taken, next) = self.taken.split_at_mut((earlier + 1) * n);
                for taken in taken.chunks_exact(n) {
                    member = member.simd_ge(load(simd, taken)).select(member + 1.0, member);
                }
                let mut larger = member;
                for slot in taken.chunks_exact_mut(n) {
                    let taken = load(simd, slot);
                    taken.min(larger).store_slice(slot);
                    larger = taken.max(larger);
                }
                larger.store_slice(&mut next[..n]);

                let numbers = (member + INTEGERS).to_bits();
                let target =
                    &mut arrays.array_mut(row)[block * layout.block_len()..][..layout.block_len()];
                bests.gather(simd, |lane| numbers[lane] as u32 as usize, target);
            }
            rng.store(state);
        }
    }
}
