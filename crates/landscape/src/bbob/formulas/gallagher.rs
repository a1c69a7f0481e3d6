use std::array;

use lanes::math::exp;
use lanes::prelude::*;

use crate::Landscape;
use crate::bbob::matrix::Matrix;
use crate::bbob::random::{permutation, uniforms};
use crate::functions::{Function, blockwise};

/// Peaks whose sums are held in registers at once.
const PANEL_PEAKS: usize = 7;

const TOP: f64 = 10.0;

/// How the peaks of one of Gallagher's functions are drawn.
pub struct Peaks {
    count: usize,
    /// The greatest size of a centre's coordinate.
    spread: f64,
    /// The square of the highest peak's condition number.
    squared_condition: f64,
}

impl Peaks {
    pub const MANY: Self = Self { count: 101, spread: 5.0, squared_condition: 1e3 };
    pub const FEW: Self = Self { count: 21, spread: 4.9, squared_condition: 1e6 };

    /// The centre of the highest peak, which is the first.
    pub fn highest(&self, dims: usize, seed: u64) -> Vec<f64> {
        self.coordinates(dims, seed).iter().map(|y| 0.8 * y).collect()
    }

    fn coordinates(&self, count: usize, seed: u64) -> Vec<f64> {
        uniforms(count, seed).iter().map(|u| 2.0 * self.spread * u - self.spread).collect()
    }

    /// The peaks, as seen from the highest one after `rotation`.
    fn draw(&self, rotation: &Matrix, seed: u64) -> Vec<Peak> {
        let dims = rotation.dims;
        let origin = self.highest(dims, seed);
        let centres = self.coordinates(self.count * dims, seed);
        let ranks = permutation(self.count - 1, seed);
        let share = |rank: usize| rank as f64 / (self.count - 2) as f64;
        let widths =
            |index: usize, condition| sharpness(condition, dims, seed + 1000 * index as u64);
        let mut peaks = vec![Peak {
            height: TOP,
            centre: vec![0.0; dims],
            sharpness: widths(0, self.squared_condition.sqrt()),
        }];
        for (index, centre) in centres.chunks_exact(dims).enumerate().skip(1) {
            let offset: Vec<f64> = centre.iter().zip(&origin).map(|(y, o)| y - o).collect();
            peaks.push(Peak {
                height: 1.1 + 8.0 * share(index - 1),
                centre: rotation.map(&offset),
                sharpness: widths(index, libm::pow(1000.0, share(ranks[index - 1]))),
            });
        }
        peaks
    }
}

/// w exp(−Σ (aᵢ(zᵢ − yᵢ))²).
struct Peak {
    /// w.
    height: f64,
    /// y.
    centre: Vec<f64>,
    /// a.
    sharpness: Vec<f64>,
}

/// The aᵢ of a peak. The numbers 2Daᵢ² span `condition` in equal ratios around 1, in a random order.
fn sharpness(condition: f64, dims: usize, seed: u64) -> Vec<f64> {
    let curvature = |rank| libm::pow(condition, rank as f64 / (dims - 1) as f64 - 0.5);
    let sharpness = |rank| (curvature(rank) / (2 * dims) as f64).sqrt();
    permutation(dims, seed).into_iter().map(sharpness).collect()
}

/// 10 less the greatest of the peaks at z, where z = `rotation` (x − o).
pub fn gallagher(peaks: &Peaks, rotation: &Matrix, seed: u64) -> Box<dyn Landscape> {
    let panels = peaks.draw(rotation, seed).chunks(PANEL_PEAKS).map(Panel::new).collect();
    blockwise(Gallagher { panels }, rotation.dims)
}

/// The peaks are compared by their depths ln(10/w) + Σ (aᵢzᵢ − aᵢyᵢ)², so one exponential is enough.
struct Gallagher {
    panels: Vec<Panel>,
}

/// A few peaks side by side.
struct Panel {
    /// ln(10/w).
    least_depths: [f64; PANEL_PEAKS],
    axes: Vec<Axis>,
}

/// One coordinate of the peaks in a panel.
struct Axis {
    /// aᵢ.
    factors: [f64; PANEL_PEAKS],
    /// −aᵢyᵢ.
    offsets: [f64; PANEL_PEAKS],
}

impl Panel {
    /// Too few peaks are repeated.
    fn new(peaks: &[Peak]) -> Self {
        let peaks: [&Peak; PANEL_PEAKS] = array::from_fn(|slot| &peaks[slot % peaks.len()]);
        let axis = |i: usize| Axis {
            factors: peaks.map(|peak| peak.sharpness[i]),
            offsets: peaks.map(|peak| -peak.sharpness[i] * peak.centre[i]),
        };
        Self {
            least_depths: peaks.map(|peak| libm::log(TOP / peak.height)),
            axes: (0..peaks[0].centre.len()).map(axis).collect(),
        }
    }

    #[inline(always)]
    fn depths<S: Simd>(&self, simd: S, z: &[f64]) -> [S::f64s; PANEL_PEAKS] {
        let mut depths = [splat(simd, 0.0); PANEL_PEAKS];
        for (depth, &least) in depths.iter_mut().zip(&self.least_depths) {
            *depth = splat(simd, least);
        }
        for (z, axis) in z.chunks_exact(S::f64s::LEN).zip(&self.axes) {
            let z = load(simd, z);
            for ((depth, &factor), &offset) in
                depths.iter_mut().zip(&axis.factors).zip(&axis.offsets)
            {
                let distance = z.mul_add_precise(factor, offset);
                *depth = distance.mul_add_precise(distance, *depth);
            }
        }
        depths
    }
}

impl Function for Gallagher {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, z: &[f64], _ceiling: S::f64s) -> S::f64s {
        let mut least = splat(simd, f64::INFINITY);
        for panel in &self.panels {
            for depth in panel.depths(simd, z) {
                least = least.simd_lt(depth).select(least, depth);
            }
        }
        (splat(simd, 1.0) - exp::<S>(-least)) * TOP
    }
}
