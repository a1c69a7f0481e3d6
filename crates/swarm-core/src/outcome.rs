use landscape::{Domain, Points};
use lanes::prelude::*;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

/// A failed run whose spread ends above this has diverged.
pub const DIVERGED_ABOVE: f64 = 1e3;
/// A failed run whose spread ends below this has collapsed.
pub const COLLAPSED_BELOW: f64 = 1e-6;

/// The order of the variants is part of the stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Success,
    Collapsed,
    Roaming,
    Diverged,
}

impl Outcome {
    pub const ALL: [Self; 4] = [Self::Success, Self::Collapsed, Self::Roaming, Self::Diverged];

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn of_failure(spread: f64) -> Self {
        if spread > DIVERGED_ABOVE {
            Self::Diverged
        } else if spread < COLLAPSED_BELOW {
            Self::Collapsed
        } else {
            Self::Roaming
        }
    }
}

/// Turns a distance along a side into domain widths. A side of no width holds no distance.
pub(crate) fn per_width([low, high]: [f64; 2]) -> f64 {
    if high > low { 1.0 / (high - low) } else { 0.0 }
}

/// The median, over the points, of the max-norm distance to `best` in domain widths. A point that
/// is not finite is infinitely far.
pub(crate) fn spread(points: Points<'_>, best: &[f64], domain: &Domain) -> f64 {
    let mut distances = vec![0.0; points.layout.padded()];
    dispatch!(points.layout.level, simd => measure(simd, points.data, best, domain, &mut distances));
    let count = points.layout.count;
    let (below, &mut upper, _) =
        distances[..count].select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 { upper } else { upper.midpoint(below.iter().copied().fold(0.0, f64::max)) }
}

#[inline(always)]
fn measure<S: Simd>(simd: S, x: &[f64], best: &[f64], domain: &Domain, distances: &mut [f64]) {
    let n = S::f64s::LEN;
    for (block, out) in x.chunks_exact(n * best.len()).zip(distances.chunks_exact_mut(n)) {
        let mut farthest = splat(simd, 0.0);
        for ((x, &best), &side) in block.chunks_exact(n).zip(best).zip(&domain.sides) {
            let distance = (load(simd, x) - best).abs() * per_width(side);
            farthest = farthest.max(distance.is_nan().select(splat(simd, f64::INFINITY), distance));
        }
        farthest.store_slice(out);
    }
}
