//! The edges of the bounds, as curves in a plane.

use analysis::plane::Plane;
use analysis::statistics::sorted;
use chart::{Layer, Overlay, contour};
use itertools::Itertools;

/// The least and the greatest coordinate on each axis.
type Extent = [[f64; 2]; 2];

struct Edges {
    plane: Plane,
    extent: Extent,
    layers: Vec<Layer>,
}

/// Remembers the curves, since every map of a sweep shows the same ones.
#[derive(Default)]
pub struct Overlays {
    known: Vec<Edges>,
}

impl Overlays {
    /// The edges around `points`, the most important first.
    pub fn over(
        &mut self,
        plane: &Plane,
        points: impl Iterator<Item = [f64; 2]> + Clone,
    ) -> Vec<Layer> {
        let coordinates = |axis: usize| sorted(points.clone().map(|at| at[axis]));
        let extent = [0, 1].map(|axis| reach(coordinates(axis), plane.is_pull(axis)));
        let is_known = |known: &&Edges| known.plane == *plane && known.extent == extent;
        if let Some(known) = self.known.iter().find(is_known) {
            return known.layers.clone();
        }
        let regions = plane.model.regions().into_iter().enumerate();
        let drawn = regions.filter(|(_, region)| region.drawn.is_some());
        let edge = |(style, (at, region)): (usize, (usize, stability::Region))| {
            let steps = if region.is_simulated { 48 } else { 150 };
            let [xs, ys] = extent.map(|ends| spaced(ends, steps));
            let paths = contour(&xs, &ys, &plane.margins(at, &xs, &ys), 0.0);
            Overlay { label: region.label, style, paths }.into()
        };
        let layers =
            drawn.sorted_by_key(|(_, region)| region.drawn).enumerate().map(edge).collect_vec();
        self.known.push(Edges { plane: plane.clone(), extent, layers: layers.clone() });
        layers
    }
}

/// How far a map with these coordinates extends: its outer cells reach beyond their centres.
fn reach(mut coordinates: Vec<f64>, is_pull: bool) -> [f64; 2] {
    coordinates.dedup();
    let low = coordinates[0];
    let high = coordinates[coordinates.len() - 1];
    let widest_gap = coordinates.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
    let margin = widest_gap.max(0.1 * (high - low));
    // Positive pulls are spared the edges at 0, where every bound would pile up.
    let floor = if low > 0.0 && is_pull { low / 100.0 } else { f64::MIN };
    [(low - margin).max(floor), (high + margin).min(f64::MAX)]
}

/// In a way that cannot overflow.
fn spaced([low, high]: [f64; 2], steps: u32) -> Vec<f64> {
    let shares = (0..=steps).map(|step| f64::from(step) / f64::from(steps));
    shares.map(|share| low * (1.0 - share) + high * share).collect()
}
