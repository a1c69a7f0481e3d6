//! An axis fitted to its data.

use crate::span::{Span, coordinate};
use crate::text::Font;
use crate::ticks::Ticks;
use crate::{Layer, Panel, Scale};

/// Indices into a point.
pub const X: usize = 0;
pub const Y: usize = 1;

/// Maps values to shares of an axis: 0 at the left or bottom, 1 at the right or top.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruler {
    log: bool,
    /// Runs from the top down.
    pub flipped: bool,
    /// How far a cell with no neighbour reaches: over its category, or else the whole axis.
    lone_reach: f64,
    span: Span,
    floor: Option<Floor>,
    /// By their shares.
    pub ticks: Ticks,
}

/// The place on a logarithmic axis for what lies below it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Floor {
    at: f64,
    /// Where the true scale starts.
    below: f64,
}

impl Floor {
    /// Names those of `values` that lie on it.
    fn label(self, values: &[f64]) -> &'static str {
        let sunk = values.iter().copied().filter(|&value| coordinate(value, true) < self.below);
        match Span::around(sunk) {
            Some(sunk) if sunk.high > 0.0 => "less",
            Some(sunk) if sunk.low == 0.0 => "0",
            _ => "≤ 0",
        }
    }
}

impl Ruler {
    /// The ruler of the panel's axis `side`, which is `length` units long.
    pub fn new(panel: &Panel, side: usize, length: f64) -> Self {
        let axis = panel.axis(side);
        if let Scale::Categories(names) = &axis.scale {
            return Self::of_categories(names, side, length);
        }
        let log = axis.scale == Scale::Log;
        let values: Vec<f64> =
            panel.layers.iter().flat_map(|layer| extent(panel, layer, side)).collect();
        let fixed = Span::fixed(axis.range, log);
        let data = fixed.or_else(|| Span::around(values.iter().map(|&v| coordinate(v, log))));
        let data = data.unwrap_or(Span { low: 0.0, high: 1.0 });
        let opened = data.opened(log);

        let tick_pitch = if side == X { 56.0 } else { 36.0 };
        let most = (length / tick_pitch) as usize + 1;
        let gap = opened.length() / most.clamp(4, 10) as f64;
        let floor = (log && values.iter().any(|&value| value <= 0.0))
            .then_some(Floor { at: opened.low - gap, below: opened.low });
        let lone_reach = opened.length() / 2.0;
        let mut ruler =
            Self { log, flipped: false, lone_reach, span: opened, floor, ticks: Vec::new() };
        if fixed.is_none() {
            ruler.span = ruler.fitted(panel, side, data, &values);
        } else if let Some(floor) = floor {
            ruler.span.low = floor.at - 0.3 * gap;
        }

        let scaled = Span { low: floor.map_or(ruler.span.low, |f| f.below), ..ruler.span };
        let mut ticks = scaled.opened(log).ticks(log, most);
        if side == X {
            let widest =
                ticks.iter().map(|(_, label)| Font::SMALL.width(label)).fold(0.0, f64::max);
            ticks = scaled.opened(log).ticks(log, most.min((length / (widest + 14.0)) as usize));
        }
        let placed = ticks.into_iter().map(|(at, label)| (ruler.span.share(at), label));
        let within = placed.filter(|(share, _)| (-1e-6..=1.0 + 1e-6).contains(share));
        ruler.ticks = apart(&within.collect(), side, length);
        if let Some(floor) = floor {
            let own = (ruler.span.share(floor.at), floor.label(&values).to_owned());
            if (0.0..=1.0).contains(&own.0) {
                ruler.ticks.retain(|tick| are_apart([&own, tick], side, length));
                ruler.ticks.insert(0, own);
            }
        }
        ruler
    }

    fn of_categories(names: &[String], side: usize, length: f64) -> Self {
        let span = Span { low: -0.5, high: names.len().max(1) as f64 - 0.5 };
        let mut ruler = Self {
            log: false,
            flipped: side == Y,
            lone_reach: 0.5,
            span,
            floor: None,
            ticks: vec![],
        };
        let room = if side == X { 18.0 } else { 13.0 };
        let stride = (span.length() * room / length).ceil() as usize;
        let shown = names.iter().enumerate().step_by(stride.max(1));
        ruler.ticks = shown.map(|(k, name)| (ruler.share(k as f64), name.clone())).collect();
        ruler
    }

