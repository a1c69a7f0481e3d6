//! The edges of the bounds, as curves in a plane.

use chart::{Layer, Overlay, contour};
use itertools::Itertools;
use rayon::prelude::*;
use stability::Bound;

use crate::analyse::sheet::{Factor, Plane};
use crate::analyse::statistics::sorted;

/// The other two add no edge of their own that a usual map would show.
const DRAWN: [Bound; 5] =
    [Bound::Luo, Bound::Order2, Bound::AlmostSure, Bound::Order1, Bound::Kadirkamanathan];

/// The least and the greatest coordinate on each axis.
type Extent = [[f64; 2]; 2];

/// Remembers the curves, since every map of a sweep shows the same ones.
#[derive(Default)]
pub struct Overlays {
    known: Vec<(Plane, Extent, Vec<Layer>)>,
}

impl Overlays {
    pub fn over(
        &mut self,
        plane: Plane,
        axes: &[Factor],
        points: impl Iterator<Item = [f64; 2]> + Clone,
    ) -> Vec<Layer> {
        let extent =
            [0, 1].map(|side| reach(&axes[side], sorted(points.clone().map(|at| at[side]))));
        if let Some((.., layers)) =
            self.known.iter().find(|known| (known.0, known.1) == (plane, extent))
        {
            return layers.clone();
        }
        let layers = DRAWN
            .into_iter()
            .enumerate()
            .map(|(style, bound)| edge(plane, extent, bound, style))
            .collect_vec();
        self.known.push((plane, extent, layers.clone()));
        layers
    }
}

/// How far a map with these coordinates extends: its outer cells reach beyond their centres.
fn reach(axis: &Factor, mut coordinates: Vec<f64>) -> [f64; 2] {
    coordinates.dedup();
    let (low, high) = (coordinates[0], coordinates[coordinates.len() - 1]);
    let widest_gap = coordinates.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
    let margin = widest_gap.max(0.1 * (high - low));
    // Positive pulls are spared the edges at 0, where every bound would pile up.
    let floor = if low > 0.0 && axis.key != "omega" { low / 100.0 } else { f64::NEG_INFINITY };
    [(low - margin).max(floor), high + margin]
}

fn edge(plane: Plane, extent: Extent, bound: Bound, style: usize) -> Layer {
    let steps = if bound == Bound::AlmostSure { 48 } else { 150 };
    let [xs, ys] = extent.map(|[low, high]| {
        (0..=steps)
            .map(|step| low + (high - low) * f64::from(step) / f64::from(steps))
            .collect_vec()
    });
    let margins: Vec<f64> = ys
        .par_iter()
        .flat_map_iter(|&y| xs.iter().map(move |&x| bound.margin(plane.setting([x, y]))))
        .collect();
    Overlay { label: bound.label().into(), style, paths: contour(&xs, &ys, &margins, 0.0) }.into()
}
