//! Collects shapes and text, which each file format then writes in its way.

use crate::geometry::Point;
use crate::mosaic::Mosaic;
use crate::style::{Colour, Marker, Pen};
use crate::text::Font;
use crate::{Hotspots, Polyline};

/// That of a shape which lets what lies below show through.
pub const OPACITY: f64 = 0.18;

#[derive(Debug, Default)]
pub struct Canvas {
    /// These lie below the marks.
    pub mosaics: Vec<Mosaic>,
    pub marks: Vec<Mark>,
    pub hotspots: Vec<Hotspots>,
}

#[derive(Clone, Debug)]
pub enum Mark {
    Lines(Vec<Polyline>, Pen),
    /// Thin horizontal and vertical lines, kept sharp.
    Rules(Vec<Polyline>, Colour),
    Shape {
        outline: Outline,
        fill: Colour,
        edge: Option<Pen>,
    },
    /// A polygon that is filled at [`OPACITY`].
    Shade(Polyline, Colour),
    Text {
        text: String,
        at: Point,
        lettering: Lettering,
    },
}

#[derive(Clone, Debug)]
pub enum Outline {
    Polygon(Polyline),
    Circle { centre: Point, radius: f64 },
}

/// How text is set. Its position is halfway up its capitals.
#[derive(Clone, Copy, Debug)]
pub struct Lettering {
    pub font: Font,
    pub colour: Colour,
    pub anchor: Anchor,
    /// Degrees anticlockwise.
    pub turn: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl Lettering {
    pub fn new(font: Font, anchor: Anchor) -> Self {
        Self { font, colour: crate::style::INK, anchor, turn: 0.0 }
    }

    /// From a text's position down to its baseline.
    pub fn drop(self) -> f64 {
        0.36 * self.font.size
    }

    /// From a text's start to its position.
    pub fn lead(self, text: &str) -> f64 {
        match self.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => self.font.width(text) / 2.0,
            Anchor::End => self.font.width(text),
        }
    }
}

impl Canvas {
    pub fn stroke(&mut self, paths: &[impl AsRef<[Point]>], pen: Pen) {
        self.halo(paths, pen);
        self.core(paths, pen);
    }

    /// Lines with ticks, which share their halo.
    pub fn stroke_ticked(&mut self, paths: &[impl AsRef<[Point]>], ticks: &[[Point; 2]], pen: Pen) {
        let fine = Pen { width: 0.65 * pen.width, dashes: &[], ..pen };
        self.halo(ticks, fine);
        self.stroke(paths, pen);
        self.core(ticks, fine);
    }

    fn halo(&mut self, paths: &[impl AsRef<[Point]>], pen: Pen) {
        if let Some(colour) = pen.halo {
            self.core(paths, Pen { colour, width: pen.width + (1.15 * pen.width).min(1.7), ..pen });
        }
    }

    fn core(&mut self, paths: &[impl AsRef<[Point]>], pen: Pen) {
        if paths.iter().any(|points| !points.as_ref().is_empty()) {
            self.marks.push(Mark::Lines(paths.iter().map(thinned).collect(), pen));
        }
    }

    pub fn rules(&mut self, paths: &[impl AsRef<[Point]>], colour: Colour) {
        if !paths.is_empty() {
            self.marks.push(Mark::Rules(paths.iter().map(thinned).collect(), colour));
        }
    }

    pub fn polygon(&mut self, corners: &[Point], fill: Colour, edge: Option<Colour>) {
        let edge = edge.map(|colour| Pen::solid(colour, 1.0));
        self.marks.push(Mark::Shape { outline: Outline::Polygon(thinned(corners)), fill, edge });
    }

    pub fn shade(&mut self, corners: &[Point], fill: Colour) {
        if corners.len() > 2 {
            self.marks.push(Mark::Shade(thinned(corners), fill));
        }
    }

    pub fn marker(&mut self, centre @ [x, y]: Point, marker: Marker) {
        let Marker { radius, fill, .. } = marker;
        let outline = match marker.corners() {
            [] => Outline::Circle { centre, radius },
            corners => Outline::Polygon(
                corners.iter().map(|[a, b]| [x + a * radius, y + b * radius]).collect(),
            ),
        };
        let edge = marker.edge.map(|colour| Pen::solid(colour, 0.5));
        self.marks.push(Mark::Shape { outline, fill, edge });
    }

    pub fn text(&mut self, text: &str, at: Point, lettering: Lettering) {
        if !text.is_empty() {
            self.marks.push(Mark::Text { text: text.into(), at, lettering });
        }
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
fn thinned(points: impl AsRef<[Point]>) -> Polyline {
    let points = points.as_ref();
    let mut kept: Polyline = Vec::new();
    for (index, &[x, y]) in points.iter().enumerate() {
        let is_apart =
            kept.last().is_none_or(|last| (x - last[0]).abs() + (y - last[1]).abs() > 0.4);
        if is_apart || index + 1 == points.len() {
            kept.push([x, y]);
        }
    }
    kept
}
