//! Sequential minimal optimisation for one pair of classes.
//!
//! With y = ±1 and β = yα, maximise Σ yᵢβᵢ − ½ Σ βᵢβⱼKᵢⱼ subject to Σβ = 0 and 0 ≤ yᵢβᵢ ≤ C wᵢ, w
//! being a point's weight. The gradient is gᵢ = yᵢ − Σⱼ βⱼKᵢⱼ. A step raises βᵢ, the one with the
//! largest g of those that can rise, and lowers βⱼ, the one with the largest (gᵢ − gⱼ)² / (1 − Kᵢⱼ)
//! of those that can fall (Fan, Chen and Lin, 2005, JMLR 6, 1889–1918).
//!
//! Departures: both choices are made on rounded values (see [`Tags`]); β is held in fixed point, so
//! that Σβ stays exactly 0 and a bound is met exactly however often a solution is restarted.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use lanes::fearless_simd::{f32x16, i32x16};
use lanes::prelude::*;

use super::cache::{Kernel, TOGETHER};
use super::kernel::floats;
use super::points::{Block, at, at_mut};
use super::{BLOCK, Cancelled, Svm, check};

/// The value of C in fixed point.
const FULL: i64 = 1 << 44;
const _: () = assert!((crate::MAX_ROWS as i64) < i64::MAX / FULL / 2);

/// Keeps 1 − K above zero for points that coincide.
const ABOVE_ONE: f32 = 1.0 + 4.0 * f32::EPSILON;

/// Steps between two looks at the violation.
const ROUND: usize = 8;

/// LIBSVM's limit too. It ends a solve that rounding keeps from converging.
const MAX_STEPS: usize = 10_000_000;

/// Finds the best point of a set with one integer maximum and no branch. A positive score, as an
/// integer, has its low bits set and is then masked by the point's tag: all high bits and the
/// point's number if it is in the set, else zero. Ties are thus broken alike at any SIMD width.
type Tags = Vec<Block<i32>>;

/// A feasible β, and what follows from it.
#[derive(Debug, Default)]
pub struct Solution {
    /// The blocks of the positive and of the negative class.
    sides: [Range<usize>; 2],
    beta: Vec<i64>,
    /// The bound of β other than zero: y C w.
    limit: Vec<i64>,
    /// g, where other classes have y = 0.
    gradient: Vec<Block<f32>>,
    /// The β that the gradient of the other classes reflects.
    published: Vec<i64>,
    can_rise: Tags,
    can_fall: Tags,
    /// The bits of a tag that hold the point's number.
    low_bits: i32,
}

impl Solution {
    /// Starts from β = 0.
    pub fn reset(&mut self, weights: &[u32], sides: [Range<usize>; 2]) {
        fn zero<T: Clone + Default>(values: &mut Vec<T>, len: usize) {
            values.clear();
            values.resize(len, T::default());
        }
        let count = weights.len();
        for values in [&mut self.beta, &mut self.limit, &mut self.published] {
            zero(values, count);
        }
        zero(&mut self.gradient, count / BLOCK);
        zero(&mut self.can_rise, count / BLOCK);
        zero(&mut self.can_fall, count / BLOCK);
        self.low_bits = count.next_power_of_two() as i32 - 1;
        for (side, y) in sides.iter().zip([1, -1]) {
            for point in points_of(side) {
                self.limit[point] = y * FULL * i64::from(weights[point]);
                *at_mut(&mut self.gradient, point) = y as f32;
                self.tag(point);
            }
        }
        self.sides = sides;
    }

    /// Becomes a copy of `other`, which must be of the same pair.
    pub fn restore(&mut self, other: &Self) {
        self.gradient.copy_from_slice(&other.gradient);
        for side in &other.sides {
            let points = points_of(side);
            self.beta[points.clone()].copy_from_slice(&other.beta[points.clone()]);
            self.limit[points.clone()].copy_from_slice(&other.limit[points.clone()]);
            self.published[points.clone()].copy_from_slice(&other.published[points]);
            self.can_rise[side.clone()].copy_from_slice(&other.can_rise[side.clone()]);
            self.can_fall[side.clone()].copy_from_slice(&other.can_fall[side.clone()]);
        }
    }

