//! Contour lines by marching squares.

use std::collections::BTreeMap;

use crate::Polyline;

/// A side of a square, as the indices of its two corners, the lower first.
type Side = (usize, usize);

/// The curves along which a function equals `level`, given `values[j * xs.len() + i]` at `xs[i]`,
/// `ys[j]`.
///
/// Crossings are interpolated linearly and joined into the longest polylines possible; a closed
/// curve ends on its first point. Squares with a NaN corner are left out, and a saddle is resolved
/// by the mean of its corners. Each curve has the higher values on its left.
pub fn contour(xs: &[f64], ys: &[f64], values: &[f64], level: f64) -> Vec<Polyline> {
    let columns = xs.len();
    // Clamped, so that interpolating towards an infinite corner stays finite.
    let height = |at: usize| values.get(at).map_or(f64::NAN, |v| (v - level).clamp(-1e300, 1e300));
    let mut links: BTreeMap<Side, Vec<Side>> = BTreeMap::new();
    for row in 1..ys.len() {
        for column in 1..columns {
            let last = row * columns + column;
            let corners = [last - columns - 1, last - columns, last, last - 1];
            for (from, to) in segments(corners, corners.map(height)) {
                links.entry(from).or_default().push(to);
                links.entry(to).or_default().push(from);
            }
        }
    }

    let crossing = |(a, b): Side| {
        let share = height(a) / (height(a) - height(b));
        let between = |from: f64, to: f64| from + share * (to - from);
        [between(xs[a % columns], xs[b % columns]), between(ys[a / columns], ys[b / columns])]
    };
    // Open curves go first, so that each is followed from one of its ends.
    let (ends, inner): (Vec<Side>, Vec<Side>) = links.keys().partition(|s| links[s].len() == 1);
    let chains = ends.into_iter().chain(inner).map(|start| follow(&mut links, start));
    let corner = |at: usize| [xs[at % columns], ys[at / columns]];
    let curve = |mut sides: Vec<Side>| {
        // The middles of two sides never coincide, as crossings can.
        let [from, to] = [sides[0], sides[1]]
            .map(|(a, b)| [0, 1].map(|axis| corner(a)[axis].midpoint(corner(b)[axis])));
        let (a, b) = sides[0];
        let high = corner(if height(a) > 0.0 { a } else { b });
        let is_on_the_left =
            (to[0] - from[0]) * (high[1] - from[1]) > (to[1] - from[1]) * (high[0] - from[0]);
        if !is_on_the_left {
            sides.reverse();
        }
        sides.into_iter().map(crossing).collect()
    };
    chains.filter(|sides| sides.len() > 1).map(curve).collect()
}

/// The pairs of sides that the contour joins in one square, whose corners are given in turn.
fn segments(corners: [usize; 4], heights: [f64; 4]) -> Vec<(Side, Side)> {
    if heights.iter().any(|height| height.is_nan()) {
        return Vec::new();
    }
    let above = heights.map(|height| height > 0.0);
    let crossed = (0..4).map(|k| (k, (k + 1) % 4)).filter(|&(k, next)| above[k] != above[next]);
    let mut sides: Vec<Side> =
        crossed.map(|(k, n)| (corners[k].min(corners[n]), corners[k].max(corners[n]))).collect();
    if sides.len() == 4 && (heights.iter().sum::<f64>() > 0.0) != above[0] {
        sides.rotate_left(1);
    }
    sides.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect()
}

/// Walks from `start`, using up the links that it passes.
fn follow(links: &mut BTreeMap<Side, Vec<Side>>, start: Side) -> Vec<Side> {
    let mut chain = vec![start];
    let mut here = start;
    while let Some(next) = links.get_mut(&here).and_then(Vec::pop) {
        links.entry(next).or_default().retain(|&side| side != here);
        chain.push(next);
        here = next;
    }
    chain
}
