//! What every kind of layer is drawn on.

use crate::canvas::Canvas;
use crate::colour_map::ColourMap;
use crate::geometry::{Point, Rect};
use crate::ruler::{Ruler, X, Y};

/// A plotting area, ready to take data.
pub struct Plot<'a> {
    pub canvas: &'a mut Canvas,
    pub area: Rect,
    pub rulers: &'a [Ruler; 2],
    pub colours: &'a ColourMap,
    /// Gains the label of each overlay that crosses the area.
    pub overlays_in_view: &'a mut Vec<String>,
}

impl Plot<'_> {
    /// Where a data point is drawn. Infinity lies far outside the area.
    pub(super) fn place(&self, point: Point) -> Point {
        self.area.at([X, Y].map(|side| self.rulers[side].share(point[side])))
    }
}
