//! How a search that knows no bounds is kept in the domain.
//!
//! A coordinate within a margin of an edge, inside or out, is bent on to a parabola that touches
//! the edge. An optimum on the edge so becomes the bottom of a smooth valley, where a plain clamp
//! would leave a crease that is several times slower to follow. A coordinate farther out goes to
//! the edge, and its point is ranked as if its value were higher by
//!
//! ```text
//! (4/D)·(the interquartile range of the generation's values)·Σ(excess/standard deviation)²
//! ```
//!
//! The package `cma` offers either a parabola or a penalty. Its parabola goes on as a mirror,
//! but the image of a basin near an edge misleads the large populations that restarts rely on.

use lanes::prelude::*;

/// In widths of the side. A wider margin bends more of a narrow valley, which slows the search.
const MARGIN: f64 = 0.01;
const PENALTY: f64 = 4.0;

/// The two edges of a side.
#[derive(Clone, Copy)]
pub(super) struct Walls {
    low: f64,
    high: f64,
    margin: f64,
}

impl Walls {
    pub fn new([low, high]: [f64; 2]) -> Self {
        Self { low, high, margin: MARGIN * (high - low) }
    }

    /// The lanes that [`Self::bend`] leaves as they are.
    #[inline(always)]
    pub fn are_clear_of<S: Simd>(self, x: S::f64s) -> S::mask64s {
        x.simd_ge(self.low + self.margin) & x.simd_le(self.high - self.margin)
    }

    /// How far `x` lies beyond the outer end of a margin.
    #[inline(always)]
    pub fn excess<S: Simd>(self, x: S::f64s) -> S::f64s {
        let excess = -self.depth::<S>(x);
        excess.simd_gt(0.0).select(excess, splat(x.token(), 0.0))
    }

    /// The coordinate that is evaluated for `x`. NaN goes to the lower edge.
    #[inline(always)]
    pub fn bend<S: Simd>(self, x: S::f64s) -> S::f64s {
        let Self { low, high, margin } = self;
        let depth = self.depth::<S>(x);
        let parabola = depth * (depth / (4.0 * margin));
        let is_on_parabola = depth.simd_gt(0.0) & parabola.simd_lt(high - low);
        let inset = is_on_parabola.select(parabola, splat(x.token(), 0.0));
        let bent = x.simd_gt(high - margin).select(-inset + high, inset + low);
        self.are_clear_of::<S>(x).select(x, bent)
    }

    /// The distance inwards from the outer end of the nearer margin.
    #[inline(always)]
    fn depth<S: Simd>(self, x: S::f64s) -> S::f64s {
        let Self { low, high, margin } = self;
        x.simd_gt(high - margin).select(-x + high, x - low) + margin
    }
}

/// Turns `excesses`, each a point's Σ(excess/standard deviation)², into the scores to rank by.
/// `finite` has the finite ones of `values`, in order.
pub(super) fn penalise(values: &[f64], finite: &[f64], dims: usize, excesses: &mut [f64]) {
    let quartile = |which: usize| finite.get(finite.len().saturating_sub(1) * which / 4);
    let [least, lower, upper, greatest] =
        [0, 1, 3, 4].map(|which| *quartile(which).unwrap_or(&0.0));
    // Where values tie, any unit lets the penalty decide between them.
    let unit =
        [upper - lower, greatest - least].into_iter().find(|&span| span > 0.0).unwrap_or(1.0);
    for (excess, value) in excesses.iter_mut().zip(values) {
        *excess = (value - least) / unit + PENALTY / dims as f64 * *excess;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bent(side: [f64; 2], x: f64) -> f64 {
        fn first_lane<S: Simd>(simd: S, walls: Walls, x: f64) -> f64 {
            walls.bend::<S>(splat(simd, x))[0]
        }
        dispatch!(Level::new(), simd => first_lane(simd, Walls::new(side), x))
    }

    #[test]
    fn the_middle_is_kept_the_edges_are_rounded_and_the_rest_is_clamped() {
        let x = [7.3, 1.0, 0.0, -1.0, -9.0, 99.0, 100.0, 101.0, 150.0];
        let expected = [7.3, 1.0, 0.25, 0.0, 0.0, 99.0, 99.75, 100.0, 100.0];
        assert_eq!(x.map(|x| bent([0.0, 100.0], x)), expected);
    }

    #[test]
    fn no_wild_number_gets_out() {
        for side @ [low, high] in [[-2.0, 6.0], [5.0, 5.0], [0.0, f64::MAX], [0.0, 5e-324]] {
            for x in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, -1e300, 0.0] {
                assert!((low..=high).contains(&bent(side, x)), "{x} on {side:?}");
            }
        }
    }

    #[test]
    fn the_penalty_is_in_interquartile_ranges_and_breaks_ties() {
        let values = [10.0, 20.0, 30.0, 40.0, 90.0];
        let mut scores = [1.0, 0.0, 0.0, 0.25, 0.0];
        penalise(&values, &values, 2, &mut scores);
        assert_eq!(scores, [2.0, 0.5, 1.0, 2.0, 4.0]);
        let mut scores = [3.0, 1.0];
        penalise(&[1e300; 2], &[1e300; 2], 4, &mut scores);
        assert_eq!(scores, [3.0, 1.0]);
    }
}
