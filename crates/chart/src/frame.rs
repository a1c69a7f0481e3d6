//! What surrounds a panel's data: title, axes, ticks and labels.

use crate::canvas::{Anchor, Canvas, Lettering};
use crate::geometry::{Point, Rect};
use crate::ruler::{Ruler, X, Y};
use crate::style::{GRID_LINE, INK, Pen, WHITE};
use crate::text::Font;
use crate::{Layer, Panel, Scale};

const TICK: f64 = 4.0;
/// From the axis to its tick labels.
const TICK_GAP: f64 = 7.0;
/// Degrees by which names that do not fit side by side are turned.
const SLANT: f64 = 40.0;

pub struct Frame<'a> {
    pub panel: &'a Panel,
    pub rulers: [Ruler; 2],
    size: [f64; 2],
    title: Vec<String>,
    /// The lines of each axis's label.
    labels: [Vec<String>; 2],
    /// The lines of each tick's label, on each axis.
    names: [Vec<Vec<String>>; 2],
    slanted: bool,
}

impl<'a> Frame<'a> {
    /// No category's name takes more room than `longest_name`.
    pub fn new(panel: &'a Panel, size: [f64; 2], longest_name: f64) -> Self {
        let rulers = [X, Y].map(|side| Ruler::new(panel, side, size[side]));
        let wrapped = |side: usize, room: f64, most: usize| -> Vec<Vec<String>> {
            let lines = |(_, name): &(f64, String)| match panel.axis(side).scale {
                Scale::Categories(_) => Font::SMALL.wrap(name, room, most),
                _ => vec![name.clone()],
            };
            rulers[side].ticks.iter().map(lines).collect()
        };
        let slots = [X, Y].map(|side| size[side] / rulers[side].ticks.len().max(1) as f64);
        let upright = wrapped(X, slots[X] - 6.0, 3);
        let slanted = upright.iter().flatten().any(|line| line.contains('…'));
        let x_names = if slanted { wrapped(X, 0.7 * longest_name, 1) } else { upright };
        let y_names = wrapped(Y, longest_name, if slots[Y] >= 30.0 { 2 } else { 1 });
        Self {
            title: Font::HEADING.wrap(&panel.title, size[X] + 12.0, 3),
            labels: [X, Y]
                .map(|side| Font::LABEL.wrap(&panel.axis(side).label, size[side] + 20.0, 3)),
            names: [x_names, y_names],
            panel,
            rulers,
            size,
            slanted,
        }
    }

    /// Leaves out what the panel to the left and the one below say already.
    pub fn share_axes(&mut self, left: Option<&Panel>, below: Option<&Panel>) {
        if let Some(left) = left
            && left.y.label == self.panel.y.label
        {
            self.labels[Y].clear();
            if Ruler::new(left, Y, self.size[Y]) == self.rulers[Y] && left.y == self.panel.y {
                self.names[Y].clear();
            }
        }
        if below.is_some_and(|below| below.x.label == self.panel.x.label) {
            self.labels[X].clear();
        }
    }

    /// How far the frame reaches beyond each side of the plotting area.
    pub fn margins(&self) -> Rect {
        let label = |side: usize| self.labels[side].len() as f64 * Font::LABEL.line_height();
        let mut left = self.names_depth(Y) + if label(Y) > 0.0 { label(Y) + 5.0 } else { 0.0 };
        let mut right: f64 = 8.0;
        for (name, (share, _)) in self.names[X].iter().zip(&self.rulers[X].ticks) {
            let x = share * self.size[X];
            let width = widest(name);
            if self.slanted {
                left = left.max(width * SLANT.to_radians().cos() - x);
            } else {
                left = left.max(width / 2.0 - x);
                right = right.max(x + width / 2.0 - self.size[X]);
            }
        }
        let top = self.title.len() as f64 * Font::HEADING.line_height() + 6.0;
        Rect { left, top, right, bottom: self.names_depth(X) + 4.0 + label(X) }
    }

    /// How far the tick labels reach from their axis.
    fn names_depth(&self, side: usize) -> f64 {
        let depth = |name: &Vec<String>| match side {
            Y => widest(name),
            _ if self.slanted => widest(name) * SLANT.to_radians().sin() + 10.0,
            _ => name.len() as f64 * Font::SMALL.line_height(),
        };
        TICK_GAP + self.names[side].iter().map(depth).fold(0.0, f64::max)
    }

