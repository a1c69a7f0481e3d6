//! The state of a run of bats and the kernels that move it.

use landscape::{Batch, Fault, Layout, dispatch_on};
use lanes::prelude::*;
use lanes::{Aligned, Seed, Streams, Xoshiro};

use super::{Accept, Bat, Guidance};
use crate::boundary::Confiner;
use crate::evaluator::copy_where;

use crate::{Evaluator, Search, Task, start};

pub(crate) struct Colony<'a> {
    bat: &'a Bat,
    pub x: Batch,
    v: Batch,
    pub candidates: Batch,
    /// The value at x.
    values: Aligned<f64>,
    loudness: Aligned<f64>,
    mean_loudness: f64,
    pulse_rate: Aligned<f64>,
    /// For each block, a bit for each bat whose candidate is a local walk.
    walking: Vec<u8>,
    /// The draw of each bat that its loudness must exceed for it to move.
    move_draws: Aligned<f64>,
    streams: Streams,
    confiner: Confiner<'a>,
}

impl<'a> Colony<'a> {
    pub fn new(bat: &'a Bat, task: &'a Task<'a>, layout: Layout, seed: Seed) -> Self {
        let mut streams = Streams::new(seed.child(0), layout.count, layout.width);
        Self {
            bat,
            x: task.first_points(bat.init, layout, &mut streams),
            v: start::velocities(bat.v_init, task.domain, layout, &mut streams),
            candidates: Batch::filled(layout, 0.0),
            values: layout.per_point(f64::INFINITY),
            loudness: layout.per_point(bat.loudness),
            mean_loudness: bat.loudness,
            pulse_rate: layout.per_point(bat.pulse_rate),
            walking: vec![0; layout.padded() / layout.width],
            move_draws: layout.per_point(0.0),
            streams,
            confiner: Confiner::new(bat.boundary, task.domain, layout, seed),
        }
    }

    /// `walk`·Ā.
    pub fn walk_size(&self) -> f64 {
        self.bat.walk * self.mean_loudness
    }

    pub fn is_walking(&self, bat: usize) -> bool {
        let width = self.x.layout().width;
        self.walking[bat / width] >> (bat % width) & 1 == 1
    }

    /// Steps 1 to 3, without the boundary rule.
    pub fn propose(&mut self, iteration: u64, evaluator: &Evaluator<'_>) {
        if iteration == 1 {
            self.values.copy_from_slice(evaluator.own_values());
        }
        // A constant in each arm takes the choice out of the loop.
        dispatch_on!(self.x.layout(), (simd, dims) => match self.bat.guidance {
            Guidance::None => self.propose_blocks(simd, dims, Guidance::None, evaluator),
            Guidance::Sum => self.propose_blocks(simd, dims, Guidance::Sum, evaluator),
            Guidance::Product => self.propose_blocks(simd, dims, Guidance::Product, evaluator),
        });
    }

