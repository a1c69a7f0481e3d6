//! The states of a rule's members, and the iteration that moves them.

use expression::{Attractor, Input, Lent, Workspace};
use landscape::{Batch, Domain, Layout};
use lanes::prelude::*;
use lanes::{Seed, Streams, Xoshiro};

use super::attractors::{Others, means};
use super::differs_by_member;
use super::optimiser::{Compiled, Ruled};
use crate::rows::Rows;
use crate::topology::Topology;
use crate::{Init, Task, VelocityInit, start};

pub(super) struct Members<'a> {
    pub ruled: &'a Ruled,
    pub compiled: &'a Compiled,
    pub x: Batch,
    /// A row for each input of the pass over the coordinates.
    pub arrays: Workspace,
    /// The own bests, a row each, if members read one another's. Rows are quicker to gather.
    pub bests: Option<Rows>,
    /// Those of the pass over the members.
    shared: Workspace,
    /// Whether what that pass makes can change from one iteration to the next.
    is_shared_constant: bool,
    draws: Draws,
    pub last_iteration: u64,
}

#[derive(Clone)]
struct Draws {
    /// First coordinates draw from streams of their own, so that they can be run ahead alone.
    first: Streams,
    rest: Streams,
    /// For `once`, if the rule has it.
    members: Option<Streams>,
    others: Option<Others>,
}

impl<'a> Members<'a> {
    pub fn new(ruled: &'a Ruled, task: &Task<'_>, layout: Layout, seed: Seed) -> Self {
        let domain = task.domain;
        let last_iteration = task.last_iteration(layout.count);
        let compiled = ruled.compiled();
        let streams = |number| Streams::new(seed.child(number), layout.count, layout.width);
        let mut rest = streams(0);
        let x = task.first_points(Init::Uniform, layout, &mut rest);
        let mut arrays = Self::arrays_for(ruled, layout);
        if let Some(v) = ruled.velocity.filter(|_| ruled.v_init != VelocityInit::Zero) {
            let velocities = start::velocities(ruled.v_init, domain, layout, &mut rest);
            arrays.array_mut(v).copy_from_slice(&velocities);
        }
        let inputs = &compiled.per_member.inputs;
        let draws_once = inputs.iter().any(|input| matches!(input, Input::MemberBits(_)));
        let blocks = layout.padded() / layout.width;
        let is_local = ruled.topology != Topology::Global;
        let is_gathered = |&input: &Input| {
            matches!(input, Input::Attractor(_))
                && input != Input::P
                && differs_by_member(input, is_local)
        };
        let gathers = compiled.per_coordinate.inputs.iter().any(is_gathered);
        let mut members = Self {
            ruled,
            compiled,
            x,
            arrays,
            bests: gathers.then(|| Rows::zeros(layout.padded(), layout.dims)),
            shared: compiled.per_member.workspace(layout.level, blocks, |_| Some(blocks)),
            is_shared_constant: inputs.iter().all(|&input| input == Input::Dims),
            draws: Draws {
                first: streams(1),
                rest,
                members: draws_once.then(|| streams(3)),
                others: Others::new(&compiled.per_coordinate.inputs, || streams(4)),
            },
            last_iteration,
        };
        dispatch!(layout.level, simd => members.describe(simd, domain));
        members
    }

    fn arrays_for(ruled: &Ruled, layout: Layout) -> Workspace {
        let vectors = layout.padded() / layout.width * layout.dims;
        let period = |input| match input {
            Input::X | Input::P => None,
            _ if differs_by_member(input, ruled.topology != Topology::Global) => Some(vectors),
            Input::Shared { .. } => Some(1),
            _ => Some(layout.dims),
        };
        ruled.compiled().per_coordinate.workspace(layout.level, vectors, period)
    }

    /// Fills in what the domain fixes.
    #[inline(always)]
    fn describe<S: Simd>(&mut self, simd: S, domain: &Domain) {
        for (row, &input) in self.compiled.per_coordinate.inputs.iter().enumerate() {
            if self.ruled.of_domain(input, domain, 0).is_some() {
                let values =
                    (0..domain.dims()).filter_map(|dim| self.ruled.of_domain(input, domain, dim));
                self.arrays.spread(simd, row, values);
            }
        }
        if let Some(row) =
            self.compiled.per_member.inputs.iter().position(|&own| own == Input::Dims)
        {
            self.shared.array_mut(row).fill(domain.dims() as f64);
        }
    }

    /// An input's value for one coordinate of a member, unless it is x or p.
    pub fn value(&self, row: usize, member: usize, dim: usize) -> f64 {
        let layout = self.x.layout();
        let array = self.arrays.array(row);
        array[(layout.start_of(member) + dim * layout.width) % array.len()]
    }

