//! Boxes, bars and intervals, which stand side by side in each category.

use super::area::Plot;
use crate::frame::oriented;
use crate::geometry::Point;
use crate::ruler::{X, Y};
use crate::style::{Colour, INK, Marker, Pen, series_colour, tint};
use crate::{Bars, Boxes, Intervals, Layer, Panel};

/// The share of a category that its group fills.
const FILL: f64 = 0.76;

/// A layer's place within every category.
#[derive(Clone, Copy)]
pub struct Slot {
    /// The axis of the categories.
    side: usize,
    offset: f64,
    width: f64,
}

/// How many layers share each category.
pub fn group_size(panel: &Panel) -> usize {
    let grouped = |l: &&Layer| matches!(l, Layer::Boxes(_) | Layer::Bars(_) | Layer::Intervals(_));
    panel.layers.iter().filter(grouped).count()
}

/// Hands out `count` slots in turn.
pub fn slots(side: usize, count: usize) -> impl FnMut() -> Slot {
    let width = FILL / count as f64;
    let mut offset = -(FILL + width) / 2.0;
    move || {
        offset += width;
        Slot { side, offset, width }
    }
}

impl Plot<'_> {
    pub(super) fn boxes(&mut self, boxes: &Boxes, slot: Slot) {
        let colour = series_colour(boxes.series);
        for (category, &[low, first, median, third, high]) in boxes.summaries.iter().enumerate() {
            self.whisker(slot, category, [low, high], colour);
            if let Some(corners) = self.block(slot, category, [first, third], 14.0) {
                self.canvas.polygon(&corners, tint(colour), Some(colour));
            }
            self.crossbar(slot, category, median, 14.0, Pen::solid(colour, 2.4));
            for end in [low, first, third, high] {
                self.arrow(slot, category, end, colour);
            }
        }
    }

    pub(super) fn bars(&mut self, bars: &Bars, slot: Slot) {
        for (category, &value) in bars.values.iter().enumerate() {
            if let Some(corners) = self.block(slot, category, [0.0, value], 28.0) {
                self.canvas.polygon(&corners, series_colour(bars.series), None);
            }
            self.arrow(slot, category, value, INK);
        }
    }

    pub(super) fn intervals(&mut self, intervals: &Intervals, slot: Slot) {
        let marker = Marker::of_series(intervals.series);
        for (category, &[low, estimate, high]) in intervals.estimates.iter().enumerate() {
            self.whisker(slot, category, [low, high], marker.fill);
            for value in [low, estimate, high] {
                self.arrow(slot, category, value, marker.fill);
            }
            let at = self.spot(slot, category, estimate);
            if self.area.contains(at) {
                self.canvas.marker(at, marker);
            }
        }
    }

    /// A line between two values, with a cap on each end that lies within the axes.
    fn whisker(&mut self, slot: Slot, category: usize, ends: [f64; 2], colour: Colour) {
        let pen = Pen::solid(colour, 1.3);
        let line = self.area.clip_line(&ends.map(|end| self.spot(slot, category, end)));
        self.canvas.stroke(&line, pen);
        for end in ends {
            self.crossbar(slot, category, end, 3.5, pen);
        }
    }

    /// Points at a value that lies beyond the axes, so that it is not mistaken for no value.
    fn arrow(&mut self, slot: Slot, category: usize, value: f64, colour: Colour) {
        let at = self.spot(slot, category, value);
        if !value.is_nan() && !self.area.contains(at) {
            let tip = self.area.clamp(at);
            let along = if slot.side == X { Y } else { X };
            let mut base = tip;
            base[along] -= 7f64.copysign(at[along] - tip[along]);
            let [left, right] = self.beside(slot, base, 4.0);
            self.canvas.stroke(&[[left, tip, right]], Pen::solid(colour, 1.5));
        }
    }

    fn crossbar(&mut self, slot: Slot, category: usize, value: f64, reach: f64, pen: Pen) {
        let at = self.spot(slot, category, value);
        if self.area.contains(at) {
            self.canvas.stroke(&[self.beside(slot, at, reach)], pen);
        }
    }

    /// The corners of a rectangle between two values, cut off at the axes.
    fn block(&self, slot: Slot, category: usize, ends: [f64; 2], reach: f64) -> Option<[Point; 4]> {
        let [[a, b], [d, c]] =
            ends.map(|end| self.beside(slot, self.spot(slot, category, end), reach));
        let known = !ends.iter().any(|end| end.is_nan());
        known.then(|| [a, b, c, d].map(|corner| self.area.clamp(corner)))
    }

    fn spot(&self, slot: Slot, category: usize, value: f64) -> Point {
        self.place(oriented(slot.side, category as f64 + slot.offset, value))
    }

    /// The points `reach` to either side of a spot, or as far as the slot allows.
    fn beside(&self, slot: Slot, [x, y]: Point, reach: f64) -> [Point; 2] {
        let ruler = &self.rulers[slot.side];
        let length = if slot.side == X { self.area.width() } else { self.area.height() };
        let room = (ruler.share(slot.width) - ruler.share(0.0)).abs() * length;
        let [dx, dy] = oriented(slot.side, reach.min(0.44 * room), 0.0);
        [[x - dx, y - dy], [x + dx, y + dy]]
    }
}
