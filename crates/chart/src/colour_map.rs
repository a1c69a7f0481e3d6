//! A colour scale fitted to its data, and its bar.

use crate::canvas::{Anchor, Canvas, Lettering};
use crate::frame::oriented;
use crate::geometry::Rect;
use crate::mosaic::Mosaic;
use crate::ruler::{X, Y, apart};
use crate::span::{Span, coordinate};
use crate::style::{Colour, INK, NO_DATA, class_colour};
use crate::text::Font;
use crate::ticks::Ticks;
use crate::{ColourScale, Figure, Layer, Palette};

/// Shades 0 to `TOP` are the scale's, and the one above means "no data".
const TOP: u8 = 254;
const MISSING: u8 = 255;
const BAR_WIDTH: f64 = 14.0;
const ARROW: f64 = 11.0;

pub struct ColourMap {
    pub scale: ColourScale,
    pub palette: Vec<Colour>,
    /// Whether anything is drawn as "no data".
    pub has_gaps: bool,
    span: Span,
    /// Whether values lie below the span, and above it.
    exceeded: [bool; 2],
    pub has_bar: bool,
}

impl ColourMap {
    pub fn new(figure: &Figure) -> Self {
        let scale = figure.colour.clone().unwrap_or_default();
        let values = || figure.panels.iter().flat_map(|panel| &panel.layers).flat_map(coloured);
        let coordinates = || values().map(|value| coordinate(value, scale.log));
        let span = Span::fixed(scale.range, scale.log)
            .or_else(|| Span::around(coordinates().chain(centre(&scale))))
            .unwrap_or(Span { low: 0.0, high: 1.0 })
            .opened(scale.log);
        let exceeded = [coordinates().any(|c| c < span.low), coordinates().any(|c| c > span.high)];
        let has_bar =
            !matches!(scale.palette, Palette::Classes(_)) && values().any(|v| !v.is_nan());
        let palette =
            (0..=TOP).map(|shade| colour(&scale.palette, shade)).chain([NO_DATA]).collect();
        let mut map = Self { scale, palette, has_gaps: false, span, exceeded, has_bar };
        map.has_gaps = values().any(|value| map.shade(value) == MISSING);
        map
    }

    /// The value's index in the palette.
    pub fn shade(&self, value: f64) -> u8 {
        if value.is_nan() {
            return MISSING;
        }
        match &self.scale.palette {
            Palette::Classes(names) if (0.0..names.len() as f64).contains(&value) => {
                (value as u8).min(TOP)
            }
            Palette::Classes(_) => MISSING,
            _ => self.shade_at(coordinate(value, self.scale.log)),
        }
    }

    pub fn colour(&self, value: f64) -> Colour {
        self.palette[usize::from(self.shade(value))]
    }

    fn shade_at(&self, at: f64) -> u8 {
        // Each side of a centre gets its whole half of the palette.
        let share = match centre(&self.scale) {
            Some(centre) if at < centre => {
                0.5 - 0.5 * (centre - at) / (centre - self.span.low).max(0.0)
            }
            Some(centre) if at > centre => {
                0.5 + 0.5 * (at - centre) / (self.span.high - centre).max(0.0)
            }
            Some(_) => 0.5,
            None => self.span.share(at),
        };
        (share.clamp(0.0, 1.0) * f64::from(TOP)).round() as u8
    }

    /// Draws the bar from `left`, and between `top` and `bottom`. Returns the x at which it ends.
    pub fn draw_upright(&self, canvas: &mut Canvas, left: f64, [top, bottom]: [f64; 2]) -> f64 {
        let [below, above] = self.arrows();
        let bar = Rect { left, top: top + above, right: left + BAR_WIDTH, bottom: bottom - below };
        self.fill_bar(canvas, bar, Y);
        let mut right = bar.right;
        for (share, label) in self.ticks(Y, bar.height()) {
            let [x, y] = bar.at([1.0, share]);
            canvas.rules(&[[[x, y], [x + 3.0, y]]], INK);
            canvas.text(&label, [x + 7.0, y], Lettering::new(Font::SMALL, Anchor::Start));
            right = right.max(x + 7.0 + Font::SMALL.width(&label));
        }
        let label = Font::LABEL.wrap(&self.scale.label, bottom - top + 20.0, 3);
        let upright = Lettering { turn: 90.0, ..Lettering::new(Font::LABEL, Anchor::Middle) };
        canvas.lines(&label, [right + 13.0, bar.centre()[Y]], upright);
        right + 6.0 + label.len() as f64 * Font::LABEL.line_height()
    }

