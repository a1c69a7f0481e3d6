//! A colour scale fitted to its data, and its bar.

use crate::canvas::{Anchor, Canvas, Lettering};
use crate::geometry::Rect;
use crate::mosaic::Mosaic;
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
    has_bar: bool,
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

    /// Draws the bar, if there is one, from `left` and between `top` and `bottom`. Returns the x at
    /// which it ends.
    pub fn draw_bar(&self, canvas: &mut Canvas, left: f64, [top, bottom]: [f64; 2]) -> f64 {
        if !self.has_bar {
            return left;
        }
        let [below, above] = self.exceeded.map(|exceeded| if exceeded { ARROW } else { 0.0 });
        let left = left + 6.0;
        let bar = Rect { left, top: top + above, right: left + BAR_WIDTH, bottom: bottom - below };
        self.fill_bar(canvas, bar);

        let ticks: Ticks = self.span.ticks(self.scale.log, (bar.height() / 40.0) as usize + 2);
        let mut right = bar.right;
        let mut dashes = Vec::new();
        for (at, label) in &ticks {
            let [x, y] = bar.at([1.0, self.span.share(*at)]);
            dashes.push([[x, y], [x + 3.0, y]]);
            canvas.text(label, [x + 7.0, y], Lettering::new(Font::SMALL, Anchor::Start));
            right = right.max(x + 7.0 + Font::SMALL.width(label));
        }
        canvas.rules(&dashes, INK);

        let label = Font::LABEL.wrap(&self.scale.label, bottom - top + 20.0, 3);
        let upright = Lettering { turn: 90.0, ..Lettering::new(Font::LABEL, Anchor::Middle) };
        canvas.lines(&label, [right + 13.0, bar.centre()[1]], upright);
        right + 6.0 + label.len() as f64 * Font::LABEL.line_height()
    }

    fn fill_bar(&self, canvas: &mut Canvas, bar: Rect) {
        const STEPS: u8 = 128;
        let share = |step: f64| step / f64::from(STEPS);
        let shade = |step: u8| {
            self.shade_at(self.span.high - share(f64::from(step) + 0.5) * self.span.length())
        };
        canvas.mosaics.push(Mosaic {
            x: vec![bar.left, bar.right],
            y: (0..=STEPS).map(|step| bar.top + share(step.into()) * bar.height()).collect(),
            shades: (0..STEPS).map(shade).collect(),
            palette: self.palette.clone(),
        });
        let [a, b, c, d] = bar.corners();
        canvas.rules(&[[a, b, c, d, a]], INK);
        let middle = bar.centre()[0];
        let [below, above] = self.exceeded;
        if below {
            canvas.polygon(&[a, b, [middle, bar.bottom + ARROW]], self.palette[0], Some(INK));
        }
        if above {
            let colour = self.palette[usize::from(TOP)];
            canvas.polygon(&[c, d, [middle, bar.top - ARROW]], colour, Some(INK));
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
