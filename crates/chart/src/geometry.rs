//! Rectangles and clipping, in SVG user units, where y runs down.

use crate::Polyline;

pub type Point = [f64; 2];

#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn sized([left, top]: Point, [width, height]: [f64; 2]) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        [self.left.midpoint(self.right), self.top.midpoint(self.bottom)]
    }

    /// The point at these shares of the way from the bottom left corner.
    pub fn at(self, [x, y]: Point) -> Point {
        [self.left + x * self.width(), self.bottom - y * self.height()]
    }

    pub fn corners(self) -> [Point; 4] {
        [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|shares| self.at(shares))
    }

    pub fn contains(self, point: Point) -> bool {
        self.depths(point).iter().all(|&depth| depth >= 0.0)
    }

    pub fn clamp(self, [x, y]: Point) -> Point {
        [x.clamp(self.left, self.right), y.clamp(self.top, self.bottom)]
    }

    /// How far inside each side the point lies; the sides themselves count as inside.
    fn depths(self, [x, y]: Point) -> [f64; 4] {
        [x - self.left, self.right - x, y - self.top, self.bottom - y].map(|depth| depth + 1e-3)
    }

    /// The parts of a polyline that lie inside, also split at NaN.
    pub fn clip_line(self, points: &[Point]) -> Vec<Polyline> {
        let mut parts: Vec<Polyline> = Vec::new();
        for [from, to] in points.windows(2).filter_map(|ends| self.clip_segment(ends[0], ends[1])) {
            match parts.last_mut() {
                Some(part) if part.last() == Some(&from) => part.push(to),
                _ => parts.push(vec![from, to]),
            }
        }
        parts
    }

    fn clip_segment(self, mut from: Point, mut to: Point) -> Option<[Point; 2]> {
        for side in 0..4 {
            let start = self.depths(from)[side];
            let end = self.depths(to)[side];
            if start.is_nan() || end.is_nan() {
                return None;
            }
            match (start >= 0.0, end >= 0.0) {
                (false, false) => return None,
                (false, true) => from = crossing(to, end, from, start),
                (true, false) => to = crossing(from, start, to, end),
                (true, true) => {}
            }
        }
        Some([from, to])
    }

    /// The part of a polygon that lies inside, by Sutherland and Hodgman's method.
    pub fn clip_polygon(self, corners: Polyline) -> Polyline {
        (0..4).fold(corners, |corners, side| {
            let mut kept = Vec::new();
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let start = self.depths(from)[side];
                let end = self.depths(to)[side];
                if start >= 0.0 {
                    kept.push(from);
                }
                if (start >= 0.0) != (end >= 0.0) {
                    kept.push(crossing(from, start, to, end));
                }
            }
            kept
        })
    }
}

/// Where the depth passes through 0 between two points.
fn crossing(from: Point, start: f64, to: Point, end: f64) -> Point {
    [0, 1].map(|k| from[k] + (to[k] - from[k]) * (start / (start - end)))
}

/// Short strokes at even distances along a line. The first is at the share `phase` of that distance.
pub fn ticks_on_the_left(points: &[Point], phase: f64) -> Vec<[Point; 2]> {
    const PITCH: f64 = 36.0;
    const LENGTH: f64 = 5.5;
    let mut ticks = Vec::new();
    let mut ahead = phase * PITCH;
    for ends in points.windows(2) {
        let [dx, dy] = [0, 1].map(|k| ends[1][k] - ends[0][k]);
        let length = dx.hypot(dy);
        while ahead < length {
            let [x, y] = [ends[0][0] + dx * ahead / length, ends[0][1] + dy * ahead / length];
            ticks.push([[x, y], [x + LENGTH * dy / length, y - LENGTH * dx / length]]);
            ahead += PITCH;
        }
        ahead -= length;
    }
    ticks
}
