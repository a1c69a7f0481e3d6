use landscape::{Domain, Points};
use lanes::prelude::*;

use strum::{EnumString, IntoStaticStr};

/// A swarm whose spread ends above this has diverged.
pub const DIVERGED_ABOVE: f64 = 1e3;
/// A swarm whose spread ends below this has collapsed.
pub const COLLAPSED_BELOW: f64 = 1e-6;

/// What a swarm is like at the end of its budget, whether or not it met the goal on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Fate {
    Collapsed,
    Roaming,
    Diverged,
}

impl Fate {
    pub const ALL: [Self; 3] = [Self::Collapsed, Self::Roaming, Self::Diverged];

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn of(spread: f64) -> Self {
        if spread > DIVERGED_ABOVE {
            Self::Diverged
        } else if spread < COLLAPSED_BELOW {
            Self::Collapsed
        } else {
            Self::Roaming
        }
    }
}

/// Success, or else the [`Fate`] of a run that failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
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

    /// What it tells of the fate: nothing, for a success.
    pub fn fate(self) -> Option<Fate> {
        Fate::ALL.into_iter().find(|&fate| Self::from(fate) == self)
    }
}

impl From<Fate> for Outcome {
    fn from(fate: Fate) -> Self {
        match fate {
            Fate::Collapsed => Self::Collapsed,
            Fate::Roaming => Self::Roaming,
            Fate::Diverged => Self::Diverged,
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