    #[inline(always)]
    fn propose_blocks<S: Simd>(
        &mut self,
        simd: S,
        dims: usize,
        guidance: Guidance,
        evaluator: &Evaluator<'_>,
    ) {
        let n = S::f64s::LEN;
        let Bat { f_min, f_max, c1, c2, .. } = *self.bat;

        let best = &evaluator.best_position()[..dims];
        let walk_size = self.walk_size();
        let block_len = n * dims;
        let (xs, ps) = (&self.x[..], &evaluator.own_positions()[..]);
        let (vs, candidates) = (&mut self.v[..], &mut self.candidates[..]);
        let bats = self
            .pulse_rate
            .chunks_exact(n)
            .zip(self.move_draws.chunks_exact_mut(n))
            .zip(&mut self.walking);
        for (block, (state, ((pulse_rate, move_draw), walking))) in
            self.streams.blocks::<S>().zip(bats).enumerate()
        {
            let mut rng = Xoshiro::load(simd, state);
            let draw = rng.draw();
            let frequency = draw.high(f_max - f_min) + f_min;
            let walks = draw.low(1.0).simd_gt(load(simd, pulse_rate));
            *walking = walks.to_bitmask() as u8;
            rng.draw().unit().store_slice(move_draw);
            // A bat either walks or flies, so one number serves as its step or as c1·r1.
            let first_start = walks.select(splat(simd, -walk_size), splat(simd, 0.0));
            let first_scale = walks.select(splat(simd, 2.0 * walk_size), splat(simd, c1));
            let span = block * block_len..(block + 1) * block_len;
            let read =
                xs[span.clone()].chunks_exact(n).zip(ps[span.clone()].chunks_exact(n)).zip(best);
            let written =
                vs[span.clone()].chunks_exact_mut(n).zip(candidates[span].chunks_exact_mut(n));
            for (((x, p), &g), (v_slot, candidate)) in read.zip(written) {
                let x = load(simd, x);
                let (to_own, to_best) = (load(simd, p) - x, splat(simd, g) - x);
                let v = (-to_best).mul_add_precise(frequency, load(simd, v_slot));
                v.store_slice(v_slot);
                let draw = rng.draw();
                let (first, second) = (draw.high_from(first_start, first_scale), draw.low(c2));
                let flight = match guidance {
                    Guidance::None => x + v,
                    Guidance::Sum => {
                        second.mul_add_precise(to_best, first.mul_add_precise(to_own, x + v))
                    }
                    Guidance::Product => {
                        second.mul_add_precise(to_best, first.mul_add_precise(v * to_own, x))
                    }
                };
                walks.select(first + g, flight).store_slice(candidate);
            }
            rng.store(state);
        }
    }

    /// Steps 4 and 5.
    pub fn judge(&mut self, iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault> {
        let best_before = evaluator.best();
        let own = (self.bat.accept == Accept::Own).then_some(&self.values[..]);
        evaluator.evaluate(&self.candidates, own)?;
        if own.is_some() || evaluator.best() < best_before {
            let level = self.x.layout().level;
            dispatch!(level, simd => self.move_bats(simd, iteration, best_before, evaluator.values()));
        }
        Ok(())
    }

    #[inline(always)]
    fn move_bats<S: Simd>(&mut self, simd: S, iteration: u64, best_before: f64, scores: &[f64]) {
        let n = S::f64s::LEN;
        let bat = self.bat;
        let layout = self.x.layout();
        let mut recovered_rate = None;
        for at in (0..layout.padded()).step_by(n) {
            let (score, value) = (load(simd, &scores[at..]), load(simd, &self.values[at..]));
            let loudness = load(simd, &self.loudness[at..]);
            let to_beat = if bat.accept == Accept::Own { value } else { splat(simd, best_before) };
            let moves =
                score.simd_lt(to_beat) & load(simd, &self.move_draws[at..]).simd_lt(loudness);
            if !moves.any_true() {
                continue;
            }
            let rate = *recovered_rate.get_or_insert_with(|| {
                bat.pulse_rate * (1.0 - libm::exp(-bat.gamma * iteration as f64))
            });
            let span = at * layout.dims..(at + n) * layout.dims;
            copy_where(simd, moves, &self.candidates[span.clone()], &mut self.x[span]);
            moves.select(score, value).store_slice(&mut self.values[at..at + n]);
            moves
                .select(loudness * bat.alpha, loudness)
                .store_slice(&mut self.loudness[at..at + n]);
            let rates = &mut self.pulse_rate[at..at + n];
            moves.select(splat(simd, rate), load(simd, rates)).store_slice(rates);
        }
        if recovered_rate.is_some() {
            self.mean_loudness =
                self.loudness[..layout.count].iter().sum::<f64>() / layout.count as f64;
        }
    }
}

impl Search for Colony<'_> {
    fn positions(&self) -> &Batch {
        &self.x
    }

    fn step(&mut self, iteration: u64, evaluator: &mut Evaluator<'_>) -> Result<(), Fault> {
        self.propose(iteration, evaluator);
        self.confiner.confine(&mut self.candidates);
        self.judge(iteration, evaluator)
    }
}
