//! What kind of map a frozen rule is, by trial: on a lattice of draws, and at each draw's extremes,
//! where rare branches and heavy tails are.

use super::frozen::Frozen;
use super::sample::{COARSE, Lattice, Sample, VALUES};
use crate::Shape;

/// Where a function of a uniform draw is apt to have a pole: `cauchy()` at the ends, and
/// `1/normal()` at the quarters.
const POLES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// A pole is approached to 2⁻²² and to 2⁻²⁹.
const DISTANCES: [u32; 2] = [1 << 10, 1 << 3];
const OCTAVES_BETWEEN: f64 = 7.0;
/// The other draws are tried at this many points, of which one is all low and one all high.
const BACKGROUNDS: usize = 8;
const PROBES_A_DRAW: usize = POLES.len() * BACKGROUNDS * DISTANCES.len();
const TOLERANCE: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tails {
    Light,
    NoVariance,
    NoMean,
}

/// Points come in pairs, far from a pole and near it. The lattice follows them.
fn probed_draw(lattice: &Lattice, probes: usize, draw: usize, point: usize) -> u32 {
    if point >= probes {
        return lattice.value(draw, point - probes);
    }
    let background = point / DISTANCES.len() % BACKGROUNDS;
    if draw == point / PROBES_A_DRAW {
        let pole = POLES[point % PROBES_A_DRAW / (DISTANCES.len() * BACKGROUNDS)];
        let distance = f64::from(DISTANCES[point % DISTANCES.len()]);
        return (pole * VALUES + if pole < 1.0 { distance } else { -distance }) as u32;
    }
    match background {
        0 => DISTANCES[0],
        1 => u32::MAX - DISTANCES[0],
        _ => lattice.value(draw, 131 * background),
    }
}

pub fn of(frozen: &Frozen) -> (Shape, Tails) {
    let lattice = &COARSE;
    let probes = 2 * frozen.random_rows().len() * PROBES_A_DRAW;
    let points = probes + lattice.points;
    let mut sample = Sample::new(frozen, points, |draw, at| probed_draw(lattice, probes, draw, at));
    let start = |state, point| lattice.state(state, if point < probes { point / 2 } else { point });
    let images = sample.images(start);
    let size = |point: usize| images.iter().map(|image| image[point].abs()).sum::<f64>();
    let sizes: Vec<f64> = (0..points).map(size).collect();
    let agrees = |value: &dyn Fn(usize, usize) -> f64| {
        images.iter().enumerate().all(|(state, image)| {
            let error = |point: usize| (value(state, point) - image[point]).abs();
            (0..points).all(|point| error(point) <= TOLERANCE * (1.0 + sizes[point]))
        })
    };

    for scale in [2f64.powi(-80), 2f64.powi(80)] {
        let scaled = sample.images(|state, point| scale * start(state, point));
        if !agrees(&|state, point| scaled[state][point] / scale) {
            return (Shape::Neither, Tails::Light);
        }
    }
    let columns = sample.columns();
    let superposed = |state: usize, point| {
        columns.iter().enumerate().map(|(from, to)| start(from, point) * to[state][point]).sum()
    };
    let shape = if agrees(&superposed) { Shape::Linear } else { Shape::ScaleFree };
    let tails = sizes[..probes].chunks_exact(2).map(|pair| tails(pair[0], pair[1])).max();
    (shape, tails.unwrap_or(Tails::Light))
}

/// What grows as u^−α towards a pole has no variance from α = ½ on, and no mean from α = 1.
fn tails(far: f64, near: f64) -> Tails {
    // Below 1 a jump from one branch to another could pass for a pole.
    match libm::log2(near / far.max(1.0)) / OCTAVES_BETWEEN {
        0.98.. => Tails::NoMean,
        0.49.. => Tails::NoVariance,
        _ => Tails::Light,
    }
}