    /// Draws the bar from `top`, and between `left` and `right`. Returns the y at which it ends.
    pub fn draw_level(&self, canvas: &mut Canvas, top: f64, [left, right]: [f64; 2]) -> f64 {
        let [below, above] = self.arrows();
        let bar = Rect { left: left + below, top, right: right - above, bottom: top + 10.0 };
        self.fill_bar(canvas, bar, X);
        for (share, label) in self.ticks(X, bar.width()) {
            let [x, y] = bar.at([share, 0.0]);
            canvas.rules(&[[[x, y], [x, y + 3.0]]], INK);
            canvas.text(&label, [x, y + 11.0], Lettering::new(Font::SMALL, Anchor::Middle));
        }
        let label = Font::LABEL.wrap(&self.scale.label, right - left + 20.0, 3);
        let level = Lettering::new(Font::LABEL, Anchor::Middle);
        canvas.lines(&label, [bar.centre()[X], bar.bottom + 26.0], level);
        bar.bottom + 19.0 + label.len() as f64 * Font::LABEL.line_height()
    }

    /// The room for the low end's arrow, and for the high one's.
    fn arrows(&self) -> [f64; 2] {
        self.exceeded.map(|exceeded| if exceeded { ARROW } else { 0.0 })
    }

    fn ticks(&self, side: usize, length: f64) -> Ticks {
        let pitch = if side == X { 56.0 } else { 40.0 };
        let ticks = self.span.ticks(self.scale.log, (length / pitch) as usize + 2).into_iter();
        apart(&ticks.map(|(at, label)| (self.span.share(at), label)).collect(), side, length)
    }

    /// The bar runs along the axis `side`.
    fn fill_bar(&self, canvas: &mut Canvas, bar: Rect, side: usize) {
        const STEPS: u8 = 128;
        // The picture runs from the top down.
        let share = |step: f64| match step / f64::from(STEPS) {
            share if side == X => share,
            share => 1.0 - share,
        };
        let place = |along: f64, across: f64| bar.at(oriented(side, along, across));
        let shade = |step: u8| {
            self.shade_at(self.span.low + share(f64::from(step) + 0.5) * self.span.length())
        };
        let mut edges = [vec![bar.left, bar.right], vec![bar.top, bar.bottom]];
        edges[side] = (0..=STEPS).map(|step| place(share(step.into()), 0.0)[side]).collect();
        let [x, y] = edges;
        let shades = (0..STEPS).map(shade).collect();
        canvas.mosaics.push(Mosaic { x, y, shades, palette: self.palette.clone() });
        let [a, b, c, d] = bar.corners();
        canvas.rules(&[[a, b, c, d, a]], INK);
        let reach = ARROW / [bar.width(), bar.height()][side];
        let ends = [(0.0, -reach, 0), (1.0, 1.0 + reach, TOP)].into_iter().zip(self.exceeded);
        for ((end, tip, shade), _) in ends.filter(|&(_, exceeded)| exceeded) {
            let corners = [place(end, 0.0), place(end, 1.0), place(tip, 0.5)];
            canvas.polygon(&corners, self.palette[usize::from(shade)], Some(INK));
        }
    }
}

fn centre(scale: &ColourScale) -> Option<f64> {
    let Palette::Diverging { centre } = scale.palette else { return None };
    Some(coordinate(centre, scale.log)).filter(|at| at.is_finite())
}

fn colour(palette: &Palette, shade: u8) -> Colour {
    let share = f64::from(shade) / f64::from(TOP);
    match palette {
        Palette::Sequential => colorous::VIRIDIS.eval_continuous(share).into_array(),
        Palette::Reversed => colorous::VIRIDIS.eval_continuous(1.0 - share).into_array(),
        Palette::Diverging { .. } => colorous::RED_BLUE.eval_continuous(1.0 - share).into_array(),
        Palette::Classes(_) => class_colour(shade.into()),
    }
}

/// The values of a layer that go through the scale, with NaN for those it lacks.
fn coloured(layer: &Layer) -> impl Iterator<Item = f64> {
    let (values, count): (&[f64], usize) = match layer {
        Layer::Cells(cells) => (&cells.values, cells.xs.len() * cells.ys.len()),
        Layer::Dots(dots) if !dots.values.is_empty() => (&dots.values, dots.points.len()),
        _ => (&[], 0),
    };
    values.iter().copied().chain([f64::NAN]).take(count)
}
