//! Objective functions that evaluate a whole swarm at once, one point in each SIMD lane.
//!
//! ```
//! use lanes::Level;
//!
//! let rosenbrock = landscape::builtin("rosenbrock").unwrap().build(2);
//! let points = [vec![1.0, 1.0], vec![0.0, 1.0]];
//! let values = landscape::evaluate_points(&*rosenbrock, Level::new(), &points).unwrap();
//! assert_eq!(values, [0.0, 101.0]);
//! ```

mod batch;
mod domain;
mod fence;
mod formula;
mod functions;
mod transform;

pub use batch::{Batch, Layout, Points};
pub use domain::Domain;
pub use fence::Fenced;
pub use formula::{Formula, FormulaError};
pub use functions::{BUILTINS, Builtin, builtin};
pub use transform::Transform;

use lanes::{Aligned, Level};

/// Why a user's own function could not be evaluated. Built-in landscapes never fail.
pub type Fault = Box<dyn std::error::Error + Send + Sync>;

/// A function to minimise.
pub trait Landscape: Send + Sync {
    /// Writes a value for each point. A point's value depends on that point alone.
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault>;

    /// How much of [`Request::scratch`] an evaluation needs.
    fn scratch_len(&self, _layout: Layout) -> usize {
        0
    }

    /// A distance such that no point whose *first* coordinate is farther than it from 0 evaluates
    /// below `value`, rounding included. It lets a diverging run be finished in one dimension.
    fn reach(&self, _value: f64) -> f64 {
        f64::INFINITY
    }
}

/// One call of [`Landscape::evaluate`]. `ceilings` and `values` have [`Layout::padded`] entries.
pub struct Request<'a> {
    pub points: Points<'a>,
    /// The caller wants a value only if it is below the point's ceiling. For any other point, a
    /// landscape may write anything that is not below it. Padding has the ceiling NaN.
    pub ceilings: &'a [f64],
    pub values: &'a mut [f64],
    /// Working memory, aligned for vectors, so that an evaluation allocates nothing.
    pub scratch: &'a mut [f64],
}

/// The values at `points`, which all have the same length.
pub fn evaluate_points(
    landscape: &dyn Landscape,
    level: Level,
    points: &[Vec<f64>],
) -> Result<Vec<f64>, Fault> {
    let layout = Layout::new(level, points.len(), points.first().map_or(1, Vec::len));
    let mut batch = Batch::filled(layout, f64::NAN);
    for (index, point) in points.iter().enumerate() {
        batch.set_point(index, point);
    }
    let mut values = vec![f64::NAN; layout.padded()];
    landscape.evaluate(Request {
        points: batch.points(),
        ceilings: &layout.per_point(f64::INFINITY),
        values: &mut values,
        scratch: &mut Aligned::filled(0.0, landscape.scratch_len(layout)),
    })?;
    values.truncate(points.len());
    Ok(values)
}