    /// The same members with only their first coordinates, and the draws that those will get.
    pub fn first_coordinates(&self) -> Self {
        let whole = self.x.layout();
        let layout = Layout { dims: 1, ..whole };
        let mut arrays = Self::arrays_for(self.ruled, layout);
        let is_local = self.ruled.topology != Topology::Global;
        for (row, &input) in self.compiled.per_coordinate.inputs.iter().enumerate() {
            if differs_by_member(input, is_local) {
                copy_first_coordinates(whole, self.arrays.array(row), arrays.array_mut(row));
            } else {
                let value = self.arrays.array(row)[0];
                dispatch!(layout.level, simd => arrays.spread(simd, row, [value].into_iter()));
            }
        }
        let mut x = Batch::filled(layout, 0.0);
        copy_first_coordinates(whole, &self.x, &mut x);
        let bests = self.bests.as_ref().map(|whole| {
            let mut firsts = Rows::zeros(layout.padded(), 1);
            (0..layout.padded()).for_each(|member| firsts[member][0] = whole[member][0]);
            firsts
        });
        Self { x, arrays, bests, shared: self.shared.clone(), draws: self.draws.clone(), ..*self }
    }

    /// Applies the rule, given the members' own bests. The attractors that change only with those
    /// must be up to date.
    pub fn advance(&mut self, iteration: u64, p: &[f64]) {
        dispatch!(self.x.layout().level, simd => self.draw(simd, iteration));
        self.compiled.per_coordinate.run(&mut self.arrays, Some(Lent { x: &mut self.x, p }));
    }

    /// Fills in what is new in every iteration.
    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, iteration: u64) {
        let n = S::f64s::LEN;
        let layout = self.x.layout();
        let pass = &self.compiled.per_coordinate;
        let shares_anew =
            self.compiled.per_member.outputs > 0 && (iteration == 1 || !self.is_shared_constant);
        if shares_anew {
            self.share(simd, iteration);
        }
        for (row, &input) in pass.inputs.iter().enumerate() {
            match input {
                Input::Bits(_) => self.draws.fill(simd, layout.dims, self.arrays.array_mut(row)),
                Input::Attractor(Attractor::MeanOfPositions) => {
                    self.arrays.spread(simd, row, means(simd, self.x.points()).into_iter());
                }
                Input::Shared { output, is_drawn } if shares_anew => {
                    let values = self.shared.array(self.compiled.per_member.inputs.len() + output);
                    if !is_drawn {
                        self.arrays.spread(simd, row, [values[0]].into_iter());
                        continue;
                    }
                    let blocks = self.arrays.array_mut(row).chunks_exact_mut(layout.block_len());
                    for (block, values) in blocks.zip(values.chunks_exact(n)) {
                        for slot in block.chunks_exact_mut(n) {
                            load(simd, values).store_slice(slot);
                        }
                    }
                }
                _ => {}
            }
        }
        if let (Some(others), Some(bests)) = (&mut self.draws.others, &self.bests) {
            others.gather(simd, layout, bests, &mut self.arrays);
        }
    }

    /// Makes what a member's coordinates have in common.
    #[inline(always)]
    fn share<S: Simd>(&mut self, simd: S, iteration: u64) {
        let pass = &self.compiled.per_member;
        for (row, input) in pass.inputs.iter().enumerate() {
            let array = self.shared.array_mut(row);
            match (input, &mut self.draws.members) {
                (Input::Iteration, _) => array.fill(iteration as f64),
                (Input::Progress, _) => {
                    array.fill((iteration - 1) as f64 / (self.last_iteration.max(2) - 1) as f64);
                }
                (Input::MemberBits(_), Some(streams)) => {
                    let blocks = array.chunks_exact_mut(S::f64s::LEN);
                    for (block, state) in blocks.zip(streams.blocks::<S>()) {
                        fill_with_bits(simd, state, block);
                    }
                }
                _ => {}
            }
        }
        pass.run(&mut self.shared, None);
    }
}

impl Draws {
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, dims: usize, mut array: &mut [f64]) {
        let n = S::f64s::LEN;
        for (first, rest) in self.first.blocks::<S>().zip(self.rest.blocks::<S>()) {
            let block;
            (block, array) = array.split_at_mut(dims * n);
            fill_with_bits(simd, first, &mut block[..n]);
            if dims > 1 {
                fill_with_bits(simd, rest, &mut block[n..]);
            }
        }
    }
}

#[inline(always)]
fn fill_with_bits<S: Simd>(simd: S, state: &mut [u64], vectors: &mut [f64]) {
    let mut rng = Xoshiro::load(simd, state);
    for slot in vectors.chunks_exact_mut(S::f64s::LEN) {
        S::f64s::from_bits(rng.draw().0).store_slice(slot);
    }
    rng.store(state);
}

pub(super) fn copy_first_coordinates(layout: Layout, from: &[f64], to: &mut [f64]) {
    for (block, to) in from.chunks_exact(layout.block_len()).zip(to.chunks_exact_mut(layout.width))
    {
        to.copy_from_slice(&block[..layout.width]);
    }
}
