//! Draws a panel's layers.

mod area;
mod cells;
mod curves;
mod groups;

use crate::ruler::category_side;
use crate::{Layer, Panel};

pub use area::Plot;
pub use groups::group_size;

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
}
