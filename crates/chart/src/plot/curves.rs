//! Dots, lines and overlays.

use std::collections::HashSet;

use super::area::Plot;
use crate::geometry::{Point, Rect, ticks_on_the_left};
use crate::notation::rounded;
use crate::ruler::{X, Y};
use crate::style::{MUTED, Marker, Pen};
use crate::{Dots, Hotspots, Line, Overlay, Polyline, Vertical};

impl Plot<'_> {
    pub(super) fn dots(&mut self, dots: &Dots) {
        // Dots shrink until together they would cover about a third of the area.
        let share = self.area.width() * self.area.height() / dots.points.len() as f64;
        let radius = (0.33 * share.sqrt()).clamp(1.2, 4.0);
        let colours = self.colours;
        let marker = |index: usize| {
            let mut marker = Marker { radius, ..Marker::of_series(dots.series) };
            if !dots.values.is_empty() {
                marker.fill = colours.colour(dots.values.get(index).copied().unwrap_or(f64::NAN));
                marker.edge = Some(MUTED);
            }
            if radius > 2.5 { marker } else { Marker { edge: None, ..marker } }
        };
        self.markers(&dots.points, &dots.ids, marker);
    }

    pub(super) fn line(&mut self, line: &Line) {
        let pen = Pen::of_line(line);
        let shaped = |points: Polyline| if line.step { stepped(&points) } else { points };
        let stretches = line.band.split(|entry| entry.iter().any(|value| value.is_nan()));
        for stretch in stretches {
            let edge =
                |k: usize| shaped(stretch.iter().map(|entry| [entry[0], entry[k]]).collect());
            let outline = edge(1).into_iter().chain(edge(2).into_iter().rev());
            let corners = self.area.clip_polygon(outline.map(|point| self.place(point)).collect());
            self.canvas.shade(&corners, pen.colour);
        }
        let paths: Vec<Polyline> = line.paths.iter().cloned().map(shaped).collect();
        let parts = self.visible_parts(&paths);
        self.canvas.stroke(&parts, pen);

        let marker = Marker { fill: pen.colour, ..Marker::of_series(line.series) };
        if line.markers {
            self.markers(&line.paths.concat(), &line.ids, |_| marker);
        } else {
            // A point with no neighbour would leave no trace.
            let runs = line.paths.iter().flat_map(|path| path.split(|&point| !is_finite(point)));
            let lone: Polyline = runs.filter(|run| run.len() == 1).map(|run| run[0]).collect();
            self.markers(&lone, &[], |_| Marker { radius: 2.4, ..marker });
            self.hotspots(&line.paths.concat(), &line.ids);
        }
    }

    pub(super) fn overlay(&mut self, overlay: &Overlay) {
        let mut parts = self.visible_parts(&overlay.paths);
        if self.rulers[Y].flipped {
            parts.iter_mut().for_each(|part| part.reverse());
        }
        for &Vertical { x, runs_up } in &overlay.verticals {
            let Rect { top, bottom, .. } = self.area;
            let ends = if runs_up { [bottom, top] } else { [top, bottom] };
            parts.extend(self.area.clip_line(&ends.map(|y| [self.place([x, 1.0])[X], y])));
        }
        if parts.is_empty() {
            return;
        }
        self.overlays_in_view.push(overlay.label.clone());
        let ticked = parts.iter().filter(|_| !overlay.left_side.is_empty());
        // Each style has its ticks elsewhere, so that those of two curves that agree both show.
        let phase = 0.15 + 0.1 * (overlay.style % 8) as f64;
        let ticks = ticked.flat_map(|part| ticks_on_the_left(part, phase));
        let ticks: Vec<_> = ticks.filter(|tick| self.area.contains(tick[1])).collect();
        // Finer in a small panel, so as not to hide its cells.
        let pen = Pen::of_overlay(overlay.style);
        let width = pen.width * (self.area.width() / 240.0).clamp(0.6, 1.0);
        self.canvas.stroke_ticked(&parts, &ticks, Pen { width, ..pen });
    }

    fn visible_parts(&self, paths: &[Polyline]) -> Vec<Polyline> {
        let runs = paths.iter().flat_map(|path| path.split(|&point| !is_finite(point)));
        let placed =
            runs.map(|run| run.iter().map(|&point| self.place(point)).collect::<Polyline>());
        placed.flat_map(|run| self.area.clip_line(&run)).collect()
    }

    fn markers(&mut self, points: &[Point], ids: &[u32], marker: impl Fn(usize) -> Marker) {
        // A marker that a later one all but covers is left out, which limits the size of the SVG.
        let mut taken = HashSet::new();
        let mut shown = Vec::new();
        for (index, at) in self.visible(points).into_iter().rev() {
            let is_uncovered = taken.insert(at.map(|length| length as i64));
            if is_uncovered {
                shown.push((index, at));
            }
        }
        for (index, at) in shown.into_iter().rev() {
            self.canvas.marker(at, marker(index));
        }
        self.hotspots(points, ids);
    }

    fn hotspots(&mut self, points: &[Point], ids: &[u32]) {
        let shown = self.visible(&points[..points.len().min(ids.len())]);
        if !shown.is_empty() {
            let [x, y] = [0, 1].map(|side| shown.iter().map(|(_, at)| rounded(at[side])).collect());
            let ids = shown.iter().map(|&(index, _)| ids[index]).collect();
            self.canvas.hotspots.push(Hotspots::Points { x, y, ids });
        }
    }

    /// The index and place of each point that lies within the axes.
    fn visible(&self, points: &[Point]) -> Vec<(usize, Point)> {
        let places = points.iter().map(|&point| self.place(point)).enumerate();
        places.filter(|&(_, at)| self.area.contains(at)).collect()
    }
}

fn is_finite([x, y]: Point) -> bool {
    x.is_finite() && y.is_finite()
}

fn stepped(points: &[Point]) -> Polyline {
    let corners = points.windows(2).flat_map(|pair| [pair[0], [pair[1][0], pair[0][1]]]);
    corners.chain(points.last().copied()).collect()
}
