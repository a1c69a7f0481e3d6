//! Arranges a figure's parts on the page.

use crate::canvas::{Anchor, Canvas, Lettering};
use crate::colour_map::ColourMap;
use crate::frame::Frame;
use crate::geometry::Rect;
use crate::legend::Legend;
use crate::plot::{Plot, group_size};
use crate::ruler::{X, Y};
use crate::style::MUTED;
use crate::text::Font;
use crate::{Axis, Drawing, Figure, Panel, Scale};

/// Around the figure, and between its parts.
const MARGIN: f64 = 12.0;
const TALLEST_BAR: f64 = 360.0;
/// Titles and legends get this much room however small the panels are.
const NARROWEST: f64 = 380.0;

impl Figure {
    /// Draws the figure. No data makes it fail: what cannot be placed is left out.
    pub fn render(&self) -> Drawing {
        let columns = self.column_count();
        let size = self.plot_size(columns);
        let frames = self.frames(columns, size);
        let margins: Vec<Rect> = frames.iter().map(Frame::margins).collect();
        let colours = ColourMap::new(self);
        let mut canvas = Canvas::default();

        let by_column = (0..columns).map(|column| {
            greatest(margins.iter().skip(column).step_by(columns).map(|m| [m.left, m.right]))
        });
        let (lefts, right) = stack(MARGIN, by_column, size[X], 10.0);
        let right = right.max(NARROWEST.min(right + 120.0));
        let top = self.draw_titles(&mut canvas, right - MARGIN);
        let by_row =
            margins.chunks(columns).map(|row| greatest(row.iter().map(|m| [m.top, m.bottom])));
        let (tops, mut bottom) = stack(top, by_row, size[Y], 8.0);
        let area =
            |index: usize| Rect::sized([lefts[index % columns], tops[index / columns]], size);

        for (index, frame) in frames.iter().enumerate() {
            let area = area(index);
            let rulers = &frame.rulers;
            frame.draw_grid(&mut canvas, area);
            Plot { canvas: &mut canvas, area, rulers, colours: &colours }.draw(frame.panel);
            frame.draw(&mut canvas, area);
        }

        let mut width = right;
        if !frames.is_empty() {
            let Rect { top, right, bottom, .. } = area(columns - 1);
            let ends = [top, bottom.min(top + TALLEST_BAR)];
            width = width.max(colours.draw_bar(&mut canvas, right + MARGIN, ends));
        }

        // The legend takes the place of a missing panel if it fits there, and else goes below.
        let mut in_slot = None;
        if !frames.len().is_multiple_of(columns) {
            let free = area(frames.len());
            let room = [width - free.left - MARGIN, free.height()];
            let legend = Legend::new(self, &colours, room);
            if legend.height() <= free.height() {
                in_slot = Some((legend, [free.left + MARGIN, free.top]));
            }
        }
        let (legend, corner) = in_slot.unwrap_or_else(|| {
            let left = lefts[0].min(60.0);
            (Legend::new(self, &colours, [width - left, 0.0]), [left, bottom + 6.0])
        });
        legend.draw(&mut canvas, corner);
        bottom = bottom.max(corner[Y] + legend.height() - 6.0);
        Drawing::new(canvas, [width + MARGIN, bottom + MARGIN], &self.title)
    }

    fn column_count(&self) -> usize {
        let count = self.panels.len().max(1);
        match self.columns {
            0 if count == 4 => 2,
            0 => count.min(count.isqrt().max(3)),
            columns => columns.min(count),
        }
    }

    /// The size of every plotting area: the caller's, or one with room for the categories.
    fn plot_size(&self, columns: usize) -> [f64; 2] {
        if let Some(size) = self.panel_size.filter(|size| size.iter().all(|l| l.is_finite())) {
            return size.map(|length| length.clamp(60.0, 2000.0).round());
        }
        let usual: [f64; 2] = match (columns, self.panels.len()) {
            (1, ..2) => [460.0, 340.0],
            (1, _) => [460.0, 220.0],
            (2, _) => [340.0, 260.0],
            _ => [280.0, 230.0],
        };
        let needed = |panel: &Panel| {
            let room = |axis: &Axis| match &axis.scale {
                Scale::Categories(names) => {
                    Some(names.len() as f64 * (11.0 * group_size(panel) as f64 + 8.0).max(22.0))
                }
                _ => None,
            };
            let width =
                room(&panel.x).map_or(usual[X], |room| room.clamp(usual[X], 2.0 * usual[X]));
            let height = match room(&panel.y) {
                Some(room) if group_size(panel) > 0 => {
                    (1.5 * room).min(room.max(usual[Y])).max(90.0)
                }
                room => room.unwrap_or_default().max(usual[Y]),
            };
            [width, height.min(2000.0).round()]
        };
        greatest(self.panels.iter().map(needed))
    }

    fn frames(&self, columns: usize, size: [f64; 2]) -> Vec<Frame<'_>> {
        let frame = |(index, panel)| {
            let mut frame = Frame::new(panel, size);
            let left = (index % columns > 0).then(|| &self.panels[index - 1]);
            frame.share_axes(left, self.panels.get(index + columns));
            frame
        };
        self.panels.iter().enumerate().map(frame).collect()
    }

    /// Returns the y below them.
    fn draw_titles(&self, canvas: &mut Canvas, width: f64) -> f64 {
        let title = Lettering::new(Font::TITLE, Anchor::Start);
        let subtitle = Lettering { colour: MUTED, ..Lettering::new(Font::SMALL, Anchor::Start) };
        let mut y = MARGIN;
        for (text, lettering, most) in [(&self.title, title, 3), (&self.subtitle, subtitle, 6)] {
            let lines = lettering.font.wrap(text, width, most);
            let height = lettering.font.line_height();
            canvas.lines(&lines, [MARGIN, y + height / 2.0], lettering);
            y += lines.len() as f64 * height + if lines.is_empty() { 0.0 } else { 3.0 };
        }
        y + 2.0
    }
}

fn greatest(pairs: impl Iterator<Item = [f64; 2]>) -> [f64; 2] {
    pairs.fold([0.0; 2], |most, pair| [most[0].max(pair[0]), most[1].max(pair[1])])
}

/// Lines up areas of one `length`, each between its two margins. Returns where each starts, on a
/// whole unit, and where the last margin ends.
fn stack(
    start: f64,
    margins: impl Iterator<Item = [f64; 2]>,
    length: f64,
    gap: f64,
) -> (Vec<f64>, f64) {
    let mut end = start - gap;
    let mut starts = Vec::new();
    for [before, after] in margins {
        let start = (end + gap + before).ceil();
        starts.push(start);
        end = start + length + after;
    }
    (starts, end)
}