    /// Σⱼ βⱼKᵢⱼ: the decision value less the bias. For a point of another class, as of the last
    /// [`Solver::publish`].
    pub fn output(&self, point: usize) -> f32 {
        self.label(point) - at(&self.gradient, point)
    }

    #[inline(always)]
    fn label(&self, point: usize) -> f32 {
        let within = |side: usize| f32::from(self.sides[side].contains(&(point / BLOCK)));
        within(0) - within(1)
    }

    #[inline(always)]
    fn room_to_rise(&self, point: usize) -> i64 {
        self.limit[point].max(0) - self.beta[point]
    }

    #[inline(always)]
    fn room_to_fall(&self, point: usize) -> i64 {
        self.beta[point] - self.limit[point].min(0)
    }

    #[inline(always)]
    fn tag(&mut self, point: usize) {
        let tag = !self.low_bits | point as i32;
        *at_mut(&mut self.can_rise, point) = tag * i32::from(self.room_to_rise(point) > 0);
        *at_mut(&mut self.can_fall, point) = tag * i32::from(self.room_to_fall(point) > 0);
    }

    #[inline(always)]
    fn shift(&mut self, point: usize, change: i64) {
        self.beta[point] += change;
        self.tag(point);
    }
}

fn points_of(blocks: &Range<usize>) -> Range<usize> {
    blocks.start * BLOCK..blocks.end * BLOCK
}

/// The largest gradient of the points that can rise, and the least of those that can fall.
#[derive(Clone, Copy, Debug)]
pub struct Extremes {
    top: f32,
    bottom: f32,
}

impl Extremes {
    /// How far the optimality conditions are from holding.
    pub fn violation(self) -> f32 {
        self.top - self.bottom
    }

    pub fn bias(self) -> f32 {
        self.top.midpoint(self.bottom)
    }
}

/// Improves solutions.
pub struct Solver<'a> {
    pub svm: &'a Svm,
    pub kernel: &'a mut Kernel,
    pub cancel: &'a AtomicBool,
}

