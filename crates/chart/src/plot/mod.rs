//! Draws a panel's layers.

mod cells;
mod curves;
mod groups;

use crate::canvas::Canvas;
use crate::colour_map::ColourMap;
use crate::geometry::{Point, Rect};
use crate::ruler::{Ruler, X, Y, category_side};
use crate::{Layer, Panel};

pub use groups::group_size;

/// A plotting area, ready to take data.
pub struct Plot<'a> {
    pub canvas: &'a mut Canvas,
    pub area: Rect,
    pub rulers: &'a [Ruler; 2],
    pub colours: &'a ColourMap,
}

impl Plot<'_> {
    pub fn draw(&mut self, panel: &Panel) {
        let mut slots = groups::slots(category_side(panel), group_size(panel));
        for layer in &panel.layers {
            match layer {
                Layer::Cells(cells) => self.cells(cells),
                Layer::Dots(dots) => self.dots(dots),
                Layer::Line(line) => self.line(line),
                Layer::Overlay(overlay) => self.overlay(overlay),
                Layer::Boxes(boxes) => self.boxes(boxes, slots()),
                Layer::Bars(bars) => self.bars(bars, slots()),
                Layer::Intervals(intervals) => self.intervals(intervals, slots()),
            }
        }
    }

    /// Where a data point is drawn. Infinity lies far outside the area.
    fn place(&self, point: Point) -> Point {
        self.area.at([X, Y].map(|side| self.rulers[side].share(point[side])))
    }
}
