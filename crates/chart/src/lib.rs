//! Figures for papers: plain data in, SVG, PNG and PDF out.
//!
//! A [`Figure`] is a grid of [`Panel`]s, each with two axes and some [`Layer`]s. Any numbers and
//! any text can be drawn, and the font is built in.
//!
//! ```
//! use chart::{Axis, Cells, ColourScale, Figure, Overlay, Panel, contour};
//!
//! let xs = vec![0.0, 1.0, 2.0];
//! let ys = vec![10.0, 20.0];
//! let values = vec![0.1, 0.4, 0.9, 0.2, 0.7, f64::NAN];
//! let paths = contour(&xs, &ys, &values, 0.5);
//! let panel = Panel {
//!     x: Axis::linear("ω"),
//!     y: Axis::linear("φ"),
//!     layers: vec![
//!         Cells { xs, ys, values, ..Cells::default() }.into(),
//!         Overlay { label: "one half".into(), style: 0, paths, ..Overlay::default() }.into(),
//!     ],
//!     ..Panel::default()
//! };
//! let colour = Some(ColourScale::sequential("rate").with_range(0.0, 1.0));
//! let drawing = Figure { colour, ..Figure::new("A map", vec![panel]) }.render();
//! assert!(drawing.svg.contains("no data"));
//! assert!(drawing.png().starts_with(b"\x89PNG"));
//! ```

mod canvas;
mod colour_map;
mod contour;
mod drawing;
mod figure;
mod frame;
mod geometry;
mod grid;
mod hotspot;
mod layer;
mod layout;
mod legend;
mod mosaic;
mod notation;
mod page;
mod pdf;
mod plot;
mod ruler;
mod span;
mod style;
mod svg;
mod text;
mod ticks;

pub use contour::contour;
pub use drawing::Drawing;
pub use figure::{Axis, ColourScale, Figure, Palette, Panel, Scale};
pub use hotspot::Hotspots;
pub use layer::{
    Bars, Boxes, Cells, Dots, Intervals, Layer, Line, Overlay, Polyline, Style, Vertical,
};
pub use page::Page;
pub use text::{FONT_LICENCE, missing_letter};