impl Solver<'_> {
    /// Takes steps until the violation is at most `tolerance`.
    pub fn solve(&mut self, s: &mut Solution, tolerance: f32) -> Result<Extremes, Cancelled> {
        dispatch!(self.svm.level, simd => self.solve_on(simd, s, tolerance))
    }

    /// Brings the outputs of the other classes' points up to date. The steps pass them by.
    pub fn publish(&mut self, s: &mut Solution) -> Result<(), Cancelled> {
        let [first, second] = s.sides.clone();
        let others = [0..first.start, first.end..second.start, second.end..s.gradient.len()];
        if others.iter().all(Range::is_empty) {
            return Ok(());
        }
        let mut changes = Vec::new();
        for point in points_of(&first).chain(points_of(&second)) {
            if s.beta[point] != s.published[point] {
                changes.push((point, s.beta[point] - s.published[point]));
                s.published[point] = s.beta[point];
            }
        }
        self.apply(&changes, &others, &mut s.gradient)
    }

    /// Takes one row's weight from each of `points` that belongs to the pair, and makes the
    /// solution feasible again. Each class must keep some weight.
    pub fn withdraw(&mut self, s: &mut Solution, points: &[usize]) -> Result<(), Cancelled> {
        let mut changes = Vec::with_capacity(points.len());
        for &point in points {
            s.limit[point] -= s.limit[point].signum() * FULL;
            let change = s.room_to_rise(point).min(0) - s.room_to_fall(point).min(0);
            s.shift(point, change);
            if change != 0 {
                changes.push((point, change));
            }
        }
        self.apply(&changes, &s.sides, &mut s.gradient)?;

        // Σβ returns to zero through the points that most want to move that way.
        let mut owed = -changes.iter().map(|(_, change)| change).sum::<i64>();
        while owed != 0 {
            let point = dispatch!(self.svm.level, simd => {
                let Extremes { top, bottom } = extremes(simd, s);
                if owed > 0 { find(simd, s, &s.can_rise, top) } else { find(simd, s, &s.can_fall, bottom) }
            });
            let change = owed.clamp(-s.room_to_fall(point), s.room_to_rise(point));
            s.shift(point, change);
            owed -= change;
            self.apply(&[(point, change)], &s.sides, &mut s.gradient)?;
        }
        Ok(())
    }

    /// The β that one step of the fixed point stands for.
    #[inline(always)]
    fn unit(&self) -> f64 {
        self.svm.c / FULL as f64
    }

    /// Updates the gradient in `ranges` for changes of β.
    fn apply(
        &mut self,
        changes: &[(usize, i64)],
        ranges: &[Range<usize>],
        gradient: &mut [Block<f32>],
    ) -> Result<(), Cancelled> {
        for group in changes.chunks(TOGETHER) {
            check(self.cancel)?;
            let (mut points, mut amounts) = ([group[0].0; TOGETHER], [0.0; TOGETHER]);
            for (k, &(point, change)) in group.iter().enumerate() {
                (points[k], amounts[k]) = (point, (change as f64 * self.unit()) as f32);
            }
            let rows = self.kernel.rows(self.svm.level, points);
            dispatch!(self.svm.level, simd => subtract(simd, rows, amounts, ranges, gradient));
        }
        Ok(())
    }

    #[inline(always)]
    fn solve_on<S: Simd>(
        &mut self,
        simd: S,
        s: &mut Solution,
        tolerance: f32,
    ) -> Result<Extremes, Cancelled> {
        let (level, unit) = (self.svm.level, self.unit());
        let mut now = extremes(simd, s);
        if now.violation() <= tolerance {
            return Ok(now);
        }
        let mut i = find(simd, s, &s.can_rise, now.top);
        for _ in 0..MAX_STEPS / ROUND {
            check(self.cancel)?;
            let mut stuck = false;
            for _ in 0..ROUND {
                let [row_i] = self.kernel.rows(level, [i]);
                let Some(j) = partner(simd, s, i, row_i) else {
                    stuck = true;
                    break;
                };
                let (g_i, g_j) = (at(&s.gradient, i), at(&s.gradient, j));
                let k_ij = at(row_i, j);
                let ideal = f64::from((g_i - g_j) / (2.0 * (ABOVE_ONE - k_ij))) * unit.recip();
                let change = (ideal as i64).min(s.room_to_rise(i)).min(s.room_to_fall(j));
                s.shift(i, change);
                s.shift(j, -change);
                let amount = (change as f64 * unit) as f32;
                // Just under j's new gradient; j can now rise, so some point lies above it.
                let floor = g_j - amount * (k_ij - 1.0) - tolerance;
                i = step(simd, s, self.kernel.rows(level, [i, j]), amount, floor).unwrap_or(j);
            }
            now = extremes(simd, s);
            if now.violation() <= tolerance {
                break;
            }
            if stuck {
                i = find(simd, s, &s.can_rise, now.top);
            }
        }
        Ok(now)
    }
}

#[inline(always)]
fn tags<S: Simd>(simd: S, block: &Block<i32>) -> i32x16<S> {
    i32x16::load_array_ref(simd, &block.0)
}

/// The point with the best score, if any had a positive one.
#[inline(always)]
fn winner<S: Simd>(best: i32x16<S>, low_bits: i32) -> Option<usize> {
    let best = best.reduce_max();
    (best > low_bits).then_some((best & low_bits) as usize)
}

