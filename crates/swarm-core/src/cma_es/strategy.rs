//! CMA-ES from one start until it stalls.

use landscape::{Batch, Layout};

use lanes::prelude::*;
use lanes::{Deviates, Distribution, MAX_WIDTH, Seed};

use super::CmaEs;
use super::plateau::Plateau;
use super::rates::Rates;
use super::shape::{Shape, TILE};
use super::walls::{Walls, penalise};
use crate::Task;
use crate::ranking::Ranking;
use crate::rows::Rows;

/// Members that are multiplied between two looks for a cancellation. They also fit in the cache.
const GROUP: usize = 64;
/// A standard deviation of so many domain widths has exploded.
const EXPLODED: f64 = 1e6;

/// A coordinate that is searched.
struct Axis {
    dim: usize,
    width: f64,
    walls: Walls,
    mean: f64,
    /// The standard deviation.
    deviation: f64,
}

pub(super) struct Strategy<'a> {
    cma: &'a CmaEs,
    task: &'a Task<'a>,
    rates: Rates,
    axes: Vec<Axis>,
    sigma: f64,
    shape: Shape,
    sigma_path: Vec<f64>,
    /// (1 − cσ)²ᵍ: the share of its variance that pσ lacks for having started at 0.
    path_shortfall: f64,
    /// pc, as one row.
    shape_path: Rows,
    generation: u64,
    z: Deviates,
    y: Rows,
    /// y again, with a member in each lane.
    steps: Batch,
    z_mean: Vec<f64>,
    y_mean: Vec<f64>,
    /// Each point's Σ(excess/standard deviation)², for its penalty.
    excesses: Vec<f64>,
    /// The last generation's, in order.
    finite_values: Vec<f64>,
    ranking: Ranking,
    /// cμ·w°, by member.
    shape_weights: Vec<f64>,
    plateau: Plateau,
}

impl<'a> Strategy<'a> {
    /// The mean starts at `guess`, or else anywhere.
    pub fn new(
        cma: &'a CmaEs,
        task: &'a Task<'a>,
        guess: Option<&[f64]>,
        offspring: usize,
        seed: Seed,
    ) -> Self {
        let one_point = Layout::new(task.level, 1, task.domain.dims());
        let start = Task { guess, ..*task }.uniform_points(one_point, seed);
        let axis = |(dim, (&side, mean)): (usize, (&[f64; 2], f64))| {
            let width = side[1] - side[0];
            Axis { dim, width, walls: Walls::new(side), mean, deviation: cma.sigma * width }
        };
        let all = task.domain.sides.iter().zip(start.points().point(0)).enumerate().map(axis);
        let mut axes: Vec<Axis> = all.collect();
        // A domain that is one point keeps an axis, since no rate is defined without any.
        let searched = axes.iter().filter(|axis| axis.width > 0.0).count();
        axes.retain(|axis| axis.width > 0.0 || (searched == 0 && axis.dim == 0));
        let dims = axes.len();
        Self {
            cma,
            task,
            rates: Rates::new(offspring, dims, cma.update),
            axes,
            sigma: cma.sigma,
            shape: Shape::identity(task.level, dims),
            sigma_path: vec![0.0; dims],
            path_shortfall: 1.0,
            shape_path: Rows::zeros(1, dims),
            generation: 0,
            z: Deviates::new(Distribution::Normal, task.level, seed.child(0)),
            y: Rows::zeros(offspring.next_multiple_of(MAX_WIDTH), dims),
            steps: Batch::filled(Layout::new(task.level, offspring, dims), 0.0),
            z_mean: vec![0.0; dims],
            y_mean: vec![0.0; dims],
            excesses: vec![0.0; offspring.next_multiple_of(MAX_WIDTH)],
            finite_values: Vec::new(),
            ranking: Ranking::default(),
            shape_weights: vec![0.0; offspring],
            plateau: Plateau::new(offspring, dims, cma.f_tol),
        }
    }

    /// λ.
    pub fn offspring(&self) -> usize {
        self.rates.weights.len()
    }

