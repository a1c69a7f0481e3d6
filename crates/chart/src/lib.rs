//! Figures for papers: plain data in, SVG and PNG out.

mod contour;
mod figure;
mod hotspot;
mod layer;

pub use contour::contour;
pub use figure::{Axis, ColourScale, Figure, Palette, Panel, Scale};
pub use hotspot::Hotspots;
pub use layer::{Bars, Boxes, Cells, Dots, Intervals, Layer, Line, Overlay, Polyline, Style};
