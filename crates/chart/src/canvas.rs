//! Writes shapes as SVG. It uses no ids and no style sheet, so many figures can share a page.

use std::fmt::{self, Write};

use crate::Hotspots;
use crate::geometry::Point;
use crate::mosaic::Mosaic;
use crate::notation::{Hex, Short};
use crate::style::{Colour, Marker, Pen};
use crate::text::{Font, escape};

#[derive(Debug, Default)]
pub struct Canvas {
    /// These lie below the marks.
    pub mosaics: Vec<Mosaic>,
    pub marks: String,
    pub hotspots: Vec<Hotspots>,
}

/// How text is set. Its position is halfway up its capitals.
#[derive(Clone, Copy)]
pub struct Lettering {
    pub font: Font,
    pub colour: Colour,
    pub anchor: Anchor,
    /// Degrees anticlockwise.
    pub turn: f64,
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl Lettering {
    pub fn new(font: Font, anchor: Anchor) -> Self {
        Self { font, colour: crate::style::INK, anchor, turn: 0.0 }
    }
}

impl Canvas {
    fn write(&mut self, markup: fmt::Arguments) {
        self.marks.write_fmt(markup).expect("a string takes any text");
    }

    pub fn stroke(&mut self, paths: &[impl AsRef<[Point]>], pen: Pen) {
        let path: String = paths.iter().map(|points| path_data(points.as_ref())).collect();
        if path.is_empty() {
            return;
        }
        if let Some(colour) = pen.halo {
            self.outline(&path, Pen { colour, width: pen.width + 1.7, ..pen });
        }
        self.outline(&path, pen);
    }

    fn outline(&mut self, path: &str, pen: Pen) {
        let colour = Hex(pen.colour);
        let width = Short(pen.width);
        self.write(format_args!(r#"<path fill="none" stroke="{colour}" stroke-width="{width}""#));
        if !pen.dashes.is_empty() {
            self.write(format_args!(r#" stroke-dasharray="{}""#, pen.dashes));
        }
        self.write(format_args!(r#" d="{path}"/>"#));
    }

    /// Thin horizontal and vertical lines, kept sharp.
    pub fn rules(&mut self, paths: &[impl AsRef<[Point]>], colour: Colour) {
        let path: String = paths.iter().map(|points| path_data(points.as_ref())).collect();
        self.write(format_args!(r#"<path fill="none" stroke="{}""#, Hex(colour)));
        self.marks += r#" stroke-linecap="square" shape-rendering="crispEdges""#;
        self.write(format_args!(r#" d="{path}"/>"#));
    }

    pub fn polygon(&mut self, corners: &[Point], fill: Colour, edge: Option<Colour>) {
        self.write(format_args!(r#"<path d="{}Z""#, path_data(corners)));
        self.paint(fill, edge, 1.0);
    }

    /// A polygon that lets what lies below show through.
    pub fn shade(&mut self, corners: &[Point], fill: Colour) {
        if corners.len() > 2 {
            let path = path_data(corners);
            let fill = Hex(fill);
            self.write(format_args!(r#"<path d="{path}Z" fill="{fill}" fill-opacity=".18"/>"#));
        }
    }

    pub fn marker(&mut self, [x, y]: Point, marker: Marker) {
        let radius = marker.radius;
        if marker.corners().is_empty() {
            let [x, y, radius] = [x, y, radius].map(Short);
            self.write(format_args!(r#"<circle cx="{x}" cy="{y}" r="{radius}""#));
        } else {
            let corners = marker.corners().iter().map(|[a, b]| [x + a * radius, y + b * radius]);
            self.write(format_args!(r#"<path d="{}Z""#, path_data(&corners.collect::<Vec<_>>())));
        }
        self.paint(marker.fill, marker.edge, 0.5);
    }

    /// Ends an element.
    fn paint(&mut self, fill: Colour, edge: Option<Colour>, width: f64) {
        if let Some(edge) = edge {
            self.write(format_args!(r#" stroke="{}" stroke-width="{width}""#, Hex(edge)));
        }
        self.write(format_args!(r#" fill="{}"/>"#, Hex(fill)));
    }

    pub fn text(&mut self, text: &str, [x, y]: Point, lettering: Lettering) {
        let Lettering { font, colour, anchor, turn } = lettering;
        if text.is_empty() {
            return;
        }
        let baseline = Short(y + 0.36 * font.size);
        let [x, y] = [x, y].map(Short);
        let size = Short(font.size);
        let fill = Hex(colour);
        self.write(format_args!(
            r#"<text x="{x}" y="{baseline}" font-size="{size}" fill="{fill}""#
        ));
        self.marks += match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        if font.bold {
            self.marks += r#" font-weight="bold""#;
        }
        if turn != 0.0 {
            self.write(format_args!(r#" transform="rotate({} {x} {y})""#, -turn));
        }
        self.write(format_args!(">{}</text>", escape(text)));
    }

    /// Lines of text, the first at `start`, each below the last as the text is turned.
    pub fn lines(&mut self, lines: &[String], [x, y]: Point, lettering: Lettering) {
        let (sin, cos) = lettering.turn.to_radians().sin_cos();
        for (row, line) in lines.iter().enumerate() {
            let down = row as f64 * lettering.font.line_height();
            self.text(line, [x + down * sin, y + down * cos], lettering);
        }
    }
}

/// Points too close to the last one to be seen are left out, which keeps long curves small.
fn path_data(points: &[Point]) -> String {
    let mut data = String::new();
    let mut last = [f64::INFINITY; 2];
    for (index, &[x, y]) in points.iter().enumerate() {
        if (x - last[0]).abs() + (y - last[1]).abs() > 0.4 || index + 1 == points.len() {
            data += &format!("{}{} {}", if index == 0 { 'M' } else { ' ' }, Short(x), Short(y));
            last = [x, y];
        }
    }
    data
}