    /// Writes the searched coordinates of at most λ new points, unless the task is cancelled.
    pub fn sample(&mut self, points: &mut Batch) {
        let tiles = self.offspring().div_ceil(TILE);
        let z = self.z.draw(tiles * TILE * self.axes.len()).as_chunks().0;
        for first in (0..tiles).step_by(GROUP / TILE) {
            if self.task.is_cancelled() {
                return;
            }
            self.shape.correlate(z, first..tiles.min(first + GROUP / TILE), &mut self.y);
        }
        self.y.copy_to(&mut self.steps);
        dispatch!(self.task.level, simd => self.place(simd, points));
    }

    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S, points: &mut Batch) {
        let n = S::f64s::LEN;
        let block_len = points.layout().block_len();
        let blocks = points.chunks_exact_mut(block_len).zip(self.excesses.chunks_exact_mut(n));
        for ((block, excesses), steps) in blocks.zip(self.steps.chunks_exact(n * self.axes.len())) {
            let mut sum = splat(simd, 0.0);
            for (axis, y) in self.axes.iter().zip(steps.chunks_exact(n)) {
                let mut x = load(simd, y) * (self.sigma * axis.width) + axis.mean;
                if self.cma.is_confined && axis.walls.are_clear_of::<S>(x).any_false() {
                    let excess = axis.walls.excess::<S>(x) / axis.deviation.max(f64::MIN_POSITIVE);
                    sum += excess * excess;
                    x = axis.walls.bend::<S>(x);
                }
                x.store_slice(&mut block[axis.dim * n..][..n]);
            }
            sum.store_slice(excesses);
        }
    }

    /// Steps 2 to 5, from the values of the λ points. False once it is time to start again.
    pub fn learn(&mut self, values: &[f64]) -> bool {
        self.generation += 1;
        self.rank(values);
        self.recombine();
        let path_length = self.extend_sigma_path();
        self.adapt_shape(path_length);
        let Rates { c_sigma, d_sigma, chi, factor_interval, .. } = self.rates;
        self.sigma *= libm::exp((c_sigma / d_sigma * (path_length / chi - 1.0)).min(1.0));
        for (index, axis) in self.axes.iter_mut().enumerate() {
            axis.deviation = self.sigma * axis.width * self.shape.variance(index).sqrt();
        }
        let is_regular = !self.generation.is_multiple_of(factor_interval) || self.shape.factorise();
        is_regular && !self.plateau.is_reached() && self.has_useful_steps()
    }

    fn rank(&mut self, values: &[f64]) {
        self.ranking.sort(values);
        let sorted = self.ranking.order().map(|member| values[member]);
        self.finite_values.clear();
        self.finite_values.extend(sorted.filter(|value| value.is_finite()));
        self.plateau.note(&self.finite_values);
        let excesses = &mut self.excesses[..values.len()];
        if excesses.iter().any(|&excess| excess > 0.0) {
            penalise(values, &self.finite_values, self.axes.len(), excesses);
            self.ranking.sort(excesses);
        }
    }

    /// Finds ȳ, z̄ and w°, and moves the mean.
    fn recombine(&mut self) {
        let dims = self.axes.len();
        let tiles = self.z.drawn().as_chunks::<TILE>().0;
        self.y_mean.fill(0.0);
        self.z_mean.fill(0.0);
        for (member, &weight) in self.ranking.order().zip(&self.rates.weights) {
            let z = tiles[member / TILE * dims..][..dims].iter().map(|z| z[member % TILE]);
            self.shape_weights[member] = self.rates.c_mu * weight;
            if weight > 0.0 {
                self.y_mean.iter_mut().zip(&self.y[member]).for_each(|(sum, y)| *sum += weight * y);
                self.z_mean.iter_mut().zip(z).for_each(|(sum, z)| *sum += weight * z);
            } else {
                let length_squared = z.fold(f64::EPSILON, |sum, z| sum + z * z);
                self.shape_weights[member] *= dims as f64 / length_squared;
            }
        }
        for (axis, y) in self.axes.iter_mut().zip(&self.y_mean) {
            axis.mean += self.sigma * axis.width * y;
        }
    }

    /// Returns ‖pσ‖.
    fn extend_sigma_path(&mut self) -> f64 {
        let Rates { c_sigma, mass, .. } = self.rates;
        extend_path(&mut self.sigma_path, c_sigma, mass, &self.z_mean);
        self.path_shortfall *= (1.0 - c_sigma) * (1.0 - c_sigma);
        // It would otherwise decay into subnormals, which are slow on many CPUs.
        self.path_shortfall = self.path_shortfall.max(f64::EPSILON);
        self.sigma_path.iter().map(|p| p * p).sum::<f64>().sqrt()
    }

    /// Steps 3 and 4.
    fn adapt_shape(&mut self, path_length: f64) {
        let Rates { c_one, c_mu, c_c, chi, mass, weight_sum, .. } = self.rates;
        let longest = (1.4 + 2.0 / (self.axes.len() as f64 + 1.0)) * chi;
        let h = f64::from(path_length < longest * (1.0 - self.path_shortfall).sqrt());
        extend_path(&mut self.shape_path[0], c_c, h * mass, &self.y_mean);
        let keep = 1.0 + c_one * (1.0 - h) * c_c * (2.0 - c_c) - c_one - c_mu * weight_sum;
        self.shape.blend(keep, &[c_one], &self.shape_path, 0);
        for (group, weights) in self.shape_weights.chunks(GROUP).enumerate() {
            if self.task.is_cancelled() {
                return;
            }
            self.shape.blend(1.0, weights, &self.y, group * GROUP);
        }
    }

    fn has_useful_steps(&self) -> bool {
        let least_share = self.cma.x_tol * self.cma.sigma;
        let moves = |(axis, path): (&Axis, &f64)| {
            let step = axis.deviation.max((self.sigma * axis.width * path).abs());
            step >= least_share * axis.width && axis.mean + 0.2 * step != axis.mean
        };
        let is_bounded = |axis: &Axis| axis.deviation < EXPLODED * axis.width;
        self.axes.iter().all(is_bounded) && self.axes.iter().zip(&self.shape_path[0]).any(moves)
    }
}

/// p ← (1 − c)p + √(c(2 − c)e)·step.
fn extend_path(path: &mut [f64], rate: f64, mass: f64, step: &[f64]) {
    let gain = (rate * (2.0 - rate) * mass).sqrt();
    path.iter_mut().zip(step).for_each(|(p, step)| *p = (1.0 - rate) * *p + gain * step);
}
