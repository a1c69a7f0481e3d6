//! The key to a figure's classes and labelled layers.

use crate::canvas::{Anchor, Canvas, Lettering};
use crate::colour_map::ColourMap;
use crate::geometry::{Point, Rect};
use crate::style::{Colour, MUTED, Marker, NO_DATA, Pen, class_colour, series_colour, tint};
use crate::text::Font;
use crate::{Figure, Layer, Overlay, Palette};

const KEY_WIDTH: f64 = 34.0;
const KEY_GAP: f64 = 8.0;
const COLUMN_GAP: f64 = 14.0;
const ROW_HEIGHT: f64 = 17.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Swatch {
        fill: Colour,
        edge: Colour,
    },
    Line(Pen, Option<Marker>),
    Marker(Marker),
    /// The ticks on a curve's side.
    Ticks,
    /// For the second line of a label.
    Blank,
}

/// One without a key is a heading.
pub type Entry<'a> = (Option<Key>, &'a str);

/// Entries in columns that fit a given width.
pub struct Legend {
    entries: Vec<(Option<Key>, String)>,
    rows: usize,
    column_widths: Vec<f64>,
}

impl Legend {
    /// Uses as few columns as leave the legend no higher than `height`, or as many as fit `width`.
    pub fn new(entries: &[Entry<'_>], [width, height]: [f64; 2]) -> Self {
        let lines = |&(key, label): &Entry<'_>| {
            let lines = font(key).wrap(label, width - indent(key), 2);
            [key, key.map(|_| Key::Blank)].into_iter().zip(lines)
        };
        let entries: Vec<_> = entries.iter().flat_map(lines).collect();
        let is_wrapped = entries.iter().any(|(key, _)| *key == Some(Key::Blank));
        let widths: Vec<f64> =
            entries.iter().map(|(key, label)| indent(*key) + font(*key).width(label)).collect();
        let columns = |rows: usize| -> Vec<f64> {
            widths.chunks(rows).map(|column| column.iter().copied().fold(0.0, f64::max)).collect()
        };
        let fits = |&rows: &usize| {
            columns(rows).iter().map(|width| width + COLUMN_GAP).sum::<f64>() <= width + COLUMN_GAP
        };
        let most = entries.len().max(1);
        let least = if is_wrapped { most } else { ((height / ROW_HEIGHT) as usize).clamp(1, most) };
        let rows = (least..most).find(fits).unwrap_or(most);
        Self { column_widths: columns(rows), entries, rows }
    }

    /// Whether no label is shortened.
    pub fn is_whole(&self) -> bool {
        !self.entries.iter().any(|(_, label)| label.contains('…'))
    }

    pub fn height(&self) -> f64 {
        self.rows.min(self.entries.len()) as f64 * ROW_HEIGHT
    }

    pub fn draw(&self, canvas: &mut Canvas, [mut left, top]: Point) {
        for (column, width) in self.entries.chunks(self.rows).zip(&self.column_widths) {
            for (row, (key, label)) in column.iter().enumerate() {
                let y = top + (row as f64 + 0.5) * ROW_HEIGHT;
                canvas.text(
                    label,
                    [left + indent(*key), y],
                    Lettering::new(font(*key), Anchor::Start),
                );
                if let Some(key) = key {
                    key.draw(canvas, Rect::sized([left, y - 6.0], [KEY_WIDTH, 12.0]));
                }
            }
            left += width + COLUMN_GAP;
        }
    }
}

impl Key {
    fn of(layer: &Layer) -> Option<(Self, &str)> {
        let swatch = |fill, series| Self::Swatch { fill, edge: series_colour(series) };
        let (key, label) = match layer {
            Layer::Cells(_) => return None,
            Layer::Dots(dots) if dots.values.is_empty() => {
                (Self::Marker(Marker::of_series(dots.series)), &dots.label)
            }
            Layer::Dots(dots) => (
                Self::Marker(Marker { fill: MUTED, ..Marker::of_series(dots.series) }),
                &dots.label,
            ),
            Layer::Line(line) => {
                let pen = Pen::of_line(line);
                let marker = Marker { fill: pen.colour, ..Marker::of_series(line.series) };
                (Self::Line(pen, line.markers.then_some(marker)), &line.label)
            }
            Layer::Overlay(curve) => (Self::Line(Pen::of_overlay(curve.style), None), &curve.label),
            Layer::Boxes(b) => (swatch(tint(series_colour(b.series)), b.series), &b.label),
            Layer::Bars(bars) => (swatch(series_colour(bars.series), bars.series), &bars.label),
            Layer::Intervals(all) => (Self::Marker(Marker::of_series(all.series)), &all.label),
        };
        (!label.is_empty()).then_some((key, label))
    }

    fn draw(self, canvas: &mut Canvas, area: Rect) {
        match self {
            Self::Swatch { fill, edge } => {
                canvas.polygon(&area.corners(), fill, (edge != fill).then_some(edge));
            }
            Self::Line(pen, marker) => {
                canvas.stroke(&[[area.at([0.03, 0.5]), area.at([0.97, 0.5])]], pen);
                if let Some(marker) = marker {
                    canvas.marker(area.centre(), marker);
                }
            }
            Self::Marker(marker) => canvas.marker(area.centre(), marker),
            Self::Ticks => {
                let ticks = [0.25, 0.75].map(|x| [area.at([x, 0.3]), area.at([x, 0.8])]);
                let line = [area.at([0.03, 0.3]), area.at([0.97, 0.3])];
                canvas.stroke_ticked(&[line], &ticks, Pen::solid(MUTED, 1.5));
            }
            Self::Blank => {}
        }
    }
}

fn indent(key: Option<Key>) -> f64 {
    if key.is_some() { KEY_WIDTH + KEY_GAP } else { 0.0 }
}

fn font(key: Option<Key>) -> Font {
    Font { bold: key.is_none(), ..Font::SMALL }
}

/// Of the overlays, only those with the labels `in_view`.
pub fn entries<'a>(
    figure: &'a Figure,
    colours: &'a ColourMap,
    in_view: &[String],
) -> Vec<Entry<'a>> {
    let swatch = |fill| Some(Key::Swatch { fill, edge: fill });
    let mut entries = Vec::new();
    if let Palette::Classes(names) = &colours.scale.palette {
        let heading = colours.scale.label.as_str();
        if !heading.is_empty() {
            entries.push((None, heading));
        }
        for (class, name) in names.iter().enumerate() {
            entries.push((swatch(class_colour(class)), name.as_str()));
        }
    }
    if colours.has_gaps {
        entries.push((swatch(NO_DATA), "no data"));
    }
    let layers = figure.panels.iter().flat_map(|panel| &panel.layers).filter(|layer| match layer {
        Layer::Overlay(overlay) => in_view.contains(&overlay.label),
        _ => true,
    });
    let sides = layers.clone().filter_map(|layer| match layer {
        Layer::Overlay(Overlay { left_side, .. }) if !left_side.is_empty() => {
            Some((Key::Ticks, left_side.as_str()))
        }
        _ => None,
    });
    for (key, label) in layers.filter_map(Key::of).chain(sides) {
        if !entries.contains(&(Some(key), label)) {
            entries.push((Some(key), label));
        }
    }
    entries
}