    /// Cells fill the axis exactly; anything else gets a margin, except below bars.
    fn fitted(&self, panel: &Panel, side: usize, data: Span, values: &[f64]) -> Span {
        let edges = panel.layers.iter().flat_map(|layer| match layer {
            Layer::Cells(cells) => self.cell_edges([&cells.xs, &cells.ys][side]).1,
            _ => Vec::new(),
        });
        if let Some(cells) = Span::around(edges) {
            return cells.join(data).opened(self.log);
        }
        let span = Span { low: self.floor.map_or(self.span.low, |floor| floor.at), ..self.span };
        let mut padded = span.padded(0.04 * span.length());
        if panel.layers.iter().any(|layer| matches!(layer, Layer::Bars(_))) {
            if self.log && self.floor.is_none() {
                padded.low = span.low - 0.15 * span.length();
            } else if !self.log && values.iter().all(|&v| v >= 0.0 || v.is_nan()) {
                padded.low = 0.0;
            }
        }
        padded
    }

    fn coordinate(&self, value: f64) -> f64 {
        match (coordinate(value, self.log), self.floor) {
            (at, Some(floor)) if at < floor.below => floor.at,
            (at, _) => at,
        }
    }

    /// NaN stays NaN; anything else, even infinity, comes out finite.
    pub fn share(&self, value: f64) -> f64 {
        self.share_of_coordinate(self.coordinate(value))
    }

    pub fn share_of_coordinate(&self, at: f64) -> f64 {
        let share = self.span.share(at).clamp(-1e9, 1e9);
        if self.flipped { 1.0 - share } else { share }
    }

    /// The share at which the axis is broken, between the floor and the true scale.
    pub fn break_share(&self) -> Option<f64> {
        self.floor.map(|floor| self.span.share(floor.at.midpoint(floor.below)))
    }

    /// The indices of the finite centres in ascending order, and the coordinates of their edges.
    pub fn cell_edges(&self, centres: &[f64]) -> (Vec<usize>, Vec<f64>) {
        let at = |index: usize| self.coordinate(centres[index]);
        let mut order: Vec<usize> = (0..centres.len()).filter(|&k| at(k).is_finite()).collect();
        order.sort_by(|&a, &b| at(a).total_cmp(&at(b)));
        let mut edges: Vec<f64> = order.windows(2).map(|k| at(k[0]).midpoint(at(k[1]))).collect();
        if let Some(ends) = Span::around(order.iter().map(|&k| at(k))) {
            let outer = match edges[..] {
                [first, .., last] | [first @ last] if ends.length() > 0.0 => {
                    Span { low: 2.0 * ends.low - first, high: 2.0 * ends.high - last }
                }
                _ => ends.padded(self.lone_reach),
            };
            edges.insert(0, outer.low);
            edges.push(outer.high);
        }
        (order, edges)
    }
}

/// Every tick, or every second or third and so on: as many as leave room between their labels on
/// the axis `side`, which is `length` units long. They are given by their shares.
pub fn apart(ticks: &Ticks, side: usize, length: f64) -> Ticks {
    let every = |stride: usize| ticks.iter().step_by(stride).cloned().collect::<Ticks>();
    let fits = |ticks: &Ticks| ticks.windows(2).all(|p| are_apart([&p[0], &p[1]], side, length));
    (1..=ticks.len()).map(every).find(fits).unwrap_or_default()
}

fn are_apart([a, b]: [&(f64, String); 2], side: usize, length: f64) -> bool {
    let room = match side {
        X => Font::SMALL.width(&a.1).midpoint(Font::SMALL.width(&b.1)) + 8.0,
        _ => Font::SMALL.size + 2.0,
    };
    (a.0 - b.0).abs() * length >= room
}

/// The axis along which boxes, bars and intervals stand side by side.
pub fn category_side(panel: &Panel) -> usize {
    if matches!(panel.y.scale, Scale::Categories(_)) { Y } else { X }
}

/// The values that the axis `side` must hold.
pub fn extent(panel: &Panel, layer: &Layer, side: usize) -> Vec<f64> {
    let by_category = |count: usize, values: &[f64]| {
        if side == category_side(panel) { vec![-0.5, count as f64 - 0.5] } else { values.to_vec() }
    };
    match layer {
        Layer::Cells(cells) => [&cells.xs, &cells.ys][side].clone(),
        Layer::Dots(dots) => dots.points.iter().map(|point| point[side]).collect(),
        Layer::Line(line) => {
            let band = line.band.iter().flat_map(|&[x, low, high]| [[x, low], [x, high]]);
            line.paths.iter().flatten().copied().chain(band).map(|point| point[side]).collect()
        }
        Layer::Overlay(_) => Vec::new(),
        Layer::Boxes(boxes) => by_category(boxes.summaries.len(), boxes.summaries.as_flattened()),
        Layer::Intervals(all) => by_category(all.estimates.len(), all.estimates.as_flattened()),
        Layer::Bars(bars) => {
            let mut values = by_category(bars.values.len(), &bars.values);
            if panel.axis(side).scale != Scale::Log {
                values.push(0.0);
            }
            values
        }
    }
}
