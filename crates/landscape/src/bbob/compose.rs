//! Ways to make a landscape out of stages and other landscapes.

use std::mem;

use super::stages::Stage;
use crate::{Fault, Landscape, Layout, Points, Request};

/// Points that pass through all the stages together: few enough to stay in the cache, and enough to
/// share the cost of reading a matrix. A multiple of every vector's width.
const TILE: usize = 32;

/// f(z), where z is the point after each of `stages` in turn.
pub fn staged(stages: impl Into<Vec<Stage>>, inner: Box<dyn Landscape>) -> Box<dyn Landscape> {
    Box::new(Staged { stages: stages.into(), inner })
}

/// f(x), which then passes through `stages` as a point of one coordinate.
pub fn reshaped(inner: Box<dyn Landscape>, stages: impl Into<Vec<Stage>>) -> Box<dyn Landscape> {
    Box::new(Reshaped { inner, stages: stages.into() })
}

/// f(x) + g(x), for two landscapes that are never negative.
pub fn sum(first: Box<dyn Landscape>, second: Box<dyn Landscape>) -> Box<dyn Landscape> {
    Box::new(Combined { first, second, combine: |a, b| a + b })
}

/// max(f(x), g(x)), or NaN if g(x) is.
pub fn greater(first: Box<dyn Landscape>, second: Box<dyn Landscape>) -> Box<dyn Landscape> {
    Box::new(Combined { first, second, combine: |a, b| if a > b { a } else { b } })
}

/// f(x), a few points at a time.
pub fn in_tiles(inner: Box<dyn Landscape>, dims: usize) -> Box<dyn Landscape> {
    Box::new(Tiled { inner, dims })
}

/// Maps `x` by each stage in turn, to and fro between the halves of `buffers`.
fn through<'a>(
    stages: &[Stage],
    x: Points<'a>,
    ceilings: &[f64],
    buffers: &'a mut [f64],
) -> Points<'a> {
    let Points { layout, data } = x;
    let Some((first, rest)) = stages.split_first() else { return x };
    let (mut latest, mut spare) = buffers.split_at_mut(data.len());
    first.apply(layout.level, data, ceilings, latest);
    for stage in rest {
        stage.apply(layout.level, latest, ceilings, spare);
        mem::swap(&mut latest, &mut spare);
    }
    Points { layout, data: latest }
}

struct Staged {
    stages: Vec<Stage>,
    inner: Box<dyn Landscape>,
}

impl Landscape for Staged {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        let Request { points, ceilings, values, scratch } = request;
        let (buffers, scratch) = scratch.split_at_mut(2 * points.data.len());
        let points = through(&self.stages, points, ceilings, buffers);
        self.inner.evaluate(Request { points, ceilings, values, scratch })
    }

    fn scratch_len(&self, layout: Layout) -> usize {
        2 * layout.padded() * layout.dims + self.inner.scratch_len(layout)
    }
}

struct Reshaped {
    inner: Box<dyn Landscape>,
    stages: Vec<Stage>,
}

impl Landscape for Reshaped {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        let Request { points, ceilings, values, scratch } = request;
        let (no_ceilings, scratch) = scratch.split_at_mut(values.len());
        let (bare, scratch) = scratch.split_at_mut(values.len());
        let (buffers, scratch) = scratch.split_at_mut(2 * values.len());
        // A ceiling on the outer value is none on the inner one. NaN stays, as it wants no value.
        for (lifted, ceiling) in no_ceilings.iter_mut().zip(ceilings) {
            *lifted = ceiling.abs() + f64::INFINITY;
        }
        self.inner.evaluate(Request { points, ceilings: no_ceilings, values: bare, scratch })?;
        let bare = Points { layout: Layout { dims: 1, ..points.layout }, data: bare };
        values.copy_from_slice(through(&self.stages, bare, ceilings, buffers).data);
        Ok(())
    }

    fn scratch_len(&self, layout: Layout) -> usize {
        4 * layout.padded() + self.inner.scratch_len(layout)
    }
}

/// `combine` is never below either value, so a ceiling on it is a ceiling on each.
struct Combined<F> {
    first: Box<dyn Landscape>,
    second: Box<dyn Landscape>,
    combine: F,
}

impl<F: Fn(f64, f64) -> f64 + Send + Sync> Landscape for Combined<F> {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        let Request { points, ceilings, values, scratch } = request;
        let (others, scratch) = scratch.split_at_mut(values.len());
        self.first.evaluate(Request { points, ceilings, values, scratch })?;
        self.second.evaluate(Request { points, ceilings, values: others, scratch })?;
        for (value, other) in values.iter_mut().zip(others) {
            *value = (self.combine)(*value, *other);
        }
        Ok(())
    }

    fn scratch_len(&self, layout: Layout) -> usize {
        layout.padded() + self.first.scratch_len(layout).max(self.second.scratch_len(layout))
    }
}

struct Tiled {
    inner: Box<dyn Landscape>,
    dims: usize,
}

impl Landscape for Tiled {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        request.require_dims(self.dims)?;
        let Request { points: Points { layout, data }, ceilings, values, scratch } = request;
        let tiles = data.chunks(TILE * self.dims).zip(ceilings.chunks(TILE));
        for ((data, ceilings), values) in tiles.zip(values.chunks_mut(TILE)) {
            if ceilings.iter().all(|ceiling| ceiling.is_nan()) {
                continue;
            }
            let points = Points { layout: Layout { count: values.len(), ..layout }, data };
            self.inner.evaluate(Request { points, ceilings, values, scratch })?;
        }
        Ok(())
    }

    fn scratch_len(&self, layout: Layout) -> usize {
        self.inner.scratch_len(Layout { count: layout.count.min(TILE), ..layout })
    }
}