/// Moves `amount` from the second row's point to the first's, and picks the next point to raise.
#[inline(always)]
fn step<S: Simd>(
    simd: S,
    s: &mut Solution,
    [up, down]: [&[Block<f32>]; 2],
    amount: f32,
    floor: f32,
) -> Option<usize> {
    let mut best = i32x16::splat(simd, 0);
    let low_bits = i32x16::splat(simd, s.low_bits);
    for side in &s.sides {
        let rows = up[side.clone()].iter().zip(&down[side.clone()]);
        let state = s.gradient[side.clone()].iter_mut().zip(&s.can_rise[side.clone()]);
        for ((gradient, tag), (up, down)) in state.zip(rows) {
            let g = floats(simd, gradient) - (floats(simd, up) - floats(simd, down)) * amount;
            g.store_array(&mut gradient.0);
            let score: i32x16<S> = (g - floor).bitcast();
            best = best.max((score | low_bits) & tags(simd, tag));
        }
    }
    winner(best, s.low_bits)
}

/// The point to lower together with raising `i`. The bits of a float are nearly its logarithm, so
/// the gain is ranked without a division.
#[inline(always)]
fn partner<S: Simd>(simd: S, s: &Solution, i: usize, row: &[Block<f32>]) -> Option<usize> {
    let mut best = i32x16::splat(simd, 0);
    let low_bits = i32x16::splat(simd, s.low_bits);
    let g_i = f32x16::splat(simd, at(&s.gradient, i));
    let above_one = f32x16::splat(simd, ABOVE_ONE);
    for side in &s.sides {
        let state = s.gradient[side.clone()].iter().zip(&s.can_fall[side.clone()]);
        for ((gradient, tag), k) in state.zip(&row[side.clone()]) {
            let slope: i32x16<S> = (g_i - floats(simd, gradient)).max(0.0).bitcast();
            let curvature: i32x16<S> = (above_one - floats(simd, k)).bitcast();
            best = best.max(((slope - (curvature >> 1)) | low_bits) & tags(simd, tag));
        }
    }
    winner(best, s.low_bits)
}

#[inline(always)]
fn extremes<S: Simd>(simd: S, s: &Solution) -> Extremes {
    let (least, most) = (f32x16::splat(simd, f32::MIN), f32x16::splat(simd, f32::MAX));
    let (mut top, mut bottom) = (least, most);
    for side in &s.sides {
        let sets = s.can_rise[side.clone()].iter().zip(&s.can_fall[side.clone()]);
        for (gradient, (rise, fall)) in s.gradient[side.clone()].iter().zip(sets) {
            let g = floats(simd, gradient);
            top = top.max(tags(simd, rise).simd_eq(0).select(least, g));
            bottom = bottom.min(tags(simd, fall).simd_eq(0).select(most, g));
        }
    }
    Extremes { top: top.reduce_max(), bottom: bottom.reduce_min() }
}

/// A point of `set` whose gradient is `value`. There must be one.
#[inline(always)]
fn find<S: Simd>(simd: S, s: &Solution, set: &Tags, value: f32) -> usize {
    let none = i32x16::splat(simd, 0);
    let mut found = none;
    for side in &s.sides {
        for (gradient, tag) in s.gradient[side.clone()].iter().zip(&set[side.clone()]) {
            found = found.min(floats(simd, gradient).simd_eq(value).select(tags(simd, tag), none));
        }
    }
    (found.reduce_min() & s.low_bits) as usize
}

#[inline(always)]
fn subtract<S: Simd>(
    simd: S,
    rows: [&[Block<f32>]; TOGETHER],
    amounts: [f32; TOGETHER],
    ranges: &[Range<usize>],
    gradient: &mut [Block<f32>],
) {
    for range in ranges {
        for block in range.clone() {
            let mut g = floats(simd, &gradient[block]);
            for (row, amount) in rows.iter().zip(amounts) {
                g -= floats(simd, &row[block]) * amount;
            }
            g.store_array(&mut gradient[block].0);
        }
    }
}