    /// Faint lines at the ticks of numeric axes, to be drawn before the data.
    pub fn draw_grid(&self, canvas: &mut Canvas, area: Rect) {
        if self.panel.layers.iter().any(|layer| matches!(layer, Layer::Cells(_))) {
            return;
        }
        let mut lines = Vec::new();
        for (side, axis) in [(X, &self.panel.x), (Y, &self.panel.y)] {
            if !matches!(axis.scale, Scale::Categories(_)) {
                let across = |share| [0.0, 1.0].map(|end| area.at(oriented(side, share, end)));
                lines.extend(self.rulers[side].ticks.iter().map(|&(share, _)| across(share)));
            }
        }
        canvas.rules(&lines, GRID_LINE);
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let [a, b, c, d] = area.corners();
        let mut rules = vec![vec![a, b, c, d, a]];
        for (side, [dx, dy]) in [(X, [0.0, TICK]), (Y, [-TICK, 0.0])] {
            let feet = self.rulers[side]
                .ticks
                .iter()
                .map(|&(share, _)| area.at(oriented(side, share, 0.0)));
            rules.extend(feet.map(|[x, y]| vec![[x, y], [x + dx, y + dy]]));
        }
        canvas.rules(&rules, INK);
        self.draw_breaks(canvas, area);
        self.draw_names(canvas, area);

        let [x, y] = area.centre();
        let height = |lines: &[String], font: Font| (lines.len() as f64 - 0.5) * font.line_height();
        let title = [x, area.top - 4.0 - height(&self.title, Font::HEADING)];
        canvas.lines(&self.title, title, Lettering::new(Font::HEADING, Anchor::Middle));
        let level = Lettering::new(Font::LABEL, Anchor::Middle);
        canvas.lines(&self.labels[X], [x, area.bottom + self.names_depth(X) + 11.0], level);
        let x = area.left - self.names_depth(Y) - 5.0 - height(&self.labels[Y], Font::LABEL);
        canvas.lines(&self.labels[Y], [x, y], Lettering { turn: 90.0, ..level });
    }

    fn draw_names(&self, canvas: &mut Canvas, area: Rect) {
        let ending = Lettering::new(Font::SMALL, Anchor::End);
        for (name, &(share, _)) in self.names[X].iter().zip(&self.rulers[X].ticks) {
            let [x, y] = area.at([share, 0.0]);
            let lettering = if self.slanted {
                Lettering { turn: SLANT, ..ending }
            } else {
                Lettering::new(Font::SMALL, Anchor::Middle)
            };
            canvas.lines(name, [x, y + TICK_GAP + 6.0], lettering);
        }
        for (name, &(share, _)) in self.names[Y].iter().zip(&self.rulers[Y].ticks) {
            let [x, y] = area.at([0.0, share]);
            let rise = (name.len() as f64 - 1.0) / 2.0 * Font::SMALL.line_height();
            canvas.lines(name, [x - TICK_GAP, y - rise], ending);
        }
    }

    /// Two slashes across an axis that jumps to its floor.
    fn draw_breaks(&self, canvas: &mut Canvas, area: Rect) {
        for side in [X, Y] {
            let Some(share) = self.rulers[side].break_share() else { continue };
            let [x, y] = area.at(oriented(side, share, 0.0));
            let slash = |shift: f64| {
                let ends = [oriented(side, shift + 2.0, -4.0), oriented(side, shift - 2.0, 4.0)];
                ends.map(|[dx, dy]| [x + dx, y + dy])
            };
            canvas.stroke(&[slash(0.0)], Pen::solid(WHITE, 3.0));
            canvas.stroke(&[slash(-2.0), slash(2.0)], Pen::solid(INK, 1.0));
        }
    }
}

/// The point with `along` on the axis `side` and `across` on the other.
pub fn oriented(side: usize, along: f64, across: f64) -> Point {
    if side == X { [along, across] } else { [across, along] }
}

fn widest(lines: &[String]) -> f64 {
    lines.iter().map(|line| Font::SMALL.width(line)).fold(0.0, f64::max)
}
